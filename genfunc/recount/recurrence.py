"""Recounts by dynamic programming over the classes of cards, modulo several primes.

The rules are first restated as tests on additive statistics (see `symbolic.statistics`). A table
maps the statistics' values to the number of ways to choose the cards so far, and each class is
multiplied into it in turn. Once the last class that affects a statistic is in, the tests on it are
made and its column is summed out, which keeps the table small. For `size = 14` alone, the table is
just the ways to reach each size up to 14.

It uses Python's own integers and dictionaries, and nothing of the engine.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from genfunc import progress
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, contains
from genfunc.recount.enumeration import RecountRows, card_weight, counts_orders
from genfunc.recount.modular import MODULUS, StepBudget, TooLargeToRecount, product_of_powers
from genfunc.symbolic.domains import card_domains
from genfunc.symbolic.statistics import Compiled, Contribution, Statistics

_MOST_ROWS = 1_000_000
_MOST_CHOICES = 300_000
_MOST_FACTORIAL = 1_000_000
_LITTLE_LEFT = 20
"""If tests shrink a table this many times over, its cost so far does not predict what is left."""
_ROW_STEPS = 12
"""Reading or writing a row of the table takes about as long as this many multiplications."""

_GroupTest = tuple[int, int, IntSet]
"""The statistic that counts failing groups, one group's own statistic, and its allowed values."""


class _PartialDecks(NamedTuple):
    """The number of ways to reach each tuple of values of some statistics."""

    indices: tuple[int, ...]
    rows: dict[tuple[int, ...], int]

    def columns(self, indices: Sequence[int]) -> list[Sequence[int]]:
        """The values of each of these statistics, row by row; 0 for one not in the table."""
        known = dict(zip(self.indices, zip(*self.rows, strict=True), strict=True))
        return [known.get(index) or [0] * len(self.rows) for index in indices]


