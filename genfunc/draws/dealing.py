"""Counting deals by recursion over piles, with every partial result shared between hands."""

from collections.abc import Iterable, Sequence
from math import comb
from operator import itemgetter, sub

from genfunc.draws.stages import Stage, Timeline
from genfunc.draws.terms import EVERY, Node, Term, Terms, enough
from genfunc.model import Number
from genfunc.problem.traversal import bits

Hand = tuple[int, ...]
"""Copies of each pile."""
Key = tuple[Number, ...]
Told = tuple[tuple[int, int], ...]
"""(views, copies) pairs."""


def hands(library: Sequence[int], size: int) -> list[tuple[Hand, int]]:
    """Every hand of `size` cards from a library, with the ways to draw it."""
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


class Dealer:
    """Deals the same stages from many libraries, for a row and all that can be left of it."""

    def __init__(self, terms: Terms, row: Term, stages: Sequence[Stage], replacement: bool) -> None:
        self._terms, self._replacement = terms, replacement
        self._sizes = tuple(stage.size for stage in stages)
        self._dear = 1 + sum(self._sizes) // 16
        """Long draws make long numbers."""
        self._told = _Telling([stage.views for stage in stages], enough(row))
        self._known: dict[object, dict[Key, int]] = {}
        self._splits: dict[object, dict[Told, list[tuple[int, Hand]]]] = {}

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return deals(cards, self._sizes, self._replacement)

    def ways(self, row: Term, library: Hand) -> dict[Key, int]:
        """The deals that give each value of a row. The result is shared: do not change it."""
        if type(row) is Node:
            return self._ways(row, library, sum(library), self._sizes)
        return {} if row is None else {row: self.total(sum(library))}

    def _ways(self, row: Node, library: Hand, cards: int, sizes: Hand) -> dict[Key, int]:
        """Piles that the row does not read count only through `cards`, the number still undealt."""
        if row.pick is None:
            row.pick = itemgetter(*bits(row.piles))
        key = (row, row.pick(library), cards, sizes)
        found = self._known.get(key)
        if found is not None:
            return found
        found = self._known[key] = {}
        pile = row.piles & -row.piles
        copies = library[pile.bit_length() - 1]
        cards -= copies
        learn, get, work = self._terms.learn, found.get, 0
        for told, splits in self._split(copies, sizes).items():
            rest = learn(row, (pile, told, EVERY))
            if type(rest) is Node:
                rest, shift = self._terms.unshifted(rest)
                for ways, left in splits:
                    below = self._ways(rest, library, cards, left)
                    work += len(below)
                    for value, more in below.items():
                        value = (value[0] + shift,) if shift else value
                        found[value] = get(value, 0) + ways * more
            elif rest is not None:
                work += len(splits)
                for ways, left in splits:
                    if more := deals(cards, left, self._replacement):
                        found[rest] = get(rest, 0) + ways * more
        if work * self._dear > 64:
            self._terms.budget.spend(work * self._dear // 64, kept=False)
        self._terms.budget.spend(1 + len(found) // 8)
        return found

    def _split(self, copies: int, sizes: Hand) -> dict[Told, list[tuple[int, Hand]]]:
        """Every way to put a pile's copies into the stages, by what the row can tell of it.

        A way is its weight, and the room that it leaves in each stage.
        """
        if (copies, sizes) not in self._splits:
            found: list[tuple[Hand, int, int]] = [((), 1, copies)]
            for size in sizes:
                most = size if self._replacement and copies else min(size, copies)
                if len(found) * most > 16:
                    self._terms.budget.spend(len(found) * most // 2)
                if self._replacement:
                    orders = [1]  # C(size, n) × copies^n, each from the one before
                    for n in range(most):
                        orders.append(orders[-1] * (size - n) * copies // (n + 1))
                    found = [
                        ((*room, size - n), ways * more, copies)
                        for room, ways, _ in found
                        for n, more in enumerate(orders)
                    ]
                else:
                    found = [
                        ((*room, size - n), ways * comb(left, n), left - n)
                        for room, ways, left in found
                        for n in range(min(most, left) + 1)
                    ]
            splits = self._splits[copies, sizes] = {}
            for room, ways, _ in found:
                splits.setdefault(self._told[without(sizes, room)], []).append((ways, room))
        return self._splits[copies, sizes]


class _Telling(dict[Hand, Told]):
    """By a pile's copies in each stage: those that its views gain, less any beyond `enough`."""

    def __init__(self, views: Sequence[int], enough: int | None) -> None:
        self._views, self._enough = views, enough

    def __missing__(self, taken: Hand) -> Told:
        told: list[tuple[int, int]] = []
        for views, copies in zip(self._views, taken, strict=True):
            if copies and self._enough is not None:
                # An earlier stage whose views include these has given them its copies too.
                given = sum([n for wider, n in told if not views & ~wider])
                copies = min(copies, self._enough - given)
            if copies > 0:
                told.append((views, copies))
        self[taken] = tuple(told)
        return self[taken]


class Future:
    """What follows a kept hand: the cards set aside, and the draws."""

    def __init__(
        self,
        terms: Terms,
        row: Term,
        timeline: Timeline,
        stages: Sequence[Stage],
        replacement: bool,
    ) -> None:
        self._terms, self._row = terms, row
        self._seeing = timeline.seeing(0)
        self._done = EVERY
        for stage in stages:
            self._done &= ~stage.views
        self._dealer = Dealer(terms, row, stages, replacement)
        self._left: dict[Hand, Term] = {}
        self.total = self._dealer.total

    def ways(self, kept: Hand, library: Hand) -> dict[Key, int]:
        """The deals from the library that give each value of the row, with this hand kept."""
        if kept not in self._left:
            row = self._terms.holding(self._row, kept, self._seeing)
            self._left[kept] = self._terms.close(row, self._done)
        return self._dealer.ways(self._left[kept], library)
