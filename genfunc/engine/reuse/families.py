"""Count all the siblings of a family, by whichever method costs least.

- Where only bounds vary: one breakdown by the varied quantities, added up over each one's ranges.
- Where cards are removed: one product of all the cards, with each card divided out of it.
- Always: split the family into smaller ones, and at last into single problems.

>>> from genfunc.problem import types as p
>>> from genfunc.problem.family import ANY_VALUE
>>> size = p.Breakdown("size", p.Copies(((0, 0, 1),)))
>>> sizes = tuple(Sibling((ANY_VALUE.where("=", n),)) for n in range(4))
>>> four_cards = p.Problem(("main",), (p.CardClass(kinds=4, max=1),), ())
>>> family_offer(Family(four_cards, (size,), sizes), Limits()).run()
[{(): 1}, {(): 4}, {(): 6}, {(): 4}]
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from genfunc import workers
from genfunc.engine.reuse.offers import Costed, cheapest, count_offer, in_all, repeated
from genfunc.engine.reuse.ranges import totals_within
from genfunc.engine.strategy import CountsByKey, admitted
from genfunc.errors import LimitError, UnboundedError
from genfunc.kernels.costs import NUMPY_IMPORT
from genfunc.limits import Limits
from genfunc.problem.family import Family, Sibling

SIBLING_WORK = 5
"""Adding up a breakdown over one sibling's ranges."""
LIGHT_WORK = 50_000
"""Once a family can be counted for less, no other method is planned."""

FamilyOffer = Costed[list[CountsByKey]]
"""Its `run` gives the counts of each sibling, in order."""


def family_offer(family: Family, limits: Limits) -> FamilyOffer:
    """The cheapest way to count every sibling."""
    if len(set(family.siblings)) == 1:
        cost, run = count_offer(family.problem_of(family.siblings[0]), limits)
        return Costed(cost, lambda: [run()] * len(family.siblings))
    offers: list[FamilyOffer] = []
    reasons: list[LimitError | UnboundedError] = []
    for method in METHODS:
        if offers and cheapest(offers, limits).cost.work < LIGHT_WORK:
            break
        try:
            offer = method(family, limits)
        except (LimitError, UnboundedError) as reason:
            reasons.append(reason)
        else:
            offers += [offer] if offer else []
    if not offers:
        raise reasons[-1]
    return cheapest(offers, limits)


def _varying(family: Family) -> dict[int, int]:
    """By the place of each quantity whose range differs among the siblings, how many there are."""
    columns = zip(*[sibling.ranges for sibling in family.siblings], strict=True)
    return {place: n for place, column in enumerate(columns) if (n := len(set(column))) > 1}


def by_breakdown(family: Family, limits: Limits) -> FamilyOffer | None:
    """One breakdown by the quantities whose ranges vary, and prefix sums."""
    (removed, *others) = {sibling.removed for sibling in family.siblings}
    if others:
        return None
    places = list(_varying(family))
    by = (*[family.varied[place] for place in places], *family.problem.by)
    broken_down = family._replace(problem=replace(family.problem, by=by))
    cost, counts = count_offer(broken_down.widest(removed), limits)

    def run() -> list[CountsByKey]:
        wanted = [tuple([each.ranges[place] for place in places]) for each in family.siblings]
        totals = totals_within(counts(), wanted)
        return [totals[ranges] for ranges in wanted]

    return Costed(cost._replace(work=cost.work + SIBLING_WORK * len(family.siblings)), run)


def in_parts(family: Family, limits: Limits) -> FamilyOffer:
    """Split the siblings by the range that varies least or, if none does, by the removed card.

    The parts cost about the same, so only the first and the last are planned for the estimate.
    """
    varying = _varying(family)
    place = min(varying, key=varying.__getitem__, default=None)
    groups: dict[Hashable, list[Sibling]] = {}
    for each in sorted(dict.fromkeys(family.siblings), key=lambda each: each.ranges):
        groups.setdefault(each.removed if place is None else each.ranges[place], []).append(each)
    parts = [tuple(siblings) for siblings in groups.values()]
    ends = [parts[-1]] if place is None else [parts[0], parts[-1]]
    # The ends get only their share of the limit, so a hopeless plan is given up early.
    share = limits.work * len(ends) // len(parts) + NUMPY_IMPORT
    each_limits = limits._replace(work=min(share, limits.work))
    try:
        costs = [family_offer(family._replace(siblings=part), each_limits).cost for part in ends]
    except LimitError as reason:
        raise LimitError(
            f"This question needs {len(parts):,} counts, which share the limit on work. "
            f"One of them is too large.\n{reason}"
        ) from None

    def run() -> list[CountsByKey]:
        answers = workers.spread(partial(_counts, family._replace(siblings=()), limits), parts)
        found: dict[Sibling, CountsByKey] = {}
        for part, counts in zip(parts, answers, strict=True):
            found.update(zip(part, counts, strict=True))
        return [found[sibling] for sibling in family.siblings]

    return Costed(repeated(costs, len(parts), family.problem), run)


def _counts(family: Family, limits: Limits, siblings: tuple[Sibling, ...]) -> list[CountsByKey]:
    cost, run = family_offer(family._replace(siblings=siblings), limits)
    admitted(cost, limits)
    return run()


def by_division(family: Family, limits: Limits) -> FamilyOffer | None:
    """One table for each set of removed cards that differ only in price and in their caps."""
    from genfunc.engine.reuse.division import DivisionQuery, Quotient, divisible

    removed = {sibling.removed for sibling in family.siblings}
    groups = sorted(group for group in removed if group is not None)
    if not groups or (pool := divisible(family.widest())) is None:
        return None
    prices, tables = pool.prices_of(family), pool.alike(groups)
    if prices is None or len(tables) == len(family.siblings):
        return None
    queries = [
        DivisionQuery(groups[0] if sibling.removed is None else sibling.removed, allowed)
        for sibling, allowed in zip(family.siblings, prices, strict=True)
    ]
    asked = [[query for query in queries if query.group in alike] for alike in map(set, tables)]
    offers: list[Costed[list[Quotient]]] = []
    for each in asked:
        if (offer := pool.offer(each, limits)) is None:
            return None
        if not offers and len(asked) > 1:
            # The tables cost about the same, so far too many need not all be planned.
            admitted(repeated([offer.cost], len(asked) // 2, family.problem), limits)
        offers.append(offer)

    def run() -> list[CountsByKey]:
        found: dict[DivisionQuery, Quotient] = {}
        for each, offer in zip(asked, offers, strict=True):
            found.update(zip(each, offer.run(), strict=True))
        return [
            found[query].decks if sibling.removed is None else found[query].without
            for sibling, query in zip(family.siblings, queries, strict=True)
        ]

    return Costed(in_all([offer.cost for offer in offers]), run)


METHODS: tuple[Callable[[Family, Limits], FamilyOffer | None], ...]
METHODS = (by_breakdown, in_parts, by_division)
"""In the order in which they are planned. A test forces one by replacing this."""
