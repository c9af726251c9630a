"""Reads the table of cards in an xlsx workbook.

The archive is first checked for zip bombs and XML entities. openpyxl then reads the cells, which
are turned into text so that `sheets` and `cells` treat them exactly as they treat CSV.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from genfunc import progress
from genfunc.errors import GenfuncError, InputError, LimitError, warn
from genfunc.files.pools import sheets
from genfunc.files.pools.cells import Spreadsheet
from genfunc.files.pools.sheets import SheetRows, WantedHeadings
from genfunc.limits import show_bytes
from genfunc.values import shown

MAX_UNZIPPED = 250 * 10**6
_MAX_ROWS = 1 << 20
"""Excel's own limit."""


def read_workbook(data: bytes, label: str, wanted: WantedHeadings) -> Spreadsheet:
    """The table on the first visible sheet that has one."""
    try:
        with warnings.catch_warnings(), zipfile.ZipFile(io.BytesIO(data)) as archive:
            warnings.filterwarnings("ignore", module="openpyxl")
            _check_archive(archive, label)
            return _first_table(data, archive, label, wanted)
    except GenfuncError:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise almost anything.
        if "Forbidden" in repr(error) + repr(error.__cause__):
            raise _entities(label) from None
        raise InputError(
            f"{label} is not a sound xlsx workbook ({shown(str(error))}). Save it again, or as CSV."
        ) from None


def _entities(label: str) -> LimitError:
    return LimitError(
        f"{label} declares XML entities, which can expand without limit. No spreadsheet program "
        "writes them: open the workbook in one and save it again."
    )


def _check_archive(archive: zipfile.ZipFile, label: str) -> None:
    """`zipfile` never unpacks more than a member declares, so the declared sizes can be trusted."""
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNZIPPED:
        raise LimitError(
            f"{label} unzips to {show_bytes(size)}, past the limit of {show_bytes(MAX_UNZIPPED)}. "
            "Save the sheet of cards as CSV."
        )
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise InputError(
            f"{label} is an office document but no xlsx workbook. Save it as xlsx or CSV."
        )
    for member in archive.infolist():
        if member.filename.endswith((".xml", ".rels")):
            with archive.open(member) as file:
                if b"<!ENTITY" in file.read(1 << 16):
                    raise _entities(label)


def _open(data: bytes, *, results: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)


def _first_table(
    data: bytes, archive: zipfile.ZipFile, label: str, wanted: WantedHeadings
) -> Spreadsheet:
    book = _open(data, results=False)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    headers = [sheets.find_header(map(_texts, _cells(sheet, label)), wanted) for sheet in visible]
    tables = [(sheet, header) for sheet, header in zip(visible, headers, strict=True) if header]
    if not tables:
        cells = (text for sheet in visible for row in _cells(sheet, label) for text in _texts(row))
        raise sheets.no_header(label, next(filter(None, cells), ""), wanted)
    # A cover sheet may say "Name" too, but it has fewer headings than half of the table's.
    widest = max(header.width for _, header in tables)
    sheet, at = next((sheet, header.row) for sheet, header in tables if header.width * 2 > widest)
    if others := [shown(other.title) for other, _ in tables if other is not sheet]:
        warn(
            f"{label}: only the sheet {shown(sheet.title)} was read, not {', '.join(others)}. "
            "To read several, save each as a file of its own and join them."
        )
    label = f"{label}, sheet {shown(sheet.title)}" if len(visible) > 1 else label
    rows = _rows(sheet, data, label)
    _fill_merged(rows, at, archive.read(sheet._worksheet_path))
    return sheets.spreadsheet_of(rows, at, label, "")


def _cells(sheet: Any, label: str) -> Iterator[Any]:
    """A sheet's rows. Its declared size is often wrong, so that serves only to show progress."""
    declared, total = sheet.max_row or 0, 0
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows()):
        total += len(row)
        if total > sheets.MAX_CELLS or number > _MAX_ROWS:
            raise sheets.too_many_cells(label)
        if not number % 4096:
            progress.report(number, declared)
        yield row


def _rows(sheet: Any, data: bytes, label: str) -> SheetRows:
    """The cells as text. A formula gives its saved result, or stays text if it has none."""
    rows, formulas = [], {}
    for number, row in enumerate(_cells(sheet, label)):
        rows.append(_texts(row))
        if columns := [column for column, cell in enumerate(row) if cell.data_type == "f"]:
            formulas[number] = columns
    if not formulas:
        return rows
    unsaved = []
    for number, row in enumerate(_cells(_open(data, results=True)[sheet.title], label)):
        for column in formulas.get(number, ()):
            if row[column].value is None and row[column].data_type == "n":
                unsaved.append((number, column))
            else:
                rows[number][column] = _text(row[column].value)
    if unsaved:
        number, column = unsaved[0]
        warn(
            f"{label}, row {number + 1}, column {column + 1}: the formula "
            f"{shown(rows[number][column])} has no saved result, so it is read as text "
            f"({len(unsaved):,} in all). For results, save the workbook from a spreadsheet program."
        )
    return rows


def _texts(row: Any) -> list[str]:
    texts = [_text(cell.value) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(value: object) -> str:
    """A cell as text that can be read in one way only."""
    if isinstance(value, float):
        # Spreadsheets show 15 digits. 1.234 is written 1.2340, lest it be read as 1,234.
        digits = format(Decimal(f"{value:.15g}"), "f")
        return f"{digits}0" if len(digits.partition(".")[2]) == 3 else digits
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(getattr(value, "text", value))


def _fill_merged(rows: SheetRows, header: int, xml: bytes) -> None:
    """Copy each cell that is merged down over several cards into the rows of all of them."""
    from openpyxl.utils import range_boundaries

    budget = sheets.MAX_CELLS
    for reference in re.findall(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, _, bottom = range_boundaries(reference.decode())
        if header + 1 < top <= len(rows) and left <= min(len(rows[top - 1]), len(rows[header])):
            budget -= min(bottom, len(rows)) - top
            if budget < 0:
                raise ValueError("merged cells overlap")
            for row in filter(None, rows[top:bottom]):
                row += [""] * (left - len(row))
                row[left - 1] = rows[top - 1][left - 1]
