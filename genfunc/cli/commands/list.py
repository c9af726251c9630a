"""`genfunc list`."""

from typing import Any

import click

from genfunc.api.decks import MAX_SAMPLE, catalogue, whole_number
from genfunc.api.loading import load
from genfunc.cli.decklists import print_decks
from genfunc.cli.options import format_options, json_option, limit_options, single
from genfunc.errors import LimitError, note
from genfunc.kernels.digits import to_text, with_separators
from genfunc.limits import Limits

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
def command(
    format: str | None,
    options: dict[str, Any],
    start: str | None,
    limit: str | None,
    as_json: bool,
    max_memory: str | None,
    max_work: str | None,
) -> None:
    """List the decks of FORMAT in a fixed order, from any number."""
    first = 0 if start is None else whole_number(start, "--start")
    most = DEFAULT_LIMIT if limit is None else whole_number(limit, "--limit")
    limits = Limits.of(max_memory, max_work)
    decks = catalogue(load(format, **options), limits, first)
    end = min(decks.count, first + most)
    if as_json and end - first > MAX_SAMPLE:
        raise LimitError(f"--json lists at most {MAX_SAMPLE:,} decks at once. Lower --limit.")
    numbered = ((f"Number {to_text(at)}", decks.deck(at)) for at in range(first, end))
    fields = {"start": to_text(first), "count": to_text(decks.count)}
    print_decks(numbered, fields if as_json else None)
    if limit is None and end < decks.count:
        total = with_separators(decks.count)
        note(f"These are {most:,} of {total} decks. For others, give --start and --limit.")
