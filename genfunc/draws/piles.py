"""Piles: the copies in a deck that a question cannot tell apart, whatever their names.

Only `each` and `distinct` look at a card's own copies. Cards that they leave alone, or that have
a single copy, merge with every card that the question reads alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from genfunc.model import Number
from genfunc.problem.intervals import IntSet, contains
from genfunc.problem.traversal import (
    Leaf,
    SomeTree,
    Tree,
    bits,
    leaves,
    readings,
    remapped_leaf,
    with_leaves,
)
from genfunc.problem.types import Breaks, Copies, Linear, Quantity, Selection, Zones


class Pile(NamedTuple):
    """`kinds` alike heaps of `copies` copies, `held` of each being in the hand already."""

    kinds: int
    copies: int
    held: int
    cards: tuple[int, ...]
    """Its cards, by their place in the deck."""
    read: bool
    """Whether the question looks at these cards at all."""


class Piles:
    """A deck's piles under one question, and the way from the question's classes to them."""

    def __init__(
        self,
        members: Sequence[Sequence[int]],
        copies: Sequence[int],
        held: Sequence[int],
        trees: Iterable[Tree],
        *,
        apart: bool,
        replacement: bool,
    ) -> None:
        """With `apart`, no pile has several kinds: hands can then be listed as counts of piles."""
        profiles, tested = _profiles(trees)
        groups: dict[object, list[tuple[int, int]]] = defaultdict(list)
        self.tested = {card for each in tested for card in members[each]}
        """The cards whose own copies the question looks at."""
        self._absent = [sum(not copies[card] for card in cards) for cards in members]
        for each, cards in enumerate(members):
            for card in cards:
                if copies[card]:
                    own = each in tested and (copies[card] > 1 or replacement)
                    shape = (copies[card], held[card], card if apart else None) if own else None
                    groups[profiles.get(each), shape].append((each, card))
        self.piles: list[Pile] = []
        self._singles: set[int] = set()
        self._of_class: list[list[int]] = [[] for _ in members]
        for found in sorted(groups.values(), key=lambda found: min(card for _, card in found)):
            cards = tuple(sorted(card for _, card in found))
            each, first = found[0]
            for old in {old for old, _ in found}:
                self._of_class[old].append(len(self.piles))
            if each in tested and (copies[first] > 1 or replacement):
                self.piles.append(Pile(len(cards), copies[first], held[first], cards, True))
            else:
                self._singles.add(len(self.piles))
                totals = sum(copies[c] for c in cards), sum(held[c] for c in cards)
                self.piles.append(Pile(1, *totals, cards, each in profiles))

    def rewrite(self, tree: SomeTree) -> SomeTree:
        """The tree over piles."""
        return with_leaves(tree, self._leaf)

    def selected(self, selection: Selection) -> frozenset[int]:
        """The piles that a selection picks."""
        return frozenset(pile for each, _ in selection for pile in self._of_class[each])

    def _leaf(self, leaf: Leaf) -> Tree:
        changed = remapped_leaf(leaf, self._of_class.__getitem__, lambda zones: zones)
        if not (isinstance(leaf, Breaks) and isinstance(changed, Breaks)):
            return changed
        absent = sum(self._absent[each] * (not contains(spans, 0)) for each, _, spans in leaf.tests)
        return self._linear(changed.tests, absent)

    def _linear(self, tests: Sequence[tuple[int, Zones, IntSet]], constant: int) -> Quantity:
        """On cards of one copy, a test of each card is a constant plus a multiple of the copies."""
        weights: list[tuple[int, int, Number]] = []
        for pile, zones, spans in tests:
            if pile in self._singles:
                constant += self.piles[pile].copies * (not contains(spans, 0))
                step = (not contains(spans, 1)) - (not contains(spans, 0))
                weights += [(pile, zone, step) for zone in bits(zones) if step]
        rest = tuple(test for test in tests if test[0] not in self._singles)
        parts: list[Quantity] = [Copies(tuple(weights))] if weights else []
        parts += [Breaks(rest)] if rest else []
        if len(parts) == 1 and not constant:
            return parts[0]
        return Linear(constant, tuple((1, part) for part in parts))


def counting(selection: Selection) -> Copies:
    """The copies that a selection picks, so that piles respect it."""
    return Copies(tuple((each, zone, 1) for each, zones in selection for zone in bits(zones)))


def _profiles(trees: Iterable[Tree]) -> tuple[dict[int, frozenset[object]], set[int]]:
    """All that the trees make of each class that they read; and the classes tested card by card."""
    found: dict[int, set[object]] = defaultdict(set)
    tested = set()
    for place, leaf in enumerate({leaf for tree in trees for leaf in leaves(tree)}):
        for each, zones, what in readings(leaf):
            found[each].add((place, zones, what))
            if isinstance(leaf, Breaks):
                tested.add(each)
    return {each: frozenset(profile) for each, profile in found.items()}, tested
