"""`genfunc list`: print legal decks in their fixed order. It calls `api.decks`."""

from typing import Any

import click

from genfunc.api import note
from genfunc.api.decks import listing
from genfunc.cli.options import format_options, json_option, limit_options, single
from genfunc.cli.output import print_result

DEFAULT_LIMIT = 1000
_EXAMPLES = """\b
Examples:
  genfunc list --caps 2,1,1 --size 2
  genfunc list summoner-wars/tundra-orcs --start 10^9 --limit 2"""


@click.command("list", epilog=_EXAMPLES)
@format_options
@single("--start", metavar="I", help="The first deck's number, such as 0 or 10^100.  [default: 0]")
@single("--limit", metavar="K", help=f"The most decks to list.  [default: {DEFAULT_LIMIT}]")
@json_option
@limit_options
def command(as_json: bool, limit: str | None = None, **options: Any) -> None:
    """List the decks of FORMAT in a fixed order, from any number."""
    result = listing(limit=DEFAULT_LIMIT if limit is None else limit, **options)
    print_result(result, as_json, result.texts())
    if limit is None and result.end < result.count:
        note(f"These are {result.extent()}. For others, give --start and --limit.")
