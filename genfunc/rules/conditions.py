"""Compiling a rule: from its syntax tree to the `ir.RowCondition` that a deck must pass.

A condition is a comparison of quantities, `only(...)`, `separate(...)`, a bound on `each(...)`, or
these joined by `and`, `or`, `not` and `implies`. A bare quantity means "at least 1". Parts that
parameters and picks decide are folded to `ir.TRUE` or `ir.FALSE` here.

The second half of the file compiles `each`, whose bound becomes a set of allowed copies for every
card, or with `by = ATTRIBUTE` for every group of cards. The quantities that hold a condition,
`holds` and `most`, are here too.
"""

from itertools import chain, pairwise

from genfunc.problem import intervals
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.intervals import IntSet
from genfunc.problem.types import Zones
from genfunc.rules import aggregates, ir, quantities
from genfunc.rules.balancing import shallow
from genfunc.rules.comparisons import NEGATED, constant_truth, numeric_items, turned
from genfunc.rules.copies import cards_by_copies, copies_bound
from genfunc.rules.lint import is_card_word, note_overlap, warn_of_or
from genfunc.rules.rowsets import rows_of
from genfunc.rules.scope import ALWAYS, Scope, UnreadableError
from genfunc.rules.selectors import Pieces, in_any_zone, pieces, selected
from genfunc.rules.syntax import Node
from genfunc.rules.table import CardColumn
from genfunc.rules.words import word_rows

_ComparedSide = tuple[Node, ir.RowLinear | None]
"""A side as written and as compiled. None is an attribute that the picked card lacks."""


def compile_condition(scope: Scope, node: Node) -> ir.RowCondition:
    """The condition that the node states, rebalanced if it is very deep."""
    return shallow(_condition(scope, node))


@quantities.quantity_function("holds", "holds(CONDITION, CONDITION, ...)")
def _holds(scope: Scope, node: Node) -> ir.RowQuantity:
    parts = [compile_condition(scope, each) for each in quantities.arguments(scope, node, 1, None)]
    undecided = [ir.RowHolds(part) for part in parts if not isinstance(part, ir.RowTruth)]
    return ir.RowLinear(parts.count(ir.TRUE), [(1, part) for part in undecided])


@quantities.quantity_function("most", "most(QUANTITY, CONDITION)")
def _most(scope: Scope, node: Node) -> ir.RowQuantity:
    amount, condition = quantities.arguments(scope, node, 2, 2)
    return ir.RowMost(
        quantities.needed_quantity(scope, amount), compile_condition(scope, condition)
    )


def _condition(scope: Scope, node: Node) -> ir.RowCondition:
    if node.kind in ("and", "or", "implies"):
        return _joined(scope, node)
    if node.kind == "not":
        return ir.negated(_condition(scope, node.children[0]))
    if node.kind == "call" and node.value in quantities.LOOKS and scope.looks is not None:
        with quantities.looking(scope, node) as inner:
            return _condition(scope, inner)
    try:
        return _plain(scope, node)
    except UnreadableError as error:
        scope.defer(error, ALWAYS)
        return ir.FALSE


def _joined(scope: Scope, node: Node) -> ir.RowCondition:
    """`and`, `or` and `implies`. If a faultless constant decides it, the others are moot."""
    every, first = node.kind == "and", len(scope.faults)
    parts, settled = [], False
    for child in node.children:
        if settled and scope.picks:
            _check_moot(scope, child)
            continue
        before = len(scope.faults)
        part = _condition(scope, child)
        if node.kind == "implies" and child is not node.children[-1]:
            part = ir.negated(part)
        settled |= part is (ir.FALSE if every else ir.TRUE) and len(scope.faults) == before
        parts.append(part)
    if settled:
        del scope.faults[first:]
    if node.kind == "or":
        warn_of_or(scope, node)
    elif every:
        note_overlap(scope, node)
    return ir.joined(every, parts)


