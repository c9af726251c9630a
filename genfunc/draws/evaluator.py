"""Partial evaluation: builds the residuals of a question, and simplifies them as cards are seen.

Here `Land >= 2` reads pile 0 in view 0. One land leaves a residual, and a second settles it:

>>> from genfunc.limits import Limits
>>> evaluator = PartialEvaluator([24], HandBudget(Limits(), 1))
>>> two_lands = evaluator.of(p.Compare(p.Copies(((0, 0, 1),)), ">=", 2))
>>> one_more = evaluator.holding(two_lands, [1], EVERY)
>>> isinstance(one_more, Residual), evaluator.holding(one_more, [1], EVERY)
(True, 1)
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from genfunc.draws.budget import HandBudget
from genfunc.draws.residual import (
    EVERY,
    Addend,
    Callee,
    Needs,
    Observation,
    PartialQuery,
    PartialValue,
    Residual,
    ResidualCall,
    ResidualMost,
    ResidualQuery,
    ResidualSeparate,
    ResidualSum,
    SubsetOption,
)
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS, smallest_cover
from genfunc.problem.intervals import IntSet, copy_ranges
from genfunc.problem.traversal import Tree, bits
from genfunc.values import Number

_Partial = TypeVar("_Partial", PartialValue, PartialQuery)


class PartialEvaluator:
    """Builds and simplifies residuals, given the most copies of each pile that a view can see."""

    def __init__(self, most_copies: Sequence[int], budget: HandBudget) -> None:
        self._most_copies = {1 << pile: copies for pile, copies in enumerate(most_copies)}
        self._sums: dict[object, ResidualSum] = {}
        self._calls: dict[object, PartialValue] = {}
        self._mosts: dict[frozenset[SubsetOption], ResidualMost] = {}
        self._separates: dict[tuple[int, Needs], ResidualSeparate] = {}
        self._queries: dict[object, PartialQuery] = {}
        self._unshifted: dict[ResidualQuery, tuple[ResidualQuery, Number]] = {}
        self.budget = budget

    def observe(self, term: _Partial, seen: Observation) -> _Partial:
        """What is left of a value or a query after an observation."""
        if not isinstance(term, Residual) or not term.piles & seen[0]:
            return term
        found = term.known.get(seen, ...)  # None is a result, so it cannot mark a miss.
        if found is ...:
            found = term.known[seen] = self._after(term, seen)
            self.budget.spend()
        return found

    def _after(self, term: Residual[Any], seen: Observation) -> Any:
        if type(term) is ResidualSum:
            return self._sum_after(term, seen)
        if type(term) is ResidualMost:
            return self._most_after(term, seen)
        if type(term) is ResidualSeparate:
            return self._separate_after(term, seen)
        parts = tuple([self.observe(each, seen) for each in term.parts])
        if type(term) is ResidualCall:
            return self._call(term.operation, parts)
        return self._query(parts)

    def close(self, term: _Partial, views: int) -> _Partial:
        """What is left once no more cards will come into these views."""
        if not isinstance(term, Residual) or not term.views & views:
            return term
        return self.observe(term, (EVERY, (), views & term.views))

    def holding(self, term: _Partial, hand: Sequence[int], views: int) -> _Partial:
        """What is left once the cards of a hand have come into these views."""
        for pile, copies in enumerate(hand):
            if not isinstance(term, Residual):
                break
            if copies and term.piles >> pile & 1:
                term = self.observe(term, (1 << pile, ((views, copies),), 0))
        return term

    def holds(self, condition: PartialValue, hand: Sequence[int]) -> bool:
        """Whether a condition holds of a hand alone."""
        if isinstance(condition, Residual):
            condition = self.close(self.holding(condition, hand, EVERY), EVERY)
        return bool(condition)

    def unshifted(self, query: ResidualQuery) -> tuple[ResidualQuery, Number]:
        """Split the constant off a query's one quantity, if that is a sum.

        `3 + Land` and `5 + Land` have one distribution but for a shift, so they can share it.
        """
        if not isinstance(total := query.parts[1], ResidualSum) or not total.constant:
            return query, 0
        if query not in self._unshifted:
            rest = self._sum(0, total.addends, zip(total.factors, total.parts, strict=True))
            shifted = self._query((query.parts[0], rest))
            assert isinstance(shifted, ResidualQuery), "it reads the same cards as the query"
            self._unshifted[query] = shifted, total.constant
        return self._unshifted[query]

    def query(self, condition: p.Condition, by: Iterable[p.Quantity] = ()) -> PartialQuery:
        """The question: does the condition hold, and if so, what are the quantities?"""
        return self._query((self.of(condition), *map(self.of, by)))

    def of(self, tree: Tree) -> PartialValue:
        """A condition or a quantity, before any card is known."""
        match tree:
            case p.Copies(weights):
                return self._sum(0, tuple([(1 << pile, 1 << v, w) for pile, v, w in weights]), ())
            case p.AllOf(parts):
                return self._at_least(len(parts), map(self.of, parts))
            case p.AnyOf(parts):
                return self._at_least(1, map(self.of, parts))
            case p.Not(inner):
                return self._sum(1, (), [(-1, self.of(inner))])
            case p.Compare(inner, operator, constant) | p.Divided(inner, operator, constant):
                return self._call((operator, constant), (self.of(inner),))
            case p.Holds(inner):
                return self.of(inner)
            case p.Greatest(quantities):
                return self._call(("greatest", 0), tuple(map(self.of, quantities)))
            case p.Linear(constant, terms):
                return self._sum(constant, (), [(factor, self.of(each)) for factor, each in terms])
            case p.Breaks(tests):
                return self._breaks((((pile, views),), allowed) for pile, views, allowed in tests)
            case p.GroupBreaks(groups):
                return self._breaks(groups)
            case p.Largest(values):
                return self._largest(values)
            case p.Cover(sets):
                present = tuple(self._has([(pile, views)], 1) for pile, views, _ in sets)
                return self._call((None, tuple(each for _, _, each in sets)), present)
            case p.Separate(selections):
                return self._separate(selections)
            case p.Most(quantity, condition):
                return self._most([(self.of(condition), self.of(quantity))])

    def _has(self, selection: Iterable[tuple[int, int]], copies: int) -> PartialValue:
        """Whether the selected copies are this many or more."""
        addends = {(1 << pile, 1 << view, 1) for pile, views in selection for view in bits(views)}
        return self._call((">=", copies), (self._sum(0, tuple(sorted(addends)), ()),))

    def _at_least(self, needed: int, conditions: Iterable[PartialValue]) -> PartialValue:
        return self._call((">=", needed), (self._sum(0, (), [(1, each) for each in conditions]),))

    def _breaks(self, groups: Iterable[tuple[p.Selection, IntSet]]) -> PartialValue:
        """How many selections have a number of copies outside their allowed set."""
        broken = []
        for selection, allowed in groups:
            # Start from 1, take 1 off on entering an allowed range, and add it back on leaving.
            ranges = copy_ranges(allowed)
            steps = [(-1, self._has(selection, low)) for low, _ in ranges]
            steps += [(1, self._has(selection, high + 1)) for _, high in ranges if high is not None]
            broken.append((1, self._call((">=", 1), (self._sum(1, (), steps),))))
        return self._sum(0, (), broken)

    def _largest(self, values: Sequence[tuple[int, int, Number]]) -> PartialValue:
        """The largest value is the sum of the steps up to each value that some card reaches."""
        levels = sorted({value for _, _, value in values})
        steps = [
            (level - below, self._has([(pile, z) for pile, z, v in values if v >= level], 1))
            for below, level in zip([0, *levels], levels, strict=False)
        ]
        return self._sum(0, (), steps)

    def _separate(self, selections: Sequence[p.Selection]) -> PartialValue:
        """Hall's theorem: every group of selectors must have as many copies as it has members."""
        needs, view = {0: 0}, 0
        for selection, times in Counter(selections).items():
            self.budget.spend(len(needs))
            own = sum(1 << pile for pile, _ in selection)
            view |= selection[0][1] if selection else 0
            for piles, needed in list(needs.items()):
                needs[piles | own] = max(needs.get(piles | own, 0), needed + times)
        self.budget.spend(len(needs) * len(selections), kept=False)
        return self._needing(view, needs.items())

    def _separate_after(self, term: ResidualSeparate, seen: Observation) -> PartialValue:
        piles, gains, closed = seen
        copies = sum(n for views, n in gains if views & term.views)
        still_open = ~piles if closed & term.views else EVERY
        return self._needing(
            term.views,
            [(own & still_open, n - copies if own & piles else n) for own, n in term.needs],
        )

    def _needing(self, view: int, needs: Iterable[tuple[int, int]]) -> PartialValue:
        """The needs, less those that are met or that follow from a need on fewer piles."""
        kept: list[tuple[int, int]] = []
        for piles, less in sorted((piles, -n) for piles, n in needs if n > 0):  # Subsets first.
            if not piles:
                return 0
            if not any(n >= -less and not fewer & ~piles for fewer, n in kept):
                kept.append((piles, -less))
        self.budget.spend(len(kept) ** 2 // 400, kept=False)
        key = (view, frozenset(kept))
        if kept and key not in self._separates:
            self._separates[key] = ResidualSeparate(*key)
        return self._separates[key] if kept else 1

    def _most_after(self, most: ResidualMost, seen: Observation) -> PartialValue:
        """Each option may take any number of the observed copies."""
        piles, gains, closed = seen
        copies = sum(n for views, n in gains if views & most.views)
        takes = [(piles, ((most.views, n),) if n else (), closed) for n in range(copies + 1)]
        self.budget.spend(len(takes) * len(most.options), kept=False)
        return self._most(
            (self.observe(condition, take), self.observe(quantity, take))
            for condition, quantity in most.options
            for take in takes
        )

    def _most(self, options: Iterable[SubsetOption]) -> PartialValue:
        """The best of the options, without those that another is sure to match."""
        by_shape: dict[object, SubsetOption] = {}
        reached: list[Number] = []
        for condition, quantity in options:
            if condition != 0:
                shape: object = condition
                if isinstance(quantity, ResidualSum):  # Of `2 + Land` and `3 + Land`, keep one.
                    shape = (condition, quantity.addends, *quantity.factors, *quantity.parts)
                elif isinstance(quantity, Residual):
                    shape = (condition, quantity)
                if shape not in by_shape or _high(by_shape[shape][1]) < _high(quantity):
                    by_shape[shape] = condition, quantity
        for condition, quantity in by_shape.values():
            if self.close(condition, EVERY):
                reached.append(_high(self.close(quantity, EVERY)))
        kept = set(by_shape.values())
        if reached:
            low = max(reached)
            kept = {option for option in kept if _high(option[1]) > low} | {(1, low)}
        else:
            low = min([0, *(q.low if isinstance(q, Residual) else q for _, q in kept)])
        high = max([low if reached else 0, *(_high(quantity) for _, quantity in kept)])
        if low == high:
            return low
        key = frozenset(kept)
        return self._mosts.get(key) or self._mosts.setdefault(key, ResidualMost(key, low, high))

    def _sum_after(self, total: ResidualSum, seen: Observation) -> PartialValue:
        """Move the observed copies into the constant, and drop the addends that are closed."""
        piles, gains, closed = seen
        constant, still_open = total.constant, []
        for addend in total.addends:
            pile, view, weight = addend
            if pile & piles:
                for views, copies in gains:
                    if views & view:
                        constant += weight * copies
            if not (pile & piles and view & closed):
                still_open.append(addend)
        if not total.parts:
            return self._sum(constant, tuple(still_open), ()) if still_open else constant
        parts = [self.observe(each, seen) for each in total.parts]
        return self._sum(constant, tuple(still_open), zip(total.factors, parts, strict=True))

    def _sum(
        self,
        constant: Number,
        addends: tuple[Addend, ...],
        terms: Iterable[tuple[Number, PartialValue]],
    ) -> PartialValue:
        factors, parts = [], []
        for factor, part in terms:
            if isinstance(part, Residual):
                factors.append(factor)
                parts.append(part)
            else:
                constant += factor * part
        if not addends and not parts:
            return constant
        key = (constant, addends, *factors, *parts)
        found = self._sums.get(key)
        if found is None:
            found = ResidualSum(constant, addends, factors, parts, self._most_copies)
            self._sums[key] = found
        return found

    def _call(self, operation: Callee, parts: tuple[PartialValue, ...]) -> PartialValue:
        found = self._calls.get((operation, parts))
        if found is None:
            low, high = _bounds(operation, parts)
            found = low if low == high else ResidualCall(operation, parts, low, high)
            self._calls[operation, parts] = found
        return found

    def _query(self, parts: tuple[PartialValue, ...]) -> PartialQuery:
        if parts[0] == 0:
            return None
        found = self._queries.get(parts)
        if found is None:
            values = [part for part in parts if not isinstance(part, Residual)]
            found = tuple(values[1:]) if len(values) == len(parts) else ResidualQuery(parts)
            self._queries[parts] = found
        return found


def _high(value: PartialValue) -> Number:
    return value.high if isinstance(value, Residual) else value


def _bounds(operation: Callee, parts: Sequence[PartialValue]) -> tuple[Number, Number]:
    """The least and greatest value of an operation. They are equal if all its parts are settled."""
    if operation[0] is None:
        if any(isinstance(part, Residual) for part in parts):
            return 0, len(parts)
        fewest = smallest_cover({s for s, there in zip(operation[1], parts, strict=True) if there})
        return fewest, fewest
    if operation[0] == "greatest":
        ranges = [
            (each.low, each.high) if isinstance(each, Residual) else (each, each) for each in parts
        ]
        return max(low for low, _ in ranges), max(high for _, high in ranges)
    (operator, constant), inner = operation, parts[0]
    low, high = (inner.low, inner.high) if isinstance(inner, Residual) else (inner, inner)
    if operator == "%":
        if low == high:
            return low % constant, low % constant
        return min(0, constant), max(0, constant)
    if operator == "//":
        ends = low // constant, high // constant
        return min(ends), max(ends)
    compare = COMPARISONS[operator]
    truth = compare(low, constant)
    if truth != compare(high, constant) or low < constant < high:
        return 0, 1
    return int(truth), int(truth)
