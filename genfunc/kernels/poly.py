"""Polynomials in several variables, as every kernel takes and returns them.

A variable is known by its *place* in a *key*, the tuple of a term's exponents. A polynomial is held
sparsely as `Terms`, densely as a `Grid`, or both. `Poly` makes each form when it is first asked
for, so that a run of dense products never builds a dictionary. Here is 3 + 5xy:

>>> Poly(2, {(0, 0): 3, (1, 1): 5}).grid
Grid(lows=(0, 0), shape=(2, 2), cells=[3, 0, 0, 5])

Coefficients are never negative, which the proofs of slot width rely on. Exponents may be. Every
product is truncated: an `Axis` for each variable says which exponents to keep.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, product
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

Big = Any
"""An `int` or a gmpy2 `mpz`, which has no type stubs."""

Exponents = tuple[int, ...]
"""A term's key: the exponent of each variable."""

Terms = dict[Exponents, Big]
"""Coefficients by key. None of them is 0."""

PackedTerms = list[tuple[int, Big]]
"""Terms as (offset, coefficient), where one integer stands for the exponents."""

Window = tuple[int, int]
"""The lowest and the highest exponent that are wanted."""

Box = tuple[Exponents, Exponents]
"""Each variable's lowest exponent, and each one's *extent*: how many exponents it spans."""


class Axis(NamedTuple):
    """How one variable's exponents combine in a product, and the range of them that is kept.

    A *plain* variable's exponents add. With a `cycle` they add and are then *settled*, or reduced,
    so that "3 or more" or "odd" needs only a few exponents. A *joined* variable's exponents are
    states, such as the largest rank so far, and combine by `join`.

    >>> Axis(0, 3, cycle=(3, 1)).settle(7), Axis(0, 1, cycle=(0, 2)).settle(7)
    (3, 1)
    """

    low: int
    high: int
    cycle: tuple[int, int] | None = None
    """(start, period): exponents from `start` on repeat. (k, 1) saturates at k; (0, m) wraps."""
    join: Callable[[int, int], int] | None = None
    """Combines two exponents in place of addition: a maximum or a union."""

    @property
    def plain(self) -> bool:
        """Whether exponents simply add."""
        return self.cycle is None and self.join is None

    def settle(self, exponent: int) -> int:
        """The exponent, reduced by the cycle if there is one."""
        if self.cycle is None or 0 <= exponent < self.cycle[0]:
            return exponent
        start, period = self.cycle
        return start + (exponent - start) % period


Axes = Sequence[Axis]


class Grid(NamedTuple):
    """Every coefficient in a box, the last variable running fastest."""

    lows: Exponents
    shape: Exponents
    cells: list[Big]

    @property
    def box(self) -> Box:
        """The box that the cells fill."""
        return self.lows, self.shape


class Poly:
    """A polynomial in `rank` variables. It is never changed."""

    __slots__ = ("_grid", "_terms", "rank")

    def __init__(self, rank: int, form: Terms | Grid) -> None:
        self.rank = rank
        self._terms = None if isinstance(form, Grid) else form
        self._grid = form if isinstance(form, Grid) else None

    def __bool__(self) -> bool:
        return bool(self._terms) if self._grid is None else any(self._grid.cells)

    @property
    def terms(self) -> Terms:
        """The coefficients that are not 0."""
        if self._terms is None:
            lows, shape, cells = self.grid
            keys = product(*[range(low, low + n) for low, n in zip(lows, shape, strict=True)])
            self._terms = dict(compress(zip(keys, cells, strict=True), cells))
        return self._terms

    @property
    def grid(self) -> Grid:
        """The coefficients in the smallest box around the terms. The polynomial must not be 0."""
        if self._grid is None:
            lows, shape = box_around(self.terms)
            cells = scatter(self.terms, lows, strides_of(shape), prod(shape))
            self._grid = Grid(lows, shape, cells)
        return self._grid

    @property
    def dense(self) -> bool:
        """Whether the grid is at hand."""
        return self._grid is not None

    def widened(self, places: Sequence[int], rank: int) -> "Poly":
        """The same polynomial in `rank` variables, with its own at the ascending `places`."""
        if rank == self.rank:
            return self
        spread = widener(places, rank)
        if self._grid is not None:
            lows, shape, cells = self._grid
            return Poly(rank, Grid(spread((*lows, 0)), spread((*shape, 1)), cells))
        return Poly(rank, {spread((*key, 0)): value for key, value in self.terms.items()})


