"""Brute force: write out every deck and test it, straight from the definitions in docs/rules.md.

This file imports nothing from genfunc and parses nothing. A selector is a function
`(card, zone, picks) -> bool`; a quantity or a condition is a function of a `Deck`.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, product
from math import comb, factorial, prod


@dataclass(frozen=True)
class Entry:
    """One table of a format's `cards`."""

    name: str
    kinds: int = 1
    min: int = 0
    max: int | None = None
    tags: tuple = ()
    attributes: dict = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class Card:
    """One of an entry's kinds, under the name that it prints as."""

    name: str
    entry: Entry

    def get(self, attribute):
        """The attribute's value, or None."""
        return self.entry.tags if attribute == "tags" else self.entry.attributes.get(attribute)

    def elements(self, attribute):
        """The attribute's values: none if it is missing, and each element of a list."""
        value = self.get(attribute)
        return set() if value is None else set(value) if isinstance(value, tuple) else {value}


@dataclass(frozen=True)
class Deck:
    """(card, zone, copies) for the copies present, with the picks and the format around them."""

    present: tuple
    picks: dict
    pool: tuple
    zones: tuple

    @property
    def listing(self):
        """`{zone: {card: copies}}`, with every zone and without absent cards."""
        return {z: {c.name: n for c, zone, n in self.present if zone == z} for z in self.zones}

    @property
    def choices(self):
        """`{choice: value}`, a picked card by its printed name."""
        return {k: spelt(v) for k, v in self.picks.items() if v != ()}

    @property
    def key(self):
        """What tells this deck from every other."""
        return deck_key(self.listing, self.choices)


def deck_key(listing, choices):
    """A hashable form of `{zone: {card: copies}}` and `{choice: value}`."""
    copies = [(zone, name, n) for zone, cards in listing.items() for name, n in cards.items() if n]
    picks = [(k, frozenset(v) if isinstance(v, tuple | list) else v) for k, v in choices.items()]
    return frozenset(copies), frozenset(picks)


def cards_of(entries):
    """Every kind of every entry: `Hireling 1`, `Hireling 2`."""
    return tuple(
        Card(entry.name if entry.kinds == 1 else f"{entry.name} {kind + 1}", entry)
        for entry in entries
        for kind in range(entry.kinds)
    )


@dataclass(frozen=True)
class Several:
    """A choice with a `pick`: from `fewest` to `most` different options."""

    among: object
    fewest: int
    most: int


def spelt(pick):
    """A pick as a deck reports it: a card by its name, and several as a tuple."""
    if isinstance(pick, tuple):
        return tuple(map(spelt, pick)) if len(pick) > 1 else spelt(pick[0])
    return pick.name if isinstance(pick, Card) else pick


def options_of(pool, offer):
    """What can be picked for a choice: a tuple of values, a selector of cards, or `Several`."""
    if isinstance(offer, Several):
        numbers = range(offer.fewest, offer.most + 1)
        return [each for n in numbers for each in combinations(options_of(pool, offer.among), n)]
    return [card for card in pool if offer(card, None, {})] if callable(offer) else offer


def all_picks(pool, choices):
    """Every way to pick."""
    options = [options_of(pool, offer) for offer in choices.values()]
    return [dict(zip(choices, picked, strict=True)) for picked in product(*options)]


def fillings(pool, zones, most):
    """Every way to put copies in the zones within each card's limits, `most` at most in all."""
    if not pool:
        yield ()
        return
    card = pool[0]
    room = most - sum(other.entry.min for other in pool[1:])
    cap = room if card.entry.max is None else min(room, card.entry.max)
    for spread in product(range(cap + 1), repeat=len(zones)):
        if card.entry.min <= sum(spread) <= cap:
            here = tuple((card, zone, n) for zone, n in zip(zones, spread, strict=True) if n)
            for rest in fillings(pool[1:], zones, most - sum(spread)):
                yield here + rest


