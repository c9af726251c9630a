"""What clients add to a card's name: its printing, marks such as `*F*`, tags and categories.

In `Ember Fox (Core) #ramp`, the brackets may be a pack or a part of the name. So `readings` lists
every way to read the text. The pool chooses among them, or else the habits of the list do.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from genfunc.files.decklists.lines import QUOTED, unquoted
from genfunc.files.decklists.words import is_word, shapes, words

_TAGS = re.compile(r" #(?![0-9]+[a-z]?(?:[ )\]]|$))")
_COMMANDER = re.compile(r" (?:# ?!Commander\b|\*CMDR\*)", re.IGNORECASE)
_CATEGORIES = re.compile(r" \[(?!\w+[:#]\S+\])([^][]*)\]$")
_MARKUP = re.compile(r"\[\[([^][]+)\]\]|\[([^][]+)\]\(http\S+\)|\*\*([^*]+)\*\*|`([^`]+)`|《(.+)》")


class CardReading(NamedTuple):
    """One way to read what follows the copies."""

    name: str
    printing: tuple[str, ...] = ()
    """The set, and perhaps the number in it."""
    tags: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """They are tags too, but may send the card elsewhere. Flags stay: `Maybeboard{noDeck}`."""
    trust: str = "always"
    """When to take it without a pool: "always", "never", or the name of a habit of lists."""


Readings = Sequence[CardReading]
"""The ways to read one card, from the most literal to the barest."""


def likeliest(options: Readings, habits: Collection[str] = ()) -> CardReading:
    """The barest reading that can be trusted with no pool."""
    return [each for each in options if each.trust == "always" or each.trust in habits][-1]


def habits_of(cards: Sequence[Readings]) -> set[str]:
    """The doubtful printings that are real, because most of a list's cards have a printing."""
    found = Counter(next((r.trust for r in card if r.printing), "never") for card in cards)
    printed = len(cards) - found.pop("never", 0)
    return found.keys() - {"always"} if printed > max(1, len(cards) / 2) else set()


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The text before `#ramp #card draw`, and those tags. After `# ` comes a comment."""
    name, *marks = _TAGS.split(text)
    tags = []
    for mark in marks:
        if not mark or (mark[0] == " " and mark[1:2] != "!"):
            break
        tags.append(mark.strip(" !"))
    return name.strip(), tuple(filter(None, tags))


@lru_cache(maxsize=1 << 12)
def readings(text: str) -> Readings:
    """The readings of a card's text, each with one more decoration taken off than the last.

    >>> [(each.name, each.trust) for each in readings("Fox (Core) *F*")]
    [('Fox (Core) *F*', 'always'), ('Fox (Core)', 'always'), ('Fox', 'pack')]
    """
    if (quoted := re.match(rf"({QUOTED})( #.*)?$", text)) and unquoted(quoted[1]).strip():
        tags = split_tags(quoted[2] or "")[1]
        return (
            CardReading(unquoted(quoted[1]), tags=tags),
            CardReading(quoted[1], tags=tags, trust="never"),
        )
    found = [CardReading(text)]
    while (shorter := _without_label(found[-1])) and shorter.name:
        found.append(shorter)
    if unprinted := _without_printing(found[-1]):
        found.append(unprinted)
        while (shorter := _without_mark(found[-1])) and shorter.name:
            found.append(shorter)
        if subtitled := re.fullmatch(r"(.+) \([^()]+\)", found[-1].name):
            found.append(found[-1]._replace(name=subtitled[1], trust="never"))
    return (*found, *_energies(found[-1]))


def _without_mark(reading: CardReading) -> CardReading | None:
    """The reading without its last mark, or without the markup around it."""
    if mark := re.search(f"(?:{'|'.join(shapes()['marks']['ends'])})$", reading.name):
        categories = reading.categories + (("Commander",) if _COMMANDER.search(mark[0]) else ())
        return reading._replace(name=reading.name[: mark.start()], categories=categories)
    if marked := _MARKUP.fullmatch(reading.name):
        return reading._replace(name=marked[marked.lastindex or 0].strip())
    return None


def _without_label(reading: CardReading) -> CardReading | None:
    """The reading without its tags, its last mark or its categories."""
    text, categories = reading.name, reading.categories
    name, tags = split_tags(text)
    if name != text:
        categories += ("Commander",) if _COMMANDER.search(text) else ()
        return CardReading(name, (), tags + reading.tags, categories)
    if unmarked := _without_mark(reading):
        return unmarked
    if listed := _CATEGORIES.search(text):
        categories = (*filter(None, map(str.strip, listed[1].split(","))), *categories)
        return CardReading(text[: listed.start()], (), reading.tags, categories)
    return None


def _without_printing(reading: CardReading) -> CardReading | None:
    for shape in shapes()["printings"]:
        if match := re.fullmatch(shape["pattern"], reading.name):
            parts = match.groupdict()
            printing = tuple(filter(None, (parts.get("set"), parts.get("number"))))
            trust = shape["trust"]
            if printing and is_word(printing[0], "variants") and trust != "always":
                trust = "never"
            elif trust == "small set" and reading.categories:
                trust = "always"
            return reading._replace(name=parts["name"].strip(), printing=printing, trust=trust)
    return None


def _energies(reading: CardReading) -> list[CardReading]:
    """What a pool may call `Basic {W} Energy`."""
    match = re.fullmatch(r"(?:Basic )?(?:\{(\w)\}|(\w+)) Energy(?: [0-9]+)?", reading.name)
    types = words()["energy"]
    kind = match and types.get(match[1], match[2])
    if kind not in types.values():
        return []
    names = f"Basic {kind} Energy", f"{kind} Energy"
    return [reading._replace(name=name, trust="never") for name in names]
