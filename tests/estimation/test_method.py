"""The trials agree with brute force and with exact counts, on formats that are forced onto them."""

import random
from collections import Counter
from dataclasses import replace
from math import comb

import numpy as np
import pytest

import genfunc as gf
from genfunc.deckspace.approximate.sample import sample_by_trials
from genfunc.deckspace.approximate.usage import usage_by_trials
from genfunc.estimation.arrays import problem_arrays
from genfunc.estimation.confidence import RunningMean, share_intervals
from genfunc.estimation.effort import Effort
from genfunc.estimation.proposal import Proposal
from genfunc.estimation.tilt import saddle_point
from genfunc.estimation.zoning import SplitProposal
from genfunc.limits import Limits
from genfunc.problem.linear import linear_form
from genfunc.problem.types import Weighting
from tests.engine import problems
from tests.estimation.formats import by_trials, chi_square, coverage, mixture_of

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.GenfuncNote", "error::RuntimeWarning")

CARDS = [
    gf.Card("Fox", kinds=3, max=2, cost=1, tags=["wild"]),
    gf.Card("Owl", max=3, cost=3, tags=["wild", "flier"]),
    gf.Card("Bee", kinds=2, max=1, cost=2, tags=["flier"]),
    gf.Card("Ant", min=1, cost=0),
]
SMALL = {
    "budget": gf.Format(CARDS, ["size in 5..6", "sum(cost) <= 7", "wild >= 2", "flier >= 1"]),
    "zones": gf.Format(CARDS, ["main = 3", "side = 1", "sum(cost) <= 4"], zones=["main", "side"]),
    "choice": gf.Format(
        CARDS,
        ["size = 4", "only(name != leader.name)", "sum(cost) + leader.cost <= 6"],
        choices={"leader": {"from": "wild"}},
    ),
}


def linear_problems(number):
    """Tiny problems with linear rules, each with its count by brute force."""
    rng = random.Random(5)
    while number:
        problem, most = problems.random_problem(rng, most_decks=300, weighted=False)
        if not linear_form(problem).others:
            number -= 1
            yield replace(problem, by=()), len(problems.legal_decks(problem, most))


def test_both_proposals_agree_with_brute_force():
    generator, tried = np.random.default_rng(1), Counter()
    for problem, count in linear_problems(200):
        arrays, effort = problem_arrays(problem), Effort(Limits())
        if arrays is None:
            assert count == 0
            continue
        tilt = saddle_point(arrays)
        assert count <= np.exp(tilt.log_bound)
        proposals = [Proposal(arrays, tilt, effort)]
        if len(problem.zones) > 1:
            proposals.append(SplitProposal(arrays, effort))
        for proposal in proposals:
            ceiling = np.exp(proposal.log_ceiling)
            weights = proposal.weights(3000, generator) if ceiling else np.zeros(1)
            assert weights.min() >= 0 and weights.max() <= 1
            # A weight from 0 to 1 has a variance of at most its mean.
            error = 5 * np.sqrt(count * ceiling / len(weights))
            assert abs(ceiling * weights.mean() - count) <= error + 1e-9
            tried[type(proposal)] += count > 1
    assert min(tried[Proposal], tried[SplitProposal]) > 20


def test_intervals_hold_the_exact_counts_of_random_formats():
    found = coverage(range(50, 100), 0.1, Limits())
    assert found["missed"] == 0 and found["99.9% confidence"] > 30 and found["bound"] > 2


@pytest.mark.parametrize("name", SMALL)
def test_samples_pass_a_chi_square_test(name):
    every = list(gf.decks(SMALL[name]))
    decks = sample_by_trials(mixture_of(SMALL[name]), 25 * len(every), "1")
    assert len(every) > 40 and abs(chi_square(decks, every)) < 3.5


@pytest.mark.parametrize("name", SMALL)
def test_usage_agrees_with_the_exact_table(name):
    exact, found = gf.usage(SMALL[name]), usage_by_trials(mixture_of(SMALL[name]), "1", 0.02)
    assert list(found) == list(exact)
    for card in exact:
        row = found.row(card)
        assert row["low"] <= exact[card] <= row["high"] <= row["low"] + 0.041
        assert abs(row["mean"] - exact.row(card)["mean"]) < 0.06


@pytest.mark.parametrize("weighting", ["physical", "ordered", "ordered physical"])
def test_weightings(weighting):
    cards = [gf.Card("A", kinds=50, max=3, cost=2), gf.Card("B", kinds=9, max=4, cost=5)]
    format = gf.Format(cards, ["size = 20", "sum(cost) >= 70"])
    result = by_trials(format, 1, 0.05, Limits(), Weighting(weighting))
    count = gf.count(format, **dict.fromkeys(weighting.split(), True))
    assert result.low <= count <= result.high


def test_nested_rules_alone_give_a_tight_bound():
    result = by_trials(gf.load(caps="1000000000000x1", size=60))
    assert result.interval == "bound" and result.precision < 1e-6
    assert result.low <= comb(10**12, 60) <= result.high


def test_one_rare_card_can_hold_most_of_the_count():
    cards = [
        gf.Card("Cheap", kinds=5000, max=1, cost=1),
        gf.Card("Fair", kinds=100, max=1, cost=2),
        gf.Card("Dear", max=1, cost=10**9),
    ]
    result = by_trials(gf.Format(cards, ["size = 40", "sum(cost) >= 60"]))
    without = sum(comb(100, fair) * comb(5000, 40 - fair) for fair in range(20, 41))
    assert result.low <= comb(5100, 39) + without <= result.high


def test_the_last_few_decks_of_a_budget():
    cards = [gf.Card(f"Card{cost}", max=1, cost=cost) for cost in range(1, 201)]
    for spare, partitions in [(-1, 0), (0, 1), (3, 1 + 1 + 2 + 3)]:
        result = by_trials(gf.Format(cards, ["size = 50", f"sum(cost) <= {1275 + spare}"]))
        assert result.low == partitions == result.high


def test_a_confidence_sequence_is_not_fooled_by_rare_large_values():
    """Nearly all of the mean is in values that a run of this length usually misses."""
    generator, mean = np.random.default_rng(1), 1e-4 + 1e-6 * (1 - 1e-4)
    for _ in range(300):
        running = RunningMean()
        running.add(np.where(generator.random(5000) < 1e-4, 1, 1e-6), bet=0.5)
        _, low, high = running.interval()
        assert low <= mean <= high


@pytest.mark.parametrize("share", [0.001, 0.05, 0.5, 0.99])
def test_a_share_is_missed_no_more_often_than_claimed(share):
    lows, highs = share_intervals(np.arange(301) / 300, 300)
    missing = np.flatnonzero((lows > share) | (highs < share)).tolist()
    assert 0 < sum(comb(300, n) * share**n * (1 - share) ** (300 - n) for n in missing) <= 0.001
