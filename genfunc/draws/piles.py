"""Piles: the groups of copies that a question cannot tell apart, and hands as counts of piles.

For `Land >= 3 and Bolt`, any deck has three piles: the lands, the Bolts and the rest. A hand or a
library is then a tuple such as (3, 1, 3), and the work depends on the number of piles, not of
cards. Both methods of counting, and all mulligans, work on piles.

Only `each` and `distinct` look at a card's own copies. A card that they test stays apart from the
others, unless it has a single copy; alike cards of that sort are the `kinds` of one pile.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import comb
from operator import sub
from typing import NamedTuple

from genfunc.problem import traversal
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, contains
from genfunc.problem.traversal import SomeTree, Tree, bits
from genfunc.values import Number

Hand = tuple[int, ...]
"""The copies of each pile in a hand, or in a library: the cards that are still to be drawn."""
Starts = Sequence[tuple[Hand, Hand]]
"""Kept hands, each with its library."""


class Pile(NamedTuple):
    """`kinds` alike groups of `copies` copies, of which `held` each are in the hand already."""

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
        """`members` holds the cards of each of the trees' classes; `copies` and `held` are by card.

        With `apart`, no pile has several kinds, so that hands can be listed as counts of piles.
        """
        read, tested = profiles(trees)
        groups: dict[object, list[tuple[int, int]]] = defaultdict(list)
        self.tested = {card for each in tested for card in members[each]}
        """The cards whose own copies the question looks at."""
        self._absent = [sum(not copies[card] for card in cards) for cards in members]
        for each, cards in enumerate(members):
            for card in cards:
                if copies[card]:
                    own = each in tested and (copies[card] > 1 or replacement)
                    shape = (copies[card], held[card], card if apart else None) if own else None
                    groups[read.get(each), shape].append((each, card))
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
                self.piles.append(Pile(1, *totals, cards, each in read))
        self.are_the_classes = not tested and all(
            piles == [each] for each, piles in enumerate(self._of_class)
        )
        """Whether the piles are just the classes, as they mostly are in a short list."""

    def rewrite(self, tree: SomeTree) -> SomeTree:
        """The tree over piles."""
        return traversal.with_leaves(tree, self._leaf)

    def selected(self, classes: Iterable[int]) -> frozenset[int]:
        """The piles that these classes are in."""
        return frozenset(pile for each in classes for pile in self._of_class[each])

    def _leaf(self, leaf: traversal.Leaf) -> Tree:
        changed = traversal.remapped_leaf(leaf, self._of_class.__getitem__)
        if not (isinstance(leaf, p.Breaks) and isinstance(changed, p.Breaks)):
            return changed
        # A card with no copy is in no pile, yet it breaks a test that does not allow 0.
        absent = sum(self._absent[c] for c, _, allowed in leaf.tests if not contains(allowed, 0))
        return self._linear(changed.tests, absent)

    def _linear(self, tests: Sequence[tuple[int, p.Zones, IntSet]], constant: int) -> p.Quantity:
        """On cards of one copy, a test of each card is a constant plus a multiple of the copies."""
        weights: list[tuple[int, int, Number]] = []
        for pile, zones, allowed in tests:
            if pile in self._singles:
                if not contains(allowed, 0):
                    constant += self.piles[pile].copies
                step = int(contains(allowed, 0)) - int(contains(allowed, 1))
                weights += [(pile, zone, step) for zone in bits(zones) if step]
        rest = tuple(test for test in tests if test[0] not in self._singles)
        parts: list[p.Quantity] = [p.Copies(tuple(weights))] if weights else []
        parts += [p.Breaks(rest)] if rest else []
        if len(parts) == 1 and not constant:
            return parts[0]
        return p.Linear(constant, tuple((1, part) for part in parts))


def counting(selection: p.Selection) -> p.Copies:
    """The count of a selection, as a tree, so that piles tell its cards from the others."""
    return p.Copies(tuple((each, zone, 1) for each, zones in selection for zone in bits(zones)))


def profiles(trees: Iterable[Tree]) -> tuple[dict[int, frozenset[object]], set[int]]:
    """How the trees read each class, and which classes they test card by card."""
    found: dict[int, set[object]] = defaultdict(set)
    tested = set()
    for place, leaf in enumerate({leaf for tree in trees for leaf in traversal.leaves(tree)}):
        for each, zones, what in traversal.readings(leaf):
            found[each].add((place, zones, what))
            if isinstance(leaf, p.Breaks):
                tested.add(each)
    return {each: frozenset(profile) for each, profile in found.items()}, tested


def hand_counts(copies: Sequence[int], size: int) -> list[int]:
    """How many different hands of 0 to `size` cards there are, as counts of piles."""
    counts = [1] + [0] * size
    for most in copies:
        sums = [0, *accumulate(counts)]
        counts = [sums[n + 1] - sums[max(n - most, 0)] for n in range(size + 1)]
    return counts


def hands(library: Sequence[int], size: int) -> list[tuple[Hand, int]]:
    """Every hand of `size` cards from a library, with the ways to draw it.

    >>> hands((2, 3), 2)
    [((0, 2), 3), ((1, 1), 6), ((2, 0), 1)]
    """
    if size == 1:
        none = (0,) * len(library)
        singles = [((*none[:i], 1, *none[i + 1 :]), n) for i, n in enumerate(library) if n]
        return singles[::-1]
    found: list[tuple[Hand, int, int]] = [((), 1, size)]
    later = sum(library)
    for copies in library:
        later -= copies
        found = [
            ((*hand, n), ways * comb(copies, n), left - n)
            for hand, ways, left in found
            for n in range(max(left - later, 0), min(copies, left) + 1)
        ]
    return [(hand, ways) for hand, ways, left in found if not left]


def replaced_hands(library: Sequence[int], size: int) -> list[tuple[Hand, int]]:
    """Every hand of `size` cards that are each put back, with the sequences that give it."""
    found = []
    for hand, _ in hands([size if copies else 0 for copies in library], size):
        ways, left = 1, size
        for copies, n in zip(library, hand, strict=True):
            ways *= comb(left, n) * copies**n
            left -= n
        found.append((hand, ways))
    return found


def without(library: Sequence[int], hand: Sequence[int]) -> Hand:
    """The library less a hand."""
    return tuple(map(sub, library, hand))


def deals(cards: int, sizes: Iterable[int], replacement: bool) -> int:
    """The ways to fill stages of these sizes from this many cards."""
    ways = 1
    for size in sizes:
        if replacement:
            ways *= cards**size
        else:
            ways *= comb(max(cards, 0), size)
            cards -= size
    return ways
