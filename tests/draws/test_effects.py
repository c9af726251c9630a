"""Effects: against the oracle over whole orders, against known answers, and on bad input."""

import json
import os
from fractions import Fraction
from random import Random

import pytest

import genfunc as gf
from genfunc import errors
from genfunc.draws.effects import forecast, meter
from tests.draws import playing, questions
from tests.draws.playing_effects import Power, worth_of_hands

SEEDS = range(int(os.environ.get("GENFUNC_SEEDS", "12")))
MOST_CARDS = int(os.environ.get("GENFUNC_CARDS", "5"))
NAMES = ["Ant", "Bee", "Cat", "Dog", "other"]


def some_cards(rng, names):
    picked = rng.sample(names, min(rng.choice([1, 1, 2]), len(names)))
    return " or ".join(picked), frozenset(picked)


def random_step(rng, names):
    verb = rng.choice(["draw", "look", "scry", "search", "mill", "discard", "hand"] * 2 + ["draw"])
    count, (text, cards) = rng.randint(1, 2), some_cards(rng, names)
    if verb == "look":
        seen, any_card = count + rng.randint(0, 1), rng.random() < 0.5
        return (
            f"look {seen} take {count} {'' if any_card else text}",
            ("look", seen, count, questions.ALL if any_card else cards),
        )
    if verb == "search":
        return f"search {text}", ("search", cards)
    if verb == "hand":
        text = rng.choice(["discard hand", "shuffle hand"])
        return text, (text,)
    count = 1 if verb == "discard" else count
    return f"{verb} {count}", (verb, count)


def random_effect(rng, names):
    text, cards = some_cards(rng, names)
    steps = [random_step(rng, names) for _ in range(rng.choice([1, 1, 2]))]
    if steps[-1][1][0] not in ("draw", "look", "search"):
        count = rng.randint(1, 2)
        steps.append((f"draw {count}", ("draw", count)))
    once = rng.choice([None, None, "once", "once shared"])
    test, usable = questions.condition(rng, 0) if rng.random() < 0.2 else (None, lambda hand: True)
    text += ": " + ", ".join(filter(None, [*(s for s, _ in steps), once, test and f"if {test}"]))
    return text, Power(cards, tuple(s for _, s in steps), text if once == "once" else once, usable)


def random_test(rng, names, aside, moments):
    """A part of an event: its text, the deadline that it reads, and its meaning."""
    moment, form = rng.choice([*moments, *["end"] * len(moments), "end"]), rng.randrange(10)
    (text, cards), bound = some_cards(rng, names), rng.choice([1, 1, 2])
    if form == 0 and aside:
        return f"aside(count({text}) = 0)", "end", lambda aside, _: cards.isdisjoint(aside)
    if form < 3:
        text, meaning = questions.condition(rng, 0)
        side = 0
    else:
        side = int(form == 3)
        text = f"{'left' if side else 'count'}({text}) >= {bound}"

        def meaning(seen):
            return sum(card in cards for card in seen) >= bound

    text = text if moment == "end" else f"{moment[0]}({moment[1]}, {text})"
    return text, moment, lambda _, seen: meaning(seen[moment][side])


def random_question(rng, kind):
    """The event, the keywords of `odds`, the deal, and the oracle's worth of each hand."""
    size, hand = (
        rng.randint(4, MOST_CARDS),
        rng.randint(1, 2) + (rng.random() < 0.3 and kind != "swap"),
    )
    deck = tuple(sorted(rng.choices(NAMES[rng.randint(0, 2) :], k=size)))
    names, aside = sorted(set(deck)), min(rng.choice([0, 0, 0, 1, 2]), size - hand)
    turns = [rng.randint(0, 1), 1, 1][: rng.choice([1, 1, 2, 3])]
    while hand + aside + sum(turns) > size:
        turns.pop()
    game = f"hand = {hand}\ndraws = 1\nfirst_turn_draws = {turns[0] if turns else 0}"
    options = {"deck": {n: deck.count(n) for n in questions.COST}, "size": size, "aside": aside}
    options |= {"game": gf.Content(game, "duel.toml"), "turn": len(turns)}
    effects = dict(random_effect(rng, names) for _ in range(rng.randint(1, 3)))
    moments = [("turn", n) for n in range(len(turns) + 1)] + [("after", rng.randint(0, sum(turns)))]
    texts, read, tests = zip(
        *(random_test(rng, names, aside, moments) for _ in range(rng.randint(1, 3))), strict=True
    )
    joint, join = rng.choice([(" and ", all), (" and ", all), (" or ", any)])
    most = rng.randint(1, hand) if kind else 0
    if kind:
        options |= {"mulligan": kind, "mulligans": most}
    deal = playing.Deal(deck, hand, sum(turns), aside, kind, most)

    def event(aside, seen):
        return join(test(aside, seen) for test in tests)

    worth = worth_of_hands(deal, turns, list(effects.values()), event, read)
    return joint.join(texts), options | {"effect": list(effects)}, deal, worth


