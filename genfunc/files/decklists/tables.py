"""Reads a deck in CSV or TSV: a header row, and then a row for each card."""

import re

from genfunc.errors import InputError
from genfunc.files.decklists.account import Account
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.records import CardRecord, has_field, read_records, zone_of_field
from genfunc.files.decklists.words import is_word, letters_only, line_shape

_HEADER_WITHIN = 20


def header_of(text: str) -> list[str]:
    """The cells of a header row near the top: one names the cards, and none is a number."""
    for line in text.lstrip().split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]:
        cells = [cell.strip('" ') for cell in re.split(r"[,;\t|]", line)]
        names = [cell for cell in cells if cell[:1].isalpha() and ":" not in cell]
        is_named = has_field(names, "name") or has_field(names, "id")
        if len(names) > 1 and is_named and not re.match(r'[" ]*[0-9]|#|//', line):
            return names
    return []


def read_table(text: str, account: Account) -> None:
    """Read the rows as a pool's are read, and account for each."""
    from genfunc.files.pools.sheets import heading_name, read_delimited

    header = header_of(text)
    names = [c for c in header if is_word(c, "fields", "name") or is_word(c, "fields", "id")]
    copies = [c for c in header if is_word(c, "fields", "copies") or zone_of_field(c, account)]
    wanted = [tuple(map(heading_name, cells)) for cells in (names, copies)]
    sheet = read_delimited(text, account.origin, wanted) if copies else None
    if sheet is None:
        raise InputError(
            f"{account.origin} is a table with no column of copies. Add one headed `Count`, "
            "or if these are the cards of a game, give the file with --pool."
        )
    records = []
    for row, number in enumerate(sheet.lines):
        fields = {
            letters_only(key): " ".join(cells[row].split()) for key, cells in sheet.cells.items()
        }
        record = CardRecord(DeckLine(number, ""), fields)
        line = DeckLine(number, f"{record.get('name')} {record.get('copies')}".strip())
        is_card = account.glossary.knows(record.get("name"))
        if not is_card and (total := line_shape("total").fullmatch(line.text)):
            account.totals.append((line, int(total[total.lastindex or 0])))
            account.ignored.append(line)
        elif not is_card and is_word(record.get("name"), "summaries"):
            account.refuse(line, "It looks like a summary of the other rows. Remove it.")
        else:
            records.append(record)
    read_records(records, account)
