"""A recount that adds one class at a time to a table of partial decks, modulo several primes.

The table holds, for each value of the marks still open, the number of ways to choose the cards
so far. It uses Python's own integers and dictionaries, and nothing of the engine.
"""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from genfunc import progress
from genfunc.model import Number
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.recount.modular import MODULUS, Budget, TooLarge, product_of_powers
from genfunc.symbolic.copying import Copying
from genfunc.symbolic.marks import Demand, Feed, Marking, Term, outside

_MOST_ROWS = 1_000_000
_MOST_CHOICES = 300_000
_MOST_FACTORIAL = 1_000_000
_LITTLE_LEFT = 20
"""A table that settling shrinks this many times over says nothing of the work to come."""
_ROW_STEPS = 12
"""Reading or writing a row of the table takes about as long as this many multiplications."""

Rows = dict[tuple[Number, ...], int]


class _Table(NamedTuple):
    """Ways, by the values of some marks."""

    marks: tuple[int, ...]
    rows: dict[tuple[int, ...], int]

    def columns(self, marks: Sequence[int]) -> list[Sequence[int]]:
        """The values of each of these marks, row by row; 0 for a mark that is not in the table."""
        known = dict(zip(self.marks, zip(*self.rows, strict=True), strict=True))
        return [known.get(mark) or [0] * len(self.rows) for mark in marks]


def ways_of(copies: tuple[int, ...], card: p.CardClass, weighting: p.Weighting) -> tuple[int, int]:
    """What one card's copies count for, as a numerator and a denominator."""
    ways, spare = 1, card.offered or 0
    if weighting in (p.Weighting.PHYSICAL, p.Weighting.ORDERED_PHYSICAL):
        for number in copies:
            ways, spare = ways * math.comb(max(spare, 0), number), spare - number
        return ways, 1
    if weighting is p.Weighting.REPLACEMENT:
        ways = spare ** sum(copies)
    return ways, 1 if weighting is p.Weighting.DECKS else math.prod(map(math.factorial, copies))


def counts_orders(weighting: p.Weighting) -> bool:
    """Whether a deck also counts once for each order of each zone."""
    return weighting not in (p.Weighting.DECKS, p.Weighting.PHYSICAL)


