"""The numbers that a deck has: `size`, `count`, `sum` and the rest, and arithmetic on them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from genfunc.errors import InputError
from genfunc.kernels.digits import with_separators
from genfunc.model import Number
from genfunc.problem import intervals
from genfunc.problem.types import Zones
from genfunc.rules.arithmetic import (
    OPERATIONS,
    Reading,
    by_zero,
    lacking,
    needed_term,
    number_of,
)
from genfunc.rules.groups import by_card, grouped, value_column
from genfunc.rules.partition import Rows
from genfunc.rules.rowsets import Mask, mask_of, rows_of
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces, pieces, selected
from genfunc.rules.syntax import Node, listed, walk
from genfunc.rules.tallies import (
    Amount,
    CardTests,
    Covering,
    Group,
    GroupTests,
    Peak,
    Quotient,
    Tally,
    Weights,
)
from genfunc.rules.words import check_hyphens, is_word
from genfunc.text import nearest
from genfunc.values import whole

USAGE = {
    "count": "count(SELECTOR)",
    "distinct": "distinct(SELECTOR)",
    "sum": "sum(ATTRIBUTE) or sum(ATTRIBUTE, SELECTOR)",
    "values": "values(ATTRIBUTE) or values(ATTRIBUTE, SELECTOR)",
    "max": "max(ATTRIBUTE) or max(ATTRIBUTE, SELECTOR)",
    "cover": "cover(ATTRIBUTE) or cover(ATTRIBUTE, SELECTOR)",
    "each": "each(SELECTOR) <= 4 or each(SELECTOR, by = ATTRIBUTE) <= 4",
    "only": "only(SELECTOR)",
    "separate": "separate(SELECTOR, SELECTOR, ...)",
}
LOOKS = {
    "after": "after(DRAWS, CONDITION)",
    "turn": "turn(TURN, CONDITION)",
    "aside": "aside(CONDITION)",
}


def amount(scope: Scope, node: Node) -> Amount | None:
    """The number that the node stands for. None is an attribute that a picked card lacks."""
    if node.kind == "number":
        return Amount(node.number)
    if node.kind in ("word", "text"):
        return _word(scope, node)
    if node.kind == "sum":
        return _sum(scope, node)
    if node.kind == "product":
        return _product(scope, node)
    if node.kind == "negative":
        return needed_amount(scope, node.children[0]).times(-1)
    if node.kind == "call" and node.value in _FUNCTIONS:
        return Amount(0, [(1, _FUNCTIONS[node.value](scope, node))])
    if node.kind == "call" and node.value in LOOKS and scope.looks is not None:
        with looking(scope, node) as inner:
            return amount(scope, inner)
    raise _no_quantity(scope, node)


def needed_amount(scope: Scope, node: Node) -> Amount:
    """The number that the node stands for, where arithmetic cannot do without it."""
    found = amount(scope, node)
    if found is None:
        raise lacking(scope, node)
    return found


def counted(selection: Pieces) -> Weights:
    """The copies of these cards."""
    return Weights((zones, 1, rows) for zones, rows in selection)


def arguments(scope: Scope, node: Node, fewest: int, most: int) -> tuple[Node, ...]:
    """A function's arguments, if it has a right number of them."""
    if not fewest <= len(node.children) <= most:
        advice = " Join selectors with `and` or `or`." * (len(node.children) > most)
        raise scope.error(node, f"Write {(USAGE | LOOKS)[node.value]}.{advice}")
    return node.children


@contextmanager
def looking(scope: Scope, node: Node) -> Iterator[Node]:
    """Look at the zones of `after`, `turn` or `aside`, and give what stands inside it."""
    assert scope.looks is not None
    takes = 1 if node.value == "aside" else 2
    *when, inner = arguments(scope, node, takes, takes)
    moment = needed_amount(scope, when[0]) if when else None
    if moment is not None and moment.terms:
        raise scope.error(when[0], f"This must be a constant: {LOOKS[node.value]}.")
    outer = scope.view
    try:
        scope.view = scope.looks(node.value, None if moment is None else whole(moment.constant))
    except InputError as error:
        raise scope.error(node, str(error)) from None
    try:
        yield inner
    finally:
        scope.view = outer


