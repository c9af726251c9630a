"""A problem's rules as tests on a few whole numbers, each of which adds up over the cards.

Such a number is a mark: the power of one variable of the generating function. Nothing here comes
from the engine, whose counts it serves to explain and to verify.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, assert_never

from genfunc.model import Number
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS, copies_in, holds, value
from genfunc.problem.intervals import IntSet, constant_from, contains

Powers = Mapping[int, int]
"""The value of each mark, by its number."""
Weights = tuple[tuple[int, int, int], ...]
Tests = tuple[tuple[int, p.Zones, IntSet], ...]

OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class Mark:
    """Weighted copies, or cards outside their spans, or other marks outside theirs."""

    weights: Weights = ()
    tests: Tests = ()
    groups: tuple[tuple[int, IntSet], ...] = ()

    @property
    def only_grows(self) -> bool:
        """Whether no card takes away from it."""
        return all(weight >= 0 for _, _, weight in self.weights)


class Term(NamedTuple):
    """A quantity or a condition, as a function of the marks that it reads."""

    marks: frozenset[int]
    at: Callable[[Powers], Number]


class Demand(NamedTuple):
    """A condition that every legal deck passes, and the number of the rule that it comes from."""

    rule: int
    condition: p.Condition


def demands(problem: p.Problem) -> Iterator[Demand]:
    """The problem's rules, split at each `and`; a shared cap gives one demand for each group."""
    for number, rule in enumerate(problem.rules):
        for condition in _split(rule.condition):
            yield Demand(number, condition)


def _split(condition: p.Condition) -> Iterator[p.Condition]:
    match condition:
        case p.AllOf(parts):
            for part in parts:
                yield from _split(part)
        case p.Not(p.AnyOf(parts)):
            yield from _split(p.AllOf(tuple(map(p.Not, parts))))
        case p.Not(p.Not(inner)):
            yield from _split(inner)
        case p.Not(p.Compare(quantity, sign, bound)):
            yield p.Compare(quantity, OPPOSITE[sign], bound)  # type: ignore[arg-type]
        case p.Compare(p.GroupBreaks(groups), "=", 0):
            for group in groups:
                yield p.Compare(p.GroupBreaks((group,)), "=", 0)
        case _:
            yield condition


class Sum(NamedTuple):
    """A constant, weighted copies by (class, zone), and multiples of other quantities."""

    constant: Number
    weights: dict[tuple[int, int], Number]
    others: list[tuple[Number, p.Quantity]]


def as_sum(quantity: p.Quantity) -> Sum:
    """The quantity with its brackets multiplied out."""
    constant: Number = 0
    weights: dict[tuple[int, int], Number] = {}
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
    return Sum(constant, {pile: weight for pile, weight in weights.items() if weight}, others)


