"""The swap mulligan: set some cards aside, draw replacements, and shuffle the first ones back.

Swapped cards cannot be among their own replacements, but later draws can find them. So what
follows the mulligans depends only on the final hand. `swapped` plays a stated policy forwards, as
a distribution over hands. `choose` finds the best policy backwards, as `best_policy` does for the
other mulligans: a hand is worth the most that any set of swapped cards gives on average.

For speed, a hand is coded as one integer with a digit for each pile, so that joining two sets of
cards is adding their codes. Weights are whole numbers over the common denominator `scale`.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import comb, lcm
from operator import mul

from genfunc import progress
from genfunc.draws.best_policy import Decision, Opening
from genfunc.draws.chances import Branch, DealCounter, ShuffledDeck
from genfunc.draws.mulligans import Mulligans, StatedPolicy
from genfunc.draws.picking import CardPicker, common_scale, shares
from genfunc.draws.piles import Hand, hand_counts, hands, without
from genfunc.errors import InputError, LimitError

LARGEST_HAND = 200
FEW_HANDS = 1000
_PRODUCTS_PER_CHOICE = 40
"""A product in a sum over replacements is this much cheaper than a choice in a London hand."""


class _Swaps:
    """The hands of one size, and the replacements that each can be dealt."""

    def __init__(self, deck: ShuffledDeck, size: int) -> None:
        self._library, self._size = deck.library, size
        deck.budget.allow_piles()
        if size > LARGEST_HAND:
            raise LimitError(f"A swap is limited to a hand of {LARGEST_HAND} cards.")
        self.counts = hand_counts(deck.library, size)
        deck.budget.allow_hands(self.counts[size])
        self.rest = sum(deck.library) - size
        self.most = min(size, self.rest)
        self.scale = lcm(*(comb(self.rest, n) for n in range(self.most + 1)))
        self.units = [(size + 1) ** pile for pile in range(len(deck.library))]
        self.hands = {self.code(hand): hand for hand, _ in hands(deck.library, size)}

    def code(self, hand: Sequence[int]) -> int:
        return sum(map(mul, hand, self.units))

    def replacements(self, hand: Hand, count: int) -> list[tuple[int, int]]:
        """The code of every `count` cards from the rest of the deck, weighed out of `scale`."""
        found = [(0, self.scale // comb(self.rest, count), count)]
        later = self.rest
        for unit, copies in zip(self.units, without(self._library, hand), strict=True):
            later -= copies
            found = [
                (code + n * unit, ways * comb(copies, n), left - n)
                for code, ways, left in found
                for n in range(max(left - later, 0), min(copies, left) + 1)
            ]
        return [(code, ways) for code, ways, _ in found]

    def codes(self) -> list[list[int]]:
        """The codes of all sets of cards that the whole deck has, by their number of cards."""
        found: list[list[int]] = [[0], *([] for _ in range(self.most))]
        for unit, copies in zip(self.units, self._library, strict=True):
            found = [
                [code + n * unit for n in range(min(copies, size) + 1) for code in found[size - n]]
                for size in range(self.most + 1)
            ]
        return found

    def weights(self, hand: Hand, known: dict[Hand, list[list[int]]]) -> list[list[int]]:
        """The ways to draw each of `codes` beside a hand. `known` caches its first piles' part."""
        if not hand:
            return [[1], *([] for _ in range(self.most))]
        if hand in known:
            return known[hand]
        before, copies = self.weights(hand[:-1], known), self._library[len(hand) - 1]
        picks = [comb(copies - hand[-1], n) for n in range(min(copies, self.most) + 1)]
        found = [
            [ways * more for n, more in enumerate(picks[: size + 1]) for ways in before[size - n]]
            for size in range(self.most + 1)
        ]
        for stale in [start for start in known if len(start) >= len(hand)]:
            del known[stale]
        known[hand] = found
        return found


def is_long(deck: ShuffledDeck, plan: Mulligans) -> bool:
    """Whether there are so many hands that a stated policy is quicker to play on groups."""
    size = plan.drawn(plan.taken)
    return size <= LARGEST_HAND and hand_counts(deck.library, size)[size] > FEW_HANDS


