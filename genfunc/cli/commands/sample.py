"""`genfunc sample`: print uniformly random legal decks. It calls `api.sample`."""

from typing import Any

import click

from genfunc.api import note
from genfunc.api.sample import sample
from genfunc.cli.options import format_options, json_option, limit_options, single
from genfunc.cli.output import print_result

_EXAMPLES = """\b
Examples:
  genfunc sample summoner-wars/tundra-orcs
  genfunc sample summoner-wars/tundra-orcs -n 3 --seed 1 --rule "Fighter >= 4\""""


@click.command("sample", epilog=_EXAMPLES)
@format_options
@single("-n", "n", metavar="K", help="How many decks.  [default: 1]")
@single("--seed", metavar="S", help="A number or a word. The same seed gives the same decks.")
@click.option("--estimate", is_flag=True, help="Draw in floating point, which reaches further.")
@json_option
@limit_options
def command(as_json: bool, **options: Any) -> None:
    """Draw random decks of FORMAT. Every legal deck is exactly as likely as every other."""
    result = sample(**options)
    print_result(result, as_json, result.texts())
    if "seed" not in options:
        note(f"To draw the same again, add --seed {result.seed}.")
