"""The cost model: estimates of the work and memory of a product, and the kernels' thresholds.

Work is in microseconds and memory in bytes. The engine costs its other steps from the same unit
prices, but keeps the thresholds of its own heuristics beside the code that they tune.

The figures only have to rank the algorithms and to put memory a little too high: no count depends
on them. They were set with `python -m tests.benchmarks.kernels`, which prints estimates beside
measurements.
"""

from math import lgamma, log, log1p, log2, prod
from typing import NamedTuple

from genfunc.kernels.primes import transform_length

LONG_PRODUCT_BITS = 60_000_000
"""A product of this size takes GMP about a third of a second."""

WORTH_PLANNING = 2_000.0
"""Work below which the first plan is run, since comparing others would cost more than it saves."""

SMALL_PRODUCT = 150
"""Pairs of terms up to which the schoolbook product always wins."""

TINY_PRODUCT = 40
"""Pairs of terms up to which packing their exponents into integers does not pay."""

MOST_POINTS = 81
"""Past this many points, interpolation never pays."""

CHEAP = 1.2
"""A card is cheap, and goes in slanted rows, if a deck full of it costs at most so many budgets."""

WIDENING = 1.3
"""Packed rows whose slots are full get this much more room, so they are seldom repacked."""

# Unit prices, in microseconds.
STEP = 15.0
"""Setting up any step."""
PAIR = 0.25
"""One pair of terms, less its arithmetic."""
STATE_PAIR = 1.5
"""One pair of joined states."""
TERM = 0.8
"""Making or reading one term of a dictionary."""
SLOT = 0.07
"""Packing or unpacking one slot."""
WORD = 0.0006
"""Shifting, adding or scaling 64 bits."""
SQUARE = 0.7
"""The cost of squaring, as a share of the cost of a general product."""

# Bucket elimination, in `engine/linear`.
BUCKET = 60.0
"""Setting up one operation on a table."""
ROW = 1.2
"""Finding, summing or reading one row of a table."""
ROW_PAIR = 0.25
"""Listing one pair of rows."""
POWER_TERM = 1.5
"""Listing one term of a power sum."""
BLOCK = 8
"""So many rows have their products with all earlier rows made together, as matrix products."""
BLOCKED_PAIR = 0.25
"""The cost of a product of spectra within a matrix product, as a share of its cost alone."""
NUMPY_IMPORT = 100_000
PART_WORK = 300_000.0
"""Work below which a count is not worth sharing among workers."""
PART_COEFFICIENTS = 1_000_000
"""The fewest residues that are worth sending a worker for."""
NUMPY_BYTES = 30_000_000
ROW_BYTES = 150
PAIR_BYTES = 20
BUFFERS = 10
"""The spectra's worth of memory that each prime at work needs beside its rows."""
_CACHE_BYTES = 300_000
_SPECTRA_BYTES = 250_000_000

HUGE = 1e100
"""Estimates are floats that stop here."""


def clamp(number: float) -> float:
    """A number as a float for estimates, held at `HUGE` so that products do not overflow."""
    return HUGE if number > HUGE else float(number)


class Cost(NamedTuple):
    """Work in microseconds, and the bytes needed beside the operands and the result."""

    work: float
    memory: float


class Operand(NamedTuple):
    """Upper bounds on a polynomial: its terms, a coefficient's bits, and each variable's extent."""

    terms: float
    bits: float
    extents: tuple[float, ...]
    states: float
    """How many combinations of exponents its joined variables take. See `poly.Axis`."""


def product_work(a_bits: float, b_bits: float) -> float:
    """The work of one multiplication of integers, by GMP's best of schoolbook, Toom and FFT."""
    short, long = min(a_bits, b_bits) / 64 + 1, max(a_bits, b_bits) / 64 + 1
    per_word = min(0.0007 * short, 0.003 * short**0.53, 0.024 * log2(short + 1))
    return 0.05 + long * float(per_word)


def multiset_bits(kinds: float, copies: float) -> float:
    """At least log2 C(kinds + copies, copies): the ways to take at most so many copies."""
    if not kinds or not copies:
        return 0.0
    if kinds + copies < 1e6:
        return (lgamma(kinds + copies + 1) - lgamma(kinds + 1) - lgamma(copies + 1)) / log(2) + 1e-6
    return (copies * log1p(kinds / copies) + kinds * log1p(copies / kinds)) / log(2)


def stored(terms: float, bits: float, rank: int) -> float:
    """The bytes of a dictionary of terms: entry, key, `mpz` and its digits."""
    return terms * (200 + 16 * rank + bits / 8)


