"""`genfunc impact`: count without each rule in turn. It calls `api.impact`."""

from typing import Any

import click

from genfunc.api.impact import impact
from genfunc.cli.options import format_options, limit_options, table_options
from genfunc.cli.output import Output, print_table

_EXAMPLES = """\b
Examples:
  genfunc impact summoner-wars/tundra-orcs
  genfunc impact summoner-wars/tundra-orcs --rule "Fighter >= 4" --csv"""


@click.command("impact", epilog=_EXAMPLES)
@format_options
@table_options
@limit_options
def command(output: Output, **options: Any) -> int:
    """Count the decks of FORMAT without each rule in turn, and give the factor that it costs."""
    return print_table(impact(**options), output, title="What each rule costs")
