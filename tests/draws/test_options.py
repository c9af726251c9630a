"""Games, decks, sweeps and results; and bad input, which must never read as a chance."""

from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

import genfunc as gf
from genfunc.draws.budget import WORK_PER_CHOICE, WORK_PER_HAND
from genfunc.draws.games import bundled_games, load_game
from genfunc.errors import GenfuncWarning, InputError, LimitError
from genfunc.limits import DEFAULT_WORK

DECK = {"deck": "24 Land, 4 Bolt #burn", "size": 60}
REDRAW = {"hand": 7, "mulligan": "redraw"}


def any_in(seen, copies=4, size=60):
    return 1 - Fraction(comb(size - copies, seen), comb(size, seen))


@pytest.mark.parametrize(
    ("game", "size", "first", "second"),
    [
        ("magic", 60, 9, 10),
        ("commander", 99, 10, 10),
        ("hearthstone", 30, 6, 7),
        ("agot", 60, 13, 13),
        ("netrunner", 45, 8, 5),
        ("pokemon", 60, 10, 10),
        ("yugioh", 40, 7, 8),
        ("lorcana", 60, 9, 10),
    ],
)
def test_cards_seen_by_turn_3(game, size, first, second):
    for going_second, seen in ((False, first), (True, second)):
        options = {"deck": "1 Key", "size": size, "game": game, "second": going_second}
        options |= {"mulligans": 0} if game == "pokemon" else {}
        assert gf.odds("Key", turn=3, **options).probability == Fraction(seen, size)
        assert gf.odds("turn(3, Key)", **options).probability == Fraction(seen, size)
    for other_size in (size - 1, size + 21):
        with pytest.warns(GenfuncWarning, match=f"usually has {size}"):
            gf.odds("Basic", deck="1 Basic", size=other_size, game=game)


def test_there_are_eight_games_and_commander_has_a_free_mulligan():
    assert len({load_game(name).name for name in bundled_games()}) == 8
    result = gf.odds("size = 7", deck="4 Key", size=99, game="commander", keep="Key")
    assert result.probability == 1


def test_a_game_takes_no_mulligan_unless_asked():
    assert gf.odds("Bolt", game="magic", **DECK).probability == any_in(7)
    with pytest.warns(GenfuncWarning, match="without --keep"):
        assert gf.odds("Bolt", game="magic", mulligans=2, **DECK).probability == any_in(7)
    shrunk = gf.odds("Bolt", game="magic", mulligan="shrink", **DECK)
    assert shrunk.probability == 1 - (1 - any_in(7)) * (1 - any_in(6))


def test_a_game_of_ones_own(tmp_path):
    path = tmp_path / "duel.toml"
    path.write_text('hand = 4\ndraws = 2\nmulligan = "shrink"\n[second]\nfirst_turn_draws = 3\n')
    assert gf.odds("Bolt", game=path, turn=2, **DECK).probability == any_in(8)
    assert gf.odds("Bolt", game=str(path), turn=2, second=True, **DECK).probability == any_in(9)


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("version = 2\nnew = 1", ["version 1, not 2"]),
        ("hnad = 7\ndraws = -1", ["Did you mean `hand`", "must not be negative", "is missing"]),
        ('hand = "7"\ndraws = 1.5\nmulligan = "paris"', ["'7'", "1.5", "'paris'"]),
        ("hand = 7\ndraws = 1\n[second]\nsize = 3", ["second.size"]),
        ("hand = 7\ndraws = 1\nsecond = 3\nname = 4", ["`second`", "`name`"]),
        ('hand = 7\ndraws = 1\nmulligan = "swap"\nfree = 1', ["`free` needs"]),
        ('hand = 7\ndraws = 1\nmulligan = "swap"\nmulligans = "unlimited"', ['"redraw"']),
        ("hand = ", ["line 1"]),
    ],
)
def test_a_bad_game_file(tmp_path, text, messages):
    path = tmp_path / "bad.toml"
    path.write_text(text + "\n")
    with pytest.raises(InputError) as caught:
        gf.odds("Bolt", game=path, **DECK)
    assert all(message in str(caught.value) for message in ["bad.toml", *messages])


