"""The quantities that read each selected card: `distinct`, `sum`, `max`, `values` and `cover`.

`values` and `each(..., by = ...)` share the grouping of cards by an attribute, which is here too.
"""

from collections import Counter

from genfunc.kernels.digits import with_separators
from genfunc.model import Doubt, Number
from genfunc.problem import intervals
from genfunc.problem.types import Zones
from genfunc.rules import arithmetic, ir
from genfunc.rules.copies import CopyTest, cards_by_copies, copies_test, is_copies
from genfunc.rules.inventory import Inventory
from genfunc.rules.quantities import USAGE, arguments, quantity_function
from genfunc.rules.rowsets import Mask, RowSet, mask_of, rows_of
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces, pieces, selected
from genfunc.rules.syntax import LOGICAL, Node, walk
from genfunc.rules.table import CardColumn
from genfunc.text import listed

RowsByZones = dict[Zones, list[int]]
Grouping = tuple[dict[str, RowsByZones], Counter[tuple[Zones, int]]]
_GROUPINGS_KEPT = 16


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
