"""The product of dense polynomials by Kronecker substitution.

Substituting a large power of two for x turns a polynomial into one integer, with a *slot* of bits
for each coefficient. GMP multiplies two such integers, and the slots of the result are the
coefficients of the product. In decimal, (1 + 2x)(3 + 4x) is 201 × 403 = 8|10|03.

A `Layout` says which variables are packed so. The others key a dictionary of packed integers, or
*rows*, which are multiplied pair by pair. `layouts.cheapest` chooses the layout.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from math import prod
from typing import NamedTuple

from gmpy2 import f_mod_2exp, pack, unpack

from genfunc.kernels import poly
from genfunc.kernels.integers import interruptible_product
from genfunc.kernels.interpolation import interpolated_product
from genfunc.kernels.poly import Axes, Axis, Big, Box, Exponents, Grid, Poly, Terms, picker
from genfunc.kernels.schoolbook import schoolbook


class Implied(NamedTuple):
    """A variable that the others determine: `scale` × its exponent − Σ factor × exponent is fixed.

    A deck's size, for one, is its lands plus its spells. The variable's exponent is replaced by
    that difference, which adds in a product as exponents do. So the product is right whether or not
    the relation holds; if it does, the difference has one value and the variable takes no room.
    """

    place: int
    scale: int
    factors: tuple[tuple[int, int], ...]
    """(place, factor), over plain variables that are not implied."""


class Layout(NamedTuple):
    """Which variables are packed into integers, outermost first; the rest key those integers."""

    packed: tuple[int, ...] = ()
    implied: tuple[Implied, ...] = ()
    evaluated: int | None = None
    """A variable to interpolate along instead. `packed` must then list all, and at least two."""


def multiply(a: Poly, b: Poly, axes: Axes, layout: Layout) -> Poly:
    """The product a × b, truncated to the axes. Every layout gives the same result.

    The empty layout is the schoolbook product. A joined variable cannot be packed.

    >>> a, b = Poly(1, {(0,): 1, (1,): 2}), Poly(1, {(0,): 3, (1,): 4})
    >>> multiply(a, b, [Axis(0, 1)], Layout(packed=(0,))).terms
    {(0,): mpz(3), (1,): mpz(10)}
    """
    rank = len(axes)
    if not a or not b:
        return Poly(rank, {})
    if not layout.packed:
        return Poly(rank, schoolbook(a.terms, b.terms, axes))
    if layout.packed == tuple(range(rank)):
        if layout.evaluated is None:
            whole = Poly(rank, _grid_product(a.grid, b.grid, axes))
        else:
            whole = Poly(rank, _sliced_product(a.grid, b.grid, axes, layout.evaluated))
        is_plain = all(axis.plain for axis in axes)
        return whole if is_plain else Poly(rank, poly.settled(whole.terms, axes))
    left = _sheared(a.terms, layout.implied)
    right = left if a is b else _sheared(b.terms, layout.implied)
    loose = list(axes)
    for relation in layout.implied:
        ends = [key[relation.place] for key in chain(left, right)]
        loose[relation.place] = Axis(2 * min(ends), 2 * max(ends))
    terms = _keyed_product(left, right, loose, layout.packed)
    return Poly(rank, poly.settled(_sheared(terms, layout.implied, undo=True), axes))


def _sheared(terms: Terms, implied: Sequence[Implied], undo: bool = False) -> Terms:
    """Replace each implied exponent by the difference in `Implied`; `undo` changes it back."""
    if not implied or not terms:
        return terms
    columns: list[Sequence[int]] = list(zip(*terms, strict=True))
    for place, scale, factors in implied:
        column = columns[place] if undo else [scale * e for e in columns[place]]
        for other, factor in factors:
            weight = factor if undo else -factor
            column = [e + weight * x for e, x in zip(column, columns[other], strict=True)]
        columns[place] = [e // scale for e in column] if undo else column
    return dict(zip(zip(*columns, strict=True), terms.values(), strict=True))


class _Frame:
    """Where each coefficient of a product lies in its packed integer.

    Every variable has room for the whole range of its exponents in the product, so no two
    coefficients share a slot. `lows` and `shape` are the box that the axes keep, and `skips` says
    how many exponents of each variable lie below it. A *layer* is the run of slots that share an
    exponent of the outermost variable.
    """

    def __init__(self, a: Box, b: Box, axes: Axes) -> None:
        full = [x + y - 1 for x, y in zip(a[1], b[1], strict=True)]
        self.strides = poly.strides_of(full)
        lows, shape, self.skips = [], [], []
        for x, y, extent, axis in zip(a[0], b[0], full, axes, strict=True):
            low, high = x + y, x + y + extent - 1
            if axis.cycle is None:
                low, high = max(low, axis.low), min(high, axis.high)
            lows.append(low)
            shape.append(max(high - low + 1, 0))
            self.skips.append(low - x - y)
        self.lows, self.shape = tuple(lows), tuple(shape)

    def width(self, layers_a: list[Big], layers_b: list[Big]) -> int:
        """The bits that a slot needs, from the sum of the coefficients in each operand's layers.

        Proof. A slot in layer n of the product is a sum of products of distinct pairs of terms,
        from layers i and j with i + j = n. No term is negative, so every slot up to the last layer
        kept is at most Σ layers_a[i] × layers_b[j] over i + j <= last. Later layers may overflow,
        but carries only move up, into slots that are never read. The operands' coefficients must
        fit too, and each is at most the sum of its layer.
        """
        last = self.skips[0] + self.shape[0] - 1
        below = list(accumulate(layers_b))
        bound = sum(
            [x * below[min(last - i, len(below) - 1)] for i, x in enumerate(layers_a[: last + 1])]
        )
        return int(max(bound, max(layers_a), max(layers_b)).bit_length())

    def read(self, packed: Big, width: int) -> Grid:
        """The kept cells of a packed product."""
        layer = self.strides[0]
        length = self.shape[0] * layer
        kept = f_mod_2exp(packed >> self.skips[0] * layer * width, length * width)
        slots = unpack(kept, width) if kept else []
        slots += [0] * (length - len(slots))
        if prod(self.shape) == length:
            return Grid(self.lows, self.shape, slots)
        first = sum([s * t for s, t in zip(self.skips[1:], self.strides[1:], strict=True)])
        run = self.shape[-1]
        cells: list[Big] = []
        for start in _row_starts(first, self.shape, self.strides):
            cells += slots[start : start + run]
        return Grid(self.lows, self.shape, cells)


def _row_starts(first: int, shape: Exponents, strides: Exponents) -> list[int]:
    """The first slot of each run of the innermost variable, in a box that starts at `first`."""
    starts = [first]
    for extent, stride in zip(shape[:-1], strides, strict=False):
        starts = [start + i * stride for start in starts for i in range(extent)]
    return starts


def _grid_product(a: Grid, b: Grid, axes: Axes) -> Grid | Terms:
    """The product with every variable packed: one multiplication."""
    frame = _Frame(a.box, b.box, axes)
    if 0 in frame.shape:
        return {}
    width = frame.width(_grid_layers(a), _grid_layers(b))
    left = pack(_spread(a, frame.strides), width)
    right = left if a is b else pack(_spread(b, frame.strides), width)
    return frame.read(interruptible_product(left, right), width)


def _sliced_product(a: Grid, b: Grid, axes: Axes, place: int) -> Grid | Terms:
    """The product by interpolation along `place`, with the other variables packed.

    The slots are sized for the product with that variable set to 1. Each coefficient there is the
    sum of the coefficients of all the slices, so it bounds each of them.
    """
    whole = _Frame(a.box, b.box, axes)
    if 0 in whole.shape:
        return {}
    slices_a, slices_b = poly.slices(a, place), poly.slices(b, place)
    frame = _Frame(slices_a[0].box, slices_b[0].box, [*axes[:place], *axes[place + 1 :]])
    width = frame.width(*[_grid_layers(poly.summed_over(grid, place)) for grid in (a, b)])
    left = [pack(_spread(part, frame.strides), width) for part in slices_a]
    right = left if a is b else [pack(_spread(part, frame.strides), width) for part in slices_b]
    kept = range(whole.skips[place], whole.skips[place] + whole.shape[place])
    parts = [frame.read(row, width) for row in interpolated_product(left, right, kept)]
    return poly.stacked(parts, place, whole.lows[place])


def _grid_layers(grid: Grid) -> list[Big]:
    size = len(grid.cells) // grid.shape[0]
    if size == 1:
        return grid.cells
    return [sum(filter(None, grid.cells[i : i + size])) for i in range(0, len(grid.cells), size)]


def _spread(grid: Grid, strides: Exponents) -> list[Big]:
    """The grid's cells at the product's strides, with zeros in the gaps."""
    if len(grid.cells) == grid.shape[0] * strides[0]:
        return grid.cells
    slots: list[Big] = [0] * (grid.shape[0] * strides[0])
    run = grid.shape[-1]
    for row, start in enumerate(_row_starts(0, grid.shape, strides)):
        slots[start : start + run] = grid.cells[row * run : (row + 1) * run]
    return slots


def _keyed_product(a: Terms, b: Terms, axes: Axes, packed: Sequence[int]) -> Terms:
    """The product with some variables packed into rows, which the others key.

    The slots are sized from layers summed over all the rows, so the bound covers the sum of every
    pair of rows that lands on one key.
    """
    keyed = [place for place in range(len(axes)) if place not in packed]
    outer, inner = picker(keyed), picker(packed)
    box_a, box_b = poly.box_around(map(inner, a)), poly.box_around(map(inner, b))
    frame = _Frame(box_a, box_b, [axes[place] for place in packed])
    if 0 in frame.shape:
        return {}
    width = frame.width(_layers(a, packed[0], box_a), _layers(b, packed[0], box_b))

    def rows(terms: Terms, lows: Exponents, shape: Exponents) -> Terms:
        length = shape[0] * frame.strides[0]
        parts = poly.grouped(map(outer, terms), map(inner, terms), terms.values())
        return {
            key: pack(poly.scatter(part, lows, frame.strides, length), width)
            for key, part in parts.items()
        }

    left = rows(a, *box_a)
    right = left if a is b else rows(b, *box_b)
    products = schoolbook(left, right, [axes[place] for place in keyed], interruptible_product)
    restore = poly.widener([*keyed, *packed], len(axes))
    return {
        restore(key + cell): value
        for key, row in products.items()
        for cell, value in Poly(len(packed), frame.read(row, width)).terms.items()
    }


def _layers(terms: Terms, place: int, box: Box) -> list[Big]:
    low, sums = box[0][0], [0] * box[1][0]
    for key, value in terms.items():
        sums[key[place] - low] += value
    return sums
