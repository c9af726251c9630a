"""Estimates the work and the memory of each step of bucket elimination.

A table has a row for each combination of values of its tallies. Its rows of n copies are at most
the box that n copies can span, without the tallies that follow from others, and at most the ways to
share n copies among its *directions*: the different things that one copy can add.
"""

from itertools import accumulate
from math import comb, inf, prod
from typing import NamedTuple

from genfunc.engine.linear.reading import LinearTally
from genfunc.engine.linear.steps import Bucket, CardShape, Span
from genfunc.kernels import costs, far, primes
from genfunc.kernels.layouts import echelon
from genfunc.kernels.poly import Exponents, picker
from genfunc.problem import intervals
from genfunc.problem.types import Weighting

_SAMPLES = 128
"""Of more numbers of copies than this, evenly spaced ones stand for the rest."""


class TableSize(NamedTuple):
    """Upper bounds on a running product. The default is the product of no cards."""

    rows: float = 1.0
    bits: float = 0.0
    fewest: int = 0
    copies: int = 0
    directions: frozenset[Exponents] = frozenset()


class StepCost(NamedTuple):
    """A step's work, its peak bytes, its bucket's rows, and the size of its result."""

    work: float
    memory: float
    rows: float
    size: TableSize
    series: bool = False


class _Counts(NamedTuple):
    """What one operation handles: rows that it reads and makes, and products of two rows."""

    read: float
    made: float
    pairs: float
    bits: float


def series_of(
    shapes: list[CardShape], bucket: Bucket, weighting: Weighting
) -> dict[far.Geometric, int] | None:
    """The bucket as a product of geometric sums in its one tally, or None if it is not one."""
    if len(bucket.spans) != 1 or bucket.spans[0][1].saturates:
        return None
    place = bucket.spans[0][0]
    found: dict[far.Geometric, int] = {}
    for options, weights, _, kinds_by_price, _ in map(shapes.__getitem__, bucket.shapes):
        step, *others = [w[place] for w, cap in zip(weights, options.caps, strict=True) if cap]
        if others or not step or options.limits or len(options.totals) > 1:
            return None
        cap, kinds = int(options.totals[0][1]), kinds_by_price[0]
        if weighting is Weighting.PHYSICAL and options.offered is not None:
            if cap < min(options.offered, bucket.copies):
                return None
            cap, kinds = 1, kinds * options.offered
        factor = far.Geometric(step, cap + 1)
        found[factor] = found.get(factor, 0) + kinds
    return found


