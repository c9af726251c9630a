"""Divide one card out of the product of all cards, in a linear problem with a budget.

Let the card's polynomial be f(t), where t is one copy. The product without it is the whole product
times the series 1 / f(t) = Σ g[j] t^j. So the decks without the card number Σ g[j] N[j], where N[j]
counts the decks of the whole pool that are legal once j extra copies of the card are added to them.
For a singleton, that is N[0] − N[1] + N[2] − .... In the same way, t f'(t) / f(t) gives the card's
copies in all decks together. With zones, t and j have a part for each zone.

The N[j] come from one table for all the cards that differ only in price and in their caps. The
problem gets an extra, uncapped *marker* card with the lowest of their prices, and is broken down by
the marker's copies and the total price. A dearer card then only has less left to spend. Where
the size is fixed, the copies by which a deck falls short of it can stand for the marker's.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import product
from math import inf, prod
from operator import le, mul, sub
from typing import NamedTuple

from genfunc.engine import linear
from genfunc.engine.reuse.offers import Costed
from genfunc.engine.strategy import CountsByKey
from genfunc.limits import Limits
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.evaluation import copies_in
from genfunc.problem.family import Family
from genfunc.problem.intervals import IntSet
from genfunc.problem.linear import LinearRules, SumWeights, linear_form, linear_sum
from genfunc.problem.traversal import joined

LOOKUP_WORK, TERM_WORK = 4.0, 0.3
"""Reading one count from the table; and one step in dividing two series."""

_EXTRA = "one card's copies"

_ByZone = tuple[int, ...]
_CopyLimits = tuple[tuple[p.Zones, IntSet], ...]


class DivisionQuery(NamedTuple):
    """A card, by its class, and the total prices that are allowed."""

    group: int
    prices: IntSet


class Quotient(NamedTuple):
    """For one query: the legal decks, those without the card, and its copies in all of them."""

    decks: CountsByKey
    without: CountsByKey
    copies: CountsByKey


class Divisible:
    """A linear problem, read for division. `budget` is the sum that plays the price."""

    def __init__(self, problem: p.Problem, form: LinearRules, by: list[SumWeights]) -> None:
        self.problem, self.form = problem, form
        self.budget, *self.others = sorted(form.sums, key=_variety, reverse=True)
        self._zones = range(len(problem.zones))
        self._prices = _by_slot(self.budget.weights)
        self._columns = [_by_slot(weights) for weights in (*[s.weights for s in self.others], *by)]

    def prices_of(self, family: Family) -> list[IntSet] | None:
        """The prices that each sibling allows; None if more than the price varies among them."""
        allowed = [self.budget.allowed] * len(family.siblings)
        for place, (_, quantity) in enumerate(family.varied):
            ranges = [sibling.ranges[place] for sibling in family.siblings]
            if len(set(ranges)) == 1:
                continue
            found = linear_sum(quantity)
            if found is None or found[2] != self.budget.weights:
                return None
            constant, scale, _ = found
            for at, each in enumerate(ranges):
                for sign, end in each.tests():
                    passing = intervals.solutions(scale, sign, end - constant)
                    allowed[at] = intervals.intersection(allowed[at], passing)
        return allowed

    def alike(self, groups: Iterable[int]) -> list[list[int]]:
        """The classes in sets that can share a table. A card that must be played is alone."""
        sets: dict[object, list[int]] = {}
        for group in groups:
            weights = tuple([self._of(column, group) for column in self._columns])
            sets.setdefault(weights if self._is_optional(group) else group, []).append(group)
        return list(sets.values())

    def offer(
        self, queries: Sequence[DivisionQuery], limits: Limits
    ) -> Costed[list[Quotient]] | None:
        """The answers to queries about classes that are `alike`; None if there can be no table."""
        groups = {query.group for query in queries}
        model = queries[0].group
        if not self._is_optional(model):
            return None
        prices = [self._of(self._prices, group) for group in groups]
        marker = [p.Copies(((len(self.problem.classes), zone, 1),)) for zone in self._zones]
        ways: list[tuple[Sequence[p.Quantity], _ByZone]]
        ways = [(marker, tuple(map(min, zip(*prices, strict=True))))]
        if shortfalls := self._shortfalls(model):
            ways.append((shortfalls, (0,) * len(shortfalls)))
        tables = []
        for extra, lowest in ways:
            if (most := self._most_copies(model, lowest)) is not None:
                marked = self._marked(model, extra, lowest, most)
                if offer := linear.budget_offer(marked, limits):
                    tables.append((offer, marked, lowest, most))
        if not tables:
            return None
        offer, marked, lowest, most = min(tables, key=lambda table: table[0].work)
        terms = prod([n + 1 for n in most])
        lookups = sum([prod(self._reach(query, lowest, most)) for query in queries])
        series = {self._limits(group) for group in groups}
        dividing = sum([terms * prod([n + 1 for n in _caps(each, most)]) for each in series])
        work = offer.work + int(LOOKUP_WORK * lookups + TERM_WORK * dividing)

        def run() -> list[Quotient]:
            table = linear.budget_table(marked, limits)
            assert table is not None
            return self._quotients(table, queries, lowest, most)

        return Costed(offer._replace(work=work), run)

    def usage_offer(
        self, groups: Sequence[int], limits: Limits
    ) -> Costed[list[tuple[int, int, int]]] | None:
        """For a card of each of these alike classes: all decks, those that hold it, its copies."""
        offer = self.offer([DivisionQuery(group, self.budget.allowed) for group in groups], limits)
        if offer is None:
            return None

        def run() -> list[tuple[int, int, int]]:
            totals = ([sum(counts.values()) for counts in quotient] for quotient in offer.run())
            return [(decks, decks - without, copies) for decks, without, copies in totals]

        return Costed(offer.cost, run)

    def _of(self, column: dict[tuple[int, int], int], group: int) -> _ByZone:
        return tuple([column.get((group, zone), 0) for zone in self._zones])

    def _limits(self, group: int) -> _CopyLimits:
        return tuple(self.form.copies[group].items())

    def _is_optional(self, group: int) -> bool:
        """Whether the card may have no copy. If not, its polynomial has no inverse."""
        return all(intervals.contains(allowed, 0) for _, allowed in self._limits(group))

    def _most_copies(self, group: int, prices: _ByZone) -> _ByZone | None:
        """For each zone, the most extra copies with which some deck could still be legal."""
        bounds = [(prices, self.budget.allowed)] + [
            (self._of(column, group), each.allowed)
            for column, each in zip(self._columns, self.others, strict=False)
            if _is_capacity(each.weights, each.allowed)
        ]
        most = []
        for zone in self._zones:
            tops = [int(ok[-1][1]) // weights[zone] for weights, ok in bounds if weights[zone]]
            if not tops:
                return None
            most.append(max(min(tops), 0))
        return tuple(most)

    def _reach(self, query: DivisionQuery, lowest: _ByZone, most: _ByZone) -> list[int]:
        """For each zone, how many numbers of extra copies the query's budget allows."""
        top = max(int(query.prices[-1][1]), 0) if query.prices else 0
        dearer = map(sub, self._of(self._prices, query.group), lowest)
        return [
            1 + (min(n, top // more) if more else n) for n, more in zip(most, dearer, strict=True)
        ]

    def _shortfalls(self, group: int) -> list[p.Linear] | None:
        """If a rule fixes each zone's size, the copies by which a deck falls short of it."""
        found = {}
        for column, (weights, allowed, _) in zip(self._columns, self.others, strict=False):
            own = self._of(column, group)
            is_fixed = len(allowed) == 1 and allowed[0][0] == allowed[0][1]
            if is_fixed and [weight for weight in own if weight] == [1]:
                found[own.index(1)] = p.Linear(int(allowed[0][0]), ((-1, p.Copies(weights)),))
        return [found[zone] for zone in self._zones] if len(found) == len(self._zones) else None

    def _marked(
        self, model: int, extra: Sequence[p.Quantity], prices: _ByZone, most: _ByZone
    ) -> p.Problem:
        """The problem with the `extra` copies added, broken down also by them and by the price."""

        def marked(weights: SumWeights, own: _ByZone | None = None) -> p.Linear:
            own = own or self._of(_by_slot(weights), model)
            return p.Linear(0, ((1, p.Copies(weights)), *zip(own, extra, strict=True)))

        price = marked(self.budget.weights, prices)
        rules = [p.Rule(s.text, _among(marked(s.weights), s.allowed)) for s in self.others]
        rules += [
            p.Rule(_EXTRA, _among(n, ((0, top),))) for n, top in zip(extra, most, strict=True)
        ]
        # A dearer card leaves less to spend, so the table starts from a price of 0.
        top = int(self.budget.allowed[-1][1])
        rules.append(p.Rule(self.budget.text, p.Compare(price, "<=", top)))
        tests: dict[p.Zones, list[tuple[int, p.Zones, IntSet]]] = {}
        for group, limits in enumerate(self.form.copies):
            for zones, allowed in limits.items():
                tests.setdefault(zones, []).append((group, zones, allowed))
        rules += [p.Rule("each", p.Compare(p.Breaks(tuple(t)), "=", 0)) for t in tests.values()]
        by = []
        for text, quantity in self.problem.by:
            constant, scale, weights = linear_sum(quantity) or (0, 0, ())
            by.append(p.Breakdown(text, p.Linear(constant, ((scale, marked(weights)),))))
        by += [*[p.Breakdown(_EXTRA, n) for n in extra], p.Breakdown(self.budget.text, price)]
        cap = sum(most) if isinstance(extra[0], p.Copies) else 0
        classes = (*self.problem.classes, p.CardClass(1, max=cap, label="one card"))
        return p.Problem(self.problem.zones, classes, tuple(rules), tuple(by))

    def _quotients(
        self,
        table: linear.BudgetTable,
        queries: Sequence[DivisionQuery],
        lowest: _ByZone,
        most: _ByZone,
    ) -> list[Quotient]:
        found = [Quotient({}, {}, {}) for _ in queries]
        series = cache(partial(_series, most=most))
        prepared = [
            (tuple(map(sub, self._of(self._prices, group), lowest)), series(self._limits(group)))
            for group, _ in queries
        ]
        for whole_key in table.keys:
            key, extra = whole_key[: -len(most)], tuple(map(int, whole_key[-len(most) :]))
            if not all(map(le, extra, most)):
                continue
            # The count in a range of prices is the difference of two counts up to a bound.
            reads = [
                (at, sign, int(end) - spent)
                for at, (query, (dearer, _)) in enumerate(zip(queries, prepared, strict=True))
                for spent in [sum(map(mul, extra, dearer))]
                for low, high in query.prices
                for sign, end in ((1, high), (-1, low - 1))
                if end >= spent
            ]
            counts = table.at_most(whole_key, [bound for _, _, bound in reads])
            for (at, sign, _), count in zip(reads, counts, strict=True):
                for totals, factor in zip(found[at], prepared[at][1][extra], strict=True):
                    if factor:
                        totals[key] = totals.get(key, 0) + sign * factor * count
        return [Quotient(*map(_tidied, quotient)) for quotient in found]


def divisible(problem: p.Problem) -> Divisible | None:
    """The problem read for division, if it is linear, has a budget, and counts plain decks."""
    form, by = linear_form(problem), [linear_sum(quantity) for _, quantity in problem.by]
    if problem.weighting is not p.Weighting.DECKS or form.others or None in by:
        return None
    if not any(_is_capacity(each.weights, each.allowed) for each in form.sums):
        return None
    return Divisible(problem, form, [found[2] for found in by if found])


def _is_capacity(weights: SumWeights, allowed: IntSet) -> bool:
    """Whether the sum has an upper bound, and no card lowers it."""
    return bool(weights and allowed) and allowed[-1][1] < inf and all(w > 0 for *_, w in weights)


def _variety(each: tuple[SumWeights, IntSet, str]) -> int:
    """How well a sum suits as the price: by its number of different weights."""
    weights, allowed, _ = each
    return len({weight for *_, weight in weights}) if _is_capacity(weights, allowed) else 0


def _by_slot(weights: SumWeights) -> dict[tuple[int, int], int]:
    return {(group, zone): weight for group, zone, weight in weights}


def _among(quantity: p.Quantity, allowed: IntSet) -> p.Condition:
    """The condition that the quantity has one of these values."""
    options = []
    for low, high in allowed:
        ends: list[tuple[p.Operator, float]] = [(">=", low), ("<=", high)]
        tests = [p.Compare(quantity, sign, int(end)) for sign, end in ends if abs(end) < inf]
        options.append(joined(p.AllOf, tests))
    return joined(p.AnyOf, options)


def _caps(limits: _CopyLimits, most: _ByZone) -> list[int]:
    """The most copies of a card in each zone, up to `most`."""
    return [
        int(min([n, *[allowed[-1][1] for zones, allowed in limits if zones >> zone & 1]]))
        for zone, n in enumerate(most)
    ]


def _series(limits: _CopyLimits, most: _ByZone) -> dict[_ByZone, tuple[int, int, int]]:
    """The coefficients of 1, of 1 / f and of t f' / f, up to `most` copies in each zone.

    >>> list(_series(((1, ((0, 1),)),), (3,)).values())
    [(1, 1, 0), (0, -1, 1), (0, 1, -1), (0, -1, 1)]
    """
    options = [
        copies
        for copies in product(*[range(cap + 1) for cap in _caps(limits, most)])
        if any(copies) and all(intervals.contains(ok, copies_in(copies, z)) for z, ok in limits)
    ]
    inverse: dict[_ByZone, int] = {}
    found = {}
    for extra in product(*[range(n + 1) for n in most]):
        one = 0 if any(extra) else 1
        earlier = [inverse.get(tuple(map(sub, extra, copies)), 0) for copies in options]
        inverse[extra] = one - sum(earlier)
        found[extra] = one, inverse[extra], sum(map(mul, map(sum, options), earlier))
    return found


def _tidied(counts: CountsByKey) -> CountsByKey:
    return {key: count for key, count in sorted(counts.items()) if count}
