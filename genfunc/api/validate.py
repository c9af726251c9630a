"""`validate`: whether one deck is legal, and what it breaks. See `deckspace.validate`.

This module turns each way of giving a deck into a `Decklist`. A plain string is ambiguous: it is a
path if that file exists, and otherwise the list itself if it looks like one. A `Content` is always
the text of a decklist file.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from genfunc import values
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.content import Content, InputFile
from genfunc.deckspace.results import Deck, Validation, decklist_of
from genfunc.deckspace.validate import validator_of
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import Decklist, Format
from genfunc.numerals import whole_number


def validate(
    format: Source = None,
    deck: InputFile | Mapping[str, int] | Mapping[str, Mapping[str, int]] | None = None,
    *,
    index: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Validation:
    """Each rule that a deck breaks, with the value found and the cards at fault.

    `deck` is a decklist's path, `Content` or lines, `"2 Axe, 1 Bow"`, a deck from `sample` or
    `decks`, `{card: copies}` or `{zone: {card: copies}}`. `index` asks for a legal deck's number
    in the order of `decks`.

    >>> validate(deck="2 A, 1 B", caps=[2, 2], size=2)
    Illegal: the deck breaks 1 rule.
      size = 2: size is 3
    """
    limits = Limits.of(max_memory, max_work)
    if not isinstance(index, bool):
        raise InputError("`index` is True or False.")
    loaded = load(format, **options)
    result = validator_of(loaded).validate(_decklist(deck, loaded), limits if index else None)
    return replace(result, index_asked=index)


def _decklist(deck: object, format: Format) -> Decklist:
    if isinstance(deck, Deck):
        return decklist_of(deck)
    if isinstance(deck, Mapping):
        zoned = bool(deck) and all(isinstance(cards, Mapping) for cards in deck.values())
        zones = values.table(deck if zoned else {format.zones[0]: deck}, "The deck")
        return Decklist({zone: _copies(cards) for zone, cards in zones.items()})
    if not isinstance(deck, str | os.PathLike | Content):
        raise InputError(
            "A deck is a decklist's path or text, or a mapping from cards to copies, "
            f"not {values.shown(deck)}."
        )
    from genfunc.files.decklists import decklist_given

    return decklist_given(deck, format)


def _copies(cards: object) -> dict[str, int]:
    found: dict[str, int] = {}
    assert isinstance(cards, Mapping)
    for written, copies in cards.items():
        name = values.word(written, "Each card's name")
        found[name] = found.get(name, 0) + whole_number(copies, f"The number of copies of {name}")
    return found
