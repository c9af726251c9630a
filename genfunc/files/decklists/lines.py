"""The syntax of one line of a decklist: its copies, its name, and what clients add to the name.

In `4 Ember Fox (ABC) 12 #ramp`, the brackets may be a set or a part of the name. So `readings`
lists every way to read the text, and the builder takes the first that names a known card.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from genfunc.files.decklists.words import is_among, words

COPIES = r"[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18}"
QUOTED = r'"(?:[^"\\]|\\.)+"'

# A spaced capital X is left to the name: `3 X Speed`.
_LEADING = re.compile(rf"({COPIES})(?: ?[x×*] |X | ?× ?|x(?=[A-Z])| )(.+)|[x×]({COPIES}) (.+)")
_TRAILING = re.compile(rf"(.+?)(?: [xX×] ?({COPIES})| ({COPIES})[x×]| \([x×]({COPIES})\))(?= #|$)")
_TAGS = re.compile(r" #(?![0-9]+(?:[ )\]]|$))")
_MARK = re.compile(r" (?:\*\w+\*|\^[^^]*\^|\((?:F|FE)\)|<[^<>]*>)$|(?<![ •●·☆★○✦])[ •●·☆★○✦]++$")
_COMMANDER = re.compile(r" (?:# ?!Commander\b|\*CMDR\*)", re.IGNORECASE)
_CATEGORIES = re.compile(r" \[([^][]*)\]$")
_SET_FIRST = re.compile(r"\[(\w*)(?:[#:]([^]]*))?\] ?([^ (].*)")
_SET_AND_NUMBER = re.compile(r"(.*\S) ?[(\[]([A-Za-z0-9_-]{0,10})[)\]] (\S*[0-9]\S*|[A-Z★]{1,2})")
_SET = re.compile(r"(.+) \(([A-Z0-9_]{2,6})\)()")
_SMALL_SET = re.compile(r"(.+) \(([a-z0-9]{3,4})\)()")
_PACK = re.compile(r"(.+) \(((?:[^()]|\([^()]*\))+?)(?: #([0-9]+))?\)")
_UNBRACKETED = re.compile(
    r"(.+?) ((?<=Energy )Energy|[0-9]*[A-Z][A-Z0-9]+(?:-[A-Z0-9]+)?) "
    r"([A-Za-z]{0,4}[0-9]+[a-z]?)(?: PH)?"
)
COMMENT = ("//", "#")
SIDE_PREFIX = re.compile(r"(?:SB|Sideboard) ?: ?(?! ?[0-9]*(?: cards?)?$)", re.IGNORECASE)
TOTAL = re.compile(
    r"total(?: cards)?(?::| -)? ?([0-9]{1,9})(?: cards)?|([0-9]{1,9}) cards(?: total| \(min .*)?",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*•] (?![0-9]+$)")
_RULE = re.compile(r"[-=_*~–—]{3,}|```\w*")


class DeckLine(NamedTuple):
    """A line's number, and its text with single spaces and none at the ends."""

    number: int
    text: str

    @property
    def is_comment(self) -> bool:
        """Whether it is a comment or a ruled line."""
        return self.text.startswith(COMMENT) or _RULE.fullmatch(self.text) is not None

    @property
    def card(self) -> str:
        """The text without a bullet, or a comma at its end."""
        bullet = _BULLET.match(self.text)
        return self.text[bullet.end() if bullet else 0 :].rstrip(",; ")

    @property
    def counted(self) -> tuple[int, str] | None:
        """The copies and the rest, if it states copies."""
        return None if self.is_comment else split_copies(self.card)


def tidied(line: str) -> str:
    """A line without a spreadsheet's marks: quotes around `2 Vell, Mayor`, a column of copies."""
    if cell := re.fullmatch(r'"((?:SB: *)?[0-9]+[xX]? (?:[^"]|"")*|)"[,;]*', line):
        return cell[1].replace('""', '"')
    name, tab, copies = line.rpartition("\t")
    if tab and copies.isdecimal() and name[0].isalpha() and not name.rstrip().endswith(":"):
        return f"{name} x{copies}"
    return line if line.strip(",;") else ""


class CardReading(NamedTuple):
    """One way to read what follows the copies."""

    name: str
    printing: tuple[str, ...] = ()
    """The set, and perhaps the number in it."""
    tags: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """They are tags too, but may send the card elsewhere. Flags stay: `Maybeboard{noDeck}`."""
    likely: bool = True
    """Whether to take it when no pool settles the matter."""


def number_of(copies: str) -> int:
    """The value of text that matches COPIES."""
    return int(copies.replace(",", ""))