def swapped(deck: ShuffledDeck, plan: Mulligans, policy: StatedPolicy) -> list[Branch]:
    """Each time, swap the cards that the policy does not keep. A hand that swaps none is final."""
    size, last = plan.drawn(plan.taken), plan.most or 0
    swaps = _Swaps(deck, size)
    current = {swaps.code(hand): ways for hand, ways in deck.openings(size, plan.held is not None)}
    weight, branches = Fraction(1, sum(current.values())), []
    nothing = [((0,) * len(deck.library), 1)]
    for taken in range(plan.taken, last + 1):
        picker = CardPicker(policy.clauses_after(taken), deck.evaluator)
        picks = {c: picker.swaps(swaps.hands[c]) if taken < last else nothing for c in current}
        scale = common_scale(picks.values())
        weight /= scale
        moves = [
            (swaps.hands[code], ways * share, code - swaps.code(gone), sum(gone))
            for code, ways in current.items()
            for gone, share in shares(picks[code], scale)
        ]
        if (most := max((count for *_, count in moves), default=0)) > swaps.rest:
            raise InputError(
                f"--keep can swap {most:,} cards, but the deck has only {swaps.rest:,} more to "
                "replace them with. Use a smaller hand, or a larger deck."
            )
        work = sum(swaps.counts[count] for *_, count in moves) * (last - taken)
        deck.budget.allow_hands(len(current), work // 4)
        final = {(hand, without(deck.library, hand)): w for hand, w, _, count in moves if not count}
        branches += [Branch(weight, final, taken)] if final else []
        current = defaultdict(int)
        for number, (hand, ways, code, count) in enumerate(moves):
            for more, draws in swaps.replacements(hand, count) if count else ():
                current[code + more] += ways * draws
            progress.report(number, len(moves))
        weight /= swaps.scale
    return branches


def choose(
    deck: ShuffledDeck, plan: Mulligans, method: DealCounter
) -> tuple[Fraction, list[Decision]]:
    """The highest chance of the event that `method` counts, and the best swaps each time."""
    size, most = plan.drawn(plan.taken), (plan.most or 0) - plan.taken
    swaps = _Swaps(deck, size)
    searches = most if plan.held is None else most - 1  # A known first hand costs next to nothing.
    products = sum(swaps.counts[size - n] * swaps.counts[n] ** 2 for n in range(swaps.most + 1))
    deck.budget.allow_hands(len(swaps.hands), searches * products // _PRODUCTS_PER_CHOICE)
    wins = {}
    with progress.part(0, most + 1):
        for number, (code, hand) in enumerate(swaps.hands.items()):
            wins[code] = method.ways(hand, without(deck.library, hand)).get((), 0)
            progress.report(number, len(swaps.hands))
    parts = lcm(*{won.denominator for won in wins.values()})  # Effects win fractions of a deal.
    worth = final = {code: int(won * parts) for code, won in wins.items()}
    decisions = []
    for left in range(1, most + 1):
        dealt = deck.openings(size, plan.is_held(plan.taken + most - left))
        with progress.part(left, most + 1):
            worth, openings = _one_more(swaps, dealt, worth, final, left)
        openings.sort(key=lambda opening: -opening.ways)
        decisions.append(Decision(openings, (1 << len(openings)) - 1, 0, False))
    won = sum(ways * worth[swaps.code(hand)] for hand, ways in dealt)
    total = sum(ways for _, ways in dealt) * swaps.scale**most * method.total(swaps.rest)
    return Fraction(won, total * parts), decisions[::-1]


def _one_more(
    swaps: _Swaps,
    dealt: Sequence[tuple[Hand, int]],
    worth: dict[int, int],
    final: dict[int, int],
    left: int,
) -> tuple[dict[int, int], list[Opening]]:
    """What each hand is worth with `left` swaps to come, from its worth with one fewer.

    A worth is a number of winning deals, multiplied by `scale` for each swap to come. A player who
    swaps nothing stops there, and gets the `final` worth.
    """
    codes = swaps.codes()
    scales = [swaps.scale // comb(swaps.rest, n) for n in range(swaps.most + 1)]
    endings: dict[int, list[int]] = {}
    known: dict[Hand, list[list[int]]] = {}
    better, openings = {}, []
    for number, (hand, ways) in enumerate(dealt):
        weights, code = swaps.weights(hand, known), swaps.code(hand)
        values = {(0,) * len(hand): final[code] * swaps.scale**left}
        for gone in product(*(range(n + 1) for n in hand)):
            if 0 < (count := sum(gone)) <= swaps.most:
                kept = code - swaps.code(gone)
                if kept not in endings:
                    # A hand that the deck cannot give has no worth, and weight 0.
                    endings[kept] = [worth.get(kept + more, 0) for more in codes[count]]
                values[gone] = scales[count] * sum(map(mul, weights[count], endings[kept]))
        better[code] = top = max(values.values())
        openings.append(Opening(hand, ways, [gone for gone, won in values.items() if won == top]))
        progress.report(number, len(dealt))
    return better, openings
