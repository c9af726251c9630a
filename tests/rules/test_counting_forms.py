"""`holds`, `least`, `greatest` and tests on `copies`. The random formats cover their meaning."""

import pytest

import genfunc as gf


@pytest.mark.parametrize(
    ("caps", "size", "rule", "count"),
    [
        ("6x4", 14, "distinct(all, copies = 4) >= 2", 780),
        ("6x4", 14, "distinct(copies in 4..9) >= 2", 780),
        ("6x4", 14, "distinct(all, not (copies < 3 or copies = 3)) >= 2", 780),
        ("4,4,4,4", 8, "holds(A >= 2, B >= 2, C >= 2, D >= 2) >= 3", 37),
        ("any,any", None, "greatest(A, B) <= 3", 16),
        ("any,any", None, "greatest(A, B) + A <= 2", 5),
        ("9,9,9", 9, "least(A, 2) + least(B, 2) + least(C, 2) = 6", 10),
    ],
)
def test_known_counts(caps, size, rule, count):
    assert gf.count(caps=caps, size=size, rule=rule, verify=True) == count


def test_two_pair():
    rule = "distinct(all, copies = 2) = 2"
    assert gf.count(caps="13x4", size=5, rule=rule, physical=True) == 123_552


def test_cards_that_are_barred_still_have_no_copy():
    rules = ["only(A)", "distinct(all, copies = 0) = 3"]
    assert gf.count(caps="2,3xany", rules=rules) == 2
    assert gf.count(caps="2,3xany", rules=[*rules, "each(A) <= 2"], physical=True) == 3


@pytest.mark.parametrize("word", ["holds", "least", "greatest", "copies", "define", "picked"])
def test_the_new_words_still_serve_as_names(word):
    for first in (gf.Card(word, max=3), gf.Card("A", max=3, tags=[word])):
        assert gf.count(gf.Format([first], [f"{word} >= 2"])) == 2
    assert gf.count(gf.Format([gf.Card("A")], [f"A <= {word}"], parameters={word: 2})) == 3
    cards = [gf.Card(name, max=1, rank=name, attributes={word: n}) for n, name in enumerate("AB")]
    for quantity in (f"distinct({word} = 1)", f"values(rank, {word} = 1)", f"sum({word})"):
        assert gf.count(gf.Format(cards, [f"{quantity} = 1", "A = 1"])) == 1
        assert gf.count(gf.Format(cards, [f"{quantity} = 1", "B = 0"])) == 0


def test_copies_is_the_keyword_only_where_it_is_first_compared():
    cards = [gf.Card("A", max=3, copies=2), gf.Card("B", max=3, copies=3)]
    assert gf.count(gf.Format(cards, ["distinct(all, copies = copies) = 2"])) == 1
    assert gf.count(caps=[3], rule="distinct(A, copies < copies)", define={"copies": 2}) == 2


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("distinct(A, B)", "copies >= 2"),
        ("distinct(A, cost = 2)", "copies >= 2"),
        ("distinct(A, copies = size)", "not from the deck"),
        ("values(cost, all, copies = cost)", "compared with constants"),
        ("holds()", "holds.CONDITION"),
        ("least(A > 1, 2)", "a number is needed"),
        ("most(size, A)", "question about draws"),
    ],
)
def test_errors(rule, message):
    with pytest.raises(gf.InputError, match=message):
        gf.count(gf.Format([gf.Card("A", max=1, cost=1), gf.Card("B", max=1)], [rule]))
