"""Random decks, written in every family, read back the same or with a warning or an error.

The writers here share nothing with the readers. A client's export leaves no room for doubt, so it
must read back the same.
"""

import base64
import csv
import io
import json
import random
import struct
from collections import Counter
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import pytest
from hearthstone.deckstrings import write_deckstring

from genfunc.errors import GenfuncNote, InputError, listening
from genfunc.files.decklists import parse_decklist, parse_inline
from genfunc.model import Card, Format

NAMES = [
    *("Tin Heron", "Fen", "Vell, Mayor", "Salt // Smoke", "Ward: Red", "Jo's Plan", "Élan Vital"),
    *("X Speed", "Pale Moth", "R&D Lab", "Second Look", "Tide Titan", "Moss-Owl", "錫の鷺"),
    *("Pup - Many", "Old Harbour, 5 p.m.", "Cog 2.0", "Snare!", "Dry Ford", "Sea Runes", "Reeds"),
]
TYPES = ["Lands", "Creatures", "Spells", "Events", "Ramp", "Card Draw", "Kreaturen"]
UNKNOWN_TYPES = ["Zappers", "Big Things", "Plan B", "Spice"]
SIDEBOARDS = ["Sideboard", "Side Deck", "Réserve", "サイドボード", "Zijbord", "Against Control"]
PILES = ["Runes", "Market", "Battlefields", "Extra Deck", "Maybeboard", "Spellbook", "Sites"]
HEADINGS = [
    *("{}", "{}:", "{} ({n})", "{}: {n}", "//{}", "// {} ({n})", "# {}", "## {}", "== {} =="),
    *("------{upper}------", "{upper}", "{n} {upper}", "{n} {}", "**{}**", "{} - {n}", "// {n} {}"),
]
COPIES = ["{n} {}", "{n}x {}", "{} x{n}", "{n}\t{}", "- {n} {}", "{} {n}", "({n}) {}", "{n} - {}"]
DECORATIONS = [
    *("{}", "{}", "{} (QRS)", "{} (QRS) 41", "{} (QRS:41) *F*", "{} [QRS:7]", "[QRS#7] {}"),
    *("{} (Set1 #40)", "{}|QRS|2", "{} (foil)", "{} (QRS) 41 $0.25", "{} <borderless> (QRS)"),
]


class RandomDeck(NamedTuple):
    """Lines as (copies, name). A name may have several lines, as its printings do."""

    main: list
    side: list
    pile: list


def random_deck(rng):
    def lines(names, size):
        """Stacks of up to four, and one large stack if they do not reach the size."""
        found = []
        for name in names:
            if copies := min(rng.randint(1, 4), size - sum(n for n, _ in found)):
                found.append((copies, name))
        rest = size - sum(n for n, _ in found)
        return found + [(rest, rng.choice(names))] * (rest > 0)

    names = rng.sample(NAMES, len(NAMES))
    return RandomDeck(
        lines(names[: rng.randint(3, 12)], rng.choice([20, 40, 60, 61, 99])),
        lines(names[11:17], rng.choice([0, 5, 15])),
        lines(names[17:], rng.choice([0, 0, 3, 12])),
    )


def tally(lines):
    copies = Counter()
    for number, name in lines:
        copies[name] += number
    return dict(copies)


