"""What `validate` says of an illegal deck."""

import pytest

import genfunc as gf
from genfunc.model import CardChoice

CARDS = [
    gf.Card("Axe", cost=1, colors=["R"], limit=2, type="gear"),
    gf.Card("Bolt", cost=3, colors=["R", "U"], limit=4, type="spell"),
    gf.Card("Imp", kinds=3, cost=3, colors=["B"], limit=1, type="unit"),
    gf.Card("Token", cost="X", type="token"),
    gf.Card("Queen", kinds=2, colors=["R"], type="ruler", rank=2),
]
PLAYED = "only(type in (gear, spell, unit))"


def broken(rule, deck, **keys):
    result = gf.validate(gf.Format(CARDS, [PLAYED, rule], **keys), deck)
    return [(each.found, each.cards) for each in result.broken]


@pytest.mark.parametrize(
    ("rule", "deck", "found", "cards"),
    [
        ("size >= 60", {"Axe": 2}, "size is 2", ()),
        ("size in 0..1", {"Axe": 2}, "size is 2", ()),
        (
            "sum(cost) <= 4",
            {"Axe": 2, "Bolt": 1},
            "sum(cost) is 5 (2 Axe and 1 Bolt)",
            ("Axe", "Bolt"),
        ),
        ("each(all) <= limit", {"Axe": 2, "Imp 2": 2}, "Imp 2 has 2 copies", ("Imp 2",)),
        ("each(Imp) >= 1", {"Imp 2": 1}, "there is no copy of Imp 1 or Imp 3", ("Imp 1", "Imp 3")),
        ("each(all, by = colors) <= 1", {"Axe": 2}, "colors = R has 2 copies (2 Axe)", ("Axe",)),
        ("Axe implies Bolt", {"Axe": 1}, "Axe is 1 (1 Axe); Bolt is 0", ("Axe",)),
        ("(Axe or Bolt) and Imp", {"Bolt": 1}, "Imp is 0", ()),
        ("separate(R, U)", {"Bolt": 1}, "R has 1 copy; U has 1 copy", ()),
        ("not each(Axe) <= 1", {"Axe": 1}, "every card passes", ()),
        ("size = 2", {"Axe": 1, "Token": 1}, "the deck has 1 Token", ("Token",)),
        ("1 > 2", {}, "no deck can pass it", ()),
    ],
)
def test_a_broken_rule_has_its_value_and_cards(rule, deck, found, cards):
    assert broken(rule, deck) == [(found, cards)]


def test_bounds_collections_cards_and_zones_are_checked():
    format = gf.Format([gf.Card("Axe", min=1), gf.Card("Bow", max=2), gf.Card("Cat", min=2)])
    deck = {"main": {"Bow": 3, "cat": 1, "Axx": 1}, "side": {"Axe": 1}}
    result = gf.validate(format, deck, owned={"Bow": 1, "Cat": 2, "Axe": 1})
    assert [each.rule for each in result.broken] == [
        "the format's cards",
        "the format's zones (main)",
        "max = 2 of Bow",
        "1 owned of Bow",
        "min = 2 of Cat",
        "min = 1 of Axe",
    ]
    assert 'did you mean "Axe"' in str(result) and "<li>" in result._repr_html_()


class TestPicks:
    format = gf.Format(
        CARDS,
        [PLAYED, "only(colors within leader.colors)", "size <= leader.rank + 0"],
        choices={"leader": {"from": "type = ruler"}},
    )

    def test_a_pick_comes_from_the_list_or_from_set(self):
        assert gf.validate(self.format, "Pick leader = Queen 2\n2 Axe\n")
        assert not gf.validate(self.format, "3 Axe\n", parameters={"leader": "queen 1"})

    def test_a_card_that_cannot_be_picked_makes_the_deck_illegal(self):
        (only,) = gf.validate(self.format, "Pick leader = Axe\n1 Axe\n").broken
        assert only == ("leader from type = ruler", 'leader is "Axe"', ("Axe",))

    def test_a_missing_or_contrary_pick_is_an_error(self):
        with pytest.raises(gf.InputError, match="--set leader="):
            gf.validate(self.format, {"Axe": 1})
        with pytest.raises(gf.InputError, match="pick differently"):
            gf.validate(
                self.format, "Pick leader = Queen 2\n1 Axe", parameters={"leader": "Queen 1"}
            )


def test_a_rule_that_only_keeps_the_count_finite_is_not_enforced():
    format = gf.Format([gf.Card("Axe")], ["size >= 2", "size <= 3"], counting=("size <= 3",))
    assert gf.validate(format, {"Axe": 3}, index=True).index == 1
    with pytest.warns(gf.GenfuncNote, match="no number"):
        result = gf.validate(format, {"Axe": 4}, index=True)
    assert result.legal and result.index is None


def test_a_formats_errors_are_raised_whatever_the_deck():
    with pytest.raises(gf.InputError, match="picks no card"):
        gf.validate(gf.Format(CARDS, ["Ax >= 1"]), {"Nothing": 1})


def test_a_list_on_one_line():
    format = gf.Format([gf.Card("Axe", max=2), gf.Card("Bow", max=1)], zones=["hand"])
    assert gf.validate(format, "2 Axe, 1 Bow") and not gf.validate(format, "3 Axe")
    assert gf.validate(format, str(next(gf.decks(caps="1", size=0))))
    with pytest.raises(gf.InputError, match="no such file"):
        gf.validate(format, "2 drafts.txt")


def test_a_choice_may_need_a_card_that_is_owned():
    cards = [gf.Card("Lord", kinds=3, max=0), gf.Card("Axe", max=2)]
    format = gf.Format(cards, choices={"leader": CardChoice("Lord", owned=True)})
    mine = gf.load(format, owned={"Lord 2": 1, "Axe": 1})
    assert gf.count(format) == 9
    assert [deck.choices["leader"] for deck in gf.decks(mine)] == ["Lord 2"] * 2
    (broken,) = gf.validate(mine, "Pick leader = Lord 1\n1 Axe").broken
    assert broken.rule == "leader from the collection"
    with pytest.raises(gf.InputError, match="collection has none"):
        gf.count(mine, parameters={"leader": "Lord 3"})
    with pytest.warns(gf.GenfuncNote, match="nothing to pick"):
        assert gf.count(format, owned={"Axe": 1}) == 0


def test_a_count_says_that_it_leaves_out_legal_decks(tmp_path):
    path = tmp_path / "open.toml"
    path.write_text('counting = ["size <= top"]\ncards = [{name = "Axe"}]\nparameters.top = 3')
    with pytest.warns(gf.GenfuncNote, match="`size <= top` are taken, where top = 3"):
        assert gf.count(path) == 4
