"""Random small formats over the whole rule language, each with its decks by brute force.

`formats(...)` is the Hypothesis strategy and `random_format(seed, ...)` the plain generator.
Every format is finite and free of errors, though it may draw notes and warnings.
"""

import json
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import comb
from random import Random

from hypothesis import strategies as st

from genfunc.model import Card, Format
from tests import oracle, phrases
from tests.phrases import ATOM, COMPARISON, EVERY, SIZE, Phrase, compared, joined, literal
from tests.writer import Writer

NAMES = ("Axe", "Bolt", "Ember Fox", "Hireling", "Vell, Mayor", "Élan", "Jo's Plan", "Moss Owl")
PICKS = ((2, 2), (2, 2), (1, 2), (1, 2), (0, 1), (0, 2), (2, 3))
VALUES = {
    "cost": (0, 1, 1, 2, 2, 3, 4, 6),
    "power": (-3, -2, -1, -1, 0, 1, 2, 5),
    "price": (*(Fraction(cents, 100) for cents in (10, 25, 50, 150, 275, -50)), 1, 2),
    "limit": (1, 1, 2, 2, 3, 0),
    "rarity": ("common", "rare", "mythic"),
    "guild": ("Druid", "Mage", "Rogue"),
    "type_line": ("Land", "Basic Land", "Basic Snow Land", "Elf Warrior", "Elf", "Landmark"),
    "colors": (*zip("WUBG"), *zip("WWUBW", "UBBGG", strict=True), ("W", "U", "B"), ()),
    "foil": (True, True, False),
}


@dataclass(frozen=True, repr=False)
class Sample:
    """A format for genfunc, and what the oracle makes of it."""

    entries: tuple
    zones: tuple
    parameters: dict
    offers: dict
    """For each choice, its values or its selector."""
    bounds: tuple
    """The rules that keep the format finite; they come first."""
    conditions: tuple
    quantities: tuple
    most: int
    """No legal deck has more copies."""
    physical: bool = False
    ordered: bool = False
    define: dict = field(default_factory=dict)

    @property
    def rules(self):
        """Every rule, with its `.text` and its `.meaning(deck)`."""
        return self.bounds + self.conditions

    @property
    def by(self):
        """One or two texts for `--by`."""
        return tuple(quantity.text for quantity in self.quantities)

    @cached_property
    def pool(self):
        return oracle.cards_of(self.entries)

    @cached_property
    def universe(self):
        """Every deck of at most `most` copies, legal or not. If all cards are capped, all decks."""
        return list(oracle.all_decks(self.pool, self.zones, _choices(self.offers), self.most))

    @cached_property
    def decks(self):
        """The legal decks, each with `.listing`, `.choices` and `.key`."""
        return [deck for deck in self.universe if all(rule.meaning(deck) for rule in self.rules)]

    @property
    def count(self):
        return sum(oracle.weight(deck, self.physical, self.ordered) for deck in self.decks)

    @property
    def rows(self):
        """The count by the values of `by`."""
        meanings = [quantity.meaning for quantity in self.quantities]
        return oracle.breakdown(self.decks, meanings, self.physical, self.ordered)

    @cached_property
    def format(self):
        return Format(
            cards=tuple(Card(**self._table(entry)) for entry in self.entries),
            rules=tuple(rule.text for rule in self.rules),
            zones=self.zones,
            parameters=self.parameters,
            choices={name: _written(offer) for name, offer in self.offers.items()},
            define=self.define,
        )

    @property
    def toml(self):
        """The format as a file."""
        lines = [f"zones = {_toml(self.zones)}", "rules = ["]
        lines += [*(f"  {_toml(rule.text)}," for rule in self.rules), "]", "cards = ["]
        lines += [*(f"  {_toml(self._table(entry))}," for entry in self.entries), "]"]
        choices = {name: _written(offer) for name, offer in self.offers.items()}
        tables = {"parameters": self.parameters, "choices": choices, "define": self.define}
        for heading, table in tables.items():
            if table:
                lines += [f"[{heading}]", *(f"{k} = {_toml(v)}" for k, v in table.items())]
        return "\n".join(lines) + "\n"

    def _table(self, entry):
        """An entry's keys. Some of its numbers are computed from the parameter, if there is one."""
        numbers = {"kinds": entry.kinds, "min": entry.min, "max": entry.max}
        plain = {"kinds": 1, "min": 0, "max": None}
        table = {key: number for key, number in numbers.items() if number != plain[key]}
        if "n" in self.parameters:
            spelling = {self.parameters["n"]: "n", 2 * self.parameters["n"] - 1: "2 * n - 1"}
            table = {key: spelling.get(number, number) for key, number in table.items()}
        tags = {"tags": entry.tags} if entry.tags else {}
        return {"name": entry.name, **table, **tags, **entry.attributes}

    def __repr__(self):
        return f"\n{self.toml}# by={self.by} physical={self.physical} ordered={self.ordered}\n"


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, Fraction):
        return phrases.decimal(value)
    return json.dumps(value, ensure_ascii=False)


def _choices(offers):
    return {name: _meaning(offer) for name, offer in offers.items()}