def test_only_the_main_deck_is_shuffled(tmp_path):
    path = tmp_path / "deck.txt"
    path.write_text("3 Bolt #burn\n1 Shock #burn\n56 Land\n\nSideboard\n1 Bolt\n2 Duress\n")
    result = gf.odds("burn", deck=path, hand=7)
    assert result.probability == any_in(7)
    assert any("side (3 cards)" in each for each in result.assumptions)
    with pytest.raises(InputError, match="Duress"):
        gf.odds("Duress", deck=path, hand=7)


def test_a_pool_gives_attributes_and_knows_other_spellings(tmp_path):
    pool = tmp_path / "pool.csv"
    pool.write_text("name,cost\nFire // Ice,2\nOgre,5\nUnplayed,1\n")
    options = {"pool": pool, "hand": 1}
    deck = "1 Fire/Ice, 2 Fire // Ice, 5 Ogre"
    assert gf.odds("count(cost <= 2)", deck=deck, **options).probability == Fraction(3, 8)
    assert gf.odds("Ogre", deck=deck, gone="Fire/Ice", **options).probability == Fraction(5, 7)
    with pytest.raises(InputError, match="Did you mean 'Ogre'"):
        gf.odds("Ogr", deck="5 Ogr", **options)
    with pytest.raises(InputError, match="Unplayed"):
        gf.odds("Unplayed", deck=deck, **options)


def test_a_dual_land_does_not_pay_twice():
    options = {"deck": "1 Dual #W #U, 1 Plains #W, 2 Spell", "hand": 2}
    assert gf.odds("separate(W, U)", **options).probability == Fraction(1, 6)


def test_the_filler_is_one_card_and_says_so():
    with pytest.warns(GenfuncWarning, match="copies of one card"):
        assert gf.odds("distinct(all) = 1", deck="1 Other", size=4, hand=2).probability == 0.5


def test_unlimited_mulligans_may_read_their_number():
    picky = "Bolt >= 2 or (Bolt and mulligans >= 1)"
    result = gf.odds("Bolt >= 2", keep=picky, mulligans="unlimited", **REDRAW, **DECK)
    two = any_in(7) - Fraction(4 * comb(56, 6), comb(60, 7))
    assert result.probability == two + (1 - two) * two / any_in(7)
    relenting = {"keep": "Bolt >= 2 - mulligans", **REDRAW, **DECK}
    unlimited = gf.odds("Bolt", mulligans="unlimited", **relenting)
    assert unlimited.probability == gf.odds("Bolt", mulligans=2, **relenting).probability


@pytest.mark.parametrize(("kind", "drawn"), [("shrink", 2), ("london", 3), ("redraw", 3)])
def test_a_known_hand_gives_the_size_of_the_next(kind, drawn):
    result = gf.odds("Bolt", holding="3 Land", mulligan=kind, keep="Bolt", **DECK)
    assert result.probability == any_in(drawn)


def test_a_sampled_deck_can_be_drawn_from():
    cards = [gf.Card("Key", min=1, max=1), gf.Card("Land", kinds=3, max=2)]
    deck = gf.sample(gf.Format(cards=cards, rules=["size = 5"]), seed=1)[0]
    assert gf.odds("Key", deck=deck, hand=2).probability == Fraction(2, 5)


def test_assumptions_hold_for_every_row():
    swept = {"parameters": {"n": "1..2"}, **DECK}
    assert "A known hand, then no draws." in gf.odds("Bolt", holding="n Land", **swept).assumptions
    assert "last deadline" in gf.odds("after(n, Bolt)", **swept).assumptions[1]


