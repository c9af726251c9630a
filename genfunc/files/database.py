"""Checks the entries of a format file's `[database]` table, which fits it to a published pool."""

from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from genfunc import values
from genfunc.errors import InputError
from genfunc.model import DeriveStep
from genfunc.text import attribute_name
from genfunc.values import Value, shown, spellings


def database_entry(key: str, given: object) -> Any:
    """The value of one field of `Database`."""
    what = f"`database.{key}`"
    if key == "source":
        return values.text(given, what)
    if key == "folder":
        return _inner_path(given, what)
    if key == "partial":
        return values.truth(given, what)
    if key in ("optional", "same"):
        return _columns(given, what)
    if key == "derive":
        steps = enumerate(values.listed(given, what), 1)
        return tuple(_step(step, f"step {number} of {what}") for number, step in steps)
    entries = values.table(given, what).items()
    if key == "synonyms":
        return {word: values.word(meant, f"Each value of {what}") for word, meant in entries}
    if key == "tables":
        return {_link(name, what): _inner_path(file, what) for name, file in entries}
    if key == "aliases":
        return {attribute_name(name): _columns(_several(each), what) for name, each in entries}
    return {attribute_name(name): _values(each, what) for name, each in entries}


def _several(given: object) -> list[object]:
    return given if isinstance(given, list) else [given]


def _columns(given: object, what: str) -> tuple[str, ...]:
    return tuple(map(_column, values.words(given, what)))


def _column(name: str) -> str:
    """A column's name. It keeps the `=` of `parts.kind=result.name`, which picks from a list."""
    return "=".join(map(attribute_name, name.split("=")))


def _values(given: object, what: str) -> tuple[Value, ...]:
    return tuple(values.attribute_value(each, what) for each in _several(given))


def _inner_path(given: object, what: str) -> str:
    """A path that cannot lead out of the folder that it starts in."""
    path = PureWindowsPath(values.word(given, what))
    if path.anchor or ".." in path.parts:
        raise InputError(f"{what} takes a path within the database, not {shown(given)}.")
    return str(PurePosixPath(*path.parts))


def _link(name: str, what: str) -> str:
    prefix, _, column = attribute_name(name).rpartition(".")
    if not prefix or not column:
        raise InputError(
            f"{what}: {shown(name)} must be a dotted name in quotes, as in "
            '{ "set.id" = "sets.json" }, where the table has the column `id`.'
        )
    return f"{prefix}.{column}"


def _step(given: object, what: str) -> DeriveStep:
    from genfunc.files.pools.deriving import BLANK

    keys = values.table(given, what)
    if "when" not in keys or len(keys) < 2 or keys.keys() - set(DeriveStep._fields):
        raise InputError(f"{what} takes `when`, with `set` or `add` or both, and nothing else.")
    when = {
        _column(name): values.words(_several(patterns), f"`when` of {what}")
        for name, patterns in values.table(keys["when"], f"`when` of {what}").items()
    }
    cells = _cells(keys.get("set", {}), f"`set` of {what}")
    for word in BLANK.findall(
        " ".join(text for cell in cells.values() for text in spellings(cell))
    ):
        if not word or not any(all(f"{{{word}}}" in p for p in each) for each in when.values()):
            raise InputError(f"{what} sets `{{{word}}}`, which its `when` does not always catch.")
    added = values.listed(keys.get("add", ()), f"`add` of {what}")
    return DeriveStep(when, cells, tuple(_cells(card, f"Each `add` of {what}") for card in added))


def _cells(given: object, what: str) -> dict[str, Value]:
    entries = values.table(given, what).items()
    return {attribute_name(name): values.attribute_value(each, what) for name, each in entries}
