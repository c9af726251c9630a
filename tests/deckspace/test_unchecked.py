"""What a format leaves out: `validate` says "Not judged", and nothing else changes."""

import pytest

import genfunc as gf

FORMAT = gf.Content(
    """
rules = ["main = 2", "side <= 1"]
zones = ["main", "side"]
cards = [{ name = "Fox" }, { name = "Imp", kinds = 3 }, { name = "<Owl>", odd = true }]
unchecked = [
  { cards = "strange", reason = "odd <text>" },
  { cards = "'Imp 2' and side", reason = "a companion" },
  { when = "mode = team", reason = "teams share cards" },
  { cards = "Fox", when = "Fox >= 2 and Imp", reason = "a pack" },
]
[choices]
mode = ["solo", "team"]
leader = { from = "all", pick = "0..1" }
[define]
strange = "odd"
""",
    "partly.toml",
)


def verdict(deck, mode="solo", **picks):
    return gf.validate(FORMAT, deck, parameters={"mode": mode, **picks})


@pytest.mark.parametrize(
    ("deck", "picks", "unchecked"),
    [
        ({"Fox": 2}, {}, []),
        ({"Fox": 1, "Imp 2": 1, "<Owl>": 0}, {}, []),
        ({"Fox": 1, "<Owl>": 1}, {}, [("<Owl>", "odd <text>")]),
        ({"Fox": 2}, {"leader": "<Owl>"}, [("<Owl>", "odd <text>")]),
        ({"Fox": 2}, {"mode": "team"}, [("team", "teams share cards")]),
        ({"main": {"Imp 1": 2}, "side": {"Imp 2": 1}}, {}, [("Imp 2", "a companion")]),
        ({"main": {"Fox": 2}, "side": {"Imp 3": 1}}, {}, [("Fox", "a pack")]),
    ],
)
def test_each_card_and_pick_is_named(deck, picks, unchecked):
    result = verdict(deck, **picks)
    assert result.legal and str(result).startswith("Not judged") == bool(unchecked)
    assert result.as_json()["unchecked"] == [{"card": c, "reason": r} for c, r in unchecked]


def test_the_other_rules_still_give_their_verdict():
    result = verdict({"<Owl>": 1})
    assert not result and "Under the other rules it is illegal" in str(result)
    assert "&lt;Owl&gt;: odd &lt;text&gt;" in result.to_html()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{ cards = "A" }', "line 2: An entry of `unchecked`"),
        ('{ reason = "x" }', "line 2: An entry of `unchecked`"),
        ('"A"', "line 2: An entry of `unchecked`"),
        ('{ cards = "Aa", reason = "x" }', "line 2: Aa picks no card"),
    ],
)
def test_a_faulty_entry(entry, message):
    text = f'cards = [{{ name = "A" }}]\nunchecked = [{entry}]'
    with pytest.raises(gf.InputError, match=message):
        gf.validate(gf.Content(text, "f.toml"), {"A": 1})


def test_what_is_tested_of_no_deck_stands_beside_a_legal_verdict():
    text = """rules = ["size = 1"]
    cards = [{ name = "A", "Set Year" = 2 }]
    untested = [
      "<bans>",
      { what = "rotation", unless_pool_has = "Set Year" },
      { what = "errata", unless_pool_has = "text" },
    ]"""
    legal, illegal = (gf.validate(gf.Content(text, "f.toml"), {"A": n}) for n in (1, 2))
    assert str(legal) == "Legal.\nNot tested: <bans>.\nNot tested: errata."
    assert "&lt;bans&gt;" in legal.to_html() and "Not tested" not in str(illegal)
    for result in (legal, illegal):
        assert (result.as_json()["untested"], result.unchecked) == (["<bans>", "errata"], ())


@pytest.mark.parametrize("entry", ["3", '{ unless_pool_has = "x" }', '{ what = "x", y = "z" }'])
def test_a_faulty_entry_of_untested(entry):
    text = f'cards = [{{ name = "A" }}]\nuntested = [{entry}]'
    with pytest.raises(gf.InputError, match="line 2: An entry of `untested`"):
        gf.load(gf.Content(text, "f.toml"))
