"""Newton's identities: a product of many polynomials, from their power sums.

Let F be a product of polynomials with constant term 1, and F[n] its part of degree n. The *power
sums* P[k] are the parts of x F' / F, so those of a product are the sums of those of its factors,
and n F[n] = Σ P[k] F[n − k]. The work depends on the size of F, not on the number of factors.

The caller lays the terms of F out as the *rows* of a table, and lists the pairs of rows that add up
to each. An `Arithmetic` does the sums. Here a row is one integer; in `transforms` it is a
polynomial in one more variable, the *line*, such as a price.

Two cards of one copy each, (1 + x)², have the power sums 2, −2 and so on:

>>> sums = [[PowerTerm(value, 0, {0: 2})] for value in power_sums({(1,): 1}, (2,), 2).values()]
>>> IntegerRows().newton(sums, [(1, ([0], [0])), (2, ([0, 1], [1, 0]))], [[0], [1], [2]], bits=3)
[1, 2, 1]
"""

from collections.abc import Mapping, Sequence
from operator import add, le, mul
from typing import NamedTuple, Protocol, TypeVar

from genfunc.kernels.poly import Exponents, Terms

RowPairs = tuple[list[int], list[int]]
"""A sum of products: the row of the first table in each, and the row of the second."""
RowGroups = Sequence[Sequence[int]]
"""For each new row, the rows that add up to it."""
NewtonRows = Sequence[tuple[int, RowPairs]]
"""For each row after row 0, which is 1: its degree, and its pairs of power sum and earlier row."""


class PowerTerm(NamedTuple):
    """A term of a power sum: `coefficient` × Σ kinds × y^(`multiple` × price), with y the line."""

    coefficient: int
    multiple: int
    kinds_by_price: Mapping[int, int]


PowerSums = Sequence[Sequence[PowerTerm]]
Stored = TypeVar("Stored")
"""How an arithmetic stores the rows of a table."""


class Arithmetic(Protocol[Stored]):
    """Sums and products of rows. `bits` bounds the sum of all the coefficients of a result."""

    def newton(
        self, sums: PowerSums, recurrence: NewtonRows, wanted: RowGroups, bits: float
    ) -> Stored:
        """The `wanted` sums of the rows that Newton's identities give."""

    def integers(self, values: list[int]) -> Stored:
        """Rows that are constants."""

    def summed(self, table: Stored, groups: RowGroups) -> Stored:
        """A row for each group."""

    def products(self, a: Stored, b: Stored, sums: Sequence[RowPairs], bits: float) -> Stored:
        """A row for each sum of products."""

    def totals(self, a: Stored, b: Stored, sums: Sequence[RowPairs], bits: float) -> list[int]:
        """For each sum of products, the total of its coefficients that the line allows."""


class IntegerRows:
    """The `Arithmetic` of rows that are single integers, for problems with no line."""

    def newton(
        self, sums: PowerSums, recurrence: NewtonRows, wanted: RowGroups, bits: float
    ) -> list[int]:
        powers = [sum([c * kinds[0] for c, _, kinds in terms]) for terms in sums]
        rows = [1]
        for degree, pairs in recurrence:
            rows.append(_sum_of_products(powers, rows, pairs) // degree)
        return self.summed(rows, wanted)

    def integers(self, values: list[int]) -> list[int]:
        return values

    def summed(self, table: list[int], groups: RowGroups) -> list[int]:
        return [sum(map(table.__getitem__, group)) for group in groups]

    def products(
        self, a: list[int], b: list[int], sums: Sequence[RowPairs], bits: float
    ) -> list[int]:
        return [_sum_of_products(a, b, pairs) for pairs in sums]

    totals = products


def _sum_of_products(a: list[int], b: list[int], pairs: RowPairs) -> int:
    total: int = sum(map(mul, map(a.__getitem__, pairs[0]), map(b.__getitem__, pairs[1])))
    return total


def power_sums(terms: Terms, highs: Exponents, degree: int) -> Terms:
    """The power sums of 1 + `terms` that are not 0, up to the exponents `highs` and a total degree.

    They follow from Newton's identities read backwards. For 1 + x + x², they are 1, 1, −2, ...:

    >>> power_sums({(1,): 1, (2,): 1}, highs=(4,), degree=4)
    {(1,): 1, (2,): 1, (3,): -2, (4,): 1}
    """
    return divided({key: sum(key) * value for key, value in terms.items()}, terms, highs, degree)


def divided(numerator: Terms, terms: Terms, highs: Exponents, degree: int) -> Terms:
    """The series `numerator` / (1 + `terms`), up to the exponents `highs` and a total degree."""
    steps = sorted((sum(key), key, value) for key, value in terms.items())
    pending: list[Terms] = [{} for _ in range(degree + 1)]
    for key, value in numerator.items():
        if sum(key) <= degree and all(map(le, key, highs)):
            pending[sum(key)][key] = value
    found: Terms = {}
    for n, layer in enumerate(pending):
        for start, coefficient in layer.items():
            if not coefficient:
                continue
            found[start] = coefficient
            for size, step, value in steps:
                if n + size > degree:
                    break
                key = tuple(map(add, start, step))
                if all(map(le, key, highs)):
                    later = pending[n + size]
                    later[key] = later.get(key, 0) - coefficient * value
    return found
