"""The series of a formula: the `Algebra` in which `expressions` computes it.

Dividing by x loses a power, and how many a formula loses shows only once it is computed. So it is
computed again with a margin of further powers, until all that were asked for are known.

>>> from genfunc.expressions.reading import parse
>>> catalan = expanded(parse("(1 - sqrt(1 - 4x))/(2x)"), {"x": 4}, WorkAllowance())
>>> [int(value) for _, value in sorted(catalan.terms.items())]
[1, 1, 2, 5, 14]
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from genfunc.expressions.evaluation import Evaluator
from genfunc.expressions.trees import (
    ENDLESS,
    HAS_LETTERS,
    MathTree,
    Unreadable,
    free_names,
    subtrees,
)
from genfunc.powerseries import signed, truncated
from genfunc.powerseries.degrees import ABSENT, forgotten
from genfunc.powerseries.signed import WorkAllowance
from genfunc.powerseries.truncated import TooFewPowers, Truncated
from genfunc.values import Number

_Found = TypeVar("_Found")
_RETRIES = 7
_MOST_EXPANDED = 8
"""A divisor's power up to this one is multiplied out. A higher one has a recurrence of its own."""

Factored = tuple[tuple[Truncated, Number], ...]
"""A product of series, each with its exponent, that is not yet multiplied out.

It can stand for 1/x, which is no series. It also lets a rational function be found by one division
of short polynomials, with no product of long series.
"""


def expanded(tree: MathTree, highs: Mapping[str, int], allowance: WorkAllowance) -> Truncated:
    """A formula's series up to these powers, with its markers in their order."""

    def compute(algebra: FactoredAlgebra) -> Truncated:
        found = algebra.series(Evaluator(algebra).element(tree))
        _require(found, list(highs.values()))
        return found.cut(list(highs.values()))

    found = with_enough_powers(compute, highs, allowance)
    if ENDLESS in subtrees(tree):  # The sum was stopped, so it only looks like a polynomial.
        names = free_names(tree)
        return found._replace(bounds=tuple(None if name in names else ABSENT for name in highs))
    return found


def with_enough_powers(
    compute: Callable[["FactoredAlgebra"], _Found],
    highs: Mapping[str, int],
    allowance: WorkAllowance,
) -> _Found:
    """The result of a computation in the first algebra whose margin is wide enough for it."""
    margin = 0
    for _ in range(_RETRIES):
        try:
            return compute(FactoredAlgebra(highs, allowance, margin))
        except TooFewPowers as shortage:
            margin = 2 * margin + shortage.more
    return compute(FactoredAlgebra(highs, allowance, margin))


def _require(found: Truncated, highs: Sequence[int]) -> None:
    more = max([high - known for high, known in zip(highs, found.highs, strict=True)], default=0)
    if more > 0:
        raise TooFewPowers("its quotients lose more powers than can be made up for", more)


class FactoredAlgebra:
    """An `Algebra` of series that keeps `margin` more powers of each marker than `highs` asks.

    All operations share one allowance of work, and raise `LimitError` when it is used up.
    """

    def __init__(self, highs: Mapping[str, int], allowance: WorkAllowance, margin: int) -> None:
        self._asked, self._allowance, self._margin = dict(highs), allowance, margin
        self._highs = [high + margin for high in highs.values()]
        self._one = truncated.number(1, self._highs)
        self._has_stopped_a_sum = False

    def series(self, value: Factored) -> Truncated:
        """The value multiplied out."""
        top, bottom = self._fraction(value)
        if bottom is self._one:
            return top
        if self._has_stopped_a_sum:  # It only looks like a polynomial, whatever the margin.
            top = top._replace(bounds=forgotten(top.bounds))
        return truncated.quotient(top, bottom, self._allowance)

    def _fraction(self, value: Factored) -> tuple[Truncated, Truncated]:
        """A numerator, and a denominator that is 1 or has no constant term."""
        above, units, others = [], [], []
        for base, exponent in value:
            is_small = exponent.denominator == 1 and exponent >= -_MOST_EXPANDED
            if exponent >= 0 or (base.constant and not is_small):
                above.append(truncated.power(base, exponent, self._allowance))
            elif base.constant:
                units.append(truncated.power(base, -exponent, self._allowance))
            else:
                others.append(truncated.power(base, -exponent, self._allowance))
        top = self._product(above)
        if units:
            top = truncated.quotient(top, self._product(units), self._allowance)
        return top, self._product(others)

    def _product(self, factors: Sequence[Truncated]) -> Truncated:
        """The product by halves, so that few of the products are of long series."""
        if len(factors) <= 1:
            return factors[0] if factors else self._one
        half = len(factors) // 2
        left, right = self._product(factors[:half]), self._product(factors[half:])
        return truncated.product(left, right, self._allowance)

    def unknown(self, name: str) -> Factored:
        if name not in self._asked:
            raise Unreadable(HAS_LETTERS, name)
        return ((truncated.marker(list(self._asked).index(name), self._highs), 1),)

    def constant(self, number: Fraction) -> Factored:
        return ((truncated.number(number, self._highs), 1),)

    def add(self, a: Factored, b: Factored) -> Factored:
        (top_a, bottom_a), (top_b, bottom_b) = self._fraction(a), self._fraction(b)
        if bottom_a is bottom_b is self._one:
            return ((truncated.total(top_a, top_b, self._allowance), 1),)
        left, right = self._product([top_a, bottom_b]), self._product([top_b, bottom_a])
        top = truncated.total(left, right, self._allowance)
        return (top, 1), (self._product([bottom_a, bottom_b]), -1)

    def multiply(self, a: Factored, b: Factored) -> Factored:
        return a + b

    def power(self, base: Factored, exponent: Fraction) -> Factored:
        if exponent.denominator != 1:
            return ((self.series(base), exponent),)
        if exponent <= 0:  # A zero must not hide by turning from a divisor into a factor.
            for factor, own in base:
                if own < 0:
                    truncated.lowest_powers(factor, "it divides by")
        if exponent > 1 and any(own < 0 and not factor.constant for factor, own in base):
            with suppress(Unreadable):  # Dividing first, where it can be done, loses fewer powers.
                base = ((self.series(base), 1),)
        return tuple([(factor, own * exponent.numerator) for factor, own in base])

    def apply(self, function: str, argument: Factored) -> Factored:
        apply = truncated.exp if function == "exp" else truncated.log
        return ((apply(self.series(argument), self._allowance), 1),)

    def vanishing_power(self, base: Factored) -> int:
        found = self.series(base)
        self._has_stopped_a_sum = True
        if found.constant:
            raise Unreadable("a sum or product in it has no end")
        lows = zip(found.highs, signed.corner_of(found.terms), strict=False)
        by_degree = sum(found.highs) // min(map(sum, found.terms)) if found.terms else 0
        return min([by_degree, *(high // low for high, low in lows if low)]) + 1

    def keeping(self, powers: Mapping[str, int]) -> "FactoredAlgebra":
        return FactoredAlgebra({**self._asked, **powers}, self._allowance, self._margin)

    def coefficient(self, value: Factored, powers: Mapping[str, int]) -> Factored | Fraction:
        names = list({**self._asked, **powers})
        found = self.keeping(powers).series(value)
        _require(found, [powers.get(name, 0) for name in names])
        found = truncated.extracted(found, {names.index(name): [n] for name, n in powers.items()})
        left = [name for name in names if name not in powers]
        if not left:
            return Fraction(signed.as_number(found.constant))
        places = [left.index(name) if name in left else None for name in self._asked]
        return ((found.rearranged(places, self._highs), 1),)
