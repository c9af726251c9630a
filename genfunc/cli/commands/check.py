"""`genfunc check`: test a derivation, or a claimed count. It calls `api.check`."""

from typing import Any

import click

from genfunc.api.check import check
from genfunc.cli.options import json_option, limit_options, load_options, single
from genfunc.cli.output import SLIP, print_result

_EXAMPLES = """\b
Examples:
  genfunc check derivation.md
  echo "C(18, 4) = 3,060" | genfunc check -
  genfunc check --caps 6,4,4,5,5 --size 14 --claim 310
  genfunc check summoner-wars/tundra-orcs --claim 5,267,694,456
  genfunc check --caps 13x4 --size 5 --physical --claim 'C(52, 5)'"""


@click.command("check", epilog=_EXAMPLES)
@click.argument("source", metavar="FILE|FORMAT", required=False)
@single("--claim", metavar="N", help="A number of decks, or a formula, to check against FORMAT.")
@load_options
@click.option("--physical", is_flag=True, help="With --claim: tell the copies of a card apart.")
@click.option("--ordered", is_flag=True, help="With --claim: count sequences of cards.")
@json_option
@limit_options
def command(as_json: bool, **options: Any) -> int:
    """Test the arithmetic of a derivation, or a claimed count.

    FILE is text, Markdown, LaTeX or CSV, prose and all; - is standard input. With FORMAT and
    --claim, a wrong count is matched against the classic slips. The exit status is 1 if something
    is wrong.
    """
    result = check(**options)
    print_result(result, as_json)
    return 0 if result.ok else SLIP
