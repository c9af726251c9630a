"""Two formats' problems over one set of classes, so that their rules can be combined."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar, assert_never

from genfunc import rules
from genfunc.model import Format, key_of
from genfunc.problem import types as p
from genfunc.problem.intervals import NATURALS, copies_between
from genfunc.rules.partition import Partition
from genfunc.rules.stock import CardId
from genfunc.text import normalize

_T = TypeVar("_T")
SharedId = tuple[str, int]
"""A card as both formats know it: its folded key, and its kind."""


class Cards:
    """One format's cards by key."""

    def __init__(self, format: Format) -> None:
        self.keys = [normalize(key_of(card, format.key) or card.name) for card in format.cards]
        self.entries = {key: entry for entry, key in enumerate(self.keys)}
        self._matched: tuple[Cards, list[tuple[str, int | None, int | None]]] | None = None

    def matched(self, other: "Cards") -> list[tuple[str, int | None, int | None]]:
        """Every key of either format, with its entry in each."""
        if self._matched is None or self._matched[0] is not other:
            keys = self.entries | other.entries
            self._matched = other, [(k, self.entries.get(k), other.entries.get(k)) for k in keys]
        return self._matched[1]

    def shared(self, card: CardId) -> SharedId:
        """The card as both formats know it."""
        return self.keys[card[0]], card[1]


class Side(NamedTuple):
    """One format under one pick."""

    cards: Cards
    case: rules.Case
    pick: int

    @property
    def partition(self) -> Partition:
        """The classes as they were bound, before any cards change parts."""
        return self.case.find(self.pick)[0].binding.partition

    def kinds(self, key: str) -> int:
        """How many cards have this key."""
        entry = self.cards.entries.get(key)
        return 0 if entry is None else self.case.stock.entry_kinds[entry]

    def class_of(self, card: SharedId, *, moved: bool = True) -> int | None:
        """The card's class under the pick, or else as it was bound; None if the format lacks it."""
        if card[1] >= self.kinds(card[0]):
            return None
        entry = self.cards.entries[card[0]]
        if moved:
            return self.case.locate(entry, card[1], self.pick)[0]
        return self.partition.locate((entry, card[1]))[0]

    def moved(self) -> list[SharedId]:
        """The cards that play another's part under this pick."""
        return [self.cards.shared(card) for card in self.case.exchange(self.pick)]

    def singled(self) -> Iterator[SharedId]:
        """The cards that may be in another class than their neighbours."""
        yield from map(self.cards.shared, self.case.stock.table.apart)
        yield from self.moved()


def likeness(sides: Sequence[Side]) -> tuple[object, ...]:
    """Pairs of picks with equal likeness have joint classes of equal sizes."""
    moved = {card for side in sides for card in side.moved()}
    changes = [
        [side.class_of(card, moved=now) for side in sides for now in (False, True)]
        for card in moved
    ]
    orderly = sorted(tuple(-1 if c is None else c for c in change) for change in changes)
    return *(side.case.find(side.pick)[0] for side in sides), *orderly


class Joint:
    """Cards that each format puts in one class, or lacks, are one class."""

    def __init__(self, sides: Sequence[Side]) -> None:
        self.sides = sides
        cuts: dict[str, set[int]] = {}
        for key, kind in (card for side in sides for card in side.singled()):
            cuts.setdefault(key, set()).update((kind, kind + 1))
        runs: dict[tuple[int | None, ...], list[tuple[str, int, int]]] = {}
        one, other = (side.partition.class_of for side in sides)
        kinds, other_kinds = (side.case.stock.entry_kinds for side in sides)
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
        return [p.Rule(text, _condition(condition, parts)) for text, condition in own]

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
            (group, (1 << len(zones)) - 1, spans)
            for group, (own, other) in enumerate(zip(classes, self.classes(1 - which), strict=True))
            if (spans := copies_between(other.min, other.max))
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


_Parts = Mapping[int, list[int]]
"""The finer classes that make up each class."""


def _triples(
    triples: tuple[tuple[int, int, _T], ...], parts: _Parts
) -> tuple[tuple[int, int, _T], ...]:
    finer = [(part, zones, each) for group, zones, each in triples for part in parts[group]]
    return tuple(sorted(finer, key=lambda triple: triple[:2]))


def _selection(selection: p.Selection, parts: _Parts) -> p.Selection:
    return tuple(sorted((part, zones) for group, zones in selection for part in parts[group]))


def _quantity(quantity: p.Quantity, parts: _Parts) -> p.Quantity:
    match quantity:
        case p.Copies(weights):
            return p.Copies(_triples(weights, parts))
        case p.Breaks(tests):
            return p.Breaks(_triples(tests, parts))
        case p.Largest(values):
            return p.Largest(_triples(values, parts))
        case p.Cover(sets):
            return p.Cover(_triples(sets, parts))
        case p.GroupBreaks(groups):
            return p.GroupBreaks(tuple((_selection(s, parts), spans) for s, spans in groups))
        case p.Linear(constant, terms):
            return p.Linear(constant, tuple((f, _quantity(term, parts)) for f, term in terms))
        case p.Divided(inner, sign, divisor):
            return p.Divided(_quantity(inner, parts), sign, divisor)
        case _:
            assert_never(quantity)


def _condition(condition: p.Condition, parts: _Parts) -> p.Condition:
    match condition:
        case p.Compare(quantity, sign, bound):
            return p.Compare(_quantity(quantity, parts), sign, bound)
        case p.Separate(selections):
            return p.Separate(tuple(_selection(selection, parts) for selection in selections))
        case p.AllOf(conditions) | p.AnyOf(conditions):
            return type(condition)(tuple(_condition(each, parts) for each in conditions))
        case p.Not(inner):
            return p.Not(_condition(inner, parts))
        case _:
            assert_never(condition)