def _check_moot(scope: Scope, node: Node) -> None:
    """Raise the errors of a part that cannot matter under these picks, and keep its remarks.

    It is compiled only once for all picks, and aside, so that what it reads does not split them.
    """
    checked, key = scope.inventory.moot, (scope.source, node.start, node.end)
    if key not in checked:
        aside = Scope(scope.format, scope.inventory, scope.picks)
        aside.source = scope.source
        _condition(aside, node)
        checked[key] = aside
    scope.remarks += checked[key].remarks
    scope.read |= checked[key].read


def _plain(scope: Scope, node: Node) -> ir.RowCondition:
    """A condition with no condition inside it."""
    if node.kind == "compare":
        return _chain(scope, node)
    if _is_each(node):
        raise scope.error(node, f"each(...) needs a bound: {quantities.USAGE['each']}.")
    if node.kind == "call" and node.value == "only":
        return _only(scope, node)
    if node.kind == "call" and node.value == "separate":
        selectors = quantities.arguments(scope, node, 1, None)
        return ir.RowSeparate([(s, quantities.copies_of(scope, s)) for s in selectors])
    if scope.picked_card(node) != (node.value, ""):
        constant = scope.constant(node)
        if constant is not None and isinstance(constant.value, bool):
            return ir.TRUE if constant.value else ir.FALSE
    return _compare((node, quantities.compile_quantity(scope, node)), ">=", (node, ir.RowLinear(1)))


def _only(scope: Scope, node: Node) -> ir.RowOnly:
    before = len(scope.faults)
    allowed = selected(scope, *quantities.arguments(scope, node, 1, 1))
    barred = scope.table.all & ~in_any_zone(allowed)
    for fault in scope.faults[before:]:
        barred &= ~fault.rows
    others = tuple(scope.table.all & ~rows for rows in allowed)
    return ir.RowOnly(quantities.total_copies(pieces(scope, others)), barred)


def _chain(scope: Scope, node: Node) -> ir.RowCondition:
    """`a <= b <= c`: every link holds. A side in two links is compiled once."""
    bound: dict[int, _ComparedSide] = {}

    def side(part: Node) -> _ComparedSide:
        if id(part) not in bound:
            bound[id(part)] = part, quantities.compile_quantity(scope, part)
        return bound[id(part)]

    links: list[ir.RowCondition] = []
    for (left, right), sign in zip(pairwise(node.children), node.operators, strict=True):
        positive = NEGATED.get(sign, sign)
        if _is_each(left):
            links.append(_each(scope, left, sign, right))
        elif _is_each(right) and sign in ir.MIRRORED:
            links.append(_each(scope, right, ir.MIRRORED[sign], left))
        else:
            left, right = turned(scope, left, positive, right)
            truth = constant_truth(scope, left, positive, right)
            if truth is None:
                _check_numeric(scope, node, left, positive)
                items = numeric_items(scope, positive, right)
                ends = [list(map(side, i.ends)) for i in items]
                links.append(_link(side(left), sign, ends))
            else:
                links.append(ir.TRUE if truth == (sign == positive) else ir.FALSE)
    return ir.joined(True, links)


def _check_numeric(scope: Scope, node: Node, left: Node, sign: str) -> None:
    """Refuse a selector where a condition belongs."""
    is_attribute = (
        sign not in ("has", "within")
        and is_card_word(scope, left)
        and not word_rows(scope, left, left.value, may_be_none=True)
        and left.value in scope.table.attribute_names
        and not scope.table.column(left.value).typed(bool)
    )
    if is_attribute or sign in ("has", "within"):
        written = scope.written(node)
        advice = f"only({written}) or count({written}) >= 1"
        if is_attribute and scope.table.column(left.value).has_numbers:
            advice += f", or add it up with sum({scope.written(left)})"
        raise scope.error(node, f"This selects cards but says nothing of a deck. Write {advice}.")


