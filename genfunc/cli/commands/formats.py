"""`genfunc formats`: list the bundled formats, or print one."""

import click

from genfunc.api.formats import BundledFormats
from genfunc.cli.options import json_option
from genfunc.cli.output import print_result


@click.command(
    "formats",
    epilog="\b\nExamples:\n  genfunc formats\n  genfunc formats magic/commander > my-format.toml",
)
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the bundled formats, or print one to copy and edit."""
    result = BundledFormats(name)
    print_result(result, as_json, None if name is None else [result.to_text() + "\n"])
