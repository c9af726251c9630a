"""`decks`, `sample`, `validate`, `usage` and `compare` against the brute-force oracle."""

import pickle
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

import genfunc as gf
from genfunc import errors
from genfunc.deckspace.results import Deck
from tests import oracle
from tests.strategies import random_format

ORCS = "summoner-wars/tundra-orcs"
SEEDS = [range(first, first + 20) for first in range(0, 60, 20)]


@pytest.fixture(autouse=True)
def quiet():
    with errors.listening(lambda remark: None):
        yield


def key_of(deck):
    return oracle.deck_key(deck, deck.choices)


def check_list(seed):
    sample = random_format(seed, most_decks=100)
    listed = list(gf.decks(sample.format))
    assert Counter(map(key_of, listed)) == Counter(deck.key for deck in sample.decks), sample
    for index in Random(seed).sample(range(len(listed)), min(len(listed), 3)):
        assert gf.validate(sample.format, f"{listed[index]}\n", index=True).index == index, sample
        assert next(gf.decks(sample.format, start=index)) == listed[index]


def check_validate(seed):
    sample = random_format(seed, most_decks=100)
    for deck in sorted(sample.universe, key=lambda deck: str(deck.choices)):
        result = gf.validate(sample.format, Deck(deck.listing, deck.choices))
        broken = [rule.text for rule in sample.rules if not rule.meaning(deck)]
        assert [each.rule for each in result.broken] == broken, (sample, deck.listing)
        assert result.legal == bool(result) == (not broken)


def check_usage(seed):
    sample = random_format(seed, most_decks=100)
    if not sample.decks:
        with pytest.raises(gf.InputError, match="no legal deck"):
            gf.usage(sample.format)
        return
    table = gf.usage(sample.format)
    assert list(table) == [card.name for card in sample.pool]
    for card in sample.pool:
        copies = [sum(n for each, _, n in deck.present if each is card) for deck in sample.decks]
        share, mean = (
            Fraction(sum(map(bool, copies)), len(copies)),
            Fraction(sum(copies), len(copies)),
        )
        assert table.row(card.name) == {"share": share, "mean": mean}, sample


def redrafted(sample, random):
    """The same format with fewer rules, and other bounds, kinds and values on some cards."""

    def changed(entry):
        other = random.choice(sample.entries)
        numbers = {k: v for k, v in other.attributes.items() if k in ("cost", "power", "limit")}
        return random.choice(
            [
                entry,
                entry,
                replace(entry, min=0, max=random.randint(0, 2)),
                replace(entry, min=1, max=1),
                replace(
                    entry, kinds=random.choice([0, entry.kinds, entry.kinds + (entry.kinds > 1)])
                ),
                replace(entry, attributes=entry.attributes | numbers),
            ]
        )

    entries = list(map(changed, sample.entries))
    random.shuffle(entries)
    kept = tuple(rule for rule in sample.conditions if random.random() < 0.6)
    return replace(sample, entries=tuple(entries), conditions=kept)


def check_compare(seed):
    random, sample = Random(seed), random_format(seed, most_decks=60)
    while not sample.bounds:
        sample = random_format(random.randrange(10**6), most_decks=60)
    drafts = [redrafted(sample, random), redrafted(sample, random)]
    try:
        totals = [gf.count(draft.format) for draft in drafts]
    except gf.InputError:
        return False
    first, second = ({deck.key for deck in draft.decks} for draft in drafts)
    if totals != [len(first), len(second)]:
        # The changes let in decks larger than those that the oracle writes out.
        return False
    result = gf.compare(drafts[0].format, drafts[1].format)
    found = result.only_first, result.both, result.only_second
    assert found == (len(first - second), len(first & second), len(second - first)), drafts
    for example, decks in (
        (result.first_example, first - second),
        (result.second_example, second - first),
    ):
        assert (key_of(example.deck) in decks and example.broken) if decks else not example, drafts
    return True


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("check", [check_list, check_validate, check_usage])
def test_random_formats_agree_with_the_oracle(check, seeds):
    for seed in seeds:
        check(seed)


def test_random_drafts_compare_as_the_oracle_does():
    assert sum(map(check_compare, range(50))) > 25


def test_samples_are_uniform_over_picks_and_zones():
    format = gf.Format(
        [gf.Card("Scout", kinds=2, max=2, rank=1), gf.Card("Chief", max=1, rank=2)],
        ["main = leader.rank", "side <= 1", "count(leader and side) = 0"],
        zones=["main", "side"],
        choices={"leader": {"from": "all"}},
    )
    decks = list(gf.decks(format))
    seen = Counter(gf.sample(format, 200 * len(decks), seed=1))
    assert set(seen) == set(decks) and len(decks) == 29
    # 56.9 is the 99.9th percentile of chi-square with 28 degrees of freedom.
    assert sum((n - 200) ** 2 / 200 for n in seen.values()) < 56.9


