"""A series together with how much of it is known, and the operations that keep track of that.

Every coefficient up to a result's `highs` is right, whatever was cut from the operands. Markers are
known here by their places, and the operands of an operation have the same ones. An operation that
has no power series for its result raises `Unreadable`, with a clause that says why.
"""

from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from operator import add
from typing import NamedTuple

from genfunc.expressions.trees import Unreadable
from genfunc.kernels import costs
from genfunc.kernels.integers import iroot, mpz
from genfunc.kernels.poly import Big, Exponents, Terms, collected, picker
from genfunc.powerseries import degrees, elementary, signed
from genfunc.powerseries.degrees import ABSENT, DegreeBound, DegreeBounds
from genfunc.powerseries.signed import WorkAllowance, ratio
from genfunc.values import Number

_NO_QUOTIENT = "a quotient in it is no power series, as it would have negative powers"
_NO_ROOT = "a root in it is no power series, as it would have fractional powers"


class TooFewPowers(Unreadable):
    """An operand was cut too early to tell the result."""

    def __init__(self, reason: str, more: int = 1) -> None:
        super().__init__(reason)
        self.more = more
        """A guess at how many more powers are needed."""


class Truncated(NamedTuple):
    """The terms up to the highest power that is known of each marker, and bounds on the rest."""

    terms: Terms
    highs: tuple[int, ...]
    bounds: DegreeBounds
    factor: Exponents | None = None
    """A product of markers that is known to divide every term, whether it is kept or cut."""

    @property
    def constant(self) -> Big:
        """The constant term."""
        return self.terms.get((0,) * len(self.highs), 0)

    def cut(self, highs: Sequence[int]) -> "Truncated":
        """The series with no more than these powers kept."""
        lower = tuple(map(min, self.highs, highs))
        if lower == self.highs:
            return self
        return self._replace(terms=signed.cut(self.terms, lower), highs=lower)

    def rearranged(self, places: Sequence[int | None], highs: Sequence[int]) -> "Truncated":
        """The series in the markers that are now at these places, cut to `highs`.

        None is a new marker. A marker that is left out must be absent.
        """
        sources = [len(self.highs) if place is None else place for place in places]
        if sources == list(range(len(self.highs))):
            return self.cut(highs)
        pick = picker(sources)
        return Truncated(
            {pick((*key, 0)): value for key, value in self.terms.items()},
            pick((*self.highs, max(highs, default=0))),
            tuple([ABSENT if place is None else self.bounds[place] for place in places]),
            self.factor and pick((*self.factor, 0)),
        ).cut(highs)


def number(value: Number, highs: Sequence[int]) -> Truncated:
    """A constant."""
    terms = {(0,) * len(highs): ratio(value.numerator, value.denominator)} if value else {}
    return Truncated(terms, tuple(highs), (ABSENT,) * len(highs))


def monomial(key: Exponents, highs: Sequence[int]) -> Truncated:
    """A product of markers."""
    terms = signed.cut({key: mpz(1)}, highs)
    return Truncated(terms, tuple(highs), tuple(map(DegreeBound, key)), key)


def marker(place: int, highs: Sequence[int]) -> Truncated:
    """One marker."""
    return monomial(tuple([int(at == place) for at in range(len(highs))]), highs)


def negated(a: Truncated) -> Truncated:
    return a._replace(terms=signed.negated(a.terms))


def total(a: Truncated, b: Truncated, allowance: WorkAllowance) -> Truncated:
    a, b = a.cut(b.highs), b.cut(a.highs)
    allowance.spend(len(a.terms) + len(b.terms))
    bounds, factor = degrees.of_sum(a.bounds, b.bounds), tuple(map(min, _factor(a), _factor(b)))
    return Truncated(signed.total(a.terms, b.terms), a.highs, bounds, factor)


def product(a: Truncated, b: Truncated, allowance: WorkAllowance) -> Truncated:
    a, b = a.cut(b.highs), b.cut(a.highs)
    terms = signed.product(a.terms, b.terms, a.highs, allowance)
    factor = tuple(map(add, _factor(a), _factor(b)))
    return Truncated(terms, a.highs, degrees.of_product(a.bounds, b.bounds), factor)


def _factor(a: Truncated) -> Exponents:
    return a.factor or (0,) * len(a.highs)


def quotient(a: Truncated, b: Truncated, allowance: WorkAllowance) -> Truncated:
    """a / b. The lowest powers of b are cancelled first, and so many powers are lost."""
    a, b = a.cut(b.highs), b.cut(a.highs)
    corner = lowest_powers(b, "it divides by")
    if corner not in b.terms:
        return _long_division(a, b, allowance)
    if any(low < own for low, own in zip(signed.corner_of(a.terms), corner, strict=False)):
        raise Unreadable(_NO_QUOTIENT)
    _require_factor(b, corner, "it divides by")
    # Cut terms of a that b does not divide would change no coefficient that is kept. So a is not
    # refused where no number of powers could rule them out, as in (F(x, y) − F(0, y)) / x.
    if _powers_lacking(a, corner):
        _require_factor(a, corner, "it divides")
    a, b = _lowered(a, corner), _lowered(b, corner)
    terms = elementary.quotient(a.terms, b.terms, a.highs, allowance)
    bounds = degrees.of_product(a.bounds, _function_of(b, terms).bounds)
    return Truncated(terms, a.highs, bounds, a.factor)


