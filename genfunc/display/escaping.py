"""Users' text stays text, on a terminal and in a spreadsheet."""

import unicodedata

# Marks that reorder the text around them. Joiners are left alone: emoji and Persian need them.
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: str, keep: str = "") -> str:
    """The text with its control characters written out, as `\\x1b`, but for those in `keep`."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if _is_control(c) and c not in keep else c for c in text)


def _is_control(character: str) -> bool:
    return character in _REORDERING or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def spreadsheet_text(text: str) -> str:
    """The text as a CSV cell that no spreadsheet runs as a formula."""
    text = plain(text)
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text
