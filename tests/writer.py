"""Writes random selectors, quantities and conditions for a pool of cards."""

from fractions import Fraction

from tests import oracle
from tests.phrases import (
    ATOM,
    COLORS,
    COMPARE,
    COMPARISON,
    EVERY,
    LISTS,
    NUMBERS,
    SIGN,
    SIZE,
    TEXTS,
    Phrase,
    arithmetic,
    compared,
    decimal,
    in_list,
    in_range,
    joined,
    literal,
    negated,
    on_picks,
)


def _row_key(several):
    return "+".join(map(oracle.spelt, several)) or "(none)"


class Selectors:
    """Writes selectors and constants that avoid every error of the language for one pool."""

    def __init__(self, random, pool, zones, parameters, picks, define=None):
        """`define` collects the definitions that are used. Without it, none is."""
        self.define = define
        self.random, self.pool, self.zones = random, pool, zones
        self.parameters, self.picks = parameters, picks

    def one_of(self, weights):
        """A key, as likely as its weight."""
        return self.random.choices(list(weights), list(weights.values()))[0]

    def sometimes_named(self, phrase):
        """The phrase, or now and then a name that is defined as it."""
        if self.define is None or self.random.random() > 0.06:
            return phrase
        name = f"named{len(self.define)}"
        self.define[name] = phrase.text
        return Phrase(name, ATOM, phrase.meaning)

    def held(self, attributes):
        """Those attributes that some card has."""
        return [a for a in attributes if any(card.elements(a) for card in self.pool)]

    def seen(self, attribute):
        """The values that the pool has."""
        return sorted({value for card in self.pool for value in card.elements(attribute)})

    def spell(self, text):
        """Text as someone might type it: in any case, and quoted if need be or by whim."""
        text = self.random.choice([text] * 6 + [text.lower(), text.upper()])
        if text.isidentifier() and self.random.random() < 0.85:
            return text
        return f'"{text}"' if "'" in text or self.random.random() < 0.5 else f"'{text}'"

    def declared(self, attributes, parameter, choice):
        """The parameter, choice and leader's attributes of one type, as phrases about picks."""
        found, first = [], self.picks[0]
        if parameter in self.parameters:
            found.append(Phrase(parameter, ATOM, lambda _: self.parameters[parameter]))
        if choice in first:
            found.append(Phrase(choice, ATOM, lambda picks: picks[choice]))
        for name in attributes if "leader" in first else ():
            if all(picks["leader"].get(name) is not None for picks in self.picks):
                found.append(Phrase(f"leader.{name}", ATOM, lambda p, a=name: p["leader"].get(a)))
        return found

    def named_numbers(self):
        found = self.declared(NUMBERS, "n", "level")
        for name in sorted(self.picks[0].keys() & {"guilds", "allies"}):
            found.append(Phrase(f"picked({name})", ATOM, lambda picks, n=name: len(picks[n])))
        return found

    def named_texts(self):
        return self.declared(("rarity", "guild"), "wanted", "hero")

    def constant(self, near):
        """The number, or a constant that equals it under one of the picks."""
        named = self.named_numbers()
        if not named or self.random.random() < 0.6:
            return literal(near)
        name = self.random.choice(named)
        gap = near - name.meaning(self.random.choice(self.picks))
        return on_picks(arithmetic(name, "+-"[gap < 0], literal(abs(gap))) if gap else name)

    def factor(self):
        """A constant that is never 0."""
        named = [n for n in self.named_numbers() if all(map(n.meaning, self.picks))]
        if named and self.random.random() < 0.3:
            return on_picks(self.random.choice(named))
        return literal(self.random.choice([2, 2, 2, 2, 3, 3, 5, -2, Fraction(3, 2)]))

    def test(self, value, samples):
        """A comparison of the value with constants taken from the samples."""
        a, b = sorted(self.random.choice(samples) for _ in range(2))
        form = self.one_of({"plain": 10, "flipped": 1, "chain": 2, "range": 2, "list": 2})
        sign = self.one_of({"<=": 6, ">=": 5, "=": 3, "==": 1, "!=": 2, "<": 1, ">": 1})
        near = self.random.choice([a, b] * 10 + [a + Fraction(1, 2), b + 1, a - 1])
        if form == "plain":
            return compared(value, sign, self.constant(near))
        if form == "flipped":
            return compared(self.constant(near), sign, value)
        if form == "chain":
            sign = self.random.choice(["<=", "<=", "<"])
            return compared(self.constant(a), "<=", value, sign, self.constant(b))
        if form == "list":
            return in_list(value, [self.constant(n) for n in sorted({a, b, near})])
        low = self.constant(a)
        fixed = low.text == decimal(a)
        return in_range(value, low, literal(b) if fixed else arithmetic(low, "+", literal(b - a)))

    def word(self):
        """A bare word that picks some card, and in one way only."""
        card = self.random.choice(self.pool)
        ways = [(card.entry.name, lambda c, *_: c.entry.name == card.entry.name)]
        for name in ("tags", "tags", "tags", "rarity", "guild", "colors"):
            for value in sorted(card.elements(name)):
                ways.append((value, lambda c, *_, a=name, v=value: v in c.elements(a)))
        if card.get("foil"):
            ways.append(("foil", lambda c, *_: c.get("foil") is True))
        text, meaning = self.random.choice(ways)
        return Phrase(self.spell(text), ATOM, meaning)

    def zone(self):
        name = self.random.choice(self.zones)
        return Phrase(name, ATOM, lambda _, zone, picks: zone == name)

    def attribute(self):
        name = self.random.choice(self.held(NUMBERS))
        return Phrase(name, ATOM, lambda card, *_: card.get(name))

    def by_number(self):
        """`cost <= 2`, `cost % 2 = 0`, `cost + power in 1..3`, `cost = power`"""
        value, form = self.attribute(), self.one_of({"plain": 6, "scaled": 2, "sum": 1, "pair": 1})
        if form == "pair":
            return compared(value, self.random.choice(list(COMPARE)), self.attribute())
        if form == "scaled":
            value = arithmetic(value, self.random.choice(["%", "%", "//", "*"]), self.factor())
        if form == "sum":
            value = arithmetic(value, self.random.choice("+-"), self.attribute())
        found = [value.meaning(card, None, self.picks[0]) for card in self.pool]
        return self.test(value, [number for number in found if number is not None] or [1])

    def by_text(self):
        """`rarity = rare`, `colors != W`, `guild in (hero, Rogue)`, `name = Axe`"""
        name = self.random.choice(["name", *self.held((*TEXTS, *LISTS, "tags")) * 2])
        known = [card.entry.name for card in self.pool] if name == "name" else self.seen(name)
        texts = self.random.sample(known, min(len(known), self.random.choice([1, 1, 2])))
        options = [Phrase(self.spell(text), ATOM, lambda _, t=text: t) for text in texts]
        if name in ("rarity", "guild") and self.named_texts() and self.random.random() < 0.6:
            options[0] = self.random.choice(self.named_texts())
        sign = "in" if len(options) > 1 else self.one_of({"=": 5, "==": 1, "!=": 3, "in": 1})
        right = ", ".join(option.text for option in options)

        def meaning(card, _, picks):
            has = {card.entry.name} if name == "name" else card.elements(name)
            return any(option.meaning(picks) in has for option in options) != (sign == "!=")

        text = f"{name} in ({right})" if sign == "in" else f"{name} {sign} {right}"
        return Phrase(text, COMPARISON, meaning)

    def has(self):
        """`type_line has Basic`: whole words, next to each other."""
        words = self.random.choice(self.seen("type_line")).split()
        start = self.random.randrange(len(words))
        part = " ".join(words[start : start + self.random.choice([1, 1, 2])])
        text = f"type_line has {self.spell(part)}"
        return Phrase(text, COMPARISON, lambda c, *_: f" {part} " in f" {c.get('type_line')} ")

    def within(self):
        """`colors within (W, U)`, `colors within leader.colors`"""
        if "leader" in self.picks[0] and self.random.random() < 0.6:
            return Phrase(
                "colors within leader.colors",
                COMPARISON,
                lambda c, _, picks: c.elements("colors") <= picks["leader"].elements("colors"),
            )
        allowed = self.random.sample(COLORS, self.random.randint(1, 3))
        text = f"colors within ({', '.join(map(self.spell, allowed))})"
        return Phrase(text, COMPARISON, lambda c, *_: c.elements("colors") <= set(allowed))

    def leader(self):
        """`name != leader.name`: the one picked card, not its whole entry."""
        sign = self.random.choice(["=", "!=", "!="])
        text = f"name {sign} leader.name"
        return Phrase(text, COMPARISON, lambda c, _, picks: COMPARE[sign](c, picks["leader"]))

    def by_several(self):
        """`guild in guilds`, `allies`, `colors within allies.colors`"""

        def held_by(picks, attribute):
            return {value for ally in picks["allies"] for value in ally.elements(attribute)}

        ways = {}
        if "guilds" in self.picks[0] and self.held(["guild"]):
            ways["guild in guilds"] = lambda c, _, picks: c.get("guild") in picks["guilds"]
        if "allies" in self.picks[0]:
            ways["allies"] = lambda c, _, picks: c in picks["allies"]
            ways["name != allies.name"] = lambda c, _, picks: c not in picks["allies"]
            for name in self.held(("colors", "rarity", "cost")):
                ways[f"{name} in allies.{name}"] = lambda c, _, picks, a=name: bool(
                    c.elements(a) & held_by(picks, a)
                )
            if self.held(["colors"]):
                ways["colors within allies.colors"] = lambda c, _, picks: (
                    c.elements("colors") <= held_by(picks, "colors")
                )
        if not ways:
            return EVERY
        text = self.random.choice(sorted(ways))
        return Phrase(text, COMPARISON, ways[text])

    def selector(self, depth=2):
        """Any selector. Most pick some card."""
        for _ in range(3):
            found = self._selector(depth)
            picks = self.random.choice(self.picks)
            if any(found.meaning(card, zone, picks) for card in self.pool for zone in self.zones):
                break
        return self.sometimes_named(found)

    def _selector(self, depth):
        if depth and self.random.random() < 0.3:
            word = self.random.choice(["and", "or", "or", "not"])
            first = self.selector(depth - 1)
            return (
                negated(first) if word == "not" else joined(first, word, self.selector(depth - 1))
            )
        if depth and len(self.zones) > 1 and self.random.random() < 0.2:
            return joined(self.selector(depth - 1), "and", self.zone())
        return self.one_of(
            {
                self.word: 8,
                lambda: EVERY: 3,
                self.by_text: 4,
                self.by_number: 4 * bool(self.held(NUMBERS)),
                self.has: 2 * bool(self.held(["type_line"])),
                self.within: 2 * bool(self.held(LISTS)),
                self.leader: 3 * ("leader" in self.picks[0]),
                self.by_several: 9 * bool(self.picks[0].keys() & {"guilds", "allies"}),
                self.zone: 3 * (len(self.zones) > 1),
            }
        )()


