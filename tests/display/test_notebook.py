"""Tables in a notebook: pandas, means, inline plots, and the manual's notebook in a real kernel."""

import statistics
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import genfunc as gf

ROOT = Path(__file__).parents[2]


def test_a_data_frame_holds_exact_counts():
    table = gf.count(caps="nx4", size=30, parameters={"n": [8, 40, 41, 900]})
    frame = table.to_pandas()
    assert list(frame.columns) == ["n", "count"]
    assert dict(zip(frame["n"], frame["count"], strict=True)) == dict(table)
    assert frame["count"].sum() == sum(table.values())
    assert pd.DataFrame(table).values.tolist() == frame.values.tolist()


def test_small_counts_do_not_overflow_in_pandas():
    frame = gf.count_by(None, "size", caps="62x1").to_pandas()
    assert (frame["count"] * frame["count"]).sum() == gf.count(caps="124x1", size=62)


def test_fractions_and_failed_rows_reach_pandas():
    shares = gf.usage(caps=[2, 1], size=2).to_pandas().set_index("card")
    assert shares.loc["B", "share"] == Fraction(1, 2)
    swept = gf.count(caps="nx1", size=1, parameters={"n": [-1, 3]}).to_pandas()
    assert list(swept["count"]) == [None, 3]
    assert swept["error"][0] and not swept["error"][1]


def test_without_pandas_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(gf.InputError, match="pip install pandas"):
        gf.usage(caps=[2, 1], size=2).to_pandas()


def test_mean_and_variance_are_those_of_the_listed_decks():
    cards = [
        gf.Card("A", max=3, cost=1.5),
        gf.Card("B", max=2, cost=4),
        gf.Card("C", max=4, cost=0),
    ]
    table = gf.count_by(gf.Format(cards, ["size = 4"]), "sum(cost)")
    decks = [deck for deck in product(range(4), range(3), range(5)) if sum(deck) == 4]
    costs = [Fraction(3, 2) * a + 4 * b for a, b, _ in decks]
    assert (table.mean, table.variance) == (statistics.mean(costs), statistics.pvariance(costs))


def test_a_distribution_of_draws_has_the_hypergeometric_variance():
    table = gf.odds(by="Land", deck={"Land": 24}, size=60, hand=7)
    assert table.variance == 7 * Fraction(24, 60) * Fraction(36, 60) * Fraction(53, 59)


@pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")
def test_other_tables_have_no_mean():
    for table in (
        gf.count(caps="nx1", size=1, parameters={"n": [1, 2]}),
        gf.count_by(None, "A", "B", caps=[1, 1]),
        gf.count_by(None, "A", caps=[1, 1], size=3),
        gf.count_by(gf.Format([gf.Card("A", max=1)], choices={"side": ["red", "blue"]}), "side"),
    ):
        with pytest.raises(gf.InputError):
            _ = table.mean


def test_a_figure_keeps_names_as_text_when_it_is_drawn_later():
    figure = gf.usage(gf.Format([gf.Card("$\\bad$", max=1)])).plot(title="$\\worse$")
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_manual_s_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    saved = nbformat.read(ROOT / "docs" / "study.ipynb", as_version=4)
    rerun = nbformat.reads(nbformat.writes(saved), as_version=4)
    NotebookClient(rerun, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    def results(notebook):
        return [
            output.get("data", output)
            for cell in notebook.cells
            for output in cell.get("outputs", [])
        ]

    for before, now in zip(results(saved), results(rerun), strict=True):
        assert before.keys() == now.keys()
        # matplotlib and pandas may draw the same thing differently from version to version.
        if "image/png" not in before and "dataframe" not in before.get("text/html", ""):
            assert before["text/plain"].split() == now["text/plain"].split()
    assert any("image/png" in each for each in results(rerun))
    assert any("text/latex" in each for each in results(rerun))
