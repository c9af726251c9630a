"""`--estimate` as a user meets it: its results, its options, its refusals, and the offer of it."""

import json
from fractions import Fraction

import pytest

import genfunc as gf
from genfunc.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.GenfuncNote")

CARDS = [
    {"name": f"Card {i} of", "kinds": 9, "max": 2, "cents": 7 + i**3 * 3, "tix": 397 * i * i % 1009}
    for i in range(12)
]
RULES = ["size = 30", "sum(cents) <= 21000", "sum(tix) <= 19000"]
HARD = gf.Format([gf.Card(**card) for card in CARDS], RULES)
NEEDLE = ["sum(cents) = 20010", "sum(tix) = 14013"]
SMALL = {"max_work": 20_000_000}
CRAMPED = {"max_memory": "250MB"}
"""Too little for exact sampling by rejection, which otherwise reaches HARD."""


@pytest.fixture
def run(tmp_path, capsys):
    def line(card):
        return "{" + ", ".join(f"{key} = {value!r}" for key, value in card.items()) + "}"

    path = tmp_path / "hard.toml"
    path.write_text(f"rules = {RULES}\ncards = [{', '.join(map(line, CARDS))}]\n")
    return lambda command, *more: (main([command, str(path), *more]), *capsys.readouterr())


def test_json_has_an_interval_and_no_count(run):
    status, out, _ = run("count", "--estimate", "--precision", "3%", "--seed", "7", "--json")
    found = json.loads(out)
    assert (status, set(found)) == (0, {"estimate", "low", "high", "interval", "seed"})
    low, middle, high = (Fraction(found[key]) for key in ("low", "estimate", "high"))
    assert middle * Fraction("0.97") <= low < middle < high <= middle * Fraction("1.03")
    result = gf.estimate(HARD, precision=0.03, seed=7)
    assert (result.low, result.estimate, result.high) == (low, middle, high)
    assert found["interval"] == result.interval == "99.9% confidence"


def test_text_html_and_csv_say_that_it_is_approximate(run):
    result = gf.count(HARD, estimate=True, precision="10%", seed="<b>")
    assert "approximate" in result.to_text()
    assert "approximate" in result.to_html() and "<b>" not in result.to_html()
    _, out, _ = run("count", "--estimate", "--precision", "10%", "--csv")
    assert out.startswith("estimate,low,high,interval\n")


def test_the_seed_decides_the_answer():
    first, again, other = (gf.estimate(HARD, precision="5%", seed=seed) for seed in (1, "1", 2))
    assert first == again and first.estimate != other.estimate
    unseeded = gf.estimate(HARD, precision="5%")
    assert gf.estimate(HARD, precision="5%", seed=unseeded.seed) == unseeded


def test_quick_questions_are_answered_exactly():
    assert gf.estimate(caps="900x2", size=30).as_json()["low"] == str(
        gf.count(caps="900x2", size=30)
    )
    half = Fraction(1, 2)
    table = gf.usage(caps=[2, 1], size=2, estimate=True)
    assert table.row("B") == {"share": half, "mean": half, "low": half, "high": half}
    assert table.as_json()["interval"] == "exact"
    options = {"caps": "9x4", "size": 20, "n": 3, "seed": 1}
    assert gf.sample(**options, estimate=True) == gf.sample(**options)


def test_a_sweep_has_a_row_for_each_setting():
    format = gf.Format(HARD.cards, [*RULES[:2], "sum(tix) <= tickets"], parameters={"tickets": 0})
    table = gf.estimate(format, parameters={"tickets": [-1, 12000, 19000]}, precision="5%", seed=1)
    assert [row.note for row in table.rows] == ["exact", "99.9% confidence", "99.9% confidence"]
    assert table[-1] == 0 < table.row(12000)["high"] < table.row(19000)["low"]


