"""Selected cards grouped by an attribute's values, for `each(..., by = ...)` and `values`."""

from collections import Counter

from genfunc.model import Doubt
from genfunc.problem.types import Zones
from genfunc.rules.rowsets import rows_of
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces
from genfunc.rules.syntax import Node
from genfunc.rules.table import Column

Members = dict[Zones, list[int]]


def by_card(scope: Scope, node: Node) -> bool:
    """Whether the attribute is a `name` that no two cards share, so that each is its own group."""
    return node.value == "name" and not scope.table.shared_names


def value_column(scope: Scope, node: Node, selected: Pieces) -> Column:
    """The attribute whose values are to be told apart."""
    if node.kind not in ("word", "text") or scope.picked_card(node):
        raise scope.error(node, "The name of an attribute should stand here.")
    column = scope.table.column(scope.attribute(node))
    if column.has_numbers:
        doubtful = scope.leaf(column.typed(Doubt)) & sum(rows for _, rows in selected)
        scope.fault(node, doubtful, lambda row: scope.not_a_number(column, row))
    return column


def grouped(
    scope: Scope, column: Column, selected: Pieces
) -> tuple[dict[str, Members], Counter[tuple[Zones, int]]]:
    """The groups of several cards, by value; and how many groups each (zones, row) is alone in.

    A card alone in its group needs no class of its own, so `by = name` costs nothing.
    """
    scope.groupings.add(column.name)
    stock, by_name = scope.stock, column.name == "name"
    groups: dict[str, list[tuple[Zones, int]]] = {}
    alone: Counter[tuple[Zones, int]] = Counter()
    values, codes = column.elements, column.codes
    for zones, mask in selected:
        for row in rows_of(mask):
            if by_name and stock.has_kinds(row):
                alone[zones, row] = 1
                continue
            for value in values[codes[row]]:
                groups.setdefault(value, []).append((zones, row))
    shared: dict[str, Members] = {}
    for value, members in groups.items():
        if len(members) == 1 and stock.kinds[members[0][1]] == 1:
            alone[members[0]] += 1
            continue
        shared[value] = {}
        for zones, row in members:
            shared[value].setdefault(zones, []).append(row)
    return shared, alone
