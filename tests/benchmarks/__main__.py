"""Every benchmark in one command. It exits with 1 if an answer is wrong or a target is missed."""

import os
import platform
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

import click

from tests.benchmarks import commands, counting, heavy, stress
from tests.benchmarks.realistic import FORMATS
from tests.workloads import WORKLOADS

SECTIONS = ("workloads", "start-up", "stress", "refusals", "research", "reading", "odds")
HEAVY_SECTIONS = ("hand", "usage", "samples", "release", "exact", "estimates", "web")
"""These take minutes each, and are run only by name."""
PACKAGES = ("genfunc", "gmpy2", "numpy", "python-flint", "sympy", "icepool")


@click.command()
@click.argument(
    "names",
    nargs=-1,
    type=click.Choice([*SECTIONS, *HEAVY_SECTIONS, *WORKLOADS, *FORMATS]),
    metavar="[NAME]...",
)
@click.option(
    "--peers",
    type=click.Choice(["both", *counting.PEERS, "none"]),
    default="both",
    help="Which programs to run beside genfunc on the workloads.",
)
@click.option("--seconds", type=click.IntRange(2), default=30, help="CPU time for one program.")
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="A checkout of an earlier genfunc, for the section `release`.",
)
def main(names, peers, seconds, release):
    """Run the light benchmarks, or the sections and workloads that are named.

    The light sections are workloads, start-up, stress, refusals, research, reading and odds. The
    heavy ones are hand, usage, samples, release, exact, estimates and web. The name of a realistic
    format runs `exact` on it alone. Times are CPU times, the best of several runs where a run is
    short; those of web are wall times. Targets stand in brackets.
    """
    if ("release" in names) != bool(release):
        raise click.UsageError("The section `release` and --release FOLDER go together.")
    try:
        versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    except PackageNotFoundError as error:
        raise click.UsageError(f"{error}. Run: pip install -e '.[bench]'") from None
    print(
        f"Python {platform.python_version()} on {os.cpu_count()} × {platform.machine()}; {versions}"
    )
    names = names or SECTIONS
    workloads = [name for name in WORKLOADS if name in names or "workloads" in names]
    chosen = [peer for peer in counting.PEERS if peers in (peer, "both")]
    met = [counting.main(workloads, chosen, seconds)] if workloads else []
    sections = {
        "start-up": commands.start_up,
        "stress": lambda: stress.main(seconds),
        "refusals": lambda: commands.refusals(seconds),
        "research": lambda: _section("research"),
        "reading": lambda: _section("reading"),
        "odds": lambda: _section("odds"),
        "hand": heavy.against_hand_programs,
        "usage": heavy.usage,
        "samples": heavy.samples,
        "release": lambda: heavy.against_release(release),
        "estimates": lambda: _section("estimates"),
        "web": lambda: _section("web"),
    }
    if formats := [name for name in FORMATS if name in names or "exact" in names]:
        met.append(heavy.exact(formats))
    met += [section() for name, section in sections.items() if name in names]
    raise SystemExit(0 if all(met) else 1)


def _section(name):
    """Run a module's `main`, which returns False if it misses a target."""
    print(flush=True)
    return import_module(f"tests.benchmarks.{name}").main() is not False


if __name__ == "__main__":
    main()
