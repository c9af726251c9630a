"""The offer of bucket elimination, and the table of counts by price that other questions reuse."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from genfunc import workers
from genfunc.engine.linear.planner import PricedPlan, best_plan
from genfunc.engine.linear.reading import LinearReading, LinearTally, linear_reading
from genfunc.engine.linear.run import BucketRun, TallyCodes
from genfunc.engine.linear.steps import BucketNode, Fork, LinearPlan, steps_of
from genfunc.engine.strategy import (
    NO_DECKS,
    CountsByKey,
    Offer,
    PlanStep,
    admitted,
    blaming,
)
from genfunc.engine.tally.network import NoDeck
from genfunc.kernels import costs
from genfunc.kernels.newton import Arithmetic, IntegerRows
from genfunc.limits import Limits
from genfunc.problem import intervals
from genfunc.problem.types import Problem
from genfunc.values import Number, whole

if TYPE_CHECKING:
    from genfunc.kernels.residues import Residues
    from genfunc.kernels.transforms import ModularRows

SHORTEST_LINE, LONGEST_LINE = 32, 10**7
"""The tops between which the longest tally is tried as the line."""
FEW_PRICES = 64
"""With more different weights in the line than this, a plan without a line is not tried."""
OWN_BYTES, CLASS_BYTES, STEP_BYTES = 4_000_000, 1_500, 4_000
"""What importing this package, reading a class, and planning a step, leave in memory."""


def offer(problem: Problem, limits: Limits) -> Offer | None:
    """This strategy's offer, if every rule and every quantity of the breakdown is linear."""
    try:
        # Bounds mix integers with ±inf, and estimates are floats: neither goes past 10^308.
        with suppress(OverflowError):
            reading = linear_reading(problem)
            return reading and _best_offer(reading, limits.work)
    except NoDeck:
        return NO_DECKS
    return None


def possible_line(reading: LinearReading) -> LinearTally | None:
    """The longest tally, if it is worth trying as the line."""
    bounded = [t for t in reading.tallies if t.top < inf or t.kept]
    line = max(bounded, key=lambda tally: tally.most, default=None)
    return line if line is not None and SHORTEST_LINE <= line.most <= LONGEST_LINE else None


def plan_without(
    line: LinearTally | None, reading: LinearReading, below: float
) -> PricedPlan | None:
    """The best plan in which that tally is like any other, unless it has too many prices."""
    if line is not None and len(set(line.weights.values())) > FEW_PRICES:
        return None
    return best_plan(reading, None, below)


def _best_offer(reading: LinearReading, below: float) -> Offer | None:
    line = possible_line(reading)
    best = plan_without(line, reading, below)
    if line is not None and (best is None or best.work > costs.NUMPY_IMPORT):
        best = best_plan(reading, line, best.work - costs.NUMPY_IMPORT if best else below) or best
    return best and offer_of(reading, best)


def offer_of(reading: LinearReading, priced: PricedPlan) -> Offer:
    """The offer to count by this plan."""
    base: float = OWN_BYTES + CLASS_BYTES * len(reading.options) + STEP_BYTES * len(priced.costs)
    base += priced.shared + (costs.NUMPY_BYTES if priced.line else 0)
    largest = max(priced.costs, key=lambda cost: cost.size.bits).size
    work = priced.work + costs.writing_work(largest.bits)
    tallies = sorted(reading.tallies, key=lambda tally: -tally.most)
    imports = costs.NUMPY_IMPORT if priced.line else 0
    return Offer(
        work=int(costs.clamp(work)) + imports,
        imports=imports,
        memory=int(costs.clamp(base + 8 * largest.bits + max(c.memory for c in priced.costs))),
        steps=lambda: _steps(priced, base),
        run=lambda: _counts(reading, priced),
        cause=lambda _: blaming([tally.text for tally in tallies]),
    )


