"""Integers of any length to and from text. `str` and `int` stop at 4,300 digits; GMP does not.

>>> len(to_text(10**5000)), from_text("-12"), with_separators(5267694456), magnitude(28 * 10**114)
(5001, -12, '5,267,694,456', '2.8 × 10^115')
"""

from fractions import Fraction

from gmpy2 import mpz


def to_text(number: int) -> str:
    """Plain decimal digits."""
    return str(mpz(number).digits(10))


def from_text(digits: str) -> int:
    """The value of plain decimal digits, with an optional sign; ValueError otherwise."""
    body = digits[1:] if digits[:1] in ("+", "-") else digits
    if not (body.isascii() and body.isdigit()):
        raise ValueError("not a whole number")
    return -int(mpz(body, 10)) if digits[0] == "-" else int(mpz(body, 10))


def with_separators(number: int) -> str:
    """Digits in threes: `5,267,694,456`."""
    if number < 0:
        return "-" + with_separators(-number)
    digits = to_text(number)
    head = len(digits) % 3 or 3
    return ",".join([digits[:head], *(digits[i : i + 3] for i in range(head, len(digits), 3))])


def magnitude(number: int) -> str:
    """Two significant digits of a number of at least 10: `2.8 × 10^115`."""
    if number < 0:
        return "-" + magnitude(-number)
    digits = to_text(number)
    leading, exponent = (int(digits[:3].ljust(3, "0")) + 5) // 10, len(digits) - 1
    if leading == 100:
        leading, exponent = 10, exponent + 1
    return f"{leading // 10}.{leading % 10} × 10^{exponent}"


def fraction_text(value: Fraction | int) -> str:
    """Lowest terms: `323/783`, `0`, `1`."""
    top = to_text(value.numerator)
    return top if value.denominator == 1 else f"{top}/{to_text(value.denominator)}"
