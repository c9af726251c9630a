"""Count a format's legal decks, in all or broken down by some quantities.

A format with choices compiles to several cases. Each has a problem, and a weight that says how
many picks lead to it, so the format's count is the sum of weight × the problem's count. Cases
often share a problem, and `solve` gives each different one to the engine only once.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from genfunc import engine, progress, rules
from genfunc.errors import LimitError
from genfunc.kernels.digits import magnitude
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Problem, Weighting
from genfunc.values import Number

_T = TypeVar("_T")
BreakdownCounts = dict[tuple[Number | str, ...], int]


def count_format(
    format: Format,
    limits: Limits,
    weighting: Weighting = Weighting.DECKS,
    *,
    without: Collection[int] = (),
) -> int:
    """The number of legal decks, if the rules at the places in `without` did not apply."""
    cases = rules.cases(format, (), weighting, without=without)
    if len(cases) == 1:
        return cases[0].weight * engine.count(cases[0].problem, limits)
    counts = solve((case.problem for case in cases), limits, engine.count)
    return sum(case.weight * counts[case.problem] for case in cases)


def count_rows(
    format: Format, by: Sequence[str], limits: Limits, weighting: Weighting = Weighting.DECKS
) -> BreakdownCounts:
    """The number of legal decks for each value of the quantities, sorted, with no empty row."""
    cases = rules.cases(format, tuple(by), weighting)
    answers = solve((case.problem for case in cases), limits, engine.breakdown)
    rows: BreakdownCounts = {}
    for case in cases:
        for values, count in answers[case.problem].items():
            key = case.key(values)
            rows[key] = rows.get(key, 0) + case.weight * count
    return {key: rows[key] for key in sorted(rows, key=_sort_key) if rows[key]}


def _sort_key(key: tuple[Number | str, ...]) -> list[tuple[bool, Number, str]]:
    """Numbers by value, then text alphabetically."""
    return [(True, 0, p.casefold()) if isinstance(p, str) else (False, p, "") for p in key]


def solve(
    problems: Iterable[Problem], limits: Limits, method: Callable[[Problem, Limits], _T]
) -> dict[Problem, _T]:
    """Apply `method` to each different problem, once their total work is known to fit."""
    distinct = list(dict.fromkeys(problems))
    if len(distinct) < 2:
        return {problem: method(problem, limits) for problem in distinct}
    plans = {problem: engine.describe(problem, limits) for problem in distinct}
    total = sum(plan.work for plan in plans.values())
    hardest = max(distinct, key=lambda problem: plans[problem].work)
    if plans[hardest].work > limits.work:
        # This raises the engine's own refusal, which names the rules that make the work large.
        method(hardest, limits)
    if total > limits.work:
        raise LimitError(
            f"The choices make {len(distinct):,} different counts, of about "
            f"{magnitude(max(total, 10))} units of work in all, past the limit of "
            f"{magnitude(max(limits.work, 10))}. Fix a pick with --set, or raise --max-work."
        )
    answers, done = {}, 0
    # The largest goes first, so that too little memory also shows at once.
    for problem in sorted(distinct, key=lambda problem: -plans[problem].memory):
        with progress.part(done, total, plans[problem].work):
            answers[problem] = method(problem, limits)
        done += plans[problem].work
    return answers
