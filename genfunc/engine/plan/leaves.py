"""The first steps of a plan: the polynomial of one card, or of whole classes at once.

`card` lists one card's options: with up to two copies, that is 1 + x + x². A class of n such cards
is the n-th power, which a recurrence gives more cheaply than repeated products. `series` plans one
where all copies move the exponents in the same direction, and `power` plans Miller's recurrence in
several variables. Each returns a node with its cost, and `planner` keeps the cheapest.
"""

from functools import reduce
from math import log2, prod

from genfunc.engine.plan.cards import CardType
from genfunc.engine.plan.estimates import Estimator
from genfunc.engine.plan.nodes import CardNode, PowerNode, SeriesNode, SizeBounds
from genfunc.engine.plan.variables import NO_SHARE, SHORT, Share, Variable
from genfunc.engine.tally.network import NoDeck
from genfunc.kernels import costs
from genfunc.kernels.costs import HUGE, clamp
from genfunc.kernels.poly import Axis, Exponents
from genfunc.problem import intervals
from genfunc.problem.types import Weighting

LISTED_OPTIONS = 2_000
"""The most options of one card that planning goes through."""

SeriesLine = tuple[dict[Variable, int], dict[Variable, int]]


def _shares(counted: list[tuple[CardType, int]]) -> dict[Variable, Share]:
    inside: dict[Variable, Share] = {}
    for cards, kinds in counted:
        for variable, (low, high) in cards.ranges.items():
            share = inside.get(variable, NO_SHARE)
            inside[variable] = share.plus(kinds, kinds * low, kinds * high)
    return inside


def _size_bounds(cards: CardType, weighting: Weighting) -> SizeBounds:
    """The bounds for one card. Under any weighting but DECKS, its weights sum to under e^slots."""
    options = cards.options
    zones = len(options.caps) - options.caps.count(0)
    slots, count = clamp(zones * (options.offered or 1)), clamp(max(options.number(), 1))
    decks = log2(count)
    bits = decks if weighting is Weighting.DECKS else 1.45 * slots
    linear = not any(term.breaks for term in cards.terms.values())
    freedom = zones if linear else count
    fewest = clamp(options.totals[0][0]) if zones == 1 else 0.0
    return SizeBounds(clamp(options.totals[-1][1]), slots, freedom, bits, fewest, decks)


def card(
    cards: CardType, twins: list[CardType], weighting: Weighting, estimator: Estimator
) -> CardNode:
    """One card of a type."""
    node = CardNode(_shares([(cards, 1)]))
    node.cards, node.twins = cards, twins
    zones = [zone for zone, cap in enumerate(cards.options.caps) if cap]
    plain = {v: term for v, term in cards.terms.items() if not v.cycle and not v.join}
    node.vectors = [{v: term.weights[zone] for v, term in plain.items()} for zone in zones]
    node.vectors += [{variable: 1} for variable, term in plain.items() if term.breaks]
    for variable, term in plain.items():
        rate = min([term.weights[zone] for zone in zones], default=0)
        if variable.tally.rising and rate > 0:
            node.rates[variable] = rate
        if variable.tally.rising and not term.breaks:
            node.peaks[variable] = max(term.weights)
    line = cards.line()
    node.direction = line[0] if line and not line[1] else None
    node.states = _card_states(node)
    options = clamp(cards.options.number())
    estimator.finish(node, _size_bounds(cards, weighting), options)
    each = 4 + 2 * len(node.variables) + _weight_work(node.bits, weighting)
    node.spent = node.work = costs.STEP + options * each
    node.scratch = costs.stored(options, node.bits, len(node.variables) + len(zones))
    return node


def _weight_work(bits: float, weighting: Weighting) -> float:
    return 0.0 if weighting is Weighting.DECKS else 1 + 10 * costs.product_work(bits, bits)


def _card_states(node: CardNode) -> frozenset[Exponents] | None:
    """The values that the joined variables have together, if the options are few."""
    if not node.joined or node.cards.options.number() > LISTED_OPTIONS:
        return None
    terms = [(v, node.cards.terms[v], Axis(0, 0, v.cycle)) for v in node.joined]
    return frozenset(
        tuple([axis.settle(term.at(copies, variable)) for variable, term, axis in terms])
        for copies in node.cards.options()
    )


def _series_states(node: SeriesNode) -> frozenset[Exponents]:
    """Past `SHORT` copies every joined variable has settled."""
    direction = node.direction or {}
    steps = [(Axis(0, 0, v.cycle), direction.get(v, 0), node.marks.get(v, 0)) for v in node.joined]
    return frozenset(
        tuple([axis.settle(n * weight + (mark if n else 0)) for axis, weight, mark in steps])
        for n in range(node.first, min(node.last, node.first + SHORT) + 1)
    )


def euler_exponents(cards: CardType, weighting: Weighting) -> dict[int, int] | None:
    """{d: e} such that one card's polynomial, divided by its lowest term, is ∏ (1 − x^d)^e.

    For up to 4 copies it is (1 − x^5) / (1 − x), or {1: -1, 5: 1}. None if it has no such form.
    """
    totals, offered = cards.options.totals, cards.options.offered
    if weighting is Weighting.PHYSICAL and offered is not None and totals == ((0, offered),):
        return {1: -offered, 2: offered}
    if weighting is not Weighting.DECKS or len(totals) > 1:
        return None
    ((fewest, most),) = totals
    count = int(most - fewest) + 1
    return {1: -1, count: 1} if count > 1 else {}


