"""A family: problems that are the same but for some bounds and one missing card.

The rows of a sweep over a budget are a family. So are the commanders of one colour identity, each
of which leaves itself out of the pool and may lower the budget by its own price. The engine can
count a whole family in about the time of one of its siblings.

>>> size = p.Breakdown("size", p.Copies(((0, 0, 1),)))
>>> pool = p.Problem(("main",), (p.CardClass(kinds=5, max=1),), ())
>>> small = Sibling((ANY_VALUE.where("<", 3),), removed=0)
>>> alone = Family(pool, (size,), (small,)).problem_of(small)
>>> [(cards.kinds, cards.max) for cards in alone.classes], alone.rules[0].condition.operator
([(4, 1), (1, 0)], '<')
"""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from genfunc.problem import types as p
from genfunc.problem.traversal import joined, remapped
from genfunc.values import Number

BELOW, ABOVE = 0, 1
Cut = tuple[Number | float, int]
"""A place among the numbers: just BELOW or just ABOVE a value. Cuts sort as their places do."""


class ValueRange(NamedTuple):
    """The numbers between two cuts.

    >>> ANY_VALUE.where(">", 2).where("<=", 5).tests()
    [('>', 2), ('<=', 5)]
    """

    start: Cut
    end: Cut

    def where(self, operator: str, bound: Number) -> "ValueRange":
        """The numbers that also pass a comparison, which may be any but `!=`."""
        start, end = self
        if operator in (">", ">=", "="):
            start = max(start, (bound, ABOVE if operator == ">" else BELOW))
        if operator in ("<", "<=", "="):
            end = min(end, (bound, BELOW if operator == "<" else ABOVE))
        return ValueRange(start, end)

    def tests(self) -> list[tuple[p.Operator, Number]]:
        """The comparisons that say the same."""
        (low, low_side), (high, high_side) = self
        tests: list[tuple[p.Operator, Number]] = []
        if not isinstance(low, float):
            tests.append((">" if low_side == ABOVE else ">=", low))
        if not isinstance(high, float):
            tests.append(("<" if high_side == BELOW else "<=", high))
        return tests


ANY_VALUE = ValueRange((-inf, BELOW), (inf, ABOVE))


class Sibling(NamedTuple):
    """One problem of a family."""

    ranges: tuple[ValueRange, ...] = ()
    """The values that it allows each of the family's varied quantities."""
    removed: int | None = None
    """The class of which one card can have no copy."""


class Family(NamedTuple):
    """What some problems have in common, the quantities whose bounds vary, and the problems."""

    problem: p.Problem
    varied: tuple[p.Breakdown, ...] = ()
    siblings: tuple[Sibling, ...] = (Sibling(),)

    def problem_of(self, sibling: Sibling) -> p.Problem:
        """A sibling as a problem of its own."""
        bounds = [
            p.Rule(text, joined(p.AllOf, [p.Compare(quantity, *test) for test in allowed.tests()]))
            for (text, quantity), allowed in zip(self.varied, sibling.ranges, strict=True)
        ]
        problem = replace(self.problem, rules=(*self.problem.rules, *bounds))
        if sibling.removed is None:
            return problem
        problem, card = set_apart(problem, sibling.removed)
        classes = list(problem.classes)
        classes[card] = replace(classes[card], max=0)
        return replace(problem, classes=tuple(classes))

    def widest(self, removed: int | None = None) -> p.Problem:
        """The problem whose ranges are just wide enough to hold those of all the siblings."""
        ranges = [
            ValueRange(min(each.start for each in column), max(each.end for each in column))
            for column in zip(*[sibling.ranges for sibling in self.siblings], strict=True)
        ]
        return self.problem_of(Sibling(tuple(ranges), removed))


def set_apart(problem: p.Problem, group: int) -> tuple[p.Problem, int]:
    """The same problem with one card of a class in a class of its own, and that class."""
    classes, cards = list(problem.classes), problem.classes[group]
    if cards.kinds == 1:
        return problem, group
    card = len(classes)
    classes[group] = replace(cards, kinds=cards.kinds - 1)

    def split(old: int) -> tuple[int, ...]:
        return (old, card) if old == group else (old,)

    return replace(
        problem,
        classes=(*classes, replace(cards, kinds=1)),
        rules=tuple([p.Rule(text, remapped(each, split)) for text, each in problem.rules]),
        by=tuple([p.Breakdown(text, remapped(each, split)) for text, each in problem.by]),
    ), card
