"""Comparisons inside a selector, which test one card: `cost <= 2`, `type has Elf`.

`compared_rows` gives the rows that pass. The sides may be compared as numbers or matched as text,
and the cards' values decide which: in `set = 10`, the 10 is text if the column holds codes. A
warning is given for a value that no card has.

`constant_truth` decides the comparisons that read no card of the deck, because a parameter or a
pick is on the left: `hero = Mage`. Selectors and conditions both use it.
"""

from typing import NamedTuple

from genfunc.model import ONE_PICK, CardChoice, Doubt, pick_range
from genfunc.rules import arithmetic
from genfunc.rules.numeric import number_test, numeric_rows
from genfunc.rules.rowsets import Mask, mask_of
from genfunc.rules.scope import Constant, Fault, Scope, UnreadableError
from genfunc.rules.syntax import Node
from genfunc.rules.table import CardColumn, elements, is_number, shown
from genfunc.rules.words import check_hyphens, spelt_values, suggestion
from genfunc.values import number_text

NEGATED = {"!=": "=", "not in": "in"}
MATCHING = ("=", "in", "has", "within")
"""The comparisons that take text."""
_TWO_LISTS = (
    "Both sides of `=` are lists here. Write `in` if one shared value will do, "
    "or `within` if the right must have all of the left's."
)


class _TextItem(NamedTuple):
    """An element of the right side that is matched as text."""

    values: tuple[str, ...]
    picked: bool


def items_of(scope: Scope, sign: str, right: Node) -> tuple[Node, ...]:
    """The elements of a comparison's right side. Only `in` and `within` take several."""
    items = right.children if right.kind == "list" else (right,)
    if right.kind in ("list", "range") and sign not in ("in", "within"):
        advice = "Join several `has` with `and` or `or`." if sign == "has" else "Write `in`."
        raise scope.error(right, f"A {right.kind} cannot follow `{sign}`. {advice}")
    for item in items:
        ends = [end.number for end in item.children if end.kind == "number"]
        if item.kind == "range" and len(ends) == 2 and ends[0] > ends[1]:
            scope.remark(item, lambda _: "This range is empty. Write its lower end first.")
    return items


def numeric_items(scope: Scope, sign: str, right: Node) -> list[Node]:
    """As `items_of`, for a comparison of numbers. After `in`, several picks give each number."""
    found = []
    for item in items_of(scope, sign, right):
        constant = scope.constant(item) if sign == "in" else None
        cells = [cell for cell in constant.cells if cell is not None] if constant else []
        numbers = [Node("number", item.start, item.end, number=n) for n in cells if is_number(n)]
        found += numbers if cells and len(numbers) == len(cells) else [item]
    return found


def compared_rows(scope: Scope, left: Node, sign: str, right: Node) -> Mask:
    """The rows for which one comparison holds."""
    if sign in NEGATED:
        return scope.table.all & ~compared_rows(scope, left, NEGATED[sign], right)
    may_turn = left.kind == "text" if sign == "=" else not scope.is_optional(left.value)
    if may_turn and not scope.table.column(left.value).exists:
        left, right = turned(scope, left, sign, right)
    _check_shadowing(scope, left)
    truth = constant_truth(scope, left, sign, right)
    if truth is not None:
        return scope.table.all_if(truth)
    if sign in MATCHING and left.kind in ("word", "text") and not scope.kind_of(left):
        items = items_of(scope, sign, right)
        _check_order(scope, left, right)
        column = scope.table.column(scope.attribute(left))
        if sign == "within":
            return _within(scope, column, items)
        return _matching(scope, column, left, sign, items)
    rows = 0
    for item in numeric_items(scope, sign, right):
        rows |= numeric_rows(scope, left, sign, item)
    return rows


def turned(scope: Scope, left: Node, sign: str, right: Node) -> tuple[Node, Node]:
    """Turn `Mage = hero` and `Dis in houses` round; leave any other two sides as they are."""
    if left.kind not in ("word", "text") or scope.kind_of(left):
        return left, right
    if sign == "in" and right.kind == "word":
        is_several = pick_range(scope.choices.get(right.value.partition(".")[0])) != ONE_PICK
        is_card = scope.picked_card(right) == (right.value, "")
        turns = is_several and (is_card or _holds_text(scope, right))
    else:
        turns = sign == "=" and _holds_text(scope, right)
    return (right, left) if turns else (left, right)


