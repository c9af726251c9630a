"""A few coefficients far out in a product of geometric sums, without the row of all before them.

A card with up to c − 1 copies, each of weight d, is 1 + x^d + ... = (1 − x^cd) / (1 − x^d). The
short factors are multiplied out into a polynomial. Of the long ones, the numerators are sparse, and
the denominators have coefficients that can be reached directly: by a binomial coefficient if they
share one d, and otherwise by Bostan and Mori's halving. If the target is near, Euler's recurrence
for the long factors is quicker still. `cheapest` chooses the method, and which factors are short.

The ways to pay a billion with coins of 1, 5 and 10:

>>> coins = {Geometric(step, 10**10): 1 for step in (1, 5, 10)}
>>> sums_between(coins, [10**9, 10**9 + 1], bits=64)
[10000000200000001]
"""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise
from math import prod
from operator import mul
from typing import Literal, NamedTuple

from gmpy2 import comb, mpz

from genfunc.kernels import costs
from genfunc.kernels.poly import Big
from genfunc.kernels.recurrence import euler_product

_Method = Literal["recurrence", "binomial", "halving"]
_Sparse = dict[int, Big]
"""A polynomial in one variable, by exponent."""


class Geometric(NamedTuple):
    """1 + x^step + x^(2 step) + ..., with so many terms."""

    step: int
    terms: int


class FarPlan(NamedTuple):
    """How many of the shortest factors are multiplied out, and the method for the others."""

    short: int
    method: _Method
    cost: costs.Cost


def _by_length(factors: Mapping[Geometric, int]) -> list[tuple[Geometric, int]]:
    return sorted(factors.items(), key=lambda item: _degree([item]))


def _degree(factors: Iterable[tuple[Geometric, int]]) -> int:
    return sum([step * (terms - 1) * power for (step, terms), power in factors])


def _exponents(factors: Iterable[tuple[Geometric, int]], last: int) -> dict[int, int]:
    """{d: e} such that the product is ∏ (1 − x^d)^e, as far as x^last."""
    found: Counter[int] = Counter()
    for (step, terms), power in factors:
        found[step] -= power
        found[step * terms] += power
    return {d: e for d, e in found.items() if e and d <= last}


def cheapest(factors: Mapping[Geometric, int], last: int, targets: float, bits: float) -> FarPlan:
    """The best way to so many coefficients, or prefix sums, up to `last`, of at most `bits`."""
    ordered = _by_length(factors)
    plans = []
    for short in {0, *range(max(len(ordered) - 8, 0), len(ordered) + 1)}:
        degree = min(_degree(ordered[:short]), last)
        rest = _exponents(ordered[short:], last)
        row = _recurrence_cost(_exponents(ordered[:short], degree), degree, min(bits, 2 * degree))
        row = costs.Cost(row.work, row.memory + costs.stored(degree + 1, min(bits, 2 * degree), 0))
        for method, cost in _methods(rest, degree + 1, last, targets, bits):
            plans.append(FarPlan(short, method, costs.Cost(*map(sum, zip(row, cost, strict=True)))))
        if plans[0].cost.work < costs.WORTH_PLANNING:
            break
    return min(plans, key=lambda plan: plan.cost.work)


def _recurrence_cost(exponents: dict[int, int], last: int, bits: float) -> costs.Cost:
    operation = 0.12 + bits / 64 * costs.WORD
    work = costs.STEP + costs.clamp(last) * (3 + len(exponents)) * operation if exponents else 0
    return costs.Cost(work, costs.stored(costs.clamp(sum(exponents)) + 4, bits, 0))


