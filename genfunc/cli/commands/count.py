"""`genfunc count`."""

from typing import Any

import click

from genfunc.api.counting import answer, tell_of
from genfunc.cli.options import format_options, limit_options, single, table_options
from genfunc.cli.output import Output, data, line, print_json, print_table
from genfunc.display.numbers import show_count
from genfunc.kernels.digits import to_text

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
@single("--jobs", type=click.INT, metavar="N", help="Share a sweep among N processes.")
@table_options
@limit_options
def command(
    format: str | None,
    options: dict[str, Any],
    by: tuple[str, ...],
    physical: bool,
    ordered: bool,
    verify: bool,
    jobs: int | None,
    output: Output,
    max_memory: str | None,
    max_work: str | None,
) -> int:
    """Count the legal decks of FORMAT, a file or a name from `genfunc formats`.

    --set NAME=A..B or NAME=A,B,C sweeps a parameter or a choice, and several sweep a grid.
    """
    result, loaded, verification = answer(
        format,
        by,
        options.pop("parameters", None),
        options,
        max_memory=max_memory,
        max_work=max_work,
        physical=physical,
        ordered=ordered,
        verify=verify,
        jobs=1 if jobs is None else jobs,
        needs_table=output.plot is not None,
    )
    fields = {} if verification is None else {"verify": verification.as_json()}
    status = 0
    if not isinstance(result, int):
        status = print_table(result, output, title=loaded.name, fields=fields)
    elif output.json:
        print_json({"count": to_text(result), **fields})
    elif output.csv:
        data(f"count\n{to_text(result)}\n")
    else:
        line(show_count(result))
    if verification is not None and verification.ok and not (output.json or output.csv):
        line(verification.text)
    else:
        tell_of(verification)
    return status
