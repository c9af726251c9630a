"""Pools as they are published: folders, archives, side tables, DataFrames, and `[database]`."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import tarfile
import zipfile
from decimal import Decimal
from fractions import Fraction

import pytest

import genfunc as gf
from genfunc.errors import InputError, LimitError
from genfunc.files import archives, reading
from genfunc.files.collections import read_collection
from genfunc.files.pools import read_pool

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncNote")

TEXT = b"name,max\nFox,2\nOwl,3\n"
CARDS = (gf.Card("Fox", max=2), gf.Card("Owl", max=3))
FOLDER = {
    "b/owls.json.gz": gzip.compress(b'[{"name": "Owl", "max": 3}]'),
    "a.csv": b"name,max\nFox,2\n",
    "empty.json": b"[]",
    "README.md": b"# Cards",
    ".git/index.json": b"\0",
    "__MACOSX/._a.csv": b"\0",
    "~$a.xlsx": b"\0",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def saved(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


PACKINGS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zip": lambda data: zipped({"cards": data}),
    "gzip in a zip": lambda data: zipped({"cards.csv.gz": gzip.compress(data)}),
    "tar": lambda data: tarred({"cards.csv": data}),
}


@pytest.mark.parametrize("way", PACKINGS)
def test_a_packed_file_is_read_within_the_limit(way, tmp_path, monkeypatch):
    pack = PACKINGS[way]
    (tmp_path / "pool").write_bytes(pack(TEXT))
    assert read_pool(tmp_path / "pool") == read_pool(gf.Content(pack(TEXT))) == CARDS
    assert read_collection(gf.Content(pack(b"count,name\n2,Fox"))) == {"Fox": 2}
    with pytest.raises(InputError, match="cut short"):
        read_pool(gf.Content(pack(TEXT)[:-25]))
    monkeypatch.setattr(reading, "MAX_FILE", 20_000)
    with pytest.raises(LimitError, match="once it is unpacked"):
        read_pool(gf.Content(pack(TEXT + b"\n" * 20_000)))


def test_a_folder_and_its_archives_are_one_pool(tmp_path):
    assert read_pool(saved(FOLDER, tmp_path)) == CARDS
    assert read_pool(gf.Content(zipped(FOLDER))) == read_pool(gf.Content(tarred(FOLDER))) == CARDS


def test_the_limits_cover_all_of_a_folders_files(tmp_path, monkeypatch):
    files = {f"{i}.csv.gz": gzip.compress(TEXT + b"\n" * 900) for i in range(3)}
    for pool in (saved(files, tmp_path), gf.Content(zipped(files))):
        for module, limit in ((reading, "MAX_FILE"), (archives, "MAX_MEMBERS")):
            with monkeypatch.context() as patch, pytest.raises(LimitError):
                patch.setattr(module, limit, 2000 if module is reading else 2)
                read_pool(pool)


@pytest.mark.parametrize(
    ("data", "part"),
    [
        (zipped({}), "no file of cards"),
        (zipped({"a.png": b"", "b.md": b""}), "no file of cards"),
        (zipped({"a.csv": TEXT, "b.json": b"[{]"}), "cards.zip/b.json, line 1"),
        (zipped({"a.csv": TEXT}, zipfile.ZIP_BZIP2), "unusual method"),
        (zipped({"mimetype": b"", "content.xml": b""}), "Save it as xlsx"),
    ],
    ids=range(5),
)
def test_bad_archives_name_the_cause(data, part):
    with pytest.raises(InputError, match=part):
        read_pool(gf.Content(data, "cards.zip"))


LINKED = gf.Content("""
rules = ["size = 2", "only(set.year = 2020)"]
[database]
folder = "cards/en"
tables = { "set.id" = "sets/en.json" }
derive = [{ when = { code = "{set}-{}" }, set = { "set.id" = "{set}" } }]
""")
DATABASE = {
    "db/cards/en/all.csv": b"name,code\nFox,a-1\nOwl,b-1\nElk,b-2\nAnt,c-1",
    "db/cards/fr/all.csv": b"name,code\nRenard,b-1",
    "db/sets/en.json": b'[{"id": "a", "year": 2019}, {"id": "b", "year": 2020}]',
}


def test_a_side_table_is_found_wherever_the_cards_are_given_from(tmp_path):
    top = saved(DATABASE, tmp_path) / "db"
    cards, _, sets = (gf.Content(data, name.split("/")[-1]) for name, data in DATABASE.items())
    for pool in (
        *(top, top / "cards/en", top / "cards/en/all.csv", gf.Content(zipped(DATABASE))),
        *([cards, sets], gf.Content(cards.data, attachments=[sets])),
    ):
        assert gf.count(LINKED, pool=pool) == 3


def test_content_never_finds_a_side_table_on_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(DATABASE, tmp_path) / "db")
    with pytest.raises(InputError, match=r"set\.year"):
        gf.count(LINKED, pool=gf.Content(DATABASE["db/cards/en/all.csv"], "cards/en/all.csv"))


@pytest.mark.parametrize(
    ("entry", "part"),
    [
        ('tables = { "set.id" = "../sets.json" }', "within the database"),
        ('tables = { "set.id" = "C:/sets.json" }', "within the database"),
        ('tables = { id = "sets.json" }', "dotted name"),
        ('derive = [{ when = { name = "A" } }]', "takes `when`"),
        ('derive = [{ when = { name = ["{a}", "B"] }, set = { x = "{a}" } }]', "always catch"),
    ],
)
def test_bad_database_entries(entry, part):
    with pytest.raises(InputError, match=f"line 2: .*{part}"):
        gf.load(gf.Content(f"[database]\n{entry}"), pool=gf.Content(TEXT))


def test_the_texts_beside_a_files_cards_are_columns():
    packs = {
        f"{code}.json": json.dumps({"code": code, "cards": [{"name": code * 2}]}) for code in "ab"
    }
    assert gf.count(pool=gf.Content(zipped(packs)), size=3, rule="only(file.code = a)") == 1


@pytest.mark.parametrize(
    "header", ["code,points\na,1\nb,2\nc,3", "code,name,points\na,Fox,1\nb,Fox,2\nc,Owl,3"]
)
@pytest.mark.parametrize("order", [1, -1])
def test_same_does_not_merge_the_rows_of_a_joined_file(header, order):
    format = gf.Content('key = "code"\n[database]\nsame = ["name", "hp"]')
    cards = gf.Content("code,name,hp\na,Fox,5\nb,Fox,6\nc,Owl,5\nd,Owl,5")
    loaded = gf.load(format, pool=[cards, gf.Content(header)][::order])
    found = [(card.name, card.attributes["hp"], card.attributes["points"]) for card in loaded.cards]
    assert found == [("Fox", 5, 1), ("Fox", 6, 2), ("Owl", 5, 3)]


def test_a_list_of_dicts():
    rows = [
        {"name": "Fox", "max": 2, "price": 0.1, "colors": ("W", "U"), "legal": {"old": True}},
        {"name": "Owl", "max": None, "price": Fraction(1, 8), "weight": Decimal("1E+2")},
    ]
    fox = gf.Card("Fox", max=2, price=0.1, colors=["W", "U"], legal={"old": True})
    assert gf.load(gf.Format(pool=rows)).cards == (fox, gf.Card("Owl", price=0.125, weight=100))
    assert gf.count(pool=[rows, gf.Content("name\nElk")], size=1) == 3
    assert gf.odds("W", deck="1 Fox, 3 Owl", hand=1, pool=rows).probability == Fraction(1, 4)


def test_a_data_frame():
    pandas = pytest.importorskip("pandas")
    text = "Name,Max,Price,Colors,Flying\nFox,2,1.234,W;U,TRUE\nOwl,,1e-07,W,\n"
    frame = pandas.read_csv(io.StringIO(text))
    assert read_pool(frame) == read_pool(frame.set_index("Name")) == read_pool(gf.Content(text))
    nested = pandas.DataFrame({"name": ["Fox", "Owl"], "max": [2, None], "colors": [["W"], None]})
    assert read_pool(nested.convert_dtypes()) == (
        gf.Card("Fox", max=2, colors=["W"]),
        gf.Card("Owl"),
    )


def test_pandas_is_never_imported():
    code = "import sys, genfunc; genfunc.load(pool=[{'name': 'A'}]); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
