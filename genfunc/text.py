"""Text as people type and read it: when two spellings match, and how wide text is."""

import re
import unicodedata
from collections.abc import Iterable

_QUOTES = str.maketrans("‘’‚‛ʼ“”„‟", "'''''\"\"\"\"")


def normalize(text: str) -> str:
    """The form in which two spellings of one name are equal.

    It ignores letter case, Unicode form, curly quotes and extra spaces.

    >>> normalize("  Urza’s   TOWER ")
    "urza's tower"
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
        text = text.translate(_QUOTES)
    return " ".join(text.lower().split())


def attribute_name(heading: str) -> str:
    """The attribute that a column or key gives: `Mana Value` is `mana_value`. Dots stay."""
    return re.sub(r"[^\w.]+", " ", normalize(heading)).strip().replace(" ", "_")


def nearest(word: str, known: Iterable[str], limit: int = 3, cutoff: float = 0.6) -> list[str]:
    """The known words that `word` is likeliest a misspelling of, in their own spelling.

    `cutoff` is the least similarity, from 0 to 1, that counts as a match.

    >>> nearest("figther", ["Fighter", "Shaman"])
    ['Fighter']
    """
    from difflib import get_close_matches

    spelling = {normalize(each): each for each in known}
    matches = get_close_matches(normalize(word)[:200], spelling, limit, cutoff)
    return [spelling[match] for match in matches]


def width(text: str) -> int:
    """The columns that the text takes on a terminal.

    >>> width("Fox"), width("狐")
    (3, 2)
    """
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