def _meaning(offer):
    if isinstance(offer, oracle.Several):
        return replace(offer, among=_meaning(offer.among))
    return offer.meaning if isinstance(offer, Phrase) else offer


def _written(offer):
    """A choice as a format file has it."""
    if isinstance(offer, oracle.Several):
        among = offer.among.text if isinstance(offer.among, Phrase) else offer.among
        return {"from": among, "pick": f"{offer.fewest}..{offer.most}"}
    return {"from": offer.text} if isinstance(offer, Phrase) else offer


def _decks_by_size(pool, zones, most):
    """How many decks the oracle would have to write out, to keep a sample small."""
    ways = [1] + [0] * most
    for card in pool:
        copies = range(card.entry.min, (most if card.entry.max is None else card.entry.max) + 1)
        ways = [
            sum(ways[size - n] * comb(n + zones - 1, n) for n in copies if n <= size)
            for size in range(most + 1)
        ]
    return ways


def _entries(random, how_many, capped):
    attributes = random.sample(sorted(VALUES), random.randint(2, 6))
    shares = {name: 1 if name == "limit" else random.choice([1, 1, 0.7]) for name in attributes}
    entries = []
    for name in random.sample(NAMES, how_many):
        cap = random.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 0] + [None] * (0 if capped else 7))
        least = min(random.choice([0] * 9 + [1, 1, 2]), 9 if cap is None else cap)
        kinds = random.choice([1] * 10 + [2] * 5 + [3, 3, 4, 6] + [0] * bool(entries))
        tags = tuple(tag for tag in ("spell", "beast", "relic") if random.random() < 0.4)
        values = {a: random.choice(VALUES[a]) for a in attributes if random.random() < shares[a]}
        entry = oracle.Entry(name, kinds, least, cap, tags, values)
        twin = entries and random.random() < 0.12
        entries.append(replace(random.choice(entries), name=name) if twin else entry)
    return tuple(entries)


def _offers(random, pool):
    offers = {}
    if random.random() < 0.22:
        selector = Writer(random, pool, ("main",), {}, [{}]).selector(1)
        picks_some = any(selector.meaning(card, None, {}) for card in pool)
        offers["leader"] = selector if picks_some else EVERY
    if random.random() < 0.15:
        offers["hero"] = tuple(random.sample(VALUES["guild"], random.randint(1, 3)))
    if random.random() < 0.06:
        offers["level"] = tuple(sorted(random.sample(range(4), 2)))
    if random.random() < 0.12:
        offers["guilds"] = oracle.Several(VALUES["guild"], *random.choice(PICKS))
    if random.random() < 0.16 and len(pool) > 1:
        among = offers.get("leader", EVERY) if random.random() < 0.5 else EVERY
        offers["allies"] = oracle.Several(among, *random.choice(PICKS))
        if not oracle.all_picks(pool, _choices(offers)):
            del offers["allies"]
    return offers


