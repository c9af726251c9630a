"""Picks that share an instance, against a brute force that takes each pick alone."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

import genfunc as gf
from genfunc import errors, rules


class One(NamedTuple):
    """One card: how it prints, its own name, and its entry's keys."""

    printed: str
    name: str
    code: str
    cost: int
    guild: str
    most: int


def total(deck, test):
    return sum(n for card, n in deck.items() if test(card))


RULES = {
    "count(a) = 0": lambda d, a, b: not d[a],
    "b >= 1": lambda d, a, b: d[b],
    "a != b": lambda d, a, b: a != b,
    "a.name != b.name": lambda d, a, b: a.name != b.name,
    "a.code != b.code": lambda d, a, b: a.code != b.code,
    "a = b implies size = 1": lambda d, a, b: a != b or total(d, bool) == 1,
    "only(name != a.name)": lambda d, a, b: not total(d, lambda c: c.name == a.name),
    "count(code = b.code) <= 1": lambda d, a, b: total(d, lambda c: c.code == b.code) <= 1,
    "only(guild = a.guild or b)": lambda d, a, b: (
        not total(d, lambda c: c.guild != a.guild and c != b)
    ),
    "a.cost <= b.cost": lambda d, a, b: a.cost <= b.cost,
    "sum(cost, not a) <= 2": lambda d, a, b: sum(n * c.cost for c, n in d.items() if c != a) <= 2,
    "each(not b, by = name) <= 1": lambda d, a, b: all(
        total(d, lambda c, name=each.name: c.name == name and c != b) <= 1 for each in d
    ),
    "values(guild, not a) <= 1": lambda d, a, b: len({c.guild for c in +d if c != a}) <= 1,
    "values(code, not a) != 1": lambda d, a, b: len({c.code for c in +d if c != a}) != 1,
    "a.name = Zed implies size = 0": lambda d, a, b: a.name != "Zed" or not total(d, bool),
    "count(a or cost = 2) = 1": lambda d, a, b: total(d, lambda c: c == a or c.cost == 2) == 1,
}
OFFERS = {
    "all": lambda c, a: True,
    "cost <= 1": lambda c, a: c.cost <= 1,
    "cost >= 1 and guild = a.guild": lambda c, a: c.guild == a.guild,
    "not a": lambda c, a: c != a,
}


def random_cards(random):
    """Entries, some with one name and some with kinds, and the cards that they make."""
    entries, cards = [], []
    names = ["Zed", *random.choice([("Ned", "Ned"), ("Ned", "Kit")]), "Imp"]
    for code, name in zip("wxyz", names, strict=True):
        kinds = random.randint(1, 3) if name == "Imp" else 1
        cost = 1 if name == "Zed" else random.choice([1, 1, 2])
        keys = {"code": code, "cost": cost, "guild": random.choice("ppq")}
        most = random.choice([0, 2, 2, 2])
        entries.append(gf.Card(name, kinds=kinds, max=most, **keys))
        for own in [f"{name} {kind + 1}" for kind in range(kinds)] if kinds > 1 else [name]:
            printed = f"{name} ({code})" if names.count(name) > 1 else own
            cards.append(One(printed, own, most=most, **keys))
    return entries, cards


def check(seed):
    random = Random(seed)
    entries, cards = random_cards(random)
    texts = random.sample(list(RULES), random.randint(1, 3))
    first, second = random.choice(list(OFFERS)[:2]), random.choice(list(OFFERS))
    choices = {"a": {"from": first}, "b": {"from": second}}
    format = gf.Format(entries, ["size <= 2", *texts], key="code", choices=choices)
    decks = [
        Counter(dict(zip(cards, copies, strict=True)))
        for copies in product(*(range(card.most + 1) for card in cards))
        if sum(copies) <= 2
    ]
    legal = [
        ({card.printed: n for card, n in deck.items() if n}, a.printed, b.printed)
        for a, b, deck in product(cards, cards, decks)
        if OFFERS[first](a, a) and OFFERS[second](b, a)
        if all(RULES[text](deck, a, b) for text in texts)
    ]
    listed = list(gf.decks(format))
    found = [(deck.to_dict()["main"], *deck.choices.values()) for deck in listed]
    assert len(found) == len(legal) and all(each in found for each in legal), format
    assert dict(gf.count_by(format, "b")) == Counter(b for _, _, b in legal), format
    if legal:
        shares = {c.printed: sum(c.printed in each[0] for each in legal) for c in cards}
        assert dict(gf.usage(format)) == {k: Fraction(n, len(legal)) for k, n in shares.items()}
        index = random.randrange(len(legal))
        assert gf.validate(format, f"{listed[index]}\n", index=True).index == index, format
        extra = random.choice(list(RULES))
        wider = gf.Format(entries[::-1], ["size <= 2", extra], key="code", choices=choices)
        assert gf.compare(format, wider).both == gf.count(format, rules=[extra]), (format, extra)


