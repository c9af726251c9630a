"""Finds the table in a spreadsheet's rows, and reads those rows from CSV or TSV text.

People put titles above a table, totals below it and blank rows within. The header is the widest
early row that has the wanted headings, and the separator is the one that makes it widest.
`spreadsheet_of` then keeps the rows of cards, and `workbooks` uses it for xlsx too.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from genfunc.errors import InputError, LimitError, note, raise_together, warn
from genfunc.files.pools.cells import Spreadsheet
from genfunc.text import attribute_name
from genfunc.values import MAX_ERRORS, shown

SheetRows = list[list[str]]
WantedHeadings = Sequence[Sequence[str]]
"""A header has a heading from each of these groups. Earlier ones in a group are preferred."""

MAX_COLUMNS = 2000
MAX_CELLS = 50 * 10**6
_HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"
_RULER = re.compile(r":?---[-: ]*|```")
"""The lines that Markdown puts around a table and under its header."""
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"


class HeaderRow(NamedTuple):
    """Where a table's header stands, counting from 0, and how many headings it has."""

    row: int
    width: int


def heading_name(heading: str) -> str:
    """The attribute that a heading gives. The dot of an abbreviation, as in `Max.`, is dropped."""
    return attribute_name(heading[:300]).strip(".")


def find_header(rows: Iterable[Sequence[str]], wanted: WantedHeadings) -> HeaderRow | None:
    """The widest of the first rows that has the wanted headings, if any has them."""
    found = []
    for index, row in enumerate(islice(rows, _HEADER_WITHIN)):
        names = {heading_name(cell) for cell in row[:MAX_COLUMNS] if cell}
        if all(names.intersection(group) for group in wanted):
            rank = min(place for place, name in enumerate(wanted[0]) if name in names)
            found.append((-len(names), rank, index))
    return HeaderRow(row=min(found)[2], width=-min(found)[0]) if found else None


def no_header(label: str, first: str, wanted: WantedHeadings) -> InputError:
    """The error for a table whose header was not found."""
    if not first:
        return InputError(f"{label} is empty.")
    needed = " and ".join(f"a column headed `{group[0]}`" for group in wanted)
    return InputError(
        f"{label} needs a header row with {needed}, but it starts with {shown(first)}. "
        "Add that row, or rename the column."
    )


def read_delimited(text: str, label: str, wanted: WantedHeadings) -> Spreadsheet | None:
    """The table in CSV or TSV text, or None if no row is a header."""
    hint = re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE)
    separators = _SEPARATORS
    if hint and hint[1] != '"':
        text, separators = text[hint.end() - 1 :], hint[1] + _SEPARATORS
    start = text[: 1 << 17]
    found = {each: find_header(lenient_rows(start, each), wanted) for each in separators}
    headers = {each: header for each, header in found.items() if header}
    if not headers:
        return None
    separator, header = max(headers.items(), key=lambda pair: pair[1].width)
    if header.width == 1 and separator == ",":
        separator = _separator_of_one_column(text)
    return spreadsheet_of(_rows(text, separator, label), header.row, label, separator)


def _separator_of_one_column(text: str) -> str:
    """A one-column file shows no separator. Bare commas, as in `Vell, Mayor`, suggest `;`."""
    rows = [row for row in lenient_rows(text, ",") if any(row)][1:]
    split = [row[-1].strip() for row in rows if len(row) > 1]
    return ";" if split and all(cell[:1].isalpha() for cell in split) else ","


def lenient_rows(text: str, separator: str) -> Iterable[list[str]]:
    """Rows for finding a header in, as far as they can be read."""
    try:
        yield from csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    except csv.Error:
        return


