"""genfunc's errors, and the notes and warnings that accompany a result.

An error ends a question. A remark (a note or a warning) does not: library code calls `note` or
`warn`, and the remark goes to Python's `warnings`, unless a front end is `listening` for it.
"""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from types import FrameType


class GenfuncError(Exception):
    """The base of every error that genfunc raises. Its text is meant for the user."""


class InputError(GenfuncError):
    """A file, rule or option is wrong. The command line exits with status 2."""


class UnboundedError(InputError):
    """Nothing limits the copies of some cards, so there are infinitely many decks."""


class UnprovenError(UnboundedError):
    """No limit on the copies of some cards was found, but nor was a proof that there is none."""


class LimitError(GenfuncError):
    """The work or the input is past a stated limit. The command line exits with status 3."""

    can_estimate = False
    """Whether the same question would be answered with `--estimate`."""


class Disagreement(GenfuncError):
    """`--verify` got another answer by its second method. The command line exits with status 1."""


class GenfuncWarning(UserWarning):
    """The input was understood, but it may not say what was meant."""


class GenfuncNote(GenfuncWarning):
    """Something that genfunc assumed or did on the user's behalf."""


Listener = Callable[[GenfuncWarning], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def tell(remark: GenfuncWarning) -> None:
    """Hand a remark to the current listener, or else to Python's warnings."""
    listener = _listener.get()
    if listener is None:
        warnings.warn(remark, stacklevel=_depth_of_caller())
    else:
        listener(remark)


def _depth_of_caller() -> int:
    """The stack level, from `tell`, of the first line outside genfunc: the user's own."""
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("genfunc."):
        frame, depth = frame.f_back, depth + 1
    return depth


def warn(text: str) -> None:
    """Warn that the input may not say what was meant."""
    tell(GenfuncWarning(text))


def note(text: str) -> None:
    """State something that was assumed or done."""
    tell(GenfuncNote(text))


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the notes and warnings of a block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def silenced() -> AbstractContextManager[None]:
    """Drop the remarks of a block that only repeats, or tries out, work that the user asked for."""
    return listening(lambda remark: None)


def raise_together(errors: Iterable[GenfuncError]) -> None:
    """Raise the errors as one, if there are any, so that a file is mended in one pass."""
    distinct = list({str(error): error for error in errors}.values())
    if len(distinct) == 1:
        raise distinct[0]
    if distinct:
        kind = LimitError if any(isinstance(e, LimitError) for e in distinct) else InputError
        raise kind(f"{len(distinct)} errors\n\n" + "\n\n".join(map(str, distinct)))
