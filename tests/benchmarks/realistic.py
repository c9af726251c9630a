"""Twenty-five heavy formats of the kind that players ask about, over invented pools.

`python -m tests.benchmarks.realistic FOLDER` writes them as files, and `FORMATS[name].format()`
gives one without a file. The pools are drawn with integers only, so they are the same everywhere.
Nothing here imports genfunc until a format is asked for, so the peers read the same input.
"""

import csv
import io
import json
import sys
from collections import Counter
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tests.workloads import Group, Workload

COLORS = "WUBRG"
TYPES = {
    "Creature": 500,
    "Instant": 115,
    "Sorcery": 110,
    "Enchantment": 105,
    "Artifact": 120,
    "Land": 50,
}
COLORS_OF_TYPE = {"Land": {0: 30, 1: 30, 2: 33, 3: 7}, "Artifact": {0: 65, 1: 30, 2: 5}}
COLORS_OF_OTHERS = {1: 820, 2: 145, 3: 30, 4: 1, 5: 4}
MANA_VALUES = {1: 11, 2: 22, 3: 25, 4: 19, 5: 12, 6: 7, 7: 4}
CENTS = {0: 2, 150: 7, 350: 15, 550: 28, 700: 60, 800: 150, 880: 400, 940: 1000, 980: 3000}
CENTS |= {996: 10_000, 1000: 60_000}
TICKETS = {0: 1, 550: 4, 750: 10, 880: 60, 960: 400, 1000: 4000}
TAGS = {
    "ramp": (70, 10),
    "draw": (110, 10),
    "removal": (120, 8),
    "wipe": (25, 3),
    "tutor": (30, 2),
    "counter": (35, 3),
    "recursion": (60, 4),
    "token": (110, 6),
    "lifegain": (80, 4),
    "evasion": (150, 8),
}
"""For each tag: the spells in a thousand that have it, and the least that a quota asks for."""


class Dice:
    """A linear congruential generator, with the constants of Knuth's MMIX."""

    def __init__(self, seed):
        self.state = seed

    def roll(self, sides):
        """A number from 0 to before `sides`."""
        self.state = (6364136223846793005 * self.state + 1442695040888963407) % (1 << 64)
        return (self.state >> 33) % sides

    def weighted(self, weights):
        """A key, as likely as its weight."""
        left = self.roll(sum(weights.values()))
        for key, weight in weights.items():
            if left < weight:
                return key
            left -= weight
        raise AssertionError

    def spread(self, quantiles):
        """A number whose distribution is linear between these quantiles, given in thousandths."""
        millionths = self.roll(10**6)
        start, end = next(pair for pair in pairwise(quantiles) if millionths < 1000 * pair[1])
        rise = (quantiles[end] - quantiles[start]) * (millionths - 1000 * start)
        return quantiles[start] + rise // (1000 * (end - start))


def _magic_card(number, dice):
    kind = dice.weighted(TYPES)
    wanted, colors = dice.weighted(COLORS_OF_TYPE.get(kind, COLORS_OF_OTHERS)), set()
    while len(colors) < wanted:
        colors.add(COLORS[dice.roll(5)])
    tags = [tag for tag, (share, _) in TAGS.items() if dice.roll(1000) < share]
    is_land = kind == "Land"
    slot = "Multi" if len(colors) > 1 else min(colors, default="None")
    return {
        "name": f"Card {number}",
        "type": kind,
        "colors": sorted(colors, key=COLORS.index),
        "mv": 0 if is_land else dice.weighted(MANA_VALUES),
        "price": dice.spread(CENTS),
        "tix": dice.spread(TICKETS),
        "tags": [] if is_land else tags,
        "legend": kind == "Creature" and dice.roll(100) < 16,
        "basic": False,
        "slot": "Land" if is_land else slot,
    }


def _magic(size):
    dice = Dice(2024)
    free = {"mv": 0, "price": 0, "tix": 0, "tags": [], "legend": False, "basic": True}
    return [_magic_card(number, dice) for number in range(size)] + [
        {"name": f"Basic {color}", "type": "Land", "colors": [color], **free, "slot": "Land"}
        for color in COLORS
    ]


def _football():
    dice, players = Dice(7), []
    squad = list(Counter(GK=4, DEF=11, MID=15, FWD=4).elements())
    for club in range(20):
        for number, position in enumerate(squad):
            premium = dice.spread({0: 0, 500: 6, 850: 20, 970: 45, 1000: 100})
            cost = 40 + premium // 2 if position in ("GK", "DEF") else 45 + premium
            name = f"Player {club}-{number}"
            players.append(
                {"name": name, "club": f"Club{club}", "position": position, "cost": cost}
            )
    return players