def test_samples_are_legal_and_say_what_is_approximate():
    with pytest.warns(gf.GenfuncNote, match="approximate"):
        decks = gf.sample(HARD, 20, seed=1, estimate=True, **CRAMPED)
    assert len(set(decks)) == 20 and all(gf.validate(HARD, deck) for deck in decks)
    assert "floating point" in decks.as_json()["approximate"]
    assert decks == gf.sample(HARD, 20, seed=1, estimate=True, **CRAMPED)
    assert gf.sample(HARD, 0, estimate=True) == ()


def test_usage_has_intervals_and_no_count(run):
    _, out, _ = run("usage", "--estimate", "--precision", "5%", "--json")
    found = json.loads(out)
    assert "count" not in found and found["interval"] == "99.9% confidence"
    for row in found["rows"]:
        low, share, high = (Fraction(row[key]) for key in ("low", "share", "high"))
        assert share - Fraction(1, 20) <= low <= share <= high <= share + Fraction(1, 20)


@pytest.mark.parametrize("question", [gf.count, gf.sample, gf.usage])
def test_a_refusal_offers_an_estimate_only_where_there_is_one(question):
    def refusal(*rules, **limits):
        with pytest.raises(gf.LimitError) as caught:
            question(HARD, rules=rules, **SMALL | CRAMPED | limits)
        return caught.value.can_estimate, "--estimate" in str(caught.value)

    assert refusal() == (True, True)
    assert refusal("distinct(all) >= 20") == (False, False)
    assert refusal(*NEEDLE) == (False, False)
    assert refusal(max_work=10) == (False, True)


def test_a_breakdown_is_offered_no_estimate():
    with pytest.raises(gf.LimitError) as caught:
        gf.count_by(HARD, "sum(tix)", **SMALL)
    assert not caught.value.can_estimate


@pytest.mark.parametrize(
    "rule", ["distinct(all) >= 2", "A >= 1 or B >= 2", "A % 2 = 0", "separate(A, A or B)"]
)
def test_a_rule_that_is_not_covered_is_named(rule):
    with pytest.raises(gf.LimitError, match="does not cover") as caught:
        gf.estimate(caps=[3, 3], rules=[rule])
    assert rule in str(caught.value)


def test_rules_that_trials_never_pass_give_no_number():
    with pytest.raises(gf.LimitError, match="cannot vouch"):
        gf.estimate(HARD, rules=NEEDLE, **SMALL)


def test_no_deck_and_endless_decks():
    result = gf.estimate(HARD, rules=["sum(cents) <= 200"])
    assert (result.high, result.interval) == (0, "exact")
    with pytest.raises(gf.InputError, match="no legal deck"):
        gf.sample(HARD, rules=["sum(cents) <= 200"], estimate=True)
    with pytest.raises(gf.UnboundedError):
        gf.estimate(caps="3xany")


def test_work_past_the_limit_is_refused_or_noted():
    with pytest.raises(gf.LimitError, match="which gives about"):
        gf.estimate(HARD, precision="0.001%")
    with pytest.raises(gf.LimitError, match="Lower -n"):
        gf.sample(HARD, 10**6, estimate=True, max_work=10**6)
    with pytest.raises(gf.LimitError, match="memory"):
        gf.estimate(HARD, max_memory="100kB")
    with pytest.warns(gf.GenfuncNote, match="stopped at"):
        assert gf.estimate(HARD, max_work=500_000, seed=1).precision > 0.01


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seed", "1"], "Add --estimate"),
        (["--precision", "1%"], "Add --estimate"),
        (["--estimate", "--precision", "2"], "such as 1%"),
        (["--estimate", "--precision", "0%"], "such as 1%"),
        (["--estimate", "--precision", "nan"], "such as 1%"),
        (["--estimate", "--by", "size"], "--by"),
        (["--estimate", "--verify"], "--verify"),
    ],
)
def test_bad_options(run, arguments, message):
    status, out, err = run("count", *arguments)
    assert (status, out) == (2, "") and message in err
