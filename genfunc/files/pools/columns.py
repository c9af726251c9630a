"""A pool as a table whose columns are converted only when something reads them.

A card database has hundreds of columns, and a format's rules read a few. So each reader gives a
`Columns`, and a card's `Attributes` is only a view of one row. The other classes wrap a `Columns`
without copying it: `Aliased` renames columns, `Edited` changes cells and adds rows, `Linked` adds a
side table's columns, `Rekeyed` gives reprints one key, `Stacked` puts files end to end, and
`Merged` makes one row of each card's printings.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from genfunc.text import normalize
from genfunc.values import CARD_KEYS, Doubt, Value, shown, spellings

PoolColumn = Sequence[Value | None]
"""One cell for each row; None is an empty one."""
Texts = Sequence[str | None]


class Columns(ABC):
    """Rows of cards, read a column at a time."""

    def __init__(self, label: str, size: int) -> None:
        self.label, self.size = label, size
        self.known: dict[str, PoolColumn | None] = {}

    @abstractmethod
    def names(self) -> Sequence[str]:
        """The columns that a rule's bare word is looked for in. Others may be read by name."""

    @abstractmethod
    def read(self, name: str) -> PoolColumn | None:
        """Work out a column; None if there is no such one."""

    @abstractmethod
    def texts(self, name: str) -> Texts | None:
        """A column as it was typed, for names and keys: a card may be called `007`."""

    @abstractmethod
    def place(self, row: int) -> str:
        """Where a row stands, for messages."""

    def column(self, name: str) -> PoolColumn | None:
        """A column, worked out once."""
        if name not in self.known:
            self.known[name] = self.read(name)
        return self.known[name]

    def printings(self, row: int) -> list["Attributes"]:
        """The rows that were merged into this one."""
        return [Attributes(self, row)]

    def attributes(self) -> dict[str, PoolColumn]:
        """Every column but the card keys."""
        return self._attributes

    @cached_property
    def _attributes(self) -> dict[str, PoolColumn]:
        columns = {name: self.column(name) for name in self.names() if name not in CARD_KEYS}
        return {name: column for name, column in columns.items() if column}


class Attributes(Mapping[str, Value]):
    """One row's attributes."""

    __slots__ = ("_columns", "_row")

    def __init__(self, columns: Columns, row: int) -> None:
        self._columns, self._row = columns, row

    def get(self, name: str, default: Any = None) -> Any:
        column = None if name in CARD_KEYS else self._columns.column(name)
        value = None if column is None else column[self._row]
        return default if value is None else value

    def __getitem__(self, name: str) -> Value:
        value: Value | None = self.get(name)
        if value is None:
            raise KeyError(name)
        return value

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def printings(self) -> list["Attributes"]:
        """The attributes of each of the card's printings."""
        return self._columns.printings(self._row)

    def _filled(self) -> dict[str, Value]:
        row, columns = self._row, self._columns.attributes()
        return {name: cell for name, each in columns.items() if (cell := each[row]) is not None}

    def __iter__(self) -> Iterator[str]:
        return iter(self._filled())

    def __len__(self) -> int:
        return len(self._filled())

    def items(self) -> Any:
        return self._filled().items()

    def __repr__(self) -> str:
        return repr(self._filled())


class Aliased(Columns):
    """A table in which an alias gives, row by row, the first filled cell of its source columns."""

    def __init__(self, base: Columns, aliases: Mapping[str, Sequence[str]]) -> None:
        super().__init__(base.label, base.size)
        self.base, self.aliases = base, aliases

    def _sources(self, name: str) -> Sequence[str]:
        """The columns to try for a name: its own comes first, unless the alias lists it later."""
        sources = self.aliases.get(name, ())
        return sources if name in sources else (name, *sources)

    def names(self) -> Sequence[str]:
        """The source of `name` is hidden, or rules would see each card's name in two columns."""
        hidden = self.aliases.get("name", ())
        names = dict.fromkeys([*self.base.names(), *self.aliases])
        return [name for name in names if name not in hidden]

    def read(self, name: str) -> PoolColumn | None:
        return _first_filled([self.base.column(each) for each in self._sources(name)])

    def texts(self, name: str) -> Texts | None:
        return _first_filled([self.base.texts(each) for each in self._sources(name)])

    def place(self, row: int) -> str:
        return self.base.place(row)


