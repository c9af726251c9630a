"""The operations on problems, against Python's own sets and against evaluating single decks."""

import operator
import random
from dataclasses import replace
from itertools import combinations
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genfunc.problem import intervals, traversal
from genfunc.problem import types as p
from genfunc.problem.evaluation import holds, smallest_cover
from tests.engine import problems

WINDOW = range(-30, 31)
ends = st.integers(-8, 8)
pieces = st.lists(st.tuples(ends | st.just(-inf), ends | st.just(inf)), max_size=4)


def within_window(values):
    return {n for n in WINDOW if any(low <= n <= high for low, high in values)}


@given(pieces, pieces)
def test_interval_sets_behave_as_sets(first, second):
    one, other = intervals.union(first), intervals.union(second)
    ones, others = within_window(first), within_window(second)
    assert {n for n in WINDOW if intervals.contains(one, n)} == ones
    assert within_window(intervals.intersection(one, other)) == ones & others
    assert within_window(intervals.complement(one)) == set(WINDOW) - ones
    assert within_window(intervals.other_copies(one)) == set(range(31)) - ones
    assert (one == other) == (ones == others)


@pytest.mark.parametrize(
    ("sign", "name"),
    [("=", "eq"), ("!=", "ne"), ("<", "lt"), ("<=", "le"), (">", "gt"), (">=", "ge")],
)
@given(st.integers(-3, 3).filter(bool), st.fractions(-9, 9, max_denominator=3))
def test_solutions_of_a_comparison(sign, name, scale, bound):
    expected = {n for n in WINDOW if getattr(operator, name)(scale * n, bound)}
    assert within_window(intervals.solutions(scale, sign, bound)) == expected
    assert (
        within_window(intervals.solutions(scale, p.OPPOSITE[sign], bound)) == set(WINDOW) - expected
    )


@given(st.lists(st.frozensets(st.integers(0, 5), min_size=1), max_size=6))
def test_the_smallest_cover_is_the_first_that_enumeration_finds(sets):
    choices = (set(each) for size in range(7) for each in combinations(range(6), size))
    assert smallest_cover(sets) == len(next(c for c in choices if all(c & s for s in sets)))


def problem_and_deck(seed):
    rng = random.Random(seed)
    problem, _ = problems.random_problem(rng)
    cards = [(c, kind) for c, each in enumerate(problem.classes) for kind in range(each.kinds)]
    return problem, {card: tuple(rng.choice((0, 0, 1, 2)) for _ in problem.zones) for card in cards}


@pytest.mark.parametrize("seed", range(60))
def test_a_condition_holds_when_its_conjuncts_do(seed):
    problem, deck = problem_and_deck(seed)
    whole = p.AllOf(tuple(rule.condition for rule in problem.rules[-2:]))
    for condition in (whole, p.Not(p.AnyOf(whole.conditions)), p.Not(p.Not(whole))):
        parts = traversal.conjuncts(condition, through_not=True)
        assert all(holds(part, problem, deck) for part in parts) == holds(condition, problem, deck)


@pytest.mark.parametrize("seed", range(60))
def test_a_class_for_each_card_changes_no_verdict(seed):
    problem, deck = problem_and_deck(seed)
    finer = replace(problem, classes=tuple(replace(problem.classes[c], kinds=1) for c, _ in deck))
    same_deck = {(new, 0): copies for new, copies in enumerate(deck.values())}

    def parts(old):
        return [new for new, (group, _) in enumerate(deck) if group == old]

    for _, condition in problem.rules:
        moved = traversal.remapped(condition, parts)
        assert holds(moved, finer, same_deck) == holds(condition, problem, deck)
