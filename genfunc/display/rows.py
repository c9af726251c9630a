"""The data of a table, without the ways to show it.

A table has key columns, which say what each row is about, and measures, which are the results. In
a sweep of `boxes` broken down by `size`, the key columns are (boxes, size) and the one measure is
the count. `layout`, `exports` and `charts` read this data, and `table.Table` offers them all.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from genfunc.errors import GenfuncError
from genfunc.values import Number

Key = tuple[Number | str, ...]
Cell = Number | float | str | None
"""The only float is INFINITE. None is a cell with no value."""

INFINITE = math.inf


class Measure(NamedTuple):
    """A column of results: its name in JSON and CSV, how it is shown, and its label on a plot."""

    name: str
    kind: Literal["count", "chance", "number", "fraction"]
    label: str = ""


COUNT = Measure("count", "count", "decks")
PROBABILITY = Measure("probability", "chance")


class Row(NamedTuple):
    """A key and one value for each measure, or else the error that took their place.

    When a sweep's setting fails before it is broken down, its key has only the swept columns.
    """

    key: Key
    values: tuple[Cell, ...] = ()
    note: str = ""
    error: GenfuncError | None = None


@dataclass(frozen=True, eq=False, repr=False)
class TableData:
    """The fields of a `Table`."""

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


def is_breakdown(table: TableData, column: int) -> bool:
    """Whether a key column splits a whole, rather than being swept."""
    return column >= len(table.columns) - table.breakdown


def column_values(table: TableData, column: int) -> list[Number | str]:
    """The different values in a key column, in order, but with a breakdown's numbers sorted."""
    found = list(dict.fromkeys(row.key[column] for row in table.rows if len(row.key) > column))
    if is_breakdown(table, column):
        found.sort(key=lambda part: (1, 0) if isinstance(part, str) else (0, part))
    return found
