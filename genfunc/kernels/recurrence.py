"""Powers of a polynomial by linear recurrence, which is much quicker than repeated squaring.

A class of n like cards is the nth power of one short polynomial. Such a power satisfies a simple
differential equation, and comparing coefficients in it gives each coefficient from a few earlier
ones, with one exact division.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import heappop, heappush

from gmpy2 import divexact, mpz

from genfunc import progress
from genfunc.kernels.poly import Big, Terms, box_around
from genfunc.kernels.schoolbook import MonomialPacking

_REPORT_EVERY = 1024


def euler_product(exponents: Mapping[int, int], degree: int) -> Iterator[Big]:
    """Coefficients 0 to `degree` of F = ∏ (1 − x^d)^e over the {d: e} given; e may be negative.

    The logarithmic derivative gives x F' = F Σ −e d x^d / (1 − x^d). So n f[n] = Σ −e d s_d[n],
    where s_d[n] = f[n − d] + s_d[n − d]. A window holds d values of each s_d, from s_d[n] on.

    Three cards with up to two copies each are ((1 − x³) / (1 − x))³:

    >>> [int(n) for n in euler_product({3: 3, 1: -3}, 6)]
    [1, 3, 6, 7, 6, 3, 1]
    """
    sums = [(-e * d, deque([0] * d, maxlen=d)) for d, e in exponents.items() if e and d <= degree]
    value = mpz(1)
    yield value
    for n in range(1, degree + 1):
        total = 0
        for weight, window in sums:
            window.append(window[0] + value)
            total += weight * window[0]
        value = divexact(total, n)
        yield value
        if n % _REPORT_EVERY == 0:
            progress.report(n, degree)


def miller(base: Sequence[tuple[int, Big]], exponent: int, degree: int, first: Big) -> list[Big]:
    """Coefficients 0 to `degree` of F = P^e, scaled so that its constant term is `first`.

    `base` is P as ascending (power, coefficient), from power 0. J. C. P. Miller's recurrence
    follows from P F' = e P' F: n p[0] f[n] = Σ ((e + 1) j − n) p[j] f[n − j]. Here is (1 + 2x)³:

    >>> [int(n) for n in miller([(0, 1), (1, 2)], exponent=3, degree=3, first=1)]
    [1, 6, 12, 8]
    """
    constant = base[0][1]
    rest = [(j, (exponent + 1) * j, p) for j, p in base[1:]]
    values = [mpz(first)]
    for n in range(1, degree + 1):
        total = sum([(lead - n) * p * values[n - j] for j, lead, p in rest if j <= n])
        values.append(divexact(total, n * constant))
        if n % _REPORT_EVERY == 0:
            progress.report(n, degree)
    return values


def multivariate_miller(base: Terms, exponent: int, highs: Sequence[int]) -> Terms:
    """P^e up to the exponents `highs`, by Miller's recurrence on the total degree.

    P has no negative exponent, and has a constant term, which is ±1 if e is negative. Coefficients
    may be negative. Here is xy in (1 + x + y)³:

    >>> int(multivariate_miller({(0, 0): 1, (1, 0): 1, (0, 1): 1}, 3, highs=[1, 1])[1, 1])
    6
    """
    origin = (0,) * len(highs)
    if min(highs, default=0) < 0:
        return {}
    constant = mpz(base[origin])
    return layered_recurrence(
        {origin: constant ** abs(exponent)},
        base,
        highs,
        weight=lambda j, n: exponent * j - n,
        divisor=lambda n: n * constant if n else 1,
        divide=divexact,
    )


def layered_recurrence(
    start: Terms,
    steps: Terms,
    highs: Sequence[int],
    *,
    weight: Callable[[int, int], int],
    divisor: Callable[[int], Big],
    divide: Callable[[Big, Big], Big],
    on_layer: Callable[[int, Big], None] | None = None,
) -> Terms:
    """The F with divisor(m) F[m] = start[m] + Σ weight(j, n) steps[j] F[n], over j + n = m, j > 0.

    F[n] is the *layer* of terms of total degree n. Each layer, once known, is pushed into the
    pending sums of higher degrees, so only keys that can be reached are visited. Before that,
    `on_layer` is told its number of terms and a typical coefficient.
    """
    origin = (0,) * len(highs)
    reach = box_around([origin, *steps])[1]
    shape = tuple([high + extent for high, extent in zip(highs, reach, strict=True)])
    packing = MonomialPacking(origin, shape, [(0, high) for high in highs])

    def packed(terms: Terms) -> list[tuple[int, int, Big]]:
        codes = packing.encode(list(terms), origin)
        return list(zip(codes, map(sum, terms), terms.values(), strict=True))

    pending: dict[int, dict[int, Big]] = {}
    for code, n, value in packed(start):
        pending.setdefault(n, {})[code] = value
    degrees = sorted(pending)
    moves = [(step, j, value) for step, j, value in packed(steps) if j]
    guards, top = packing.guards, sum(highs)
    found: dict[int, Big] = {}
    while degrees:
        n = heappop(degrees)
        below = divisor(n)
        layer = [(c, v if below == 1 else divide(v, below)) for c, v in pending.pop(n).items() if v]
        if not layer:
            continue
        found.update(layer)
        if on_layer:
            on_layer(len(layer), layer[len(layer) // 2][1])
        for step, j, value in moves:
            if n + j > top:
                continue
            if n + j not in pending:
                pending[n + j] = {}
                heappush(degrees, n + j)
            sums, factor, over = pending[n + j], weight(j, n) * value, step + packing.over
            for code, coefficient in layer:
                if not (code + over) & guards:
                    sums[code + step] = sums.get(code + step, 0) + factor * coefficient
    return dict(zip(packing.decode(list(found)), found.values(), strict=True))
