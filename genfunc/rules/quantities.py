"""Compiling the numbers that a deck has: `size`, `count`, `sum` and the rest, and their arithmetic.

`compile_quantity` turns a syntax tree into an `ir.RowLinear`. A bare selector stands for its
number of copies. A quantity may be multiplied or divided only by a constant.

To add a function to the language, write one function under `@quantity_function`. That also gives
it its usage message and its place among the suggestions. It returns a node of `ir`. If it reads
cards other than through `selected`, it must record that in the scope's `columns` or `groupings`,
or picks that it tells apart would be counted as alike.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from genfunc.errors import InputError
from genfunc.kernels.digits import with_separators
from genfunc.model import Doubt, Number
from genfunc.problem import intervals
from genfunc.problem.types import Zones
from genfunc.rules import arithmetic, ir
from genfunc.rules.copies import CopyTest, cards_by_copies, copies_test, is_copies
from genfunc.rules.inventory import Inventory
from genfunc.rules.lint import warn_of_and
from genfunc.rules.rowsets import Mask, RowSet, mask_of, rows_of
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces, pieces, selected
from genfunc.rules.syntax import LOGICAL, Node, walk
from genfunc.rules.table import CardColumn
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
RowsByZones = dict[Zones, list[int]]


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


@quantity_function("distinct", "distinct(SELECTOR) or distinct(SELECTOR, copies = 2)")
def _distinct(scope: Scope, node: Node) -> ir.RowQuantity:
    given, test = _with_copies_test(scope, node, 2)
    selection = pieces(scope, selected(scope, given[0]) if given else (scope.table.all,))
    return _cards_passing(scope, cards_by_copies(scope, test.negated(), selection))


def _with_copies_test(scope: Scope, node: Node, most: int) -> tuple[tuple[Node, ...], CopyTest]:
    """A call's arguments before its test on `copies`, and that test: by default `copies >= 1`.

    The selector before the test may be left out, unless `copies` also has another meaning.
    """
    *before, last = given = arguments(scope, node, 1, most)
    compared = (side for each in walk(last) if each.kind == "compare" for side in each.children)
    word = next(filter(is_copies, compared), None)
    is_free = word is not None and not (
        scope.kind_of(word) or scope.table.column("copies").exists or scope.is_optional("copies")
    )
    if len(given) == most or (is_free and len(given) == most - 1):
        return tuple(before), copies_test(scope, last)
    return given, CopyTest(node, (), lambda _: intervals.POSITIVE)


def _cards_passing(scope: Scope, others: ir.CopyTests) -> ir.RowBreaks:
    """How many cards have a number of copies that is not among the others given for them."""
    for _, numbers, rows in others:
        if not intervals.contains(numbers, 0):
            scope.counted_absent |= mask_of(rows) if isinstance(rows, list) else rows
    return ir.RowBreaks(test for test in others if test[1] != intervals.NATURALS)


def _attribute_and_cards(scope: Scope, given: tuple[Node, ...]) -> tuple[Node, Pieces]:
    """The arguments of `f(ATTRIBUTE)` or `f(ATTRIBUTE, SELECTOR)`."""
    attribute, *selector = given
    if scope.kind_of(attribute) and scope.table.column(attribute.value).exists:
        attribute = Node("text", attribute.start, attribute.end, value=attribute.value)
    picked = selected(scope, selector[0]) if selector else (scope.table.all,)
    return attribute, pieces(scope, picked)


def _numbers(scope: Scope, node: Node) -> list[tuple[Zones, Number, RowSet]]:
    """The selected cards by the number that `sum` or `max` reads on them."""
    attribute, selection = _attribute_and_cards(scope, arguments(scope, node, 1, 2))
    if attribute.kind in LOGICAL:
        raise scope.error(attribute, f"This is a selector. Write {USAGE[node.value]}.")
    number = arithmetic.needed_expression(scope, attribute)
    if not number.attributes:
        if node.value == "max" and attribute.kind == "number":
            raise scope.error(attribute, f"This is no attribute. Write {USAGE['max']}.")
        return [(zones, number.value({}), rows) for zones, rows in selection]
    scope.columns.update(number.attributes)
    parts: list[tuple[Zones, Number, RowSet]] = []
    without: Mask = 0
    for zones, mask in selection:
        is_whole_column = attribute.kind in ("word", "text") and mask == scope.table.all
        if is_whole_column and (known := scope.table.column(number.attributes[0]).by_number(zones)):
            parts += known[0]
            missing = known[1]
        else:
            results, missing = arithmetic.evaluate(
                scope, attribute, number.attributes, mask, number.value
            )
            parts += [(zones, value, rows) for value, rows in results.items()]
        without |= missing
    if without and node.value == "sum" and not all(map(scope.is_optional, number.attributes)):
        _note_lacking(scope, attribute, number.attributes, without)
    return parts


def _note_lacking(scope: Scope, node: Node, attributes: tuple[str, ...], without: Mask) -> None:
    def text(mask: Mask) -> str:
        rows = rows_of(mask)
        total = sum(scope.inventory.kinds[row] for row in rows)
        names = listed([f"`{name}`" for name in attributes], last="or")
        cards, verb = ("card lacks", "adds") if total == 1 else ("cards lack", "add")
        examples = scope.inventory.few_names(rows, total)
        return f"{with_separators(total)} {cards} {names} and {verb} 0: {examples}."

    scope.remark(node, text, without, note=True)


@quantity_function("sum", "sum(ATTRIBUTE) or sum(ATTRIBUTE, SELECTOR)")
def _sum(scope: Scope, node: Node) -> ir.RowQuantity:
    return ir.RowCopies(part for part in _numbers(scope, node) if part[1])


@quantity_function(
    "values",
    "values(ATTRIBUTE), values(ATTRIBUTE, SELECTOR) or values(ATTRIBUTE, SELECTOR, copies >= 2)",
)
def _values(scope: Scope, node: Node) -> ir.RowQuantity:
    given, test = _with_copies_test(scope, node, 3)
    attribute, selection = _attribute_and_cards(scope, given)
    if test.attributes:
        advice = f"It cannot read `{test.attributes[0]}`, which may differ from card to card."
        raise scope.error(test.node, f"The copies of a value are compared with constants. {advice}")
    others = test.negated().passing({})
    if by_card(scope, attribute):
        return _cards_passing(scope, [(zones, others, rows) for zones, rows in selection])
    shared, alone = grouped(scope, value_column(scope, attribute, selection), selection)
    singles: dict[int, dict[Zones, list[int]]] = {}
    for (zones, row), values in alone.items():
        singles.setdefault(values, {}).setdefault(zones, []).append(row)
    groups = [ir.ValueGroup(value, others, members) for value, members in shared.items()]
    tests = [
        (values, _cards_passing(scope, [(zones, others, rows) for zones, rows in members.items()]))
        for values, members in singles.items()
    ]
    return ir.RowLinear(0, [(1, ir.RowGroupBreaks(groups)), *tests])


@quantity_function("max", "max(ATTRIBUTE) or max(ATTRIBUTE, SELECTOR)")
def _max(scope: Scope, node: Node) -> ir.RowQuantity:
    parts = _numbers(scope, node)
    # With nothing below 0, a card of value 0 is as good as absent.
    negative = any(value < 0 for _, value, _ in parts)
    return ir.RowLargest(part for part in parts if negative or part[1])


@quantity_function("cover", "cover(ATTRIBUTE) or cover(ATTRIBUTE, SELECTOR)")
def _cover(scope: Scope, node: Node) -> ir.RowQuantity:
    attribute, selection = _attribute_and_cards(scope, arguments(scope, node, 1, 2))
    column = value_column(scope, attribute, selection)
    if column.name == "name":
        return _values(scope, node)
    scope.columns.add(column.name)
    numbers = {value: number for number, value in enumerate(column.holders)}
    parts: dict[tuple[Zones, frozenset[int]], list[int]] = {}
    for zones, mask in selection:
        for rows in scope.table.alike((column.name,), mask):
            if values := column.elements[column.codes[rows[0]]]:
                covered_by = frozenset(numbers[value] for value in values)
                parts.setdefault((zones, covered_by), []).extend(rows)
    return ir.RowCover((zones, values, rows) for (zones, values), rows in parts.items())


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


def by_card(scope: Scope, node: Node) -> bool:
    """Whether the attribute is a `name` that no two cards share, so that each is its own group."""
    return node.value == "name" and not scope.table.shared_names


def value_column(scope: Scope, node: Node, selected: Pieces) -> CardColumn:
    """The attribute whose values are to be told apart."""
    if node.kind not in ("word", "text") or scope.picked_card(node):
        raise scope.error(node, "The name of an attribute should stand here.")
    column = scope.table.column(scope.attribute(node))
    if column.has_numbers:
        doubtful = scope.distinguish(column.typed(Doubt)) & sum(rows for _, rows in selected)
        scope.fault(node, doubtful, lambda row: scope.not_a_number(column, row))
    return column


Grouping = tuple[dict[str, RowsByZones], Counter[tuple[Zones, int]]]
_GROUPINGS_KEPT = 16


def grouped(scope: Scope, column: CardColumn, selected: Pieces) -> Grouping:
    """Group the selected cards by an attribute, for `values` and `each(..., by = ...)`.

    It returns the groups of several cards, by value, and the number of groups that each (zones,
    row) is alone in. A card alone in its group needs no class of its own, so `by = name` costs
    nothing. Picks share the result, so it must not be changed.
    """
    scope.groupings.add(column.name)
    known, key = scope.inventory.groups, (column.name, *selected)
    if key not in known:
        if len(known) == _GROUPINGS_KEPT:
            known.clear()
        known[key] = _grouping(scope.inventory, column, selected)
    return known[key]


def _grouping(inventory: Inventory, column: CardColumn, selected: Pieces) -> Grouping:
    by_name = column.name == "name"
    groups: dict[str, list[tuple[Zones, int]]] = {}
    alone: Counter[tuple[Zones, int]] = Counter()
    values, codes = column.elements, column.codes
    for zones, mask in selected:
        for row in rows_of(mask):
            if by_name and inventory.has_kinds(row):
                alone[zones, row] = 1
                continue
            for value in values[codes[row]]:
                groups.setdefault(value, []).append((zones, row))
    shared: dict[str, RowsByZones] = {}
    for value, members in groups.items():
        if len(members) == 1 and inventory.kinds[members[0][1]] == 1:
            alone[members[0]] += 1
            continue
        shared[value] = {}
        for zones, row in members:
            shared[value].setdefault(zones, []).append(row)
    return shared, alone
