"""What the text in a spreadsheet's cells means: a number, true or false, a list or just text.

A cell is read together with its column. `1,234` alone could be two numbers, but beside `0,50` its
comma is a decimal mark; `007` is a number among numbers, but a code among text. A cell that stays
ambiguous becomes a `Doubt`, which is an error only if a rule reads it as a number.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from genfunc.errors import warn
from genfunc.files.pools.columns import Columns, PoolColumn, Texts
from genfunc.numerals import split_grouped
from genfunc.values import Doubt, Number, Value, exact, number_text, shown

_TRUTHS = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), True),
    **{"1": True, "0": False},
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), False),
}
_LOOSE_SEPARATORS = (
    (",", ",", any),
    ("/", "/", all),
    (r"\w ?[+&] ?\w", r"(?<=\w) ?[+&] ?(?=\w)", all),
    (r"^[A-Z]( [A-Z])+$", " ", all),
)
"""What marks a list, what divides it, and if any or all of one cell's parts must stand alone."""
_ELEMENT_WORDS = 3
_SHORT = 18
"""Plain digits shorter than this go straight to `int`, the common and quick case."""
_PADDED = re.compile(r"0[0-9]{2}")
_CODE = re.compile(r"0[0-9]{3,}")
"""A zero-padded code such as 01001, which is no number: its column stays text."""
_CURRENCY = (
    r"(?:US|AU|CA|NZ|HK|NT|MX|[ACRS])?\$|[£¥€₩₪₫₴₹₺₽฿￥円元]|zł|Kč|kr\.?|Ft|tix"
    r"|USD|EUR|GBP|JPY|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|CZK|BRL|MXN|CNY|INR"
)
_NUMBER = re.compile(
    rf"(?P<sign>[-+−–]?)\s*(?:(?P<before>{_CURRENCY})\s*(?P<inner>[-−–]?)\s*)?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?)(?P<power>[eE][-+][0-9]{{1,9}})?"
    rf"(?:\s*(?P<after>{_CURRENCY}))?"
)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋＄", "0123456789.,-+$")


class NumberReading(NamedTuple):
    """What a cell is if the decimal mark is a point, and if it is a comma. One may be None."""

    point: Number | None
    comma: Number | None
    currency: str

    @property
    def mark(self) -> str:
        """The decimal mark that the cell proves, if any."""
        return "," if self.point is None else "." if self.comma is None else ""


class Spreadsheet(Columns):
    """Cells of text under headings. `separator` is a CSV's own, or "" for a workbook."""

    def __init__(
        self,
        label: str,
        cells: dict[str, Sequence[str]],
        headings: dict[str, str],
        lines: Sequence[int],
        separator: str,
    ) -> None:
        super().__init__(label, len(lines))
        self.cells, self.headings, self.lines, self.separator = cells, headings, lines, separator

    def names(self) -> Sequence[str]:
        return list(self.cells)

    def place(self, row: int) -> str:
        return f"{self.label}, row {self.lines[row]}"

    def cell_place(self, row: int, name: str) -> str:
        """Where a cell stands, for messages."""
        return f"{self.place(row)}, column {shown(self.headings[name])}"

    def texts(self, name: str) -> Texts | None:
        return [cell or None for cell in self.cells[name]] if name in self.cells else None

    def read(self, name: str) -> PoolColumn | None:
        if name not in self.cells:
            return None
        cells = self.cells[name]
        # Each different text is read once, and messages name the first row that has it.
        rows = dict(zip(reversed(cells), range(self.size - 1, -1, -1), strict=True))
        rows.pop("", None)
        return list(map(self._values_of(name, rows).get, cells))

    def without(self, rows: Sequence[int]) -> "Spreadsheet":
        """The sheet without some of its rows."""
        kept = sorted(set(range(self.size)) - set(rows))
        cells: dict[str, Sequence[str]] = {
            name: [column[row] for row in kept] for name, column in self.cells.items()
        }
        lines = [self.lines[row] for row in kept]
        return Spreadsheet(self.label, cells, self.headings, lines, self.separator)

    def _values_of(self, name: str, rows: dict[str, int]) -> dict[str, Value]:
        """The value of each different text in a column. `rows` has the first row of each."""
        if name == "tags":
            return {text: split_list(text, "[;|,]") for text in rows}
        # A column of only 1 and 0 stays numbers, which the rules also read as true and false.
        if all(text.lower() in _TRUTHS for text in rows) and rows.keys() - {"0", "1"}:
            return {text: _TRUTHS[text.lower()] for text in rows}
        if any(map(_CODE.fullmatch, rows)):
            return {text: text for text in rows}
        lists = {text: split_list(text, "[;|]") for text in rows if ";" in text or "|" in text}
        numbers = self._numbers(name, rows)
        padded = [text for text in numbers if _PADDED.fullmatch(text)]
        # Among text, or beside 7, 007 is a code too.
        if len(numbers) < len(rows) or any((text.lstrip("0") or "0") in rows for text in padded):
            numbers |= {text: text for text in padded}
        plain = {text: text for text in rows if text not in numbers and text not in lists}
        alone = {*rows, *(element for each in lists.values() for element in each)}
        lists |= _loose_lists(plain, alone)
        if joined := _run_together((text for text in plain if text not in lists), alone):
            text, parts = joined
            warn(
                f"{self.cell_place(rows[text], name)}: took {shown(text)} as one value, though the "
                f"column also has its parts alone. For a list, write {shown(';'.join(parts))}."
            )
        return {**plain, **numbers, **lists}

    def _numbers(self, name: str, rows: dict[str, int]) -> dict[str, Value]:
        """The value of each cell that looks like a number, or a `Doubt` if it is ambiguous."""
        plain = {text: int(text) for text in rows if len(text) < _SHORT and text.isdecimal()}
        readings = self._readings(name, [text for text in rows if text not in plain])
        currencies = {each.currency: text for text, each in readings.items() if each.currency}
        mark = None
        numbers: dict[str, Value] = dict(plain)
        for text, each in readings.items():
            if len(currencies) > 1 and each.currency:
                other = next(cell for sign, cell in currencies.items() if sign != each.currency)
                problem = f"and {shown(other)} are in different currencies. Use one."
            elif each.mark or each.point == each.comma:
                numbers[text] = (each.comma if each.point is None else each.point) or 0
                continue
            elif mark := (self._mark(readings) if mark is None else mark):
                numbers[text] = (each.point if mark == "." else each.comma) or 0
                continue
            elif self.separator == "," and "," not in text:
                numbers[text] = each.point or 0
                continue
            else:
                small, large = sorted((each.point or 0, each.comma or 0))
                problem = (
                    f"could be {number_text(large)} or {number_text(small)}. Leave out the "
                    "thousands separator, or add a 0 after the decimals."
                )
            place = self.cell_place(rows[text], name)
            numbers[text] = Doubt((text,), f"{place}: {shown(text)} {problem}")
        return numbers

    def _readings(self, name: str, texts: Sequence[str]) -> dict[str, NumberReading]:
        what = f"{self.label}: a number in the column {shown(self.headings[name])}"
        return {text: reading for text in texts if (reading := read_number(text, what))}

    def _mark(self, readings: dict[str, NumberReading]) -> str:
        """The decimal mark that the column's other cells prove, or else the file's; "" if none."""
        marks = {each.mark for each in readings.values()} - {""} or self._file_marks
        return next(iter(marks)) if len(marks) == 1 and self.separator else ""

    @cached_property
    def _file_marks(self) -> set[str]:
        """The marks of the columns that hold only numbers, if they fit the file's separator.

        `1.5` in a file with semicolons may be a version, and `1,2` in one with commas a list.
        """
        marks = set()
        for name, cells in self.cells.items():
            texts = list(set(cells) - {""})
            if name != "tags" and len(readings := self._readings(name, texts)) == len(texts):
                marks |= {each.mark for each in readings.values()} - {""}
        unexpected = {";": ".", ",": ","}.get(self.separator)
        return set() if marks == {unexpected} else marks


