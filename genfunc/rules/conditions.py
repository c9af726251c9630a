"""What it takes for a deck to pass a rule."""

from itertools import pairwise

from genfunc.problem.evaluation import COMPARISONS
from genfunc.rules.claims import (
    MIRRORED,
    NO,
    YES,
    Claim,
    Comparison,
    Only,
    Separation,
    joined,
    negated,
    shallow,
)
from genfunc.rules.comparisons import NEGATED, constant_truth, items_of, turned
from genfunc.rules.each import each, is_each
from genfunc.rules.misreadings import is_card_word, note_overlap, warn_of_or
from genfunc.rules.quantities import LOOKS, USAGE, amount, arguments, counted, looking
from genfunc.rules.scope import ALWAYS, Scope, UnreadableError
from genfunc.rules.selectors import in_any_zone, pieces, selected
from genfunc.rules.syntax import Node
from genfunc.rules.tallies import Amount
from genfunc.rules.words import word_rows

_Side = tuple[Node, Amount | None]


def condition(scope: Scope, node: Node) -> Claim:
    """The condition that the node states."""
    return shallow(_condition(scope, node))


def _condition(scope: Scope, node: Node) -> Claim:
    if node.kind in ("and", "or", "implies"):
        return _joined(scope, node)
    if node.kind == "not":
        return negated(_condition(scope, node.children[0]))
    if node.kind == "call" and node.value in LOOKS and scope.looks is not None:
        with looking(scope, node) as inner:
            return _condition(scope, inner)
    try:
        return _plain(scope, node)
    except UnreadableError as error:
        scope.defer(error, ALWAYS)
        return NO


def _joined(scope: Scope, node: Node) -> Claim:
    """`and`, `or` and `implies`. If a sound constant settles it, the other parts' faults go."""
    every, first = node.kind == "and", len(scope.faults)
    parts, settled = [], False
    for child in node.children:
        before = len(scope.faults)
        part = _condition(scope, child)
        if node.kind == "implies" and child is not node.children[-1]:
            part = negated(part)
        settled |= part is (NO if every else YES) and len(scope.faults) == before
        parts.append(part)
    if settled:
        del scope.faults[first:]
    if node.kind == "or":
        warn_of_or(scope, node)
    elif every:
        note_overlap(scope, node)
    return joined(every, parts)


def _plain(scope: Scope, node: Node) -> Claim:
    """A condition with no condition inside it."""
    if node.kind == "compare":
        return _chain(scope, node)
    if is_each(node):
        raise scope.error(node, f"each(...) needs a bound: {USAGE['each']}.")
    if node.kind == "call" and node.value == "only":
        return _only(scope, node)
    if node.kind == "call" and node.value == "separate":
        selectors = arguments(scope, node, 1, max(len(node.children), 1))
        return Separation([(s, counted(pieces(scope, selected(scope, s)))) for s in selectors])
    if scope.picked_card(node) != (node.value, ""):
        constant = scope.constant(node)
        if constant is not None and isinstance(constant.value, bool):
            return YES if constant.value else NO
    return _compare((node, amount(scope, node)), ">=", (node, Amount(1)))


def _only(scope: Scope, node: Node) -> Only:
    before = len(scope.faults)
    allowed = selected(scope, *arguments(scope, node, 1, 1))
    barred = scope.table.all & ~in_any_zone(allowed)
    for fault in scope.faults[before:]:
        barred &= ~fault.rows
    others = tuple(scope.table.all & ~rows for rows in allowed)
    return Only(counted(pieces(scope, others)), barred)


def _chain(scope: Scope, node: Node) -> Claim:
    """`a <= b <= c`: every link holds. A side in two links is bound once."""
    bound: dict[int, _Side] = {}

    def side(part: Node) -> _Side:
        if id(part) not in bound:
            bound[id(part)] = part, amount(scope, part)
        return bound[id(part)]

    links: list[Claim] = []
    for (left, right), sign in zip(pairwise(node.children), node.operators, strict=True):
        positive = NEGATED.get(sign, sign)
        if is_each(left):
            links.append(each(scope, left, sign, right))
        elif is_each(right) and sign in MIRRORED:
            links.append(each(scope, right, MIRRORED[sign], left))
        else:
            if positive == "=":
                left, right = turned(scope, left, right)
            truth = constant_truth(scope, left, positive, right)
            if truth is None:
                _check_numeric(scope, node, left, positive)
                items = items_of(scope, positive, right)
                ends = [list(map(side, i.children if i.kind == "range" else (i,))) for i in items]
                links.append(_link(side(left), sign, ends))
            else:
                links.append(YES if truth == (sign == positive) else NO)
    return joined(True, links)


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


def _link(left: _Side, sign: str, items: list[list[_Side]]) -> Claim:
    """One comparison with a number, or with each number and range of a list."""
    if sign not in ("in", "not in"):
        return _compare(left, sign, items[0][0])
    options = [
        _compare(left, "=", ends[0])
        if len(ends) == 1
        else joined(True, [_compare(left, ">=", ends[0]), _compare(left, "<=", ends[1])])
        for ends in items
    ]
    return joined(False, options) if sign == "in" else negated(joined(False, options))


def _compare(left: _Side, sign: str, right: _Side) -> Claim:
    first, second = left[1], right[1]
    if first is None or second is None:
        return YES if sign == "!=" else NO
    if not first.terms and not second.terms:
        return YES if COMPARISONS[sign](first.constant, second.constant) else NO
    return Comparison((left[0], first), sign, (right[0], second))
