"""The best policy for a redraw, shrink or London mulligan, by working back from the last hand."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc import progress
from genfunc.draws.dealing import Future, Hand, without
from genfunc.draws.mulligans import Mulligans, Order, allow_listing, at_level, bottoms
from genfunc.draws.shuffled import Shuffled
from genfunc.draws.stages import Timeline
from genfunc.draws.zones import EngineFuture
from genfunc.problem.types import Condition


class Opening(NamedTuple):
    """A hand as drawn, its weight, and each best set of cards to bottom or swap from it."""

    hand: Hand
    ways: int
    options: Sequence[Hand]


class Decision(NamedTuple):
    """What is best after some number of mulligans. Sets of openings are masks."""

    openings: Sequence[Opening]
    keep: int
    mulligan: int
    """An opening in neither set may go either way."""
    free: bool
    """Whether to tell the player which hands to keep: not if `--keep` did."""
    tied: bool = False
    """Whether `--bottom` left some hand a choice."""


class _Level:
    """Every opening of one size, with the deals that it wins if it is kept."""

    def __init__(
        self,
        deck: Shuffled,
        future: Future | EngineFuture,
        size: int,
        bottomed: int,
        held: bool,
        order: Order,
    ) -> None:
        dealt = sorted(deck.openings(size, held), key=lambda each: -each[1])
        self.openings: list[Opening] = []
        self.wins: list[int] = []
        self._tied = False
        nothing = [(0,) * len(deck.library)]
        library = deck.library
        for number, (hand, ways) in enumerate(dealt):
            if held or not deck.replacement:
                library = without(deck.library, hand)
            options = [gone for gone, _ in bottoms(hand, bottomed, order)] if bottomed else nothing
            wins = [future.ways(without(hand, gone), library).get((), 0) for gone in options]
            self._tied |= len(options) > 1
            most = max(wins)
            best = [gone for gone, won in zip(options, wins, strict=True) if won == most]
            self.openings.append(Opening(hand, ways, best))
            self.wins.append(most)
            progress.report(number, len(dealt))
        self.deals = future.total(sum(library))
        self.total = sum(ways for _, ways in dealt)
        self._weights: Counter[int] = Counter()
        self._masks: Counter[int] = Counter()
        for number, (won, opening) in enumerate(zip(self.wins, self.openings, strict=True)):
            self._weights[won] += opening.ways
            self._masks[won] |= 1 << number

    def against(self, otherwise: Fraction) -> tuple[Fraction, Decision]:
        """The chance, and the decision, when a mulligan is worth `otherwise`."""
        even, part = divmod(otherwise.numerator * self.deals, otherwise.denominator)
        better = [won for won in self._weights if won > even]
        keep = sum(self._masks[won] for won in better)
        tied = 0 if part else self._masks[even]
        won = sum(won * self._weights[won] for won in better)
        passed = self.total - sum(self._weights[won] for won in better)
        rest = (1 << len(self.openings)) - 1 - keep - tied
        chance = (Fraction(won, self.deals) + passed * otherwise) / self.total
        return chance, Decision(self.openings, keep, rest, True, self._tied)

    def stated(
        self, kept: Sequence[bool], otherwise: Fraction, free: bool
    ) -> tuple[Fraction, Decision]:
        """The same, when it is settled which openings are kept."""
        chosen = [number for number, keep in enumerate(kept) if keep]
        won = sum(self.wins[number] * self.openings[number].ways for number in chosen)
        passed = self.total - sum(self.openings[number].ways for number in chosen)
        keep = sum(1 << number for number in chosen)
        rest = (1 << len(self.openings)) - 1 - keep
        chance = (Fraction(won, self.deals) + passed * otherwise) / self.total
        return chance, Decision(self.openings, keep, rest, free, self._tied)


def choose(
    deck: Shuffled,
    plan: Mulligans,
    timeline: Timeline,
    event: Condition,
    keeps: Sequence[Condition] | None,
    order: Order,
) -> tuple[Fraction, list[Decision]]:
    """The highest chance of the event, and the decisions by mulligans taken.

    `keeps` and `order` settle some of the choices. With unlimited mulligans, the last decision
    serves from there on.
    """
    last = int(plan.held is not None) if plan.most is None else plan.most
    allow_listing(deck, plan._replace(most=last))
    future = deck.future(timeline, event)
    levels: dict[tuple[int, int, bool], _Level] = {}
    chance, decisions = Fraction(0), []
    for taken in range(last, -1, -1):
        shape = (plan.drawn(taken), plan.bottomed(taken), plan.is_held(taken))
        if shape not in levels:
            with progress.part(last - taken, last + 1):
                levels[shape] = _Level(deck, future, *shape, order)
        level = levels[shape]
        if keeps is not None or taken == plan.most:
            keep = deck.terms.of(at_level(keeps or (), taken, plan.most))
            kept = [bool(deck.terms.value(keep, each.hand)) for each in level.openings]
            chance, decision = level.stated(kept, chance, free=keeps is None)
        elif taken == last:
            # Redraws that cost nothing are best used to wait for one of the very best hands.
            top = max(level.wins)
            kept = [won == top for won in level.wins]
            chance, decision = level.stated(kept, Fraction(top, level.deals), free=True)
        else:
            chance, decision = level.against(chance)
        decisions.append(decision)
    return chance, decisions[::-1]
