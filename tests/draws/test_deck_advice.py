"""What helps to build a deck: `most`, `left`, the best split, what to cut, and stated policies."""

import json
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

import pytest

import genfunc as gf
from genfunc import errors
from genfunc.draws import chances, swaps
from genfunc.draws.question import Question
from tests.draws import playing, questions

FORTY = {"size": 40, "hand": 5}
MAGIC = {"deck": "24 Land, 4 Key", "size": 60, "game": "magic", "turn": 3}


def test_most_gives_the_known_means():
    pool = "name,cost,tags\nL0,0,limited\nL1,1,limited\nC1,1,\nC2,2,\nC3,3,\nC4,4,\nE,1,event\n"
    options = {"pool": gf.Content(pool, "pool.csv")}
    setup = "most(size, sum(cost) <= 5 and limited <= 1 and event = 0)"
    table = gf.odds(by=setup, deck="6 L0, 3 L1, 9 C1, 12 C2, 9 C3, 6 C4, 15 E", hand=7, **options)
    assert table.mean == Fraction(21998767, 7151980)
    two = "most(sum(cost), size <= 2)"
    table = gf.odds(by=two, deck="4 C1, 8 C2, 14 C3, 33 L0", hand=6, verify=True, **options)
    assert table.mean == Fraction(9742042, 2048067)
    assert table.verification.method == "enumeration"


def test_left_is_neither_seen_nor_set_aside_nor_gone():
    options = {"deck": "2 G", "size": 11, "hand": 2, "aside": 1, "draws": 2, "gone": "1 other"}
    assert gf.odds("left(G) = 2", **options).probability == Fraction(comb(5, 2), comb(10, 2))
    assert gf.odds("after(0, left(G) = 2)", **options).probability == Fraction(21, 45)
    assert gf.odds(by="first(left(G) = 0)", **options)[0] == Fraction(3, 45)
    kept = gf.odds("G", keep="left(G) < 2", mulligan="redraw", **options)
    assert kept.probability == gf.odds("G", keep="G", mulligan="redraw", **options).probability


def test_cards_on_the_bottom_are_left():
    options = {"deck": "1 G", "size": 9, "hand": 3, "mulligan": "london", "keep": "size = 0"}
    assert gf.odds("left(G)", bottom="G", **options).probability == 1


def test_the_best_split():
    event, splits = "S and E and H or S >= 2 and H >= 2", {"s": "0..15", "e": "0..36"}
    table = gf.odds(event, deck="s S, e E, 36-s-e H", parameters=splits, best=3, **FORTY)
    assert next(iter(table.items())) == ((14, 8), Fraction(2989, 4446))
    assert list(table.values()) == sorted(table.values(), reverse=True)
    assert table.caption.startswith("The best 3 of 472 rows. Left out: 120 ")


def test_size_hand_turn_and_a_card_s_copies_are_swept():
    settings = {"n": [20, 30], "h": [3, 4], "t": [1, 2], "the key": [1, 2]}
    deck = gf.Content("4 The Key\n6 Land\n")
    options = {"size": "n + 1", "hand": "h", "turn": "t", "game": "hearthstone"}
    with errors.silenced():
        table = gf.odds('"The Key"', deck=deck, parameters=settings, **options)
    for (n, h, t, copies), chance in table.items():
        assert chance == 1 - Fraction(comb(n + 1 - copies, h + t), comb(n + 1, h + t))
    assert len(table) == 16
    assert "each row's size" in table.assumptions[0]


@pytest.mark.parametrize(
    "options",
    [
        {"size": 20},
        {"mulligan": "london", "mulligans": 2},
        {"size": 20, "holding": "A, C, Pot, Pot", "draws": 3},
        {"size": 20, "effect": "Pot: draw 2"},
    ],
)
def test_marginal_is_each_cut_asked_alone(options):
    deck, event = {"A": 3, "B": 1, "C": 2, "D": 3, "Pot": 2}, "A and B or distinct(C or D) = 2"
    options = {"hand": 4} | options
    table = gf.odds(event, deck=deck, marginal=True, verify=True, **options)
    whole = gf.odds(event, deck=deck, **options).probability
    assert set(table) == set(deck) - ({"Pot"} if "holding" in options else set())
    for name in table:
        cut = gf.odds(event, deck=deck | {name: deck[name] - 1}, **{"size": 11} | options)
        assert (table[name], table.row(name)["change"]) == (
            cut.probability,
            cut.probability - whole,
        )
    assert list(table.values()) == sorted(table.values(), reverse=True)
    assert json.loads(table.to_json())["probability"] == str(whole)


def test_several_events_have_a_row_each():
    table = gf.odds("Key", "Land >= 3", **MAGIC)
    assert dict(table) == {e: gf.odds(e, **MAGIC).probability for e in ("Key", "Land >= 3")}
    assert gf.odds(["Key"], **MAGIC | {"turn": [3]})["Key", 3] == table["Key"]


