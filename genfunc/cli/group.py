"""The `genfunc` command itself, with the list of its subcommands.

A subcommand's module is imported only when that command runs, to keep start-up short. That is why
the summaries for `genfunc --help` stand here and not in the modules.
"""

from importlib import import_module

import click

from genfunc.api import nearest

COMMANDS = {
    "count": "Count a format's legal decks; break the count down, or sweep it.",
    "odds": "Give the chance of a draw, with mulligans.",
    "explain": "Show the generating function, the derivation or the plan.",
    "check": "Test a claimed count, or every step of a derivation.",
    "impact": "Count without each rule in turn.",
    "compare": "Count the decks that two formats share, and those they do not.",
    "usage": "Give each card's share of the legal decks.",
    "sample": "Draw legal decks uniformly at random.",
    "list": "List legal decks in a fixed order.",
    "deck": "Show a decklist as it was read.",
    "validate": "Say which rules a decklist breaks.",
    "formula": "Give the count as a formula in a parameter or the size.",
    "series": "Give the coefficients of a generating function.",
    "formats": "List the bundled formats, or print one.",
    "serve": "Open a web page on this machine for counting, odds and checking.",
}
_ELSEWHERE = {"serve": "genfunc.web.command"}
"""The commands that another front end provides."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            hint = "".join(f" Did you mean {name}?" for name in nearest(cmd_name, COMMANDS, 1))
            ctx.fail(f"There is no command {cmd_name!r}.{hint}")
        module = _ELSEWHERE.get(cmd_name, f"genfunc.cli.commands.{cmd_name}")
        found: click.Command = import_module(module).command
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    "genfunc",
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  genfunc count summoner-wars/tundra-orcs
  genfunc count --caps 34x4 --size 14
  genfunc odds "Land >= 2" --deck "24 Land" --size 60 --hand 7
  genfunc count --help

\b
Exit status: 0 done; 1 a slip or an illegal deck; 2 bad input; 3 past a limit.""",
)
@click.version_option(package_name="genfunc", message="genfunc %(version)s")
def group() -> None:
    """Exact deck counts and draw odds for card games."""