def _word(scope: Scope, node: Node) -> Amount | None:
    kind = scope.kind_of(node)
    if kind == "built-in name" and node.value == "size":
        return Amount(0, [(1, counted(pieces(scope, (scope.table.all,))))])
    if kind in ("parameter", "choice") and scope.picked_card(node) != (node.value, ""):
        constant = scope.constant(node)
        number = None if constant is None else number_of(scope, node, constant)
        return None if number is None else Amount(number)
    return Amount(0, [(1, counted(pieces(scope, selected(scope, node))))])


def _sum(scope: Scope, node: Node) -> Amount:
    if any(child.kind == "word" and not scope.kind_of(child) for child in node.children):
        check_hyphens(scope, node, lambda word: is_word(scope.table, word))
    total = Amount(0)
    for sign, child in zip(("+", *node.operators), node.children, strict=True):
        part = needed_amount(scope, child).times(1 if sign == "+" else -1)
        total.constant += part.constant
        total.terms += part.terms
    return Amount(total.constant, _merged(total.terms))


def _merged(terms: list[tuple[Number, Tally]]) -> list[tuple[Number, Tally]]:
    """The terms with counts of different cards as one count, so that these stay one class."""
    counts: dict[tuple[Number, Zones], Mask] = {}
    others = []
    for factor, tally in terms:
        if isinstance(tally, Weights) and len(tally.parts) == 1:
            zones, weight, rows = tally.parts[0]
            so_far = counts.get((factor, zones), 0)
            if weight == 1 and isinstance(rows, int) and not rows & so_far:
                counts[factor, zones] = so_far | rows
                continue
        others.append((factor, tally))
    return [*((f, counted([(zones, rows)])) for (f, zones), rows in counts.items()), *others]


def _product(scope: Scope, node: Node) -> Amount:
    total = needed_amount(scope, node.children[0])
    for sign, child in zip(node.operators, node.children[1:], strict=True):
        other = needed_amount(scope, child)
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
            raise by_zero(scope, child)
        elif total.terms:
            total = Amount(0, [(1, Quotient(total, "//" if sign == "//" else "%", other.constant))])
        else:
            total = Amount(OPERATIONS[sign](total.constant, other.constant))
    return total


def _count(scope: Scope, node: Node) -> Tally:
    return counted(pieces(scope, selected(scope, *arguments(scope, node, 1, 1))))


def _distinct(scope: Scope, node: Node) -> Tally:
    selection = pieces(scope, selected(scope, *arguments(scope, node, 1, 1)))
    return CardTests((zones, intervals.ZERO, rows) for zones, rows in selection)


def _attribute_and_cards(scope: Scope, node: Node) -> tuple[Node, Pieces]:
    attribute, *selector = arguments(scope, node, 1, 2)
    if scope.kind_of(attribute) and scope.table.column(attribute.value).exists:
        attribute = Node("text", attribute.start, attribute.end, value=attribute.value)
    picked = selected(scope, selector[0]) if selector else (scope.table.all,)
    return attribute, pieces(scope, picked)


def _numbers(scope: Scope, node: Node) -> list[tuple[Zones, Number, Rows]]:
    """The selected cards by the number that `sum` or `max` reads on them."""
    attribute, selection = _attribute_and_cards(scope, node)
    if attribute.kind in ("compare", "and", "or", "not", "implies"):
        raise scope.error(attribute, f"This is a selector. Write {USAGE[node.value]}.")
    number = needed_term(scope, attribute)
    if not number.attributes:
        if node.value == "max" and attribute.kind == "number":
            raise scope.error(attribute, f"This is no attribute. Write {USAGE['max']}.")
        return [(zones, number.value({}), rows) for zones, rows in selection]
    scope.columns.update(number.attributes)
    parts: dict[tuple[Zones, Number], list[int]] = {}
    without: list[int] = []
    for zones, mask in selection:
        reading = Reading(scope, attribute, number.attributes, mask)
        for value, rows in reading.results(number.value):
            parts.setdefault((zones, value), []).extend(rows)
        without += reading.lacking
    if without and node.value == "sum" and not all(map(scope.is_optional, number.attributes)):
        _note_lacking(scope, attribute, number.attributes, mask_of(without))
    return [(zones, value, rows) for (zones, value), rows in parts.items()]


