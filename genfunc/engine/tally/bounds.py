"""Interval propagation: bounds on copies and tallies that hold in every legal deck.

Ranges pass up from the cards to the tallies, and the allowed values pass back down, until little
changes. Under `sum(price) <= 20`, a card of price 6 gets a cap of 3 copies, which in turn bounds
the size. If a card still has no cap, each branch of an `or` is assumed in turn.

The planner uses the bounds to keep polynomials short. The rules themselves are still tested, so a
loose bound costs time and never gives a wrong answer.
"""

from collections.abc import Mapping, Sequence
from copy import copy as copy_of
from itertools import accumulate
from math import inf
from typing import NamedTuple

from genfunc.engine.tally.network import Copy, Junction, Network, NoDeck, Tally, TallyTest
from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint, Interval, IntSet
from genfunc.problem.traversal import bits

PASSES = 3
"""The most passes that only tighten finite bounds. Those that make a bound finite are free."""
CASES = 2_000
"""Branches of `or`s that are tried in search of a finite bound."""


class Reach(NamedTuple):
    """A tally in legal decks: its value, and the sums of its negative and its positive terms."""

    low: Endpoint
    high: Endpoint
    losses: Endpoint
    gains: Endpoint


class Capacity(NamedTuple):
    """A tally with no negative term and a largest value: a size or a budget."""

    tally: Tally
    room: int


