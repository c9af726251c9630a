"""Choices with a `pick`. The random formats cover their meaning; here are their other uses."""

import json
import pickle
from itertools import combinations
from math import comb

import pytest

import genfunc as gf
from genfunc import errors, rules

HOUSES = ["Brobnar", "Dis", "Logos", "Mars", "Sanctum", "Shadows", "Untamed"]
HOUSE_CARDS = [gf.Card(f"{house} card", kinds=52, house=house) for house in HOUSES]
KEYFORGE = gf.Format(
    HOUSE_CARDS,
    ["only(house in houses)", "each(house in houses, by = house) = 12"],
    choices={"houses": {"from": HOUSES, "pick": 3}},
)
HEROES = gf.Format(
    [gf.Card("Vell, Mayor", max=1), gf.Card("C++", max=1), gf.Card("Imp", kinds=3, max=1)],
    ["size = 1", "count(heroes) = 0"],
    choices={"heroes": {"from": "all", "pick": "0..2"}},
)


def notes_of(format):
    found = []
    with errors.listening(found.append):
        gf.count(format)
    return [str(each) for each in found]


def test_keyforge():
    assert gf.count(KEYFORGE) == 35 * comb(63, 12) ** 3
    assert gf.count(KEYFORGE, parameters={"houses": "mars + Dis+Logos"}) == comb(63, 12) ** 3
    assert gf.count(gf.load(KEYFORGE, parameters={"houses": HOUSES[:3]})) == comb(63, 12) ** 3
    assert pickle.loads(pickle.dumps(KEYFORGE)) == KEYFORGE
    assert "houses = Brobnar+Dis+Logos" in str(gf.explain(KEYFORGE))


def test_a_deck_prints_and_reads_back():
    (deck,) = gf.sample(KEYFORGE, seed="1")
    assert json.loads(json.dumps(deck.as_json()))["choices"] == {
        "houses": [*deck.choices["houses"]]
    }
    assert gf.validate(KEYFORGE, f"{deck}\n") and gf.validate(KEYFORGE, deck)
    for number, each in enumerate(gf.decks(HEROES)):
        assert gf.validate(HEROES, f"{each}\n", index=True).index == number
    assert number + 1 == 5 + 5 * 4 + 10 * 3


def test_names_with_commas_and_plus_signs_are_fixed_and_swept():
    assert gf.count(HEROES, parameters={"heroes": "C++ + Vell, Mayor"}) == 3
    table = gf.count(HEROES, parameters={"heroes": "Vell, Mayor+Imp 3,C++,none"})
    assert dict(table) == {"Vell, Mayor+Imp 3": 3, "C++": 4, "none": 5}


@pytest.mark.parametrize(
    ("pick", "message"),
    [("Dis+Mars", "picks 3, not 2"), ("Dis+dis+Mars", "twice"), ("Dis+Mras+Logos", "Mars")],
)
def test_a_wrong_pick(pick, message):
    with pytest.raises(gf.InputError, match=message):
        gf.count(KEYFORGE, parameters={"houses": pick})
    lines = "".join(f"Pick houses = {house}\n" for house in pick.split("+"))
    assert not gf.validate(KEYFORGE, f"{lines}1 Dis card 1\n")


@pytest.mark.parametrize("pick", [0, -1, "2..1", "two", 1.5, True, [1, 2], 8, "1..999"])
def test_a_wrong_number_of_picks(pick):
    with pytest.raises(gf.InputError, match="choice `houses`"):
        gf.Format(choices={"houses": {"from": HOUSES, "pick": pick}})


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("size in levels", 6),
        ("each(all) in levels", 6),
        ("2 in levels", 8),
        ("only(cost + 1 in levels)", 9),
    ],
)
def test_a_number_may_be_in_several_picks(rule, count):
    choices = {"levels": {"from": [1, 2, 3], "pick": 2}}
    assert gf.count(gf.Format([gf.Card("A", max=3, cost=1)], [rule], choices=choices)) == count


def test_sets_of_alike_cards_are_numbered_without_being_listed():
    choices = {"team": {"from": "all", "pick": 5}}
    format = gf.Format([gf.Card("Imp", kinds=10**9, max=1)], ["size = 1"], choices=choices)
    assert gf.count(format) == comb(10**9, 5) * 10**9
    (deck,) = gf.sample(format, rule="count(team) = 1", seed="2")
    assert set(deck["main"]) < set(deck.choices["team"]) and len(set(deck.choices["team"])) == 5


