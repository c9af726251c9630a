"""A linear problem in NumPy arrays: the ways to hold each card, and the sums that rules bound.

A *cell* is one class in one zone, numbered class × zones + zone. A *holding* is one way to hold one
card of a class: its copies in each zone. Caps and minimums are met by listing only the holdings
that pass them.
"""

from dataclasses import dataclass
from math import inf, lgamma, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genfunc import engine
from genfunc.errors import LimitError
from genfunc.problem import intervals
from genfunc.problem.intervals import IntSet
from genfunc.problem.linear import BoundedSum, LinearRules, linear_form
from genfunc.problem.traversal import bits
from genfunc.problem.types import Problem, Weighting, Zones
from genfunc.rules.syntax import printable

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

MAX_HOLDINGS = 2_000_000
_EXACT = 2**53
"""A float holds every whole number below this."""
_HUGE = 2**60
"""Larger numbers are cut to this on the way into floats. If one then matters, it is refused."""
_PHYSICAL = (Weighting.PHYSICAL, Weighting.ORDERED_PHYSICAL)
_SEQUENCES = (Weighting.ORDERED, Weighting.ORDERED_PHYSICAL)


class CellSum(NamedTuple):
    """Weight × copies, summed over some cells, must be in `allowed`."""

    cells: Indexes
    weights: Floats
    allowed: IntSet
    text: str

    @property
    def low(self) -> float:
        return float(self.allowed[0][0])

    @property
    def high(self) -> float:
        return float(self.allowed[-1][1])

    def bound_under(self, tilt: float) -> float:
        """The allowed value that this tilt favours least."""
        return self.low if tilt > 0 else self.high

    def dense(self, cells: int) -> Floats:
        """The weight of every cell."""
        weights = np.zeros(cells)
        weights[self.cells] = self.weights
        return weights


