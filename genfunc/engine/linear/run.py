"""Carries out a plan of bucket elimination, on the rows of an `Arithmetic` from the kernels.

This module does no arithmetic on coefficients. It keeps each table's *codes*, which are the values
of its tallies packed into one integer, and works out which rows multiply and add into which.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import lru_cache
from operator import mul
from typing import Generic, NamedTuple

from genfunc import progress
from genfunc.engine.linear.pricing import series_of
from genfunc.engine.linear.steps import (
    Bucket,
    BucketNode,
    BucketStep,
    CardShape,
    Fork,
    LinearPlan,
    Span,
    steps_of,
)
from genfunc.engine.plan.cards import CopyOptions
from genfunc.kernels import far
from genfunc.kernels.newton import (
    Arithmetic,
    NewtonRows,
    PowerSums,
    PowerTerm,
    RowGroups,
    RowPairs,
    Stored,
    power_sums,
)
from genfunc.kernels.poly import Exponents, Terms
from genfunc.problem import intervals
from genfunc.problem.intervals import IntSet
from genfunc.problem.types import Weighting

CodedRows = list[tuple[int, int]]
"""Some rows of a table, as (code, row)."""

CardSeries = Callable[[Terms, Exponents, int], Terms]
"""Makes a series from a card's terms, up to some exponents and a degree, as `power_sums` does."""


class CodedTable(NamedTuple, Generic[Stored]):
    """Rows, with the code of each."""

    codes: list[int]
    rows: Stored


class LastProduct(NamedTuple, Generic[Stored]):
    """The end of one path: sums of products of two tables' rows, by the kept tallies' code."""

    sign: int
    a: Stored
    b: Stored
    sums: dict[int, RowPairs]
    bits: float
    groups: RowGroups
    """For each row of `a`, the rows of the running product that add up to it."""


class NewtonLayout(NamedTuple):
    """The rows of Newton's identities for one bucket."""

    power_sums: PowerSums
    recurrence: NewtonRows
    levels: list[CodedRows]
    """The rows for each number of copies."""
    wanted: dict[int, list[int]]
    """By code, the rows that add up to each row of the bucket's table."""


class TallyCodes:
    """Each tally has a field of bits with room for the sum of two values, under a guard bit."""

    def __init__(self, tops: Exponents) -> None:
        self.width = (2 * max(tops, default=0)).bit_length()
        self.units = [1 << place * (self.width + 1) for place in range(len(tops))]

    def mask(self, places: Iterable[int]) -> int:
        """The bits of these tallies."""
        return sum([self.units[place] for place in places]) * ((1 << self.width) - 1)

    def value(self, code: int, place: int) -> int:
        """One tally's value."""
        return code >> place * (self.width + 1) & (1 << self.width) - 1


class PairCollector:
    """Gathers pairs of rows by the code of their product, saturated and cut to some spans."""

    def __init__(self, codes: TallyCodes, spans: Mapping[int, Span]) -> None:
        self.width, guard = codes.width, 1 << codes.width
        self.highs = self.guards = self.fatal = 0
        for place, span in spans.items():
            self.highs += span.high * codes.units[place]
            self.guards += guard * codes.units[place]
            self.fatal += 0 if span.saturates else guard * codes.units[place]
        self.bias = codes.mask(spans) - self.highs
        """Added to a code, this sets the guard bit of each tally that is above its span."""

    def collect(self, a: CodedRows, b: CodedRows, sums: dict[int, RowPairs]) -> None:
        """Add each pair of rows to the sum that their product belongs in."""
        bias, guards, fatal, highs, width = (
            self.bias,
            self.guards,
            self.fatal,
            self.highs,
            self.width,
        )
        for first, i in a:
            for second, j in b:
                code = first + second
                if over := (code + bias) & guards:
                    if over & fatal:
                        continue
                    code ^= (code ^ highs) & (over - (over >> width))
                if pairs := sums.get(code):
                    pairs[0].append(i)
                    pairs[1].append(j)
                else:
                    sums[code] = ([i], [j])


@lru_cache(maxsize=256)
def _card_series(
    series: CardSeries, options: CopyOptions, weighting: Weighting, highs: Exponents, copies: int
) -> list[tuple[Exponents, int, int]]:
    """The terms of a series of one card, as (copies in each zone, copies in all, coefficient)."""
    fitting = options._replace(caps=tuple(map(min, options.caps, highs)))
    terms = {each: options.weight(each, weighting, 1) for each in fitting() if any(each)}
    return [(key, sum(key), value) for key, value in series(terms, highs, copies).items()]


