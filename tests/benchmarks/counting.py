"""The nine workloads in genfunc, python-flint and SymPy, side by side."""

from statistics import geometric_mean

from tests.benchmarks.measuring import (
    measure,
    print_heading,
    print_row,
    show_memory,
    show_time,
    verdict,
)
from tests.workloads import ANSWERS, HEAVY

PEERS = {"flint": "FLINT", "sympy": "SymPy"}


def main(names, peers, seconds):
    """Print the times and the memory, and return whether every target is met."""
    columns = [f"{PEERS[peer]}{suffix}" for peer in peers for suffix in ("", " / genfunc")]
    print_heading("Workload", "genfunc", "first call", *columns)
    results = {}
    for name in names:
        found = results[name] = {p: measure(p, name, seconds) for p in ("genfunc", *peers)}
        for program, result in found.items():
            if result and result["answer"] != ANSWERS[name]:
                raise SystemExit(f"{program} is WRONG on {name}: {result['answer']}")
        ours = found["genfunc"]
        if ours is None:
            raise SystemExit(f"genfunc did not finish {name} in {seconds} s.")
        cells = [show_time(ours["best"]), show_time(ours["first"])]
        for peer in peers:
            timed = found[peer] and (show_time(found[peer]["best"]), f"{_ratio(found, peer):.2f}×")
            cells += timed or (f"stopped at {seconds} s", "")
        print_row(name, *cells)
    _print_memory(results, peers)
    print("\nEvery program that finished gave the exact answer.")
    heavy = {name: found for name, found in results.items() if name in HEAVY}
    light = {name: found for name, found in results.items() if name not in HEAVY}
    met = [_race(light, "sympy")]
    for name, found in heavy.items():
        ours = found["genfunc"]
        share = ours["peak"] / (ours["estimate"] + ours["start_up"])
        above = (ours["peak"] - ours["start_up"]) / ours["estimate"]
        text = f"{name} takes {above:.2f} of its estimate above start-up, and {share:.2f} with it"
        met.append(verdict(f"{text} (0.2 to 1)", 0.2 <= share <= 1))
    return all(met)


def _ratio(found, peer):
    return found[peer]["best"] / found["genfunc"]["best"]


def _print_memory(results, peers):
    columns = [f"{PEERS[peer]} peak" for peer in peers]
    print_heading("Workload", "genfunc peak", "above start-up", "estimate", *columns)
    for name, found in results.items():
        ours = found["genfunc"]
        sizes = ours["peak"], ours["peak"] - ours["start_up"], ours["estimate"]
        theirs = [show_memory(found[peer]["peak"]) if found[peer] else "" for peer in peers]
        print_row(name, *map(show_memory, sizes), *theirs)


def _race(results, peer):
    """Whether genfunc beats the peer on each workload, and fivefold in geometric mean."""
    ratios = {name: _ratio(found, peer) for name, found in results.items() if found.get(peer)}
    if not ratios:
        return True
    worst, mean = min(ratios, key=ratios.get), geometric_mean(ratios.values())
    against = f"against {PEERS[peer]} on {', '.join(ratios)}"
    each = verdict(
        f"Least ratio {against}: {ratios[worst]:.2f}×, on {worst} (1×)", ratios[worst] >= 1
    )
    return verdict(f"Geometric mean {against}: {mean:.1f}× (5×)", mean >= 5) and each
