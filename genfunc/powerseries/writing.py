"""The terms of a series for people: as Python would write them, in LaTeX, and as a table."""

import itertools
from collections.abc import Sequence
from heapq import nsmallest
from math import prod
from typing import TYPE_CHECKING

from genfunc.kernels import costs
from genfunc.kernels.digits import to_text
from genfunc.kernels.poly import Terms
from genfunc.powerseries.signed import WorkAllowance, as_number
from genfunc.powerseries.truncated import Truncated

if TYPE_CHECKING:
    from genfunc.display import Table

SHOWN_TERMS = 24
_ROW_WORK, _ROW_BYTES = 20, 600


def as_python(terms: Terms, names: Sequence[str]) -> str:
    """The terms of lowest degree, and how many there are if that is not all."""
    return _sum(terms, names, "**{}", "*", "{}/{}", f"... ({len(terms):,} terms)")


def as_latex(series: Truncated, names: Sequence[str]) -> str:
    """The terms of lowest degree, and where the series is cut."""
    escaped = [name.replace("_", r"\_") for name in names]
    symbols = [name if len(name) == 1 else rf"\mathit{{{name}}}" for name in escaped]
    text = _sum(series.terms, symbols, "^{{{}}}", r"\,", r"\frac{{{}}}{{{}}}", r"\cdots")
    highs = zip(symbols, series.highs, strict=True)
    cut = ", ".join(f"{symbol}^{{{to_text(high + 1)}}}" for symbol, high in highs)
    return f"${text} + O({cut})$" if cut else f"${text}$"


def _sum(terms: Terms, names: Sequence[str], power: str, times: str, over: str, dots: str) -> str:
    text = ""
    for key in nsmallest(SHOWN_TERMS, terms, key=lambda key: (sum(key), [-n for n in key])):
        value = terms[key]
        factors = [
            name if n == 1 else name + power.format(to_text(n))
            for name, n in zip(names, key, strict=True)
            if n
        ]
        if abs(value.numerator) != 1 or not factors:
            factors.insert(0, to_text(abs(value.numerator)))
        if text:
            text += " - " if value < 0 else " + "
        elif value < 0:
            text = "-"
        top = times.join(factors)
        text += top if value.denominator == 1 else over.format(top, to_text(value.denominator))
    return (text or "0") + (f" + {dots}" if len(terms) > SHOWN_TERMS else "")


def foresee_table(highs: Sequence[int], allowance: WorkAllowance) -> None:
    """Refuse a table that has too many rows."""
    rows = costs.clamp(prod([high + 1 for high in highs]))
    allowance.foresee(rows * _ROW_WORK, rows * _ROW_BYTES)


def as_table(series: Truncated, names: Sequence[str], allowance: WorkAllowance) -> "Table":
    """A row for every power that is kept, those with a coefficient of 0 too."""
    from genfunc.display import Table
    from genfunc.display.rows import Cell, Key, Measure

    foresee_table(series.highs, allowance)
    keys = itertools.product(*[range(high + 1) for high in series.highs])
    cells: dict[Key, Cell] = {key: as_number(series.terms.get(key, 0)) for key in keys}
    is_whole = all(isinstance(cell, int) for cell in cells.values())
    measure = Measure("coefficient", "count" if is_whole else "fraction", "coefficient")
    return Table.of(names, cells, measure)
