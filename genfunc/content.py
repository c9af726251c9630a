"""`Content`: a file's text or bytes, given in place of its path.

A server or a notebook often holds a file that was never saved. Plain text could be mistaken for a
path, so it is wrapped in a `Content`, which every reader accepts and none ever looks for on disk.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

from genfunc.errors import InputError


class Content:
    """The text or bytes of a format, pool, collection, decklist, game or derivation.

    Every function that takes a path takes a `Content` too, and never reads a path on its account.
    `name` is what messages call it. Where the content names other files, as a format's `pool`
    does, they are looked up by name among its `attachments` alone.

    >>> import genfunc as gf
    >>> pool = gf.Content("name,max\\nFox,2\\nOwl,3", "cards.csv")
    >>> format = gf.Content('pool = "cards.csv"', "foxes.toml", attachments=[pool])
    >>> [card.name for card in gf.load(format).cards]
    ['Fox', 'Owl']
    """

    __slots__ = ("attachments", "data", "name")

    def __init__(
        self, data: str | bytes, name: str = "the text", attachments: Iterable["Content"] = ()
    ) -> None:
        self.data, self.name, self.attachments = data, name, tuple(attachments)
        if not isinstance(data, str | bytes) or not isinstance(name, str):
            raise InputError("Content takes text or bytes, and its name is text.")
        if not all(isinstance(each, Content) for each in self.attachments):
            raise InputError("Each attachment must be a Content, with the name that it goes by.")

    def __repr__(self) -> str:
        return f"Content(name={self.name!r})"


InputFile = str | os.PathLike[str] | Content
"""What a reader is given: the path of a file, or its content."""


class DataFrame(Protocol):
    """What is used of a pandas DataFrame. pandas is optional, and is never imported."""

    def to_csv(self) -> Any:
        """The table as CSV."""


PoolInput = InputFile | DataFrame | Iterable[InputFile | DataFrame | Mapping[str, object]]
"""A pool: one file or table, several to join, or a dict for each card."""


def table_content(given: object) -> Content | None:
    """A DataFrame or a list of dicts as the file that it would be saved as; else None."""
    if hasattr(given, "to_csv") and hasattr(given, "columns"):
        return _frame_content(given)
    if isinstance(given, list | tuple) and any(isinstance(each, Mapping) for each in given):
        return _json_content(given, "the list of cards")
    return None


def _frame_content(frame: Any) -> Content:
    """A frame of plain cells is a spreadsheet. Only JSON can hold lists and dicts."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    cells = frame.select_dtypes(exclude=["number", "bool"]).to_numpy().flat
    if any(isinstance(cell, Iterable) and not isinstance(cell, str) for cell in cells):
        filled = frame.astype(object).where(frame.notna(), None)
        return _json_content(filled.to_dict("records"), "the DataFrame")
    return Content(frame.to_csv(index=False), "the DataFrame")


def _json_content(cards: Sequence[object], name: str) -> Content:
    import json

    try:
        return Content(json.dumps(cards, default=_json_value), name)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"`pool`: {name} cannot be read: {error}.") from None


def _json_value(value: Any) -> object:
    """What stands for a value that JSON lacks. A number in quotes is read exactly."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if (
        isinstance(value, Fraction)
        and (decimal := Decimal(value.numerator) / value.denominator) == value
    ):
        value = decimal
    return format(value, "f") if isinstance(value, Decimal) else str(value)


class MissingContent(Content):
    """Stands for a file that a `Content` names but does not have attached. Reading it is an error.

    The error waits until then because the caller may still replace the file, as `pool=` does.
    """

    __slots__ = ()


def named_files(parent: InputFile, paths: Sequence[str]) -> tuple[str | Content, ...]:
    """The files that `parent` means by `paths`: those beside it on disk, or its attachments.

    An upload has no folders, so the attachment `cards.csv` also serves for `data/cards.csv`,
    unless another of the paths ends in the same name.
    """
    if not isinstance(parent, Content):
        return tuple(os.path.join(os.path.dirname(parent), path) for path in paths)
    base_names = [path.replace("\\", "/").rpartition("/")[2] for path in paths]
    files = []
    for path, base_name in zip(paths, base_names, strict=True):
        found = [each for each in parent.attachments if each.name == path]
        if not found and base_names.count(base_name) == 1:
            found = [each for each in parent.attachments if each.name == base_name]
        if len(found) > 1:
            raise InputError(f"{parent.name} has several attachments {found[0].name!r}. Keep one.")
        files.append(found[0] if found else MissingContent(b"", path))
    return tuple(files)