def schoolbook_cost(a: Operand, b: Operand, result: Operand) -> Cost:
    """The cost of multiplying every term of `a` by every term of `b`."""
    pairs = a.terms * b.terms * (PAIR + product_work(a.bits, b.bits))
    work = STEP + pairs + a.states * b.states * STATE_PAIR
    touched = a.terms + b.terms + result.terms
    return Cost(work + touched * TERM, touched * (150 + 16 * len(a.extents)))


def kronecker_cost(
    a: Operand, b: Operand, result: Operand, packed: list[int], rows: tuple[float, float, float]
) -> Cost:
    """The cost of packing these variables. `rows` counts the integers of `a`, `b` and `result`."""
    layer = prod([a.extents[place] + b.extents[place] - 1 for place in packed[1:]])
    slots_a, slots_b = a.extents[packed[0]] * layer, b.extents[packed[0]] * layer
    width = a.bits + b.bits + 1
    each = product_work(slots_a * width, slots_b * width) * (SQUARE if a is b else 1)
    each += (slots_a + slots_b) * width / 64 * WORD
    slots = rows[0] * slots_a + rows[1] * slots_b + rows[2] * (slots_a + slots_b)
    work = 2 * STEP + rows[0] * rows[1] * (each + PAIR) + slots * (SLOT + width / 64 * WORD)
    # GMP's scratch space for an FFT product is up to 4 times the product.
    memory = slots * width / 8 + (slots_a + slots_b) * (100 + 7 * width / 8)
    if len(packed) < len(a.extents):
        touched = a.terms + b.terms + result.terms
        work += 2 * STEP + touched * 2 * TERM + sum(rows) * 8 + a.states * b.states * STATE_PAIR
        memory += touched * (250 + 32 * len(a.extents))
    return Cost(work, memory)


def interpolation_cost(a: Operand, b: Operand, result: Operand, place: int) -> Cost:
    """The cost of interpolating along the variable at `place`, with all the others packed."""
    rest = [other for other in range(len(a.extents)) if other != place]
    layer = prod([a.extents[other] + b.extents[other] - 1 for other in rest[1:]])
    slots_a, slots_b = a.extents[rest[0]] * layer, b.extents[rest[0]] * layer
    width, kept = a.bits + b.bits + 1, result.extents[place]
    points = a.extents[place] + b.extents[place] - 1
    operands = a.extents[place] * slots_a + b.extents[place] * slots_b
    slots = operands + kept * (slots_a + slots_b)
    each = product_work(slots_a * width, slots_b * width) * (SQUARE if a is b else 1)
    # The weights of interpolation are about as long as the factorial of the points.
    passes = operands + kept * (slots_a + slots_b) * (1 + points * log2(points) / 256)
    work = points * (STEP + each + passes * width / 64 * WORD)
    work += slots * (1.5 * SLOT + width / 64 * WORD)
    held = (operands + (points + kept) * (slots_a + slots_b)) * width / 8
    return Cost(work, held + (slots_a + slots_b) * (100 + 7 * width / 8) + operands * 20)


def writing_work(bits: float) -> float:
    """The work of writing one number of the answer in decimal."""
    return 2 + product_work(bits, bits) * log2(bits / 64 + 1)


def spectrum_bytes(length: int) -> int:
    """The bytes of the transform of one row of this length, for one prime."""
    return 8 * transform_length(length) + 16


def in_blocks(rows: float, pairs: float) -> bool:
    """Whether Newton's identities pair so many of the rows that matrix products are quicker."""
    return rows >= 20 and pairs >= rows * rows / 5


def primes_at_once(spectra: float, length: int, blocked: bool = False) -> int:
    """How many primes to work on together, if each needs so many spectra.

    Matrix products gain from many primes, and single products from staying in the cache. The
    transform is twice as quick on two rows as on each alone.
    """
    size = spectrum_bytes(length)
    best = 22 if blocked else max(_CACHE_BYTES // size, 4)
    return int(max(min(best, _SPECTRA_BYTES // (spectra * size)), 2))


def modular_work(length: int, primes: int, batch: int, transforms: float, pairs: float) -> float:
    """The work of so many transforms and products of spectra, for each of so many primes."""
    size = transform_length(length)
    each = transforms * size * (0.0003 * log2(size) + 0.0015) + pairs * size * 0.0011
    return 10 * STEP + primes * each + primes / batch * (transforms * (20 + size / 250) + pairs * 2)


def extension_work(length: int, primes: int) -> float:
    """The work of converting one row to so many other primes."""
    return 50 + length * primes * (0.005 + primes / 20_000)
