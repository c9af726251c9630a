"""Stated policies that pick cards, when the question has too many piles to list every hand.

A policy tells few things apart: `--keep "land in 3..5" --bottom "not land, land"` sees two *groups*
of piles, however many colours of land the event reads. So it is played on a deck of groups, in
which each group's cards are all on its first pile. The piles within a group come in afterwards:

- After swaps, the hands with the same numbers of each group are all as likely as before. So each
  hand of groups is an ordinary branch, with a new weight and a condition on those numbers.
- Under London, the cards of each hand of groups are dealt pile by pile, with every way to send some
  to the bottom. Hands merge as soon as they leave the same residuals and the same library, as far
  as those read it. Where the player chooses, an option that another is sure to match is dropped.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import comb, prod
from operator import le

from genfunc import progress
from genfunc.draws import mulligans, swaps
from genfunc.draws.by_recursion import ByRecursion
from genfunc.draws.chances import Branch, BranchWays, ShuffledDeck
from genfunc.draws.likeness import Likeness
from genfunc.draws.mulligans import Mulligans, StatedPolicy
from genfunc.draws.picking import CardPicker, Picks
from genfunc.draws.piles import Hand, counting, profiles, without
from genfunc.draws.residual import ByValues, PartialQuery, ResidualQuery
from genfunc.draws.timeline import HAND, Timeline, is_monotone
from genfunc.problem import types as p
from genfunc.values import Number

_BottomOption = tuple[Hand, PartialQuery]
"""The cards of each group that have still to go to the bottom, and what is left of the query."""
_BottomOptions = frozenset[_BottomOption]
_PartDealt = tuple[_BottomOptions, Hand, int]
"""The player's options, the cards drawn of the piles that they read, and the room in this group."""


class GroupedPolicy:
    """A stated policy, and the deck as it sees it. `tied` is whether it left a choice of cards."""

    def __init__(self, deck: ShuffledDeck, plan: Mulligans, policy: StatedPolicy) -> None:
        self._deck, self._plan, self._policy = deck, plan, policy
        self._groups = _groups(deck, policy)
        copies = {group[0]: sum(deck.library[pile] for pile in group) for group in self._groups}
        piles = [pile._replace(copies=copies.get(i, 0)) for i, pile in enumerate(deck.piles)]
        self._coarse = ShuffledDeck(piles, deck.replacement, deck.shared)
        self.tied = False

    def swapped(self) -> list[Branch]:
        """The branches of a swap mulligan."""
        size, library = self._plan.drawn(self._plan.taken), self._coarse.library
        found = []
        for branch in swaps.swapped(self._coarse, self._plan, self._policy):
            for (hand, _), ways in branch.states.items():
                plainly = Fraction(prod(map(comb, library, hand)), comb(sum(library), size))
                counts = (p.Compare(_in_hand(group), "=", hand[group[0]]) for group in self._groups)
                start, keep = self._deck.start(held=False), p.AllOf(tuple(counts))
                found.append(
                    Branch(branch.weight * ways / plainly, start, branch.taken, size, keep, False)
                )
        return found

    def bottomed(self, timeline: Timeline, best: bool) -> list[Branch]:
        """The branches of a London mulligan. Ties are settled as is `best`, or else at random."""
        plan, coarse = self._plan, self._coarse
        mulligans.allow_listing(coarse, plan)
        branches = mulligans.redrawn(self._deck, plan, timeline, self._policy, apart=True)
        for place, branch in enumerate(branches):
            if count := plan.bottomed(branch.taken):
                keep = coarse.evaluator.of(branch.keep)
                picker = CardPicker(self._policy.clauses_after(branch.taken), coarse.evaluator)
                dealt = coarse.openings(plan.drawn(branch.taken), plan.is_held(branch.taken))
                kept = {
                    h: picker.bottoms(h, count) for h, _ in dealt if coarse.evaluator.holds(keep, h)
                }
                self.tied |= any(map(self._leaves_choice, kept, kept.values()))
                counter = partial(self._ways, kept, plan.is_held(branch.taken), best)
                branches[place] = branch._replace(counter=counter, keep_chance=None)
        return branches

    def _leaves_choice(self, hand: Hand, picks: Picks) -> bool:
        mixed = (group[0] for group in self._groups if len(group) > 1)
        return len(picks) > 1 or any(0 < picks[0][0][first] < hand[first] for first in mixed)

    def _ways(
        self,
        kept: Mapping[Hand, Picks],
        held: bool,
        best: bool,
        timeline: Timeline,
        condition: p.Condition,
        by: Sequence[p.Quantity],
    ) -> BranchWays:
        """The deals that follow the `kept` hands of groups, which have these cards to bottom."""
        deck, size = self._deck, sum(next(iter(kept)))
        method = deck.recursion(deck.question(timeline, condition, by))
        cards = sum(deck.library) - size
        dealing = _Dealing(deck, self._groups, method, best, is_monotone(condition))
        found: dict[ByValues, Number] = defaultdict(int)
        for number, (hand, picks) in enumerate(kept.items()):
            for options, weight in _starts(hand, picks, method.query, best):
                for (left, drawn, _), ways in dealing.hands(hand, options).items():
                    library = without(deck.library, drawn)
                    results = [method.ways_of(query, library, cards) for _, query in left]
                    for key, won in max(results, key=lambda each: each.get((), 0)).items():
                        found[key] += weight * (ways * won)
            progress.report(number + 1, len(kept))
        hands = prod(map(comb, deck.library, deck.held)) if held else comb(cards + size, size)
        return found, hands * method.total(cards)


