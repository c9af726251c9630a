"""Numbers as people write them in a derivation: `3,060`, `1.2e5`, `2 million`, `19.3%`, `0.33…`.

`PATTERN` finds one, and `read` gives its exact value and the place value of its last digit, which
says how finely it may have been rounded.

>>> numeral = read(re.fullmatch(PATTERN, "19.3%"))
>>> numeral.value, numeral.step
(Fraction(193, 1000), Fraction(1, 1000))
"""

import re
from fractions import Fraction
from typing import NamedTuple

from genfunc.kernels.digits import from_text
from genfunc.numerals import split_grouped

MAX_DIGITS = 150_000
"""The longest number that is read or computed."""

_SCALES = {
    **{"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "quadrillion": 15},
    **{"quintillion": 18, "sextillion": 21, "septillion": 24, "octillion": 27, "nonillion": 30},
    **{"decillion": 33, "hundred": 2, "bn": 9, "mn": 6, "k": 3, "m": 6, "b": 9},
}
SCALE_WORDS = "|".join(word for word in _SCALES if len(word) > 1)
PATTERN = (
    r"(?P<digits>(?:\d+|(?<![\w.)!%])(?=\.\d))(?:[.,]\d+|[_'’\u202f]\d{3}(?!\d))*)"
    r"(?P<more>(?:\.\.\.|…)(?! ?[\d(]))?"
    r"(?:[eE](?P<exponent>[-+]?\d+))?"
    rf"(?P<scale>(?:\s{{0,3}}(?i:{SCALE_WORDS})\b)+|[kKMB]\b)?"
    r"(?P<percent>[ \u202f]{0,2}(?:%(?![%/*]%?%|%| ?\d)|(?i:per ?cent)\b))?"
)


class Numeral(NamedTuple):
    """What a written number stands for."""

    value: Fraction
    step: Fraction
    """The place value of its last digit."""
    coarse_step: Fraction
    """The place value of its last digit other than 0, which is what counts beside `≈`."""
    whole: bool
    """Written as a plain whole number, so that beside `=` it is exact."""
    figures: int
    percent: bool = False
    cut_short: bool = False
    """Followed by dots: its further digits were left off, not rounded."""
    other: Fraction | None = None
    """Its value if `1.234` is a thousand and more, or if `1,234` is less than two."""
    doubtful: bool = False
    """`2,5` may be a decimal, or two numbers."""
    lettered: bool = False
    """`3K` may be 3,000, or three times a K."""
    scale: int = 1
    """What its `million` or `K` multiplies by."""


def uses_decimal_commas(text: str) -> bool:
    """Whether more of the text's numbers can only be continental than can only be English."""
    continental = r"(?<![\d(,.])(?:0,\d|\d+,\d+ ?%|\d{1,3}(?:\.\d{3}){2})"
    english = r"(?<![\d,.])(?:0\.\d|\d+\.\d+ ?%|\d{1,3}(?:,\d{3}){2})"
    return len(re.findall(continental, text)) > len(re.findall(english, text))


def read(match: re.Match[str], decimal_commas: bool = False) -> Numeral | None:
    """The number that PATTERN matched, or None if it is no number or too long."""
    digits = re.sub("[_'’\u202f]", "", match["digits"])
    if decimal_commas and re.fullmatch(r"\d+,\d+", digits):
        parts = split_grouped(digits, ",")
    else:
        parts = split_grouped(digits, ".") or split_grouped(digits, ",")
    exponent = match["exponent"] or "0"
    if parts is None or not digits.isascii() or not exponent.isascii() or len(exponent) > 7:
        return None
    whole, decimals = parts
    scale = sum(_SCALES[word] for word in (match["scale"] or "").lower().split())
    shift = int(exponent) + scale
    if len(whole) + len(decimals) + abs(shift) > MAX_DIGITS:
        return None
    percent = bool(match["percent"])
    unit = Fraction(10) ** (shift - 2 if percent else shift)
    step, figures = unit / 10 ** len(decimals), (whole + decimals).lstrip("0")
    zeros = 0 if decimals else len(figures) - len(figures.rstrip("0"))
    ambiguous = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) and decimals
    return Numeral(
        value=from_text(whole + decimals) * step,
        step=step,
        coarse_step=step * 10 ** (min(zeros, 1) if percent else zeros),
        whole=not (decimals or percent or match["exponent"] or match["scale"]),
        figures=len(figures),
        percent=percent,
        cut_short=bool(match["more"]),
        other=from_text(whole + decimals) * unit if ambiguous else None,
        doubtful=bool(re.fullmatch(r"[1-9]\d*,\d+", digits) and decimals and not percent)
        and not decimal_commas,
        lettered=match[0][-1:] == match["scale"],
        scale=10**scale,
    )


def read_whole(text: str) -> Numeral | None:
    """The number that is all of the text, if it is one."""
    match = re.fullmatch(PATTERN, text)
    return read(match) if match else None
