"""The value of a quantity, and the truth of a condition, for one deck.

This is the definition of what a problem means, written directly and with no polynomials.
`validate` judges a decklist with it, and `--verify` tests enumerated decks with it.

>>> problem = p.Problem(("main",), (p.CardClass(kinds=3, max=2),), ())
>>> size = p.Copies(((0, 0, 1),))
>>> deck = {(0, 0): (2,), (0, 2): (1,)}  # two copies of the first card, and one of the third
>>> value(size, problem, deck), holds(p.Compare(size, "<=", 2), problem, deck)
(3, False)
"""

import operator
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import assert_never

from genfunc.problem import types as p
from genfunc.problem.intervals import contains
from genfunc.values import Number, whole

COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

_CopiesByClass = dict[int, list[tuple[int, ...]]]
"""For each class, the copies by zone of each of its cards that the deck lists."""


def value(quantity: p.Quantity, problem: p.Problem, deck: p.DeckCopies) -> Number:
    """The quantity's value for this deck."""
    return whole(_value(quantity, problem, _by_class(deck)))


def holds(condition: p.Condition, problem: p.Problem, deck: p.DeckCopies) -> bool:
    """Whether this deck passes the condition. The classes' `min` and `max` play no part."""
    return _holds(condition, problem, _by_class(deck))


def copies_in(copies: tuple[int, ...], zones: p.Zones) -> int:
    """One card's copies, added over these zones."""
    return sum(number for zone, number in enumerate(copies) if zones >> zone & 1)


def _by_class(deck: p.DeckCopies) -> _CopiesByClass:
    held: _CopiesByClass = {}
    for (group, _), copies in deck.items():
        held.setdefault(group, []).append(copies)
    return held


def _copies(held: _CopiesByClass, group: int, zones: p.Zones) -> int:
    return sum(copies_in(copies, zones) for copies in held[group]) if group in held else 0


def _value(quantity: p.Quantity, problem: p.Problem, held: _CopiesByClass) -> Number:
    total: Number = 0
    match quantity:
        case p.Copies(weights):
            for group, zone, weight in weights:
                if group in held:
                    total += weight * sum(copies[zone] for copies in held[group])
        case p.Breaks(tests):
            for group, zones, allowed in tests:
                cards = held.get(group, [])
                total += sum(not contains(allowed, copies_in(copies, zones)) for copies in cards)
                if not contains(allowed, 0):
                    total += problem.classes[group].kinds - len(cards)
        case p.GroupBreaks(groups):
            for selection, allowed in groups:
                if not contains(allowed, sum(_copies(held, *part) for part in selection)):
                    total += 1
        case p.Largest(values):
            total = max((v for group, zones, v in values if _copies(held, group, zones)), default=0)
        case p.Cover(sets):
            total = smallest_cover({s for group, zones, s in sets if _copies(held, group, zones)})
        case p.Linear(constant, terms):
            total = constant
            for factor, term in terms:
                total += factor * _value(term, problem, held)
        case p.Divided(inner, sign, divisor):
            number = _value(inner, problem, held)
            total = number // divisor if sign == "//" else number % divisor
        case p.Holds(condition):
            total = int(_holds(condition, problem, held))
        case p.Greatest(quantities):
            total = max(_value(each, problem, held) for each in quantities)
        case p.Most(inner, condition):
            passing = (each for each in _subsets(held) if _holds(condition, problem, each))
            total = max((_value(inner, problem, each) for each in passing), default=0)
        case _:
            assert_never(quantity)
    return total


def _subsets(held: _CopiesByClass) -> Iterator[_CopiesByClass]:
    """Every way to keep some of each card's copies in each zone."""
    cards = [(group, copies) for group, each in held.items() for copies in each]
    ways = [list(product(*(range(n + 1) for n in copies))) for _, copies in cards]
    for kept in product(*ways):
        yield _by_class({(cards[at][0], at): copies for at, copies in enumerate(kept)})


def _holds(condition: p.Condition, problem: p.Problem, held: _CopiesByClass) -> bool:
    match condition:
        case p.Compare(quantity, sign, bound):
            return COMPARISONS[sign](_value(quantity, problem, held), bound)
        case p.Separate(selections):
            return _separable(selections, held)
        case p.AllOf(parts):
            return all(_holds(part, problem, held) for part in parts)
        case p.AnyOf(parts):
            return any(_holds(part, problem, held) for part in parts)
        case p.Not(inner):
            return not _holds(inner, problem, held)
        case _:
            assert_never(condition)


def smallest_cover(sets: Collection[frozenset[int]]) -> int:
    """The fewest elements that meet every one of the sets (a minimum hitting set).

    The search is breadth first. Each level holds the families of sets that can still be unmet after
    so many elements, and branches on the elements of a family's smallest set.

    >>> smallest_cover([frozenset({1, 2}), frozenset({2, 3}), frozenset({4})])
    2
    """
    forced = {element for each in sets if len(each) == 1 for element in each}
    taken, level = len(forced), {frozenset(each for each in sets if forced.isdisjoint(each))}
    while frozenset() not in level:
        taken += 1
        level = {
            frozenset(each for each in unmet if element not in each)
            for unmet in level
            for element in min(unmet, key=len)
        }
    return taken


def _separable(selections: tuple[p.Selection, ...], held: _CopiesByClass) -> bool:
    """Whether the selections can be matched to different copies, by augmenting paths.

    A pile is the copies of one class in one zone. Each selection in turn searches, breadth first,
    for a pile with a copy to spare, moving earlier selections to other piles along the way.
    """
    spare = {
        (group, zone): sum(numbers)
        for group, cards in held.items()
        for zone, numbers in enumerate(zip(*cards, strict=True))
    }
    piles = []
    for selection in selections:
        zones = dict(selection)
        piles.append([pile for pile in spare if zones.get(pile[0], 0) >> pile[1] & 1])
    given: dict[int, tuple[int, int]] = {}
    for newcomer in range(len(selections)):
        wanted_by, waiting = {}, [newcomer]
        for asker in waiting:
            for pile in piles[asker]:
                if pile not in wanted_by:
                    wanted_by[pile] = asker
                    waiting += [holder for holder, had in given.items() if had == pile]
        freed = next((pile for pile in wanted_by if spare[pile]), None)
        if freed is None:
            return False
        spare[freed] -= 1
        while freed is not None:
            asker = wanted_by[freed]
            given[asker], freed = freed, given.get(asker)
    return True
