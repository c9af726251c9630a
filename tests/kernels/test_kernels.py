"""Each multiplication algorithm against the schoolbook one."""

from itertools import product
from math import comb
from operator import or_

import pytest
from gmpy2 import mpz
from hypothesis import given, settings
from hypothesis import strategies as st

from genfunc.kernels import integers
from genfunc.kernels.dot import grid_dot, line_dot
from genfunc.kernels.interpolation import interpolated_product
from genfunc.kernels.kronecker import Implied, Layout, multiply
from genfunc.kernels.poly import Axis, Poly
from genfunc.kernels.recurrence import euler_product, miller, multivariate_miller
from genfunc.kernels.shift_add import shift_and_add

# All ones in binary is the worst case for a slot's width.
MAXIMAL = st.sampled_from([2**bits - 1 for bits in (1, 2, 31, 63, 64, 65, 200)])
COEFFICIENTS = MAXIMAL | st.integers(1, 10**30)


def schoolbook(a, b, axes):
    terms = {}
    for (first, x), (second, y) in product(a.items(), b.items()):
        key = []
        for i, j, axis in zip(first, second, axes, strict=True):
            exponent = axis.join(i, j) if axis.join else i + j
            while axis.cycle and exponent >= sum(axis.cycle):
                exponent -= axis.cycle[1]
            key.append(exponent)
        if all(axis.low <= e <= axis.high for e, axis in zip(key, axes, strict=True)):
            terms[tuple(key)] = terms.get(tuple(key), 0) + x * y
    return {key: value for key, value in terms.items() if value}


PLAIN = st.builds(lambda low, n: Axis(low, low + n), st.integers(-4, 5), st.integers(0, 9))
OTHER = st.sampled_from(
    [
        Axis(0, 3, (3, 1)),
        Axis(2, 3, (3, 1)),
        Axis(0, 3, (0, 4)),
        Axis(0, 3, (2, 2)),
        Axis(0, 3, None, max),
        Axis(0, 3, None, or_),
    ]
)


@st.composite
def polynomials(draw, axes, lowest=-2):
    ranges = [range(draw(st.integers(lowest, 0)), 4) if a.plain else range(4) for a in axes]
    if draw(st.booleans()):
        return dict.fromkeys(product(*ranges), mpz(draw(MAXIMAL)))
    keys = st.tuples(*map(st.sampled_from, ranges))
    return draw(st.dictionaries(keys, COEFFICIENTS.map(mpz), min_size=1, max_size=12))


@settings(max_examples=200)
@given(st.lists(PLAIN | OTHER, min_size=1, max_size=3), st.data())
def test_every_layout_agrees(axes, data):
    a = data.draw(polynomials(axes))
    b = data.draw(st.just(a) | polynomials(axes))
    left = Poly(len(axes), a)
    right = left if a is b else Poly(len(axes), b)
    expected = schoolbook(a, b, axes)
    for chosen in product(*[[False] if axis.join else [False, True] for axis in axes]):
        packed = tuple(place for place, packs in enumerate(chosen) if packs)
        assert multiply(left, right, axes, Layout(packed)).terms == expected
        for place in packed if len(packed) == len(axes) > 1 else ():
            assert multiply(left, right, axes, Layout(packed, (), place)).terms == expected


@given(st.lists(PLAIN, min_size=3, max_size=3), st.integers(1, 3), st.integers(-2, 2), st.data())
def test_an_implied_variable_need_not_be_implied(axes, scale, factor, data):
    a, b = data.draw(polynomials(axes)), data.draw(polynomials(axes))
    layout = Layout((0, 2), (Implied(1, scale, ((0, factor), (2, 1))),))
    assert multiply(Poly(3, a), Poly(3, b), axes, layout).terms == schoolbook(a, b, axes)


@given(PLAIN, st.lists(PLAIN | OTHER, max_size=2), st.data())
def test_shift_and_add_agrees(along, keyed, data):
    line = data.draw(st.integers(0, len(keyed)))
    axes = [*keyed[:line], along, *keyed[line:]]
    wide = [Axis(-99, 99) if axis.plain else axis._replace(low=0) for axis in axes]
    factors = data.draw(st.lists(polynomials(axes), min_size=1, max_size=4))
    steps = [wide] * (len(factors) - 1) + [axes]
    expected = {(0,) * len(axes): 1}
    for factor, step in zip(factors, steps, strict=True):
        expected = schoolbook(expected, factor, step)
    *_, rows = shift_and_add(factors, steps, line, data.draw(st.booleans()))
    assert Poly(len(axes), rows.unpacked(*along[:2])).terms == expected
    assert all(rows.get(key) == value for key, value in expected.items())