def _levels(directions: frozenset[Exponents], spans: dict[int, Span], copies: range) -> list[float]:
    """For each number of copies, an upper bound on the rows that have so many."""
    steps = list(set(map(picker(list(spans)), directions))) or [(0,) * len(spans)]
    ranges = list(spans.values())
    exact = sorted(
        (place for place, span in enumerate(ranges) if not span.saturates),
        key=lambda place: ranges[place].high,
    )
    free = {place for place, span in enumerate(ranges) if span.saturates}
    changes = {tuple([step[place] - steps[0][place] for place in exact]) for step in steps}
    free.update(exact[at] for at, _ in echelon(list(map(list, changes)), range(len(exact))))
    rates = [(min(column), max(column)) for column in zip(*steps, strict=True)]
    varying = [(*rates[place], ranges[place].high) for place in free]
    last = min([ranges[p].high // rates[p][0] for p in exact if rates[p][0]], default=copies.stop)
    return [
        costs.clamp(
            min(
                prod([min(n * peak, top) - min(n * rate, top) + 1 for rate, peak, top in varying]),
                comb(n + len(steps) - 1, n) if min(n, len(steps)) < 16 else inf,
            )
        )
        if n <= last
        else 0.0
        for n in copies
    ]


def _sampled(first: int, last: int) -> range:
    return range(first, last + 1, (last - first) // _SAMPLES + 1)


def _box(spans: dict[int, Span]) -> float:
    return costs.clamp(prod([max(span.high - span.low + 1, 1) for span in spans.values()]))


class Pricer:
    """Prices the steps of one plan."""

    def __init__(
        self,
        shapes: list[CardShape],
        weighting: Weighting,
        line: LinearTally | None,
        converted: bool,
    ) -> None:
        self.shapes, self.weighting = shapes, weighting
        self.length = None if line is None else line.most + 1
        self.by_line = line is not None and line.kept
        self.converted = converted
        """Whether every coefficient of a breakdown by the line becomes an integer."""
        self.directions = [
            {w for w, cap in zip(shape.weights, shape.options.caps, strict=True) if cap}
            for shape in shapes
        ]
        self.known: set[Bucket] = set()
        self.shared: dict[Bucket, float] = {}
        """The bytes of each bucket that several paths use."""

    def stored(self, size: TableSize) -> float:
        """The bytes of a table."""
        if self.length is None:
            return size.rows * (costs.ROW_BYTES + size.bits / 8)
        return size.rows * (costs.ROW_BYTES + 4 * self.length * (size.bits / 11 + 2))

    def step(
        self,
        product: TableSize,
        before: dict[int, Span],
        bucket: Bucket,
        fewest: int,
        after: dict[int, Span],
        copies: int,
        bits: float,
        last: bool,
    ) -> StepCost:
        """The cost of multiplying a bucket, of at least `fewest` copies, into a running product.

        `before` and `after` are the values of the open tallies, and `copies` and `bits` bound the
        result.
        """
        spans = dict(bucket.spans)
        own = frozenset().union(*[self.directions[index] for index in bucket.shapes])
        rows = min(product.rows, _box(before))
        directions, in_all = product.directions | own, min(product.fewest + fewest, copies)
        if self.length is None and (last or after.keys().isdisjoint(spans)):
            factors = series_of(self.shapes, bucket, self.weighting)
            if factors is not None:
                size = TableSize(rows, bits, in_all, copies, directions)
                return self._series(factors, bucket, product, after, size)
        sample = _sampled(0, bucket.copies)
        levels = [sample.step * each for each in _levels(own, spans, sample)]
        wanted = min(sum(levels[fewest // sample.step :]), _box(spans))
        sample = _sampled(in_all, copies)
        made = min(
            sample.step * sum(_levels(directions, after, sample)), _box(after), rows * wanted
        )
        size = TableSize(made, bits, in_all, copies, directions)
        newton = self._newton(bucket, own, levels, wanted)
        if bucket in self.known:
            newton = newton._replace(work=0)
            self.shared[bucket] = self.stored(TableSize(wanted, bucket.bits))
        self.known.add(bucket)
        # The product's rows are summed over the finished tallies, for each value in the bucket.
        staying = min(rows, _box({p: span for p, span in before.items() if p in after}))
        values = min(wanted, _box({p: span for p, span in spans.items() if p not in after}))
        sums = min(staying * values, 2 * rows) if staying < rows else rows
        counts = _Counts(sums + wanted, made, staying * wanted, bits)
        if self.length is None:
            joining = self._integer_cost(counts._replace(read=rows * values))
        elif last and not self.by_line:
            joining = self._totals_cost(counts)
        elif product.copies or last:
            joining = self._products_cost(counts, made if last and self.converted else 0)
        else:
            joining = costs.Cost(0, self.stored(size))
        held = self.stored(product._replace(rows=product.rows + sums))
        held += self.stored(TableSize(wanted, bucket.bits))
        memory = held + max(newton.memory, joining.memory)
        return StepCost(newton.work + joining.work, memory, sum(levels), size)

    def _series(
        self,
        factors: dict[far.Geometric, int],
        bucket: Bucket,
        product: TableSize,
        after: dict[int, Span],
        size: TableSize,
    ) -> StepCost:
        """`size` is that of the result, but with the rows of the running product."""
        rows, bits = size.rows, size.bits
        place, span = bucket.spans[0]
        ends = 2 * min(rows * _box({p: s for p, s in after.items() if p == place}), span.high + 1)
        cost = far.cheapest(factors, span.high, ends, bucket.bits).cost
        made = min(_box(after), rows * ends)
        pairs = self._integer_cost(_Counts(rows, made, max(rows, made), bits))
        memory = cost.memory + pairs.memory + self.stored(product)
        return StepCost(cost.work + pairs.work, memory, ends, size._replace(rows=made), series=True)

    def _newton(
        self, bucket: Bucket, directions: frozenset[Exponents], levels: list[float], wanted: float
    ) -> costs.Cost:
        spans, sample = dict(bucket.spans), _sampled(0, bucket.copies)
        zoned = any(len(self.directions[index]) > 1 for index in bucket.shapes)
        if zoned:
            powers = levels
        else:
            # A direction has one power sum for each number of copies that the tallies allow.
            exact = [(place, span.high) for place, span in spans.items() if not span.saturates]
            alike = set(map(picker(list(spans)), directions))
            reach = [bucket.copies] if len(alike) == 1 else []
            reach = reach or [
                min([high // step[p] for p, high in exact if step[p]], default=bucket.copies)
                for step in directions
            ]
            share = len(alike) / len(reach) if reach else 0
            powers = [sample.step * share * sum([n <= most for most in reach]) for n in sample]
        below = list(accumulate(levels))
        pairs = sum([count * below[-1 - k] for k, count in enumerate(powers) if k])
        pairs = max(pairs, below[-1]) if sample.step == 1 else pairs + powers[0] * below[-1]
        terms = sum(powers) * len(bucket.shapes) / max(len(directions), 1)
        counts = _Counts(sum(powers), below[-1], pairs, bucket.bits)
        options = {self.shapes[index].options for index in bucket.shapes}
        cut = [o._replace(totals=intervals.clipped(o.totals, 0, bucket.copies)) for o in options]
        listing = sum([costs.clamp(each.number()) for each in cut]) * (3 + 8 * zoned)
        if self.length is None:
            cost = self._integer_cost(counts)
        else:
            cost = self._modular_newton(counts, wanted, bucket, zoned)
        return cost._replace(work=cost.work + listing + terms * costs.POWER_TERM)

    def _integer_cost(self, counts: _Counts) -> costs.Cost:
        each = costs.ROW_PAIR + costs.product_work(counts.bits / 2, counts.bits / 2) / 2
        work = costs.BUCKET + counts.pairs * each + (counts.read + counts.made) * costs.ROW
        rows = (counts.read + counts.made) * (4 * costs.ROW_BYTES + counts.bits / 8)
        return costs.Cost(work, counts.pairs * costs.PAIR_BYTES + rows)

    def _modular_newton(
        self, counts: _Counts, wanted: float, bucket: Bucket, zoned: bool
    ) -> costs.Cost:
        assert self.length is not None
        length, terms = self.length, int(min(2 * counts.pairs / counts.made, counts.read)) + 1
        largest = smallest = primes.largest_for_pairs(length, int(counts.read) + 1)
        if not zoned:
            cards = [self.shapes[index].kinds_by_price.values() for index in bucket.shapes]
            norm = sum([sum([float(n) ** 2 for n in kinds]) ** 0.5 for kinds in cards])
            degrees = min(bucket.copies, terms)
            largest = max(primes.largest_for_fixed(length, terms, 2 * norm * degrees), smallest)
        count = primes.prime_count(counts.bits, largest)
        if count is None or smallest <= 2 * bucket.copies or smallest < 1000:
            return costs.Cost(inf, inf)
        blocked = not zoned and costs.in_blocks(counts.made, counts.pairs)
        spectra = counts.made + (counts.read if zoned else 0)
        batch = min(costs.primes_at_once(spectra, length, blocked), count)
        pairs = counts.pairs
        if blocked:
            pairs = counts.made * 6 + pairs * costs.BLOCKED_PAIR
        transforms = 2 * counts.made + (3 * counts.read if zoned else 0)
        work = costs.modular_work(length, count, batch, transforms, pairs)
        shared = 0 if zoned else counts.read * (3 if blocked else 2)
        memory = costs.spectrum_bytes(length) * ((spectra + costs.BUFFERS) * batch + shared)
        return costs.Cost(work + counts.pairs * costs.ROW_PAIR, memory + self._lists(counts))

    def _products_cost(self, counts: _Counts, converted: float) -> costs.Cost:
        """`converted` rows are the answer, and every coefficient of them becomes an integer."""
        assert self.length is not None
        length = self.length
        most = int(min(4 * counts.pairs / max(counts.made, 1), counts.pairs)) + 1
        count = primes.prime_count(counts.bits, primes.largest_for_pairs(length, most))
        if count is None or primes.largest_for_pairs(length, int(counts.read)) < 1000:
            return costs.Cost(inf, inf)
        batch = min(costs.primes_at_once(counts.read, length), count)
        work = costs.modular_work(length, count, batch, counts.read + counts.made, counts.pairs)
        work += counts.read * costs.extension_work(length, count) + counts.pairs * costs.ROW_PAIR
        memory = costs.spectrum_bytes(length) * (counts.read + costs.BUFFERS) * batch
        memory += (4 * (counts.read + counts.made) + 32) * count * length
        work += converted * length * (4 + count / 20)
        memory += converted * costs.stored(length, 3 * counts.bits, 8)
        return costs.Cost(work, memory + self._lists(counts))

    def _totals_cost(self, counts: _Counts) -> costs.Cost:
        assert self.length is not None
        count = primes.prime_count(counts.bits, primes.largest_for_dot(self.length))
        if count is None:
            return costs.Cost(inf, inf)
        dots = min(counts.pairs, counts.read * counts.made)
        work = (1.5 * counts.read + dots / 4) * costs.extension_work(self.length, count)
        memory = (4 * counts.read + 64) * count * self.length
        return costs.Cost(work + costs.BUCKET, memory + self._lists(counts))

    def _lists(self, counts: _Counts) -> float:
        return counts.pairs * costs.PAIR_BYTES + counts.made * 4 * costs.ROW_BYTES
