"""The chance of a condition, once it is known how the hand comes about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, prod
from typing import NamedTuple

from genfunc import progress
from genfunc.draws.budget import Budget
from genfunc.draws.dealing import Future, Hand, Key, hands, replaced_hands, without
from genfunc.draws.piles import Pile
from genfunc.draws.stages import HAND, MOST_DRAWN, Stage, Timeline
from genfunc.draws.terms import Terms
from genfunc.draws.trend import trend
from genfunc.draws.zones import EngineFuture
from genfunc.limits import Limits
from genfunc.problem.traversal import remapped, zones_read
from genfunc.problem.types import TRUE, AllOf, Condition, Quantity

FEW_DEALS = 3000
"""Up to this many deals by pile, the recursion beats the engine: see tests/benchmarks/odds.py."""
FEW_PILES = 12
MANY_SPLITS = 30_000
"""Of two piles over the stages. Past it, one plan of the engine for each hand is quicker."""


class Round(NamedTuple):
    """One way to come to a hand: from a state, draw `hand` cards, and keep them if `keep` holds."""

    weight: Fraction
    states: Mapping[tuple[Hand, Hand], int]
    """Further weights, by (cards in hand, library). All of the libraries have one size."""
    hand: int = 0
    keep: Condition = TRUE
    listed: bool = True
    """False if the one state is the deck before any draw, with or without its held cards."""
    kept: Fraction | None = None
    """The chance of `keep`, if that is known."""


class Shuffled:
    """A deck as piles, shuffled."""

    def __init__(self, piles: Sequence[Pile], replacement: bool, limits: Limits) -> None:
        self.piles, self.replacement = piles, replacement
        self.library = tuple(pile.copies for pile in piles)
        self.held = tuple(pile.held for pile in piles)
        self.budget = Budget(limits, sum(pile.kinds for pile in piles))
        self.terms = Terms([n + MOST_DRAWN * replacement for n in self.library], self.budget)

    def start(self, held: bool) -> dict[tuple[Hand, Hand], int]:
        """The state before any draw."""
        kept = self.held if held else (0,) * len(self.piles)
        return {(kept, without(self.library, kept)): 1}

    def openings(self, size: int, held: bool) -> list[tuple[Hand, int]]:
        """Every hand that can be dealt, with its weight."""
        if held:
            return [(self.held, 1)]
        return (replaced_hands if self.replacement else hands)(self.library, size)

    def spread(
        self,
        rounds: Sequence[Round],
        timeline: Timeline,
        condition: Condition,
        by: Sequence[Quantity] = (),
    ) -> dict[Key, Fraction]:
        """The chance that the condition holds and the quantities have each tuple of values."""
        found: dict[Key, Fraction] = {}
        ways: dict[Key, int]
        for number, each in enumerate(rounds):
            if each.kept and not by and _assured(condition, each.keep, timeline):
                ways, total = {(): each.kept.numerator}, each.kept.denominator
            else:
                both = condition if each.keep is TRUE else AllOf((each.keep, condition))
                with progress.part(number, len(rounds)):
                    ways, total = self._ways(each, timeline, both, by)
            top, bottom = each.weight.numerator, each.weight.denominator * total
            for key, count in ways.items():
                chance = Fraction(top * count, bottom)
                found[key] = found[key] + chance if key in found else chance
        return found

    def chance(self, rounds: Sequence[Round], timeline: Timeline, condition: Condition) -> Fraction:
        """The chance that the condition holds."""
        return self.spread(rounds, timeline, condition).get((), Fraction(0))

    def future(
        self, timeline: Timeline, condition: Condition, by: Sequence[Quantity] = (), hand: int = 0
    ) -> Future | EngineFuture:
        """What follows a known hand. Only very long draws are worth a plan for each hand."""
        self.budget.allow_piles()
        stages = timeline.stages(zones_read(condition, *by), hand)
        if not self.replacement and prod(sorted(self._splits(stages))[-2:]) > MANY_SPLITS:
            return EngineFuture(timeline.seeing(0), stages, condition, by, self.budget)
        return Future(self.terms, self.terms.row(condition, by), timeline, stages, self.replacement)

    def _ways(
        self, start: Round, timeline: Timeline, condition: Condition, by: Sequence[Quantity]
    ) -> tuple[dict[Key, int], int]:
        """The deals that give each key, and all deals."""
        kept, library = next(iter(start.states))
        future: Future | EngineFuture
        if start.listed or (self.replacement and any(kept)):
            future = self.future(timeline, condition, by, start.hand)
        elif self._is_small(stages := timeline.stages(zones_read(condition, *by), start.hand)):
            row = self.terms.row(condition, by)
            future = Future(self.terms, row, timeline, stages, self.replacement)
        else:
            kinds = [pile.kinds for pile in self.piles]
            future = EngineFuture(
                timeline.seeing(0), stages, condition, by, self.budget, kinds, self.replacement
            )
        found: dict[Key, int] = defaultdict(int)
        for number, (state, weight) in enumerate(start.states.items()):
            for key, ways in future.ways(*state).items():
                found[key] += weight * ways
            progress.report(number + 1, len(start.states))
        return found, future.total(
            sum(p.kinds * n for p, n in zip(self.piles, library, strict=True))
        )

    def _splits(self, stages: Sequence[Stage]) -> list[int]:
        """For each pile that is read, a bound on the ways to put its copies into the stages."""
        most, count = prod(stage.size + 1 for stage in stages), len(stages)
        read = (pile.copies for pile in self.piles if pile.read)
        return [most if self.replacement else min(comb(n + count, count), most) for n in read]

    def _is_small(self, stages: Sequence[Stage]) -> bool:
        if len(self.piles) > FEW_PILES or any(pile.kinds > 1 for pile in self.piles):
            return False
        splits = self._splits(stages)
        if self.replacement and len(splits) == len(stages) == 1:
            return splits[0] <= 10 * FEW_DEALS  # one binomial sum
        by_stage = prod(comb(stage.size + len(splits), len(splits)) for stage in stages)
        return min(prod(splits), by_stage) <= FEW_DEALS


def _assured(condition: Condition, keep: Condition, timeline: Timeline) -> bool:
    """Whether `keep` asks the hand for the whole condition, which no draw can then undo."""
    wanted = condition.conditions if isinstance(condition, AllOf) else (condition,)
    shown = keep.conditions if isinstance(keep, AllOf) else (keep,)
    if len(wanted) > len(shown) or not trend(condition) <= {1}:
        return False
    if timeline.aside and zones_read(condition) & timeline.seeing_aside():
        return False
    return all(remapped(part, zones=lambda views: HAND) in shown for part in wanted)
