"""The numbers of copies that one card can have, as far as the rules show it card by card."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from genfunc.model import Number
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS, copies_in
from genfunc.problem.intervals import IntSet, contains
from genfunc.symbolic.marks import OPPOSITE, Demand, as_sum, demands, zones_in

Pile = tuple[int, int]
Most = dict[Pile, int]
"""The most copies of one card, by (class, zone). A pile that is left out has no known limit."""

_ROUNDS = 6


class Copying(NamedTuple):
    """One card's choices: at most `most[z]` copies in zone z, and every test passed."""

    most: tuple[int | None, ...]
    tests: tuple[tuple[p.Zones, IntSet], ...]

    def at_most(self) -> int:
        """An upper bound on the number of choices; every zone must have a limit."""
        return math.prod((most or 0) + 1 for most in self.most)

    def choices(self) -> Iterator[tuple[int, ...]]:
        """Each choice of copies by zone; every zone must have a limit."""
        tops = [(zones, top(spans)) for zones, spans in self.tests]
        partial: list[tuple[int, ...]] = [()]
        for zone, most in enumerate(self.most):
            caps = [(zones, cap) for zones, cap in tops if zones >> zone & 1 and cap is not None]
            partial = [
                (*before, copies)
                for before in partial
                for copies in range(
                    min([most or 0, *(cap - copies_in(before, zones) for zones, cap in caps)]) + 1
                )
            ]
        for copies in partial:
            if all(contains(spans, copies_in(copies, zones)) for zones, spans in self.tests):
                yield copies


def top(spans: IntSet) -> int | None:
    """The most copies that the spans allow; -1 if they allow none."""
    return intervals.cap(spans)


def folded(problem: p.Problem) -> tuple[list[Copying], list[Demand], list[Demand]]:
    """Each class's choices, the demands that went into them, and the demands that are left."""
    everywhere = (1 << len(problem.zones)) - 1
    tests: list[list[tuple[p.Zones, IntSet]]] = [
        [(everywhere, intervals.copies_between(c.min, c.max))] for c in problem.classes
    ]
    used, left = list[Demand](), list[Demand]()
    for demand in demands(problem):
        own = _card_tests(demand.condition, problem)
        (left if own is None else used).append(demand)
        for group, zones, spans in own or ():
            tests[group].append((zones, spans))
    return [_copying(each, len(problem.zones)) for each in tests], used, left


def _card_tests(
    condition: p.Condition, problem: p.Problem
) -> list[tuple[int, p.Zones, IntSet]] | None:
    """The condition as tests that each card passes on its own, if it comes to that."""
    if not isinstance(condition, p.Compare):
        return None
    quantity, sign, bound = condition.quantity, condition.operator, condition.bound
    is_none = (sign, bound) in (("=", 0), ("<=", 0), ("<", 1))
    if is_none and isinstance(quantity, p.Breaks):
        return list(quantity.tests)
    if is_none and isinstance(quantity, p.Copies):
        least = 1 if sign == "<" else 0
        if all(weight > 0 and weight >= least for _, _, weight in quantity.weights):
            return [(group, 1 << zone, ((0, 0),)) for group, zone, _ in quantity.weights]
    if is_none and isinstance(quantity, p.GroupBreaks) and len(quantity.groups) == 1:
        selection, spans = quantity.groups[0]
        if len(selection) == 1 and problem.classes[selection[0][0]].kinds == 1:
            return [(*selection[0], spans)]
    return None


def _copying(tests: list[tuple[p.Zones, IntSet]], zones: int) -> Copying:
    most = []
    for zone in range(zones):
        caps = [top(spans) for looked_at, spans in tests if looked_at >> zone & 1]
        most.append(min((max(cap, 0) for cap in caps if cap is not None), default=None))
    return Copying(tuple(most), tuple(dict.fromkeys(tests)))


def most_copies(problem: p.Problem, copyings: list[Copying]) -> Most:
    """Limits that hold in every legal deck, found by carrying bounds from rule to rule."""
    most = {
        (group, zone): cap
        for group, copying in enumerate(copyings)
        for zone, cap in enumerate(copying.most)
        if cap is not None
    }
    rules = p.AllOf(tuple(rule.condition for rule in problem.rules))
    for _ in range(_ROUNDS):
        before = dict(most)
        _Limiter(problem).limit(rules, True, most)
        if most == before:
            break
    return most


