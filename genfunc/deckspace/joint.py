"""Restate two formats' problems over common classes of cards, so that `compare` can join them.

Each format puts the cards that its own rules cannot tell apart into classes. The joint classes are
the common refinement: two cards share one if both formats put them together. If one format has the
classes {A, B} and {C}, and the other {A} and {B, C}, the joint classes are {A}, {B} and {C}. Over
these, "legal in both" and "legal here but not there" are ordinary problems for the engine.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from genfunc import rules
from genfunc.model import Format, key_of
from genfunc.problem import types as p
from genfunc.problem.intervals import NATURALS, copies_between
from genfunc.problem.traversal import remapped
from genfunc.rules.classes import Partition
from genfunc.rules.inventory import CardId
from genfunc.text import normalize

SharedId = tuple[str, int]
"""A card as both formats know it: its normalized key, and its kind."""


class KeyedCards:
    """One format's cards by key."""

    def __init__(self, format: Format) -> None:
        self.keys = [normalize(key_of(card, format.key) or card.name) for card in format.cards]
        self.entries = {key: entry for entry, key in enumerate(self.keys)}
        self._matched: tuple[KeyedCards, list[tuple[str, int | None, int | None]]] | None = None

    def matched(self, other: "KeyedCards") -> list[tuple[str, int | None, int | None]]:
        """Every key of either format, with its entry in each."""
        if self._matched is None or self._matched[0] is not other:
            keys = self.entries | other.entries
            self._matched = other, [(k, self.entries.get(k), other.entries.get(k)) for k in keys]
        return self._matched[1]

    def shared(self, card: CardId) -> SharedId:
        """The card as both formats know it."""
        return self.keys[card[0]], card[1]


class PickedFormat(NamedTuple):
    """One side of a comparison: a format under one pick.

    A case is compiled for one representative pick. Under another pick of the case, the picked card
    and the representative swap classes. Such cards are said to have moved.
    """

    cards: KeyedCards
    case: rules.Case
    pick: int

    @property
    def partition(self) -> Partition:
        """The classes under the representative pick."""
        return self.case.find(self.pick)[0].instance.partition

    def kinds(self, key: str) -> int:
        """How many cards have this key."""
        entry = self.cards.entries.get(key)
        return 0 if entry is None else self.case.inventory.entry_kinds[entry]

    def class_of(self, card: SharedId, *, moved: bool = True) -> int | None:
        """The card's class, after moving or before; None if the format lacks the card."""
        if card[1] >= self.kinds(card[0]):
            return None
        entry = self.cards.entries[card[0]]
        if moved:
            return self.case.locate(entry, card[1], self.pick)[0]
        return self.partition.locate((entry, card[1]))[0]

    def moved(self) -> list[SharedId]:
        """The cards that swap classes under this pick."""
        return [self.cards.shared(card) for card in self.case.exchange(self.pick)]

    def singled(self) -> Iterator[SharedId]:
        """The cards that may be in another class than the other kinds of their entry."""
        yield from map(self.cards.shared, self.case.inventory.table.apart)
        yield from self.moved()


def likeness(sides: Sequence[PickedFormat]) -> tuple[object, ...]:
    """A key that two pairs of sides share only if their joint problems have equal counts."""
    moved = {card for side in sides for card in side.moved()}
    changes = [
        [side.class_of(card, moved=now) for side in sides for now in (False, True)]
        for card in moved
    ]
    orderly = sorted(tuple(-1 if c is None else c for c in change) for change in changes)
    return *(side.case.find(side.pick)[0] for side in sides), *orderly


