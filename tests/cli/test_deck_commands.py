"""`sample`, `list`, `validate`, `usage` and `compare` on the command line."""

import json

import pytest

from genfunc.cli import main

ORCS = "summoner-wars/tundra-orcs"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in arguments else out), err

    return run


def test_a_listed_deck_validates_with_its_number(run, tmp_path):
    path = tmp_path / "deck.txt"
    path.write_text(run("list", ORCS, "--start", "10^9", "--limit", 1)[0])
    answer, _ = run("validate", ORCS, path, "--index", "--json")
    assert answer == {
        "legal": True,
        "broken": [],
        "unchecked": [],
        "untested": [],
        "index": "1000000000",
    }


def test_an_illegal_deck_exits_1(run, tmp_path):
    (path := tmp_path / "deck.txt").write_text("2 A\n1 B\n")
    answer, _ = run("validate", "--caps", "2,2", "--size", 2, path, "--json", status=1)
    assert not answer["legal"] and [each["found"][-4:] for each in answer["broken"]] == ["is 3"]
    assert "a decklist" in run("validate", path, status=2)[1]


def test_an_unseeded_sample_says_how_to_repeat_it(run):
    first, err = run("sample", ORCS, "-n", 2, "--json")
    assert f"--seed {first['seed']}" in err and first["choices"] == [{}, {}]
    assert run("sample", ORCS, "-n", 2, "--json", "--seed", first["seed"]) == (first, "")


def test_list_says_when_it_stops_short(run):
    answer, err = run("list", "--caps", "10x1", "--json")
    assert (len(answer["decks"]), answer["count"]) == (1000, "1024") and "--limit" in err
    answer, err = run("list", "--caps", "1", "--size", 2, "--json")
    assert answer["decks"] == [] and "No deck is legal" in err


def test_usage_gives_fractions_by_name(run):
    answer, _ = run("usage", "--caps", "2,1", "--size", 2, "--json")
    rows = [(row["key"], row["share"], row["mean"]) for row in answer["rows"]]
    assert rows == [(["A"], "1", "3/2"), (["B"], "1/2", "1/2")]


def test_compare_gives_counts_and_an_example(run, tmp_path):
    for name, cap in ("one", 1), ("two", 2):
        (tmp_path / f"{name}.toml").write_text(f'cards = [{{ name = "Axe", max = {cap} }}]')
    answer, _ = run("compare", tmp_path / "one.toml", tmp_path / "two.toml", "--json")
    assert [answer[key] for key in ("only_first", "both", "only_second")] == ["0", "2", "1"]
    assert answer["second_example"]["deck"] == {"main": {"Axe": 2}}
