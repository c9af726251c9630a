"""Claims, and the slips behind them. Each slip's number is worked out here, apart from genfunc."""

import json
import time
from itertools import combinations, count, permutations, product
from math import comb, factorial, prod

import pytest
from hypothesis import given, settings

import genfunc as gf
from genfunc import engine, rules
from genfunc.checking.claim.variants import split_off, with_own_caps
from genfunc.cli import main
from genfunc.kernels.digits import with_separators
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")

CAPS = (6, 4, 4, 5, 5)
COSTS = (1, 2, 2, 3, 5)


def decks(caps=CAPS, size=14, least=(0,) * 5, budget=None):
    """The decks of five cards, by brute force."""
    for most in product(*map(range, least[:4], (cap + 1 for cap in caps[:4]))):
        deck = (*most, size - sum(most))
        cost = sum(copies * cost for copies, cost in zip(deck, COSTS, strict=True))
        if least[4] <= deck[4] <= caps[4] and (budget is None or cost <= budget):
            yield deck


def number(**slip):
    return sum(1 for _ in decks(**slip))


def kinds(claim, format=None, **options):
    result = gf.check(format, claim=claim, **(options or {} if format else PLAIN))
    assert not result.ok and not result.not_tried
    return {cause.kind for cause in result.causes}


PLAIN = {"caps": CAPS, "size": 14}
PRICED = gf.Format(
    cards=[
        gf.Card(name, min=least, max=cap, cost=cost)
        for name, least, cap, cost in zip("ABCDE", (2, 1, 0, 0, 0), CAPS, COSTS, strict=True)
    ],
    rules=["size = 14", "sum(cost) <= 40"],
)
RIGHT = {"least": (2, 1, 0, 0, 0), "budget": 40}


