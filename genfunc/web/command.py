"""`genfunc serve`: open the web page. `cli.group` lists it among the commands."""

import click

from genfunc.api import InputError

DEFAULT_PORT = 8741
"""The browser keeps the page's state by port, so the default must not vary between runs."""


@click.command(
    "serve", epilog="\b\nExamples:\n  genfunc serve\n  genfunc serve --port 9000 --no-browser"
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="The port to listen on. 0 takes any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, but do not open it.")
def command(port: int, no_browser: bool) -> None:
    """Open a page for counting, odds and checking. Only this machine can reach it.

    Ctrl-C stops the server.
    """
    try:
        from genfunc.web.server import serve
    except ModuleNotFoundError as error:
        raise InputError(
            f"The web page needs the extra `web` ({error.name} is missing). "
            'In genfunc\'s folder, run: pip install ".[web]"'
        ) from None
    serve(port, open_browser=not no_browser)