def all_decks(pool, zones, choices, most):
    """Every deck of at most `most` copies, legal or not."""
    picks = all_picks(pool, choices)
    for present in fillings(pool, zones, most):
        for pick in picks:
            yield Deck(present, pick, pool, zones)


def weight(deck, physical=False, ordered=False):
    """What a deck of one zone counts for. With `physical`, a card offers its `max`."""
    ways = prod(comb(card.entry.max, n) for card, _, n in deck.present) if physical else 1
    if ordered:
        alike = 1 if physical else prod(factorial(n) for _, _, n in deck.present)
        ways *= factorial(size(deck)) // alike
    return ways


def breakdown(decks, quantities, physical=False, ordered=False):
    """The decks counted by the values of the quantities."""
    rows = Counter()
    for deck in decks:
        rows[tuple(quantity(deck) for quantity in quantities)] += weight(deck, physical, ordered)
    return dict(rows)


def selected(deck, selector):
    """(card, copies) of the selected copies; a card comes once for each zone."""
    return [(card, n) for card, zone, n in deck.present if selector(card, zone, deck.picks)]


def selected_in_pool(deck, selector):
    """The selected copies of every card that the selector picks in some zone, 0 included."""
    copies = {c: 0 for c in deck.pool if any(selector(c, z, deck.picks) for z in deck.zones)}
    for card, n in selected(deck, selector):
        copies[card] += n
    return copies


def size(deck):
    """`size`"""
    return sum(n for _, _, n in deck.present)


def count(deck, selector):
    """`count(SEL)`"""
    return sum(n for _, n in selected(deck, selector))


def distinct(deck, selector):
    """`distinct(SEL)`"""
    return len({card for card, _ in selected(deck, selector)})


def distinct_with(deck, selector, passes):
    """`distinct(SEL, copies ...)`"""
    return sum(bool(passes(n)) for n in selected_in_pool(deck, selector).values())


def values_with(deck, attribute, selector, passes):
    """`values(ATTR, SEL, copies ...)`"""
    return sum(bool(passes(n)) for n in copies_by_value(deck, selector, attribute).values())


def copies_by_value(deck, selector, attribute):
    """The selected copies under each value that the selected cards of the pool have."""
    groups = Counter()
    for card, n in selected_in_pool(deck, selector).items():
        for value in card.elements(attribute):
            groups[value] += n
    return groups


def total(deck, attribute, selector):
    """`sum(ATTR, SEL)`"""
    return sum(n * (card.get(attribute) or 0) for card, n in selected(deck, selector))


def values(deck, attribute, selector):
    """`values(ATTR, SEL)`"""
    return len({v for card, _ in selected(deck, selector) for v in card.elements(attribute)})


def largest(deck, attribute, selector):
    """`max(ATTR, SEL)`"""
    found = [v for card, _ in selected(deck, selector) for v in card.elements(attribute)]
    return max(found, default=0)


def cover(deck, attribute, selector):
    """`cover(ATTR, SEL)`. An empty list is a missing one."""
    needs = [card.elements(attribute) for card, _ in selected(deck, selector)]
    offered = set().union(*needs)
    return next(
        k
        for k in range(len(offered) + 1)
        for chosen in combinations(offered, k)
        if all(need.intersection(chosen) for need in needs if need)
    )


def each(deck, selector, passes):
    """`each(SEL) ...`, where `passes(copies, card)` is the comparison."""
    return all(passes(n, card) for card, n in selected_in_pool(deck, selector).items())


def each_by(deck, selector, attribute, passes):
    """`each(SEL, by = ATTR) ...`"""
    return all(passes(n, None) for n in copies_by_value(deck, selector, attribute).values())


def only(deck, selector):
    """`only(SEL)`"""
    return count(deck, selector) == size(deck)


def separate(deck, selectors):
    """`separate(SEL, ...)`: try every way to hand out the copies."""
    copies = [(card, zone) for card, zone, n in deck.present for _ in range(n)]
    fits = [[i for i, (c, z) in enumerate(copies) if s(c, z, deck.picks)] for s in selectors]
    return any(len(set(given)) == len(given) for given in product(*fits))
