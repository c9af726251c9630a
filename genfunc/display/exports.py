"""Results for programs: JSON and CSV, with every digit.

Counts and chances go into JSON as text, such as `"575"` and `"323/783"`, because many readers
would round a long number. A table's keys stay numbers.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from genfunc.display.escaping import spreadsheet_text
from genfunc.display.numbers import exact, exponent, fixed, scientific
from genfunc.display.rows import Cell, Row, TableData
from genfunc.errors import InputError
from genfunc.kernels.digits import fraction_text
from genfunc.values import Number

_DIGITS = 15
"""As many as a spreadsheet keeps."""


def cell_text(cell: Cell) -> str | None:
    """A result as JSON and CSV hold it: `575`, `323/783` or `infinite`."""
    if cell is None or isinstance(cell, str):
        return cell
    return "infinite" if isinstance(cell, float) else fraction_text(cell)


def table_data(table: TableData) -> dict[str, object]:
    """The table as the object that `--json` prints."""

    def entry(row: Row) -> dict[str, object]:
        key = [*row.key, *[None] * (len(table.columns) - len(row.key))]
        if row.error is not None:
            return {"key": key, "error": str(row.error)}
        cells = {m.name: cell_text(v) for m, v in zip(table.measures, row.values, strict=True)}
        return {"key": key, **cells, **({"note": row.note} if row.note else {})}

    summary = {name: cell_text(cell) for name, cell in table.summary.items()}
    return {**summary, "columns": list(table.columns), "rows": list(map(entry, table.rows))}


def json_text(data: object) -> str:
    """JSON in ASCII, with a line for each field and for each object in a field's list.

    The `json` module would round a decimal through a float, and refuse a long integer.
    """
    import json

    def flat(value: object) -> str:
        if isinstance(value, Mapping):
            pairs = (f"{json.dumps(str(name))}: {flat(each)}" for name, each in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(flat, value)) + "]"
        if isinstance(value, int | Fraction):
            text = exact(value)
            return json.dumps(text) if "/" in text else text
        return json.dumps(value)

    def spread(value: object) -> str:
        if isinstance(value, list | tuple) and any(isinstance(each, Mapping) for each in value):
            return "[\n    " + ",\n    ".join(map(flat, value)) + "\n  ]"
        return flat(value)

    if not isinstance(data, Mapping):
        return flat(data)
    fields = (f"  {json.dumps(name)}: {spread(value)}" for name, value in data.items())
    return "{\n" + ",\n".join(fields) + "\n}"


def as_csv(table: TableData) -> str:
    """The key, the exact results, a decimal for each fraction, then any notes and errors."""
    import csv
    import io

    fractions = [i for i, measure in enumerate(table.measures) if measure.kind != "count"]
    remarks = _remarks(table)
    names = [measure.name for measure in table.measures]
    heading = [*table.columns, *names, *(f"{names[i]}_decimal" for i in fractions), *remarks]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, heading))
    for number, row in enumerate(table.rows):
        key = [*map(_key_cell, row.key), *[""] * (len(table.columns) - len(row.key))]
        values = row.values or (None,) * len(names)
        results = [spreadsheet_text(v) if isinstance(v, str) else cell_text(v) for v in values]
        decimals = [_decimal(values[i]) for i in fractions]
        texts = [spreadsheet_text(column[number]) for column in remarks.values()]
        writer.writerow([*key, *results, *decimals, *texts])
    return out.getvalue()


def named_columns(table: TableData) -> list[tuple[str, list[object]]]:
    """The table by columns: the key's parts, the measures, and any notes and errors.

    A cell that a failed row lacks is None.
    """
    names = [*table.columns, *(measure.name for measure in table.measures)]
    lines = [(*row.key, *row.values) for row in table.rows]
    columns: list[tuple[str, list[object]]] = [
        (name, [line[place] if place < len(line) else None for line in lines])
        for place, name in enumerate(names)
    ]
    return columns + [(name, [*texts]) for name, texts in _remarks(table).items()]


def as_data_frame(table: TableData) -> Any:
    """A pandas `DataFrame`. Only keys get a type of pandas' own, since its integers overflow."""
    try:
        import pandas as pd
    except ModuleNotFoundError:
        raise InputError("to_pandas needs pandas: pip install pandas") from None
    columns = [
        pd.Series(cells, name=name, dtype=None if place < len(table.columns) else object)
        for place, (name, cells) in enumerate(named_columns(table))
    ]
    return pd.concat(columns, axis="columns")


def _remarks(table: TableData) -> dict[str, list[str]]:
    """The columns of notes and of errors, if some row has one."""
    remarks = {
        "note": [row.note for row in table.rows],
        "error": [" ".join(str(row.error or "").split()) for row in table.rows],
    }
    return {name: texts for name, texts in remarks.items() if any(texts)}


def _key_cell(part: Number | str) -> str:
    return spreadsheet_text(part) if isinstance(part, str) else exact(part)


def _decimal(cell: Cell) -> str:
    if not isinstance(cell, int | Fraction):
        return ""
    power = exponent(cell) if cell else 0
    if not -5 <= power < _DIGITS - 1:
        return scientific(cell, _DIGITS, "e")
    return fixed(cell, _DIGITS - 1 - power, separators=False).rstrip("0").rstrip(".")
