"""The count as a closed formula in the deck's size or in a parameter, exact from 0 up.

`formula` sees what the variable does in the format, and hands over to one of four methods:

- `in_size` gives a sum of binomials, where the variable is the size and the rules are caps.
- `in_kinds` gives a polynomial, where the variable sets how many cards there are. It relies on
  `degree` to prove how many counts determine that polynomial.
- `in_bound` gives a generating function, where rules compare the variable with the deck. It relies
  on `poles` to prove how many counts determine it, and `quasipolynomial` makes it a formula.
- `in_cap` gives one too, where the variable only caps the copies of cards.

Any other use of the variable is refused with the reason: no formula is ever guessed from data.
`reading` finds those uses, `rational` holds generating functions and their recurrences, and
`result` is what the user gets.
"""

from typing import Any

import sympy

from genfunc import rules
from genfunc.errors import InputError, LimitError, UnboundedError, note
from genfunc.limits import Limits
from genfunc.model import CardChoice, Format, changed_format
from genfunc.rules.syntax import Node, walk
from genfunc.symbolic.formula.in_bound import function_in_bound
from genfunc.symbolic.formula.in_cap import function_in_cap
from genfunc.symbolic.formula.in_kinds import polynomial_in_kinds
from genfunc.symbolic.formula.in_size import BeyondCaps, binomials_in_size
from genfunc.symbolic.formula.quasipolynomial import closed_form
from genfunc.symbolic.formula.rational import RationalFunction
from genfunc.symbolic.formula.reading import reads, without_conditions
from genfunc.symbolic.formula.result import Formula, readable
from genfunc.text import nearest, normalize
from genfunc.values import shown

__all__ = ["Formula", "formula"]

_SIZE = "size_of_the_formula"
"""The parameter that stands for the size, where the size is treated as any other bound."""

_Derived = tuple[Any, RationalFunction | None]
"""A formula as a SymPy expression, and its generating function."""


def formula(format: Format, variable: str, limits: Limits) -> Formula:
    """The count as a formula in `size`, or in one of the format's parameters.

    >>> import genfunc as gf
    >>> formula(gf.load(caps="nx1", size=2, parameters={"n": 5}), "n", Limits())
    (n**2 - n)/2
    """
    name = _declared(format, variable)
    rules.check_format(format)
    format = rules.written_out(format)
    symbol = sympy.Symbol(name)
    if name == "size":
        free, fixing = _without_size(format, None)
        expression, function = _in_size(free, symbol, limits)
        for rule in fixing:
            note(f"The formula's size takes the place of `{rule}`.")
    else:
        expression, function = _in_parameter(format, name, symbol, limits)
    if (text := readable(expression)) is None:
        raise LimitError("The formula has a number past the limit of 4,000 digits. Sweep instead.")
    return Formula(text, name, expression, function)


def _declared(format: Format, variable: str) -> str:
    names = ["size", *(n for n, value in format.parameters.items() if not isinstance(value, str))]
    for name in names:
        if normalize(name) == normalize(variable):
            return name
    near = nearest(variable, names, 1)
    hint = f"Did you mean {near[0]}?" if near else f"Here it takes {' or '.join(names)}."
    raise InputError(f"--in: {shown(variable)} is neither size nor a numeric parameter. {hint}")


def _in_size(free: Format, symbol: Any, limits: Limits) -> _Derived:
    try:
        return binomials_in_size(free, symbol, limits)
    except BeyondCaps:
        rules, parameters = (*free.rules, f"size = {_SIZE}"), {**free.parameters, _SIZE: 0}
        sized = changed_format(free, rules=rules, parameters=parameters)
        return _in_bound(sized, _SIZE, symbol, limits)


def _in_bound(format: Format, name: str, symbol: Any, limits: Limits) -> _Derived:
    try:
        function = function_in_cap(format, name, limits) or function_in_bound(format, name, limits)
        return closed_form(function, symbol), function
    except (InputError, LimitError) as error:
        sweep = "--by size --size 0..10" if name == _SIZE else f"--set {name}=0..10"
        reason = str(error).replace(_SIZE, symbol.name).removesuffix(".")
        advice = "" if isinstance(error, UnboundedError) else f" Tabulate instead: count {sweep}"
        raise type(error)(f"There is no formula in {symbol.name}: {reason}.{advice}") from None


def _in_parameter(format: Format, name: str, symbol: Any, limits: Limits) -> _Derived:
    counted = any(reads(card.kinds, name) for card in format.cards)
    reading = [f"the rule `{rule}`" for rule in format.rules if reads(rule, name)]
    capping = [f"the `max` of {shown(c.name)}" for c in format.cards if reads(c.max, name)]
    reading += capping
    if place := _other_use(format, name) or (counted and next(iter(reading), None)):
        raise InputError(
            f"There is no formula in {name}, for {place} reads it. A formula's parameter may only "
            f"set `kinds`, or only be a bound. Sweep it instead: count --set {name}=0..10"
        )
    if counted:
        return polynomial_in_kinds(format, name, symbol, limits)
    if not reading:
        raise InputError(f"There is no formula in {name}: no card and no rule reads it.")
    free, _ = _without_size(format, name)
    if capping or any(reads(rule, name) for rule in free.rules):
        return _in_bound(format, name, symbol, limits)
    return _in_size(free, symbol, limits)


def _other_use(format: Format, name: str) -> str | None:
    """The first place, other than a rule or a card's `kinds` or `max`, that reads the parameter."""
    for choice, options in format.choices.items():
        if isinstance(options, CardChoice) and reads(options.selector, name):
            return f"the choice {choice}"
    for card in format.cards:
        if reads(card.min, name):
            return f"the `min` of {shown(card.name)}"
    return None


def _without_size(format: Format, parameter: str | None) -> tuple[Format, list[str]]:
    """The format less the conditions that set the size to `parameter`, or to any constant."""
    return without_conditions(format, lambda node: _fixes_size(node, format, parameter))


def _fixes_size(node: Node, format: Format, parameter: str | None) -> bool:
    """Whether the condition is `size = parameter` or, with no parameter, `size = constant`."""
    if node.kind != "compare" or node.operators != ("=",):
        return False
    whole = {"size", "all", *(map(normalize, format.zones) if len(format.zones) == 1 else ())}

    def is_size(side: Node) -> bool:
        if side.kind == "call" and side.value == "count" and len(side.children) == 1:
            side = side.children[0]
        return side.kind == "word" and side.value in whole

    def is_value(side: Node) -> bool:
        if parameter is not None:
            return side.kind == "word" and side.value == normalize(parameter)
        leaves = (leaf for leaf in walk(side) if not leaf.children and leaf.kind != "number")
        known = set(map(normalize, format.parameters))
        return all(leaf.kind == "word" and leaf.value in known for leaf in leaves)

    left, right = node.children
    return (is_size(left) and is_value(right)) or (is_size(right) and is_value(left))
