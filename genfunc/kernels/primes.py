"""How large the primes of a modular product may be, and how many are needed.

`transforms` multiplies polynomials of residues by a floating-point FFT, and rounds the result to
whole numbers. That is exact if the error is below 1/2, which `rounding_error` proves for small
enough residues. This module needs no NumPy, so the planner can use it for its estimates.

>>> transform_length(5001), primes_for(bits=20, largest=1000)
(10125, (997, 991, 983, 977))
"""

from functools import lru_cache
from math import isqrt, log2, sqrt

from gmpy2 import prev_prime

from genfunc.errors import LimitError

LARGEST_PRIME = 2**22
MOST_PRIMES = 500
"""So many products of two residues, each below 2^21 in size, add up to less than 2^51."""

_ROUNDOFF = 2.0**-53
_TOLERATED = 0.49


@lru_cache(maxsize=64)
def transform_length(length: int) -> int:
    """The least 2^a 3^b 5^c at which a product of two rows of this length does not wrap round."""
    least = 2 * length - 1
    odd_parts: list[int] = [3**b * 5**c for b in range(5) for c in range(5)]
    return min(odd << (-(-least // odd) - 1).bit_length() for odd in odd_parts)


def rounding_error(length: int, products: int) -> float:
    """A bound on the error in each coefficient of Σ a × b, as a multiple of Σ ‖a‖₂ ‖b‖₂.

    Proof, after Higham (Accuracy and Stability of Numerical Algorithms, 24.1) and Percival
    (Mathematics of Computation 72, 2003). Let u = 2^-53, and N be the transform's length. A
    Cooley–Tukey transform is a chain of passes of radix r = 2, 3, 4 or 5. Each output of a pass is
    a sum of r inputs times roots of unity. That takes r − 1 additions, of error u each, and at most
    two complex products, of error √5 u each, by roots that are stored to within 1.7 u. So its error
    is at most (r + 7) u times the sum of the inputs' sizes, or √2 times that for r = 3 and 5, where
    sines and cosines are applied apart. In the 2-norm this is at most √r times as much, relative to
    the output. In both senses a pass so adds at most 17 u log2 r, and a transform e = 17 u log2 N.

    The spectra A and B therefore have relative errors of e in the 2-norm. By Cauchy–Schwarz and
    Parseval, ‖A B‖₁ <= ‖A‖₂ ‖B‖₂ = N ‖a‖₂ ‖b‖₂, and the error of A B in the 1-norm is at most 2 e
    times that. Multiplying and adding up T such products, in any order, adds (3 T + 3) u. The
    inverse transform divides by N, passes an error in the 1-norm on to each coefficient at most
    whole, and adds e + 2 u of its own. Terms in u² are covered by tolerating 0.49 in place of 1/2.
    """
    return _ROUNDOFF * (3 * 17 * log2(transform_length(length)) + 3 * products + 5)


def largest_for_fixed(length: int, products: int, norms: float) -> int:
    """The largest modulus for sums of fixed rows times rows of residues.

    `norms` bounds Σ ‖a‖₂ over the fixed rows of one sum. A row of residues, each at most half the
    modulus p in size, has ‖b‖₂ <= p √length / 2.
    """
    room = _TOLERATED / (rounding_error(length, products) * max(norms, 1) * sqrt(length) / 2)
    return int(min(room, LARGEST_PRIME))


def largest_for_pairs(length: int, products: int) -> int:
    """The largest modulus for sums of products of two rows of residues."""
    room = _TOLERATED / (rounding_error(length, products) * max(products, 1) * length / 4)
    return min(isqrt(int(room)), LARGEST_PRIME)


def largest_for_dot(length: int) -> int:
    """The largest modulus at which a dot product of two rows of residues stays below 2^51."""
    return min(isqrt(2**53 // length), LARGEST_PRIME)


def prime_count(bits: float, largest: int) -> int | None:
    """At least as many primes as `primes_for` gives; None if there may be too few of that size.

    For n >= 1,000, more than n / (3 log2 n) primes lie between n / 2 and n.
    """
    if largest < 1000:
        return None
    count = int(bits / (log2(largest) - 1)) + 2
    return count if count <= min(largest / (3 * log2(largest)), MOST_PRIMES) else None


def primes_for(bits: float, largest: int) -> tuple[int, ...]:
    """The primes from `largest` down whose product passes 2^bits, and then one spare prime.

    All are above half of `largest`. The planner has made sure of that by `prime_count`, from its
    own guess at `largest`.
    """
    primes, product = [int(prev_prime(largest + 1))], 1
    while product.bit_length() - 1 < bits:
        product *= primes[-1]
        primes.append(int(prev_prime(primes[-1])))
        if 2 * primes[-1] <= largest or len(primes) > MOST_PRIMES:
            raise LimitError(
                "This count has too many digits for so long a budget. Use coarser prices."
            )
    return tuple(primes)