class BucketRun(Generic[Stored]):
    """One run of a plan. `last_products` does all but the last product of each path."""

    def __init__(self, plan: LinearPlan, arithmetic: Arithmetic[Stored]) -> None:
        self.plan, self.arithmetic, self.codes = plan, arithmetic, TallyCodes(plan.tops)
        steps = list(steps_of(plan.root))
        self.uses = Counter(step.bucket for step in steps)
        self._shared: dict[Bucket, CodedTable[Stored]] = {}
        self._done, self._total = 0, sum([int(step.work) + 1 for step in steps])
        self.one = CodedTable([0], arithmetic.integers([1]))

    def last_products(self) -> Iterator[LastProduct[Stored]]:
        """The last product of each path that has one."""
        return self._paths(self.plan.root, self.one, 1)

    def _paths(
        self, node: BucketNode | None, product: CodedTable[Stored], sign: int
    ) -> Iterator[LastProduct[Stored]]:
        while node is not None:
            if isinstance(node, Fork):
                yield from self._paths(node.ignored, product, sign)
                node, sign = node.short, -sign
                continue
            with self.reporting(node):
                bucket = self.series(node, product) if node.series else self._bucket(node.bucket)
                last = self.paired(node, product, bucket, sign)
                if not last.sums:
                    return
                if node.then is not None:
                    product = self.multiplied(last)
            if node.then is None:
                yield last
            node = node.then
            del bucket, last

    def reporting(self, step: BucketStep) -> AbstractContextManager[None]:
        """A block whose progress is that of the next step."""
        work = int(step.work) + 1
        self._done += work
        return progress.part(self._done - work, self._total, work)

    def multiplied(self, last: LastProduct[Stored]) -> CodedTable[Stored]:
        """The product as a table."""
        sums = list(last.sums.values())
        if last.a is self.one.rows:
            rows = self.arithmetic.summed(last.b, [pairs[1] for pairs in sums])
        else:
            rows = self.arithmetic.products(last.a, last.b, sums, last.bits)
        return CodedTable(list(last.sums), rows)

    def _bucket(self, bucket: Bucket) -> CodedTable[Stored]:
        """The bucket's table. One that several paths use is kept until the last of them."""
        table = self._shared.pop(bucket, None) or self._newton(bucket)
        self.uses[bucket] -= 1
        if self.uses[bucket]:
            self._shared[bucket] = table
        return table

    def _newton(self, bucket: Bucket) -> CodedTable[Stored]:
        sums, recurrence, _, wanted = self.layout(bucket)
        rows = self.arithmetic.newton(sums, recurrence, list(wanted.values()), bucket.bits)
        return CodedTable(list(wanted), rows)

    def layout(self, bucket: Bucket) -> NewtonLayout:
        """Newton's identities by the number of copies. They hold for saturating tallies too."""
        spans = dict(bucket.spans)
        collector = PairCollector(self.codes, spans)
        power_terms = self._power_sums(bucket)
        powers: dict[int, CodedRows] = {}
        for row, (copies, code) in enumerate(power_terms):
            powers.setdefault(copies, []).append((code, row))
        levels: list[CodedRows] = [[(0, 0)]]
        recurrence: list[tuple[int, RowPairs]] = []
        for n in range(1, bucket.copies + 1):
            sums: dict[int, RowPairs] = {}
            for k, terms in powers.items():
                if k <= n:
                    collector.collect(terms, levels[n - k], sums)
            levels.append([(code, row) for row, code in enumerate(sums, len(recurrence) + 1)])
            recurrence += [(n, pairs) for pairs in sums.values()]
        lows = [(place, span.low) for place, span in spans.items() if span.low]
        wanted: dict[int, list[int]] = {}
        for level in levels:
            for code, row in level:
                if not lows or all(self.codes.value(code, place) >= low for place, low in lows):
                    wanted.setdefault(code, []).append(row)
        return NewtonLayout(list(power_terms.values()), recurrence, levels, wanted)

    def _power_sums(self, bucket: Bucket) -> dict[tuple[int, int], list[PowerTerm]]:
        """The terms of the bucket's power sums, by their copies and code."""
        found: dict[tuple[int, int], list[PowerTerm]] = {}
        for index in bucket.shapes:
            shape = self.plan.shapes[index]
            for copies, size, code, coefficient in self.card_terms(shape, bucket, power_sums):
                multiple = sum(map(mul, shape.multiples, copies))
                term = PowerTerm(coefficient, multiple, shape.kinds_by_price)
                found.setdefault((size, code), []).append(term)
        return found

    def card_terms(
        self, shape: CardShape, bucket: Bucket, series: CardSeries
    ) -> Iterator[tuple[Exponents, int, int, int]]:
        """The terms of a card's series that fit: (copies by zone, in all, code, coefficient)."""
        fields = [
            (column, span.high, span.saturates, self.codes.units[place])
            for place, span in bucket.spans
            if any(column := [zone[place] for zone in shape.weights])
        ]
        exact = [(column, high) for column, high, saturates, _ in fields if not saturates]
        highs = tuple(
            min([bucket.copies, *[high // column[z] for column, high in exact if column[z]]])
            for z in range(len(shape.weights))
        )
        card = _card_series(series, shape.options, self.plan.weighting, highs, bucket.copies)
        for copies, size, coefficient in card:
            code = 0
            for column, high, saturates, unit in fields:
                value = sum(map(mul, column, copies))
                if value > high and not saturates:
                    break
                code += min(value, high) * unit
            else:
                yield copies, size, code, coefficient

    def series(self, step: BucketStep, product: CodedTable[Stored]) -> CodedTable[Stored]:
        """A bucket in one tally, summed over each run of values that the rules treat alike.

        Each run is a row, under the code of its first value. So no long row is ever made.
        """
        factors = series_of(self.plan.shapes, step.bucket, self.plan.weighting)
        assert factors is not None
        edges, unit = self.edges(step, product), self.codes.units[step.bucket.spans[0][0]]
        sums = far.sums_between(factors, edges, step.bucket.bits)
        return CodedTable([start * unit for start in edges[:-1]], self.arithmetic.integers(sums))

    def edges(self, step: BucketStep, product: CodedTable[Stored]) -> list[int]:
        """The first value of each run of a series, and then the value after the last run."""
        place, span = step.bucket.spans[0]
        if place not in step.finished:
            return list(range(span.low, span.high + 2))
        taken = {self.codes.value(code, place) for code in product.codes}
        ends = [int(end) for low, high in step.finished[place] for end in (low, high + 1)]
        return sorted(
            {min(max(end - used, span.low), span.high + 1) for end in ends for used in taken}
        )

    def paired(
        self, step: BucketStep, product: CodedTable[Stored], bucket: CodedTable[Stored], sign: int
    ) -> LastProduct[Stored]:
        """The pairs of rows of a step's product.

        For each value that the bucket gives the finished tallies, the running product's rows that
        make them legal are added up first, so that fewer products are needed.
        """
        finished, staying = self.codes.mask(step.finished), self.codes.mask(step.spans)
        ours, theirs = (_split(table.codes, finished, staying) for table in (product, bucket))
        collector = PairCollector(self.codes, step.spans)
        groups: dict[tuple[int, ...], int] = {}
        sums: dict[int, RowPairs] = {}
        for added, partners in theirs.items():
            fitting: dict[int, list[int]] = {}
            for so_far, rows in ours.items():
                if self._passes(so_far + added, step.finished):
                    for code, row in rows:
                        fitting.setdefault(code, []).append(row)
            summed = [(c, groups.setdefault(tuple(g), len(groups))) for c, g in fitting.items()]
            collector.collect(summed, partners, sums)
        rows_a = product.rows
        if product is not self.one:
            rows_a = self.arithmetic.summed(rows_a, list(groups))
        return LastProduct(sign, rows_a, bucket.rows, sums, step.bits, list(groups))

    def _passes(self, code: int, tests: dict[int, IntSet]) -> bool:
        value = self.codes.value
        return all(intervals.contains(ok, value(code, place)) for place, ok in tests.items())


def _split(codes: list[int], finished: int, staying: int) -> dict[int, CodedRows]:
    """Rows by their finished tallies, each with the code of the tallies that stay open."""
    found: dict[int, CodedRows] = {}
    for row, code in enumerate(codes):
        found.setdefault(code & finished, []).append((code & staying, row))
    return found
