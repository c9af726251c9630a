"""A deck, game or pool given as content, and what each result shows of itself."""

import json
from fractions import Fraction

import pytest

import genfunc as gf
from genfunc.errors import InputError

FILES = {
    "deck": ("deck.txt", "3 Fox\n5 Owl\n\nSideboard\n2 Fox\n"),
    "game": ("duel.toml", "hand = 2\ndraws = 1\n"),
    "pool": ("cards.csv", "name,cost\nFox,1\nOwl,4\n"),
}


@pytest.fixture
def contents(tmp_path, monkeypatch):
    """Each content has the name of a file on disk that says something else."""
    monkeypatch.chdir(tmp_path)
    for name, _ in FILES.values():
        (tmp_path / name).write_text("1 Owl\n")
    return {option: gf.Content(text, name) for option, (name, text) in FILES.items()}


def test_content_gives_what_the_same_files_give(contents, tmp_path):
    found = gf.odds("count(cost = 1) >= 1", turn=1, **contents)
    assert found.probability == 1 - Fraction(10, 56)
    for name, text in FILES.values():
        (tmp_path / name).write_text(text)
    paths = {option: name for option, (name, _) in FILES.items()}
    assert gf.odds("count(cost = 1) >= 1", turn=1, **paths) == found


@pytest.mark.parametrize("option", FILES)
def test_content_that_spells_a_path_is_not_read_as_one(contents, tmp_path, option):
    name, text = FILES[option]
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=r"upload|the pool has no card"):
        gf.odds("Fox", turn=1, **contents | {option: gf.Content(name, "upload")})


def test_content_named_like_a_bundled_game_is_not_that_game(contents):
    game = gf.Content("hand = 1\ndraws = 0", "magic")
    assert gf.odds("Fox", deck=contents["deck"], game=game).probability == Fraction(3, 8)


@pytest.mark.parametrize("option", ["holding", "gone"])
def test_text_beside_a_content_deck_is_a_list(contents, tmp_path, option):
    (tmp_path / "2 Owl").write_text("1 Owl\n")
    for cards in ("2 Owl", gf.Content("2 Owl")):
        found = gf.odds("Fox", deck=contents["deck"], draws=1, **{option: cards})
        assert found.probability == Fraction(1, 2)


def test_each_result_gives_its_own_text_html_and_json():
    options = {"deck": '2 "<b>"', "size": 30, "game": "hearthstone"}
    single = gf.odds('"<b>"', turn=1, keep="best", **options)
    table = gf.odds('"<b>"', turn="1..2", keep='"<b>"', target="40%", **options)
    assert single.as_json()["probability"] == table.as_json()["rows"][0]["probability"] == "323/783"
    assert table.as_json()["reached"] == [(1,)]
    assert single.policy.as_json()["policy"] == json.loads(single.to_json())["policy"]
    for result in (single, single.policy, table):
        assert repr(result) == result.to_text()
        assert result._repr_html_() == result.to_html()
    assert "Cards kept: &quot;&lt;b&gt;" in table.to_html()