@pytest.mark.parametrize(
    ("claim", "kind"),
    [
        (3060, "caps-ignored"),
        (number(caps=(14, 4, 4, 5, 5)), "caps-ignored"),
        (310, "stopped-early"),
        (575 + 715, "term-missed"),
        (575 - 70, "term-missed"),
        (575 - 4 * 35, "term-missed"),
        (3060 + 265, "term-missed"),
        (number(size=15), "off-by-one"),
        (number(least=(1,) * 5), "off-by-one"),
        (number(caps=(5, 3, 3, 4, 4)), "off-by-one"),
        (number(caps=(7, 4, 4, 5, 5)), "off-by-one"),
        (number(caps=(6, 4, 3, 5, 5)), "off-by-one"),
        (7 * 5 * 5 * 6 * 6, "rule-ignored"),
        (comb(24, 14), "copies-told-apart"),
        (sum(factorial(14) // prod(map(factorial, deck)) for deck in decks()), "order-counted"),
        (575 * factorial(14), "order-counted"),
        (comb(24, 14) * factorial(14), "order-counted"),
    ],
)
def test_slips_in_a_plain_format(claim, kind):
    assert kind in kinds(claim)


def test_the_classic_pair_have_one_cause_each():
    assert (kinds(310), kinds(3060)) == ({"stopped-early"}, {"caps-ignored"})


def past(*cards):
    """The decks with no caps in which these cards pass their own."""
    least = [CAPS[at] + 1 if at in cards else low for at, low in enumerate(RIGHT["least"])]
    return number(caps=(14,) * 5, least=least, budget=40)


@pytest.mark.parametrize(
    ("claim", "kind"),
    [
        (number(budget=40), "minimums-ignored"),
        (number(caps=(8, 5, 4, 5, 5), **RIGHT), "minimums-ignored"),
        (number(least=RIGHT["least"]), "rule-ignored"),
        (number(least=RIGHT["least"], budget=39), "off-by-one"),
        (number(least=(1, 1, 0, 0, 0), budget=40), "off-by-one"),
        (number(caps=(14,) * 5, **RIGHT), "caps-ignored"),
        (number(caps=(14,) * 5, **RIGHT) - sum(map(past, range(5))), "stopped-early"),
        (number(**RIGHT) + past(3), "term-missed"),
        (number(**RIGHT) - past(1, 2), "term-missed"),
    ],
)
def test_slips_where_there_is_no_derivation(claim, kind):
    assert kind in kinds(claim, PRICED)


def test_slips_in_the_minimum_of_one_card_among_like_ones():
    format = gf.Format(cards=[gf.Card("A", kinds=5, min=2, max=5)], rules=["size = 14"])
    for least, kind in ((0, "minimums-ignored"), (1, "off-by-one"), (3, "off-by-one")):
        assert kind in kinds(number(caps=(5,) * 5, least=(least, 2, 2, 2, 2)), format)


def test_a_rule_on_one_card_need_not_have_been_taken_for_its_cap():
    format = gf.load(caps=CAPS, size=13, rules=["B <= 2"])
    broken = [
        sum(copies > cap for copies, cap in zip(deck, CAPS, strict=True))
        for deck in decks(caps=(14, 2, 14, 14, 14), size=13)
    ]
    assert "stopped-early" in kinds(len(broken) - sum(broken), format)


def test_slips_in_one_part_of_a_product():
    mercenaries = gf.load("summoner-wars/mercenaries", parameters={"boxes": 1})
    assert "stopped-early" in kinds(816 * (9_657_700 - 1_897_948), mercenaries)
    assert "caps-ignored" in kinds(816 * 9_657_700, mercenaries)
    assert "term-missed" in kinds(816 * (7_775_079 + 4 * 125_970), mercenaries)


def test_a_slip_is_made_for_every_pick():
    format = gf.Format(
        cards=[gf.Card("A", kinds=4, max=2)], rules=["size = level"], choices={"level": [3, 4]}
    )
    assert "caps-ignored" in kinds(comb(6, 3) + comb(7, 3), format)


def test_when_nothing_fits_it_says_so():
    result = gf.check(claim=576, **PLAIN)
    assert (result.causes, result.count, result.difference) == ((), 575, 1)
    assert "None of the classic slips gives it" in str(result)


def test_what_was_not_tried_is_named():
    result = gf.check(claim=10**9, max_work=30_000, **PLAIN)
    assert "off-by-one" in dict(result.not_tried) and "Not tried" in str(result)
    result = gf.check(claim=10**9, caps="3xany", size=4)
    assert "no cap" in dict(result.not_tried)["copies-told-apart"]


@pytest.mark.parametrize(
    "claim",
    [
        "5,267,694,456",
        "5 267 694 456",
        "5_267_694_456",
        "5.267.694.456",
        " 5267694456\n",
        "5.3e9",
        "5267694456.0",
    ],
)
def test_spellings_of_a_claim(claim):
    assert gf.check("summoner-wars/tundra-orcs", claim=claim).ok


def test_a_claim_of_thousands_of_digits():
    options = {"caps": "20000x1", "size": 10_000}
    assert gf.check(claim=with_separators(comb(20_000, 10_000)), **options).ok
    result = gf.check(claim=2**20_000, **options)
    assert "rule-ignored" in dict(result.causes) and len(repr(result)) < 3000


@pytest.mark.parametrize("claim", ["", "many", "-5", -5, 5.5, True, "3.060", "1,23", "50%", "1/2"])
def test_what_is_no_claim(claim):
    with pytest.raises(gf.InputError, match="--claim takes"):
        gf.check(claim=claim, **PLAIN)


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("10^12", 10**12),
        ("C(1200, 40)", comb(1200, 40)),
        ("=COMBIN(52,5)", comb(52, 5)),
        (r"$\binom{18}{4} - 2750 + 265$", 575),
        ("[x^3] (1 + x)^6", 20),
        ("52 choose 5", comb(52, 5)),
    ],
)
def test_a_claim_may_be_a_formula(claim, value):
    assert gf.check(claim=claim, max_work=10**4, **PLAIN).claim == value


