"""Write exact numbers of any length for people: counts, means, factors and percentages.

Rounding is done in integers, since a count may be too large for a float and a chance too small.

>>> brief_count(10**20), rounded(Fraction(19, 8)), percent(Fraction(323, 783))
('≈ 1.0 × 10^20', '2.375', '41.25%')
"""

from fractions import Fraction

from genfunc.kernels.digits import fraction_text, magnitude, to_text, with_separators
from genfunc.values import Number, number_text

LONG = 10**15
"""From here on, a number is hard to take in without its magnitude."""


def show_count(count: int) -> str:
    """Every digit, and the magnitude of a long number on a line of its own."""
    digits = with_separators(count)
    return digits if abs(count) < LONG else f"{digits}\n≈ {magnitude(count)}"


def brief_count(count: int) -> str:
    """Every digit of a short number, or else its magnitude."""
    return with_separators(count) if abs(count) < LONG else f"≈ {magnitude(count)}"


def in_full(value: Number) -> str:
    """Every digit of a count, in threes, or of a fraction."""
    return with_separators(value.numerator) if value.denominator == 1 else fraction_text(value)


def exponent(value: Number) -> int:
    """The power of ten of the leading digit of a number other than 0."""
    value = abs(Fraction(value))
    guess = len(to_text(value.numerator)) - len(to_text(value.denominator))
    return guess if value >= Fraction(10) ** guess else guess - 1


def fixed(value: Number, places: int, *, separators: bool = True) -> str:
    """The value rounded, half away from 0, to so many decimal places."""
    scaled = (2 * abs(value.numerator) * 10**places + value.denominator) // (2 * value.denominator)
    whole, part = divmod(scaled, 10**places)
    text = with_separators(whole) if separators else to_text(whole)
    if value < 0 and scaled:
        text = f"-{text}"
    return f"{text}.{to_text(part).zfill(places)}" if places else text


def scientific(value: Number, digits: int, joint: str = " × 10^") -> str:
    """So many significant digits of a number other than 0, and its power of ten."""
    power = exponent(value)
    leading = fixed(value / Fraction(10) ** power, digits - 1)
    if leading.lstrip("-").startswith("10"):
        power += 1
        leading = fixed(value / Fraction(10) ** power, digits - 1)
    return f"{leading}{joint}{power}"


def rounded(value: Number, places: int = 3) -> str:
    """A mean or a factor: `2.375`. Only a whole number is shown as one, and only 0 as 0."""
    value = Fraction(value)
    if value.denominator == 1 and abs(value) < LONG:
        return with_separators(value.numerator)
    if not Fraction(1, 10**6) <= abs(value) < LONG:
        return scientific(value, places)
    return fixed(value, max(places, places - 2 - exponent(value)))


def percent(chance: Number, places: int = 2) -> str:
    """`41.25%`. What is not impossible or certain never shows as 0% or 100%."""
    if chance in (0, 1):
        return "100%" if chance else "0%"
    gap = 100 * min(abs(Fraction(chance)), abs(1 - Fraction(chance)))
    if gap < Fraction(1, 10**6):
        return f"{scientific(gap, 2)}%" if 2 * chance < 1 else ">99.999999%"
    return fixed(100 * chance, max(places, 1 - exponent(gap))) + "%"


def exact(value: Number) -> str:
    """The decimal that equals the value, `2.5`, or its fraction if there is none; or `true`."""
    if isinstance(value, bool):
        return str(value).lower()
    return to_text(value.numerator) if value.denominator == 1 else number_text(value)
