"""The current code against each recorded release, and the comparison against planted breaks."""

import json
import shlex
import tomllib
from pathlib import Path

import pytest

import genfunc
from tests.release import recorder
from tests.release.breaks import breaks, declaration_breaks

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/recorded"))
FIRST = Path(__file__).parent / "1.0.0"
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, name):
    return json.loads((release / "recorded" / f"{name}.json").read_text(encoding="utf-8"))


def interface_breaks(release):
    today = recorder.interface()
    for name, old in recorded(release, "interface").items():
        if name in today:
            yield from declaration_breaks(old, today[name], name)
        else:
            yield f"{name} is gone"


def replay_breaks(release, observations, observe):
    with recorder.among_files(release):
        for asked, old in observations.items():
            try:
                yield from breaks(old, observe(asked), f"{asked}: ")
            except Exception as error:
                yield f"{asked}: {error!r}"


def assert_none(found):
    report = "\n".join(found)
    assert not report, f"A promise is broken:\n{report}"


@each_release
def test_public_names_keep_their_signatures_members_and_bases(release):
    assert_none(interface_breaks(release))


@each_release
def test_commands_keep_their_flags(release):
    assert_none(breaks(recorded(release, "flags"), recorder.flags()))


@each_release
def test_commands_and_files_give_the_same_answers(release):
    assert_none(replay_breaks(release, recorded(release, "answers"), recorder.answer))


@each_release
def test_calls_give_the_same_results(release):
    assert_none(replay_breaks(release, recorded(release, "results"), recorder.result))


@each_release
def test_the_recording_asks_about_every_flag_function_and_file(release):
    questions, calls = (recorder.lines(release / name) for name in ("questions.txt", "calls.txt"))
    answers = recorded(release, "answers")
    assert questions == list(answers)
    assert calls == list(recorded(release, "results"))
    answered = [shlex.split(each) for each in questions if answers[each]["status"] in (0, 1)]
    for command, flags in recorded(release, "flags").items():
        used = {word for words in answered if command in ("genfunc", words[0]) for word in words}
        if command == "compare":
            used.add("--caps")  # It is listed, but cannot stand in for both formats.
        assert flags.keys() - {"-h", "--help"} <= used, command
    for name in filter(str.islower, recorded(release, "interface")):
        assert any(f"gf.{name}(" in call for call in calls), name
    for path in (release / "bundled").rglob("*.toml"):
        assert any(path.relative_to(release).as_posix() in words for words in answered), path


def test_the_first_recording_uses_every_key_of_version_1():
    def keys(name):
        return tomllib.loads((FIRST / "files" / name).read_text(encoding="utf-8"))

    format, game = keys("every-key.toml"), keys("every-key-game.toml")
    assert format.keys() == {
        *("version", "name", "description", "source", "cards", "pool", "key", "rules"),
        *("counting", "zones", "parameters", "choices", "database"),
    }
    assert format["database"].keys() == {
        *("source", "aliases", "optional", "partial", "skip", "keep", "same")
    }
    assert game.keys() == {
        *("version", "name", "description", "source", "size", "hand", "draws"),
        *("first_turn_draws", "aside", "mulligan", "mulligans", "free", "second"),
    }
    assert game["second"].keys() == {"hand", "draws", "first_turn_draws"}


@pytest.mark.parametrize(
    ("planted", "is_break"),
    [
        (lambda marker, least, most=None, *, step=1: None, False),
        (lambda marker, least=0, most=None, step=1: None, False),
        (lambda marker, least, most=None, *, step: None, True),
        (lambda marker, fewest, most=None: None, True),
        (lambda least, marker, most=None: None, True),
        (lambda marker, least, *, most=None: None, True),
        (lambda marker, least, /, most=None: None, True),
        (lambda marker, least, most=4: None, True),
        (lambda marker, least, most: None, True),
        (lambda marker, least: None, True),
    ],
)
def test_a_changed_signature_is_caught_and_an_extended_one_is_not(planted, is_break, monkeypatch):
    monkeypatch.setattr(genfunc, "copies", planted)
    assert any(interface_breaks(FIRST)) == is_break


def test_a_lost_name_member_or_base_is_caught(monkeypatch):
    monkeypatch.setattr(genfunc, "UnboundedError", type("UnboundedError", (Exception,), {}))
    monkeypatch.setattr(genfunc, "__all__", [name for name in genfunc.__all__ if name != "usage"])
    monkeypatch.delattr(genfunc.Series, "terms")
    assert set(interface_breaks(FIRST)) == {
        "Series.terms is gone",
        "UnboundedError.bases.GenfuncError is gone",
        "UnboundedError.bases.InputError is gone",
        "usage is gone",
    }


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ({"rows": [{"count": "1"}]}, {"rows": [{"count": "1", "share": "1"}], "more": 1}, False),
        ({"rows": [{"count": "1"}]}, {"rows": [{"decks": "1"}]}, True),
        ({"rows": [{"count": "1"}]}, {"rows": [{"count": 1}]}, True),
        ({"rows": [{"count": "1"}]}, {"rows": [{"count": "1"}, {"count": "1"}]}, True),
        ({"decks": [{"main": {"A": 1}}]}, {"decks": [{"main": {"A": 1, "B": 1}}]}, True),
        ({"ok": True}, {"ok": 1}, True),
        ({"count": {"--verify": "switch"}}, {"count": {"--verify": "takes a value"}}, True),
    ],
)
def test_changed_data_is_caught_and_an_added_key_is_not(old, new, is_break):
    assert any(breaks(old, new)) == is_break
