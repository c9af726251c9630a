"""The schoolbook product: every term of one polynomial times every term of the other.

It suits polynomials that are tiny or very sparse, and is the only product that handles joined
variables. The other kernels use it too, with whole packed rows as coefficients. To make the inner
loop cheap, the exponents of each term are packed into one integer.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import add, itemgetter, le, mul

from genfunc.kernels import poly
from genfunc.kernels.costs import TINY_PRODUCT
from genfunc.kernels.poly import Axes, Big, Exponents, PackedTerms, Terms, Window, picker


class MonomialPacking:
    """Keys packed into integer *codes*, so that one addition multiplies two monomials.

    Each variable's exponent, less its entry in `lows`, has a bit field wide enough for its extent,
    with a guard bit on top. The guard bits test all the windows at once: `code + over` sets a
    guard bit if an exponent is above its window, and `code + under` leaves one clear if an exponent
    is below it. Every code within the windows lies between `least` and `most`.
    """

    def __init__(self, lows: Exponents, shape: Exponents, windows: Sequence[Window | None]) -> None:
        self.lows = lows
        self.fields: list[tuple[int, int]] = []
        self.guards = self.over = self.under = self.least = self.most = shift = 0
        for low, extent, window in zip(lows, shape, windows, strict=True):
            first, last = (0, extent - 1) if window is None else (window[0] - low, window[1] - low)
            first, last = min(max(first, 0), extent), max(min(last, extent - 1), -1)
            guard = 1 << extent.bit_length()
            self.fields.append((shift, guard - 1))
            self.guards |= guard << shift
            self.over |= (guard - 1 - last) << shift
            self.under |= (guard - first) << shift
            self.least += first << shift
            self.most += last << shift
            shift += guard.bit_length()
        self.strides = tuple([1 << shift for shift, _ in self.fields])

    def encode(self, keys: Sequence[Exponents], lows: Exponents) -> list[int]:
        """The codes of keys, counted from `lows`."""
        return poly.flat_indexes(keys, len(keys), lows, self.strides)

    def decode(self, codes: Sequence[int]) -> Iterable[Exponents]:
        """The keys of codes."""
        if not self.fields:
            return [()] * len(codes)
        columns = [
            [(code >> shift & mask) + low for code in codes]
            for (shift, mask), low in zip(self.fields, self.lows, strict=True)
        ]
        return zip(*columns, strict=True)


def schoolbook(a: Terms, b: Terms, axes: Axes, times: Callable[[Big, Big], Big] = mul) -> Terms:
    """The product a × b, truncated to the axes. `times` multiplies two coefficients.

    >>> schoolbook({(0,): 1, (50,): 2}, {(0,): 3, (50,): 4}, [poly.Axis(0, 60)])
    {(0,): 3, (50,): 10}
    """
    if not a or not b:
        return {}
    joins = [axis.join for axis in axes if axis.join]
    if not joins and len(a) * len(b) <= TINY_PRODUCT:
        pairs = [(tuple(map(add, i, j)), times(x, y)) for i, x in a.items() for j, y in b.items()]
        return poly.settled(poly.collected([pair for pair in pairs if pair[1]]), axes)
    if not joins:
        return poly.settled(_added(a, b, axes, times), axes)
    # Terms are grouped by their joined exponents, so that each pair of states is joined once.
    joined = [place for place, axis in enumerate(axes) if axis.join]
    added = [place for place, axis in enumerate(axes) if not axis.join]
    state_of, rest_of = picker(joined), picker(added)
    packing, coded_a, coded_b = _coded(
        list(map(rest_of, a)), list(map(rest_of, b)), [axes[place] for place in added]
    )
    rows_b = poly.grouped_pairs(map(state_of, b), coded_b, b.values())
    highs = [axes[place].high for place in joined]
    sums: dict[Exponents, dict[int, Big]] = {}
    for state_a, row_a in poly.grouped_pairs(map(state_of, a), coded_a, a.values()).items():
        for state_b, row_b in rows_b.items():
            state = tuple([f(x, y) for f, x, y in zip(joins, state_a, state_b, strict=True)])
            if all(map(le, state, highs)):
                _accumulate(sums.setdefault(state, {}), row_a, row_b, packing, times)
    restore = poly.widener(joined + added, len(axes))
    terms = {
        restore(state + rest): value
        for state, row in sums.items()
        for rest, value in zip(packing.decode(list(row)), row.values(), strict=True)
        if value
    }
    return poly.settled(terms, axes)


def _added(a: Terms, b: Terms, axes: Axes, times: Callable[[Big, Big], Big]) -> Terms:
    """The product when no variable is joined. Cycles are left for the caller to settle."""
    packing, coded_a, coded_b = _coded(list(a), list(b), axes)
    sums: dict[int, Big] = {}
    row_a = list(zip(coded_a, a.values(), strict=True))
    _accumulate(sums, row_a, list(zip(coded_b, b.values(), strict=True)), packing, times)
    return {k: v for k, v in zip(packing.decode(list(sums)), sums.values(), strict=True) if v}


def _coded(
    a: list[Exponents], b: list[Exponents], axes: Axes
) -> tuple[MonomialPacking, list[int], list[int]]:
    """A packing with room for the product, and the codes of both operands' keys in it."""
    (lows_a, shape_a), (lows_b, shape_b) = poly.box_around(a), poly.box_around(b)
    packing = MonomialPacking(
        tuple([x + y for x, y in zip(lows_a, lows_b, strict=True)]),
        tuple([x + y - 1 for x, y in zip(shape_a, shape_b, strict=True)]),
        [None if axis.cycle else (axis.low, axis.high) for axis in axes],
    )
    return packing, packing.encode(a, lows_a), packing.encode(b, lows_b)


def _accumulate(
    sums: dict[int, Big],
    a: PackedTerms,
    b: PackedTerms,
    packing: MonomialPacking,
    times: Callable[[Big, Big], Big],
) -> None:
    """Add into `sums` the product of each pair of terms that lands within the windows."""
    guards = packing.guards
    b.sort(key=itemgetter(0))
    codes = [code for code, _ in b]
    for code_a, x in a:
        over, under = code_a + packing.over, code_a + packing.under
        start = bisect_left(codes, packing.least - code_a)
        for code_b, y in b[start : bisect_right(codes, packing.most - code_a)]:
            if not (over + code_b) & guards and (under + code_b) & guards == guards:
                code = code_a + code_b
                if code in sums:
                    sums[code] += times(x, y)
                else:
                    sums[code] = times(x, y)
