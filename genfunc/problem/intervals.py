"""Sets of integers, held as sorted, disjoint, inclusive intervals whose ends may be infinite.

They hold the numbers of copies that a card may have, and the values that a rule allows a quantity.
Every function returns the one shortest form of its set, so equal sets compare and hash as equal.

>>> allowed = union([(0, 1), (2, 2), (5, inf)])
>>> allowed
((0, 2), (5, inf))
>>> contains(allowed, 4), other_copies(allowed)
(False, ((3, 4),))
"""

from collections.abc import Iterable
from math import ceil, floor, inf

from genfunc.values import Number

Endpoint = float
"""An `int`, or ±inf. No finite float ever stands here, so `int(end)` of a finite end is exact."""

Interval = tuple[Endpoint, Endpoint]
IntSet = tuple[Interval, ...]

EVERYTHING: IntSet = ((-inf, inf),)
NATURALS: IntSet = ((0, inf),)
"""Any number of copies."""
POSITIVE: IntSet = ((1, inf),)
ZERO: IntSet = ((0, 0),)
NOTHING: IntSet = ()


def union(intervals: Iterable[Interval]) -> IntSet:
    """The integers in any of the intervals."""
    merged: list[Interval] = []
    for low, high in sorted(intervals):
        if low > high:
            continue
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    return tuple(merged)


def clipped(values: IntSet, low: Endpoint, high: Endpoint) -> IntSet:
    """The values from `low` to `high`."""
    if low > high:
        return NOTHING
    return tuple([(max(a, low), min(b, high)) for a, b in values if a <= high and low <= b])


def intersection(values: IntSet, *others: IntSet) -> IntSet:
    """The integers in all of the sets."""
    for other in others:
        if values is EVERYTHING:
            values = other
        else:
            values = tuple([part for low, high in other for part in clipped(values, low, high)])
    return values


def complement(values: IntSet) -> IntSet:
    """The integers not among the values."""
    starts = [-inf, *[high + 1 for _, high in values]]
    ends = [*[low - 1 for low, _ in values], inf]
    return tuple([(a, b) for a, b in zip(starts, ends, strict=True) if a < inf and b > -inf])


def contains(values: IntSet, value: int) -> bool:
    """Whether the value is in the set."""
    for low, high in values:
        if value <= high:
            return low <= value
    return False


def covers(values: IntSet, low: Endpoint, high: Endpoint) -> bool:
    """Whether every integer from `low` to `high` is in the set."""
    return any(a <= low and high <= b for a, b in values)


def members(values: IntSet) -> list[int]:
    """Each integer of a finite set."""
    return [value for low, high in values for value in range(int(low), int(high) + 1)]


def cardinality(values: IntSet) -> int:
    """How many integers a finite set has."""
    return sum([int(high - low) + 1 for low, high in values])


def constant_from(values: IntSet) -> int:
    """The least k >= 0 such that all integers from k on are in the set, or none is."""
    if not values:
        return 0
    low, high = values[-1]
    return int(max(low if high == inf else high + 1, 0))


def solutions(scale: Number, operator: str, bound: Number) -> IntSet:
    """The integers t for which `scale * t operator bound` holds; `scale` is not 0.

    >>> solutions(3, "<", 10)
    ((-inf, 3),)
    """
    below, above = bound // scale, -(-bound // scale)
    if operator in ("=", "!="):
        equal: IntSet = ((below, below),) if below == above else NOTHING
        return equal if operator == "=" else complement(equal)
    inclusive = operator in ("<=", ">=")
    if (operator in ("<", "<=")) == (scale > 0):
        return ((-inf, below if inclusive else above - 1),)
    return ((above if inclusive else below + 1, inf),)


def scaled(weight: int, interval: Interval) -> Interval:
    """The interval times a weight that is not 0."""
    low, high = interval
    return (weight * low, weight * high) if weight > 0 else (weight * high, weight * low)


def copies_between(low: Number, high: Number | None) -> IntSet:
    """The numbers of copies from `low` to `high`, inclusive. None is no limit."""
    return clipped(NATURALS, ceil(low), inf if high is None else floor(high))


def copies_where(operator: str, bound: Number) -> IntSet:
    """The numbers of copies n for which `n operator bound` holds."""
    return clipped(solutions(1, operator, bound), 0, inf)


def other_copies(values: IntSet) -> IntSet:
    """The numbers of copies that are not among the values."""
    return clipped(complement(values), 0, inf)


def copy_ranges(values: IntSet) -> list[tuple[int, int | None]]:
    """A set of numbers of copies as (least, most) pairs, where None is no cap, as on a card."""
    return [(int(low), None if high == inf else int(high)) for low, high in values]


def cap(values: IntSet) -> int | None:
    """The most copies that the set allows: None if there is no limit, and -1 if it is empty."""
    return copy_ranges(values[-1:])[0][1] if values else -1
