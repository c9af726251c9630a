"""Describes each card by what it adds to each variable, and merges cards that add the same.

A `CardType` has the numbers of copies that a card may take (`CopyOptions`) and, for each variable,
the exponent that those copies give (`CardTerm`). Classes that differ only to a rule that needs no
variable become one type, whose polynomial is raised to a power.

`twins_among` finds a further symmetry. Under "at most 4 of each colour", the colours may be alike
but for each having its own variable. Such groups are twins: one is worked out, and used for all.
"""

from collections.abc import Iterator
from math import prod
from operator import mul
from typing import NamedTuple

from genfunc.engine.plan.variables import Variable
from genfunc.engine.tally.bounds import DeckBounds
from genfunc.engine.tally.network import Copy, NoDeck, Tally
from genfunc.kernels.integers import comb, fac
from genfunc.problem import intervals
from genfunc.problem.evaluation import copies_in
from genfunc.problem.intervals import IntSet
from genfunc.problem.types import Weighting, Zones

CardCopies = tuple[int, ...]
"""One card's copies in each zone."""


class CardTerm(NamedTuple):
    """What one card adds to a variable: a weight for each copy, and one for each test it fails."""

    weights: tuple[int, ...]
    breaks: tuple[tuple[Zones, IntSet, int], ...]

    def at(self, copies: CardCopies, variable: Variable) -> int:
        """The variable's exponent for these copies, before its cycle reduces it."""
        value: int = sum(map(mul, self.weights, copies))
        for zones, passing, weight in self.breaks:
            if not intervals.contains(passing, copies_in(copies, zones)):
                join = variable.tally.join
                value = value + weight if join is None else join(value, weight)
        return value


