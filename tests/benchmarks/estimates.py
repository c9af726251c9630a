"""`--estimate`: the workloads with no exact answer, and whether its intervals and samples hold."""

import time
from fractions import Fraction

import genfunc
from genfunc.deckspace.approximate.sample import sample_by_trials
from genfunc.errors import silenced
from genfunc.limits import Limits
from tests.benchmarks.measuring import print_heading, print_row, show_time, verdict
from tests.benchmarks.realistic import APPROXIMATE, FORMATS
from tests.estimation.formats import chi_square, coverage, mixture_of

HALF_A_MINUTE = 35
SMALL = genfunc.Format(
    [genfunc.Card(f"Card{cost}", kinds=2, max=2, cost=cost, odd=cost % 2) for cost in range(1, 5)],
    ["size = 6", "sum(cost) <= 13", "count(odd = 1) >= 3", "count(cost >= 3) >= 2"],
)


def timed(function, *arguments, **options):
    start = time.process_time()
    with silenced():
        return function(*arguments, **options), time.process_time() - start


def workloads():
    print_heading("Workload", "Estimate", "Half-width", "Off the reference by", "Time")
    met = True
    for name, (text, error) in APPROXIMATE.items():
        precision = 0.1 if name == "quotas-10" else 0.02
        result, seconds = timed(
            genfunc.estimate, FORMATS[name].format(), precision=precision, seed=1
        )
        off = float(result.estimate / Fraction(text) - 1)
        cells = f"±{float(result.precision):.1%}", f"{off:+.1%}", show_time(seconds)
        print_row(name, result.as_json()["estimate"], *cells)
        met &= result.precision <= precision and abs(off) <= precision + error
        met &= seconds <= HALF_A_MINUTE
    print()
    return verdict("Each within ±2% (±10% for quotas-10), in about half a minute", met)


def intervals():
    found = coverage(range(200), 0.05, Limits())
    tally = "; ".join(f"{kind}: {number}" for kind, number in found.items())
    # If each misses with a chance of 0.1%, three of 200 miss with about that chance.
    return verdict(f"Intervals hold on 200 random formats ({tally})", found["missed"] <= 2)


def samples():
    format = FORMATS["cmd-50-full"].format()
    decks, seconds = timed(genfunc.sample, format, 1000, seed=1, estimate=True)
    legal = all(genfunc.validate(format, deck).legal for deck in decks)
    every = list(genfunc.decks(SMALL))
    deviations = chi_square(sample_by_trials(mixture_of(SMALL), 200 * len(every), "1"), every)
    uniform = f"Chi-square over {len(every)} decks is {deviations:+.1f} deviations from its mean"
    met = verdict(f"1,000 samples of cmd-50-full, in {show_time(seconds)}, are legal", legal)
    return verdict(uniform, abs(deviations) < 3) and met


def main():
    """Print the figures, and return whether every target is met."""
    return all([workloads(), intervals(), samples()])


if __name__ == "__main__":
    raise SystemExit(0 if main() else 1)
