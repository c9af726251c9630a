"""Questions that a player would call ordinary are not silently taken to mean something else."""

from fractions import Fraction
from math import comb
from random import Random

import pytest

import genfunc as gf
from genfunc import errors
from tests.draws import playing, questions

HEARTHSTONE = {"deck": "2 A, 2 B, 2 C #x", "size": 30, "game": "hearthstone", "turn": 5}
MAGIC = {"deck": "24 Land, 4 Key", "size": 60, "game": "magic", "turn": 3}
POKEMON = {
    "deck": "10 Mossling, 12 Dew, 1 Key",
    "size": 60,
    "game": "pokemon",
    "pool": gf.Content(
        "name,supertype,subtypes\nMossling,Pokémon,Basic\nDew,Energy,Basic\n"
        "Key,Trainer,Item\nMayor,Trainer,Supporter\n",
        "cards.csv",
    ),
}


def remarks_of(*events, **options):
    found = []
    with errors.listening(found.append):
        gf.odds(*events, **options)
    return " ".join(map(str, found))


@pytest.mark.parametrize(
    ("keep", "advice"),
    [
        ("A and B", "write `A or B`"),
        ("C or A and x", "write `A or x`"),
        ("A and B beyond 1", "write `A or B`"),
        ("A >= 1 and B >= 1", "Write `A or B`"),
        ("A and not A", "write `not all`"),
        ("not (A or not A)", "write `not all`"),
    ],
)
def test_a_swap_selector_that_can_pick_nothing(keep, advice):
    with pytest.raises(gf.InputError, match=advice):
        gf.odds("A and B", keep=keep, **HEARTHSTONE)


def test_other_selectors_that_pick_nothing():
    with pytest.raises(gf.InputError, match="write `Land or Key`"):
        gf.odds("Key", keep="Key", bottom="Land and Key", **MAGIC)
    assert "write `Land or Key`" in remarks_of("count(Land and Key) >= 2", **MAGIC)
    assert remarks_of("A", keep="not all", **HEARTHSTONE) == ""
    assert round(float(gf.odds("A and B", keep="A or B", **HEARTHSTONE)), 4) == 0.3109


def test_a_word_that_picks_different_types():
    assert "different types: Energy and Pokémon" in remarks_of("Key", keep="Basic", **POKEMON)
    assert "different types" in remarks_of("Basic >= 2", **POKEMON)
    assert remarks_of("count(Basic and Energy) >= 2", **POKEMON) == ""
    monsters = "name,type,race\nA,Effect Monster,Dragon\nB,Normal Monster,Dragon\n"
    spells = "C,Spell Card,Continuous\nD,Trap Card,Continuous\n"
    options = {
        "deck": "3 A, 3 B, 3 C, 3 D",
        "hand": 5,
        "pool": gf.Content(monsters + spells, "p.csv"),
    }
    assert remarks_of("Dragon", **options) == ""
    assert "Spell Card and Trap Card" in remarks_of("Continuous", **options)


def test_a_compulsory_mulligan_is_taken_or_warned_of():
    typed = {"deck": "10 Basic, 1 Key", "size": 60, "game": "pokemon"}
    stated = gf.odds("aside(Key)", keep="Basic", **typed).probability
    assert gf.odds("aside(Key)", **typed).probability == stated
    assert gf.odds("aside(Key)", **POKEMON).probability == stated
    assert gf.odds("aside(Key)", mulligans=0, **typed).probability == Fraction(1, 10)
    assert "compulsory" in remarks_of("Key", **typed | {"deck": "1 Key"})
    assert "no player may follow" in remarks_of("Key", keep="best", **typed)
    assert gf.odds("Key", holding="Key", **typed).probability == 1


def test_a_game_file_with_a_compulsory_mulligan():
    text = 'hand = 2\ndraws = 1\nmulligan = "{}"\ncompulsory = "Hero"\n'
    options = {"deck": "1 Hero", "size": 4}
    game = gf.Content(text.format("redraw"))
    assert gf.odds("Hero", game=game, **options).probability == Fraction(3, 4)
    with pytest.raises(gf.InputError, match="`compulsory` needs mulligan"):
        gf.odds("Hero", game=gf.Content(text.format("swap")), **options)


@pytest.mark.parametrize(
    "selector", ["supertype = Tainer", "subtypes in (Item, Bsic)", "name has Kye"]
)
def test_a_mistyped_value_is_an_error(selector):
    with pytest.raises(gf.InputError, match=r"[Nn]o card"):
        gf.odds(f"count({selector}) >= 1", **POKEMON)


def test_a_value_that_only_the_pool_has_is_a_warning():
    assert "picks no card" in remarks_of("count(subtypes = Supporter) >= 1", **POKEMON)


CHEAP = {
    "deck": "10 Forest, 4 Bolt, 4 Bear",
    "hand": 5,
    "pool": gf.Content(
        "name,type,colour,cost,set\nForest,Land,,0,Core 2020\nBolt,Instant,Red,1,Core 2020\n"
        "Bear,Creature,Green,2,Core 2020\nOgre,Creature,Red,3,Core 2020\n",
        "cards.csv",
    ),
}


