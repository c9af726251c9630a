"""Copies that are worked out from parameters, as in `25-n Bad`, by the grammar of the rules."""

from collections.abc import Mapping

from genfunc.errors import InputError
from genfunc.rules.arithmetic import OPERATIONS
from genfunc.rules.parser import try_parse
from genfunc.rules.syntax import Node, walk
from genfunc.text import normalize
from genfunc.values import Number, shown

ParameterValues = Mapping[str, Number | str]
_ARITHMETIC = ("number", "word", "sum", "product", "negative")


class NegativeCopies(InputError):
    """Some copies came out below 0, so there is no such deck at this setting."""


def parameters_in(text: str) -> set[str] | None:
    """The normalized words of some arithmetic; None if the text is not arithmetic.

    >>> parameters_in("25 - N"), parameters_in("Fox Owl")
    ({'n'}, None)
    """
    tree = try_parse(text)
    if tree is None or any(node.kind not in _ARITHMETIC for node in walk(tree)):
        return None
    return {normalize(node.value) for node in walk(tree) if node.kind == "word"}


def computed_copies(text: str, parameters: ParameterValues, what: str) -> int:
    """The value of arithmetic on parameters, which must be a whole number from 0 up.

    >>> computed_copies("25 - 2*n", {"n": 4}, "The copies")
    17
    """
    named = {normalize(name): value for name, value in parameters.items()}
    tree, needed = try_parse(text), parameters_in(text)
    if normalize(text) in named:
        value = _number(named[normalize(text)], what)
    elif tree is None or needed is None:
        raise InputError(f"{what} must be a number or arithmetic on parameters, not {shown(text)}.")
    elif unset := sorted(needed - named.keys()):
        raise InputError(
            f"{what}: {shown(unset[0])} is no number or parameter. Give it with --set."
        )
    else:
        try:
            value = _value(tree, named, what)
        except ZeroDivisionError:
            raise InputError(f"{what}: {shown(text)} divides by 0.") from None
    if value != int(value) or value < 0:
        kind = NegativeCopies if value < 0 else InputError
        raise kind(f"{what} must be a whole number from 0 up, not {shown(value)}.")
    return int(value)


def _number(value: Number | str, what: str) -> Number:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) <= 18:
        return int(value)
    if isinstance(value, str | bool):
        raise InputError(f"{what} must be a whole number from 0 up, not {shown(value)}.")
    return value


def _value(node: Node, named: ParameterValues, what: str) -> Number:
    if node.kind == "number":
        return node.number
    if node.kind == "word":
        return _number(named[normalize(node.value)], what)
    total, *others = (_value(child, named, what) for child in node.children)
    for sign, other in zip(node.operators, others, strict=True):
        total = OPERATIONS[sign](total, other)
    return -total if node.kind == "negative" else total