def _link(left: _ComparedSide, sign: str, items: list[list[_ComparedSide]]) -> ir.RowCondition:
    """One comparison with a number, or with each number and range of a list."""
    if sign not in ("in", "not in"):
        return _compare(left, sign, items[0][0])
    options = [
        _compare(left, "=", ends[0])
        if len(ends) == 1
        else ir.joined(True, [_compare(left, ">=", ends[0]), _compare(left, "<=", ends[1])])
        for ends in items
    ]
    return ir.joined(False, options) if sign == "in" else ir.negated(ir.joined(False, options))


def _compare(left: _ComparedSide, sign: str, right: _ComparedSide) -> ir.RowCondition:
    """One comparison. An attribute that the picked card lacks equals nothing and has no order."""
    first, second = left[1], right[1]
    if first is None or second is None:
        return ir.TRUE if sign == "!=" else ir.FALSE
    if not first.terms and not second.terms:
        return ir.TRUE if COMPARISONS[sign](first.constant, second.constant) else ir.FALSE
    return ir.RowCompare((left[0], first), sign, (right[0], second))


def _is_each(node: Node) -> bool:
    return node.kind == "call" and node.value == "each"


def _each(scope: Scope, call: Node, sign: str, bound: Node) -> ir.RowCondition:
    """The condition `call sign bound`."""
    selector, *by = quantities.arguments(scope, call, 1, 2)
    selection = pieces(scope, selected(scope, selector))
    if_present = bound.kind == "call" and bound.value == "present"
    if if_present:
        (bound,) = quantities.arguments(scope, bound, 1, 1)
    test, column = copies_bound(scope, sign, bound), None
    if by and not aggregates.by_card(scope, _by(scope, by[0])):
        column = aggregates.value_column(scope, _by(scope, by[0]), selection)
        valued = scope.distinguish(column.where(bool)) if column.name != "name" else scope.table.all
        selection = [(zones, rows & valued) for zones, rows in selection if rows & valued]
    parts = cards_by_copies(scope, test, selection)
    if if_present:
        parts = [(z, intervals.union([*each, *intervals.ZERO]), rows) for z, each, rows in parts]
    if column is None:
        return ir.RowEach(parts, [])
    return _by_group(scope, column, selection, parts, if_present)


def _by(scope: Scope, node: Node) -> Node:
    """The attribute in `by = ATTRIBUTE`."""
    if node.kind != "compare" or node.operators != ("=",) or node.children[0].value != "by":
        usage = quantities.USAGE["each"]
        raise scope.error(node, f"Write {usage}. Join selectors with `and` or `or`.")
    return node.children[1]


def _by_group(
    scope: Scope, column: CardColumn, selection: Pieces, parts: ir.CopyTests, if_present: bool
) -> ir.RowCondition:
    """A group's copies must pass the bound of every card in it, or of every one in the deck."""
    shared, alone = aggregates.grouped(scope, column, selection)
    allowed: dict[int, IntSet] = {}
    for _, passing, rows in parts:
        allowed.update(dict.fromkeys(rows if isinstance(rows, list) else rows_of(rows), passing))
    singles: dict[tuple[Zones, IntSet], list[int]] = {}
    for zones, row in alone:
        singles.setdefault((zones, allowed.get(row, intervals.NATURALS)), []).append(row)
    groups, conditional = [], []
    for value, members in shared.items():
        bounds = {allowed.get(row, intervals.NATURALS) for rows in members.values() for row in rows}
        passing = intervals.intersection(intervals.NATURALS, *bounds)
        if if_present and len(bounds) > 1:
            passing = intervals.union(chain.from_iterable(bounds))
            for bound in sorted(bounds - {passing}):
                absent: ir.CopyTests = [
                    (zones, intervals.ZERO, [row for row in rows if allowed.get(row) == bound])
                    for zones, rows in members.items()
                ]
                passes = ir.RowEach([], [ir.ValueGroup(value, bound, members)], column.name)
                conditional.append(ir.joined(False, [passes, ir.RowEach(absent, [])]))
        groups.append(ir.ValueGroup(value, passing, members))
    cards: ir.CopyTests = [(zones, passing, rows) for (zones, passing), rows in singles.items()]
    return ir.joined(True, [ir.RowEach(cards, groups, column.name), *conditional])
