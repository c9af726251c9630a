"""A decklist's lines, and the copies that a line states."""

import json
import re
from typing import NamedTuple

COPIES = r"[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18}"
QUOTED = r'"(?:[^"\\]|\\.)+"'
COMMENT = ("//", "#")
SIDE_PREFIX = re.compile(r"(?:SB|Sideboard) ?: ?(?! ?[0-9]*(?: cards?)?$)", re.IGNORECASE)

# A spaced capital X is left to the name: `3 X Speed`.
_LEADING = re.compile(
    rf"({COPIES})(?:x? [-–—|] | (?:copies |copy )?of | ?[x*] |X | ?× ?|x(?=[A-Z])| |[枚张] ?)(.+)"
    rf"|(?:[x×]({COPIES})|[(\[]([0-9]{{1,2}})x?[)\]]) (.+)"
)
_TRAILING = re.compile(
    rf"(.+?)(?: [-–—]|[,:])?(?:(?: [xX×*] ?|×)({COPIES})| ({COPIES})(?:[x×枚]| copies)"
    rf"| [(\[](?:[x×]({COPIES})|({COPIES})(?:[x×]| cop(?:y|ies)))[)\]])(?= #|$)"
)
_BULLET = re.compile(r"[-*•] (?![0-9]+$)(?:\[[ xX]\] )?")
_RULE = re.compile(r"[-=_*~–—]{3,}|```\w*")
_WIDE = str.maketrans("０１２３４５６７８９", "0123456789")


class DeckLine(NamedTuple):
    """A line's number, and its text with single spaces and none at the ends."""

    number: int
    text: str
    written: str = ""
    """The text with its own spaces and tabs."""

    @property
    def is_gap(self) -> bool:
        """Whether it is blank or ruled, and so divides the list into blocks."""
        return not self.text or _RULE.fullmatch(self.text) is not None

    @property
    def is_comment(self) -> bool:
        """Whether it starts as a comment does. It may still be a heading."""
        return self.text.startswith(COMMENT)

    @property
    def card(self) -> str:
        """The text without a bullet, or a comma at its end."""
        bullet = _BULLET.match(self.text)
        return self.text[bullet.end() if bullet else 0 :].rstrip(",; ")

    @property
    def counted(self) -> tuple[int, str] | None:
        """The copies and the rest, if it states copies."""
        side = SIDE_PREFIX.match(self.card)
        return None if self.is_comment else split_copies(self.card[side.end() if side else 0 :])


def lines_of(text: str) -> list[DeckLine]:
    """The numbered lines of a text."""
    return [
        DeckLine(number, " ".join(_without_cells(line).split()), line)
        for number, line in enumerate(map(str.strip, text.split("\n")), 1)
    ]


def _without_cells(line: str) -> str:
    """A line without a spreadsheet's marks: quotes around `2 Vell, Mayor`, a column of copies."""
    if cell := re.fullmatch(r'"((?:SB: *)?[0-9]+[xX]? (?:[^"]|"")*|)"[,;]*', line):
        return cell[1].replace('""', '"')
    name, tab, copies = line.rpartition("\t")
    if tab and copies.isdecimal() and name[0].isalpha() and not name.rstrip().endswith(":"):
        return f"{name} x{copies}"
    if wide := re.match("[０-９]+(?=[ 　x×枚])", line):
        return wide[0].translate(_WIDE) + line[wide.end() :]
    return line if line.strip(",;") else ""


def number_of(copies: str) -> int:
    """The value of text that matches COPIES."""
    return int(copies.replace(",", ""))


def split_copies(line: str) -> tuple[int, str] | None:
    """The copies and the rest of `4 Name`, `4x Name`, `(4) Name` or `Name x4`."""
    if match := _LEADING.fullmatch(line):
        return number_of(match[1] or match[3] or match[4]), match[2] or match[5]
    return trailing_copies(line)


def trailing_copies(line: str) -> tuple[int, str] | None:
    """The copies and the rest of `Name x4`."""
    if match := _TRAILING.match(line):
        copies = next(filter(None, match.groups()[1:]))
        return number_of(copies), match[1] + line[match.end() :]
    return None


def unquoted(text: str) -> str:
    """The name in double quotes, where a backslash escapes as in JSON."""
    try:
        name: str = json.loads(text, strict=False)
        name.encode()
    except ValueError:
        return text[1:-1]
    return name