@dataclass(frozen=True)
class ProblemArrays:
    """The holdings are sorted by class, and every class has at least one."""

    kinds: Floats
    most: Floats
    """By class and zone, the most copies of all its cards together."""
    group: Indexes
    """Each holding's class."""
    firsts: Indexes
    """Each class's first holding."""
    copies: Indexes
    """Each holding's copies, by zone."""
    log_ways: Floats
    """The logarithm of what each holding counts for. It is 0 unless copies are told apart."""
    sums: tuple[CellSum, ...]
    """Those that some deck may fail, over the cells that can have a copy, with finite ranges."""
    log_orders: float
    """The logarithm of the orders of a deck, if sequences are counted."""

    def counted_classes(self, rule: CellSum) -> Indexes | None:
        """The classes whose copies the sum counts, if it counts each once in every zone."""
        classes = np.unique(rule.cells // self.most.shape[1])
        whole = np.count_nonzero(self.most[classes]) == len(rule.cells)
        return classes if whole and (rule.weights == 1).all() else None


def ragged(starts: Indexes, lengths: Indexes) -> Indexes:
    """The ranges with these starts and lengths, one after another.

    >>> ragged(np.array([10, 20]), np.array([2, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    shifts = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return shifts + np.arange(len(shifts))


def among(values: Floats | Indexes, allowed: IntSet) -> Flags:
    """Which of the values are in the set."""
    found = np.zeros(len(values), dtype=bool)
    for low, high in allowed:
        found |= (values >= _cut(low)) & (values <= _cut(high))
    return found


def covered_form(problem: Problem) -> LinearRules:
    """The problem's linear form. A rule that is not linear is refused."""
    form = linear_form(problem)
    if form.others:
        raise LimitError(
            f"--estimate does not cover the rule `{printable(form.others[0].text)}`. It covers "
            "caps, minimums, zones, choices, and ranges on sums such as size, count and sum, "
            "joined by `and`."
        )
    return form


def problem_arrays(problem: Problem) -> ProblemArrays | None:
    """The problem in arrays, or None if it plainly has no legal deck."""
    form, zones = covered_form(problem), len(problem.zones)
    sums = [_cell_sum(each, zones) for each in form.sums]
    if not all(each.allowed for each in sums):
        return None
    if any(each.kinds >= _EXACT for each in problem.classes):
        raise LimitError("--estimate takes at most 9 × 10^15 kinds of a card.")
    kinds = np.array([each.kinds for each in problem.classes], dtype=float)
    room = _room(sums, len(kinds) * zones).reshape(-1, zones)
    holdings = _all_holdings(problem, form, room)
    if not all(len(ways) for _, ways in holdings):
        return None
    lengths = np.array([len(ways) for _, ways in holdings], dtype=np.intp)
    group = np.repeat(np.arange(len(kinds)), lengths)
    copies = np.concatenate([np.zeros((0, zones), np.intp), *(each for each, _ in holdings)])
    log_ways = np.concatenate([np.zeros(0), *(ways for _, ways in holdings)])
    firsts = np.cumsum(lengths) - lengths
    capacity = np.maximum.reduceat(copies, firsts) * kinds[:, None]
    most = np.minimum(room, capacity)
    sums = [each for rule in sums if (each := _if_binding(rule, capacity.ravel(), most.ravel()))]
    if not all(each.allowed for each in sums):
        return None
    log_orders = _log_orders(sums, most) if problem.weighting in _SEQUENCES else 0.0
    return ProblemArrays(kinds, most, group, firsts, copies, log_ways, tuple(sums), log_orders)


def _cut(number: float) -> float:
    return number if abs(number) == inf else float(max(-_HUGE, min(number, _HUGE)))


def _cell_sum(rule: BoundedSum, zones: int) -> CellSum:
    cells = np.array([group * zones + zone for group, zone, _ in rule.weights], dtype=np.intp)
    weights = np.array([weight for _, _, weight in rule.weights], dtype=object)
    return CellSum(cells, weights.clip(-_HUGE, _HUGE).astype(float), rule.allowed, rule.text)


def _room(sums: list[CellSum], cells: int) -> Floats:
    """The most copies in each cell that the sizes and budgets leave room for."""
    room = np.full(cells, inf)
    for rule in sums:
        high = rule.allowed[-1][1]
        if high < _EXACT and (rule.weights > 0).all():
            room[rule.cells] = np.minimum(room[rule.cells], _cut(max(high, 0)) // rule.weights)
    return room


def _all_holdings(
    problem: Problem, form: LinearRules, room: Floats
) -> list[tuple[Indexes, Floats]]:
    """For each class, its holdings and the logarithm of what each counts for."""
    caps = room.copy()
    for group, limits in enumerate(form.copies):
        for zones, allowed in limits.items():
            cap = _cut(allowed[-1][1]) if allowed else 0
            for zone in bits(zones):
                caps[group, zone] = min(caps[group, zone], cap)
    if np.isinf(caps).any():
        # The engine bounds copies through rules such as `Land <= 2 * Spell`, or raises an error.
        bounds = np.array([_cut(bound) for bound in engine.copy_bounds(problem)])
        caps = np.minimum(caps, bounds[:, None])
    known: dict[object, tuple[Indexes, Floats]] = {}
    found, total = [], 0
    for cards, limits, row in zip(problem.classes, form.copies, caps.tolist(), strict=True):
        offered = cards.offered if problem.weighting in _PHYSICAL else None
        key = (offered, *row, *limits.items())
        total += len(known[key][1]) if key in known else prod(cap + 1 for cap in row)
        if total > MAX_HOLDINGS:
            raise LimitError(
                f"--estimate takes at most {MAX_HOLDINGS:,} numbers of copies, over all the cards "
                "that the rules tell apart. Give the cards lower caps."
            )
        if key not in known:
            copies = _holdings([int(cap) for cap in row], limits, offered)
            known[key] = copies, _log_ways(copies.sum(axis=1), problem.weighting, offered)
        found.append(known[key])
    return found


def _holdings(caps: list[int], limits: dict[Zones, IntSet], offered: int | None) -> Indexes:
    copies = np.indices([cap + 1 for cap in caps], dtype=np.intp).reshape(len(caps), -1).T
    for zones, allowed in limits.items():
        copies = copies[among(copies[:, bits(zones)].sum(axis=1), allowed)]
    return copies if offered is None else copies[copies.sum(axis=1) <= offered]


def _log_ways(copies: Indexes, weighting: Weighting, offered: int | None) -> Floats:
    """A binomial if copies are told apart. In sequences of alike copies, 1 / copies!."""
    if weighting is Weighting.DECKS:
        return np.zeros(len(copies))
    numbers = np.arange(copies.max(initial=0))
    steps = -np.log1p(numbers)
    if offered is not None:
        steps += np.log(_cut(offered) - numbers)
    return np.append(0.0, np.cumsum(steps))[copies]


def _if_binding(rule: CellSum, capacity: Floats, most: Floats) -> CellSum | None:
    """The sum, cut down to what decks can reach; or None if the cards' own caps keep it in range.

    `capacity` is what each cell's cards can hold, and `most` is what legal decks can.
    """
    live = capacity[rule.cells] > 0
    cells, weights = rule.cells[live], rule.weights[live]
    if np.abs(weights) @ most[cells] >= _EXACT:
        raise LimitError(
            f"The sum in `{printable(rule.text)}` can have more than 15 digits, which is past the "
            "limit of --estimate. Round its values."
        )
    extremes = weights * capacity[cells]
    low, high = int(extremes[extremes < 0].sum()), int(extremes[extremes > 0].sum())
    if intervals.covers(rule.allowed, low, high):
        return None
    return CellSum(cells, weights, intervals.clipped(rule.allowed, low, high), rule.text)


def _log_orders(sums: list[CellSum], most: Floats) -> float:
    """log(size!), where a rule fixes the size."""
    for rule in sums:
        counts_all = len(rule.cells) == np.count_nonzero(most) and (rule.weights == 1).all()
        if counts_all and rule.low == rule.high:
            return lgamma(rule.low + 1)
    raise LimitError("--estimate with --ordered needs decks of one size. Add --size N.")
