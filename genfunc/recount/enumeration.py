"""A recount that writes out every choice of copies and tests it against the rules."""

import math
from itertools import product

from genfunc.problem import types as p
from genfunc.problem.evaluation import holds, value
from genfunc.recount.recurrence import Rows, counts_orders, ways_of

_MOST_CARDS = 200


def candidates(problem: p.Problem, most: list[tuple[int, ...]], limit: int) -> int:
    """How many decks `enumerated` would look at, or some number past the limit."""
    total = 1
    if sum(card.kinds for card, caps in zip(problem.classes, most, strict=True) if any(caps)) > (
        _MOST_CARDS
    ):
        return limit + 1
    for card, caps in zip(problem.classes, most, strict=True):
        choices = math.prod(cap + 1 for cap in caps)
        total = min(total * (choices**card.kinds if choices > 1 else 1), limit + 1)
    return total


def enumerated(problem: p.Problem, most: list[tuple[int, ...]]) -> Rows:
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
    rows: Rows = {}
    for chosen in product(*choices):
        deck = {card: copies for card, copies in zip(cards, chosen, strict=True) if any(copies)}
        if all(holds(rule.condition, problem, deck) for rule in problem.rules):
            key = tuple(value(each.quantity, problem, deck) for each in problem.by)
            rows[key] = rows.get(key, 0) + _weight(problem, deck)
    return rows


def _weight(problem: p.Problem, deck: p.DeckCopies) -> int:
    ways = orders = 1
    for (group, _), copies in deck.items():
        more, alike = ways_of(copies, problem.classes[group], problem.weighting)
        ways, orders = ways * more, orders * alike
    if counts_orders(problem.weighting):
        ways *= math.prod(math.factorial(sum(zone)) for zone in zip(*deck.values(), strict=True))
    return ways // orders
