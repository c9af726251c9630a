"""The cards that a policy's clauses pick from a hand, to put on the bottom or to swap.

A clause may leave a choice, as `Land` does between a Plains and an Island. So the result is every
set of cards that the clauses allow, each with its weight if such choices are made at random.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import comb, lcm
from operator import add
from typing import NamedTuple

from genfunc.draws.evaluator import PartialEvaluator
from genfunc.draws.piles import Hand, hands
from genfunc.problem.types import TRUE, Condition

Picks = list[tuple[Hand, int]]
"""Sets of cards, each with a weight."""


class PileClause(NamedTuple):
    """A `Clause` over piles."""

    piles: frozenset[int]
    leave: int | None = None
    condition: Condition = TRUE


class CardPicker:
    """Follows the clauses that serve after one number of mulligans."""

    def __init__(self, clauses: Sequence[PileClause], evaluator: PartialEvaluator) -> None:
        self._evaluator = evaluator
        self._clauses = [(each, evaluator.of(each.condition)) for each in clauses]

    def bottoms(self, hand: Hand, count: int) -> Picks:
        """The sets of `count` cards that can go to the bottom. Any may go once the clauses end."""
        if not (self._clauses and count):
            return hands(hand, count)
        return _following(
            [*self._fitting(hand), PileClause(frozenset(range(len(hand))))], hand, count
        )

    def swaps(self, hand: Hand) -> Picks:
        """The sets that can be swapped: the cards that no clause keeps, and those past a limit."""
        fitting = self._fitting(hand)
        kept = [*fitting, *(each for each, _ in self._clauses if each.leave is not None)]
        unwanted = frozenset(range(len(hand))).difference(*(each.piles for each in kept))
        limits = [each for each in fitting if each.leave is not None]
        return _following([PileClause(unwanted), *limits], hand, sum(hand))

    def _fitting(self, hand: Hand) -> list[PileClause]:
        return [
            each for each, test in self._clauses if test == 1 or self._evaluator.holds(test, hand)
        ]


def _following(clauses: Iterable[PileClause], hand: Hand, most: int) -> Picks:
    """Take each clause's cards in turn, until `most` have gone.

    >>> _following([PileClause(frozenset({0})), PileClause(frozenset({1, 2}))], (1, 2, 4), most=2)
    [((1, 0, 1), 4), ((1, 1, 0), 2)]
    """
    found: dict[Hand, int] = {(0,) * len(hand): 1}
    for piles, leave, _ in clauses:
        steps = []
        for gone, weight in found.items():
            there = [n - gone[pile] if pile in piles else 0 for pile, n in enumerate(hand)]
            going = min(max(sum(there) - (leave or 0), 0), most - sum(gone))
            options = hands(there, going) if going else [((0,) * len(hand), 1)]
            steps.append((gone, weight, options, comb(sum(there), going)))
        scale, found = lcm(*(ways for *_, ways in steps)), defaultdict(int)
        for gone, weight, options, all_ways in steps:
            for more, ways in options:
                found[tuple(map(add, gone, more))] += weight * ways * scale // all_ways
        if all(sum(gone) == most for gone in found):
            break
    return list(found.items())


def common_scale(every: Iterable[Picks]) -> int:
    """A number out of which the chance of each of these picks is a whole share."""
    return lcm(*{sum(weight for _, weight in picks) for picks in every})


def shares(picks: Picks, scale: int) -> Picks:
    """The picks, with weights that add up to `scale`."""
    factor = scale // sum(weight for _, weight in picks)
    return [(cards, weight * factor) for cards, weight in picks]
