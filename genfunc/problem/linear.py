"""A problem read as linear rules: limits on each card's copies, and ranges on weighted sums.

Caps, minimums, sizes, quotas and budgets all take this form, and some methods need nothing else.
`linear_form` reads what it can, and hands back the other conditions unchanged.

>>> price = p.Copies(((0, 0, 10), (1, 0, 25)))
>>> classes = (p.CardClass(kinds=3, max=2), p.CardClass(kinds=1))
>>> rule = p.Rule("sum(price) < 60", p.Compare(price, "<", 60))
>>> form = linear_form(p.Problem(("main",), classes, (rule,)))
>>> form.sums
(BoundedSum(weights=((0, 0, 2), (1, 0, 5)), allowed=((-inf, 11),), text='sum(price) < 60'),)
>>> form.copies
({1: ((0, 2),)}, {1: ((0, inf),)})
"""

from collections import defaultdict
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.problem.traversal import bits, conjuncts
from genfunc.values import Number, whole

SumWeights = tuple[tuple[int, int, int], ...]
"""Sorted (class, zone, weight). No weight is 0, the first is positive, and their gcd is 1."""


class BoundedSum(NamedTuple):
    """Weight × copies, summed, must be in `allowed`. With no weights, the sum is 0."""

    weights: SumWeights
    allowed: IntSet
    text: str
    """The first rule that bounds this sum."""


class LinearRules(NamedTuple):
    """A deck is legal exactly when it passes `copies`, `sums` and `others`."""

    copies: tuple[dict[p.Zones, IntSet], ...]
    """For each class, the copies that each of its cards may have, added over some zones. There is
    always an entry for all zones together, which includes the class's `min` and `max`."""
    sums: tuple[BoundedSum, ...]
    """Each different sum once. A group of `each(..., by = ...)` is a sum."""
    others: tuple[p.Rule, ...]
    """The parts of rules, split at `and`, that are not linear."""


def linear_form(problem: p.Problem) -> LinearRules:
    """The problem's rules, sorted into the three kinds. `by` and the weighting play no part."""
    everywhere = (1 << len(problem.zones)) - 1
    copies = tuple({everywhere: intervals.copies_between(c.min, c.max)} for c in problem.classes)
    sums: dict[SumWeights, BoundedSum] = {}
    others = []

    def bound(weights: SumWeights, allowed: IntSet, text: str) -> None:
        known = sums.get(weights, BoundedSum(weights, intervals.EVERYTHING, text))
        sums[weights] = known._replace(allowed=intervals.intersection(known.allowed, allowed))

    for text, condition in problem.rules:
        for part in conjuncts(condition, through_not=True):
            match part:
                case p.Compare(p.Breaks(tests)) if _forbids_any(part):
                    for group, zones, allowed in tests:
                        before = copies[group].get(zones, intervals.NATURALS)
                        copies[group][zones] = intervals.intersection(before, allowed)
                case p.Compare(p.GroupBreaks(groups)) if _forbids_any(part):
                    for cards, allowed in groups:
                        ones = tuple((c, zone, 1) for c, zones in cards for zone in bits(zones))
                        bound(ones, allowed, text)
                case _ if found := _on_one_sum(part):
                    bound(*found, text)
                case _:
                    others.append(p.Rule(text, part))
    return LinearRules(copies, tuple(sums.values()), tuple(others))


def _forbids_any(comparison: p.Compare) -> bool:
    """Whether a comparison of a number of cards or groups says that there is none."""
    return intervals.copies_where(comparison.operator, comparison.bound) == intervals.ZERO


def _on_one_sum(condition: p.Condition) -> tuple[SumWeights, IntSet] | None:
    """The one sum that the condition tests and the values that pass, if that is all it does."""
    match condition:
        case p.Compare():
            return _compared_sum(condition)
        case p.Not(inner) if found := _on_one_sum(inner):
            return found[0], intervals.complement(found[1])
        case p.AllOf(parts) | p.AnyOf(parts):
            tests = [test for test in map(_on_one_sum, parts) if test]
            sums = {weights for weights, _ in tests}
            if len(tests) < len(parts) or len(sums) > 1:
                return None
            sets = [allowed for _, allowed in tests]
            if isinstance(condition, p.AllOf):
                return next(iter(sums), ()), intervals.intersection(intervals.EVERYTHING, *sets)
            return next(iter(sums), ()), intervals.union(part for each in sets for part in each)
    return None


def _compared_sum(comparison: p.Compare) -> tuple[SumWeights, IntSet] | None:
    found = linear_sum(comparison.quantity)
    if found is None:
        return None
    constant, scale, weights = found
    return weights, intervals.solutions(scale, comparison.operator, comparison.bound - constant)


def linear_sum(quantity: p.Quantity) -> tuple[Number, Number, SumWeights] | None:
    """(constant, scale, weights), if the quantity is constant + scale × Σ weight × copies."""
    totals: dict[tuple[int, int], Number] = defaultdict(int)
    constant: Number = 0
    waiting: list[tuple[Number, p.Quantity]] = [(1, quantity)]
    for factor, part in waiting:
        if isinstance(part, p.Linear):
            constant += factor * part.constant
            waiting += [(factor * inner, term) for inner, term in part.terms]
        elif isinstance(part, p.Copies):
            for group, zone, weight in part.weights:
                totals[group, zone] += factor * weight
        else:
            return None
    cells = sorted(item for item in totals.items() if item[1])
    unit = lcm(*(weight.denominator for _, weight in cells))
    common = gcd(*(int(weight * unit) for _, weight in cells)) or 1
    if cells and cells[0][1] < 0:
        common = -common
    weights = tuple((group, zone, int(w * unit) // common) for (group, zone), w in cells)
    return constant, whole(Fraction(common, unit)), weights
