"""A few coefficients far out in a product of geometric sums, without the row of all before them.

A card with up to c − 1 copies, each of weight d, is 1 + x^d + ... = (1 − x^cd) / (1 − x^d). The
short factors are multiplied out into a polynomial. Of the long ones, the numerators are sparse, and
the denominators have coefficients that can be reached directly: by a binomial coefficient if they
share one d, and otherwise by Bostan and Mori's halving. If they share one c too, the sum of those
binomials is hypergeometric, and is made by binary splitting. If the target is near, Euler's
recurrence is quicker still. `cheapest` chooses the method, and which factors are short.

The ways to pay a billion with coins of 1, 5 and 10:

>>> coins = {Geometric(step, 10**10): 1 for step in (1, 5, 10)}
>>> sums_between(coins, [10**9, 10**9 + 1], bits=64)
[10000000200000001]
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise
from math import log2, perm, prod
from operator import add, mul, sub
from typing import Literal, NamedTuple

from gmpy2 import comb, divexact, mpz

from genfunc.kernels import costs
from genfunc.kernels.poly import Big
from genfunc.kernels.recurrence import euler_product

_Method = Literal["recurrence", "binomial", "splitting", "halving"]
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
    best = None
    for plan in plans(factors, last, targets, bits):
        best = plan if best is None or plan.cost.work < best.cost.work else best
        if best.cost.work < costs.WORTH_PLANNING / 4:
            break
    assert best is not None
    return best


def plans(
    factors: Mapping[Geometric, int], last: int, targets: float, bits: float
) -> Iterator[FarPlan]:
    """Each method that applies, with no short factor, and then with all but the longest few."""
    ordered = _by_length(factors)
    for short in [0, *range(max(len(ordered) - 8, 1), len(ordered) + 1)]:
        degree = min(_degree(ordered[:short]), last)
        length = min(bits, sum([n * factor.terms.bit_length() for factor, n in ordered[:short]]))
        row = _recurrence_cost(_exponents(ordered[:short], degree), degree, length)
        held = row.memory + costs.stored(costs.clamp(degree + 1), length, 0)
        rest = _exponents(ordered[short:], last)
        for method, cost in _methods(rest, degree + 1, length, last, targets, bits):
            yield FarPlan(short, method, costs.Cost(row.work + cost.work, held + cost.memory))


def _recurrence_cost(exponents: dict[int, int], last: int, bits: float) -> costs.Cost:
    operation = 0.15 + bits / 64 * 1.8 * costs.WORD
    work = costs.STEP + costs.clamp(last) * (3 + len(exponents)) * operation if exponents else 0
    return costs.Cost(work, costs.stored(costs.clamp(sum(exponents)) + 4, bits, 0))


def _methods(
    exponents: dict[int, int], dense: int, dense_bits: float, last: int, targets: float, bits: float
) -> Iterator[tuple[_Method, costs.Cost]]:
    """The cost of each method, for ∏ (1 − x^d)^e times a polynomial of `dense` terms."""
    times = 0.1 + costs.product_work(bits, dense_bits)
    row = _recurrence_cost(exponents, last, bits)
    recent = costs.stored(costs.clamp(dense), bits, 0)
    yield "recurrence", costs.Cost(row.work + targets * dense * times, row.memory + recent)
    zeros = {d: min(e, last // d) + 1 for d, e in exponents.items() if e > 0}
    poles = {1: 1} | {d: -e for d, e in exponents.items() if e < 0}
    sparse, order = costs.clamp(prod(zeros.values())), costs.clamp(sum(poles.values()))
    length = bits + sum([exponents[d] for d in zeros]) + costs.multiset_bits(order, last)
    binomial = 1 + 8 * costs.product_work(length / 2, length / 2)
    making = sparse * (dense * (0.3 + times) + binomial)
    if len(poles) == 1:
        terms = min(sparse * dense, costs.clamp(last + 1))
        work = making + targets * terms * binomial
        yield "binomial", costs.Cost(work, costs.stored(terms + 8, length, 0))
    if len(poles) == len(zeros) == 1 and exponents.get(1, 0) <= -dense:
        each = (min(zeros) + 1) * log2(last + order)
        whole, value = sparse * each + length, dense * log2(last + order)
        merging = log2(sparse) * costs.product_work(whole / 4, whole / 4) + 3 * binomial
        values = (sparse + 6 * dense) * dense * (0.03 + value / 64 * costs.WORD) + 2.5 * sparse
        memory = 2 * whole + costs.stored(3 * (sparse + dense), each + value, 0)
        yield "splitting", costs.Cost(targets * (merging + values), memory)
    degree = costs.clamp(sum([d * e for d, e in poles.items()]))
    size = min(sparse * (dense + degree), costs.clamp(last + 1)) + degree
    halving = last.bit_length() * size * order * (0.15 + length / 64 * costs.WORD)
    yield "halving", costs.Cost(making + targets * halving, costs.stored(4 * size, length, 0))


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
    elif method == "splitting":
        values = [_by_splitting(dense, rest, target) if target >= 0 else 0 for target in targets]
    else:
        numerator = _numerator(dense, rest, last)
        poles = {d: -e for d, e in rest.items() if e < 0}
        reach = _by_binomials if method == "binomial" and poles else _by_halving
        values = [reach(numerator, poles, target) for target in targets]
    return list(map(int, values if single else [b - a for a, b in pairwise(values)]))


def factor_use(
    factors: Mapping[Geometric, int], factor: Geometric, edges: Sequence[int], bits: float
) -> tuple[list[int], list[int]]:
    """`sums_between`, with one factor's term for j copies weighted by min(j, 1), and then by j.

    With t for one copy and c terms, the second is the product times t/(1 − t) − c t^c/(1 − t^c).

    >>> factor_use({Geometric(1, 3): 2}, Geometric(1, 3), [0, 1, 2, 3], bits=8)
    ([0, 1, 2], [0, 1, 3])
    """
    step, terms = factor
    if terms == 1:
        return [0] * (len(edges) - 1), [0] * (len(edges) - 1)

    def shifted(changed: Mapping[Geometric, int], by: int) -> list[int]:
        moved = sorted({max(edge - by, 0) for edge in edges})
        return [0] * (len(edges) - len(moved)) + sums_between(changed, moved, bits)

    def multiples(of: int) -> list[int]:
        return shifted(Counter(factors) + Counter([Geometric(of, edges[-1] // of + 1)]), of)

    others = Counter(factors) - Counter([factor])
    holding = shifted(others + Counter([Geometric(step, terms - 1)]), step)
    if terms == 2:
        return holding, holding
    pairs = zip(multiples(step), multiples(step * terms), strict=True)
    return holding, [every - terms * past_cap for every, past_cap in pairs]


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


def _by_splitting(dense: list[Big], exponents: dict[int, int], target: int) -> Big:
    """A coefficient of N (1 − x^c)^a / (1 − x)^b, where N is the dense polynomial, of degree s < b.

    It is Σ (−1)^j C(a, j) H(target − c j), where H(m) is the coefficient of x^m in N / (1 − x)^b.
    Now H(m) = R(m) (m + b − 1 − s)! / (m! (b − 1)!) for a polynomial R of degree s. So apart from
    R, each term is the one before it times a fraction p / q of short numbers. Binary splitting adds
    neighbouring runs of terms, each held as ∏ p, ∏ q, and its sum times ∏ q.
    """
    c, top, s = max(exponents), -exponents[1] - 1, len(dense) - 1
    a = exponents[c]
    places = range(target, -1, -c)[: a + 1]

    def polynomial(m: int) -> Big:
        value, falling = mpz(0), mpz(1)
        for i, coefficient in enumerate(dense):
            value = value * (m + top - i + 1) + coefficient * falling
            falling *= m - i
        return value

    p = [mpz(j - a) * perm(m, c) for j, m in enumerate(places[:-1])] + [1]
    q = [mpz(j + 1) * perm(m + top - s, c) for j, m in enumerate(places[:-1])] + [1]
    sums = list(map(mul, q, _extended(list(map(polynomial, places[: s + 1])), len(places))))
    while len(q) > 1:
        if len(q) % 2:
            p, q, sums = [*p, 1], [*q, 1], [*sums, 0]
        sums = list(map(add, map(mul, sums[::2], q[1::2]), map(mul, p[::2], sums[1::2])))
        p = list(map(mul, p[::2], p[1::2])) if len(sums) > 1 else []
        q = list(map(mul, q[::2], q[1::2]))
    return divexact(comb(target + top, min(top, target)) * sums[0], q[0] * perm(target + top, s))


def _extended(values: list[Big], count: int) -> list[Big]:
    """So many evenly spaced values of the polynomial that begins with these, by its differences."""
    firsts = []
    while values:
        firsts.append(values[0])
        values = list(map(sub, values[1:], values))
    sums: Iterable[Big] = [0] * (count - len(firsts))
    for depth, first in enumerate(reversed(firsts), 1):
        sums = accumulate(sums, initial=first)
        if depth % 64 == 0:  # Chained iterators store nothing, but each is a call on the stack.
            sums = list(sums)
    return list(sums)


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
