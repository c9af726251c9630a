"""`sample`, `decks`, `validate`, `usage` and `compare`."""

import os
import re
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, Unpack

from genfunc import values
from genfunc.api.loading import FormatOptions, load
from genfunc.deckspace.catalogue import Catalogue, listing
from genfunc.deckspace.results import Comparison, Deck, Decks, Validation
from genfunc.display import Table
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import from_text, to_text, with_separators
from genfunc.limits import Limits
from genfunc.model import Decklist, FilePath, Format
from genfunc.rules.cells import spellings
from genfunc.text import normalize

Source = Format | FilePath | None
Amount = int | str | None
MAX_SAMPLE = 1_000_000
_MAX_POWER = 10**6
"""Of the digits of a deck's number that is written as a power."""
_EMPTY_LIST = "Deck"
"""How a deck with no cards prints."""
_INLINE = r"[0-9]+x? .*(?<!\.[a-z]{3})"
"""`2 Axe, 1 Bow`, but not the name of a missing file, `2 drafts.txt`."""


def sample(
    format: Source = None,
    n: int = 1,
    *,
    seed: int | str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Decks:
    """`n` legal decks, each drawn exactly uniformly. The same `seed` gives the same decks."""
    from genfunc.deckspace.catalogue import sample

    n, limits = whole_number(n, "-n"), Limits.of(max_memory, max_work)
    if n > MAX_SAMPLE:
        raise LimitError(f"A sample has at most {MAX_SAMPLE:,} decks. Take several, by seed.")
    if seed is None:
        seed = os.urandom(16).hex()
    elif isinstance(seed, Integral) and not isinstance(seed, bool):
        seed = to_text(int(seed))
    elif not isinstance(seed, str):
        raise InputError(f"The seed is a whole number or text, not {values.shown(seed)}.")
    return sample(load(format, **options), limits, n, seed)


def decks(
    format: Source = None,
    *,
    start: int | str = 0,
    limit: int | str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Iterator[Deck]:
    """The legal decks in a fixed order, from number `start`. Any start is as quick as 0."""
    first = whole_number(start, "--start")
    most = None if limit is None else whole_number(limit, "--limit")
    limits = Limits.of(max_memory, max_work)
    return listing(catalogue(load(format, **options), limits, first), first, most)


def catalogue(format: Format, limits: Limits, start: int) -> Catalogue:
    """The format's decks by number, if one has the number `start` or there is none at all."""
    found = Catalogue(format, limits)
    if not found.count:
        from genfunc.deckspace.clash import note_clash

        note_clash(format, limits)
    elif start >= found.count:
        last = with_separators(found.count - 1)
        raise InputError(f"--start is past the last deck. They are numbered from 0 to {last}.")
    return found


def validate(
    format: Source = None,
    deck: FilePath | Mapping[str, int] | Mapping[str, Mapping[str, int]] | None = None,
    *,
    index: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Validation:
    """Each rule that a deck breaks, with the value found and the cards at fault.

    `deck` is a decklist's path or its lines, `"2 Axe, 1 Bow"`, a deck from `sample` or `decks`,
    `{card: copies}` or `{zone: {card: copies}}`. `index` asks for a legal deck's number in the
    order of `decks`.
    """
    from genfunc.deckspace.validate import referee_of

    limits = Limits.of(max_memory, max_work)
    if not isinstance(index, bool):
        raise InputError("`index` is True or False.")
    loaded = load(format, **options)
    return referee_of(loaded).validate(_decklist(deck, loaded), limits if index else None)


def usage(
    format: Source = None,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Table:
    """By card, the share of legal decks that hold it. `table.row(card)` has its `mean` too."""
    from genfunc.deckspace.usage import usage

    limits = Limits.of(max_memory, max_work)
    return usage(load(format, **options), limits)


def compare(
    first: Format | FilePath,
    second: Format | FilePath,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Comparison:
    """The decks legal in only one format and in both, with an example of each difference.

    The options apply to both formats; a parameter, to each that has it.
    """
    from genfunc.deckspace.compare import compare

    limits = Limits.of(max_memory, max_work)
    given = options.pop("parameters", None)
    settings = {} if given is None else values.table(given, "`parameters`")
    shared: dict[str, Any] = {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in options.items()
    }
    formats = [load(first, **shared), load(second, **shared)]
    declared = [{*map(normalize, (*each.parameters, *each.choices))} for each in formats]
    for at, format in enumerate(formats):
        foreign = declared[1 - at] - declared[at]
        own = {name: value for name, value in settings.items() if normalize(name) not in foreign}
        formats[at] = load(format, parameters=own)
    return compare(formats[0], formats[1], limits)


def whole_number(given: object, option: str) -> int:
    """A number from 0 up, of any length. As text it may have separators, or be `10^100`."""
    if isinstance(given, Integral) and not isinstance(given, bool) and int(given) >= 0:
        return int(given)
    if isinstance(given, str):
        text = given.strip().replace(",", "").replace("_", "").replace("**", "^")
        parts = text.split("^")
        if len(parts) <= 2 and all(part.isascii() and part.isdigit() for part in parts):
            base, power = from_text(parts[0]), from_text(parts[1]) if parts[1:] else 1
            if parts[1:] and len(parts[0]) * power > 2 * _MAX_POWER:
                raise LimitError(f"{option} has more than the limit of {_MAX_POWER:,} digits.")
            return int(base**power)
    raise InputError(f"{option} takes a whole number from 0 up, not {values.shown(given)}.")


def _decklist(deck: object, format: Format) -> Decklist:
    if isinstance(deck, Deck):
        return Decklist(deck.zones, picks={n: spellings(pick) for n, pick in deck.choices.items()})
    if isinstance(deck, Mapping):
        zoned = bool(deck) and all(isinstance(cards, Mapping) for cards in deck.values())
        zones = values.table(deck if zoned else {format.zones[0]: deck}, "The deck")
        return Decklist({zone: _copies(cards) for zone, cards in zones.items()})
    if not isinstance(deck, str | os.PathLike):
        raise InputError(
            "A deck is a decklist's path or text, or a mapping from cards to copies, "
            f"not {values.shown(deck)}."
        )
    from genfunc.files.decklists import parse_decklist, parse_inline, read_decklist

    if isinstance(deck, str) and not os.path.exists(deck):
        if "\n" in deck or deck == _EMPTY_LIST:
            return parse_decklist(deck, "the decklist", format)
        if re.fullmatch(_INLINE, deck):
            return parse_inline(deck, origin="the decklist", format=format)
    return read_decklist(os.fsdecode(deck), format)


def _copies(cards: object) -> dict[str, int]:
    found: dict[str, int] = {}
    assert isinstance(cards, Mapping)
    for written, copies in cards.items():
        name = values.word(written, "Each card's name")
        found[name] = found.get(name, 0) + whole_number(copies, f"The number of copies of {name}")
    return found
