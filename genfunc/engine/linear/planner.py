"""Chooses the buckets, their order, and the quotas to complement. Nothing is computed here.

The open tally with the fewest values goes first: its bucket is every card still left that adds to
it, so it has few copies, and the deck's size comes last. Until its own turn, a quota saturates. At
its turn the plan forks. Where it is ignored, its cards fall to later buckets. Where it falls short,
it is a tally with a low top like any other.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import gcd, inf, log, log1p, log2
from typing import NamedTuple

from genfunc.engine.linear.pricing import Pricer, StepCost, TableSize
from genfunc.engine.linear.reading import LinearReading, LinearTally, Slot, most_of
from genfunc.engine.linear.steps import (
    Bucket,
    BucketNode,
    BucketStep,
    CardShape,
    Fork,
    LinearPlan,
    Span,
)
from genfunc.engine.plan.cards import CopyOptions
from genfunc.kernels.costs import multiset_bits
from genfunc.problem import intervals
from genfunc.problem.intervals import IntSet

MOST_STEPS = 5_000
"""A tree with more steps is given up: it has more than 11 quotas, and could not be run."""
_NO_SLOT = (-1, -1)
_DISCOUNTS = (0, 8, 16, 32, 64, 128, 256, 512)
"""The numbers d of `BucketPlanner._bits`, as multiples of 1 / the line's top."""


class PlanAbandoned(Exception):
    """The tree has too many steps, cannot be run, or is dearer than one that is planned already."""


class PricedPlan(NamedTuple):
    """A plan with its estimates."""

    plan: LinearPlan
    tallies: list[LinearTally]
    line: LinearTally | None
    costs: list[StepCost]
    """One for each of `steps_of(plan.root)`."""
    work: float
    shared: float
    """The bytes of the buckets that are kept for other paths."""


class _OpenTally(NamedTuple):
    allowed: IntSet
    top: int
    saturates: bool
    low: int = 0
    high: int = 0
    """The least and the most that the buckets so far can add."""


class _SoFar(NamedTuple):
    """The running product at some point of a path, and what is still to come."""

    shapes: tuple[int, ...]
    tallies: dict[int, _OpenTally]
    size: TableSize
    slots: tuple[float, ...]
    held: float
    """The bytes of the running products that the forks above still need."""


def best_plan(
    reading: LinearReading, line: LinearTally | None, below: float = inf, converted: bool = True
) -> PricedPlan | None:
    """The cheapest plan with this line, if one takes less work than `below`."""
    best = None
    for planner in planners(reading, line, converted):
        with suppress(PlanAbandoned):
            best = planner.plan(best.work if best else below)
    return best


def planners(
    reading: LinearReading, line: LinearTally | None, converted: bool = True
) -> Iterator["BucketPlanner"]:
    """A planner for each set of quotas that is worth complementing.

    Complementing doubles the steps that follow, which pays for a quota whose cards add to other
    tallies too. So it is tried on all quotas, on those that overlap, and on none.
    """
    tallies = [tally for tally in reading.tallies if tally is not line]
    shapes = _shapes(reading, tallies, line)
    quotas = {place for place, tally in enumerate(tallies) if _short_of(tally) and not tally.kept}
    widest = max([len(tally.weights) for tally in tallies], default=0)
    overlapping = {
        place
        for place in quotas
        for other in tallies
        if other is not tallies[place]
        and len(other.weights) < widest
        and not other.weights.keys().isdisjoint(tallies[place].weights)
    }
    for chosen in dict.fromkeys(map(frozenset, (overlapping, quotas, ()))):
        pricer = Pricer(shapes, reading.problem.weighting, line, converted)
        yield BucketPlanner(reading, tallies, line, pricer, chosen)


def _short_of(tally: LinearTally) -> IntSet:
    """The values that break a quota; none if the tally is no quota, since it has an upper bound."""
    broken = intervals.other_copies(tally.allowed)
    return broken if broken and broken[-1][1] < tally.most and tally.top == inf else ()


def _independent_parts(reading: LinearReading) -> Iterator[tuple[int, CopyOptions]]:
    """Each class with its options. A card with no limit at all is a separate card in each zone."""
    for index, options in reading.options.items():
        unlimited = options.totals == ((0, reading.copies),) and not options.limits
        if unlimited and options.offered is None:
            for zone, cap in enumerate(options.caps):
                caps = tuple([cap if other == zone else 0 for other in range(len(options.caps))])
                if cap:
                    yield index, options._replace(caps=caps)
        else:
            yield index, options


