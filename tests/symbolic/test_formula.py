from collections import Counter
from itertools import product
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import genfunc as gf
from genfunc.model import changed_card, changed_format
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")


def read_back(formula, values):
    expression = sympy.sympify(formula.formula)
    return [expression.subs(sympy.Symbol(formula.variable), value) for value in values]


def spells(*rules, kinds="n", **more):
    cards = [gf.Card("Spell", kinds=kinds, max=3, cost=1), gf.Card("Land", max=4, cost=0)]
    return gf.Format(cards, rules, parameters={"n": 4}, **more)


def assert_right_in_n(format, values):
    formula = gf.formula(format, "n")
    for value, found in zip(values, read_back(formula, values), strict=True):
        try:
            expected = gf.count(format, parameters={"n": value})
        except gf.InputError:
            assert value < 3
        else:
            assert found == expected, (value, formula)


def test_mahjong():
    formula = gf.formula(caps="nx4", size=14, variable="n")
    assert formula(34) == 326_520_504_500
    assert read_back(formula, [0, 3, 4, 34]) == [0, 0, 10, 326_520_504_500]
    assert sympy.Poly(sympy.sympify(formula.formula)).degree() == 14
    assert sympy.expand(sympy.sympify(formula) - sympy.sympify(formula.formula)) == 0


@pytest.mark.parametrize(
    "format",
    [
        spells("size = 6"),
        spells("size <= 4", kinds="2 * n * n + 1"),
        spells("sum(cost) <= 5"),
        spells("count(cost = 1) <= Land"),
        spells("distinct(all) <= 3"),
        spells("not distinct(all) > 2"),
        spells("size = 5", "each(all) <= 1 or distinct(all) = 2"),
        spells("main = 3", "side <= 2", zones=["main", "side"]),
        spells("size = 3", "count(name = leader.name) = 0", choices={"leader": {"from": "all"}}),
        spells("size = 3", "each(all, by = cost) >= 1"),
        spells("size = 3", "each(all, by = cost) = 3"),
        spells("size = 3", "size = 4"),
    ],
    ids=lambda format: "; ".join(format.rules),
)
def test_a_polynomial_in_kinds_is_right_from_zero_up(format):
    assert_right_in_n(format, [0, 1, 2, 3, 4, 5, 40, 1000])


@settings(max_examples=40)
@given(formats(most_decks=100))
def test_random_formats_get_a_right_polynomial_or_a_reason(sample):
    cards = [changed_card(card, kinds="m") for card in sample.format.cards[:1]]
    parameters = {**sample.format.parameters, "m": 6}
    format = changed_format(
        sample.format, cards=(*cards, *sample.format.cards[1:]), parameters=parameters
    )
    try:
        formula = gf.formula(format, "m")
    except gf.InputError as error:
        assert "no formula" in str(error) or gf.count(sample.format) == sample.count
        return
    for value in (1, 2, 3, 25):
        try:
            expected = gf.count(format, parameters={"m": value})
        except gf.InputError:
            assert value < 6
        else:
            assert formula(value) == expected


@pytest.mark.parametrize("name", ["N", "S", "E", "I", "pi", "lambda", "sum", "gamma", "größe"])
def test_names_that_sympy_has_taken(name):
    format = gf.Format([gf.Card("A", kinds=name, max=1)], ["size = 2"], parameters={name: 3})
    assert read_back(gf.formula(format, name), range(5)) == [0, 0, 1, 3, 6]


@pytest.mark.parametrize(
    ("format", "variable", "reason"),
    [
        (spells(), "n", "bound a deck's size"),
        (spells("size = n"), "n", "`size = n` reads it"),
        (spells("size = 4", "each(Spell) >= 1"), "n", "leaves out"),
        (spells("size = 4", kinds="n // 2"), "n", "add and multiply"),
        (spells("size = 4", kinds="9 - n"), "n", "add and multiply"),
        (spells("size = 4", kinds=3), "n", "no card and no rule"),
        (spells("size = 4", "count(name = 'Spell 7') = 0"), "n", "singled out"),
        (spells("size = 4"), "m", "neither size nor"),
        (gf.load(caps="3xn", parameters={"n": 1}), "n", "no other rule is seen to bound"),
    ],
)
def test_elsewhere_it_refuses_with_the_reason(format, variable, reason):
    with pytest.raises(gf.InputError, match=reason):
        gf.formula(format, variable)


def test_limits():
    with pytest.raises(gf.LimitError, match="degree"):
        gf.formula(caps="nx4", size=10_000, variable="n")
    with pytest.raises(gf.LimitError, match="terms"):
        gf.formula(caps="1000000000x1", variable="size")
    with pytest.raises(gf.LimitError, match="terms"):
        gf.formula(caps="9000x4,5", rules=["B <= 3"], variable="size")