def _holds_text(scope: Scope, node: Node) -> bool:
    """Whether the node is a parameter, a choice or a picked attribute with no numbers."""
    if picked := scope.picked_card(node):
        return bool(picked[1]) and not scope.table.column(picked[1]).has_numbers
    constant = scope.constant(node)
    if constant is not None and pick_range(scope.choices.get(constant.choice)) != ONE_PICK:
        return not _domain(scope, constant).has_numbers
    return constant is not None and isinstance(constant.value, str)


def _check_shadowing(scope: Scope, left: Node) -> None:
    """Warn where a parameter or a choice hides an attribute of the same name."""
    kind = scope.kind_of(left)
    if kind in ("parameter", "choice") and scope.table.column(left.value).exists:
        name = scope.written(left)
        text = f'`{name}` means the {kind} here. For the cards\' attribute, write "{name}".'
        scope.remark(left, lambda _: text)


def _check_order(scope: Scope, left: Node, right: Node) -> None:
    """Refuse `W in colors`, with the spelling that is meant."""
    if right.kind != "word" or scope.kind_of(right) or scope.table.column(left.value).exists:
        return
    if not scope.is_optional(left.value) and scope.table.column(right.value).holding(left.value):
        meant = f"{scope.written(right)} = {scope.written(left)}"
        raise scope.error(left, f"The attribute goes on the left. Write `{meant}`.")


def _matching(
    scope: Scope, column: CardColumn, left: Node, sign: str, items: tuple[Node, ...]
) -> Mask:
    """The rows whose attribute is, or has, one of the items."""
    by_text = by_number = 0
    before = len(scope.faults)
    for item in items:
        if sign != "has" and (same := _same_card(scope, column, item)) is not None:
            by_text |= same
        elif (text := _as_text(scope, column, sign, item)) is not None:
            by_text |= _text_rows(scope, column, sign, item, text)
        else:
            by_number |= _number_rows(scope, column, left, item)
    scope.faults[before:] = [Fault(f.rows & ~by_text, f.error) for f in scope.faults[before:]]
    return by_text | by_number


def _same_card(scope: Scope, column: CardColumn, item: Node) -> Mask | None:
    """For `name = leader.name`, and the same with the key, the rows that it picks."""
    picked = scope.picked_card(item) if column.name in ("name", scope.format.key) else None
    if picked is None or (picked[1] or "name") != column.name:
        return None
    _check_declared(scope, column, item)
    scope.singled_out.add(picked[0])
    scope.groupings.add(column.name)

    def is_numbered(row: int) -> bool:
        return column.name == "name" and scope.inventory.has_kinds(row)

    rows = []
    for row in scope.picks[picked[0]]:
        twins = (twin for value in elements(column.cell[row]) for twin in column.holders[value])
        rows += [row] if is_numbered(row) else [twin for twin in twins if not is_numbered(twin)]
    return mask_of(rows)


def _as_text(scope: Scope, column: CardColumn, sign: str, item: Node) -> _TextItem | None:
    """The item as text to match with this column; None if it is a number."""
    if item.kind == "word" and not scope.kind_of(item) and item.value in column.truths:
        return _TextItem((column.truths[item.value],), False)
    numbers = column.has_numbers and sign in ("=", "in")
    if item.kind == "text" or (column.name and scope.leaves_word(item)):
        return _TextItem((item.value,), False)
    if item.kind == "word" and scope.kind_of(item):
        _check_declared(scope, column, item)
    if (constant := scope.constant(item)) is not None:
        if is_number(constant.value) and not _spells(column, sign, number_text(constant.value)):
            return None
        if isinstance(constant.value, Doubt) and numbers:
            return None
        return _TextItem(elements(constant.value), bool(constant.choice))
    if item.kind == "number":
        return _TextItem((item.value,), False) if _spells(column, sign, item.value) else None
    if item.kind == "sum":
        check_hyphens(scope, item, column.holders.__contains__)
    if item.kind != "word" or "." in item.value or "[" in item.value:
        if sign in ("has", "within"):
            raise scope.error(item, f"`{sign}` takes text. Put this in quotes if it is text.")
        return None
    if numbers and item.value not in column.holders:
        is_attribute = bool(column.name) and scope.table.column(item.value).exists
        if is_attribute or not column.typed(str, tuple):
            return None
    return None if scope.kind_of(item) else _TextItem((item.value,), False)


