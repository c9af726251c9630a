"""Quantities as sums of atoms."""

from fractions import Fraction
from math import floor, lcm

from genfunc.engine import presence
from genfunc.engine.feeds import Floor, Remainder
from genfunc.engine.network import Break, Child, Copy
from genfunc.engine.tallies import Form, Tallies, combined, primitive
from genfunc.model import Number
from genfunc.problem import types as p


def form_of(tallies: Tallies, quantity: p.Quantity) -> Form:
    """The quantity as a sum of atoms."""
    match quantity:
        case p.Copies(weights):
            return tallies.summed((Copy(cards, zone), w) for cards, zone, w in weights)
        case p.Linear(constant, terms):
            return combined(constant, [(factor, form_of(tallies, q)) for factor, q in terms])
        case p.Breaks(tests):
            return tallies.summed((Break(c, zs, ok), 1) for c, zs, ok in tests)
        case p.GroupBreaks(groups):
            return combined(0, [(1, tallies.broken(*group)) for group in groups])
        case p.Largest():
            return presence.largest(tallies, quantity.values)
        case p.Cover():
            return presence.cover(tallies, quantity.sets, None)
        case p.Divided():
            return _divided(tallies, quantity)


def compared_form(tallies: Tallies, quantity: p.Quantity, bound: Number) -> Form:
    """A form that compares with `bound` as the quantity does, and may have fewer values."""
    inner, factor, constant = unwrapped(quantity)
    if not isinstance(inner, p.Largest | p.Cover | p.GroupBreaks):
        return form_of(tallies, quantity)
    level = Fraction(bound - constant) / factor
    if isinstance(inner, p.Cover):
        form = presence.cover(tallies, inner.sets, floor(level))
    elif isinstance(inner, p.Largest):
        sides = [(c, zs, level + (v > level) - (v < level)) for c, zs, v in inner.values]
        form = presence.largest(tallies, sides)
    elif level >= 1 and all(spans == ((0, 0),) for _, spans in inner.groups):
        form = presence.groups_present(tallies, [group for group, _ in inner.groups], floor(level))
    else:
        form = form_of(tallies, inner)
    return combined(constant, [(factor, form)])


def unwrapped(quantity: p.Quantity) -> tuple[p.Quantity, Number, Number]:
    """(inner, factor, constant) such that the quantity is factor × inner + constant."""
    if isinstance(quantity, p.Linear) and len(quantity.terms) == 1 and quantity.terms[0][0]:
        factor, term = quantity.terms[0]
        inner, scale, constant = unwrapped(term)
        return inner, factor * scale, factor * constant + quantity.constant
    return quantity, 1, 0


def _divided(tallies: Tallies, quantity: p.Divided) -> Form:
    constant, atoms = tallies.narrowed(form_of(tallies, quantity.quantity))
    divisor, floors = quantity.divisor, quantity.operator == "//"
    if not atoms:
        return Form(constant // divisor if floors else constant % divisor, {})
    scale, weights = primitive(atoms)
    factor, offset = Fraction(scale) / divisor, Fraction(constant) / divisor
    common = lcm(factor.denominator, offset.denominator)
    whole = int(factor * common), int(offset * common), common
    inner = tallies.tally(weights, f"what is divided in {tallies.reader}")
    if floors:
        return Form(0, {Child(inner, Floor(*whole)): 1})
    return Form(0, {Child(inner, Remainder(*whole)): Fraction(divisor) / common})