def test_names_spelt_out():
    assert gf.odds("count(name in (BOLT))", hand=7, **DECK).probability == any_in(7)
    named = gf.odds("count(name = card)", hand=7, parameters={"card": "Bolt"}, **DECK)
    assert named.probability == any_in(7)
    with pytest.raises(InputError, match="Did you mean burn"):
        gf.odds("count(tags = brun)", hand=7, **DECK)


def test_first_through_the_deck_says_what_the_rest_looks_at():
    table = gf.odds(by="first(Bolt)", given="not Bolt", hand=7, **DECK)
    assert table[1] == Fraction(4, 53)
    assert any("looks at the hand alone" in each for each in table.assumptions)


def test_the_manual_states_the_limits_on_a_policy():
    page = (Path(__file__).parents[2] / "docs" / "odds.md").read_text(encoding="utf-8")
    for work in (WORK_PER_HAND, WORK_PER_CHOICE):
        assert f"| {DEFAULT_WORK // work:,}: one for each {work:,} units" in page


def test_a_pick_is_not_called_a_card():
    result = gf.odds("Fox", deck="### Foxes\n# Class: Warrior\n# 2x (1) Fox\n", hand=1)
    assert "without hero (Warrior)." in result.assumptions[1]


def test_the_first_pair_and_the_first_full_set_among_many_cards():
    deck = {f"C{number}": 2 for number in range(20)}
    pair = gf.odds(by="first(not each(all) <= 1)", deck=deck, draws=4)
    assert (pair[2], pair[3]) == (Fraction(1, 39), Fraction(2, 39))
    every = gf.odds(by="first(each(all) >= 1)", deck=deck, draws=20)
    assert every[20] == Fraction(2**20, comb(40, 20))


def test_sweeps_and_targets():
    table = gf.odds("Bolt", game="magic", turn="1..30", target="90%", **DECK)
    assert dict(table) == {turn: any_in(6 + turn) for turn in range(1, 31)}
    assert table.reached == ((min(t for t in table if table[t] >= Fraction(9, 10)),),)
    grid = gf.odds("Key", deck="n Key", size=60, draws=[5, 60], parameters={"n": "0..2"}, target=1)
    assert dict(grid) == {(n, d): any_in(d, n) for n in range(3) for d in (5, 60)}
    assert grid.reached == ((1, 60), (2, 60))
    assert "With n = 0: 100% is not reached" in repr(grid)


def test_draws_may_be_an_iterator_or_have_a_thousands_separator():
    assert list(gf.odds("Bolt", draws=iter([1, 2]), **DECK)) == [1, 2]
    assert gf.odds("Key", deck="1 Key", size=4000, draws="1,000").probability == Fraction(1, 4)


def test_a_row_that_fails_loses_no_other():
    table = gf.odds("Bolt", draws=[1, 61], **DECK)
    assert table[1] == any_in(1)
    with pytest.raises(InputError, match="only 60"):
        table[61]


def test_first_by_turn_and_through_the_whole_deck():
    table = gf.odds(by="first(Key)", deck="1 Key", size=60, game="agot", turn=2)
    assert dict(table) == {1: Fraction(9, 60), 2: Fraction(2, 60), "never": Fraction(49, 60)}
    assert table.means[0].partial
    table = gf.odds(by="first(Key)", deck="1 Key", size=9)
    assert (table.mean, table["never"], len(table)) == (5, 0, 10)


def test_long_draws_after_a_chosen_hand():
    """Half of the deck is seen, and a redraw can only help."""
    options = {"deck": "200 A, 200 B", "size": 500, "hand": 2, "draws": 248}
    event = "A >= 100 and B >= 100"
    plain, best = gf.odds(event, **options), gf.odds(event, mulligan="redraw", **options)
    again = gf.odds(event, mulligan="redraw", keep="A + B = 2", **options)
    assert plain.probability < again.probability == best.probability