RANGES = st.tuples(st.integers(0, 2), st.none() | st.integers(0, 3))
GROUP_RULES = {
    "inner <= 2": lambda copies: copies[0] <= 2,
    "outer >= 2": lambda copies: sum(copies[:2]) >= 2,
    "outer in (1, 4)": lambda copies: sum(copies[:2]) in (1, 4),
    "outer < 20": lambda copies: sum(copies[:2]) < 20,
    "each(all) != 1": lambda copies: 1 not in copies,
    "size in 3..7": lambda copies: 3 <= sum(copies) <= 7,
}


@settings(max_examples=40)
@given(st.lists(RANGES, min_size=1, max_size=3), st.sets(st.sampled_from(sorted(GROUP_RULES))))
def test_a_formula_in_size_agrees_with_enumeration(ranges, rules):
    sizes = range(24)
    ranges = [(low, None if more is None else low + more) for low, more in ranges]
    cards = [
        gf.Card(f"C{i}", min=low, max=high, tags=["inner", "outer"][i:])
        for i, (low, high) in enumerate(ranges)
    ]
    decks = product(*(sizes[low : None if high is None else high + 1] for low, high in ranges))
    expected = Counter(sum(deck) for deck in decks if all(GROUP_RULES[r](deck) for r in rules))
    formula = gf.formula(gf.Format(cards, sorted(rules)), "size")
    assert read_back(formula, sizes) == [expected[size] for size in sizes]


def test_the_formats_own_size_gives_way():
    formula = gf.formula(caps="6,4,4,5,5", size=3, variable="size")
    assert read_back(formula, [0, 14, 24, 25, 10**9]) == [1, 575, 1, 0, 0]
    joined = spells("size = 3 and each(all) <= 1", kinds=3)
    assert read_back(gf.formula(joined, "size"), range(6)) == [comb(4, k) for k in range(6)]


def test_a_parameter_may_be_the_size():
    assert read_back(gf.formula(spells("size = n", kinds=1), "n"), range(9)) == [
        *(1, 2, 3, 4, 4, 3, 2, 1, 0)
    ]


def test_zones_and_choices_in_size():
    format = spells(zones=["main", "side"], choices={"hero": ["Druid", "Mage"]})
    table = gf.count_by(format, "size")
    assert read_back(gf.formula(format, "size"), range(19)) == [table[s] for s in range(19)]


def test_long_formulas_read_back():
    count = gf.count(caps="150x2", size=140)
    assert read_back(gf.formula(caps="150x2", variable="size"), [140]) == [count]
    assert read_back(gf.formula(caps="nx2", size=140, variable="n"), [150]) == [count]


def test_caps_of_a_billion():
    formula = gf.formula(caps="1000000000,1000000000", variable="size")
    assert read_back(formula, [5, 2 * 10**9, 2 * 10**9 + 1]) == [6, 1, 0]


def test_a_large_pool_has_a_formula_up_to_a_size():
    caps = "30000x4,50x1,12xany"
    formula = gf.formula(caps=caps, size="0..20", variable="size")
    assert read_back(formula, [0, 6, 21]) == [1, gf.count(caps=caps, size=6), 0]
    assert formula(20) == gf.count(caps=caps, size=20)


def test_groups_that_overlap_and_zones_told_apart():
    assert read_back(gf.formula("summoner-wars/tundra-orcs", "size"), [0, 20, 21, 22]) == [
        *(0, 0, 5_267_694_456, 0)
    ]
    format = spells("main <= 2", zones=["main", "side"], kinds=1)
    decks = [d for d in product(range(5), repeat=4) if d[0] + d[1] <= 3 and d[2] + d[3] <= 4]
    sizes = Counter(sum(deck) for deck in decks if deck[0] + deck[2] <= 2)
    assert read_back(gf.formula(format, "size"), range(9)) == [sizes[s] for s in range(9)]


def test_a_formula_is_a_result_that_a_notebook_typesets():
    formula = gf.formula(caps="nx1", size=2, variable="n")
    assert str(formula) == repr(formula) == "(n**2 - n)/2"
    assert formula.as_json() == {
        "formula": "(n**2 - n)/2",
        "variable": "n",
        "generating_function": "t**2/(1 - t)**3",
        "recurrence": {
            "text": "a(n) = 3*a(n - 1) - 3*a(n - 2) + a(n - 3) for n >= 3",
            "coefficients": {"1": "3", "2": "-3", "3": "1"},
            "start": 3,
            "initial": ["0", "0", "1"],
        },
        "growth": "n**2/2",
    }
    assert formula._repr_html_() is None and "frac" in formula._repr_latex_()