def in_lowest_terms(weights: Mapping[tuple[int, int], Number]) -> tuple[Number, Weights]:
    """A factor, and whole weights with no common divisor that are not all negative."""
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    whole = {pile: int(weight * scale) for pile, weight in weights.items()}
    divisor = math.gcd(*whole.values()) * (-1 if max(whole.values()) < 0 else 1)
    factor = divisor if scale == 1 else Fraction(divisor, scale)
    return factor, tuple(sorted((*pile, weight // divisor) for pile, weight in whole.items()))


def zones_in(zones: p.Zones) -> list[int]:
    """The numbers of the zones in a set."""
    return [zone for zone in range(zones.bit_length()) if zones >> zone & 1]


@dataclass
class Marking:
    """The marks that the terms made so far read."""

    problem: p.Problem
    marks: list[Mark] = field(default_factory=list)
    enough: list[int | None] = field(default_factory=list)
    """For each mark, a value from which on no term can tell its values apart."""
    _numbers: dict[Mark, int] = field(default_factory=dict)

    def number(self, mark: Mark, enough: int | None) -> int:
        """The mark's number; it is added if it is new."""
        number = self._numbers.setdefault(mark, len(self.marks))
        if number == len(self.marks):
            self.marks.append(mark)
            self.enough.append(0)
        known = self.enough[number]
        is_open = enough is None or known is None or not mark.only_grows
        self.enough[number] = None if is_open else max(known or 0, enough or 0)
        return number

    def copies(self, selection: Iterable[tuple[int, p.Zones]], enough: int | None) -> int:
        """The number of the mark that counts the selected copies."""
        piles = {(group, zone, 1) for group, zones in selection for zone in zones_in(zones)}
        return self.number(Mark(tuple(sorted(piles))), enough)

    def condition(self, condition: p.Condition) -> Term:
        """The condition, which is 1 where it holds and 0 elsewhere."""
        match condition:
            case p.Compare(quantity, sign, bound):
                term, compare = self.quantity(quantity, bound), COMPARISONS[sign]
                return Term(term.marks, lambda powers: compare(term.at(powers), bound))
            case p.AllOf(parts) | p.AnyOf(parts):
                terms = [self.condition(part) for part in parts]
                joined = all if isinstance(condition, p.AllOf) else any
                return Term(_read_by(terms), lambda powers: joined(t.at(powers) for t in terms))
            case p.Not(inner):
                term = self.condition(inner)
                return Term(term.marks, lambda powers: not term.at(powers))
            case p.Separate():
                return self._separate(condition)
            case _:
                assert_never(condition)

    def quantity(self, quantity: p.Quantity, bound: Number | None = None) -> Term:
        """The quantity; with `bound`, it need only be right about which side of that it is on."""
        constant, weights, others = as_sum(quantity)
        is_alone = bound is not None and bool(weights) + len(others) == 1

        def enough(factor: Number) -> int | None:
            return max(((bound or 0) - constant) // factor + 1, 0) if is_alone else None

        terms = [(factor, self._atom(other, enough(factor))) for factor, other in others]
        if weights:
            factor, whole = in_lowest_terms(weights)
            terms.append((factor, _reading(self.number(Mark(whole), enough(factor)))))
        return Term(
            _read_by(term for _, term in terms),
            lambda powers: constant + sum(factor * term.at(powers) for factor, term in terms),
        )

    def _atom(self, quantity: p.Quantity, enough: int | None) -> Term:
        match quantity:
            case p.Breaks(tests):
                return _reading(self.number(Mark(tests=tests), enough))
            case p.GroupBreaks():
                groups = self.groups(quantity)
                if len(groups) > 1:
                    return _reading(self.number(Mark(groups=groups), enough))
                return Term(
                    frozenset(number for number, _ in groups),
                    lambda powers: outside(groups, powers),
                )
            case p.Largest():
                steps = self.steps(quantity)
                return Term(
                    frozenset(number for _, number in steps),
                    lambda powers: max((v for v, number in steps if powers[number]), default=0),
                )
            case p.Cover():
                return self._cover(quantity)
            case p.Divided(inner, sign, divisor):
                term, part = self.quantity(inner), ("//", "%").index(sign)
                return Term(term.marks, lambda powers: divmod(term.at(powers), divisor)[part])
        raise AssertionError("as_sum leaves no sum behind")

    def groups(self, quantity: p.GroupBreaks) -> tuple[tuple[int, IntSet], ...]:
        """Each group's mark, with its spans."""
        return tuple((self.copies(group, _past(spans)), spans) for group, spans in quantity.groups)

    def steps(self, quantity: p.Largest) -> list[tuple[Number, int]]:
        """Each value, with the mark of the copies that have at least that value."""
        return [
            (least, self.copies(((g, z) for g, z, v in quantity.values if v >= least), 1))
            for least in sorted({each for _, _, each in quantity.values})
        ]

    def _cover(self, quantity: p.Cover) -> Term:
        """Cards with one set are as one card, so the cover is that of a deck of such cards."""
        holders: dict[frozenset[int], list[tuple[int, p.Zones]]] = {}
        for group, zones, elements in quantity.sets:
            holders.setdefault(elements, []).append((group, zones))
        numbers = [self.copies(selection, 1) for selection in holders.values()]
        merged = p.Cover(tuple((at, 1, elements) for at, elements in enumerate(holders)))
        return Term(
            frozenset(numbers), lambda powers: value(merged, self.problem, _deck(numbers, powers))
        )

    def _separate(self, condition: p.Separate) -> Term:
        """Copies that serve the same selections are as copies of one card."""
        serving: dict[tuple[int, int], list[int]] = {}
        for at, selection in enumerate(condition.selections):
            for group, zones in selection:
                for zone in zones_in(zones):
                    serving.setdefault((group, 1 << zone), []).append(at)
        piles: dict[tuple[int, ...], list[tuple[int, p.Zones]]] = {}
        for pile, served in serving.items():
            piles.setdefault(tuple(served), []).append(pile)
        numbers = [self.copies(selection, len(served)) for served, selection in piles.items()]
        merged = p.Separate(
            tuple(
                tuple((card, 1) for card, served in enumerate(piles) if at in served)
                for at in range(len(condition.selections))
            )
        )
        return Term(
            frozenset(numbers), lambda powers: holds(merged, self.problem, _deck(numbers, powers))
        )

    def ceiling(self, condition: p.Condition) -> tuple[int, int] | None:
        """A mark that only grows and the most that it may be, if the condition says so."""
        term = self.condition(condition)
        if not isinstance(condition, p.Compare) or len(term.marks) != 1:
            return None
        (number,) = term.marks
        total = as_sum(condition.quantity)
        is_tail_known = all(isinstance(q, p.Breaks | p.GroupBreaks) for _, q in total.others)
        if bool(total.weights) + len(total.others) != 1 or not is_tail_known:
            return None
        alone = Marking(self.problem)
        (own,) = alone.condition(condition).marks
        enough = alone.enough[own]
        if enough is None or term.at({number: enough}):
            return None
        return number, enough - 1

    def feeds(self) -> list[list["Feed"]]:
        """For each class, how one of its cards adds to each mark that it adds to."""
        found: list[dict[int, Feed]] = [{} for _ in self.problem.classes]
        for number, mark in enumerate(self.marks):
            for group, zone, weight in mark.weights:
                found[group].setdefault(number, Feed(number, {}, [])).weights[zone] = weight
            for group, zones, spans in mark.tests:
                found[group].setdefault(number, Feed(number, {}, [])).tests.append((zones, spans))
        return [list(feeds.values()) for feeds in found]


class Feed(NamedTuple):
    """What one card adds to one mark: a weight for each copy by zone, and 1 for a test failed."""

    mark: int
    weights: dict[int, int]
    tests: list[tuple[p.Zones, IntSet]]

    def added(self, copies: tuple[int, ...]) -> int:
        """The amount, for a card with these copies in each zone."""
        failed = sum(not contains(spans, copies_in(copies, zones)) for zones, spans in self.tests)
        return failed + sum(weight * copies[zone] for zone, weight in self.weights.items())


def outside(groups: Iterable[tuple[int, IntSet]], powers: Powers) -> int:
    """How many of the marks are outside their spans."""
    return sum(not contains(spans, powers[number]) for number, spans in groups)


def _past(spans: IntSet) -> int:
    """The number of copies from which on all are in the spans, or all outside."""
    return constant_from(spans)


def _reading(number: int) -> Term:
    return Term(frozenset([number]), lambda powers: powers[number])


def _read_by(terms: Iterable[Term]) -> frozenset[int]:
    return frozenset(number for term in terms for number in term.marks)


def _deck(numbers: list[int], powers: Powers) -> p.DeckCopies:
    return {(card, 0): (powers[number],) for card, number in enumerate(numbers) if powers[number]}
