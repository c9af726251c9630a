"""Chooses the tallies that need a variable in the polynomial, and the fewest exponents for each.

A tally that no deck could break needs no variable. The others are shortened where the rules cannot
tell large values apart, which is recorded as a `cycle` of (start, period). For `lands >= 20` the
exponent saturates: all values from 20 on are kept as 20, a cycle of (20, 1). For `size % 2` it
wraps, with a cycle of (0, 2). To "settle" an exponent is to reduce it by its cycle.

A variable's inputs are the cards and the child tallies that add to it. A `Share` counts some of
them. Once a polynomial holds them all, the variable is finished and can be eliminated.
"""

from collections.abc import Callable
from functools import partial
from math import inf, lcm
from operator import or_
from typing import NamedTuple

from genfunc.engine.tally.bounds import DeckBounds
from genfunc.engine.tally.network import NoDeck, Remainder, Tally, TallyFunction
from genfunc.kernels.poly import Axis
from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint

SHORT, MANY_SHORT = 10, 5
"""A variable that saturates at 1 is held as a sparse state, and not packed. So are those that
saturate by `SHORT`, if there are `MANY_SHORT` of them: then they are mostly correlated, as the
tallies of a `separate` are."""

_SATURATING = [partial(lambda top, x, y: min(x + y, top), top) for top in range(SHORT + 1)]


class Share(NamedTuple):
    """A number of a variable's inputs, and the least and the most that they add to it together."""

    inputs: int
    low: int
    high: int

    def plus(self, inputs: int, low: int, high: int) -> "Share":
        """This share with more inputs, which together add from `low` to `high`."""
        return Share(self.inputs + inputs, self.low + low, self.high + high)


NO_SHARE = Share(0, 0, 0)


class ParentLink(NamedTuple):
    """What a finished variable adds to a parent: weight × function(value), from low to high."""

    parent: "Variable"
    function: TallyFunction
    weight: int
    low: int
    high: int


class Variable:
    """A tally as a variable of the polynomial."""

    def __init__(self, tally: Tally, bounds: DeckBounds) -> None:
        self.tally, self.allowed = tally, tally.allowed
        self.low, self.high, self.losses, self.gains = map(int, bounds.reach[tally])
        self.order = (-len(tally.copies), tally.index)
        """Sizes sort first, which makes them outermost when packed."""
        self.parents: list[ParentLink] = []
        self.cycle: tuple[int, int] | None = None
        self.join: Callable[[int, int], int] | None = tally.join
        self.overflows = False
        """For a joined tally: whether its highest value, which it never leaves, is illegal."""
        self.whole = Share(int(tally.kept), 0, 0)
        """All its inputs. A breakdown's variable has one that never comes, so it stays open."""

    def axis(self, inside: Share) -> Axis:
        """The exponents that can still lead to a legal deck, once `inside` is multiplied in."""
        if self.tally.join is not None:
            return Axis(0, self.high - 1 if self.overflows else self.high, None, self.join)
        rest_low = max(self.whole.low - inside.low, self.losses)
        rest_high = min(self.whole.high - inside.high, self.gains)
        low = max(inside.low, self.losses, self.low - rest_high)
        high = min(inside.high, self.gains, self.high - rest_low)
        if low > high:
            raise NoDeck
        if self.cycle is None:
            return Axis(low, high)
        start, period = self.cycle
        if period == 1 and start:
            return Axis(min(low, start), min(high, start), self.cycle, self.join)
        return Axis(0, start + period - 1, self.cycle)


def live_tallies(bounds: DeckBounds) -> list[Tally]:
    """The tallies on which a deck's legality or row depends, parents before children."""
    tallies = bounds.network.tallies
    capacities = [t for t in tallies if t.rising and t.copies and t.allowed[-1][1] < inf]
    size = max(capacities, key=lambda t: (len(t.copies), -t.allowed[-1][1]), default=None)
    read: set[Tally] = set()
    live = []
    for tally in reversed(tallies):
        tested = tally.allowed is not intervals.EVERYTHING
        if tally.kept or tally in read or (tested and not _is_idle(tally, size, bounds)):
            live.append(tally)
            read.update([child.tally for child, _ in tally.children])
    return live


def _is_idle(tally: Tally, size: Tally | None, bounds: DeckBounds) -> bool:
    """Whether the caps and the size alone keep a tally legal, so that it needs no test."""
    if tally is size or not tally.rising or len(tally.copies) < len(tally.atoms):
        return False
    if not intervals.contains(tally.allowed, 0):
        return False
    free: Endpoint = 0  # From copies that the size does not count.
    held: Endpoint = 0  # From the others, by their caps.
    filled: Endpoint = 0  # From the others, if the heaviest filled the deck.
    for copy, weight in tally.copies:
        most = weight * bounds.caps[copy] * bounds.kinds[copy.cards]
        if size is not None and copy in size.atoms:
            held += most
            filled = max(filled, weight * size.allowed[-1][1] // size.atoms[copy])
        else:
            free += most
    return intervals.covers(tally.allowed, 0, free + min(held, filled))


def cycles_of(live: list[Tally]) -> dict[Tally, tuple[int, int]]:
    """(start, period) for each sum whose readers cannot tell all large values apart."""
    readers: dict[Tally, list[tuple[int, int] | None]] = {
        tally: [None if tally.kept or tally.join else (intervals.constant_from(tally.allowed), 1)]
        for tally in live
    }
    for tally in live:
        for child, _ in tally.children:
            readers[child.tally].append(child.function.cycle())
    cycles = {}
    for tally, found in readers.items():
        known = [cycle for cycle in found if cycle is not None]
        if len(known) == len(found) and (tally.rising or _only_wraps(tally, live)):
            cycles[tally] = max([s for s, _ in known]), lcm(*[period for _, period in known])
    return cycles


def _only_wraps(tally: Tally, live: list[Tally]) -> bool:
    """Whether only remainders read a tally, so that negative values repeat too."""
    return tally.allowed is intervals.EVERYTHING and all(
        isinstance(child.function, Remainder)
        for parent in live
        for child, _ in parent.children
        if child.tally is tally
    )


def variables_of(bounds: DeckBounds, latest: float = inf) -> dict[Tally, Variable]:
    """A variable for each live tally, linked to its parents. Every card must have a cap.

    One that would start to repeat after `latest` is left plain.
    """
    live = live_tallies(bounds)
    variables = {tally: Variable(tally, bounds) for tally in reversed(live)}
    for tally, (start, period) in cycles_of(live).items():
        variable = variables[tally]
        if start <= latest and start + period <= variable.gains - variable.losses:
            variable.cycle = (start, period)
    short = [
        v for v in variables.values() if v.cycle and v.cycle[1] == 1 and 0 < v.cycle[0] <= SHORT
    ]
    for variable in short:
        if variable.cycle == (1, 1):
            variable.join = or_
        elif variable.cycle and len(short) >= MANY_SHORT:
            variable.join = _SATURATING[variable.cycle[0]]
    for tally, parent in variables.items():
        for (child, weight), ends in zip(tally.children, bounds.child_parts(tally), strict=True):
            low, high = map(int, ends)
            variable = variables[child.tally]
            variable.parents.append(ParentLink(parent, child.function, weight, low, high))
            parent.whole = parent.whole.plus(1, low, high)
            if child.tally.join is not None and tally.rising:
                top = weight * child.function.at(variable.high)
                variable.overflows |= top > tally.allowed[-1][1]
    return variables
