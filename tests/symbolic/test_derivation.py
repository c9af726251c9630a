"""Inclusion–exclusion, written out."""

import json
from collections import Counter
from contextlib import suppress
from itertools import combinations, product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genfunc as gf
from genfunc.cli import main
from genfunc.symbolic.inclusion_exclusion import NotDerivable
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")


def derived(format=None, **options):
    """The derivation, once `check` has read all of it in both forms."""
    derivation = gf.explain(format, inclusion_exclusion=True, **options)
    for text in (str(derivation), derivation.latex):
        result = gf.check(text=text)
        assert (result.slips, result.skipped) == ((), ())
    assert sum(derivation.terms) == derivation.count
    return derivation


def test_the_orc_commons(capsys):
    assert "3,060 − 2,750 + 265 = 575" in str(derived(caps=[6, 4, 4, 5, 5], size=14))
    main(["explain", "--caps", "6,4,4,5,5", "--size", "14", "--inclusion-exclusion", "--json"])
    assert json.loads(capsys.readouterr().out)["terms"] == ["3060", "-2750", "265"]


def test_the_mercenaries_are_a_product():
    text = str(derived("summoner-wars/mercenaries", parameters={"boxes": 1}))
    assert "816 × (9,657,700 − 1,897,948 + 15,327) = 816 × 7,775,079 = 6,344,464,464" in text
    assert "47 × C(14, 12) = 47 × 91 = 4,277" in text


def test_a_rule_that_bars_cards_leaves_a_product():
    assert derived("summoner-wars/tundra-orcs", parameters={"mercenaries": 0}).count == 54_480


@given(st.lists(st.integers(2, 5), min_size=1, max_size=5), st.integers(0, 15))
def test_levels_are_those_of_every_set_of_cards(caps, size):
    levels = Counter()
    for level in range(len(caps) + 1):
        for cards in combinations(caps, level):
            if (left := size - sum(cards) - level) >= 0:
                levels[level] += (-1) ** level * comb(left + len(caps) - 1, left)
    assert derived(caps=caps, size=size).terms == tuple(levels.values())


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=2, max_size=4),
    st.integers(0, 5),
    st.integers(0, 8),
    st.integers(0, 3),
)
def test_minimums_ranges_and_nested_sizes(limits, inner, low, spread):
    cards = [
        gf.Card(f"C{at}", min=least, max=least + spare, tags=["hero"] * (at < 2))
        for at, (least, spare) in enumerate(limits)
    ]
    format = gf.Format(cards=cards, rules=[f"hero = {inner}", f"size in {low}..{low + spread}"])
    every = product(*(range(card.min, card.max + 1) for card in cards))
    count = sum(sum(deck[:2]) == inner and low <= sum(deck) <= low + spread for deck in every)
    assert derived(format).count == count


@settings(max_examples=60)
@given(formats(rules=1, depth=0, most_decks=100))
def test_any_format_is_derived_rightly_or_refused(sample):
    with suppress(NotDerivable):
        assert derived(sample.format).count == sample.count


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("distinct(all) = 2", "neither a cap"),
        ("each(all) in (0, 2)", "gap"),
        ("count(A or B) <= 2", "same cards"),
    ],
)
def test_refusals_give_the_reason(rule, reason):
    with pytest.raises(gf.InputError, match=reason):
        gf.explain(caps=[3, 3, 3], size=4, rules=[rule], inclusion_exclusion=True)


@pytest.mark.parametrize("size", [10_000, 10**9])
def test_too_long_a_derivation_is_refused(size):
    with pytest.raises(gf.LimitError, match="terms"):
        gf.explain(caps="30000x4", size=size, inclusion_exclusion=True)


def test_caps_of_one_are_sieved_like_any_others():
    assert gf.explain(caps="5x1", size=3, inclusion_exclusion=True).terms == (35, -25)


def test_long_sums_in_latex_are_broken_into_rows_that_check_reads():
    latex = gf.explain(caps="20x3", size=30, inclusion_exclusion=True).latex
    assert max(len(row) for row in latex.split("\n")) < 130
    result = gf.check(text=latex)
    assert (result.slips, result.skipped) == ((), ())
