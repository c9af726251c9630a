"""The heavy questions: beside hand programs and an earlier release, and within the limits."""

import sys
import time
from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random
from statistics import geometric_mean, median

import genfunc
from genfunc import rules
from genfunc.deckspace.rejection import RejectionSampler
from tests.benchmarks.commands import ORCS
from tests.benchmarks.measuring import (
    ROOT,
    measure,
    print_heading,
    print_row,
    run,
    show_memory,
    show_time,
    verdict,
)
from tests.benchmarks.realistic import APPROXIMATE, EXACT, FORMATS
from tests.workloads import ANSWERS, HEAVY, WORKLOADS

PATIENCE = 900
"""CPU seconds for one program."""
NEWTON = ("cmd-50", "cmd-50-lands", "cmd-50-ramp", "cmd-8-full", "modern-60")
REACHED = (*EXACT, "cmd-100-full")
"""The realistic formats that must be counted exactly."""


def measured(program, name, question="count", release=None, may_refuse=False):
    """The figures of a run that finished, with the right answer if one is known."""
    found = measure(program, name, PATIENCE, question, release)
    if found is None:
        raise SystemExit(f"{program} did not finish {name} in {PATIENCE} s.")
    if found["answer"] is None:
        if may_refuse:
            return found
        raise SystemExit(f"{program} refused {name}.")
    known = (ANSWERS | EXACT).get(name.removeprefix("whole:"))
    if known and question != "sweep" and found["answer"] != known:
        raise SystemExit(f"{program} is WRONG on {name}: {found['answer']}")
    return found


def race(label, ours, theirs):
    """Print a row of two times, and return how many times quicker the first is."""
    ratio = theirs["best"] / ours["best"]
    print_row(label, show_time(ours["best"]), show_time(theirs["best"]), f"{ratio:.2f}×")
    return ratio


def least(text, ratios, target):
    worst = min(ratios, key=ratios.get)
    return verdict(f"{text}: {ratios[worst]:.2f}× on {worst} ({target}×)", ratios[worst] >= target)


def against_hand_programs():
    print_heading("Workload", "genfunc", "Hand program", "Hand / genfunc")
    newton, others = (
        {name: race(name, measured("genfunc", name), measured("hand", name)) for name in names}
        for names in (NEWTON, HEAVY)
    )
    mean = geometric_mean(newton.values())
    print()
    met = [
        least("Least ratio against the Newton hand program", newton, 1),
        verdict(f"Geometric mean against it: {mean:.2f}× (1.5×)", mean >= 1.5),
        least(f"Least ratio on {', '.join(HEAVY)}", others, 1),
    ]
    return all(met)


def usage():
    print_heading("Workload", "usage", "count", "usage / count")
    ratios = {}
    for name in ("whole:cmd-50", "whole:quotas-3"):
        used, counted = (measured("genfunc", name, each)["best"] for each in ("usage", "count"))
        label = name.removeprefix("whole:")
        ratios[label] = used / counted
        print_row(label, show_time(used), show_time(counted), f"{used / counted:.2f}×")
    print()
    worst = max(ratios, key=ratios.get)
    return verdict(f"Most for usage: {ratios[worst]:.2f}× on {worst} (3×)", ratios[worst] <= 3)


def samples():
    format, start = FORMATS["cmd-50"].format(), time.process_time()
    decks = genfunc.sample(format, 1000, seed=1)
    text = f"1,000 exact samples of cmd-50, in {show_time(time.process_time() - start)}, are legal"
    print()
    legal = verdict(text, all(genfunc.validate(format, deck).legal for deck in decks))
    cards = [genfunc.Card(f"Card{cost}", kinds=2, max=2, cost=cost) for cost in range(1, 5)]
    small = genfunc.Format(cards, ["size = 6", "sum(cost) <= 13", "count(cost >= 3) >= 2"])
    count, sampler = (
        genfunc.count(small),
        RejectionSampler(rules.cases(small)[0].problem, Random(1)),
    )
    seen = Counter(frozenset(deck.items()) for deck in sampler.decks(500 * count, 10**9))
    statistic = sum((n - 500) ** 2 / 500 for n in seen.values()) + 500 * (count - len(seen))
    deviations = (statistic - count + 1) / sqrt(2 * count - 2)
    text = f"Chi-square over {count} decks is {deviations:+.1f} deviations from its mean (within 3)"
    return verdict(text, abs(deviations) < 3) and legal


def against_release(release):
    def ratio(label, name, question="count"):
        ours, theirs = (measured("genfunc", name, question, each) for each in (None, release))
        if ours["answer"] != theirs["answer"]:
            raise SystemExit(f"The two releases disagree on {label}.")
        return race(label, ours, theirs)

    print_heading("Question", "genfunc", "Release", "Release / genfunc")
    quotas = {name: ratio(name, name) for name in ("quotas-5", "quotas-6")}
    sweep = ratio("1,000 budgets of `budget`", "budget", "sweep")
    light = {name: ratio(name, name) for name in WORKLOADS if name not in HEAVY}
    command = [sys.executable, "-m", "genfunc", *ORCS]
    rounds = [[run(command, seconds=20, cwd=at).cpu for at in (ROOT, release)] for _ in range(21)]
    light["start-up"] = race("start-up", *({"best": median(c)} for c in zip(*rounds, strict=True)))
    print()
    met = [
        least("Least ratio on quotas", quotas, 20),
        verdict(f"A sweep of 1,000 rows: {sweep:.0f}× (20×)", sweep >= 20),
        least("Least ratio on the light workloads and start-up", light, 1),
    ]
    return all(met)


def exact(names):
    """Each whole format under the default limits, with its memory beside the estimate."""
    print_heading("Format", "Time", "Peak memory", "Above start-up", "Estimate", "Estimate / real")
    reached, covered, tight = [], [], []
    for name in names:
        found = measured("genfunc", f"whole:{name}", may_refuse=True)
        if found["answer"] is None:
            print_row(name, f"refused in {show_time(found['first'])}", "", "", "", "")
            reached.append(name not in REACHED)
            continue
        if name in APPROXIMATE:
            _check_near(name, found["answer"])
        above = found["peak"] - found["start_up"]
        ratio = found["estimate"] / max(above, 1)
        sizes = map(show_memory, (found["peak"], above, found["estimate"]))
        print_row(name, show_time(found["best"]), *sizes, f"{ratio:.1f}×" if above > 10**6 else "")
        reached.append(found["peak"] <= 4 * 10**9)
        covered.append(ratio >= 1)
        tight.append(ratio <= 5 or above <= 10**8)
    print()
    met = [
        verdict("Each that must be is exact, within the default limits and 4 GB", all(reached)),
        verdict("Each estimate of memory is at least the real peak above start-up", all(covered)),
        verdict("Each is at most 5× that peak where it is over 100 MB", all(tight)),
    ]
    return all(met)


def _check_near(name, answer):
    """Compare a count's digest with its independent estimate."""
    digits, _, start, *_ = answer.replace("...,", "").split()
    text, error = APPROXIMATE[name]
    if abs(int(start) * 10 ** (int(digits) - len(start)) / Fraction(text) - 1) > 4 * error:
        raise SystemExit(f"genfunc is WRONG on {name}: {answer}")