@pytest.mark.parametrize("kind", [None, None, "redraw", "shrink", "london", "swap"])
def test_random_effects_against_whole_orders(kind, request):
    helped = 0
    for seed in SEEDS:
        rng = Random(f"{seed} {request.node.name}")
        text, options, deal, worth = random_question(rng, kind)
        keep = bottom = None
        if kind and rng.random() < 0.5:
            options["keep"], keep = questions.keeping(rng, deal)
        if kind == "london" and rng.random() < 0.5:
            options["bottom"], bottom = questions.bottoming(rng, deal)
        with errors.silenced():
            pool = gf.Content(questions.POOL, "pool.csv")
            result = gf.odds(text, pool=pool, verify=True, **options)
        assert result.probability == playing.best_of(deal, worth, keep, bottom), (text, options)
        assert result.verification.ok
        assert result.probability >= result.without_effects
        helped += result.probability > result.without_effects
    assert helped or kind


DIG = ["P: look 6 take 1, once", "U: draw 1"]
SUPPORTERS = [
    "R: discard hand, draw 7, once supporter",
    "I: shuffle hand, draw 6, once supporter",
    "U: discard 2, search A",
]
FORTY, SIXTY = {"size": 40, "hand": 5}, {"size": 60, "hand": 7}


@pytest.mark.parametrize(
    ("event", "deck", "effect", "options", "chance"),
    [
        ("A and B", "6 A, 6 B, 3 P, 3 U", DIG, FORTY, "1579220050/3190952853"),
        (
            "A and B and left(G)",
            "6 A, 6 B, 3 D, 1 G",
            "D: mill 10, draw 2, once",
            FORTY,
            "5330825/16888872",
        ),
        (
            "S and V",
            "3 S, 3 V, 2 X",
            "X: search S or V, once",
            SIXTY | {"draws": 5},
            "76490147/180912585",
        ),
        (
            "L >= 3",
            "18 L, 8 O",
            "O: scry 1, draw 1, once, if L",
            {"size": 60, "game": "magic", "turn": 3},
            "73529142540143/99878607596625",
        ),
        (
            "A and B",
            "4 A, 4 B, 4 R, 4 I, 4 U",
            SUPPORTERS,
            SIXTY | {"draws": 1},
            "58116324283339919359751/137708499607198682812650",
        ),
    ],
)
def test_known_answers(event, deck, effect, options, chance):
    result = gf.odds(event, deck=deck, effect=effect, **options)
    assert result.probability == Fraction(chance)
    assert result.without_effects == gf.odds(event, deck=deck, **options).probability


def test_a_search_for_a_useless_card_still_thins_the_deck():
    effect = "T: search Junk, draw 1"
    result = gf.odds("A", deck="1 A, 1 T, 1 Junk", size=5, holding="T", effect=effect)
    assert result.probability == Fraction(1, 3)


def test_a_file_of_effects_with_names_as_players_type_them():
    lines = (
        "\ufeff# draw\r\nPot of Plenty: DRAW 2\r\n\r\n"
        "\"Mayor's Call: The End: search Vell's Hat, once\"\r\n"
    )
    deck = {"Pot of Plenty": 2, "Mayor's Call: The End": 2, "Vell's Hat": 1}
    typed = gf.odds('"Vell\'s Hat"', deck=deck, effects=gf.Content(lines.encode()), **FORTY)
    plain = gf.odds("H", deck="2 P, 2 M, 1 H", effect=["P: draw 2", "M: search H, once"], **FORTY)
    assert typed.probability == plain.probability


def test_the_chance_without_effects_is_in_every_form():
    options = {"deck": "3 A, 3 <b>", "effect": '"<b>": draw 1', "size": 40, "game": "yugioh"}
    one, table = gf.odds("A", turn=1, **options), gf.odds("A", turn="0..2", **options)
    assert json.loads(one.to_json())["without_effects"] == "667/1976"
    assert "Without effects: 33.76%" in one.to_text()
    assert "Without effects: 33.76%" in one.to_html()
    assert "<b>&quot;" not in one.to_html()
    assert one.to_csv().startswith("probability,without_effects,")
    assert table.row(0) == dict.fromkeys(["probability", "without_effects"], Fraction(667, 1976))
    assert table[1] == one.probability


