"""Which lines of a decklist are headings, and what each says about the cards below it.

A heading names a zone (`Sideboard`), a pick (`Commander`), cards outside the deck (`Maybeboard`) or
a type (`Lands (24)`). `heading_of` judges a line alone. `heading_at` also looks at the lines below,
since `Land` may be a card, and `sideboard_block` finds a sideboard that has no heading.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from genfunc.errors import note, warn
from genfunc.files.decklists.builder import DecklistBuilder
from genfunc.files.decklists.lines import (
    COMMENT,
    QUOTED,
    SIDE_PREFIX,
    TOTAL,
    DeckLine,
    readings,
    unquoted,
)
from genfunc.files.decklists.words import is_among, letters_only, meaning, words
from genfunc.values import shown

_LONGEST_SECTION = 100
_FRAME = "/#!=*_~-–— "
_COUNT = r"([0-9]{1,9})(?: cards?)?"
_COUNTED = re.compile(rf"(.+?)(?::? ?[(\[]{_COUNT}[)\]]:?|(?::| [-–—]) ?{_COUNT})", re.IGNORECASE)

HeadingRole = Literal["zone", "pick", "outside", "type", "category"]


class Heading(NamedTuple):
    """What the cards below are: a zone's, picked, outside the deck, or only of one type.

    A category's heading says nothing that its cards do not repeat.
    """

    role: HeadingRole
    name: str
    stated: int | None = None
    """The number of cards or lines that it announces."""
    known: bool = True
    """False for a type that is a heading only by its punctuation."""


def role_of(word: str, builder: DecklistBuilder) -> Heading | None:
    """The heading that a word is, among the format's names and the usual ones."""
    if zone := builder.declared(word, builder.declared_zones):
        return Heading("zone", zone)
    if choice := builder.declared(word, builder.choices):
        return Heading("pick", choice)
    if zone := meaning("zones", word):
        return Heading("zone", builder.zone(zone))
    if pick := meaning("picks", word):
        own = (zone for zone in builder.declared_zones if meaning("picks", zone) == pick)
        return Heading("zone", zone) if (zone := next(own, None)) else Heading("pick", pick)
    if letters_only(word) in words()["outside"]:
        return Heading("outside", word)
    return Heading("type", word) if is_among(word, words()["types"]) else None


def home_of(categories: Sequence[str], builder: DecklistBuilder) -> Heading | None:
    """Where a card's categories send it. Players name categories freely, so few words count."""
    word = categories[0].partition("{")[0] if categories else ""
    if letters_only(word) in words()["categories"] or builder.declared(
        word, builder.declared_zones
    ):
        return role_of(word, builder)
    outside = any("{nodeck}" in category.casefold() for category in categories)
    return Heading("outside", word) if outside else None


def heading_of(line: str, builder: DecklistBuilder) -> Heading | None:
    """The heading that a line is by its words or its punctuation. A bare type may yet be a card."""
    if bracketed := re.fullmatch(rf"\[({QUOTED}|[^][]+)\]", line):
        quoted = re.fullmatch(QUOTED, bracketed[1])
        word = unquoted(bracketed[1]) if quoted else bracketed[1].strip()
        found = role_of(word, builder)
        literal = quoted and word not in builder.declared_zones
        return found if found and found.role != "type" and not literal else Heading("zone", word)
    text = line.strip(_FRAME)
    commented = line.startswith(COMMENT)
    count = None
    if counted := _COUNTED.fullmatch(text):
        text, count = counted[1], int(counted[2] or counted[3])
    elif commented and (first := re.fullmatch(r"([0-9]{1,9}) (.+)", text)):
        # `// 15 Sideboard` is a heading, but `// 2 Land` is a card that was struck out.
        found = role_of(first[2], builder)
        return found._replace(stated=int(first[1])) if found and found.role == "zone" else None
    word = text.removesuffix(":").strip(_FRAME)
    if found := role_of(word, builder):
        return found._replace(stated=count)
    if (last := re.fullmatch(r"(.+) ([0-9]{1,9})", word)) and meaning("zones", last[1]):
        return None if builder.knows(word) else heading_of(f"{last[1]}: {last[2]}", builder)
    framed = re.fullmatch(r"[-=*_~]{2}.*[-=*_~]{2}", line)
    if word and not commented and (count is not None or text.endswith(":") or framed):
        # As in `Sideboard (best of three):`.
        usual = role_of(word.split()[0], builder)
        if (
            usual
            and usual.role != "type"
            and letters_only(word.split()[0]) in words()["categories"]
        ):
            return usual._replace(stated=count)
        return Heading("type", word, count, known=False)
    return None


