"""Counting deals by recursion over piles: the quicker method for small draws and for many hands.

Take the first pile that the question reads, and try each way to put its copies into the stages.
Each way leaves a residual question (see `residual`) and some room in each stage, to be filled from
the other piles in the same manner. Once the question is settled, a product of binomials counts the
rest. For `Storm and Val` in 7 cards: with no Storm it has failed, and with k Storms it is `Val` in
7 - k cards.

Results are cached by residual, so the thousands of hands of a mulligan policy share most of their
work. `by_engine` is the other method, and `chances` chooses between the two.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb
from operator import itemgetter

from genfunc.draws import residual
from genfunc.draws.evaluator import PartialEvaluator
from genfunc.draws.piles import Hand, deals
from genfunc.draws.residual import EVERY, ByValues, Gains, ResidualQuery
from genfunc.draws.timeline import Stage
from genfunc.problem.traversal import bits

_LONG_RUN = 30
"""With fewer copies of a pile than this to try in a stage, trying each is as quick as any trick."""


class ByRecursion:
    """Counts the deals of these stages, for any hand and library. `hand_views` see the hand."""

    def __init__(
        self,
        evaluator: PartialEvaluator,
        query: residual.PartialQuery,
        hand_views: int,
        stages: Sequence[Stage],
        replacement: bool,
    ) -> None:
        self._evaluator, self.query, self._hand_views = evaluator, query, hand_views
        self._stages, self._replacement = stages, replacement
        self._sizes = tuple(stage.size for stage in stages)
        self._saturation = residual.saturation(query)
        self._is_one_long_stage = len(stages) == 1 and stages[0].size >= _LONG_RUN
        self._product_cost = 1 + sum(self._sizes) // 16  # Long draws make long numbers.
        self._hand_only = EVERY  # The views that see none of the stages.
        for stage in stages:
            self._hand_only &= ~stage.views
        self._after_hand: dict[Hand, residual.PartialQuery] = {}
        self._known: dict[object, dict[ByValues, int]] = {}
        self._known_gains: dict[Hand, Gains] = {}
        self._splits: dict[object, dict[Gains, list[tuple[int, Hand]]]] = {}

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return deals(cards, self._sizes, self._replacement)

    def ways(self, kept: Hand, library: Hand) -> dict[ByValues, int]:
        """The deals that pass the condition, by value. The result is shared: do not change it."""
        if kept not in self._after_hand:
            query = self._evaluator.holding(self.query, kept, self._hand_views)
            self._after_hand[kept] = self._evaluator.close(query, self._hand_only)
        return self.ways_of(self._after_hand[kept], library, sum(library))

    def with_pile(
        self, query: residual.PartialQuery, pile: int, kept: int
    ) -> residual.PartialQuery:
        """What is left of a query once the kept hand is known to have so many of a pile."""
        gains = ((self._hand_views, kept),) if kept else ()
        return self._evaluator.observe(query, (1 << pile, gains, self._hand_only))

    def ways_of(
        self, query: residual.PartialQuery, library: Hand, cards: int
    ) -> dict[ByValues, int]:
        """`ways`, for what a hand has left of the query, and a library of so many cards."""
        if type(query) is ResidualQuery:
            return self._ways(query, library, cards, self._sizes)
        return {} if query is None else {query: self.total(cards)}

    def _ways(
        self, query: ResidualQuery, library: Hand, cards: int, sizes: Hand
    ) -> dict[ByValues, int]:
        """Piles that the query does not read count only through `cards`, the number undealt."""
        key = (query, _copies_of(query.piles)(library), cards, sizes)
        found = self._known.get(key)
        if found is not None:
            return found
        if not any(sizes):
            values = self._evaluator.close(query, EVERY)
            assert not isinstance(values, ResidualQuery), "every view is closed"
            return {} if values is None else {values: 1}
        found = {}
        pile = query.piles & -query.piles  # The lowest bit.
        copies = library[pile.bit_length() - 1]
        if self._is_one_long_stage and self._is_long(copies, sizes[0]):
            found = self._known[key] = self._by_complement(query, pile, library, cards, sizes[0])
            return found
        cards -= copies
        evaluator, get, work = self._evaluator, found.get, 0
        for gains, splits in self._split(copies, sizes).items():
            rest = evaluator.observe(query, (pile, gains, EVERY))
            if type(rest) is ResidualQuery:
                rest, shift = evaluator.unshifted(rest) if len(rest.parts) == 2 else (rest, 0)
                for ways, left in splits:
                    below = self._ways(rest, library, cards, left)
                    work += len(below)
                    for value, more in below.items():
                        value = (value[0] + shift,) if shift else value
                        found[value] = get(value, 0) + ways * more
            elif rest is not None:
                work += len(splits)
                for ways, left in splits:
                    if more := deals(cards, left, self._replacement):
                        found[rest] = get(rest, 0) + ways * more
        if work * self._product_cost > 64:
            evaluator.budget.spend(work * self._product_cost // 64, kept=False)
        evaluator.budget.spend(1 + len(found) // 8)
        self._known[key] = found
        return found

    def _is_long(self, copies: int, size: int) -> bool:
        """Whether the stage can take many more of a pile's copies than the query tells apart."""
        if self._saturation is None:
            return False
        most = size if self._replacement else min(copies, size)
        return most >= max(_LONG_RUN, 2 * self._saturation)

    def _by_complement(
        self, query: ResidualQuery, pile: int, library: Hand, cards: int, size: int
    ) -> dict[ByValues, int]:
        """Count every deal as if it had enough of the pile, and then correct those that have not.

        So `A` in 40,000 draws is all the deals less those with no A: two terms, not 40,000.
        """
        assert self._saturation is not None
        copies, evaluator = library[pile.bit_length() - 1], self._evaluator
        *short, enough = (
            evaluator.observe(query, (pile, self._gains((n,)), EVERY))
            for n in range(self._saturation + 1)
        )
        terms = [(1, enough, cards, size)]
        for n, rest in enumerate(short):
            ways = comb(size, n) * copies**n if self._replacement else comb(copies, n)
            if rest is not enough:
                terms += [
                    (ways, rest, cards - copies, size - n),
                    (-ways, enough, cards - copies, size - n),
                ]
        evaluator.budget.spend(len(terms) * self._product_cost // 8, kept=False)
        found: dict[ByValues, int] = defaultdict(int)
        for ways, rest, others, room in terms:
            if type(rest) is ResidualQuery:
                for value, more in self._ways(rest, library, others, (room,)).items():
                    found[value] += ways * more
            elif rest is not None:
                found[rest] += ways * deals(others, (room,), self._replacement)
        return {value: ways for value, ways in found.items() if ways}

    def _split(self, copies: int, sizes: Hand) -> dict[Gains, list[tuple[int, Hand]]]:
        """Every way to put a pile's copies into the stages, grouped by what the views gain.

        Each way is given as its number of deals, and the room that it leaves in each stage.
        """
        splits = self._splits.get((copies, sizes))
        if splits is None:
            found: list[tuple[Hand, Hand, int, int]] = [((), (), 1, copies)]
            for size in sizes:
                most = size if self._replacement and copies else min(size, copies)
                if len(found) * most > 16:
                    self._evaluator.budget.spend(len(found) * most // 2)
                if self._replacement:
                    orders = [1]  # C(size, n) × copies^n, each from the one before
                    for n in range(most):
                        orders.append(orders[-1] * (size - n) * copies // (n + 1))
                    found = [
                        ((*taken, n), (*room, size - n), ways * more, copies)
                        for taken, room, ways, _ in found
                        for n, more in enumerate(orders)
                    ]
                else:
                    found = [
                        ((*taken, n), (*room, size - n), ways * comb(left, n), left - n)
                        for taken, room, ways, left in found
                        for n in range(min(most, left) + 1)
                    ]
            splits = self._splits[copies, sizes] = {}
            for taken, room, ways, _ in found:
                splits.setdefault(self._gains(taken), []).append((ways, room))
        return splits

    def _gains(self, taken: Hand) -> Gains:
        """What the views gain from these copies in each stage, less any past the saturation."""
        if taken not in self._known_gains:
            gains: list[tuple[int, int]] = []
            for (_, views), copies in zip(self._stages, taken, strict=True):
                if copies and self._saturation is not None:
                    # An earlier stage whose views include these has given them its copies too.
                    given = sum([n for wider, n in gains if not views & ~wider]) if gains else 0
                    copies = min(copies, self._saturation - given)
                if copies > 0:
                    gains.append((views, copies))
            self._known_gains[taken] = tuple(gains)
        return self._known_gains[taken]


@lru_cache(maxsize=4096)
def _copies_of(piles: int) -> Callable[[Hand], object]:
    """A function that picks these piles' copies out of a library."""
    return itemgetter(*bits(piles))
