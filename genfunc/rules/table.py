"""A format's cards as a table: one row for each entry, and one column for each attribute.

The functions at the top read one cell as a number or as a list of text. `CardColumn` indexes an
attribute, to find the rows that hold a value. `CardTable` builds a column when a rule first names
it. Nothing here depends on a parameter, a pick or a rule, so `table_of` keeps the last few tables
for formats that are counted again.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, TypeGuard

from genfunc.model import Card, Cards, Doubt, Number, Value
from genfunc.rules.rowsets import LISTED_BYTES, Mask, mask_of, rows_by, rows_of
from genfunc.rules.syntax import printable
from genfunc.text import normalize
from genfunc.values import spellings as spellings_of

if TYPE_CHECKING:
    from genfunc.rules.ranking import Ranking

CardValue = Value | None
"""None where the card lacks the attribute."""
_COMMON = 64
"""A value's set of rows is kept if one row in so many has it, which bounds the memory."""
_KEPT = 4
"""Tables kept for formats that are counted again. Each keeps its cards alive."""
_CELL_BYTES = 3 * 8
"""A cell's place in three lists: as the pool has read it, as a column has it, and as a code."""
_VALUE_BYTES = 400
"""A column's value: its list of rows, its normalized form and its place in the dictionaries."""
_TEXT_BYTES = 150
"""A text in a set or a dictionary, without its characters."""
_NumberedRows = tuple[list[tuple[int, Number, list[int]]], Mask]


def is_number(cell: CardValue) -> TypeGuard[Number]:
    """Whether it is a number. True and false are not."""
    return type(cell) is int or type(cell) is Fraction


def spellings(cell: CardValue) -> tuple[str, ...]:
    """The cell as a list of text: a single value is a list of one, and a missing one is empty."""
    return () if cell is None else spellings_of(cell)


def elements(cell: CardValue) -> tuple[str, ...]:
    """The cell's different values, normalized so that equal values are equal text.

    >>> elements(("Elf", "ELF", "Druid")), elements(2), elements(None)
    (('elf', 'druid'), ('2',), ())
    """
    if isinstance(cell, str):
        normalized = normalize(cell)
        return (normalized,) if normalized else ()
    return tuple(filter(None, dict.fromkeys(map(normalize, spellings(cell)))))


def phrase_places(text: str, phrase: str) -> Iterator[int]:
    """Where the phrase stands in the text without splitting a word. Both are normalized."""
    at = text.find(phrase) if phrase else -1
    while at >= 0:
        before, after = text[max(at - 1, 0) : at], text[at + len(phrase) : at + len(phrase) + 1]
        if not _joined(before, phrase[0]) and not _joined(phrase[-1], after):
            yield at
        at = text.find(phrase, at + 1)


def _joined(left: str, right: str) -> bool:
    return (left.isalnum() or left == "_") and (right.isalnum() or right == "_")


def shown(cell: CardValue) -> str:
    """The cell for a message: text in quotes, a list in brackets."""
    if isinstance(cell, str):
        return f'"{printable(cell)}"'
    if isinstance(cell, tuple | Doubt):
        return "[" + printable(", ".join(f'"{text}"' for text in spellings(cell))) + "]"
    return printable("".join(spellings(cell)))