class CopyOptions(NamedTuple):
    """The copies that one card may have."""

    caps: CardCopies
    totals: IntSet
    """The allowed copies, added over all zones. The set is finite and not empty."""
    limits: tuple[tuple[Zones, IntSet], ...]
    """Further limits, each on the copies in some, but not all, of the zones that can hold one."""
    offered: int | None

    def number(self) -> int:
        """An upper bound on the number of options."""
        zones = [cap for cap in self.caps if cap]
        if len(zones) <= 1:
            return intervals.cardinality(self.totals)
        most = int(self.totals[-1][1])
        return min(prod([cap + 1 for cap in zones]), int(comb(most + len(zones), len(zones))))

    def __call__(self) -> Iterator[CardCopies]:
        """Each option, in a fixed order."""
        last = max(range(len(self.caps)), key=self.caps.__getitem__)
        most = int(self.totals[-1][1])
        starts: list[CardCopies] = [()]
        for zone, cap in enumerate(self.caps):
            cap = 0 if zone == last else cap
            starts = [(*s, n) for s in starts for n in range(min(cap, most - sum(s)) + 1)]
        for start in starts:
            used = sum(start)
            totals = intervals.clipped(self.totals, used, used + self.caps[last])
            for total in intervals.members(totals):
                copies = (*start[:last], total - used, *start[last + 1 :])
                if all(intervals.contains(ok, copies_in(copies, zs)) for zs, ok in self.limits):
                    yield copies

    def weight(self, copies: CardCopies, weighting: Weighting, scale: int) -> int:
        """What an option counts for. Sequences count as `scale` / ∏ copies!, to stay whole."""
        if weighting is Weighting.DECKS:
            return 1
        if weighting is Weighting.ORDERED or weighting is Weighting.REPLACEMENT:
            draws = 1 if weighting is Weighting.ORDERED else (self.offered or 0) ** sum(copies)
            return int(scale // prod(map(fac, copies)) * draws)
        ways, left = 1, self.offered or 0
        for n in copies:
            ways, left = ways * comb(left, n), max(left - n, 0)
        return int(ways)


class CardType:
    """`kinds` cards that are alike to every variable. `members` are their classes, in order."""

    def __init__(self, options: CopyOptions, terms: dict[Variable, CardTerm]) -> None:
        self.options, self.terms = options, terms
        self.kinds = 0
        self.members: list[int] = []
        self.ranges = {variable: self._range(term) for variable, term in terms.items()}
        """The least and the most that one card adds to each variable."""

    def _range(self, term: CardTerm) -> tuple[int, int]:
        caps, totals = self.options.caps, self.options.totals
        open_zones = [(w, cap) for w, cap in zip(term.weights, caps, strict=True) if cap]
        low = high = 0
        for weight, cap in open_zones:
            if weight < 0:
                low += weight * cap
            else:
                high += weight * cap
        if open_zones:
            fewest, most = int(totals[0][0]), int(totals[-1][1])
            least, greatest = min(open_zones)[0], max(open_zones)[0]
            low = max(low, least * (most if least < 0 else fewest))
            high = min(high, greatest * (most if greatest > 0 else fewest))
        for _, _, weight in term.breaks:
            low, high = low + min(weight, 0), high + max(weight, 0)
        return low, high

    def line(self) -> tuple[dict[Variable, int], dict[Variable, int]] | None:
        """(What a copy adds, what having any copy adds), each by variable, or None.

        It is not None if the total copies of all the kinds decide every exponent. The whole type is
        then a series in one variable, which a recurrence can give.
        """
        zones = [zone for zone, cap in enumerate(self.options.caps) if cap]
        if len(zones) != 1:
            return None
        direction, marks = {}, {}
        for variable, term in self.terms.items():
            if variable.tally.join is None and variable.cycle != (1, 1):
                if term.breaks:
                    return None
                direction[variable] = term.weights[zones[0]]
            elif all(passing == intervals.ZERO for _, passing, _ in term.breaks):
                one = tuple([int(zone in zones) for zone in range(len(self.options.caps))])
                mark = term.at(one, variable)
                marks[variable] = mark if variable.tally.join else 1
            else:
                return None
        return direction, marks


def card_types(bounds: DeckBounds, variables: dict[Tally, Variable]) -> list[CardType]:
    """Merge the problem's classes into types, and count each as an input of its variables."""
    problem = bounds.network.problem
    zones = len(problem.zones)
    raw: list[dict[Variable, tuple[list[int], list[tuple[Zones, IntSet, int]]]]] = [
        {} for _ in problem.classes
    ]
    for tally, variable in variables.items():
        for (cards, zone), weight in tally.copies:
            raw[cards].setdefault(variable, ([0] * zones, []))[0][zone] = weight
        for (cards, where, passing), weight in tally.breaks:
            raw[cards].setdefault(variable, ([0] * zones, []))[1].append((where, passing, weight))
    types: dict[object, CardType] = {}
    for index, members in enumerate(problem.classes):
        options = _options(index, bounds)
        found = [(v, _term(*parts, options, v)) for v, parts in raw[index].items()]
        terms = {variable: term for variable, term in found if term.breaks or any(term.weights)}
        key = (options, *terms.items())
        if (alike := types.get(key)) is None:
            alike = types[key] = CardType(options, terms)
        alike.kinds += members.kinds
        alike.members.append(index)
    for each in types.values():
        for variable, (low, high) in each.ranges.items():
            variable.whole = variable.whole.plus(each.kinds, each.kinds * low, each.kinds * high)
    return list(types.values())


def _options(index: int, bounds: DeckBounds) -> CopyOptions:
    problem = bounds.network.problem
    caps = [int(bounds.caps[Copy(index, zone)]) for zone in range(len(problem.zones))]
    open_zones = sum([1 << zone for zone, cap in enumerate(caps) if cap])
    totals: IntSet = ((0, sum(caps)),)
    limits = []
    for zones, passing in bounds.network.passing[index].items():
        if zones & open_zones == open_zones:
            totals = intervals.intersection(totals, passing)
        elif not intervals.covers(passing, 0, copies_in(tuple(caps), zones)):
            if not zones & open_zones:  # A copy is needed where none fits.
                raise NoDeck
            limits.append((zones & open_zones, passing))
    if not totals:
        raise NoDeck
    told_apart = problem.weighting not in (Weighting.DECKS, Weighting.ORDERED)
    offered = problem.classes[index].offered if told_apart else None
    most = int(totals[-1][1])
    caps = [min(cap, most) for cap in caps]
    return CopyOptions(tuple(caps), totals, tuple(sorted(limits)), offered)


def _term(
    weights: list[int], breaks: list[tuple[Zones, IntSet, int]], options: CopyOptions, to: Variable
) -> CardTerm:
    """The term in its simplest form, so that more cards turn out alike."""
    kept = []
    for zones, passing, weight in breaks:
        most = min(copies_in(options.caps, zones), int(options.totals[-1][1]))
        passing = intervals.clipped(passing, 0, most)
        if most == 1 and passing == intervals.ZERO and to.tally.join is None:
            weights = [w + weight * (zones >> zone & 1) for zone, w in enumerate(weights)]
        elif passing != ((0, most),):
            kept.append((zones, passing, weight))
    weights = [weight if cap else 0 for weight, cap in zip(weights, options.caps, strict=True)]
    return CardTerm(tuple(weights), tuple(sorted(kept)))


class Twins(NamedTuple):
    """Groups of cards that are alike but for each having a variable of its own."""

    variable: Variable
    """The first group's own variable."""
    groups: list[list[CardType]]
    """Matching types are in the same places."""


def twins_among(types: list[CardType]) -> tuple[list[Twins], list[CardType]]:
    """The sets of equal groups, and the types that are in none."""
    inputs: dict[Variable, list[CardType]] = {}
    for each in types:
        for variable in each.terms:
            inputs.setdefault(variable, []).append(each)
    alike: dict[object, list[Variable]] = {}
    for v in inputs:
        if not v.tally.children:
            reading = (v.allowed, v.cycle, v.join, v.whole, v.low, v.high, v.losses, v.gains)
            alike.setdefault((reading, *v.parents), []).append(v)
    if len(alike) == len(inputs):
        return [], types
    taken: set[CardType] = set()
    found = []
    for candidates in sorted(alike.values(), key=len, reverse=True):
        equal: dict[object, list[tuple[Variable, dict[object, CardType]]]] = {}
        for variable in candidates if len(candidates) > 1 else ():
            if taken.isdisjoint(inputs[variable]):
                shapes = {_shape(each, variable): each for each in inputs[variable]}
                equal.setdefault(frozenset(shapes), []).append((variable, shapes))
        for same in equal.values():
            groups = [[shapes[shape] for shape in same[0][1]] for _, shapes in same]
            members = [each for group in groups for each in group]
            if len(groups) > 1 and len(set(members) - taken) == len(members):
                taken.update(members)
                found.append(Twins(same[0][0], groups))
    return found, [each for each in types if each not in taken]


def _shape(cards: CardType, own: Variable) -> object:
    """All that describes a type, apart from which variable is its group's own."""
    others = [(variable, term) for variable, term in cards.terms.items() if variable is not own]
    return (cards.kinds, cards.options, cards.terms[own], *others)
