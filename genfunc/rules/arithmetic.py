"""Arithmetic on one card's attributes and on constants: `cost % 2`, `limit + n`.

It appears in selectors (`cost + 1 <= n`), in `sum` and `max`, and in the bound of `each`.
`expression` turns a tree into a function of the attributes, and `evaluate` applies it
to rows. Arithmetic on a whole deck's numbers, such as `2 * size`, is in `quantities`.
"""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from genfunc.errors import InputError
from genfunc.model import Number
from genfunc.rules.rowsets import Mask, mask_of
from genfunc.rules.scope import Constant, Scope, UnreadableError
from genfunc.rules.syntax import Node
from genfunc.rules.table import CardColumn, is_number, shown
from genfunc.values import whole

_T = TypeVar("_T")
AttributeValues = Mapping[str, Number]
_COMPUTED = ("sum", "product", "negative")
_MAY_BE_CONSTANT = ("picked", "holds", "least", "greatest")
OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}


class CardExpression(NamedTuple):
    """A number as a function of these attributes of a card. With none, it is a constant."""

    attributes: tuple[str, ...]
    value: Callable[[AttributeValues], Number]


def attributes_of(terms: list[CardExpression | None]) -> tuple[str, ...]:
    """The attributes that any of the terms reads."""
    return tuple(dict.fromkeys(name for term in terms if term for name in term.attributes))


def expression(scope: Scope, node: Node) -> CardExpression | None:
    """The number that the node computes. None is an attribute that a picked card lacks."""
    if node.kind == "number":
        return _fixed(node.number)
    if (constant := scope.constant(node)) is not None:
        number = number_of(scope, node, constant)
        return None if number is None else _fixed(number)
    if node.kind in ("word", "text") and not scope.kind_of(node):
        name = scope.attribute(node)
        return CardExpression((name,), lambda values: values[name])
    if node.kind in _COMPUTED:
        return _computed(scope, node)
    if node.kind == "call":
        return _fixed(constant_call(scope, node))
    raise _no_number(scope, node)


def constant_call(scope: Scope, node: Node) -> Number:
    """The value of a call that reads no card of the deck, such as `picked(heroes)`."""
    from genfunc.rules.quantities import needed_quantity  # It imports this module.

    found = needed_quantity(scope, node) if node.value in _MAY_BE_CONSTANT else None
    if found is None or found.terms:
        raise _no_number(scope, node)
    return whole(found.constant)


def needed_expression(scope: Scope, node: Node) -> CardExpression:
    """The number that the node computes, where arithmetic cannot do without it."""
    found = expression(scope, node)
    if found is None:
        raise lacking(scope, node)
    return found


def number_of(scope: Scope, node: Node, constant: Constant) -> Number | None:
    """A constant read as a number; None if the picked card lacks it."""
    if constant.value is None or is_number(constant.value):
        return constant.value
    if constant.row >= 0:
        text = scope.not_a_number(scope.table.column(constant.attribute), constant.row)
    elif constant.cells:
        text = (
            f"Several cards can be picked as `{constant.choice}`, and then `{scope.written(node)}` "
            f"is no one number. Start the rule with `picked({constant.choice}) = 1 implies`."
        )
    else:
        name = scope.written(node)
        text = f"`{name}` is read as a number here, but it is {shown(constant.value)}."
    raise UnreadableError(scope.source.point(node, text))


def lacking(scope: Scope, node: Node) -> UnreadableError:
    """The error of arithmetic on an attribute that the picked card lacks."""
    choice, attribute = scope.picked_card(node) or ("", "")
    if not scope.picks.get(choice):
        text = f"Nothing may be picked here, and then `{scope.written(node)}` has no value."
        return UnreadableError(scope.source.point(node, text))
    card = scope.inventory.describe(scope.picks[choice][0])
    text = (
        f"{card} can be picked as `{choice}` but has no "
        f"`{attribute}` to compute with. Give it one, or narrow the choice's `from`."
    )
    return UnreadableError(scope.source.point(node, text))


def by_zero(scope: Scope, node: Node) -> UnreadableError:
    """The error of `// 0` and `% 0`."""
    return UnreadableError(scope.source.point(node, "This is 0, and nothing is divided by 0."))


def _fixed(number: Number) -> CardExpression:
    return CardExpression((), lambda _: number)


def _computed(scope: Scope, node: Node) -> CardExpression:
    parts: list[CardExpression] = []
    for child in node.children:
        # One frame to a node, so that a hundred levels fit Python's stack.
        parts.append((_computed if child.kind in _COMPUTED else needed_expression)(scope, child))
    first, *others = parts
    steps = list(zip(node.operators, others, strict=True))
    for (sign, other), child in zip(steps, node.children[1:], strict=True):
        if sign in ("//", "%") and not other.attributes and not other.value({}):
            raise by_zero(scope, child)

    def value(values: AttributeValues) -> Number:
        total = first.value(values)
        for sign, other in steps:
            total = OPERATIONS[sign](total, other.value(values))
        return whole(-total if node.kind == "negative" else total)

    attributes = attributes_of([*parts])
    return CardExpression(attributes, value) if attributes else _fixed(value({}))


def _no_number(scope: Scope, node: Node) -> InputError:
    written = scope.written(node)
    if node.kind == "call" or node.value == "size":
        advice = "It must come from constants and the card's own attributes, not from the deck."
    elif node.kind in ("range", "list"):
        advice = f"A {node.kind} follows `in`."
    else:
        advice = "Write a number, a parameter or an attribute."
    if kind := scope.kind_of(node):
        advice += f' `{written}` is a {kind}; an attribute of that name is "{written}" in quotes.'
    return scope.error(node, f"`{written}` cannot stand here, where a number is needed. {advice}")


def evaluate(
    scope: Scope,
    node: Node,
    attributes: tuple[str, ...],
    mask: Mask,
    compute: Callable[[AttributeValues], _T],
) -> tuple[dict[_T, list[int]], Mask]:
    """Apply a function of numeric attributes to some rows, once for each set of values.

    It returns the rows by their result, and the rows that lack an attribute. Rows that hold text,
    or on which it divides by 0, are recorded as faults at `node`.
    """
    columns = [scope.table.column(name) for name in attributes]
    results: dict[_T, list[int]] = {}
    texts, zeros, missing = list[int](), list[int](), list[int]()

    def holding_text(row: int) -> list[CardColumn]:
        filled = (column for column in columns if column.cell[row] not in (None, ()))
        return [column for column in filled if not is_number(column.cell[row])]

    for rows in scope.table.alike(attributes, mask):
        values = {c.name: cell for c in columns if is_number(cell := c.cell[rows[0]])}
        if len(values) < len(columns):
            (texts if holding_text(rows[0]) else missing).extend(rows)
            continue
        try:
            results.setdefault(compute(values), []).extend(rows)
        except ZeroDivisionError:
            zeros += rows
    describe = scope.inventory.describe
    scope.fault(node, mask_of(texts), lambda row: scope.not_a_number(holding_text(row)[0], row))
    scope.fault(node, mask_of(zeros), lambda row: f"On {describe(row)} this divides by 0.")
    return results, mask_of(missing)
