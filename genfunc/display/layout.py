"""Tables for people: aligned text for a terminal, and HTML for a notebook or a web page.

Both start from one layout, the table as lines of finished cells. A table with two key columns and
one measure is laid out as a grid, and any other as a list with a line for each row. Numbers are
rounded here; `exports` gives every digit.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.display.escaping import html_text, plain
from genfunc.display.numbers import exact, in_full, percent, rounded, scientific
from genfunc.display.rows import Cell, Key, Measure, Row, TableData, column_values
from genfunc.kernels.digits import with_separators
from genfunc.text import width
from genfunc.values import Number

WIDEST_GRID = 200
LONGEST_CELL = 10**40
"""A longer count shows only its leading digits in a table, which would else be unreadable."""
_BAR_WIDTH = 30
_MOST_REASONS = 10


class _TableLayout(NamedTuple):
    """Lines of cells, all escaped for a terminal. The first line is the heading."""

    lines: list[list[str]]
    left: frozenset[int]
    """The columns that hold words, and so line up on the left."""
    over: str = ""
    """In a grid, what the columns stand for."""
    totals: bool = False
    """Whether the last line holds totals."""


def aligned(lines: Sequence[Sequence[str]], left: Collection[int] = ()) -> list[str]:
    """Cells in columns, lined up on the right but for the columns in `left`.

    >>> aligned([["Fox", "2"], ["Badger", "10"]], left={0})
    ['Fox      2', 'Badger  10']
    """
    sizes = _widths(lines)

    def padded(column: int, cell: str) -> str:
        gap = " " * (sizes[column] - width(cell))
        return cell + gap if column in left else gap + cell

    return ["  ".join(padded(*each) for each in enumerate(line)).rstrip() for line in lines]


def as_text(table: TableData, bars: bool) -> str:
    """The table for a terminal."""
    layout = _lay_out(table, bars)
    lines = aligned(layout.lines, layout.left)
    if layout.over:
        lines.insert(0, " " * (_widths(layout.lines)[0] + 2) + layout.over)
    if notes := _footnotes(table):
        lines += ["", *notes]
    return "\n".join(lines)


def as_html(table: TableData) -> str:
    """The table as a fragment of HTML."""
    layout = _lay_out(table)

    def line(cells: Sequence[str], tag: str) -> str:
        sides = ("left" if i in layout.left else "right" for i in range(len(cells)))
        inner = (
            f'<{tag} style="text-align:{side}">{html_text(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    head, *body = layout.lines
    over = f'<tr><th></th><th colspan="{len(head) - 1}" style="text-align:center">'
    over = f"{over}{html_text(layout.over)}</th></tr>" if layout.over else ""
    foot = f"<tfoot>{line(body.pop(), 'th')}</tfoot>" if layout.totals else ""
    rows = "".join(line(cells, "td") for cells in body)
    notes = "".join(f"<p>{html_text(note)}</p>" for note in _footnotes(table))
    heading = f"<thead>{over}{line(head, 'th')}</thead>"
    return f"<table>{heading}<tbody>{rows}</tbody>{foot}</table>{notes}"


def failure_messages(table: TableData) -> list[str]:
    """Why rows failed: each different reason once, with the first row that it stopped."""
    failed = [row for row in table.rows if row.error is not None]
    by_reason: dict[str, list[Row]] = {}
    for row in failed:
        by_reason.setdefault(str(row.error), []).append(row)
    messages = []
    for reason, rows in list(by_reason.items())[:_MOST_REASONS]:
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        messages.append(f"at {show_setting(table.columns, rows[0].key)}{more}: {reason}")
    if len(by_reason) > _MOST_REASONS:
        messages.append(f"{len(failed):,} rows failed in all; --json gives every reason.")
    return messages


def _lay_out(table: TableData, bars: bool = False) -> _TableLayout:
    """A grid for two key columns, unless it would be too wide to read; else a list."""
    if len(table.columns) == 2 and len(table.measures) == 1 and _fits_grid(table):
        grid = _grid(table)
        if sum(size + 2 for size in _widths(grid.lines)) <= WIDEST_GRID:
            return grid
    return _list(table, bars)


def _footnotes(table: TableData) -> list[str]:
    """The lines under a table."""
    lines = [plain(line) for line in table.caption.splitlines()]
    counts = [i for i, measure in enumerate(table.measures) if measure.kind == "count"]
    cells = (row.values[i] for row in table.rows if row.values for i in counts)
    if any(isinstance(cell, int) and abs(cell) >= LONGEST_CELL for cell in cells):
        lines.append("Long counts are rounded here. CSV and JSON hold every digit.")
    return lines


def _widths(lines: Sequence[Sequence[str]]) -> list[int]:
    """The width of each column."""
    return [max(map(width, column)) for column in zip(*lines, strict=True)]


def show_key(part: Number | str) -> str:
    """One part of a key, as text that is safe on a terminal."""
    return plain(part) if isinstance(part, str) else exact(part)


def show_setting(columns: Sequence[str], key: Key) -> str:
    """A key with the names of its parts: `boxes = 2, size = 30`."""
    return ", ".join(f"{name} = {show_key(part)}" for name, part in zip(columns, key, strict=False))


def show_cell(cell: Cell, measure: Measure) -> str:
    """One result, rounded as suits its measure."""
    if cell is None or isinstance(cell, str):
        return plain(cell or "")
    if isinstance(cell, float):
        return "infinite"
    if measure.kind == "chance":
        return percent(cell)
    if measure.kind == "fraction":
        return in_full(cell)
    if measure.kind == "number" or not isinstance(cell, int):
        return rounded(cell)
    return with_separators(cell) if abs(cell) < LONGEST_CELL else f"≈ {scientific(cell, 5)}"


def _fits_grid(table: TableData) -> bool:
    whole = all(len(row.key) == 2 and not row.note for row in table.rows)
    return bool(table.rows) and whole and 3 * len(column_values(table, 1)) <= WIDEST_GRID


def _sum(rows: Iterable[Row]) -> Cell:
    """The total of the first measure, or None if some row has no number."""
    cells = [row.values[0] if row.values else None for row in rows]
    numbers = [cell for cell in cells if isinstance(cell, int | Fraction)]
    return sum(numbers) if len(numbers) == len(cells) else None


def _grid(table: TableData) -> _TableLayout:
    measure = table.measures[0]
    downs, acrosses = column_values(table, 0), column_values(table, 1)
    at = {row.key: row for row in table.rows}

    def cell(row: Row | None) -> str:
        if row is None:
            return "-"
        return "failed" if row.error is not None else show_cell(row.values[0], measure)

    def total(rows: Iterable[Row | None]) -> str:
        return show_cell(_sum(row for row in rows if row is not None), measure)

    lines = [[plain(table.columns[0]), *map(show_key, acrosses)]]
    if table.breakdown:
        lines[0].append("total")
    for down in downs:
        rows = [at.get((down, across)) for across in acrosses]
        lines.append([show_key(down), *map(cell, rows)])
        if table.breakdown:
            lines[-1].append(total(rows))
    if table.breakdown == 2:
        sums = (total(at.get((down, across)) for down in downs) for across in acrosses)
        lines.append(["total", *sums, total(table.rows)])
    left = frozenset([0] if any(isinstance(down, str) for down in downs) else [])
    return _TableLayout(lines, left, plain(table.columns[1]), table.breakdown == 2)


def _list(table: TableData, bars: bool) -> _TableLayout:
    keys, measures = len(table.columns), table.measures
    lines = [[*map(plain, table.columns), *(measure.name for measure in measures)]]
    for row in table.rows:
        cells = ["failed"] if row.error is not None else map(show_cell, row.values, measures)
        lines.append(_padded(map(show_key, row.key), keys) + _padded(cells, len(measures)))
    left = {i for row in table.rows for i, part in enumerate(row.key) if isinstance(part, str)}
    for extra in (_bars(table) if bars else [], [plain(row.note) for row in table.rows]):
        if any(extra):
            left.add(len(lines[0]))
            for line, text in zip(lines, ["", *extra], strict=True):
                line.append(text)
    totals = table.breakdown == keys > 0
    if totals:
        last = [*_padded(["total"], keys), show_cell(_sum(table.rows), measures[0])]
        lines.append(_padded(last, len(lines[0])))
    return _TableLayout(lines, frozenset(left), totals=totals)


def _padded(cells: Iterable[str], length: int) -> list[str]:
    return [*cells, *[""] * length][:length]


def _bars(table: TableData) -> list[str]:
    """A bar for each row: out of certainty for a chance, out of the longest in a breakdown."""
    cells = [_sum([row]) for row in table.rows]
    values = [cell if isinstance(cell, int | Fraction) else 0 for cell in cells]
    out_of_one = table.measures[0].kind == "chance" and not table.breakdown
    full = 1 if out_of_one else max(values, default=0) or 1
    return ["█" * round(Fraction(value) * _BAR_WIDTH / full) for value in values]