def _powers_lacking(a: Truncated, corner: Exponents) -> int | None:
    """How many more powers would show every term that this product of markers does not divide."""
    lacking = [
        degrees.powers_lacking(a.bounds, a.highs, place, low - 1)
        for place, (low, known) in enumerate(zip(corner, _factor(a), strict=True))
        if low > known
    ]
    return None if None in lacking else max(filter(None, lacking), default=0)


def _require_factor(a: Truncated, corner: Exponents, use: str) -> None:
    """Refuse a series such as x + y with no y kept, which only looks like a multiple of x."""
    more = _powers_lacking(a, corner)
    if more is None:
        raise Unreadable(f"{use} a series whose lowest terms are not known, as some are always cut")
    if more:
        raise TooFewPowers(f"{use} a series whose lowest terms may have been cut", more)


def lowest_powers(a: Truncated, use: str) -> Exponents:
    """The lowest power of each marker, in a series that must not be 0."""
    if a.terms:
        return signed.corner_of(a.terms)
    if all(map(degrees.is_polynomial_within, a.bounds, a.highs)):
        raise Unreadable(f"{use} zero")
    cut_off = [int(b.base) - high for b, high in zip(a.bounds, a.highs, strict=True) if b]
    raise TooFewPowers(f"{use} a series that is 0 as far as it is kept", max([1, *cut_off]))


def _lowered(a: Truncated, by: Exponents) -> Truncated:
    """The series divided by a product of markers that all its terms have."""
    highs = tuple([high - n for high, n in zip(a.highs, by, strict=True)])
    terms = signed.shifted(a.terms, [-n for n in by])
    factor = tuple([max(low - n, 0) for low, n in zip(_factor(a), by, strict=True)])
    return Truncated(terms, highs, degrees.lowered(a.bounds, by), factor)


def _function_of(a: Truncated, terms: Terms) -> Truncated:
    """A sum of powers of `a`, whose terms have been found."""
    return Truncated(terms, a.highs, degrees.of_function(a.terms, a.bounds, a.highs))


def _long_division(a: Truncated, b: Truncated, allowance: WorkAllowance) -> Truncated:
    """The quotient by a series such as x − y, in which no term divides all the others.

    It goes by total degree, so it stops at the first degree of which a term may have been cut.
    """
    bounds = degrees.forgotten(degrees.of_sum(a.bounds, b.bounds))
    lead = min(b.terms, key=lambda key: (sum(key), key))
    spans = [0 if bound else high for high, bound in zip(a.highs, bounds, strict=True)]
    cuts = [
        high
        for high, bound in zip(a.highs, degrees.of_sum(a.bounds, b.bounds), strict=True)
        if not degrees.is_polynomial_within(bound, high)
    ]
    known = min([sum(spans) + sum(lead), *cuts])
    if known < sum(lead):
        raise TooFewPowers("it divides by a series whose lowest terms may have been cut")
    level = water_level(spans, known - sum(lead))
    highs = tuple([min(h, level) if span else h for h, span in zip(a.highs, spans, strict=True)])
    rest = {key: value for key, value in a.terms.items() if sum(key) <= known}
    queue = [(sum(key), key) for key in rest]
    heapify(queue)
    found: Terms = {}
    while queue:
        key = heappop(queue)[1]
        if rest[key]:
            own = tuple([n - m for n, m in zip(key, lead, strict=True)])
            if min(own) < 0:
                raise Unreadable(_NO_QUOTIENT)
            found[own] = ratio(rest[key], b.terms[lead])
            bits = sum(signed.size_of({own: found[own]}))
            work = len(b.terms) * (4 * costs.TERM + signed.reducing_work(bits, bits))
            allowance.spend(work, costs.stored(2 * len(rest), bits, len(highs)))
            for other, value in signed.shifted(b.terms, own).items():
                if sum(other) <= known:
                    if other not in rest:
                        heappush(queue, (sum(other), other))
                    rest[other] = rest.get(other, 0) - value * found[own]
    return Truncated(signed.cut(found, highs), highs, bounds)


def water_level(amounts: Sequence[int], most: int) -> int:
    """The highest cap, up to the largest amount, under which the amounts add up to at most `most`.

    >>> water_level([2, 9, 9], 11)
    4
    """
    for done, amount in enumerate(sorted(amounts)):
        if amount * (len(amounts) - done) > most:
            return most // (len(amounts) - done)
        most -= amount
    return max(amounts, default=0)


