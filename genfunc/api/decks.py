"""`decks`, which is the command `list`: the legal decks in a fixed order, from any number.

`decks` gives Python a plain iterator. `listing` gives a front end the same decks as a result that
it can print. See `deckspace.catalogue` for the order.
"""

from collections.abc import Iterator
from typing import Unpack

from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.catalogue import Catalogue
from genfunc.deckspace.clash import note_clash
from genfunc.deckspace.results import Deck, Listing
from genfunc.errors import InputError
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.numerals import whole_number


def decks(
    format: Source = None,
    *,
    start: int | str = 0,
    limit: int | str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Iterator[Deck]:
    """The legal decks in a fixed order, from number `start`. Any start is as quick as 0.

    >>> [deck.to_dict() for deck in decks(caps=[2], start=1)]
    [{'main': {'A': 1}}, {'main': {'A': 2}}]
    """
    return listing(format, start, limit, max_memory, max_work, **options).decks()


def listing(
    format: Source = None,
    start: int | str = 0,
    limit: int | str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Listing:
    """The decks that `decks` yields, with their numbers and the count of all legal decks."""
    first = whole_number(start, "--start")
    most = None if limit is None else whole_number(limit, "--limit")
    limits = Limits.of(max_memory, max_work)
    loaded = load(format, **options)
    catalogue = Catalogue(loaded, limits)
    if not catalogue.count:
        note_clash(loaded, limits)
    elif first >= catalogue.count:
        last = with_separators(catalogue.count - 1)
        raise InputError(f"--start is past the last deck. They are numbered from 0 to {last}.")
    end = catalogue.count if most is None else min(catalogue.count, first + most)
    return Listing(catalogue.deck, first, end, catalogue.count)
