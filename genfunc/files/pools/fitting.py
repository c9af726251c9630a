"""Reads each `--pool` as one table, fitted to a format by its `[database]`.

The files of a folder or an archive are put end to end. `aliases` then renames columns, `derive`
changes cells and adds rows, and `tables` adds the columns of side tables. `kept_rows` says which
rows `skip` and `keep` leave.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from genfunc.content import Content, InputFile
from genfunc.errors import InputError, note
from genfunc.files.pools.cells import Spreadsheet
from genfunc.files.pools.columns import Aliased, Columns, Linked, Stacked
from genfunc.files.pools.deriving import derived
from genfunc.files.pools.detect import first_line, is_json, read_workbook_or_text
from genfunc.files.pools.sheets import WantedHeadings, check_rows, no_header, read_delimited
from genfunc.files.pools.sources import PoolSource, is_file, only_file
from genfunc.files.pools.summaries import without_summaries
from genfunc.model import Database
from genfunc.text import counted, normalize
from genfunc.values import spellings

NAME_COLUMNS = ("name", "card_name", "cardname", "card", "title")


class PoolTable(NamedTuple):
    """The rows of one file, or of all the files in a folder."""

    columns: Columns
    entries: Sequence[object]
    """For each row, its entry in the file. Rows of one entry are faces, not printings."""
    headings: Sequence[str]


def read_tables(paths: Sequence[InputFile], key: str, database: Database) -> list[PoolTable]:
    """A table for each path. A path that is one of the side tables serves as that."""
    given = {
        link: path
        for link, name in database.tables.items()
        for path in paths
        if is_file(path, name)
    }
    paths = [path for path in paths if path not in given.values()] or paths
    return [_fitted(PoolSource(path, database), key, given) for path in paths]


def _fitted(source: PoolSource, key: str, side_tables: dict[str, InputFile]) -> PoolTable:
    database = source.database
    parts = [part for file in source.files() if (part := _cards_of(file, key, database))]
    if not parts:
        raise InputError(f"{source.label} holds no cards.")
    columns = parts[0].columns
    if len(parts) > 1:
        columns = Stacked([part.columns for part in parts])
        columns.label = source.label
    columns = derived(columns, database.derive)
    for link, name in database.tables.items():
        if file := side_tables.get(link) or source.side_table(name):
            side = _table_of(only_file(file), [[link.rpartition(".")[2]]])
            columns = Linked(columns, link, side.columns)
    entries: list[object] = [(n, entry) for n, part in enumerate(parts) for entry in part.entries]
    entries += range(len(entries), columns.size)  # The rows that `derive` added.
    return PoolTable(columns, entries, [name for part in parts for name in part.headings])


def _table_of(file: Content, wanted: WantedHeadings) -> PoolTable:
    content = read_workbook_or_text(file, wanted)
    if isinstance(content, str) and is_json(content):
        from genfunc.files.pools.json_cards import cards_in, parse_json

        records = cards_in(parse_json(content, file.name), file.name)
        return PoolTable(records, records.numbers, records.top_names())
    sheet = read_delimited(content, file.name, wanted) if isinstance(content, str) else content
    if sheet is None:
        raise no_header(file.name, first_line(str(content)), wanted)
    return PoolTable(sheet, range(sheet.size), list(sheet.cells))


def _cards_of(file: Content, key: str, database: Database) -> PoolTable | None:
    """One file's cards, under the format's names for the columns. None if it has no rows."""
    names = (*database.aliases.get("name", ()), *NAME_COLUMNS)
    wanted = [("name", *names) if key == "name" else (key, *database.aliases.get(key, ()), *names)]
    columns, entries, headings = _table_of(file, wanted)
    if not columns.size:
        return None
    name = next((each for each in names if each in headings), None)
    if isinstance(columns, Spreadsheet) and name:
        columns = without_summaries(columns, name)
        check_rows(columns, name)
    aliases = dict(database.aliases)
    if name and name not in ("name", *aliases.get("name", ())):
        note(f"{file.name} has no column `name`, so the names are taken from `{name}`.")
        aliases["name"] = (name,)
    columns = Aliased(columns, aliases) if aliases else columns
    return PoolTable(columns, entries[: columns.size], headings)


def kept_rows(columns: Columns, database: Database) -> Sequence[int]:
    """The rows that the format's `skip` and `keep` leave."""
    rows: Sequence[int] = range(columns.size)
    for skipping, tests in ((True, database.skip), (False, database.keep)):
        for name, listed in tests.items():
            column = columns.column(name)
            if column is None:
                continue
            texts = [text for value in listed for text in spellings(value)]
            phrases = "|".join(re.escape(normalize(text)) for text in texts) or "(?!)"
            if any(value is True for value in listed):
                phrases += "|^1$"  # A spreadsheet's true.
            has = re.compile(rf"(?<!\w)(?:{phrases})(?!\w)").search
            hit = {
                cell: cell is not None and any(map(has, map(normalize, spellings(cell))))
                for cell in set(column)
            }
            left = [row for row in rows if hit[column[row]] != skipping]
            if len(left) < len(rows):
                note(
                    f"{columns.label}: left out {counted(len(rows) - len(left), 'row')} whose "
                    f"`{name}` is {'' if skipping else 'not '}{' or '.join(texts)}."
                )
            rows = left
    return rows
