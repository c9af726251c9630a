"""The value of one attribute on one card, read as a number, as text or as a list."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeGuard

from genfunc.kernels.digits import fraction_text, to_text
from genfunc.model import Doubt, Number, Value
from genfunc.rules.syntax import printable
from genfunc.text import normalize

Cell = Value | None
"""None where the card lacks the attribute."""


def is_number(cell: Cell) -> TypeGuard[Number]:
    """Whether it is a number. True and false are not."""
    return type(cell) is int or type(cell) is Fraction


def number_text(number: Number) -> str:
    """Exact decimal digits, or a fraction where they would not end."""
    if number.denominator == 1:
        return to_text(number.numerator)
    places = number.denominator.bit_length()
    scaled, rest = divmod(abs(number.numerator) * 10**places, number.denominator)
    if rest:
        return fraction_text(number)
    digits = to_text(scaled).rjust(places + 1, "0")
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def spellings(cell: Cell) -> tuple[str, ...]:
    """The cell as a list of text: a single value is a list of one, and a missing one is empty."""
    if isinstance(cell, str):
        return (cell,)
    if cell is None:
        return ()
    if isinstance(cell, tuple):
        return cell
    if isinstance(cell, Doubt):
        return cell.texts
    if isinstance(cell, bool):
        return ("true" if cell else "false",)
    return (number_text(cell),)


def elements(cell: Cell) -> tuple[str, ...]:
    """The cell's different values, folded so that equal values are equal text."""
    if isinstance(cell, str):
        folded = normalize(cell)
        return (folded,) if folded else ()
    return tuple(filter(None, dict.fromkeys(map(normalize, spellings(cell)))))


def phrase_places(text: str, phrase: str) -> Iterator[int]:
    """Where the phrase stands in the text without splitting a word. Both are folded."""
    at = text.find(phrase) if phrase else -1
    while at >= 0:
        before, after = text[max(at - 1, 0) : at], text[at + len(phrase) : at + len(phrase) + 1]
        if not _joined(before, phrase[0]) and not _joined(phrase[-1], after):
            yield at
        at = text.find(phrase, at + 1)


def _joined(left: str, right: str) -> bool:
    return (left.isalnum() or left == "_") and (right.isalnum() or right == "_")


def shown(cell: Cell) -> str:
    """The cell for a message: text in quotes, a list in brackets."""
    if isinstance(cell, str):
        return f'"{printable(cell)}"'
    if isinstance(cell, tuple | Doubt):
        return "[" + printable(", ".join(f'"{text}"' for text in spellings(cell))) + "]"
    return printable("".join(spellings(cell)))
