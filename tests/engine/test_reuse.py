"""Each way to get many answers from one product, forced onto small random problems.

`python -m tests.engine.test_reuse FIRST LAST` runs more seeds.
"""

import operator
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import genfunc
from genfunc.engine.linear.planner import planners
from genfunc.engine.linear.reading import linear_reading
from genfunc.engine.linear.usage import reversed_plan
from genfunc.engine.reuse import families, usage
from genfunc.engine.reuse.division import divisible
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.evaluation import value
from genfunc.problem.family import ANY_VALUE, Family, Sibling
from tests.engine.problems import Maker, legal_decks, options, random_problem, rows
from tests.engine.test_linear import linear_problem

TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def priced_problem(rng):
    """A linear problem, a price in which alone many classes differ, and its unit."""
    while True:
        zones = rng.choice([1, 1, 2])
        caps = [rng.choice([1, 1, 2, 3, None, 0]) for _ in range(rng.randint(2, 5))]
        classes = [
            p.CardClass(rng.randint(1, 2), int(c == 3 and rng.random() < 0.3), c) for c in caps
        ]
        decks = 1
        for cards in classes:
            decks *= len(options(cards, zones, 4)) ** cards.kinds
        if decks <= 3000:
            break
    maker, everywhere = Maker(rng, tuple(classes), zones), 2**zones - 1
    everything = tuple((group, everywhere) for group in range(len(classes)))
    unit = rng.choice([1, 1, Fraction(1, 4)])
    prices = [(c, z, unit * rng.randrange(8)) for c, _ in everything for z in range(zones)]
    price = p.Copies(tuple(each for each in prices if each[2]) or ((0, 0, 1),))
    conditions = [
        p.Compare(maker.copies(everything, [1]), rng.choice(["=", "<="]), rng.randint(2, 4))
    ]
    if rng.random() < 0.5:
        quota = maker.copies(maker.selection(), rng.choice([[1], [1], [1, -1]]))
        conditions.append(p.Compare(quota, rng.choice([">=", "<=", "!="]), 1))
    if rng.random() < 0.3:
        gaps = ((0, 0), (2, 3))
        conditions.append(p.Compare(p.Breaks(((0, rng.randint(1, everywhere), gaps),)), "=", 0))
    by = [p.Breakdown("by", maker.copies(maker.selection(), [1]))] if rng.random() < 0.3 else []
    rules = tuple(p.Rule("a rule", condition) for condition in conditions)
    return p.Problem(maker.shell.zones, tuple(classes), rules, tuple(by)), price, unit


def agrees(method, problem, quantities, tests, removed, most):
    """Whether the method applies. If it does, its counts must be those of brute force."""
    siblings = []
    for own, group in zip(tests, removed, strict=True):
        ranges = [ANY_VALUE] * len(quantities)
        for place, sign, bound in own:
            ranges[place] = ranges[place].where(sign, bound)
        siblings.append(Sibling(tuple(ranges), group))
    if len(set(siblings)) < 2:
        return False
    varied = tuple(p.Breakdown("a bound", quantity) for quantity in quantities)
    offer = method(Family(problem, varied, tuple(siblings)), Limits())
    if offer is None:
        return False
    decks = [(d, [value(q, problem, d) for q in quantities]) for d in legal_decks(problem, most)]
    for own, group, counts in zip(tests, removed, offer.run(), strict=True):
        passing = [
            deck
            for deck, values in decks
            if (group, 0) not in deck and all(TESTS[s](values[at], bound) for at, s, bound in own)
        ]
        assert counts == rows(problem, passing)
    return True


def check_any_family(seed, method):
    rng = Random(seed)
    problem, most = random_problem(rng, most_decks=300)
    maker = Maker(rng, problem.classes, len(problem.zones))
    quantities = [maker.quantity(1) for _ in range(rng.randint(1, 2))]
    tests = [
        [
            (place, rng.choice(list(TESTS)), Fraction(rng.randint(-2, 9), 2))
            for place in range(len(quantities))
            for _ in range(rng.randint(1, 2))
        ]
        for _ in range(5)
    ]
    groups = [None, *range(len(problem.classes))]
    removed = [rng.choice(groups)] * 5 if rng.random() < 0.7 else rng.choices(groups, k=5)
    return agrees(method, problem, quantities, tests, removed, most)