def split_copies(line: str) -> tuple[int, str] | None:
    """The copies and the rest of `4 Name`, `4x Name` or `Name x4`."""
    if match := _LEADING.fullmatch(line):
        return number_of(match[1] or match[3]), match[2] or match[4]
    return trailing_copies(line)


def trailing_copies(line: str) -> tuple[int, str] | None:
    """The copies and the rest of `Name x4`."""
    if match := _TRAILING.match(line):
        return number_of(match[2] or match[3] or match[4]), match[1] + line[match.end() :]
    return None


def unquoted(text: str) -> str:
    """The name in double quotes, where a backslash escapes as in JSON."""
    try:
        name: str = json.loads(text, strict=False)
        name.encode()
    except ValueError:
        return text[1:-1]
    return name


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The text before `#ramp #card draw`, and those tags. After `# ` comes a comment."""
    name, *marks = _TAGS.split(text)
    tags = []
    for mark in marks:
        if not mark or (mark[0] == " " and mark[1:2] != "!"):
            break
        tags.append(mark.strip(" !"))
    return name.strip(), tuple(filter(None, tags))


def readings(
    text: str, *, packs: bool = False, small_sets: bool = False, unbracketed: bool = False
) -> list[CardReading]:
    """The readings of a card's text, each with one more decoration taken off than the last.

    `packs` says that `(Any Words)` at the end is a pack, `small_sets` that `(abc)` is a set, and
    `unbracketed` that `SET 12` is one.
    """
    if (quoted := re.match(rf"({QUOTED})( #.*)?$", text)) and unquoted(quoted[1]).strip():
        tags = split_tags(quoted[2] or "")[1]
        return [
            CardReading(unquoted(quoted[1]), tags=tags),
            CardReading(quoted[1], tags=tags, likely=False),
        ]
    found = [CardReading(text)]
    while (shorter := _undecorated(found[-1])) and shorter.name:
        found.append(shorter)
    last = found[-1]
    if first := _SET_FIRST.fullmatch(last.name):
        return [
            *found,
            last._replace(name=first[3], printing=tuple(filter(None, first.group(1, 2)))),
        ]
    shapes = (
        (_SET_AND_NUMBER, True),
        (_SET, True),
        (_SMALL_SET, small_sets or bool(last.categories)),
        (_PACK, packs),
        (_UNBRACKETED, unbracketed),
    )
    for shape, likely in shapes:
        if match := shape.fullmatch(last.name):
            printing = tuple(filter(None, match.group(2, 3)))
            found.append(last._replace(name=match[1], printing=printing, likely=likely))
            break
    return found + _energies(found[-1])


def _undecorated(reading: CardReading) -> CardReading | None:
    """The reading without its last tags, mark or categories."""
    text, categories = reading.name, reading.categories
    name, tags = split_tags(text)
    if name != text:
        categories += ("Commander",) if _COMMANDER.search(text) else ()
        return CardReading(name, (), tags + reading.tags, categories)
    if mark := _MARK.search(text):
        categories += ("Commander",) if _COMMANDER.search(mark[0]) else ()
        return CardReading(text[: mark.start()], (), reading.tags, categories)
    if listed := _CATEGORIES.search(text):
        categories = (*filter(None, map(str.strip, listed[1].split(","))), *categories)
        return CardReading(text[: listed.start()], (), reading.tags, categories)
    return None


def _energies(reading: CardReading) -> list[CardReading]:
    """What a pool may call `Basic {W} Energy`."""
    match = re.fullmatch(r"(?:Basic )?(?:\{(\w)\}|(\w+)) Energy(?: [0-9]+)?", reading.name)
    types = words()["energy"]
    kind = match and types.get(match[1], match[2])
    if kind not in types.values():
        return []
    names = f"Basic {kind} Energy", f"{kind} Energy"
    return [reading._replace(name=name, likely=False) for name in names]


def has_unbracketed_sets(lines: Sequence[DeckLine]) -> bool:
    """Whether this is Pokémon TCG Live's list, where `SET 12` ends a card's line."""
    cards = [counted[1] for line in lines if (counted := line.counted)]
    marked = any(
        is_among(re.sub(r"[0-9]", "", line.text), words()["marks"]["pokemon"])
        or line.text.casefold().startswith("total cards")
        for line in lines
        if not line.counted
    )
    return marked or sum(bool(_UNBRACKETED.fullmatch(card)) for card in cards) > max(
        1, len(cards) / 2
    )


def has_small_sets(lines: Sequence[DeckLine]) -> bool:
    """Whether `(abc)` is a set, and no part of a name: an export gives every card one."""
    cards = [counted[1] for line in lines if (counted := line.counted)]
    return len(cards) > 1 and all(re.search(r" \([a-z0-9]{3,4}\)", card) for card in cards)
