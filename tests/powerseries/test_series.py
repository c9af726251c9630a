import json
import pickle
from itertools import count
from math import comb

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import genfunc as gf
from genfunc.errors import InputError, LimitError
from genfunc.kernels import digits

X, Y = sympy.symbols("x y")
TERMS = st.dictionaries(
    st.tuples(st.integers(0, 4), st.integers(0, 3)), st.integers(-(2**70), 2**70), max_size=20
)


def both(terms):
    x, y = gf.markers(x=6, y=4)
    series = sum((value * x**i * y**j for (i, j), value in terms.items()), 0 * x)
    return series, sympy.Poly.from_dict(terms or {(0, 0): 0}, X, Y)


def kept(polynomial):
    return {(i, j): v for (i, j), v in polynomial.as_dict().items() if i <= 6 and j <= 4 and v}


def test_the_tundra_orcs():
    c, u, m = gf.markers(c=3, u=18, m=6)
    champions = (1 + c) ** 6 * (1 + c * m) ** 18
    own = gf.copies(u, 2, 10) * gf.copies(u, 1, 10) ** 2 * gf.copies(u, 0, 10) ** 2
    decks = champions * own * gf.copies(u * m, 0, 10) ** 13
    assert decks.coefficient(c=3, u=18, m=range(7)) == 5_267_694_456


@given(TERMS, TERMS, st.integers(0, 3))
def test_arithmetic_agrees_with_sympy(first, second, exponent):
    (a, p), (b, q) = both(first), both(second)
    assert (a * b - a + 3).terms() == kept(p * q - p + 3)
    assert (a**exponent).terms() == kept(p**exponent)
    assert sympy.expand(a.to_sympy() - p.as_expr()) == 0
    assert gf.copies(a, 1, 1 + exponent) == sum(a**n for n in range(1, exponent + 2))


@given(TERMS, TERMS, st.sampled_from([1, -1]))
def test_division_undoes_multiplication(first, second, constant):
    a, b = both(first)[0], both(second | {(0, 0): constant})[0]
    assert a * b / b == a
    assert b**-3 * b * b * b == 1 == (1 / b) * b


@given(TERMS.filter(lambda terms: len(terms) < 6), st.integers(8, 40))
def test_a_power_by_recurrence_is_a_repeated_product(terms, exponent):
    a = both(terms | {(0, 0): 2})[0]
    expected = a
    for _ in range(exponent - 1):
        expected = expected * a
    assert a**exponent == expected


def test_huge_exponents_and_sparse_series():
    (x,) = gf.markers(x=60)
    assert ((1 + x) ** 10**9).coefficient(x=60) == comb(10**9, 60)
    assert gf.copies(x, 0, 10**12) == gf.copies(x, 0) == 1 / (1 - x)
    (price,) = gf.markers(price=10**12)
    coins = gf.copies(price ** (10**11), 0) * gf.copies(price ** (3 * 10**11), 0)
    assert coins.coefficient(price=10**12) == 4


def test_series_of_different_markers_keep_what_both_know():
    (x,), (short, y) = gf.markers(x=9), gf.markers(x=2, y=1)
    mixed = (1 + x) ** 9 * (1 + short * y)
    assert mixed.limits == {"x": 2, "y": 1}
    assert mixed.coefficient(x=2, y=[0, 1]) == 36 + 9


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda x, y: (x + y).coefficient(x=4, y=0), "kept up to 3"),
        (lambda x, y: (x + y).coefficient(x=range(5), y=0), "kept up to 3"),
        (lambda x, y: (x + y).coefficient(x=1), "which powers of y"),
        (lambda x, y: x.coefficient(z=1), "no marker"),
        (lambda x, y: x.coefficient(x=-1), "negative"),
        (lambda x, y: 1 / x, "negative powers"),
        (lambda x, y: x / 0, "divides by zero"),
        (lambda x, y: x * 0.5, "whole numbers"),
        (lambda x, y: x**0.5, "whole numbers"),
        (lambda x, y: gf.copies(x, 3, 1), "least <= most"),
        (lambda x, y: gf.copies(1 + x, 0), "needs a `most`"),
        (lambda x, y: gf.markers(x=-1), "from 0 up"),
    ],
)
def test_mistakes_are_errors(ask, message):
    with pytest.raises(InputError, match=message):
        ask(*gf.markers(x=3, y=2))


@pytest.mark.parametrize(
    "ask", [lambda x: (1 + x) ** 10**9, lambda x: gf.copies(x, 0), lambda x: (x - x + 3) ** 10**12]
)
def test_a_series_past_the_limits_is_refused(ask):
    with pytest.raises(LimitError):
        ask(*gf.markers(x=10**9))


def test_display_and_pickling():
    x, long_name = gf.markers(x=2, long_name=1)
    series = (1 - x) ** 2 + 5 * long_name
    assert repr(series) == "1 - 2*x + 5*long_name + x**2"
    assert series._repr_latex_().startswith(r"$1 - 2\,x + 5\,\mathit{long\_name} + x^{2} + O(")
    assert pickle.loads(pickle.dumps(series)) == series
    assert len(repr((x + 10**5000) * x)) > 5000


def test_a_series_gives_its_own_text_html_and_json():
    (x,) = gf.markers(x=30)
    series = -1 / (1 - x) + 10**5000 * x**30
    assert series.to_text() == str(series) == repr(series)
    assert series.to_html().startswith("<pre>-1 - x - x**2")
    data = json.loads(series.to_json())
    assert data["limits"] == {"x": 30}
    assert len(data["terms"]) == 31
    assert data["terms"][-1] == {"powers": [30], "coefficient": "9" * 5000}
    assert series._repr_html_ is None, "a notebook must still show the LaTeX"


def test_integers_of_any_length_go_to_text_and_back():
    number = -(7**20_000)
    assert digits.from_text(digits.to_text(number)) == number
    assert digits.with_separators(-1234567) == "-1,234,567"
    assert digits.magnitude(996 * 10**400) == "1.0 × 10^403"
    with pytest.raises(ValueError, match="whole number"):
        digits.from_text("1_000")


def test_powers_past_a_machine_word():
    (x,) = gf.markers(x=10**300)
    assert (1 + x).coefficient(x=range(10**30)) == 2
    with pytest.raises(LimitError):
        1 / (1 - x**10**200)


@pytest.mark.parametrize("powers", [count(), [10**5000]], ids=["endless", "long"])
def test_the_first_power_past_those_kept_is_refused(powers):
    (x,) = gf.markers(x=5)
    with pytest.raises(InputError, match="kept up to 5"):
        x.coefficient(x=powers)