@pytest.mark.parametrize(
    ("event", "options", "headline"),
    [
        ("Key", {"draws": 1, "size": 4}, "25.00% = 1/4, 1 in 4"),
        ("Key", {"draws": 4, "size": 4}, "100% = 1, 1 in 1"),
        ("Key >= 2", {"draws": 4, "size": 4}, "0% = 0, never"),
        ("Key", {"draws": 1, "size": 10**6}, "0.00010% = 1/1000000, 1 in 1,000,000"),
        ("not Key", {"draws": 1, "size": 10**5}, "99.9990% = 99999/100000, about 1 in 1.00001"),
        ("Key = 9000", {"draws": 9000, "size": 10, "with_replacement": True}, "10^9000"),
    ],
)
def test_a_chance_is_shown_three_ways(event, options, headline):
    assert repr(gf.odds(event, deck="1 Key", **options)).splitlines()[0].endswith(headline)


def test_names_stay_text_in_notebooks():
    options = {"deck": {"<b>$x$": 3}, "size": 20, **REDRAW}
    for result in (
        gf.odds('"<b>$x$"', **options),
        gf.odds(by='"<b>$x$"', keep='"<b>$x$"', **options),
    ):
        assert "&lt;b&gt;<span>$</span>x" in result._repr_html_()
        assert "<b>$" not in result._repr_html_()


