"""Which powers a result keeps, what is refused, and series from text."""

from fractions import Fraction
from math import comb, factorial

import pytest
import sympy

import genfunc as gf
from genfunc.errors import InputError, LimitError


def test_whole_coefficients_stay_int():
    (x,) = gf.markers(x=3)
    assert (x**2 / 2).terms() == {(2,): Fraction(1, 2)}
    assert (1 / (2 - x))[3] == Fraction(1, 16)
    assert type((x / 2 + Fraction(1, 2) * x)[1]) is int
    assert type((x / 2 + x**2 / 2).coefficient(x=range(3))) is int
    assert x / 2 - x / 2 + Fraction(1, 3) == Fraction(1, 3)


def test_fractions_are_shown_exactly():
    series = gf.series("1/2 - 2x/3", x=1)
    assert str(series) == "1/2 - 2*x/3"
    assert series._repr_latex_() == r"$\frac{1}{2} - \frac{2\,x}{3} + O(x^{2})$"
    assert series.as_json()["terms"][1]["coefficient"] == "-2/3"
    assert series.to_sympy() == sympy.Rational(1, 2) - 2 * sympy.Symbol("x") / 3


@pytest.mark.parametrize(
    ("make", "limits"),
    [
        (lambda x, y: (1 / (1 - x * y)).derivative("y"), {"x": 5, "y": 19}),
        (lambda x, y: (x**2 * y / (1 - x)) / (x**2 + x**3), {"x": 3, "y": 20}),
        (lambda x, y: (x**2 + x**3) ** Fraction(1, 2), {"x": 4, "y": 20}),
        (lambda x, y: x**2 / (x * y.exp() + x**2), {"x": 4, "y": 20}),
        (lambda x, y: x * (1 + y) ** 99 / x, {"x": 4, "y": 20}),
        (lambda x, y: x / ((x + x * y).exp() - 1), {"x": 4, "y": 20}),
        (lambda x, y: (1 / (1 - x - y) - 1 / (1 - y)) / x, {"x": 4, "y": 20}),
        (lambda x, y: (x.exp() - y.exp()) / (x - y), {"x": 2, "y": 2}),
        (lambda x, y: (1 / (1 - x)).substitute(x=y**2), {"y": 11}),
        (lambda x, y: ((1 + x) ** 5).substitute(x=y**2), {"y": 20}),
        (lambda x, y: ((1 + x) ** 6).substitute(x=y**2), {"y": 11}),
        (lambda x, y: (1 / (1 - x)).substitute(x=x * y), {"x": 5, "y": 20}),
        (lambda x, y: (1 / (1 - x - y)).substitute(x=y, y=x), {"x": 5, "y": 5}),
        (lambda x, y: (1 / (1 - x * y)).substitute(y=1), {"x": 5}),
        (lambda x, y: (1 / (1 - x - y)).substitute(x=0), {"y": 20}),
        (lambda x, y: (1 / (1 - x - y)).extract(y=range(3)), {"x": 5}),
    ],
)
def test_the_powers_that_are_kept(make, limits):
    low, high = make(*gf.markers(x=5, y=20)), make(*gf.markers(x=24, y=30))
    assert low.limits == limits
    assert low == high


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda x, y: (1 / (1 - x)).substitute(x=1 + y), "every power of x"),
        (lambda x, y: (1 + x**4).substitute(x=1), "every power of x"),
        (lambda x, y: (1 / (1 - x * y**2)).substitute(y=1), "every power of y"),
        (lambda x, y: (1 / (1 - x * y)).substitute(x=1, y=1), "every power of"),
        (lambda x, y: gf.series("Σ_(k≥0) x^k y^(k//9)", x=3, y=3).substitute(x=1), "every power"),
        (lambda x, y: x.exp().derivative("x")[3], "kept up to 2"),
        (lambda x, y: (x * y).extract(y=4), "kept up to 3"),
        (lambda x, y: (x**3 / x**3).derivative("x"), "first power"),
        (lambda x, y: x**4 / x**4, "0 as far as it is kept"),
        (lambda x, y: x / y, "negative powers"),
        (lambda x, y: x / (x + y), "negative powers"),
        (lambda x, y: x / (x + y**4), "lowest terms may have been cut"),
        (lambda x, y: (x + y**4) / x, "lowest terms may have been cut"),
        (lambda x, y: x * y / (x * y + x**4 + y**4), "lowest terms may have been cut"),
        (lambda x, y: (x**2 + y**4) ** Fraction(1, 2), "lowest terms may have been cut"),
        (lambda x, y: x / (x + y**4 / (1 - y)), "always cut"),
        (lambda x, y: gf.series("x/(x + y)", x=3, y=0), "negative powers"),
        (lambda x, y: gf.series("(x + y^40)/x", x=3, y=3), "negative powers"),
        (lambda x, y: x ** Fraction(1, 2), "fractional powers"),
        (lambda x, y: (2 + x) ** Fraction(1, 2), "no rational root"),
        (lambda x, y: (x - 1) ** Fraction(1, 2), "no rational root"),
        (lambda x, y: (1 + x).exp(), "constant term is 0"),
        (lambda x, y: (2 + x).log(), "constant term is 1"),
        (lambda x, y: (x + y**4)[1], "one marker"),
        (lambda x, y: x[-1], "negative"),
        (lambda x, y: x.derivative("z"), "no marker"),
        (lambda x, y: x.substitute(z=y), "no marker"),
        (lambda x, y: x.substitute(x=0.5), "not a float"),
    ],
)
def test_what_is_not_known_is_an_error(ask, message):
    with pytest.raises(InputError, match=message):
        ask(*gf.markers(x=3, y=3))


