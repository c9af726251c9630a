"""How much each card is used, by reverse mode through a plan of bucket elimination with no line.

The count is linear in each bucket's table. So one pass back from the ends of the paths gives each
row its *adjoint*: the signed number of ways to complete it to a legal deck. A card is then divided
out of its bucket F. If its polynomial is f, the partial decks that hold it are F (f − 1) / f, and
its copies in them are F t f' / f. Both are sums of F shifted by some copies. Each shift is weighed
against the adjoint once, for all the cards of the bucket and all the paths that share it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import add, mul
from typing import NamedTuple

from genfunc.engine.linear.offers import offer_of, plan_without, possible_line
from genfunc.engine.linear.planner import PricedPlan
from genfunc.engine.linear.pricing import StepCost, series_of
from genfunc.engine.linear.reading import LinearReading, linear_reading
from genfunc.engine.linear.run import BucketRun, CodedRows, CodedTable, PairCollector
from genfunc.engine.linear.steps import Bucket, BucketNode, BucketStep, Fork, LinearPlan, steps_of
from genfunc.engine.run.usage import PASSES, CardUse
from genfunc.engine.strategy import Offer
from genfunc.engine.tally.network import NoDeck
from genfunc.kernels import costs, far
from genfunc.kernels.newton import IntegerRows, RowGroups, RowPairs, divided, power_sums
from genfunc.kernels.poly import Exponents, Terms
from genfunc.limits import Limits
from genfunc.problem.types import Problem

_Integers = CodedTable[list[int]]


class ReverseOffer(NamedTuple):
    """The cost of finding the use of one card of each of some classes, and that of a count."""

    groups: list[int]
    cost: Offer
    run: Callable[[], list[CardUse]]
    recount: Offer


class _OpenBucket(NamedTuple):
    """A bucket that some paths have yet to use, with its table's adjoint from those that have."""

    table: _Integers
    adjoint: list[int]
    levels: list[CodedRows]
    rows: list[int]
    """Every row of Newton's identities, also those too low for the table."""


def reverse_offer(problem: Problem, limits: Limits) -> ReverseOffer | None:
    """The offer, if the problem is linear and has a plan with no line."""
    with suppress(NoDeck, OverflowError):
        reading = linear_reading(problem)
        if reading is None or not reading.options:
            return None
        priced = plan_without(possible_line(reading), reading, limits.work)
        return priced and reversed_plan(reading, priced)
    return None


def reversed_plan(reading: LinearReading, priced: PricedPlan) -> ReverseOffer:
    """It leaves out a class whose zones were planned as separate cards, as no bucket has it all."""
    plan, count = priced.plan, offer_of(reading, priced)
    parts = Counter(group for shape in plan.shapes for group in shape.classes)
    groups = [group for group in range(len(reading.problem.classes)) if parts[group] < 2]
    work, rows = PASSES * float(count.work), dict[Bucket, float]()
    for step, cost in zip(steps_of(plan.root), priced.costs, strict=True):
        rows[step.bucket] = cost.rows
        if step.series:  # Each different factor takes up to three more series.
            factors = series_of(plan.shapes, step.bucket, plan.weighting) or {}
            work += 3 * len(factors) * step.work
    # A bucket that several paths use keeps all its rows, with their codes.
    shared = [
        rows[bucket] * (2 * costs.ROW_BYTES + bucket.bits / 8)
        for bucket, uses in Counter(step.bucket for step in steps_of(plan.root)).items()
        if uses > 1
    ]
    memory = count.memory + sum(shared) + _path_memory(plan.root, iter(priced.costs))
    total = count._replace(work=int(costs.clamp(work)), memory=int(costs.clamp(memory)))
    return ReverseOffer(groups, total, partial(_uses, reading, plan, groups), count)


def _path_memory(node: BucketNode | None, step_costs: Iterator[StepCost]) -> float:
    """The most that one path holds, since its steps keep their tables until it comes back."""
    if isinstance(node, Fork):
        return max(_path_memory(node.ignored, step_costs), _path_memory(node.short, step_costs))
    return 0 if node is None else next(step_costs).memory + _path_memory(node.then, step_costs)


def _uses(reading: LinearReading, plan: LinearPlan, groups: list[int]) -> list[CardUse]:
    run = _ReverseRun(plan)
    decks = run.count()
    shape_of = {group: at for at, shape in enumerate(plan.shapes) for group in shape.classes}
    uses = []
    for group in groups:
        at = shape_of.get(group)
        holding, copies = (0, 0) if at is None else (run.holding[at], run.copies[at])
        forced = reading.forced.get(group, 0)
        uses.append((decks, decks if forced else holding, copies + forced * decks))
    return uses


