"""Read the clauses that say which cards go to the bottom, or are kept from a swap.

A clause is `SEL`, `SEL beyond N`, or either of these with `if COND` after it, as the rows of a
policy's table are. Commas part the clauses. `picking` follows them.

>>> read_clauses("other cards, Land beyond 3 if Key", "--bottom")[1]
Clause(cards='Land', leave=3, condition='Key')
"""

import re
from typing import NamedTuple

from genfunc import values
from genfunc.errors import InputError
from genfunc.values import shown

OTHERS = "other cards"
"""In a policy: the cards that the question does not read."""

_PIECE = re.compile(
    r""" "(?:\\.|[^"\\])*" | (?<!\w)'(?:\\.|[^'\\])*' | “[^”]*” | ‘[^’]*’ | \w+ | . """,
    re.VERBOSE | re.DOTALL,
)


class Clause(NamedTuple):
    """The cards of a selector, but for `leave` of them, in the hands where a condition holds."""

    cards: str
    leave: int | None = None
    condition: str | None = None

    def __str__(self) -> str:
        beyond = "" if self.leave is None else f" beyond {self.leave}"
        return f"{self.cards}{beyond}" + (f" if {self.condition}" if self.condition else "")


def read_clauses(given: object, option: str) -> tuple[Clause, ...]:
    """The clauses in some text, or in a list of texts."""
    texts = split_at(",", given) if isinstance(given, str) else given
    return tuple(each for text in values.words(texts, option) for each in _read(text, option))


def has_limit(text: str) -> bool:
    """Whether some text has a `beyond N`, which only clauses can have."""
    return "beyond" in text and any(each[:1].isdigit() for each in split_at("beyond", text)[1:])


def _read(text: str, option: str) -> list[Clause]:
    """One clause; or several, since `A beyond 1 or B beyond 1` needs no comma to be clear."""
    head, *conditions = split_at("if", text)
    cards, *limits = split_at("beyond", head)
    if not cards or not all(conditions) or not all(limits):
        return [Clause(text)]  # The compiler says what is missing.
    found = []
    for limit in limits:
        match = re.fullmatch(r"(?is)([0-9]{1,9})(?:\s+(?:or|and)\s+(.+))?", limit)
        if match is None or not cards:
            raise InputError(
                f"{option}: cannot read {shown(text)}. After `beyond` comes a number of copies, "
                "as in `Land beyond 3, other`. A name of several words takes quotes."
            )
        found.append(Clause(cards, int(match[1])))
        cards = match[2]
    if cards:
        found.append(Clause(cards))
    return [each._replace(condition=" if ".join(conditions) or None) for each in found]


def split_at(separator: str, text: str) -> list[str]:
    """The text between a sign or a lower-case word, where that is outside brackets and quotes.

    >>> split_at(",", 'A, "Vell, Mayor", cost in (1, 2)')
    ['A', '"Vell, Mayor"', 'cost in (1, 2)']
    >>> split_at("beyond", "Land beyond 3")
    ['Land', '3']
    """
    found, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += {"(": 1, ")": -1}.get(piece, 0)
        if piece.lower() == separator and depth <= 0 and not _is_name(piece, found[-1]):
            found.append("")
        else:
            found[-1] += piece
    return [each.strip() for each in found]


def _is_name(piece: str, before: str) -> bool:
    """Whether a word stands where an operand is due, as a card named Beyond or If does."""
    is_due = re.search(r"(?i)(?:^|\b(?:and|or|not|has|implies)|[-+*=<>])\s*$", before)
    return piece.isalpha() and is_due is not None
