"""The second method of `odds --verify`, which counts every deal again in another way.

A small question is enumerated, and each deal is judged by `problem.evaluation`, the definition of
what a condition means. A larger one goes to whichever of the recursion and the engine did not
answer it. The compiled texts and the arithmetic of the mulligans are the same both times.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from genfunc.draws.budget import HandBudget
from genfunc.draws.by_engine import ByEngine
from genfunc.draws.chances import DealCounter, ShuffledDeck
from genfunc.draws.piles import Hand, hand_counts, hands, replaced_hands, without
from genfunc.draws.residual import ByValues
from genfunc.draws.timeline import DealQuestion, Stage
from genfunc.problem import evaluation
from genfunc.problem import types as p
from genfunc.problem.traversal import zones_read
from genfunc.values import Number

FEW_TO_ENUMERATE = 20_000
_ENTRIES_PER_DEAL, _ENTRIES_PER_PLAN = 100, 3_000
"""What these cost in the budget. Under the default limits, they give up after some 15 seconds."""


class ByEnumeration(NamedTuple):
    """Counts the deals of these stages by going through them, as numbers of copies by pile."""

    question: DealQuestion
    budget: HandBudget

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return self.question.total(cards)

    def ways(self, kept: Hand, library: Hand) -> dict[ByValues, int]:
        """The deals from the library that pass the condition, by value, with this hand kept."""
        condition, by, hand_views, stages, _ = self.question
        problem = p.Problem((), (p.CardClass(1),) * len(kept), ())
        seen_by = [hand_views, *(stage.views for stage in stages)]
        views = range(zones_read(condition, *by).bit_length())
        found: dict[ByValues, int] = defaultdict(int)
        for parts, ways in self._deals(library, stages):
            self.budget.spend(_ENTRIES_PER_DEAL, kept=False)
            deck = {
                (pile, 0): tuple(
                    sum(n for n, seeing in zip(copies, seen_by, strict=True) if seeing >> view & 1)
                    for view in views
                )
                for pile, copies in enumerate(zip(kept, *parts, strict=True))
            }
            if evaluation.holds(condition, problem, deck):
                found[tuple(evaluation.value(each, problem, deck) for each in by)] += ways
        return found

    def _deals(self, library: Hand, stages: Sequence[Stage]) -> Iterator[tuple[list[Hand], int]]:
        if not stages:
            yield [], 1
            return
        replacement = self.question.replacement
        for part, ways in (replaced_hands if replacement else hands)(library, stages[0].size):
            rest = library if replacement else without(library, part)
            for parts, more in self._deals(rest, stages[1:]):
                yield [part, *parts], ways * more


class _MeteredEngine(NamedTuple):
    """The engine, for many hands: each plan is within the limits, but all of them may not be."""

    engine: ByEngine
    budget: HandBudget

    def total(self, cards: int) -> int:
        return self.engine.total(cards)

    def ways(self, kept: Hand, library: Hand) -> Mapping[ByValues, Number]:
        self.budget.spend(_ENTRIES_PER_PLAN, kept=False)
        return self.engine.ways(kept, library)


class RecountedDeck(ShuffledDeck):
    """A deck whose deals are never counted by the method that `ShuffledDeck` would choose."""

    def _method(self, question: DealQuestion, hand_by_hand: bool) -> DealCounter:
        was_recursion = self._prefers_recursion(question, hand_by_hand)
        count = prod(
            hand_counts([size if self.replacement else n for n in self.library], size)[size]
            for size, _ in question.stages
        )
        few = FEW_TO_ENUMERATE // 500 if hand_by_hand else FEW_TO_ENUMERATE
        only_recursion = self.subsets or (self.replacement and hand_by_hand)
        if count <= few or only_recursion:
            self.budget.spend(count * _ENTRIES_PER_DEAL, kept=False)  # Refuse before listing them.
            self.shared.methods.add("enumeration")
            return ByEnumeration(question, self.budget)
        if was_recursion:
            self.shared.methods.add("engine")
            return _MeteredEngine(self._engine(question), self.budget)
        self.shared.methods.add("recursion")
        return self.recursion(question)