class _Dealing:
    """Deals hands of groups pile by pile, for one query. At random, a state has just one option."""

    def __init__(
        self,
        deck: ShuffledDeck,
        groups: Sequence[Sequence[int]],
        method: ByRecursion,
        best: bool,
        monotone: bool,
    ) -> None:
        self._deck, self._groups, self._method = deck, groups, method
        self._best, self._monotone = best, monotone
        self._likeness = Likeness(deck.budget)
        self._after, self._alike = cache(self._after_pile), cache(self._alike_piles)

    def hands(self, hand: Hand, options: _BottomOptions) -> dict[_PartDealt, int]:
        """The states that a hand of groups can end in, with the ways to reach each."""
        library, dealt = self._deck.library, 0
        states = {(options, (0,) * len(hand), 0): 1}
        for group in self._groups:
            first, later = group[0], sum(library[pile] for pile in group)
            states = {(each, drawn, hand[first]): ways for (each, drawn, _), ways in states.items()}
            for pile in group:
                copies, before, states = library[pile], states, defaultdict(int)
                later, dealt = later - copies, dealt | 1 << pile
                self._deck.budget.spend(2 * len(before), kept=False)
                for (options, drawn, room), ways in before.items():
                    for n in range(max(room - later, 0), min(copies, room) + 1):
                        now = (*drawn[:pile], n, *drawn[pile + 1 :])
                        for left, picks in self._after(options, first, pile, n, room - n):
                            state = left, self._evened(now, self._alike(left, dealt)), room - n
                            states[state] += ways * comb(copies, n) * picks
        return states

    def _after_pile(
        self, options: _BottomOptions, first: int, pile: int, copies: int, room: int
    ) -> list[tuple[_BottomOptions, int]]:
        """The options once a pile's copies are drawn, and `room` more of its group are to come."""
        found = {}
        for owed, query in options:
            for gone in range(max(owed[first] - room, 0), min(owed[first], copies) + 1):
                left = self._method.with_pile(query, pile, copies - gone)
                if left is not None:
                    rest = (*owed[:first], owed[first] - gone, *owed[first + 1 :])
                    found[rest, left] = comb(copies, gone)
        if not self._best:
            return [(frozenset([option]), picks) for option, picks in found.items()]
        kept: list[_BottomOption] = []
        for option in found:
            if not any(self._matches(other, option) for other in kept):
                kept = [other for other in kept if not self._matches(option, other)] + [option]
        return [(frozenset(kept), 1)] if kept else []

    def _matches(self, one: _BottomOption, other: _BottomOption) -> bool:
        """Whether the first option wins whenever the second does."""
        (owed, query), (their_owed, theirs) = one, other
        if not isinstance(query, ResidualQuery) or not isinstance(theirs, ResidualQuery):
            return not isinstance(query, ResidualQuery)  # It has won already.
        owes_less = all(map(le, owed, their_owed)) if self._monotone else owed == their_owed
        return owes_less and (query is theirs or self._likeness.is_no_harder(query, theirs))

    def _alike_piles(self, options: _BottomOptions, dealt: int) -> list[list[int]]:
        queries = [query for _, query in options if isinstance(query, ResidualQuery)]
        groups = self._likeness.alike_piles(queries)
        return [part for each in groups if (part := [pile for pile in each if dealt >> pile & 1])]

    def _evened(self, drawn: Hand, alike: Sequence[Sequence[int]]) -> Hand:
        """The cards drawn, as if from the first of alike piles, and without those not read."""
        found = [0] * len(drawn)
        for piles in alike:
            total = sum([drawn[pile] for pile in piles])
            for pile in piles:
                found[pile] = min(total, self._deck.library[pile])
                total -= found[pile]
        return tuple(found)


def _starts(
    hand: Hand, picks: Picks, query: PartialQuery, best: bool
) -> list[tuple[_BottomOptions, Number]]:
    """The options with which a hand of groups starts, and the weight of one way to follow them."""
    if best:
        return [(frozenset((gone, query) for gone, _ in picks), 1)]
    total = sum(weight for _, weight in picks)
    return [
        (frozenset([(gone, query)]), Fraction(weight, total * prod(map(comb, hand, gone))))
        for gone, weight in picks
    ]


def _groups(deck: ShuffledDeck, policy: StatedPolicy) -> list[list[int]]:
    """The piles that the policy cannot tell apart. One with known cards stays alone."""
    clauses = [clause for level in policy.clauses for clause in level]
    counts = [_in_hand(sorted(clause.piles)) for clause in clauses]
    read, tested = profiles([*policy.keeps, *counts, *(clause.condition for clause in clauses)])
    groups: dict[object, list[int]] = defaultdict(list)
    for pile, held in enumerate(deck.held):
        groups[pile if held or pile in tested else read.get(pile)].append(pile)
    return list(groups.values())


def _in_hand(piles: Sequence[int]) -> p.Copies:
    return counting(tuple((pile, HAND) for pile in piles))
