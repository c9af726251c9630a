"""The functions by which a finished tally becomes a term of another.

Each gives its value (`at`), bounds on its values over an interval (`span`), the arguments that
give certain values where those form intervals (`preimage`), and the (start, period) from which it
repeats on arguments that are not negative (`cycle`).
"""

from bisect import bisect_right
from math import gcd, inf

from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint, Interval, IntSet


class Function:
    """A function of a tally, equal to another of its kind with the same parameters."""

    def __init__(self, *parameters: object) -> None:
        self._identity = (type(self).__name__, *parameters)
        self._hash = hash(parameters)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Function) and self._identity == other._identity

    def at(self, value: int) -> int:
        raise NotImplementedError

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        raise NotImplementedError

    def preimage(self, results: IntSet) -> IntSet | None:
        return None

    def cycle(self) -> tuple[int, int] | None:
        return None


class Indicator(Function):
    """1 on a set, 0 elsewhere."""

    def __init__(self, values: IntSet) -> None:
        super().__init__(values)
        self.values = values

    def at(self, value: int) -> int:
        return int(intervals.contains(self.values, value))

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        always = intervals.covers(self.values, low, high)
        return int(always), int(always or bool(intervals.clipped(self.values, low, high)))

    def preimage(self, results: IntSet) -> IntSet:
        ones = self.values if intervals.contains(results, 1) else ()
        zeros = intervals.complement(self.values) if intervals.contains(results, 0) else ()
        return intervals.union(ones + zeros)

    def cycle(self) -> tuple[int, int]:
        return intervals.constant_from(self.values), 1


class Floor(Function):
    """(factor × t + offset) // divisor, with a positive divisor and a factor that is not 0."""

    def __init__(self, factor: int, offset: int, divisor: int) -> None:
        super().__init__(factor, offset, divisor)
        self.factor, self.offset, self.divisor = factor, offset, divisor

    def at(self, value: int) -> int:
        return (self.factor * value + self.offset) // self.divisor

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        a, b = (self.factor * end if abs(end) == inf else self.at(int(end)) for end in (low, high))
        return min(a, b), max(a, b)

    def preimage(self, results: IntSet) -> IntSet:
        found: list[Interval] = []
        for low, high in results:
            part = intervals.EVERYTHING
            if low > -inf:
                part = intervals.solutions(self.factor, ">=", int(low) * self.divisor - self.offset)
            if high < inf:
                limit = (int(high) + 1) * self.divisor - self.offset
                part = intervals.intersection(part, intervals.solutions(self.factor, "<", limit))
            found += part
        return intervals.union(found)


IDENTITY = Floor(1, 0, 1)


class Remainder(Function):
    """(factor × t + offset) % divisor, with a positive divisor."""

    def __init__(self, factor: int, offset: int, divisor: int) -> None:
        super().__init__(factor, offset, divisor)
        self.factor, self.offset, self.divisor = factor, offset, divisor

    def at(self, value: int) -> int:
        return (self.factor * value + self.offset) % self.divisor

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        if abs(low) < inf and abs(high) < inf:
            a, b = self.at(int(low)), self.at(int(high))
            if b - a == self.factor * (high - low):  # No wrap lies between the ends.
                return min(a, b), max(a, b)
        return 0, self.divisor - 1

    def cycle(self) -> tuple[int, int]:
        return 0, self.divisor // gcd(self.factor, self.divisor)


class Lookup(Function):
    """The value of a rank: 0 for rank 0, which stands for no card, and then rising values."""

    def __init__(self, values: tuple[int, ...]) -> None:
        super().__init__(values)
        self.values = (0, *values)

    def at(self, value: int) -> int:
        return self.values[value]

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        ranks = (int(low), min(int(low) + 1, int(high)), int(high))
        ends = [self.values[rank] for rank in ranks]
        return min(ends), max(ends)


class CoverSize(Function):
    """The size of the first candidate cover whose bit is clear; a set bit says that it fails.

    Candidates come in order of size, and `ends[k]` of them have at most k elements. If all fail,
    the value is one more than the largest size.
    """

    def __init__(self, ends: tuple[int, ...]) -> None:
        super().__init__(ends)
        self.ends = ends

    def at(self, value: int) -> int:
        return bisect_right(self.ends, (~value & (value + 1)).bit_length() - 1)

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        """`low` is a set of failures so far, and `high` holds all that can come."""
        return self.at(int(low)), self.at(int(high))


class Members(Function):
    """The number of bits set."""

    def at(self, value: int) -> int:
        return value.bit_count()

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        """`low` is a set so far, and `high` holds all that can come."""
        return self.at(int(low)), self.at(int(high))
