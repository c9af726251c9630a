"""Counts decks by a plain table of totals, which shares nothing with the engine."""

from collections import Counter
from itertools import product


def ways(cards, most):
    """Decks by their totals, up to `most`. A card is the list of totals that it may add."""
    table = Counter({(0,) * len(most): 1})
    for card in cards:
        grown = Counter()
        for (totals, decks), added in product(table.items(), card):
            new = tuple(map(sum, zip(totals, added, strict=True)))
            if all(total <= limit for total, limit in zip(new, most, strict=True)):
                grown[new] += decks
        table = grown
    return table


def copies(cap, *weights):
    return [(n, *(n * weight for weight in weights)) for n in range(cap + 1)]


def decks_of(size, caps):
    return ways(map(copies, caps), (size,))[size,]


def shared(cap, side):
    """Copies in a zone and in a side deck, under one cap."""
    return [(m, s) for m in range(cap + 1) for s in range(min(cap - m, side) + 1)]


def lines(copies, names):
    return "".join(f"{copies} {name}\n" for name in names)
