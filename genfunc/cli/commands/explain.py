"""`genfunc explain`: show how a count comes about. It calls `api.explain`."""

from typing import Any

import click

from genfunc.api import InputError
from genfunc.api.explain import InLatex, explain
from genfunc.cli.options import format_options, json_option, limit_options
from genfunc.cli.output import print_result

_EXAMPLES = """\b
Examples:
  genfunc explain summoner-wars/tundra-orcs
  genfunc explain summoner-wars/tundra-orcs --latex
  genfunc explain --caps 6,4,4,5,5 --size 14 --inclusion-exclusion
  genfunc explain --caps 30000x4 --size 10000 --plan"""


@click.command("explain", epilog=_EXAMPLES)
@format_options
@click.option("--inclusion-exclusion", is_flag=True, help="Derive the count by hand, term by term.")
@click.option("--plan", is_flag=True, help="Show the engine's steps and memory; count nothing.")
@click.option("--latex", is_flag=True, help="Print LaTeX.")
@json_option
@limit_options
def command(latex: bool, as_json: bool, **options: Any) -> None:
    """Show the generating function of FORMAT, and which coefficients make its count."""
    if latex and options["plan"]:
        raise InputError("--plan has no LaTeX form. Leave out --latex.")
    result = explain(**options)
    print_result(InLatex(result) if latex else result, as_json)
