"""What the player knows of the cards that are still to be drawn, and what the top ones can be.

A library is a tuple (top, unseen, bottom, belief). `top` and `bottom` are runs of *layers*, from
the top down: sets of known cards, each in random order. A scry leaves layers of one card on top,
and a look puts one layer on the bottom. `unseen` is all the cards between them.

Cards that were set aside are some of `unseen`, and the player does not know which. Until known
cards are shuffled in, any of them is as likely, and the belief is None. After that, a card
from the hand cannot be aside. The belief then has a weight for each pile and number of its copies,
and the chance that a set is aside is in proportion to the product of its piles' weights. Seeing
more cards multiplies each weight by the ways to draw them, so the belief keeps that form.
"""

from collections.abc import Sequence
from functools import cache, reduce
from math import comb, gcd, prod

from genfunc.draws.effects.codes import CardCodes, Code
from genfunc.draws.effects.meter import SearchMeter

_AsideWeights = tuple[int, ...]
Belief = tuple[_AsideWeights, ...]
Library = tuple[tuple[Code, ...], Code, tuple[Code, ...], Belief | None]
Showing = list[tuple[Code, int, Library]]
"""Each set of cards that can be seen, its weight, and the library without it."""


class Dealer:
    """The chance moves on a library. `hidden` is how many cards are aside and not yet known."""

    def __init__(self, codes: CardCodes, meter: SearchMeter) -> None:
        self._codes, self._meter = codes, meter
        self._believed = cache(self._draws_beside)

    def show(self, library: Library, count: int, hidden: int) -> Showing:
        """What the top `count` cards can be. If there are fewer, they are all seen."""
        codes = self._codes
        top, unseen, bottom, belief = library
        known = sum(top[:count])
        count, top = count - codes.size(known), top[count:]
        drawn = min(count, codes.size(unseen) - hidden)
        if belief is None:
            found: Showing = [
                (known + seen, ways, (top, unseen - seen, bottom, None))
                for seen, ways in codes.subsets(unseen, drawn)
            ]
        else:
            found = [
                (known + seen, ways, (top, unseen - seen, bottom, later))
                for seen, ways, later in self._believed(unseen, belief, drawn)
            ]
        if drawn < count:
            found = [
                (seen + more, ways * picks, (top, rest[1], layers, rest[3]))
                for more, picks, layers in self._from_layers(bottom, count - drawn)
                for seen, ways, rest in found
            ]
        return found

    def show_aside(self, library: Library, hidden: int) -> Showing:
        """What the cards set aside can be."""
        top, unseen, bottom, belief = library
        found = self._codes.subsets(unseen, hidden)
        if belief is not None:
            found = [
                (cards, prod(map(tuple.__getitem__, belief, self._codes.copies(cards))))
                for cards, _ in found
            ]
        return [(cards, ways, (top, unseen - cards, bottom, None)) for cards, ways in found if ways]

    def shuffled(self, library: Library, added: Code, hidden: int) -> Library:
        """The library once it is shuffled whole, with these cards added."""
        top, unseen, bottom, belief = library
        known = sum(top) + sum(bottom) + added
        if hidden and known and belief is None:
            sizes = range(hidden + 1)
            belief = tuple(tuple(comb(n, k) for k in sizes) for n in self._codes.copies(unseen))
        return (), unseen + known, (), belief

    def _from_layers(
        self, layers: tuple[Code, ...], count: int
    ) -> list[tuple[Code, int, tuple[Code, ...]]]:
        """What the first `count` cards of some layers can be, and the layers that are left."""
        whole = 0
        for place, layer in enumerate(layers):
            if count < self._codes.size(layer):
                return [
                    (whole + part, ways, (layer - part, *layers[place + 1 :]))
                    for part, ways in self._codes.subsets(layer, count)
                ]
            whole, count = whole + layer, count - self._codes.size(layer)
        return [(whole, 1, ())]

    def _draws_beside(
        self, unseen: Code, belief: Belief, count: int
    ) -> list[tuple[Code, int, Belief]]:
        """Each set of `count` cards that are not aside, with its weight and the new belief."""
        nothing = (1,) + (0,) * (len(belief[0]) - 1)
        found: list[tuple[Code, int, _AsideWeights, Belief]] = [(0, count, nothing, ())]
        later = self._codes.size(unseen)
        piles = zip(self._codes.units, self._codes.copies(unseen), belief, strict=True)
        for unit, copies, weights in piles:
            later -= copies
            after = [
                tuple(w * comb(max(copies - aside, 0), n) for aside, w in enumerate(weights))
                for n in range(min(copies, count) + 1)
            ]
            lowest = list(map(_lowest_terms, after))
            found = [
                (cards + n * unit, left - n, _joined(so_far, after[n]), (*new, lowest[n]))
                for cards, left, so_far, new in found
                for n in range(max(left - later, 0), min(copies, left) + 1)
            ]
            self._meter.spend(len(found) * len(nothing))
        return [(cards, all_piles[-1], new) for cards, _, all_piles, new in found if all_piles[-1]]


def merged_belief(belief: Belief, targets: Sequence[int]) -> Belief:
    """The belief when every pile's cards are counted as those of its target."""
    nothing = (1,) + (0,) * (len(belief[0]) - 1)
    groups: list[list[_AsideWeights]] = [[] for _ in belief]
    for weights, target in zip(belief, targets, strict=True):
        groups[target].append(weights)
    return tuple(_lowest_terms(reduce(_joined, group, nothing)) for group in groups)


def _joined(one: _AsideWeights, other: _AsideWeights) -> _AsideWeights:
    """The weights of two piles as one: a product of polynomials."""
    return tuple([sum([one[k] * other[n - k] for k in range(n + 1)]) for n in range(len(one))])


def _lowest_terms(weights: _AsideWeights) -> _AsideWeights:
    """Only the ratios matter, so equal beliefs are made equal tuples."""
    common = gcd(*weights) or 1
    return tuple([weight // common for weight in weights])
