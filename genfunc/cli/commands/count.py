"""`genfunc count`: count the legal decks, with a breakdown or a sweep. It calls `api.count`."""

from typing import Any

import click

from genfunc.api.count import answer
from genfunc.cli.estimating import estimate_options
from genfunc.cli.options import format_options, limit_options, single, table_options
from genfunc.cli.output import Output, finish_table, print_result
from genfunc.cli.terminal import data

_EXAMPLES = """\b
Examples:
  genfunc count summoner-wars/tundra-orcs
  genfunc count summoner-wars/tundra-orcs --by mercenary --rule "Fighter >= 5"
  genfunc count summoner-wars/tundra-orcs --set mercenaries=0..6 --plot growth.png
  genfunc count --caps 1913x4,5xany --size 60
  genfunc count --caps 13x4 --size 5 --physical"""


@click.command("count", epilog=_EXAMPLES)
@click.option(
    "--by",
    multiple=True,
    metavar="QUANTITY",
    help="Break the count down by a quantity or a choice. Two make a grid.",
)
@format_options
@click.option("--physical", is_flag=True, help="Tell the copies of a card apart.")
@click.option("--ordered", is_flag=True, help="Count sequences of cards.")
@click.option("--verify", is_flag=True, help="Recount by a second method.")
@estimate_options("Give an approximate count with an interval, if an exact one is out of reach.")
@single("--jobs", type=click.INT, metavar="N", help="Share the work among N processes.")
@table_options
@limit_options
def command(
    output: Output, format: str | None = None, by: tuple[str, ...] = (), **options: Any
) -> int:
    """Count the legal decks of FORMAT, a file or a name from `genfunc formats`.

    --set NAME=A..B or NAME=A,B,C sweeps a parameter or a choice, and several sweep a grid.
    """
    result = answer(format, by, output.plot is not None, **options)
    if output.csv:
        data(result.to_csv())
    else:
        print_result(result, output.json)
    status = 0
    if result.table is not None:
        status = finish_table(result.table, output, result.title)
    if output.json or output.csv or not result.verified:
        result.tell_verification()
    return status
