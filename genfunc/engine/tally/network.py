"""The data types of a tally network: a problem restated as sums and their allowed values.

A `Tally` is a weighted sum of atoms. An atom is the copies of a class (`Copy`), the number of its
cards that fail a test (`Break`), or a function of another tally (`Child`), which links the tallies
into a network. For example, `sum(cost) % 2 + size <= 5` is a tally, allowed up to 5, whose atoms
are every class's copies and a `Remainder` of the tally `sum(cost)`.

A joined tally combines its terms by another operation than addition, such as `max` or bitwise or.
Its value is called a state. `conditions.network_of` builds the network.
"""

from bisect import bisect_right
from collections.abc import Callable
from math import gcd, inf
from typing import NamedTuple

from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint, Interval, IntSet
from genfunc.problem.types import Problem, Zones
from genfunc.values import Number


class TallyFunction:
    """How a parent tally reads a child's value. Two of one kind with equal parameters are equal."""

    def __init__(self, *parameters: object) -> None:
        self._identity = (type(self).__name__, *parameters)
        self._hash = hash(parameters)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TallyFunction) and self._identity == other._identity

    def at(self, value: int) -> int:
        raise NotImplementedError

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        """Bounds on the values over an interval. This default suits a function that only rises."""
        return self.at(int(low)), self.at(int(high))

    def preimage(self, results: IntSet) -> IntSet | None:
        """The arguments that give these results, or None if they do not form intervals."""
        return None

    def cycle(self) -> tuple[int, int] | None:
        """The (start, period) from which it repeats on arguments of 0 or more, or None."""
        return None


class Indicator(TallyFunction):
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


class _Division(TallyFunction):
    """The parameters of a division of factor × t + offset by a positive divisor."""

    def __init__(self, factor: int, offset: int, divisor: int) -> None:
        super().__init__(factor, offset, divisor)
        self.factor, self.offset, self.divisor = factor, offset, divisor


class Floor(_Division):
    """(factor × t + offset) // divisor, where the factor is not 0."""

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


class Remainder(_Division):
    """(factor × t + offset) % divisor."""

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


class PositivePart(TallyFunction):
    """max(factor × t + offset, 0), where the factor is not 0."""

    def __init__(self, factor: int, offset: int) -> None:
        super().__init__(factor, offset)
        self.line = Floor(factor, offset, 1)

    def at(self, value: int) -> int:
        return max(self.line.at(value), 0)

    def span(self, low: Endpoint, high: Endpoint) -> Interval:
        least, most = self.line.span(low, high)
        return max(least, 0), max(most, 0)

    def preimage(self, results: IntSet) -> IntSet:
        below_zero: IntSet = ((-inf, 0),) if intervals.contains(results, 0) else ()
        return self.line.preimage(intervals.union(below_zero + intervals.clipped(results, 1, inf)))

    def cycle(self) -> tuple[int, int] | None:
        if self.line.factor > 0:
            return None
        return intervals.constant_from(self.preimage(intervals.ZERO)), 1


class Lookup(TallyFunction):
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


class CoverSize(TallyFunction):
    """The size of the first candidate cover whose bit is clear; a set bit says that it fails.

    Candidates come in order of size, and `ends[k]` of them have at most k elements. If all fail,
    the value is one more than the largest size.
    """

    def __init__(self, ends: tuple[int, ...]) -> None:
        super().__init__(ends)
        self.ends = ends

    def at(self, value: int) -> int:
        lowest_clear_bit = ~value & (value + 1)
        return bisect_right(self.ends, lowest_clear_bit.bit_length() - 1)


class BitCount(TallyFunction):
    """The number of bits set: the size of a set that is held as a bit mask."""

    def at(self, value: int) -> int:
        return value.bit_count()


class NoDeck(Exception):
    """The rules have been shown to allow no deck."""


class Copy(NamedTuple):
    """The copies of a class in one zone."""

    cards: int
    zone: int


class Break(NamedTuple):
    """The number of cards in a class whose copies, added over `zones`, are not in `passing`."""

    cards: int
    zones: Zones
    passing: IntSet


class Child(NamedTuple):
    """A function of another tally."""

    tally: "Tally"
    function: TallyFunction


Atom = Copy | Break | Child
Join = Callable[[int, int], int]


class Tally:
    """Σ weight × atom. With `join`, it combines the weights of the breaks that occur instead."""

    def __init__(self, index: int, atoms: dict[Atom, int], label: str, join: Join | None) -> None:
        self.index, self.atoms, self.label, self.join = index, atoms, label, join
        self.copies = [(atom, w) for atom, w in atoms.items() if type(atom) is Copy]
        self.breaks = [(atom, w) for atom, w in atoms.items() if type(atom) is Break]
        self.children = [(atom, w) for atom, w in atoms.items() if type(atom) is Child]
        self.allowed = intervals.EVERYTHING
        """The values that the rules accept, whatever the other tallies are."""
        self.kept = False
        """Whether the count is broken down by it."""
        self.rules: dict[str, None] = {}
        """The texts that read it."""
        self.rising: bool = min(atoms.values()) > 0 and all(
            child.function.span(*child.tally.natural)[0] >= 0 for child, _ in self.children
        )
        """Whether no term is ever negative."""
        self.natural: Interval = (0 if self.rising else -inf, inf)
        """What it can be, whatever the cards and rules."""


class TallyTest(NamedTuple):
    """A tally lies in a set."""

    tally: Tally
    values: IntSet


class Junction(NamedTuple):
    """All of the parts hold, or any of them."""

    every: bool
    parts: tuple["TallyCondition", ...]


TallyCondition = bool | TallyTest | Junction


class OutputTally(NamedTuple):
    """A quantity of the breakdown: scale × tally + constant."""

    tally: Tally | None
    scale: Number
    constant: Number


class Network(NamedTuple):
    """A problem as tallies, each listed after all that it reads, with the tests on single cards."""

    problem: Problem
    tallies: list[Tally]
    passing: list[dict[Zones, IntSet]]
    """For each class, the copies that each card may have in some sets of zones."""
    alternatives: list[Junction]
    """The unconditional `or`s. The tallies enforce them; they are kept to derive bounds from."""
    outputs: list[OutputTally]
