"""Treat a card's zones as different cards, and check its joint cap afterwards.

A tree of whole cards cannot build in `main = 60` or `side = 15`, since they count only some of a
card's copies. If each cell is a class of its own, they are nested rules like any other. The price
is that trials may break a cap over several zones, and then weigh 0. In a large pool that is rare.
"""

from dataclasses import replace

import numpy as np

from genfunc.estimation.arrays import Flags, Floats, Indexes, ProblemArrays
from genfunc.estimation.effort import Effort
from genfunc.estimation.proposal import HeldCards, Proposal
from genfunc.estimation.tilt import Tilt, saddle_point

_WORK_PER_CARD = 0.3


def best_proposal(arrays: ProblemArrays, tilt: Tilt, effort: Effort) -> Proposal:
    """The proposal of whole cards or that of split ones, whichever has the lower ceiling."""
    before = effort.memory
    whole = Proposal(arrays, tilt, effort)
    codes = np.prod(arrays.copies.max(axis=0, initial=0) + 1.0) * len(arrays.kinds)
    if arrays.most.shape[1] == 1 or whole.certain or codes >= 2**62:
        return whole
    for_whole = effort.memory - before
    split = SplitProposal(arrays, effort)
    if split.log_bound < whole.log_bound:
        effort.memory -= for_whole
        return split
    effort.memory = before + for_whole
    return whole


def _cells_as_classes(whole: ProblemArrays) -> ProblemArrays:
    """A problem of one zone, in which a cell's card may have any copies that it has in `whole`."""
    zones, radix = whole.most.shape[1], whole.copies.max() + 1
    cells = whole.group[:, None] * zones + np.arange(zones)
    group, copies = np.divmod(np.unique(cells * radix + whole.copies), radix)
    return replace(
        whole,
        kinds=np.repeat(whole.kinds, zones),
        most=whole.most.reshape(-1, 1),
        group=group,
        firsts=np.flatnonzero(np.diff(group, prepend=-1)),
        copies=copies[:, None],
        log_ways=np.zeros(len(group)),
    )


class SplitProposal(Proposal):
    """Its trials weigh 1 if they are kept and then keep to the joint limits, and else 0."""

    def __init__(self, whole: ProblemArrays, effort: Effort) -> None:
        apart = _cells_as_classes(whole)
        tilt = saddle_point(apart)
        effort.spend(tilt.work)
        super().__init__(apart, tilt, effort)
        self.whole, self.certain = whole, False
        # A holding's code has its copies as digits, and its class before them.
        self._places = np.cumprod([1, *(whole.copies.max(axis=0) + 1)])
        self._allowed = np.sort(self._codes(whole.group, whole.copies))
        self._needed = np.ones(len(whole.kinds), dtype=bool)
        """The classes whose every card must be in the deck."""
        self._needed[whole.group[~whole.copies.any(axis=1)]] = False

    def batch_size(self, kept: float) -> int:
        # Even a weight needs the whole deck.
        return super().batch_size(1)

    def weights(self, number: int, random: np.random.Generator) -> Floats:
        return (np.arange(number) < self.uniform_decks(number, random).decks).astype(float)

    def uniform_decks(self, number: int, random: np.random.Generator) -> HeldCards:
        cards = self._joined(super().uniform_decks(number, random), random)
        self.effort.work += _WORK_PER_CARD * len(cards.deck)
        codes = self._codes(cards.group, cards.copies)
        broken = self._allowed.take(np.searchsorted(self._allowed, codes), mode="clip") != codes
        needed = np.bincount(cards.deck, self._needed[cards.group], cards.decks)
        legal = needed == self.whole.kinds[self._needed].sum()
        legal[cards.deck[broken]] = False
        return cards.only(legal)

    def _codes(self, group: Indexes, copies: Indexes) -> Indexes:
        codes: Indexes = group * self._places[-1] + copies @ self._places[:-1]
        return codes

    def _joined(self, parts: HeldCards, random: np.random.Generator) -> HeldCards:
        """Give each part a random card of its class, and put each card's parts together."""
        zones = self.whole.most.shape[1]
        group, zone = np.divmod(parts.group, zones)
        pile = parts.deck * len(self.whole.kinds) + group
        kinds = self.whole.kinds[group].astype(np.intp)
        kind = _distinct_kinds(pile * zones + zone, kinds, random)
        order, repeats = _sorted_pairs(pile, kind)
        card, firsts = np.cumsum(~repeats) - 1, order[~repeats]
        copies = np.zeros((len(firsts), zones), dtype=np.intp)
        copies[card, zone[order]] = parts.copies[order, 0]
        return HeldCards(parts.decks, parts.deck[firsts], group[firsts], copies)


def _sorted_pairs(first: Indexes, second: Indexes) -> tuple[Indexes, Flags]:
    """The order that sorts the pairs and, in that order, which ones repeat the pair before."""
    order = np.lexsort((second, first))
    same = (np.diff(first[order], prepend=-1) == 0) & (np.diff(second[order], prepend=-1) == 0)
    return order, same


def _distinct_kinds(pile: Indexes, kinds: Indexes, random: np.random.Generator) -> Indexes:
    """For each card one of its `kinds`, all different within a pile.

    Repeats are drawn again. No kind is favoured, so each assignment is as likely as any other.
    """
    kind, unsure = random.integers(kinds).astype(np.intp), np.arange(len(pile))
    while True:
        order, repeats = _sorted_pairs(pile[unsure], kind[unsure])
        again = unsure[order[repeats]]
        if not len(again):
            return kind
        kind[again] = random.integers(kinds[again])
        unsure = unsure[np.isin(pile[unsure], pile[again])]
