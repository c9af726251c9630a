"""The domain of a card: the numbers of copies that it may have in each zone.

`card_domains` moves the constraints that each card passes on its own, such as `each(all) <= 4`,
into the domains, so that they need no variable in the generating function. `implied_caps` then
finds caps that only follow from other rules, by bounds propagation: under `size = 60`, a card with
no cap has at most 60 copies. `recount/` uses both, so neither may use the engine.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from genfunc.problem import types as p
from genfunc.problem.evaluation import copies_in
from genfunc.problem.intervals import ZERO, IntSet, cap, contains, copies_between
from genfunc.problem.traversal import bits
from genfunc.symbolic.statistics import ClassZone, Constraint, constraints, linear_form
from genfunc.values import Number

ZoneCaps = dict[ClassZone, int]
"""The most copies of one card, by (class, zone). A missing key means that no cap is known."""

_ROUNDS = 6


class CardDomain(NamedTuple):
    """At most `most[z]` copies in zone z, and an allowed total over the zones of each test."""

    most: tuple[int | None, ...]
    tests: tuple[tuple[p.Zones, IntSet], ...]

    def size_bound(self) -> int:
        """An upper bound on the number of choices. Every zone must have a cap."""
        return math.prod((most or 0) + 1 for most in self.most)

    def choices(self) -> Iterator[tuple[int, ...]]:
        """Each allowed choice of copies by zone. Every zone must have a cap.

        >>> list(CardDomain((1, 2), ((0b11, ((2, 2),)),)).choices())
        [(0, 2), (1, 1)]
        """
        caps = [(zones, top) for zones, allowed in self.tests if (top := cap(allowed)) is not None]
        partial: list[tuple[int, ...]] = [()]
        for zone, most in enumerate(self.most):
            extended = []
            for before in partial:
                room = [top - copies_in(before, zones) for zones, top in caps if zones >> zone & 1]
                extended += [(*before, copies) for copies in range(min([most or 0, *room]) + 1)]
            partial = extended
        for choice in partial:
            if all(contains(allowed, copies_in(choice, zones)) for zones, allowed in self.tests):
                yield choice


def card_domains(problem: p.Problem) -> tuple[list[CardDomain], list[Constraint], list[Constraint]]:
    """Each class's domain, the constraints absorbed into the domains, and those that remain."""
    everywhere = (1 << len(problem.zones)) - 1
    tests = [[(everywhere, copies_between(card.min, card.max))] for card in problem.classes]
    absorbed, remaining = list[Constraint](), list[Constraint]()
    for constraint in constraints(problem):
        own = _card_tests(constraint.condition, problem)
        (remaining if own is None else absorbed).append(constraint)
        for group, zones, allowed in own or ():
            tests[group].append((zones, allowed))
    return [_domain(each, len(problem.zones)) for each in tests], absorbed, remaining


def _card_tests(
    condition: p.Condition, problem: p.Problem
) -> list[tuple[int, p.Zones, IntSet]] | None:
    """The condition as tests that each card passes on its own; None if it ties cards together."""
    if not isinstance(condition, p.Compare):
        return None
    if (condition.operator, condition.bound) not in (("=", 0), ("<=", 0), ("<", 1)):
        return None
    match condition.quantity:
        case p.Breaks(tests):
            return list(tests)
        case p.Copies(weights) if all(w > 0 and w >= condition.bound for _, _, w in weights):
            return [(group, 1 << zone, ZERO) for group, zone, _ in weights]
        case p.GroupBreaks([([(group, zones)], allowed)]) if problem.classes[group].kinds == 1:
            return [(group, zones, allowed)]
    return None


def _domain(tests: list[tuple[p.Zones, IntSet]], zones: int) -> CardDomain:
    most = []
    for zone in range(zones):
        caps = [cap(allowed) for tested, allowed in tests if tested >> zone & 1]
        most.append(min((max(each, 0) for each in caps if each is not None), default=None))
    return CardDomain(tuple(most), tuple(dict.fromkeys(tests)))


def implied_caps(problem: p.Problem, domains: list[CardDomain]) -> ZoneCaps:
    """Caps that hold in every legal deck, found by carrying bounds from rule to rule."""
    caps = {
        (group, zone): most
        for group, domain in enumerate(domains)
        for zone, most in enumerate(domain.most)
        if most is not None
    }
    rules = p.AllOf(tuple(rule.condition for rule in problem.rules))
    for _ in range(_ROUNDS):
        before = dict(caps)
        _tighten(problem, rules, True, caps)
        if caps == before:
            break
    return caps


