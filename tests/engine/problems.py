"""Random problems, and their decks by enumeration. It shares no code with the engine."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from math import factorial, perm, prod

from genfunc.problem import types as p
from genfunc.problem.evaluation import holds, value

SPANS = [((0, 0),), ((0, 1),), ((1, math.inf),), ((0, 0), (2, 2)), ((1, 2),), ((0, 2),), ()]
WEIGHTS = [1, 1, 1, 2, 3, 5, -1, -2, Fraction(1, 2), Fraction(-3, 4)]


class Maker:
    """Conditions whose bounds come from a sample deck, so that most can be met."""

    def __init__(self, rng, classes, zones):
        self.rng, self.classes, self.zones = rng, classes, zones
        self.shell = p.Problem(("a", "b", "c")[:zones], classes, ())
        self.sample = {}
        for index, cards in enumerate(classes):
            for kind in range(cards.kinds):
                copies = [0] * zones
                for _ in range(rng.randint(cards.min, 2 if cards.max is None else cards.max)):
                    copies[rng.randrange(zones)] += 1
                if any(copies):
                    self.sample[index, kind] = tuple(copies)

    def selection(self):
        rng, everywhere = self.rng, 2**self.zones - 1
        chosen = rng.sample(range(len(self.classes)), rng.randint(1, len(self.classes)))
        zones = rng.choice([everywhere, rng.randint(1, everywhere), None])
        return tuple((c, zones or rng.randint(1, everywhere)) for c in sorted(chosen))

    def copies(self, selection, weights):
        return p.Copies(
            tuple(
                (c, z, weight)
                for c, zones in selection
                for weight in [self.rng.choice(weights)]
                for z in range(self.zones)
                if zones >> z & 1
            )
        )

    def quantity(self, depth):
        rng, selection = self.rng, self.selection()
        spans = rng.choice(SPANS)
        match rng.randrange(10 if depth else 8):
            case 0 | 1:
                return self.copies(selection, [1])
            case 2 | 3:
                return self.copies(selection, WEIGHTS[: rng.choice([6, 10])])
            case 4:
                return p.Breaks(tuple((c, zones, spans) for c, zones in selection))
            case 5:
                groups = [selection[i : i + rng.randint(1, 2)] for i in range(len(selection))]
                return p.GroupBreaks(tuple((group, spans) for group in groups))
            case 6:
                return p.Largest(tuple((c, zs, rng.choice(WEIGHTS)) for c, zs in selection))
            case 7:
                sets = [frozenset(rng.sample(range(5), rng.randint(1, 2))) for _ in selection]
                return p.Cover(tuple((*s, each) for s, each in zip(selection, sets, strict=True)))
            case 8:
                terms = [(rng.choice(WEIGHTS), self.quantity(depth - 1)) for _ in range(2)]
                return p.Linear(rng.choice([0, 1, -2]), tuple(terms[: rng.randint(1, 2)]))
        divisor = rng.choice([2, 3, -2, Fraction(3, 2)])
        return p.Divided(self.quantity(depth - 1), rng.choice(["//", "%"]), divisor)

    def condition(self, depth):
        rng = self.rng
        match rng.randrange(10 if depth else 6):
            case 5:
                return p.Separate(tuple(self.selection() for _ in range(rng.randint(1, 3))))
            case 6:
                return p.AllOf(tuple(self.condition(depth - 1) for _ in range(2)))
            case 7 | 8:
                return p.AnyOf(tuple(self.condition(depth - 1) for _ in range(rng.randint(2, 3))))
            case 9:
                return p.Not(self.condition(depth - 1))
        quantity = self.quantity(depth)
        bound = value(quantity, self.shell, self.sample) + rng.choice([0, 0, 0, 1, -1])
        return p.Compare(quantity, rng.choice(["=", "!=", "<", "<=", "<=", ">", ">="]), bound)

    def rule(self, depth):
        condition = self.condition(depth)
        met = holds(condition, self.shell, self.sample) or self.rng.random() < 0.1
        return p.Rule("a rule", condition if met else p.Not(condition))

    def size_rule(self):
        everything = tuple((c, 2**self.zones - 1) for c in range(len(self.classes)))
        size = self.copies(everything, [1])
        bound = value(size, self.shell, self.sample)
        return p.Rule("the size", p.Compare(size, self.rng.choice(["=", "<="]), bound)), bound


def equal_groups(rng, maker, period):
    """Rules that treat each run of `period` classes alike, one of them through a group's tally."""
    count, everywhere = len(maker.classes), 2**maker.zones - 1
    zones = [rng.choice([everywhere, rng.randint(1, everywhere)]) for _ in range(period)]
    spans = rng.choice(SPANS[:-1])
    runs = [tuple(enumerate(zones, start)) for start in range(0, count, period)]
    broken = p.GroupBreaks(tuple((run, spans) for run in runs))
    weights = [rng.choice(WEIGHTS) for _ in range(period)]
    priced = p.Copies(tuple((c, 0, weights[c % period]) for c in range(count)))
    return [
        p.Rule("a rule", p.Compare(q, rng.choice(["<=", "="]), value(q, maker.shell, maker.sample)))
        for q in [broken, priced][: rng.randint(1, 2)]
    ]


