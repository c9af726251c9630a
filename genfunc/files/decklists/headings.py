"""What a heading says about the cards below it, judged by its own words and punctuation."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from genfunc.files.decklists.glossary import Glossary, declared
from genfunc.files.decklists.lines import COMMENT, QUOTED, unquoted
from genfunc.files.decklists.words import is_noun, is_word, meaning

FRAME = "/#!=*_~-–—【】■◆ "
"""The characters that may stand around a heading."""
_COUNT = r"(?:x ?)?([0-9]{1,9})(?: cards?|x|枚)?"
_COUNTED = re.compile(
    rf"(.+?)(?::? ?[(\[（]{_COUNT}[)\]）]:?|(?: ?[:：]| [-–—]) ?{_COUNT})", re.IGNORECASE
)

HeadingRole = Literal["zone", "pile", "pick", "outside", "type", "category", "unknown"]


class Heading(NamedTuple):
    """What the cards below are.

    | Role | They are |
    | zone, pile | in a zone that most formats have, or in a pile that only some games have |
    | pick, outside | picked, or not played at all |
    | type | of one type or use, and in the zone that is open |
    | category | wherever their own categories say |
    | unknown | either of a type or in a pile: only the rest of the list can tell |
    """

    role: HeadingRole
    name: str
    stated: int | None = None
    """The number of cards or lines that it announces."""

    @property
    def is_tag(self) -> bool:
        """Whether it tags its cards, rather than saying where they are."""
        return self.role in ("type", "unknown")


def role_of(word: str, glossary: Glossary) -> Heading | None:
    """The heading that a word is, among the format's names and the usual ones."""
    if zone := declared(word, glossary.zones):
        return Heading("zone", zone)
    if choice := declared(word, glossary.choices):
        return Heading("pick", choice)
    if zone := meaning("zones", word):
        return Heading("zone", glossary.zone(zone))
    if pick := meaning("picks", word):
        own = (zone for zone in glossary.zones if meaning("picks", zone) == pick)
        return Heading("zone", zone) if (zone := next(own, None)) else Heading("pick", pick)
    if is_word(word, "outside"):
        return Heading("outside", word)
    if is_word(word, "piles"):
        return Heading("pile", word.casefold())
    return Heading("type", word) if is_noun(word, "types") else None


def is_group(text: str) -> bool:
    """Whether words such as `Card Draw` only sort a deck, once they are known to be a heading."""
    parts = re.findall(r"[^\W\d_]+", text)
    return bool(parts) and all(is_noun(each, "groups") or is_noun(each, "types") for each in parts)


def heading_named(word: str, glossary: Glossary, stated: int | None = None) -> Heading:
    """The heading that some words are, where it is sure that they are one."""
    found = role_of(word, glossary)
    first = word.partition(" ")[0]
    if not found and is_word(first, "categories"):  # As in `Sideboard (best of three):`.
        found = role_of(first, glossary)
    found = found or Heading("type" if is_group(word) else "unknown", word)
    return found._replace(stated=stated)


def home_of(categories: Sequence[str], glossary: Glossary) -> Heading | None:
    """Where a card's categories send it. Players name categories freely, so few words count."""
    if not categories:
        return None
    word = categories[0].partition("{")[0]
    if is_word(word, "categories") or declared(word, glossary.zones):
        return role_of(word, glossary)
    outside = any("{nodeck}" in category.casefold() for category in categories)
    return Heading("outside", word) if outside else None


def split_heading(line: str) -> tuple[str, int | None]:
    """A heading's words without their frame, and its count.

    >>> split_heading("== Lands (24) ==")
    ('Lands', 24)
    """
    text, count = line.strip(FRAME), None
    if counted := _COUNTED.fullmatch(text):
        text, count = counted[1], int(counted[2] or counted[3])
    return text.rstrip(":：").strip(FRAME), count


def heading_of(line: str, glossary: Glossary) -> Heading | None:
    """The heading that a line is by its words or its punctuation. A bare type may yet be a card."""
    if bracketed := re.fullmatch(rf"\[({QUOTED}|[^][]+)\](?: ?\(([0-9]{{1,9}})\))?", line):
        stated = int(bracketed[2]) if bracketed[2] else None
        return _bracketed(bracketed[1].strip(), glossary)._replace(stated=stated)
    word, count = split_heading(line)
    if found := role_of(word, glossary):
        return found._replace(stated=count)
    last = re.fullmatch(r"(.+) x?([0-9]{1,9})(?: cards)?", word, re.IGNORECASE)
    if last and meaning("zones", last[1]) and not glossary.knows(word):
        return heading_named(last[1], glossary, int(last[2]))
    framed = re.fullmatch(r"[-=*_~].*[-=*_~]|[【■◆].*", line)
    punctuated = count is not None or line.strip(FRAME).endswith((":", "：")) or framed
    if word and punctuated and not line.startswith(COMMENT):
        return heading_named(word, glossary, count)
    return None


def _bracketed(text: str, glossary: Glossary) -> Heading:
    """`[name]` is a zone of any name, unless it is a capitalised type, as in `[Lands]`."""
    if re.fullmatch(QUOTED, text):
        return Heading("zone", unquoted(text))
    word, count = split_heading(text)
    found = heading_named(word, glossary, count)
    is_own = found.role == "unknown" or (found.role in ("type", "pile") and text.islower())
    return Heading("zone", text) if is_own else found