def _rows(text: str, separator: str, label: str) -> SheetRows:
    """Every row. A quote that is left open would swallow rows, so quoting must be sound."""
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise too_many_cells(label)
    for is_retry in (False, True):
        rows: SheetRows = []
        lines = io.StringIO(text) if len(text) < 1 << 20 else _lines(text)
        try:
            rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            return rows
        except csv.Error as error:
            problem = str(error)
        if not is_retry:  # Spaces after a closing quote are harmless, so try without them.
            text = re.sub(f'"[ \xa0]+(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    if "field limit" in problem:
        raise LimitError(
            f"{label}, row {len(rows) + 1}: a cell is longer than the limit of "
            f"{csv.field_size_limit():,} characters. Is a quote left open?"
        )
    raise InputError(
        f"{label}, row {len(rows) + 1}: a quote is left open or stands inside a cell. Put such a "
        'cell in quotes and double those within it: """Lucky"" Jo".'
    )


def _lines(text: str) -> Iterable[str]:
    """The lines as `StringIO` gives them, but without its copy at four bytes a character."""
    return map(re.Match.group, re.finditer(r".*\n|.+", text))


def too_many_cells(label: str) -> LimitError:
    """The error for a table that is too large."""
    return LimitError(
        f"{label} is past the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns."
    )


def spreadsheet_of(rows: SheetRows, at: int, label: str, separator: str) -> Spreadsheet:
    """The table whose header is `rows[at]`."""
    header = [cell.strip() for cell in rows[at]]
    while not header[-1]:
        header.pop()
    width = len(header)
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise too_many_cells(label)
    titles = [number for number, row in enumerate(rows[:at], 1) if "".join(row).strip()]
    if titles:
        note(f"{label}: the header is row {at + 1}; the text above it was skipped.")
    lines, body = _body(rows, at, width, label, separator)
    columns = [_stripped(column) for column in zip(*body, strict=True)] or [()] * width
    cells: dict[str, Sequence[str]] = {}
    headings: dict[str, str] = {}
    for number, (heading, column) in enumerate(zip(header, columns, strict=True), 1):
        name = heading_name(heading)
        if not name and any(column):
            warn(f"{label}: column {number} has no heading with a letter in it, so it is not read.")
        elif name in cells and any(column) and list(column) != list(cells[name]):
            raise InputError(
                f"{label}, row {at + 1}: the columns {shown(headings[name])} and {shown(heading)} "
                f"(column {number}) are both the attribute `{name}`. Rename or remove one."
            )
        elif name and name not in cells:
            cells[name], headings[name] = column, heading
    return Spreadsheet(label, cells, headings, lines, separator)


def _stripped(column: Sequence[str]) -> Sequence[str]:
    """The cells without the spaces around them. Equal texts become one object."""
    different = set(column)
    plain = dict(zip(different, map(str.strip, different), strict=True))
    for cell, text in plain.items():
        if not text.isascii():
            plain[cell] = text = text.strip(_INVISIBLE).strip()
        if text[:2] == '="' and text[-1] == '"' and text.count('"') == 2:
            plain[cell] = text[2:-1]  # How exports keep a spreadsheet from retyping a code.
    return list(map(plain.__getitem__, column))


def _body(
    rows: SheetRows, at: int, width: int, label: str, separator: str
) -> tuple[list[int], SheetRows]:
    """The rows of the table, each `width` cells long, and their numbers."""
    lines, body = [], []
    errors: list[InputError] = []
    repeated, short = 0, []
    for number, row in enumerate(islice(rows, at + 1, None), at + 2):
        joined = "".join(row).strip()
        if not joined or (joined[0] in "-:`" and _RULER.fullmatch(joined)):
            continue
        if row == rows[at] and width > 1:
            repeated += 1
            continue
        if len(row) != width:
            if "".join(row[width:]).strip() and len(errors) < MAX_ERRORS:
                errors.append(_too_wide(row, width, f"{label}, row {number}", separator))
            if len(row) < width and separator:
                short.append(number)
            row = row[:width] + [""] * (width - len(row))
        lines.append(number)
        body.append(row)
    raise_together(errors)
    if short:
        more = f", as do {len(short) - 1:,} more" if len(short) > 1 else ""
        warn(
            f"{label}: row {short[0]} ends before the last column{more}. The rest is read as empty."
        )
    if repeated:
        note(f"{label}: the header stands {repeated + 1} times; its repeats were skipped.")
    return lines, body


def _too_wide(row: list[str], width: int, place: str, separator: str) -> InputError:
    number, cell = next((n, c) for n, c in enumerate(row, 1) if n > width and c.strip())
    quote = f"Put a cell that holds {shown(separator)} in quotes, or add" if separator else "Add"
    return InputError(
        f"{place}, column {number}: {shown(cell.strip())} lies past the last heading. "
        f"{quote} a heading."
    )


def check_rows(sheet: Spreadsheet, name: str) -> None:
    """Refuse or point out rows that look like something other than a card. `name` is a column."""
    names = sheet.cells[name]
    others = [column for heading, column in sheet.cells.items() if heading != name]
    for row, text in enumerate(names):
        if "\n" in text and sheet.separator and sheet.separator in text:
            raise InputError(
                f"{sheet.cell_place(row, name)}: this name runs over several rows. "
                "Is a quote left open?"
            )
    if len(others) > 1:
        bare = [row for row, cells in enumerate(zip(*others, strict=True)) if not any(cells)]
        if bare and names[bare[0]] and len(bare) * 2 < sheet.size:
            more = f", as are {len(bare) - 1:,} more such rows" if len(bare) > 1 else ""
            warn(
                f"{sheet.place(bare[0])}: {shown(names[bare[0]])} stands alone in its row and is "
                f"read as a card with no attributes and no cap{more}. Remove it if it is no card."
            )
