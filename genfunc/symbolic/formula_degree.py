"""A bound on the copies that some classes give to a legal deck, however many kinds they have.

Each such class becomes one card with no cap, which stands for all of its copies. Only `Breaks`
looks at single cards, so only comparisons of it are weakened; every legal deck still passes.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from genfunc import engine
from genfunc.errors import InputError, UnboundedError
from genfunc.limits import Limits
from genfunc.problem.intervals import IntSet, copy_ranges
from genfunc.problem.types import (
    TRUE,
    AllOf,
    AnyOf,
    Breakdown,
    Breaks,
    Compare,
    Condition,
    Copies,
    Divided,
    Linear,
    Not,
    Problem,
    Quantity,
    Rule,
    Separate,
    Zones,
)

Test = tuple[int, Zones, IntSet]


def most_copies(problem: Problem, growing: frozenset[int], name: str, limits: Limits) -> int:
    """The bound for the `growing` classes. InputError if the count need not be a polynomial."""
    advice = f"Sweep instead: count --set {name}=0..10"
    if reason := _minds_absence(problem, growing):
        raise InputError(
            f"There is no formula in {name}: {reason}, so the count is no polynomial. {advice}"
        )
    zones = range(len(problem.zones))
    played = [c for c in sorted(growing) if problem.classes[c].max != 0]
    if not played:
        return 0
    weakener = _Weakener(problem, growing)
    relaxed = Problem(
        problem.zones,
        tuple(
            replace(each, kinds=1, max=0 if each.max == 0 else None) if c in growing else each
            for c, each in enumerate(problem.classes)
        ),
        tuple(Rule(rule.text, weakener.implied(rule.condition)) for rule in problem.rules),
        (Breakdown("size", Copies(tuple((c, z, 1) for c in played for z in zones))),),
    )
    try:
        return int(max((key[0] for key in engine.breakdown(relaxed, limits)), default=0))
    except UnboundedError:
        raise InputError(
            f"There is no formula in {name}: no rule is seen to bound a deck's size as {name} "
            f"grows, so the count need not be a polynomial. Add --size N. {advice}"
        ) from None


def _minds_absence(problem: Problem, growing: frozenset[int]) -> str | None:
    """What makes a growing class's cards matter even with no copies."""
    for c in sorted(growing):
        if problem.classes[c].min:
            return f"every one of {problem.classes[c].label} must be played"
    for rule in problem.rules:
        for c, _, spans in _tests(rule.condition):
            if c in growing and (not spans or spans[0][0] > 0):
                return f"`{rule.text}` also tests the cards that a deck leaves out"
    return None


def _tests(part: Condition | Quantity) -> Iterator[Test]:
    """Every test of single cards within a condition or a quantity."""
    match part:
        case Breaks(tests):
            yield from tests
        case AllOf(conditions) | AnyOf(conditions):
            for condition in conditions:
                yield from _tests(condition)
        case Not(inner):
            yield from _tests(inner)
        case Compare(quantity) | Divided(quantity):
            yield from _tests(quantity)
        case Linear(_, terms):
            for _, quantity in terms:
                yield from _tests(quantity)


def conjuncts(condition: Condition) -> Iterator[Condition]:
    """The conditions that must all hold."""
    if isinstance(condition, AllOf):
        for each in condition.conditions:
            yield from conjuncts(each)
    else:
        yield condition


class _Weakener:
    """Restates conditions over the total copies of the growing classes."""

    def __init__(self, problem: Problem, growing: frozenset[int]) -> None:
        self.problem, self.growing = problem, growing
        self.always = [
            test
            for rule in problem.rules
            for part in conjuncts(rule.condition)
            if isinstance(part, Compare) and (part.operator, part.bound) == ("=", 0)
            for test in (part.quantity.tests if isinstance(part.quantity, Breaks) else ())
        ]

    def implied(self, condition: Condition, negated: bool = False) -> Condition:
        """A condition that holds whenever this one does (or, if `negated`, does not)."""
        if isinstance(condition, Separate) or not self._grows(condition):
            return Not(condition) if negated else condition
        if isinstance(condition, Not):
            return self.implied(condition.condition, not negated)
        if not isinstance(condition, Compare):
            parts = tuple(self.implied(each, negated) for each in condition.conditions)
            return AllOf(parts) if isinstance(condition, AllOf) != negated else AnyOf(parts)
        caps, floors = ("<", "<=", "="), (">", ">=", "=")
        if negated:
            caps, floors = (">", ">=", "!="), ("<", "<=", "!=")
        sides = [sign for sign, kinds in ((1, caps), (-1, floors)) if condition.operator in kinds]
        bounds = [(self._below(condition.quantity, s), s * condition.bound) for s in sides]
        known = tuple(Compare(least, "<=", bound) for least, bound in bounds if least is not None)
        return AllOf(known) if known else TRUE

    def _grows(self, part: Condition | Quantity) -> bool:
        return any(c in self.growing for c, _, _ in _tests(part))

    def _below(self, quantity: Quantity, factor: int | Fraction) -> Quantity | None:
        """A quantity that never exceeds factor × this one; None if none is known."""
        if not self._grows(quantity):
            return Linear(0, ((factor, quantity),))
        if isinstance(quantity, Linear):
            parts = [self._below(each, factor * own) for own, each in quantity.terms]
            terms = tuple((1, part) for part in parts if part is not None)
            return Linear(factor * quantity.constant, terms) if len(terms) == len(parts) else None
        if not isinstance(quantity, Breaks) or factor < 0:
            return None
        fixed = tuple(test for test in quantity.tests if test[0] not in self.growing)
        # Cards of at most `cap` copies are at least copies / cap different ones.
        distinct = [
            (Fraction(factor, max(cap, 1)), Copies(tuple((c, z, 1) for z in self._zones(zones))))
            for c, zones, spans in quantity.tests
            if c in self.growing and spans == ((0, 0),) and (cap := self._cap(c, zones)) is not None
        ]
        return Linear(0, (*distinct, *([(factor, Breaks(fixed))] if fixed else [])))

    def _zones(self, zones: Zones) -> list[int]:
        return [z for z in range(len(self.problem.zones)) if zones >> z & 1]

    def _cap(self, place: int, zones: Zones) -> int | None:
        """The most copies of one card of a class in these zones."""
        tested = (
            copy_ranges(s)[-1][1] for c, z, s in self.always if c == place and z & zones == zones
        )
        caps = (self.problem.classes[place].max, *tested)
        return min((cap for cap in caps if cap is not None), default=None)
