"""Draw a table's first measure as a matplotlib figure.

If some key column holds numbers, it becomes the x axis, and each combination of the other columns
is a curve. Otherwise each row is a horizontal bar. Counts can be far too large for a float, so
`Scale` turns exact values into positions before matplotlib sees them.
"""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from genfunc.display.escaping import plain
from genfunc.display.layout import show_cell, show_key
from genfunc.display.numbers import LONG, exponent
from genfunc.display.rows import Cell, Key, Row, TableData, column_values, is_breakdown
from genfunc.errors import InputError, note
from genfunc.values import Number

STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A card may be named $x$.
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "svg.fonttype": "none",
    "svg.hashsalt": "genfunc",
}
MOST_BARS, MOST_CURVES, MOST_NAMED = 40, 200, 16
_LOG_SPAN = 1000
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Scale(NamedTuple):
    """How exact values become positions. Logarithms are taken here, where no float overflows."""

    label: str
    place: Callable[[Number], float]
    log: bool = False

    def position(self, cell: Cell) -> float:
        """Where a cell is drawn; NaN if it has no place."""
        if not isinstance(cell, int | Fraction) or (self.log and cell <= 0):
            return math.nan
        return self.place(cell)


class StyledFigure(Figure):
    """A figure that keeps to `STYLE` whenever it is drawn, and that a notebook shows by itself.

    matplotlib makes some labels only while it draws, by the settings that are then in force.
    """

    def draw(self, renderer: Any) -> None:
        with rc_context(STYLE):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@rc_context(STYLE)
def chart(table: TableData, title: str = "") -> Figure:
    """The figure of a table's first measure."""
    rows = [row for row in table.rows if len(row.key) == len(table.columns)]
    if all(row.error is not None for row in rows):
        raise InputError("--plot has nothing to draw: the table has no results.")
    scale, across = _scale(table), _across(table)
    figure = StyledFigure(figsize=(8, 5), layout="constrained")
    axes = figure.add_subplot()
    if across is None:
        _bars(axes, table, rows, scale)
        figure.set_figheight(max(3, 1.4 + 0.28 * min(len(rows), MOST_BARS)))
    else:
        _curves(axes, table, rows, scale, across)
    figure.suptitle(textwrap.fill(_short(title, 200), 80))
    return figure


def _short(text: str, length: int) -> str:
    text = plain(text)
    return text if len(text) <= length else text[: length - 1] + "…"


def _log10(value: Number) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator)


def _numbers(table: TableData) -> list[Number]:
    cells = [row.values[0] for row in table.rows if row.values]
    return [cell for cell in cells if isinstance(cell, int | Fraction)]


def _has_negatives(table: TableData) -> bool:
    return min(_numbers(table), default=0) < 0


def _scale(table: TableData) -> Scale:
    measure = table.measures[0]
    label = measure.label or measure.name
    if measure.kind == "chance":
        return Scale(f"{label} (%)", lambda value: float(100 * value))
    sizes = [abs(Fraction(number)) for number in _numbers(table) if number]
    if sizes and max(sizes) >= _LOG_SPAN * min(sizes) and not _has_negatives(table):
        return Scale(f"{label} (log scale)", _log10, log=True)
    power = exponent(max(sizes)) if sizes else 0
    if power < 6:
        return Scale(label, float)
    return Scale(f"{label} (× {_power(power)})", lambda value: float(Fraction(value, 10**power)))


def _power(power: float) -> str:
    return "10" + str(round(power)).translate(_RAISED)


def _across(table: TableData) -> int | None:
    """The key column for the x axis, or None if no column holds numbers.

    The table's own choice comes first, then a breakdown's column, then the one with most values.
    """

    def rank(column: int) -> tuple[bool, bool, int]:
        splits = is_breakdown(table, column)
        return table.columns[column] == table.across, splits, len(column_values(table, column))

    def is_numeric(column: int) -> bool:
        found = column_values(table, column)
        numbers = [part for part in found if not isinstance(part, str | bool)]
        # One word may follow the numbers, as `never` follows the turns.
        enough = len(numbers) >= max(len(found) - 1, 2)
        return enough and all(-LONG < number < LONG for number in numbers)

    return max(filter(is_numeric, range(len(table.columns))), key=rank, default=None)


def _label_values(axis: Axis, scale: Scale, whole: bool) -> None:
    axis.set_label_text(scale.label)
    axis.grid(True, alpha=0.3)
    if scale.log:
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda power, _: _power(power)))
    else:
        axis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))


