"""How long work tells a progress bar how far it has come.

Library code calls `report`, which does nothing unless a front end is `watching`. Work that is made
of smaller jobs wraps each in `part`, so that the jobs' own reports move one bar steadily.

>>> with watching(lambda done, total: print(f"{done / total:.0%}")), part(1, 2):
...     report(1, 2)
75%
100%
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[int, int], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_SCALE = 1 << 20


def report(done: int, total: int) -> None:
    """Say that `done` of `total` units of the current work are finished."""
    watcher = _watcher.get()
    if watcher is not None and total > 0:
        watcher(min(done, total), total)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Send the reports of a block to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(start: int, total: int, size: int = 1) -> Iterator[None]:
    """Count a block's reports as units `start` to `start + size` of the `total` around it."""
    outer = _watcher.get()
    if outer is None or total <= 0:
        yield
        return

    def scaled(done: int, whole: int) -> None:
        outer(min(start * _SCALE + size * _SCALE * done // whole, total * _SCALE), total * _SCALE)

    with watching(scaled):
        yield
    report(start + size, total)