def test_a_series_is_not_iterable():
    with pytest.raises(TypeError):
        list(gf.series("x", x=2))


@pytest.mark.parametrize(
    "text",
    [
        "(1 - sqrt(1 - 4*x))/(2*x)",
        "x/(exp(x) - 1)",
        "1/x - 1/log(1 + x)",
        "(1/(1 - x) - 1 - x)/x**2",
        "x**50/(x**49 - 2*x**51)",
        "(8 + x)**(-2/3)",
    ],
)
def test_a_formula_loses_no_power(text):
    x = sympy.Symbol("x")
    series = gf.series(text, x=4)
    assert series.limits == {"x": 4}
    assert series.to_sympy() == sympy.series(sympy.S(text), x, 0, 5).removeO()


def test_an_endless_sum_of_powers_of_a_quotient():
    assert gf.series("sum_(k>=0) ((x^2 + x^3)/x)^k", x=6)[6] == 13


def test_known_sequences():
    narayana = "(1 - x - x y - sqrt((1 - x - x y)^2 - 4 x^2 y))/(2x)"
    assert gf.series(narayana, x=5, y=2).coefficient(x=5, y=2) == 10
    coins = gf.series("1/((1 - t)(1 - t^5)(1 - t^10))", t=20_000)
    assert (coins[100], coins[1000], coins[20_000]) == (121, 10_201, 2001**2)
    assert gf.series(r"\prod_{k=1}^{200} \frac{1}{1 - x^k}", x=200)[200] == 3_972_999_029_388
    assert gf.series("exp(e^x - 1)", x=150)[150] * factorial(150) == sympy.bell(150)
    assert gf.series("1/sqrt(1 - 4x)", x=2000)[2000] == comb(4000, 2000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 + z", "z, which is no marker"),
        ("sin(x)", "'sin' is no marker"),
        ("(1 + x", "not understood"),
        ("__import__('os').getcwd()", "cannot be found"),
        ("1/(x - x)", "divides by zero"),
        ("1/(1/(x - x))", "divides by zero"),
        ("1/(e^x - e^x)", "0 as far as it is kept"),
        (" ", "empty"),
        (3, "as text"),
    ],
)
def test_a_formula_that_has_no_series(text, message):
    with pytest.raises(InputError, match=message):
        gf.series(text, x=3)


@pytest.mark.parametrize(
    "ask",
    [
        lambda x: gf.copies(2 * x, 0),
        lambda x: gf.copies(x + x**2, 0),
        lambda x: gf.copies(x + x**2, 0, 10**20),
        lambda x: gf.copies(x, 0, 999) ** 10**9,
        lambda x: x.exp(),
        lambda x: x.to_table(),
        lambda x: (x**10**20).substitute(x=3),
        lambda x: gf.series("sum_(k=1)^(10^9) x^k", x=5),
        lambda x: gf.series("(2 + x)^(10^30)", x=5),
        lambda x: gf.series("1/(1 - 1000x)", x=10**6),
        lambda x: gf.series("1/(1 - x)", x=1000, max_work=1000),
        lambda x: gf.series("1/(1 - x)", x=1000, max_memory="10kB"),
        lambda x: gf.series("x", x=1000, max_work=1000).exp(),
    ],
)
def test_work_past_the_limits_is_refused(ask):
    with pytest.raises(LimitError):
        ask(*gf.markers(x=10**30))
