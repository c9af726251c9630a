"""A set of cards as one integer, its *code*, so that joining two sets is adding their codes.

A code has a field of bits for each pile's copies, and above them all the number of cards. No field
overflows, since each can hold the whole deck.

>>> from genfunc.limits import Limits
>>> codes = CardCodes(piles=2, most=9, meter=SearchMeter(Limits(), []))
>>> hand = codes.of((2, 1))
>>> codes.size(hand), [(codes.copies(part), ways) for part, ways in codes.subsets(hand, 2)]
(3, [((2, 0), 1), ((1, 1), 2)])
"""

from collections.abc import Callable, Iterable, Sequence
from math import comb
from operator import mul
from typing import TypeVar

from genfunc.draws.effects.meter import SearchMeter
from genfunc.draws.piles import Hand

Code = int
_K = TypeVar("_K")
_V = TypeVar("_V")


class Memo(dict[_K, _V]):
    """A function's results, worked out when first looked up. It is quicker than `cache`."""

    def __init__(self, function: Callable[[_K], _V]) -> None:
        self._function = function

    def __missing__(self, key: _K) -> _V:
        found = self[key] = self._function(key)
        return found


class CardCodes:
    """The codes of one deck, which has so many piles and `most` cards."""

    def __init__(self, piles: int, most: int, meter: SearchMeter) -> None:
        self._width, self._meter = max(most.bit_length(), 1), meter
        self._field = (1 << self._width) - 1
        self._shifts = [self._width * pile for pile in range(piles)]
        self.size_shift = self._width * piles
        self.units = [1 << shift | 1 << self.size_shift for shift in self._shifts]
        """The code of one card of each pile."""
        self._subsets: dict[tuple[Code, int], list[tuple[Code, int]]] = {}

    def of(self, copies: Sequence[int]) -> Code:
        """The code of so many copies of each pile."""
        return sum(map(mul, copies, self.units))

    def copies(self, cards: Code) -> Hand:
        """The copies of each pile."""
        return tuple([cards >> shift & self._field for shift in self._shifts])

    def size(self, cards: Code) -> int:
        """The number of cards."""
        return cards >> self.size_shift

    def fields(self, piles: Iterable[int]) -> int:
        """A mask that has a bit in common with just those codes that hold one of these piles."""
        return sum(self._field << self._shifts[pile] for pile in piles)

    def within(self, cards: Code, fields: int) -> Code:
        """Those of the cards that are in these fields."""
        return self.of(self.copies(cards & fields))

    def merging(self, targets: Sequence[int]) -> Memo[Code, Code]:
        """What each code becomes when every pile's cards are counted as those of its target."""
        moves = [
            (self._shifts[pile], self.units[target] - self.units[pile])
            for pile, target in enumerate(targets)
            if target != pile
        ]
        field = self._field
        return Memo(lambda cards: cards + sum([(cards >> at & field) * by for at, by in moves]))

    def subsets(self, cards: Code, size: int) -> list[tuple[Code, int]]:
        """Every set of `size` of these cards, with the ways to pick it."""
        if not size:
            return [(0, 1)]
        found = self._subsets.get((cards, size))
        if found is None:
            last = ((cards & (1 << self.size_shift) - 1).bit_length() - 1) // self._width
            unit, copies = self.units[last], cards >> self._shifts[last] & self._field
            others, found = cards - copies * unit, []
            for n in range(max(size - self.size(others), 0), min(copies, size) + 1):
                parts, own, picks = self.subsets(others, size - n), n * unit, comb(copies, n)
                self._meter.spend(len(parts))
                found += [(part + own, ways * picks) for part, ways in parts] if n else parts
            self._subsets[cards, size] = found
        return found
