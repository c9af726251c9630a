"""Bounds on the powers that a series would have if nothing were cut.

Setting a marker to 1 adds up all its powers, so it is right only if none was cut. The kept terms
cannot show that: 1 + x²⁰ looks like 1. These bounds follow a series through every operation.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.kernels.poly import Terms
from genfunc.values import Number


class DegreeBound(NamedTuple):
    """In every term, a marker's power is at most `base` + `slope` × the others' total degree.

    In 1/(1 − xy), the bound on y has base 0 and slope 1. A polynomial's bounds have slope 0.
    """

    base: Number
    slope: Number = 0


ABSENT = DegreeBound(0)
"""The bound on a marker that the series does not depend on."""

DegreeBounds = tuple[DegreeBound | None, ...]
"""The bound on each marker, or None where none is known."""


def of_sum(a: DegreeBounds, b: DegreeBounds) -> DegreeBounds:
    return tuple(
        p and q and DegreeBound(max(p.base, q.base), max(p.slope, q.slope))
        for p, q in zip(a, b, strict=True)
    )


def of_product(a: DegreeBounds, b: DegreeBounds) -> DegreeBounds:
    return tuple(
        p and q and DegreeBound(p.base + q.base, max(p.slope, q.slope))
        for p, q in zip(a, b, strict=True)
    )


def of_power(bounds: DegreeBounds, exponent: int) -> DegreeBounds:
    """The bounds on every power up to this one."""
    return tuple(each and DegreeBound(max(each.base, 0) * exponent, each.slope) for each in bounds)


def lowered(bounds: DegreeBounds, by: Sequence[int]) -> DegreeBounds:
    """The bounds once these exponents are taken from those of every term."""

    def lower(bound: DegreeBound, own: int) -> DegreeBound:
        base = bound.base + bound.slope * (sum(by) - own) - own
        return DegreeBound(base, bound.slope) if bound.slope or base > 0 else ABSENT

    return tuple(each and lower(each, own) for each, own in zip(bounds, by, strict=True))


def forgotten(bounds: DegreeBounds) -> DegreeBounds:
    """Only which markers are absent."""
    return tuple(ABSENT if each == ABSENT else None for each in bounds)


def is_polynomial_within(bound: DegreeBound | None, high: int) -> bool:
    """Whether no term at all has a power of the marker above `high`."""
    return bound is not None and not bound.slope and bound.base <= high


def is_uncut(bounds: DegreeBounds, highs: Sequence[int], place: int) -> bool:
    """Whether a marker has all its powers, beside the powers that are kept of the others."""
    bound = bounds[place]
    others = sum([high for at, high in enumerate(highs) if at != place and bounds[at] != ABSENT])
    return bound is not None and bound.base + bound.slope * others < highs[place] + 1


def powers_lacking(bounds: DegreeBounds, highs: Sequence[int], place: int, most: int) -> int | None:
    """How many more powers of the others would keep all terms with a marker's power up to `most`.

    None if no number would. A bound with a slope counts on the others, so only one may have one.
    """
    others = {at: bound for at, bound in enumerate(bounds) if at != place and bound}
    level = [bound.base for bound in others.values() if not bound.slope]
    if len(others) < len(bounds) - 1 or len(level) < len(others) - 1:
        return None
    tops = {at: int(each.base + each.slope * (most + sum(level))) for at, each in others.items()}
    return max([0, *(top - highs[at] for at, top in tops.items())])


def of_function(terms: Terms, bounds: DegreeBounds, highs: Sequence[int]) -> DegreeBounds:
    """The bounds on a sum of any powers of the series, such as its reciprocal or exponential."""
    return tuple(_of_powers(terms, bounds, highs, place) for place in range(len(highs)))


def _of_powers(
    terms: Terms, bounds: DegreeBounds, highs: Sequence[int], place: int
) -> DegreeBound | None:
    """A bound with base 0 holds for every power of a series if it holds for the series."""
    bound = bounds[place]
    if bound is None or bound.base <= 0:
        return bound and DegreeBound(0, bound.slope)
    shares = {(key[place], sum(key) - key[place]) for key in terms if key[place]}
    if not is_uncut(bounds, highs, place) or any(not others for _, others in shares):
        return None
    slopes = [Fraction(own, others) for own, others in shares]
    # A term that is not kept is past the highest power of some other marker.
    slopes += [
        bound.slope + Fraction(bound.base) / (high + 1)
        for at, high in enumerate(highs)
        if at != place and not is_polynomial_within(bounds[at], high)
    ]
    return DegreeBound(0, max(slopes, default=0))
