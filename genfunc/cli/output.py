"""Print a result in the form that the options ask for, and choose the exit status."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from genfunc import api
from genfunc.cli.terminal import data, line, remark
from genfunc.display.result import Result

if TYPE_CHECKING:
    from genfunc.display import Table

SLIP = 1  # A check found a mistake, a deck is illegal, or `--verify` disagrees.
BAD_INPUT = 2  # A file, a rule or an option is wrong.
PAST_LIMIT = 3  # The work or the input is too large.
FAULT = 70  # genfunc has a bug.
PIPE_CLOSED = 141  # The program that read the output, such as `head`, stopped early.


class Output(NamedTuple):
    """What `--json`, `--csv` and `--plot` asked for."""

    json: bool
    csv: bool
    plot: str | None


def status_of(error: api.GenfuncError) -> int:
    """The exit status that an error calls for."""
    if isinstance(error, api.LimitError):
        return PAST_LIMIT
    if isinstance(error, api.InputError):
        return BAD_INPUT
    return SLIP if isinstance(error, api.Disagreement) else FAULT


def print_result(result: Result, as_json: bool, pieces: Iterable[str] | None = None) -> None:
    """Print a result as text or JSON. `pieces` is the text of a result that is a file's content."""
    if as_json or pieces is None:
        line(result.to_json() if as_json else result.to_text())
    else:
        for piece in pieces:
            data(piece)


def print_table(table: "Table", output: Output, *, bars: bool = False, title: str = "") -> int:
    """Print a table as text, JSON or CSV, and then `finish_table`."""
    if output.csv:
        data(table.to_csv())
    else:
        line(table.to_json() if output.json else table.to_text(bars=bars))
    return finish_table(table, output, title)


def finish_table(table: "Table", output: Output, title: str) -> int:
    """Say why rows failed, and plot if asked. Returns the highest status of the failed rows."""
    from genfunc.display.layout import failure_messages

    for message in failure_messages(table):
        remark(f"error: {message}")
    if output.plot is not None:
        from genfunc.display.plots import save_plot

        save_plot(table, output.plot, title)
    return max((status_of(row.error) for row in table.rows if row.error is not None), default=0)