class Edited(Columns):
    """A table with a copy of each row in `copied` at its end, and with some cells changed."""

    def __init__(
        self, base: Columns, changes: Mapping[int, Mapping[str, Value | None]], copied: list[int]
    ) -> None:
        super().__init__(base.label, base.size + len(copied))
        self.base, self.copied = base, copied
        self.changes: dict[str, dict[int, Value | None]] = {}
        for row, cells in changes.items():
            for name, cell in cells.items():
                self.changes.setdefault(name, {})[row] = cell

    def names(self) -> Sequence[str]:
        """New columns are left out: many repeat a card's name, which would be ambiguous then."""
        return self.base.names()

    def _edited(self, column: Sequence[Any] | None, cells: Mapping[int, Any]) -> Any:
        if not cells and not (column and self.copied):
            return column
        edited = list(column or [None] * self.base.size)
        edited += [edited[row] for row in self.copied]
        for row, cell in cells.items():
            edited[row] = cell
        return edited

    def read(self, name: str) -> PoolColumn | None:
        column: PoolColumn | None = self._edited(self.base.column(name), self.changes.get(name, {}))
        return column

    def texts(self, name: str) -> Texts | None:
        changes = self.changes.get(name, {}).items()
        cells = {row: None if c is None else "; ".join(spellings(c)) for row, c in changes}
        texts: Texts | None = self._edited(self.base.texts(name), cells)
        return texts

    def place(self, row: int) -> str:
        return self.base.place(row if row < self.base.size else self.copied[row - self.base.size])


class Linked(Aliased):
    """A table in which `set.code` is the `code` of a side table's row whose `id` is the `set.id`.

    `link` is such a name as `set.id`. A cell of the table's own wins over the side table's.
    """

    def __init__(self, base: Columns, link: str, side: Columns) -> None:
        super().__init__(base, {})
        prefix, _, key = link.rpartition(".")
        self.prefix, self.side = f"{prefix}.", side
        rows = {normalize(text): row for row, text in enumerate(side.texts(key) or ()) if text}
        self.rows = [rows.get(normalize(text or "")) for text in base.texts(link) or ()]

    def _linked(self, name: str, read: Callable[[str], Sequence[Any] | None]) -> list[Any] | None:
        column = read(name.removeprefix(self.prefix)) if name.startswith(self.prefix) else None
        return [None if row is None else column[row] for row in self.rows] if column else None

    def read(self, name: str) -> PoolColumn | None:
        return _first_filled([self.base.column(name), self._linked(name, self.side.column)])

    def texts(self, name: str) -> Texts | None:
        return _first_filled([self.base.texts(name), self._linked(name, self.side.texts)])


class Rekeyed(Aliased):
    """Keys whose rows agree in some columns are all replaced by the first of them.

    A joined file may lack those columns, so the rows of one key are taken together. A key that
    has none of the columns stays. The rows' own keys are kept, as `all_` and the key's name.
    """

    def __init__(self, base: Columns, key: str, same: Sequence[str]) -> None:
        super().__init__(base, {f"all_{key}": (key,)})
        self.key, self.keys = key, base.texts(key)
        columns = [column for name in same if (column := base.texts(name))]
        if not self.keys or not columns:
            return
        known: dict[str, list[str]] = {}
        for own, *cells in zip(self.keys, *columns, strict=True):
            so_far = known.setdefault(normalize(own or ""), [""] * len(cells))
            so_far[:] = [
                old or normalize(new or "") for old, new in zip(so_far, cells, strict=True)
            ]
        firsts: dict[tuple[str, ...], str] = {}
        self.keys = [
            firsts.setdefault(tuple(shared), own)
            if own and any(shared := known[normalize(own)])
            else own
            for own in self.keys
        ]

    def read(self, name: str) -> PoolColumn | None:
        return self.keys if name == self.key else super().read(name)

    def texts(self, name: str) -> Texts | None:
        return self.keys if name == self.key else super().texts(name)