@pytest.mark.parametrize(
    "absent",
    ["type = Artifact", "type in (Artifact, Battle)", "name has Wolf", 'set = "Core 2021"'],
)
def test_a_value_that_is_merely_absent_is_a_warning(absent):
    event = f"count(Bear or {absent}) >= 1"
    assert "picks no card" in remarks_of(event, **CHEAP)
    with errors.silenced():
        assert gf.odds(event, **CHEAP).probability == 1 - Fraction(comb(14, 5), comb(18, 5))


@pytest.mark.parametrize(
    "absent",
    ["cost >= 5", "Creature and cost >= 5", "Creature and Red", "not (Land or Bolt or Bear)"],
)
def test_a_policy_may_speak_of_cards_that_this_deck_lacks(absent):
    options = CHEAP | {"mulligan": "swap"}
    assert remarks_of("Bear", keep=f"Bear, {absent}", **options)
    with errors.silenced():
        result = gf.odds("Bear", keep=f"Bear, {absent}", **options)
    assert result.probability == gf.odds("Bear", keep="Bear", **options).probability


def test_two_values_of_one_attribute_can_pick_nothing():
    with pytest.raises(gf.InputError, match="write `cost = 1 or cost = 2`"):
        gf.odds("Bear", mulligan="swap", keep="cost = 1 and cost = 2", **CHEAP)


def test_a_parameter_that_is_spelt_like_a_card():
    options = {"deck": "4 A", "size": 10}
    twice = gf.odds("A >= 2", hand=2, **options).probability
    assert gf.odds("A >= a", hand=2, parameters={"a": 2}, **options).probability == twice
    assert gf.odds("A >= 2", hand="a", parameters={"a": 2}, **options).probability == twice
    changed = options | {"deck": "1 A", "hand": 2, "parameters": {"a": 4}}
    assert gf.odds("A >= 2", **changed).probability == twice
    assert "taken as the card 'A'" in remarks_of("a >= 2", **changed)


def test_a_game_may_allow_larger_decks():
    assert remarks_of("A", deck="3 A", size=60, game="yugioh") == ""
    assert "usually has 40 to 60" in remarks_of("A", deck="3 A", size=61, game="yugioh")


def test_cards_are_said_to_be_seen_and_not_played():
    result = gf.odds("turn(1, Key) and turn(2, separate(Land, Land))", **MAGIC)
    assert any("seen, not as played" in each for each in result.assumptions)


def test_a_short_hand_needs_taken():
    options = MAGIC | {"holding": "6 other", "keep": "size = 0", "bottom": "other, Land"}
    assert "give --taken 1" in remarks_of("Key", **options)
    assert remarks_of("Key", taken=1, **options) == ""
    assert gf.odds(by="after(0, size)", taken=1, **options)[5] == 1
    assert "a hand has 5, or 7 as drawn" in remarks_of("Key", taken=2, **options)
    drawn = gf.odds(by="size", taken=2, **options | {"holding": "7 other", "keep": "size"})
    assert drawn[5 + 2] == 1
    kept = gf.odds("Key", taken=1, holding="6 Land", **MAGIC)
    assert kept.probability == 1 - Fraction(comb(50, 2), comb(54, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "needs --holding"), ({"holding": "5 Land", "mulligans": 1}, "--mulligans 2 or more")],
)
def test_bad_taken(options, message):
    with pytest.raises(gf.InputError, match=message):
        gf.odds("Key", taken=2, keep="best", **MAGIC | options)


@pytest.mark.parametrize("kind", ["redraw", "shrink", "london"])
def test_after_a_mulligan_the_best_is_to_keep_or_to_go_on(kind):
    for seed in range(10):
        rng = Random(seed)
        deck = tuple(sorted(rng.choices(sorted(questions.COST), k=6)))
        deal = playing.Deal(deck, 3, 2, kind=kind, most=2)
        text, event = questions.event(rng, deal)
        held = tuple(sorted(rng.sample(deck, 3 if kind == "redraw" else 2)))
        games = playing.games(deal, held, playing.orders(playing.less(deck, held)))
        going_on = sum(
            chance
            * max(
                playing.chance_of(event, playing.games(deal, playing.less(hand, gone), rests))
                for gone in playing.parts(hand, playing.owed(deal, 2))
            )
            for hand, chance, rests in playing.openings(deal, 2)
        )
        options = {"deck": {name: deck.count(name) for name in questions.COST}, "hand": 3}
        options |= {"holding": ", ".join(held), "taken": 1, "mulligan": kind, "mulligans": 2}
        with errors.silenced():
            result = gf.odds(text, draws=2, pool=gf.Content(questions.POOL, "p.csv"), **options)
        assert result.probability == max(playing.chance_of(event, games), going_on), text
