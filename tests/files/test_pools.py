import csv
import io
import json
import pickle
import re
import zipfile
from contextlib import suppress
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genfunc as gf
from genfunc import errors
from genfunc.errors import GenfuncError, InputError, LimitError
from genfunc.files import reading
from genfunc.files.collections import read_collection
from genfunc.files.pools import read_pool, workbooks
from genfunc.model import Card, Doubt

ROWS = [
    ["Name", "Type", "Max", "Cost", "Price"],
    ["Ember Fox", "Unit", 3, 1, 0.25],
    ["Moss Owl", "Unit", 3, 2, 1.5],
    ["Vell, Mayor", "Hero", 1, 5, 12.0],
    ["Salt // Smoke", "Spell", 2, 2, 0.1],
    ["Élan Sprite", "Unit", 3, 3, 2.75],
]
CARDS = tuple(Card(n, type=t, max=m, cost=c, price=p) for n, t, m, c, p in ROWS[1:])
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


@pytest.fixture(autouse=True)
def told():
    remarks = []
    with errors.listening(lambda remark: remarks.append(str(remark))):
        yield remarks


@pytest.fixture
def file(tmp_path):
    def write(content, name="pool"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def delimited(rows=ROWS, separator=",", price="{:.2f}".format, **options):
    text = io.StringIO()
    cells = [[price(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]
    csv.writer(text, delimiter=separator, **options).writerows(cells)
    return text.getvalue()


def workbook(rows=ROWS, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def with_sheet_xml(data, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name.endswith("sheet1.xml") else content)
    return changed.getvalue()


def euros(price):
    return f"{price:.2f}\xa0€".replace(".", ",")


TITLED = [["My set; draft 3"], ["Name", "Foxes"], [], ROWS[0], ROWS[1], [], ["", ""], *ROWS[2:]]
SAVED = {
    "plain": delimited(),
    "semicolons": delimited(separator=";", price=euros).encode("cp1252"),
    "tabs": delimited(separator="\t").encode("utf-16"),
    "pipes": delimited(separator="|", price="${}".format).encode("utf-8-sig"),
    "unmarked utf-16": delimited().encode("utf-16-be"),
    "decimal commas in quotes": delimited(price=euros),
    "old mac": delimited(lineterminator="\r"),
    "hint": "sep=^\n" + delimited(separator="^"),
    "title": delimited(TITLED),
    "spaces": delimited(quoting=csv.QUOTE_ALL).replace('","', ' " , " '),
    "capitals": delimited([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
    "margins": delimited([["", *row, ""] for row in ROWS]),
    "header again": delimited([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "card name": delimited().replace("Name", "Card Name"),
    "xlsx": workbook(),
    "xlsx with a title": workbook(TITLED),
    "xlsx with a cover": workbook(change=lambda book: book.create_sheet("Cover", 0).append(["Hi"])),
    "xlsx as text": workbook([[euros(c) if type(c) is float else str(c) for c in r] for r in ROWS]),
    "json": json.dumps(RECORDS),
    "json in data": json.dumps({"meta": {"v": 1}, "data": RECORDS}).encode("utf-16"),
    "json in sets": json.dumps(
        {"data": {"A": {"cards": RECORDS[:2]}, "B": {"cards": RECORDS[2:]}}}
    ),
    "json by name": json.dumps({r["Name"]: {k: r[k] for k in ROWS[0][1:]} for r in RECORDS}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json as text": json.dumps([{k: str(v) for k, v in record.items()} for record in RECORDS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_pool_reads_the_same_however_it_was_saved(file, way):
    assert read_pool(file(SAVED[way])) == CARDS


def test_the_designers_pool_is_counted(file):
    format = gf.Format(pool=file(SAVED["semicolons"]), rules=["size = 6", "sum(price) <= 8"])
    assert gf.count(format) == gf.count(pickle.loads(pickle.dumps(gf.load(format)))) == 20


def cells(file, texts, separator=";"):
    rows = [["name", "x"], *([f"card {i}", text] for i, text in enumerate(texts))]
    return [card.attributes.get("x") for card in read_pool(file(delimited(rows, separator)))]


@pytest.mark.parametrize(
    ("texts", "meant"),
    [
        (["1.234,5", "1.234", "-0,5"], [Fraction(2469, 2), 1234, Fraction(-1, 2)]),
        (["$1,234.50", "$1,234", "($3)"], [Fraction(2469, 2), 1234, -3]),
        (["1 234", "1'234", "1,234,567", "1,23,456"], [1234, 1234, 1234567, 123456]),
        (["0.125", "1.5E+3", "−2", "+2", "０．５"], [Fraction(1, 8), 1500, -2, 2, Fraction(1, 2)]),
        (
            ["2E1", "1.2.3", "15%", "(3)", "1/2", "X", "", "2"],
            ["2E1", "1.2.3", "15%", "(3)", "1/2", "X", None, 2],
        ),
        (["007", "7"], ["007", 7]),
        (["007", "M21"], ["007", "M21"]),
        (["007", "120"], [7, 120]),
        (["01001", "10001", '="00123"'], ["01001", "10001", "00123"]),
        (["TRUE", "falsch", ""], [True, False, None]),
        (["True", "Grit"], ["True", "Grit"]),
        (["W; U", "W|B", "R, G"], [("W", "U"), ("W", "B"), "R, G"]),
    ],
)
def test_cells(file, texts, meant):
    assert cells(file, texts) == meant


@pytest.mark.parametrize(
    ("text", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";"), ("1.234", "\t")]
)
def test_a_number_that_could_be_two_is_an_error_once_a_rule_reads_it(file, text, separator):
    path = file(delimited([["Name", "Max", "Price"], ["Fox", 1, 3], ["Owl", 1, text]], separator))
    assert gf.count(pool=path) == 4
    with pytest.raises(InputError, match=r"row 3, column 'Price'.*could be 1234 or 1\.234"):
        gf.count(pool=path, rules=["sum(price) <= 5"])


def test_a_point_between_commas_and_a_workbooks_own_numbers_are_not_in_doubt(file):
    assert cells(file, ["1.234"], ",") == [Fraction(617, 500)]
    cards = read_pool(file(workbook([["name", "x"], ["A", 1.234], [7, 0.1 + 0.2]])))
    assert cards == (Card("A", x=1.234), Card("7", x=0.3))


def test_mixed_currencies_are_in_doubt(file):
    assert all(isinstance(cell, Doubt) for cell in cells(file, ["$1", "2 €"]))


def test_card_keys_as_columns(file):
    cards = read_pool(file('name,kinds,min,max,tags\n007,2,1,any,"a, b|c"\n=SUM(A1),,,n,\n'))
    assert cards == (Card("007", kinds=2, min=1, tags=["a", "b", "c"]), Card("=SUM(A1)", max="n"))


def test_one_column_of_names_with_commas(file):
    assert read_pool(file("Name\nVell, Mayor\nFox\n")) == (Card("Vell, Mayor"), Card("Fox"))


@pytest.mark.parametrize(
    ("content", "part"),
    [
        ("", "is empty"),
        ("name,max\n", "holds no cards"),
        ("Fox,3\nOwl,2", "needs a header row"),
        ("name,max\nVell, Mayor,1", "row 2, column 3: '1' lies past the last heading"),
        ("name\nFox,3", "row 2, column 2"),
        ('name,max\n"Fox,1\nOwl,2\n', "row 2: a quote is left open"),
        ('name,max\n"Fox,1\nOwl",2\n', "runs over several rows"),
        ("name,max\nFox,1\n,2", "row 3: `name` is empty"),
        ("name,max\nFox,1\nTotal,7", "row of totals"),
        ("name,Max,max\nFox,1,2", "both the attribute `max`"),
        ("name,max\nFox,-1\nOwl,1.5", "row 3: the column `max` must be a whole number"),
        ("name,min,max\nFox,2,1", "above its `max`"),
        ("name,max\nFox,1\nfox,2", "differ in `max`"),
        ("name\nÉé\n".encode() + b"\xc9", "line 3"),
        (b"\x1f\x8b\x08", "cut short"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"\x89PNG\0\0\0\r", "not a text file"),
        (workbook()[:500], "cut short"),
        (with_sheet_xml(workbook(), lambda xml: xml[:200]), "not a sound xlsx"),
        ('[{"name": "A"},]', "not valid JSON"),
        ('[{"name": "A"} {]', "line 1, column 16: not valid JSON"),
        ('// Mine\n[{"name": "A"}]', "takes no comments"),
        ('[{"name": "A", "max": 1, "max": 2}]', "'max' twice"),
        ('[{"name": "A", "max": 1, "Max": 2}]', "are one attribute"),
        ('[{"name": "A"}, 3]', "card 2"),
        ('[{"nmae": "A"}]', "Is it `nmae`?"),
        ('{"units": [{"name": "A"}], "spells": [{"name": "B"}]}', "cards were not found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_bad_pools_name_the_cause(file, content, part):
    with pytest.raises(InputError, match=re.escape(part)):
        read_pool(file(content))


def test_printings_merge(file, told):
    path = file("name,set,cost,power\nFox,A,1,2\nOwl,A,1,1\nFOX,B,1,3\nFox,B,,3\n")
    fox, owl = read_pool(path)
    assert (fox.attributes["set"], fox.attributes["cost"], owl.attributes["set"]) == (
        ("A", "B"),
        1,
        "A",
    )
    assert "merged 2 printings" in told[0]
    assert gf.count(pool=path, rules=["sum(cost) = 2"]) == 3
    with pytest.raises(InputError, match=r"differ in `power`.*row 2.*row 4"):
        gf.count(pool=path, rules=["sum(power) = 2"])


def test_a_key_tells_cards_with_one_name_apart(file):
    path = file("code,name\n01001,Ned\n02003,Ned\n01002,Cat\n")
    format = gf.Format(pool=path, key="code", rules=["size = 2", "each(all, by = name) <= 1"])
    assert gf.count(format) == 2


def test_nested_json_and_faces(file, told):
    faces = [{"name": "A // B", "type": t, "legalities": {"modern": "Legal"}} for t in "XY"]
    (card,) = read_pool(file(json.dumps({"meta": {}, "data": {"A // B": faces}})))
    assert dict(card.attributes) == {"type": ("X", "Y"), "legalities.modern": "Legal"}
    assert (card.attributes["faces.0.type"], told) == ("X", [])
    record = {
        "name": "A",
        "card_images": [{"id": 5}, {"id": 6}],
        "prices": {"usd": "0.10", "eur": None},
        "w": [],
    }
    (card,) = read_pool(file(json.dumps([record])))
    assert dict(card.attributes) == {
        "card_images.id": ("5", "6"),
        "prices.usd": Fraction(1, 10),
        "w": (),
    }


def test_joined_pools(file, told):
    points = file("Name;Points\nember fox;2\nMoss Owll;1\n", "points")
    cards = read_pool([file(SAVED["json"]), points])
    assert (cards[0].name, cards[0].max, cards[0].attributes["points"]) == ("Ember Fox", 3, 2)
    assert (len(cards), "points" in cards[1].attributes) == (6, False)
    assert "adds 1 card" in told[0]
    assert "Did you mean 'moss owl'" in told[1]


def test_entries_amend_the_pool_and_survive_a_change_of_pool(file, told):
    entries = [Card("fox", min=0, cost=9, tags=["new"]), Card("Owls"), Card("Badger")]
    path = file("name,min,max,cost,tags\nFox,1,3,1,old\nOwl,0,2,2,\n")
    format = gf.load(gf.Format(cards=entries, pool=path))
    assert format.cards[0] == Card("Fox", max=3, cost=9, tags=["old", "new"])
    assert [card.name for card in format.cards] == ["Fox", "Owl", "Owls", "Badger"]
    assert len(told) == 1
    assert "Did you mean 'Owl'" in told[0]
    other = gf.load(format, pool=file("name\nElk\n", "other"))
    assert [card.name for card in other.cards] == ["Elk", "fox", "Owls", "Badger"]


@pytest.mark.parametrize("column", ["maks", "Maximum", "Max Copies", "limit", "kind", "tag"])
def test_a_column_that_looks_like_a_card_key_is_warned_of_unless_it_is_read(file, told, column):
    path = file(f"name,{column}\nFox,1\n")
    gf.load(pool=path, rules=[f"each(all) <= {column.replace(' ', '_')}"])
    assert told == []
    gf.load(pool=path, rules=["size = 3"])
    assert "If it is meant as the card key" in told[0]


def test_a_line_of_prose_under_the_table_is_warned_of(file, told):
    read_pool(file(delimited([*ROWS, ["Exported on Monday"]])))
    assert "row 7 ends before the last column" in told[0]
    assert "row 7: 'Exported on Monday' stands alone" in told[1]


def test_formulas_give_their_saved_results_or_stay_text(file, told):
    data = workbook([["name", "max"], ["=SUM(A1)", "=1+1"]])
    saved = with_sheet_xml(data, lambda xml: re.sub(rb"(1\+1</f>)<v ?/>", rb"\1<v>2</v>", xml))
    assert read_pool(file(saved)) == (Card("=SUM(A1)", max=2),)
    assert "no saved result" in told[0]


def test_a_merged_cell_belongs_to_each_of_its_rows(file):
    data = workbook(change=lambda book: book.active.merge_cells("B2:B3"))
    assert read_pool(file(data)) == CARDS


def test_a_second_sheet_of_cards_is_not_dropped_silently(file, told):
    read_pool(file(workbook(change=lambda book: book.copy_worksheet(book.active))))
    assert "not 'Sheet Copy'" in told[0]


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with open(tmp_path / "huge", "wb") as huge:
        huge.truncate(reading.MAX_FILE + 1)
    with pytest.raises(LimitError, match="600 MB"):
        read_pool(tmp_path / "huge")


def test_a_workbook_past_the_limit_is_not_unzipped(file, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNZIPPED", 1000)
    with pytest.raises(LimitError, match="unzips to"):
        read_pool(file(workbook()))


@pytest.mark.parametrize(
    "content",
    [
        with_sheet_xml(workbook(), lambda xml: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml),
        with_sheet_xml(
            workbook(), lambda xml: b" " * 70000 + b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml
        ),
        "[" * 100_000,
        '[{"name": "A", "x": ' + "[" * 150 + "]" * 150 + "}]",
        '[{"name": "A", "max": 1e999999999}]',
        '[{"name": "A", "max": ' + "9" * 5000 + "}]",
        "name,max\nA," + "9" * 5000,
        "name,text\nA," + "x" * 200_000,
    ],
    ids=["entity", "late entity", "deeper", "deep", "power", "digits", "csv digits", "cell"],
)
def test_limits(file, content):
    with pytest.raises(LimitError):
        read_pool(file(content))


PIECES = ["name", "count", "max", "tags", "Fox", "1", "0,5", "1.234", "€", "é", "²", "-", " ", "="]
PIECES += [*',,;\t|""\n\n\r[]{}:', "sep=", "\ufeff"]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 2)
    | st.floats()
    | st.sampled_from([*PIECES, "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "Name", "max", "count", "tags", "data", "a.0", "", "0"]), inner
        )
    ),
    max_leaves=8,
)
CONTENTS = st.one_of(
    st.binary(max_size=30),
    st.builds(
        lambda head, pieces, encoding: (head + "".join(pieces)).encode(encoding, "ignore"),
        st.sampled_from(["", "name\n", "name,max,count\n", "name;x;count\nA;"]),
        st.lists(st.sampled_from(PIECES), max_size=15),
        st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    ),
    JSON.map(lambda value: json.dumps(value).encode()),
    JSON.map(lambda x: json.dumps([{"name": "A", "x": x}, {"name": "a", "x": 1}]).encode()),
)


@settings(max_examples=400)
@given(CONTENTS)
def test_any_file_gives_a_result_or_our_own_error(file, content):
    path = file(content)
    with suppress(GenfuncError):
        assert all(card.name and repr(card) for card in read_pool(path))
    with suppress(GenfuncError):
        assert all(copies >= 0 for copies in read_collection(path).values())
