"""Restates a problem's rules as tests on additive statistics of a deck.

An additive statistic is an integer to which each card contributes on its own: the deck's size, its
cost, its number of different cards. Each becomes the exponent of one variable of the generating
function. For example, `size = 60 and sum(cost) <= 100` has two statistics, and a card of cost 3
contributes (1, 3) for each copy, which is the term x y^3.

`Statistics` collects them, by index, while it compiles conditions to functions of their values.
Nothing here comes from the engine, because `recount/` relies on it to verify the engine's counts.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS, copies_in, holds, value
from genfunc.problem.intervals import IntSet, constant_from, contains
from genfunc.problem.traversal import bits, conjuncts
from genfunc.values import Number

ClassZone = tuple[int, int]
StatisticValues = Mapping[int, int]
"""The value of each statistic, by its index."""


class Constraint(NamedTuple):
    """A condition that every legal deck passes, and the index of the rule that it is part of."""

    rule: int
    condition: p.Condition


def constraints(problem: p.Problem) -> Iterator[Constraint]:
    """The problem's rules, split at each `and`. `each(..., by = ...)` gives one for each group."""
    for index, rule in enumerate(problem.rules):
        for condition in conjuncts(rule.condition, through_not=True):
            match condition:
                case p.Compare(p.GroupBreaks(groups), "=", 0):
                    for group in groups:
                        yield Constraint(index, p.Compare(p.GroupBreaks((group,)), "=", 0))
                case _:
                    yield Constraint(index, condition)


class LinearForm(NamedTuple):
    """A constant, plus weighted copies, plus multiples of quantities that are not linear."""

    constant: Number
    weights: dict[ClassZone, Number]
    others: list[tuple[Number, p.Quantity]]

    @property
    def has_one_term(self) -> bool:
        """Whether there is one term beside the constant. All the weighted copies count as one."""
        return len(self.others) == (0 if self.weights else 1)


def linear_form(quantity: p.Quantity) -> LinearForm:
    """The quantity with its brackets multiplied out."""
    constant: Number = 0
    weights: dict[ClassZone, Number] = {}
    others: list[tuple[Number, p.Quantity]] = []
    pending: list[tuple[Number, p.Quantity]] = [(1, quantity)]
    while pending:
        factor, part = pending.pop()
        if isinstance(part, p.Linear):
            constant += factor * part.constant
            pending += [(factor * inner, term) for inner, term in reversed(part.terms)]
        elif isinstance(part, p.Copies):
            for group, zone, weight in part.weights:
                weights[group, zone] = weights.get((group, zone), 0) + factor * weight
        elif factor:
            others.append((factor, part))
    return LinearForm(constant, {key: weight for key, weight in weights.items() if weight}, others)


@dataclass(frozen=True)
class Statistic:
    """One total over a deck. At most one of the three fields is used."""

    weights: tuple[tuple[int, int, int], ...] = ()
    """Adds weight × copies for each (class, zone, weight)."""
    tests: tuple[tuple[int, p.Zones, IntSet], ...] = ()
    """Counts the cards of each (class, zones, allowed) whose copies are not allowed."""
    groups: tuple[tuple[int, IntSet], ...] = ()
    """Counts the (statistic, allowed) whose value is not allowed. This kind has no variable."""

    @property
    def only_grows(self) -> bool:
        """Whether adding a card never lowers it."""
        return all(weight >= 0 for _, _, weight in self.weights)


class Contribution(NamedTuple):
    """What one card adds to one statistic: a weight per copy by zone, and 1 per test failed."""

    statistic: int
    weights: dict[int, int]
    tests: list[tuple[p.Zones, IntSet]]

    def amount(self, copies: tuple[int, ...]) -> int:
        """The amount added by a card with these copies in each zone."""
        failed = sum(not contains(allowed, copies_in(copies, z)) for z, allowed in self.tests)
        return failed + sum(weight * copies[zone] for zone, weight in self.weights.items())


class Compiled(NamedTuple):
    """A quantity or a condition, as a function `at` of the statistics that it `reads`."""

    reads: frozenset[int]
    at: Callable[[StatisticValues], Number]


