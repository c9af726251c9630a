"""Seeded random formats with linear rules, and answers that are forced to come from trials.

Most bounds are set near the sums of one random deck, which is drawn with a strong bias. So the
rules bind, often far out in a tail, and some formats have few legal decks or none.
"""

import math
import random
from collections import Counter

import genfunc as gf
from genfunc import rules
from genfunc.deckspace.approximate.count import count_by_trials
from genfunc.errors import silenced
from genfunc.estimation.mixture import Mixture
from genfunc.limits import Limits

TAGS = ("ramp", "draw", "wipe")


def random_card(rng, number, scale):
    cap = rng.choice([1, 1, 2, 3, 4, None])
    return gf.Card(
        f"Card{number}",
        kinds=rng.choice([1, 1, 2, scale, 10 * scale]),
        max=cap,
        tags=[tag for tag in TAGS if number < 2 or rng.random() < 0.3],
        price=min(int(rng.paretovariate(0.7)) - (rng.random() < 0.1), 500),
        mood=rng.randint(-2, 3),
        club="abcd"[number % 4],
    )


def random_format(seed):
    rng = random.Random(seed)
    scale = rng.choice([1, 3, 50, 1000])
    cards = [random_card(rng, number, scale) for number in range(rng.randint(4, 20))]
    if rng.random() < 0.3:
        cards.append(gf.Card("Must", min=1, max=3, price=2, mood=0, club="a"))
    bias = rng.choice([-2, -1, 0, 1])
    piles = [card for card in cards for _ in range(min(card.kinds * (card.max or 9), 9))]
    piles.sort(key=lambda card: rng.gauss(bias * math.log1p(card.attributes["price"]), 1))
    deck = piles[: rng.randint(3, 16)]

    def near(text, value):
        slack = rng.choice([0, 0, 1, 2, -1])
        return rng.choice(
            [
                f"{text} <= {value + slack}",
                f"{text} >= {value - slack}",
                f"{text} in {value - 1}..{value + abs(slack)}",
                f"{text} = {value}",
            ]
        )

    price, mood = (sum(card.attributes[name] for card in deck) for name in ("price", "mood"))
    clubs = Counter(card.attributes["club"] for card in deck)
    more = [near(tag, sum(tag in card.tags for card in deck)) for tag in TAGS]
    more += [near("sum(price)", price), f"sum(price) <= {price}", near("sum(mood)", mood)]
    more += [f"each(all, by = club) <= {max(clubs.values())}", "ramp >= 2 * draw", "wipe != 1"]
    chosen, size, options = rng.sample(more, rng.randint(1, 3)), len(deck), {}
    if rng.random() < 0.25:
        options["zones"] = ["main", "side"]
        chosen += [f"main = {size - 2}", rng.choice(["side = 2", "side <= 2"])]
    else:
        chosen.append(rng.choice([f"size = {size}", f"size = {size}", f"size <= {size}"]))
    if rng.random() < 0.25:
        options["choices"] = {"banned": ["a", "b", "c"]}
        chosen.append("only(club != banned)")
    return gf.Format(cards, chosen, **options)


def mixture_of(format, limits=Limits(), *weighting):  # noqa: B008
    with silenced():
        return Mixture(rules.cases(format, (), *weighting), limits)


def by_trials(format, seed=0, precision=0.05, limits=Limits(), *weighting):  # noqa: B008
    """The estimate, even where an exact count is quick."""
    with silenced():
        return count_by_trials(mixture_of(format, limits, *weighting), str(seed), precision)


def coverage(seeds, precision, limits):
    """How the intervals of these formats fare: a tally of each kind, of refusals and of misses."""
    found = Counter()
    for seed in seeds:
        format = random_format(seed)
        with silenced():
            count = gf.count(format)
        try:
            result = by_trials(format, seed, precision, limits)
        except gf.LimitError:
            found["refused, with decks" if count else "refused, with no deck"] += 1
            continue
        found[result.interval] += 1
        found["missed"] += not result.low <= count <= result.high
    return found


def chi_square(decks, every):
    """Pearson's statistic for a uniform sample of `every`, in standard deviations from its mean."""
    seen, expected, freedom = Counter(decks), len(decks) / len(every), len(every) - 1
    assert set(seen) <= set(every)
    statistic = sum((seen[deck] - expected) ** 2 / expected for deck in every)
    return (statistic - freedom) / math.sqrt(2 * freedom)
