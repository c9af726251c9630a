"""The one result for every table: breakdowns, sweeps, distributions, impact and usage."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from genfunc.errors import GenfuncError, InputError
from genfunc.model import Number
from genfunc.text import normalize

Key = tuple[Number | str, ...]
Cell = Number | float | str | None
"""The only float is INFINITE. None is a cell with no value."""

INFINITE = math.inf


class Measure(NamedTuple):
    """A column of results: its name in JSON and CSV, how it is shown, and its label on a plot."""

    name: str
    kind: Literal["count", "chance", "number"]
    label: str = ""


COUNT = Measure("count", "count", "decks")
PROBABILITY = Measure("probability", "chance")


class Row(NamedTuple):
    """A key and one value for each measure, or else the error that took their place."""

    key: Key
    values: tuple[Cell, ...] = ()
    note: str = ""
    error: GenfuncError | None = None


class NoSuchRow(InputError, KeyError):
    """A table was asked for a key that it does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False, repr=False)
class Table(Mapping[Any, Any]):
    """Exact results by key. `table[2, 4]` is the first measure of the row with that key.

    With one key column, the mapping's keys are plain values; with more they are tuples.
    """

    columns: tuple[str, ...]
    """The names of the key's parts."""
    rows: tuple[Row, ...]
    measures: tuple[Measure, ...] = (COUNT,)
    breakdown: int = 0
    """How many of the last key columns split a whole: their rows add up, and empty ones are 0."""
    summary: Mapping[str, Cell] = field(default_factory=dict)
    """Figures about the whole table, such as `count`. JSON holds them beside the rows."""
    caption: str = ""
    """Sentences for people, shown under the table."""
    across: str = ""
    """The key column that a plot runs along. By default, the longest one of numbers."""

    @classmethod
    def of(
        cls,
        columns: Iterable[str],
        values: Mapping[Key, Cell],
        measure: Measure = COUNT,
        **more: Any,
    ) -> "Table":
        """A table of one measure, in the order of `values`."""
        rows = tuple(Row(key, (value,)) for key, value in values.items())
        return cls(tuple(columns), rows, (measure,), **more)

    @property
    def failures(self) -> tuple[Row, ...]:
        """The rows that could not be computed."""
        return tuple(row for row in self.rows if row.error is not None)

    @property
    def total(self) -> Number:
        """The sum of a breakdown's rows."""
        if self.breakdown < len(self.columns):
            raise InputError("Only a breakdown has a total: these rows are not parts of one whole.")
        return sum(self.values())

    def row(self, *key: object) -> dict[str, Cell]:
        """Every measure of one row, by name. A failed row raises its error."""
        wanted = tuple(map(_comparable, key))
        row = self._exact.get(wanted) or self._folded.get(_folded(wanted))
        if row is None:
            row = self._absent(_folded(wanted))
        if row.error is not None:
            raise row.error
        return dict(zip((measure.name for measure in self.measures), row.values, strict=True))

    def to_text(self, *, bars: bool = False) -> str:
        """The table for a terminal. Two key columns make a grid."""
        from genfunc.display.pages import as_text

        return as_text(self, bars)

    def to_csv(self) -> str:
        """One line for each row, with every digit and no totals."""
        from genfunc.display.exports import as_csv

        return as_csv(self)

    def to_json(self) -> str:
        """The JSON that `--json` prints."""
        from genfunc.display.exports import json_text, table_data

        return json_text(table_data(self))

    def plot(self, path: str | os.PathLike[str], *, title: str = "") -> None:
        """Draw the first measure in a PNG, SVG or PDF file. It needs the extra `plot`."""
        from genfunc.display.plots import check_target, save_plot

        if not isinstance(path, str | os.PathLike) or not isinstance(title, str):
            raise InputError("plot takes a file's name, and its title is text.")
        check_target(os.fspath(path))
        save_plot(self, os.fspath(path), title)

    def __getitem__(self, key: object) -> Any:
        return self.row(*(key if isinstance(key, tuple) else (key,)))[self.measures[0].name]

    def __contains__(self, key: object) -> bool:
        parts = key if isinstance(key, tuple) else (key,)
        return _folded(tuple(map(_comparable, parts))) in self._folded

    def __iter__(self) -> Iterator[Any]:
        return (row.key[0] if len(row.key) == 1 else row.key for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from genfunc.display.pages import as_html

        return as_html(self)

    @cached_property
    def _exact(self) -> dict[tuple[object, ...], Row]:
        return {row.key: row for row in self.rows}

    @cached_property
    def _folded(self) -> dict[tuple[object, ...], Row]:
        return {_folded(row.key): row for row in self.rows}

    def _absent(self, key: tuple[object, ...]) -> Row:
        """The row of zeros that a breakdown left out, or the failed row that hides it."""
        if len(key) != len(self.columns):
            raise NoSuchRow(f"This table's keys are ({', '.join(self.columns)}): give one of each.")
        swept = len(self.columns) - self.breakdown
        near = [row for known, row in self._folded.items() if known[:swept] == key[:swept]]
        if near and near[0].error is not None:
            return near[0]
        # Text that no row has may be a misspelling, which must not read as 0.
        plausible = all(self._may_hold(i, part) for i, part in enumerate(key))
        if self.breakdown and plausible and (near or not swept):
            return Row((), (0,) * len(self.measures))
        raise NoSuchRow(f"The table has no row with that {' and '.join(self.columns)}.")

    def _may_hold(self, column: int, part: object) -> bool:
        seen = [known[column] for known in self._folded if len(known) > column]
        if isinstance(part, int | Fraction):
            return not seen or not all(isinstance(each, str) for each in seen)
        return part in seen


def _comparable(part: object) -> object:
    """A float as the decimal that was typed, so that `table[0.1]` finds the key 1/10."""
    return Fraction(str(part)) if isinstance(part, float) and math.isfinite(part) else part


def _folded(key: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(normalize(part) if isinstance(part, str) else part for part in key)
