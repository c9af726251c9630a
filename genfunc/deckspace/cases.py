"""Answer a question about each of a format's cases, within limits that hold for all together.

Cases often share a problem, which is then solved once. Those that differ only in some bounds or in
the picked card are a family, which the engine counts together. Any workers share the work.

Making and planning a family of a large pool takes up to seconds. So the families are made one at a
time, and the question is refused as soon as those seen so far pass the limits.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from statistics import median_low
from typing import NamedTuple, TypeVar

from genfunc import engine, progress, rules, workers
from genfunc.engine.strategy import MARGIN, CountsByKey, admitted
from genfunc.errors import LimitError
from genfunc.kernels.digits import magnitude
from genfunc.limits import Limits, machine_memory
from genfunc.problem.family import Family, Sibling
from genfunc.problem.types import Problem

_K = TypeVar("_K", bound=Hashable)
_T = TypeVar("_T")
_Offering = Callable[[_K, Limits], engine.Costed[_T]]
"""Plans one task, such as the count of a problem."""

SAMPLED, PLANNED = 40, 5
"""To foresee a refusal, so many cases are compared, and so many of those are planned."""
SHARED_WORK = 200_000
"""Less work than this is not worth sending to other processes."""


class _Need(NamedTuple):
    """One task's memory, and its work without the imports that all tasks share."""

    work: int
    memory: int


def family_of(case: rules.Case) -> Family:
    """A family of which the case is the one sibling."""
    return case.family or Family(case.problem)


def case_counts(cases: Sequence[rules.Case], limits: Limits) -> list[CountsByKey]:
    """Each case's counts."""
    return [counts for (counts,) in sibling_counts(cases, limits, family_of)]


def sibling_counts(
    cases: Sequence[rules.Case], limits: Limits, as_family: Callable[[rules.Case], Family]
) -> list[list[CountsByKey]]:
    """For each case, the counts of the siblings of its family."""
    limits = rules.after_compiling(cases, limits)
    refuse_early([case for case in cases if not case.relatives], limits, engine.count_offer)
    as_family = cache(as_family)
    needs = _needs_in_turn(cases, limits, as_family)
    families = [*map(as_family, cases)]
    answers = solve(merged(families), limits, engine.family_offer, needs)
    counts = {
        family._replace(siblings=()): dict(zip(family.siblings, found, strict=True))
        for family, found in answers.items()
    }
    by_id = {at: counts[common] for at, common in _common_parts(families).items()}
    return [[by_id[id(each.problem)][sibling] for sibling in each.siblings] for each in families]


def _needs_in_turn(
    cases: Sequence[rules.Case], limits: Limits, as_family: Callable[[rules.Case], Family]
) -> dict[Family, _Need]:
    """Make and cost each set of relatives, and refuse as soon as the total passes the limit.

    The smallest pool comes first, since it is the quickest to plan. The others follow from the
    largest down, which is the likeliest to be refused.
    """
    related: dict[Hashable, list[rules.Case]] = {}
    for case in cases:
        related.setdefault(case.relatives or case, []).append(case)
    if len(related) < 2:
        return {}
    smallest, *others = sorted(related.values(), key=lambda each: each[0].playable)
    needs, total, seen = {}, 0, set[Family]()
    for relatives in (smallest, *reversed(others)):
        (family,) = merged([*map(as_family, relatives)])
        # Families that turn out to have one problem will be merged, so only the first counts here.
        if (common := family._replace(siblings=())) not in seen:
            seen.add(common)
            need = needs[family] = _need(engine.family_offer, limits, family)
            total += need.work
            if total > limits.work:
                raise _too_much(len(related), total, limits)
    return needs


def merged(families: Sequence[Family]) -> list[Family]:
    """The families, with those that have the same problem made one."""
    siblings: dict[Family, dict[Sibling, None]] = {}
    by_id = {at: siblings.setdefault(common, {}) for at, common in _common_parts(families).items()}
    for family in families:
        by_id[id(family.problem)].update(dict.fromkeys(family.siblings))
    return [common._replace(siblings=tuple(own)) for common, own in siblings.items()]