def typed(deck, rng):
    """Also the tags that the headings give, which must not spread to other cards."""
    style, copies, gap = rng.choice(HEADINGS), rng.choice(COPIES), rng.choice(["\n", "\n\n"])
    decorations = ["{}"] if copies.startswith("{}") else rng.sample(DECORATIONS, 2)

    def section(word, lines):
        size = sum(number for number, _ in lines)
        heading = [style.format(word, upper=word.upper(), n=size)] if word else []
        cards = [copies.format(rng.choice(decorations).format(name), n=n) for n, name in lines]
        return "\n".join([*heading, *cards])

    cuts = sorted(rng.sample(range(1, len(deck.main)), rng.randint(0, 2)))
    parts = [deck.main[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    words = rng.sample(TYPES + UNKNOWN_TYPES, 3) if cuts else [rng.choice(["Deck", ""])]
    sections = [section(word, lines) for word, lines in zip(words, parts, strict=False)]
    for piles, lines in ((PILES, deck.pile), (SIDEBOARDS, deck.side)):
        sections += [section(rng.choice(piles), lines)] if lines else []
    top = rng.choice(
        ["", "", "Name: Herons\n\n", "My herons\n\n", "// saved on a Sunday, for May\n\n"]
    )
    tags = {word.casefold(): set(tally(lines)) for word, lines in zip(words, parts, strict=False)}
    return top + gap.join(sections) + rng.choice(["", "\n\nMade with Deckpad"]), tags


def plain_lines(lines, shape="{n} {}"):
    return [shape.format(name, n=number) for number, name in lines]


def mtgo(deck, rng):
    return "\n".join([*plain_lines(deck.main), "", *plain_lines(deck.side)])


def arena(deck, rng):
    main, side = rng.choice([("Deck", "Sideboard"), ("Mazo", "Banquillo"), ("덱", "사이드보드")])
    shape = "{n} {} (QRS) 41"
    return "\n".join(
        [main, *plain_lines(deck.main, shape), "", side, *plain_lines(deck.side, shape)]
    )


def xmage(deck, rng):
    layout = "LAYOUT MAIN:(1,1)(CMC,false,40)|(" + "[QRS:9]," * rng.randint(1, 300) + ")"
    side = plain_lines(deck.side, "SB: {n} [QRS:9a] {}")
    return "\n".join(["NAME:4 Herons", *plain_lines(deck.main, "{n} [QRS:41] {}"), *side, layout])


def forge(deck, rng):
    shape = "{n} {}" + rng.choice(["", "+", "|QRS", "+|qrs|2", "|QRS|[41]"])
    lines = ["[metadata]", "Name=Herons", "Deck Type=constructed"]
    for word, cards in (("Main", deck.main), ("Sideboard", deck.side), ("Planes", deck.pile)):
        lines += [f"[{rng.choice([word, word.lower()])}]", *plain_lines(cards, shape)]
    return "\n".join(lines)


def netrunnerdb(deck, rng):
    cards = plain_lines(deck.main, "{n}x {} (Tide Pack) " + rng.choice(["", "••", "☆ ●"]))
    heading = f"Event ({sum(number for number, _ in deck.main)})"
    return "\n".join(
        ["Herons", "", "Jo: Lucky (Core)", "", heading, *cards, "", "4 influence spent"]
    )


def pokemon(deck, rng):
    words = rng.choice([("Pokémon", "Trainer", "Total Cards"), ("Pokémon", "Energie", "Gesamt")])
    first, *others = plain_lines(deck.main, "{n} {} QRS 12")
    total = f"{words[2]}: {sum(number for number, _ in deck.main)}"
    return "\n".join(
        [f"{words[0]}: 1", first, "", f"{words[1]}: {len(others)}", *others, "", total]
    )


def dek(deck, rng):
    cards = [
        f'<Cards Quantity="{n}" Sideboard="{side}" Name={quoteattr(name)}/>'
        for side, lines in (("false", deck.main), ("true", deck.side))
        for n, name in lines
    ]
    return "<Deck>" + "\n".join(rng.sample(cards, len(cards))) + "</Deck>"


def cockatrice(deck, rng):
    zones = [
        f'<zone name="{word}">'
        + "".join(f'<card number="{n}" name={quoteattr(name)}/>' for n, name in lines)
        + "</zone>"
        for word, lines in zip(("main", "side", "tokens"), deck, strict=True)
    ]
    body = "\n".join(rng.sample(zones, 3))
    return f"<cockatrice_deck><comments>4 Elk</comments>{body}</cockatrice_deck>"


def octgn(deck, rng):
    sections = [
        f'<section name="{word}">'
        + "".join(f'<card qty="{n}" id="a">{escape(name)}</card>' for n, name in lines)
        + "</section>"
        for word, lines in zip(("Main", "Sideboard", rng.choice(PILES)), deck, strict=True)
    ]
    return '<deck game="0">' + "\n".join(rng.sample(sections, 3)) + "<notes/></deck>"


def table(deck, rng):
    column, *words = rng.choice(
        [("Board", "main", "side", rng.choice(PILES)), ("Sideboarded", "No", "Yes", None)]
    )
    rows = [
        [name, n, word]
        for word, lines in zip(words, deck, strict=True)
        if word
        for n, name in lines
    ]
    header = [rng.choice(["Name", "Card Name"]), rng.choice(["Qty", "Count"]), column]
    order, text = rng.sample(range(3), 3), io.StringIO()
    writer = csv.writer(text, delimiter=rng.choice(",;\t"))
    writer.writerows([row[at] for at in order] for row in [header, *rng.sample(rows, len(rows))])
    return text.getvalue()


def objects(deck, rng):
    shape = rng.choice(
        [
            tally,
            plain_lines,
            lambda lines: [{"name": name, "count": n} for n, name in lines],
            lambda lines: [{"quantity": n, "card": {"name": name, "id": 7}} for n, name in lines],
            lambda lines: {name: {"quantity": n} for name, n in tally(lines).items()},
        ]
    )
    keys = (rng.choice(["main", "mainBoard", "deck"]), "sideboard", rng.choice(PILES))
    zones = list(zip(keys, map(shape, deck), strict=True))
    document = {"name": "Herons", **dict(rng.sample(zones, 3))}
    return json.dumps(rng.choice([document, {"data": document}]), indent=rng.choice([None, 1]))


def ids(lines):
    return [NAMES.index(name) + 1000 for number, name in lines for _ in range(number)]


def ydk(deck, rng):
    main, side, extra = (list(map(str, ids(lines))) for lines in deck)
    return "\n".join(["#created by Jo", "#main", *main, "#extra", *extra, "!side", *side])


def ydke(deck, rng):
    main, side, extra = (
        base64.b64encode(b"".join(struct.pack("<I", each) for each in ids(lines))).decode()
        for lines in deck
    )
    return f"ydke://{main}!{extra}!{side}!"


def hearthstone(deck, rng):
    copies = Counter(ids(deck.main))
    comments = [f"# {n}x (1) Rekrut {card}" for card, n in copies.items()] * rng.randint(0, 1)
    return "\n".join([*comments, write_deckstring(list(copies.items()), [7], 2)])


PLAIN = [arena, xmage, forge, dek, cockatrice, octgn, table, objects]
WITHOUT_SIDEBOARD = [netrunnerdb, pokemon, hearthstone]
BY_ID = [ydk, ydke, hearthstone]
POOL = Format([Card(name, id=1000 + at) for at, name in enumerate(NAMES)], zones=["main", "side"])


def read(text, format, size=None):
    """The deck, and whether there was a warning."""
    said = []
    with listening(said.append):
        deck = parse_decklist(text, "deck", format, size=size)
    return deck, any(not isinstance(remark, GenfuncNote) for remark in said)


@pytest.mark.parametrize("write", dict.fromkeys(PLAIN + WITHOUT_SIDEBOARD + BY_ID))
def test_an_export_reads_back_the_same(write):
    rng = random.Random(13)
    for _ in range(40):
        deck = random_deck(rng)
        text = write(deck, rng)
        zones = read(text, POOL if write in BY_ID else rng.choice([None, POOL]))[0].zones
        assert zones["main"] == tally(deck.main), text
        if deck.side and write not in WITHOUT_SIDEBOARD:
            assert zones["side"] == tally(deck.side), text


def misreadings(seeds):
    """How each typed list was read, and those that were misread in silence."""
    outcomes, silent = Counter(), []
    for seed in seeds:
        rng = random.Random(seed)
        deck = random_deck(rng)
        text, tags = typed(deck, rng) if seed % 8 else (mtgo(deck, rng), {})
        size = rng.choice([None, None, sum(number for number, _ in deck.main)])
        try:
            found, is_warned = read(text, rng.choice([None, None, POOL]), size)
        except InputError:
            outcomes["refused"] += 1
            continue
        has_leak = any(
            name not in tags.get(tag.casefold(), ())
            for name in found.zones.get("main", ())
            for tag in found.tags.get(name, ())
            if name not in tally(deck.side + deck.pile)
        )
        is_right = found.zones.get("main") == tally(deck.main) and not has_leak
        outcomes["right" if is_right else "warned" if is_warned else "silent"] += 1
        silent += [] if is_right or is_warned else [text]
    return outcomes, silent


def test_counted_headings_with_almost_no_sign_of_being_headings_are_pointed_out():
    seeds = (2249, 4895, 6052, 8122, 10963, 12962, 13078, 14046, 15483, 19028, 19186)
    assert misreadings(seeds)[1] == []


def test_no_typed_list_reads_as_another_deck_without_a_warning():
    outcomes, silent = misreadings(range(1200))
    assert silent == []
    assert outcomes["right"] > 0.8 * outcomes.total()


def test_an_inline_list_reads_back_the_same():
    rng = random.Random(13)
    for _ in range(40):
        deck = random_deck(rng)
        text = ", ".join(
            plain_lines(deck.main, rng.choice(['{n} "{}"', '{n}x "{}" #a', '"{}" x{n}']))
        )
        assert parse_inline(text).zones == {"main": tally(deck.main)}
