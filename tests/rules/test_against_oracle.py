"""Bound problems, judged deck by deck, against the brute-force oracle."""

from collections import Counter

import pytest

from genfunc import errors, rules
from genfunc.problem.evaluation import holds, value
from tests.strategies import random_format


def bound_decks(sample, cases):
    """Each deck of the oracle's universe, with its case and its copies by class and kind."""
    picks = {}
    for case in cases:
        for pick in range(case.weight):
            places = {
                case.inventory.name(case.card(group, kind, pick)): (group, kind)
                for group, cards in enumerate(case.problem.classes)
                for kind in range(cards.kinds)
            }
            assert all(case.locate(*case.card(*at, pick), pick) == at for at in places.values())
            assert case.pick_number(case.pick_ids(pick)) == pick
            assert picks.setdefault(frozenset(case.picks(pick).items()), (case, places))[0] is case
    assert len(picks) == sum(case.weight for case in cases)
    for deck in sample.universe:
        if frozenset(deck.choices.items()) not in picks:
            continue  # A rule on `picked` has dropped the pick. `check` sees that no deck is lost.
        case, places = picks[frozenset(deck.choices.items())]
        copies = {
            at: tuple(deck.listing[zone].get(name, 0) for zone in sample.zones)
            for name, at in places.items()
        }
        yield deck, case, copies


def is_legal(problem, copies):
    bounded = all(
        cards.min <= sum(numbers) <= (sum(numbers) if cards.max is None else cards.max)
        for (group, _), numbers in copies.items()
        for cards in [problem.classes[group]]
    )
    return bounded and all(holds(rule.condition, problem, copies) for rule in problem.rules)


def check(seed):
    sample = random_format(seed, most_decks=100)
    with errors.listening(lambda remark: None):
        cases = rules.cases(sample.format, sample.by)
    legal, rows = set(), Counter()
    for deck, case, copies in bound_decks(sample, cases):
        if is_legal(case.problem, copies):
            legal.add(deck.key)
            rows[case.key(value(by.quantity, case.problem, copies) for by in case.problem.by)] += 1
    assert legal == {deck.key for deck in sample.decks}, sample
    assert rows == sample.rows, sample


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_random_formats_have_the_oracles_decks_and_rows(first):
    for seed in range(first, first + 50):
        check(seed)
