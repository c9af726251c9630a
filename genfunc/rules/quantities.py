"""Compiling the numbers that a deck has: `size`, calls such as `count`, and their arithmetic.

`compile_quantity` turns a syntax tree into an `ir.RowLinear`. A bare selector stands for its
number of copies. A quantity may be multiplied or divided only by a constant. The functions that
read each card, such as `sum`, are in `aggregates`.

To add a function to the language, write one function under `@quantity_function`. That also gives
it its usage message and its place among the suggestions. It returns a node of `ir`. If it reads
cards other than through `selected`, it must record that in the scope's `columns` or `groupings`,
or picks that it tells apart would be counted as alike.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from genfunc.errors import InputError
from genfunc.model import Number
from genfunc.problem.types import Zones
from genfunc.rules import arithmetic, ir
from genfunc.rules.lint import warn_of_and
from genfunc.rules.rowsets import Mask
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces, pieces, selected
from genfunc.rules.syntax import Node, walk
from genfunc.rules.words import check_hyphens, readings_of
from genfunc.text import listed, nearest
from genfunc.values import whole

CONDITIONS = {
    "present": "each(SELECTOR, by = ATTRIBUTE) <= present(BOUND)",
    "each": "each(SELECTOR) <= 4 or each(SELECTOR, by = ATTRIBUTE) <= 4",
    "only": "only(SELECTOR)",
    "separate": "separate(SELECTOR, SELECTOR, ...)",
}
"""The functions that are conditions, which `conditions` compiles."""
LOOKS = {
    "after": "after(DRAWS, CONDITION)",
    "turn": "turn(TURN, CONDITION)",
    "aside": "aside(CONDITION)",
}
"""The functions that choose a moment of the game. Only questions about draws have them."""
_OF_DRAWS = ("most", "left")
"""The quantities that only questions about draws have."""
USAGE = CONDITIONS | LOOKS
"""How each function is written, for messages. `quantity_function` adds to it."""

_Compile = Callable[[Scope, Node], ir.RowQuantity]
_FUNCTIONS: dict[str, _Compile] = {}


def quantity_function(name: str, usage: str) -> Callable[[_Compile], _Compile]:
    """Add a function to the language. The decorated function compiles a call of it."""

    def register(function: _Compile) -> _Compile:
        _FUNCTIONS[name], USAGE[name] = function, usage
        return function

    return register


def _functions(scope: Scope) -> list[str]:
    """The functions that give a quantity in this kind of question."""
    return [name for name in _FUNCTIONS if scope.looks is not None or name not in _OF_DRAWS]


def compile_quantity(scope: Scope, node: Node) -> ir.RowLinear | None:
    """The number that the node stands for. None is an attribute that a picked card lacks."""
    if node.kind == "number":
        return ir.RowLinear(node.number)
    if node.kind in ("word", "text"):
        return _word(scope, node)
    if node.kind == "sum":
        return _addition(scope, node)
    if node.kind == "product":
        return _product(scope, node)
    if node.kind == "negative":
        return needed_quantity(scope, node.children[0]).times(-1)
    if node.kind == "call" and node.value in _functions(scope):
        found = _FUNCTIONS[node.value](scope, node)
        return found if isinstance(found, ir.RowLinear) else ir.RowLinear(0, [(1, found)])
    if node.kind == "call" and node.value in LOOKS and scope.looks is not None:
        with looking(scope, node) as inner:
            return compile_quantity(scope, inner)
    raise _no_quantity(scope, node)


def needed_quantity(scope: Scope, node: Node) -> ir.RowLinear:
    """The number that the node stands for, where arithmetic cannot do without it."""
    found = compile_quantity(scope, node)
    if found is None:
        raise arithmetic.lacking(scope, node)
    return found


def total_copies(selection: Pieces) -> ir.RowCopies:
    """The copies of these cards."""
    return ir.RowCopies((zones, 1, rows) for zones, rows in selection)


def copies_of(scope: Scope, selector: Node) -> ir.RowCopies:
    """The number of copies that a selector picks."""
    return total_copies(pieces(scope, selected(scope, selector)))


def arguments(scope: Scope, node: Node, fewest: int, most: int | None) -> tuple[Node, ...]:
    """A function's arguments, if it has a right number of them. A `most` of None is no limit."""
    too_many = most is not None and len(node.children) > most
    if too_many or len(node.children) < fewest:
        advice = " Join selectors with `and` or `or`." if too_many else ""
        raise scope.error(node, f"Write {USAGE[node.value]}.{advice}")
    return node.children


@contextmanager
def looking(scope: Scope, node: Node) -> Iterator[Node]:
    """Yield the last argument of a call such as `after`, with the scope viewing its zones."""
    assert scope.looks is not None
    takes = 1 if node.value in ("aside", "left") else 2
    *when, inner = arguments(scope, node, takes, takes)
    moment = needed_quantity(scope, when[0]) if when else None
    if moment is not None and moment.terms:
        raise scope.error(when[0], f"This must be a constant: {LOOKS[node.value]}.")
    outer = scope.view
    try:
        constant = None if moment is None else whole(moment.constant)
        scope.view = scope.looks(node.value, constant, outer)
    except InputError as error:
        raise scope.error(node, str(error)) from None
    try:
        yield inner
    finally:
        scope.view = outer


