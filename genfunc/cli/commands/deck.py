"""`genfunc deck`: show a decklist as it was read. It calls `api.deck`."""

from typing import Any

import click

from genfunc.api.deck import deck, is_format_name
from genfunc.cli.options import json_option, load_options, single
from genfunc.cli.output import print_result

_EXAMPLES = """\b
Examples:
  genfunc deck burn.txt --game magic
  genfunc deck magic/commander elves.txt --pool oracle-cards.json"""


@click.command("deck", epilog=_EXAMPLES)
@click.argument("paths", nargs=-1, metavar="[FORMAT] DECKLIST")
@single("--game", metavar="NAME|FILE", help="A game, whose deck size helps to find the sideboard.")
@load_options
@json_option
def command(as_json: bool, paths: tuple[str, ...] = (), **options: Any) -> None:
    """Show DECKLIST as it was read: its zones, picks and tags, and the lines that were ignored.

    DECKLIST is a file, `-` for standard input, or a deck code. FORMAT or --pool spells its names.
    """
    if len(paths) not in (1, 2):
        raise click.UsageError(
            "Give one decklist, and a format if any.", click.get_current_context()
        )
    # The format may come first, as for `validate`, or last, as in Python.
    is_last = len(paths) == 2 and is_format_name(paths[1])
    print_result(deck(*(paths if is_last else paths[::-1]), **options), as_json)
