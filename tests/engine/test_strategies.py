"""The choice among strategies, with stand-ins whose costs each test sets."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import genfunc as gf
from genfunc import engine, rules
from genfunc.engine import elimination, linear, signed_sums, solve
from genfunc.engine.plan import orders
from genfunc.engine.strategy import Offer, PlanStep, Strategy, best_offer
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.problem import types as p
from tests.engine.problems import legal_decks, random_problem, rows

TEN_DECKS = p.Problem(("deck",), (p.CardClass(kinds=1, max=9),), ())
ELIMINATION = Strategy(elimination.offer)


def answering(answer, work, memory=0, least_work=0):
    """A strategy whose count tells that it was the one to run."""
    step = PlanStep(f"says {answer}", (), 1, memory)
    offer = Offer(work, memory, lambda: (step,), lambda: {(): answer}, lambda what: f"Its {what}.")
    return Strategy(lambda problem, limits: offer, lambda problem: least_work)


def giving_up(problem, limits):
    raise LimitError("Too tangled.")


@pytest.fixture
def use(monkeypatch):
    return lambda *strategies: monkeypatch.setattr(solve, "STRATEGIES", strategies)


def test_the_least_work_is_run_and_described_and_a_tie_goes_to_the_first(use):
    use(answering(1, work=50), answering(2, work=20, memory=7), answering(3, work=20))
    assert engine.count(TEN_DECKS) == 2
    assert engine.describe(TEN_DECKS) == ((("says 2", (), 1, 7),), 7, 20)


def test_an_offer_that_fits_beats_a_quicker_one_that_does_not(use):
    use(answering(1, work=5, memory=2000), answering(2, work=90, least_work=80))
    assert engine.count(TEN_DECKS, Limits(memory=1000)) == 2
    assert engine.describe(TEN_DECKS, Limits(memory=1000)).work == 90
    assert engine.count(TEN_DECKS) == 1


def test_if_none_fits_the_least_work_is_refused_but_still_described(use):
    use(answering(1, work=900), answering(2, work=500))
    with pytest.raises(LimitError, match=r"(?s)5.0 × 10\^2 units.*Its work.*--max-work"):
        engine.count(TEN_DECKS, Limits(work=100))
    assert engine.describe(TEN_DECKS, Limits(work=100)).work == 500


def test_a_light_problem_does_not_ask_a_heavy_strategy(use):
    use(ELIMINATION, Strategy(lambda *_: pytest.fail("It was asked."), lambda problem: 100_000))
    assert engine.count(TEN_DECKS) == 10


def test_declining_or_giving_up_leaves_the_problem_to_the_others(use):
    declining = Strategy(lambda problem, limits: None)
    use(declining, Strategy(giving_up), ELIMINATION, declining)
    assert engine.count(TEN_DECKS) == 10
    use(declining, Strategy(giving_up))
    with pytest.raises(LimitError, match="Too tangled"):
        engine.count(TEN_DECKS)
    use(declining)
    with pytest.raises(LimitError, match="No way to count"):
        engine.count(TEN_DECKS)


def by_complement(problem, limits):
    """All decks that pass the other rules, less those that fail the last."""
    *others, last = problem.rules
    failing = p.Rule(last.text, p.Not(last.condition))
    every, failed = (
        best_offer([ELIMINATION], replace(problem, rules=tuple(rules)), limits)
        for rules in (others, [*others, failing])
    )
    return every._replace(
        work=every.work + failed.work,
        memory=max(every.memory, failed.memory),
        run=lambda: {(): sum(every.run().values()) - sum(failed.run().values())},
    )


def test_a_forced_strategy_can_be_built_from_offers_for_other_problems(use):
    use(Strategy(by_complement))
    tried = 0
    for seed in range(40):
        problem, most = random_problem(Random(seed), most_decks=200)
        if problem.rules and all(cards.max is not None for cards in problem.classes):
            assert engine.count(problem) == sum(rows(problem, legal_decks(problem, most)).values())
            tried += 1
    assert tried >= 10


@pytest.fixture
def long_sum(monkeypatch, use):
    """A problem with many terms that are taken as slow to plan, and the terms that get planned."""
    cards = [gf.Card(f"C{n}", max=1, cost=n % 10) for n in range(20)]
    (case,) = rules.cases(gf.Format(cards, ["size = 4", "values(cost) <= 3"]))
    planned, offer = [], linear.offer
    monkeypatch.setattr(linear, "offer", lambda *given: planned.append(given) or offer(*given))
    monkeypatch.setattr(signed_sums, "PLANNING", 0)
    use(solve.SIGNED_SUMS)
    return case.problem, planned


def test_a_sum_far_past_the_limit_is_refused_from_a_sample_of_its_terms(long_sum):
    problem, planned = long_sum
    work = engine.describe(problem).work
    planned.clear()
    with pytest.raises(LimitError, match="units of work"):
        engine.count(problem, Limits(work=work // 5))
    assert len(planned) == signed_sums.SAMPLED_TERMS
    assert engine.describe(problem, Limits(work=work // 5)).work == work


def test_a_sum_that_just_fits_is_counted_whatever_its_forecast(long_sum):
    problem, _ = long_sum
    hands = combinations(range(20), 4)
    expected = sum(len({n % 10 for n in hand}) <= 3 for hand in hands)
    assert engine.count(problem, Limits(work=engine.describe(problem).work)) == expected


def test_elimination_gives_up_once_its_steps_together_pass_the_limit(monkeypatch):
    cards = [gf.Card(f"C{n}", kinds=n + 1, max=2, cost=n % 30, rare=n // 30) for n in range(90)]
    texts = ["size = 40", "each(all, by = cost) <= 5", "sum(rare) <= 30"]
    (case,) = rules.cases(gf.Format(cards, texts))
    products, combined = [], orders.combined
    monkeypatch.setattr(orders, "combined", lambda *a: products.append(a) or combined(*a))
    work = elimination.offer(case.problem, Limits()).work
    whole = len(products)
    assert elimination.offer(case.problem, Limits(work=work)).work == work
    products.clear()
    with pytest.raises(LimitError, match="A part of this count"):
        elimination.offer(case.problem, Limits(work=work // 20))
    assert len(products) < whole - 10
