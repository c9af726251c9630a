"""Recounts a small problem by brute force: lists every choice of copies, and tests the rules on it.

`candidates` says how long the list would be, so that `verify` can choose. `card_weight` says what
a card's copies count for when copies or orders are told apart; `recurrence` uses it too.
"""

import math
from itertools import product

from genfunc.problem import types as p
from genfunc.problem.evaluation import holds, value
from genfunc.values import Number

_MOST_CARDS = 200

RecountRows = dict[tuple[Number, ...], int]
"""The count for each tuple of values of a problem's `by`."""


def candidates(problem: p.Problem, most: list[tuple[int, ...]], limit: int) -> int:
    """How many decks `enumerated` would look at, or some number past the limit."""
    total = 1
    cards = sum(card.kinds for card, caps in zip(problem.classes, most, strict=True) if any(caps))
    if cards > _MOST_CARDS:
        return limit + 1
    for card, caps in zip(problem.classes, most, strict=True):
        choices = math.prod(cap + 1 for cap in caps)
        total = min(total * (choices**card.kinds if choices > 1 else 1), limit + 1)
    return total


def enumerated(problem: p.Problem, most: list[tuple[int, ...]]) -> RecountRows:
    """The count for each value of `by`, where a card of class c has at most `most[c][z]` in z."""
    cards, choices = [], []
    for group, (card, caps) in enumerate(zip(problem.classes, most, strict=True)):
        every = product(*(range(cap + 1) for cap in caps))
        own = [c for c in every if card.min <= sum(c) and (card.max is None or sum(c) <= card.max)]
        if not own:
            return {}
        for kind in range(card.kinds if any(caps) else 0):
            cards.append((group, kind))
            choices.append(own)
    rows: RecountRows = {}
    for chosen in product(*choices):
        deck = {card: copies for card, copies in zip(cards, chosen, strict=True) if any(copies)}
        if all(holds(rule.condition, problem, deck) for rule in problem.rules):
            key = tuple(value(each.quantity, problem, deck) for each in problem.by)
            rows[key] = rows.get(key, 0) + _weight(problem, deck)
    return rows


def card_weight(
    copies: tuple[int, ...], card: p.CardClass, weighting: p.Weighting
) -> tuple[int, int]:
    """What one card's copies count for, as a numerator and a denominator."""
    ways, spare = 1, card.offered or 0
    if weighting in (p.Weighting.PHYSICAL, p.Weighting.ORDERED_PHYSICAL):
        for number in copies:
            ways, spare = ways * math.comb(max(spare, 0), number), spare - number
        return ways, 1
    if weighting is p.Weighting.REPLACEMENT:
        ways = spare ** sum(copies)
    return ways, 1 if weighting is p.Weighting.DECKS else math.prod(map(math.factorial, copies))


def counts_orders(weighting: p.Weighting) -> bool:
    """Whether a deck also counts once for each order of each zone."""
    return weighting not in (p.Weighting.DECKS, p.Weighting.PHYSICAL)


def _weight(problem: p.Problem, deck: p.DeckCopies) -> int:
    ways = orders = 1
    for (group, _), copies in deck.items():
        more, alike = card_weight(copies, problem.classes[group], problem.weighting)
        ways, orders = ways * more, orders * alike
    if counts_orders(problem.weighting):
        ways *= math.prod(math.factorial(sum(zone)) for zone in zip(*deck.values(), strict=True))
    return ways // orders
