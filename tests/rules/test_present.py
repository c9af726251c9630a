"""`present(BOUND)`, and a rule that another makes needless, against lists of every deck."""

import random
from itertools import product

import pytest

import genfunc as gf


@pytest.mark.parametrize("seed", range(12))
def test_only_the_cards_in_the_deck_bound_their_group(seed):
    rng = random.Random(seed)
    rows = [(rng.choice("abc"), rng.randint(0, 3)) for _ in range(5)]
    cards = [gf.Card(f"C{i}", max=3, title=t, limit=n) for i, (t, n) in enumerate(rows)]
    sign, passes = rng.choice([("<=", int.__le__), (">=", int.__ge__), ("=", int.__eq__)])

    def is_legal(deck):
        held = list(zip(rows, deck, strict=True))
        total = {title: sum(n for (t, _), n in held if t == title) for title in "abc"}
        return all(passes(total[title], limit) for (title, limit), n in held if n)

    format = gf.Format(cards, [f"each(all, by = title) {sign} present(limit)"])
    assert gf.count(format) == sum(map(is_legal, product(range(4), repeat=5)))


def test_present_without_groups_and_out_of_place():
    assert gf.count(caps=[3, 3], rule="each(all) >= present(2)") == 9
    with pytest.raises(gf.InputError, match="whole bound of each"):
        gf.count(caps=[3, 3], rule="size >= present(2)")


def test_a_rule_that_another_implies_still_judges_a_deck():
    rules = ["A >= 1 or B >= 2", "A >= 1"]
    assert gf.count(caps=[2, 2], rules=rules) == 6
    assert len(gf.validate(deck="1 B", caps=[2, 2], rules=rules).broken) == 2
