"""`Table`, the result of every breakdown, sweep, distribution, `impact` and `usage`.

It adds two things to the data in `rows`: looking a row up by its key, as in a mapping, and the
methods that show the table as text, HTML, JSON, CSV, a DataFrame or a plot.
"""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from genfunc.display import exports, layout
from genfunc.display.result import Result
from genfunc.display.rows import COUNT, Cell, Key, Measure, Row, TableData
from genfunc.errors import InputError
from genfunc.text import normalize
from genfunc.values import Number, shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class NoSuchRow(InputError, KeyError):
    """A table was asked for a key that it does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False, repr=False)
class Table(TableData, Result, Mapping[Any, Any]):
    """Exact results by key. `table[2, 4]` is the first measure of the row with that key.

    With one key column, the mapping's keys are plain values; with more they are tuples.

    >>> table = Table.of(["size"], {(1,): 2, (2,): 3}, breakdown=1)
    >>> table[2], table[7], table.total
    (3, 0, 5)
    """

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

    @property
    def mean(self) -> Fraction:
        """The exact mean of the number that a breakdown is by, over all that it counts."""
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        """The exact variance of that number.

        >>> table = Table.of(["size"], {(1,): 2, (2,): 3}, breakdown=1)
        >>> table.mean, table.variance
        (Fraction(8, 5), Fraction(6, 25))
        """
        return self._moment(2) - self._moment(1) ** 2

    def _moment(self, order: int) -> Fraction:
        """The mean of a power of the key, with each row's first measure as its weight."""
        if len(self.columns) != 1 or self.breakdown != 1:
            raise InputError("Only a breakdown by one quantity has a mean and a variance.")
        if words := [key for key in self if isinstance(key, str)]:
            raise InputError(f"{self.columns[0]} can be {shown(words[0])}, which is no number.")
        if not self.total:
            raise InputError("There is no deck, so there is no mean or variance.")
        return Fraction(sum(key**order * weight for key, weight in self.items()), self.total)

    def row(self, *key: object) -> dict[str, Cell]:
        """Every measure of one row, by name. A failed row raises its error."""
        wanted = tuple(map(_comparable, key))
        row = self._by_key.get(wanted) or self._by_normalized_key.get(_normalized(wanted))
        if row is None:
            row = self._absent(_normalized(wanted))
        if row.error is not None:
            raise row.error
        return dict(zip((measure.name for measure in self.measures), row.values, strict=True))

    def to_text(self, *, bars: bool = False) -> str:
        """The table for a terminal. Two key columns make a grid."""
        return layout.as_text(self, bars)

    def to_html(self) -> str:
        """The table as a fragment of HTML."""
        return layout.as_html(self)

    def to_csv(self) -> str:
        """One line for each row, with every digit and no totals."""
        return exports.as_csv(self)

    def as_json(self) -> dict[str, object]:
        """The summary, the names of the key columns, and the rows."""
        return exports.table_data(self)

    def to_pandas(self) -> Any:
        """A `DataFrame` with a column for each part of the key and for each measure.

        Its results are Python's own `int` and `Fraction`, so that sums of them stay exact and never
        overflow. It needs pandas.
        """
        return exports.as_data_frame(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The keys and results. Without this, `DataFrame(table)` would hold only the keys."""
        import numpy as np

        columns = [cells for _, cells in exports.named_columns(self)]
        return np.array(columns, dtype=dtype or object).T

    @overload
    def plot(self, path: None = None, *, title: str = "") -> "Figure": ...
    @overload
    def plot(self, path: str | os.PathLike[str], *, title: str = "") -> None: ...
    def plot(
        self, path: str | os.PathLike[str] | None = None, *, title: str = ""
    ) -> "Figure | None":
        """Draw the first measure in a PNG, SVG or PDF file. It needs the extra `plot`.

        With no path, this returns the matplotlib `Figure`, which a notebook shows.
        """
        from genfunc.display import plots

        if not isinstance(path, str | os.PathLike | None) or not isinstance(title, str):
            raise InputError("plot takes a file's name, and its title is text.")
        if path is None:
            return plots.figure(self, title)
        plots.check_target(os.fspath(path))
        plots.save_plot(self, os.fspath(path), title)
        return None

    def __getitem__(self, key: object) -> Any:
        return self.row(*(key if isinstance(key, tuple) else (key,)))[self.measures[0].name]

    def __contains__(self, key: object) -> bool:
        parts = key if isinstance(key, tuple) else (key,)
        return _normalized(tuple(map(_comparable, parts))) in self._by_normalized_key

    def __iter__(self) -> Iterator[Any]:
        return (row.key[0] if len(row.key) == 1 else row.key for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _by_key(self) -> dict[tuple[object, ...], Row]:
        return {row.key: row for row in self.rows}

    @cached_property
    def _by_normalized_key(self) -> dict[tuple[object, ...], Row]:
        return {_normalized(row.key): row for row in self.rows}

    def _absent(self, key: tuple[object, ...]) -> Row:
        """What stands for a key that has no row.

        A breakdown leaves out rows of 0, so that is the answer, unless the sweep's setting failed.
        """
        if len(key) != len(self.columns):
            raise NoSuchRow(f"This table's keys are ({', '.join(self.columns)}): give one of each.")
        swept = len(self.columns) - self.breakdown
        near = [
            row for known, row in self._by_normalized_key.items() if known[:swept] == key[:swept]
        ]
        if near and near[0].error is not None:
            return near[0]
        # Text that no row has may be a misspelling, which must not read as 0.
        plausible = all(self._may_hold(i, part) for i, part in enumerate(key))
        if self.breakdown and plausible and (near or not swept):
            return Row((), (0,) * len(self.measures))
        raise NoSuchRow(f"The table has no row with that {' and '.join(self.columns)}.")

    def _may_hold(self, column: int, part: object) -> bool:
        seen = [known[column] for known in self._by_normalized_key if len(known) > column]
        if isinstance(part, int | Fraction):
            return not seen or not all(isinstance(each, str) for each in seen)
        return part in seen


def _comparable(part: object) -> object:
    """A float as the decimal that was typed, so that `table[0.1]` finds the key 1/10."""
    return Fraction(str(part)) if isinstance(part, float) and math.isfinite(part) else part


def _normalized(key: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(normalize(part) if isinstance(part, str) else part for part in key)