def test_barred_pairs_are_dropped_before_colours_split_them():
    colours = [each for n in range(4) for each in combinations("WUBRG", n)]
    mates = {n: f"C{n ^ 1}" for n in range(10, 16)}
    cards = [
        gf.Card(f"C{n}", max=1, colors=colours[n % 26], partner=n < 4, mate=mates.get(n, ()))
        for n in range(800)
    ]
    pairs = "picked(c) = 1 or picked(c, partner) = 2 or picked(c, name in c.mate) = 2"
    texts = ["size = 3 - picked(c)", "count(c) = 0", "only(colors within c.colors)", pairs]
    format = gf.Format(cards, texts, choices={"c": {"from": "all", "pick": "1..2"}})
    expected = 0
    for team in [*zip(range(800)), *combinations(range(4), 2), (10, 11), (12, 13), (14, 15)]:
        allowed = {colour for n in team for colour in colours[n % 26]}
        playable = sum(allowed.issuperset(colours[n % 26]) for n in range(800))
        expected += comb(playable - len(team), 3 - len(team))
    assert gf.count(format) == expected
    assert sum(len(case.blocks) for case in rules.cases(format)) < 60


def test_rules_are_checked_even_if_every_pick_is_barred():
    assert gf.count(HEROES, rule="picked(heroes) = 3") == 0
    with pytest.raises(gf.InputError, match="picks no card"):
        gf.count(HEROES, rules=["picked(heroes) = 3", "Ipm"])


def test_fixing_a_choice_drops_its_counting_rule():
    text = 'counting = ["picked(tops) = 0"]\ncards = [{ name = "A", max = 1 }]\n'
    format = gf.Content(text + '[choices]\ntops = { from = ["x", "y"], pick = "0..2" }', "f.toml")
    assert (gf.count(format), gf.count(format, parameters={"tops": "x+y"})) == (2, 2)


def test_a_formula_counts_the_picks_in_its_degree():
    format = gf.Format(
        [gf.Card("Imp", kinds="n", max=1)],
        ["size = 1", "count(team) = 0"],
        parameters={"n": 5},
        choices={"team": {"from": "all", "pick": 3}},
    )
    assert str(gf.formula(format, "n")) == "(n**4 - 6*n**3 + 11*n**2 - 6*n)/6"


@pytest.mark.parametrize(
    ("texts", "is_noted"),
    [
        (["a != b", "only(house in (a, b))", "count(house = a) = 1", "count(house = b) = 1"], True),
        (["only(house in (a, b))", "size = 1"], True),
        (["size = 1"], True),
        (
            ["a != b", "only(house in (a, b))", "count(house = a) = 2", "count(house = b) = 1"],
            False,
        ),
        (["only(house = a)", "size = 1"], False),
    ],
)
def test_plain_choices_that_are_treated_alike_get_a_note(texts, is_noted):
    notes = notes_of(gf.Format(HOUSE_CARDS, texts, choices={"a": HOUSES, "b": HOUSES[::-1]}))
    assert ["pick = 2" in note for note in notes] == ([True] if is_noted else [])


def test_three_houses_and_two_cards_get_one_note_each():
    texts = ["a != b and b != c and a != c", "only(house in (a, b, c))", "size = 2"]
    (note,) = notes_of(gf.Format(HOUSE_CARDS, texts, choices=dict.fromkeys("abc", HOUSES)))
    assert "`a`, `b` and `c`" in note and "pick = 3" in note
    choices = {"a": {"from": "all"}, "b": {"from": "not a"}}
    (note,) = notes_of(gf.Format(HEROES.cards, ["size = 2", "count(a or b) = 0"], choices=choices))
    assert "pick = 2" in note


def test_a_number_of_several_picks_is_an_error_whose_advice_works():
    cards = [gf.Card(name, max=1, cost=6) for name in "AB"]
    format = gf.Format(cards, choices={"lead": {"from": "all", "pick": "1..2"}})
    with pytest.raises(gf.InputError, match=r"picked\(lead\) = 1 implies"):
        gf.count(format, rule="only(cost <= lead.cost)")
    assert gf.count(format, rule="picked(lead) = 1 implies only(cost <= lead.cost)") == 3 * 4
