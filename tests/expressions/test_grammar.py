"""The grammar against plain Python, on numbers and on truncated series."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genfunc.errors import LimitError
from genfunc.expressions.evaluation import Evaluator
from genfunc.expressions.reading import parse
from genfunc.expressions.traced import TracedText
from genfunc.expressions.trees import Unreadable
from genfunc.powerseries.expansion import FactoredAlgebra, expanded
from genfunc.powerseries.signed import WorkAllowance, as_number

HIGHS = {"x": 4, "y": 2}


def number(text):
    low, high = Evaluator(FactoredAlgebra({}, WorkAllowance(), 0)).number(parse(text))
    assert low == high
    return low


def series(text, highs=HIGHS):
    terms = expanded(parse(text, highs), highs, WorkAllowance()).terms
    return {key: as_number(value) for key, value in terms.items()}


def times(a, b):
    found = Counter()
    for ((i, j), u), ((k, m), v) in product(a.items(), b.items()):
        if i + k <= HIGHS["x"] and j + m <= HIGHS["y"]:
            found[i + k, j + m] += u * v
    return {key: value for key, value in found.items() if value}


def plus(a, b, sign=1):
    found = {key: a.get(key, 0) + sign * b.get(key, 0) for key in a.keys() | b.keys()}
    return {key: value for key, value in found.items() if value}


def reciprocal(a):
    """1/c × (1 + r + r² + …), where a = c(1 − r)."""
    over = {(0, 0): 1 / Fraction(a[0, 0])}
    ratio, total = plus({(0, 0): 1}, times(a, over), -1), {}
    for _ in range(sum(HIGHS.values()) + 1):
        total = plus(over, times(total, ratio))
    return total


@st.composite
def formulas(draw, depth=3):
    """A formula in plain text or LaTeX, and its terms."""
    kind = draw(st.sampled_from("nxy+-*/^" if depth else "nxy"))
    if kind == "n":
        value = draw(st.integers(1, 5))
        return str(value), {(0, 0): value}
    if kind in "xy":
        return kind, {(1, 0) if kind == "x" else (0, 1): 1}
    (left, a), (right, b) = draw(formulas(depth - 1)), draw(formulas(depth - 1))
    if kind == "^":
        exponent = draw(st.integers(-3 if (0, 0) in a else 0, 9))
        power, base = {(0, 0): 1}, a if exponent >= 0 else reciprocal(a)
        for _ in range(abs(exponent)):
            power = times(power, base)
        return draw(st.sampled_from(["({})^{{{}}}", "({})**{}"])).format(left, exponent), power
    if kind == "/" and (0, 0) in b:
        spelling = draw(st.sampled_from(["({})/({})", r"\frac{{{}}}{{{}}}"]))
        return spelling.format(left, right), times(a, reciprocal(b))
    if kind in "*/":
        joint = draw(st.sampled_from(["", "*", r" \cdot "]))
        return f"({left}){joint}({right})", times(a, b)
    return f"{left} {kind} ({right})", plus(a, b, 1 if kind == "+" else -1)


@settings(max_examples=150)
@given(formulas())
def test_series_agree_with_term_by_term_arithmetic(formula):
    text, terms = formula
    assert series(text) == terms
    assert number(f"[x^2 y] ({text})") == terms.get((2, 1), 0)
    assert series(f"[y] ({text})") == {(i, 0): v for (i, j), v in terms.items() if j == 1}


@given(st.integers(1, 30), st.integers(1, 9), st.integers(3, 12), st.booleans())
def test_dots_fill_in_any_step(first, step, length, falling):
    terms = sorted(range(first, first + step * length, step), reverse=falling)
    shown = terms[0], terms[1], terms[-1]
    assert number("{} + {} + … + {}".format(*shown)) == sum(terms)
    assert number("{} × {} × ... × {}".format(*shown)) == prod(terms)
    assert number("1/{}^2 + 1/{}^2 + … + 1/{}^2".format(*shown)) == sum(
        Fraction(1, term**2) for term in terms
    )


@pytest.mark.parametrize("hits", range(5))
def test_distributions_agree_with_enumeration(hits):
    hands = Counter(sum(card < 3 for card in hand) for hand in combinations(range(9), 4))
    rolls = Counter(roll.count(0) for roll in product(range(3), repeat=4))
    for counts, spellings in (
        (hands, ["dhyper({}, 3, 6, 4)", "phyper({}, 3, 6, 4)"]),
        (hands, ["HYPGEOMDIST({},4,3,9)", "HYPGEOM.DIST({},4,3,9,TRUE)"]),
        (hands, ["hypergeom.pmf({}, 9, 3, 4)", "1 - hypergeom.sf({}, 9, 3, 4)"]),
        (rolls, ["dbinom({}, 4, 1/3)", "1 - pbinom({}, 4, 1/3, lower.tail = FALSE)"]),
        (rolls, ["BINOM.DIST({}, 4, 1/3, FALSE)", "BINOMDIST({}, 4, 1/3, 1)"]),
    ):
        exactly, at_most = (counts.total() * number(each.format(hits)) for each in spellings)
        assert (exactly, at_most) == (counts[hits], sum(counts[n] for n in range(hits + 1)))


def test_names_may_be_words_and_sums_endless():
    highs = {"cards": 2, "cost": 3}
    assert series("2 cards*cost^2 + cards", highs) == {(1, 2): 2, (1, 0): 1}
    assert series(r"\sum_{k \ge 1} k x^{2k - 1}") == {(1, 0): 1, (3, 0): 2}
    assert series("1 + xy + (xy)^2 + …") == {(0, 0): 1, (1, 1): 1, (2, 2): 1}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("__import__('os')", "letters|notation"),
        ("x + z", "letters"),
        ("2^x", "unknown"),
        ("C(x, 2)", "unknown"),
        ("1/x", "negative powers"),
        (r"\sum_{k=0}^{\infty} (1 + x)^k", "no end"),
        (r"\sum_{k=1}^{10^9} x", "too large"),
        (r"\sum_{i=1}^{9000} \sum_{j=1}^{9000} x", "too large"),
        ("(2 + x)^(10^30)", "would take"),
        ("", "no formula"),
    ],
)
def test_what_has_no_value(text, reason):
    with pytest.raises((Unreadable, LimitError), match=reason):
        series(text)


@given(st.text("ab=\n", max_size=30))
def test_a_traced_character_knows_where_it_was(original):
    text = TracedText.of(original).sub("ab+", "<>").sub("(a)(=)", r"[\1 \2]")
    text = text.map_lines(lambda line: line.sub("^b", ""))
    signs = [text.span(at, at + 1)[0] for at, each in enumerate(text.text) if each == "="]
    assert signs == [at for at, each in enumerate(original) if each == "="]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"2x\frac{1}{1-x}", "2*x/(1 - x)"),
        ("3 x C(4, 2)", "18*x"),
        ("2X(1 + X)", "2*X + 2*X^2"),
        ("2x1 x2", "2*x1*x2"),
        ("c(1 + c) + c(4, 2)", "c + c^2 + 6"),
        ("x--x", "2*x"),
    ],
)
def test_a_declared_name_is_no_sign_or_function(text, plain):
    highs = dict.fromkeys(["x", "X", "x1", "x2", "c"], 2)
    assert series(text, highs) == series(plain, highs) != {}
