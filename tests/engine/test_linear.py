"""Bucket elimination and complements, forced onto small random problems, against brute force.

`python -m tests.engine.test_linear FIRST LAST` runs more seeds.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from math import comb, prod
from random import Random
from unittest.mock import patch

import pytest

import genfunc
from genfunc import engine, workers
from genfunc.engine import linear, signed_sums, solve
from genfunc.engine.linear import offers, planner
from genfunc.engine.linear.reading import linear_reading
from genfunc.engine.tally.network import NoDeck
from genfunc.kernels import costs, transforms
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.evaluation import value
from tests.engine.problems import SPANS, Maker, legal_decks, options, random_problem, rows


def linear_problem(rng):
    """A problem of sizes, quotas and budgets, and the most copies that one card can have."""
    while True:
        zones = rng.choice([1, 1, 1, 2, 2, 3])
        classes = []
        for _ in range(rng.randint(1, 7)):
            cap = rng.choice([1, 1, 1, 2, 2, 3, 4, 0, None])
            least = int(rng.random() < 0.1 and cap != 0 and zones == 1)
            classes.append(p.CardClass(rng.choice([1, 1, 2, 3]), least, cap, (cap or 2) + least))
        maker = Maker(rng, tuple(classes), zones)
        size, most = maker.size_rule()
        sized = any(cards.max is None for cards in classes) or rng.random() < 0.7
        most = most if sized else 4
        if prod(len(options(c, zones, most)) ** c.kinds for c in classes) <= 1200:
            break

    def quantity():
        weights = rng.choice([[1], [1], [1], range(1, 9), [2, 4, -2, Fraction(2, 3)]])
        return maker.copies(maker.selection(), weights)

    rules, compared = [size] * sized, [size.condition.quantity]
    for _ in range(rng.randint(1, 4)):
        compared.append(quantity())
        bound = value(compared[-1], maker.shell, maker.sample)
        operator = rng.choice(["<=", "<=", ">=", ">=", ">=", "=", "!=", "in"])
        tests = [(">=", bound - 1), ("<=", bound + 1)] if operator == "in" else [(operator, bound)]
        rules += [p.Rule("a rule", p.Compare(compared[-1], *test)) for test in tests]
    if rng.random() < 0.2:
        tests = tuple((c, zs, rng.choice(SPANS[:-1])) for c, zs in maker.selection()[:2])
        rules.append(p.Rule("each", p.Compare(p.Breaks(tests), "=", 0)))
    by = [rng.choice([quantity(), *compared]) for _ in range(rng.choice([0, 0, 0, 1, 2]))]
    by = tuple(p.Breakdown("by", p.Linear(1, ((rng.choice([1, -2]), q),))) for q in by)
    weighting = rng.choice([p.Weighting.DECKS] * 3 + [p.Weighting.PHYSICAL])
    return p.Problem(maker.shell.zones, tuple(classes), tuple(rules), by, weighting), most


def every_plan(reading):
    """The counts by each plan: with each tally as the line or none, complemented or not."""
    for line in [None, *[t for t in reading.tallies if t.top < float("inf") or t.kept]]:
        for each in planner.planners(reading, line):
            yield offers._counts(reading, each.plan())


def check(seed):
    """Compare every plan of one problem with brute force, and say how many there were."""
    rng = Random(seed)
    problem, most = linear_problem(rng)
    expected = rows(problem, legal_decks(problem, most))
    try:
        reading = linear_reading(problem)
    except NoDeck:
        assert not expected
        return 0
    if reading is None:
        return 0
    with (
        patch.object(costs, "in_blocks", lambda rows, pairs: seed % 2 == 0),
        patch.object(costs, "BLOCK", 2),
        patch.object(transforms, "_fit_a_double", lambda sums: seed % 5 != 0),
    ):
        found = list(every_plan(reading))
    assert all(each == expected for each in found), seed
    return len(found)


def test_every_plan_agrees_with_brute_force():
    assert sum(map(check, range(200))) > 400


def test_workers_share_the_primes_or_the_terms(monkeypatch):
    monkeypatch.setattr(costs, "PART_WORK", 0)
    monkeypatch.setattr(costs, "PART_COEFFICIENTS", 1)
    with ThreadPoolExecutor(2) as pool, workers.sharing(executor=pool):
        assert sum(map(check, range(200, 250))) > 50


def test_a_budget_table_gives_the_counts_up_to_each_price():
    tables = 0
    for seed in range(150):
        rng = Random(seed)
        problem, most = linear_problem(rng)
        price = p.Breakdown("price", problem.rules[-1].condition.quantity)
        problem = replace(problem, by=(*problem.by[:1], price))
        if (table := linear.budget_table(problem, Limits())) is None:
            continue
        tables += 1
        expected = rows(problem, legal_decks(problem, most))
        assert {key[:-1] for key in expected} <= set(table.keys)
        bounds = range(-5, 40)
        for key in table.keys:
            prices = [(each[-1], n) for each, n in expected.items() if each[:-1] == key]
            below = [sum(n for price, n in prices if price <= bound) for bound in bounds]
            assert table.at_most(key, bounds) == below, seed
    assert tables > 50


def check_signed_sums(seed):
    """Compare every choice of rules to expand with brute force, and say how many there were."""
    rng = Random(seed)
    problem, most = random_problem(rng, most_decks=300)
    maker = Maker(rng, problem.classes, len(problem.zones))
    groups = p.GroupBreaks(tuple((maker.selection()[:2], SPANS[0]) for _ in range(4)))
    sets = [(*each, frozenset(rng.sample(range(4), 2))) for each in maker.selection()]
    counted = rng.choice([groups, p.Cover(tuple(sets))])
    presence = p.Compare(counted, rng.choice(list(p.OPPOSITE)), rng.randint(0, 3))
    rules = [*problem.rules, *[p.Rule("present", presence) for _ in range(seed % 2)]]
    problem = replace(problem, rules=tuple(rules))
    expected, strategies = rows(problem, legal_decks(problem, most)), solve.STRATEGIES[:2]
    tried = 0
    for expanded in signed_sums._choices(problem, rules):
        if terms := signed_sums._terms(
            signed_sums._TermPlanner(*strategies), problem, rules, expanded, Limits()
        ):
            offer = signed_sums._combined(strategies, Limits(), terms, ["some rules"])
            assert offer.run() == expected, seed
            assert len(offer.steps()) == len(terms)
            tried += 1
    return tried


def test_signed_sums_agree_with_brute_force():
    assert sum(map(check_signed_sums, range(120))) > 80


def test_a_salary_cap_lineup_from_at_least_two_games():
    positions = [("QB", 2, 40, 80), ("RB", 4, 40, 95), ("WR", 6, 30, 90), ("TE", 3, 25, 70)]
    cards = [
        genfunc.Card(
            f"Player {team} {position} {j}", max=1, game=team // 2, position=position, cost=cost
        )
        for team in range(24)
        for position, players, low, high in [*positions, ("DST", 1, 22, 40)]
        for j in range(players)
        for cost in [100 * (low + (7 * team + 13 * j) % (high - low + 1))]
    ]
    rules = ["size = 9", "QB = 1", "DST = 1", "RB >= 2", "WR >= 3", "TE >= 1"]
    rules += ["sum(cost) <= 50000", "values(game) >= 2"]
    assert genfunc.count(genfunc.Format(cards, rules)) == 8_277_663_690_018_721


def test_a_light_count_imports_no_heavy_strategy():
    program = (
        "import sys, genfunc; genfunc.count(caps='30000x4,12xany', size=60);"
        "assert not {'numpy', 'genfunc.engine.linear'} & set(sys.modules);"
        "genfunc.count(caps='3xany', size=10**9); assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def priced_cards(count, cap, dearest):
    rng = Random(count)
    return [
        genfunc.Card(
            f"Card{i}",
            kinds=rng.randint(1, 400),
            max=cap,
            price=rng.randint(0, dearest),
            land=i % 5 == 0,
            ramp=i % 3 == 0,
        )
        for i in range(count)
    ]


@pytest.mark.parametrize(
    ("zones", "rules"),
    [
        (["main"], ["size = 40", "sum(price) <= 300"]),
        (["main"], ["size = 24", "sum(price) in 100..150", "land in 8..10", "ramp >= 4"]),
        (["main", "side"], ["main = 20", "side <= 4", "sum(price) <= 70"]),
    ],
)
def test_counts_that_need_many_primes_agree_with_elimination(monkeypatch, zones, rules):
    format = genfunc.Format(cards=priced_cards(40, 3, 25), rules=rules, zones=zones)
    (case,) = genfunc.rules.cases(format)
    reading = linear_reading(case.problem)
    line = max(reading.tallies, key=lambda tally: tally.most)
    found = offers._counts(reading, planner.best_plan(reading, line))
    monkeypatch.setattr(solve, "STRATEGIES", (solve.ELIMINATION,))
    assert found == engine.breakdown(case.problem)


def test_a_size_far_out_needs_no_long_row():
    n = 10**9
    assert genfunc.count(caps="3xany", size=n) == comb(n + 2, 2)
    assert genfunc.count(caps="3xany", rules=[f"size <= {n}"]) == comb(n + 3, 3)
    both = sum(comb(2, i) * comb(n - i + 39, 39) for i in range(3))
    assert genfunc.count(caps="40xany,2x1", size=n) == both
    assert genfunc.count(caps=f"3x{n // 2}", size=n) == comb(n + 2, 2) - 3 * comb(n // 2 + 1, 2)
    zoned = genfunc.Format([genfunc.Card("A", kinds=3)], zones=["main", "side"])
    assert genfunc.count(zoned, rules=[f"main = {n}", "side = 15"]) == comb(n + 2, 2) * comb(17, 2)
    thirds = [f"A + B = {n // 3}"]
    assert genfunc.count(caps="any,any,any", size=n, rules=thirds) == n // 3 + 1
    quota = ["A >= 1000000", "B + C <= 10"]
    assert genfunc.count(caps="any,any,any", size=n, rules=quota) == comb(12, 2)


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:]))
    print(sum(map(check, seeds)), "plans and", sum(map(check_signed_sums, seeds)), "signed sums")
