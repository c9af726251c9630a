"""A format's stock: `kinds`, `min` and `max` computed, a collection applied, kinds set apart."""

import re
from collections.abc import Iterable
from itertools import count, islice

from genfunc.errors import GenfuncError, InputError
from genfunc.kernels.digits import from_text
from genfunc.model import Card, CardChoice, Format
from genfunc.rules.arithmetic import needed_term
from genfunc.rules.cells import shown
from genfunc.rules.parser import parse
from genfunc.rules.rowsets import mask_of
from genfunc.rules.scope import Scope, Source
from genfunc.rules.stock import Amounts, Bounds, CardId, Stock
from genfunc.rules.syntax import listed, printable, walk
from genfunc.rules.table import Table, table_of
from genfunc.rules.words import suggestion
from genfunc.text import normalize


def stock_of(format: Format, texts: Iterable[str], errors: list[GenfuncError]) -> Stock:
    """The stock for binding these texts. A card whose amounts are wrong adds to `errors`."""
    table = table_of(format.cards)
    amounts = [(rows, _amounts(format, table, rows[0], errors)) for rows in table.amounts.values()]
    kinds = [0] * len(table.entries)
    for rows, (number, _, _) in amounts:
        for row in rows:
            kinds[row] = number
    several = [row for rows, (number, _, _) in amounts if number > 1 for row in rows]
    named = _named_kinds(format, texts, several, kinds) if several else {}
    apart = _apart(format, several, kinds, named.values())
    stock = Stock(table_of(table.entries, apart) if apart else table, format.key)
    stock.computed = dict(zip(table.amounts, (numbers for _, numbers in amounts), strict=True))
    stock.entry_kinds, stock.kinds = kinds, kinds + [1] * len(apart)
    for row, (entry, kind) in enumerate(apart, len(kinds)):
        stock.rows_apart.setdefault(entry, {})[kind] = row
        stock.kinds[entry] -= 1
    stock.numbered = {name: stock.locate(card)[0] for name, card in named.items()}
    emptied = [entry for entry in stock.rows_apart if not stock.kinds[entry]]
    absent = [row for rows, (number, _, _) in amounts if not number for row in rows]
    stock.present = stock.table.all & ~mask_of(emptied + absent)
    _set_bounds(stock, format, amounts)
    return stock


def _amounts(format: Format, table: Table, entry: int, errors: list[GenfuncError]) -> Amounts:
    card = table.entries[entry]
    written = {"kinds": card.kinds, "min": card.min, "max": card.max}
    numbers, found = {}, []
    for key, given in written.items():
        try:
            numbers[key] = _computed(format, card, key, given) if isinstance(given, str) else given
        except GenfuncError as error:
            found.append(error)
    kinds, low, high = numbers.get("kinds", 1), numbers.get("min") or 0, numbers.get("max")
    if high is not None and low > high and kinds:
        place = _place(format, card, "min")
        found.append(InputError(f"{place} is {shown(low)}, above its `max` of {shown(high)}."))
    errors += found
    return kinds or 0, low, high


def _place(format: Format, card: Card, key: str) -> str:
    origin = card.origin or format.origin
    return f"{origin}{': ' * bool(origin)}`{key}` of {printable(card.name)}"


def _computed(format: Format, card: Card, key: str, text: str) -> int:
    """The whole number that a text computes from the parameters."""
    scope = Scope(format, Stock(Table((), ()), format.key), {})
    scope.source = Source(text, _place(format, card, key))
    tree = parse(text, scope.source.place)
    for node in walk(tree):
        if node.kind in ("word", "text", "call") and scope.kind_of(node) != "parameter":
            known = list(format.parameters)
            advice = suggestion(node.value, known) or (
                f" The parameters are {listed(known)}." if known else " There are no parameters."
            )
            message = f"`{scope.written(node)}` is not a number or a parameter.{advice}"
            raise scope.error(node, message)
    number = needed_term(scope, tree).value({})
    if not isinstance(number, int) or number < 0:
        wanted = "must not be negative" if number < 0 else "must be a whole number"
        raise scope.error(tree, f"This is {shown(number)}, but `{key}` {wanted}.")
    return number


def _named_kinds(
    format: Format, texts: Iterable[str], several: list[int], kinds: list[int]
) -> dict[str, CardId]:
    """The single kinds that the texts, parameters and picks name: `Hireling 2`."""
    values = (*format.picks.values(), *format.parameters.values())
    names = {normalize(value) for value in values if isinstance(value, str)}
    for text in texts:
        if isinstance(text, str) and re.search(r"\d\s*[\"'“”’]", text):
            try:
                names.update(node.value for node in walk(parse(text)) if node.kind == "text")
            except GenfuncError:
                continue  # It is reported when the text is bound.
    matches = [match for name in names if (match := re.fullmatch(r"(.+) ([1-9][0-9]*)", name))]
    if not matches:
        return {}
    stock = Stock(table_of(format.cards), format.key)
    entries = {normalize(stock.entry_name(entry)): entry for entry in several}
    cards = {m[0]: (entries[m[1]], from_text(m[2]) - 1) for m in matches if m[1] in entries}
    return {name: card for name, card in cards.items() if card[1] < kinds[card[0]]}


def _apart(
    format: Format, several: list[int], kinds: list[int], named: Iterable[CardId]
) -> tuple[CardId, ...]:
    """The kinds that get a row: those named or owned alone, and one more for each card choice."""
    special = {*named, *((e, kind) for e, owned in format.owned_kinds.items() for kind in owned)}
    choices = sum(isinstance(choice, CardChoice) for choice in format.choices.values())
    for entry in several if choices else ():
        plain = ((entry, kind) for kind in count() if (entry, kind) not in special)
        special.update(list(islice(plain, choices)))
    return tuple(sorted((entry, kind) for entry, kind in special if kind < kinds[entry]))


def _set_bounds(stock: Stock, format: Format, amounts: list[tuple[list[int], Amounts]]) -> None:
    numbers: dict[Bounds, int] = {}
    labels, owned, unplayable = [0] * len(stock.kinds), format.owned, []
    for entries, (_, low, high) in amounts:
        rows = entries
        if stock.rows_apart:
            rows = rows + [row for e in entries for row in stock.rows_apart.get(e, {}).values()]
        unplayable += rows * (high == 0)
        by_owned: dict[int | None, list[int]] = {None: rows}
        if owned is not None or format.owned_kinds:
            by_owned = {}
            for row in rows:
                by_owned.setdefault(owned_copies(format, stock.card(row)), []).append(row)
        for copies, part in by_owned.items():
            most = high if copies is None else copies if high is None else min(high, copies)
            label = numbers.setdefault(Bounds(low, most, high is not None), len(numbers))
            for row in part:
                labels[row] = label
    stock.bounds, stock.bounds_of, stock.unplayable = list(numbers), labels, mask_of(unplayable)


def owned_copies(format: Format, card: CardId) -> int | None:
    """The copies of a card in the collection; None without one."""
    entry, kind = card
    if kind in format.owned_kinds.get(entry, ()):
        return format.owned_kinds[entry][kind]
    return None if format.owned is None else format.owned.get(entry, 0)
