"""Counting: from a problem to its plan, and from the plan to the answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import inf, prod

from gmpy2 import fac

from genfunc.engine.bounds import Bounds
from genfunc.engine.conditions import network_of
from genfunc.engine.finite import ceiling
from genfunc.engine.network import Copy, NoDeck
from genfunc.engine.nodes import TooLarge, in_order
from genfunc.engine.planner import Plan, plan_of
from genfunc.engine.run import Run
from genfunc.engine.sizes import PlanSummary, admit, given_up, summary
from genfunc.engine.variables import SHORT
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.model import Number
from genfunc.problem.types import Breakdown, Copies, Problem, Weighting

DEFAULT_LIMITS = Limits()
_PROBE = Limits(work=3_000_000)
"""For the counts that only decide whether the decks are finitely many."""
_SEQUENCES = (Weighting.ORDERED, Weighting.ORDERED_PHYSICAL, Weighting.REPLACEMENT)


def count(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> int:
    """The number of legal decks."""
    return sum(breakdown(replace(problem, by=()) if problem.by else problem, limits).values())


def breakdown(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> dict[tuple[Number, ...], int]:
    """The number of legal decks for each value of `problem.by` that some deck has, in order."""
    plan = planned(problem, limits=limits)
    if plan is None:
        return {}
    admit(plan, limits)
    run = Run(plan)
    places = {variable.tally: place for place, variable in enumerate(plan.root.variables)}
    rows: dict[tuple[Number, ...], int] = {}
    for exponents, value in run.result.items():
        values = [
            constant + (0 if tally is None else scale * exponents[places[tally]])
            for tally, scale, constant in plan.bounds.network.outputs
        ]
        if problem.weighting in _SEQUENCES:
            lengths = values[len(problem.by) :]
            value = value * prod([fac(int(n)) for n in lengths]) // run.scale
        key = tuple([int(v) if v.denominator == 1 else v for v in values[: len(problem.by)]])
        rows[key] = rows.get(key, 0) + int(value)
    return dict(sorted(rows.items()))


def describe(problem: Problem, limits: Limits = DEFAULT_LIMITS) -> PlanSummary:
    """The plan and its estimates, whatever the limits. Rules that plainly clash need no step."""
    plan = planned(problem)
    return PlanSummary((), 0, 0) if plan is None else summary(plan)


def copy_bounds(problem: Problem) -> tuple[int, ...]:
    """For each class, an upper bound on one card's copies in a legal deck."""
    zones = range(len(problem.zones))
    try:
        with _refusing():
            bounds = _bounds(problem)
    except NoDeck:
        return (0,) * len(problem.classes)
    return tuple(
        int(min(sum([bounds.caps[Copy(index, z)] for z in zones]), inf if c.max is None else c.max))
        for index, c in enumerate(problem.classes)
    )


def planned(problem: Problem, keep: bool = False, limits: Limits | None = None) -> Plan | None:
    """The plan, or None if there is plainly no legal deck. `limits` only let it give up sooner."""
    zones = range(len(problem.zones))
    classes = range(len(problem.classes))
    if problem.weighting in _SEQUENCES:
        sizes = [Copies(tuple([(index, zone, 1) for index in classes])) for zone in zones]
        problem = replace(problem, by=(*problem.by, *[Breakdown("size", each) for each in sizes]))
    try:
        with _refusing():
            bounds = _bounds(problem)
            lengths = _lengths(bounds) if problem.weighting in _SEQUENCES else ()
            most_work = inf if limits is None else limits.work
            plan = plan_of(bounds, lengths, keep, most_work)
            if keep and any(node.unsettled for node in in_order(plan.root)):
                # A plain variable is longer, but it needs no folds and can be swept.
                with suppress(TooLarge):
                    plain = plan_of(bounds, lengths, keep, most_work, latest=SHORT)
                    return min(plan, plain, key=lambda each: summary(each).memory)
            return plan
    except NoDeck:
        return None


def _lengths(bounds: Bounds) -> tuple[int, ...]:
    """For each zone, a bound on the copies in every term of every step."""
    zones = len(bounds.network.problem.zones)
    lengths = []
    for tally, scale, constant in bounds.network.outputs[-zones:]:
        lengths.append(
            int(constant + (0 if tally is None else abs(int(scale)) * bounds.reach[tally].gains))
        )
    return tuple(lengths)


def _bounds(problem: Problem) -> Bounds:
    bounds = Bounds(network_of(problem))
    bounds.tighten()
    if not bounds.unbounded():
        return bounds
    bare = Bounds(network_of(replace(problem, by=(), weighting=Weighting.DECKS)))
    return bounds.capped(ceiling(bare, _probe))


def _probe(bounds: Bounds) -> int:
    with _refusing():
        plan = plan_of(bounds, most_work=_PROBE.work)
    admit(plan, _PROBE)
    return int(sum(Run(plan).result.values()))


@contextmanager
def _refusing() -> Iterator[None]:
    """Turn what stops planning into an error for the user."""
    try:
        yield
    except TooLarge as reason:
        raise given_up(reason.node) from None
    except OverflowError:  # Bounds mix integers with ±inf, which Python cannot do past 10^308.
        raise LimitError(
            "The rules' numbers, times the numbers of cards, pass 10^308. Use smaller ones."
        ) from None
