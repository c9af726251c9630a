"""Count at once all the rows of a sweep that differ only in the bounds of some rules.

With `sum(price) <= budget`, a sweep of `budget` is one breakdown by `sum(price)`, added up to each
budget. The format is compiled once, without that rule, and each row becomes a sibling in the family
of each case. The engine then chooses how to count them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from genfunc import rules
from genfunc.deckspace.cases import family_of, sibling_counts
from genfunc.deckspace.count import BreakdownCounts, added_up
from genfunc.display.rows import Key
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.family import Family, Sibling
from genfunc.problem.types import Weighting
from genfunc.rules.swept import swept_bounds
from genfunc.text import normalize
from genfunc.values import Number

MOST_SIBLINGS = 2_000_000
"""The most rows × cases that are held at once."""


class SettingBatch(NamedTuple):
    """Settings that differ only in parameters that are bounds, and the places of those in a key."""

    settings: list[Key]
    places: dict[str, int]

    def counts(
        self, format: Format, by: Sequence[str], weighting: Weighting, limits: Limits
    ) -> list[BreakdownCounts]:
        """The counts at each setting. `format` is at any one of them."""
        bounds = swept_bounds(format, by, self.places)
        rows = [
            tuple([bound.range_at(values) for bound in bounds])
            for values in map(self._values, self.settings)
        ]
        quantities, places = [bound.quantity for bound in bounds], {bound.place for bound in bounds}
        cases = rules.cases(format, (*by, *quantities), weighting, without=places)
        if len(cases) * len(rows) > MOST_SIBLINGS:
            raise LimitError("The rows and the cases are too many to count together.")
        common: dict[int, Family] = {}

        def with_rows(case: rules.Case) -> Family:
            problem, varied, (own,) = family_of(case)
            if id(problem) not in common:
                kept, swept = problem.by[: -len(bounds)], problem.by[-len(bounds) :]
                common[id(problem)] = Family(replace(problem, by=kept), (*varied, *swept))
            siblings = tuple([Sibling(own.ranges + ranges, own.removed) for ranges in rows])
            return common[id(problem)]._replace(siblings=siblings)

        by_case = sibling_counts(cases, limits, with_rows)
        totals = [added_up(cases, [counts[at] for counts in by_case]) for at in range(len(rows))]
        return totals if by else [{(): counts.get((), 0)} for counts in totals]

    def _values(self, setting: Key) -> dict[str, Number]:
        parts = {name: setting[place] for name, place in self.places.items()}
        return {name: part for name, part in parts.items() if not isinstance(part, str)}


def batches_of(
    format: Format,
    by: Sequence[str],
    swept: Mapping[str, Sequence[Number | str]],
    settings: Sequence[Key],
) -> list[SettingBatch]:
    """The settings in batches; none if no swept parameter is only a bound."""
    places = {
        normalize(name): place
        for place, (name, values) in enumerate(swept.items())
        if len(values) > 1
        and not any(isinstance(value, str) for value in values)
        and swept_bounds(format, by, [name])
    }
    others = [place for place in range(len(swept)) if place not in places.values()]
    batches: dict[Key, list[Key]] = {}
    for setting in settings if places else ():
        batches.setdefault(tuple([setting[place] for place in others]), []).append(setting)
    return [SettingBatch(batch, places) for batch in batches.values()]
