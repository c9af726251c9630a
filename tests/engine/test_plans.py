"""Every kind of plan against enumeration. Small problems would take only the simplest steps, so
the costs are replaced by random ones, which makes the planner choose each algorithm in turn.

`python -m tests.engine.test_plans FIRST LAST` runs more seeds.
"""

import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import pytest

from genfunc import engine
from genfunc.engine.elimination import planned
from genfunc.engine.plan import estimates, orders, steps, variables
from genfunc.engine.plan.nodes import PlanNode, ProductNode, SeriesNode, in_order
from genfunc.engine.run import usage as reverse_mode
from genfunc.engine.run.evaluate import PlanRun
from genfunc.errors import InputError
from genfunc.kernels import costs, layouts
from genfunc.kernels import shift_add as packed_rows
from genfunc.limits import Limits
from tests.engine.problems import legal_decks, random_problem, rows
from tests.engine.test_reuse import uses_in, uses_of


@contextmanager
def whimsical(seed):
    rng = Random(seed)

    def cost(*_):
        return costs.Cost(10 ** rng.uniform(0, 4), 0)

    def free_shift_and_add(node, _):
        node.work = -1e6 * rng.random()
        return [0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "WORTH_PLANNING", rng.choice([-1e9, 2000]))
        patch.setattr(costs, "TINY_PRODUCT", 0)
        patch.setattr(costs, "STEP", rng.choice([0.01, 15]))
        patch.setattr(costs, "SLOT", rng.choice([0.001, 100]))
        patch.setattr(layouts, "SMALL_PRODUCT", 0)
        patch.setattr(layouts, "schoolbook_cost", cost)
        patch.setattr(layouts, "kronecker_cost", cost)
        patch.setattr(layouts, "interpolation_cost", cost)
        patch.setattr(layouts, "WORTH_PLANNING", 0)
        patch.setattr(estimates, "FEW_TERMS", 0)
        patch.setattr(orders, "FEW", rng.choice([1, 8]))
        patch.setattr(variables, "MANY_SHORT", rng.choice([1, 5]))
        patch.setattr(costs, "CHEAP", rng.choice([1.15, 2, 4]))
        if rng.random() < 0.4:
            patch.setattr(orders, "_price", free_shift_and_add)
        patch.setattr(steps, "FEW_SUMS", 10 * (seed % 2))
        patch.setattr(reverse_mode, "SPARSER", 8 * (seed % 3))
        patch.setattr(packed_rows, "SMALL_PRODUCT", 150 * (seed // 2 % 2))
        yield


def check_counts(seed):
    problem, most = random_problem(Random(seed), most_decks=500)
    expected = rows(problem, legal_decks(problem, most))
    assert engine.breakdown(problem) == expected
    for attempt in range(3):
        with whimsical(3 * seed + attempt):
            assert engine.breakdown(problem) == expected
            assert engine.count(problem) == sum(expected.values())


def check_walks(seed):
    problem, most = random_problem(Random(seed), most_decks=250, weighted=False)
    decks = legal_decks(problem, most)
    with whimsical(seed):
        walk, usage = engine.Walk(problem), engine.usage(problem)
    listed = [walk.deck(index) for index in range(walk.count)]
    assert sorted(sorted(d.items()) for d in listed) == sorted(sorted(d.items()) for d in decks)
    assert [walk.index(deck) for deck in listed] == list(range(len(decks)))
    for deck in legal_decks(replace(problem, rules=()), most)[::7]:
        if deck not in decks:
            with pytest.raises(InputError):
                walk.index(deck)
    played = [[sum(deck.get((c, 0), ())) for deck in decks] for c in range(len(problem.classes))]
    assert usage.count == len(decks)
    assert list(usage.holding) == [sum(map(bool, copies)) for copies in played]
    assert list(usage.copies) == [sum(copies) for copies in played]
    caps = engine.copy_bounds(problem)
    assert all(max(copies, default=0) <= cap for copies, cap in zip(played, caps, strict=True))


def check_estimates(seed):
    """On problems past enumeration: plans agree, and no polynomial is larger than estimated."""
    problem, _ = random_problem(Random(seed), most_decks=None, classes=8, kinds=5)
    if engine.describe(problem).work > 50_000:
        return
    plan = planned(problem)
    if plan is not None:
        for node, poly in PlanRun(plan._replace(keep=True)).values.items():
            assert len(poly.terms) <= node.terms * 1.001
            assert max(poly.terms.values(), default=0).bit_length() <= node.bits + 1
    if plan is not None and max(node.terms for node in in_order(plan.root)) < 300:
        expected = engine.breakdown(problem)
        with whimsical(seed):
            assert engine.breakdown(problem) == expected


CHECKS = [check_counts, check_walks, check_estimates]


@pytest.mark.parametrize("batch", range(4))
@pytest.mark.parametrize("check", CHECKS)
def test_random_problems(check, batch):
    for seed in range(50 * batch, 50 * batch + 50):
        check(seed)


def check_usage_of_whole_classes(seed):
    """Whether a class was made by recurrence. Its usage must be that of enumeration."""
    problem, most = random_problem(Random(seed), most_decks=250, weighted=False)
    problem = replace(problem, by=())
    with whimsical(seed):
        plan = planned(problem, keep=True, whole_classes=True)
        found = reverse_mode.reverse_mode(problem, Limits())[1]()
    assert uses_in(found) == uses_of(problem, most), seed
    return plan is not None and any(isinstance(node, SeriesNode) for node in in_order(plan.root))


def test_usage_divides_a_card_out_of_a_whole_class():
    assert sum(map(check_usage_of_whole_classes, range(150))) > 25


@pytest.mark.parametrize("keep", [False, True])
def test_random_costs_reach_every_kind_of_step(keep):
    seen = Counter()
    for seed in range(400):
        with whimsical(seed):
            plan = planned(random_problem(Random(seed), most_decks=500)[0], keep)
        for node in in_order(plan.root if plan else PlanNode({})):
            seen["slanted"] += getattr(node, "slant", None) is not None
            if dot := getattr(node, "dot", None):
                seen["grid dot" if dot.line is None else "line dot"] += 1
            else:
                seen[type(node).__name__] += 1
            if isinstance(node, ProductNode):
                seen["implied"] += bool(node.layout.implied)
                seen["keyed"] += 0 < len(node.layout.packed) < len(node.axes)
                seen["twins"] += bool(node.twins)
    kinds = ["CardNode", "ProductNode", "ShiftAddNode", "Elimination", "implied", "keyed", "twins"]
    kinds += [] if keep else ["SeriesNode", "PowerNode", "grid dot", "line dot", "slanted"]
    assert [kind for kind in kinds if seen[kind] < 2] == []


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        for check in CHECKS:
            try:
                check(seed)
            except Exception as error:
                print(f"{check.__name__}({seed}): {error!r}", flush=True)
    print("done")