def _tighten(problem: p.Problem, condition: p.Condition, truth: bool, caps: ZoneCaps) -> None:
    """Lower the caps to what holds in the decks where the condition has this truth value."""
    match condition:
        case p.Not(inner):
            _tighten(problem, inner, not truth, caps)
        case p.AllOf(parts) | p.AnyOf(parts) if isinstance(condition, p.AllOf) == truth:
            for part in parts:
                _tighten(problem, part, truth, caps)
        case p.AllOf(parts) | p.AnyOf(parts):
            # Any one part may decide the condition, so only the loosest of their caps holds.
            branches = [dict(caps) for _ in parts]
            for part, branch in zip(parts, branches, strict=True):
                _tighten(problem, part, truth, branch)
            for key in product(range(len(problem.classes)), range(len(problem.zones))):
                if all(key in branch for branch in branches):
                    caps[key] = max((branch[key] for branch in branches), default=0)
        case p.Compare(quantity, sign, bound):
            sign = sign if truth else p.OPPOSITE[sign]
            if isinstance(quantity, p.Breaks | p.GroupBreaks):
                if (sign in ("=", "<=") and bound < 1) or (sign == "<" and bound <= 1):
                    _tighten_to_tests(quantity, caps)
                return
            if sign in ("=", "<", "<="):
                _tighten_below(problem, quantity, bound, caps)
            if sign in ("=", ">", ">="):
                _tighten_below(problem, p.Linear(0, ((-1, quantity),)), -bound, caps)


def _tighten_to_tests(quantity: p.Breaks | p.GroupBreaks, caps: ZoneCaps) -> None:
    """Lower the caps, given that no card or group fails its test."""
    if isinstance(quantity, p.Breaks):
        tests = list(quantity.tests)
    else:
        tests = [(*part, allowed) for group, allowed in quantity.groups for part in group]
    for group, zones, allowed in tests:
        if (most := cap(allowed)) is not None:
            for zone in bits(zones):
                _lower(caps, (group, zone), most)


def _tighten_below(problem: p.Problem, quantity: p.Quantity, bound: Number, caps: ZoneCaps) -> None:
    """Lower the caps, given that the quantity is at most the bound."""
    least, weights = _lower_bound(problem, quantity)
    for (group, zone), weight in weights.items():
        if weight < 0:
            if (group, zone) not in caps:
                return
            least += weight * caps[group, zone] * problem.classes[group].kinds
    for key, weight in weights.items():
        if weight > 0:
            _lower(caps, key, (bound - least) // weight)


def _lower_bound(
    problem: p.Problem, quantity: p.Quantity
) -> tuple[Number, dict[ClassZone, Number]]:
    """A constant and weights of copies whose sum never exceeds the quantity."""
    least, weights, others = linear_form(quantity)
    for factor, other in others:
        if isinstance(other, p.Divided) and other.operator == "//":
            share = Fraction(factor) / other.divisor
            constant, inner = _lower_bound(problem, p.Linear(0, ((share, other.quantity),)))
            least += constant - max(factor, 0)
        elif isinstance(other, p.Greatest):
            constant, inner = _extreme_bound(problem, factor, other)
            least += constant
        else:
            least += min(factor * extreme for extreme in extremes(problem, other))
            continue
        for key, weight in inner.items():
            weights[key] = weights.get(key, 0) + weight
    return least, weights


def _extreme_bound(
    problem: p.Problem, factor: Number, quantity: p.Greatest
) -> tuple[Number, dict[ClassZone, Number]]:
    """`_lower_bound` for a multiple of the greatest of some quantities.

    A positive multiple is at least their mean. A negative one is the least of the multiples, which
    is at least the sum that takes the least weight of each copy.
    """

    def joined(numbers: list[Number]) -> Number:
        return Fraction(sum(numbers), len(numbers)) if factor > 0 else min(numbers)

    bounds = [_lower_bound(problem, p.Linear(0, ((factor, each),))) for each in quantity.quantities]
    keys = {key for _, weights in bounds for key in weights}
    weights = {key: joined([each.get(key, 0) for _, each in bounds]) for key in keys}
    return joined([constant for constant, _ in bounds]), weights


def extremes(problem: p.Problem, quantity: p.Quantity) -> list[Number]:
    """Numbers between which a bounded quantity lies, however many copies the deck has."""
    match quantity:
        case p.Breaks(tests):
            return [0, sum(problem.classes[group].kinds for group, _, _ in tests)]
        case p.GroupBreaks(entries) | p.Cover(entries):
            return [0, len(entries)]
        case p.Largest(values):
            return [0, *(value for _, _, value in values)]
        case p.Divided(_, _, divisor):
            return [0, divisor]
        case p.Holds():
            return [0, 1]
    raise AssertionError("linear_form leaves no linear quantity among the others")


def _lower(caps: ZoneCaps, key: ClassZone, most: int) -> None:
    caps[key] = max(min(most, caps.get(key, most)), 0)
