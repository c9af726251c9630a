"""An oracle for effects that plays over whole orders of the deck. It shares no code with genfunc.

A *world* is one way that things really are: the cards set aside, the whole order of the deck, and
what each deadline saw. The player has only a weight for each world, and makes one choice for them
all. Seeing cards splits the worlds by what was seen.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from tests.draws.playing import less, orders


class Power(NamedTuple):
    """An effect. A step is a tuple such as ("draw", 2) or ("look", 3, 1, cards to take)."""

    cards: frozenset
    steps: tuple
    once: str | None
    usable: object


class World(NamedTuple):
    aside: tuple
    order: tuple
    moments: tuple
    """For each deadline so far: its name, the hand, and the cards in the deck."""


def added(hand, cards):
    return tuple(sorted((*hand, *cards)))


def changed(worlds, change):
    """The worlds after a change, which lists the equally likely results for one world."""
    found = defaultdict(Fraction)
    for world, weight in worlds:
        results = change(world)
        for result in results:
            found[result] += weight / len(results)
    return frozenset(found.items())


def reordered(worlds, new_orders):
    return changed(worlds, lambda w: [w._replace(order=each) for each in new_orders(w.order)])


def seeing(worlds, view):
    """Each thing that can be seen, its chance, and the worlds that show it."""
    groups = defaultdict(list)
    for world, weight in worlds:
        groups[view(world)].append((world, weight))
    for seen, group in groups.items():
        chance = sum(weight for _, weight in group)
        yield seen, chance, frozenset((world, weight / chance) for world, weight in group)


def script(turns):
    """A game's steps. It notes a moment after every draw, and at the end of every turn."""
    steps, made = [("note", ("after", 0)), ("note", ("turn", 0))], 0
    for turn, draws in enumerate(turns, 1):
        for _ in range(draws):
            made += 1
            steps += [("draw", 1), ("note", ("after", made))]
        steps += [("play",), ("note", ("turn", turn))]
    return (*steps, ("note", "end"))


def worth_of_hands(deal, turns, powers, event, deadlines):
    """A function that gives the best chance from a hand as drawn, less the cards that it bottoms.

    `event` takes the cards set aside, and a dict of (hand, deck) for each of the `deadlines`.
    """

    @cache
    def value(steps, used, hand, worlds):
        if not steps:
            return sum(p for w, p in worlds if event(w.aside, {m[0]: m[1:] for m in w.moments}))
        (verb, *what), rest = steps[0], steps[1:]

        def then(hand, worlds):
            return value(rest, used, hand, worlds)

        if verb == "note":

            def noted(w):
                return [w._replace(moments=(*w.moments, (what[0], hand, added((), w.order))))]

            return then(hand, changed(worlds, noted) if what[0] in deadlines else worlds)
        if verb == "play":
            options = [value(rest, frozenset(), hand, worlds)]
            for power in powers:
                cost = sum(step[1] for step in power.steps if step[0] == "discard")
                if power.once not in used and len(hand) > cost and power.usable(hand):
                    now = used | {power.once} - {None}
                    for card in power.cards.intersection(hand):
                        options.append(value(power.steps + steps, now, less(hand, [card]), worlds))
            return max(options)
        if verb == "discard hand":
            return then((), worlds)
        if verb == "discard":
            sets = combinations(hand, min(what[0], len(hand)))
            return max(then(less(hand, gone), worlds) for gone in sets)
        if verb == "shuffle hand":
            return then((), reordered(worlds, lambda order: orders(added(hand, order))))
        if verb == "search":
            return sum(
                chance * max(searched(then, hand, deck, what[0], group))
                for deck, chance, group in seeing(worlds, lambda w: added((), w.order))
            )
        return sum(
            chance * max(after_seeing(then, steps[0], hand, top, group))
            for top, chance, group in seeing(worlds, lambda w: w.order[: what[0]])
        )

    @cache
    def worth(hand, gone, taken=None):
        rests, bottoms = orders(less(deal.deck, hand)), orders(gone)
        weight = Fraction(1, len(rests) * len(bottoms))
        dealt = [
            (World(rest[: deal.aside], rest[deal.aside :] + bottom, ()), weight)
            for rest in rests
            for bottom in bottoms
        ]
        return value(script(turns), frozenset(), less(hand, gone), frozenset(dealt))

    return worth


def searched(then, hand, deck, allowed, worlds):
    for found in [(), *((card,) for card in allowed.intersection(deck))]:
        shuffles = orders(less(deck, found))
        yield then(added(hand, found), reordered(worlds, lambda _, each=shuffles: each))


def after_seeing(then, step, hand, top, worlds):
    """The value of each thing that the player can do with the top cards."""

    def placed(back, under):
        return reordered(worlds, lambda o: [back + o[len(top) :] + each for each in orders(under)])

    if step[0] in ("draw", "mill"):
        yield then(added(hand, top) if step[0] == "draw" else hand, placed((), ()))
    elif step[0] == "look":
        for size in range(step[2] + 1):
            for taken in set(combinations([card for card in top if card in step[3]], size)):
                yield then(added(hand, taken), placed((), less(top, taken)))
    else:
        for size in range(len(top) + 1):
            for back in set(permutations(top, size)):
                yield then(hand, placed(back, less(top, back)))