def picker(places: Sequence[int]) -> Callable[[Exponents], Exponents]:
    """A function that takes these places of a key."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def widener(places: Sequence[int], rank: int) -> Callable[[Exponents], Exponents]:
    """A function that moves a key's elements to `places`, in a key of length `rank`.

    If that leaves places empty, the key ends with one more element, which fills them.

    >>> widener([0, 2], 4)((7, 8, 0))
    (7, 0, 8, 0)
    """
    source = [len(places)] * rank
    for own, place in enumerate(places):
        source[place] = own
    return picker(source)


def box_around(keys: Iterable[Exponents]) -> Box:
    """The lowest exponents and the shape of the smallest box that holds the keys."""
    columns = list(zip(*keys, strict=True))
    lows = tuple(map(min, columns))
    return lows, tuple([max(c) - low + 1 for c, low in zip(columns, lows, strict=True)])


def strides_of(shape: Sequence[int]) -> Exponents:
    """How far apart neighbours along each variable are in a flat list."""
    strides, step = [], 1
    for extent in reversed(shape):
        strides.append(step)
        step *= extent
    return tuple(reversed(strides))


def flat_indexes(
    keys: Iterable[Exponents], count: int, lows: Exponents, strides: Exponents
) -> list[int]:
    """The place of each of `count` keys in a flat list."""
    indexes = [-sum([low * stride for low, stride in zip(lows, strides, strict=True)])] * count
    for column, stride in zip(zip(*keys, strict=True), strides, strict=False):
        indexes = [i + exponent * stride for i, exponent in zip(indexes, column, strict=True)]
    return indexes


def scatter(terms: Terms, lows: Exponents, strides: Exponents, length: int) -> list[Big]:
    """The coefficients as a flat list."""
    cells: list[Big] = [0] * length
    indexes = flat_indexes(terms, len(terms), lows, strides)
    for index, value in zip(indexes, terms.values(), strict=True):
        cells[index] = value
    return cells


def slices(grid: Grid, place: int) -> list[Grid]:
    """The grid of the other variables, for each exponent of one."""
    lows, shape, cells = grid
    inner = prod(shape[place + 1 :])
    block = shape[place] * inner
    box = lows[:place] + lows[place + 1 :], shape[:place] + shape[place + 1 :]
    if inner == 1:
        return [Grid(*box, cells[first::block]) for first in range(block)]
    starts = [range(first, len(cells), block) for first in range(0, block, inner)]
    return [Grid(*box, [c for at in each for c in cells[at : at + inner]]) for each in starts]


def stacked(parts: list[Grid], place: int, low: int) -> Grid:
    """The inverse of `slices`: the parts become the exponents from `low` on, at `place`."""
    lows, shape, _ = parts[0]
    inner = prod(shape[place:])
    if inner == 1:
        cells = list(chain.from_iterable(zip(*[part.cells for part in parts], strict=True)))
    else:
        starts = range(0, len(parts[0].cells), inner)
        cells = [cell for at in starts for part in parts for cell in part.cells[at : at + inner]]
    return Grid(
        (*lows[:place], low, *lows[place:]), (*shape[:place], len(parts), *shape[place:]), cells
    )


def summed_over(grid: Grid, place: int) -> Grid:
    """The grid of the other variables, with the one at `place` set to 1."""
    lows, shape, cells = grid
    inner = prod(shape[place + 1 :])
    block = shape[place] * inner
    starts = range(0, len(cells), block)
    sums = [sum(cells[start + i : start + block : inner]) for start in starts for i in range(inner)]
    return Grid(lows[:place] + lows[place + 1 :], shape[:place] + shape[place + 1 :], sums)


def settled(terms: Terms, axes: Axes) -> Terms:
    """The terms with each exponent reduced by its axis's cycle, and truncated to the axes."""
    if not terms or not axes:
        return terms
    columns = list(zip(*terms, strict=True))
    cycled = False
    kept: list[bool] | None = None
    for place, axis in enumerate(axes):
        column, low, high = columns[place], axis.low, axis.high
        if axis.cycle is not None and (min(column) < 0 or max(column) >= sum(axis.cycle)):
            stands_for = {exponent: axis.settle(exponent) for exponent in set(column)}
            column = columns[place] = tuple(map(stands_for.__getitem__, column))
            cycled = True
        if min(column) < low or max(column) > high:
            before = kept or [True] * len(column)
            kept = [ok and low <= e <= high for ok, e in zip(before, column, strict=True)]
    if not cycled:
        return terms if kept is None else dict(compress(terms.items(), kept))
    items = zip(zip(*columns, strict=True), terms.values(), strict=True)
    return collected(items if kept is None else compress(items, kept))


def collected(items: Iterable[tuple[Exponents, Big]]) -> Terms:
    """Like terms added up."""
    terms: Terms = {}
    for key, value in items:
        terms[key] = terms[key] + value if key in terms else value
    return terms


def grouped(
    outer: Iterable[Exponents], inner: Iterable[Exponents], values: Iterable[Big]
) -> dict[Exponents, Terms]:
    """Terms in the inner variables, for each key of the outer ones."""
    groups: dict[Exponents, Terms] = {}
    for group, key, value in zip(outer, inner, values, strict=True):
        if group in groups:
            groups[group][key] = value
        else:
            groups[group] = {key: value}
    return groups


def grouped_pairs(
    keys: Iterable[Exponents], offsets: Iterable[int], values: Iterable[Big]
) -> dict[Exponents, PackedTerms]:
    """The (offset, value) pairs that go with each key."""
    groups: dict[Exponents, PackedTerms] = {}
    for key, offset, value in zip(keys, offsets, values, strict=True):
        groups.setdefault(key, []).append((offset, value))
    return groups
