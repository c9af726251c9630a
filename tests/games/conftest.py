import json

import pytest

import genfunc as gf
from genfunc import errors


@pytest.fixture
def game(tmp_path):
    """Loads a bundled format over a pool. Its own rules must draw no warning."""

    def load(name, database, **options):
        text = database if isinstance(database, str) else json.dumps(database)
        (tmp_path / "pool").write_text(text, encoding="utf-8")
        return gf.load(name, pool=tmp_path / "pool", **options)

    told = []
    with errors.listening(told.append):
        yield load
    assert [str(each) for each in told if not isinstance(each, errors.GenfuncNote)] == []


@pytest.fixture
def broken(tmp_path):
    """The rules that a decklist breaks."""

    def judge(format, text):
        (tmp_path / "deck").write_text(text, encoding="utf-8")
        verdict = gf.validate(format, tmp_path / "deck")
        assert verdict.legal == (not verdict.broken)
        return [each.rule for each in verdict.broken]

    return judge