@pytest.mark.parametrize(
    ("event", "options", "message"),
    [
        ("Blot", {"hand": 7}, "Did you mean Bolt"),
        ("Bolt", {"keep": "Blot", **REDRAW}, "Did you mean Bolt"),
        ("count(name = Blot)", {"hand": 7}, "Did you mean Bolt"),
        ("count(Name in (Land, 'Blot'))", {"hand": 7}, "Did you mean Bolt"),
        ("Bolt", {"game": "lorcana", "keep": "name != Blot"}, "Did you mean Bolt"),
        ("Bolt", {"hand": 7, "draws": 54}, "only 60"),
        ("Bolt", {"hand": 7, "aside": 6, "draws": 47, "gone": "Land"}, "only 59 left"),
        ("Bolt", {"hand": 7, "size": 27}, "more than its --size"),
        ("Bolt", {"hand": 7, "given": "Bolt >= 5"}, "cannot happen"),
        ("Bolt", {"keep": "Bolt >= 5", "mulligans": "unlimited", **REDRAW}, "never end"),
        (
            "Bolt",
            {"keep": "mulligans % 2 + Bolt > 4", "mulligans": "unlimited", **REDRAW},
            "settles",
        ),
        ("Bolt", {"keep": "after(1, Bolt)", "draws": 1, **REDRAW}, "only the hand"),
        ("Bolt", {"game": "pokemon", "keep": "aside(Bolt)"}, "only the hand"),
        ("Bolt", {"given": "Land", **REDRAW}, "explicit policy"),
        (None, {"by": "Land", "game": "magic", "keep": "best"}, "explicit policy"),
        (None, {"by": "Land", "game": "magic", "keep": "Land"}, "--bottom"),
        ("Bolt", {"by": "Land", "hand": 7}, "in place of the event"),
        ("Bolt", {"game": "magic", "keep": "Bolt beyond 1"}, "picks the cards of a swap"),
        (None, {"hand": 7}, "Give an event"),
        ("Bolt", {}, "--hand, --draws or --game"),
        ("Bolt", {"draws": 3, "mulligan": "redraw"}, "needs a hand"),
        ("Bolt", {"draws": 3, "mulligan": "london"}, "needs a hand"),
        ("Bolt", {"draws": "5..3"}, "^--draws: the range"),
        ("Bolt", {"holding": "2 Ogre", "draws": 1}, "fill --size are `other`"),
        ("Bolt", {"hand": 7, "keep": "Bolt"}, "Add --mulligan"),
        ("Bolt", {"game": "yugioh", "keep": "Bolt"}, "has no mulligan"),
        ("Bolt", {"game": "majic"}, "Did you mean magic"),
        ("Bolt", {"game": "magic", "keep": "best", "mulligans": 8}, "--mulligans 7 at most"),
        ("Bolt", {"game": "magic", "keep": "best", "mulligans": "unlimited"}, "Only a redraw"),
        ("Bolt", {"game": "magic", "turn": 2, "draws": 2}, "replaces --draws"),
        ("Bolt", {"game": "magic", "keep": "best", "with_replacement": True}, "puts each back"),
        ("Bolt", {"hand": 40, "mulligan": "swap", "keep": "Bolt"}, "only 20 more"),
        ("Bolt", {"free": 1, **REDRAW}, "--free is for"),
        ("Bolt", {"bottom": "Land", **REDRAW}, "--bottom is for"),
        ("Bolt", {"hand": 7, "turn": 2}, "needs a --game"),
        ("Bolt", {"hand": 7, "second": True}, "needs a --game"),
        ("turn(2, Bolt)", {"hand": 7}, "needs a --game"),
        ("after(5, Bolt)", {"hand": 7, "draws": 3}, "Raise --draws"),
        ("after(-1, Bolt)", {"hand": 7}, "from 0 up"),
        ("aside(Bolt)", {"hand": 7}, "--aside N"),
        ("first(Bolt) <= 3", {"hand": 7}, "stands only alone"),
        (None, {"by": "first(after(1, Bolt))", "hand": 7}, "moves the deadline"),
        ("Bolt", {"holding": "2 Lnd", "draws": 1}, "Did you mean 'Land'"),
        ("Bolt", {"holding": "2 Bolt", "gone": "3 Bolt", "draws": 1}, "only 1 left"),
        ("Bolt", {"hand": 7, "target": "90%"}, "needs an event and a sweep"),
        ("Bolt", {"draws": "1..3", "target": "90"}, "such as 90%"),
        ("Bolt", {"hand": 7, "parameters": {"n": "1..3"}}, "reads it"),
        ("burn >= 3", {"hand": 7, "parameters": {"burn": 3}}, "another name"),
        ("Bolt", {"hand": -1}, "negative"),
        ("Bolt", {"hand": 7.5}, "whole number"),
        ("Bolt", {"hand": True}, "whole number"),
        ("Bolt", {"draws": ["x"]}, "whole number"),
        ("Bolt", {"hand": 7, "deck": 60}, "--deck must be"),
        ("Bolt", {"hand": 7, "deck": {"Bolt": -4}}, "negative"),
        ("Bolt", {"hand": 7, "deck": {"Bolt": "n"}}, "no number or parameter"),
        ("Bolt", {"hand": 7, "deck": "missing.txt"}, "no such file"),
        ("Bolt", {"hand": 7, "with_replacement": "no"}, "true or false"),
        (3, {"hand": 7}, "must be text"),
    ],
)
def test_bad_input(event, options, message):
    with pytest.raises(InputError, match=message):
        gf.odds(event, **DECK | options)


@pytest.mark.parametrize(
    "options",
    [
        {"mulligan": "redraw"},
        {"mulligan": "swap"},
        {"mulligan": "swap", "keep": ", ".join(f"C{n} beyond 1" for n in range(30))},
        {"mulligan": "london", "keep": "distinct(all) >= 6"},
    ],
)
def test_too_many_classes_for_a_policy(options):
    deck = {f"C{number}": 2 for number in range(30)}
    with pytest.raises(LimitError, match=r"tells 30 apart.* the limit is [\d,]+"):
        gf.odds("distinct(all) >= 7", deck=deck, hand=7, draws=2, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 10**9, "draws": 10**6}, "100,000 cards"),
        ({"mulligans": 10**6, **REDRAW}, "1,000"),
        ({"max_work": 100, **REDRAW}, "--max-work"),
    ],
)
def test_other_limits(options, message):
    with pytest.raises(LimitError, match=message):
        gf.odds("Bolt", **DECK | options)


def test_the_deepest_rule():
    event = "not (Land and " * 32 + "Bolt" + ")" * 32
    assert gf.odds(event, **REDRAW, **DECK).probability > 0
