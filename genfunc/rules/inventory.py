"""How many cards each row of the table stands for, and how many copies each card may have.

An entry with `kinds = 5` is five interchangeable cards in one row. A kind is "set apart" in a row
of its own where it must be told from the others: a rule names it (`"Hireling 2"`), the collection
lists it, or a choice may pick it. The inventory translates between rows, cards and their names,
and holds each row's `min` and `max`, lowered to the copies that are owned.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from itertools import count, islice
from typing import TYPE_CHECKING, NamedTuple

from genfunc.kernels.digits import from_text, to_text
from genfunc.model import Format, key_of, most_cards_picked
from genfunc.rules.parser import try_parse
from genfunc.rules.rowsets import Mask, mask_of, rows_by
from genfunc.rules.syntax import printable, walk
from genfunc.rules.table import CardTable, table_of
from genfunc.text import listed, normalize

if TYPE_CHECKING:
    from genfunc.rules.aggregates import Grouping
    from genfunc.rules.scope import Scope

CardId = tuple[int, int]
"""One card: the index of its entry in `cards`, and which of the entry's kinds, from 0."""

KindRun = tuple[int, int, int]
"""Cards of one entry: its index, the first kind, and how many kinds."""

CardAmounts = tuple[int, int, int | None]
"""`kinds`, `min` and `max`."""

_ROW_BYTES = 130
"""A row's `kinds`, bounds and class, with the tuple by which rows of equal bounds are found."""


class CopyBounds(NamedTuple):
    """The copies that one card may have."""

    min: int
    max: int | None
    """The card's own `max`, or what is owned if that is less."""
    capped: bool
    """Whether the card has a `max` of its own."""


class Inventory:
    """A format's cards once its parameters are set.

    An entry's row stands for those of its kinds that have not been set apart in rows of their own.
    """

    def __init__(self, table: CardTable, key: str) -> None:
        self.table, self.key = table, key
        self.entry_kinds: list[int] = []
        self.kinds: list[int] = []
        """For each row, the cards that it stands for."""
        self.bounds: list[CopyBounds] = []
        self.bounds_of: list[int] = []
        """For each row, its index in `bounds`."""
        self.computed: dict[tuple[int | str, int | str, int | str | None], CardAmounts] = {}
        """`kinds`, `min` and `max` as numbers, by how they are written."""
        self.present: Mask = 0
        """The rows that stand for at least one card."""
        self.unplayable: Mask = 0
        """The rows whose own `max` is 0."""
        self.rows_apart: dict[int, dict[int, int]] = {}
        """By entry, then by kind, rising: the row of a kind that has been set apart."""
        self.numbered: Mapping[str, int] = {}
        """The rows of the kinds that a rule or a pick names, by normalized name: `hireling 2`."""
        self.moot: dict[Hashable, Scope] = {}
        """The parts of rules that some picks made moot, each with the scope that checked it."""
        self.groups: dict[Hashable, Grouping] = {}
        """The latest groupings of cards by an attribute, which most picks have in common."""
        self.partition_bytes = 0
        """About the most memory that one grouping of the rows into classes has taken."""

    @property
    def index_bytes(self) -> int:
        """About the most memory that the cards' indexes take, those of the table included."""
        return _ROW_BYTES * len(self.kinds) + self.partition_bytes + self.table.index_bytes

    def entry(self, row: int) -> int:
        """The index in `cards` of a row's entry."""
        beyond = row - len(self.entry_kinds)
        return row if beyond < 0 else self.table.apart[beyond][0]

    def written_bounds(self, entry: int) -> tuple[int, int | None]:
        """An entry's own `min` and `max`, whatever is owned."""
        card = self.table.entries[entry]
        return self.computed[card.kinds, card.min, card.max][1:]

    def has_kinds(self, row: int) -> bool:
        """Whether the row's entry is several cards, each with a name of its own."""
        return self.entry_kinds[self.entry(row)] != 1

    def runs(self, row: int) -> list[KindRun]:
        """The cards of a row, in order."""
        if row >= len(self.entry_kinds):
            return [(*self.table.apart[row - len(self.entry_kinds)], 1)]
        runs, first = [], 0
        for gap in (*self.rows_apart.get(row, ()), self.entry_kinds[row]):
            if gap > first:
                runs.append((row, first, gap - first))
            first = gap + 1
        return runs

    def card(self, row: int, offset: int = 0) -> CardId:
        """The card at this position among a row's cards."""
        for entry, first, kinds in self.runs(row):
            if offset < kinds:
                return entry, first + offset
            offset -= kinds
        return row, 0

    def locate(self, card: CardId) -> tuple[int, int]:
        """The card's row, and its position among that row's cards."""
        entry, kind = card
        apart = self.rows_apart.get(entry, {})
        if kind in apart:
            return apart[kind], 0
        return entry, kind - sum(other < kind for other in apart)

    def entry_name(self, entry: int) -> str:
        """What a decklist calls the entry: its name, with its key where the name is shared."""
        card = self.table.entries[entry]
        if self.key != "name" and normalize(card.name) in self.table.shared_names:
            return f"{card.name} ({key_of(card, self.key) or card.name})"
        return card.name

    def name(self, card: CardId) -> str:
        """What a decklist calls the card: `Fighter`, `Hireling 2`."""
        entry, kind = card
        name = self.entry_name(entry)
        return name if self.entry_kinds[entry] <= 1 else f"{name} {to_text(kind + 1)}"

    def few_names(self, rows: list[int], total: int, limit: int = 3) -> str:
        """Some names of `total` cards, for people: `Fighter, Shaman and 12 more`."""
        names, named = [], 0
        for row in rows[:limit]:
            kinds, entry = self.kinds[row], self.entry(row)
            name = self.table.entries[entry].name if kinds > 1 else self.name(self.card(row))
            name = name if name.isprintable() and len(name) < 60 else printable(name)
            names.append(f"{name} ({to_text(kinds)} kinds)" if kinds > 1 else name)
            named += kinds
        return listed(names, len(names) + total - named)

    def unowned(self) -> Mask:
        """The rows that can have no copy, as when the collection has none."""
        empty = [bounds.max == 0 for bounds in self.bounds]
        if not any(empty):
            return 0
        return mask_of([row for row, label in enumerate(self.bounds_of) if empty[label]])

    def describe(self, row: int) -> str:
        """A row's card with the place where it was written: `Fighter (pool.csv, row 12)`."""
        card = self.table.cards[row]
        return printable(card.name) + (f" ({card.origin})" if card.origin else "")