def test_two_picks_among_shared_names_and_kinds():
    with errors.listening(lambda remark: None):
        for seed in range(15):
            check(seed)


def commanders(*texts, **choices):
    cards = [
        gf.Card(
            f"c{n}", max=1, legend=n % 2 == 0, colors=[c for c in "WUB" if n % "  WU B".index(c)]
        )
        for n in range(600)
    ]
    return gf.Format(
        cards, texts, choices={name: {"from": "legend"} for name in choices or ["leader"]}
    )


def test_many_commanders_are_a_few_cases():
    format = commanders("only(colors within leader.colors and name != leader.name)", "size = 9")
    cases = rules.cases(format)
    assert len(cases) <= 4 and sum(case.weight for case in cases) == 300
    assert len({id(block.instance) for case in cases for block in case.blocks}) == 4


def test_a_billion_kinds_are_picked_without_being_listed():
    n, choices = 10**9, {"a": {"from": "all"}, "b": {"from": "all"}}
    format = gf.Format(
        [gf.Card("Imp", kinds=n, max=1)], ["size = 1", "a != b", "only(not a)"], choices=choices
    )
    assert gf.count(format) == n * (n - 1) ** 2
    assert gf.count(format, parameters={"a": "Imp 999"}) == (n - 1) ** 2
    with pytest.raises(gf.LimitError, match="--set a="):
        gf.count_by(format, "a")


def test_too_many_combinations_are_refused():
    choices = {name: list(range(100)) for name in "abcd"}
    assert gf.count(gf.Format(choices=choices)) == 100**4
    with pytest.raises(gf.LimitError, match="--set"):
        gf.count(gf.Format([gf.Card("Axe")], ["size = a + b + c + d"], choices=choices))


class TestAPickThatLacksAnAttribute:
    cards = (
        gf.Card("King", max=0, rank=2, house="Red"),
        gf.Card("Fool", max=0),
        gf.Card("Axe", max=3),
    )

    def counts(self, rule, by="leader"):
        format = gf.Format(self.cards, [rule], choices={"leader": {"from": "not Axe"}})
        return dict(gf.count_by(format, by))

    def test_fails_a_comparison(self):
        assert self.counts("size <= leader.rank") == {"King": 3}
        assert self.counts("size != leader.rank", "leader.house") == {"Red": 3, "(none)": 4}

    def test_is_named_by_arithmetic_unless_the_outcome_is_settled(self):
        with pytest.raises(gf.InputError, match="Fool can be picked as `leader` but has no `rank`"):
            self.counts("size <= leader.rank - 1")
        guarded = "leader.rank > 0 implies size <= leader.rank - 1"
        assert self.counts(guarded) == {"King": 2, "Fool": 4}


@pytest.mark.parametrize(
    ("pick", "message"),
    [
        ({"hero": "Mgae"}, "Did you mean .?Mage"),
        ({"leader": "Ipm 1"}, "no such card"),
        ({"leader": "Axe"}, "must be a card with Imp"),
        ({"leader": "Imp"}, 'Write "Imp 1" or "Imp 2"'),
    ],
)
@pytest.mark.parametrize("texts", [[], ["only(name != leader.name)", "hero = Mage"]])
def test_a_wrong_fixed_pick_is_an_error(pick, message, texts):
    choices = {"hero": ["Mage", "Druid"], "leader": {"from": "Imp"}}
    format = gf.Format(
        [gf.Card("Imp", kinds=2, max=1), gf.Card("Axe", max=1)], texts, choices=choices
    )
    with pytest.raises(gf.InputError, match=message):
        gf.count(format, parameters=pick)


def test_a_choice_with_no_card_is_an_error():
    format = gf.Format([gf.Card("Axe", type="gear")], choices={"leader": {"from": "type = gaer"}})
    with pytest.raises(gf.InputError, match=r"no card to pick.*Did you mean gear"):
        rules.check_format(format)


def test_a_moot_part_is_checked_but_does_not_split_the_picks():
    cards = [gf.Card(f"C{n}", max=1, rank=n) for n in range(9)]
    choices = {"leader": {"from": "all"}, "mode": ["plain"]}
    format = gf.Format(cards, ["size = 2", "mode = plain or size = leader.rank"], choices=choices)
    assert [len(case.blocks) for case in rules.cases(format)] == [1]
    assert gf.count(format) == 9 * 36
    with pytest.raises(gf.InputError, match="Typo picks no card"):
        gf.count(format, rule="mode = plain or Typo")
    with pytest.warns(gf.GenfuncWarning, match="range is empty"):
        gf.count(format, rule="mode = plain or size in 3..1")
