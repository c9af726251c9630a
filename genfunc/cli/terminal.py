"""Write to standard output and standard error, and show a progress bar during long work.

Everything that the command line prints goes through `line`, `data` or `remark`. They take the bar
away first, and write control characters out so that a card's name cannot steer the terminal. A
character that the stream's encoding lacks is respelt in ASCII, as `≤` becomes `<=`.
"""

import codecs
import io
import os
import sys
import time
from typing import TYPE_CHECKING

from genfunc.api import Watcher
from genfunc.display.escaping import plain

if TYPE_CHECKING:
    from rich.progress import Progress

_IN_ASCII = dict(zip("×≈−–—·█‘’“”", "*~---*#''\"\"", strict=True))
_IN_ASCII |= {"≤": "<=", "≥": ">=", "≠": "!=", "…": "...", "→": "->"}
_PATIENCE = 0.5
"""Seconds of silence before the bar appears. Quick commands never import rich."""


def _respell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(c) or ascii(c)[1:-1] for c in missing), error.end


def prepare() -> None:
    """Let both streams respell the characters that their encoding lacks."""
    codecs.register_error("genfunc.respell", _respell)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="genfunc.respell")


class Bar:
    """A progress bar on standard error that shows only once work has gone on for a while."""

    def __init__(self) -> None:
        self._shown: Progress | None = None
        self._due = 0.0

    def watcher(self) -> Watcher | None:
        """What long work reports to; None if standard error is no terminal."""
        self.clear()
        return self._update if sys.stderr.isatty() else None

    def clear(self) -> None:
        """Take the bar away, to make room for output."""
        if self._shown is not None:
            self._shown.stop()
            self._shown = None
        self._due = time.monotonic() + _PATIENCE

    def _update(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + 0.1
        if self._shown is None:
            self._shown = _new_bar()
            self._shown.start()
        self._shown.update(self._shown.task_ids[0], completed=1000 * done // total, refresh=True)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    shown = Progress(
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    shown.add_task("", total=1000)
    return shown


bar = Bar()


def _safe(text: str) -> str:
    return "\n".join(plain(line, keep="\t") for line in text.split("\n"))


def line(text: str = "") -> None:
    """Print a result of one or more lines."""
    bar.clear()
    sys.stdout.write(_safe(text) + "\n")


def data(text: str) -> None:
    """Print a file's content as it is: in UTF-8, whatever the locale, unless a person reads it."""
    bar.clear()
    if sys.stdout.isatty() or not isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.write(_safe(text))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(_safe(text).encode())


def remark(text: str) -> None:
    """Print a note, a warning or an error."""
    bar.clear()
    sys.stderr.write(_safe(text) + "\n")
    sys.stderr.flush()
