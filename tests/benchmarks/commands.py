"""The whole command: how soon it starts, and how soon it refuses what is too large."""

import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import run, show_time, verdict

GENFUNC = [sys.executable, str(Path(sys.executable).with_name("genfunc"))]
ORCS = ["count", "summoner-wars/tundra-orcs"]
MEMORY = 10**9


def start_up():
    """Print the ratio to importing gmpy2, and return whether the targets are met."""
    commands = [*GENFUNC, *ORCS], [sys.executable, "-c", "import gmpy2"]
    rounds = [[run(command, seconds=20) for command in commands] for _ in range(21)]
    if "5,267,694,456" not in rounds[0][0].stdout:
        raise SystemExit(f"genfunc is WRONG on the Tundra Orcs: {rounds[0][0]}")
    ours, bare = (median(done.cpu for done in column) for column in zip(*rounds, strict=True))
    trace = run([sys.executable, "-X", "importtime", GENFUNC[1], *ORCS], seconds=20).stderr
    imported = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    print()
    text = f"Start-up: {show_time(ours)} against {show_time(bare)}, {ours / bare:.2f}× (3.5×)"
    quick = verdict(text, ours <= 3.5 * bare)
    light = "gmpy2" in imported and not imported & {"sympy", "matplotlib", "numpy"}
    return verdict("SymPy, matplotlib and NumPy are not imported", light) and quick


def eight_budgets():
    """A format file of 200 classes with eight prices each, and a budget for each price."""
    random = Random(8)
    rules = ["size = 60", *(f"sum(price{n}) <= 1500" for n in range(8))]
    cards = [
        f'{{ name = "Card {i}", kinds = 5, max = 4, '
        + ", ".join(f"price{n} = {random.randint(1, 50)}" for n in range(8))
        + " }"
        for i in range(200)
    ]
    return f"rules = {rules}\ncards = [{', '.join(cards)}]\n"


def refusals(seconds):
    """Print how each ends with 1 GB of address space, and return whether each was refused."""
    print()
    met = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "budgets.toml")
        path.write_text(eight_budgets())
        for name, arguments in (
            ("A deck of a billion cards", ["--caps", "1000000000x4", "--size", "1000000000"]),
            ("Eight budgets over 200 classes", [str(path)]),
        ):
            done = run([*GENFUNC, "count", *arguments], seconds=seconds, memory=MEMORY)
            text = f"{name}: exit status {done.returncode} after {show_time(done.cpu)} (3, in 2 s)"
            met.append(verdict(text, done.returncode == 3 and done.cpu < 2))
            print("  " + " ".join(done.stderr.split())[:400])
    return all(met)
