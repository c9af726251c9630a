"""Powers by recurrence: each coefficient from a few earlier ones, with one exact division."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush

from gmpy2 import divexact, mpz

from genfunc import progress
from genfunc.kernels.poly import Big, Terms, box_around
from genfunc.kernels.schoolbook import MonomialPacking

_REPORT_EVERY = 1023


def euler_product(exponents: Mapping[int, int], degree: int) -> Iterator[Big]:
    """Coefficients 0 to `degree` of F = ∏ (1 − x^d)^e over the (d, e) given; e may be negative.

    x F' = F Σ −e d x^d / (1 − x^d), so n f[n] = Σ −e d s_d[n], where s_d[n] = f[n − d] +
    s_d[n − d]. Only the next d values of each s_d are held.
    """
    sums = [(-e * d, deque([0] * (d - 1))) for d, e in exponents.items() if e and d <= degree]
    latest: list[Big] = [0] * len(sums)
    value = mpz(1)
    yield value
    for n in range(1, degree + 1):
        total = 0
        for i, (weight, ahead) in enumerate(sums):
            ahead.append(latest[i] + value)
            latest[i] = ahead.popleft()
            total += weight * latest[i]
        value = divexact(total, n)
        yield value
        if not n & _REPORT_EVERY:
            progress.report(n, degree)


def miller(base: Sequence[tuple[int, Big]], exponent: int, degree: int, first: Big) -> list[Big]:
    """Coefficients 0 to `degree` of a multiple of P^e, the one that starts with `first`.

    `base` is P as rising (power, coefficient) from power 0. J. C. P. Miller's recurrence follows
    from P F' = e P' F: n p[0] f[n] = Σ ((e + 1) j − n) p[j] f[n − j].
    """
    constant = base[0][1]
    rest = [(j, (exponent + 1) * j, p) for j, p in base[1:]]
    values = [mpz(first)]
    for n in range(1, degree + 1):
        total = sum([(lead - n) * p * values[n - j] for j, lead, p in rest if j <= n])
        values.append(divexact(total, n * constant))
        if not n & _REPORT_EVERY:
            progress.report(n, degree)
    return values


def multivariate_miller(base: Terms, exponent: int, highs: Sequence[int]) -> Terms:
    """P^e up to `highs`, in several variables, by Miller's recurrence on the total degree.

    P has a constant term, which is ±1 if e is negative, and no negative exponent. Coefficients
    may be negative. Only keys that can be reached are visited.
    """
    origin = (0,) * len(highs)
    if min(highs, default=0) < 0:
        return {}
    reach = box_around(base)[1]
    shape = tuple([high + extent for high, extent in zip(highs, reach, strict=True)])
    codec = MonomialPacking(origin, shape, [(0, high) for high in highs])
    steps = [
        (code, sum(key), value)
        for code, (key, value) in zip(codec.encode(list(base), origin), base.items(), strict=True)
        if code
    ]
    constant, guards = mpz(base[origin]), codec.guards
    found: dict[int, Big] = {}
    pending: dict[int, dict[int, Big]] = {0: {0: constant ** abs(exponent)}}
    degrees = [0]
    while degrees:
        n = heappop(degrees)
        layer = [
            (code, divexact(total, n * constant) if n else total)
            for code, total in pending.pop(n).items()
            if total
        ]
        found.update(layer)
        for step, j, value in steps if layer else ():
            if n + j not in pending:
                pending[n + j] = {}
                heappush(degrees, n + j)
            sums, weight, over = pending[n + j], (exponent * j - n) * value, step + codec.over
            for code, coefficient in layer:
                if not (code + over) & guards:
                    sums[code + step] = sums.get(code + step, 0) + weight * coefficient
    return dict(zip(codec.decode(list(found)), found.values(), strict=True))


miller_terms = multivariate_miller  # TEMP
