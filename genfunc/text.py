"""Text as people type and read it.

`normalize` and `nearest` decide when two spellings match or nearly match. `counted`, `listed` and
`first_few` word the parts that many messages share. `width` measures text on a terminal.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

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


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number of things.

    >>> counted(1, "row"), counted(1200, "row"), counted(2, "copy", "copies")
    ('1 row', '1,200 rows', '2 copies')
    """
    word = noun if number == 1 else plural or f"{noun}s"
    # Python refuses to format an `int` of more than 4,300 digits, but not a `Decimal`.
    return f"{Decimal(int(number)):,} {word}"


def listed(items: Sequence[str], total: int | None = None, last: str = "and") -> str:
    """Items in a sentence. `total` says how many there are, if only some are given.

    >>> listed(["a", "b", "c"], last="or"), listed(["a", "b"], total=14)
    ('a, b or c', 'a, b and 12 more')
    """
    if total is not None and total > len(items):
        items = [*items, counted(total - len(items), "more", "more")]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def first_few(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """The first `most` items, and how many more there are.

    >>> first_few(["a", "b"], 2), first_few(["a", "b", "c", "d"], 2)
    ('a, b', 'a, b and 2 more')
    """
    shown = separator.join(items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown
