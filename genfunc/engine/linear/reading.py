"""Restates a linear problem so that a deck starts at 0 in every tally, and each copy only adds.

The copies that minimums force are taken out. Under `size = 60`, weights of −3 and 2 become 0 and 5,
with 180 added to the bound. A tally that no deck can break is dropped. A *slot* is a class of cards
in one zone.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import gcd, inf
from typing import NamedTuple

from genfunc.engine.plan.cards import CopyOptions
from genfunc.engine.tally.network import NoDeck
from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint, IntSet
from genfunc.problem.linear import SumWeights, linear_form, linear_sum
from genfunc.problem.types import Problem, Weighting, Zones
from genfunc.values import Number

Slot = tuple[int, int]

MOST_TALLIES = 48
"""More tallies are slow to plan, and are better left to variable elimination."""


@dataclass(eq=False)
class LinearTally:
    """Σ weight × copies over slots. The sum that the user wrote is `offset` + `scale` × this."""

    weights: dict[Slot, int]
    allowed: IntSet
    text: str
    kept: bool = False
    """Whether the count is broken down by it."""
    offset: int = 0
    scale: int = 1
    most: int = 0
    """An upper bound on its value in the decks that pass the rules with an upper bound."""

    @property
    def top(self) -> Endpoint:
        """The largest allowed value."""
        return self.allowed[-1][1]

    def shift(self, amount: int) -> None:
        """Record that the sum has become smaller by so much."""
        self.allowed = tuple([(low - amount, high - amount) for low, high in self.allowed])
        self.offset += self.scale * amount

    def divide(self, factor: int) -> None:
        """Divide the weights by a common factor, which may be negative."""
        self.weights = {slot: weight // factor for slot, weight in self.weights.items()}
        parts: list[intervals.Interval] = []
        for low, high in self.allowed:
            ends = [(sign, end) for sign, end in ((">=", low), ("<=", high)) if abs(end) < inf]
            sides = [intervals.solutions(factor, sign, int(end)) for sign, end in ends]
            parts += intervals.intersection(intervals.EVERYTHING, *sides)
        self.allowed, self.scale = intervals.union(parts), self.scale * factor


class LinearReading(NamedTuple):
    """A problem's tallies and cards. Every card may have no copy."""

    problem: Problem
    tallies: list[LinearTally]
    options: dict[int, CopyOptions]
    """For each class that can have a copy, one card's options."""
    forced: dict[int, int]
    """For each class with a minimum, the copies of one card that were taken out."""
    copies: int
    """An upper bound on a deck's copies."""
    outputs: list[tuple[Number, Number, LinearTally]]
    """Each quantity of the breakdown, as a constant plus a factor times a tally."""


def linear_reading(problem: Problem) -> LinearReading | None:
    """The reading, or None if the problem has no such form. Raises NoDeck if the rules clash."""
    if problem.weighting not in (Weighting.DECKS, Weighting.PHYSICAL):
        return None
    form = linear_form(problem)
    if form.others:
        return None
    known = {weights: _tally(weights, allowed, text) for weights, allowed, text in form.sums}
    outputs = []
    for text, quantity in problem.by:
        if (found := linear_sum(quantity)) is None:
            return None
        constant, scale, weights = found
        tally = known.setdefault(weights, _tally(weights, intervals.EVERYTHING, text))
        tally.kept = True
        outputs.append((constant, scale, tally))
    limits = [dict(each) for each in form.copies]
    tallies = [tally for tally in known.values() if not _limits_one_card(tally, problem, limits)]
    if len(tallies) > MOST_TALLIES:
        return None
    if (cards := _options(problem, limits, tallies)) is None:
        return None
    options, forced = cards
    if not _made_rising(tallies, options):
        return None
    room = {
        (index, zone): cap if cap == inf else cap * problem.classes[index].kinds
        for index, each in options.items()
        for zone, cap in enumerate(each.caps)
        if cap
    }
    for tally in list(tallies):
        others = [(other.weights, other.top) for other in tallies if other is not tally]
        most = most_of(tally.weights, room, others)
        if min(most, tally.top) == inf:
            return None
        tally.most = int(min(most, tally.top))
        if not intervals.clipped(tally.allowed, 0, tally.most):
            raise NoDeck
        if not tally.weights or (intervals.covers(tally.allowed, 0, most) and not tally.kept):
            tallies.remove(tally)
    copies = most_of(dict.fromkeys(room, 1), room, [(t.weights, t.top) for t in tallies])
    if copies == inf:
        return None
    capped = {each: _capped(each, int(copies)) for each in set(options.values())}
    return LinearReading(
        problem,
        tallies,
        {index: capped[each] for index, each in options.items()},
        forced,
        int(copies),
        [(constant + scale * t.offset, scale * t.scale, t) for constant, scale, t in outputs],
    )


