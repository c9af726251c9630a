"""Add up the rows of one breakdown over many ranges of its quantities, by prefix sums."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

from genfunc.engine.strategy import CountsByKey
from genfunc.problem.family import ABOVE, Cut, ValueRange
from genfunc.values import Number

_Ranges = tuple[ValueRange, ...]


def totals_within(counts: CountsByKey, wanted: Iterable[_Ranges]) -> dict[_Ranges, CountsByKey]:
    """For each tuple of ranges, the counts with the first parts of the key summed over them.

    >>> from genfunc.problem.family import ANY_VALUE
    >>> wanted = [(ANY_VALUE.where("<=", n),) for n in (0, 2)]
    >>> list(totals_within({(1,): 5, (2,): 10, (3,): 10}, wanted).values())
    [{}, {(): 15}]
    """
    by_first: dict[ValueRange, list[_Ranges]] = {}
    for ranges in wanted:
        if not ranges:
            return {(): dict(sorted(counts.items()))}
        by_first.setdefault(ranges[0], []).append(ranges[1:])
    lines: dict[tuple[Number, ...], dict[Number, int]] = {}
    for key, count in sorted(counts.items()):
        lines.setdefault(key[1:], {})[key[0]] = count
    sums = [(key, list(line), [0, *accumulate(line.values())]) for key, line in lines.items()]
    found = {}
    for first, others in by_first.items():
        within = {}
        for key, values, below in sums:
            count = below[_place(values, first.end)] - below[_place(values, first.start)]
            if count > 0:  # An empty range may end before it starts.
                within[key] = count
        for rest, totals in totals_within(within, others).items():
            found[first, *rest] = totals
    return found


def _place(values: list[Number], cut: Cut) -> int:
    """How many of the sorted values lie before the cut."""
    value, side = cut
    return bisect_right(values, value) if side == ABOVE else bisect_left(values, value)
