"""Applies a format's `derive` steps to the rows of a pool.

Publishers leave some facts in prose, as in "Partner with Vell", and leave some cards out. A step
finds rows by patterns, and then sets cells from what the patterns caught, or adds rows.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from genfunc.files.pools.columns import Columns, Edited, PoolColumn
from genfunc.model import DeriveStep
from genfunc.text import normalize
from genfunc.values import Value, spellings

BUNDLE = "bundle"
"""The attribute that a card, and those that `add` brings with it, all have: the card's name."""
BLANK = re.compile(r"\{(\w*)\}")
"""In a pattern, `{}` or `{word}` stands for any text."""

Caught = list[tuple[str, str]]
"""The text that stood in each blank of a pattern, after the blank's word."""


class TextPattern:
    """Matches a whole line of text in any letter case, in time proportional to its length.

    >>> TextPattern("Partner with {who} ({})").match("Flying\\nPartner with Vell (When...)")
    [('who', 'Vell'), ('', 'When...')]
    """

    def __init__(self, pattern: str) -> None:
        pieces = BLANK.split(pattern)
        self._words = pieces[1::2]
        first, *rest = map(re.escape, pieces[::2])
        # A blank takes the least that it can, and an atomic group never tries again with more.
        middle = "".join(f"(?>(.*?){piece})" for piece in rest[:-1])
        last = f"(.*){rest[-1]}" if rest else ""
        self._search = re.compile(f"^{first}{middle}{last}$", re.IGNORECASE | re.MULTILINE).search

    def match(self, text: str) -> Caught | None:
        """What the blanks catch in the first line that matches, if one does."""
        found = self._search(text)
        return list(zip(self._words, found.groups(), strict=True)) if found else None


def derived(columns: Columns, steps: Sequence[DeriveStep]) -> Columns:
    """The table after each step in turn."""
    for step in steps:
        if matches := dict(_matches(columns, step.when)):
            columns = _applied(columns, step, matches)
    return columns


def _matches(
    columns: Columns, when: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that match in every column, each with the text of each word of the patterns."""
    rows: dict[int, Caught] = {row: [] for row in range(columns.size)}
    for name, alternatives in when.items():
        cells: PoolColumn | None = columns.texts(name) if name == "name" else columns.column(name)
        if cells is None:
            return
        patterns = list(map(TextPattern, alternatives))
        found = {cell: _first_match(patterns, cell) for cell in {cells[row] for row in rows}}
        rows = {row: rows[row] + new for row in rows if (new := found[cells[row]]) is not None}
    for row, caught in rows.items():
        words = {word: text.strip() for word, text in caught if word}
        # A word that stands twice must catch the same text both times.
        if all(normalize(text) == normalize(words[word]) for word, text in caught if word):
            yield row, words


def _first_match(patterns: Sequence[TextPattern], cell: Value | None) -> Caught | None:
    texts = () if cell is None else spellings(cell)
    for pattern in patterns:
        for text in texts:
            if (caught := pattern.match(text)) is not None:
                return caught
    return None


def _applied(columns: Columns, step: DeriveStep, matches: dict[int, dict[str, str]]) -> Columns:
    names = columns.texts("name") or [None] * columns.size
    changes: dict[int, dict[str, Value | None]] = {}
    copied: list[int] = []
    for row, words in matches.items():
        changes[row] = {name: _filled(value, words) for name, value in step.set.items()}
        for card in step.add:
            changes[row][BUNDLE] = names[row]
            changes[columns.size + len(copied)] = {**changes[row], **card}
            copied.append(row)
    return Edited(columns, changes, copied)


def _filled(value: Value, words: Mapping[str, str]) -> Value | None:
    """A value of `set`, with the text that was caught in place of each `{word}`."""

    def filled(text: str) -> str:
        return BLANK.sub(lambda blank: words[blank[1]], text)

    if isinstance(value, str):
        return filled(value) or None
    return tuple(map(filled, value)) if isinstance(value, tuple) else value
