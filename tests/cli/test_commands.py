import json
import re
from pathlib import Path

import pytest

import genfunc
from genfunc import engine
from genfunc.cli import main
from genfunc.cli.group import COMMANDS

ORCS = "summoner-wars/tundra-orcs"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


def test_a_count_for_people_and_for_programs(run):
    assert run("count", ORCS) == (0, "5,267,694,456\n", "")
    assert json.loads(run("count", ORCS, "--json")[1]) == {"count": "5267694456"}
    assert run("count", ORCS, "--csv")[1] == "count\n5267694456\n"
    assert run("count", "--caps", "1913x4,5xany", "--size", "60")[1].endswith("≈ 2.8 × 10^115\n")


def test_a_count_past_pythons_limit_on_digits(run):
    assert len(json.loads(run("count", "--caps", "5000x9", "--json")[1])["count"]) == 5001
    assert run("count", "--caps", "5000x9")[1].endswith(",000\n≈ 1.0 × 10^5000\n")


def test_a_breakdown_in_json(run):
    assert json.loads(run("count", "--caps", "1,1", "--by", "2 * size", "--json")[1]) == {
        "count": "4",
        "columns": ["2 * size"],
        "rows": [{"key": [2 * k], "count": count} for k, count in enumerate("121")],
    }


def test_no_deck_is_a_result_with_a_note(run):
    status, out, err = run("count", "--caps", "1,1", "--size", "3")
    assert (status, out) == (0, "0\n")
    assert err.startswith("note: No deck is legal.")


def test_a_sweep_with_a_failed_row_prints_the_others(run):
    status, out, err = run("count", "--caps", "nx1", "--set", "n=-1..1", "--csv")
    assert (status, out.splitlines()[2:]) == (2, ["0,1,", "1,2,"])
    assert err.startswith("error: at n = -1: ")


def test_impact_in_json(run):
    found = json.loads(run("impact", "--caps", "any", "--size", "3", "--json")[1])
    assert found["rows"] == [{"key": ["size = 3"], "count": "infinite", "factor": "infinite"}]


def test_formula_in_json(run):
    out = run("formula", "--caps", "nx1", "--size", "2", "--in", "n", "--json")[1]
    found = json.loads(out)
    assert list(found) == ["formula", "variable", "generating_function", "recurrence", "growth"]
    assert (found["formula"], found["variable"]) == ("(n**2 - n)/2", "n")


def test_verify_says_its_method_and_catches_a_wrong_count(run, monkeypatch):
    arguments = ("count", "--caps", "2,2", "--size", "2", "--verify")
    assert "enumerat" in run(*arguments)[1]
    assert json.loads(run(*arguments, "--json")[1])["verify"]["ok"] is True
    monkeypatch.setattr(engine, "count", lambda problem, limits: 4)
    assert run(*arguments)[:2] == (1, "")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["cont"], 2, "Did you mean count?"),
        (["count"], 2, "Give a format"),
        (["count", "missing.toml"], 2, "missing.toml"),
        (["count", ORCS, "--bye", "size"], 2, "--by"),
        (["count", ORCS, "--set", "boxes"], 2, "NAME=VALUE"),
        (["count", ORCS, "--set", "boxes=1", "--set", "Boxes=2"], 2, "twice"),
        (["count", ORCS, "--size", "1", "--size", "2"], 2, "more than once"),
        (["count", ORCS, "--json", "--csv"], 2, "Keep one"),
        (["count", ORCS, "--jobs", "0"], 2, "--jobs"),
        (["count", ORCS, "--plot", "a.png"], 2, "needs a table"),
        (["count", "missing.toml", "--plot", "a.gif"], 2, ".png, .svg or .pdf"),
        (["count", "--caps", "any"], 2, "nfinitely"),
        (["formula", "--caps", "4"], 2, "--in"),
        (["count", ORCS, "--set", "boxes=0..99999999999"], 3, "100,000"),
        (["count", "--caps", "900x4", "--size", "900", "--max-work", "1"], 3, "--max-work"),
    ],
)
def test_bad_input_gets_a_message_and_a_status(run, arguments, status, words):
    found, out, err = run(*arguments)
    assert (found, out) == (status, "")
    assert err.startswith("error: ")
    assert words in err


def test_a_plot_never_replaces_an_input(run):
    Path("format.svg").write_text("")
    status, _, err = run("count", "format.svg", "--by", "size", "--plot", "./format.svg")
    assert (status, Path("format.svg").read_text()) == (2, "")
    assert "overwrite an input" in err


def test_control_characters_never_reach_the_terminal(run):
    Path("f.toml").write_text(
        'cards = [{name = "A", max = 1}]\n[choices]\nhero = ["\\u001b[2J", "b"]'
    )
    for arguments in (["--by", "hero"], ["--by", "hero", "--csv"], ["--rule", "\x1b"], ["--\x1b"]):
        _, out, err = run("count", "f.toml", *arguments)
        assert "\\x1b" in out + err or "^" in err
        assert "\x1b" not in out + err


def test_a_remark_is_made_once(run):
    Path("f.toml").write_text('cards = [{name = "A", cost = 1}, {name = "B"}]')
    err = run("impact", "f.toml", "--size", "2", "--rule", "sum(cost) < 2")[2]
    assert err.count("note: ") == 1


def test_a_bug_is_not_mistaken_for_a_result(run, monkeypatch):
    monkeypatch.delenv("GENFUNC_DEBUG", raising=False)
    monkeypatch.setattr(engine, "count", lambda problem, limits: 1 // 0)
    status, out, err = run("count", ORCS)
    assert (status, out) == (70, "")
    assert "has a bug" in err


def test_version(run):
    assert run("--version") == (0, f"genfunc {genfunc.__version__}\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_examples_and_a_place_in_the_manual(run, name):
    status, out, _ = run(name, "--help")
    assert status == 0
    assert f"  genfunc {name}" in out.partition("Examples:")[2]
    manual = "".join(p.read_text("utf-8") for p in Path(__file__).parents[2].glob("docs/*.md"))
    options = re.findall(r"(?m)^  (--[\w-]+)", out)
    assert not [option for option in options if option not in manual]
