"""Two ways to compare residuals, with which `grouping` merges hands that have the same future.

Both look only at a residual's form, so they may miss a likeness but never claim a false one.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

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

_PileReader = ResidualSum | ResidualSeparate


class _PilesInView(NamedTuple):
    """The copies of some piles in a view. Both are masks."""

    piles: int
    view: int


class Likeness:
    """The comparisons, with what they have worked out so far."""

    def __init__(self) -> None:
        self._needs = cache(self._needs_of)
        self._readers = cache(self._readers_in)

    def is_no_harder(self, one: ResidualQuery, other: ResidualQuery) -> bool:
        """Whether the first query's condition holds whenever the second's does."""
        theirs = self._needs(other.parts[0])
        return all(
            _is_met(what, least, theirs) for what, least in self._needs(one.parts[0]).items()
        )

    def alike_piles(self, queries: Iterable[ResidualQuery]) -> list[list[int]]:
        """The piles that the queries read, in groups of which they read only the total."""
        readings: dict[int, list[Hashable]] = defaultdict(list)
        for term in frozenset().union(*map(self._readers, queries)):
            if isinstance(term, ResidualSum):
                for pile, view, weight in term.addends:
                    readings[pile.bit_length() - 1].append((term, view, weight))
            else:
                for piles, _ in term.needs:
                    for pile in bits(piles):
                        readings[pile].append((term, piles))
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for pile in sorted(readings):
            groups[tuple(readings[pile])].append(pile)
        return list(groups.values())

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

    def _readers_in(self, term: PartialValue | ResidualQuery) -> frozenset[_PileReader]:
        if not isinstance(term, Residual):
            return frozenset()
        own = [term] if isinstance(term, _PileReader) else []
        return frozenset(own).union(*map(self._readers, term.parts))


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
