"""The coefficients of a rational generating function as a formula, and their leading term.

Past its first few, the coefficients of N(t) / ∏ (1 − t^a) are a quasi-polynomial: a polynomial in
n whose own coefficients are periodic. It is kept as a sum of *waves*, each a power of n times a
table with one period, as Sylvester did. The periods divide the a's, so the formula is about as
long as the denominator's degree, however large their least common multiple is.

>>> n = sympy.Symbol("n")
>>> ones_and_twos = RationalFunction({0: 1}, {1: 1, 2: 1})
>>> closed_form(ones_and_twos, n).doit(), leading_term(ones_and_twos, n)
(floor(n/2) + 1, n/2)
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import comb, gcd, lcm
from typing import Any

import sympy

from genfunc import progress
from genfunc.errors import LimitError
from genfunc.kernels.integers import mpq
from genfunc.kernels.poly import Big
from genfunc.symbolic.formula.in_size import binomials
from genfunc.symbolic.formula.rational import PeriodPowers, RationalFunction, degree_of, scaled

_MOST_STEPS = 30_000_000
_MOST_PIECES = 12
"""Up to this many first values, or remainders, are pieces of their own."""
_HIGHEST_EXPANDED = 12
"""Past this degree, a polynomial is more readable as a sum of binomials."""

Waves = dict[tuple[int, int], list[Big]]
"""By (power, period), the coefficient of n^power at each remainder of n."""


def check_writable(denominator: PeriodPowers) -> None:
    """Refuse a denominator whose waves would take long to find."""
    periods, factors = denominator.items(), sum(denominator.values())
    orders = {a: sum(power for b, power in periods if not b % a) for a in denominator}
    steps = sum(period * factors * order**2 for period, order in orders.items())
    if set(denominator) - {1} and steps > _MOST_STEPS:
        raise LimitError(
            f"with a degree of up to {factors - 1:,} and periods up to {max(denominator):,}, it is "
            "too long to write out"
        )


def closed_form(function: RationalFunction, symbol: Any) -> Any:
    """The coefficient of t^n, for every n from 0 up."""
    order = function.denominator.get(1, 0)
    if order > _HIGHEST_EXPANDED and set(function.denominator) == {1}:
        return binomials({(power, order): c for power, c in function.numerator.items()}, symbol)
    waves = _waves(function)
    period = lcm(*(period for _, period in waves))
    if period <= _MOST_PIECES and any(power and period > 1 for power, period in waves):
        eventual = _with_remainders(waves, period, symbol)
    else:
        eventual = _with_floors(waves, symbol)
    first = function.counts(max(function.numerator_length - degree_of(function.denominator), 0))
    if not first:
        return eventual
    nonzero = {value: count for value, count in enumerate(first) if count}
    if len(nonzero) <= _MOST_PIECES:
        pieces = [(count, sympy.Eq(symbol, value)) for value, count in nonzero.items()]
        if len(nonzero) < len(first) and function.denominator:
            pieces.append((0, symbol < len(first)))
    else:
        table = binomials({(value, 0): count for value, count in nonzero.items()}, symbol)
        pieces = [(table, symbol < len(first))]
    return sympy.Piecewise(*pieces, (eventual, True), evaluate=False)


def leading_term(function: RationalFunction, symbol: Any) -> Any:
    """The highest power of n, with a coefficient that may depend on a remainder of n."""
    if set(function.denominator) <= {1}:
        return _leading_polynomial_term(function, symbol)
    waves = _waves(function)
    highest = max(power for power, _ in waves)
    tables = (
        list(map(_rational, table)) for (power, _), table in waves.items() if power == highest
    )
    return sympy.Add(*(_by_remainder(table, symbol) for table in tables)) * symbol**highest


def _leading_polynomial_term(function: RationalFunction, symbol: Any) -> Any:
    """The numerator's first Taylor coefficient at t = 1 that is not 0 shows the pole's order."""
    order, terms = function.denominator.get(1, 0), function.numerator
    for cancelled in range(order):
        if value := (-1) ** cancelled * sum(terms.values()):
            degree = order - cancelled - 1
            return value * symbol**degree / sympy.factorial(degree, evaluate=degree <= 20)
        terms = {k: c * (k - cancelled) // (cancelled + 1) for k, c in terms.items()}
    return sympy.Integer(0)


def _by_remainder(values: list[Any], symbol: Any) -> Any:
    """The value whose index is the remainder of n."""
    usual = Counter(reversed(values)).most_common(1)[0][0]
    pieces = [
        (value, sympy.Eq(sympy.Mod(symbol, len(values)), remainder, evaluate=False))
        for remainder, value in enumerate(values)
        if value != usual
    ]
    return sympy.Piecewise(*pieces, (usual, True), evaluate=False) if pieces else usual


def _rational(number: Big) -> Any:
    return sympy.Rational(int(number.numerator), int(number.denominator))


def _waves(function: RationalFunction) -> Waves:
    return _waves_of(tuple(function.numerator.items()), tuple(function.denominator.items()))


@lru_cache(maxsize=1)
def _waves_of(
    numerator: tuple[tuple[int, int], ...], denominator: tuple[tuple[int, int], ...]
) -> Waves:
    """Divide the numerator by one factor 1 − t^a after another.

    Dividing turns coefficients w into g with g(n) − g(n − a) = w(n). Each wave of w gives a
    solution of its own period. What they leave over has period a, and is read from the series.
    """
    factors = [period for period, power in denominator for _ in range(power)]
    start = max((power for power, _ in numerator), default=0) + 1
    series = RationalFunction(dict(numerator), {}).counts(start + max(factors, default=0))
    waves: Waves = {}
    for done, step in enumerate(factors):
        series, waves = scaled(series, {step: -1}), _summed(waves, step)
        table = waves.setdefault((0, step), [0] * step)
        for n in range(start, start + step):
            known = sum(each[n % period] * n**power for (power, period), each in waves.items())
            table[n % step] += series[n] - known
        progress.report(done + 1, len(factors))
    return _tidied(waves)


def _summed(waves: Waves, step: int) -> Waves:
    """Waves g with g(n) − g(n − step) equal to the given ones, found from the highest power down.

    Adding `step` leads a remainder round a cycle. Differences add up to 0 along it, so their mean
    must come from the next higher power.
    """
    result: Waves = {}
    for period in {period for _, period in waves}:
        highest = max(power for power, each in waves if each == period)
        tables = [[mpq(0)] * period for _ in range(highest + 2)]
        for power in range(highest, -1, -1):
            wanted = waves.get((power, period), [0] * period)
            for higher in range(power + 1, highest + 2):
                if any(table := tables[higher]):
                    factor = comb(higher, power) * (-step) ** (higher - power)
                    wanted = [w + factor * table[(r - step) % period] for r, w in enumerate(wanted)]
            cycles = gcd(period, step)
            for first in range(cycles):
                cycle = [(first + turn * step) % period for turn in range(period // cycles)]
                mean, total = mpq(sum(wanted[r] for r in cycle)) / len(cycle), 0
                for r in cycle:
                    total += wanted[r] - mean
                    tables[power][r] = total
                    tables[power + 1][r] += mean / ((power + 1) * step)
        result |= {(power, period): table for power, table in enumerate(tables) if any(table)}
    return result


def _tidied(waves: Waves) -> Waves:
    """The same sum, in which no waves cancel and no period of a power divides another."""
    primitive: Waves = {}
    for (power, period), table in waves.items():
        for part in sympy.divisors(period):
            means = [mpq(sum(table[r::part])) * part / period for r in range(part)]
            table = [value - means[r % part] for r, value in enumerate(table)]
            _add(primitive.setdefault((power, part), [0] * part), means)
    merged: Waves = {}
    for (power, period), table in sorted(primitive.items(), reverse=True):
        if any(table):
            host = next((p for k, p in merged if k == power and not p % period), period)
            _add(merged.setdefault((power, host), [0] * host), table)
    return merged


def _add(table: list[Big], other: list[Big]) -> None:
    table[:] = [value + other[r % len(other)] for r, value in enumerate(table)]


def _with_floors(waves: Waves, symbol: Any) -> Any:
    """The waves over one denominator. A table is a line, with a floor for each jump in it."""
    polynomial: dict[int, Big] = Counter()
    floors = []
    for (power, period), table in waves.items():
        rises = [table[-shift] - table[-shift - 1] for shift in range(period)]
        slope = Counter(reversed(rises)).most_common(1)[0][0]
        polynomial[power] += table[0]
        polynomial[power + 1] += slope
        floors += [
            (rise - slope, symbol**power * _floor(symbol, shift, period))
            for shift, rise in enumerate(rises)
            if rise != slope
        ]
    powers = [(c, symbol**power) for power, c in sorted(polynomial.items(), reverse=True)]
    return _over_one_denominator(floors + powers)


def _with_remainders(waves: Waves, period: int, symbol: Any) -> Any:
    """The waves as one polynomial for each remainder of n."""
    pieces = []
    for remainder in range(period):
        coefficients = [0] * (1 + max(power for power, _ in waves))
        for (power, own), table in waves.items():
            coefficients[power] += table[remainder % own]
        pieces.append(written_polynomial(coefficients, symbol))
    return _by_remainder(pieces, symbol)


def written_polynomial(coefficients: Sequence[Big], symbol: Any) -> Any:
    """The polynomial with these coefficients, constant first, written highest power first."""
    return _over_one_denominator([(c, symbol**power) for power, c in enumerate(coefficients)][::-1])


def _over_one_denominator(multiples: Sequence[tuple[Big, Any]]) -> Any:
    denominator = lcm(*(int(c.denominator) for c, _ in multiples))
    terms = [int(c * denominator) * term for c, term in multiples if c]
    top = sympy.Add(*terms, evaluate=False)
    if denominator == 1 or len(terms) == 1:
        return top / denominator
    return sympy.Mul(sympy.Rational(1, denominator), top, evaluate=False)


def _floor(symbol: Any, shift: int, period: int) -> Any:
    if not shift:
        return sympy.floor(symbol / period, evaluate=False)
    quotient = sympy.Mul(sympy.Rational(1, period), symbol + shift, evaluate=False)
    return sympy.floor(quotient, evaluate=False)
