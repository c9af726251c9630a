"""Finding the rows of CSV in a text, and marking the edges of their cells as in a Markdown table.

Prose has commas too, so rows are known by their company: several lines together, each with the
same separator, of which at least three have a cell that is only a number.
"""

import re
from itertools import groupby

from genfunc.expressions.notation import CELL
from genfunc.expressions.traced import TracedText

_LEAST_ROWS = 3
_NUMBER = re.compile(r'[ "]*[-+]?[$€£¥]? ?[\d.,][\d.,\u202f ]*[%€]?[ "]*')
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def with_cell_marks(text: TracedText) -> TracedText:
    """The text with a `CELL` mark between the cells of its CSV rows, and no other tab."""
    # Excel's hint at the separator is no equation.
    text = text.sub(r'\A"?sep=."?', "")
    lines = text.text.split("\n")
    separators: dict[int, str] = {}
    for separator in "\t;,":
        separators = dict.fromkeys(_rows(lines, separator), separator) | separators
    numbers = iter(range(len(lines)))
    if separators:
        text = text.map_lines(lambda line: _marked(line, separators.get(next(numbers))))
    return text.sub("\t", "  ")


def _rows(lines: list[str], separator: str) -> list[int]:
    """The numbers of the lines that are rows with this separator."""
    filled = [(number, line) for number, line in enumerate(lines) if line.strip()]
    found = []
    for has_separator, group in groupby(filled, lambda each: _may_be_row(each[1], separator)):
        block = list(group) if has_separator else []
        numeric = [
            line for _, line in block if any(map(_NUMBER.fullmatch, _cells(line, separator)))
        ]
        # A column of `Orcs 11,500` is no CSV.
        is_parted = sum(separator in _THOUSANDS.sub("", line) for line in numeric) > 1
        if len(numeric) >= _LEAST_ROWS and is_parted:
            found += [number for number, _ in block]
    return found


def _may_be_row(line: str, separator: str) -> bool:
    return separator in line.lstrip("\t") + line[:1] and "=" not in line and "|" not in line


def _pattern(separator: str) -> str:
    """Matches a quoted cell, whose text is the group, or else a separator."""
    return rf'(?<![^{separator}]) *"((?:[^"]|"")*)"|{separator}'


def _cells(line: str, separator: str) -> list[str]:
    return re.sub(_pattern(separator), _cell_or_mark, line).split(CELL)


def _cell_or_mark(match: re.Match[str]) -> str:
    return CELL if match[1] is None else match[1]


def _marked(line: TracedText, separator: str | None) -> TracedText:
    if separator is None:
        return line
    return line.sub(_pattern(separator), _cell_or_mark).sub("^", CELL)
