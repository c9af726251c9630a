"""The options of a format's choices: the values or cards that each can be picked as.

A choice lists its values, or selects cards with `from`. `offers` gives each one's options, narrowed
to what `--set` fixes, and to the cards owned where the choice needs a copy. A `from` that reads
another pick is widened here, and checked for each pick by `Compiler.instantiate`.

The function `picked`, by which rules count the picks, is compiled here too.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial

from genfunc.errors import GenfuncError, InputError
from genfunc.model import (
    ONE_PICK,
    CardChoice,
    Choice,
    Format,
    Number,
    pick_range,
    range_text,
    split_pick,
)
from genfunc.rules import ir
from genfunc.rules.inventory import owned_copies
from genfunc.rules.quantities import USAGE, arguments, quantity_function
from genfunc.rules.rowsets import Mask, mask_of, rows_of
from genfunc.rules.scope import Scope, UnreadableError, compile_text, place_of, standing_faults
from genfunc.rules.selectors import zoneless
from genfunc.rules.syntax import Node, RuleText, placed, printable, walk
from genfunc.rules.table import elements, shown, spellings
from genfunc.rules.words import suggestion
from genfunc.text import listed, normalize


def source_of(scope: Scope, name: str, choice: CardChoice) -> RuleText:
    """A choice's `from`."""
    place, key = place_of(scope.format, choice.selector), f"`from` of `{name}`"
    return RuleText(choice.selector, f"{place}, {key}" if place else key)


def reads_choices(scope: Scope, node: Node) -> bool:
    """Whether a selector depends on a pick."""
    words = (part.value for part in walk(node) if part.kind == "word")
    return any(
        word.partition(".")[0] in scope.choices or any(f"[{c}]" in word for c in scope.choices)
        for word in words
    )


def _widest(scope: Scope, node: Node, may_be_none: bool) -> Mask:
    """The rows that a `from` selects, leaving out its parts that depend on other picks."""
    if reads_choices(scope, node):
        parts = node.children if node.kind == "and" else ()
        fixed = tuple(part for part in parts if not reads_choices(scope, part))
        return zoneless(scope, Node("and", node.start, node.end, fixed))
    rows = zoneless(scope, node)
    if not rows and not may_be_none and not any(fault.rows for fault in scope.faults):
        advice = ""
        if scope.remarks:  # The last warning, such as a misspelt value, is the likely cause.
            last = scope.remarks[-1]
            elsewhere = "" if last.source.place == scope.source.place else last.source.place
            advice = " " + placed(elsewhere, last.text(last.rows))
        raise scope.error(node, f"There is no card to pick.{advice}")
    return rows


def offers(scope: Scope, errors: list[GenfuncError]) -> dict[str, list[int]]:
    """By normalized choice: the indexes of its values, or the rows of its cards."""
    found: dict[str, list[int]] = {}
    fixed = fixed_picks(scope.format)
    for name in fixed.keys() - scope.choices.keys():
        errors.append(InputError(f"There is no choice `{printable(name)}` to pick for."))
    for name, choice in scope.choices.items():
        try:
            if isinstance(choice, CardChoice):
                widest = partial(_widest, may_be_none=0 in pick_range(choice))
                rows = compile_text(scope, source_of(scope, name, choice), widest, errors)
                selectable = scope.table.all if rows is None else rows
                # If the fixed pick is wrong, the rules are still checked under these options.
                options = found[name] = rows_of(selectable & scope.inventory.present)
                if name in fixed and rows is not None:
                    found[name] = _fixed_cards(scope, name, choice, options, fixed[name])
                else:
                    found[name] = [row for row in options if not is_unowned(scope, choice, row)]
            else:
                found[name] = list(range(len(choice)))
                if name in fixed:
                    found[name] = fixed_values(name, choice, [fixed[name]])
        except InputError as error:
            errors.append(error)
    errors += standing_faults(scope, scope.inventory.present)
    return found


def fixed_picks(format: Format) -> dict[str, Number | str]:
    """What `--set` has fixed, by normalized choice."""
    return {normalize(name): pick for name, pick in format.picks.items()}


def pick_numbers(scope: Scope, offered: dict[str, list[int]]) -> dict[str, range]:
    """How many options each choice may pick. One that is fixed picks all that it is offered."""
    numbers = {name: pick_range(choice) for name, choice in scope.choices.items()}
    for name in fixed_picks(scope.format).keys() & numbers.keys():
        if (number := len(offered[name])) in numbers[name]:
            numbers[name] = range(number, number + 1)
    return numbers


def pick_parts(
    choice: Choice, written: Iterable[Number | str], is_known: Callable[[str], object]
) -> list[Number | str]:
    """The single options in what a user wrote. Only a choice with a `pick` takes `Dis+Mars`."""
    parts: list[Number | str] = []
    for each in written:
        is_joined = isinstance(each, str) and pick_range(choice) != ONE_PICK
        parts += split_pick(str(each), is_known) if is_joined else [each]
    return parts


def check_number(name: str, choice: Choice, picked: Sequence[object]) -> None:
    """Refuse too few or too many picks for a choice, and the same one twice."""
    if len(set(picked)) < len(picked):
        raise InputError(f"`{name}` has the same pick twice, but its picks must be different.")
    if len(picked) not in pick_range(choice):
        wanted = range_text(pick_range(choice))
        raise InputError(f"`{name}` picks {wanted}, not {len(picked)}. Join picks with +, as A+B.")


