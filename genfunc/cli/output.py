"""What commands print: text, JSON, and tables in the form that the options ask for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from genfunc.cli.terminal import data, line, remark

if TYPE_CHECKING:
    from genfunc.display import Table
    from genfunc.display.result import Result

__all__ = ["Output", "data", "line", "print_json", "print_result", "print_table"]

_FAILURES_TOLD = 10


class Output(NamedTuple):
    """What `--json`, `--csv` and `--plot` asked for."""

    json: bool = False
    csv: bool = False
    plot: str | None = None


def print_json(fields: Mapping[str, object]) -> None:
    """Print one JSON object. Numbers stay numbers: the caller turns counts into text."""
    from genfunc.display.exports import json_text

    line(json_text(fields))


def print_result(result: "Result", as_json: bool) -> None:
    """Print a result as text or JSON."""
    line(result.to_json() if as_json else result.to_text())


def print_table(
    table: "Table",
    output: Output,
    *,
    bars: bool = False,
    title: str = "",
    fields: Mapping[str, object] | None = None,
) -> int:
    """Print the table, then draw it if asked. Returns the exit status: 0 unless a row failed.

    `title` heads the plot, and `fields` are added to the JSON.
    """
    if output.json:
        print_json({**table.as_json(), **(fields or {})})
    elif output.csv:
        data(table.to_csv())
    else:
        line(table.to_text(bars=bars))
    status = _tell_failures(table)
    if output.plot is not None:
        from genfunc.display.plots import save_plot

        save_plot(table, output.plot, title)
    return status


def _tell_failures(table: "Table") -> int:
    """Say why rows failed, each reason once, and give the highest of their exit statuses."""
    from genfunc.cli.running import status_of
    from genfunc.display.layout import show_key

    status, reasons = 0, dict[str, list[str]]()
    for row in table.rows:
        if row.error is not None:
            status = max(status, status_of(row.error))
            pairs = zip(table.columns, map(show_key, row.key), strict=False)
            reasons.setdefault(str(row.error), []).append(", ".join(map(" = ".join, pairs)))
    for reason, rows in list(reasons.items())[:_FAILURES_TOLD]:
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        remark(f"error: at {rows[0]}{more}: {reason}")
    if len(reasons) > _FAILURES_TOLD:
        remark(f"error: {len(table.failures):,} rows failed in all; --json gives every reason.")
    return status