def _gwent():
    dice, cards = Dice(11), []
    gold = {6: 12, 7: 20, 8: 18, 9: 16, 10: 13, 11: 9, 12: 6, 13: 4, 14: 2}
    for number in range(480):
        cap, provisions = (1, gold) if dice.roll(100) < 55 else (2, {4: 50, 5: 38, 6: 12})
        kind = dice.weighted({"Unit": 75, "Special": 20, "Artifact": 5})
        cost = dice.weighted(provisions)
        cards.append({"name": f"Card {number}", "max": cap, "type": kind, "provisions": cost})
    return cards


POOLS = {
    **{f"magic-{size}": cache(partial(_magic, size)) for size in (30_000, 18_000, 2000)},
    "football": cache(_football),
    "gwent": cache(_gwent),
}
"""Functions that give each pool's cards, as dictionaries."""


def pool_text(pool):
    """A pool as CSV."""

    def cell(value):
        if isinstance(value, bool):
            return json.dumps(value)
        return ";".join(value) if isinstance(value, list) else value

    cards, text = POOLS[pool](), io.StringIO()
    rows = [cards[0], *(map(cell, card.values()) for card in cards)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


class RealisticFormat(NamedTuple):
    """A pool's name, the rules, and any further lines of the format's file."""

    pool: str
    rules: tuple
    more: str = ""

    def text(self):
        """The format's file."""
        rules = "".join(f'  "{rule}",\n' for rule in self.rules)
        return f'pool = "{self.pool}.csv"\nrules = [\n{rules}]\n{self.more}'

    def format(self):
        """The format, loaded with its whole pool."""
        from genfunc import Content, load

        pool = Content(pool_text(self.pool), f"{self.pool}.csv")
        return load(Content(self.text(), "format.toml"), pool=pool)


SINGLETON, PLAYSETS = "each(not basic) <= 1", "each(not basic) <= 4"
LANDS = "count(type = Land) in 34..38"
QUOTAS = [f"count(tags = {tag}) >= {least}" for tag, (_, least) in TAGS.items()]
FULL = (LANDS, *QUOTAS[:3])
CUBE = (
    *(f"count(slot = {color}) = 50" for color in COLORS),
    "count(slot = Multi) = 40",
    "count(slot = Land) = 35",
    "count(type = Creature) in 170..190",
)
CURVE = tuple(
    f"count(mv = {cost}) in {span}"
    for cost, span in enumerate(["45..55", "80..95", "70..85", "50..60"], 1)
)


def _budget(cents):
    return f"sum(price) <= {cents}"


def _commander(*rules):
    rules = ("size = 99", *rules, SINGLETON, "only(colors within (U, B, G))")
    return RealisticFormat("magic-30000", rules)


def _every_commander(budget):
    identity = "only(colors within leader.colors and name != leader.name)"
    choice = '[choices]\nleader = { from = "legend" }\n'
    return RealisticFormat("magic-30000", ("size = 99", SINGLETON, identity, budget), choice)


def _sixty(*rules):
    return RealisticFormat("magic-18000", ("size = 60", *rules, PLAYSETS))


def _with_sideboard(cents):
    rules = ("main = 60", "side = 15", PLAYSETS, _budget(cents))
    return RealisticFormat("magic-18000", rules, 'zones = ["main", "side"]\n')


def _cube(*rules):
    return RealisticFormat(
        "magic-2000", ("size = 360", *rules, "each(all) <= 1", "only(not basic)")
    )


_SQUAD = ("GK = 2", "DEF = 5", "MID = 5", "FWD = 3")
FORMATS = {
    "cmd-50": _commander(_budget(5000)),
    "cmd-50-lands": _commander(_budget(5000), LANDS),
    "cmd-100-lands": _commander(_budget(10_000), LANDS),
    "cmd-50-ramp": _commander(_budget(5000), LANDS, QUOTAS[0]),
    "cmd-8-full": _commander(_budget(800), *FULL),
    "cmd-50-full": _commander(_budget(5000), *FULL),
    "cmd-100-full": _commander(_budget(10_000), *FULL),
    **{f"quotas-{n}": _commander(LANDS, *QUOTAS[:n]) for n in (3, 4, 5, 6, 8, 10)},
    "cmd-all-50": _every_commander(_budget(5000)),
    "cmd-all-50-paid": _every_commander("sum(price) + leader.price <= 5000"),
    "modern-60": _sixty(_budget(10_000)),
    "modern-75-2": _with_sideboard(200),
    "modern-75-20": _with_sideboard(2000),
    "modern-75": _with_sideboard(10_000),
    "price-and-mv": _sixty(_budget(5000), "sum(mv) <= 130"),
    "two-budgets": _sixty(_budget(5000), "sum(tix) <= 500"),
    "cube-type": _cube(*CUBE),
    "cube-full": _cube(*CUBE, *CURVE),
    "fantasy": RealisticFormat(
        "football", ("each(all) <= 1", *_SQUAD, "sum(cost) <= 1000", "each(all, by = club) <= 3")
    ),
    "gwent": RealisticFormat(
        "gwent", ("size = 25", "sum(provisions) <= 165", "count(type = Unit) >= 13")
    ),
}


def grouped(name):
    """A Commander or 60-card format as a `Workload`, whose alike cards are grouped already."""
    pool, (size, *rules), _ = FORMATS[name]
    tags = [tag for tag, quota in zip(TAGS, QUOTAS, strict=True) if quota in rules]
    budgets = [rule for rule in rules if rule.startswith("sum(price)")]
    cap, colors = (1, set("UBG")) if SINGLETON in rules else (4, set(COLORS))
    alike = Counter()
    for card in POOLS[pool]():
        values = {"price": card["price"]} if budgets else {}
        values |= {"land": card["type"] == "Land"} if LANDS in rules else {}
        values |= {tag: tag in card["tags"] for tag in tags}
        if colors.issuperset(card["colors"]):
            alike[None if card["basic"] else cap, *values.items()] += 1
    groups = tuple(Group(kinds, cap, dict(values)) for (cap, *values), kinds in alike.items())
    lands = ["land in 34..38"] if LANDS in rules else []
    quotas = [f"{tag} >= {TAGS[tag][1]}" for tag in tags]
    return Workload(groups, int(size.split()[-1]), (*budgets, *lands, *quotas))


EXACT = {
    "cmd-50": "259 digits, 172643388410..., sha256 10dd65aff84439b13e50099dbafa7015",
    "cmd-50-lands": "241 digits, 129265793235..., sha256 db3047f7253a56ab955dabd2c046f2cf",
    "cmd-100-lands": "243 digits, 812587263229..., sha256 37de844b62644971a09eaa49f4c30eb8",
    "cmd-50-ramp": "239 digits, 126093769390..., sha256 a64d8ae7b37e568acb77c6d8c54d719a",
    "cmd-8-full": "208 digits, 104586429425..., sha256 bf84cfc34d49c5a2539a9e8b32f937f6",
    "cmd-50-full": "238 digits, 129650216479..., sha256 4e682f997fa8f0ec316d9d0c9dc1549d",
    "quotas-3": "243 digits, 147181782200..., sha256 fc0d9689dc29a1bb83b457c246b7b65d",
    "quotas-4": "242 digits, 344786261114..., sha256 f1395549a298b81e4f263e1aae825e9c",
    "quotas-5": "242 digits, 209833000516..., sha256 1b640062636e2590eab6cac88bcaecef",
    "quotas-6": "241 digits, 846534489887..., sha256 377826520041228e5285d6cf37c83af3",
    "quotas-8": "241 digits, 322754932501..., sha256 40c6fe33a4de0d60ce8a27689a997c22",
    "cmd-all-50": "284 digits, 103650834534..., sha256 6d4c8100df5b697f21900b4406ab2082",
    "cmd-all-50-paid": "283 digits, 896664652788..., sha256 a8f3076fe88a6e47297242a862917732",
    "modern-60": "173 digits, 409019557539..., sha256 b9514a446920f9b859c9f9ba293dbaea",
    "modern-75-2": "149 digits, 169631234441..., sha256 2cf2811be85a9bd424abb2b0c8748bb9",
    "cube-type": "396 digits, 285825821891..., sha256 f11ffe23a27694a8f4660292f8f1f2e2",
    "fantasy": "18835695099249292117981657627",
    "gwent": "179573888071883393985768521815781481780593",
}
"""Each count that is known exactly, as `tests.workloads.digest` gives it."""

APPROXIMATE = {
    "cmd-100-full": ("8.36134e239", 4e-5),
    "quotas-10": ("1.94e240", 0.04),
    "modern-75-20": ("4.176257620e217", 1e-9),
    "modern-75": ("6.907533818e223", 1e-9),
    "price-and-mv": ("4.0239780e165", 1e-7),
    "two-budgets": ("1.1382175e168", 1e-7),
    "cube-full": ("4.318e391", 0.003),
}
"""The other counts, as a program apart from genfunc estimated them, with the relative error."""


def write(folder):
    """Write every pool and format into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for pool in POOLS:
        (folder / f"{pool}.csv").write_text(pool_text(pool), newline="")
    for name, format in FORMATS.items():
        (folder / f"{name}.toml").write_text(format.text())


if __name__ == "__main__":
    write(Path(sys.argv[1]))
