"""What keeps thousands of picks quick to compile, and the memory that a large pool takes."""

import json
import operator
import tracemalloc
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

import genfunc as gf
from genfunc import errors, rules
from genfunc.rules import compile as compiling
from genfunc.rules import memo, picks, ranking, refinement
from tests.benchmarks.realistic import POOLS

COSTS, COLORS = [1, 1, 2, 2, 3, 3, 1], "rbrbrbr"
CARDS = [gf.Card(f"C{n}", max=1, cost=COSTS[n], color=COLORS[n]) for n in range(7)]


@pytest.mark.parametrize(
    ("rule", "meaning", "times"),
    [
        ("sum(cost) <= 6", lambda lead, deck: sum(COSTS[n] for n in deck) <= 6, 1),
        (
            "count(cost <= leader.cost) >= 2",
            lambda lead, deck: sum(COSTS[n] <= COSTS[lead] for n in deck) >= 2,
            3,
        ),
        (
            "picked(leader, color = r) <= count(cost = 3)",
            lambda lead, deck: COLORS[lead] == "b" or any(COSTS[n] == 3 for n in deck),
            2,
        ),
        (
            "leader.color = r implies sum(cost) <= 4 + leader.cost",
            lambda lead, deck: (
                COLORS[lead] == "b" or sum(COSTS[n] for n in deck) <= 4 + COSTS[lead]
            ),
            7,  # What it reads depends on the colour, which changes with each leader.
        ),
    ],
)
def test_picks_share_a_rule_that_reads_the_same_of_them(rule, meaning, times, monkeypatch):
    texts, compile_text = [], memo.compile_text
    monkeypatch.setattr(
        memo, "compile_text", lambda *a: texts.append(a[1].text) or compile_text(*a)
    )
    # The last rule tells all the leaders apart.
    written = ["size = 3", "only(not leader)", rule, "leader.place >= 0"]
    cards = [gf.Card(c.name, max=1, place=n, **c.attributes) for n, c in enumerate(CARDS)]
    format = gf.Format(cards, written, choices={"leader": {"from": "all"}})
    rules.cases(format)
    assert texts.count(rule) == times
    decks = [(lead, deck) for lead in range(7) for deck in combinations({*range(7)} - {lead}, 3)]
    assert gf.count(format) == sum(meaning(*each) for each in decks)


@pytest.mark.parametrize("seed", range(4))
def test_comparisons_with_a_picked_number_agree_with_a_scan(seed, monkeypatch):
    monkeypatch.setattr(ranking, "_STRIDES", 3)
    rng = Random(seed)
    costs = [rng.choice([None, -1, 0, Fraction(1, 2), 1, 2, 2, 5]) for _ in range(30)]
    cards = [
        gf.Card(f"C{n}", max=1, **({} if cost is None else {"cost": cost}))
        for n, cost in enumerate(costs)
    ]
    tests = {
        "cost < n": operator.lt,
        "cost <= n": operator.le,
        "n < cost": operator.gt,
        "cost >= n": operator.ge,
        "cost in n..2": lambda cost, n: n <= cost <= 2,
        "cost in 0..n": lambda cost, n: 0 <= cost <= n,
        "cost % 2 < n": lambda cost, n: cost % 2 < n,
    }
    for text, test in tests.items():
        format = gf.Format(cards, ["size = 1", f"only({text})"], choices={"n": range(-2, 7)})
        passing = {n: sum(c is not None and test(c, n) for c in costs) for n in range(-2, 7)}
        with errors.silenced():
            assert dict(gf.count_by(format, "n")) == {n: k for n, k in passing.items() if k}


def test_too_many_picks_are_refused_without_compiling_up_to_the_limit(monkeypatch):
    cards = [gf.Card(f"C{n}", max=1, price=n, color=n % 6) for n in range(36)]
    texts = ["size = 1", "only(color in heroes.color and not heroes)", "sum(price) <= 20"]
    format = gf.Format(cards, texts, choices={"heroes": {"from": "all", "pick": 2}})
    monkeypatch.setattr(refinement, "LOOK_AFTER", 20)
    monkeypatch.setattr(picks, "MAX_INSTANCES", 36 * 35 // 2)
    assert sum(len(case.blocks) for case in rules.cases(format)) == picks.MAX_INSTANCES
    made, instance = [], compiling.Instance
    monkeypatch.setattr(compiling, "Instance", lambda *a: made.append(a) or instance(*a))
    monkeypatch.setattr(picks, "MAX_INSTANCES", picks.MAX_INSTANCES - 1)
    with pytest.raises(gf.LimitError, match="more than the limit of 629"):
        rules.cases(format)
    assert len(made) < 100


def large_pool(*texts):
    cards = [
        {**card, "text": f"When card {n} enters, draw a card and " * 6}
        for n, card in enumerate(POOLS["magic-2000"]())
    ]
    return gf.load(pool=gf.Content(json.dumps(cards), "pool.json"), rules=["size = 9", *texts])


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["each(not basic) <= 1"],
        ["count(text has draw) >= 1"],
        ['count(name = "Card 7") = 1'],
        ["values(mv) <= 3", "each(all, by = type) <= 3"],
        ["sum(price) <= 90", "sum(tix) <= 90"],
        [f"count(price >= {n}) <= 8" for n in range(20)],
    ],
)
def test_the_estimate_of_the_indexes_is_at_least_their_memory_and_not_far_above(texts):
    rules.cases(large_pool(*texts))  # Late imports and caches of words are no part of the indexes.
    format = large_pool(*texts)
    tracemalloc.start()
    try:
        (case,) = rules.cases(format)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= case.inventory.index_bytes <= 2.5 * peak


def test_the_limit_on_memory_covers_the_indexes():
    format = large_pool("each(not basic) <= 1")
    (case,) = rules.cases(format)
    need = gf.engine.describe(case.problem).memory + case.inventory.index_bytes
    assert gf.count(format, max_memory=need) > 0
    with pytest.raises(gf.LimitError, match="--max-memory"):
        gf.count(format, max_memory=need - 1)
    assert gf.explain(format, plan=True).memory == need


@pytest.mark.parametrize("question", [gf.sample, gf.usage, gf.decks])
def test_the_other_questions_are_charged_for_the_indexes_too(question):
    format = large_pool("each(not basic) <= 1")
    (case,) = rules.cases(format)
    with pytest.raises(gf.LimitError, match="--max-memory"):
        question(format, max_memory=case.inventory.index_bytes)
    assert next(iter(question(format, max_memory=10 * case.inventory.index_bytes)))
