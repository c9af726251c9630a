"""Escape users' text, so that a card's name is only ever shown and never acted on.

A terminal would obey control characters, a spreadsheet would run a cell that starts with `=`, and
a browser would obey tags.
"""

import unicodedata

# Marks that reorder the text around them. Joiners are left alone: emoji and Persian need them.
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: str, keep: str = "") -> str:
    r"""The text with its control characters written out, but for those in `keep`.

    >>> print(plain("Fox\x1b[2J"))
    Fox\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if _is_control(c) and c not in keep else c for c in text)


def _is_control(character: str) -> bool:
    return character in _REORDERING or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def spreadsheet_text(text: str) -> str:
    """The text as a CSV cell that no spreadsheet runs as a formula."""
    text = plain(text)
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def html_text(text: str) -> str:
    """The text as the content of an HTML element."""
    from html import escape

    # Jupyter hands whatever stands between two dollar signs to MathJax.
    return escape(text).replace("$", "<span>$</span>")
