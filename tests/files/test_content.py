"""Every reader takes a `Content`, and none then touches the disk."""

import builtins
import io
import os

import openpyxl
import pytest

import genfunc as gf
from genfunc import Content
from genfunc.errors import InputError, LimitError
from genfunc.files import reading
from genfunc.files.decklists import read_decklist

POOL = "name,max\nFox,2\nÉlan,3\n"


@pytest.fixture(autouse=True)
def no_disk(monkeypatch, tmp_path):
    """A pool lies in the working folder, but opening any file or listing that folder fails."""
    (tmp_path / "cards.csv").write_text("name\nSecret\n")
    monkeypatch.chdir(tmp_path)
    listdir = os.listdir

    def refuse(path, *arguments, **keywords):
        pytest.fail(f"{path} was opened")

    def list_only_packages(path):
        return listdir(path) if os.path.isabs(path) else refuse(path)

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", refuse)
        patch.setattr(os, "listdir", list_only_packages)
        yield


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["name", "max"], ["Fox", 2], ["Élan", 3]]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def caps(format):
    return {card.name: card.max for card in format.cards}


@pytest.mark.parametrize(
    "data",
    [POOL, POOL.encode("utf-16"), '{"Fox": {"max": 2}, "Élan": {"max": 3}}', workbook()],
    ids=["text", "utf-16", "json", "xlsx"],
)
def test_a_pool_of_any_kind(data):
    assert caps(gf.load(pool=Content(data))) == {"Fox": 2, "Élan": 3}
    assert caps(gf.load(gf.Format(pool=[Content(data)]))) == {"Fox": 2, "Élan": 3}


@pytest.mark.parametrize("path", ["cards.csv", "./cards.csv", "/data/cards.csv", r"a\cards.csv"])
def test_a_format_finds_its_pool_among_its_attachments(path):
    format = Content(f"pool = '{path}'", "f.toml", [Content(POOL, "cards.csv")])
    assert caps(gf.load(format)) == {"Fox": 2, "Élan": 3}


@pytest.mark.parametrize("pool", ["'cards.csv'", "'-'", "'gone.csv'", "['a/x.csv', 'b/x.csv']"])
def test_a_pool_that_is_not_attached_is_an_error_unless_it_is_replaced(pool):
    format = Content(f"pool = {pool}", "f.toml", [Content(POOL, "x.csv")])
    with pytest.raises(InputError, match=r"not attached\. Attach it"):
        gf.load(format)
    assert len(gf.load(format, pool=Content(POOL)).cards) == 2


def test_two_attachments_with_one_name_are_refused():
    with pytest.raises(InputError, match="several attachments"):
        gf.load(Content("pool = 'x'", "f.toml", [Content(POOL, "x"), Content(POOL, "x")]))


@pytest.mark.parametrize("text", ["name,count\nFox,1", '{"Fox": 1}', "1 Fox"])
def test_a_collection(text):
    assert gf.load(pool=Content(POOL), owned=Content(text)).owned == {0: 1}


def test_a_decklist_and_plain_text():
    assert read_decklist(Content("2 Fox\r\n")).zones == {"main": {"Fox": 2}}
    assert reading.read_text(Content("cards.csv", "-")) == "cards.csv"


def test_messages_use_the_name():
    with pytest.raises(InputError, match=r"f\.toml, line 1: not valid TOML"):
        gf.load(Content("cards.csv\n", "f.toml"))
    with pytest.raises(InputError, match="the text is not valid Unicode"):
        reading.read_text(Content("\ud800"))


@pytest.mark.parametrize("data", ["x" * 11, b"x" * 11, "é" * 6])
def test_the_limit_counts_bytes(data):
    with pytest.raises(LimitError, match="larger than 10 bytes"):
        reading.read_text(Content(data), 10)