def heading_at(
    lines: Sequence[DeckLine], at: int, builder: DecklistBuilder, *, titled: bool
) -> Heading | None:
    """The heading that a line is, given the pool and the lines after it."""
    text = lines[at].text
    is_pick = re.match(r"(?i)pick .+=", text)
    if not text or is_pick or TOTAL.fullmatch(text) or SIDE_PREFIX.match(text):
        return None
    if lines[at].counted:
        return _counted_heading(lines, at, builder)
    after = next((line for line in lines[at + 1 : at + 4] if line.text), None)
    below = after.counted if after else None
    categories = readings(below[1])[-1].categories if below else ()
    if categories and text == categories[0].partition("{")[0]:
        return Heading("category", text)
    heading = heading_of(text, builder)
    if heading and heading.role in ("zone", "pick"):
        return heading
    if heading is None or builder.knows(text):
        return None
    # A type alone on its line, such as `Land`, may be one copy of a card.
    sure = heading.role != "type" or heading.name != text or titled
    return heading if sure or below or (after and text.casefold().endswith("s")) else None


def _counted_heading(
    lines: Sequence[DeckLine], at: int, builder: DecklistBuilder
) -> Heading | None:
    """`15 Sideboard` or `24 LANDS`, over just so many cards."""
    copies, word = lines[at].counted or (0, "")
    heading = role_of(word, builder) if word[0].isalpha() else None
    if heading is None or heading.role not in ("zone", "type") or builder.knows(word):
        return None
    below = []
    for line in lines[at + 1 : at + _LONGEST_SECTION]:
        if not (counted := line.counted) or role_of(counted[1], builder):
            break
        below.append(counted)
    if not below or sum(n for n, _ in below) != copies:
        return None
    if heading.role == "zone" or (word.isupper() and not below[0][1].isupper()):
        return heading._replace(stated=copies)
    if len(below) > 1 and word.casefold().endswith("s"):
        warn(
            f"{builder.place(lines[at].number)}: took {shown(lines[at].text)} as cards, not as a "
            f"heading over those below. A heading is written `{word} ({copies})`."
        )
    return None


def sideboard_block(
    lines: Sequence[DeckLine], headings: Sequence[Heading | None], builder: DecklistBuilder
) -> range:
    """With no headings, the second of exactly two blocks is the sideboard, as MTGO writes it."""
    runs = (list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled)
    blocks = [run for run in runs if any(_may_be_card(line, builder) for line in run)]
    if len(blocks) != 2 or all(block[0].text.startswith(COMMENT) for block in blocks):
        return range(0)
    if any(_names_its_zone(line, builder) for line in lines):
        return range(0)
    first, second = blocks
    where = builder.place(second[0].number)
    found = [(line, heading) for line, heading in zip(lines, headings, strict=True) if heading]
    if found == [(first[0], Heading("zone", builder.zone("main")))] and len(first) > 1:
        note(f"{where}: with no `Sideboard` above them, these cards are in the main deck too.")
    if found:
        return range(0)
    starts_with_card = first[0].counted or builder.knows(first[0].text)
    if len(first) == 1 and second[0].counted and not starts_with_card:
        builder.fail(
            first[0].number,
            f"cannot read {shown(first[0].text)}. Start a title with `#`, a card with copies.",
        )
        return range(0)
    note(
        f"{where}: took the cards after the blank line as the sideboard. "
        "If they are not, remove the blank line."
    )
    return range(second[0].number, second[-1].number + 1)


def _may_be_card(line: DeckLine, builder: DecklistBuilder) -> bool:
    label, colon, _ = line.text.partition(":")
    described = colon and (letters_only(label) in words()["facts"] or role_of(label, builder))
    return builder.knows(line.text) or not (
        line.is_comment
        or described
        or TOTAL.fullmatch(line.text)
        or re.match(r"about$|name |pick .+=", line.text, re.IGNORECASE)
    )


def _names_its_zone(line: DeckLine, builder: DecklistBuilder) -> bool:
    home = home_of(readings(line.text)[-1].categories, builder) if line.text else None
    return bool(SIDE_PREFIX.match(line.text)) or (home is not None and home.role == "zone")
