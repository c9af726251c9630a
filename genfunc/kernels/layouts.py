"""Choosing how to multiply two polynomials: which variables to pack, and which are implied.

`cheapest` compares the schoolbook product, Kronecker substitution over various sets of variables,
and interpolation, by the estimates in `costs`. The planner calls it with bounds, before any
polynomial exists; `measured_layout` calls it with the sizes of polynomials that are at hand.

`echelon` and `implied_by` find the variables that are linear functions of others, which need no
room when packed. If every term has z = x + y:

>>> implied_by(echelon([[1, 0, 1], [0, 1, 1]], places=[0, 1, 2]), places=[0, 1, 2])
(Implied(place=2, scale=1, factors=((0, 1), (1, 1))),)
"""

from collections.abc import Sequence
from math import gcd, lcm, prod

from genfunc.kernels.costs import (
    MOST_POINTS,
    SMALL_PRODUCT,
    WORTH_PLANNING,
    Cost,
    Operand,
    interpolation_cost,
    kronecker_cost,
    schoolbook_cost,
)
from genfunc.kernels.kronecker import Implied, Layout
from genfunc.kernels.poly import Axes, Poly, box_around

Vector = list[int]


def echelon(vectors: list[Vector], places: Sequence[int]) -> list[tuple[int, Vector]]:
    """The reduced row echelon form, in integers, as (pivot, row). Early `places` pivot first."""
    basis: list[tuple[int, Vector]] = []
    for place in places:
        pivot = next((vector for vector in vectors if vector[place]), None)
        if pivot is not None:
            vectors = [_cleared(v, pivot, place) for v in vectors if v is not pivot]
            basis = [(own, _cleared(v, pivot, place)) for own, v in basis] + [(place, pivot)]
    return basis


def _cleared(vector: Vector, pivot: Vector, place: int) -> Vector:
    """A combination of the vector and the pivot's row that is 0 at `place`."""
    if not vector[place]:
        return vector
    mixed = [x * pivot[place] - y * vector[place] for x, y in zip(vector, pivot, strict=True)]
    common = gcd(*mixed)
    return [x // common for x in mixed] if common > 1 else mixed


def implied_by(basis: list[tuple[int, Vector]], places: Sequence[int]) -> tuple[Implied, ...]:
    """How each of the places that is no pivot follows from the pivots."""
    pivots = {place for place, _ in basis}
    relations = []
    for place in places:
        if place not in pivots:
            used = [(pivot, vector) for pivot, vector in basis if vector[place]]
            scale = lcm(*[vector[pivot] for pivot, vector in used])
            factors = tuple([(pivot, scale * v[place] // v[pivot]) for pivot, v in used])
            relations.append(Implied(place, scale, factors))
    return tuple(relations)


def cheapest(
    a: Operand, b: Operand, result: Operand, free: list[int], implied: tuple[Implied, ...]
) -> tuple[Layout, Cost]:
    """The cheapest layout and its cost. `free` are the places that are neither joined nor implied.

    Packing a variable about doubles the length of the integers, which pays less the shorter the
    variable is. So the candidates pack the longest variable, the longest two, and so on up to six.
    """
    best = Layout(), schoolbook_cost(a, b, result)
    if a.terms * b.terms <= SMALL_PRODUCT:
        return best
    order = sorted(free, key=lambda place: min(a.extents[place], b.extents[place]))
    for count in range(max(len(order) - 6, 0), len(order)):
        packed = sorted(order[count:])
        rows_a, rows_b, rows = (
            min(x.terms, x.states * prod([x.extents[place] for place in order[:count]]))
            for x in (a, b, result)
        )
        cost = kronecker_cost(a, b, result, packed, (rows_a, rows_b, rows))
        if cost.work < best[1].work:
            best = Layout(tuple(packed), implied), cost
    if len(free) == len(a.extents) > 1 and best[1].work > WORTH_PLANNING:
        for place in free:
            if 1 < a.extents[place] + b.extents[place] - 1 <= MOST_POINTS:
                cost = interpolation_cost(a, b, result, place)
                if cost.work < best[1].work:
                    best = Layout(tuple(free), (), place), cost
    return best


def measured_layout(a: Poly, b: Poly, axes: Axes, implied: tuple[Implied, ...] = ()) -> Layout:
    """The best way to multiply two polynomials that are at hand. All axes are plain."""
    if len(a.terms) * len(b.terms) <= SMALL_PRODUCT:
        return Layout()
    left, right = measured(a), measured(b)
    skipped = {relation.place for relation in implied}
    free = [place for place in range(len(axes)) if place not in skipped]
    return cheapest(left, right, product_of(left, right, axes, free), free, implied)[0]


def measured(poly: Poly) -> Operand:
    """The size of a polynomial that is not 0."""
    extents = tuple([float(min(extent, 10**100)) for extent in box_around(poly.terms)[1]])
    return Operand(len(poly.terms), max(poly.terms.values()).bit_length(), extents, 1)


def product_of(a: Operand, b: Operand, axes: Axes, free: list[int]) -> Operand:
    """Upper bounds on the size of a product whose axes are all plain."""
    extents = tuple(
        min(x + y - 1, axis.high - axis.low + 1)
        for x, y, axis in zip(a.extents, b.extents, axes, strict=True)
    )
    terms = min(a.terms * b.terms, prod([extents[place] for place in free]))
    return Operand(terms, a.bits + b.bits + 32, extents, 1)