def build_inventory(format: Format, computed: list[CardAmounts], texts: Iterable[str]) -> Inventory:
    """The inventory, given the value of each of the table's `amounts` and the texts to compile."""
    table = table_of(format.cards)
    amounts = list(zip(table.amounts.values(), computed, strict=True))
    kinds = [0] * len(table.entries)
    for rows, (number, _, _) in amounts:
        for row in rows:
            kinds[row] = number
    several = [row for rows, (number, _, _) in amounts if number > 1 for row in rows]
    named = _named_kinds(format, texts, several, kinds) if several else {}
    apart = _apart(format, several, kinds, named.values())
    inventory = Inventory(table_of(table.entries, apart) if apart else table, format.key)
    inventory.computed = dict(zip(table.amounts, computed, strict=True))
    inventory.entry_kinds, inventory.kinds = kinds, kinds + [1] * len(apart)
    for row, (entry, kind) in enumerate(apart, len(kinds)):
        inventory.rows_apart.setdefault(entry, {})[kind] = row
        inventory.kinds[entry] -= 1
    inventory.numbered = {name: inventory.locate(card)[0] for name, card in named.items()}
    emptied = [entry for entry in inventory.rows_apart if not inventory.kinds[entry]]
    absent = [row for rows, (number, _, _) in amounts if not number for row in rows]
    inventory.present = inventory.table.all & ~mask_of(emptied + absent)
    _set_bounds(inventory, format, amounts)
    return inventory


def _named_kinds(
    format: Format, texts: Iterable[str], several: list[int], kinds: list[int]
) -> dict[str, CardId]:
    """The single kinds that the texts, parameters and picks name: `Hireling 2`."""
    values = (*format.picks.values(), *format.parameters.values())
    names = {normalize(value) for value in values if isinstance(value, str)}
    names |= {part.strip() for name in names for part in name.split("+")}
    for text in texts:
        ends_in_digit = isinstance(text, str) and re.search(r"\d\s*[\"'“”’]", text)
        if ends_in_digit and (tree := try_parse(text)):
            names.update(node.value for node in walk(tree) if node.kind == "text")
    matches = [match for name in names if (match := re.fullmatch(r"(.+) ([1-9][0-9]*)", name))]
    if not matches:
        return {}
    inventory = Inventory(table_of(format.cards), format.key)
    entries = {normalize(inventory.entry_name(entry)): entry for entry in several}
    cards = {m[0]: (entries[m[1]], from_text(m[2]) - 1) for m in matches if m[1] in entries}
    return {name: card for name, card in cards.items() if card[1] < kinds[card[0]]}


def _apart(
    format: Format, several: list[int], kinds: list[int], named: Iterable[CardId]
) -> tuple[CardId, ...]:
    """The kinds that get a row: those named or owned alone, and one more for each card picked."""
    special = {*named, *((e, kind) for e, owned in format.owned_kinds.items() for kind in owned)}
    choices = most_cards_picked(format)
    for entry in several if choices else ():
        plain = ((entry, kind) for kind in count() if (entry, kind) not in special)
        special.update(list(islice(plain, choices)))
    return tuple(sorted((entry, kind) for entry, kind in special if kind < kinds[entry]))


def _set_bounds(
    inventory: Inventory, format: Format, amounts: list[tuple[list[int], CardAmounts]]
) -> None:
    numbers: dict[CopyBounds, int] = {}
    labels, owned, unplayable = [0] * len(inventory.kinds), format.owned, []
    for entries, (_, low, high) in amounts:
        rows = entries
        if inventory.rows_apart:
            rows = rows + [row for e in entries for row in inventory.rows_apart.get(e, {}).values()]
        if high == 0:
            unplayable += rows
        by_owned: dict[int | None, list[int]] = {None: rows}
        if owned is not None or format.owned_kinds:
            by_owned = rows_by((owned_copies(format, inventory.card(row)) for row in rows), rows)
        for copies, part in by_owned.items():
            most = high if copies is None else copies if high is None else min(high, copies)
            label = numbers.setdefault(CopyBounds(low, most, high is not None), len(numbers))
            for row in part:
                labels[row] = label
    inventory.bounds, inventory.bounds_of = list(numbers), labels
    inventory.unplayable = mask_of(unplayable)


def owned_copies(format: Format, card: CardId) -> int | None:
    """The copies of a card in the collection; None without one."""
    entry, kind = card
    if kind in format.owned_kinds.get(entry, ()):
        return format.owned_kinds[entry][kind]
    return None if format.owned is None else format.owned.get(entry, 0)