@pytest.mark.parametrize(
    ("effect", "options", "message"),
    [
        ("Pott: draw 1", {}, "(?s)Pott picks no card. Did you mean Pot?"),
        ("Pot: search Z", {}, "Z picks no card"),
        ("Pot: search A and Pot", {}, "write `A or Pot`"),
        ("Pot draw 1", {}, "a colon"),
        ("Pot: drw 2", {}, "'drw 2' is no step. Write `draw N`"),
        ("Pot: draw -1", {}, "is no step"),
        ("Pot: draw 1 scry 1", {}, "Commas part the steps"),
        ("Pot: look 3", {}, "look N take K"),
        ("Pot: look 1 take 2", {}, "more cards than it sees"),
        ("Pot: if A, draw 1", {}, "`if CONDITION`, last"),
        ("Pot: once", {}, "no step"),
        ("Pot: draw 1, if after(0, A)", {}, "cannot use `after`"),
        ("Pot: draw 1", {"with_replacement": True}, "for ever"),
        ("Pot: draw 1", {"given": "A"}, "--given does not go with effects"),
        ("Pot: draw 1", {"by": "A"}, "--by does not go with effects"),
    ],
)
def test_bad_effects(effect, options, message):
    with pytest.raises(gf.InputError, match=message):
        gf.odds("A", deck="3 A, 3 Pot", effect=effect, **FORTY, **options)


def test_a_refusal_names_the_effect_and_the_cards():
    options = {"deck": "3 A, 3 B, 3 C, 3 D, 3 P, 3 U", "max_work": "3e6", **FORTY}
    with pytest.raises(gf.LimitError, match=r"effect is 'P: scry 9, draw 1'.*: A, B, C, D, P, U"):
        gf.odds("A and B and C and D", effect=["U: draw 1", "P: scry 9, draw 1"], **options)


def test_a_search_far_past_the_limit_is_refused_by_an_estimate():
    """It has too few opening hands for the limit on one of them to apply."""
    effects = ["P: scry 1, draw 1", "R: draw 2, discard 1", "U: draw 1"]
    options = {"deck": "3 A, 3 B, 3 P, 3 R, 3 U", "size": 30, "game": "hearthstone", "turn": 8}
    with pytest.raises(gf.LimitError, match=r"by an estimate\. The costliest effect.*A, B, P, R"):
        gf.odds("A and B", effect=effects, max_work="1e7", **options)


@pytest.mark.parametrize(
    "options",
    [
        {"game": "magic", "turn": 1, "keep": "best"},
        {"game": "magic", "turn": 3, "holding": "2 P, 1 U, 4 other"},
        {"game": "lorcana", "turn": 1, "keep": "best"},
        {"hand": 5, "draws": 3, "mulligan": "redraw", "mulligans": "unlimited", "keep": "A"},
    ],
)
def test_the_estimate_refuses_no_search_that_just_fits(options, monkeypatch):
    estimates, meters = [], []
    estimated, begun = forecast.forecast, meter.SearchMeter.allow_openings

    def recorded(*question):
        estimates.append(estimated(*question))
        return estimates[-1]

    def without_limit_on_a_hand(self, hands):
        meters.append(self)
        begun(self, 1)

    def chance(**limits):
        effects = ["P: look 3 take 1", "U: scry 1, draw 1"]
        deck = {"deck": "4 A, 4 B, 2 P, 2 U", "size": 60}
        return gf.odds("A >= 2 and B", effect=effects, **deck, **options, **limits).probability

    monkeypatch.setattr(forecast, "forecast", recorded)
    monkeypatch.setattr(meter.SearchMeter, "allow_openings", without_limit_on_a_hand)
    unlimited, outcomes = chance(), meters[0].total
    assert chance(max_work=outcomes * meter.WORK_PER_OUTCOME) == unlimited
    assert len(estimates) == 1 and 0 < estimates[0] < outcomes


def test_a_very_long_game_is_refused():
    with pytest.raises(gf.LimitError, match="too many steps"):
        gf.odds("A", deck="1 A, 4000 U", hand=1, effect="U: draw 1")


def test_once_per_turn_is_no_shared_name():
    def chance(once):
        effects = [f"P: draw 2, {once}", f"U: draw 1, {once}"]
        return gf.odds("A", deck="2 A, 3 P, 3 U", size=20, hand=3, effect=effects).probability

    assert chance("once per turn") == chance("Once a turn") == chance("once") > chance("once x")
    with pytest.raises(gf.InputError, match="once a turn"):
        chance("once per game")
