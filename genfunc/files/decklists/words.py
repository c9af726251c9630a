"""The words of headings, such as `Sideboard` and its synonyms, looked up in words.toml."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any


@cache
def words() -> dict[str, Any]:
    """The content of words.toml."""
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def letters_only(text: str) -> str:
    """Only the letters and digits, so that `Side Deck` is `sidedeck` and `Pokémon` is `pokemon`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def meaning(table: str, text: str) -> str | None:
    """What a heading stands for in a table of words.toml."""
    word = letters_only(text)
    return next((key for key, spellings in words()[table].items() if word in spellings), None)


def is_among(text: str, known: list[str]) -> bool:
    """Whether a heading is one of some words, or its plural."""
    word = letters_only(text)
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    return word in known or singular in known
