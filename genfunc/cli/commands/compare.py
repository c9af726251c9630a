"""`genfunc compare`: count the decks that two formats share. It calls `api.compare`."""

from typing import Any

import click

from genfunc.api.compare import compare
from genfunc.cli.options import json_option, limit_options, load_options
from genfunc.cli.output import print_result

_EXAMPLES = """\b
Examples:
  genfunc compare draft-1.toml draft-2.toml
  genfunc compare summoner-wars/tundra-orcs my-orcs.toml --set boxes=1 --json"""


@click.command("compare", epilog=_EXAMPLES)
@click.argument("first")
@click.argument("second")
@load_options
@json_option
@limit_options
def command(as_json: bool, **options: Any) -> None:
    """Count the decks legal in only one of the formats FIRST and SECOND, and in both.

    Cards match by key. The options apply to both formats.
    """
    print_result(compare(**options), as_json)