def _common_parts(families: Sequence[Family]) -> dict[int, Family]:
    """The families without their siblings, by the id of their problem.

    Relatives have the very same problem, and a large one is too slow to hash for each of them.
    """
    return {id(family.problem): family._replace(siblings=()) for family in families}


def problem_counts(problems: Iterable[Problem], limits: Limits) -> dict[Problem, int]:
    """The count of each different problem."""
    answers = solve(problems, limits, engine.count_offer)
    return {problem: sum(counts.values()) for problem, counts in answers.items()}


def refuse_early(
    cases: Sequence[rules.Case], limits: Limits, method: _Offering[Problem, _T]
) -> None:
    """Refuse at once if a sample of the cases shows that all would be far past the limit on work.

    If no two of n cases in the sample are alike, there are likely n² / 2 different ones or more.
    """
    if len(cases) <= 2 * PLANNED:
        return
    sample = [case.problem for case in cases[:: -(-len(cases) // SAMPLED)]]
    different = list(dict.fromkeys(sample))
    number = len(different)
    if number == len(sample):
        number = min(len(cases), number * number // 2)
    planned = different[:: -(-len(different) // PLANNED)]
    typical = median_low([_need(method, limits, problem).work for problem in planned])
    if typical * number > MARGIN * limits.work:
        raise _too_much(number, typical * number, limits)


def solve(
    tasks: Iterable[_K],
    limits: Limits,
    method: _Offering[_K, _T],
    known: Mapping[_K, _Need] | None = None,
) -> dict[_K, _T]:
    """Carry out each different task, in order, once their total work is known to fit.

    The tasks in `known` have been costed already.
    """
    distinct = list(dict.fromkeys(tasks))
    run = partial(_run, method, limits)
    if len(distinct) < 2:
        return {task: run(task) for task in distinct}
    needs, total = [], 0
    for task in distinct:
        needs.append((known and known.get(task)) or _need(method, limits, task))
        total += needs[-1].work
        if total > limits.work:
            raise _too_much(len(distinct), total, limits)
    shared = _worth_sharing(needs)
    done = sum([needs[at].work for at in shared])
    with progress.part(0, total, done):
        answers = dict(
            zip(shared, workers.spread(run, [distinct[at] for at in shared]), strict=True)
        )
    for at, (work, _) in enumerate(needs):
        if at not in answers:
            with progress.part(done, total, work):
                answers[at] = run(distinct[at])
            done += work
    return {task: answers[at] for at, task in enumerate(distinct)}


def _worth_sharing(needs: Sequence[_Need]) -> list[int]:
    """The tasks that get a worker each, largest first.

    A task that is more than one worker's share is left out, and then shares out its own parts.
    """
    total, crew = sum([work for work, _ in needs]), workers.available()
    if crew == 1 or total < SHARED_WORK:
        return []
    room = machine_memory() if workers.are_local() else None
    fitting = [
        at
        for at, (work, memory) in enumerate(needs)
        if work * crew <= total and (room is None or memory * crew <= room)
    ]
    return sorted(fitting, key=needs.__getitem__, reverse=True)


def _admitted(method: _Offering[_K, _T], limits: Limits, task: _K) -> engine.Costed[_T]:
    offer = method(task, limits)
    admitted(offer.cost, limits)
    return offer


def _need(method: _Offering[_K, _T], limits: Limits, task: _K) -> _Need:
    """The plan is dropped, and made again later: thousands of plans would fill the memory."""
    cost = _admitted(method, limits, task).cost
    return _Need(cost.work - cost.imports, cost.memory)


def _run(method: _Offering[_K, _T], limits: Limits, task: _K) -> _T:
    return _admitted(method, limits, task).run()


def _too_much(number: int, work: int, limits: Limits) -> LimitError:
    return LimitError(
        f"The choices make {number:,} different counts, of {magnitude(max(work, 10))} units of "
        f"work or more in all, past the limit of {magnitude(max(limits.work, 10))}. "
        "Fix a pick with --set, or raise --max-work."
    )