def _methods(
    exponents: dict[int, int], dense: int, last: int, targets: float, bits: float
) -> list[tuple[_Method, costs.Cost]]:
    """The cost of each method, for ∏ (1 − x^d)^e times a polynomial of `dense` terms."""
    times = 0.3 + costs.product_work(bits, min(bits, 2 * dense))
    row = _recurrence_cost(exponents, last, bits)
    kept = costs.stored(min(costs.clamp(last + 1), targets * dense), bits, 0)
    found: list[tuple[_Method, costs.Cost]] = [
        ("recurrence", costs.Cost(row.work + targets * dense * times, row.memory + kept))
    ]
    sparse = costs.clamp(prod([min(e, last // d) + 1 for d, e in exponents.items() if e > 0]))
    terms = min(sparse * dense, costs.clamp(last + 1))
    making = sparse * dense * times + sparse * costs.product_work(bits, bits)
    poles = {1: 1} | {d: -e for d, e in exponents.items() if e < 0}
    order = costs.clamp(sum(poles.values()))
    if len(poles) == 1:
        length = min(bits + order, order * last.bit_length())
        each = 1 + 8 * costs.product_work(length, length)
        memory = costs.stored(terms + 8, bits + length, 0)
        found.append(("binomial", costs.Cost(making + targets * terms * each, memory)))
    degree = costs.clamp(sum([d * e for d, e in poles.items()]))
    size = min(sparse * (dense + degree), costs.clamp(last + 1)) + degree
    length = bits + order * last.bit_length()
    halving = last.bit_length() * size * order * (0.25 + length / 64 * costs.WORD)
    memory = costs.stored(4 * size, length, 0)
    found.append(("halving", costs.Cost(making + targets * halving, memory)))
    return found


def sums_between(factors: Mapping[Geometric, int], edges: Sequence[int], bits: float) -> list[int]:
    """The sum of the product's coefficients from each of the rising `edges` up to the next."""
    if len(edges) < 2:
        return []
    last = edges[-1] - 1
    short, method, _ = cheapest(factors, last, len(edges), bits)
    ordered = _by_length(factors)
    degree = min(_degree(ordered[:short]), last)
    dense = list(euler_product(_exponents(ordered[:short], degree), degree))
    rest = _exponents(ordered[short:], last)
    single = len(edges) == edges[-1] - edges[0] + 1
    targets = list(edges[:-1]) if single else [edge - 1 for edge in edges]
    if not single:  # Dividing by 1 − x gives the prefix sums.
        rest[1] = rest.get(1, 0) - 1
    if method == "recurrence":
        values = _by_recurrence(dense, rest, targets)
    else:
        numerator = _numerator(dense, rest, last)
        poles = {d: -e for d, e in rest.items() if e < 0}
        reach = _by_binomials if method == "binomial" and poles else _by_halving
        values = [reach(numerator, poles, target) for target in targets]
    return list(map(int, values if single else [b - a for a, b in pairwise(values)]))


def _by_recurrence(dense: list[Big], exponents: dict[int, int], targets: list[int]) -> list[Big]:
    """Only the coefficients within reach of some target are kept."""
    series = euler_product(exponents, targets[-1])
    recent: deque[Big] = deque(maxlen=len(dense))
    values, read = [], 0
    for target in targets:
        if any(exponents.values()):
            recent.extend(islice(series, target + 1 - read))
            values.append(sum(map(mul, dense, reversed(recent))))
        else:
            values.append(dense[target] if 0 <= target < len(dense) else 0)
        read = target + 1
    return values


def _numerator(dense: list[Big], exponents: dict[int, int], last: int) -> _Sparse:
    """The dense polynomial times each (1 − x^d)^e with e > 0, up to x^last."""
    terms = dict(enumerate(dense))
    for d, e in exponents.items():
        if e > 0:
            product: _Sparse = {}
            for j in range(min(e, last // d) + 1):
                factor = -comb(e, j) if j % 2 else comb(e, j)
                for power, value in terms.items():
                    if (raised := power + j * d) <= last:
                        product[raised] = product.get(raised, 0) + factor * value
            terms = product
    return terms


def _by_binomials(numerator: _Sparse, poles: dict[int, int], target: int) -> Big:
    """The coefficient of x^n in 1 / (1 − x)^e is C(n + e − 1, n)."""
    order, total = poles[1] - 1, 0
    for power, value in numerator.items():
        if power <= target:
            total += value * comb(target - power + order, min(order, target - power))
    return total


def _by_halving(numerator: _Sparse, poles: dict[int, int], target: int) -> Big:
    """Bostan and Mori's method, for a denominator ∏ (1 − x^d)^e over the {d: e} of `poles`.

    For each odd d, both sides of the fraction are multiplied by (1 + x^d)^e. The denominator is
    then a polynomial in x², so only the numerator's terms of the target's parity matter, and all
    the exponents can be halved.
    """
    terms = {power: mpz(value) for power, value in numerator.items() if power <= target}
    while target > 0:
        halved: Counter[int] = Counter()
        for d, e in poles.items():
            halved[d if d % 2 else d // 2] += e
            for _ in range(e if d % 2 else 0):
                for power, value in list(terms.items()):
                    if power + d <= target:
                        terms[power + d] = terms.get(power + d, 0) + value
        terms = {power // 2: value for power, value in terms.items() if (target - power) % 2 == 0}
        poles, target = halved, target // 2
    return terms.get(0, 0)
