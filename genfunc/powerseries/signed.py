"""Sums, products and whole powers of series whose coefficients may be negative or fractions.

A series here is its `Terms`, and `highs` is the highest power kept of each variable. The packed
kernels take whole coefficients that are not negative, so denominators are cleared, and a product is
done in up to four parts, by sign. The cost of each operation is estimated first, and one that is
past its `WorkAllowance` raises `LimitError`.

>>> product({(0,): 1, (1,): 1}, {(0,): 1, (1,): -1}, [5], WorkAllowance())
{(0,): 1, (2,): -1}
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from math import gcd, log2, prod
from typing import TypeVar

from genfunc.errors import LimitError
from genfunc.kernels import costs
from genfunc.kernels.costs import Cost, clamp
from genfunc.kernels.integers import mpq, mpz
from genfunc.kernels.kronecker import multiply
from genfunc.kernels.layouts import cheapest, measured, product_of
from genfunc.kernels.poly import Axis, Big, Exponents, Poly, Terms, collected, settled
from genfunc.kernels.recurrence import multivariate_miller
from genfunc.kernels.schoolbook import schoolbook
from genfunc.limits import DEFAULT_MEMORY, DEFAULT_WORK, machine_memory, show_bytes
from genfunc.values import Number

_Factor = TypeVar("_Factor")
_OVERHEAD = 100
"""The work of setting up any product or power."""
_FEW_TERMS = 3
"""A factor of so few terms is multiplied in term by term, with its signs and fractions."""
_GCD = 8
"""A greatest common divisor costs about so many products."""


class WorkAllowance:
    """The work that some operations may take between them, and the memory that each may take."""

    def __init__(self, work: int = DEFAULT_WORK, memory: int = DEFAULT_MEMORY) -> None:
        self.work, self.memory, self.left = work, memory, clamp(work)

    def spend(self, work: float, memory: float = 0) -> None:
        """Pay for some work."""
        self.foresee(work, memory)
        self.left -= work

    def foresee(self, work: float, memory: float) -> None:
        """Refuse what is past the limits, since GMP aborts the process when memory runs out."""
        most = self.memory
        if memory > 10**7:
            most = min(most, machine_memory() or most)
        if memory > most or work > self.left:
            need = "too long" if memory <= most else f"about {show_bytes(int(clamp(memory)))}"
            raise LimitError(
                f"This series would take {need}; the limits are {show_bytes(most)} and "
                f"{self.work:,} units of work. Keep fewer powers, or give `series` a higher "
                "--max-memory or --max-work."
            )

    def admit(self, cost: Cost, terms: float, bits: float, rank: int) -> None:
        """Pay for a result of so many terms, each of so many bits."""
        self.spend(cost.work + _OVERHEAD, cost.memory + costs.stored(terms, bits, rank))


def ratio(top: Big, bottom: Big = 1) -> Big:
    """A quotient as a coefficient: an `mpz` if it is whole, and else an `mpq`."""
    value = mpq(top) / bottom
    return value.numerator if value.denominator == 1 else value


def as_number(coefficient: Big) -> Number:
    """A coefficient as Python's own `int`, or as a `Fraction` if it is not whole."""
    if coefficient.denominator == 1:
        return int(coefficient)
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))


def size_of(terms: Terms) -> tuple[int, int]:
    """The bits of the longest numerator, and of the longest denominator."""
    return (
        max([value.numerator.bit_length() for value in terms.values()], default=0),
        max([value.denominator.bit_length() for value in terms.values()], default=0),
    )


def reducing_work(top_bits: float, bottom_bits: float) -> float:
    """The work of bringing a fraction to lowest terms."""
    return _GCD * costs.product_work(top_bits, bottom_bits) if bottom_bits > 1 else 0