class Recurrence:
    """One problem's recount, where a card of class c has at most `most[c][z]` copies in zone z."""

    def __init__(self, problem: p.Problem, most: list[tuple[int, ...]], budget: StepBudget) -> None:
        self.problem, self.budget = problem, budget
        domains, _, remaining = card_domains(problem)
        self.domains = [each._replace(most=caps) for each, caps in zip(domains, most, strict=True)]
        self.statistics = statistics = Statistics(problem)
        self.tests = [statistics.condition(each.condition) for each in remaining]
        self.keys = [statistics.quantity(each.quantity) for each in problem.by]
        ordered_zones = range(len(problem.zones)) if counts_orders(problem.weighting) else ()
        self.sizes = [
            statistics.copies(((group, 1 << zone) for group in range(len(domains))), None)
            for zone in ordered_zones
        ]
        self.ceilings: dict[int, int] = {}
        for index, top in statistics.ceilings(each.condition for each in remaining):
            self.ceilings[index] = min(top, self.ceilings.get(index, top))
        self.adds = statistics.contributions()

    def rows(self) -> RecountRows:
        """The count for each value of the problem's `by`, modulo MODULUS."""
        cards = [self._card(group, adds) for group, adds in enumerate(self.adds)]
        table = self._in_one_statistic(cards)
        return self._totals(self._class_by_class(cards) if table is None else table)

    def _in_one_statistic(self, cards: list[_PartialDecks]) -> _PartialDecks | None:
        """All classes at once, if there is one statistic and the decks take most of its values."""
        if len(self.statistics.found) != 1 or not self.statistics.found[0].only_grows:
            return None
        factors = [
            ({sum(key): ways for key, ways in card.rows.items()}, each.kinds)
            for card, each in zip(cards, self.problem.classes, strict=True)
        ]
        if not all(terms and math.gcd(terms[min(terms)], MODULUS) == 1 for terms, _ in factors):
            return None
        reach = sum(max(terms) * kinds for terms, kinds in factors)
        top = min(self.ceilings.get(0, reach), reach)
        if top > min(10 * sum(len(terms) * kinds for terms, kinds in factors), _MOST_ROWS):
            return None
        terms = product_of_powers(factors, top, self.budget)
        table = _PartialDecks((0,), {(power,): ways for power, ways in terms.items()})
        return self._reduce(table, [], self.tests, set())

    def _class_by_class(self, cards: list[_PartialDecks]) -> _PartialDecks:
        order = self._order()
        groups, tests, drops = self._schedule(order)
        classes = [self._class(cards[group], self.problem.classes[group].kinds) for group in order]
        rows_before = [0, *accumulate(len(each.rows) for each in classes)]
        dropped = {index: turn for turn, indices in drops.items() for index in indices}
        table, start, last = _PartialDecks((), {(): 1}), 0, len(order) - 1
        for turn in sorted({*groups, *tests, *drops, last}):
            before = self.budget.steps
            for at in range(start, turn + 1):
                # A table seldom shrinks before the next tests, so give up early if need be.
                self.budget.expect(len(table.rows) * (rows_before[turn + 1] - rows_before[at]))
                table = self._product(table, classes[at])
                progress.report(at + 1, len(order))
            grown = len(table.rows)
            table = self._reduce(
                table, groups.get(turn, []), tests.get(turn, []), drops.get(turn, set())
            )
            if turn >= start and len(table.rows) * _LITTLE_LEFT > grown:
                # Until a column is summed out, each class will cost about as much as these did.
                end = min((dropped.get(index, last) for index in table.indices), default=turn)
                each = (before - self.budget.steps) // (turn + 1 - start)
                self.budget.expect(each * (end - turn))
            start = turn + 1
        return table

    def _order(self) -> list[int]:
        """The classes, in an order that completes the statistics with the fewest classes first."""
        members: dict[int, list[int]] = {}
        for group, adds in enumerate(self.adds):
            for added in adds:
                members.setdefault(added.statistic, []).append(group)
        ranked = (group for groups in sorted(members.values(), key=len) for group in groups)
        return list(dict.fromkeys([*ranked, *range(len(self.adds))]))

    def _schedule(
        self, order: list[int]
    ) -> tuple[dict[int, list[_GroupTest]], dict[int, list[Compiled]], dict[int, set[int]]]:
        """By turn: the groups just completed, the tests now possible, the columns to sum out.

        Turn t multiplies in the class `order[t]`, and turn -1 comes before any class.
        """
        found = self.statistics.found
        closes = [-1] * len(found)
        for turn, group in enumerate(order):
            for added in self.adds[group]:
                closes[added.statistic] = turn
        groups: dict[int, list[_GroupTest]] = {}
        for index, statistic in enumerate(found):
            for source, allowed in statistic.groups:
                groups.setdefault(closes[source], []).append((index, source, allowed))
                closes[index] = max(closes[index], closes[source])
        needed = list(closes)
        tests: dict[int, list[Compiled]] = {}
        for test in self.tests:
            turn = max((closes[index] for index in test.reads), default=-1)
            tests.setdefault(turn, []).append(test)
            for index in test.reads:
                needed[index] = max(needed[index], turn)
        kept = {*self.sizes, *(index for key in self.keys for index in key.reads)}
        drops: dict[int, set[int]] = {}
        for index in set(range(len(found))) - kept:
            drops.setdefault(needed[index], set()).add(index)
        return groups, tests, drops

    def _class(self, card: _PartialDecks, kinds: int) -> _PartialDecks:
        """The table of a class, by doubling its cards. Shared code would verify nothing."""
        table = card
        for bit in bin(kinds)[3:]:
            table = self._product(table, table)
            if bit == "1":
                table = self._product(table, card)
        return table

    def _card(self, group: int, adds: list[Contribution]) -> _PartialDecks:
        domain, card = self.domains[group], self.problem.classes[group]
        if domain.size_bound() > _MOST_CHOICES:
            raise TooLargeToRecount("one card has too many numbers of copies to list")
        each = _ROW_STEPS
        if self.problem.weighting is not p.Weighting.DECKS:
            each += max(most or 0 for most in domain.most)
        self.budget.spend(domain.size_bound() * each)
        rows: dict[tuple[int, ...], int] = {}
        for copies in domain.choices():
            ways, orders = card_weight(copies, card, self.problem.weighting)
            key = tuple(added.amount(copies) for added in adds)
            rows[key] = (rows.get(key, 0) + ways * pow(orders, -1, MODULUS)) % MODULUS
        return _PartialDecks(tuple(added.statistic for added in adds), rows)

    def _product(self, first: _PartialDecks, second: _PartialDecks) -> _PartialDecks:
        """Every row of one table with every row of the other."""
        indices = tuple(dict.fromkeys(first.indices + second.indices))
        if not first.rows or not second.rows:
            return _PartialDecks(indices, {})
        self.budget.spend(len(first.rows) * len(second.rows) + 20 * _ROW_STEPS)
        codes = _PackedKeys(
            first.columns(indices), second.columns(indices), [*map(self.ceilings.get, indices)]
        )
        others = list(zip(codes.second or [0], second.rows.values(), strict=True))
        sums: dict[int, int] = {}
        too_high, known = codes.too_high, sums.get
        for code, ways in zip(codes.first or [0], first.rows.values(), strict=True):
            for other, more in others:
                total = code + other
                if not total & too_high:
                    sums[total] = known(total, 0) + ways * more
            if len(sums) > _MOST_ROWS:
                raise TooLargeToRecount("its table of partial decks would not fit")
        self.budget.spend((len(first.rows) + len(sums)) * (_ROW_STEPS // 2 + len(indices)))
        columns = codes.columns(list(sums), [self.statistics.saturation[at] for at in indices])
        rows: dict[tuple[int, ...], int] = {}
        keys = zip(*columns, strict=True) if indices else [()]
        for key, ways in zip(keys, sums.values(), strict=True):
            rows[key] = (rows.get(key, 0) + ways) % MODULUS
        return _PartialDecks(indices, rows)

    def _reduce(
        self,
        table: _PartialDecks,
        groups: list[_GroupTest],
        tests: list[Compiled],
        drops: set[int],
    ) -> _PartialDecks:
        """Score the completed groups, keep the rows that pass the tests, and sum out `drops`."""
        every = dict.fromkeys([*table.indices, *(index for index, _, _ in groups)])
        indices = tuple(index for index in every if index not in drops)
        self.budget.spend(len(table.rows) * _ROW_STEPS * (1 + len(groups) + len(tests)))
        rows: dict[tuple[int, ...], int] = {}
        for key, ways in table.rows.items():
            values = defaultdict(int, zip(table.indices, key, strict=True))
            for index, source, allowed in groups:
                if not contains(allowed, values[source]):
                    values[index] += 1
            if all(test.at(values) for test in tests):
                kept = tuple(values[index] for index in indices)
                rows[kept] = (rows.get(kept, 0) + ways) % MODULUS
        return _PartialDecks(indices, rows)

    def _totals(self, table: _PartialDecks) -> RecountRows:
        """The finished table by the values of `by`, times each zone's orders if they count."""
        totals: RecountRows = {}
        columns = table.columns(self.sizes) if table.rows else []
        longest = max(map(max, columns), default=0)
        if longest > _MOST_FACTORIAL:
            raise TooLargeToRecount("its decks have too many orders")
        factorial = [*accumulate(range(1, longest + 1), lambda a, b: a * b % MODULUS, initial=1)]
        for key, ways in table.rows.items():
            values = defaultdict(int, zip(table.indices, key, strict=True))
            row = tuple(term.at(values) for term in self.keys)
            ways *= math.prod(factorial[values[size]] for size in self.sizes)
            totals[row] = (totals.get(row, 0) + ways) % MODULUS
        return totals


class _PackedKeys:
    """The keys of two tables as single integers, so that adding two keys is one addition.

    Each statistic has a bit field wide enough for every sum. Where it has a ceiling, it starts
    so high that a sum past the ceiling, and no other, sets the field's top bit.
    """

    def __init__(
        self, first: list[Sequence[int]], second: list[Sequence[int]], ceilings: list[int | None]
    ) -> None:
        self.first = [0] * len(first[0]) if first else []
        self.second = [0] * len(second[0]) if second else []
        self.too_high = shift = 0
        self.fields: list[tuple[int, int, int]] = []
        for ours, theirs, ceiling in zip(first, second, ceilings, strict=True):
            low, other_low = min(ours), min(theirs)
            spread = max(ours) + max(theirs) - low - other_low
            room = spread if ceiling is None else max(min(ceiling - low - other_low, spread), -1)
            top = 1 << spread.bit_length()
            start = top - 1 - room - low
            self.first = [c | (v + start) << shift for c, v in zip(self.first, ours, strict=True)]
            self.second = [
                c | (v - other_low) << shift for c, v in zip(self.second, theirs, strict=True)
            ]
            self.fields.append((shift, top - 1, other_low - start))
            self.too_high |= top << shift
            shift += top.bit_length()

    def columns(self, codes: list[int], saturation: list[int | None]) -> list[list[int]]:
        """Unpack sums of keys into a column for each statistic, cut off at its saturation."""
        columns = []
        for (shift, mask, offset), most in zip(self.fields, saturation, strict=True):
            column = [(code >> shift & mask) + offset for code in codes]
            columns.append(column if most is None else [min(value, most) for value in column])
        return columns
