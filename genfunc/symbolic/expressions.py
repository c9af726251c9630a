"""A generating function as a SymPy expression, and the count read back from one.

Expressions are built from numbers and symbols, never from text, so a card's name cannot become
code. `coefficient` multiplies an expression out and adds the coefficients that the rules keep,
which lets a user check a rearrangement of their own. This file is imported late, as SymPy is slow.
"""

from collections.abc import Mapping, Sequence
from operator import add, gt
from typing import Any

import sympy

from genfunc.errors import InputError, LimitError
from genfunc.powerseries.signed import by_squaring
from genfunc.problem.intervals import IntSet, copy_ranges
from genfunc.problem.types import Zones
from genfunc.symbolic.function import PICK, ClassProduct
from genfunc.symbolic.notation import ClassFactor, GeometricRun, Monomial, index_name

SympyExpr = Any

_MOST_TERMS = 1000
"""A card with more terms than this is a `Sum`."""
_MOST_STEPS = 3_000_000

_Expansion = dict[tuple[int, ...], int]


def expression(products: Sequence[ClassProduct]) -> SympyExpr:
    """The generating function, in factored form."""
    pick = sympy.Symbol(PICK)
    return sympy.Add(*(pick**turn * _product(each) for turn, each in enumerate(products)))


def _product(product: ClassProduct) -> SympyExpr:
    symbols = [sympy.Symbol(name) if name else None for name in product.names]
    powers = (sympy.Pow(_card(factor, symbols), factor.kinds) for factor in product.factors)
    return sympy.Mul(product.weight, *powers)


def _card(factor: ClassFactor, symbols: list[SympyExpr]) -> SympyExpr:
    runs = factor.runs(_MOST_TERMS)
    if runs is None:
        return _over_zones(factor, symbols)
    return sympy.Add(*(_run(run, symbols) for run in runs))


def _monomial(monomial: Monomial, symbols: list[SympyExpr]) -> SympyExpr:
    return sympy.Mul(*(symbols[at] ** power for at, power in monomial))


def _run(run: GeometricRun, symbols: list[SympyExpr]) -> SympyExpr:
    if run.length is None:
        return _monomial(run.first, symbols) / (1 - _monomial(run.step, symbols))
    if not run.step:
        return run.length * _monomial(run.first, symbols)
    if run.length <= _MOST_TERMS:
        return sympy.Add(*(_monomial(run.term(at), symbols) for at in range(run.length)))
    index = sympy.Symbol(index_name(0))
    steps = sympy.Sum(_monomial(run.step, symbols) ** index, (index, 0, run.length - 1))
    return _monomial(run.first, symbols) * steps


def _over_zones(factor: ClassFactor, symbols: list[SympyExpr]) -> SympyExpr:
    """A card's polynomial as a `Sum` over its copies in each zone."""
    index = {zone: sympy.Symbol(index_name(zone)) for zone in factor.zones}

    def within(zones: Zones, allowed: IntSet) -> SympyExpr:
        copies = sympy.Add(*(each for zone, each in index.items() if zones >> zone & 1))
        ends = (
            (copies >= low, high is None or copies <= high) for low, high in copy_ranges(allowed)
        )
        return sympy.Or(*(sympy.And(*both) for both in ends))

    term = sympy.Integer(1)
    for added in factor.adds:
        weighed = (weight * index[zone] for zone, weight in added.weights.items() if zone in index)
        failed = (sympy.Piecewise((0, within(*test)), (1, True)) for test in added.tests)
        term *= symbols[added.statistic] ** sympy.Add(*weighed, *failed)
    allowed = sympy.And(*(within(*test) for test in factor.tests))
    caps = [sympy.oo if most is None else most for most in factor.most]
    ends = ((each, 0, caps[zone]) for zone, each in index.items())
    return sympy.Sum(sympy.Piecewise((term, allowed), (0, True)), *ends)


def coefficient(products: Sequence[ClassProduct], given: SympyExpr) -> int:
    """The sum of the coefficients that count, in the generating function in any form."""
    if not isinstance(given, sympy.Expr):
        raise InputError("`coefficient` takes a SymPy expression, such as `expression.expand()`.")
    for product in products:
        if product.endless:
            raise product.endless
    names = [PICK, *dict.fromkeys(name for each in products for name in each.variables)]
    # A variable may be cut off only where it has a ceiling, and so only grows, in every product.
    ceilings = {
        name: max(each.ceilings.get(name, 0) for each in products)
        for name in names[1:]
        if all(name in each.ceilings or name not in each.variables for each in products)
    }
    total = 0
    for powers, ways in _Expander(names, ceilings).expanded(given).items():
        named = dict(zip(names, powers, strict=True))
        if 0 <= named[PICK] < len(products) and products[named[PICK]].keeps(named):
            total += ways
    return total


class _Expander:
    """Multiplies an expression out, without the powers that are too high to count."""

    def __init__(self, names: list[str], ceilings: Mapping[str, int]) -> None:
        self.places = {sympy.Symbol(name): place for place, name in enumerate(names)}
        self.ceilings = [ceilings.get(name, float("inf")) for name in names]
        self.one, self.steps = (0,) * len(names), 0

    def expanded(self, part: SympyExpr) -> _Expansion:
        if part.is_Integer:
            return {self.one: int(part)}
        base, exponent = part.as_base_exp()
        if base in self.places and exponent.is_Integer:
            place = self.places[base]
            return {(*self.one[:place], int(exponent), *self.one[place + 1 :]): 1}
        if part.is_Pow and exponent.is_Integer and exponent > 0:
            return by_squaring(self.expanded(base), int(exponent), self.times)
        if part.is_Add:
            total: _Expansion = {}
            for term in part.args:
                for powers, ways in self.expanded(term).items():
                    total[powers] = total.get(powers, 0) + ways
            return total
        if part.is_Mul:
            total = {self.one: 1}
            for term in part.args:
                total = self.times(total, self.expanded(term))
            return total
        if part.has(sympy.Sum):
            raise _too_large()
        raise InputError("`coefficient` takes a polynomial in the explanation's variables.")

    def times(self, first: _Expansion, second: _Expansion) -> _Expansion:
        self.steps += (len(first) * len(second) - 1) * (1 + len(self.one) // 8)
        if self.steps > _MOST_STEPS:
            raise _too_large()
        product: _Expansion = {}
        for ours, ways in first.items():
            for theirs, more in second.items():
                powers = tuple(map(add, ours, theirs))
                if not any(map(gt, powers, self.ceilings)):
                    product[powers] = product.get(powers, 0) + ways * more
        return product


def _too_large() -> LimitError:
    return LimitError("This generating function is too large to expand term by term. Use `count`.")
