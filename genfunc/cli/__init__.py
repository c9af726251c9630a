"""The command line: a thin front end that imports only `api` and `display`.

- `running` runs a command, and turns every failure into a message and an exit status.
- `group` is the `genfunc` command, which finds a subcommand's module in `commands`.
- `options` has the options that the subcommands share.
- `output` prints a result as text, JSON or CSV, through the streams of `terminal`.
"""

import sys
from collections.abc import Sequence

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        # Imported here, so that Ctrl-C during start-up ends as cleanly as it does later.
        from genfunc.cli.running import run

        return run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return INTERRUPTED
