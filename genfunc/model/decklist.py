"""A decklist as it was read."""

from collections.abc import Mapping
from typing import NamedTuple


class Decklist(NamedTuple):
    """A list as a player wrote it: copies by zone and name, before any match with a format."""

    zones: Mapping[str, Mapping[str, int]]
    """Zones are `main`, `side`, `extra`, or a heading's own word; empty ones are left out."""
    tags: Mapping[str, tuple[str, ...]] = {}
    """By card name."""
    picks: Mapping[str, tuple[str, ...]] = {}
    """Names under a heading that is a choice, not a zone: `commander`, `identity`, `hero`."""
    origin: str = ""
    lines: Mapping[str, int] = {}
    """The first line on which each card name stands."""
    ignored: Mapping[int, str] = {}
    """The lines that are no card, pick or heading, by number: titles, comments and the like."""
