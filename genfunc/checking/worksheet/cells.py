"""Gathering the lines that have cells into tables, and reading the number in each cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from genfunc.checking.worksheet.values import SideValue, value_of
from genfunc.expressions.arithmetic import bits
from genfunc.expressions.numerals import read_whole
from genfunc.expressions.tokens import Role, TextToken, nested, spelt

_MOST_BITS = 4000


class TableRow(NamedTuple):
    """One line of a table."""

    labels: list[str]
    """Each cell's text, in lower case."""
    cells: dict[int, SideValue]
    """The cells that hold a number, by column."""

    @property
    def heading(self) -> str:
        """The text of its first cell that is neither empty nor a number."""
        return next((t for at, t in enumerate(self.labels) if t and at not in self.cells), "")

    def with_points_as_separators(self) -> "TableRow":
        """The row with `11.500` as a whole number."""
        runs = {at: list(map(_as_whole, cell.run)) for at, cell in self.cells.items()}
        return self._replace(
            cells={at: value_of(run) or self.cells[at] for at, run in runs.items()}
        )


def _as_whole(token: TextToken) -> TextToken:
    if token.numeral is None or token.numeral.other is None:
        return token
    return replace(token, numeral=read_whole(re.sub("[.,]", "", token.text)))


def tables_in(tokens: Iterable[TextToken]) -> Iterator[tuple[list[str], list[TableRow]]]:
    """Each table's header, which may be empty, and its rows that hold numbers."""
    header: list[str] = []
    rows: list[TableRow] = []
    for _, group in groupby(tokens, lambda token: token.line):
        line = [token for token in group if token.role is not Role.NEWLINE]
        if all(token.role is Role.STOP for token in line):
            continue
        row = _row(line) if any(token.role is Role.CELL for token in line) else None
        if row is not None and row.cells:
            rows.append(row)
        elif row is None or (sum(map(bool, row.labels)) > 1 and not _has_gap(row)):
            if rows:
                yield header, rows
            header, rows = row.labels if row else [], []
        elif rows:
            rows.append(row)
    if rows:
        yield header, rows


def _has_gap(row: TableRow) -> bool:
    """Whether a row without numbers stands for missing ones, and so starts no new table."""
    return any(label in ("?", "n/a", "na", "tbd", "unknown", "-") for label in row.labels)


def _row(line: Sequence[TextToken]) -> TableRow:
    runs: list[list[TextToken]] = [[]]
    for token in line[1:] if line[0].role is Role.CELL else line:
        if token.role is Role.CELL:
            runs.append([])
        else:
            runs[-1].append(token)
    runs = [nested([replace(t, gap=1) for t in run[:1]] + run[1:]) for run in runs]
    cells = {at: value for at, run in enumerate(runs) if (value := _cell_value(run))}
    return TableRow([spelt(run).lower().strip(" :") for run in runs], cells)


def _cell_value(run: Sequence[TextToken]) -> SideValue | None:
    """A cell's number: all of it, or what follows its last sign."""
    start = max((at + 1 for at, token in enumerate(run) if token.role is Role.SIGN), default=0)
    value = value_of(run[start:]) if any(t.role is not Role.WORD for t in run[start:]) else None
    is_range = len(run) == 3 and run[1].meaning == "-"
    return value if value and not is_range and bits(value.exact.low) <= _MOST_BITS else None
