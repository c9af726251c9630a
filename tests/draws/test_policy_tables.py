"""At sizes where tables need conditions, a player who follows one gets the stated chance."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod

import pytest

import genfunc as gf
from genfunc.draws import policy_table
from tests.draws import questions
from tests.draws.playing import Deal, less, owed

COPIES = {"Ant": 12, "Bee": 3, "Cat": 5, "Dog": 4}
DECK = tuple(sorted(Counter(COPIES | {"other": 16}).elements()))
EVENTS = {
    "small >= 3 and Cat and Dog": lambda n: n["Ant"] + n["Bee"] >= 3 and n["Cat"] and n["Dog"],
    "Ant in 2..3 and (Bee or Cat >= 2)": lambda n: (
        2 <= n["Ant"] <= 3 and (n["Bee"] or n["Cat"] > 1)
    ),
    "sum(cost) in 7..9": lambda n: 7 <= n["Ant"] + n["Bee"] + 2 * n["Cat"] + 3 * n["Dog"] <= 9,
}


@cache
def drawn(deck, size):
    copies = Counter(deck)
    picks = combinations_with_replacement(sorted(copies), size)
    ways = {pick: prod(comb(copies[c], n) for c, n in Counter(pick).items()) for pick in picks}
    return [(pick, Fraction(n, comb(len(deck), size))) for pick, n in ways.items() if n]


def followed(policy, deal, event):
    keep, bottom = questions.following(policy, deal)

    @cache
    def final(kept, out):
        draws = drawn(less(DECK, out), deal.draws)
        return sum(chance for more, chance in draws if event(Counter(kept + more)))

    def swapping(hand):
        kept = keep(hand, 0)
        news = drawn(less(DECK, hand), len(hand) - len(kept))
        return sum(p * final(new := tuple(sorted(kept + more)), new) for more, p in news)

    if deal.kind == "swap":
        return sum(chance * swapping(hand) for hand, chance in drawn(DECK, deal.hand))
    later = 0
    for taken in range(deal.most, -1, -1):
        later = sum(
            chance * final(less(hand, bottom(hand, taken)[0] if owed(deal, taken) else ()), hand)
            if keep(hand, taken)
            else chance * later
            for hand, chance in drawn(DECK, deal.hand)
        )
    return later


@pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")
@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.parametrize(("kind", "most"), [("london", 2), ("swap", 1)])
def test_following_the_table(tmp_path, event, kind, most):
    pool = tmp_path / "pool.csv"
    pool.write_text(questions.POOL)
    options = {"hand": 5, "draws": 2, "mulligan": kind, "mulligans": most}
    result = gf.odds(event, deck=COPIES, size=len(DECK), pool=pool, **options)
    deal = Deal(DECK, 5, draws=2, kind=kind, most=most)
    assert followed(result.policy, deal, EVENTS[event]) == result.probability
    assert len(result.policy.rows) <= 30


def test_the_thrones_policy_is_one_condition():
    question = {"deck": "3 Storm, 3 Val", "size": 60, "hand": 7, "draws": 5, "mulligan": "redraw"}
    best = gf.odds("Storm and Val", **question)
    assert [row.action for row in best.policy.rows] == ["keep", "mulligan", "keep"]
    again = gf.odds("Storm and Val", keep=best.policy.rows[0].when, **question)
    assert (again.probability, again.policy) == (best.probability, None)


def test_equal_levels_are_merged():
    result = gf.odds("Key", deck="1 Key", size=60, hand=7, mulligan="redraw", mulligans=1000)
    assert [(row.first, row.last) for row in result.policy.rows] == [
        (0, 999),
        (0, 999),
        (1000, 1000),
    ]
    assert result.probability == 1 - Fraction(53, 60) ** 1001


def test_a_table_that_is_cut_short_says_so(monkeypatch):
    question = {"deck": "9 A, 4 B, 5 C", "size": 40, "hand": 5, "draws": 2, "mulligan": "redraw"}
    whole = gf.odds("A = 2 and B = C", **question)
    monkeypatch.setattr(policy_table, "MOST_ROWS", 1)
    short = gf.odds("A = 2 and B = C", **question)
    assert (whole.policy.complete, short.policy.complete) == (True, False)
    assert short.probability == whole.probability
    assert "rarest hands are left out" in repr(short)
