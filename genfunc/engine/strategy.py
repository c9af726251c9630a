"""The one place where ways of counting plug in, and where one is chosen by cost or refused.

A `Strategy` looks at a problem and either declines or makes an `Offer`: estimates of work and
memory, the steps for `explain --plan`, and a function that does the count. `best_offer` chooses
among the offers, and `admitted` refuses one that passes the limits before any arithmetic starts,
because GMP aborts the process when memory runs out.

An offer's `run` may do anything that gives the exact counts. A strategy that splits a problem into
smaller ones can get an offer for each from `best_offer`, and add up their costs and their results.
To add a strategy, write its `offer` function and list it in `solve.STRATEGIES`.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Literal, NamedTuple

from genfunc.errors import LimitError
from genfunc.kernels.digits import magnitude
from genfunc.limits import Limits, machine_memory, show_bytes
from genfunc.problem.types import Problem
from genfunc.values import Number

BASE_MEMORY = 600_000
"""Python's and the allocator's own slack; a plan this small needs no look at the machine."""

PATIENCE = 30
"""Plans of up to so many times the limit on work are finished, so a refusal can give their cost."""
MARGIN = 2
"""Work that is foreseen from a sample is refused only if it is so many times too much."""

Resource = Literal["work", "memory"]
CountsByKey = dict[tuple[Number, ...], int]
"""The legal decks for each value of `problem.by` that some deck has, in order of the keys."""


class PlanStep(NamedTuple):
    """One step: what it does, its variables, and bounds on its terms and on the bytes held."""

    text: str
    variables: tuple[str, ...]
    terms: int
    memory: int


class PlanSummary(NamedTuple):
    """A plan's steps in order, its peak bytes, and its work in units of about a microsecond."""

    steps: tuple[PlanStep, ...]
    memory: int
    work: int


class Offer(NamedTuple):
    """A strategy's costed plan for one problem. Nothing is counted until `run` is called."""

    work: int
    """In units of about a microsecond."""
    memory: int
    """An upper bound on the bytes in use at one time."""
    steps: Callable[[], tuple[PlanStep, ...]]
    """What `explain --plan` prints."""
    run: Callable[[], CountsByKey]
    cause: Callable[[Resource], str]
    """For a refusal: a sentence on the rules that make the work, or the memory, so large."""
    imports: int = 0
    """The part of the work that is late imports, which several counts pay for only once."""
    finish: "Callable[[], Offer | None] | None" = None
    """Set in a *forecast*: an offer costed from a sample, because its whole plan takes seconds to
    make. This makes that plan, and `best_offer` calls it unless the forecast is hopeless."""


NO_DECKS = Offer(work=0, memory=0, steps=tuple, run=dict, cause=lambda _: "")
"""The offer for rules that plainly clash."""


class Strategy(NamedTuple):
    """One way to count."""

    offer: Callable[[Problem, Limits], Offer | None]
    """Plans the problem, or returns None if the method does not apply to it. Once the plan is sure
    to pass the limit on work, it may give up, with None or with a LimitError that says why."""
    least_work: Callable[[Problem], float] = lambda problem: 0
    """A quick guess at the least that asking and running this strategy costs, its late imports
    included. Strategies are asked in this order, and none is asked once an offer that fits needs
    less work. So a light problem pays nothing for the heavy methods."""


def best_offer(
    strategies: Sequence[Strategy], problem: Problem, limits: Limits, patience: int = PATIENCE
) -> Offer:
    """The offer of least work among those that fit the limits or, if none fits, among all.

    A tie goes to the one asked first. A plan may be given up once it cannot be the best, or needs
    `patience` times the limit on work. With more than the usual patience, no plan is left as a
    forecast. If no strategy makes an offer, the first reason is raised.
    """

    def rank(offer: Offer) -> tuple[bool, int]:
        return refusal(offer, limits) is not None, offer.work

    best: Offer | None = None
    reasons: list[LimitError] = []
    guesses = [(strategy.least_work(problem), strategy) for strategy in strategies]
    for least, strategy in sorted(guesses, key=itemgetter(0)):
        most = patience * limits.work
        if best and refusal(best, limits):
            most = min(most, max(best.work, limits.work))
        elif best:
            most = best.work
            if most < least:
                break
        try:
            offer = strategy.offer(problem, limits._replace(work=most))
            if offer and offer.finish:
                hopeless = offer.work > MARGIN * min(most, limits.work)
                offer = offer if hopeless and patience <= PATIENCE else offer.finish()
        except LimitError as reason:
            reasons.append(reason)
            continue
        if offer and (best is None or rank(offer) < rank(best)):
            best = offer
    if best is None:
        raise reasons[0] if reasons else LimitError("No way to count applies to these rules.")
    return best


def refusal(offer: Offer, limits: Limits) -> LimitError | None:
    """The error for an offer that passes the limits or the machine's memory; None if it fits."""
    room = machine_memory() if offer.memory > 4 * BASE_MEMORY else None
    memory = limits.held + offer.memory
    if memory > limits.memory or (room is not None and offer.memory > room):
        need, cause = f"{show_bytes(memory)} of memory", offer.cause("memory")
        if room is not None and room < limits.memory:
            limit = f"only {show_bytes(room)} is free to this process"
            option = "--max-memory sets the limit, but never above what the system allows."
        else:
            limit = f"the limit is {show_bytes(limits.memory)}"
            option = "--max-memory raises the limit."
    elif offer.work > limits.work:
        need = f"{magnitude(offer.work)} units of work (a million take about a second)"
        limit, cause = f"the limit is {limits.work:,}", offer.cause("work")
        option = "--max-work raises the limit."
    else:
        return None
    return LimitError(f"This count needs an estimated {need}, and {limit}.\n{cause}\n{option}")


def admitted(offer: Offer, limits: Limits) -> Offer:
    """The offer, if it fits. Otherwise its refusal is raised."""
    if error := refusal(offer, limits):
        raise error
    return offer


def blaming(texts: Sequence[str]) -> str:
    """The cause of a refusal, from the rules that make the work large, the worst first."""
    rules = list(dict.fromkeys(texts))
    if not rules:
        return "No rule limits the size, so the count itself is that long. Add a rule on the size."
    more = [f"and {len(rules) - 12:,} more"] if len(rules) > 12 else []
    lines = "".join([f"\n  {text}" for text in [*rules[:12], *more]])
    return f"These rules make it large; drop one, or use smaller or coarser numbers in it:{lines}"