def fixed_values(
    name: str, options: tuple[Number | str, ...], written: Iterable[Number | str]
) -> list[int]:
    """The indexes of the values that a user has spelt, rising."""
    known = set(map(elements, options))
    parts = pick_parts(options, written, lambda text: elements(text) in known)
    indexes = sorted(fixed_value(name, options, part) for part in parts)
    check_number(name, options, indexes)
    return indexes


def _fixed_cards(
    scope: Scope, name: str, choice: CardChoice, options: list[int], pick: Number | str
) -> list[int]:
    """The rows of the cards that a user has named, rising."""
    rows = []
    for part in pick_parts(choice, [pick], lambda text: _named(scope, normalize(text), options)):
        rows.append(_fixed_card(scope, name, options, part))
        if is_unowned(scope, choice, rows[-1]):
            raise InputError(f"`{name}` cannot be {shown(part)}: the collection has none.")
    check_number(name, choice, rows)
    return sorted(rows)


def is_unowned(scope: Scope, choice: CardChoice, row: int) -> bool:
    """Whether the choice needs a copy from the collection, and it has none of this card."""
    return choice.owned and owned_copies(scope.format, scope.inventory.card(row)) == 0


def fixed_value(name: str, options: tuple[Number | str, ...], pick: Number | str) -> int:
    """The index of the value that a user has spelt."""
    wanted = elements(pick)
    for index, option in enumerate(options):
        if elements(option) == wanted:
            return index
    if isinstance(pick, str) and pick.strip().replace(".", "", 1).isdecimal() and len(pick) < 99:
        number = Fraction(pick.strip())
        if number in options:
            return options.index(number)
    names = [printable(text) for option in options for text in spellings(option)]
    advice = suggestion("".join(wanted), names)
    raise InputError(
        f"`{name}` cannot be {shown(pick)}.{advice} It is one of "
        f"{listed(names[:12], len(names), 'or')}."
    )


def _named(scope: Scope, wanted: str, options: list[int]) -> Mask:
    """The rows that have this normalized key or name."""
    inventory, table = scope.inventory, scope.table
    named = table.column(inventory.key).holding(wanted) or table.column("name").holding(wanted)
    if not named and wanted in inventory.numbered:
        named = 1 << inventory.numbered[wanted]
    if not named and inventory.key != "name":
        named = mask_of(
            [r for r in options if normalize(inventory.name(inventory.card(r))) == wanted]
        )
    return named


def _fixed_card(scope: Scope, name: str, options: list[int], pick: Number | str) -> int:
    """The row of the card that a user has named."""
    inventory, wanted = scope.inventory, "".join(elements(pick))
    named = _named(scope, wanted, options)
    rows = rows_of(named & mask_of(options))
    if len(rows) == 1 and inventory.kinds[rows[0]] == 1:
        return rows[0]
    if rows:
        cards = sorted(inventory.card(row) for row in rows)
        names = listed([f'"{printable(inventory.name(card))}"' for card in cards[:4]], last="or")
        raise InputError(f"`{name}` is one card, but {shown(pick)} is several. Write {names}.")
    if named & inventory.present:
        choice = scope.choices[name]
        selector = printable(choice.selector) if isinstance(choice, CardChoice) else ""
        raise InputError(f"`{name}` cannot be {shown(pick)}: it must be a card with {selector}.")
    advice = suggestion(wanted, [inventory.name(inventory.card(row)) for row in options])
    raise InputError(f"`{name}` cannot be {shown(pick)}: there is no such card.{advice}")


@quantity_function("picked", "picked(CHOICE) or picked(CHOICE, SELECTOR)")
def _picked(scope: Scope, node: Node) -> ir.RowQuantity:
    """How many are picked for a choice, or how many of its picked cards a selector picks."""
    choice, *selector = arguments(scope, node, 1, 2)
    if choice.kind != "word" or choice.value not in scope.choices:
        raise scope.error(choice, f"This is no choice. Write {USAGE['picked']}.")
    pick = scope.picks[choice.value]
    if not selector:
        return ir.RowLinear(len(pick))
    if not scope.picked_card(choice):
        advice = f"Write {scope.written(choice)} = OPTION to ask for one of its options."
        raise scope.error(selector[0], f"The choice is not of cards, so none is selected. {advice}")
    before, singled_out, scope.singled_out = len(scope.faults), scope.singled_out, set()
    try:
        rows = zoneless(scope, selector[0])
        if scope.singled_out:
            scope.singled_out.add(choice.value)
        else:
            tests = [rows, *(fault.rows for fault in scope.faults[before:])]
            scope.pick_tests.setdefault(choice.value, set()).update(tests)
    finally:
        scope.singled_out |= singled_out
    # Only a picked card's fault matters, and it does so whether or not the card can be played.
    faults = [(fault, row) for fault in scope.faults[before:] for row in pick]
    del scope.faults[before:]
    for fault, row in faults:
        if fault.rows >> row & 1:
            raise UnreadableError(str(fault.error(row)))
    return ir.RowLinear(sum(rows >> row & 1 for row in pick))
