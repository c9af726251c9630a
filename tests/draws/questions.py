"""Random questions about small decks, each as text and as a plain Python function."""

import operator
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

from tests.draws.playing import Deal, less, owed

POOL = """name,cost,colors,tags
Ant,1,W,small
Bee,1,W;U,small
Cat,2,U,
Dog,3,G;W,big
Elk,-1,G,big
"""
COST = {"Ant": 1, "Bee": 1, "Cat": 2, "Dog": 3, "Elk": -1}
COLORS = {"Ant": "W", "Bee": "WU", "Cat": "U", "Dog": "GW", "Elk": "G"}
ALL = frozenset([*COST, "other"])
WORDS = {name: frozenset([name]) for name in ALL} | {
    "all": ALL,
    "small": frozenset(["Ant", "Bee"]),
    "big": frozenset(["Dog", "Elk"]),
    **{color: frozenset(n for n in COLORS if color in COLORS[n]) for color in "WUG"},
}
SIGNS = {">=": operator.ge, "<=": operator.le, "=": operator.eq, "!=": operator.ne}


def selector(rng, depth=1):
    form = rng.randrange(8) if depth else 7
    if form == 0:
        text, cards = selector(rng, 0)
        return f"not {text}", ALL - cards
    if form in (1, 2):
        (a, first), (b, second) = selector(rng, 0), selector(rng, 0)
        return (
            (f"{a} or {b}", first | second) if form == 1 else (f"{a} and not {b}", first - second)
        )
    if form == 3:
        return "cost >= 2", frozenset(["Cat", "Dog"])
    word = rng.choice(sorted(WORDS.keys() - {"other"}))
    return word, WORDS[word]


def picking(rng):
    """A selector for a policy, which must pick some card of the list."""
    text, cards = selector(rng)
    return (text, cards) if cards else ("not all", cards)


def cover(cards):
    sets = [set(COLORS[card]) for card in cards if card in COLORS]
    picks = (pick for size in range(4) for pick in combinations("WUG", size))
    return next(len(pick) for pick in picks if all(each & set(pick) for each in sets))


def cost_of(cards):
    return sum(COST.get(card, 0) for card in cards)


def most(cards, measure, passes):
    subsets = (each for size in range(len(cards) + 1) for each in combinations(cards, size))
    return max(map(measure, filter(passes, subsets)), default=0)


MEASURES = {
    "count({})": len,
    "distinct({})": lambda cards: len(set(cards)),
    "sum(cost, {})": cost_of,
    "max(cost, {})": lambda cards: max((COST[card] for card in cards if card in COST), default=0),
    "values(colors, {})": lambda cards: len(set("".join(COLORS.get(c, "") for c in cards))),
    "cover(colors, {})": cover,
    "distinct({}, copies = 2)": lambda cards: list(Counter(cards).values()).count(2),
    "greatest(count({0}), 3 - distinct({0}))": lambda cards: max(len(cards), 3 - len(set(cards))),
    "least(count({0}), sum(cost, {0}))": lambda cards: min(len(cards), cost_of(cards)),
    "holds(count({0}) = 1, sum(cost, {0}) >= 2)": lambda c: (len(c) == 1) + (cost_of(c) >= 2),
    "most(count({0}), sum(cost, {0}) <= 2)": lambda c: most(c, len, lambda s: cost_of(s) <= 2),
    "most(sum(cost, {0}), distinct({0}) = 2)": lambda c: most(c, cost_of, lambda s: len({*s}) == 2),
    "0.75 * count({})": lambda cards: Fraction(3, 4) * len(cards),
    "count({}) % 2": lambda cards: len(cards) % 2,
    "(sum(cost, {}) + 1) // 2": lambda cards: (sum(COST.get(c, 0) for c in cards) + 1) // 2,
}


def quantity(rng):
    """Its text, and its value on some cards."""
    text, picked = selector(rng)
    form = rng.choice([*MEASURES, *["count({})"] * 8])
    return form.format(text), lambda cards: MEASURES[form]([c for c in cards if c in picked])


def condition(rng, depth=1):
    """Its text, and whether it holds on some cards."""
    form = rng.randrange(12) if depth else rng.randrange(3, 12)
    if form < 3:
        (a, first), (b, second) = condition(rng, depth - 1), condition(rng, depth - 1)
        joint, join = [("and", min), ("or", max), ("implies", operator.le)][form]
        return f"({a} {joint} {b})", lambda cards: join(first(cards), second(cards))
    if form == 3:
        (text, picked), sign = selector(rng), rng.choice(list(SIGNS))
        return f"each(({text}) and cost > -9) {sign} 1", lambda cards: all(
            SIGNS[sign](cards.count(name), 1) for name in picked - {"other"}
        )
    if form == 4:
        texts, sets = zip(*(selector(rng) for _ in range(rng.randint(2, 3))), strict=True)
        return f"separate({', '.join(texts)})", lambda cards: any(
            all(map(operator.contains, sets, pick)) for pick in permutations(cards, len(sets))
        )
    if form == 5:
        return "each(cost > -9, by = colors) <= 2", lambda cards: all(
            n <= 2 for n in Counter("".join(COLORS.get(c, "") for c in cards)).values()
        )
    (text, value), bound = quantity(rng), rng.randint(1, 2)
    sign = rng.choice([*SIGNS, ">=", ">="])
    return f"{text} {sign} {bound}", lambda cards: SIGNS[sign](value(cards), bound)


def timed(rng, deal, make):
    """A condition or quantity with a deadline, as a function of a game."""
    text, meaning = make(rng)
    form = rng.randrange(4)
    if form == 0:
        draws = rng.randint(0, deal.draws)
        return f"after({draws}, {text})", lambda game: meaning(game.after(draws))
    if form == 1 and deal.aside:
        return f"aside({text})", lambda game: meaning(game.aside)
    return text, lambda game: meaning(game.hand + game.draws)


