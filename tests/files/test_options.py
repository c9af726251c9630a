from fractions import Fraction

import pytest

import genfunc as gf
from genfunc.errors import InputError

FORMAT = gf.Format(
    cards=[gf.Card("Fox")],
    parameters={"boxes": 2, "season": "winter"},
    choices={"hero": ["Druid", "Mage"], "level": [1, 2], "leader": {"from": "all"}},
)


def test_a_format_without_options_is_returned_as_it_is():
    assert gf.load(FORMAT) is FORMAT


@pytest.mark.parametrize(
    ("caps", "cards"),
    [
        ("6, 4,0", [(1, 6), (1, 4), (1, 0)]),
        ("900x2,5xany,any,3 × 1", [(900, 2), (5, None), (1, None), (3, 1)]),
        ([6, None, "2x3"], [(1, 6), (1, None), (2, 3)]),
        (4, [(1, 4)]),
    ],
)
def test_caps(caps, cards):
    assert [(card.kinds, card.max) for card in gf.load(caps=caps).cards] == cards


def test_caps_and_size_may_name_parameters():
    format = gf.load(caps="nx4", size="k", parameters={"n": "34", "k": 14})
    assert gf.count(format) == 326_520_504_500


@pytest.mark.parametrize(
    "caps", ["", "4,,4", "-1", "1.5", "x4", "anyx4", "2x3x4", "nx4", [], [-1], 1.5]
)
def test_bad_caps(caps):
    with pytest.raises(InputError, match="cap"):
        gf.load(caps=caps)


@pytest.mark.parametrize(
    ("size", "rule"),
    [
        (60, "size = 60"),
        (" 40 .. 60", "size in 40..60"),
        (range(4, 7), "size in 4..6"),
        ("boxes", "size = boxes"),
    ],
)
def test_size(size, rule):
    assert gf.load(FORMAT, size=size).rules == (rule,)


def test_size_is_the_first_zones():
    format = gf.Format(cards=[gf.Card("Fox", max=3)], zones=["deck", "side"])
    assert gf.count(format, size=1) == 3


@pytest.mark.parametrize(
    "size", ["", "6..4", "1..2..3", "-1", -1, 1.5, True, "3 or 4", [3], range(0, 9, 2)]
)
def test_bad_size(size):
    with pytest.raises(InputError, match="--size"):
        gf.load(FORMAT, size=size)


def test_settings_keep_the_type_of_their_default():
    settings = {"Boxes": "0.1", "season": 2024, "hero": "mage", "level": "2", "leader": "Fox"}
    format = gf.load(FORMAT, parameters=settings)
    assert format.parameters == {"boxes": Fraction(1, 10), "season": "2024"}
    assert format.picks == {"hero": "Mage", "level": 2, "leader": "Fox"}
    assert FORMAT.parameters["boxes"] == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"parameters": {"boxs": 1}}, "Did you mean `boxes`"),
        ({"parameters": {"boxes": "two"}}, "is a number"),
        ({"parameters": {"boxes": "1,000"}}, "is a number"),
        ({"parameters": {"hero": "Mag"}}, "Did you mean 'Mage'"),
        ({"parameters": "boxes=1"}, "must be a table"),
        ({"rules": 3}, "must be a list"),
        ({"set": {"boxes": 1}}, "Did you mean `parameters`"),
        ({"boxes": 1}, "parameters={'boxes'"),
        ({"ruels": ["size = 3"]}, "Did you mean `rules`"),
        ({"caps": "4,4"}, "only one"),
        ({"owned": 3}, "path"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        gf.load(FORMAT, **options)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (None, "Give a format"),
        (3, "A format is"),
        ("tundra-orcs", "Did you mean summoner-wars/tundra-orcs"),
        ("magic", "magic/commander or magic/constructed"),
        ("missing.toml", "no such file"),
        (".", "is a folder"),
        ("a\0.toml", "cannot be read"),
    ],
)
def test_formats_that_are_not_there(name, message):
    with pytest.raises(InputError, match=message):
        gf.load(name)


@pytest.mark.parametrize("keyword", ["rule", "rules"])
@pytest.mark.parametrize("given", ["size = 3", ["size = 3"]])
def test_one_rule_or_several_under_either_keyword(keyword, given):
    assert gf.count(caps=[2, 2], **{keyword: given}) == 2


@pytest.mark.filterwarnings("ignore:Only decks with")
def test_size_takes_the_place_of_the_bound_that_keeps_a_count_finite(tmp_path):
    (tmp_path / "f.toml").write_text(
        'zones = ["main", "side"]\ncards = [{ name = "Fox" }]\n'
        'rules = ["main >= 2"]\ncounting = ["main <= 2", "side <= 1"]'
    )
    assert gf.count(tmp_path / "f.toml") == 2
    assert gf.count(tmp_path / "f.toml", size="0..4") == 6


def test_a_pick_may_be_typed_with_the_spaces_that_a_database_leaves_out():
    format = gf.Format(choices={"hero": ["DEMONHUNTER", "MAGE"]})
    assert gf.load(format, parameters={"hero": "Demon Hunter"}).picks == {"hero": "DEMONHUNTER"}


def test_size_of_a_zone_whose_name_has_a_space():
    format = gf.Format(cards=[gf.Card("Fox", max=3)], zones=["Main Deck", "side"])
    assert gf.count(format, size=2) == 2
