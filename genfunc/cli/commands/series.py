"""`genfunc series`: give the coefficients of a formula's power series. It calls `api.series`."""

import click

from genfunc.api import InputError
from genfunc.api.series import coefficients
from genfunc.cli.options import assignments, limit_options, table_options
from genfunc.cli.output import Output, print_result, print_table
from genfunc.display import Table

_EXAMPLES = """\b
Examples:
  genfunc series "1/(1 - x - x^2)" --to x=10
  genfunc series "(1 + x + x^2 + x^3 + x^4)^34" --at x=14
  genfunc series "1/(1 - x - x*y)" --to x=8 --at y=2"""


@click.command("series", epilog=_EXAMPLES)
@click.argument("expression", metavar="EXPR")
@click.option(
    "--to",
    multiple=True,
    metavar="NAME=N",
    callback=assignments("NAME=N, as in --to x=10", "Keep one."),
    help="List the powers of a marker from 0 to N. Repeatable.",
)
@click.option(
    "--at",
    multiple=True,
    metavar="NAME=N|A..B",
    callback=assignments("NAME=N, as in --at x=14", "For a sum, write --at {name}=A..B."),
    help="Take one power of a marker, or the sum over a range. Repeatable.",
)
@table_options
@limit_options
def command(
    expression: str, to: dict[str, str], at: dict[str, str], output: Output, **limits: str | None
) -> int:
    """Give the coefficients of the power series of EXPR.

    Each marker in EXPR needs --to or --at. If EXPR starts with a minus sign, put it last, after --.
    """
    if at and not to and (output.csv or output.plot):
        raise InputError("--csv and --plot need a table. Use --to in place of --at.")
    found = coefficients(expression, to, at, **limits)
    if isinstance(found, Table):
        return print_table(found, output)
    print_result(found, output.json)
    return 0