class Recurrence:
    """One problem's recount."""

    def __init__(
        self, problem: p.Problem, copyings: list[Copying], left: list[Demand], budget: Budget
    ) -> None:
        self.problem, self.copyings, self.budget = problem, copyings, budget
        self.marking = marking = Marking(problem)
        self.tests = [marking.condition(demand.condition) for demand in left]
        self.keys = [marking.quantity(each.quantity) for each in problem.by]
        self.sizes = [
            marking.copies(((group, 1 << zone) for group in range(len(copyings))), None)
            for zone in range(len(problem.zones) * counts_orders(problem.weighting))
        ]
        self.ceilings: dict[int, int] = {}
        for mark, most in filter(None, (marking.ceiling(demand.condition) for demand in left)):
            self.ceilings[mark] = min(most, self.ceilings.get(mark, most))
        self.feeds = marking.feeds()

    def rows(self) -> Rows:
        """The count for each value of the problem's `by`, modulo MODULUS."""
        cards = [self._card(group, feeds) for group, feeds in enumerate(self.feeds)]
        table = self._in_one_mark(cards)
        return self._totals(self._class_by_class(cards) if table is None else table)

    def _in_one_mark(self, cards: list[_Table]) -> _Table | None:
        """All classes at once, if there is one mark and the decks take most of its values."""
        if len(self.marking.marks) != 1 or not self.marking.marks[0].only_grows:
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
        table = _Table((0,), {(power,): ways for power, ways in terms.items()})
        return self._settle(table, [], self.tests, set())

    def _class_by_class(self, cards: list[_Table]) -> _Table:
        order = self._order()
        folds, tests, drops = self._schedule(order)
        classes = [self._class(cards[group], self.problem.classes[group].kinds) for group in order]
        rows_before = [0, *accumulate(len(each.rows) for each in classes)]
        dropped = {mark: turn for turn, marks in drops.items() for mark in marks}
        table, start, last = _Table((), {(): 1}), 0, len(order) - 1
        for turn in sorted({*folds, *tests, *drops, last}):
            before = self.budget.steps
            for at in range(start, turn + 1):
                # A table seldom shrinks until it is settled.
                self.budget.expect(len(table.rows) * (rows_before[turn + 1] - rows_before[at]))
                table = self._product(table, classes[at])
                progress.report(at + 1, len(order))
            grown = len(table.rows)
            table = self._settle(
                table, folds.get(turn, []), tests.get(turn, []), drops.get(turn, set())
            )
            if turn >= start and len(table.rows) * _LITTLE_LEFT > grown:
                # Until one of its marks is dropped, each class will cost about as much as these.
                end = min((dropped.get(mark, last) for mark in table.marks), default=turn)
                each = (before - self.budget.steps) // (turn + 1 - start)
                self.budget.expect(each * (end - turn))
            start = turn + 1
        return table

    def _order(self) -> list[int]:
        """The classes, those of the smallest mark first, so that small marks close early."""
        members: dict[int, list[int]] = {}
        for group, feeds in enumerate(self.feeds):
            for feed in feeds:
                members.setdefault(feed.mark, []).append(group)
        ranked = (group for groups in sorted(members.values(), key=len) for group in groups)
        return list(dict.fromkeys([*ranked, *range(len(self.feeds))]))

    def _schedule(
        self, order: list[int]
    ) -> tuple[
        dict[int, list[tuple[int, int, IntSet]]], dict[int, list[Term]], dict[int, set[int]]
    ]:
        """By turn: the groups that are whole, the tests that can be made, the marks done with."""
        marks = self.marking.marks
        closes = [-1] * len(marks)
        for turn, group in enumerate(order):
            for feed in self.feeds[group]:
                closes[feed.mark] = turn
        folds: dict[int, list[tuple[int, int, IntSet]]] = {}
        for number, mark in enumerate(marks):
            for source, spans in mark.groups:
                folds.setdefault(closes[source], []).append((number, source, spans))
                closes[number] = max(closes[number], closes[source])
        needed = list(closes)
        tests: dict[int, list[Term]] = {}
        for test in self.tests:
            turn = max((closes[number] for number in test.marks), default=-1)
            tests.setdefault(turn, []).append(test)
            for number in test.marks:
                needed[number] = max(needed[number], turn)
        kept = {*self.sizes, *(number for key in self.keys for number in key.marks)}
        drops: dict[int, set[int]] = {}
        for number in set(range(len(marks))) - kept:
            drops.setdefault(needed[number], set()).add(number)
        return folds, tests, drops

    def _class(self, card: _Table, kinds: int) -> _Table:
        """The table of a class, by doubling the number of its cards."""
        table = card
        for bit in bin(kinds)[3:]:
            table = self._product(table, table)
            if bit == "1":
                table = self._product(table, card)
        return table

    def _card(self, group: int, feeds: list[Feed]) -> _Table:
        copying, card = self.copyings[group], self.problem.classes[group]
        if copying.at_most() > _MOST_CHOICES:
            raise TooLarge("one card has too many numbers of copies to list")
        is_weighted = self.problem.weighting is not p.Weighting.DECKS
        each = _ROW_STEPS + is_weighted * max(most or 0 for most in copying.most)
        self.budget.spend(copying.at_most() * each)
        rows: dict[tuple[int, ...], int] = {}
        for copies in copying.choices():
            ways, orders = ways_of(copies, card, self.problem.weighting)
            key = tuple(feed.added(copies) for feed in feeds)
            rows[key] = (rows.get(key, 0) + ways * pow(orders, -1, MODULUS)) % MODULUS
        return _Table(tuple(feed.mark for feed in feeds), rows)

    def _product(self, first: _Table, second: _Table) -> _Table:
        """Every row of one table with every row of the other."""
        marks = tuple(dict.fromkeys(first.marks + second.marks))
        if not first.rows or not second.rows:
            return _Table(marks, {})
        self.budget.spend(len(first.rows) * len(second.rows) + 20 * _ROW_STEPS)
        codes = _Codes(
            first.columns(marks), second.columns(marks), [*map(self.ceilings.get, marks)]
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
                raise TooLarge("its table of partial decks would not fit")
        self.budget.spend((len(first.rows) + len(sums)) * (_ROW_STEPS // 2 + len(marks)))
        columns = codes.columns(list(sums), [self.marking.enough[mark] for mark in marks])
        rows: dict[tuple[int, ...], int] = {}
        keys = zip(*columns, strict=True) if marks else [()]
        for key, ways in zip(keys, sums.values(), strict=True):
            rows[key] = (rows.get(key, 0) + ways) % MODULUS
        return _Table(marks, rows)

    def _settle(
        self,
        table: _Table,
        folds: list[tuple[int, int, IntSet]],
        tests: list[Term],
        drops: set[int],
    ) -> _Table:
        """Count the groups that are whole, make the tests, and forget the marks done with."""
        every = dict.fromkeys([*table.marks, *(number for number, _, _ in folds)])
        marks = tuple(mark for mark in every if mark not in drops)
        self.budget.spend(len(table.rows) * _ROW_STEPS * (1 + len(folds) + len(tests)))
        rows: dict[tuple[int, ...], int] = {}
        for key, ways in table.rows.items():
            powers = _Powers(zip(table.marks, key, strict=True))
            for number, source, spans in folds:
                powers[number] += outside([(source, spans)], powers)
            if all(test.at(powers) for test in tests):
                kept = tuple(powers[mark] for mark in marks)
                rows[kept] = (rows.get(kept, 0) + ways) % MODULUS
        return _Table(marks, rows)

    def _totals(self, table: _Table) -> Rows:
        totals: Rows = {}
        factorial = _factorials()
        for key, ways in table.rows.items():
            powers = _Powers(zip(table.marks, key, strict=True))
            row = tuple(term.at(powers) for term in self.keys)
            ways *= math.prod(factorial(powers[size]) for size in self.sizes)
            totals[row] = (totals.get(row, 0) + ways) % MODULUS
        return totals


class _Powers(dict[int, int]):
    def __missing__(self, mark: int) -> int:
        return 0


def _factorials() -> Callable[[int], int]:
    known = [1]

    def factorial(n: int) -> int:
        if n > _MOST_FACTORIAL:
            raise TooLarge("its decks have too many orders")
        while len(known) <= n:
            known.append(known[-1] * len(known) % MODULUS)
        return known[n]

    return factorial


class _Codes:
    """The keys of two tables as single integers, so that adding two keys is one addition.

    Each mark has a field wide enough for every sum. The field of a mark with a ceiling starts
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

    def columns(self, codes: list[int], enough: list[int | None]) -> list[list[int]]:
        """The marks' values in sums of keys, none above what is enough."""
        columns = []
        for (shift, mask, offset), most in zip(self.fields, enough, strict=True):
            column = [(code >> shift & mask) + offset for code in codes]
            columns.append(column if most is None else [min(value, most) for value in column])
        return columns