class Statistics:
    """The statistics of one problem. Compiling a condition or a quantity adds those it needs."""

    def __init__(self, problem: p.Problem) -> None:
        self.problem = problem
        self.found: list[Statistic] = []
        self.saturation: list[int | None] = []
        """For each statistic, a value from which on no rule tells its values apart."""
        self._indices: dict[Statistic, int] = {}

    def index(self, statistic: Statistic, saturation: int | None = 0) -> int:
        """The statistic's index; it is added if it is new.

        The caller tells its values apart up to `saturation`, or all of them if that is None.
        """
        index = self._indices.setdefault(statistic, len(self.found))
        if index == len(self.found):
            self.found.append(statistic)
            self.saturation.append(0)
        known = self.saturation[index]
        if saturation is None or known is None or not statistic.only_grows:
            self.saturation[index] = None
        else:
            self.saturation[index] = max(known, saturation)
        return index

    def copies(self, selection: Iterable[tuple[int, p.Zones]], saturation: int | None) -> int:
        """The index of the statistic that counts the selected copies."""
        weights = {(group, zone, 1) for group, zones in selection for zone in bits(zones)}
        return self.index(Statistic(tuple(sorted(weights))), saturation)

    def condition(self, condition: p.Condition) -> Compiled:
        """Compile a condition, whose value is 1 where it holds and 0 elsewhere."""
        match condition:
            case p.Compare(quantity, sign, bound):
                left, compare = self.quantity(quantity, bound), COMPARISONS[sign]
                return Compiled(left.reads, lambda values: compare(left.at(values), bound))
            case p.AllOf(conditions) | p.AnyOf(conditions):
                parts = [self.condition(each) for each in conditions]
                join = all if isinstance(condition, p.AllOf) else any
                return Compiled(_read_by(parts), lambda values: join(e.at(values) for e in parts))
            case p.Not(inner):
                part = self.condition(inner)
                return Compiled(part.reads, lambda values: not part.at(values))
            case p.Separate():
                return self._separate(condition)

    def quantity(self, quantity: p.Quantity, bound: Number | None = None) -> Compiled:
        """Compile a quantity. If it is only compared with `bound`, it may saturate past that."""
        constant, weights, others = form = linear_form(quantity)

        def saturation(factor: Number) -> int | None:
            if bound is None or not form.has_one_term:
                return None
            return max((bound - constant) // factor + 1, 0)

        terms = [(factor, self._nonlinear(other, saturation(factor))) for factor, other in others]
        if weights:
            factor, statistic = in_lowest_terms(weights)
            terms.append((factor, _value_of(self.index(statistic, saturation(factor)))))
        return Compiled(
            _read_by(term for _, term in terms),
            lambda values: constant + sum(factor * term.at(values) for factor, term in terms),
        )

    def _nonlinear(self, quantity: p.Quantity, saturation: int | None) -> Compiled:
        match quantity:
            case p.Breaks(tests):
                return _value_of(self.index(Statistic(tests=tests), saturation))
            case p.GroupBreaks():
                groups = self.groups(quantity)
                if len(groups) > 1:
                    return _value_of(self.index(Statistic(groups=groups), saturation))
                reads = frozenset(index for index, _ in groups)
                return Compiled(reads, lambda values: violations(groups, values))
            case p.Largest():
                steps = self.thresholds(quantity)
                return Compiled(
                    frozenset(index for _, index in steps),
                    lambda values: max((v for v, index in steps if values[index]), default=0),
                )
            case p.Cover():
                return self._cover(quantity)
            case p.Holds(condition):
                return self.condition(condition)
            case p.Greatest(quantities):
                parts = [self.quantity(each) for each in quantities]
                return Compiled(_read_by(parts), lambda values: max(e.at(values) for e in parts))
            case p.Divided(inner, sign, divisor):
                dividend = self.quantity(inner)
                if sign == "//":
                    return Compiled(dividend.reads, lambda values: dividend.at(values) // divisor)
                return Compiled(dividend.reads, lambda values: dividend.at(values) % divisor)
        raise AssertionError("linear_form leaves no linear quantity among the others")

    def groups(self, quantity: p.GroupBreaks) -> tuple[tuple[int, IntSet], ...]:
        """For each group, the statistic that counts its copies, and the values allowed."""
        return tuple(
            (self.copies(group, constant_from(allowed)), allowed)
            for group, allowed in quantity.groups
        )

    def thresholds(self, quantity: p.Largest) -> list[tuple[Number, int]]:
        """Each value, lowest first, with the statistic that counts copies of that value or more."""
        return [
            (least, self.copies(((g, z) for g, z, v in quantity.values if v >= least), 1))
            for least in sorted({each for _, _, each in quantity.values})
        ]

    def _cover(self, quantity: p.Cover) -> Compiled:
        """Cards with the same set act as one card, so count the copies that have each set."""
        holders: dict[frozenset[int], list[tuple[int, p.Zones]]] = {}
        for group, zones, elements in quantity.sets:
            holders.setdefault(elements, []).append((group, zones))
        reads = [self.copies(selection, 1) for selection in holders.values()]
        merged = p.Cover(tuple((card, 1, elements) for card, elements in enumerate(holders)))
        return Compiled(frozenset(reads), lambda v: value(merged, self.problem, _deck(reads, v)))

    def _separate(self, condition: p.Separate) -> Compiled:
        """Copies that belong to the same selections act as one card, so count each such sort."""
        member_of: dict[tuple[int, p.Zones], list[int]] = {}
        for at, selection in enumerate(condition.selections):
            for group, zones in selection:
                for zone in bits(zones):
                    member_of.setdefault((group, 1 << zone), []).append(at)
        sorts: dict[tuple[int, ...], list[tuple[int, p.Zones]]] = {}
        for copies, selections in member_of.items():
            sorts.setdefault(tuple(selections), []).append(copies)
        reads = [self.copies(selection, len(sort)) for sort, selection in sorts.items()]
        merged = p.Separate(
            tuple(
                tuple((card, 1) for card, sort in enumerate(sorts) if at in sort)
                for at in range(len(condition.selections))
            )
        )
        return Compiled(frozenset(reads), lambda v: holds(merged, self.problem, _deck(reads, v)))

    def ceilings(self, conditions: Iterable[p.Condition]) -> Iterator[tuple[int, int]]:
        """Each (statistic, most) where the statistic only grows and one condition caps it.

        A partial deck past such a ceiling can never become legal, so products may drop it.
        """
        for condition in conditions:
            if not isinstance(condition, p.Compare):
                continue
            test, form = self.condition(condition), linear_form(condition.quantity)
            saturates = all(isinstance(q, p.Breaks | p.GroupBreaks) for _, q in form.others)
            if len(test.reads) == 1 and form.has_one_term and saturates:
                # Other conditions may have raised the saturation, so find this one's own.
                alone = Statistics(self.problem)
                (own,), (index,) = alone.condition(condition).reads, test.reads
                saturation = alone.saturation[own]
                if saturation is not None and not test.at({index: saturation}):
                    yield index, saturation - 1

    def contributions(self) -> list[list[Contribution]]:
        """For each class, what one of its cards adds to the statistics that it affects."""
        by_class: list[dict[int, Contribution]] = [{} for _ in self.problem.classes]
        for at, statistic in enumerate(self.found):
            for group, zone, weight in statistic.weights:
                by_class[group].setdefault(at, Contribution(at, {}, [])).weights[zone] = weight
            for group, z, allowed in statistic.tests:
                by_class[group].setdefault(at, Contribution(at, {}, [])).tests.append((z, allowed))
        return [list(each.values()) for each in by_class]


def in_lowest_terms(weights: Mapping[ClassZone, Number]) -> tuple[Number, Statistic]:
    """The weights as a factor times a statistic with coprime whole weights, not all negative.

    >>> factor, statistic = in_lowest_terms({(0, 0): -4, (1, 0): -6})
    >>> factor, statistic.weights
    (-2, ((0, 0, 2), (1, 0, 3)))
    """
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    whole = {key: int(weight * scale) for key, weight in weights.items()}
    divisor = math.gcd(*whole.values()) * (-1 if max(whole.values()) < 0 else 1)
    factor = divisor if scale == 1 else Fraction(divisor, scale)
    return factor, Statistic(tuple(sorted((*key, w // divisor) for key, w in whole.items())))


def violations(groups: Iterable[tuple[int, IntSet]], values: StatisticValues) -> int:
    """How many of these (statistic, allowed) have a value that is not allowed."""
    return sum(not contains(allowed, values[index]) for index, allowed in groups)


def _value_of(index: int) -> Compiled:
    return Compiled(frozenset([index]), lambda values: values[index])


def _read_by(compiled: Iterable[Compiled]) -> frozenset[int]:
    return frozenset(index for each in compiled for index in each.reads)


def _deck(indices: list[int], values: StatisticValues) -> p.DeckCopies:
    """A deck whose n-th card has as many copies as the n-th of these statistics."""
    return {(card, 0): (values[index],) for card, index in enumerate(indices) if values[index]}
