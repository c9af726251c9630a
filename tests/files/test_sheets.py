"""What people keep in a spreadsheet beside its cards, and how they write lists and truths."""

import pytest

import genfunc as gf
from genfunc import errors
from genfunc.files.collections import read_collection
from genfunc.files.pools import read_pool


@pytest.fixture(autouse=True)
def warned():
    remarks = []
    with errors.listening(
        lambda each: isinstance(each, errors.GenfuncNote) or remarks.append(each)
    ):
        yield remarks


def names(text):
    return [card.name for card in read_pool(gf.Content(text))]


@pytest.mark.parametrize(
    "rows",
    [
        "Owl,3,\nTotal,4,\nAverage,2,",
        "Owl,3,\n,,\nTOTAL:,$4.00,-\nMean,2.0,\nMedian,2,\nMin,1,\nMax,3,\nCount,2,",
        "Subtotal,1,\nOwl,3,\nSubtotal,3,\nGrand Total,4,",
        "Owl,2,\nAvg.,1.5,\nSumme,3,euros",
        "Owl,3,\nTotal (2),4,",
        "Owl,3,\nMedian,2,",
        "Owl,3,\nAverage price,2,\nUnits total,4,",
    ],
)
def test_rows_that_sum_up_are_no_cards(rows, warned):
    assert (names(f"Name,Price,Type\nFox,1,Unit\n{rows}"), warned) == (["Fox", "Owl"], [])


@pytest.mark.parametrize("row", ["Total Recall,4,Spell", "Average Joe,7,", "Max,3,", "Sum,4,Unit"])
def test_cards_with_such_names_stay(row, warned):
    assert len(names(f"Name,Price,Type\nFox,1,Unit\nOwl,3,Unit\n{row}\nElk,1,Unit")) == 4
    assert warned == []


def test_a_doubtful_summary_is_never_silent(warned):
    with pytest.raises(gf.InputError, match="row 4: 'Average' looks like a row of totals"):
        names("Name,Price\nFox,1\nOwl,3\nAverage,9")
    assert names("Name,Price\nFox,1\nTotal,9\nOwl,3") == ["Fox", "Total", "Owl"]
    assert names("Name,Price\nFox,1\nOwl,3\nTotal Recall,4") == ["Fox", "Owl", "Total Recall"]
    assert len(warned) == 2


def test_a_total_that_stands_first_is_not_silently_a_card(warned):
    assert names("Name,Price\nTotal,4\nFox,1\nOwl,3") == ["Total", "Fox", "Owl"]
    assert len(warned) == 1


def test_a_collections_total_is_no_card():
    assert read_collection(gf.Content("Box,Name,Count\nA,Fox,1\nTotal,,1")) == {"Fox": 1}
    assert read_collection(gf.Content("Name,Count\nFox,1\nOwl,3\nTotal,4")) == {"Fox": 1, "Owl": 3}


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["W, U", "W", "U"], ("W", "U")),
        (["B,G", "W,U", "W"], ("B", "G")),
        (["W/U", "W", "U"], ("W", "U")),
        (["W U", "W", "U"], ("W", "U")),
        (["B G R", "W U", "W", "U"], ("B", "G", "R")),
        (["W + U", "W", "U"], ("W", "U")),
        (["Red & Blue", "Red", "Blue"], ("Red", "Blue")),
        (["W, U & B", "W, U", "W", "U", "B"], ("W", "U", "B")),
        (["Red/Blue + Green", "Red/Blue", "Red", "Blue", "Green"], ("Red", "Blue", "Green")),
        (["2 W W", "W U", "W", "U"], "2 W W"),
        (["Starter A B", "A B", "A", "B"], "Starter A B"),
        (["R&D", "HQ"], "R&D"),
        (["+1/+1", "W", "U"], "+1/+1"),
        (["First strike, Flying", "Flying;Haste"], ("First strike", "Flying")),
        (["Vell, Mayor", "Vell, Smith"], "Vell, Mayor"),
        (
            ["When this dies, draw a card.", "Flying", "Flying, Haste"],
            "When this dies, draw a card.",
        ),
        (["2/2", "2"], "2/2"),
    ],
)
def test_a_cell_is_a_list_if_its_column_shows_it(cells, first):
    text = "name,x\n" + "".join(f'C{i},"{cell}"\n' for i, cell in enumerate(cells))
    assert read_pool(gf.Content(text))[0].attributes["x"] == first


@pytest.mark.parametrize(
    ("cells", "is_warned"),
    [
        (["WU", "W", "U"], True),
        (["Fire Water", "Fire", "Water"], True),
        (["Super Rare", "Rare"], False),
        (["UR", "SR", "PR", "U", "R"], False),
    ],
)
def test_values_that_are_run_together_stay_one_with_a_warning(cells, is_warned, warned):
    text = "name,x\n" + "".join(f"C{i},{cell}\n" for i, cell in enumerate(cells))
    assert read_pool(gf.Content(text))[0].attributes["x"] == cells[0]
    assert ["row 2, column 'x'" in str(each) for each in warned] == [True] * is_warned


@pytest.mark.parametrize("cells", [("1", "0", "0"), ("Yes", "no", "No"), ("TRUE", "0", "false")])
def test_truths_however_they_are_written(cells, warned):
    pool = gf.Content("name,flying\nFox,{}\nOwl,{}\nElk,{}\nAnt,".format(*cells))
    selectors = ("flying", "flying = true", "flying = false", "not flying")
    assert [gf.count(pool=pool, size=1, rule=f"only({each})") for each in selectors] == [1, 1, 2, 3]
    assert warned == []


def test_ones_and_zeros_stay_numbers_too():
    pool = gf.Content("name,rare,kind\nFox,1,common\nOwl,0,rare\nElk,0,rare")
    assert gf.count(pool=pool, size=2, rule="sum(rare) = 2") == 1
    assert gf.count(pool=pool, size=1, rule="only(rare)") == 2


@pytest.mark.parametrize(
    ("column", "owned", "wished"),
    [
        ("Binder Type", "deck", "list"),
        ("Folder Name", "Wishful decks", "My Wish-List"),
        ("Status", "have", "Wanted"),
        ("Wishlist", "FALSE", "TRUE"),
        ("Owned", "yes", "no"),
        ("Own", "x", ""),
        ("Status", "owned", "ordered"),
        ("Notes", "came off my wishlist", "Wish list"),
    ],
)
def test_wishes_are_not_owned(column, owned, wished):
    text = f"Name,Quantity,{column}\nFox,2,{owned}\nFox,1,{wished}\nOwl,,{wished}"
    assert read_collection(gf.Content(text)) == {"Fox": 2}


def test_a_wish_of_one_copy_is_pointed_out(warned):
    assert read_collection(gf.Content("Name,Count,Want\nFox,2,0\nOwl,1,1")) == {"Fox": 2, "Owl": 1}
    assert "row 3" in str(warned[0])