def _spells(column: CardColumn, sign: str, digits: str) -> bool:
    """Whether digits are to be matched as text, because the column holds codes or names."""
    return sign in ("has", "within") or (not column.has_numbers and digits in column.holders)


def _check_declared(scope: Scope, column: CardColumn, item: Node) -> None:
    """Refuse a declared name that could as well be a value of the attribute."""
    kind, name = scope.kind_of(item), scope.written(item)
    if item.value in column.holders and kind in ("parameter", "choice") and column.name:
        raise scope.error(
            item,
            f"`{name}` is a {kind}, and also a value of `{column.name}`. "
            f'Write "{name}" in quotes for the value, or rename the {kind}.',
        )
    if kind not in ("parameter", "choice") and (column.name or not column.has_numbers):
        raise scope.error(item, f'`{name}` is a {kind}. For the text, write "{name}" in quotes.')


def _text_rows(scope: Scope, column: CardColumn, sign: str, item: Node, text: _TextItem) -> Mask:
    """The rows that equal, or for `has` contain, one of the text's values."""
    rows = 0
    for value in text.values:
        rows |= column.mentioning(value) if sign == "has" else column.holding(value)
        if not rows and column.name == "name" and value in scope.inventory.numbered:
            rows = 1 << scope.inventory.numbered[value]
    if sign == "=" and len(text.values) > 1 and column.typed(tuple):
        raise UnreadableError(scope.source.point(item, _TWO_LISTS))
    if not rows and not text.picked:
        _warn_none(scope, column, sign, item)
    return scope.distinguish(rows)


def _number_rows(scope: Scope, column: CardColumn, left: Node, item: Node) -> Mask:
    """The rows whose attribute equals a number or lies in a range."""
    number = None if item.kind == "range" else arithmetic.expression(scope, item)
    if number is None or number.attributes:
        return numeric_rows(scope, left, "in", item)
    texts = scope.distinguish(column.typed(str, Doubt, bool))
    scope.fault(left, texts, lambda row: scope.not_a_number(column, row))
    rows = column.holding(number_text(number.value({})))
    if not rows and (item.kind == "number" or scope.kind_of(item) == "parameter"):
        _warn_none(scope, column, "=", item)
    return scope.distinguish(rows)


def _within(scope: Scope, column: CardColumn, items: tuple[Node, ...]) -> Mask:
    """The rows all of whose values are among the items."""
    allowed: set[str] = set()
    for item in items:
        text = _as_text(scope, column, "within", item) or _TextItem((), False)
        allowed.update(text.values)
        if not text.picked and column.holders.keys().isdisjoint(text.values):
            _warn_none(scope, column, "=", item)
    return scope.distinguish(column.within(frozenset(allowed)))


def _warn_none(scope: Scope, column: CardColumn, sign: str, item: Node) -> None:
    """Warn of a value that no card has."""
    format = scope.format
    is_own = bool(format.origin) and scope.source.place.startswith(format.origin)
    if scope.is_optional(column.name) or (format.database.partial and is_own):
        return
    written, parameter = scope.written(item), scope.parameters.get(item.value)
    if item.kind == "word" and parameter is not None:
        written = shown(parameter)

    def text(_: Mask) -> str:
        advice = "" if sign == "has" else suggestion(written.strip("\"'"), spelt_values(column))
        if sign != "has" and column.mentions(item.value):
            advice += f" `{column.name} has {written}` matches a part of the text."
        if item.kind == "word" and scope.table.column(item.value).exists:
            advice += f" `{written}` is text here; an attribute goes on the left."
        return f"`{column.name} {'has' if sign == 'has' else '='} {written}` picks no card.{advice}"

    scope.remark(item, text)