def power(base: Truncated, exponent: Number, allowance: WorkAllowance) -> Truncated:
    """Any rational power. That of the constant term must be rational too."""
    if exponent.denominator == 1 and exponent >= 0:
        terms = signed.power(base.terms, int(exponent), base.highs, allowance)
        factor = tuple([low * int(exponent) for low in _factor(base)])
        return Truncated(terms, base.highs, degrees.of_power(base.bounds, int(exponent)), factor)
    if exponent == -1:
        return quotient(number(1, base.highs), base, allowance)
    corner = lowest_powers(base, "it divides by" if exponent < 0 else "it takes a root of")
    if exponent < 0 and not base.constant:
        raise Unreadable(_NO_QUOTIENT)
    if corner not in base.terms:
        raise Unreadable("it takes a root of a series in which no term divides all the others")
    if any(low % exponent.denominator for low in corner):
        raise Unreadable(_NO_ROOT)
    _require_factor(base, corner, "it takes a root of")
    unit = _lowered(base, corner)
    origin, highs = (0,) * len(corner), unit.highs
    root = _root(unit.constant, exponent.denominator)
    scale = {origin: signed.number_power(root, exponent.numerator, allowance)}
    terms = elementary.quotient(unit.terms, {origin: unit.constant}, highs, allowance)
    terms = elementary.power(terms, Fraction(exponent), highs, allowance)
    found = _function_of(unit, signed.product(terms, scale, highs, allowance))
    lowest = tuple([int(low * exponent) for low in corner])
    return Truncated(
        signed.shifted(found.terms, lowest),
        tuple([high + low for high, low in zip(highs, lowest, strict=True)]),
        degrees.of_product(found.bounds, tuple(map(DegreeBound, lowest))),
        lowest,
    ).cut(base.highs)


def _root(value: Big, order: int) -> Big:
    """A root of a coefficient, if it is rational."""
    if order == 1 or value == 1:
        return value
    (top, is_top_exact), (bottom, is_bottom_exact) = (
        iroot(part, min(order, part.bit_length() + 1))
        for part in (abs(value.numerator), value.denominator)
    )
    if value < 0 or not (is_top_exact and is_bottom_exact):
        raise Unreadable("it takes a root of a series whose first coefficient has no rational root")
    return ratio(top, bottom)


def exp(a: Truncated, allowance: WorkAllowance) -> Truncated:
    if a.constant:
        raise Unreadable("exp has rational coefficients only if its argument's constant term is 0")
    return _function_of(a, elementary.exp(a.terms, a.highs, allowance))


def log(a: Truncated, allowance: WorkAllowance) -> Truncated:
    if a.constant != 1:
        raise Unreadable("log has rational coefficients only if its argument's constant term is 1")
    return _function_of(a, elementary.log(a.terms, a.highs, allowance))


def geometric(step: Truncated, least: int, most: int | None, allowance: WorkAllowance) -> Truncated:
    """step^least + ... + step^most. With no `most`, the step has no constant term."""
    terms, highs = step.terms, step.highs
    if most is None:
        rest = _function_of(step, {}).bounds
        bounds = degrees.of_product(degrees.of_power(step.bounds, least), rest)
        most = max(least, sum(highs))
    else:
        bounds = degrees.of_power(step.bounds, most)
    if len(terms) == 1 or step.constant or most < sum(highs):
        return Truncated(signed.geometric(terms, least, most, highs, allowance), highs, bounds)
    first = signed.power(terms, least, highs, allowance)
    divisor = signed.total(elementary.one(highs), signed.negated(terms))
    return Truncated(elementary.quotient(first, divisor, highs, allowance), highs, bounds)


def derivative(a: Truncated, place: int) -> Truncated:
    """The derivative by one marker, of which one power fewer is known."""
    if not a.highs[place]:
        raise TooFewPowers("a derivative needs the first power of its marker, which is not kept")
    terms = {key: value * key[place] for key, value in a.terms.items() if key[place]}
    step = tuple([int(at == place) for at in range(len(a.highs))])
    return _lowered(a._replace(terms=terms), step)


def extracted(a: Truncated, wanted: Mapping[int, Container[int]]) -> Truncated:
    """The sum of the coefficients of the wanted powers at some places, in the other markers."""
    others = [place for place in range(len(a.highs)) if place not in wanted]
    pick = picker(others)
    terms = collected(
        (pick(key), value)
        for key, value in a.terms.items()
        if all(key[place] in powers for place, powers in wanted.items())
    )
    taken = [high if place in wanted else 0 for place, high in enumerate(a.highs)]
    bounds = degrees.lowered(a.bounds, taken)
    kept = {key: value for key, value in terms.items() if value}
    return Truncated(kept, pick(a.highs), tuple([bounds[place] for place in others]))
