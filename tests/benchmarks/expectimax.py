"""Best play with effects as one would write it by hand: memoised expectimax over numbers of copies.

It has only the steps that the benchmark needs, in a single turn, and the deck never runs out. It
merges nothing, but it stops looking for an effect to use once the hand has won.
"""

from fractions import Fraction
from functools import cache
from math import comb
from operator import add, sub


def chance(deck, dealt, effects, combos):
    """The best chance of holding one of the combos. An effect is (card, steps, once)."""
    place = {name: number for number, name in enumerate(deck)}
    none = (0,) * len(deck)
    single = {name: tuple(int(name == other) for other in deck) for name in deck}
    singles = list(single.values())

    def joined(cards, more):
        return tuple(map(add, cards, more))

    def less(cards, gone):
        return tuple(map(sub, cards, gone))

    @cache
    def picks(cards, count):
        if len(cards) == 1:
            return [((count,), comb(cards[0], count))] if count <= cards[0] else []
        return [
            ((*others, own), ways * comb(cards[-1], own))
            for own in range(min(count, cards[-1]) + 1)
            for others, ways in picks(cards[:-1], count - own)
        ]

    def choose(used, hand, library, bottom):
        if any(all(hand[place[card]] for card in combo) for combo in combos):
            return 1
        best = 0
        for card, steps, once in effects:
            cost = steps[0][1] if steps[0][0] == "discard" else 0
            if hand[place[card]] and once not in used and sum(hand) > cost:
                now = used | {once} if once else used
                best = max(
                    best, follow(tuple(steps), now, less(hand, single[card]), library, bottom)
                )
        return best

    @cache
    def follow(steps, used, hand, library, bottom):
        if not steps:
            return choose(used, hand, library, bottom)
        step, rest = steps[0], steps[1:]
        match step:
            case ("discard hand",):
                return follow(rest, used, none, library, bottom)
            case ("shuffle hand",):
                return follow(rest, used, none, joined(joined(library, bottom), hand), none)
            case ("discard", count):
                hands = (less(hand, gone) for gone, _ in picks(hand, count))
                return max(follow(rest, used, each, library, bottom) for each in hands)
            case ("search", cards):
                whole = joined(library, bottom)
                finds = [none, *(single[card] for card in cards if whole[place[card]])]
                return max(follow(rest, used, joined(hand, f), less(whole, f), none) for f in finds)
        total = 0
        for seen, ways in picks(library, step[1]):
            left = less(library, seen)
            if step[0] == "draw":
                value = follow(rest, used, joined(hand, seen), left, bottom)
            else:
                under = joined(bottom, seen)
                takes = [none, *(card for card, n in zip(singles, seen, strict=True) if n)]
                value = max(
                    follow(rest, used, joined(hand, t), left, less(under, t)) for t in takes
                )
            total += ways * value
        return Fraction(total, comb(sum(library), step[1]))

    return follow((("draw", dealt),), frozenset(), none, tuple(deck.values()), none)
