"""Rational generating functions N(t) / ∏ (1 − t^a), and the recurrences that they give.

Every count that has a formula has such a function. A polynomial is a list of its coefficients,
constant first, except for a `RationalFunction`'s numerator, whose powers may be in the billions.

>>> fraction = from_counts([1, 1, 2, 2, 3, 3], {1: 2, 2: 1})
>>> fraction, fraction.counts(8)
(RationalFunction(numerator={0: 1}, denominator={1: 1, 2: 1}), [1, 1, 2, 2, 3, 3, 4, 4])
>>> print(fraction.recurrence("n"))
a(n) = a(n - 1) + a(n - 2) - a(n - 3) for n >= 3
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from sympy import divisors, mobius

from genfunc.errors import LimitError
from genfunc.kernels.digits import to_text

MAX_LENGTH = 12_000
"""The most counts that a formula may rest on, and so about the most terms that it has."""

PeriodPowers = Mapping[int, int]
"""The product of (1 − t^a)^k, as k by a."""


@dataclass(frozen=True, repr=False)
class LinearRecurrence:
    """From `start` on, a(n) is the sum of `coefficients[lag]` × a(n − lag)."""

    variable: str
    coefficients: dict[int, int]
    initial: tuple[int, ...]
    """The counts below `start`."""

    @property
    def start(self) -> int:
        """The first value at which the recurrence holds."""
        return len(self.initial)

    def __str__(self) -> str:
        n = self.variable
        terms = [(c, f"a({n} - {lag})") for lag, c in self.coefficients.items()]
        return f"a({n}) = {_signed_sum(terms)} for {n} >= {self.start}"

    def __repr__(self) -> str:
        return str(self)

    def as_json(self) -> dict[str, object]:
        """Whole numbers that may be large are text, as counts are."""
        return {
            "text": str(self),
            "coefficients": {str(lag): to_text(c) for lag, c in self.coefficients.items()},
            "start": self.start,
            "initial": [to_text(count) for count in self.initial],
        }


def _signed_sum(terms: Sequence[tuple[int, str]]) -> str:
    text = "".join(
        (" - " if c < 0 else " + ") + (term if abs(c) == 1 else f"{to_text(abs(c))}*{term}")
        for c, term in terms
    )
    return text.replace(" - ", "-", 1) if text.startswith(" - ") else text[3:] or "0"


class RationalFunction(NamedTuple):
    """A generating function, whose coefficient of t^n is the count at n."""

    numerator: dict[int, int]
    """The coefficients that are not 0, by rising power."""
    denominator: dict[int, int]
    """The power of each factor 1 − t^a, by a."""

    @property
    def numerator_length(self) -> int:
        """One more than the numerator's degree."""
        return max(self.numerator, default=-1) + 1

    def counts(self, length: int) -> list[int]:
        """The first coefficients."""
        series = [self.numerator.get(power, 0) for power in range(length)]
        return scaled(series, {period: -power for period, power in self.denominator.items()})

    def recurrence(self, variable: str) -> LinearRecurrence | None:
        """The recurrence that the denominator gives; None if it needs too many first values."""
        order = degree_of(self.denominator)
        start = max(order, self.numerator_length)
        if start > MAX_LENGTH or start * sum(self.denominator.values()) > 200 * MAX_LENGTH:
            return None
        expanded = scaled([1] + [0] * order, self.denominator)
        coefficients = {lag: -c for lag, c in enumerate(expanded) if lag and c}
        return LinearRecurrence(variable, coefficients, tuple(self.counts(start)))


def check_length(length: int) -> None:
    """Refuse a formula that would rest on so many counts."""
    if length > MAX_LENGTH:
        raise LimitError(f"it may have {length:,} terms, past the limit of {MAX_LENGTH:,}")


def degree_of(product: PeriodPowers) -> int:
    """The degree of the product."""
    return sum(period * power for period, power in product.items())


def scaled(series: Sequence[int], product: PeriodPowers) -> list[int]:
    """A truncated series times the product, whose powers may be negative."""
    result = list(series)
    for period, power in product.items():
        for _ in range(power):
            result[period:] = map(sub, result[period:], result[:-period])
        for _ in range(-power):
            for first in range(min(period, len(result))):
                result[first::period] = accumulate(result[first::period])
    return result


def product_with_poles(orders: Mapping[int, int]) -> dict[int, int]:
    """A short product that vanishes to at least `orders[d]` at the primitive d-th roots of 1.

    >>> product_with_poles({1: 3, 2: 1, 5: 2, 10: 1})
    {1: 1, 5: 1, 10: 1}
    """
    left, product = Counter(orders), {}
    for period in sorted(orders, reverse=True):
        if (power := left[period]) > 0:
            product[period] = power
            left.subtract(dict.fromkeys(divisors(period), power))
    return dict(sorted(product.items()))


def from_counts(counts: Sequence[int], denominator: PeriodPowers) -> RationalFunction:
    """The function with these first coefficients. They must reach past its numerator's degree."""
    return reduced(scaled(counts, denominator), denominator)


def reduced(numerator: Sequence[int], denominator: PeriodPowers) -> RationalFunction:
    """The fraction with its common cyclotomic factors cancelled, over a product of 1 − t^a."""
    orders: Counter[int] = Counter()
    for period, power in denominator.items():
        orders.update(dict.fromkeys(divisors(period), power))
    top = _trimmed(numerator)
    remaining: Counter[int] = Counter()
    for root in orders:
        # By Möbius inversion, this product is the cyclotomic polynomial of the root, up to sign.
        cyclotomic = {part: int(mobius(root // part)) for part in divisors(root)}
        inverse = {part: -power for part, power in cyclotomic.items()}
        while orders[root]:
            quotient = _trimmed(scaled(top, inverse))
            if top and len(quotient) > len(top) - degree_of(cyclotomic):
                break
            top = quotient
            orders[root] -= 1
        remaining.update({part: power * orders[root] for part, power in cyclotomic.items()})
    product = product_with_poles(orders)
    added = {part: product.get(part, 0) - power for part, power in remaining.items()}
    top = scaled(top + [0] * degree_of(added), added)
    return RationalFunction({power: c for power, c in enumerate(top) if c}, product)


def _trimmed(polynomial: Sequence[int]) -> list[int]:
    kept = list(polynomial)
    while kept and not kept[-1]:
        kept.pop()
    return kept