def _steps(priced: PricedPlan, base: float) -> tuple[PlanStep, ...]:
    names = [tally.text for tally in priced.tallies]
    line = (priced.line.text,) if priced.line else ()
    length = priced.line.most + 1 if priced.line else 1
    texts: list[str] = []

    def describe(node: BucketNode | None, source: int, terms: list[str]) -> None:
        if isinstance(node, Fork):
            describe(node.ignored, source, [*terms, f"{names[node.place]} ignored"])
            describe(node.short, source, [*terms, f"{names[node.place]} failing, subtracted"])
        elif node is not None:
            shapes = [priced.plan.shapes[index] for index in node.bucket.shapes]
            kinds = sum([sum(shape.kinds_by_price.values()) for shape in shapes])
            method = "as a series" if node.series else "by Newton's identities"
            text = f"{kinds:,} cards {method}" + (" modulo primes" if line else "")
            text = f"step {source} × {text}" if source else text
            if node.finished:
                text += ", folding " + "; ".join(names[place] for place in node.finished)
            texts.append(f"with {'; '.join(terms)}: {text}" if terms else text)
            describe(node.then, len(texts), [])

    describe(priced.plan.root, 0, [])
    return tuple(
        PlanStep(
            text,
            (*[names[place] for place, _ in step.bucket.spans], *line),
            int(costs.clamp(cost.rows * length)),
            int(costs.clamp(base + cost.memory)),
        )
        for text, step, cost in zip(texts, steps_of(priced.plan.root), priced.costs, strict=True)
    )


def _counts(reading: LinearReading, priced: PricedPlan) -> CountsByKey:
    plan, line = priced.plan, priced.line
    found: dict[tuple[int, int], int] = {}
    if line is not None and line.kept:
        prices = intervals.members(plan.line or ())
        for sign, codes, rows in _rows_by_line(plan):
            for row, code in enumerate(codes):
                for price, count in zip(prices, rows.integers(row, prices), strict=True):
                    found[code, price] = found.get((code, price), 0) + sign * count
    else:
        terms = _parts(priced)
        parts = workers.spread(partial(_totals, plan), [node for _, node in terms])
        for (sign, _), totals in zip(terms, parts, strict=True):
            for code, count in totals.items():
                found[code, 0] = found.get((code, 0), 0) + sign * count
    counts = {}
    for (code, price), count in found.items():
        if count and (key := _key(reading, priced, code, price)) is not None:
            counts[key] = count
    return dict(sorted(counts.items()))


def _parts(priced: PricedPlan) -> list[tuple[int, BucketNode]]:
    """The signed trees for the workers. If there is only one, they share its primes instead."""
    root, crew = priced.plan.root, workers.available()
    if crew == 1 or priced.work < costs.PART_WORK:
        return [(1, root)]
    terms = _terms(root, priced.work / (4 * crew))
    if priced.line is not None and max(_work(tree) for _, tree in terms) > priced.work / crew:
        return [(1, root)]
    return sorted(terms, key=lambda term: -_work(term[1]))


def _work(node: BucketNode) -> float:
    return sum([step.work for step in steps_of(node)])


def _terms(node: BucketNode, most_work: float) -> list[tuple[int, BucketNode]]:
    """Signed trees that add up to this one, each within `most_work` or else a single path."""
    if _work(node) <= most_work:
        return [(1, node)]
    if isinstance(node, Fork):
        short = [(-sign, tree) for sign, tree in _terms(node.short, most_work)]
        return short + _terms(node.ignored, most_work)
    if node.then is None:
        return [(1, node)]
    return [(sign, node._replace(then=tree)) for sign, tree in _terms(node.then, most_work)]


def _modular_rows(line: intervals.IntSet) -> "ModularRows":
    from genfunc.kernels.transforms import ModularRows

    return ModularRows(int(line[-1][1]) + 1, [(int(low), int(high)) for low, high in line])


