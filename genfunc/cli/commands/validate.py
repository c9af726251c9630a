"""`genfunc validate`: say which rules a decklist breaks. It calls `api.validate`."""

from pathlib import PurePath
from typing import Any

import click

from genfunc.api.validate import validate
from genfunc.cli.options import json_option, limit_options, load_options
from genfunc.cli.output import SLIP, print_result

_EXAMPLES = """\b
Examples:
  genfunc validate summoner-wars/tundra-orcs deck.txt
  genfunc sample summoner-wars/tundra-orcs | genfunc validate summoner-wars/tundra-orcs - --index"""


@click.command("validate", epilog=_EXAMPLES)
@click.argument("paths", nargs=-1, metavar="FORMAT DECKLIST")
@load_options
@click.option("--index", is_flag=True, help="Give a legal deck's number in the order of `list`.")
@json_option
@limit_options
def command(as_json: bool, paths: tuple[str, ...] = (), **options: Any) -> int:
    """Name each rule of FORMAT that DECKLIST breaks. `-` reads the list from standard input.

    The exit status is 1 if the deck breaks a rule. A deck that holds a card whose rule the format
    leaves out is "Not judged", and its status follows the other rules.
    """
    if len(paths) != 2 and not (len(paths) == 1 and options.keys() & {"caps", "pool"}):
        raise click.UsageError("Give a format and then a decklist.", click.get_current_context())
    format, deck = paths[0] if len(paths) == 2 else None, paths[-1]
    # An argument with a line break is a file's name, though in Python it would be the list itself.
    result = validate(format, PurePath(deck) if "\n" in deck else deck, **options)
    print_result(result, as_json)
    return 0 if result.legal else SLIP