class Joint:
    """The joint classes of two formats, each under one pick. `which` is 0 or 1, for a side.

    For each joint class, `pairs` has its class on each side (None where that format lacks the
    cards), `runs` has its cards as (key, first kind, number of kinds), and `kinds` has its size.
    """

    def __init__(self, sides: Sequence[PickedFormat]) -> None:
        self.sides = sides
        # An entry's kinds are cut into runs around each card that is singled out.
        cuts: dict[str, set[int]] = {}
        for key, kind in (card for side in sides for card in side.singled()):
            cuts.setdefault(key, set()).update((kind, kind + 1))
        runs: dict[tuple[int | None, ...], list[tuple[str, int, int]]] = {}
        one, other = (side.partition.class_of for side in sides)
        kinds, other_kinds = (side.case.inventory.entry_kinds for side in sides)
        for key, entry, match in sides[0].cards.matched(sides[1].cards):
            if key in cuts or entry is None or match is None or kinds[entry] != other_kinds[match]:
                ends = sorted({0, *(side.kinds(key) for side in sides), *cuts.get(key, ())})
                for first, end in pairwise(ends):
                    pair = tuple(side.class_of((key, first)) for side in sides)
                    runs.setdefault(pair, []).append((key, first, end - first))
            elif kinds[entry]:
                runs.setdefault((one[entry], other[match]), []).append((key, 0, kinds[entry]))
        self.pairs, self.runs = list(runs), list(runs.values())
        self.kinds = [sum(number for _, _, number in each) for each in self.runs]

    def classes(self, which: int) -> list[p.CardClass]:
        """The joint classes, with one side's bounds. A card that it lacks has no copy."""
        own = self.sides[which].case.problem.classes
        found = []
        for pair, kinds in zip(self.pairs, self.kinds, strict=True):
            group = pair[which]
            cards = p.CardClass(kinds, max=0) if group is None else own[group]
            found.append(p.CardClass(kinds, cards.min, cards.max, label=cards.label))
        return found

    def rules(self, which: int) -> list[p.Rule]:
        """One side's rules, over the joint classes."""
        parts: dict[int, list[int]] = {}
        for index, pair in enumerate(self.pairs):
            if (group := pair[which]) is not None:
                parts.setdefault(group, []).append(index)
        own = self.sides[which].case.problem.rules
        return [p.Rule(text, remapped(condition, parts.__getitem__)) for text, condition in own]

    def both(self) -> p.Problem:
        """The decks that are legal on both sides."""
        classes = []
        for one, other in zip(self.classes(0), self.classes(1), strict=True):
            most = min((each.max for each in (one, other) if each.max is not None), default=None)
            least = max(one.min, other.min)
            classes.append(p.CardClass(one.kinds, least, most, label=one.label or other.label))
        distinct = {rule.condition: rule for rule in (*self.rules(1), *self.rules(0))}
        return p.Problem(self.sides[0].case.problem.zones, tuple(classes), tuple(distinct.values()))

    def differences(self, which: int) -> Iterator[p.Problem]:
        """One side's decks that fail the other's bounds, then those that fail each of its rules."""
        zones, classes = self.sides[which].case.problem.zones, self.classes(which)
        tests = tuple(
            (group, (1 << len(zones)) - 1, allowed)
            for group, (own, other) in enumerate(zip(classes, self.classes(1 - which), strict=True))
            if (allowed := copies_between(other.min, other.max))
            not in (NATURALS, copies_between(own.min, own.max))
        )
        bounds = [p.Rule("min and max", p.Compare(p.Breaks(tests), "=", 0))] if tests else []
        own_rules = self.rules(which)
        passed = {p.TRUE, *(rule.condition for rule in own_rules)}
        for text, condition in (*bounds, *self.rules(1 - which)):
            if condition not in passed:
                failed = p.Rule(f"not ({text})", p.Not(condition))
                yield p.Problem(zones, tuple(classes), (*own_rules, failed))

    def card(self, which: int, group: int, kind: int) -> CardId:
        """A kind of a joint class, as one side knows it."""
        for key, first, number in self.runs[group]:
            if kind < number:
                return self.sides[which].cards.entries[key], first + kind
            kind -= number
        raise IndexError("The class has fewer kinds.")
