"""Writes a condition as a signed sum of other conditions, which are cheaper to count.

Any condition is 1 less its *complement*. One that depends only on which cards are present, such as
`cover(colors) <= 2`, says that the deck lies within one of some pools: here the cards of each pair
of colours. By inclusion–exclusion that is a signed sum over the pools' intersections, and each term
only bars some cards. With three classes of one colour each:

>>> colours = p.Cover(tuple((index, 1, frozenset([index])) for index in range(3)))
>>> terms = by_presence(p.Compare(colours, "<=", 1))
>>> sorted((factor, [index for index, _, _ in term.quantity.weights]) for factor, term in terms)
[(-2, [0, 1, 2]), (1, [0, 1]), (1, [0, 2]), (1, [1, 2])]
"""

from collections import Counter
from itertools import combinations
from math import comb, inf

from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.traversal import bits

MOST_TERMS = 600
"""The most terms in a sum, since each is planned and counted as a problem."""

SignedConditions = list[tuple[int, p.Condition]]
"""(factor, condition): a deck counts for the sum of the factors of the conditions that it meets."""


def by_complement(condition: p.Condition) -> SignedConditions:
    """All decks, less those that fail."""
    return [(1, p.TRUE), (-1, p.Not(condition))]


def by_presence(condition: p.Condition) -> SignedConditions | None:
    """A comparison of `cover` or `values` as a sum of pools; None for others, or if too many."""
    if not isinstance(condition, p.Compare) or (marks := _marks(condition.quantity)) is None:
        return None
    covering = isinstance(condition.quantity, p.Cover)
    sets = list(dict.fromkeys(each for _, _, each in marks))
    elements = sorted(frozenset[int]().union(*sets))
    everything = (1 << len(sets)) - 1
    factors: Counter[int] = Counter()
    for low, high in intervals.copies_where(condition.operator, condition.bound):
        for sign, most in ((1, high), (-1, low - 1)):
            if most == inf or most >= len(elements):
                factors[everything] += sign
            elif most >= 0:
                if comb(len(elements), int(most)) > MOST_TERMS:
                    return None
                pools = [
                    sum([1 << at for at, each in enumerate(sets) if _fits(each, chosen, covering)])
                    for chosen in map(frozenset, combinations(elements, int(most)))
                ]
                if (union := _union(pools)) is None:
                    return None
                factors.update({pool: sign * factor for pool, factor in union.items()})
    places = {each: at for at, each in enumerate(sets)}
    slots = sorted(
        ((index, zone, 1), places[each]) for index, zones, each in marks for zone in bits(zones)
    )
    terms: SignedConditions = []
    for pool, factor in factors.items():
        barred = dict.fromkeys([slot for slot, place in slots if not pool >> place & 1])
        if factor:
            terms.append((factor, p.Compare(p.Copies(tuple(barred)), "=", 0) if barred else p.TRUE))
    return terms


def _marks(quantity: p.Quantity) -> list[tuple[int, p.Zones, frozenset[int]]] | None:
    """(class, zones, elements) for a quantity that counts elements: colours, or groups."""
    if isinstance(quantity, p.Cover):
        return list(quantity.sets)
    if isinstance(quantity, p.GroupBreaks) and {ok for _, ok in quantity.groups} == {
        intervals.ZERO
    }:
        return [
            (index, zones, frozenset([group]))
            for group, (selection, _) in enumerate(quantity.groups)
            for index, zones in selection
        ]
    return None


def _fits(elements: frozenset[int], chosen: frozenset[int], covering: bool) -> bool:
    return not elements.isdisjoint(chosen) if covering else elements <= chosen


def _union(pools: list[int]) -> dict[int, int] | None:
    """Factors for the intersections of some bit sets, that add up to 1 within their union.

    Each new set is added, and what it shares with each term so far is taken away.
    """
    factors: dict[int, int] = {}
    for pool in pools:
        changed = Counter(factors)
        changed[pool] += 1
        for other, factor in factors.items():
            changed[other & pool] -= factor
        factors = {each: factor for each, factor in changed.items() if factor}
        if len(factors) > MOST_TERMS:
            return None
    return factors
