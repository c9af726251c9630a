"""Conditions over rows of the table, which become a problem's once the classes are known."""

from collections.abc import Iterator
from typing import Literal, cast

from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS
from genfunc.rules.partition import Partition
from genfunc.rules.rowsets import Mask
from genfunc.rules.syntax import Node
from genfunc.rules.tallies import Amount, CardTests, GroupTests, Tally, Weights, linear
from genfunc.values import whole

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_Sign = Literal["=", "!=", "<", "<=", ">", ">="]
_DEEPEST = 40
"""Whatever walks, hashes or compares a condition of about this height fits Python's stack."""


class Claim:
    """A condition. Its tallies split the cards before the classes are numbered."""

    parts: tuple["Claim", ...] = ()
    tallies: tuple[Tally, ...] = ()
    height = 0

    def lower(self, partition: Partition) -> p.Condition:
        """The same condition, over classes."""
        raise NotImplementedError


class Settled(Claim):
    """A condition that constants alone decide."""

    def __init__(self, truth: bool) -> None:
        self.truth = truth

    def lower(self, partition: Partition) -> p.Condition:
        return p.TRUE if self.truth else p.FALSE


YES, NO = Settled(True), Settled(False)


class Joined(Claim):
    """`and` if `every`, else `or`."""

    def __init__(self, every: bool, parts: tuple[Claim, ...]) -> None:
        self.every, self.parts = every, parts
        self.height = 1 + max(part.height for part in parts)

    def lower(self, partition: Partition) -> p.Condition:
        return _joined(self.every, [part.lower(partition) for part in self.parts])


class Negated(Claim):
    """`not`."""

    def __init__(self, part: Claim) -> None:
        self.parts, self.height = (part,), 1 + part.height

    def lower(self, partition: Partition) -> p.Condition:
        inner = self.parts[0].lower(partition)
        if isinstance(inner, p.AllOf | p.AnyOf) and not inner.conditions:
            return p.FALSE if isinstance(inner, p.AllOf) else p.TRUE
        return p.Not(inner)


class Comparison(Claim):
    """Two amounts compared, each with the node that it was written as."""

    def __init__(self, left: tuple[Node, Amount], sign: str, right: tuple[Node, Amount]) -> None:
        self.sides, self.sign, self.tallies = (left, right), sign, (left[1], right[1])

    def lower(self, partition: Partition) -> p.Condition:
        left, right = (amount.lower(partition) for _, amount in self.sides)
        return _compared(linear(0, [(1, left), (-1, right)]), self.sign)


class Each(Claim):
    """`each`: no card and no group has copies outside its spans."""

    def __init__(self, cards: CardTests, groups: GroupTests, attribute: str = "") -> None:
        self.cards, self.groups, self.attribute = cards, groups, attribute
        self.tallies = (cards, groups)

    def lower(self, partition: Partition) -> p.Condition:
        if self.cards.needs_any_of(partition.stock.present & ~partition.live):
            return p.FALSE
        return _joined(True, [_compared(tally.lower(partition), "=") for tally in self.tallies])


class Only(Claim):
    """`only`: no copy of the other cards."""

    def __init__(self, others: Weights, barred: Mask) -> None:
        self.others, self.tallies = others, (others,)
        self.barred = barred
        """The rows that it surely allows in no zone."""

    def lower(self, partition: Partition) -> p.Condition:
        return _compared(self.others.lower(partition), "=")


class Separation(Claim):
    """`separate`, with the node that each selector was written as."""

    def __init__(self, selectors: list[tuple[Node, Weights]]) -> None:
        self.selectors, self.tallies = selectors, tuple(count for _, count in selectors)

    def lower(self, partition: Partition) -> p.Condition:
        selections = tuple(count.selection(partition) for _, count in self.selectors)
        return p.Separate(selections) if all(selections) else p.FALSE


def joined(every: bool, parts: list[Claim]) -> Claim:
    """`and` or `or`, without what is settled."""
    neutral, deciding = (YES, NO) if every else (NO, YES)
    if deciding in parts:
        return deciding
    parts = [part for part in parts if part is not neutral]
    return Joined(every, tuple(parts)) if len(parts) > 1 else parts[0] if parts else neutral


def negated(claim: Claim) -> Claim:
    """`not`, without what is settled."""
    if isinstance(claim, Settled):
        return NO if claim.truth else YES
    return claim.parts[0] if isinstance(claim, Negated) else Negated(claim)


def required(claim: Claim) -> Iterator[Claim]:
    """The conditions that a claim joins by `and` at its top."""
    waiting = [claim]
    while waiting:
        claim = waiting.pop()
        if isinstance(claim, Joined) and claim.every:
            waiting += claim.parts
        else:
            yield claim


def shallow(claim: Claim) -> Claim:
    """The same condition, not much higher than `_DEEPEST`. Its unconditional parts stay so."""
    if claim.height <= _DEEPEST:
        return claim
    return joined(True, [_halved(part) for part in required(claim)][::-1])


def _halved(claim: Claim) -> Claim:
    """Cut the longest path in two, at a part X.

    With each `not` on the path moved inwards, the claim holds if it does without X, or if X
    holds together with all that `and` joins to the path.
    """
    if claim.height <= _DEEPEST:
        return claim
    path: list[tuple[bool, list[Claim]]] = []
    inner, holds = claim, True
    while inner.height > claim.height // 2:
        deepest = max(inner.parts, key=lambda part: part.height)
        if isinstance(inner, Joined):
            others = [
                each if holds else negated(each) for each in inner.parts if each is not deepest
            ]
            path.append((inner.every == holds, others))
        else:
            holds = not holds
        inner = deepest
    without: Claim = NO
    for every, others in reversed(path):
        without = joined(every, [*others, without])
    needed = [other for every, others in path if every for other in others]
    needed.append(inner if holds else negated(inner))
    return joined(False, [_halved(without), joined(True, [*map(_halved, needed)])])


def split(claim: Claim, partition: Partition) -> None:
    """Part the rows that the claim treats differently."""
    waiting = [claim]
    while waiting:
        claim = waiting.pop()
        waiting += claim.parts
        for tally in claim.tallies:
            tally.split(partition)


def _joined(every: bool, parts: list[p.Condition]) -> p.Condition:
    kind, other = (p.AllOf, p.AnyOf) if every else (p.AnyOf, p.AllOf)
    flat: list[p.Condition] = []
    for part in parts:
        if not isinstance(part, p.AllOf | p.AnyOf):
            flat.append(part)
        elif isinstance(part, other) and not part.conditions:
            return part
        else:
            flat += part.conditions if isinstance(part, kind) else (part,)
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


def _compared(quantity: p.Quantity, sign: str) -> p.Condition:
    """The quantity against 0, with its constant moved to the other side."""
    if not isinstance(quantity, p.Linear):
        return p.Compare(quantity, cast(_Sign, sign), 0)
    terms, bound = list(quantity.terms), -quantity.constant
    if not terms:
        return p.TRUE if COMPARISONS[sign](0, bound) else p.FALSE
    if all(factor < 0 for factor, _ in terms):
        terms, bound, sign = [(-factor, term) for factor, term in terms], -bound, MIRRORED[sign]
    return p.Compare(linear(0, terms), cast(_Sign, sign), whole(bound))