def fitting(key: Exponents, highs: Sequence[int]) -> int:
    """The highest power of a term, other than the constant one, that is kept."""
    return min([high // n for high, n in zip(highs, key, strict=True) if n > 0])


def cut(terms: Terms, highs: Sequence[int]) -> Terms:
    """The terms that are kept."""
    return settled(terms, [Axis(0, high) for high in highs])


def shifted(terms: Terms, by: Sequence[int]) -> Terms:
    """The terms with these exponents added to their own."""
    if not any(by):
        return terms
    return {tuple([n + m for n, m in zip(k, by, strict=True)]): v for k, v in terms.items()}


def corner_of(terms: Terms) -> Exponents:
    """The lowest power of each variable."""
    return tuple(map(min, zip(*terms, strict=True)))


def total(a: Terms, b: Terms) -> Terms:
    return {key: value for key, value in collected(chain(a.items(), b.items())).items() if value}


def negated(terms: Terms) -> Terms:
    return {key: -value for key, value in terms.items()}


def product(a: Terms, b: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    if not a or not b:
        return {}
    if min(len(a), len(b)) <= _FEW_TERMS:
        return _short_product(a, b, highs, allowance)
    left, below_a = _cleared(a, allowance)
    right, below_b = (left, below_a) if a is b else _cleared(b, allowance)
    return _divided(_whole_product(left, right, highs, allowance), below_a * below_b, allowance)


def _short_product(a: Terms, b: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    (top_a, bottom_a), (top_b, bottom_b) = size_of(a), size_of(b)
    pairs, bits = len(a) * len(b), top_a + bottom_a + top_b + bottom_b
    each = costs.TERM + costs.product_work(top_a + bottom_a, top_b + bottom_b)
    if min(len(a), len(b)) > 1:
        each += reducing_work(top_a + top_b, bottom_a + bottom_b - 1)
    terms = min(pairs, prod([high + 1 for high in highs]))
    allowance.spend(costs.STEP + pairs * each, costs.stored(terms, bits, len(highs)))
    found = schoolbook(a, b, [Axis(0, high) for high in highs])
    return {key: value for key, value in found.items() if value}


def _cleared(terms: Terms, allowance: WorkAllowance) -> tuple[Terms, Big]:
    """Whole coefficients, and their common denominator."""
    below = mpz(1)
    if not any(isinstance(value, mpq) for value in terms.values()):
        return terms, below
    for denominator in {value.denominator for value in terms.values()}:
        below *= mpq(below, denominator).denominator
        bits = below.bit_length()
        work = reducing_work(bits, denominator.bit_length())
        allowance.spend(work, costs.stored(len(terms), bits, 1))
    return {key: v.numerator * (below // v.denominator) for key, v in terms.items()}, below


def _divided(terms: Terms, below: Big, allowance: WorkAllowance) -> Terms:
    if below == 1:
        return terms
    allowance.spend(len(terms) * reducing_work(size_of(terms)[0], below.bit_length()))
    return {key: ratio(value, below) for key, value in terms.items()}


def _whole_product(a: Terms, b: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """Packed integers have no sign, so the terms of each sign go apart."""
    axes, free = [Axis(0, high) for high in highs], list(range(len(highs)))
    result: Terms = {}
    parts_a = _parts(a, len(highs))
    for sign_a, left in parts_a:
        for sign_b, right in parts_a if a is b else _parts(b, len(highs)):
            sizes = measured(left), measured(right)
            bound = product_of(*sizes, axes, free)
            layout, cost = cheapest(*sizes, bound, free, ())
            allowance.admit(cost, bound.terms, bound.bits, len(highs))
            part = multiply(left, right, axes, layout).terms
            part = part if sign_a == sign_b else negated(part)
            result = total(result, part) if result else part
    return result


def _parts(terms: Terms, rank: int) -> list[tuple[int, Poly]]:
    plus = {key: value for key, value in terms.items() if value > 0}
    minus = {key: -value for key, value in terms.items() if value < 0}
    return [(sign, Poly(rank, part)) for sign, part in ((1, plus), (-1, minus)) if part]


def number_power(number: Big, exponent: int, allowance: WorkAllowance) -> Big:
    """A whole power of a coefficient that is not 0."""
    if abs(number) == 1:
        return number ** (exponent % 2)
    bits = clamp(abs(exponent)) * (log2(abs(int(number.numerator)) * int(number.denominator)))
    allowance.spend(costs.product_work(bits, bits), bits)
    return ratio(mpq(number) ** exponent)


def power(base: Terms, exponent: int, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """A power from 0 up, by Miller's recurrence if that applies and the base is short.

    The recurrence needs a constant term once the lowest power of each variable is divided out.
    Other powers are found by squaring.
    """
    if not exponent:
        return {(0,) * len(highs): mpz(1)}
    if exponent == 1 or not base:
        return base
    corner = corner_of(base)
    lowest = tuple([exponent * low for low in corner])
    room = [high - low for high, low in zip(highs, lowest, strict=True)]
    if min(room, default=0) < 0:
        return {}
    if len(base) == 1:
        return {lowest: number_power(base[corner], exponent, allowance)}
    if corner in base and len(base) <= 8 * exponent.bit_length() - 16:
        whole, below = _cleared(shifted(base, [-low for low in corner]), allowance)
        below = number_power(below, exponent, allowance)
        _admit_recurrence(whole, exponent, room, below.bit_length(), allowance)
        found = multivariate_miller(whole, exponent, room)
        return shifted(_divided(found, below, allowance), lowest)
    _foresee_power(base, exponent, highs, allowance)
    return by_squaring(base, exponent, lambda a, b: product(a, b, highs, allowance))


def _foresee_power(
    base: Terms, exponent: int, highs: Sequence[int], allowance: WorkAllowance
) -> None:
    """Refuse a huge power before the first squaring, by the least that it is likely to hold.

    Each factor gives the lowest term or one other. That alone makes a row of binomials.
    """
    lowest = min(base, key=sum)
    room = [high - exponent * low for high, low in zip(highs, lowest, strict=True)]
    if min(room) >= 0:
        steps = [key for key in shifted(base, [-low for low in lowest]) if any(key)]
        terms = clamp(min(exponent, max([fitting(step, room) for step in steps], default=0)))
        bits = terms / 2 + clamp(exponent) * (max(size_of({lowest: base[lowest]})) - 1)
        allowance.foresee(terms, costs.stored(terms + 1, bits, len(highs)))


def by_squaring(
    base: _Factor, exponent: int, times: Callable[[_Factor, _Factor], _Factor]
) -> _Factor:
    """A power from 1 up, under any multiplication."""
    result = base
    for bit in bin(exponent)[3:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, base)
    return result


def geometric(
    step: Terms, least: int, most: int, highs: Sequence[int], allowance: WorkAllowance
) -> Terms:
    """step^least + ... + step^most."""
    origin = (0,) * len(highs)
    if len(step) == 1 and origin not in step:
        ((key, value),) = step.items()
        most = min(most, fitting(key, highs))
        count = clamp(max(most - least + 1, 0))
        bits = clamp(most) * log2(abs(int(value.numerator)) * int(value.denominator))
        each = costs.TERM + costs.product_work(bits, bits)
        allowance.admit(Cost(count * each, 0), count, bits, len(highs))
        return {tuple([n * e for e in key]): value**n for n in range(least, most + 1)}
    _foresee_power({origin: mpz(1), **step}, most, highs, allowance)

    def times(a: Terms, b: Terms) -> Terms:
        return product(a, b, highs, allowance)

    # `partial` is 1 + r + ... + r^(n−1) and `latest` is r^n, as n is built up bit by bit.
    partial: Terms = {origin: mpz(1)}
    latest = step
    for bit in bin(most - least + 1)[3:]:
        partial, latest = total(partial, times(partial, latest)), times(latest, latest)
        if bit == "1":
            partial, latest = total(partial, latest), times(latest, step)
    return times(partial, power(step, least, highs, allowance))


def _admit_recurrence(
    base: Terms, exponent: int, highs: Sequence[int], below_bits: int, allowance: WorkAllowance
) -> None:
    """Refuse a power by recurrence that is past the limits.

    A term of the power is a product of at most `factors` terms of the base that are not constant,
    which bounds both the number of terms and the size of their coefficients.
    """
    e = clamp(exponent)
    spans = [
        clamp(min(high, exponent * max(column)) // gcd(*column))
        for high, column in zip(highs, zip(*base, strict=True), strict=True)
        if any(column)
    ]
    factors = min(sum(spans), e)
    choices = 2 ** min(costs.multiset_bits(len(base) - 1, factors), 400)
    terms = min(prod([span + 1 for span in spans]), choices)
    constant, *rest = [abs(int(value)) for _, value in sorted(base.items())]
    bits = costs.multiset_bits(e, factors) + factors * log2(sum(rest)) + e * log2(constant)
    bits = min(bits, e * log2(constant + sum(rest))) + factors * (log2(exponent) - log2(e))
    each = costs.PAIR + costs.product_work(bits, max(rest).bit_length())
    work = terms * len(base) * each + costs.product_work(bits, bits)
    allowance.admit(Cost(work, bits), 2 * terms, bits + below_bits, len(highs))
