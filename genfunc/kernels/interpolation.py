"""The product of short polynomials with long coefficients, by evaluation and interpolation.

This is Toom–Cook multiplication: evaluate both factors at small integers, multiply the values,
and interpolate. `kronecker` uses it along one short variable, with the other variables packed into
the coefficients. It takes one product for each exponent of the result, but the operands are much
shorter than if that variable were packed too, and GMP is faster on them.
"""

from collections.abc import Sequence
from functools import cache
from math import gcd, lcm, prod

from gmpy2 import divexact, mpz

from genfunc.kernels.integers import interruptible_product
from genfunc.kernels.poly import Big


def interpolated_product(a: Sequence[Big], b: Sequence[Big], kept: range) -> list[Big]:
    """The `kept` coefficients of a × b, from its values at 0, ±1, ±2 and so on.

    The values at x and −x give the values of the even and the odd part at x², and each part has
    half the degree. These are identities of integers, so it does no harm if the slots of packed
    coefficients overflow or go negative along the way.

    >>> [int(n) for n in interpolated_product([1, 2], [3, 4], range(3))]
    [3, 10, 8]
    """
    half = (len(a) + len(b) - 1) // 2
    evens, odds = [2 * interruptible_product(a[0], b[0])], []
    for x in range(1, half + 1):
        left = _values(a, x)
        right = left if a is b else _values(b, x)
        plus, minus = map(interruptible_product, left, right)
        evens.append(plus + minus)
        odds.append(divexact(plus - minus, x))
    coefficients = []
    for exponent in kept:
        denominator, weights = _lagrange_weights(exponent % 2, half)[exponent // 2]
        values = odds if exponent % 2 else evens
        total = sum([weight * value for weight, value in zip(weights, values, strict=True)])
        coefficients.append(divexact(total, 2 * denominator))
    return coefficients


def _values(coefficients: Sequence[Big], x: int) -> tuple[Big, Big]:
    """The polynomial's values at x and at −x."""
    even, odd = (_horner(coefficients[start::2], x * x) for start in (0, 1))
    odd *= x
    return even + odd, even - odd


def _horner(coefficients: Sequence[Big], x: int) -> Big:
    value = mpz(0)
    for coefficient in reversed(coefficients):
        value = value * x + coefficient
    return value


@cache
def _lagrange_weights(first: int, last: int) -> list[tuple[int, list[int]]]:
    """Lagrange interpolation at the points first², ..., last², as an inverse Vandermonde matrix.

    Row k is (denominator, weights): the coefficient of power k is Σ weight × value / denominator.
    """
    points = [x * x for x in range(first, last + 1)]
    scales = [prod([t - other for other in points if other != t]) for t in points]
    common = lcm(*scales)
    bases = []
    for t, scale in zip(points, scales, strict=True):
        basis = [common // scale]
        for other in points:
            if other != t:
                basis = [
                    low - other * high for low, high in zip([0, *basis], [*basis, 0], strict=True)
                ]
        bases.append(basis)
    rows = [(gcd(common, *weights), weights) for weights in zip(*bases, strict=True)]
    return [(common // shared, [w // shared for w in weights]) for shared, weights in rows]