def _note_lacking(scope: Scope, node: Node, attributes: tuple[str, ...], without: Mask) -> None:
    def text(mask: Mask) -> str:
        rows = rows_of(mask)
        total = sum(scope.stock.kinds[row] for row in rows)
        names = listed([f"`{name}`" for name in attributes], last="or")
        cards, verb = ("card lacks", "adds") if total == 1 else ("cards lack", "add")
        examples = scope.stock.few_names(rows, total)
        return f"{with_separators(total)} {cards} {names} and {verb} 0: {examples}."

    scope.remark(node, text, without, note=True)


def _total(scope: Scope, node: Node) -> Tally:
    return Weights(part for part in _numbers(scope, node) if part[1])


def _largest(scope: Scope, node: Node) -> Tally:
    parts = _numbers(scope, node)
    # With nothing below 0, a card of value 0 is as good as absent.
    negative = any(value < 0 for _, value, _ in parts)
    return Peak(part for part in parts if negative or part[1])


def _values(scope: Scope, node: Node) -> Tally:
    attribute, selection = _attribute_and_cards(scope, node)
    if by_card(scope, attribute):
        return CardTests((zones, intervals.ZERO, rows) for zones, rows in selection)
    shared, alone = grouped(scope, value_column(scope, attribute, selection), selection)
    singles: dict[int, dict[Zones, list[int]]] = {}
    for (zones, row), values in alone.items():
        singles.setdefault(values, {}).setdefault(zones, []).append(row)
    groups = GroupTests(
        [Group(value, intervals.ZERO, members) for value, members in shared.items()]
    )
    tests = (
        (values, CardTests((zones, intervals.ZERO, rows) for zones, rows in members.items()))
        for values, members in singles.items()
    )
    return Amount(0, [(1, groups), *tests])


def _cover(scope: Scope, node: Node) -> Tally:
    attribute, selection = _attribute_and_cards(scope, node)
    column = value_column(scope, attribute, selection)
    if column.name == "name":
        return _values(scope, node)
    scope.columns.add(column.name)
    numbers = {value: number for number, value in enumerate(column.holders)}
    parts: dict[tuple[Zones, frozenset[int]], list[int]] = {}
    for zones, mask in selection:
        for rows in scope.table.alike((column.name,), mask):
            if values := column.elements[column.codes[rows[0]]]:
                parts.setdefault((zones, frozenset(map(numbers.__getitem__, values))), []).extend(
                    rows
                )
    return Covering((zones, values, rows) for (zones, values), rows in parts.items())


_FUNCTIONS: dict[str, Callable[[Scope, Node], Tally]] = {
    "count": _count,
    "distinct": _distinct,
    "sum": _total,
    "values": _values,
    "max": _largest,
    "cover": _cover,
}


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
    elif name in USAGE:
        message = f"{name}(...) is a condition, so it cannot be compared or computed with."
    elif name == "first" and scope.looks is not None:
        message = "first(...) can only be the whole of a --by."
    elif name in LOOKS or name == "first":
        message = f"{name}(...) belongs in a question about draws, not in a format."
    else:
        known = [*USAGE, *(LOOKS if scope.looks else ())]
        near = nearest(name, known, 1)
        advice = f"Did you mean {near[0]}(...)?" if near else f"There are {listed(known)}."
        message = f"There is no function `{name}`. {advice}"
    return scope.error(node, message)
