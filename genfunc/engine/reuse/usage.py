"""Find how much each card is used, by whichever method costs least.

- Reverse mode gives every class at once, in a few times the work of a count. It goes back through
  variable elimination (`run.usage`), or through bucket elimination with no line (`linear.usage`).
- Otherwise the classes are taken in sets. A set whose cards differ only in price is divided out of
  one table (`division`). Any class can be counted again with one of its cards set apart. So this
  method takes whatever can be counted.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import itemgetter

from genfunc import progress, workers
from genfunc.engine import elimination, solve
from genfunc.engine.reuse.families import LIGHT_WORK
from genfunc.engine.reuse.offers import Costed, cheapest, count_offer, in_all, repeated
from genfunc.engine.run.usage import PASSES, CardUse, Usage, reverse_mode
from genfunc.engine.strategy import Offer, admitted, refusal
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.family import set_apart

_FEW_CLASSES = 3
"""So few are counted again, since a table for division costs more than a count."""
_FEW_COPIES = 8


def usage(problem: p.Problem, limits: Limits = solve.DEFAULT_LIMITS) -> Usage:
    """How much each card is used, over all legal decks."""
    cost, run = usage_offer(problem, limits)
    admitted(cost, limits)
    return run()


def usage_offer(problem: p.Problem, limits: Limits) -> Costed[Usage]:
    """The cheapest way to find it. A method is not planned if it cannot beat one that fits."""
    problem = replace(problem, by=(), weighting=p.Weighting.DECKS)
    methods: list[tuple[float, Callable[[p.Problem, Limits], Costed[Usage] | None]]] = [
        (PASSES * elimination.least_work(problem), by_variables),
        (solve.LINEAR.least_work(problem), by_buckets),
        (LIGHT_WORK, class_by_class),
    ]
    offers: list[Costed[Usage]] = []
    for least, method in sorted(methods, key=itemgetter(0)):
        if any(cost.work < least and not refusal(cost, limits) for cost, _ in offers):
            break
        if offer := method(problem, limits):
            offers.append(offer)
    return cheapest(offers, limits)


def by_variables(problem: p.Problem, limits: Limits) -> Costed[Usage] | None:
    """Reverse mode through variable elimination."""
    with suppress(LimitError):
        return Costed(*reverse_mode(problem, limits))
    return None


def by_buckets(problem: p.Problem, limits: Limits) -> Costed[Usage] | None:
    """Reverse mode through bucket elimination. The classes that it leaves are counted again."""
    from genfunc.engine.linear.usage import reverse_offer

    if (offer := reverse_offer(problem, limits)) is None:
        return None
    sets = [(offer.groups, Costed(offer.cost, offer.run))]
    if left := sorted(set(range(len(problem.classes))) - set(offer.groups)):
        sets.append((left, _recounts(problem, left, offer.recount, limits)))
    return _gathered(problem, sets)


def class_by_class(problem: p.Problem, limits: Limits) -> Costed[Usage]:
    """Each set of alike classes by division or by counting again, whichever costs less."""
    from genfunc.engine.reuse.division import divisible

    count, counts = count_offer(problem, limits)
    playable = [group for group, cards in enumerate(problem.classes) if cards.max != 0]
    if not playable:
        none = (0,) * len(problem.classes)
        return Costed(count, lambda: Usage(sum(counts().values()), none, none))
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
    return _gathered(problem, sets)


def _gathered(
    problem: p.Problem, sets: Sequence[tuple[list[int], Costed[list[CardUse]]]]
) -> Costed[Usage]:
    """The usage from that of some sets of classes. A class that is in none is never played."""
    cost = in_all([offer.cost for _, offer in sets])

    def run() -> Usage:
        found: dict[int, CardUse] = {}
        done = 0
        for groups, offer in sets:
            with progress.part(done, cost.work, offer.cost.work):
                found.update(zip(groups, offer.run(), strict=True))
            done += offer.cost.work
        decks, _, _ = next(iter(found.values()))
        uses = [found.get(group, (decks, 0, 0)) for group in range(len(problem.classes))]
        return Usage(decks, tuple([use[1] for use in uses]), tuple([use[2] for use in uses]))

    return Costed(cost, run)


def _recounts(
    problem: p.Problem, groups: Sequence[int], count: Offer, limits: Limits
) -> Costed[list[CardUse]]:
    """Each costs about a count, but far more if the breakdown has a row for each of many copies."""
    many = [g for g in groups if (cap := problem.classes[g].max) is None or cap > _FEW_COPIES]
    costs = [repeated([count], len(groups) - len(many), problem)]
    if many:
        if len(groups) * count.work <= limits.work:  # Otherwise it is refused without a plan.
            with suppress(LimitError):  # That recount is then refused when its turn comes.
                count = count_offer(_by_copies(problem, many[0]), limits).cost
        costs.append(repeated([count], len(many), problem))
    return Costed(
        in_all(costs), partial(workers.spread, partial(_recount, problem, limits), groups)
    )


def _by_copies(problem: p.Problem, group: int) -> p.Problem:
    """The problem broken down by the copies of one card."""
    problem, card = set_apart(problem, group)
    copies = p.Copies(tuple([(card, zone, 1) for zone in range(len(problem.zones))]))
    return replace(problem, by=(p.Breakdown("one card's copies", copies),))


def _recount(problem: p.Problem, limits: Limits, group: int) -> CardUse:
    rows = solve.breakdown(_by_copies(problem, group), limits)
    decks = sum(rows.values())
    return decks, decks - rows.get((0,), 0), sum([int(n) * count for (n,), count in rows.items()])
