"""Arithmetic on truncated series whose coefficients may be negative or fractions.

A series here is its `Terms`, and `highs` is the highest power kept of each variable. The packed
kernels take whole coefficients that are not negative, so denominators are cleared, and a product is
done in up to four parts, by sign. The cost of each operation is estimated first, and one that is
past its `WorkAllowance` or the default memory raises `LimitError`.

>>> product({(0,): 1, (1,): 1}, {(0,): 1, (1,): -1}, highs=[5])
{(0,): 1, (2,): -1}
"""

from collections.abc import Callable, Sequence
from itertools import chain
from math import gcd, lcm, log2, prod
from typing import TypeVar

from genfunc.errors import LimitError
from genfunc.kernels import costs
from genfunc.kernels.costs import Cost
from genfunc.kernels.integers import mpq, mpz
from genfunc.kernels.kronecker import multiply
from genfunc.kernels.layouts import cheapest, measured, product_of
from genfunc.kernels.poly import Axis, Poly, Terms, collected, settled
from genfunc.kernels.recurrence import multivariate_miller
from genfunc.limits import DEFAULT_WORK, Limits, machine_memory, show_bytes

_Factor = TypeVar("_Factor")
_OVERHEAD = 100
"""The work of setting up any product or power."""


class WorkAllowance:
    """The work that some operations may take between them."""

    def __init__(self, work: int = DEFAULT_WORK) -> None:
        self.work, self.left = work, float(work)

    def spend(self, work: float, memory: float = 0) -> None:
        """Refuse what is past the limits, since GMP aborts the process when memory runs out."""
        most = Limits().memory
        if memory > 10**7:
            most = min(most, machine_memory() or most)
        self.left -= work
        if memory > most or self.left < 0:
            need = "too long" if memory <= most else f"up to {show_bytes(int(min(memory, 1e100)))}"
            raise LimitError(
                f"This series would take {need}; the limits are {show_bytes(most)} and "
                f"{self.work:,} units of work. Keep fewer powers in `markers`."
            )

    def admit(self, cost: Cost, terms: float, bits: float, rank: int) -> None:
        """Pay for a result of so many terms, each of so many bits."""
        self.spend(cost.work + _OVERHEAD, cost.memory + costs.stored(terms, bits, rank))


def total(a: Terms, b: Terms) -> Terms:
    return {key: value for key, value in collected(chain(a.items(), b.items())).items() if value}


def negated(terms: Terms) -> Terms:
    return {key: -value for key, value in terms.items()}


def product(
    a: Terms, b: Terms, highs: Sequence[int], allowance: WorkAllowance | None = None
) -> Terms:
    allowance = allowance or WorkAllowance()
    if not highs:
        return {(): a[()] * b[()]} if a and b else {}
    (a, below_a), (b, below_b) = _cleared(a), _cleared(b)
    return _divided(_whole_product(a, b, highs, allowance), below_a * below_b)


def _cleared(terms: Terms) -> tuple[Terms, int]:
    """Whole coefficients, and their common denominator."""
    if not any(isinstance(value, mpq) for value in terms.values()):
        return terms, 1
    below = lcm(*(int(value.denominator) for value in terms.values()))
    return {key: mpz(value * below) for key, value in terms.items()}, below


def _divided(terms: Terms, below: int) -> Terms:
    return terms if below == 1 else {key: mpq(value, below) for key, value in terms.items()}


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


