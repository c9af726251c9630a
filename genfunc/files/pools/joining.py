"""Turns one or more files of cards into one list of `Card`s.

Rows that have the same key, which is the name by default, are printings of one card and are merged.
That also joins files: a second file with prices adds its column to the cards of the first.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from genfunc import values
from genfunc.content import InputFile, PoolInput
from genfunc.errors import GenfuncError, InputError, note, raise_together, warn
from genfunc.files.pools.columns import Attributes, Columns, Merged, Rekeyed, Stacked
from genfunc.files.pools.detect import gc_paused
from genfunc.files.pools.fitting import PoolTable, kept_rows, read_tables
from genfunc.model import Cards, Database, files_of, trusted_card
from genfunc.text import attribute_name, counted, nearest, normalize
from genfunc.values import MAX_ERRORS, Doubt, Value, shown, shown_few, spellings

_NO_LIMIT = ("any", "unlimited", "no limit", "inf", "infinity", "∞")


class Pool(NamedTuple):
    """A pool's cards, with what amending and warnings need to know of it."""

    cards: Cards
    keys: dict[str, int]
    """The index of the card with each normalized key."""
    headings: dict[str, str]
    """The columns that a person may have typed, each with the name of its file."""


def read_pool(paths: PoolInput, key: str = "name", database: Database | None = None) -> Cards:
    """The cards of one file, or of several joined on `key`.

    >>> from genfunc import Content
    >>> read_pool([Content("name,max\\nFox,2"), Content("name,cost\\nFox,3")])
    (Card('Fox', max=2, cost=3),)
    """
    return open_pool(files_of(paths, "`pool`"), attribute_name(key), database or Database()).cards


def open_pool(paths: Sequence[InputFile], key: str, database: Database) -> Pool:
    """Read, join and merge the files."""
    with gc_paused():
        files = read_tables(paths, key, database)
        rows = files[0].columns if len(files) == 1 else Stacked([file.columns for file in files])
        if database.same:
            rows = Rekeyed(rows, key, database.same)
        keys: dict[str, int] = {}
        firsts: list[int] = []  # The first row of each card.
        groups: dict[int, list[int]] = {}  # All the rows of each card that has several.
        start = 0  # Where the file's rows begin among all of them.
        for file in files:
            before = len(firsts)
            kept = kept_rows(file.columns, database)
            texts = _keys(file.columns, key, kept)
            if isinstance(rows, Rekeyed) and rows.keys:
                texts = [rows.keys[start + row] or "" for row in kept]
            indexes = [keys.setdefault(normalize(text), len(keys)) for text in texts]
            for row, index in zip(kept, indexes, strict=True):
                if index == len(firsts):
                    firsts.append(start + row)
                else:
                    groups.setdefault(index, [firsts[index]]).append(start + row)
            _note_printings(file, kept, indexes, "card" if database.same else f"`{key}`")
            if start:
                _note_added_cards(file.columns.label, texts, indexes, before, keys)
            start += file.columns.size
        merged = rows if len(firsts) == rows.size else Merged(rows, firsts, groups)
        headings = {name: file.columns.label for file in files for name in file.headings}
        return Pool(_cards(merged, key), keys, headings)


def _keys(columns: Columns, key: str, rows: Sequence[int]) -> list[str]:
    """The key of each of these rows."""
    column = columns.texts(key)
    if column is None:
        known = columns.names()
        near = nearest(key, known, 1)
        hint = f"Is it `{near[0]}`?" if near else f"It has {', '.join(known[:20]) or 'none'}."
        raise InputError(f"{columns.label} has no column `{key}` to tell its cards apart. {hint}")
    texts = [column[row] or "" for row in rows]
    if not all(texts):
        empty = [row for row, text in zip(rows, texts, strict=True) if not text]
        raise_together(
            InputError(f"{columns.place(row)}: `{key}` is empty. Fill it in, or remove the row.")
            for row in empty[:MAX_ERRORS]
        )
    return texts