class CardColumn:
    """One attribute. `cell[row]` is a row's value, and `rows[i]` are the rows with `cells[i]`."""

    def __init__(self, name: str, cells: Sequence[CardValue]) -> None:
        self.name, self.cell = name, cells
        # True equals 1 as a key, so a column that has both is told apart by type too.
        mixed = bool in (types := set(map(type, cells))) and bool(types - {bool, type(None)})
        found = rows_by(zip(map(type, cells), cells, strict=True)) if mixed else rows_by(cells)
        self.rows: list[list[int]] = list(found.values())
        self.cells = [cells[rows[0]] for rows in self.rows]
        self.exists = bool(types - {type(None)})
        self.has_numbers = any(map(is_number, self.cells))
        self._masks: dict[Hashable, Mask] = {}
        self._by_number: dict[int, _NumberedRows | None] = {}
        self._mentions: dict[str, list[str]] = {}

    @cached_property
    def codes(self) -> list[int]:
        """For each row, the index of its cell."""
        codes = [0] * len(self.cell)
        for code, rows in enumerate(self.rows):
            for row in rows:
                codes[row] = code
        return codes

    def by_number(self, zones: int) -> _NumberedRows | None:
        """(zones, number, rows) for each number, and the empty rows; None if a cell holds text.

        Each of thousands of picks may add up the same column, so they all share one answer.
        """
        if zones not in self._by_number:
            pairs = list(zip(self.cells, self.rows, strict=True))
            others = [(cell, rows) for cell, rows in pairs if not is_number(cell)]
            parts = [(zones, cell, rows) for cell, rows in pairs if is_number(cell)]
            empty = mask_of([row for _, rows in others for row in rows])
            is_plain = all(cell in (None, ()) for cell, _ in others)
            self._by_number[zones] = (parts, empty) if is_plain else None
        return self._by_number[zones]

    @cached_property
    def ranking(self) -> "Ranking | None":
        """The rows in the order of their numbers; None if a cell holds text."""
        from genfunc.rules.ranking import Ranking

        known = self.by_number(1)
        return known and Ranking([(number, rows) for _, number, rows in known[0]])

    @cached_property
    def elements(self) -> list[tuple[str, ...]]:
        """The normalized values of each different cell."""
        return [elements(cell) for cell in self.cells]

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The rows that have each normalized value."""
        holders: dict[str, list[int]] = {}
        shared: set[str] = set()
        for values, rows in zip(self.elements, self.rows, strict=True):
            for value in values:
                if value not in holders:
                    holders[value] = rows
                elif value in shared:
                    holders[value].extend(rows)
                else:
                    holders[value] = holders[value] + rows
                    shared.add(value)
        return holders

    @cached_property
    def truths(self) -> dict[str, str]:
        """The values that stand for `true` and `false` in a column of 1 and 0, or yes and no."""
        for yes, no in (("1", "0"), ("yes", "no"), ("y", "n")):
            if self.exists and len(self.cells) < 10 and self.holders.keys() <= {yes, no}:
                return {"true": yes, "false": no}
        return {}

    def holding(self, value: str) -> Mask:
        """The rows that have this normalized value."""
        rows = self.holders.get(value, ())
        if len(rows) * _COMMON < len(self.cell):
            return mask_of(rows)
        if value not in self._masks:
            self._masks[value] = mask_of(rows)
        return self._masks[value]

    @cached_property
    def _joined(self) -> tuple[str, list[int], list[str]]:
        """The normalized values as lines of one text, for a single search, and where each ends."""
        values = list(self.holders)
        return "\n".join(values), list(accumulate(len(value) + 1 for value in values)), values

    def mentions(self, phrase: str) -> list[str]:
        """The normalized values that contain this word or phrase."""
        if phrase not in self._mentions:
            text, ends, values = self._joined
            lines = dict.fromkeys(bisect_right(ends, at) for at in phrase_places(text, phrase))
            self._mentions[phrase] = [values[line] for line in lines]
        return self._mentions[phrase]

    def mentioning(self, phrase: str) -> Mask:
        """The rows whose text contains this word or phrase."""
        if ("has", phrase) not in self._masks:
            rows = [row for value in self.mentions(phrase) for row in self.holders[value]]
            self._masks["has", phrase] = mask_of(rows)
        return self._masks["has", phrase]

    def within(self, allowed: frozenset[str]) -> Mask:
        """The rows that have no normalized value but these."""
        if allowed not in self._masks:
            self._masks[allowed] = self.where(allowed.issuperset)
        return self._masks[allowed]

    def where(self, test: Callable[[tuple[str, ...]], bool]) -> Mask:
        """The rows whose normalized values pass."""
        pairs = zip(self.elements, self.rows, strict=True)
        return mask_of([row for values, rows in pairs if test(values) for row in rows])

    def typed(self, *types: type) -> Mask:
        """The rows whose cell is of one of these types."""
        if types not in self._masks:
            pairs = zip(self.cells, self.rows, strict=True)
            found = [row for cell, rows in pairs if type(cell) in types for row in rows]
            self._masks[types] = mask_of(found)
        return self._masks[types]


class CardTable:
    """One row for each entry of `cards`, then one for each kind that has been set apart."""

    def __init__(self, cards: tuple[Card, ...], apart: tuple[tuple[int, int], ...]) -> None:
        self.entries, self.apart = cards, apart
        self.cards = [*cards, *(cards[entry] for entry, _ in apart)] if apart else cards
        self.all: Mask = (1 << len(self.cards)) - 1
        self._columns: dict[str, CardColumn] = {}
        self.words: dict[str, tuple[Mask, tuple[str, ...]]] = {}
        """The words looked up so far: the rows that each picks, and by which attributes."""
        self.index_bytes = 0
        """About the most memory that the indexes built so far have taken."""

    def column(self, name: str) -> CardColumn:
        """The attribute with this name, which perhaps no card has."""
        if name not in self._columns:
            cells: list[CardValue]
            if name == "name":
                cells = [card.name for card in self.cards]
            elif name == "tags":
                cells = [card.tags for card in self.cards]
            else:
                cells = [card.attributes.get(name) for card in self.cards]
            column = self._columns[name] = CardColumn(name, cells)
            self.index_bytes += (_CELL_BYTES + LISTED_BYTES) * len(cells)
            self.index_bytes += _VALUE_BYTES * len(column.cells)
            # A text may be copied when it is read from the pool, normalized, and searched.
            self.index_bytes += 3 * sum([len(cell) for cell in column.cells if type(cell) is str])
        return self._columns[name]

    def alike(self, names: tuple[str, ...], mask: Mask) -> list[list[int]]:
        """These rows, grouped so that each group agrees in the attributes."""
        if len(names) == 1 and mask == self.all:
            return self.column(names[0]).rows
        rows = rows_of(mask)
        codes = [map(self.column(name).codes.__getitem__, rows) for name in names]
        keys = codes[0] if len(names) == 1 else zip(*codes, strict=True)
        return list(rows_by(keys, rows).values())

    def all_if(self, truth: bool) -> Mask:
        """Every row if true, and none if false."""
        return self.all if truth else 0

    @cached_property
    def amounts(self) -> dict[tuple[int | str, int | str, int | str | None], list[int]]:
        """The entries that have each `kinds`, `min` and `max`, as written."""
        return rows_by([(card.kinds, card.min, card.max) for card in self.entries])

    @cached_property
    def written(self) -> dict[str, Card]:
        """The attributes typed in `cards`, each with the first card that has it."""
        return {name: card for card in reversed(self.entries) for name in card.written}

    @cached_property
    def attribute_names(self) -> set[str]:
        """Every attribute that some card has."""
        return {"name", "tags", *self._cells}

    @cached_property
    def _cells(self) -> dict[str, list[CardValue]]:
        """Each attribute's cells, in no order. Those that an amendment replaced may be there."""
        pooled = self.entries.columns if isinstance(self.entries, Cards) else None
        cells: dict[str, list[CardValue]] = {}
        for name, column in pooled().items() if pooled else ():
            if any(cell is not None for cell in column):
                cells[name] = list(column)
        for card in self.entries:
            if card.written or not pooled:
                for name, cell in card.attributes.items():
                    cells.setdefault(name, []).append(cell)
        self.index_bytes += _CELL_BYTES * sum(map(len, cells.values()))
        return cells

    @cached_property
    def shared_names(self) -> set[str]:
        """The normalized names that several entries have."""
        if len(self.names) == len(self.entries):
            return set()
        names = Counter(normalize(card.name) for card in self.entries)
        return {name for name, times in names.items() if times > 1}

    @cached_property
    def names(self) -> dict[str, int]:
        """An entry for each normalized name. It is far lighter than the column of names."""
        names = {normalize(card.name): entry for entry, card in enumerate(self.entries)}
        self.index_bytes += _text_bytes(names)
        return names

    def named(self, name: str) -> Mask:
        """The rows with this normalized name."""
        if name not in self.names:
            return 0
        if self.apart or name in self.shared_names:
            return self.column("name").holding(name)
        return 1 << self.names[name]

    @cached_property
    def texts(self) -> dict[str, set[str]]:
        """The normalized texts of each attribute with text or true/false. It reads every cell."""
        texts = {
            name: _normalized(set(cells))
            for name, cells in self._cells.items()
            if any(issubclass(kind, str | tuple | Doubt | bool) for kind in set(map(type, cells)))
        }
        self.index_bytes += sum(map(_text_bytes, texts.values()))
        return texts


def _text_bytes(texts: Collection[str]) -> int:
    """Each may have been copied when it was read from the pool, and when it was normalized."""
    return _TEXT_BYTES * len(texts) + 2 * sum(map(len, texts))


def _normalized(cells: set[CardValue]) -> set[str]:
    """The normalized values of those cells that are text. A large pool has a million addresses."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    if len(texts) < len(cells):
        texts += [text for c in cells if isinstance(c, tuple | Doubt) for text in spellings(c)]
    joined = "".join(texts)
    if joined.isascii() and joined.isprintable() and " " not in joined:
        return set(map(str.lower, texts)) - {""}
    return set(map(normalize, texts)) - {""}


_tables: dict[tuple[int, tuple[tuple[int, int], ...]], CardTable] = {}


def table_of(cards: tuple[Card, ...], apart: tuple[tuple[int, int], ...] = ()) -> CardTable:
    """The table of these cards. It holds them, so their `id` cannot be reused while it is kept."""
    key = (id(cards), apart)
    table = _tables.pop(key, None) or CardTable(cards, apart)
    _tables[key] = table
    for old in list(_tables)[:-_KEPT]:
        _tables.pop(old, None)
    return table