def constant_truth(scope: Scope, left: Node, sign: str, right: Node) -> bool | None:
    """Whether a comparison of a constant with text holds; None if it is not one of those."""
    if sign not in MATCHING or scope.kind_of(left) not in ("parameter", "choice"):
        return None
    items = items_of(scope, sign, right)
    picked = scope.picked_card(left)
    if picked is not None and (truth := _is_named(scope, picked, left, sign, items)) is not None:
        return truth
    if picked is not None and not picked[1]:
        return None
    constant = scope.constant(left)
    assert constant is not None
    domain = _domain(scope, constant)
    texts = [_as_text(scope, domain, sign, item) for item in items]
    if sign in ("=", "in") and not any(texts) and not isinstance(constant.value, str | tuple):
        return None
    mine, truth = CardColumn("", [constant.value]), False
    for item, text in zip(items, texts, strict=True):
        if text is None:
            truth |= _equals_number(scope, constant, left, item)
            continue
        if sign == "=" and len(text.values) > 1 and isinstance(constant.value, tuple):
            raise UnreadableError(scope.source.point(item, _TWO_LISTS))
        find = CardColumn.mentioning if sign == "has" else CardColumn.holding
        truth |= any(find(mine, value) for value in text.values)
        if not text.picked and not any(find(domain, value) for value in text.values):
            _warn_never(scope, constant, domain, sign, item)
    if sign == "within":
        return {value for text in texts if text for value in text.values} >= mine.holders.keys()
    return truth


def _is_named(
    scope: Scope, picked: tuple[str, str], left: Node, sign: str, items: tuple[Node, ...]
) -> bool | None:
    """For `leader = Name` and `leader != partner`, whether it holds.

    It is asked of every card at once, so that the picks which it treats alike stay one case.
    """
    (choice, attribute), others = picked, [scope.picked_card(item) for item in items]
    by_key = attribute == scope.format.key and all(o and o[1] == attribute for o in others)
    if sign == "within" or not (by_key or attribute in ("", "name")):
        return None
    if not attribute and not all(_is_name(scope, item) for item in items):
        return None
    own = scope.picked_rows(choice)
    if not attribute and all(other and not other[1] for other in others):
        shared = [own & scope.picked_rows(other[0]) for other in others if other]
        return any(shared)
    rows = _matching(scope, scope.table.column(attribute or "name"), left, sign, items)
    return bool(rows & own)


def _is_name(scope: Scope, item: Node) -> bool:
    """Whether an item names a card, so that `leader = item` is no count of copies."""
    if item.kind == "word" and scope.kind_of(item):
        return scope.picked_card(item) == (item.value, "") or _holds_text(scope, item)
    return item.kind in ("word", "text")


def _domain(scope: Scope, constant: Constant) -> CardColumn:
    """The values that the constant could have had."""
    options = scope.choices.get(constant.choice, (constant.value,))
    if isinstance(options, CardChoice):
        return scope.table.column(constant.attribute)
    return CardColumn("", options)


def _equals_number(scope: Scope, constant: Constant, left: Node, item: Node) -> bool:
    """Whether a constant that is also matched with text equals a number, or is in a range."""
    if isinstance(constant.value, tuple):
        number = arithmetic.expression(scope, item)
        if number is not None and not number.attributes:
            return number_text(number.value({})) in elements(constant.value)
    elif isinstance(constant.value, str) and constant.choice and constant.row < 0:
        return False
    arithmetic.number_of(scope, left, constant)
    terms = [arithmetic.expression(scope, end) for end in item.ends]
    if arithmetic.attributes_of(terms):
        raise scope.error(item, "One list cannot hold both text and an attribute. Use `or`.")
    known = [each for each in (arithmetic.expression(scope, left), *terms) if each is not None]
    return len(known) > len(terms) and number_test("=", known)({})


def _warn_never(
    scope: Scope, constant: Constant, domain: CardColumn, sign: str, item: Node
) -> None:
    """Warn of a value that a choice can never have."""
    written = scope.written(item)
    if constant.attribute:
        _warn_none(scope, domain, sign, item)
    elif item.kind == "word" and not scope.kind_of(item) and scope.table.column(item.value).exists:
        text = f"`{written}` is text here. To compare the attribute, put it on the left."
        scope.remark(item, lambda _: text)
    elif constant.choice:
        never = f"The choice `{constant.choice}` is never {written}."
        scope.remark(item, lambda _: never + suggestion(item.value, spelt_values(domain)))