class _Limiter(NamedTuple):
    problem: p.Problem

    def limit(self, condition: p.Condition, wanted: bool, most: Most) -> None:
        """Lower the limits to what they are in decks where the condition is as wanted."""
        match condition:
            case p.Not(inner):
                self.limit(inner, not wanted, most)
            case p.AllOf(parts) | p.AnyOf(parts) if isinstance(condition, p.AllOf) == wanted:
                for part in parts:
                    self.limit(part, wanted, most)
            case p.AllOf(parts) | p.AnyOf(parts):
                branches = [dict(most) for _ in parts]
                for part, branch in zip(parts, branches, strict=True):
                    self.limit(part, wanted, branch)
                for pile in self.piles():
                    if all(pile in branch for branch in branches):
                        most[pile] = max((branch[pile] for branch in branches), default=0)
            case p.Compare(quantity, sign, bound):
                self.compare(quantity, sign if wanted else OPPOSITE[sign], bound, most)

    def piles(self) -> list[Pile]:
        zones = range(len(self.problem.zones))
        return [(group, zone) for group in range(len(self.problem.classes)) for zone in zones]

    def compare(self, quantity: p.Quantity, sign: str, bound: Number, most: Most) -> None:
        if isinstance(quantity, p.Breaks | p.GroupBreaks):
            # A card or group past the top of its spans breaks them, which one break forbids.
            if sign in ("=", "<", "<=") and not COMPARISONS["<" if sign == "<" else "<="](1, bound):
                self.within_spans(quantity, most)
            return
        if sign in ("=", "<", "<="):
            self.at_most(quantity, bound, most)
        if sign in ("=", ">", ">="):
            self.at_most(p.Linear(0, ((-1, quantity),)), -bound, most)

    def within_spans(self, quantity: p.Breaks | p.GroupBreaks, most: Most) -> None:
        if isinstance(quantity, p.Breaks):
            tests = list(quantity.tests)
        else:
            tests = [(*part, spans) for group, spans in quantity.groups for part in group]
        for group, zones, spans in tests:
            if (cap := top(spans)) is not None:
                for zone in zones_in(zones):
                    _lower(most, (group, zone), cap)

    def at_most(self, quantity: p.Quantity, bound: Number, most: Most) -> None:
        least, weights = self.floor_of(quantity)
        for (group, zone), weight in weights.items():
            if weight < 0:
                if (group, zone) not in most:
                    return
                least += weight * most[group, zone] * self.problem.classes[group].kinds
        for pile, weight in weights.items():
            if weight > 0:
                _lower(most, pile, (bound - least) // weight)

    def floor_of(self, quantity: p.Quantity) -> tuple[Number, dict[Pile, Number]]:
        """A constant and weights of copies whose sum the quantity is never below."""
        least, weights, others = as_sum(quantity)
        for factor, other in others:
            if isinstance(other, p.Divided) and other.operator == "//":
                share = Fraction(factor) / other.divisor
                constant, inner = self.floor_of(p.Linear(0, ((share, other.quantity),)))
                least += constant - max(factor, 0)
                for pile, weight in inner.items():
                    weights[pile] = weights.get(pile, 0) + weight
            else:
                least += min(factor * end for end in self.ends(other))
        return least, weights

    def ends(self, quantity: p.Quantity) -> list[Number]:
        """Numbers between which a quantity that no copies can make large must lie."""
        match quantity:
            case p.Breaks(tests):
                return [0, sum(self.problem.classes[group].kinds for group, _, _ in tests)]
            case p.GroupBreaks(groups):
                return [0, len(groups)]
            case p.Cover(sets):
                return [0, len(sets)]
            case p.Largest(values):
                return [0, *(value for _, _, value in values)]
            case p.Divided(_, _, divisor):
                return [0, divisor]
        raise AssertionError("as_sum leaves no sum behind")


def _lower(most: Most, pile: Pile, cap: int) -> None:
    most[pile] = max(min(cap, most.get(pile, cap)), 0)