class DeckBounds:
    """What is known so far of every legal deck: each card's cap, and each tally's `reach`."""

    def __init__(self, network: Network) -> None:
        self.network = network
        zones = range(len(network.problem.zones))
        self.kinds = [cards.kinds for cards in network.problem.classes]
        self.caps: dict[Copy, Endpoint] = {}
        """The most copies of one card."""
        for cards, limits in enumerate(network.passing):
            if not all(limits.values()):
                raise NoDeck
            for zone in zones:
                ends = [values[-1][1] for zs, values in limits.items() if zs >> zone & 1]
                self.caps[Copy(cards, zone)] = min(ends)
        self.totals = {copy: cap * self.kinds[copy.cards] for copy, cap in self.caps.items()}
        """The most copies of a whole class."""
        self.wanted = {tally: tally.allowed for tally in network.tallies}
        self.reach: dict[Tally, Reach] = {}
        self._holders: list[dict[Copy, Capacity]] = []
        self._progress = self._breakthrough = False
        self._cases = [CASES]
        """The branches that may still be tried. It is a list so that forks share it."""

    def tighten(self) -> None:
        """Propagate until little changes. Raises NoDeck if some tally has no value left."""
        self._propagate()
        while self.unbounded() and self._split(self.network.alternatives):
            self._propagate()

    def unbounded(self) -> list[int]:
        """The classes with no limit on their copies."""
        return list({copy.cards: None for copy, cap in self.caps.items() if cap == inf})

    def capped(self, ceiling: int, higher: Mapping[Copy, int] | None = None) -> "DeckBounds":
        """The bounds if each card with no cap had `ceiling`, or its entry in `higher`, as one."""
        case = self._fork()
        for copy, cap in self.caps.items():
            if cap == inf:
                limit = (higher or {}).get(copy, ceiling)
                case._limit(copy, limit, limit * self.kinds[copy.cards])
        case._propagate()
        return case

    def most(self, gains: list[tuple[Copy, int]]) -> Endpoint:
        """An upper bound on Σ gain × copies, where each gain is positive.

        Copies that share a capacity gain no more than if the best of them filled it alone.
        """
        best: Endpoint = sum([gain * self.totals[copy] for copy, gain in gains])
        for holders in self._holders if len(gains) > 1 else ():
            free: Endpoint = 0
            shares: dict[Capacity, tuple[Endpoint, int]] = {}
            for copy, gain in gains:
                holder, alone = holders.get(copy), gain * self.totals[copy]
                if holder is None:
                    free += alone
                else:
                    total, filled = shares.get(holder, (0, 0))
                    share = gain * holder.room // holder.tally.atoms[copy]
                    shares[holder] = (total + alone, max(filled, share))
            best = min(best, free + sum(map(min, shares.values())))
        return best

    def _propagate(self) -> None:
        tallies, passes = self.network.tallies, 0
        for tally in tallies:
            wanted = self.wanted[tally]
            if tally.rising and wanted and wanted[-1][1] < inf:
                self._limit_cards(tally, wanted[-1][1], inf)
        simple = all(t.rising and not t.children and not t.breaks for t in tallies)
        while True:
            self._find_holders()
            for tally in tallies:
                self._measure(tally)
            if simple or passes >= PASSES:
                return
            self._progress = self._breakthrough = False
            for tally in reversed(tallies):
                if self.wanted[tally] is not intervals.EVERYTHING and tally.join is None:
                    self._push(tally)
            if not self._progress:
                return
            if not self._breakthrough:
                passes += 1

    def _find_holders(self) -> None:
        """Give each copy the capacity that holds the most classes, and the widest tight one."""
        capacities = [
            Capacity(tally, int(max(wanted[-1][1], 0)))
            for tally, wanted in self.wanted.items()
            if tally.rising and len(tally.copies) > 1 and wanted and wanted[-1][1] < inf
        ]
        widest: dict[Copy, Capacity] = {}
        tightest: dict[Copy, Capacity] = {}
        for capacity in sorted(capacities, key=lambda c: (-len(c.tally.copies), c.room)):
            for copy, weight in capacity.tally.copies:
                widest.setdefault(copy, capacity)
                if capacity.room // weight <= self.totals[copy]:
                    tightest.setdefault(copy, capacity)
        self._holders = [widest, tightest] if tightest and tightest != widest else [widest]

    def _card_parts(self, tally: Tally) -> Interval:
        """The least sum of the negative terms from cards, and the greatest of the positive."""
        ends: list[Endpoint] = []
        for sign in (-1, 1):
            if sign < 0 and tally.rising:
                ends.append(0)
                continue
            gains = {copy: sign * w for copy, w in tally.copies if sign * w > 0}
            flat = each = 0
            linear = self.most(list(gains.items())) if gains else 0
            for (cards, zones, passing), weight in tally.breaks:
                if sign * weight < 0:
                    continue
                each += sign * weight * self.kinds[cards]
                if not intervals.contains(passing, 0):
                    flat += sign * weight * self.kinds[cards]
                    continue
                # A card needs a copy to break this, so each copy gains at most the weight.
                for copy in [Copy(cards, zone) for zone in bits(zones)]:
                    gains[copy] = gains.get(copy, 0) + sign * weight
            most = min(linear + each, flat + self.most(list(gains.items()))) if each else linear
            ends.append(sign * most)
        return ends[0], ends[1]

    def child_parts(self, tally: Tally) -> list[Interval]:
        """What each child can add to the tally."""
        return [
            intervals.scaled(weight, function.span(*self.reach[child][:2]))
            for (child, function), weight in tally.children
        ]

    def _measure(self, tally: Tally) -> None:
        """The upward pass: find the tally's reach from its terms."""
        if tally.join is not None:
            self.reach[tally] = Reach(*tally.natural, *tally.natural)
            return
        low, high = losses, gains = self._card_parts(tally)
        for least, most in self.child_parts(tally):
            low, high = low + least, high + most
            losses, gains = losses + min(least, 0), gains + max(most, 0)
        values = intervals.clipped(self.wanted[tally], low, high)
        if not values:
            raise NoDeck
        low, high = values[0][0], values[-1][1]
        self.reach[tally] = Reach(low, high, max(losses, low - gains), min(gains, high - losses))

    def _push(self, tally: Tally) -> None:
        """The downward pass: limit each term by the tally's range, less the other terms'."""
        low, high = self.wanted[tally][0][0], self.wanted[tally][-1][1]
        losses, gains = self._card_parts(tally)
        parts = self.child_parts(tally)
        lows, highs = _sums_without([p[0] for p in parts]), _sums_without([p[1] for p in parts])
        self._limit_cards(tally, high - losses - lows[-1], gains + highs[-1] - low)
        for i, ((child, function), weight) in enumerate(tally.children):
            least, most = low - gains - highs[i], high - losses - lows[i]
            if least > parts[i][0] or most < parts[i][1]:
                results = intervals.EVERYTHING
                for operator, end in ((">=", least), ("<=", most)):
                    if abs(end) < inf:
                        solved = intervals.solutions(weight, operator, int(end))
                        results = intervals.intersection(results, solved)
                arguments = function.preimage(results)
                if arguments is not None:
                    self._want(child, arguments)

    def _want(self, tally: Tally, values: IntSet) -> None:
        before = self.wanted[tally]
        after = intervals.intersection(before, values)
        if not after:
            raise NoDeck
        if after != before:
            self.wanted[tally], self._progress = after, True
            self._breakthrough |= _open_ends(after) < _open_ends(before)

    def _limit_cards(self, tally: Tally, gains: Endpoint, losses: Endpoint) -> None:
        """Apply the room that the tally's positive terms, and its negative ones, have."""
        if gains < 0 or losses < 0:
            raise NoDeck
        for copy, weight in tally.copies:
            room = gains if weight > 0 else losses
            if room < inf:
                self._limit(copy, room // abs(weight), room // abs(weight))
        for (cards, zones, passing), weight in tally.breaks:
            if abs(weight) > (gains if weight > 0 else losses):
                if not passing:
                    raise NoDeck
                cap = passing[-1][1]
                for zone in bits(zones):
                    self._limit(Copy(cards, zone), cap, cap * self.kinds[cards])

    def _limit(self, copy: Copy, cap: Endpoint, total: Endpoint) -> None:
        if total < self.totals[copy] or cap < self.caps[copy]:
            self._progress = True
            self._breakthrough |= self.totals[copy] == inf
            self.caps[copy] = min(cap, self.caps[copy])
            self.totals[copy] = min(total, self.totals[copy])

    def _split(self, formulas: Sequence[Junction]) -> bool:
        """Take the bounds that all branches of each `or` share; True if one became finite."""
        before = sum([cap == inf for cap in self.caps.values()])
        for formula in formulas:
            if self._cases[0] < len(formula.parts) or not self.unbounded():
                continue
            self._cases[0] -= len(formula.parts)
            cases = [case for part in formula.parts if (case := self._assuming(part))]
            if not cases:
                raise NoDeck
            for copy in self.caps:
                cap = max([case.caps[copy] for case in cases])
                self._limit(copy, cap, max([case.totals[copy] for case in cases]))
        return sum([cap == inf for cap in self.caps.values()]) < before

    def _fork(self) -> "DeckBounds":
        case = copy_of(self)
        case.caps, case.totals = dict(self.caps), dict(self.totals)
        case.wanted, case.reach = dict(self.wanted), {}
        return case

    def _assuming(self, branch: bool | TallyTest | Junction) -> "DeckBounds | None":
        case = self._fork()
        parts = branch.parts if isinstance(branch, Junction) else [branch]
        try:
            for part in parts:
                if isinstance(part, TallyTest):
                    case._want(*part)
            case._propagate()
            if case._split([part for part in parts if isinstance(part, Junction)]):
                case._propagate()
        except NoDeck:
            return None
        return case


def _open_ends(values: IntSet) -> int:
    return (values[0][0] == -inf) + (values[-1][1] == inf)


def _sums_without(values: list[Endpoint]) -> list[Endpoint]:
    """The sum without each value in turn, then the whole sum. Infinities have one sign."""
    before: list[Endpoint] = [0, *accumulate(values)]
    after: list[Endpoint] = [0, *accumulate(reversed(values))]
    return [before[i] + after[len(values) - 1 - i] for i in range(len(values))] + [before[-1]]
