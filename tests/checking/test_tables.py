"""Tables in Markdown and CSV: totals, and the row that breaks what the others keep."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genfunc.api.check import check

FACTIONS = [
    ["Faction", "Champions", "Commons", "Decks"],
    ["Orcs", "20", "575", "11,500"],
    ["Elves", "20", "595", "11,900"],
    ["Goblins, Cave", "20", "463", "9,260"],
    ["Kingdom", "4", "3681", "14,724"],
    ["Swamp", "20", "575", "13,020"],
    ["Total", "", "", "60,404"],
]


def markdown(rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def outcome(text):
    """The signs tested, each slip's line and repair, and the number skipped."""
    result = check(text=f"{text}\n\nAnd: 1 + 1 = 2")
    slips = [(slip.line, slip.repair) for slip in result.slips]
    return result.checked - 1, slips, len(result.skipped)


@pytest.mark.parametrize(
    "text",
    [
        markdown(FACTIONS),
        "\n".join("|".join(row) for row in FACTIONS),
        delimited(FACTIONS),
        delimited(FACTIONS, delimiter=";"),
        delimited(FACTIONS, delimiter=";").replace(",", "."),
        delimited(FACTIONS, delimiter="\t"),
        delimited(FACTIONS, quoting=csv.QUOTE_ALL),
    ],
)
def test_the_total_shows_which_cell_of_a_wrong_row_to_repair(text):
    assert outcome(text) == (6, [(6, "20 × 651")], 0)


def column(*cells, total):
    return markdown([["Case", "Ways"], *(["case", cell] for cell in cells), total])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (column(10, 20, total=["Total", 30]), (1, [], 0)),
        (column(10, 20, total=["**Total:**", "**35**"]), (1, [(4, "30")], 0)),
        (column("3,060", "-2,750", 265, total=["Sum", 585]), (1, [(5, "575")], 0)),
        (column("33.3%", "33.3%", "33.3%", total=["Total", "100%"]), (1, [], 0)),
        (column("C(5, 2)", "2 * 3 = 6", total=["Total", 16]), (2, [], 0)),
        (column(20, 575, total=["Total", 11500]), (1, [], 0)),
        (column(10, 20, 45, total=["Overall", 25]), (0, [], 1)),
        (column(10, "?", 20, total=["Total", 45]), (0, [], 1)),
        (column(24, 7, total=["Total cards", 60]), (0, [], 1)),
        (column(10, 20, total=["Mean", 15]), (0, [], 0)),
        (markdown([["a", 1], ["b", 2], ["Subtotal", 3], ["c", 4], ["Total", 7]]), (2, [], 0)),
    ],
)
def test_totals(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        markdown([[1, 1, 2], [2, 1, 3], [2, 3, 5], [4, 4, 4]]),
        markdown([[20, 30, 600], [11, 12, 132], [13, 14, 999]]),
        markdown([[20, 30, 50], [11, 12, 23], [13, 14, 27], [5, 6, 99], [7, 8, 99]]),
        "Orcs 11,500\nElves 11,900\nGoblins 9,260\nTotal 32,660",
    ],
)
def test_what_may_be_chance_claims_nothing(text):
    assert outcome(text) == (0, [], 0)


ROWS = st.lists(
    st.tuples(st.integers(11, 999), st.integers(11, 999)), min_size=4, max_size=8, unique=True
)


@settings(max_examples=30)
@given(ROWS, st.booleans(), st.sampled_from([markdown, delimited]), st.data())
def test_one_wrong_result_is_one_slip(pairs, is_product, layout, data):
    rows = [["row", a, b, a * b if is_product else a + b] for a, b in pairs]
    total = ["Total", "", "", sum(row[3] for row in rows)]
    assert outcome(layout([*rows, total])) == (len(rows) + 1, [], 0)
    wrong = data.draw(st.integers(0, len(rows) - 1))
    rows[wrong][3] += data.draw(st.integers(1, 9))
    assert [line for line, _ in outcome(layout([*rows, total]))[1]] == [wrong + 1]


def test_rows_with_a_factor_of_one_keep_a_product():
    text = """
| Copies | Ways | Others | Hands |
| 0 | 1 | 231,917,400 | 231,917,400 |
| 1 | 4 | 32,468,436 | 129,873,744 |
| 2 | 6 | 3,819,816 | 22,918,869 |
| 3 | 4 | 367,290 | 1,469,160 |
| 4 | 1 | 27,720 | 27,720 |
| Total | | | 386,206,920 |
"""
    (slip,) = check(text=text).slips
    assert (slip.line, slip.repair) == (5, "22,918,896")
