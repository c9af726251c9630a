"""`each(SELECTOR) <= 4` and `each(SELECTOR, by = ATTRIBUTE) <= 4`."""

from collections.abc import Callable

from genfunc.problem import intervals
from genfunc.problem.intervals import IntSet
from genfunc.problem.types import Zones
from genfunc.rules.arithmetic import Reading, Values, attributes_of, term
from genfunc.rules.claims import Each
from genfunc.rules.comparisons import NEGATED, items_of
from genfunc.rules.groups import by_card, grouped, value_column
from genfunc.rules.partition import Rows
from genfunc.rules.quantities import USAGE, arguments
from genfunc.rules.rowsets import mask_of, rows_of
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces, pieces, selected
from genfunc.rules.syntax import Node
from genfunc.rules.table import Column
from genfunc.rules.tallies import CardTests, Group, GroupTests

_Parts = list[tuple[Zones, IntSet, Rows]]


def is_each(node: Node) -> bool:
    """Whether the node is `each(...)`."""
    return node.kind == "call" and node.value == "each"


def each(scope: Scope, call: Node, sign: str, bound: Node) -> Each:
    """The condition `call sign bound`."""
    selector, *by = arguments(scope, call, 1, 2)
    selection = pieces(scope, selected(scope, selector))
    if not by or by_card(scope, _by(scope, by[0])):
        parts = _allowed(scope, sign, bound, selection)
        return Each(
            CardTests(part for part in parts if part[1] != intervals.NATURALS), GroupTests([])
        )
    column = value_column(scope, _by(scope, by[0]), selection)
    valued = scope.leaf(column.where(bool)) if column.name != "name" else scope.table.all
    selection = [(zones, rows & valued) for zones, rows in selection if rows & valued]
    return _by_group(scope, column, selection, _allowed(scope, sign, bound, selection))


def _by(scope: Scope, node: Node) -> Node:
    """The attribute in `by = ATTRIBUTE`."""
    if node.kind != "compare" or node.operators != ("=",) or node.children[0].value != "by":
        raise scope.error(node, f"Write {USAGE['each']}. Join selectors with `and` or `or`.")
    return node.children[1]


def _allowed(scope: Scope, sign: str, bound: Node, selection: Pieces) -> _Parts:
    """The selected cards by the numbers of copies that pass."""
    attributes, passing = _bound(scope, sign, bound)
    if not attributes:
        fixed = passing({})
        return [(zones, fixed, rows) for zones, rows in selection]
    scope.columns.update(attributes)
    parts: dict[tuple[Zones, IntSet], list[int]] = {}
    for zones, mask in selection:
        reading = Reading(scope, bound, attributes, mask)
        for allowed, rows in reading.results(passing):
            parts.setdefault((zones, allowed), []).extend(rows)
        scope.fault(bound, mask_of(reading.lacking), lambda row: _lacks(scope, attributes, row))
    return [(zones, allowed, rows) for (zones, allowed), rows in parts.items()]


def _lacks(scope: Scope, attributes: tuple[str, ...], row: int) -> str:
    name = next(name for name in attributes if scope.table.column(name).cell[row] in (None, ()))
    return (
        f"{scope.stock.describe(row)} has no `{name}` to bound its copies. "
        f"Give it one, or select the cards that have one: each({name} >= 0)."
    )


def _bound(
    scope: Scope, sign: str, bound: Node
) -> tuple[tuple[str, ...], Callable[[Values], IntSet]]:
    """The attributes that a bound reads, and the copies that pass on a card that has them."""
    positive = NEGATED.get(sign, sign)
    if positive in ("has", "within"):
        raise scope.error(bound, f"Copies are numbers, so `{sign}` does not apply. Write `in`.")
    items = [
        [term(scope, end) for end in (item.children if item.kind == "range" else (item,))]
        for item in items_of(scope, positive, bound)
    ]
    known = [[end for end in item if end] for item in items if all(item)]

    def passing(values: Values) -> IntSet:
        ends = [[end.value(values) for end in item] for item in known]
        if positive in ("in", "="):
            found = intervals.union(
                part for item in ends for part in intervals.copies_between(item[0], item[-1])
            )
        else:
            found = intervals.copies_where(positive, ends[0][0]) if ends else ()
        return found if sign == positive else intervals.other_copies(found)

    return attributes_of([end for item in items for end in item]), passing


def _by_group(scope: Scope, column: Column, selection: Pieces, parts: _Parts) -> Each:
    """A group's copies must pass the bound of every card in it."""
    shared, alone = grouped(scope, column, selection)
    allowed: dict[int, IntSet] = {}
    for _, passing, rows in parts:
        allowed.update(dict.fromkeys(rows if isinstance(rows, list) else rows_of(rows), passing))
    singles: dict[tuple[Zones, IntSet], list[int]] = {}
    for zones, row in alone:
        singles.setdefault((zones, allowed.get(row, intervals.NATURALS)), []).append(row)
    groups = []
    for value, members in shared.items():
        bounds = {allowed.get(row, intervals.NATURALS) for rows in members.values() for row in rows}
        groups.append(Group(value, intervals.intersection(intervals.NATURALS, *bounds), members))
    return Each(
        CardTests(
            (z, passing, rows)
            for (z, passing), rows in singles.items()
            if passing != intervals.NATURALS
        ),
        GroupTests([group for group in groups if group.spans != intervals.NATURALS]),
        column.name,
    )
