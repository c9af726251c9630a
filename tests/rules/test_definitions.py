"""Definitions, in every command that reads a format's texts."""

import pytest

import genfunc as gf
from genfunc.cli import main

CARDS = [gf.Card("Fox", max=2), gf.Card("Owl", max=2), gf.Card("Imp", kinds=2, max=2)]
DEFINE = {"starter": "Fox or Owl", "Starters": "count(starter)", "ready": "starters >= 2"}


def test_a_name_is_read_in_parentheses():
    named = gf.Format(CARDS, ["size = 3", "not starter and Imp"], define=DEFINE)
    assert gf.count(named) == gf.count(gf.Format(CARDS, ["size = 3", "not (Fox or Owl)"])) == 2
    assert gf.count(caps=[9], rule="A <= 2 * n", define={"n": "1 + 2"}) == 7


def test_an_option_replaces_the_formats_definition(capsys):
    format = gf.Format(CARDS, ["size = 3", "ready"], define=DEFINE)
    assert (gf.count(format), gf.count(format, define={"STARTER": "Fox"})) == (8, 3)
    assert main(["count", "--caps", "4,4", "--define", "x = A = 1", "--rule", "x"]) == 0
    assert capsys.readouterr().out == "5\n"


def test_a_name_serves_in_from_in_by_and_in_a_cards_numbers():
    format = gf.Format(
        [*CARDS[:2], gf.Card("Imp", kinds=2, max="cap")],
        ["size = 1", 'count(first) = 0 and "Imp 2" = 0'],
        choices={"leader": {"from": "starter or last"}},
        define={**DEFINE, "cap": 1, "first": "leader", "last": '"Imp 2"'},
    )
    assert dict(gf.count_by(format, "first")) == {"Fox": 2, "Owl": 2, "Imp 2": 3}


def test_formula_sees_through_names():
    options = {"caps": "nx1", "parameters": {"n": 4}}
    found = gf.formula(variable="n", rule="pair", define={"pair": "size = 2"}, **options)
    assert str(found) == "(n**2 - n)/2"
    with pytest.raises(gf.InputError, match="reads it"):
        gf.formula(variable="n", rule="few", define={"few": "size <= n"}, **options)


def test_findings_keep_the_name():
    (broken,) = gf.validate(gf.Format(CARDS, ["count(starter) = 0"], define=DEFINE), "1 Owl").broken
    assert broken.found == "count(starter) is 1 (1 Owl)"


@pytest.mark.parametrize(
    ("define", "message"),
    [
        ({"x": "y + 1", "y": "x"}, "defined through itself"),
        ({"x": "A or"}, "--define: Something is missing"),
        ({"size": "3"}, "a word of the rules"),
        ({"main": "A"}, "already the name of a zone"),
        ({"two words": "A"}, "one word"),
        ({"x": ["A"]}, "number or text"),
    ],
)
def test_a_faulty_definition_is_an_error_even_if_unused(define, message):
    with pytest.raises(gf.InputError, match=message):
        gf.count(caps=[2, 2], define=define)


def test_definitions_that_keep_doubling_are_refused():
    define = {"d0": "A", **{f"d{n + 1}": f"d{n} + d{n}" for n in range(60)}}
    with pytest.raises(gf.LimitError, match="characters"):
        gf.count(caps=[2], rule="d60", define=define)


@pytest.mark.parametrize("text", ["Fox or Owl", "not Imp", "name in (Fox, Owl)", "(alias)"])
@pytest.mark.parametrize(
    "rule",
    ["{} >= 2", "2 * {} - Imp = 0", "{} in 1..2", "Imp in (0, {})", "least({}, Imp) = 1"],
)
def test_a_selectors_name_counts_copies_where_a_number_belongs(text, rule):
    format = gf.Format(CARDS, ["size = 3"], define={"alias": "Owl or Fox", "starter": text})
    expected = gf.count(format, rule=rule.format("count(Fox or Owl)"))
    assert gf.count(format, rule=rule.format("starter")) == expected > 0
    assert gf.count(format, rule="ready", define={"ready": rule.format("starter")}) == expected


def test_a_selectors_name_is_a_number_in_breakdowns_and_odds():
    format = gf.Format(CARDS, ["size = 3"], define=DEFINE)
    assert dict(gf.count_by(format, "starter")) == dict(gf.count_by(format, "Fox + Owl"))
    deck = {"deck": "3 Fox, 2 Owl, 9 Imp", "hand": 3, "define": DEFINE}
    for event in ["{} >= 2", "after(2, {}) = 2"]:
        named, plain = (gf.odds(event.format(each), **deck) for each in ("starter", "Fox + Owl"))
        assert named.as_json()["probability"] == plain.as_json()["probability"]


def test_a_condition_is_not_silently_counted():
    format = gf.Format(CARDS, ["size = 3"], define={**DEFINE, "combo": "Fox and Owl"})
    with pytest.raises(gf.InputError, match=r"holds\(ready\)"):
        gf.count(format, rule="ready + Imp = 2")
    with pytest.warns(gf.GenfuncWarning, match=r"holds\(Fox and Owl\)"):
        gf.count_by(format, "combo")
