import json

import pytest

from genfunc.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["series", *arguments]), *capsys.readouterr())


def test_a_table_has_every_power(run):
    assert json.loads(run("1/(1 - x^2)", "--to", "x=2", "--json")[1]) == {
        "columns": ["x"],
        "rows": [{"key": [n], "coefficient": text} for n, text in enumerate("101")],
    }


def test_fractions_are_not_rounded(run):
    assert run("log(1 + x)", "--to", "x=3")[1].split()[-3:] == ["-1/2", "3", "1/3"]
    assert run("x/3", "--to", "x=1", "--csv")[1].endswith("\n1,1/3,0.333333333333333\n")
    assert run("e^x", "--at", "x=4") == (0, "1/24\n", "")


def test_one_coefficient_or_a_sum_of_them(run):
    assert json.loads(run("(1+x)^30", "--at", "x=14", "--json")[1]) == {"coefficient": "145422675"}
    assert run("(1 + x*y + x)^4", "--at", "x=2", "--at", "y=0..1")[1] == "18\n"
    assert run("(x + y)^2", "--to", "x=1", "--at", "y=1", "--csv")[1] == "x,coefficient\n0,0\n1,2\n"


def test_a_plot_shows_negative_coefficients(run, tmp_path):
    from genfunc import series

    assert run("1/(1 + 9x)", "--to", "x=5", "--plot", "signs.svg")[0] == 0
    assert (tmp_path / "signs.svg").stat().st_size
    assert series("1/(1 + 9x)", x=5).to_table().plot().axes[0].get_ylim()[0] <= -(9**5)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("x", 2, "--to x=10"),
        ("x*y --to x=2", 2, "y, which is no marker"),
        ("x --to 10", 2, "NAME=N"),
        ("x --to x=-1", 2, "from 0 up"),
        ("x --to x=2 --at x=1", 2, "both name x"),
        ("x --at x=3..1", 2, "rises"),
        ("x --at x=1 --csv", 2, "need a table"),
        ("x --to x=10^12", 3, "would take"),
        ("1/(1-x) --at x=1000 --max-work 100", 3, "--max-work"),
    ],
)
def test_mistakes(run, arguments, status, message):
    found, out, error = run(*arguments.split())
    assert (found, out) == (status, "")
    assert message in error
