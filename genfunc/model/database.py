"""A format file's `[database]` table, which fits it to a pool that someone else publishes."""

from collections.abc import Mapping
from typing import NamedTuple

from genfunc.values import Value


class DeriveStep(NamedTuple):
    """One step of `[database] derive`, which changes the rows of a pool that match."""

    when: Mapping[str, tuple[str, ...]]
    """For each column, the patterns of which one must match."""
    set: Mapping[str, Value]
    """New cells. In text, `{word}` is what the patterns caught under that word."""
    add: tuple[Mapping[str, Value], ...]
    """Cards that come with the row's: copies of the row, with these cells changed."""


class Database(NamedTuple):
    """What a format file's `[database]` table says about its pool."""

    source: str = ""
    """Which file to get and where. A format that says so cannot do without a pool."""
    aliases: Mapping[str, tuple[str, ...]] = {}
    """For a card key or an attribute, the columns that stand in when the pool has no such one."""
    optional: tuple[str, ...] = ()
    """Attributes that a pool may lack, or hold only some values of, with no error or warning."""
    skip: Mapping[str, tuple[Value, ...]] = {}
    """Rows that have one of these words or phrases are no cards."""
    keep: Mapping[str, tuple[Value, ...]] = {}
    """If the pool has the column, rows without one of these are no cards."""
    partial: bool = False
    """The pool may be a part of the game, so the file's rules may name values that no card has."""
    same: tuple[str, ...] = ()
    """Rows that agree in all of these columns are printings of one card, whatever their keys."""
    folder: str = ""
    """Where the cards are, in a folder or an archive that holds other files too."""
    tables: Mapping[str, str] = {}
    """The path of each side table, by the column that leads to its rows: `set.id`."""
    derive: tuple[DeriveStep, ...] = ()
    synonyms: Mapping[str, str] = {}
    """Text that stands for other text in the name of a card."""
