"""Reads Forge's .dck: sections of settings such as `[metadata]`, and then a typed list."""

import re
from collections.abc import Sequence
from itertools import pairwise

from genfunc.files.decklists.account import Account
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.typed import read_typed
from genfunc.files.decklists.words import is_word


def _starts_settings(line: DeckLine) -> bool:
    return bool(re.fullmatch(r"\[\w+\]", line.text)) and is_word(line.text, "marks", "forge")


def is_forge(lines: Sequence[DeckLine]) -> bool:
    """Whether there is such a section with a setting in it, or an empty `[metadata]`."""
    return any(
        _starts_settings(line) and ("=" in below.text or line.text.casefold() == "[metadata]")
        for line, below in pairwise(lines)
    )


def read_forge(lines: Sequence[DeckLine], account: Account) -> None:
    """Pass over the settings. All that follows `|` in a card's line is its printing."""
    cards, in_settings = [], False
    for line in lines:
        if line.text.startswith("["):
            in_settings = _starts_settings(line)
        if in_settings and line.counted and "=" not in line.text:
            account.refuse(line, "Put `[Main]` above the cards.")
        elif in_settings and line.text:
            account.ignored.append(line)
        elif line.text:
            name, bar, printing = line.text.partition("|")
            text = name.rstrip("+ ") + bar + printing.upper()
            cards.append(DeckLine(line.number, text.removesuffix("|")))
    read_typed(cards, account)
