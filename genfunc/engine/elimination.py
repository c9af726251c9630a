"""Variable elimination: the counting strategy that takes every problem.

Each tally, such as the deck's size, is a variable of the polynomial. Once all the cards that add to
a tally are multiplied in, its rule is tested and its variable is summed out, which keeps the
polynomials small. This module joins the three phases: it builds and bounds the tallies (`tally/`),
plans the products (`plan/`), and reads the counts from the evaluated plan (`run/`).

Unranking and usage go backwards through this strategy's steps, so their plans keep every step.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import inf, prod

from genfunc.engine.plan.finite import ceiling
from genfunc.engine.plan.nodes import PlanTooLarge, in_order
from genfunc.engine.plan.planner import EliminationPlan, plan_of
from genfunc.engine.plan.pricing import given_up, priced
from genfunc.engine.plan.variables import SHORT
from genfunc.engine.run.evaluate import PlanRun
from genfunc.engine.strategy import NO_DECKS, PATIENCE, CountsByKey, Offer, admitted
from genfunc.engine.tally.bounds import DeckBounds
from genfunc.engine.tally.conditions import network_of
from genfunc.engine.tally.network import Copy, NoDeck
from genfunc.errors import LimitError
from genfunc.kernels.costs import clamp
from genfunc.kernels.integers import fac
from genfunc.limits import Limits
from genfunc.problem.traversal import subconditions
from genfunc.problem.types import Breakdown, Compare, Copies, Problem, Weighting
from genfunc.values import whole

_PROBE = Limits(work=3_000_000)
"""For the counts that only decide whether the decks are finitely many."""
_SEQUENCES = (Weighting.ORDERED, Weighting.ORDERED_PHYSICAL, Weighting.REPLACEMENT)


def offer(problem: Problem, limits: Limits) -> Offer:
    """This strategy's offer. It takes every problem, and rules that plainly clash need no step."""
    plan = planned(problem, limits=limits)
    if plan is None:
        return NO_DECKS
    return priced(plan, _counts)


def least_work(problem: Problem) -> float:
    """A guess at the work of planning and running, from the classes and the rules' numbers alone.

    Once the polynomials are large, planning compares many orders and takes up to seconds. It is
    slowest with many quotas, whose states it lists, and the run with many classes.
    """
    classes, quotas, exponents = len(problem.classes), 0, 1.0
    for _, condition in problem.rules:
        tests = [part for part in subconditions(condition) if isinstance(part, Compare)]
        if tests and all(test.operator in (">", ">=") for test in tests):
            quotas += 1
        exponents *= clamp(max([abs(int(test.bound)) for test in tests], default=0) + 1)
    return classes * min(0.02 * exponents, 200 * (quotas + 1) ** 2 + min(10 * classes, 3_000))


def _counts(plan: EliminationPlan) -> CountsByKey:
    """Evaluate the plan, and read each exponent of its last polynomial as a key of `by`."""
    run = PlanRun(plan)
    places = {variable.tally: place for place, variable in enumerate(plan.root.variables)}
    counts: CountsByKey = {}
    for exponents, value in run.result.items():
        key = [
            constant + (0 if tally is None else scale * exponents[places[tally]])
            for tally, scale, constant in plan.bounds.network.outputs
        ]
        if plan.lengths:  # For sequences, `planned` has added the size of each zone to the key.
            sizes = [key.pop() for _ in plan.lengths]
            value = value * prod([fac(int(n)) for n in sizes]) // run.scale
        shown = tuple(map(whole, key))
        counts[shown] = counts.get(shown, 0) + int(value)
    return dict(sorted(counts.items()))


def kept_run(problem: Problem, limits: Limits) -> PlanRun | None:
    """An evaluation that keeps every polynomial, for unranking; None if no deck fits."""
    patient = limits._replace(work=PATIENCE * limits.work)
    plan = planned(replace(problem, by=(), weighting=Weighting.DECKS), keep=True, limits=patient)
    if plan is None:
        return None
    admitted(priced(plan, _counts), limits)
    run = PlanRun(plan)
    return run if run.result else None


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


def planned(
    problem: Problem, keep: bool = False, limits: Limits | None = None, whole_classes: bool = False
) -> EliminationPlan | None:
    """The plan, or None if there is plainly no legal deck.

    With `keep`, the plan keeps every polynomial, so that it can be gone through backwards. No
    product is planned that alone passes the `limits` on work. `plan_of` explains `whole_classes`.
    """
    if problem.weighting in _SEQUENCES:
        zones, classes = range(len(problem.zones)), range(len(problem.classes))
        sizes = [Copies(tuple([(index, zone, 1) for index in classes])) for zone in zones]
        problem = replace(problem, by=(*problem.by, *[Breakdown("size", each) for each in sizes]))
    try:
        with _refusing():
            bounds = _bounds(problem)
            lengths = _lengths(bounds) if problem.weighting in _SEQUENCES else ()
            most_work = inf if limits is None else limits.work
            plan = plan_of(bounds, lengths, keep, most_work, inf, whole_classes)
            if keep and any(node.unsettled for node in in_order(plan.root)):
                # A variable that never saturates is longer, but it allows shift-and-add.
                with suppress(PlanTooLarge):
                    plain = plan_of(bounds, lengths, keep, most_work, SHORT, whole_classes)
                    return min(plan, plain, key=lambda each: priced(each, _counts).memory)
            return plan
    except NoDeck:
        return None


def _lengths(bounds: DeckBounds) -> tuple[int, ...]:
    """For each zone, a bound on the copies in every term of every step."""
    zones = len(bounds.network.problem.zones)
    return tuple(
        int(constant + (0 if tally is None else abs(int(scale)) * bounds.reach[tally].gains))
        for tally, scale, constant in bounds.network.outputs[-zones:]
    )


def _bounds(problem: Problem) -> DeckBounds:
    """Bounds under which every card has a finite cap. Raises UnboundedError if there are none."""
    bounds = DeckBounds(network_of(problem))
    bounds.tighten()
    if not bounds.unbounded():
        return bounds
    bare = DeckBounds(network_of(replace(problem, by=(), weighting=Weighting.DECKS)))
    return bounds.capped(ceiling(bare, _probe))


def _probe(bounds: DeckBounds) -> int:
    """Count the decks within trial caps, for the test of whether they are finitely many."""
    with _refusing():
        plan = plan_of(bounds, most_work=_PROBE.work)
    return sum(admitted(priced(plan, _counts), _PROBE).run().values())


@contextmanager
def _refusing() -> Iterator[None]:
    """Turn what stops planning into an error for the user."""
    try:
        yield
    except PlanTooLarge as reason:
        raise given_up(reason.node, reason.work) from None
    except OverflowError:  # Bounds mix integers with ±inf, which Python cannot do past 10^308.
        raise LimitError(
            "The rules' numbers, times the numbers of cards, pass 10^308. Use smaller ones."
        ) from None
