"""Counting deals with the engine: stages are zones of fixed sizes, and piles are classes."""

from collections.abc import Sequence
from math import comb, prod

from genfunc.draws.budget import Budget
from genfunc.draws.dealing import Hand, Key, deals
from genfunc.draws.stages import Stage, zones_of
from genfunc.problem.traversal import SomeTree, remapped, zones_read
from genfunc.problem.types import (
    Breakdown,
    Breaks,
    CardClass,
    Compare,
    Condition,
    Copies,
    Problem,
    Quantity,
    Rule,
    Weighting,
)


class EngineFuture:
    """Like `dealing.Future`, for draws of any size, and for piles of several `kinds`.

    A known hand is one more zone, of fixed cards, which the views `seeing` see. With
    replacement there can be none.
    """

    def __init__(
        self,
        seeing: int,
        stages: Sequence[Stage],
        condition: Condition,
        by: Sequence[Quantity],
        budget: Budget,
        kinds: Sequence[int] | None = None,
        replacement: bool = False,
    ) -> None:
        self._seeing, self._stages, self._condition, self._by = seeing, stages, condition, by
        self._limits, self._kinds, self._replacement = budget.limits, kinds, replacement

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return deals(cards, [stage.size for stage in self._stages], self._replacement)

    def ways(self, kept: Hand, library: Hand) -> dict[Key, int]:
        """The deals from the library that pass the condition, by key, with this hand kept."""
        from genfunc import engine

        kinds = self._kinds or [1] * len(kept)
        problem = self._problem(kinds, kept, library)
        if self._by:
            found = engine.breakdown(problem, self._limits)
        else:
            found = {(): engine.count(problem, self._limits)}
        # The engine also counts which copies make up the hand.
        hands = prod(
            comb(n + rest, n) ** k for k, n, rest in zip(kinds, kept, library, strict=True)
        )
        return {key: ways // hands for key, ways in found.items() if ways}

    def _problem(self, kinds: Sequence[int], kept: Hand, library: Hand) -> Problem:
        held = sum(k * n for k, n in zip(kinds, kept, strict=True))
        stages = [*([Stage(held, self._seeing)] if held else []), *self._stages]
        unseen = zones_read(self._condition, *self._by)
        for stage in stages:
            unseen &= ~stage.views
        if unseen or not stages:
            stages.append(Stage(0, unseen))

        def staged(tree: SomeTree) -> SomeTree:
            return remapped(tree, zones=lambda views: zones_of(views, stages))

        rules = [Rule("the event", staged(self._condition))]
        for zone, stage in enumerate(stages):
            size = Copies(tuple((pile, zone, 1) for pile in range(len(kept))))
            rules.append(Rule(f"{stage.size:,} cards are drawn", Compare(size, "=", stage.size)))
        if held:
            fixed = Breaks(tuple((pile, 1, ((n, n),)) for pile, n in enumerate(kept)))
            rules.append(Rule("the hand", Compare(fixed, "=", 0)))
        seen = sum(stage.size for stage in stages)
        return Problem(
            tuple(f"stage {zone + 1}" for zone in range(len(stages))),
            tuple(
                CardClass(k, 0, seen if self._replacement else min(n + rest, seen), n + rest)
                for k, n, rest in zip(kinds, kept, library, strict=True)
            ),
            tuple(rules),
            tuple(Breakdown("--by", staged(quantity)) for quantity in self._by),
            Weighting.REPLACEMENT if self._replacement else Weighting.PHYSICAL,
        )