def test_a_huge_formula_is_refused():
    with pytest.raises(gf.LimitError, match="too large"):
        gf.check(claim="9^9^9", **PLAIN)


def test_six_cards_with_every_suit():
    options = {"caps": "4x13", "size": 6, "rule": "each(all) >= 1", "physical": True}
    assert gf.check(claim="8,682,544", **options).ok
    result = gf.check(claim="32,216,808", **options)
    assert (result.count, dict(result.causes).keys()) == (8_682_544, {"minimums-chosen-first"})


HAND = {"caps": [2, 3, 4], "size": 4, "rule": "A >= 1"}
PHYSICAL = [hand for hand in combinations("AABBBCCCC", 4) if "A" in hand]
SEQUENCES = {order for hand in PHYSICAL for order in permutations(hand)}


@pytest.mark.parametrize(
    ("options", "right", "claim", "kind"),
    [
        (["physical"], len(PHYSICAL), len(set(PHYSICAL)), "copies-not-told-apart"),
        (["physical"], len(PHYSICAL), 24 * len(PHYSICAL), "order-counted"),
        (["physical"], len(PHYSICAL), comb(9, 4), "rule-ignored"),
        (["physical"], len(PHYSICAL), 2 * comb(8, 3), "minimums-chosen-first"),
        (["ordered"], len(SEQUENCES), len(set(PHYSICAL)), "order-ignored"),
        (["ordered"], len(SEQUENCES), 24 * len(PHYSICAL), "copies-told-apart"),
        (["physical", "ordered"], 24 * len(PHYSICAL), len(PHYSICAL), "order-ignored"),
    ],
)
def test_slips_under_other_weightings(options, right, claim, kind):
    result = gf.check(claim=claim, **dict.fromkeys(options, True), **HAND)
    assert result.count == right and kind in dict(result.causes)


def test_command(capsys):
    arguments = ["check", "--caps", "6,4,4,5,5", "--size", "14", "--json", "--claim"]
    assert main([*arguments, "310"]) == 1
    data = json.loads(capsys.readouterr().out)
    assert (data["ok"], data["count"], data["causes"][0]["kind"]) == (False, "575", "stopped-early")
    assert main([*arguments, "575"]) == 0
    assert main([*arguments, "C(24, 14)", "--physical"]) == 0


@settings(max_examples=25)
@given(formats(most_decks=100))
def test_any_format_takes_a_claim_and_reposing_it_changes_nothing(sample):
    assert gf.check(sample.format, claim=sample.count).ok
    assert gf.check(sample.format, claim=sample.count + 1, max_work=10**6).count == sample.count
    for case in rules.cases(sample.format):
        problem = with_own_caps(case.problem)
        for group, card in enumerate(case.problem.classes):
            problem = split_off(problem, group) if card.kinds > 1 else problem
        assert engine.count(problem) == engine.count(case.problem)


def test_a_long_rule_counts_against_the_search():
    rule = "A or B and (" * 49 + "C" + ")" * 49
    result = gf.check(caps="2,2,2,2", size=3, rules=[rule], claim=1, max_work=3 * 10**7)
    assert "off-by-one" in {each.kind for each in result.not_tried}


def test_the_search_does_not_read_the_clock(monkeypatch):
    expected = gf.check(claim=310, **PLAIN)
    hours = count(step=3600)
    for clock in ("thread_time", "process_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    assert gf.check(claim=310, **PLAIN) == expected


def test_long_plans_count_against_the_search(monkeypatch):
    describe = engine.describe

    def with_many_steps(problem, limits):
        plan = describe(problem, limits)
        return plan._replace(steps=plan.steps * 2000)

    monkeypatch.setattr(engine, "describe", with_many_steps)
    assert "off-by-one" in dict(gf.check(claim=576, **PLAIN).not_tried)


def test_html_lists_the_causes_and_escapes_them():
    html = gf.check(caps=[2, 3], rules=["size <= 4"], claim=12).to_html()
    assert "<li><b>rule-ignored</b>: the rule `size &lt;= 4` is left out</li>" in html