class Writer(Selectors):
    """Writes quantities and conditions too, with bounds that the given decks can tell apart."""

    def measure(self):
        """A quantity with no arithmetic."""
        numbers, grouping = self.held(NUMBERS), self.held((*TEXTS, *LISTS * 3, "cost"))
        functions = {
            "sum": (oracle.total, numbers),
            "max": (oracle.largest, numbers),
            "values": (oracle.values, grouping),
            "cover": (oracle.cover, self.held((*LISTS * 4, "rarity"))),
        }
        weights = {"size": 2, "word": 3, "count": 4, "distinct": 3, "sum": 5}
        weights |= {"zone": 2 * (len(self.zones) > 1), "max": 2, "values": 3, "cover": 2}
        form = self.one_of({k: w for k, w in weights.items() if functions.get(k, "no")[1]})
        if form == "size":
            return SIZE
        if form in ("word", "zone"):
            word = getattr(self, form)()
            return word._replace(meaning=lambda deck: oracle.count(deck, word.meaning))
        if form in ("count", "distinct"):
            which, function = self.selector(), getattr(oracle, form)
            return Phrase(f"{form}({which.text})", ATOM, lambda d: function(d, which.meaning))
        function, attributes = functions[form]
        name = self.random.choice(attributes)
        which = self.selector() if self.random.random() < 0.45 else EVERY
        text = f"{form}({name})" if which is EVERY else f"{form}({name}, {which.text})"
        return Phrase(text, ATOM, lambda deck: function(deck, name, which.meaning))

    def by_copies(self):
        """`distinct(SEL, copies = 2)`, `values(ATTR, SEL, copies >= 3)`"""
        which, grouping = self.selector(), self.held((*TEXTS, *LISTS, "cost"))
        test = self.test(Phrase("copies", ATOM, lambda n, *_: n), [0, 1, 1, 2, 2, 3])

        def passes(deck):
            return lambda n: test.meaning(n, None, deck.picks)

        if not grouping or self.coin(0.5):
            text = f"distinct({which.text}, {test.text})"
            return Phrase(text, ATOM, lambda d: oracle.distinct_with(d, which.meaning, passes(d)))
        name = self.random.choice(grouping)
        text = f"values({name}, {which.text}, {test.text})"
        return Phrase(text, ATOM, lambda d: oracle.values_with(d, name, which.meaning, passes(d)))

    def extreme(self, depth):
        """`least(Q, Q)`, `greatest(Q, 2)`"""
        parts = [self.quantity(depth) for _ in range(self.random.randint(1, 2))]
        parts.append(self.constant(self.random.randint(0, 3)) if self.coin(0.4) else self.measure())
        name, function = self.random.choice([("least", min), ("greatest", max)])
        text = f"{name}({', '.join(part.text for part in parts)})"
        return Phrase(text, ATOM, lambda deck: function(part.meaning(deck) for part in parts))

    def holds(self):
        """`holds(COND, COND)`"""
        ways = [self.each, self.only, self.separate, lambda _: self.test(self.measure(), [0, 1, 2])]
        parts = [self.random.choice(ways)(None) for _ in range(self.random.randint(2, 3))]
        if self.coin(0.4):
            parts[:2] = [joined(parts[0], self.random.choice(["and", "or", "implies"]), parts[1])]
        text = f"holds({', '.join(part.text for part in parts)})"
        return Phrase(text, ATOM, lambda deck: sum(bool(part.meaning(deck)) for part in parts))

    def quantity(self, depth=2):
        """Any quantity."""
        if self.coin(0.16):
            ways = [self.by_copies, self.holds, lambda: self.extreme(depth - 1)]
            return self.sometimes_named(self.random.choice(ways if depth else ways[:1])())
        if not depth or self.random.random() < 0.62:
            return self.measure()
        first = self.quantity(depth - 1)
        sign = self.one_of({"+": 4, "-": 4, "*": 2, "//": 3, "%": 3, "negative": 1})
        if sign == "negative":
            return Phrase(f"-{first.at(ATOM)}", SIGN, lambda deck: -first.meaning(deck))
        if sign in "+-" and self.random.random() < 0.8:
            return arithmetic(first, sign, self.quantity(depth - 1))
        if sign in "+-*" and self.random.random() < 0.5:
            return arithmetic(self.factor(), sign, first)
        return arithmetic(first, sign, self.factor())

    def comparison(self, decks):
        value, form = self.quantity(), self.one_of({"constant": 15, "pair": 4, "range": 1})
        if form == "pair":
            return compared(value, self.random.choice(list(COMPARE)), self.quantity(1))
        if form == "range":
            return in_range(value, literal(self.random.randint(0, 1)), self.measure())
        return self.test(value, [value.meaning(deck) for deck in self.random.choices(decks, k=6)])

    def alone(self, _):
        value = self.quantity(1)
        return value._replace(meaning=lambda deck: value.meaning(deck) >= 1)

    def each(self, _):
        which, grouping = self.selector(), self.held((*TEXTS, *LISTS * 2, "cost"))
        by = self.random.choice(grouping) if grouping and self.random.random() < 0.4 else None
        text = f"each({which.text}, by = {by})" if by else f"each({which.text})"
        copies = Phrase(text, ATOM, lambda n, *_: n)
        if not by and all(c.get("limit") is not None for c in self.pool) and self.coin(0.4):
            bound = Phrase("limit", ATOM, lambda _, card, picks: card.get("limit"))
            if self.coin(0.3):
                bound = arithmetic(bound, self.random.choice("+-"), self.constant(1))
            test = compared(copies, self.random.choice(["<=", "<=", "<", ">=", "="]), bound)
        elif self.coin(0.3):
            test = compared(copies, "<=", self.constant(self.random.randint(1, 2)))
        else:
            test = self.test(copies, [0, 0, 1, 1, 2, 2, 3])

        def meaning(deck):
            def passes(n, card):
                return test.meaning(n, card, deck.picks)

            if by:
                return oracle.each_by(deck, which.meaning, by, passes)
            return oracle.each(deck, which.meaning, passes)

        return Phrase(test.text, COMPARISON, meaning)

    def coin(self, chance):
        return self.random.random() < chance

    def only(self, _):
        which = self.selector()
        return Phrase(f"only({which.text})", ATOM, lambda deck: oracle.only(deck, which.meaning))

    def separate(self, _):
        wanted = [self.selector(1) for _ in range(self.random.randint(1, 3))]
        wanted += wanted[: len(wanted) == 1 or self.coin(0.3)]
        text = f"separate({', '.join(which.text for which in wanted)})"
        return Phrase(text, ATOM, lambda deck: oracle.separate(deck, [w.meaning for w in wanted]))

    def of_constants(self, _):
        """`hero = Mage`, `leader.cost >= 2`"""
        name = self.random.choice(self.named_numbers() + self.named_texts())
        found = [name.meaning(picks) for picks in self.picks]
        if not isinstance(found[0], str):
            return self.test(on_picks(name), found)
        texts = sorted({self.random.choice(found) for _ in range(self.random.choice([1, 1, 2]))})
        options = [Phrase(self.spell(text), ATOM, lambda _, t=text: t) for text in texts]
        if len(options) > 1:
            return on_picks(in_list(name, options))
        return on_picks(compared(name, self.random.choice(["=", "=", "!="]), options[0]))

    def of_several(self, _):
        """`picked(allies, SEL) = 2`, `Mage in guilds`, `leader in allies`"""
        if "allies" not in self.picks[0]:
            guild = self.random.choice(["Druid", "Mage", "Rogue"])
            text = self.random.choice([f"{guild} in guilds", f"guilds = {guild}"])
            return on_picks(Phrase(text, COMPARISON, lambda picks: guild in picks["guilds"]))
        if "leader" in self.picks[0] and self.coin(0.3):
            among = Phrase("leader in allies", COMPARISON, lambda p: p["leader"] in p["allies"])
            return on_picks(among)
        which = Selectors(self.random, self.pool, ("main",), self.parameters, self.picks).selector(
            1
        )

        def number(picks):
            return sum(bool(which.meaning(ally, None, picks)) for ally in picks["allies"])

        picked = Phrase(f"picked(allies, {which.text})", ATOM, number)
        return self.test(on_picks(picked), [number(picks) for picks in self.picks])

    def condition(self, decks, depth=2):
        """Any condition."""
        if depth and self.coin(0.4):
            word = self.one_of({"and": 2, "or": 4, "implies": 3, "not": 2})
            first = self.condition(decks, depth - 1)
            if word == "not":
                return negated(first)
            return joined(first, word, self.condition(decks, depth - 1))
        named = bool(self.named_numbers() or self.named_texts())
        weights = {self.comparison: 11, self.each: 6, self.alone: 2, self.only: 1, self.separate: 2}
        several = bool(self.picks[0].keys() & {"guilds", "allies"})
        weights |= {self.of_constants: 2 * named, self.of_several: 6 * several}
        return self.sometimes_named(self.one_of(weights)(decks))

    def breakdown(self):
        """What `--by` takes: a quantity, a choice or a choice's attribute."""
        named = [
            n for n in self.named_numbers() + self.named_texts() if n.text not in self.parameters
        ]
        for name in sorted(self.picks[0].keys() & {"guilds", "allies"}):
            named.append(Phrase(name, ATOM, lambda picks, n=name: _row_key(picks[n])))
        if "leader" in self.picks[0]:
            named.append(Phrase("leader", ATOM, lambda picks: picks["leader"].name))
        return on_picks(self.random.choice(named)) if named and self.coin(0.3) else self.quantity()
