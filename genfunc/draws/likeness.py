"""Two ways to compare residuals, with which `grouping` merges hands that have the same future.

Both look only at a residual's form, so they may miss a likeness but never claim a false one.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from genfunc.draws.budget import HandBudget
from genfunc.draws.residual import (
    PartialValue,
    Residual,
    ResidualCall,
    ResidualQuery,
    ResidualSeparate,
    ResidualSum,
)
from genfunc.problem.traversal import bits
from genfunc.values import Number

_PAIRS_PER_ENTRY = 60
"""Comparing so many pairs of masks takes as long as an entry of the budget."""


class _PilesInView(NamedTuple):
    """The copies of some piles in a view. Both are masks."""

    piles: int
    view: int


class Likeness:
    """The comparisons, with what they have worked out so far."""

    def __init__(self, budget: HandBudget) -> None:
        self._budget = budget
        self._needs = cache(self._needs_of)
        self._totals = cache(self._totals_in)

    def is_no_harder(self, one: ResidualQuery, other: ResidualQuery) -> bool:
        """Whether the first query's condition holds whenever the second's does."""
        own, theirs = self._needs(one.parts[0]), self._needs(other.parts[0])
        self._budget.spend(1 + len(own) * len(theirs) // _PAIRS_PER_ENTRY, kept=False)
        return all(_is_met(what, least, theirs) for what, least in own.items())

    def alike_piles(self, queries: Iterable[ResidualQuery]) -> list[list[int]]:
        """The piles that the queries read, in groups of which they read only the total."""
        totals = frozenset[int]().union(*map(self._totals, queries))
        groups = [reduce(or_, totals)] if totals else []
        for piles in totals:
            groups = [part for each in groups for part in (each & piles, each & ~piles) if part]
        self._budget.spend(1 + len(totals) * len(groups) // _PAIRS_PER_ENTRY, kept=False)
        return [list(bits(group)) for group in groups]

    def _needs_of(self, condition: PartialValue) -> dict[Hashable, Number]:
        """A condition as `and` of lower bounds: on sums of copies, or of 1 on other conditions."""
        if isinstance(condition, ResidualSeparate):
            return {_PilesInView(piles, condition.views): n for piles, n in condition.needs}
        if isinstance(condition, ResidualCall) and condition.operation[0] == ">=":
            (total,), bound = condition.parts, condition.operation[1]
            assert not isinstance(bound, tuple), "only a cover has sets"
            if isinstance(total, ResidualSum) and not total.parts:
                return {total.addends: bound - total.constant}
            if isinstance(total, ResidualSum) and _needs_every_part(total, bound):
                needs: dict[Hashable, Number] = {}
                for part in total.parts:
                    for key, least in self._needs(part).items():
                        needs[key] = max(least, needs.get(key, least))
                return needs
        return {condition: 1}

    def _totals_in(self, term: PartialValue | ResidualQuery) -> frozenset[int]:
        """The masks of the piles whose copies some part of a term adds up."""
        if not isinstance(term, Residual):
            return frozenset()
        if isinstance(term, ResidualSeparate):
            return frozenset(piles for piles, _ in term.needs)
        own: dict[Hashable, int] = defaultdict(int)
        if isinstance(term, ResidualSum):
            for (pile, view, weight), times in Counter(term.addends).items():
                own[view, weight, times] |= pile
        return frozenset(own.values()).union(*map(self._totals, term.parts))


def _is_met(what: Hashable, least: Number, needs: Mapping[Hashable, Number]) -> bool:
    """Whether a lower bound follows from some others."""
    if isinstance(what, _PilesInView):
        return any(
            isinstance(other, _PilesInView)
            and other.view == what.view
            and n >= least
            and not other.piles & ~what.piles
            for other, n in needs.items()
        )
    return what in needs and needs[what] >= least


def _needs_every_part(total: ResidualSum, bound: Number) -> bool:
    """Whether it adds up conditions, and reaches the bound only if all of them hold."""
    comparisons = all(
        isinstance(part, ResidualSeparate)
        or (isinstance(part, ResidualCall) and part.operation[0] == ">=")
        for part in total.parts
    )
    is_count = not total.addends and set(total.factors) == {1}
    return comparisons and is_count and total.constant + len(total.parts) == bound
