"""`genfunc compare`."""

from typing import Any

import click

from genfunc.api.decks import compare
from genfunc.cli.options import json_option, limit_options, load_options
from genfunc.cli.output import line, print_json
from genfunc.deckspace.results import Example
from genfunc.kernels.digits import to_text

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
def command(
    first: str,
    second: str,
    options: dict[str, Any],
    as_json: bool,
    max_memory: str | None,
    max_work: str | None,
) -> None:
    """Count the decks legal in only one of the formats FIRST and SECOND, and in both.

    Cards match by key. The options apply to both formats.
    """
    result = compare(first, second, max_memory=max_memory, max_work=max_work, **options)
    if not as_json:
        line(str(result))
        return
    print_json(
        {
            "only_first": to_text(result.only_first),
            "both": to_text(result.both),
            "only_second": to_text(result.only_second),
            "first_example": _fields(result.first_example),
            "second_example": _fields(result.second_example),
        }
    )


def _fields(example: Example | None) -> dict[str, object] | None:
    if example is None:
        return None
    return {
        "deck": example.deck.to_dict(),
        "choices": dict(example.deck.choices),
        "broken": [each._asdict() for each in example.broken],
    }