def _totals(plan: LinearPlan, root: BucketNode) -> dict[int, int]:
    """The counts of a tree, by the code of the kept tallies."""
    arithmetic: Arithmetic[Any] = _modular_rows(plan.line) if plan.line else IntegerRows()
    counts: dict[int, int] = {}
    run = BucketRun(plan._replace(root=root), arithmetic)
    for sign, a, b, sums, bits, _ in run.last_products():
        for code, total in zip(sums, arithmetic.totals(a, b, [*sums.values()], bits), strict=True):
            counts[code] = counts.get(code, 0) + sign * total
        del a, b
    return counts


def _rows_by_line(plan: LinearPlan) -> Iterator[tuple[int, list[int], "Residues"]]:
    """For each path: its sign, the codes of the kept tallies, and a polynomial for each."""
    run = BucketRun(plan, _modular_rows(plan.line or ()))
    for last in run.last_products():
        yield last.sign, *run.multiplied(last)


def _key(
    reading: LinearReading, priced: PricedPlan, code: int, price: int
) -> tuple[Number, ...] | None:
    """The values of the breakdown's quantities, or None if the rules do not allow them."""
    codes = TallyCodes(priced.plan.tops)
    values = {t: codes.value(code, place) for place, t in enumerate(priced.tallies) if t.kept}
    if not all(intervals.contains(tally.allowed, value) for tally, value in values.items()):
        return None
    if priced.line:
        values[priced.line] = price
    return tuple([whole(start + scale * values.get(t, 0)) for start, scale, t in reading.outputs])


class BudgetTable:
    """A breakdown whose last quantity is a price, kept as residues until a count is asked for."""

    def __init__(self, reading: LinearReading | None, priced: PricedPlan | None) -> None:
        self._rows: dict[tuple[Number, ...], list[tuple[int, Residues, int]]] = {}
        if reading is None or priced is None:
            return
        self._start, self._scale, _ = reading.outputs[-1]
        self._allowed = priced.plan.line or ()
        for sign, codes, rows in _rows_by_line(priced.plan):
            sums = rows.accumulated()
            for row, code in enumerate(codes):
                if (key := _key(reading, priced, code, 0)) is not None:
                    self._rows.setdefault(key[:-1], []).append((sign, sums, row))

    @property
    def keys(self) -> list[tuple[Number, ...]]:
        """The values of the other quantities. Some may have no deck."""
        return sorted(self._rows)

    def at_most(self, key: tuple[Number, ...], bounds: Sequence[Number]) -> list[int]:
        """The legal decks with this key whose price is at most each of the bounds."""
        counts = [0] * len(bounds)
        if key not in self._rows:
            return counts
        tops = [(bound - self._start) // self._scale for bound in bounds]
        for low, high in self._allowed:
            reached = [at for at, top in enumerate(tops) if top >= low]
            places = [int(min(tops[at], high)) for at in reached]
            for sign, sums, row in self._rows[key]:
                below = sums.integers(row, [int(low) - 1])[0] if low else 0
                for at, count in zip(reached, sums.integers(row, places), strict=True):
                    counts[at] += sign * (count - below)
        return counts


def _budget_plan(problem: Problem) -> tuple[LinearReading, PricedPlan] | None:
    with suppress(OverflowError):
        reading = linear_reading(problem)
        if reading is None or not reading.outputs:
            return None
        _, scale, line = reading.outputs[-1]
        apart = all(tally is not line for _, _, tally in reading.outputs[:-1])
        if apart and scale > 0 and line in reading.tallies and line.most <= LONGEST_LINE:
            priced = best_plan(reading, line, converted=False)
            return priced and (reading, priced)
    return None


def budget_offer(problem: Problem, limits: Limits) -> Offer | None:
    """The work and the memory of `budget_table`, or None if there can be no such table."""
    try:
        found = _budget_plan(problem)
    except NoDeck:
        return NO_DECKS
    return found and offer_of(*found)


def budget_table(problem: Problem, limits: Limits) -> BudgetTable | None:
    """The table of a linear problem whose breakdown ends with a price; otherwise None."""
    try:
        found = _budget_plan(problem)
    except NoDeck:
        return BudgetTable(None, None)
    if found is None:
        return None
    admitted(offer_of(*found), limits)
    return BudgetTable(*found)
