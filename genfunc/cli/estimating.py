"""The options that `count` and `usage` share for an approximate answer."""

import click

from genfunc.cli.options import Command, Decorator, single


def estimate_options(help: str) -> Decorator:
    """`--estimate`, with its help, and `--precision` and `--seed`."""
    estimate = click.option("--estimate", is_flag=True, help=help)
    precision = single(
        "--precision",
        metavar="SHARE",
        help="The half-width of an estimate's interval.  [default: 1%, or as half a minute allows]",
    )
    seed = single("--seed", metavar="S", help="The same seed gives the same estimate.")

    def decorated(command: Command) -> Command:
        return estimate(precision(seed(command)))

    return decorated
