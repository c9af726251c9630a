"""An oracle that plays out every order of a small deck. It shares no code with genfunc.

A card is its name, and a hand is a sorted tuple of them.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple


class Deal(NamedTuple):
    """What the options say. `keep(hand, taken)` is true or false, or for a swap the cards kept."""

    deck: tuple
    hand: int
    draws: int = 0
    aside: int = 0
    kind: str | None = None
    most: int = 0
    free: int = 0
    holding: tuple | None = None
    replacement: bool = False


class Game(NamedTuple):
    """All that an event can see."""

    hand: tuple
    aside: tuple
    draws: tuple

    def after(self, draws):
        return self.hand + self.draws[:draws]


def less(cards, gone):
    return tuple(sorted((Counter(cards) - Counter(gone)).elements()))


@cache
def orders(cards):
    """Each different order once: they are all as likely."""
    return sorted(set(permutations(cards)))


def parts(hand, size):
    return sorted(set(combinations(hand, size)))


@cache
def openings(deal, taken):
    """Each hand with its chance, and the equally likely orders of what lies under it."""
    held = deal.holding if taken == 0 and deal.holding is not None else None
    deck = deal.deck if held is None else less(deal.deck, held)
    size = deal.hand - (max(taken - deal.free, 0) if deal.kind == "shrink" else 0)
    size = size if held is None else 0
    seen = size + deal.draws
    every = list(product(deck, repeat=seen)) if deal.replacement else orders(deck)
    under = defaultdict(list)
    for order in every:
        under[tuple(sorted(order[:size])) if held is None else held].append(order[size:])
    return [(hand, Fraction(len(rests), len(every)), rests) for hand, rests in under.items()]


def games(deal, hand, rests):
    """The chance of each game that a final hand can lead to."""
    end = deal.aside + deal.draws
    found = Counter(Game(hand, rest[: deal.aside], rest[deal.aside : end]) for rest in rests)
    return {game: Fraction(times, len(rests)) for game, times in found.items()}


def owed(deal, taken):
    return max(taken - deal.free, 0) if deal.kind == "london" else 0


def mix(weighted):
    total = defaultdict(Fraction)
    for weight, chances in weighted:
        for game, chance in chances.items():
            total[game] += weight * chance
    return total


def after_swap(deal, hand, gone):
    """The chance of each new hand. The cards set aside are not in the deck meanwhile."""
    rests = orders(less(deal.deck, hand))
    found = Counter(tuple(sorted(less(hand, gone) + rest[: len(gone)])) for rest in rests)
    return {new: Fraction(times, len(rests)) for new, times in found.items()}


def play(deal, keep=None, bottom=None, taken=0):
    """The chance of each game under a stated policy.

    `bottom(hand, taken)` lists equally likely sets of cards to put on the bottom.
    """

    @cache
    def swapping(hand, taken):
        gone = less(hand, keep(hand, taken)) if taken < deal.most else ()
        if not gone:
            return games(deal, hand, orders(less(deal.deck, hand)))
        return mix((p, swapping(new, taken + 1)) for new, p in after_swap(deal, hand, gone).items())

    if deal.kind == "swap":
        return mix((chance, swapping(hand, 0)) for hand, chance, _ in openings(deal, 0))
    found, passed = [], 0
    for hand, chance, rests in openings(deal, taken):
        if taken == deal.most or keep(hand, taken):
            picks = bottom(hand, taken) if owed(deal, taken) else [()]
            found += [(chance / len(picks), games(deal, less(hand, gone), rests)) for gone in picks]
        else:
            passed += chance
    return mix([*found, *([(passed, play(deal, keep, bottom, taken + 1))] if passed else [])])


def chance_of(event, chances):
    return sum((chance for game, chance in chances.items() if event(game)), Fraction(0))


def best(deal, event, keep=None, bottom=None):
    """The highest chance of the event over all choices that `keep` and `bottom` leave open."""
    rests = {
        (taken, hand): rest
        for taken in range(deal.most + 1)
        for hand, _, rest in openings(deal, taken)
    }

    def worth(hand, gone, taken=None):
        under = orders(less(deal.deck, hand)) if taken is None else rests[taken, hand]
        return chance_of(event, games(deal, less(hand, gone), under))

    return best_of(deal, worth, keep, bottom)


def best_of(deal, worth, keep=None, bottom=None):
    """The same, given the chance from each hand as drawn, less the cards that it bottoms."""

    @cache
    def swapping(hand, taken):
        options = [worth(hand, ())]
        if keep is not None:
            gone = less(hand, keep(hand, taken)) if taken < deal.most else ()
            news = after_swap(deal, hand, gone).items()
            return sum(p * swapping(new, taken + 1) for new, p in news) if gone else options[0]
        for size in range(1, min(len(hand), len(deal.deck) - len(hand)) + 1):
            for gone in parts(hand, size) if taken < deal.most else ():
                news = after_swap(deal, hand, gone)
                options.append(sum(p * swapping(new, taken + 1) for new, p in news.items()))
        return max(options)

    if deal.kind == "swap":
        return sum(chance * swapping(hand, 0) for hand, chance, _ in openings(deal, 0))
    later = None
    for taken in range(deal.most, -1, -1):
        total = 0
        for hand, chance, _ in openings(deal, taken):
            count = owed(deal, taken)
            picks = bottom(hand, taken) if bottom and count else parts(hand, count)
            kept = max(worth(hand, gone, taken) for gone in picks)
            if later is None:
                total += chance * kept
            elif keep is None:
                total += chance * max(kept, later)
            else:
                total += chance * (kept if keep(hand, taken) else later)
        later = total
    return later
