"""Numbers as spreadsheets write them in any locale: `1,50 €`, `$1,200.00`, `(3.25)`, `1'000`."""

import re
from decimal import Decimal
from typing import NamedTuple

from genfunc.numerals import split_grouped
from genfunc.values import Number, exact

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


class Reading(NamedTuple):
    """What a cell is if the decimal mark is a point, and if it is a comma. One may be None."""

    point: Number | None
    comma: Number | None
    currency: str

    @property
    def mark(self) -> str:
        """The decimal mark that the cell proves, if any."""
        return "," if self.point is None else "." if self.comma is None else ""


def read_number(text: str, what: str) -> Reading | None:
    """The readings of a cell, or None if it is no number."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    owed = text[:1] == "(" and text[-1:] == ")"
    match = _NUMBER.fullmatch(text[1:-1].strip() if owed else text)
    if match is None:
        return None
    digits, currency = match["digits"], match["before"] or match["after"] or ""
    sign = match["sign"] + (match["inner"] or "")
    if len(sign) > 1 or (match["before"] and match["after"]):
        return None
    if owed and (sign or (digits.isdigit() and not currency)):
        return None
    sign = "-" if owed or sign not in ("", "+") else ""
    point, comma = (_value(sign, digits, mark, match["power"] or "", what) for mark in ".,")
    return None if point is None and comma is None else Reading(point, comma, currency)


def _value(sign: str, digits: str, mark: str, power: str, what: str) -> Number | None:
    parts = split_grouped(digits, mark, lenient=True)
    if parts is None:
        return None
    whole, decimals = parts
    if power and whole != digits.partition(mark)[0]:
        return None  # Scientific notation has no thousands separators.
    return exact(Decimal(f"{sign}{whole or 0}.{decimals or 0}{power}"), what)