def _curves(axes: Axes, table: TableData, rows: Sequence[Row], scale: Scale, across: int) -> None:
    xs = _x_axis(axes, table, across)
    series: dict[Key, dict[Number | str, float]] = {}
    for row in rows:
        others = row.key[:across] + row.key[across + 1 :]
        height = scale.position(row.values[0] if row.values else None)
        series.setdefault(others, {})[row.key[across]] = height
    if len(series) > MOST_CURVES:
        raise InputError(f"--plot draws {MOST_CURVES} curves at most, not {len(series):,}.")
    # Only a breakdown's missing row is 0. A swept value that is missing may have failed.
    absent = scale.position(0) if is_breakdown(table, across) else math.nan
    numbers = sorted((part for part in xs if not isinstance(part, str)), key=xs.__getitem__)
    lines = []
    if len(table.columns) == table.breakdown == 1 and not scale.log and len(xs) <= 100:
        places = sorted(xs.values())
        gap = min(right - left for left, right in pairwise(places))
        axes.bar([xs[part] for part in series[()]], [*series[()].values()], 0.8 * gap, ec="C0")
        series = {}
    for number, points in enumerate(series.values()):
        colour = f"C{number}" if len(series) <= 10 else colormaps["viridis"](number / len(series))
        style: dict[str, Any] = {"color": colour, "marker": "o", "ms": 4 if len(xs) <= 60 else 1}
        heights = [points.get(part, absent) for part in numbers]
        lines += axes.plot([xs[part] for part in numbers], heights, **style)
        for word in (part for part in points if isinstance(part, str)):
            axes.plot([xs[word]], [points[word]], **style)
    if len(table.columns) > 1:
        step = -(-len(lines) // MOST_NAMED)
        names = [_short(", ".join(map(show_key, key)), 30) for key in series]
        heading = ", ".join(table.columns[:across] + table.columns[across + 1 :])
        heading = textwrap.fill(_short(heading, 90), 24)
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        legend = axes.legend(lines[::step], ["?"] * len(lines[::step]), title=heading, **place)
        # Set afterwards, for matplotlib drops a label that starts with an underscore.
        for text, name in zip(legend.get_texts(), names[::step], strict=True):
            text.set_text(name)
    _label_values(axes.yaxis, scale, _is_whole(table, scale))
    if not scale.log and not _has_negatives(table):
        axes.set_ylim(bottom=0)
    elif scale.log and any(row.values and row.values[0] == 0 for row in rows):
        axes.yaxis.set_label_text(scale.label.replace("log scale", "log scale; 0 is not drawn"))


def _is_whole(table: TableData, scale: Scale) -> bool:
    return table.measures[0].kind == "count" and scale.place is float


def _x_axis(axes: Axes, table: TableData, across: int) -> dict[Number | str, float]:
    """Label the x axis, and give each of the column's values its place on it."""
    found = column_values(table, across)
    xs: dict[Number | str, float] = {p: float(p) for p in found if not isinstance(p, str)}
    low, high = min(xs.values()), max(xs.values())
    whole = all(isinstance(part, int | str) for part in found)
    locator = MaxNLocator(12 if high < 10**4 else 5, integer=whole, steps=[1, 2, 5, 10])
    ticks = {x: f"{x:,.15g}" for x in locator.tick_values(low, high) if low <= x <= high}
    for word in (part for part in found if isinstance(part, str)):
        xs[word] = high + max((high - low) / 8, (high - low) / (len(found) - 2))
        ticks[xs[word]] = _short(word, 12)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set_xlabel(_short(table.columns[across], 90))
    return xs


def _bars(axes: Axes, table: TableData, rows: Sequence[Row], scale: Scale) -> None:
    def length(row: Row) -> float:
        position = scale.position(row.values[0] if row.values else None)
        return 0 if math.isnan(position) else position

    heading = ", ".join(table.columns)
    if len(rows) > MOST_BARS:
        note(f"The plot shows the largest {MOST_BARS} of {len(rows):,} rows.")
        heading += f" (largest {MOST_BARS} of {len(rows):,})"
        rows = sorted(rows, key=length, reverse=True)[:MOST_BARS]
    bars = axes.barh(range(len(rows)), list(map(length, rows)))
    axes.bar_label(bars, [_bar_label(table, row) for row in rows], padding=3, fontsize="small")
    axes.set_yticks(range(len(rows)), [_short(", ".join(map(show_key, r.key)), 45) for r in rows])
    whole = scale.position(table.summary.get(table.measures[0].name))
    if not table.breakdown and not math.isnan(whole):
        axes.axvline(whole, color="black", linestyle="--", linewidth=1, label="the whole format")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_ylabel(_short(heading, 60))
    lengths = [0, *map(length, rows)]
    axes.set_xlim(1.25 * min(lengths), 1.25 * max(lengths) or 1)
    _label_values(axes.xaxis, scale, _is_whole(table, scale))
    if table.measures[0].kind == "chance":
        axes.set_xticks([x for x in axes.get_xticks() if 0 <= x <= min(100, axes.get_xlim()[1])])


def _bar_label(table: TableData, row: Row) -> str:
    """What is written at the end of a bar."""
    if row.error is not None:
        return "failed"
    cell = row.values[0]
    if isinstance(cell, int) and cell >= 10**10:
        power = exponent(cell)
        return f"{float(Fraction(cell, 10**power)):.1f} × {_power(power)}"
    return show_cell(cell, table.measures[0])
