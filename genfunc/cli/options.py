"""The options that several commands share, as decorators.

An option has the name of the `api` keyword that it sets, so a command takes them as `**options`
and passes them straight on. To give every command a new keyword of `load`, add its option to
`_LOAD_OPTIONS`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from genfunc.api import InputError, normalize
from genfunc.cli.output import Output

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def _stack(command: Command, *decorators: Decorator) -> Command:
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def _once(context: click.Context, option: click.Parameter, values: Sequence[Any]) -> Any:
    """The callback of an option that is `multiple` only so that a second use is not lost."""
    if len(set(values)) > 1:
        raise click.UsageError(f"{option.opts[0]} is given more than once. Keep one.", context)
    return values[0] if values else None


def single(*names: str, **settings: Any) -> Decorator:
    """`click.option`, but giving it twice is an error where click would drop the first."""
    return click.option(*names, multiple=True, callback=_once, **settings)


def assignments(usage: str, twice: str) -> Callable[..., dict[str, str]]:
    """The callback of an option that takes `NAME=VALUE`. It gives each name's value as typed.

    `twice` is the advice for a name that is given twice, in which `{name}` stands for it.
    """

    def parse(
        context: click.Context, option: click.Parameter, given: Iterable[str]
    ) -> dict[str, str]:
        found: dict[str, str] = {}
        for assignment in given:
            name, equals, value = (part.strip() for part in assignment.partition("="))
            if not (name and equals):
                raise InputError(f"{option.opts[0]} takes {usage}, not {assignment!r}.")
            if normalize(name) in map(normalize, found):
                raise InputError(f"{option.opts[0]} gives {name} twice. {twice.format(name=name)}")
            found[name] = value
        return found

    return parse


define_option = click.option(
    "--define",
    multiple=True,
    metavar='"NAME = TEXT"',
    callback=assignments('NAME = TEXT, as in --define "starter = Fox or Owl"', "Keep one."),
    help="Name a selector, quantity or condition. Repeatable.",
)
set_option = click.option(
    "--set",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=assignments("NAME=VALUE, as in --set boxes=1", "To sweep it, write --set {name}=A,B."),
    help="Change a parameter, or fix a choice. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_LOAD_OPTIONS: list[Decorator] = [
    click.option(
        "--rule", "rules", multiple=True, metavar="CONDITION", help="Add a rule. Repeatable."
    ),
    define_option,
    set_option,
    click.option(
        "--pool",
        multiple=True,
        metavar="FILE",
        help="Cards in place of the format's: CSV, xlsx, JSON, a folder or a zip. Repeat to join.",
    ),
    single("--owned", metavar="FILE", help="A collection: use no more copies than it holds."),
    single(
        "--caps",
        metavar="LIST",
        help="In place of FORMAT, each card's most copies: 6,4,4 or 900x2,5xany.",
    ),
    single("--size", metavar="N|A..B", help="Add a rule on the first zone's size."),
]


def load_options(command: Command) -> Command:
    """The options that adjust a format, which are the keywords of `load`.

    The command is not passed any option or argument that was left out, so that the defaults of the
    command and of the `api` function apply.
    """

    @wraps(command)
    def with_those_given(**keywords: Any) -> Any:
        return command(**{name: v for name, v in keywords.items() if v not in (None, (), {})})

    return _stack(with_those_given, *_LOAD_OPTIONS)


def format_options(command: Command) -> Command:
    """The argument FORMAT, which `--caps` can replace, and `load_options`."""
    return click.argument("format", required=False)(load_options(command))


def limit_options(command: Command) -> Command:
    """`--max-memory` and `--max-work`, passed as `max_memory` and `max_work`."""
    return _stack(
        command,
        single(
            "--max-memory",
            metavar="SIZE",
            help="Refuse work that needs more memory.  [default: 4GB, or what the machine has]",
        ),
        single(
            "--max-work",
            metavar="UNITS",
            help="Refuse more work than this; a unit is about a microsecond.  [default: 3e8]",
        ),
    )


def table_options(command: Command) -> Command:
    """`--json`, `--csv` and `--plot`, checked before any work and passed as `output`."""

    @wraps(command)
    def gathered(as_json: bool, as_csv: bool, plot: str | None = None, **keywords: Any) -> Any:
        if as_json and as_csv:
            raise InputError("--json and --csv both write to standard output. Keep one.")
        if plot is not None:
            from genfunc.display.plots import check_target

            given = click.get_current_context().params
            check_target(plot, _texts(value for name, value in given.items() if name != "plot"))
        return command(output=Output(as_json, as_csv, plot), **keywords)

    return _stack(
        gathered,
        json_option,
        click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with every digit."),
        single("--plot", metavar="FILE", help="Draw the table in a PNG, SVG or PDF file."),
    )


def _texts(values: Iterable[object]) -> list[str]:
    """Every text among the values of options: any of them may name an input."""
    groups = (value if isinstance(value, tuple) else (value,) for value in values)
    return [each for group in groups for each in group if isinstance(each, str)]
