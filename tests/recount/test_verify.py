"""The second count, against the brute-force oracle."""

import json

import pytest
from hypothesis import given, settings

import genfunc as gf
from genfunc import engine, rules
from genfunc.cli import main
from genfunc.errors import Disagreement
from genfunc.limits import Limits
from genfunc.problem.types import Weighting
from genfunc.recount.modular import MODULUS, PRIMES, StepBudget, TooLargeToRecount
from genfunc.recount.verify import recount, verify
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")

WEIGHTINGS = {
    (False, False): Weighting.DECKS,
    (True, False): Weighting.PHYSICAL,
    (False, True): Weighting.ORDERED,
    (True, True): Weighting.ORDERED_PHYSICAL,
}


def recounted(sample, most_enumerated):
    cases = rules.cases(sample.format, sample.by, WEIGHTINGS[sample.physical, sample.ordered])
    problems = list(dict.fromkeys(case.problem for case in cases))
    _, answers = recount(problems, StepBudget(10**8), most_enumerated)
    rows = {}
    for case in cases:
        for values, count in answers[case.problem].items():
            key = case.key(values)
            rows[key] = rows.get(key, 0) + case.weight * count
    return {key: count for key, count in rows.items() if count}


@pytest.mark.parametrize("most_enumerated", [-1, 2000], ids=["recurrence", "enumeration"])
@settings(max_examples=60)
@given(sample=formats(weighted=True, most_decks=100))
def test_both_methods_agree_with_the_oracle(most_enumerated, sample):
    assert recounted(sample, most_enumerated) == sample.rows


def test_the_moduli_are_prime():
    from sympy import isprime

    assert all(map(isprime, PRIMES))


def test_it_says_which_method_it_used():
    small = verify(gf.load(caps=[6, 4, 4, 5, 5], size=14), 575)
    assert (small.ok, small.method) == (True, "enumeration")
    large = verify(gf.load("summoner-wars/tundra-orcs"), 5_267_694_456)
    assert (large.ok, large.method) == (True, "modular recurrence")


def test_it_uses_nothing_of_the_engine(monkeypatch):
    format = gf.load(caps="1913x4,5xany", size=60)
    count = gf.count(format)
    for name in ("count", "breakdown", "describe", "copy_bounds"):
        monkeypatch.delattr(engine, name)
    assert count > MODULUS and verify(format, count).ok


@pytest.mark.parametrize("caps", ["3,3,3", "300x3"])
def test_a_wrong_count_or_row_disagrees(caps):
    format = gf.load(caps=caps, size=5)
    result = verify(format, gf.count(format) + 1)
    assert (result.status, result.ok) == ("disagrees", False)
    with pytest.raises(Disagreement, match="DISAGREE"):
        result.require()
    rows = {row.key: row.values[0] for row in gf.count_by(format, "distinct(all)").rows}
    assert verify(format, rows, ["distinct(all)"]).ok
    rows[(2,)], rows[(3,)] = rows[(2,)] + 1, rows[(3,)] - 1
    assert verify(format, rows, ["distinct(all)"]).status == "disagrees"
    assert verify(format, {}, ["distinct(all)"]).status == "disagrees"


@pytest.mark.parametrize(("caps", "size"), [("300000x4", 100_000), ("3xany", 10**9)])
def test_too_large_is_no_pass(caps, size):
    result = verify(gf.load(caps=caps, size=size), 0, limits=Limits(work=10**6))
    assert (result.status, result.ok, result.method) == ("too-large", False, None)
    assert "NOT verified" in result.text


@pytest.mark.parametrize("caps", ["30000x4,50x1,12xany", "700x3,900x7"])
def test_a_long_deck_under_one_rule_is_verified(caps):
    format = gf.load(caps=caps, size=3000)
    count, limits = gf.count(format), Limits(work=10**7)
    assert verify(format, count, limits=limits).ok
    assert verify(format, count + 1, limits=limits).status == "disagrees"


@pytest.mark.parametrize("weighting", WEIGHTINGS.items())
@pytest.mark.parametrize("rule", ["sum(cost) in 40..45", "size >= 30", "size = 25"])
def test_one_mark_with_minimums_gaps_and_weights(rule, weighting):
    (physical, ordered), weighting = weighting
    cards = [
        gf.Card("a", kinds=9, min=1, max=4, cost=2),
        gf.Card("b", kinds=7, max=4, cost=3),
        gf.Card("c", kinds=3, max=2, cost=0),
    ]
    format = gf.Format(cards=cards, rules=[rule, "each(b) in (0, 1, 4)"])
    count = gf.count(format, physical=physical, ordered=ordered)
    assert count and verify(format, count, weighting=weighting).ok


def test_a_hopeless_recount_stops_with_most_of_its_budget_left():
    cards = [gf.Card(f"c{i}", max=4, price=7 * i + 1) for i in range(200)]
    (case,) = rules.cases(gf.Format(cards=cards, rules=["size = 20", "sum(price) <= 2500"]))
    budget = StepBudget(5 * 10**6)
    with pytest.raises(TooLargeToRecount):
        recount([case.problem], budget)
    assert budget.steps > 5 * 10**6 // 2


def test_a_disagreement_fails_the_command(monkeypatch, capsys):
    arguments = ["count", "--caps", "6,4,4,5,5", "--size", "14", "--verify"]
    assert main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verify"]["method"] == "enumeration"
    monkeypatch.setattr(engine, "count", lambda problem, limits: 576)
    assert main(arguments) == 1
    assert "DISAGREE" in "".join(capsys.readouterr())
