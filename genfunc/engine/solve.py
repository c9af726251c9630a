"""The entry points for counting, and the list of strategies among which they choose by cost.

>>> from genfunc.problem import types as p
>>> size = p.Copies(((0, 0, 1),))
>>> three_cards = p.CardClass(kinds=3, max=2)
>>> problem = Problem(("deck",), (three_cards,), (p.Rule("size <= 2", p.Compare(size, "<=", 2)),))
>>> count(problem)
10
>>> breakdown(replace(problem, by=(p.Breakdown("size", size),)))
{(0,): 1, (1,): 3, (2,): 6}
"""

from dataclasses import replace

from genfunc.engine import elimination
from genfunc.engine.strategy import CountsByKey, Offer, PlanSummary, Strategy, admitted, best_offer
from genfunc.limits import Limits
from genfunc.problem.types import Problem

DEFAULT_LIMITS = Limits()


def _linear_offer(problem: Problem, limits: Limits) -> Offer | None:
    from genfunc.engine import linear

    return linear.offer(problem, limits)


def _linear_least_work(problem: Problem) -> float:
    return 25_000


def _signed_sums_least_work(problem: Problem) -> float:
    """It plans many terms, each with all the classes."""
    return 500_000 + 1_000 * len(problem.classes)


def _signed_sums_offer(problem: Problem, limits: Limits) -> Offer | None:
    from genfunc.engine import signed_sums

    return signed_sums.offer(ELIMINATION, LINEAR, problem, limits)


ELIMINATION = Strategy(elimination.offer, elimination.least_work)
LINEAR = Strategy(_linear_offer, _linear_least_work)
SIGNED_SUMS = Strategy(_signed_sums_offer, _signed_sums_least_work)
STRATEGIES = (ELIMINATION, LINEAR, SIGNED_SUMS)
"""The ways to count. A test forces one by replacing this."""


def count(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> int:
    """The number of legal decks."""
    return sum(breakdown(replace(problem, by=()) if problem.by else problem, limits).values())


def breakdown(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> CountsByKey:
    """The number of legal decks for each value of `problem.by` that some deck has, in order."""
    return admitted(best_offer(STRATEGIES, problem, limits), limits).run()


def describe(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> PlanSummary:
    """The plan that `breakdown` would choose, with its estimates, even if it passes the limits."""
    chosen = best_offer(STRATEGIES, problem, limits, patience=10**100)
    steps = tuple([step._replace(memory=limits.held + step.memory) for step in chosen.steps()])
    return PlanSummary(steps, limits.held + chosen.memory, chosen.work)
