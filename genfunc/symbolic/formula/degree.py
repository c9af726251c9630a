"""Bounds the degree of the polynomial in `kinds`, by the copies that growing classes give a deck.

A class is growing if the formula's parameter sets its number of cards. The bound must hold for
every such number, so the problem is relaxed: each growing class becomes one card with no cap,
which stands for all of its copies. Only `Breaks` looks at single cards, so only comparisons of it
have to be weakened, and every legal deck still passes. The engine then finds the most copies that
the relaxed problem allows. Under `size = 14` the bound is 14, and so it is under
`distinct(all) <= 7` with caps of 2.
"""

from dataclasses import replace
from fractions import Fraction

from genfunc import engine
from genfunc.errors import InputError, UnboundedError
from genfunc.limits import Limits
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.traversal import Tree, bits, conjuncts, leaves


def most_copies(problem: p.Problem, growing: frozenset[int], name: str, limits: Limits) -> int:
    """The bound for the `growing` classes. InputError if the count need not be a polynomial."""
    advice = f"Sweep instead: count --set {name}=0..10"
    if reason := _why_absent_cards_matter(problem, growing):
        raise InputError(
            f"There is no formula in {name}: {reason}, so the count is no polynomial. {advice}"
        )
    zones = range(len(problem.zones))
    played = [c for c in sorted(growing) if problem.classes[c].max != 0]
    if not played:
        return 0
    relaxation = _Relaxation(problem, growing)
    relaxed = p.Problem(
        problem.zones,
        tuple(
            replace(each, kinds=1, max=0 if each.max == 0 else None) if c in growing else each
            for c, each in enumerate(problem.classes)
        ),
        tuple(p.Rule(rule.text, relaxation.implied(rule.condition)) for rule in problem.rules),
        (p.Breakdown("size", p.Copies(tuple((c, z, 1) for c in played for z in zones))),),
    )
    try:
        return int(max((key[0] for key in engine.breakdown(relaxed, limits)), default=0))
    except UnboundedError:
        raise InputError(
            f"There is no formula in {name}: no rule is seen to bound a deck's size as {name} "
            f"grows, so the count need not be a polynomial. Add --size N. {advice}"
        ) from None


def _why_absent_cards_matter(problem: p.Problem, growing: frozenset[int]) -> str | None:
    """What makes a growing class's cards matter even with no copies."""
    for c in sorted(growing):
        if problem.classes[c].min:
            return f"every one of {problem.classes[c].label} must be played"
    for rule in problem.rules:
        for c, _, allowed in _tests(rule.condition):
            if c in growing and (not allowed or allowed[0][0] > 0):
                return f"`{rule.text}` also tests the cards that a deck leaves out"
    return None


def _tests(tree: Tree) -> list[tuple[int, p.Zones, intervals.IntSet]]:
    """Every test of single cards within a condition or a quantity."""
    return [test for leaf in leaves(tree) if isinstance(leaf, p.Breaks) for test in leaf.tests]


class _Relaxation:
    """Restates conditions over the total copies of the growing classes."""

    def __init__(self, problem: p.Problem, growing: frozenset[int]) -> None:
        self.problem, self.growing = problem, growing
        self.always = [
            test
            for rule in problem.rules
            for part in conjuncts(rule.condition)
            if isinstance(part, p.Compare) and (part.operator, part.bound) == ("=", 0)
            for test in (part.quantity.tests if isinstance(part.quantity, p.Breaks) else ())
        ]

    def implied(self, condition: p.Condition, negated: bool = False) -> p.Condition:
        """A condition that holds whenever this one does (or, if `negated`, does not)."""
        if isinstance(condition, p.Separate) or not self._grows(condition):
            return p.Not(condition) if negated else condition
        if isinstance(condition, p.Not):
            return self.implied(condition.condition, not negated)
        if not isinstance(condition, p.Compare):
            parts = tuple(self.implied(each, negated) for each in condition.conditions)
            return p.AllOf(parts) if isinstance(condition, p.AllOf) != negated else p.AnyOf(parts)
        # An upper bound on the quantity, or on its negative, also bounds whatever lies below that.
        caps, floors = ("<", "<=", "="), (">", ">=", "=")
        if negated:
            caps, floors = (">", ">=", "!="), ("<", "<=", "!=")
        sides = [sign for sign, kinds in ((1, caps), (-1, floors)) if condition.operator in kinds]
        bounds = [(self._below(condition.quantity, s), s * condition.bound) for s in sides]
        known = tuple(p.Compare(least, "<=", bound) for least, bound in bounds if least is not None)
        return p.AllOf(known)

    def _grows(self, part: Tree) -> bool:
        return any(c in self.growing for c, _, _ in _tests(part))

    def _below(self, quantity: p.Quantity, factor: int | Fraction) -> p.Quantity | None:
        """A quantity that never exceeds factor × this one; None if none is known."""
        if not self._grows(quantity):
            return p.Linear(0, ((factor, quantity),))
        if isinstance(quantity, p.Linear):
            parts = [self._below(each, factor * own) for own, each in quantity.terms]
            terms = tuple((1, part) for part in parts if part is not None)
            return p.Linear(factor * quantity.constant, terms) if len(terms) == len(parts) else None
        if not isinstance(quantity, p.Breaks) or factor < 0:
            return None
        fixed = tuple(test for test in quantity.tests if test[0] not in self.growing)
        # Cards of at most `cap` copies are at least copies / cap different ones.
        distinct = [
            (Fraction(factor, max(cap, 1)), p.Copies(tuple((c, z, 1) for z in bits(zones))))
            for c, zones, allowed in quantity.tests
            if c in self.growing
            and allowed == intervals.ZERO
            and (cap := self._cap(c, zones)) is not None
        ]
        return p.Linear(0, (*distinct, (factor, p.Breaks(fixed))) if fixed else tuple(distinct))

    def _cap(self, place: int, zones: p.Zones) -> int | None:
        """The most copies of one card of a class in these zones."""
        tested = (intervals.cap(s) for c, z, s in self.always if c == place and z & zones == zones)
        caps = (self.problem.classes[place].max, *tested)
        return min((cap for cap in caps if cap is not None), default=None)
