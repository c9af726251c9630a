"""Numbers in text, read exactly. Every part of genfunc that reads one does it here.

Each caller decides which spellings it allows: a rule has no thousands separators, a spreadsheet
has currencies, and a worksheet has `2.8 billion`. What they share is turning the digits into a
number, and telling thousands separators from the decimal mark.
"""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache
from numbers import Integral

from genfunc import values
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import from_text
from genfunc.values import Number

_MAX_POWER = 10**6
"""The most digits in a number that is written as a power."""


def decimal_number(text: str) -> Number:
    """The value of digits of any length, with an optional sign, underscores and decimal point.

    >>> decimal_number("1_000"), decimal_number("-.25")
    (1000, Fraction(-1, 4))
    """
    whole, _, decimals = text.replace("_", "").partition(".")
    digits = from_text(whole + decimals)
    return values.whole(Fraction(digits, 10 ** len(decimals))) if decimals else digits


def typed_number(text: str, what: str) -> Number | None:
    """The number in an option's text, or None. Commas are not read, since they separate values.

    >>> [typed_number(text, "--set") for text in ("1e3", "1/3", "1,000")]
    [1000, Fraction(1, 3), None]
    """
    text = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][-+]?\d{1,9})?", text):
        return values.exact(Decimal(text), what)
    if re.fullmatch(r"[-+]?[0-9]{1,500}/[1-9][0-9]{0,500}", text):
        return values.exact(Fraction(text), what)
    return None


def whole_number(given: object, option: str) -> int:
    """A number from 0 up, of any length. As text it may have separators, or be `10^100`.

    >>> whole_number("1,000", "-n"), whole_number("2^10", "--start")
    (1000, 1024)
    """
    if isinstance(given, Integral) and not isinstance(given, bool) and int(given) >= 0:
        return int(given)
    if isinstance(given, str):
        text = given.strip().replace(",", "").replace("_", "").replace("**", "^")
        parts = text.split("^")
        if len(parts) <= 2 and all(part.isascii() and part.isdigit() for part in parts):
            base, power = from_text(parts[0]), from_text(parts[1]) if parts[1:] else 1
            if parts[1:] and len(parts[0]) * power > 2 * _MAX_POWER:
                raise LimitError(f"{option} has more than the limit of {_MAX_POWER:,} digits.")
            return int(base**power)
    raise InputError(f"{option} takes a whole number from 0 up, not {values.shown(given)}.")


def split_grouped(digits: str, mark: str, *, lenient: bool = False) -> tuple[str, str] | None:
    """The digits before and after the decimal `mark`; None if they are not grouped as thousands.

    Whichever of `.` and `,` is not the mark separates groups of three, or India's `12,34,567`.
    `lenient` is for spreadsheets, where a space or an apostrophe may separate too, and any
    separator may make groups of two.

    >>> split_grouped("1,234", "."), split_grouped("1,234", ","), split_grouped("1,23", ".")
    (('1234', ''), ('1', '234'), None)
    """
    match = _grouped(mark, lenient).fullmatch(digits)
    if match is None:
        return None
    whole = match[1] if match[1].isdigit() else re.sub(r"\D", "", match[1])
    return whole, match[2] or ""


@cache
def _grouped(mark: str, lenient: bool) -> re.Pattern[str]:
    separator = "," if mark == "." else r"\."
    if lenient:
        separator = rf"[{separator}'’\s]"
    leading = rf"[1-9][0-9]{{0,2}}(?:{separator}[0-9]{{3}})*"
    if lenient or mark == ".":
        leading += rf"|[1-9][0-9]{{0,{2 if lenient else 1}}}(?:{separator}[0-9]{{2}})+"
    return re.compile(rf"([0-9]*|(?:{leading}){separator}[0-9]{{3}})(?:[{mark}]([0-9]+))?")
