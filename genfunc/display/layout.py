"""A table laid out as lines of cells, for text and HTML alike."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.display.escaping import plain
from genfunc.display.numbers import exact, percent, rounded, scientific
from genfunc.display.table import Cell, Measure, Row, Table
from genfunc.kernels.digits import with_separators
from genfunc.model import Number
from genfunc.text import width

WIDEST_GRID = 200
LONGEST_CELL = 10**40
"""A longer count shows only its leading digits in a table, which would else be unreadable."""
_BAR = 30


class Sheet(NamedTuple):
    """Lines of cells, all escaped for a terminal. The first line is the heading."""

    lines: list[list[str]]
    left: frozenset[int]
    """The columns that hold words, and so line up on the left."""
    over: str = ""
    """In a grid, what the columns stand for."""
    totals: bool = False
    """Whether the last line holds totals."""


def lay_out(table: Table, bars: bool = False) -> Sheet:
    """A grid for two key columns, unless it would be too wide to read; else a list."""
    if len(table.columns) == 2 and len(table.measures) == 1 and _fits_grid(table):
        grid = _grid(table)
        if sum(size + 2 for size in widths(grid.lines)) <= WIDEST_GRID:
            return grid
    return _list(table, bars)


def footnotes(table: Table) -> list[str]:
    """The lines under a table."""
    lines = [plain(line) for line in table.caption.splitlines()]
    counts = [i for i, measure in enumerate(table.measures) if measure.kind == "count"]
    cells = (row.values[i] for row in table.rows if row.values for i in counts)
    if any(isinstance(cell, int) and cell >= LONGEST_CELL for cell in cells):
        lines.append("Long counts are rounded here. CSV and JSON hold every digit.")
    return lines


def widths(lines: Sequence[Sequence[str]]) -> list[int]:
    """The width of each column."""
    return [max(map(width, column)) for column in zip(*lines, strict=True)]


def show_key(part: Number | str) -> str:
    """One part of a key."""
    if isinstance(part, bool):
        return str(part).lower()
    return plain(part) if isinstance(part, str) else exact(part)


def show_cell(cell: Cell, measure: Measure) -> str:
    """One result."""
    if cell is None or isinstance(cell, str):
        return plain(cell or "")
    if isinstance(cell, float):
        return "infinite"
    if measure.kind == "chance":
        return percent(cell)
    if measure.kind == "number" or not isinstance(cell, int):
        return rounded(cell)
    return with_separators(cell) if cell < LONGEST_CELL else f"≈ {scientific(cell, 5)}"


def parts(table: Table, column: int) -> list[Number | str]:
    """The values in one key column. A breakdown's numbers are sorted; the rest keep their order."""
    found = list(dict.fromkeys(row.key[column] for row in table.rows if len(row.key) > column))
    if column >= len(table.columns) - table.breakdown:
        found.sort(key=lambda part: (1, 0) if isinstance(part, str) else (0, part))
    return found


def _fits_grid(table: Table) -> bool:
    whole = all(len(row.key) == 2 and not row.note for row in table.rows)
    return bool(table.rows) and whole and 3 * len(parts(table, 1)) <= WIDEST_GRID


def _sum(rows: Iterable[Row]) -> Cell:
    cells = [row.values[0] if row.values else None for row in rows]
    numbers = [cell for cell in cells if isinstance(cell, int | Fraction)]
    return sum(numbers) if len(numbers) == len(cells) else None


def _grid(table: Table) -> Sheet:
    measure = table.measures[0]
    downs, acrosses = parts(table, 0), parts(table, 1)
    at = {row.key: row for row in table.rows}

    def cell(row: Row | None) -> str:
        if row is None:
            return "-"
        return "failed" if row.error is not None else show_cell(row.values[0], measure)

    def total(rows: Iterable[Row | None]) -> str:
        return show_cell(_sum(row for row in rows if row is not None), measure)

    lines = [[plain(table.columns[0]), *map(show_key, acrosses), *["total"][: table.breakdown]]]
    for down in downs:
        rows = [at.get((down, across)) for across in acrosses]
        lines.append([show_key(down), *map(cell, rows), *[total(rows)][: table.breakdown]])
    if table.breakdown == 2:
        sums = (total(at.get((down, across)) for down in downs) for across in acrosses)
        lines.append(["total", *sums, total(table.rows)])
    left = frozenset([0] if any(isinstance(down, str) for down in downs) else [])
    return Sheet(lines, left, plain(table.columns[1]), table.breakdown == 2)


def _list(table: Table, bars: bool) -> Sheet:
    keys, measures = len(table.columns), table.measures
    lines = [[*map(plain, table.columns), *(measure.name for measure in measures)]]
    for row in table.rows:
        cells = ["failed"] if row.error is not None else map(show_cell, row.values, measures)
        lines.append(_padded(map(show_key, row.key), keys) + _padded(cells, len(measures)))
    left = {i for i in range(keys) if any(isinstance(part, str) for part in parts(table, i))}
    for extra in (_bars(table) if bars else [], [plain(row.note) for row in table.rows]):
        if any(extra):
            left.add(len(lines[0]))
            for line, text in zip(lines, ["", *extra], strict=True):
                line.append(text)
    totals = table.breakdown == keys > 0
    if totals:
        last = [*_padded(["total"], keys), show_cell(_sum(table.rows), measures[0])]
        lines.append(_padded(last, len(lines[0])))
    return Sheet(lines, frozenset(left), totals=totals)


def _padded(cells: Iterable[str], length: int) -> list[str]:
    return [*cells, *[""] * length][:length]


def _bars(table: Table) -> list[str]:
    """A bar for each row: out of certainty for a chance, out of the longest in a breakdown."""
    cells = [_sum([row]) for row in table.rows]
    values = [cell if isinstance(cell, int | Fraction) else 0 for cell in cells]
    out_of_one = table.measures[0].kind == "chance" and not table.breakdown
    full = 1 if out_of_one else max(values, default=0) or 1
    return ["█" * round(Fraction(value) * _BAR / full) for value in values]