def event(rng, deal):
    if rng.random() < 0.15:
        both = quantity(rng)
        (a, one), (b, other) = (timed(rng, deal, lambda rng: both) for _ in range(2))
        joint, join = rng.choice([("+", operator.add), ("-", operator.sub)])
        return f"{a} {joint} {b} >= 1", lambda game: join(one(game), other(game)) >= 1
    a, first = timed(rng, deal, condition)
    if rng.random() < 0.5:
        return a, first
    b, second = timed(rng, deal, lambda rng: condition(rng, 0))
    joint, join = rng.choice([("and", min), ("or", max)])
    return f"{a} {joint} {b}", lambda game: join(first(game), second(game))


def keeping(rng, deal):
    """`--keep`, and the oracle's `keep`."""
    if deal.kind == "swap":
        text, picked = picking(rng)
        return text, lambda hand, taken: [card for card in hand if card in picked]
    text, holds = condition(rng)
    if rng.random() < 0.3:
        return f"{text} or mulligans = 1", lambda hand, taken: holds(hand) or taken == 1
    return text, lambda hand, taken: holds(hand)


def bottoming(rng, deal):
    """`--bottom`, and every set of cards that it allows, each as often as it can be picked."""
    texts, sets = zip(*(picking(rng) for _ in range(rng.randint(1, 2))), strict=True)

    def rank(card):
        return next((place for place, cards in enumerate(sets) if card in cards), len(sets))

    def allowed(hand, taken):
        ranks = sorted(map(rank, hand))[: owed(deal, taken)]
        return [gone for gone in combinations(hand, len(ranks)) if sorted(map(rank, gone)) == ranks]

    return ", ".join(texts), allowed


def dealing(rng, kind):
    """A small deal, and the keywords of `odds` that ask for it."""
    replacement = kind in (None, "redraw", "shrink") and rng.random() < 0.2
    size = rng.randint(4, 5 if replacement else 6)
    names = rng.sample(sorted(ALL), rng.randint(2, 5))
    deck = tuple(sorted(rng.choice(names) for _ in range(size)))
    gone = [rng.choice(sorted(ALL))] if rng.random() < 0.2 else []
    hand = rng.randint(1, size // 2 if kind == "swap" else 3)
    aside = 0 if replacement else rng.choice([0, 0, 1, min(2, size - hand)])
    draws = rng.randint(0, 2 if replacement else size - hand - aside)
    free = rng.choice([0, 0, 1]) if kind in ("shrink", "london") else 0
    most = rng.randint(1, min(3, hand + free) if kind in ("shrink", "london") else 3) if kind else 0
    holding = tuple(sorted(rng.sample(deck, hand))) if rng.random() < 0.2 else None
    options = {
        "deck": {name: (*deck, *gone).count(name) for name in COST},
        "size": size + len(gone),
        "hand": hand,
        "draws": draws,
        "aside": aside,
        "with_replacement": replacement,
        "gone": Counter(gone) if gone else None,
        "holding": holding and Counter(holding),
    }
    if kind:
        options |= {"mulligan": kind, "mulligans": most, "free": free}
    return Deal(deck, hand, draws, aside, kind, most, free, holding, replacement), options


def picks(text, card):
    """Whether a selector that a policy printed picks a card."""
    code = re.sub(r"cost (>=|=|>) (-?\d+)", lambda m: str(_costs(card, m[1], int(m[2]))), text)
    return eval(code, {word: card in cards for word, cards in WORDS.items()})


def _costs(card, sign, bound):
    return card in COST and {**SIGNS, ">": operator.gt}[sign](COST[card], bound)


def fits(when, hand):
    """Whether a condition that a policy printed holds for a hand."""

    def measured(match):
        form = "sum(cost, {})" if match[1] == "sum" else (match[1] or "count") + "({})"
        text = re.sub("^cost$", "all", match[2] or match[3]).removeprefix("cost, ")
        value = MEASURES[form]([card for card in hand if picks(text, card)])
        if match[4] == "in":
            return str(int(match[5]) <= value <= int(match[6]))
        return str(SIGNS[match[4]](value, int(match[5])))

    inside = r"(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*"
    bound = rf"(?:(count|distinct|sum)\(({inside})\)|(\w+)) (>=|<=|=|in) (-?\d+)(?:\.\.(-?\d+))?"
    return eval(re.sub(bound, measured, when) or "True", {})


def following(policy, deal, stated_keep=None):
    """The oracle's `keep` and `bottom` for a player who follows a printed policy."""

    def rows(taken):
        return [r for r in policy.rows if r.first <= taken and (r.last is None or taken <= r.last)]

    def parted(hand, taken, count):
        gone = []
        for row in rows(taken):
            if row.cards and fits(row.when, hand):
                cards = [card for card in less(hand, gone) if card in pile(row)]
                gone += cards[row.leave :][: count - len(gone)]
        return tuple(gone)

    def pile(row):
        return idle if row.cards == "other cards" else {c for c in ALL if picks(row.cards, c)}

    def keep(hand, taken):
        if deal.kind == "swap":
            return less(hand, parted(hand, taken, len(hand)))
        verdicts = (row for row in rows(taken) if not row.cards and fits(row.when, hand))
        return next(verdicts).action == "keep"

    def bottom(hand, taken):
        gone = parted(hand, taken, owed(deal, taken))
        assert len(gone) == owed(deal, taken)
        return [gone]

    idle = {card for card in ALL if policy.others and picks(policy.others, card)}
    return stated_keep or keep, bottom
