"""The count as a closed formula in the deck's size or in a parameter, exact from 0 up.

`formula` sees what the variable does in the format, and hands over to one of two methods:

- `in_size` gives a sum of binomials, where the variable is the size.
- `in_kinds` gives a polynomial, where the variable sets how many cards there are. It relies on
  `degree` to prove how many counts determine that polynomial.

Any other use of the variable is refused with the reason: no formula is ever guessed from data.
"""

import builtins
import keyword
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from genfunc import rules
from genfunc.display.result import Result
from genfunc.errors import InputError, LimitError, note
from genfunc.limits import Limits
from genfunc.model import CardChoice, Format, changed_format
from genfunc.rules.syntax import Node, walk
from genfunc.symbolic.formula.in_kinds import polynomial_in_kinds, reads
from genfunc.symbolic.formula.in_size import binomials_in_size
from genfunc.text import nearest, normalize
from genfunc.values import shown

_RUN = 32
_LONGEST = 10**4000
"""Python, and so `sympify`, reads no integer past 4,300 digits."""


@dataclass(frozen=True, repr=False)
class Formula(Result):
    """A count that is right for every whole value of `variable` from 0 up. Call it with one."""

    formula: str
    """Text that `sympy.sympify` reads."""
    variable: str
    _expression: Any = field(compare=False)

    def to_sympy(self) -> Any:
        """The SymPy expression, in `sympy.Symbol(variable)`."""
        return self._expression

    def __call__(self, value: int) -> int:
        if not isinstance(value, int) or value < 0:
            raise InputError(f"A formula takes a whole number from 0 up, not {shown(value)}.")
        return int(self._expression.subs(sympy.Symbol(self.variable), value))

    def to_text(self) -> str:
        return self.formula

    def as_json(self) -> dict[str, object]:
        return {"formula": self.formula, "variable": self.variable}

    def _repr_html_(self) -> None:  # type: ignore[override]
        """A notebook prefers HTML to LaTeX, and the typeset formula is the better view."""

    def _sympy_(self) -> Any:
        return self._expression

    def _repr_latex_(self) -> str | None:
        if not (self.variable.isascii() and self.variable.isalnum()):
            return None
        return f"$\\displaystyle {sympy.latex(self._expression, order='none')}$"


class _Printer(StrPrinter):  # type: ignore[misc]
    """Keeps the order of a formula's terms, and SymPy's usual order within each binomial."""

    def _print_Add(self, total: Any, order: str | None = None) -> str:
        """`sympify` takes quadratic time over a flat sum, so a long one is bracketed in runs."""
        terms = total.args
        if len(terms) <= 4 * _RUN:
            return str(super()._print_Add(total, order))
        runs = (sympy.Add(*terms[i : i + _RUN], evaluate=False) for i in range(0, len(terms), _RUN))
        return " + ".join(f"({self._print(run)})" for run in runs)

    def _print_binomial(self, binomial: Any) -> str:
        return f"binomial({', '.join(map(_Printer().doprint, binomial.args))})"

    def _print_Symbol(self, symbol: Any) -> str:
        """`N`, `E` and `lambda` mean something else to `sympify`, unless they are spelt out."""
        name: str = symbol.name
        taken = keyword.iskeyword(name) or hasattr(sympy, name) or hasattr(builtins, name)
        return name if name.isascii() and name.isidentifier() and not taken else f"Symbol({name!r})"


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
        expression = binomials_in_size(free, symbol, limits)
        for rule in fixing:
            note(f"The formula's size takes the place of `{rule}`.")
    else:
        expression = _in_parameter(format, name, symbol, limits)
    if any(max(abs(n.p), n.q) >= _LONGEST for n in expression.atoms(sympy.Rational)):
        raise LimitError("The formula has a number past the limit of 4,000 digits. Sweep instead.")
    return Formula(_Printer({"order": "none"}).doprint(expression), name, expression)


def _declared(format: Format, variable: str) -> str:
    names = ["size", *(n for n, value in format.parameters.items() if not isinstance(value, str))]
    for name in names:
        if normalize(name) == normalize(variable):
            return name
    near = nearest(variable, names, 1)
    hint = f"Did you mean {near[0]}?" if near else f"Here it takes {' or '.join(names)}."
    raise InputError(f"--in: {shown(variable)} is neither size nor a numeric parameter. {hint}")


def _in_parameter(format: Format, name: str, symbol: Any, limits: Limits) -> Any:
    free, fixing = _without_size(format, name)
    counted = any(reads(card.kinds, name) for card in format.cards)
    is_size = bool(fixing) and not counted
    if place := _other_use(free if is_size else format, name):
        raise InputError(
            f"There is no formula in {name}, for {place} reads it. A formula's parameter may only "
            f"set `kinds`, or only be the size. Sweep it instead: count --set {name}=0..10"
        )
    if is_size:
        return binomials_in_size(free, symbol, limits)
    if not counted:
        raise InputError(f"There is no formula in {name}: no card and no rule reads it.")
    return polynomial_in_kinds(format, name, symbol, limits)


def _other_use(format: Format, name: str) -> str | None:
    """The first place, other than a card's `kinds`, that reads the parameter."""
    for rule in format.rules:
        if reads(rule, name):
            return f"the rule `{rule}`"
    for choice, options in format.choices.items():
        if isinstance(options, CardChoice) and reads(options.selector, name):
            return f"the choice {choice}"
    for card in format.cards:
        if reads(card.min, name) or reads(card.max, name):
            return f"the `min` or `max` of {shown(card.name)}"
    return None


def _without_size(format: Format, parameter: str | None) -> tuple[Format, list[str]]:
    """The format less the conditions that set the size to `parameter`, or to any constant."""
    kept, fixing, places = [], [], dict(format.places)
    for rule in format.rules:
        parts = {rule[n.start : n.end]: n for n in _conjuncts(rules.parse(rule))}
        found = [text for text, node in parts.items() if _fixes_size(node, format, parameter)]
        fixing += found
        others = [text for text in parts if text not in found] if found else [rule]
        for text in others:
            kept.append(text)
            places.setdefault(text, places.get(rule, ""))
    return changed_format(format, rules=tuple(kept), places=places, counting=()), fixing


def _conjuncts(node: Node) -> list[Node]:
    """The parts of a rule's syntax tree between its `and`s, which still know their text."""
    if node.kind != "and":
        return [node]
    return [part for child in node.children for part in _conjuncts(child)]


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