def _bounds(random, writer, most):
    """Rules under which no deck has more than `most` copies."""
    pool, zones = writer.pool, writer.zones
    top, low = literal(most), literal(random.randint(0, most))
    options = [[compared(SIZE, "<=", top)], [compared(SIZE, "=", top)]] * 3
    options += [[phrases.in_range(SIZE, low, top)], [phrases.in_list(SIZE, [low, top])]]
    options += [[phrases.negated(compared(SIZE, ">", top))]]
    options += [[joined(compared(SIZE, "<", low), "or", compared(SIZE, "=", top))]]
    if len(zones) > 1:
        cuts = [0, *sorted(random.randint(0, most) for _ in zones[1:]), most]
        sizes = [_copies(zone, lambda _, z, p, zone=zone: z == zone) for zone in zones]
        shares = [literal(b - a) for a, b in pairwise(cuts)]
        signs = [random.choice(["=", "<="]) for _ in zones]
        options += [list(map(compared, sizes, signs, shares))] * 8
    for name in ("cost", "price", "limit"):
        least = min(card.get(name) or 0 for card in pool)
        if least > 0:
            total = Phrase(
                f"sum({name})", ATOM, lambda d, a=name: oracle.total(d, a, EVERY.meaning)
            )
            options += [[compared(total, "<", literal(least * (most + 1)))]] * 5
    word, cut = writer.word(), random.randint(0, most)
    rest = phrases.negated(word)
    options.append(
        [
            compared(_copies(word.text, word.meaning), "<=", literal(cut)),
            compared(_copies(f"count({rest.text})", rest.meaning), "<=", literal(most - cut)),
        ]
    )
    cap = max(1, most // 2)
    kinds = Phrase("distinct(all)", ATOM, lambda deck: oracle.distinct(deck, EVERY.meaning))
    each = Phrase(
        f"each(all) <= {cap}",
        COMPARISON,
        lambda deck: oracle.each(deck, EVERY.meaning, lambda n, _: n <= cap),
    )
    options.append([each, compared(kinds, "<=", literal(most // cap))])
    return tuple(random.choice(options))


def _copies(text, selector):
    return Phrase(text, ATOM, lambda deck: oracle.count(deck, selector))


def _frame(random, entries, zones, choices, capped, most_decks):
    """A sample with no rules yet, and between a handful and `most_decks` decks."""
    while True:
        cards = _entries(random, random.randint(min(2, entries), entries), capped)
        pool = oracle.cards_of(cards)
        names = ("main", "side", "extra")[: min(zones, random.choice([1] * 6 + [2] * 3 + [3]))]
        offers = _offers(random, pool) if choices else {}
        parameters = {"n": random.randint(2, 3)} if random.random() < 0.35 else {}
        if random.random() < 0.15:
            parameters["wanted"] = random.choice(VALUES["rarity"])
        caps = [card.entry.max for card in pool]
        least = sum(card.entry.min for card in pool)
        sizes = range(least + 7, least + 1, -1) if None in caps else [sum(caps)]
        by_size = _decks_by_size(pool, len(names), sizes[0])
        picks = len(oracle.all_picks(pool, _choices(offers)))
        for most in sizes:
            found = picks * sum(by_size[: most + 1])
            if most_decks // 12 <= found <= most_decks:
                return Sample(cards, names, parameters, offers, (), (), (), most)


def random_format(
    seed,
    *,
    entries=6,
    rules=4,
    depth=2,
    zones=3,
    choices=True,
    capped=False,
    weighted=False,
    most_decks=400,
):
    """A format with at most so many entries, rules, levels of logic and zones.

    With `capped`, every card has a `max`, so that any rule can be dropped. With `weighted`, a
    format of one zone may be physical or ordered.
    """
    random = Random(seed)
    sample = _frame(random, entries, zones, choices, capped or random.random() < 0.4, most_decks)
    decks = sample.universe
    picks = [deck.picks for deck in decks if deck.present == decks[0].present]
    writer = Writer(random, sample.pool, sample.zones, sample.parameters, picks, define={})
    all_capped = all(card.entry.max is not None for card in sample.pool)
    bounds = ()
    if not all_capped:
        bounds = _bounds(random, writer, sample.most)
    elif random.random() < 0.4:
        bounds = _bounds(random, writer, max(1, oracle.size(random.choice(decks))))
    decks = [deck for deck in decks if all(rule.meaning(deck) for rule in bounds)]
    if not decks:
        bounds, decks = (compared(SIZE, "<=", literal(sample.most)),), sample.universe
    conditions = []
    for _ in range(random.randint(min(1, rules), rules)):
        # A few rules are kept though they forbid nothing or everything.
        for _ in range(8):
            rule = writer.condition(decks, depth)
            kept = [deck for deck in decks if rule.meaning(deck)]
            if len(decks) / 5 < len(kept) < len(decks) or random.random() < 0.04:
                conditions.append(rule)
                decks = kept or decks
                break
    by = {quantity.text.casefold(): quantity for quantity in (writer.breakdown() for _ in "12")}
    weighted = weighted and len(sample.zones) == 1
    return replace(
        sample,
        define=writer.define,
        bounds=bounds,
        conditions=tuple(conditions),
        quantities=tuple(by.values())[: random.randint(1, 2)],
        physical=weighted and all(e.max is not None for e in sample.entries) and writer.coin(0.4),
        ordered=weighted and writer.coin(0.3),
    )


def formats(**options):
    """The Hypothesis strategy for `random_format`, with the same options."""
    return st.integers(0, 2**48).map(lambda seed: random_format(seed, **options))


def simpler(sample):
    """Samples that are each one step smaller. Some may have a word that picks no card."""
    text = sample.toml + " ".join(sample.by)
    bounds = " ".join(rule.text for rule in sample.bounds)
    needed = {name for name in VALUES if f"leader.{name}" in text or f"sum({name})" in bounds}
    for name in ("conditions", "quantities", "entries"):
        items = getattr(sample, name)
        for i, item in enumerate(items):
            if len(items) > 1 or name == "conditions":
                yield replace(sample, **{name: items[:i] + items[i + 1 :]})
            for part in _simpler_entries(item, needed) if name == "entries" else item.parts:
                yield replace(sample, **{name: (*items[:i], part, *items[i + 1 :])})
    for name in sample.offers:
        yield replace(sample, offers={k: v for k, v in sample.offers.items() if k != name})
    for flag in ("physical", "ordered"):
        if getattr(sample, flag):
            yield replace(sample, **{flag: False})


def _simpler_entries(entry, needed):
    if entry.kinds > 1:
        yield replace(entry, kinds=entry.kinds - 1)
    if entry.min:
        yield replace(entry, min=0)
    if entry.max is not None and entry.max > max(entry.min, 1):
        yield replace(entry, max=entry.max - 1)
    if entry.tags:
        yield replace(entry, tags=())
    for name in sorted(entry.attributes.keys() - needed):
        yield replace(entry, attributes={k: v for k, v in entry.attributes.items() if k != name})


def shrunk(sample, fails):
    """The smallest sample found on which `fails(sample)` is still true."""
    while (smaller := next(filter(fails, simpler(sample)), None)) is not None:
        sample = smaller
    return sample