def _note_printings(file: PoolTable, rows: Sequence[int], indexes: list[int], same: str) -> None:
    cards = len(set(indexes))
    entries = cards if cards == len(rows) else len({file.entries[row] for row in rows})
    if entries > cards:
        note(
            f"{file.columns.label}: merged {counted(entries - cards, 'printing')} with an earlier "
            f"row of the same {same}, which leaves {counted(cards, 'card')}."
        )


def _note_added_cards(
    label: str, texts: list[str], indexes: list[int], before: int, keys: dict[str, int]
) -> None:
    """Say which cards a later file adds. A few among many that match may be misspelt."""
    new = list({i: text for text, i in zip(texts, indexes, strict=True) if i >= before}.values())
    if not new:
        return
    some = shown_few(new, 3)
    note(f"{label} adds {counted(len(new), 'card')} that the files before it lack: {some}")
    if len(new) <= MAX_ERRORS:
        earlier = list(keys)[:before]
        for text in new:
            if near := likely_meant(text, earlier):
                warn(f"{label}: {shown(text)} is added as a new card. Did you mean {shown(near)}?")


def likely_meant(text: str, normalized: Iterable[str]) -> str | None:
    """The normalized name that `text` may be a typo of. `Card 12` is no typo of `Card 13`."""
    text = normalize(text)[:200]
    digits = [c for c in text if c.isdigit()]
    close = (name for name in normalized if abs(len(name) - len(text)) <= 4)
    matches = nearest(text, close, limit=5, cutoff=0.8)
    return next((name for name in matches if [c for c in name if c.isdigit()] == digits), None)


def _cards(columns: Columns, key: str) -> Cards:
    """A `Card` for each row, once the columns `kinds`, `min` and `max` are checked."""
    errors: list[GenfuncError] = []
    kinds, lows, highs = (
        _amounts(columns, name, default, errors)
        for name, default in (("kinds", 1), ("min", 0), ("max", None))
    )
    names = columns.texts("name") or [None] * columns.size
    if not all(names):
        names = [name or own for name, own in zip(names, columns.texts(key) or (), strict=True)]
    tags = columns.column("tags")
    cards = Cards(
        map(
            trusted_card,
            (_printable(name or "") for name in names),
            kinds,
            lows,
            highs,
            (() if cell is None else spellings(cell) for cell in tags) if tags else repeat(()),
            map(Attributes, repeat(columns), range(columns.size)),
            map(columns.place, range(columns.size)),
        )
    )
    cards.columns = columns.attributes
    for card in cards if any(lows) else ():
        if isinstance(card.min, int) and isinstance(card.max, int) and card.min > card.max:
            problem = f"`min` of {shown(card.name)} is {card.min}, above its `max` of {card.max}."
            errors.append(InputError(f"{card.origin}: {problem}"))
    raise_together(errors[:MAX_ERRORS])
    return cards


def _printable(name: str) -> str:
    """A name on one line. JSON can spell half of a surrogate pair, which nothing can print."""
    return name if name.isprintable() else " ".join(name.encode(errors="replace").decode().split())


def _amounts(
    columns: Columns, name: str, default: int | None, errors: list[GenfuncError]
) -> list[Any]:
    """The column `kinds`, `min` or `max`, with its empty cells filled."""
    amounts: list[Any] = list(columns.column(name) or [None] * columns.size)
    for row, cell in enumerate(amounts):
        if cell is None:
            amounts[row] = default
        elif type(cell) is not int or cell < 0:
            try:
                amounts[row] = _amount(cell, name, columns.place(row))
            except GenfuncError as error:
                errors.append(error)
                amounts[row] = default
    return amounts


def _amount(cell: Value, name: str, place: str) -> int | str | None:
    if isinstance(cell, Doubt):
        raise InputError(cell.reason)
    if name == "max" and isinstance(cell, str) and normalize(cell) in _NO_LIMIT:
        return None
    return values.amount(cell, f"{place}: the column `{name}`")
