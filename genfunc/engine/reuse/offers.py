"""Offers whose result is something other than one problem's counts, and the choice among them."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from genfunc.engine import solve
from genfunc.engine.strategy import CountsByKey, Offer, best_offer, refusal
from genfunc.limits import Limits
from genfunc.problem.types import Problem

_T = TypeVar("_T")


class Costed(NamedTuple, Generic[_T]):
    """Some work that has not been done yet. `cost` has its estimates, and `run` does it."""

    cost: Offer
    run: Callable[[], _T]


def count_offer(problem: Problem, limits: Limits) -> Costed[CountsByKey]:
    """The cheapest way to count one problem."""
    offer = best_offer(solve.STRATEGIES, problem, limits)
    return Costed(offer, offer.run)


def planning_work(problem: Problem) -> int:
    """About what it takes to restate a problem and to plan it."""
    return 400 + 25 * len(problem.classes) * (1 + len(problem.rules))


def cheapest(offers: Sequence[Costed[_T]], limits: Limits) -> Costed[_T]:
    """The one of least work among those that fit the limits or, if none fits, among all."""
    return min(offers, key=lambda each: (refusal(each.cost, limits) is not None, each.cost.work))


def in_all(costs: Sequence[Offer]) -> Offer:
    """The cost of several pieces of work, done in turn."""
    imports = max([cost.imports for cost in costs])
    work = imports + sum([cost.work - cost.imports for cost in costs])
    return max(costs, key=lambda cost: cost.memory)._replace(work=work, imports=imports)


def repeated(costs: Sequence[Offer], times: int, problem: Problem) -> Offer:
    """The cost of planning and doing so many pieces of work on the problem, each like these."""
    some = in_all(costs)
    each = (some.work - some.imports) // len(costs) + planning_work(problem)
    return some._replace(work=some.imports + times * each)