def _shapes(
    reading: LinearReading, tallies: list[LinearTally], line: LinearTally | None
) -> list[CardShape]:
    zones = range(len(reading.problem.zones))
    columns, prices = [t.weights for t in tallies], {} if line is None else line.weights
    found: dict[object, CardShape] = {}
    for index, options in _independent_parts(reading):
        slots = [(index, zone) if options.caps[zone] else _NO_SLOT for zone in zones]
        weights = tuple([tuple([column.get(slot, 0) for column in columns]) for slot in slots])
        paid = [prices.get(slot, 0) for slot in slots]
        price = gcd(*paid)
        multiples = tuple([each // price if price else 0 for each in paid])
        key = (options, weights, multiples)
        if key not in found:
            found[key] = CardShape(*key, {}, [])
        found[key].classes.append(index)
        kinds = found[key].kinds_by_price
        kinds[price] = kinds.get(price, 0) + reading.problem.classes[index].kinds
    return list(found.values())


class BucketPlanner:
    """Makes one plan, in which the quotas at the `complemented` places fork."""

    def __init__(
        self,
        reading: LinearReading,
        tallies: list[LinearTally],
        line: LinearTally | None,
        pricer: Pricer,
        complemented: frozenset[int],
    ) -> None:
        self.reading, self.tallies, self.line, self.pricer = reading, tallies, line, pricer
        self.shapes = shapes = pricer.shapes
        self.complemented, self.below, self.work = complemented, inf, 0.0
        self.costs: list[StepCost] = []
        self.discounts = [d / max(line.most, 1) for d in _DISCOUNTS] if line else [0.0]
        self.slots = [self._slots(shape) for shape in shapes]
        self.room: dict[Slot, int] = {}
        self.prices: dict[Slot, int] = {}
        self.weights: list[dict[Slot, int]] = [{} for _ in tallies]
        self.touched: list[set[int]] = [set() for _ in tallies]
        for index, shape in enumerate(shapes):
            kinds, cheapest = sum(shape.kinds_by_price.values()), min(shape.kinds_by_price)
            for zone, cap in enumerate(shape.options.caps):
                if cap:
                    self.room[index, zone] = cap * kinds
                if shape.multiples[zone]:
                    self.prices[index, zone] = shape.multiples[zone] * cheapest
                for place, weight in enumerate(shape.weights[zone]):
                    if weight:
                        self.weights[place][index, zone] = weight
                        self.touched[place].add(index)

    def plan(self, below: float = inf) -> PricedPlan:
        """The plan. Raises PlanAbandoned once its work reaches `below`."""
        self.below = below
        tallies = {}
        for place, tally in enumerate(self.tallies):
            if place in self.complemented:
                tallies[place] = _OpenTally(tally.allowed, int(tally.allowed[-1][0]), True)
            else:
                allowed = intervals.clipped(tally.allowed, 0, tally.most)
                tallies[place] = _OpenTally(allowed, int(allowed[-1][1]), False)
        shapes, nothing = tuple(range(len(self.shapes))), (0.0,) * len(self.discounts)
        root = self._node(_SoFar(shapes, tallies, TableSize(), nothing, 0.0))
        tops = tuple([tally.top for tally in tallies.values()])
        line = intervals.clipped(self.line.allowed, 0, self.line.most) if self.line else None
        plan = LinearPlan(root, self.shapes, self.reading.problem.weighting, tops, line)
        return PricedPlan(
            plan, self.tallies, self.line, self.costs, self.work, sum(self.pricer.shared.values())
        )

    def _node(self, so_far: _SoFar) -> BucketNode:
        tallies = so_far.tallies
        waiting = [place for place in tallies if not self.touched[place].isdisjoint(so_far.shapes)]
        if not waiting:
            return self._step(so_far, so_far.shapes)
        place = min(waiting, key=lambda p: (tallies[p].top, len(self.touched[p])))
        tally = tallies[place]
        if not tally.saturates:
            return self._step(so_far, tuple(i for i in so_far.shapes if i in self.touched[place]))
        others = {other: each for other, each in tallies.items() if other != place}
        short = _short_of(self.tallies[place])
        falling = tally._replace(allowed=short, top=int(short[-1][1]), saturates=False)
        held = so_far.held + self.pricer.stored(so_far.size)
        ignored = self._node(so_far._replace(tallies=others, held=held))
        return Fork(place, ignored, self._node(so_far._replace(tallies=tallies | {place: falling})))

    def _step(self, so_far: _SoFar, shapes: tuple[int, ...]) -> BucketStep:
        inside = set(shapes)
        later = tuple([index for index in so_far.shapes if index not in inside])
        slots = [slot for slot in self.room if slot[0] in inside]
        rates = {
            place: (min(weights), max(weights))
            for place in so_far.tallies
            if not self.touched[place].isdisjoint(inside)
            for weights in [[self.weights[place].get(slot, 0) for slot in slots]]
        }
        finished = {
            place: tally.allowed
            for place, tally in so_far.tallies.items()
            if self.touched[place].isdisjoint(later)
        }
        fewest, copies, spans = self._ranges(so_far, slots, rates, finished)
        own = tuple([sum([self.slots[i][d] for i in shapes]) for d in range(len(self.discounts))])
        bucket = Bucket(shapes, tuple(spans.items()), copies, self._bits(own, copies))
        tallies = {}
        for place, tally in so_far.tallies.items():
            if place not in finished or self.tallies[place].kept:
                rate, peak = rates.get(place, (0, 0))
                high = min(tally.high + peak * copies, tally.top)
                tallies[place] = tally._replace(low=min(tally.low + rate * fewest, high), high=high)
            if self.tallies[place].kept:
                finished.pop(place, None)
        remaining = {place: Span(t.low, t.top, t.saturates) for place, t in tallies.items()}
        every = tuple([a + b for a, b in zip(so_far.slots, own, strict=True)])
        in_all = min(so_far.size.copies + copies, self.reading.copies)
        bits = self._bits(every, in_all)
        before = {p: Span(t.low, t.high, t.saturates) for p, t in so_far.tallies.items()}
        after = {p: Span(t.low, t.high, t.saturates) for p, t in tallies.items()}
        cost = self.pricer.step(so_far.size, before, bucket, fewest, after, in_all, bits, not later)
        self.work += cost.work
        self.costs.append(cost._replace(memory=cost.memory + so_far.held))
        if self.work >= self.below or len(self.costs) > MOST_STEPS:
            raise PlanAbandoned
        then = self._node(_SoFar(later, tallies, cost.size, every, so_far.held)) if later else None
        return BucketStep(bucket, finished, remaining, bits, cost.series, cost.work, then)

    def _ranges(
        self,
        so_far: _SoFar,
        slots: list[Slot],
        rates: dict[int, tuple[int, int]],
        finished: dict[int, IntSet],
    ) -> tuple[int, int, dict[int, Span]]:
        """A bucket's fewest and most copies, and the values of its tallies that can be of use."""
        spans, fewest = {}, 0
        for place, (_, peak) in rates.items():
            tally = so_far.tallies[place]
            high = max(tally.top - tally.low, 0)
            low = max(int(tally.allowed[0][0]) - tally.high, 0) if place in finished else 0
            spans[place] = Span(min(low, high), high, tally.saturates)
            fewest = max(fewest, -(-low // peak))
        capacities = [
            (self.weights[p], span.high) for p, span in spans.items() if not span.saturates
        ]
        if self.line:
            capacities.append((self.prices, self.line.most))
        copies = min(most_of(dict.fromkeys(slots, 1), self.room, capacities), self.reading.copies)
        return min(fewest, int(copies)), int(copies), spans

    def _slots(self, shape: CardShape) -> tuple[float, ...]:
        """For each discount d: Σ 2^(−d × price) over the things that a copy of a shape can be."""
        each = shape.options.offered or 1
        zones = [m for m, cap in zip(shape.multiples, shape.options.caps, strict=True) if cap]
        cards = [(m * price, n * each) for m in zones for price, n in shape.kinds_by_price.items()]
        return tuple([sum([n * 2.0 ** (-d * price) for price, n in cards]) for d in self.discounts])

    def _bits(self, slots: tuple[float, ...], copies: int) -> float:
        """An upper bound on log2 of the number of partial decks with at most so many copies.

        Proof. Take any x and y up to 1, and let B be the line's top. Each partial deck that is
        counted has x^(its copies) y^(its price) >= x^copies y^B. The sum of the left side over all
        decks is at most ∏ 1 / (1 − x y^price), over the things that a copy can be, and by convexity
        that is at most (1 − x)^−W, with W = Σ y^price. Now take x = copies / (W + copies), and the
        best y = 2^−d of a few. The last two bits more than cover the rounding of these floats.
        """
        if self.line is None:
            return multiset_bits(slots[0], copies) + 2
        bounds = []
        for w, discount in zip(slots, self.discounts, strict=True):
            w = max(w, 1.0)
            chosen = copies * log2(1 + w / max(copies, 1)) + w * log1p(copies / w) / log(2)
            bounds.append(chosen + discount * self.line.most)
        return min(bounds) + 2
