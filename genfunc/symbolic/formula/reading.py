"""How a format's text reads a parameter, which decides the method that can give a formula."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from genfunc import rules
from genfunc.model import Format, changed_format
from genfunc.rules.syntax import Node, walk
from genfunc.text import normalize
from genfunc.values import Number


def mentions(tree: Node, name: str) -> list[Node]:
    """The words of a syntax tree that read a parameter."""
    return [node for node in walk(tree) if node.kind == "word" and node.value == normalize(name)]


def reads(text: object, name: str) -> bool:
    """Whether a rule, or a card's computed number, reads a parameter."""
    return isinstance(text, str) and bool(mentions(rules.parse(text), name))


def without_conditions(format: Format, drops: Callable[[Node], bool]) -> tuple[Format, list[str]]:
    """The format less some of the conditions that `and` joins, and the text of those."""
    kept, dropped, places = [], [], dict(format.places)
    for rule in format.rules:
        parts = {rule[n.start : n.end]: n for n in _conjuncts(rules.parse(rule))}
        found = [text for text, node in parts.items() if drops(node)]
        dropped += found
        others = [text for text in parts if text not in found] if found else [rule]
        for text in others:
            kept.append(text)
            places.setdefault(text, places.get(rule, ""))
    return changed_format(format, rules=tuple(kept), places=places, counting=()), dropped


def _conjuncts(node: Node) -> list[Node]:
    """The parts of a rule's syntax tree between its `and`s, which still know their text."""
    if node.kind != "and":
        return [node]
    return [part for child in node.children for part in _conjuncts(child)]


def polynomial_in(name: str, tree: Node, constants: Mapping[str, Number | str]) -> list[Any] | None:
    """The coefficients, constant first, of a constant that is a polynomial in the parameter."""
    symbol = sympy.Dummy()
    known = {normalize(n): v for n, v in constants.items() if not isinstance(v, str)}
    values = {n: sympy.Rational(v.numerator, v.denominator) for n, v in known.items()}
    computed = _arithmetic(tree, values | {normalize(name): symbol})
    polynomial = computed.as_poly(symbol) if computed.free_symbols <= {symbol} else None
    return None if polynomial is None else polynomial.all_coeffs()[::-1]


def _arithmetic(node: Node, values: dict[str, Any]) -> Any:
    """The SymPy expression of a constant. What is not arithmetic becomes an unknown."""
    if node.kind == "number":
        return sympy.Rational(node.number.numerator, node.number.denominator)
    if node.kind == "word" and node.value in values:
        return values[node.value]
    if node.kind not in ("negative", "sum", "product"):
        return sympy.Dummy()
    result, *others = (_arithmetic(child, values) for child in node.children)
    for operator, other in zip(node.operators, others, strict=False):
        if operator in ("//", "%"):
            result = sympy.floor(result / other) if operator == "//" else sympy.Mod(result, other)
        else:
            result = {"+": result + other, "-": result - other, "*": result * other}[operator]
    return -result if node.kind == "negative" else result
