"""The policy that makes an event likeliest, for a redraw, shrink or London mulligan.

It is found by backward induction. The last hand must be kept, which gives the chance after the
last mulligan. One mulligan earlier, a hand is kept if its own chance, with the best cards put on
the bottom, beats that; and so on back to the first hand. `--keep` or `--bottom` may fix some of the
choices, and the rest are still made as well as possible.

The result is the chance, and a `Decision` for each number of mulligans, which `policy_table` puts
into words. `swaps` has the same search for the swap mulligan.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc import progress
from genfunc.draws.chances import DealCounter, ShuffledDeck
from genfunc.draws.mulligans import Mulligans, StatedPolicy, allow_listing
from genfunc.draws.picking import CardPicker
from genfunc.draws.piles import Hand, Starts, without
from genfunc.values import Number, whole

_SOME_HANDS = 2_000


class Opening(NamedTuple):
    """A hand as drawn, its weight, and each best set of cards to bottom or swap from it."""

    hand: Hand
    ways: int
    options: Sequence[Hand]


class Decision(NamedTuple):
    """What is best after some number of mulligans. `keep` and `mulligan` are masks of openings."""

    openings: Sequence[Opening]
    keep: int
    mulligan: int
    """An opening in neither set may go either way."""
    free: bool
    """Whether to tell the player which hands to keep: not if `--keep` did."""
    tied: bool = False
    """Whether `--bottom` left some hand a choice."""


class _RatedOpenings:
    """Every opening of one size, likeliest first, and how many of the `deals` it `wins` if kept."""

    def __init__(
        self,
        deck: ShuffledDeck,
        method: DealCounter,
        dealt: Sequence[tuple[Hand, int]],
        bottomed: int,
        held: bool,
        picker: CardPicker,
    ) -> None:
        self.openings: list[Opening] = []
        self.wins: list[Number] = []
        self._tied = False
        nothing = [(0,) * len(deck.library)]
        library = deck.library
        for number, (hand, ways) in enumerate(dealt):
            if held or not deck.replacement:
                library = without(deck.library, hand)
            if bottomed:
                options = [gone for gone, _ in picker.bottoms(hand, bottomed)]
                wins = [method.ways(without(hand, gone), library).get((), 0) for gone in options]
                self._tied |= len(options) > 1
                most = max(wins)
                best = [gone for gone, won in zip(options, wins, strict=True) if won == most]
            else:
                most, best = method.ways(hand, library).get((), 0), nothing
            self.openings.append(Opening(hand, ways, best))
            self.wins.append(most)
            progress.report(number, len(dealt))
        self.deals = method.total(sum(library))
        self._total = sum(ways for _, ways in dealt)
        self._all = (1 << len(dealt)) - 1
        self._weights: Counter[Number] = Counter()
        self._masks: Counter[Number] = Counter()
        for number, (won, opening) in enumerate(zip(self.wins, self.openings, strict=True)):
            self._weights[won] += opening.ways
            self._masks[won] |= 1 << number

    def keeping_best(self, otherwise: Fraction) -> tuple[Fraction, Decision]:
        """The chance and the decision, if a mulligan has the chance `otherwise`."""
        even = whole(otherwise * self.deals)
        better = [won for won in self._weights if won > even]
        keep = sum(self._masks[won] for won in better)
        indifferent = self._masks[even]
        chance = self._chance([(won, self._weights[won]) for won in better], otherwise)
        mulligan = self._all - keep - indifferent
        return chance, Decision(self.openings, keep, mulligan, True, self._tied)

    def keeping(
        self, kept: Sequence[bool], otherwise: Fraction, free: bool
    ) -> tuple[Fraction, Decision]:
        """The same, when it is settled which openings are kept."""
        chosen = [number for number, keep in enumerate(kept) if keep]
        keep = sum(1 << number for number in chosen)
        chance = self._chance([(self.wins[n], self.openings[n].ways) for n in chosen], otherwise)
        return chance, Decision(self.openings, keep, self._all - keep, free, self._tied)

    def _chance(self, kept: Sequence[tuple[Number, int]], otherwise: Fraction) -> Fraction:
        """`kept` has the winning deals and the weight of the hands that are kept."""
        won = sum(wins * ways for wins, ways in kept)
        passed = self._total - sum(ways for _, ways in kept)
        return (Fraction(won, self.deals) + passed * otherwise) / self._total


def choose(
    deck: ShuffledDeck, plan: Mulligans, method: DealCounter, policy: StatedPolicy
) -> tuple[Fraction, list[Decision]]:
    """The highest chance of the event that `method` counts, and the decisions by mulligans taken.

    `policy` may settle some of the choices. With unlimited mulligans, the last decision serves from
    there on.
    """
    last = _last(plan)
    allow_listing(deck, plan._replace(most=last))
    levels: dict[object, _RatedOpenings] = {}
    dealt: dict[tuple[int, bool], list[tuple[Hand, int]]] = {}
    chance, decisions = Fraction(0), []
    for taken in range(last, plan.taken - 1, -1):
        size, bottomed, held = shape = plan.drawn(taken), plan.bottomed(taken), plan.is_held(taken)
        if (size, held) not in dealt:
            dealt[size, held] = sorted(deck.openings(size, held), key=lambda each: -each[1])
        clauses = policy.clauses_after(taken)
        if (shape, clauses) not in levels:
            with progress.part(last - taken, last + 1 - plan.taken):
                picker = CardPicker(clauses, deck.evaluator)
                levels[shape, clauses] = _RatedOpenings(
                    deck, method, dealt[size, held], bottomed, held, picker
                )
        level = levels[shape, clauses]
        if policy.keeps or taken == plan.most:
            keep = deck.evaluator.of(policy.keep_after(taken, plan.most))
            kept = [deck.evaluator.holds(keep, each.hand) for each in level.openings]
            chance, decision = level.keeping(kept, chance, free=not policy.keeps)
        elif taken == last:
            # Redraws that cost nothing are best used to wait for one of the very best hands.
            top = max(level.wins)
            kept = [won == top for won in level.wins]
            chance, decision = level.keeping(kept, Fraction(top, level.deals), free=True)
        else:
            chance, decision = level.keeping_best(chance)
        decisions.append(decision)
    return chance, decisions[::-1]


def some_starts(deck: ShuffledDeck, plan: Mulligans, policy: StatedPolicy) -> Starts:
    """A spread of the kept hands that `choose` rates, from the first hand and from the last."""
    found = []
    for taken in dict.fromkeys((plan.taken, _last(plan))):
        dealt = deck.openings(plan.drawn(taken), plan.is_held(taken))
        picker = CardPicker(policy.clauses_after(taken), deck.evaluator)
        found += [
            (without(hand, gone), without(deck.library, hand))
            for hand, _ in dealt[:: 1 + len(dealt) // _SOME_HANDS]
            for gone, _ in picker.bottoms(hand, plan.bottomed(taken))
        ]
    return found


def _last(plan: Mulligans) -> int:
    """The most mulligans that need a decision of their own."""
    return plan.taken + (plan.held is not None) if plan.most is None else plan.most