def _loose_lists(texts: Iterable[str], alone: set[str]) -> dict[str, tuple[str, ...]]:
    """The cells that are lists such as `W, U` or `W/U`, if the values that stand alone show it.

    Commas also occur in prose, whose clauses are longer, and slashes in `n/a` and `2/2`.

    >>> _loose_lists(["W, U", "U/W", "n/a", "Draw a card, then discard two of them"], {"W", "U"})
    {'W, U': ('W', 'U'), 'U/W': ('U', 'W')}
    """
    separators: dict[str, list[str]] = {}
    for mark, separator, enough in _LOOSE_SEPARATORS:
        split = {text: split_list(text, separator) for text in texts if re.search(mark, text)}
        split = {
            text: parts
            for text, parts in split.items()
            if parts and all(map(_is_element, parts)) and text.lower() != "n/a"
        }
        if any(enough(part in alone for part in parts) for parts in split.values()):
            for text in split:
                separators.setdefault(text, []).append(separator)
    return {text: split_list(text, "|".join(own)) for text, own in separators.items()}


def _run_together(texts: Iterable[str], alone: set[str]) -> tuple[str, Sequence[str]] | None:
    """A cell such as `WU` or `Fire Water` and its parts, if most such are made of other cells.

    It stays one value, since `UR` and `Artifact Creature` look just the same.
    """
    split = {
        text: text.split() if " " in text else list(text)
        for text in texts
        if " " in text or (text.isupper() and len(set(text)) == len(text) > 1)
    }
    made = [(text, parts) for text, parts in split.items() if alone.issuperset(parts)]
    return made[0] if made and 2 * len(made) >= len(split) else None


def _is_element(text: str) -> bool:
    """Whether text is a word or a short phrase: no number, and no part of a sentence."""
    return text.count(" ") < _ELEMENT_WORDS and not text.isdecimal() and not text.endswith(".")


def split_list(text: str, separators: str) -> tuple[str, ...]:
    """The elements of a cell that holds a list."""
    return tuple(filter(None, map(str.strip, re.split(separators, text))))


def read_number(text: str, what: str) -> NumberReading | None:
    """The readings of a number in any locale, as `1,50 €` or `($3.25)`; None if it is no number.

    >>> read_number("1,250 €", "a price")
    NumberReading(point=1250, comma=Fraction(5, 4), currency='€')
    """
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    in_parentheses = text[:1] == "(" and text[-1:] == ")"
    match = _NUMBER.fullmatch(text[1:-1].strip() if in_parentheses else text)
    if match is None:
        return None
    digits, currency = match["digits"], match["before"] or match["after"] or ""
    sign = match["sign"] + (match["inner"] or "")
    if len(sign) > 1 or (match["before"] and match["after"]):
        return None
    if in_parentheses and (sign or (digits.isdigit() and not currency)):
        return None
    sign = "-" if in_parentheses or sign not in ("", "+") else ""
    point, comma = (_value(sign, digits, mark, match["power"] or "", what) for mark in ".,")
    return None if point is None and comma is None else NumberReading(point, comma, currency)


def _value(sign: str, digits: str, mark: str, power: str, what: str) -> Number | None:
    parts = split_grouped(digits, mark, lenient=True)
    if parts is None:
        return None
    whole, decimals = parts
    if power and whole != digits.partition(mark)[0]:
        return None  # Scientific notation has no thousands separators.
    return exact(Decimal(f"{sign}{whole or 0}.{decimals or 0}{power}"), what)
