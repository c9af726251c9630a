"""`genfunc validate`."""

from pathlib import PurePath
from typing import Any

import click

from genfunc.api.decks import validate
from genfunc.cli.options import json_option, limit_options, load_options
from genfunc.cli.output import line, print_json
from genfunc.kernels.digits import to_text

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
def command(
    paths: tuple[str, ...],
    options: dict[str, Any],
    index: bool,
    as_json: bool,
    max_memory: str | None,
    max_work: str | None,
) -> int:
    """Name each rule of FORMAT that DECKLIST breaks. `-` reads the list from standard input.

    The exit status is 1 if the deck is illegal.
    """
    if len(paths) != 2 and not (len(paths) == 1 and options.keys() & {"caps", "pool"}):
        raise click.UsageError("Give a format and then a decklist.", click.get_current_context())
    format, deck = paths[0] if paths[1:] else None, paths[-1]
    result = validate(
        format,
        PurePath(deck) if "\n" in deck else deck,
        index=index,
        max_memory=max_memory,
        max_work=max_work,
        **options,
    )
    if as_json:
        number = {"index": None if result.index is None else to_text(result.index)} if index else {}
        broken = [each._asdict() for each in result.broken]
        print_json({"legal": result.legal, "broken": broken, **number})
    else:
        line(str(result))
    return 0 if result.legal else 1
