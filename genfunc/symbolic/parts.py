"""A problem as independent parts, each with only caps and minimums under one size."""

from fractions import Fraction
from typing import NamedTuple

from genfunc.errors import InputError
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.intervals import (
    NATURALS,
    ZERO,
    IntSet,
    contains,
    copies_between,
    copies_where,
    copy_ranges,
    intersection,
)
from genfunc.symbolic.copying import Copying, folded
from genfunc.symbolic.marks import MIRRORED, Demand, as_sum


class NotPlain(InputError):
    """The rules are more than caps and minimums under one size."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            "Inclusion–exclusion is written out only for caps and minimums under one size, and for "
            f"products of such parts. Here {reason}. Plain `explain` covers every format."
        )


class Pile(NamedTuple):
    """`kinds` cards, each with `least` to `most` copies."""

    label: str
    kinds: int
    least: int
    most: int | None


class Part(NamedTuple):
    """Cards that have `sizes` copies in all, or with None, as many as their caps allow."""

    piles: tuple[Pile, ...]
    sizes: tuple[int, int] | None


class _Size(NamedTuple):
    """The numbers of copies that some classes may have in all, and a rule that says so."""

    spans: IntSet
    rule: str


_IMPOSSIBLE = [Part((), (1, 1))]


def parts_of(problem: p.Problem) -> list[Part]:
    """The parts, whose counts multiply; NotPlain if the problem is no such product."""
    copyings, _, left = folded(problem)
    own = [
        _own_spans(copying, card) for copying, card in zip(copyings, problem.classes, strict=True)
    ]
    live = {
        (group, zone)
        for group, copying in enumerate(copyings)
        for zone, most in enumerate(copying.most)
        if most != 0
    }
    sizes: dict[frozenset[int], _Size] = {}
    for demand in left:
        members, size = _size(demand, problem, live)
        known = sizes.get(members, size)
        sizes[members] = known._replace(spans=intersection(known.spans, size.spans))
    for members in [each for each in sizes if len(each) == 1]:
        (group,) = members
        if problem.classes[group].kinds == 1 and sum(group in each for each in sizes) > 1:
            own[group] = intersection(own[group], sizes.pop(members).spans)
    if not all(own) or not all(size.spans for size in sizes.values()):
        return _IMPOSSIBLE
    piles = {
        group: _pile(card, spans)
        for group, (card, spans) in enumerate(zip(problem.classes, own, strict=True))
        if spans != ZERO or any(group in members for members in sizes)
    }
    apart = _apart(sizes)
    if apart is None:
        return _IMPOSSIBLE
    parts = [_part([piles.pop(g) for g in sorted(members)], s) for members, s in apart.items()]
    return parts + [_part(list(piles.values()), None)] * bool(piles or not parts)


def _own_spans(copying: Copying, card: p.CardClass) -> IntSet:
    """The copies that a card may have in the one zone that it can be in."""
    zones = [zone for zone, most in enumerate(copying.most) if most != 0]
    if len(zones) > 1:
        raise NotPlain(f"the copies of {card.label} are spread over several zones")
    here = sum(1 << zone for zone in zones)
    if not all(contains(spans, 0) for looked_at, spans in copying.tests if not looked_at & here):
        return ()
    own = (spans for looked_at, spans in copying.tests if looked_at & here)
    return intersection(NATURALS if zones else ZERO, *own)


def _pile(card: p.CardClass, spans: IntSet) -> Pile:
    if len(spans) > 1:
        raise NotPlain(f"the copies allowed of {card.label} have a gap in them")
    return Pile(card.label, card.kinds, *copy_ranges(spans)[0])


def _size(
    demand: Demand, problem: p.Problem, live: set[tuple[int, int]]
) -> tuple[frozenset[int], _Size]:
    """A demand as the numbers of copies that some classes may have in all."""
    condition, rule = demand.condition, problem.rules[demand.rule].text
    if condition == p.FALSE:
        return frozenset(), _Size((), rule)
    if isinstance(condition, p.Compare):
        constant, weights, others = as_sum(condition.quantity)
        members = frozenset(group for group, zone in weights if (group, zone) in live)
        values = {weight for pile, weight in weights.items() if pile in live}
        if not others and not values:
            is_met = COMPARISONS[condition.operator](constant, condition.bound)
            return members, _Size(NATURALS if is_met else (), rule)
        if not others and len(values) == 1:
            (weight,) = values
            sign = condition.operator if weight > 0 else MIRRORED[condition.operator]
            bound = Fraction(condition.bound - constant) / weight
            return members, _Size(copies_where(sign, bound), rule)
    raise NotPlain(f"the rule `{rule}` is neither a cap, a minimum nor a size")


def _apart(sizes: dict[frozenset[int], _Size]) -> dict[frozenset[int], _Size] | None:
    """The sizes over sets that do not overlap; None if they contradict each other."""
    apart: dict[frozenset[int], _Size] = {}
    for members, size in sorted(sizes.items(), key=lambda s: (not _is_fixed(s[1]), len(s[0]))):
        if len(size.spans) > 1:
            raise NotPlain(f"the sizes that `{size.rule}` allows have a gap in them")
        ((low, high),) = copy_ranges(size.spans)
        met = [other for other in apart if other & members]
        if low == 0 and _is_implied(members, high, {other: apart[other] for other in met}):
            continue
        for other in met:
            if not (other <= members and _is_fixed(apart[other])):
                rules = f"`{apart[other].rule}` and `{size.rule}`"
                raise NotPlain(f"the rules {rules} both count some of the same cards")
            taken = int(apart[other].spans[0][0])
            members, low, high = (
                members - other,
                low - taken,
                high if high is None else high - taken,
            )
        if (high is not None and high < 0) or (not members and low > 0):
            return None
        if members:
            apart[members] = size._replace(spans=copies_between(low, high))
    return apart


def _is_fixed(size: _Size) -> bool:
    return size.spans[0][0] == size.spans[-1][1]


def _is_implied(
    members: frozenset[int], most: int | None, met: dict[frozenset[int], _Size]
) -> bool:
    """Whether the parts that hold these classes already keep them to `most` copies."""
    highs = [copy_ranges(size.spans)[0][1] for size in met.values()]
    if most is None or None in highs:
        return most is None
    return members <= frozenset().union(*met) and sum(high or 0 for high in highs) <= most


def _part(piles: list[Pile], size: _Size | None) -> Part:
    low, high = copy_ranges(size.spans)[0] if size else (0, None)
    if high is None:
        if endless := [pile.label for pile in piles if pile.most is None]:
            raise NotPlain(f"neither a cap nor a size limits the copies of {endless[0]}")
        high = max(sum(pile.kinds * (pile.most or 0) for pile in piles), low)
    return Part(tuple(piles), (low, high) if size else None)
