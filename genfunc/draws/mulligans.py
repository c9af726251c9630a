"""The rules of the mulligans, and the hands that a stated policy ends with.

`Mulligans` says how many cards are drawn, and put on the bottom, after each number of mulligans.
Playing a policy that `--keep` states gives a list of weighted branches, which `chances` counts.

A redraw or a shrink keeps or returns the whole hand, so `redrawn` needs only the chance of keeping:
if that is k, the second hand is reached with weight 1 - k. A London mulligan picks cards, so
`bottomed` lists every hand. `swaps` does the same for swaps, and `best_policy` finds a policy when
none is stated.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb, lcm
from operator import add
from typing import NamedTuple

from genfunc.draws.chances import Branch, ShuffledDeck
from genfunc.draws.piles import Hand, hand_counts, hands, without
from genfunc.draws.timeline import Timeline
from genfunc.errors import InputError
from genfunc.problem.types import TRUE, Condition

KINDS = ("redraw", "shrink", "london", "swap")
MOST_MULLIGANS = 1000
BottomOrder = Sequence[frozenset[int]]
"""Sets of piles, in the order in which they go to the bottom."""


class Mulligans(NamedTuple):
    """How the opening hand comes about."""

    hand: int
    kind: str | None = None
    most: int | None = 0
    """The most mulligans taken. None is no limit."""
    free: int = 0
    """How many of them cost no card."""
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


def keep_after(keeps: Sequence[Condition], taken: int, most: int | None) -> Condition:
    """When to keep after `taken` mulligans. The last of `keeps` serves for any more."""
    return TRUE if taken == most else keeps[min(taken, len(keeps) - 1)]


def redrawn(
    deck: ShuffledDeck,
    plan: Mulligans,
    timeline: Timeline,
    keeps: Sequence[Condition],
    settled: bool,
) -> list[Branch]:
    """The branches of a policy that keeps or returns whole hands. No hand is listed.

    `settled` says that the last of `keeps` is right for any further number of mulligans.
    """
    weights: dict[tuple[bool, int, Condition], Fraction] = defaultdict(Fraction)
    chances: dict[tuple[bool, int, Condition], Fraction] = {}

    def start(weight: Fraction, held: bool, size: int, keep: Condition) -> Branch:
        kept = chances.get((held, size, keep))
        return Branch(weight, deck.start(held), 0 if held else size, keep, False, kept)

    reach, taken = Fraction(1), 0
    while reach:
        if taken >= len(keeps) and not settled:
            raise InputError(
                "--keep reads `mulligans` in a way that never settles, so unlimited mulligans "
                "cannot be summed. Give --mulligans a number."
            )
        held, size = plan.is_held(taken), plan.drawn(taken)
        keep = keep_after(keeps, taken, plan.most)
        key = (held, size, keep)
        if key not in chances:
            whole = start(Fraction(1), held, size, TRUE)
            chances[key] = Fraction(1) if keep is TRUE else deck.chance([whole], timeline, keep)
        if plan.most is None and settled and taken >= len(keeps) - 1 and not held:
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


def bottoms(hand: Hand, count: int, order: BottomOrder) -> list[tuple[Hand, int]]:
    """The sets of `count` cards that the order lets go, with the ways to pick each.

    >>> bottoms((1, 2, 4), 2, order=[frozenset({0})])
    [((1, 0, 1), 4), ((1, 1, 0), 2)]
    """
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
    return [(tuple(map(add, gone, more)), ways) for more, ways in hands(tier, count)]


def allow_listing(deck: ShuffledDeck, plan: Mulligans) -> None:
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
    deck: ShuffledDeck, plan: Mulligans, keeps: Sequence[Condition], order: BottomOrder
) -> tuple[list[Branch], bool]:
    """The branches of a London policy, and whether `order` left a tie. Ties break at random."""
    allow_listing(deck, plan)
    branches, tied = [], False
    reach, taken = Fraction(1), 0
    while reach:
        keep = deck.evaluator.of(keep_after(keeps, taken, plan.most))
        dealt = deck.openings(plan.drawn(taken), plan.is_held(taken))
        # Every C(n, k) divides lcm(1, ..., n).
        scale = lcm(*range(1, plan.hand + 1))
        states, passed = {}, 0
        for hand, ways in dealt:
            if not deck.evaluator.holds(keep, hand):
                passed += ways
                continue
            options = bottoms(hand, plan.bottomed(taken), order)
            tied |= len(options) > 1
            share = ways * scale // sum(picks for _, picks in options)
            for gone, picks in options:
                states[without(hand, gone), without(deck.library, hand)] = share * picks
        total = sum(ways for _, ways in dealt)
        if states:
            branches.append(Branch(reach / (total * scale), states))
        reach *= Fraction(passed, total)
        taken += 1
    return branches, tied