def most_of(
    gains: Mapping[Slot, int],
    room: Mapping[Slot, Endpoint],
    capacities: Iterable[tuple[Mapping[Slot, int], Endpoint]],
) -> Endpoint:
    """An upper bound on Σ gain × copies, given each slot's `room` and some (weights, top).

    The slots that share a capacity gain no more than if the best of them filled it alone. The
    capacity that holds the most slots is used first.

    >>> most_of({(0, 0): 2, (1, 0): 3}, {(0, 0): 9, (1, 0): 4}, [({(0, 0): 1}, 5)])
    22
    """
    finite = [(weights, int(top)) for weights, top in capacities if top < inf]
    left = set(gains)
    total: Endpoint = 0
    while left:
        held = [(left & weights.keys(), weights, top) for weights, top in finite]
        widest = max([len(slots) for slots, _, _ in held], default=0)
        filled, slots = min(
            (
                (max([gains[slot] * top // weights[slot] for slot in slots]), slots)
                for slots, weights, top in held
                if 0 < len(slots) == widest
            ),
            key=lambda pair: pair[0],
            default=(inf, left),
        )
        total += min(filled, sum([gains[slot] * room[slot] for slot in slots]))
        left = left - slots
    return total


def _tally(weights: SumWeights, allowed: IntSet, text: str) -> LinearTally:
    return LinearTally({(index, zone): weight for index, zone, weight in weights}, allowed, text)


def _limits_one_card(
    tally: LinearTally, problem: Problem, limits: list[dict[Zones, IntSet]]
) -> bool:
    """Whether the tally is the copies of a single card. If so, it joins that card's limits."""
    if tally.kept or not 0 < len(tally.weights) <= len(problem.zones):
        return False
    index, *others = {index for index, _ in tally.weights}
    if others or problem.classes[index].kinds > 1 or set(tally.weights.values()) != {1}:
        return False
    zones = sum([1 << zone for _, zone in tally.weights])
    allowed = intervals.intersection(limits[index].get(zones, intervals.NATURALS), tally.allowed)
    if not intervals.contains(allowed, 0) and (
        len(problem.zones) > 1 or problem.weighting is not Weighting.DECKS
    ):
        return False
    limits[index][zones] = allowed
    return True


def _options(
    problem: Problem, limits: list[dict[Zones, IntSet]], tallies: list[LinearTally]
) -> tuple[dict[int, CopyOptions], dict[int, int]] | None:
    """Each class's options, whose caps may be infinite; and the forced copies that are taken out.

    None if forced copies could be placed, or told apart, in several ways.
    """
    zones = range(len(problem.zones))
    physical = problem.weighting is Weighting.PHYSICAL
    found: dict[int, CopyOptions] = {}
    taken: dict[int, int] = {}
    known: dict[object, tuple[CopyOptions, int] | None] = {}
    for index, (cards, tests) in enumerate(zip(problem.classes, limits, strict=True)):
        offered = (cards.offered or 0) if physical else None
        key = (offered, *tests.items())
        if key not in known:
            known[key] = _card_options(tests, zones, offered)
        if (each := known[key]) is None:
            return None
        options, forced = each
        if forced:
            taken[index] = forced
            for tally in tallies:
                tally.shift(forced * cards.kinds * tally.weights.get((index, 0), 0))
        if any(options.caps):
            found[index] = options
    return found, taken


def _card_options(
    tests: dict[Zones, IntSet], zones: range, offered: int | None
) -> tuple[CopyOptions, int] | None:
    """One card's options, and the copies of it that are forced."""
    everywhere = (1 << len(zones)) - 1
    totals = intervals.clipped(tests[everywhere], 0, inf if offered is None else offered)
    if not (totals and all(tests.values())):
        raise NoDeck
    forced = int(max(allowed[0][0] for allowed in tests.values()))
    if forced and (len(zones) > 1 or offered is not None):
        return None
    totals = tuple([(low - forced, high - forced) for low, high in totals])
    some = tuple(sorted(item for item in tests.items() if item[0] != everywhere))
    caps = [min([totals[-1][1], *[ok[-1][1] for zs, ok in some if zs >> z & 1]]) for z in zones]
    return CopyOptions(tuple(caps), totals, some, offered), forced  # type: ignore[arg-type]


def _capped(options: CopyOptions, copies: int) -> CopyOptions:
    caps = tuple([min(cap, copies) for cap in options.caps])
    totals = intervals.clipped(options.totals, 0, min(sum(caps), copies))
    return options._replace(caps=caps, totals=totals)


def _made_rising(tallies: list[LinearTally], options: dict[int, CopyOptions]) -> bool:
    """Make the weights small and positive, if that can be done, and drop cards that never fit."""
    fixed: list[LinearTally] = []
    for tally in sorted(tallies, key=lambda t: (set(t.weights.values()) != {1}, len(t.weights))):
        _drop_closed(tally, options)
        if not tally.allowed:
            raise NoDeck
        signs = {weight > 0 for weight in tally.weights.values()}
        if signs == {False} or (False in signs and tally.top == inf):
            tally.divide(-1)
        for count in fixed:
            if least := min([tally.weights.get(slot, 0) for slot in count.weights]):
                moved = {slot: tally.weights.get(slot, 0) - least for slot in count.weights}
                tally.weights = {slot: w for slot, w in (tally.weights | moved).items() if w}
                tally.shift(least * int(count.top))
        if min(tally.weights.values(), default=1) < 0:
            return False
        if (common := gcd(*tally.weights.values())) > 1:
            tally.divide(common)
        tally.allowed = intervals.clipped(tally.allowed, 0, inf)
        if not tally.allowed:
            raise NoDeck
        if tally.allowed[0][0] == tally.top and set(tally.weights.values()) == {1}:
            fixed.append(tally)
    for tally in tallies:
        top = tally.top
        for index, zone in [slot for slot, weight in tally.weights.items() if weight > top]:
            if index in options:
                caps = options[index].caps
                options[index] = options[index]._replace(caps=(*caps[:zone], 0, *caps[zone + 1 :]))
                if not any(options[index].caps):
                    del options[index]
    for tally in tallies:
        _drop_closed(tally, options)
    return True


def _drop_closed(tally: LinearTally, options: dict[int, CopyOptions]) -> None:
    tally.weights = {
        (index, zone): weight
        for (index, zone), weight in tally.weights.items()
        if index in options and options[index].caps[zone]
    }