def test_definitions_serve_every_text():
    options = MAGIC | {"define": {"good": "Land or Key", "ready": "count(good) >= 4"}}
    defined = gf.odds("ready", keep="ready", bottom="not good", effect="good: mill 1", **options)
    ready = "count(Land or Key) >= 4"
    assert defined.probability == gf.odds(ready, keep=ready, **MAGIC).probability


def test_the_number_of_mulligans():
    table = gf.odds(by="mulligans", deck="11 Basic", size=60, game="pokemon")
    again = Fraction(comb(49, 7), comb(60, 7))
    assert (table.mean, table[2]) == (Fraction(325381, 1137524), again**2 * (1 - again))
    assert table["7 or more"] == again**7
    with pytest.raises(KeyError, match="7 or more"):
        table[9]
    both = gf.odds(by=["mulligans", "size"], keep="Key", mulligans=2, bottom="all", **MAGIC)
    assert both[2, 7] == Fraction(comb(56, 7), comb(60, 7)) ** 2
    assert gf.odds(by="mulligans", keep="Key", mulligans=2, **MAGIC)[2] == both[2, 7]


def random_clauses(rng):
    clauses = []
    for _ in range(rng.randint(1, 3)):
        (text, cards), leave = questions.picking(rng), rng.choice([None, 0, 1, 1])
        test, holds = questions.condition(rng, 0) if rng.random() < 0.3 else ("", lambda hand: True)
        text += ("" if leave is None else f" beyond {leave}") + (f" if {test}" if test else "")
        clauses.append((text, cards, leave, holds))
    return ", ".join(text for text, *_ in clauses), [each[1:] for each in clauses]


def at_random(hand, steps, most, gone=()):
    """Each set of cards that the steps can take from a hand, with its chance."""
    if not steps:
        return [(Fraction(1), gone)]
    (cards, leave), *rest = steps
    there = [card for card in playing.less(hand, gone) if card in cards]
    sets = list(combinations(there, min(max(len(there) - leave, 0), most - len(gone))))
    return [(p / len(sets), end) for s in sets for p, end in at_random(hand, rest, most, gone + s)]


@pytest.mark.parametrize("by_groups", [False, True])
@pytest.mark.parametrize("kind", ["london", "swap"])
def test_clauses_with_limits_and_conditions(kind, by_groups, monkeypatch):
    if by_groups:
        monkeypatch.setattr(swaps, "FEW_HANDS", 0)
        monkeypatch.setattr(Question, "_has_too_many_hands", lambda question: True)
    for seed in range(25):
        rng = Random(seed)
        deal, options = questions.dealing(rng, kind)
        deal = deal._replace(most=1, free=0)
        options |= {"mulligans": 1, "free": 0, "given": "0 = 0"}
        (text, event), (typed, clauses) = questions.event(rng, deal), random_clauses(rng)
        options |= {"keep": typed} if kind == "swap" else {"keep": "0 = 1", "bottom": typed}
        expected = 0
        for hand, chance, rests in playing.openings(deal, int(kind == "london")):
            if kind == "london":
                steps = [(cards, leave or 0) for cards, leave, holds in clauses if holds(hand)]
                for p, gone in at_random(hand, [*steps, (questions.ALL, 0)], 1):
                    games = playing.games(deal, playing.less(hand, gone), rests)
                    expected += chance * p * playing.chance_of(event, games)
                continue
            kept = [cards for cards, leave, holds in clauses if leave is not None or holds(hand)]
            steps = [(c, leave) for c, leave, holds in clauses if leave is not None and holds(hand)]
            for p, gone in at_random(hand, [(questions.ALL.difference(*kept), 0), *steps], 9):
                for new, q in playing.after_swap(deal, hand, gone).items():
                    games = playing.games(deal, new, playing.orders(playing.less(deal.deck, new)))
                    expected += chance * p * q * playing.chance_of(event, games)
        with errors.silenced():
            result = gf.odds(text, pool=gf.Content(questions.POOL, "pool.csv"), **options)
        assert result.probability == expected, (text, options)


def test_rows_of_a_table_are_typed_back_in():
    options = {"deck": "2 A, 2 B, 3 C", "size": 30, "game": "hearthstone", "turn": 5}
    best = gf.odds("A and B", keep="best", **options)
    assert best.policy.options == {"keep": "A beyond 1, B beyond 1"}
    assert (
        gf.odds("A and B", keep="A beyond 1 or B beyond 1", **options).probability
        == best.probability
    )


@pytest.mark.parametrize(
    "event", ["separate(W, U, B, R, G)", "W and U and B and land >= 4 and Ramp"]
)
@pytest.mark.parametrize("given", [None, "land"])
def test_groups_agree_with_listing_on_many_colours(event, given, monkeypatch):
    deck = (
        "3 P #land #W, 2 WU #land #W #U, 2 UB #land #U #B, 2 BRG #land #B #R #G, 2 GW #land #G #W"
    )
    options = {"deck": f"{deck}, 2 Waste #land, 3 Ramp", "size": 22, "hand": 7, "draws": 2}
    options |= {"mulligan": "london", "mulligans": 2, "keep": "land in 3..5", "given": given}
    with errors.silenced():
        listed = gf.odds(event, bottom="not land, land", **options)
        monkeypatch.setattr(Question, "_has_too_many_hands", lambda question: True)
        assert gf.odds(event, bottom="not land, land", **options).probability == listed.probability