class _ReverseRun(BucketRun[list[int]]):
    """`count` goes down each path and back, and adds up `holding` and `copies` for each shape."""

    def __init__(self, plan: LinearPlan) -> None:
        super().__init__(plan, IntegerRows())
        self.holding, self.copies = [0] * len(plan.shapes), [0] * len(plan.shapes)
        self._open: dict[Bucket, _OpenBucket] = {}

    def count(self) -> int:
        """The legal decks, which are the ways to complete the product of no cards."""
        (decks,) = self._adjoint(self.plan.root, self.one, 1)
        for bucket in list(self._open):  # A path that had no deck did not reach these.
            self._divide_bucket(bucket)
        return decks

    def _adjoint(self, node: BucketNode, product: _Integers, sign: int) -> list[int]:
        """The adjoint of the running product, over the paths from this node on."""
        if isinstance(node, Fork):
            ignored = self._adjoint(node.ignored, product, sign)
            return list(map(add, ignored, self._adjoint(node.short, product, -sign)))
        with self.reporting(node):
            table = self.series(node, product) if node.series else self._opened(node.bucket)
            last = self.paired(node, product, table, sign)
        if not last.sums:
            return [0] * len(product.codes)
        if node.then is None:
            after = [sign] * len(last.sums)
        else:
            after = self._adjoint(node.then, self.multiplied(last), sign)
        own = [0] * len(table.codes) if node.series else self._open[node.bucket].adjoint
        of_groups = [0] * len(last.groups)
        for (ours, theirs), weight in zip(last.sums.values(), after, strict=True):
            _add_weighted(of_groups, ours, table.rows, theirs, weight)
            _add_weighted(own, theirs, last.a, ours, weight)
        if node.series:
            self._divide_series(node, self.edges(node, product), own)
        else:
            self.uses[node.bucket] -= 1
            if not self.uses[node.bucket]:
                self._divide_bucket(node.bucket)
        return _spread(of_groups, last.groups, len(product.codes))

    def _opened(self, bucket: Bucket) -> _Integers:
        if bucket not in self._open:
            sums, recurrence, levels, wanted = self.layout(bucket)
            every = [[row] for row in range(len(recurrence) + 1)]
            rows = self.arithmetic.newton(sums, recurrence, every, bucket.bits)
            table = CodedTable(list(wanted), self.arithmetic.summed(rows, list(wanted.values())))
            self._open[bucket] = _OpenBucket(table, [0] * len(wanted), levels, rows)
        return self._open[bucket].table

    def _divide_bucket(self, bucket: Bucket) -> None:
        """Add what the bucket's cards are used, now that its adjoint is whole."""
        terms = [
            (totals, at, (size, code), coefficient)
            for at in bucket.shapes
            for totals, series in ((self.holding, _holding_series), (self.copies, power_sums))
            for _, size, code, coefficient in self.card_terms(self.plan.shapes[at], bucket, series)
        ]
        counts = self._shifted_counts(bucket, {shift for _, _, shift, _ in terms})
        for totals, at, shift, coefficient in terms:
            totals[at] += coefficient * counts[shift]

    def _shifted_counts(
        self, bucket: Bucket, shifts: Iterable[tuple[int, int]]
    ) -> dict[tuple[int, int], int]:
        """For each (copies, code), the decks that are legal once the bucket has that much more."""
        table, adjoint, levels, rows = self._open.pop(bucket)
        weights = dict(zip(table.codes, adjoint, strict=True))
        collector = PairCollector(self.codes, dict(bucket.spans))
        ordered = sorted(shifts, reverse=True)
        counts, fitting, reached = [0] * len(ordered), list[tuple[int, int]](), 0
        for place, (size, shift) in enumerate(ordered):
            while reached + size <= bucket.copies:
                fitting += levels[reached]
                reached += 1
            sums: dict[int, RowPairs] = {}
            collector.collect([(shift, place)], fitting, sums)
            for code, (places, own) in sums.items():
                _add_weighted(counts, places, rows, own, weights.get(code, 0))
        return dict(zip(ordered, counts, strict=True))

    def _divide_series(self, step: BucketStep, edges: list[int], adjoint: list[int]) -> None:
        """The same for a series, whose rows are the runs between the edges."""
        shapes, bucket, weighting = self.plan.shapes, step.bucket, self.plan.weighting
        factors = series_of(shapes, bucket, weighting) or {}
        uses = {
            factor: [
                sum(map(mul, adjoint, sums))
                for sums in far.factor_use(factors, factor, edges, bucket.bits)
            ]
            for factor in factors
        }
        for at in bucket.shapes:
            (factor,) = series_of(shapes, bucket._replace(shapes=(at,)), weighting) or {}
            self.holding[at] += uses[factor][0]
            self.copies[at] += uses[factor][1]


def _holding_series(terms: Terms, highs: Exponents, degree: int) -> Terms:
    """(f − 1) / f, where f is 1 + `terms`."""
    return divided(terms, terms, highs, degree)


def _add_weighted(
    totals: list[int], places: Sequence[int], table: list[int], rows: Sequence[int], weight: int
) -> None:
    """Add `weight` times each of some rows to the total at its place."""
    if weight:
        for place, row in zip(places, rows, strict=True):
            totals[place] += weight * table[row]


def _spread(adjoint: list[int], groups: RowGroups, rows: int) -> list[int]:
    """The adjoint of some rows, from that of the sums of groups of them."""
    found = [0] * rows
    for group, weight in zip(groups, adjoint, strict=True):
        for row in group:
            found[row] += weight
    return found
