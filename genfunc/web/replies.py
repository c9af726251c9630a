"""A result or an error as the data that the page shows.

Every reply has the result's own JSON, and its CSV if it has one, to download. A count, a chance and
a table are also sent as `number` or `table`, each figure both short and in full, so that the page
can chart them and hide long numbers behind a click. Any other result is sent as its own HTML. The
page rounds nothing itself: it gets a `size` from 0 to 1 for each bar, shade or point.
"""

import re
from fractions import Fraction
from functools import cache

from genfunc import api
from genfunc.api.controls import Controls, DeckReading, Estimate, Odds, OddsTable, counted, spell
from genfunc.api.count import CountResult
from genfunc.display import Cell, Measure, Table
from genfunc.display.layout import show_cell, show_key
from genfunc.display.numbers import LONG, brief_count, exponent, in_full, percent, scientific
from genfunc.display.result import Result
from genfunc.web.questions import PageQuestion

MOST_ROWS = 50_000
"""A longer table is cut short on the page. Its downloads are whole."""

_LOG_SPAN = 10**6
"""Counts that differ by more than this factor are drawn by their numbers of digits."""
_LOG_CAPTION = "The chart shows each count's number of digits."

_PLACE = re.compile(r"^([^\n:]+?), lines? (\d+)[^:\n]*: (.*)", re.MULTILINE)
"""Every message about a place in a file starts with the file's name and the line."""


def of_result(result: Result, question: PageQuestion) -> dict[str, object]:
    """What the page needs to show a result and to offer its downloads."""
    if isinstance(result, Controls):
        return {"controls": result.as_json()}
    reply: dict[str, object] = {"json": result.to_json()}
    value = result.value if isinstance(result, CountResult) else result
    if isinstance(result, CountResult | Table | Odds):
        reply["csv"] = result.to_csv()
    if isinstance(result, Odds | OddsTable):
        reply["assumptions"] = result.assumptions
    if isinstance(result, DeckReading):
        reply["summary"] = _summary(result, question.fields.get("size", ""))
        names = {"tags": result.tags, "cards": next(iter(result.deck.values()))}
        reply["words"] = {
            group: [{"name": name, "word": spell(name)} for name in members]
            for group, members in names.items()
        }
    if isinstance(value, Estimate):
        headline, _, reply["caption"] = value.to_text().partition("\n")
        reply["number"] = {"short": headline, "full": headline}
    elif isinstance(value, int):
        short = in_full(value) if value < LONG else f"≈ {scientific(value, 5)}"
        reply["number"] = {"short": short, "full": in_full(value)}
    elif isinstance(value, Odds):
        reply["number"] = {"short": percent(value.probability), "full": in_full(value.probability)}
        reply["html"] = value.policy.to_html() if value.policy else ""
        if value.without_effects is not None:
            reply["without_effects"] = percent(value.without_effects)
    elif isinstance(value, Table):
        reply["table"] = _table(value, is_exact="estimate" not in question.fields)
        reply["can_estimate"] = _is_refused_sweep(value, question)
    else:
        reply["html"] = result.to_html()
    return reply


def of_error(error: Exception) -> dict[str, object]:
    """The message, the lines of files that it points at, and whether an estimate would work."""
    if isinstance(error, MemoryError):
        return {"error": "The machine ran out of memory."}
    if isinstance(error, RecursionError):
        return {"error": "The input is nested too deeply."}
    if not isinstance(error, api.GenfuncError):
        return {"error": f"genfunc has a bug ({type(error).__name__}: {error}). Please report it."}
    return {
        "error": str(error),
        "places": [
            {"file": file, "line": int(line), "text": text}
            for file, line, text in _PLACE.findall(str(error))
        ],
        "is_refusal": isinstance(error, api.LimitError),
        "can_estimate": isinstance(error, api.LimitError) and error.can_estimate,
    }


def _is_refused_sweep(table: Table, question: PageQuestion) -> bool:
    """Whether some rows of a sweep of exact counts were refused. A breakdown has no estimate."""
    is_sweep = question.command == "count" and question.fields.keys().isdisjoint({"by", "estimate"})
    return is_sweep and any(isinstance(row.error, api.LimitError) for row in table.rows)


def _summary(reading: DeckReading, size: str) -> str:
    """The sizes of a list's zones, what fills its deck up to `size`, and what was ignored."""
    main, *others = ((zone, sum(cards.values())) for zone, cards in reading.deck.items())
    parts = [counted(main[1], "card")]
    if size.isdecimal() and int(size) > main[1]:
        parts[0] += f" and {int(size) - main[1]:,} to fill up"
    parts += [f"{zone} {copies:,}" for zone, copies in others]
    if reading.ignored:
        parts.append(f"{counted(len(reading.ignored), 'line')} ignored")
    return "; ".join(parts)


def _table(table: Table, *, is_exact: bool) -> dict[str, object]:
    firsts = [row.values[0] if row.values else None for row in table.rows]
    numbers = [cell for cell in firsts if isinstance(cell, int | Fraction) and cell > 0]
    largest = 1 if table.measures[0].kind == "chance" else max(numbers, default=1)
    is_log = table.measures[0].kind == "count" and largest > _LOG_SPAN * min(numbers, default=1)

    # The cards of a pool come in a few classes, so most rows repeat their numbers.
    @cache
    def size(cell: Cell) -> float | None:
        if not isinstance(cell, int | Fraction):
            return None
        if is_log and cell > 0:
            return (exponent(cell) + 1) / (exponent(largest) + 1)
        return float(Fraction(cell) / largest)

    figure = cache(_exact_figure if is_exact else _estimated_figure)
    rows = [
        {
            "key": [show_key(part) for part in row.key],
            "cells": [figure(*pair) for pair in zip(row.values, table.measures, strict=False)],
            "size": size(first),
            "note": row.note,
            "error": str(row.error or ""),
        }
        for row, first in zip(table.rows[:MOST_ROWS], firsts, strict=False)
    ]
    return {
        "columns": table.columns,
        "measures": [measure.name.replace("_", " ") for measure in table.measures],
        "rows": rows,
        "total_rows": len(table.rows),
        "caption": f"{table.caption}\n{_LOG_CAPTION}".strip() if is_log else table.caption,
    }


def _estimated_figure(cell: Cell, measure: Measure) -> dict[str, str]:
    """An estimate has no further digits to show."""
    text = show_cell(cell, measure)
    return {"short": text, "full": text}


def _exact_figure(cell: Cell, measure: Measure) -> dict[str, str]:
    if measure.kind == "count" and isinstance(cell, int):
        short = brief_count(cell)
    else:
        short = show_cell(cell, measure)
    return {"short": short, "full": in_full(cell) if isinstance(cell, int | Fraction) else short}