def test_five_colours_in_99_cards():
    lands = [f"3 B{c} #land #{c}" for c in "WUBRG"]
    lands += [f"2 D{a}{b} #land #{a} #{b}" for a, b in combinations("WUBRG", 2)]
    options = {"deck": ", ".join(lands), "size": 99, "game": "commander", "turn": 5}
    options |= {"keep": "land in 3..5", "mulligans": 2}
    with errors.silenced():
        chance = gf.odds("W and U and B and R and G", bottom="not land, land", **options)
        # Six of seven cards can always keep every colour, so the bottom card is as good as free.
        free = gf.odds("W and U and B and R and G", free=2, **options)
    assert chance.probability == free.probability


@pytest.mark.parametrize("draws", [20_000, 40_000])
def test_very_many_draws_that_are_put_back(draws):
    result = gf.odds("A", deck="1 A", size=4096, draws=draws, with_replacement=True)
    assert result.probability == 1 - Fraction(4095, 4096) ** draws


def test_verify_names_its_method_and_catches_a_fault(monkeypatch):
    many = {"deck": "9 A, 9 B, 9 C, 9 D, 9 E", "size": 99, "draws": 30, "verify": True}
    assert gf.odds("A and B and C and D and E", **many).verification.method == "recursion"
    assert json.loads(gf.odds("Key", verify=True, **MAGIC).to_json())["verify"]["ok"]
    with pytest.warns(gf.GenfuncWarning, match="NOT verified"):
        assert not gf.odds(by="first(Land = 3)", verify=True, **MAGIC).verification.ok
    monkeypatch.setattr(chances.ByRecursion, "ways", lambda *_: {(): 1})
    with pytest.raises(errors.Disagreement, match="DISAGREE"):
        gf.odds("Key", verify=True, **MAGIC)


@pytest.mark.parametrize(
    ("event", "options", "message"),
    [
        ("Key", {"best": 3}, "--best needs"),
        ("Key", {"best": 0, "turn": "1..3"}, "from 1 up"),
        (None, {"by": "Key", "marginal": True}, "--marginal needs an event"),
        ("most(size, after(1, Key))", {}, "goes around it"),
        ("left(Key)", {"with_replacement": True}, "always left"),
        ("Key", {"keep": "Key", "bottom": "Land beyond few"}, "a number of copies"),
        ("Key", {"parameters": {"Lnad": "20..22"}}, "Did you mean Land"),
        ("Key", {"parameters": {"Land": "70..72"}, "best": 1}, "more than its --size"),
    ],
)
def test_bad_input(event, options, message):
    with pytest.raises(gf.InputError, match=message):
        gf.odds(event, **MAGIC | options)


def test_a_cut_that_leaves_no_answer_loses_no_other():
    table = gf.odds("A", deck="1 Basic, 3 A", size=60, game="pokemon", marginal=True)
    assert [row.key for row in table.rows] == [("A",), ("Basic",)]
    assert table.rows[0].values[0] == 1 - Fraction(53 * 52, 59 * 58)
    assert "no copy" in str(table.rows[1].error)


def test_a_deck_without_the_card_that_a_hand_must_have_cannot_exist():
    options = {"size": 60, "game": "pokemon", "parameters": {"n": "0..1"}, "best": 2}
    assert [row.key for row in gf.odds("A", deck="n Basic, 3 A", **options).rows] == [(1,)]


def test_a_stated_policy_on_too_many_kinds_of_land_is_refused():
    colours = [each for count in (1, 2, 3) for each in combinations("WUBRG", count)]
    deck = ", ".join(f"2 L{''.join(each)} #land #{' #'.join(each)}" for each in colours)
    options = {"keep": "land in 3..5", "mulligans": 2, "bottom": "not land, land", "turn": 5}
    with pytest.raises(gf.LimitError, match="tells 26 classes of cards apart"):
        gf.odds(
            "separate(W, W, U, B, R, G)",
            deck=deck,
            size=99,
            game="commander",
            max_work=2 * 10**6,
            **options,
        )


@pytest.mark.parametrize("kind", ["swap", "london"])
def test_a_policy_for_cards_named_like_its_own_words_can_be_typed_back(kind):
    options = {"deck": "6 Beyond, 3 If", "size": 30, "hand": 4, "draws": 2, "mulligan": kind}
    best = gf.odds("Beyond >= 2 and If", **options)
    typed = gf.odds("Beyond >= 2 and If", **best.policy.options, **options)
    assert typed.probability == best.probability