def test_a_seed_repeats_a_sample_and_a_longer_one_extends_it():
    few, more = gf.sample(ORCS, 2, seed=5), gf.sample(ORCS, 4, seed="5")
    assert few == more[:2] != gf.sample(ORCS, 2, seed=-5)
    assert gf.sample(ORCS, 2) != gf.sample(ORCS, 2)


def test_a_huge_index_is_listed_and_inverted():
    magic = gf.Format([gf.Card("Spell", kinds=30_000, max=4), gf.Card("Land")], ["size = 60"])
    (deck,) = gf.decks(magic, start="10^100", limit=1)
    assert gf.validate(magic, deck, index=True).index == 10**100


def test_a_deck_is_frozen_and_shows_its_names_as_text():
    (deck,) = gf.sample(gf.Format([gf.Card("<b>", min=2, max=2)]))
    assert deck == {"main": {"<b>": 2}} and pickle.loads(pickle.dumps(deck)) == deck
    assert "<b>" not in deck._repr_html_()
    with pytest.raises(TypeError):
        deck["main"]["<b>"] = 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gf.sample(ORCS, -1), "whole number"),
        (lambda: gf.sample(ORCS, seed=1.5), "seed"),
        (lambda: gf.sample(ORCS, rules=["size = 1"]), "no legal deck"),
        (lambda: gf.sample(ORCS, 10**7), "at most"),
        (lambda: gf.sample(caps="2xany"), "nfinitely many"),
        (lambda: gf.decks(caps=[1, 1], start=4), "from 0 to 3"),
        (lambda: gf.decks(ORCS, start="9^999999999"), "limit"),
        (lambda: gf.decks(ORCS, limit=True), "whole number"),
        (lambda: gf.validate(ORCS, 4), "A deck is"),
        (lambda: gf.validate(ORCS, {"Fighter": -1}), "copies of Fighter"),
        (lambda: gf.compare(ORCS, gf.Format(zones=["main", "side"])), "same zones"),
        (lambda: gf.compare(ORCS, gf.Format(choices={"hero": ["A"]})), "same choices"),
        (lambda: gf.compare(ORCS, ORCS, parameters={"boxs": 1}), "boxes"),
    ],
)
def test_bad_questions_are_refused(call, message):
    with pytest.raises(gf.GenfuncError, match=message):
        call()


def test_usage_marks_cards_and_does_not_expand_a_billion_kinds():
    cards = [gf.Card("Spell", kinds=10**9, max=1), gf.Card("Key", min=1, max=1), gf.Card("Dud")]
    table = gf.usage(gf.Format(cards, ["size = 3", "only(not Dud)", 'not "Spell 7"']))
    assert [(row.key[0], row.values[0], row.note) for row in table.rows] == [
        ("Spell", Fraction(2, 10**9 - 1), "each of 999,999,999 other kinds"),
        ("Spell 7", 0, "never played"),
        ("Key", 1, "forced"),
        ("Dud", 0, "never played"),
    ]


def test_usage_has_a_row_for_each_card_of_a_real_pool():
    table = gf.usage(caps="1913x4,5xany", size=60)
    assert len(table) == 1918 and sum(row.values[1] for row in table.rows) == 60


def test_compare_matches_cards_by_name_and_sets_a_parameter_where_there_is_one():
    first = gf.Format([gf.Card("Axe", max="n"), gf.Card("Bow", max=1)], parameters={"n": 1})
    second = gf.Format([gf.Card("Cat", max=1), gf.Card("AXE", max=1)])
    result = gf.compare(first, second, parameters={"n": 2})
    assert (result.only_first, result.both, result.only_second) == (4, 2, 2)
    assert result.second_example.deck["main"]["Cat"] == 1
    assert "Only in the first" in result._repr_html_()


def test_compare_gives_its_rules_to_both_formats():
    format = gf.Format([gf.Card("Axe", max=3)])
    for options in ({"rule": "Axe <= 1"}, {"rules": "Axe <= 1"}, {"rules": iter(["Axe <= 1"])}):
        result = gf.compare(format, format, **options)
        assert (result.only_first, result.both, result.only_second) == (0, 2, 0)


def test_two_cards_are_never_printed_alike():
    format = gf.Format([gf.Card("Imp", kinds=2), gf.Card("Imp 2")], ["size = 1"])
    assert gf.count(format) == 3
    for question in (gf.decks, gf.sample, gf.usage, lambda f: gf.count(f, rule='"Imp 2"')):
        with pytest.raises(gf.InputError, match="Rename one"):
            question(format)


@pytest.mark.parametrize(("zones", "only_second"), [(["main"], 0), (["main", "side"], 3)])
def test_compare_passes_over_what_a_count_leaves_empty(zones, only_second):
    text = """zones = ["main", "side"]
    cards = [{ name = "A", max = 2 }]
    counting = ["side = 0", "picked(pet) = 0"]
    choices = { pet = { from = "A", pick = "0..1" } }"""
    plain = gf.Format([gf.Card("A", max=2)], zones=zones)
    found = gf.compare(gf.Content(text, "f.toml"), plain)
    assert (found.only_first, found.both, found.only_second) == (0, 3, only_second)
