"""The rows that pass a comparison such as `price <= leader.price`, by binary search."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from operator import itemgetter, or_

from genfunc.model import Number
from genfunc.rules.rowsets import Mask, mask_of

_STRIDES = 64
"""The most sets of rows that are kept, and the fewest rows between two."""


class Ranking:
    """Rows sorted by a number, so that each of many picks can compare it with its own quickly.

    The set of the rows before every `_stride`-th is kept, and any other is made from the nearest.
    """

    def __init__(self, rows_by_number: list[tuple[Number, list[int]]]) -> None:
        ranked = sorted(rows_by_number, key=itemgetter(0))
        self._numbers = [number for number, _ in ranked]
        self._starts = [0, *accumulate([len(rows) for _, rows in ranked])]
        self._rows = [row for _, rows in ranked for row in rows]
        self._stride = stride = len(self._rows) // _STRIDES + _STRIDES
        strides = [self._rows[at : at + stride] for at in range(0, len(self._rows), stride)]
        self._kept = [0, *accumulate(map(mask_of, strides), or_)]

    def passing(self, test: Callable[[Number], bool], bounds: Iterable[Number]) -> Mask:
        """The rows whose number passes a test that only compares it with these bounds.

        >>> bin(Ranking([(5, [0]), (1, [1, 3]), (3, [2])]).passing(lambda n: n <= 3, [3]))
        '0b1110'
        """
        numbers, rows = self._numbers, 0
        cuts = {find(numbers, bound) for bound in bounds for find in (bisect_left, bisect_right)}
        for start, end in pairwise(sorted({0, *cuts, len(numbers)})):
            if test(numbers[start]):
                rows |= self._below(end) ^ self._below(start)
        return rows

    def _below(self, rank: int) -> Mask:
        """The rows with one of the `rank` lowest numbers."""
        end = self._starts[rank]
        return self._kept[end // self._stride] | mask_of(self._rows[end - end % self._stride : end])
