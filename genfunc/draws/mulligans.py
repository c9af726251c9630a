"""Mulligans under a stated policy: the hands that it ends with, as rounds."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb, lcm
from typing import NamedTuple

from genfunc.draws.budget import hand_counts
from genfunc.draws.dealing import Hand, hands, without
from genfunc.draws.shuffled import Round, Shuffled
from genfunc.draws.stages import Timeline
from genfunc.errors import InputError
from genfunc.problem.types import TRUE, Condition

KINDS = ("redraw", "shrink", "london", "swap")
MOST_MULLIGANS = 1000
Order = Sequence[frozenset[int]]
"""Sets of piles, in the order in which they go to the bottom."""


class Mulligans(NamedTuple):
    """How the opening hand comes about."""

    hand: int
    kind: str | None = None
    most: int | None = 0
    """None is no limit."""
    free: int = 0
    held: int | None = None
    """The size of the first hand, if it is known already."""

    def drawn(self, taken: int) -> int:
        """The cards in the hand as drawn, after this many mulligans."""
        if self.is_held(taken) or (self.kind == "swap" and self.held is not None):
            return self.held or 0
        return self.hand - (max(taken - self.free, 0) if self.kind == "shrink" else 0)

    def bottomed(self, taken: int) -> int:
        """The cards that go to the bottom on keeping that hand."""
        return max(taken - self.free, 0) if self.kind == "london" else 0

    def is_held(self, taken: int) -> bool:
        """Whether that hand is the known one."""
        return self.held is not None and not taken

    def has_choices(self) -> bool:
        """Whether the player picks cards, so that hands have to be gone through one by one."""
        return bool(self.most) and (self.kind == "swap" or self.bottomed(self.most or 0) > 0)


def at_level(keeps: Sequence[Condition], taken: int, most: int | None) -> Condition:
    """When a hand is kept. The last of `keeps` serves from there on, and the last hand is kept."""
    return TRUE if taken == most else keeps[min(taken, len(keeps) - 1)]


def redrawn(
    deck: Shuffled, plan: Mulligans, timeline: Timeline, keeps: Sequence[Condition], settled: bool
) -> list[Round]:
    """Whole hands are kept or not, so no hand need be listed.

    `settled` says that the last of `keeps` is right for any further number of mulligans.
    """
    weights: dict[tuple[bool, int, Condition], Fraction] = defaultdict(Fraction)
    chances: dict[tuple[bool, int, Condition], Fraction] = {}

    def start(weight: Fraction, held: bool, size: int, keep: Condition) -> Round:
        kept = chances.get((held, size, keep))
        return Round(weight, deck.start(held), 0 if held else size, keep, False, kept)

    reach, taken = Fraction(1), 0
    while reach:
        if taken >= len(keeps) and not settled:
            raise InputError(
                "--keep reads `mulligans` in a way that never settles, so unlimited mulligans "
                "cannot be summed. Give --mulligans a number."
            )
        key = (plan.is_held(taken), plan.drawn(taken), at_level(keeps, taken, plan.most))
        if key not in chances:
            whole = start(Fraction(1), *key[:2], TRUE)
            chances[key] = Fraction(1) if key[2] is TRUE else deck.chance([whole], timeline, key[2])
        if plan.most is None and settled and taken >= len(keeps) - 1 and not key[0]:
            if not chances[key]:
                raise InputError(
                    "No hand passes --keep, so unlimited mulligans would never end. "
                    "Loosen --keep, or give --mulligans a number."
                )
            weights[key] += reach / chances[key]  # the geometric series
            break
        if chances[key]:
            weights[key] += reach
        reach *= 1 - chances[key]
        taken += 1
    return [start(weight, *key) for key, weight in weights.items()]


def bottoms(hand: Hand, count: int, order: Order) -> list[tuple[Hand, int]]:
    """The sets of `count` cards that the order lets go, with the ways to pick each."""
    gone = [0] * len(hand)
    for piles in order:
        tier = [n - gone[pile] if pile in piles else 0 for pile, n in enumerate(hand)]
        if sum(tier) >= count:
            break
        gone = [a + b for a, b in zip(gone, tier, strict=True)]
        count -= sum(tier)
    else:
        tier = list(without(hand, gone))
    if not any(gone):
        return hands(tier, count)
    return [(tuple(map(int.__add__, gone, more)), ways) for more, ways in hands(tier, count)]


def allow_listing(deck: Shuffled, plan: Mulligans) -> None:
    """Refuse at once if there are too many hands, or too many ways to put cards on the bottom."""
    deck.budget.allow_piles()
    size = plan.hand if plan.most != 0 or plan.held is None else 0
    counts = hand_counts([size if deck.replacement else n for n in deck.library], size)
    levels = range((plan.most or 0) + 1)
    sizes = {
        (plan.drawn(taken), plan.bottomed(taken)) for taken in levels if not plan.is_held(taken)
    }
    choices = sum(counts[n] * min(counts[b], comb(n, b)) for n, b in sizes)
    deck.budget.allow_hands(max((counts[n] for n, _ in sizes), default=1), choices)


def bottomed(
    deck: Shuffled, plan: Mulligans, keeps: Sequence[Condition], order: Order
) -> tuple[list[Round], bool]:
    """The London mulligan, with ties in the order broken at random; and whether there was one."""
    allow_listing(deck, plan)
    rounds, tied = [], False
    reach, taken = Fraction(1), 0
    while reach:
        keep = deck.terms.of(at_level(keeps, taken, plan.most))
        dealt = deck.openings(plan.drawn(taken), plan.is_held(taken))
        # Every C(n, k) divides lcm(1, ..., n).
        scale = lcm(*range(1, plan.hand + 1))
        states, passed = {}, 0
        for hand, ways in dealt:
            if not deck.terms.value(keep, hand):
                passed += ways
                continue
            options = bottoms(hand, plan.bottomed(taken), order)
            tied |= len(options) > 1
            share = ways * scale // sum(picks for _, picks in options)
            for gone, picks in options:
                states[without(hand, gone), without(deck.library, hand)] = share * picks
        total = sum(ways for _, ways in dealt)
        if states:
            rounds.append(Round(reach / (total * scale), states))
        reach *= Fraction(passed, total)
        taken += 1
    return rounds, tied
