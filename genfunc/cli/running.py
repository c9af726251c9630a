"""Run one command from start to exit status.

Notes and warnings go to standard error, each once. Every failure becomes a message there too, never
a traceback unless GENFUNC_DEBUG is set. docs/commands.md lists the statuses.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from genfunc import api
from genfunc.cli import terminal
from genfunc.cli.group import group
from genfunc.cli.output import BAD_INPUT, FAULT, PAST_LIMIT, PIPE_CLOSED, status_of


def run(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status."""
    # At exit Python would search every loaded module for garbage, which frozen objects skip.
    atexit.register(gc.freeze)
    terminal.prepare()
    try:
        return _invoke(list(arguments))
    except click.exceptions.NoArgsIsHelpError as error:
        terminal.remark(error.format_message())
        return BAD_INPUT
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f"\nSee `{context.command_path} --help`." if context else ""
        return _fail(error.format_message() + hint, BAD_INPUT)
    except api.GenfuncError as error:
        return _fail(str(error), status_of(error))
    except MemoryError:
        return _fail("The machine ran out of memory.", PAST_LIMIT)
    except RecursionError:
        return _fail("The input is nested too deeply.", PAST_LIMIT)
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except OSError as error:
        _discard_output()
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}.", BAD_INPUT)
    except Exception as error:
        if os.environ.get("GENFUNC_DEBUG"):
            raise
        return _fail(
            f"genfunc has a bug ({type(error).__name__}: {error}).\n"
            "Please report it, with the output of the same command under GENFUNC_DEBUG=1.",
            FAULT,
        )


def _invoke(arguments: list[str]) -> int:
    """A command returns its exit status, or None for 0."""
    said: set[str] = set()

    def listener(remark: api.GenfuncWarning) -> None:
        text = f"{'note' if isinstance(remark, api.GenfuncNote) else 'warning'}: {remark}"
        if text not in said:
            said.add(text)
            terminal.remark(text)

    try:
        with (
            api.listening(listener),
            api.watching(terminal.bar.watcher()),
            group.make_context("genfunc", arguments) as context,
        ):
            status = group.invoke(context)
    except click.exceptions.Exit as stop:
        status = stop.exit_code
    finally:
        terminal.bar.clear()
    sys.stdout.flush()
    return int(status or 0)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        terminal.remark(f"error: {message}")
    return status


def _discard_output() -> None:
    """Drop what cannot be written, or Python would complain of it again on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
