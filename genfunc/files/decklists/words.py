"""What genfunc knows of games' and clients' habits: words.toml and shapes.toml, looked up."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any


@cache
def words(file: str = "words.toml") -> dict[str, Any]:
    """The content of a file of data."""
    return tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))


def shapes() -> dict[str, Any]:
    """The content of shapes.toml."""
    return words("shapes.toml")


def letters_only(text: str) -> str:
    """Only the letters and digits, so that `Side Deck` is `sidedeck` and `Pokémon` is `pokemon`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@cache
def spellings_of(*path: str) -> tuple[str, ...]:
    """One list of words.toml, as `letters_only` gives its words."""
    found: Any = words()
    for key in path:
        found = found[key]
    return tuple(map(letters_only, found))


def is_word(text: str, *path: str) -> bool:
    """Whether text is in one list of words.toml.

    >>> is_word("Side Deck", "zones", "side")
    True
    """
    return letters_only(text) in spellings_of(*path)


def is_noun(text: str, *path: str) -> bool:
    """Like `is_word`, but a plural counts too."""
    word = letters_only(text)
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    return word in spellings_of(*path) or singular in spellings_of(*path)


def meaning(table: str, text: str) -> str | None:
    """The key of the list that holds a word, in one table of words.toml.

    >>> meaning("zones", "Réserve")
    'side'
    """
    word = letters_only(text)
    return next((key for key in words()[table] if word in spellings_of(table, key)), None)


@cache
def line_shape(kind: str) -> re.Pattern[str]:
    """One kind of whole line in shapes.toml."""
    return re.compile("|".join(shapes()["lines"][kind]), re.IGNORECASE)
