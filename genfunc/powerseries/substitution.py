"""Putting series in place of markers, and finding how much of the result is still right.

If x is kept up to xʰ and g takes its place, what was cut becomes a multiple of gʰ⁺¹. The result is
kept only as far as that power is 0. If g has a constant term, no power of it is 0, so then nothing
may have been cut.
"""

from collections.abc import Mapping, Sequence
from math import prod

from genfunc.kernels.poly import Exponents, Terms, collected, grouped, picker
from genfunc.powerseries import degrees, signed, truncated
from genfunc.powerseries.degrees import ABSENT, DegreeBounds
from genfunc.powerseries.signed import WorkAllowance
from genfunc.powerseries.truncated import TooFewPowers, Truncated


def substituted(
    outer: Truncated, names: Sequence[str], values: Sequence[Truncated], allowance: WorkAllowance
) -> Truncated:
    """The series with a value in place of each of its markers, all at once.

    The values are in the same markers and have the same `highs`.
    """
    highs = values[0].highs
    # A bound with a slope counts on the other markers' being cut, so only one may be relied on.
    may_rely = True
    for place in sorted(range(len(values)), key=lambda place: not values[place].constant):
        value, high = values[place].cut(highs), outer.highs[place]
        if degrees.is_polynomial_within(outer.bounds[place], high):
            continue
        shorter = None if value.constant else _where_power_vanishes(value.terms, high + 1, highs)
        if shorter == highs:
            continue
        if may_rely and degrees.is_uncut(outer.bounds, outer.highs, place):
            may_rely = False
        elif shorter is None:
            raise TooFewPowers(
                f"a value with a constant term needs every power of {names[place]}, and some may "
                "have been cut"
            )
        else:
            highs = shorter
    terms = _composed(outer.terms, [value.cut(highs).terms for value in values], highs, allowance)
    return Truncated(terms, highs, _bounds(outer.bounds, values))


def _where_power_vanishes(terms: Terms, exponent: int, highs: Exponents) -> Exponents:
    """The most of `highs` within which this power of a series with no constant term is 0.

    A *cover* gives some markers a step each, such that every term has a step of one of them. A
    power is 0 if it has more factors than there is room for steps.
    """
    tightest: dict[int, int] = {}
    for key in terms:
        _, place = min((highs[place] // n, place) for place, n in enumerate(key) if n)
        tightest[place] = min(key[place], tightest.get(place, key[place]))
    covers = [{place: low} for place, low in enumerate(signed.corner_of(terms)) if low]

    def within(cover: Mapping[int, int]) -> Exponents:
        room = [highs[place] // step for place, step in cover.items()]
        steps = truncated.water_level(room, exponent - 1)
        return tuple(
            min(high, (steps + 1) * cover[place] - 1) if place in cover else high
            for place, high in enumerate(highs)
        )

    return max(map(within, [*covers, tightest]), key=lambda box: prod([n + 1 for n in box]))


def _bounds(outer: DegreeBounds, values: Sequence[Truncated]) -> DegreeBounds:
    found: DegreeBounds = (ABSENT,) * len(values[0].highs)
    for bound, value in zip(outer, values, strict=True):
        if bound is None or bound.slope:
            own = degrees.forgotten(value.bounds)
        else:
            own = degrees.of_power(value.bounds, int(bound.base))
        found = found if bound == ABSENT else degrees.of_product(found, own)
    return found


def _composed(
    terms: Terms, values: Sequence[Terms], highs: Exponents, allowance: WorkAllowance
) -> Terms:
    """The polynomial at the values, by Horner's rule in each value that has several terms."""
    place = next((place for place, value in enumerate(values) if len(value) > 1), None)
    if place is None:
        return _at_monomials(terms, values, highs, allowance)
    value, others = values[place], [*values[:place], *values[place + 1 :]]
    pick = picker([at for at in range(len(values)) if at != place])
    parts = grouped([(key[place],) for key in terms], map(pick, terms), terms.values())
    powers = sorted({0, *(power for (power,) in parts)}, reverse=True)
    corner = signed.corner_of(value)
    found: Terms = {}
    for above, power in zip([powers[0], *powers], powers, strict=False):
        # What is found so far has yet to be multiplied by value^power, so less of it is needed.
        room = tuple([high - power * low for high, low in zip(highs, corner, strict=True)])
        if min(room) >= 0:
            if found:
                step = signed.power(signed.cut(value, room), above - power, room, allowance)
                found = signed.product(found, step, room, allowance)
            found = signed.total(found, _composed(parts.get((power,), {}), others, room, allowance))
    return found


def _at_monomials(
    terms: Terms, values: Sequence[Terms], highs: Exponents, allowance: WorkAllowance
) -> Terms:
    """The polynomial at values of at most one term each, which send each term to one term."""
    allowance.spend(len(terms) * (1 + len(values)))
    moved = []
    held = 0.0
    for key, coefficient in terms.items():
        factors = [(n, value) for n, value in zip(key, values, strict=True) if n]
        if not all(value for _, value in factors):
            continue
        steps = [(n, *term) for n, value in factors for term in value.items()]
        new = tuple([sum([n * step[at] for n, step, _ in steps]) for at in range(len(highs))])
        if all(n <= high for n, high in zip(new, highs, strict=True)):
            scale = prod([signed.number_power(each, n, allowance) for n, _, each in steps])
            held += (scale.numerator.bit_length() + scale.denominator.bit_length()) / 8
            allowance.foresee(0, held)
            moved.append((new, coefficient * scale))
    return {key: value for key, value in collected(moved).items() if value}
