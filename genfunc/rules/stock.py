"""How many cards each row of the table stands for, and how many copies each may have."""

from collections.abc import Mapping
from typing import NamedTuple

from genfunc.kernels.digits import to_text
from genfunc.model import key_of
from genfunc.rules.rowsets import Mask
from genfunc.rules.syntax import listed, printable
from genfunc.rules.table import Table
from genfunc.text import normalize

CardId = tuple[int, int]
"""One card: the index of its entry in `cards`, and which of the entry's kinds, from 0."""

Run = tuple[int, int, int]
"""Cards of one entry: its index, the first kind, and how many kinds."""

Amounts = tuple[int, int, int | None]
"""`kinds`, `min` and `max`."""


class Bounds(NamedTuple):
    """The copies that one card may have."""

    min: int
    max: int | None
    """The card's own `max`, or what is owned if that is less."""
    capped: bool
    """Whether the card has a `max` of its own."""


class Stock:
    """A format's cards once its parameters are set.

    An entry's row stands for those of its kinds that have not been set apart in rows of their own.
    """

    def __init__(self, table: Table, key: str) -> None:
        self.table, self.key = table, key
        self.entry_kinds: list[int] = []
        self.kinds: list[int] = []
        """For each row, the cards that it stands for."""
        self.bounds: list[Bounds] = []
        self.bounds_of: list[int] = []
        """For each row, its index in `bounds`."""
        self.computed: dict[tuple[int | str, int | str, int | str | None], Amounts] = {}
        """`kinds`, `min` and `max` as numbers, by how they are written."""
        self.present: Mask = 0
        """The rows that stand for at least one card."""
        self.unplayable: Mask = 0
        """The rows whose own `max` is 0."""
        self.rows_apart: dict[int, dict[int, int]] = {}
        """By entry, then by kind, rising: the row of a kind that has been set apart."""
        self.numbered: Mapping[str, int] = {}
        """The rows of the kinds that a rule or a pick names, by folded name: `hireling 2`."""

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

    def runs(self, row: int) -> list[Run]:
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

    def describe(self, row: int) -> str:
        """A row's card with the place where it was written: `Fighter (pool.csv, row 12)`."""
        card = self.table.cards[row]
        return printable(card.name) + (f" ({card.origin})" if card.origin else "")