def budgets(rng, maker):
    """Rules on positive prices."""
    everything = tuple((c, 2**maker.zones - 1) for c in range(len(maker.classes)))
    return [
        p.Rule("a rule", p.Compare(q, rng.choice(["<=", "="]), value(q, maker.shell, maker.sample)))
        for q in [maker.copies(everything, range(1, 12)) for _ in range(rng.randint(1, 2))]
    ]


def options(cards, zones, most):
    most = most if cards.max is None else min(most, cards.max)
    return [v for v in product(range(most + 1), repeat=zones) if cards.min <= sum(v) <= most]


def random_problem(rng, most_decks=1500, classes=6, kinds=3, weighted=True):
    """A problem, and the most copies that a legal deck has of one card."""
    theme, period = rng.choice([equal_groups, budgets, None, None, None]), rng.randint(1, 2)
    while True:
        zones = rng.choice([1, 1, 1, 2, 2, 3])
        made = []
        for _ in range(rng.randint(1, classes)):
            cap = rng.choice([1, 1, 2, 2, 3, 4, 0, None])
            least = int(rng.random() < 0.1 and cap != 0)
            cards = p.CardClass(rng.choice([1, 1, 2, kinds]), least, cap, (cap or 2) + least)
            made.append(made[-1] if made and rng.random() < 0.3 else cards)
        if theme is equal_groups:
            made = (made * 2)[:period] * rng.randint(2, 5)
        maker = Maker(rng, tuple(made), zones)
        size, most = maker.size_rule()
        sized = any(cards.max is None for cards in made) or rng.random() < 0.6
        most = most if sized else 4
        if most_decks is None:
            break
        if prod(len(options(c, zones, most)) ** c.kinds for c in made) <= most_decks:
            break
    rules = [size] * sized
    if theme is None:
        rules += [maker.rule(rng.randrange(3)) for _ in range(rng.randint(1, 3))]
    else:
        rules += budgets(rng, maker) if theme is budgets else equal_groups(rng, maker, period)
    by = [p.Breakdown("a quantity", maker.quantity(1)) for _ in range(rng.choice([0, 0, 1, 2]))]
    weighting = rng.choice([p.Weighting.DECKS] * 5 + list(p.Weighting) * weighted)
    return p.Problem(maker.shell.zones, tuple(made), tuple(rules), tuple(by), weighting), most


def legal_decks(problem, most):
    cards = [(c, k) for c, each in enumerate(problem.classes) for k in range(each.kinds)]
    choices = [options(problem.classes[c], len(problem.zones), most) for c, _ in cards]
    decks = (
        {card: v for card, v in zip(cards, copies, strict=True) if any(v)}
        for copies in product(*choices)
    )
    return [d for d in decks if all(holds(rule.condition, problem, d) for rule in problem.rules)]


def weight(problem, deck):
    if problem.weighting is p.Weighting.DECKS:
        return 1
    ways = Fraction(1, prod(factorial(n) for copies in deck.values() for n in copies))
    if problem.weighting is not p.Weighting.PHYSICAL:
        ways *= prod(factorial(sum(zone)) for zone in zip(*deck.values(), strict=True))
    for (cards, _), copies in deck.items():
        offered = problem.classes[cards].offered
        if problem.weighting is p.Weighting.REPLACEMENT:
            ways *= offered ** sum(copies)
        elif problem.weighting is not p.Weighting.ORDERED:
            ways *= perm(offered, sum(copies))
    return ways


def rows(problem, decks):
    found = Counter()
    for deck in decks:
        found[tuple(value(q, problem, deck) for _, q in problem.by)] += weight(problem, deck)
    return {key: count for key, count in found.items() if count}
