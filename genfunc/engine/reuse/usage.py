"""Find how much each card is used, by whichever method costs least.

- Reverse mode (`run.usage`) gives every class at once, but keeps all the polynomials of a count by
  variable elimination.
- Otherwise the classes are taken in sets. A set whose cards differ only in price is divided out of
  one table (`division`). Any class can be counted again with one of its cards set apart. So this
  method takes whatever can be counted.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from genfunc import progress, workers
from genfunc.engine import elimination, solve
from genfunc.engine.reuse.families import LIGHT_WORK
from genfunc.engine.reuse.offers import Costed, cheapest, count_offer, in_all, repeated
from genfunc.engine.run.usage import Usage, reverse_mode
from genfunc.engine.strategy import Offer, admitted, refusal
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.family import set_apart

_CardUse = tuple[int, int, int]
"""All legal decks, those that hold one card, and its copies in them all."""
_FEW_CLASSES = 3
"""So few are counted again, since a table for division costs more than a count."""


def usage(problem: p.Problem, limits: Limits = solve.DEFAULT_LIMITS) -> Usage:
    """How much each card is used, over all legal decks."""
    cost, run = usage_offer(problem, limits)
    admitted(cost, limits)
    return run()


def usage_offer(problem: p.Problem, limits: Limits) -> Costed[Usage]:
    """The cheapest way to find it. Reverse mode is slow to plan where there are many classes."""
    problem = replace(problem, by=(), weighting=p.Weighting.DECKS)
    least, offers = elimination.least_work(problem), []

    def plan_reverse_mode() -> None:
        with suppress(LimitError):
            offers.append(Costed(*reverse_mode(problem, limits)))

    def is_settled(below: float) -> bool:
        return any(cost.work < below and not refusal(cost, limits) for cost, _ in offers)

    if least < LIGHT_WORK:
        plan_reverse_mode()
    if not is_settled(LIGHT_WORK):
        offers.append(class_by_class(problem, limits))
    if least >= LIGHT_WORK and not is_settled(3 * least):
        plan_reverse_mode()
    return cheapest(offers, limits)


def class_by_class(problem: p.Problem, limits: Limits) -> Costed[Usage]:
    """Each set of alike classes by division or by counting again, whichever costs less."""
    from genfunc.engine.reuse.division import divisible

    count, counts = count_offer(problem, limits)
    playable = [group for group, cards in enumerate(problem.classes) if cards.max != 0]
    pool = divisible(problem)
    sets, recounted, planned = [], set(playable), count.work
    for groups in pool.alike(playable) if pool else ():
        if pool is None or len(groups) <= _FEW_CLASSES or planned > limits.work:
            continue
        again, offer = _recounts(problem, groups, count, limits), pool.usage_offer(groups, limits)
        best = cheapest([offer, again], limits) if offer else again
        planned += best.cost.work
        if best is not again:
            sets.append((groups, best))
            recounted -= set(groups)
    sets.append((sorted(recounted), _recounts(problem, sorted(recounted), count, limits)))
    cost = in_all([offer.cost for _, offer in sets])

    def run() -> Usage:
        found: dict[int, _CardUse] = {}
        done = 0
        for groups, offer in sets:
            with progress.part(done, cost.work, offer.cost.work):
                found.update(zip(groups, offer.run(), strict=True))
            done += offer.cost.work
        decks = found[playable[0]][0] if playable else sum(counts().values())
        uses = [found.get(group, (decks, 0, 0)) for group in range(len(problem.classes))]
        return Usage(decks, tuple([use[1] for use in uses]), tuple([use[2] for use in uses]))

    return Costed(cost, run)


def _recounts(
    problem: p.Problem, groups: Sequence[int], count: Offer, limits: Limits
) -> Costed[list[_CardUse]]:
    run = partial(workers.spread, partial(_recount, problem, limits), groups)
    return Costed(repeated([count], len(groups), problem), run)


def _recount(problem: p.Problem, limits: Limits, group: int) -> _CardUse:
    """Break the count down by the copies of one card."""
    problem, card = set_apart(problem, group)
    copies = p.Copies(tuple([(card, zone, 1) for zone in range(len(problem.zones))]))
    by = (p.Breakdown("one card's copies", copies),)
    rows = solve.breakdown(replace(problem, by=by), limits)
    decks = sum(rows.values())
    return decks, decks - rows.get((0,), 0), sum([int(n) * count for (n,), count in rows.items()])