@given(PLAIN, PLAIN | OTHER, st.data())
def test_slanted_shift_and_add_agrees(along, other, data):
    axes = [Axis(0, 7), along, other]
    wide = [Axis(0, 7), Axis(0, 99), Axis(-99, 99) if other.plain else other._replace(low=0)]
    drawn = data.draw(st.lists(polynomials(axes, lowest=0), min_size=1, max_size=4))
    factors = [{(n, price * bool(n), e): v for (n, price, e), v in f.items()} for f in drawn]
    steps = [wide] * (len(factors) - 1) + [axes]
    expected = {(0, 0, 0): 1}
    for factor, step in zip(factors, steps, strict=True):
        expected = schoolbook(expected, factor, step)
    *_, rows = shift_and_add(factors, steps, 1, slant=0)
    assert Poly(3, rows.unpacked(*along[:2])).terms == expected


@given(st.lists(PLAIN, min_size=1, max_size=3), st.data())
def test_dot_products_agree(axes, data):
    a, b = data.draw(polynomials(axes)), data.draw(polynomials(axes))
    expected, windows = schoolbook(a, b, axes), [axis[:2] for axis in axes]
    rank = len(axes)
    assert grid_dot(Poly(rank, a).grid, Poly(rank, b).grid, windows) == sum(expected.values())

    def outcome(first, second):
        sums = [x + y for x, y in zip(first, second, strict=True)]
        fits = all(low <= e <= high for e, (low, high) in list(zip(sums, windows, strict=True))[1:])
        return () if fits else None

    exact = [(place, low) for place, (low, high) in enumerate(windows) if place and low == high]
    assert sum(line_dot(a, b, 0, windows[0], exact, outcome).values()) == sum(expected.values())


def repeated(base, exponent, axes):
    terms = {(0,) * len(axes): 1}
    for _ in range(exponent):
        terms = schoolbook(terms, base, axes)
    return terms


@given(st.dictionaries(st.integers(1, 9), st.integers(-4, 4)), st.integers(0, 20))
def test_euler_products_agree(exponents, degree):
    axes, expected = [Axis(0, degree)], {(0,): 1}
    for d, e in exponents.items():
        factor = {(0,): 1, (d,): -1} if e > 0 else {(d * n,): 1 for n in range(degree + 1)}
        expected = schoolbook(expected, repeated(factor, abs(e), axes), axes)
    assert list(euler_product(exponents, degree)) == [
        expected.get((n,), 0) for n in range(degree + 1)
    ]


@given(st.lists(PLAIN, min_size=1, max_size=2), st.integers(1, 5), COEFFICIENTS, st.data())
def test_millers_recurrence_agrees(axes, exponent, constant, data):
    axes = [Axis(0, abs(axis.high)) for axis in axes]
    base = data.draw(polynomials(axes, lowest=0)) | {(0,) * len(axes): constant}
    expected, highs = repeated(base, exponent, axes), [axis.high for axis in axes]
    assert multivariate_miller(base, exponent, highs) == expected
    if len(axes) == 1:
        pairs = [(n, value) for (n,), value in sorted(base.items())]
        values = miller(pairs, exponent, highs[0], constant**exponent)
        assert values == [expected.get((n,), 0) for n in range(highs[0] + 1)]


@pytest.mark.parametrize("length", [1, 2, 63, 64, 65, 256, 257])
def test_a_slot_holds_a_sum_of_maximal_products(length):
    top = 2**64 - 1
    full = Poly(1, {(n,): mpz(top) for n in range(length)})
    found = multiply(full, full, [Axis(length - 1, length - 1)], Layout((0,))).terms
    assert found == {(length - 1,): length * top**2}


@given(*[st.lists(COEFFICIENTS.map(mpz), min_size=1, max_size=41)] * 2)
def test_interpolation_agrees(a, b):
    terms = [{(n,): value for n, value in enumerate(each)} for each in (a, b)]
    expected = schoolbook(*terms, [Axis(0, 99)])
    assert interpolated_product(a, b, range(len(expected))) == list(expected.values())


def test_a_long_product_runs_in_a_thread(monkeypatch):
    monkeypatch.setattr(integers, "LONG_PRODUCT_BITS", 10)
    assert (
        integers.interruptible_product(mpz(comb(900, 450)), mpz(3) ** 999)
        == comb(900, 450) * 3**999
    )
