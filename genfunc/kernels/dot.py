"""Sums of coefficients of a product, without forming the product.

Often the last product of a count is wanted only as a total, such as "the decks that cost at most
100". The sum of the coefficients of a × b from x^low to x^high is Σ a[i] × (b[low − i] + ... +
b[high − i]). Each bracket is a difference of two prefix sums of b, so the total is one dot product.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from operator import add, mul, sub

from genfunc.kernels.poly import Big, Exponents, Grid, Terms, Window, grouped, picker


def grid_dot(a: Grid, b: Grid, windows: Sequence[Window]) -> Big:
    """The sum of the coefficients of dense a × b whose exponents all lie in their windows.

    One variable at a time, `b` is replaced by its sums over the exponents that fit each exponent of
    `a`. Each pass works on the outermost variable and makes it the innermost, so after the last
    pass the cells are in the order of `a`. In (1 + 2x)² = 1 + 4x + 4x², x and x² have 8 in all:

    >>> a = Grid(lows=(0,), shape=(2,), cells=[1, 2])
    >>> grid_dot(a, a, [(1, 2)])
    8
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
    """Sums of the coefficients of sparse a × b, over a window of the variable at place `line`.

    Only that variable uses prefix sums; the exponents of the others are paired one by one. `exact`
    lists any (place, exponent) that a product must have, so that partners can be looked up.
    `outcome` takes a key of each operand, with 0 on the line, and gives the key of the sum that
    their product adds to, or None to drop it.

    >>> a = {(0,): 1, (1,): 2}
    >>> line_dot(a, a, 0, (1, 2), exact=[], outcome=lambda first, second: ())
    {(): 8}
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
