"""`genfunc formula`: give the count as a formula. It calls `api.formula`."""

from typing import Any

import click

from genfunc.api import InputError
from genfunc.api.formula import formula
from genfunc.cli.options import format_options, json_option, limit_options, single
from genfunc.cli.output import print_result

_EXAMPLES = """\b
Examples:
  genfunc formula --caps nx4 --size 14 --in n
  genfunc formula --caps 6,4,4,5,5 --in size
  genfunc formula --caps any,any,any --rule "A + 5*B + 10*C = n" --in n"""


@click.command("formula", epilog=_EXAMPLES)
@single(
    "--in", "variable", metavar="NAME", help="size, or a parameter that sets `kinds` or a bound."
)
@format_options
@json_option
@limit_options
def command(as_json: bool, **options: Any) -> None:
    """Give the count of FORMAT as a formula that SymPy reads, for every whole value from 0 up.

    Its generating function, recurrence and growth follow it, as comments.
    A binomial whose lower index is negative is 0.
    """
    if "variable" not in options:
        raise InputError("Name the formula's variable: --in size, or --in PARAMETER.")
    print_result(formula(**options), as_json)
