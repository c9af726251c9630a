"""The rules of the mulligans, and the hands that a stated policy ends with.

`Mulligans` says how many cards are drawn, and put on the bottom, after each number of mulligans.
Playing a policy that `--keep` states gives a list of weighted branches, which `chances` counts.

A redraw or a shrink keeps or returns the whole hand, so `redrawn` needs only the chance of keeping:
if that is k, the second hand is reached with weight 1 - k. A London mulligan picks cards, so
`bottomed` lists every hand (see `grouping` for when they are too many). `swaps` does the same for
swaps, and `best_policy` finds a policy when none is stated.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple, TypeVar

from genfunc.draws.chances import Branch, ShuffledDeck
from genfunc.draws.picking import CardPicker, PileClause, common_scale, shares
from genfunc.draws.piles import hand_counts, without
from genfunc.draws.timeline import Timeline
from genfunc.errors import InputError
from genfunc.problem.types import TRUE, Condition

KINDS = ("redraw", "shrink", "london", "swap")
MOST_MULLIGANS = 1000
_RAREST_LISTED, _MOST_LISTED = Fraction(1, 10_000), 20
"""`--by mulligans` lists unlimited ones until the rest are this rare, or it has so many rows."""
_T = TypeVar("_T")


class StatedPolicy(NamedTuple):
    """As much of a policy as the options state, by mulligans taken. The last entries serve on."""

    keeps: Sequence[Condition]
    settled: bool
    """Whether the last of `keeps` is right for any further number of mulligans."""
    clauses: Sequence[tuple[PileClause, ...]]
    """The cards that go to the bottom, or that a swap keeps."""

    def keep_after(self, taken: int, most: int | None) -> Condition:
        """When to keep the hand."""
        return TRUE if taken == most else _serving(self.keeps, taken)

    def clauses_after(self, taken: int) -> tuple[PileClause, ...]:
        """Which cards to pick from the hand."""
        return _serving(self.clauses, taken)


def _serving(by_taken: Sequence[_T], taken: int) -> _T:
    return by_taken[min(taken, len(by_taken) - 1)]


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
    taken: int = 0
    """The mulligans that were taken before that hand."""

    def drawn(self, taken: int) -> int:
        """The cards in the hand as drawn, after this many mulligans."""
        if self.is_held(taken) or (self.kind == "swap" and self.held is not None):
            return self.held or 0
        return self.hand - (max(taken - self.free, 0) if self.kind == "shrink" else 0)

    def bottomed(self, taken: int) -> int:
        """The cards that go to the bottom on keeping that hand."""
        owed = max(taken - self.free, 0) if self.kind == "london" else 0
        if self.is_held(taken):  # A short hand has put them there already.
            return max(owed - max(self.hand - self.drawn(taken), 0), 0)
        return owed

    def is_held(self, taken: int) -> bool:
        """Whether that hand is the known one."""
        return self.held is not None and taken == self.taken

    def has_choices(self) -> bool:
        """Whether the player picks cards, so that hands have to be gone through one by one."""
        if self.kind == "swap":
            return self.most != self.taken
        return self.bottomed(self.most or 0) > 0


def redrawn(
    deck: ShuffledDeck, plan: Mulligans, timeline: Timeline, policy: StatedPolicy, apart: bool
) -> list[Branch]:
    """The branches of a policy that keeps or returns whole hands. No hand is listed.

    Numbers of mulligans that lead to the same hands share a branch, unless they must stay `apart`.
    """
    branches: dict[object, Branch] = {}
    chances: dict[tuple[bool, int, Condition], Fraction] = {}
    reach, taken = Fraction(1), plan.taken
    while reach:
        if taken >= len(policy.keeps) and not policy.settled:
            raise InputError(
                "--keep reads `mulligans` in a way that never settles, so unlimited mulligans "
                "cannot be summed. Give --mulligans a number."
            )
        held, size = plan.is_held(taken), plan.drawn(taken)
        keep = policy.keep_after(taken, plan.most)
        branch = Branch(Fraction(1), deck.start(held), taken, 0 if held else size, listed=False)
        key = (held, size, keep)
        if key not in chances:
            chances[key] = Fraction(1) if keep is TRUE else deck.chance([branch], timeline, keep)
        kept = chances[key]
        branch = branch._replace(weight=reach, keep=keep, keep_chance=kept)
        reach *= 1 - kept
        if plan.most is None and policy.settled and taken >= len(policy.keeps) - 1 and not held:
            if not kept:
                raise InputError(
                    "No hand passes --keep, so unlimited mulligans would never end. "
                    "Loosen --keep, or give --mulligans a number."
                )
            if not apart or branch.weight < _RAREST_LISTED or len(branches) >= _MOST_LISTED:
                # The rest is a geometric series.
                branch = branch._replace(weight=branch.weight / kept, further=1 / kept - 1)
                reach = Fraction(0)
        if kept and (same := branches.get(taken if apart else key)):
            branches[key] = same._replace(weight=same.weight + branch.weight)
        elif kept:
            branches[taken if apart else key] = branch
        taken += 1
    return list(branches.values())


def allow_listing(deck: ShuffledDeck, plan: Mulligans) -> None:
    """Refuse at once if there are too many hands, or too many ways to put cards on the bottom."""
    deck.budget.allow_piles()
    size = plan.hand if plan.most != plan.taken or plan.held is None else 0
    counts = hand_counts([size if deck.replacement else n for n in deck.library], size)
    levels = range(plan.taken, (plan.most or 0) + 1)
    sizes = {
        (plan.drawn(taken), plan.bottomed(taken)) for taken in levels if not plan.is_held(taken)
    }
    choices = sum(counts[n] * min(counts[b], comb(n, b)) for n, b in sizes)
    deck.budget.allow_hands(max((counts[n] for n, _ in sizes), default=1), choices)


def bottomed(
    deck: ShuffledDeck, plan: Mulligans, policy: StatedPolicy
) -> tuple[list[Branch], bool]:
    """The branches of a London policy, and whether its clauses left a tie. Ties break at random."""
    allow_listing(deck, plan)
    branches, tied = [], False
    reach, taken = Fraction(1), plan.taken
    while reach:
        keep = deck.evaluator.of(policy.keep_after(taken, plan.most))
        picker = CardPicker(policy.clauses_after(taken), deck.evaluator)
        dealt = deck.openings(plan.drawn(taken), plan.is_held(taken))
        kept = [
            (hand, ways, picker.bottoms(hand, plan.bottomed(taken)))
            for hand, ways in dealt
            if deck.evaluator.holds(keep, hand)
        ]
        tied |= any(len(options) > 1 for *_, options in kept)
        scale, states = common_scale(options for *_, options in kept), {}
        for hand, ways, options in kept:
            for gone, share in shares(options, scale):
                states[without(hand, gone), without(deck.library, hand)] = ways * share
        total = sum(ways for _, ways in dealt)
        if states:
            branches.append(Branch(reach / (total * scale), states, taken))
        reach *= 1 - Fraction(sum(ways for _, ways, _ in kept), total)
        taken += 1
    return branches, tied