def check_division(seed):
    rng = Random(seed)
    problem, price, unit = priced_problem(rng)
    tests = [
        [(0, rng.choice(["<", "<=", "<=", "="]), unit * rng.randint(0, 20))]
        + [(0, ">", unit * rng.randint(0, 5))] * (rng.random() < 0.3)
        for _ in range(8)
    ]
    removed = rng.choices([None, *range(len(problem.classes))], k=8)
    return agrees(families.by_division, problem, [price], tests, removed, 4)


def uses_of(problem, most):
    decks, holding, copies = legal_decks(problem, most), Counter(), Counter()
    for deck in decks:
        for (group, kind), numbers in deck.items():
            if kind == 0:
                holding[group] += 1
                copies[group] += sum(numbers)
    return [(len(decks), holding[group], copies[group]) for group in range(len(problem.classes))]


def uses_in(found):
    return [(found.count, *each) for each in zip(found.holding, found.copies, strict=True)]


def check_usage_by_division(seed):
    rng = Random(seed)
    problem, price, unit = priced_problem(rng)
    budget = p.Rule("budget", p.Compare(price, rng.choice(["<=", "="]), unit * rng.randint(3, 15)))
    problem = replace(problem, rules=(*problem.rules, budget), by=())
    expected, pool, divided = uses_of(problem, 4), divisible(problem), 0
    for groups in pool.alike(range(len(problem.classes))) if pool else ():
        if offer := pool.usage_offer(groups, Limits()):
            assert offer.run() == [expected[group] for group in groups]
            divided += len(groups)
    return divided > 1


def check_usage_by_class(seed):
    problem, most = random_problem(Random(seed), most_decks=300, weighted=False)
    problem = replace(problem, by=())
    assert uses_in(usage.class_by_class(problem, Limits()).run()) == uses_of(problem, most)
    return True


def check_usage_by_buckets(seed):
    """Every plan with no line, complemented or not; then with the classes that it leaves out."""
    problem, most = linear_problem(Random(seed))
    problem = replace(problem, by=(), weighting=p.Weighting.DECKS)
    if (offer := usage.by_buckets(problem, Limits())) is None:
        return False
    expected, reading = uses_of(problem, most), linear_reading(problem)
    for planner in planners(reading, None):
        each = reversed_plan(reading, planner.plan())
        assert each.run() == [expected[group] for group in each.groups], seed
    assert uses_in(offer.run()) == expected, seed
    return True


CHECKS = {
    "breakdown": lambda seed: check_any_family(seed, families.by_breakdown),
    "parts": lambda seed: check_any_family(seed, families.in_parts),
    "division": check_division,
    "usage by division": check_usage_by_division,
    "usage by class": check_usage_by_class,
    "usage by buckets": check_usage_by_buckets,
}


@pytest.mark.parametrize("name", CHECKS)
def test_a_method_agrees_with_brute_force(name):
    assert sum(map(CHECKS[name], range(40))) >= 15


def test_usage_needs_no_long_row():
    n = 10**9
    shares = genfunc.usage(caps="3xany", size=n)
    assert {row.values for row in shares.rows} == {(Fraction(n, n + 2), Fraction(n, 3))}


def test_a_recount_is_priced_by_the_copies_that_its_card_may_have():
    size = p.Rule("size", p.Compare(p.Copies(((0, 0, 1), (1, 0, 1))), "=", 10_000))
    problem = p.Problem(("deck",), (p.CardClass(30_000, max=4), p.CardClass(12)), (size,))
    recounts, buckets = (m(problem, Limits()) for m in (usage.class_by_class, usage.by_buckets))
    assert recounts.cost.work > 10 * buckets.cost.work
    found = usage.usage(problem)
    assert 30_000 * found.copies[0] + 12 * found.copies[1] == 10_000 * found.count


if __name__ == "__main__":
    for name, check in CHECKS.items():
        print(name, sum(map(check, range(int(sys.argv[1]), int(sys.argv[2])))), "agree")