def series(
    types: dict[CardType, int], line: SeriesLine, weighting: Weighting, estimator: Estimator
) -> SeriesNode:
    """One node for types that lie along one line, each given with the steps that a copy takes.

    If there are several, or a copy takes several steps, each must have `euler_exponents`.
    """
    node = SeriesNode(_shares([(cards, cards.kinds) for cards in types]))
    direction, node.marks = line
    node.types, node.direction = types, direction
    node.least = sum([m * c.kinds * int(c.options.totals[0][0]) for c, m in types.items()])
    node.first = node.least
    node.last = sum([m * c.kinds * int(c.options.totals[-1][1]) for c, m in types.items()])
    shortest, longest = min(types.values()), max(types.values())
    plain = {}
    for variable, axis in zip(node.variables, node.axes, strict=True):
        if weight := direction.get(variable):
            low, high = (axis.low, axis.high) if axis.plain else (variable.losses, variable.gains)
            low, high = (low, high) if weight > 0 else (high, low)
            node.first = max(node.first, -(-low // weight))
            node.last = min(node.last, high // weight)
            if axis.plain:
                plain[variable] = weight
    node.last = int(min(node.last, estimator.most_copies_exactly * longest))
    if node.first > node.last:
        raise NoDeck
    node.vectors = [plain]
    node.fewest = -(-node.first // longest)
    node.rates = {v: weight * shortest for v, weight in plain.items() if v.tally.rising}
    node.peaks = {v: weight * longest for v, weight in plain.items() if v.tally.rising}
    node.states = _series_states(node) if node.joined else None
    sizes = reduce(SizeBounds.plus, [_size_bounds(c, weighting).times(c.kinds) for c in types])
    sizes = sizes._replace(copies=clamp(node.last // shortest), freedom=len(set(types.values())))
    kept = clamp(node.last - node.first + 1)
    estimator.finish(node, sizes, kept)
    _choose_recurrence(node, weighting)
    node.work += costs.STEP + kept * costs.TERM
    node.scratch += costs.stored(kept, node.bits, 0) if node.terms < kept else 0
    node.spent = node.work
    return node


def _choose_recurrence(node: SeriesNode, weighting: Weighting) -> None:
    degree = clamp(node.last - node.least)
    operation = 0.25 + node.bits / 64 * costs.WORD * 2
    cards, steps = next(iter(node.types.items()))
    forms = [euler_exponents(each, weighting) for each in node.types]
    node.exponents = None
    if len(forms) == 1 and cards.kinds == steps == 1:
        options = clamp(min(cards.options.number(), node.last - node.first + 1))
        node.work = options * (1 + _weight_work(node.bits, weighting))
    elif forms[0] is None:
        options = min(clamp(cards.options.number()), degree + 1)
        small = node.bits if weighting is not Weighting.DECKS else 0
        node.work = (degree + 1) * options * (operation + costs.product_work(node.bits, small))
        node.scratch = costs.stored(degree + options, node.bits, 0)
    else:
        exponents: dict[int, int] = {}
        for (each, m), form in zip(node.types.items(), forms, strict=True):
            for d, e in (form or {}).items():
                exponents[d * m] = exponents.get(d * m, 0) + e * each.kinds
        node.exponents = {d: e for d, e in exponents.items() if e and d <= node.last - node.least}
        node.work = degree * (1.5 + len(node.exponents)) * operation
        node.scratch = costs.stored(clamp(sum(node.exponents)) + 4, node.bits, 0)


def power(base: CardNode, estimator: Estimator) -> PowerNode | None:
    """A card's whole class by Miller's recurrence, or None if that does not apply.

    The recurrence needs plain variables, and a constant term that stands for taking no copy.
    """
    cards = base.cards
    if not intervals.contains(cards.options.totals, 0) or any(axis.low for axis in base.axes):
        return None
    tests = [passing for _, passing in cards.options.limits]
    tests += [passing for term in cards.terms.values() for _, passing, _ in term.breaks]
    if not all(intervals.contains(passing, 0) for passing in tests):
        return None
    if not all(axis.plain for axis in base.axes) or any(lo for lo, _ in cards.ranges.values()):
        return None
    node = PowerNode(_shares([(cards, cards.kinds)]))
    node.children, node.exponent = (base,), cards.kinds
    node.rates, node.peaks, node.vectors = base.rates, base.peaks, base.vectors
    estimator.finish(node, base.sizes.times(cards.kinds), HUGE)
    # The recurrence also passes through the terms below the axes.
    below = prod([clamp(axis.high + 1) / clamp(axis.high - axis.low + 1) for axis in node.axes])
    terms = min(node.terms * below, node.sizes.most_terms())
    each = costs.PAIR + costs.product_work(node.bits, 64 + base.bits)
    node.work = 3 * costs.STEP + terms * (base.terms * each + 2 * costs.TERM)
    node.work += 2 * costs.product_work(node.bits, node.bits)
    node.scratch = costs.stored(2 * terms, node.bits, len(node.axes)) + node.bits
    node.spent = base.spent + node.work
    return node
