"""Truncated series as the values of formulas, so that `expressions` can compute them from text.

>>> from genfunc.expressions.evaluation import Evaluator
>>> from genfunc.expressions.reading import parse
>>> terms = Evaluator(SeriesAlgebra({"x": 2})).element(parse("1/(2 - x)"))
>>> {key: str(value) for key, value in terms.items()}
{(0,): '1/2', (1,): '1/4', (2,): '1/8'}
"""

from collections.abc import Mapping
from fractions import Fraction

from genfunc.expressions.trees import HAS_LETTERS, Unreadable
from genfunc.kernels.integers import mpq, mpz
from genfunc.kernels.poly import Big, Terms
from genfunc.powerseries import elementary, signed
from genfunc.powerseries.signed import WorkAllowance


class SeriesAlgebra:
    """An `Algebra` of `Terms`, whose keys follow the order of `highs`.

    `highs` gives the highest power kept of each unknown. All operations share one allowance of
    work, and raise `LimitError` when it is used up.
    """

    def __init__(self, highs: Mapping[str, int], allowance: WorkAllowance | None = None) -> None:
        self.highs, self.allowance = dict(highs), allowance or WorkAllowance()
        self._highs, self._origin = list(highs.values()), (0,) * len(highs)

    def unknown(self, name: str) -> Terms:
        if name not in self.highs:
            raise Unreadable(HAS_LETTERS, name)
        key = tuple([int(other == name) for other in self.highs])
        return {key: mpz(1)} if self.highs[name] else {}

    def constant(self, number: Fraction) -> Terms:
        value = mpz(number.numerator) if number.denominator == 1 else mpq(number)
        return {self._origin: value} if number else {}

    def add(self, a: Terms, b: Terms) -> Terms:
        self.allowance.spend(len(a) + len(b))
        return signed.total(a, b)

    def multiply(self, a: Terms, b: Terms) -> Terms:
        return signed.product(a, b, self._highs, self.allowance)

    def power(self, base: Terms, exponent: Fraction) -> Terms:
        if exponent.denominator != 1:
            raise Unreadable("it takes a root of a series")
        if exponent < 0 and self._origin not in base:
            raise Unreadable("it divides by a series that has no constant term")
        if exponent < 0:
            base = elementary.quotient({self._origin: mpz(1)}, base, self._highs, self.allowance)
        return signed.power(base, abs(exponent.numerator), self._highs, self.allowance)

    def apply(self, function: str, argument: Terms) -> Terms:
        raise Unreadable(f"it takes the {function} of a series", function)

    def vanishing_power(self, base: Terms) -> int:
        if self._origin in base:
            raise Unreadable("a sum or product in it has no end")
        return sum(self._highs) // min(map(sum, base)) + 1 if base else 1

    def keeping(self, powers: Mapping[str, int]) -> "SeriesAlgebra":
        return SeriesAlgebra({**self.highs, **powers}, self.allowance)

    def coefficient(self, value: Terms, powers: Mapping[str, int]) -> Terms | Fraction:
        names = list({**self.highs, **powers})
        found: Terms = {}
        for key, coefficient in value.items():
            own = dict(zip(names, key, strict=True))
            if all(own[name] == power for name, power in powers.items()):
                found[tuple([0 if n in powers else own[n] for n in self.highs])] = coefficient
        if self.highs.keys() <= powers.keys():
            return as_fraction(found.get(self._origin, 0))
        return found


def as_fraction(coefficient: Big) -> Fraction:
    """A coefficient in Python's own integers."""
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))
