"""`genfunc usage`: give each card's share of the legal decks. It calls `api.usage`."""

from typing import Any

import click

from genfunc.api.usage import usage
from genfunc.cli.estimating import estimate_options
from genfunc.cli.options import format_options, limit_options, table_options
from genfunc.cli.output import Output, print_table

_EXAMPLES = """\b
Examples:
  genfunc usage summoner-wars/tundra-orcs
  genfunc usage summoner-wars/tundra-orcs --set mercenaries=0 --csv"""


@click.command("usage", epilog=_EXAMPLES)
@format_options
@estimate_options("Give approximate shares with intervals, if exact ones are out of reach.")
@table_options
@limit_options
def command(output: Output, **options: Any) -> int:
    """Give each card's share of the legal decks of FORMAT, and its mean copies."""
    return print_table(usage(**options), output, title="Decks that hold each card")
