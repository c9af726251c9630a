"""Sums of coefficients of a product, without the product: dot products against prefix sums."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from operator import add, mul, sub

from genfunc.kernels.kronecker import grouped
from genfunc.kernels.poly import Big, Exponents, Grid, Terms, picker

Window = tuple[int, int]


def grid_dot(a: Grid, b: Grid, windows: Sequence[Window]) -> Big:
    """The sum of the coefficients of a × b whose exponents all lie in their windows.

    Variable by variable, `b` is replaced by its sums over the exponents that fit each exponent
    of `a`. Each pass takes the first variable and leaves it last, so the order comes round.
    """
    cells = b.cells
    for place, (low, high) in enumerate(windows):
        extent = b.shape[place]
        size = len(cells) // extent
        layers = [cells[i * size : (i + 1) * size] for i in range(extent)]
        zeros: list[Big] = [0] * size
        below = [zeros]
        if low < high:
            below += accumulate(layers, lambda x, y: list(map(add, x, y)))
        sums = []
        for exponent in range(a.lows[place], a.lows[place] + a.shape[place]):
            start = max(low - exponent - b.lows[place], 0)
            stop = min(high - exponent - b.lows[place] + 1, extent)
            if start >= stop:
                sums.append(zeros)
            elif start + 1 == stop:
                sums.append(layers[start])
            else:
                sums.append(list(map(sub, below[stop], below[start])) if start else below[stop])
        cells = list(chain.from_iterable(zip(*sums, strict=True)))
    return sum(map(mul, a.cells, cells))


def line_dot(
    a: Terms,
    b: Terms,
    line: int,
    window: Window,
    exact: Sequence[tuple[int, int]],
    outcome: Callable[[Exponents, Exponents], Exponents | None],
) -> Terms:
    """Sums of the coefficients of a × b whose exponent at place `line` lies in the window.

    `exact` has (place, exponent) that must be met too. `outcome` takes a key of each operand,
    with 0 on the line, and gives the sum that their product belongs to, or None.
    """
    matched = picker([place for place, _ in exact])
    wanted = [exponent for _, exponent in exact]
    partners: dict[Exponents, list[tuple[Exponents, list[int], list[Big]]]] = {}
    for key, row in _lines(b, line).items():
        exponents = sorted(row)
        below = [0, *accumulate(map(row.__getitem__, exponents))]
        partners.setdefault(matched(key), []).append((key, [e for (e,) in exponents], below))
    low, high = window
    sums: Terms = {}
    for key, row in _lines(a, line).items():
        for other, places, below in partners.get(tuple(map(sub, wanted, matched(key))), ()):
            target = outcome(key, other)
            if target is None:
                continue
            total = 0
            for (e,), value in row.items():
                start, stop = bisect_left(places, low - e), bisect_right(places, high - e)
                if start < stop:
                    total += value * (below[stop] - below[start])
            if total:
                sums[target] = sums.get(target, 0) + total
    return sums


def _lines(terms: Terms, line: int) -> dict[Exponents, Terms]:
    rests = [(*key[:line], 0, *key[line + 1 :]) for key in terms]
    return grouped(rests, map(picker([line]), terms), terms.values())
