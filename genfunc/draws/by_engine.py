"""Counting deals with the engine: the quicker method for long draws and for many piles.

A deal is restated as a deck-counting `Problem`. Each stage becomes a zone of a fixed size, each
pile a class of cards, and the event a rule; copies are told apart, so that every deal counts once.
A kept hand is one more zone, whose cards are fixed. Each hand costs a plan of its own.

`by_recursion` is the other method, and `chances` chooses between the two.
"""

from collections.abc import Sequence
from math import comb, prod
from typing import NamedTuple

from genfunc.draws.piles import Hand
from genfunc.draws.residual import ByValues
from genfunc.draws.timeline import DealQuestion, Stage
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.traversal import remapped, zones_read


class ByEngine(NamedTuple):
    """Counts the deals of these stages. With replacement, the kept hand must be empty."""

    question: DealQuestion
    kinds: Sequence[int]
    limits: Limits

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return self.question.total(cards)

    def ways(self, kept: Hand, library: Hand) -> dict[ByValues, int]:
        """The deals from the library that pass the condition, by value, with this hand kept."""
        from genfunc import engine

        problem = self._problem(kept, library)
        if self.question.by:
            found = engine.breakdown(problem, self.limits)
        else:
            found = {(): engine.count(problem, self.limits)}
        # The engine also counts which copies make up the hand.
        piles = zip(self.kinds, kept, library, strict=True)
        hands = prod(comb(n + rest, n) ** kinds for kinds, n, rest in piles)
        return {key: ways // hands for key, ways in found.items() if ways}

    def _problem(self, kept: Hand, library: Hand) -> p.Problem:
        condition, by, hand_views, drawn, replacement = self.question
        held = sum(k * n for k, n in zip(self.kinds, kept, strict=True))
        stages = [*([Stage(held, hand_views)] if held else []), *drawn]
        unseen = zones_read(condition, *by)
        for stage in stages:
            unseen &= ~stage.views
        if unseen or not stages:
            stages.append(Stage(0, unseen))  # Every view needs a zone, even one that sees nothing.

        def zones_of(views: int) -> p.Zones:
            return sum(1 << zone for zone, stage in enumerate(stages) if stage.views & views)

        rules = [p.Rule("the event", remapped(condition, zones=zones_of))]
        for zone, stage in enumerate(stages):
            size = p.Copies(tuple((pile, zone, 1) for pile in range(len(kept))))
            is_full = p.Compare(size, "=", stage.size)
            rules.append(p.Rule(f"{stage.size:,} cards are drawn", is_full))
        if held:
            fixed = p.Breaks(tuple((pile, 1, ((n, n),)) for pile, n in enumerate(kept)))
            rules.append(p.Rule("the hand", p.Compare(fixed, "=", 0)))
        seen = sum(stage.size for stage in stages)
        return p.Problem(
            tuple(f"stage {zone + 1}" for zone in range(len(stages))),
            tuple(
                p.CardClass(k, 0, seen if replacement else min(n + rest, seen), n + rest)
                for k, n, rest in zip(self.kinds, kept, library, strict=True)
            ),
            tuple(rules),
            tuple(p.Breakdown("--by", remapped(each, zones=zones_of)) for each in by),
            p.Weighting.REPLACEMENT if replacement else p.Weighting.PHYSICAL,
        )
