"""Count a format's legal decks, in all or broken down by some quantities.

A format with choices compiles to several cases. Each has a problem, and a weight that says how
many picks lead to it, so the format's count is the sum of weight × the problem's count.
"""

from collections.abc import Collection, Iterable, Sequence

from genfunc import engine, rules
from genfunc.engine.strategy import CountsByKey
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Weighting
from genfunc.values import Number

BreakdownCounts = dict[tuple[Number | str, ...], int]


def count_format(
    format: Format,
    limits: Limits,
    weighting: Weighting = Weighting.DECKS,
    *,
    without: Collection[int] = (),
) -> int:
    """The number of legal decks, if the rules at the places in `without` did not apply."""
    return count_cases(rules.cases(format, (), weighting, without=without), limits)


def count_cases(cases: Sequence[rules.Case], limits: Limits) -> int:
    """The number of legal decks of a format that has been compiled."""
    if len(cases) == 1:
        count = engine.count(cases[0].problem, rules.after_compiling(cases, limits))
        return cases[0].weight * count
    return added_up(cases, _counts(cases, limits)).get((), 0)


def count_rows(
    format: Format, by: Sequence[str], limits: Limits, weighting: Weighting = Weighting.DECKS
) -> BreakdownCounts:
    """The number of legal decks for each value of the quantities, sorted, with no empty row."""
    cases = rules.cases(format, tuple(by), weighting)
    return added_up(cases, _counts(cases, limits))


def _counts(cases: Sequence[rules.Case], limits: Limits) -> list[CountsByKey]:
    if len(cases) == 1:
        return [engine.breakdown(cases[0].problem, rules.after_compiling(cases, limits))]
    from genfunc.deckspace.cases import case_counts

    return case_counts(cases, limits)


def added_up(cases: Sequence[rules.Case], answers: Iterable[CountsByKey]) -> BreakdownCounts:
    """The format's counts from those of its cases, sorted, with no empty row."""
    rows: BreakdownCounts = {}
    for case, counts in zip(cases, answers, strict=True):
        for values, count in counts.items():
            key = case.key(values)
            rows[key] = rows.get(key, 0) + case.weight * count
    return {key: rows[key] for key in sorted(rows, key=_sort_key) if rows[key]}


def _sort_key(key: tuple[Number | str, ...]) -> list[tuple[bool, Number, str]]:
    """Numbers by value, then text alphabetically."""
    return [(True, 0, p.casefold()) if isinstance(p, str) else (False, p, "") for p in key]
