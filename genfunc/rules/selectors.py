"""Selectors: the expressions that pick copies of cards, such as `Elf and cost <= 2`.

`selected` evaluates one to sets of rows, joining the results of `words` and `comparisons`. A
zone's name is a selector too, so the rows may differ by zone: `Elf and side` picks no row in the
main deck. `pieces` regroups the result by card, which is the form that quantities need.
"""

from functools import reduce
from operator import and_, or_

from genfunc.problem.types import Zones
from genfunc.rules.arithmetic import constant_call
from genfunc.rules.comparisons import compared_rows
from genfunc.rules.rowsets import Mask
from genfunc.rules.scope import Fault, Scope, UnreadableError
from genfunc.rules.syntax import Node
from genfunc.rules.table import elements, is_number
from genfunc.rules.words import word_rows

Selected = tuple[Mask, ...]
"""The rows picked in each zone, or just one set if it is the same in all."""

Pieces = list[tuple[Zones, Mask]]
"""Disjoint sets of rows, each with the zones in which its copies are picked."""


def selected(scope: Scope, node: Node) -> Selected:
    """What the selector picks."""
    if node.kind in ("and", "or", "implies", "compare"):
        return _joined(scope, node)
    if node.kind == "not":
        return _others(scope, selected(scope, node.children[0]))
    if node.kind in ("word", "text"):
        return _word(scope, node)
    if node.kind == "call" and node.value == "picked":
        number = constant_call(scope, node)
        return (scope.table.all_if(number >= 1),)
    advice = "Write a name, a tag, or a comparison such as `cost <= 2`."
    if node.kind == "list":
        advice = "Join its parts with `or`."
    elif node.kind == "number":
        advice = "A name that is a number takes quotes."
    raise scope.error(node, f"`{scope.written(node)}` does not select cards. {advice}")


def pieces(scope: Scope, picked: Selected) -> Pieces:
    """The selected cards by their zones, of those that the text looks at."""
    if len(picked) == 1:
        found = [(scope.view, picked[0] & scope.inventory.present)]
    else:
        found = [(0, scope.inventory.present)]
        for zone, rows in enumerate(picked):
            if scope.view >> zone & 1:
                inside = [(zones | 1 << zone, part & rows) for zones, part in found]
                outside = [(zones, part & ~rows) for zones, part in found]
                found = [(zones, part) for zones, part in inside + outside if part]
    return [(zones, rows) for zones, rows in found if zones and rows]


def zoneless(scope: Scope, node: Node) -> Mask:
    """The rows that a selector picks, where it selects among the options of a choice."""
    picked = selected(scope, node)
    if len(set(picked)) > 1:
        raise scope.error(node, "A picked card is in no zone, so this cannot name one.")
    return picked[0]


def in_any_zone(picked: Selected) -> Mask:
    """The rows picked somewhere."""
    return reduce(or_, picked)


def _others(scope: Scope, picked: Selected) -> Selected:
    return tuple(scope.table.all & ~rows for rows in picked)


def _joined(scope: Scope, node: Node) -> Selected:
    """`and`, `or`, `implies`, and the links of a comparison, all of which must hold.

    A fault in one part is dropped for the rows on which a sound part settles the outcome.
    """
    every = node.kind in ("and", "compare")
    first, settled = len(scope.faults), 0
    result: Selected = (scope.table.all_if(every),)
    for index in range(len(node.operators if node.kind == "compare" else node.children)):
        before = len(scope.faults)
        if node.kind == "compare":
            part: Selected = (_link(scope, node, index),)
        else:
            part = selected(scope, node.children[index])
        if node.kind == "implies" and index < len(node.children) - 1:
            part = _others(scope, part)
        decided = ~in_any_zone(part) if every else reduce(and_, part)
        settled |= decided & ~reduce(or_, (fault.rows for fault in scope.faults[before:]), 0)
        # A side that is the same in all zones is repeated, to match one that is not.
        width = max(len(result), len(part))
        left, right = result * (width // len(result)), part * (width // len(part))
        result = tuple(map(and_ if every else or_, left, right))
    scope.faults[first:] = [Fault(f.rows & ~settled, f.error) for f in scope.faults[first:]]
    return result


def _link(scope: Scope, node: Node, index: int) -> Mask:
    left, right = node.children[index : index + 2]
    try:
        return compared_rows(scope, left, node.operators[index], right)
    except UnreadableError as error:
        scope.defer(error, scope.table.all)
        return 0


def _word(scope: Scope, node: Node) -> Selected:
    kind, table = scope.kind_of(node), scope.table
    if not kind or scope.leaves_word(node):
        word = scope.attribute(node) if node.kind == "word" and "[" in node.value else node.value
        return (word_rows(scope, node, word),)
    if kind == "zone":
        return tuple(table.all_if(zone == node.value) for zone in scope.zones)
    if kind == "built-in name" and node.value == "all":
        return (table.all,)
    if scope.picked_card(node) == (node.value, ""):
        return (scope.picked_rows(node.value),)
    constant = scope.constant(node)
    if constant is None or is_number(constant.value):
        name = scope.written(node)
        advice = f'For cards with that name or tag, write "{name}" in quotes.'
        raise scope.error(node, f"`{name}` is a number, so it does not select cards. {advice}")
    if isinstance(constant.value, bool):
        return (table.all_if(constant.value),)
    words, picked = elements(constant.value), bool(constant.choice)
    return (reduce(or_, (word_rows(scope, node, w, may_be_none=picked) for w in words), 0),)