def _first_filled(columns: Sequence[Sequence[Any] | None]) -> Sequence[Any] | None:
    found = None
    for column in filter(None, columns):
        pairs = zip(found or column, column, strict=True)
        found = column if found is None else [new if old is None else old for old, new in pairs]
    return found


class Stacked(Columns):
    """Several files' rows, one file after another."""

    def __init__(self, parts: Sequence[Columns]) -> None:
        self.parts, self.starts = parts, [0, *accumulate(part.size for part in parts)]
        super().__init__(" and ".join(part.label for part in parts), self.starts[-1])

    def names(self) -> Sequence[str]:
        return list(dict.fromkeys(chain.from_iterable(part.names() for part in self.parts)))

    def _stack(self, pieces: Sequence[Sequence[Any] | None]) -> Sequence[Any] | None:
        if not any(pieces):
            return None
        pairs = zip(pieces, self.parts, strict=True)
        return [cell for piece, part in pairs for cell in piece or [None] * part.size]

    def read(self, name: str) -> PoolColumn | None:
        return self._stack([part.column(name) for part in self.parts])

    def texts(self, name: str) -> Texts | None:
        return self._stack([part.texts(name) for part in self.parts])

    def place(self, row: int) -> str:
        index = bisect_right(self.starts, row) - 1
        return self.parts[index].place(row - self.starts[index])


class Merged(Columns):
    """Row i is the base's row `firsts[i]`, merged with the other rows in `groups[i]`, if any."""

    def __init__(self, base: Columns, firsts: Sequence[int], groups: Mapping[int, list[int]]):
        super().__init__(base.label, len(firsts))
        self.base, self.firsts, self.groups = base, firsts, groups

    def names(self) -> Sequence[str]:
        return self.base.names()

    def read(self, name: str) -> PoolColumn | None:
        column = self.base.column(name)
        if column is None:
            return None
        merged = [column[row] for row in self.firsts]
        for index, rows in self.groups.items():
            merged[index] = self._merge(name, column, rows)
        return merged

    def printings(self, row: int) -> list[Attributes]:
        return [Attributes(self.base, each) for each in self.groups.get(row, [self.firsts[row]])]

    def _merge(self, name: str, column: PoolColumn, rows: list[int]) -> Value | None:
        """One cell for several printings. Texts that differ give a list, and numbers a `Doubt`."""
        cells: dict[tuple[type, Value], int] = {}
        for row in rows:
            if (cell := column[row]) is not None:
                cells.setdefault((type(cell), cell), row)
        if len(cells) < 2:
            return next(iter(cells))[1] if cells else None
        texts = tuple(dict.fromkeys(text for _, cell in cells for text in spellings(cell)))
        if name not in ("kinds", "min", "max") and all(kind in (str, tuple) for kind, _ in cells):
            return texts
        first, second = (
            f"{shown(', '.join(spellings(cell)))} at {self.base.place(row)}"
            for (_, cell), row in list(cells.items())[:2]
        )
        return Doubt(
            texts,
            f"Printings of one card differ in `{name}`: {first}, but {second}. Make them agree, "
            "or if they are different cards, name the column that tells them apart with `key`.",
        )

    def texts(self, name: str) -> Texts | None:
        column = self.base.texts(name)
        if column is None:
            return None
        merged = [column[row] for row in self.firsts]
        for index, rows in self.groups.items():
            merged[index] = next(filter(None, (column[row] for row in rows)), None)
        return merged

    def place(self, row: int) -> str:
        return self.base.place(self.firsts[row])
