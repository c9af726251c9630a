"""`deck`: a decklist as it was read. See `files.decklists`."""

import os
from typing import Unpack

from genfunc.api.loading import FormatOptions, Source, load
from genfunc.content import Content, InputFile
from genfunc.deckspace.reading import DeckReading
from genfunc.errors import InputError, warn
from genfunc.files.decklists import decklist_given
from genfunc.files.decklists.glossary import Glossary
from genfunc.files.formats import bundled_path
from genfunc.model import Decklist
from genfunc.text import first_few
from genfunc.values import shown


def deck(
    decklist: InputFile,
    format: Source = None,
    *,
    game: InputFile | None = None,
    **options: Unpack[FormatOptions],
) -> DeckReading:
    r"""A decklist as `odds` and `validate` read it: zones, picks, tags and the lines ignored.

    `decklist` is a path, a `Content`, a list's text or a deck code. A format or a `pool` spells
    the names and settles doubtful lines, and so does the deck size of a `game`. With no format,
    `size` gives that size, as it does for `odds`.

    >>> deck("Lands\n20 Fen\n\nSideboard\n2 Owl").deck
    {'main': {'Fen': 20}, 'side': {'Owl': 2}}
    """
    if not isinstance(decklist, str | os.PathLike | Content):
        raise InputError(f"A decklist is a path, a Content or text, not {shown(decklist)}.")
    # Beside a format, the size is one of its rules, and may be a range.
    has_rules = format is not None or options.get("caps") is not None
    size = None if has_rules else options.pop("size", None)
    has_format = format is not None or any(options.values())
    loaded = load(format, **options) if has_format else None
    listed = decklist_given(decklist, loaded, size=_size_of(size, game))
    glossary = Glossary(loaded)
    _warn_of_strangers(listed, glossary)
    return DeckReading(
        deck={glossary.main: {}, **listed.zones},
        choices={
            name: picks[0] if len(picks) == 1 else picks for name, picks in listed.picks.items()
        },
        card_tags=listed.tags,
        ignored=listed.ignored,
    )


def is_format_name(name: str) -> bool:
    """Whether a command's argument is a format's file or a bundled format."""
    return name.lower().endswith(".toml") or bundled_path(name) is not None


def _size_of(size: object, game: InputFile | None) -> int | None:
    """The size that `odds` expects of the main deck."""
    if size is None and game is None:
        return None
    from genfunc.draws.games import load_game
    from genfunc.draws.options import number

    return load_game(game).size if size is None else number(size, "--size")


def _warn_of_strangers(listed: Decklist, glossary: Glossary) -> None:
    """Name the cards that the pool lacks."""
    lacking = [
        f"{shown(name)} (line {line})" if line else shown(name)
        for name, line in listed.lines.items()
        if glossary.names and not glossary.knows(name)
    ]
    if lacking:
        warn(f"{listed.origin}: the pool has no card {first_few(lacking, 8)}.")