def _word(scope: Scope, node: Node) -> ir.RowLinear | None:
    kind = scope.kind_of(node)
    if kind == "built-in name" and node.value == "size":
        return ir.RowLinear(0, [(1, total_copies(pieces(scope, (scope.table.all,))))])
    if kind in ("parameter", "choice") and scope.picked_card(node) != (node.value, ""):
        constant = scope.constant(node)
        number = None if constant is None else arithmetic.number_of(scope, node, constant)
        return None if number is None else ir.RowLinear(number)
    return ir.RowLinear(0, [(1, copies_of(scope, node))])


def _addition(scope: Scope, node: Node) -> ir.RowLinear:
    if any(child.kind == "word" and not scope.kind_of(child) for child in node.children):
        check_hyphens(scope, node, lambda word: bool(readings_of(scope.table, word)))
    total = ir.RowLinear(0)
    for sign, child in zip(("+", *node.operators), node.children, strict=True):
        part = needed_quantity(scope, child).times(1 if sign == "+" else -1)
        total.constant += part.constant
        total.terms += part.terms
    return ir.RowLinear(total.constant, _merged(total.terms))


def _merged(terms: list[tuple[Number, ir.RowQuantity]]) -> list[tuple[Number, ir.RowQuantity]]:
    """Merge counts of disjoint cards into one count, so that `A + B` does not split A from B."""
    counts: dict[tuple[Number, Zones], Mask] = {}
    others = []
    for factor, quantity in terms:
        if isinstance(quantity, ir.RowCopies) and len(quantity.parts) == 1:
            zones, weight, rows = quantity.parts[0]
            so_far = counts.get((factor, zones), 0)
            if weight == 1 and isinstance(rows, int) and not rows & so_far:
                counts[factor, zones] = so_far | rows
                continue
        others.append((factor, quantity))
    return [*((f, total_copies([(zones, rows)])) for (f, zones), rows in counts.items()), *others]


def _product(scope: Scope, node: Node) -> ir.RowLinear:
    total = needed_quantity(scope, node.children[0])
    for sign, child in zip(node.operators, node.children[1:], strict=True):
        other = needed_quantity(scope, child)
        if other.terms and (total.terms or sign != "*"):
            verb = "multiplied" if sign == "*" else "divided"
            raise scope.error(
                child,
                f"A quantity can be {verb} only by a constant, and this depends on the deck. "
                "For a ratio, multiply both sides: 5 * land >= 2 * size.",
            )
        if sign == "*":
            total = other.times(total.constant) if other.terms else total.times(other.constant)
        elif not other.constant:
            raise arithmetic.by_zero(scope, child)
        elif total.terms:
            divided = ir.RowDivided(total, "//" if sign == "//" else "%", other.constant)
            total = ir.RowLinear(0, [(1, divided)])
        else:
            total = ir.RowLinear(arithmetic.OPERATIONS[sign](total.constant, other.constant))
    return total


@quantity_function("count", "count(SELECTOR)")
def _count(scope: Scope, node: Node) -> ir.RowQuantity:
    (selector,) = arguments(scope, node, 1, 1)
    try:
        copies = copies_of(scope, selector)
    except InputError as error:
        if not scope.source.is_defined(node):
            raise
        name = scope.written(node)
        advice = f"`{name}` is counted as a selector. If it is a condition, write holds({name})."
        raise type(error)(f"{error}\n{advice}") from None
    if not copies.parts:
        warn_of_and(scope, selector)
    return copies


@quantity_function("left", "left(SELECTOR)")
def _left(scope: Scope, node: Node) -> ir.RowQuantity:
    with looking(scope, node) as selector:
        return copies_of(scope, selector)


@quantity_function("least", "least(QUANTITY, QUANTITY, ...)")
@quantity_function("greatest", "greatest(QUANTITY, QUANTITY, ...)")
def _extreme(scope: Scope, node: Node) -> ir.RowQuantity:
    sign = 1 if node.value == "greatest" else -1
    amounts = [needed_quantity(scope, each).times(sign) for each in arguments(scope, node, 1, None)]
    if not any(amount.terms for amount in amounts):
        return ir.RowLinear(sign * max(amount.constant for amount in amounts))
    return ir.RowLinear(0, [(sign, ir.RowGreatest(amounts))])


def _no_quantity(scope: Scope, node: Node) -> InputError:
    written, name = scope.written(node), node.value
    if node.kind in ("list", "range"):
        message = f"A {node.kind} can only follow `in`."
    elif node.kind == "compare" and not any(
        each.kind in ("word", "text") and scope.table.column(each.value).exists
        for each in walk(node)
    ):
        message = f"`{written}` is a condition, and a number is needed here."
    elif node.kind != "call":
        message = f"`{written}` is no number. If it selects cards, write count({written})."
    elif name == "each":
        message = f"each(...) stands alone on one side of a comparison: {USAGE['each']}."
    elif name == "present":
        message = f"present(...) can only be the whole bound of each(...): {USAGE[name]}."
    elif name in CONDITIONS:
        message = f"{name}(...) is a condition, so it cannot be compared or computed with."
    elif name == "first" and scope.looks is not None:
        message = "first(...) can only be the whole of a --by."
    elif name in (*LOOKS, *_OF_DRAWS, "first"):
        message = f"{name}(...) belongs in a question about draws, not in a format."
    else:
        known = [*_functions(scope), *CONDITIONS, *(LOOKS if scope.looks else ())]
        near = nearest(name, known, 1)
        advice = f"Did you mean {near[0]}(...)?" if near else f"There are {listed(known)}."
        message = f"There is no function `{name}`. {advice}"
    return scope.error(node, message)
