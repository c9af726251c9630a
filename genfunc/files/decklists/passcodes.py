"""Reads Yu-Gi-Oh's lists of passcodes: the .ydk file and the `ydke://` link."""

import base64
import re
import struct
from collections import Counter
from collections.abc import Sequence

from genfunc.files.decklists.account import Account
from genfunc.files.decklists.decorations import CardReading
from genfunc.files.decklists.headings import Heading
from genfunc.files.decklists.lines import DeckLine

_ZONE = re.compile(r"[#!] ?(main|extra|side)", re.IGNORECASE)
_PASSCODE = re.compile(r"0*([0-9]{1,18})(?: (?:--|#).*)?")
_LINK = re.compile(r"ydke://(\S*)", re.IGNORECASE)
_LINK_ZONES = ("main", "extra", "side")


def is_ydk(lines: Sequence[DeckLine]) -> bool:
    """Whether there are passcodes under `#main`, `#extra` or `!side`."""
    return any(_ZONE.fullmatch(line.text) for line in lines) and any(
        _PASSCODE.fullmatch(line.text) for line in lines
    )


def read_ydk(lines: Sequence[DeckLine], account: Account) -> None:
    """One passcode a line, for each copy."""
    for line in lines:
        if heading := _ZONE.fullmatch(line.text):
            account.heading(Heading("zone", account.glossary.zone(heading[1].casefold())), line)
        elif passcode := _PASSCODE.fullmatch(line.text):
            account.card(line, 1, [CardReading(passcode[1])])
        elif line.is_comment:
            account.ignored.append(line)
        elif line.text:
            account.refuse(line, "A .ydk has one passcode on each line.")


def is_ydke(lines: Sequence[DeckLine]) -> bool:
    """Whether a line is such a link."""
    return any(_LINK.fullmatch(line.text) for line in lines)


def read_ydke(lines: Sequence[DeckLine], account: Account) -> None:
    """Three lists of 32-bit passcodes in base64, each ended by `!`."""
    for line in lines:
        link = _LINK.fullmatch(line.text)
        if link and account.sections:
            account.fail(line, "a second link. Keep one deck in a file.")
        elif link:
            _read_link(link[1], line, account)
        elif line.is_comment:
            account.ignored.append(line)
        elif line.text:
            account.refuse(line, "Beside a link, lines start with #.")


def _read_link(lists: str, line: DeckLine, account: Account) -> None:
    try:
        for zone, digits in zip(_LINK_ZONES, lists.removesuffix("!").split("!"), strict=True):
            data = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
            account.heading(Heading("zone", account.glossary.zone(zone)), line)
            for (passcode,), copies in Counter(struct.iter_unpack("<I", data)).items():
                account.card(line, copies, [CardReading(str(passcode))])
    except (ValueError, struct.error):
        account.fail(line, "the link is cut short or damaged. Copy it again.")
