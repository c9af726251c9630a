"""Arithmetic for the recount: its primes, its budget of steps, and long products in one variable.

The recurrence works modulo three primes of about 60 bits, so its numbers stay short however long
the count is. A wrong count passes only if it is out by a multiple of their 56-digit product.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from genfunc import progress

PRIMES = (2**61 - 1, 2**62 - 57, 2**63 - 25)
MODULUS = math.prod(PRIMES)
"""Working modulo the product is working modulo each of the primes at once."""

_TERM_STEPS = 3

_MonicTerms = tuple[tuple[int, int], ...]
"""The (power, coefficient) pairs of a polynomial after its constant term, which is 1."""


class TooLargeToRecount(Exception):
    """The recount would take more than its budget. The text says what is too much."""


@dataclass
class StepBudget:
    """The steps, of about a quarter of a microsecond each, that a recount may still take."""

    steps: int

    def expect(self, steps: int) -> None:
        """Give up now if so many steps are still to come."""
        if steps > self.steps:
            raise TooLargeToRecount("it would take too many steps (--max-work allows more)")

    def spend(self, steps: int) -> None:
        """Take steps out, or give up before doing them."""
        self.expect(steps)
        self.steps -= steps


def product_of_powers(
    factors: Iterable[tuple[Mapping[int, int], int]], top: int, budget: StepBudget
) -> dict[int, int]:
    """The terms up to x^top of a product of (polynomial, exponent) pairs.

    Each polynomial's lowest coefficient must have an inverse. Here is (1 + x)^4 up to x^2:

    >>> product_of_powers([({0: 1, 1: 1}, 4)], 2, StepBudget(1000))
    {0: 1, 1: 4, 2: 6}
    """
    shift, scale, bases = 0, 1, Counter[_MonicTerms]()
    for polynomial, exponent in factors:
        lowest = min(polynomial)
        shift += lowest * exponent
        scale = scale * pow(polynomial[lowest], exponent, MODULUS) % MODULUS
        inverse = pow(polynomial[lowest], -1, MODULUS)
        monic = {power - lowest: ways * inverse % MODULUS for power, ways in polynomial.items()}
        for base, sign in _sparsest(monic):
            bases[base] += sign * exponent
    budget.spend(max(top - shift, 0) * _TERM_STEPS * (5 + sum(3 + len(base) for base in bases)))
    coefficients = _coefficients(bases, top - shift)
    return {shift + n: ways * scale % MODULUS for n, ways in enumerate(coefficients) if ways}


def _sparsest(monic: dict[int, int]) -> list[tuple[_MonicTerms, int]]:
    """The polynomial as it is or, if it is a geometric sum, as one binomial over another."""
    step = math.gcd(*monic)
    if len(monic) > 2 and set(monic.values()) == {1} and max(monic) == step * (len(monic) - 1):
        return [(((step * len(monic), -1),), 1), (((step, -1),), -1)]
    return [(tuple(sorted(monic.items()))[1:], 1)]


def _coefficients(bases: Mapping[_MonicTerms, int], top: int) -> list[int]:
    """The coefficients of F = ∏ B^e up to x^top, for each base B with its exponent e.

    The logarithmic derivative gives x F' = Σ e x B' G, where G = F / B. So F's n-th coefficient
    follows from the earlier ones of each G, and each G's from F's, by long division.
    """
    found = [1] if top >= 0 else []
    quotients = [(base, exponent, [1]) for base, exponent in bases.items()]
    for n in range(1, top + 1):
        slope, carries = 0, []
        for base, exponent, quotient in quotients:
            terms = [(power, ways * quotient[n - power]) for power, ways in base if power <= n]
            slope += exponent * sum(power * term for power, term in terms)
            carries.append(sum(term for _, term in terms))
        found.append(slope * pow(n, -1, MODULUS) % MODULUS)
        for (_, _, quotient), carry in zip(quotients, carries, strict=True):
            quotient.append((found[n] - carry) % MODULUS)
        progress.report(n, top)
    return found
