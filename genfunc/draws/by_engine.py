"""Counting deals with the engine: the quicker method for long draws and for many piles.

A deal is restated as a deck-counting `Problem`. Each stage becomes a zone of a fixed size, each
pile a class of cards, and the event a rule; copies are told apart, so that every deal counts once.
A kept hand is one more zone, whose cards are fixed. Each hand costs a plan of its own.

`by_recursion` is the other method, and `chances` chooses between the two.
"""

from collections.abc import Sequence
from math import comb, prod

from genfunc.draws.piles import Hand, deals
from genfunc.draws.residual import ByValues
from genfunc.draws.timeline import Stage
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.traversal import remapped, zones_read


class ByEngine:
    """Counts the deals of these stages. With replacement, the kept hand must be empty."""

    def __init__(
        self,
        condition: p.Condition,
        by: Sequence[p.Quantity],
        hand_views: int,
        stages: Sequence[Stage],
        replacement: bool,
        kinds: Sequence[int],
        limits: Limits,
    ) -> None:
        self._condition, self._by, self._hand_views = condition, by, hand_views
        self._stages, self._replacement = stages, replacement
        self._kinds, self._limits = kinds, limits

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return deals(cards, [stage.size for stage in self._stages], self._replacement)

    def ways(self, kept: Hand, library: Hand) -> dict[ByValues, int]:
        """The deals from the library that pass the condition, by value, with this hand kept."""
        from genfunc import engine

        kinds = self._kinds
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

    def _problem(self, kinds: Sequence[int], kept: Hand, library: Hand) -> p.Problem:
        held = sum(k * n for k, n in zip(kinds, kept, strict=True))
        stages = [*([Stage(held, self._hand_views)] if held else []), *self._stages]
        unseen = zones_read(self._condition, *self._by)
        for stage in stages:
            unseen &= ~stage.views
        if unseen or not stages:
            stages.append(Stage(0, unseen))  # Every view needs a zone, even one that sees nothing.

        def zones_of(views: int) -> p.Zones:
            return sum(1 << zone for zone, stage in enumerate(stages) if stage.views & views)

        rules = [p.Rule("the event", remapped(self._condition, zones=zones_of))]
        for zone, stage in enumerate(stages):
            size = p.Copies(tuple((pile, zone, 1) for pile in range(len(kept))))
            rules.append(
                p.Rule(f"{stage.size:,} cards are drawn", p.Compare(size, "=", stage.size))
            )
        if held:
            fixed = p.Breaks(tuple((pile, 1, ((n, n),)) for pile, n in enumerate(kept)))
            rules.append(p.Rule("the hand", p.Compare(fixed, "=", 0)))
        seen = sum(stage.size for stage in stages)
        return p.Problem(
            tuple(f"stage {zone + 1}" for zone in range(len(stages))),
            tuple(
                p.CardClass(k, 0, seen if self._replacement else min(n + rest, seen), n + rest)
                for k, n, rest in zip(kinds, kept, library, strict=True)
            ),
            tuple(rules),
            tuple(p.Breakdown("--by", remapped(each, zones=zones_of)) for each in self._by),
            p.Weighting.REPLACEMENT if self._replacement else p.Weighting.PHYSICAL,
        )