def power(
    base: Terms, exponent: int, highs: Sequence[int], allowance: WorkAllowance | None = None
) -> Terms:
    """A whole power. A negative one needs a constant term.

    If that term is c, then P(cx)/c has whole coefficients and starts with 1, so its reciprocal has
    whole coefficients too. The scaling is undone afterwards.
    """
    allowance = allowance or WorkAllowance()
    whole, below = _cleared(base)
    scale = whole[(0,) * len(highs)] if exponent < 0 else 1
    if abs(scale) == below == 1:
        return _whole_power(whole, exponent, highs, allowance)
    bits = float(min(abs(exponent) + (sum(highs) if abs(scale) > 1 else 0), 10**100))
    bits *= log2(below) + log2(abs(int(scale)))
    each = costs.product_work(bits, bits)
    # A reciprocal has a term for each power of at least one unknown.
    terms = len(whole) + (min(max(highs), 10**100) if exponent < 0 and len(whole) > 1 else 0)
    allowance.admit(Cost(each * terms, 0), terms, bits, len(highs))
    scaled = {key: value * scale ** sum(key) // scale for key, value in whole.items()}
    result = _whole_power(scaled, exponent, highs, allowance)
    allowance.admit(Cost(each * len(result), 0), len(result), bits, len(highs))
    factor = mpq(scale, below) ** exponent
    return {key: value * factor / scale ** sum(key) for key, value in result.items()}


def _whole_power(
    base: Terms, exponent: int, highs: Sequence[int], allowance: WorkAllowance
) -> Terms:
    """A power, by Miller's recurrence where that applies and the base is short, else by squaring.

    The recurrence needs a constant term once the lowest power of each variable, the `corner`, is
    divided out. A negative exponent needs a constant term of 1 or -1.
    """
    one: Terms = {(0,) * len(highs): mpz(1)}
    if not exponent or not base:
        return {} if exponent else one
    corner = tuple(map(min, zip(*base, strict=True)))
    room = [high - exponent * low for high, low in zip(highs, corner, strict=True)]
    if min(room) < 0:
        return {}
    if corner in base and (exponent < 0 or len(base) <= 8 * exponent.bit_length() - 16):
        moved = {tuple([n - c for n, c in zip(k, corner, strict=True)]): v for k, v in base.items()}
        _admit_recurrence(moved, exponent, room, allowance)
        return {
            tuple([n + exponent * low for n, low in zip(key, corner, strict=True)]): value
            for key, value in multivariate_miller(moved, exponent, room).items()
        }
    return by_squaring(base, exponent, lambda a, b: _whole_product(a, b, highs, allowance))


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


def geometric(ratio: Terms, least: int, most: int | None, highs: Sequence[int]) -> Terms:
    """ratio^least + ... + ratio^most. With no `most`, the ratio has no constant term."""
    origin = (0,) * len(highs)
    if origin not in ratio:  # Each factor raises some exponent, so only so many can be kept.
        fitting = max(
            [min([h // n for h, n in zip(highs, k, strict=True) if n]) for k in ratio] or [0]
        )
        reach = fitting if len(ratio) <= 1 else sum(highs)
        most = reach if most is None else min(most, reach)
    assert most is not None
    if least > most:
        return {}
    if len(ratio) == 1 and origin not in ratio and 1 in ratio.values():
        WorkAllowance().admit(
            Cost(min(most - least, 10**100), 0), min(most - least, 10**100), 1, len(highs)
        )
        terms = {tuple([n * e for e in next(iter(ratio))]): mpz(1) for n in range(least, most + 1)}
        return settled(terms, [Axis(0, high) for high in highs])
    # `partial` is 1 + r + ... + r^(n−1) and `latest` is r^n, as n is built up bit by bit.
    partial: Terms = {origin: mpz(1)}
    latest = ratio
    for bit in bin(most - least + 1)[3:]:
        partial = total(partial, product(partial, latest, highs))
        latest = product(latest, latest, highs)
        if bit == "1":
            partial, latest = total(partial, latest), product(latest, ratio, highs)
    return product(partial, power(ratio, least, highs), highs)


def _admit_recurrence(
    base: Terms, exponent: int, highs: Sequence[int], allowance: WorkAllowance
) -> None:
    """Refuse a power by recurrence that is past the limits.

    A term of the power is a product of at most `factors` terms of the base that are not constant,
    which bounds both the number of terms and the size of their coefficients.
    """
    e = float(min(abs(exponent), 10**100))
    columns = list(zip(*base, strict=True))
    spans = [
        min(min(high, exponent * max(column) if exponent > 0 else high) // gcd(*column), 10**100)
        for high, column in zip(highs, columns, strict=True)
        if any(column)
    ]
    factors = float(sum(spans)) if exponent < 0 else min(float(sum(spans)), e)
    choices = 2 ** min(costs.multiset_bits(len(base) - 1, factors), 400)
    terms = min(prod([float(span + 1) for span in spans]), choices)
    constant, *rest = [abs(int(value)) for _, value in sorted(base.items())]
    bits = costs.multiset_bits(e, factors) + factors * log2(sum(rest) or 1) + e * log2(constant)
    bits = min(bits, e * log2(constant + sum(rest))) if exponent > 0 else bits
    each = costs.PAIR + costs.product_work(bits, max(rest, default=1).bit_length())
    work = terms * len(base) * each + costs.product_work(bits, bits)
    allowance.admit(Cost(work, bits), 2 * terms, bits, len(highs))
