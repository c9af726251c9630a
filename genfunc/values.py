"""The values that cards and parameters hold: exact numbers, text, lists and true or false.

Functions of `(value, what)` check something that came from a file or a caller, and give it back in
its standard form. `what` names it in the error: `amount(-1, "A cap")` raises "A cap must not be
negative". `shown` and its neighbours write values for messages.
"""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

from genfunc.errors import InputError, LimitError
from genfunc.text import attribute_name

Number = int | Fraction
"""Decimals are kept exact. A whole value is always an `int`."""

MAX_DIGITS = 1000
"""The limit for a number that is written down. It keeps `1e999999999` from being expanded."""
MAX_DEPTH = 100
MAX_ERRORS = 10
"""How many errors of one file are reported together."""
CARD_KEYS = ("name", "kinds", "min", "max", "tags")
_TOO_LONG = 10**MAX_DIGITS


@dataclass(frozen=True)
class Doubt:
    """A value that serves as text but is an error once a rule reads it as a number.

    Printings that disagree on a number give one, and so does a cell that could be two numbers.
    """

    texts: tuple[str, ...]
    reason: str
    """The whole message: the file, the row and column, the cause and the fix."""


Value = Number | str | bool | tuple[str, ...] | Doubt


def shown(value: object) -> str:
    """A value as a message quotes it: short, and without control characters."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        long = max(abs(value.numerator), value.denominator) >= _TOO_LONG
        text = "a very long number" if long else number_text(value)
    elif isinstance(value, str | float | Decimal | None):
        text = str(value) if isinstance(value, Decimal) else repr(value)
    elif isinstance(value, Mapping):
        text = "a table"
    else:
        text = "a list" if isinstance(value, list | tuple) else f"a {type(value).__name__}"
    return text if len(text) <= 80 else text[:77] + "..."


def number_text(number: Number) -> str:
    """A number of any length as people write it: `3`, `0.25`, or `1/3` if no decimal is exact."""
    # `str` refuses an `int` of more than 4,300 digits, but not a `Decimal`.
    if number.denominator == 1:
        return str(Decimal(int(number)))
    places = number.denominator.bit_length()
    scaled, rest = divmod(abs(number.numerator) * 10**places, number.denominator)
    if rest:
        return f"{number_text(number.numerator)}/{number_text(number.denominator)}"
    digits = number_text(scaled).rjust(places + 1, "0")
    sign = "-" if number < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def scalar_text(value: Number | str) -> str:
    """Text as it is, or a number as people write it."""
    return value if isinstance(value, str) else number_text(value)


def spellings(value: Value) -> tuple[str, ...]:
    """Any value as a list of text: a list's elements, or else the value alone."""
    if isinstance(value, bool):
        return (shown(value),)
    if isinstance(value, Doubt):
        return value.texts
    return value if isinstance(value, tuple) else (scalar_text(value),)


def shown_few(items: Sequence[object], most: int) -> str:
    """The first few items for a message, with dots if there are more."""
    return ", ".join(map(shown, items[:most])) + (", ..." if len(items) > most else "")


def is_number(value: object) -> bool:
    """Whether a value is a number of any of Python's types. True and False are not."""
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def whole(number: Number) -> Number:
    """The number, as an `int` if it is whole."""
    return number.numerator if number.denominator == 1 else number


def exact(value: object, what: str) -> Number:
    """The number that was meant: the float 0.1 is one tenth.

    >>> exact(0.1, "A price"), exact(2.0, "A price")
    (Fraction(1, 10), 2)
    """
    if not is_number(value):
        raise InputError(f"{what} must be a number, not {shown(value)}.")
    if isinstance(value, Integral):
        number = Fraction(operator.index(value))
    elif isinstance(value, Fraction):
        number = value
    else:
        decimal = Decimal(str(value))
        if not decimal.is_finite():
            raise InputError(f"{what} must be a finite number, not {value}.")
        long = max(abs(decimal.adjusted()), len(decimal.as_tuple().digits)) > MAX_DIGITS
        number = Fraction(_TOO_LONG) if long else Fraction(*decimal.as_integer_ratio())
    if max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        raise LimitError(f"{what} has more than the limit of {MAX_DIGITS:,} digits.")
    return whole(number)


def text(value: object, what: str) -> str:
    """Text, and nothing else."""
    if not isinstance(value, str):
        raise InputError(f"{what} must be text in quotes, not {shown(value)}.")
    return value


def word(value: object, what: str) -> str:
    """Text that is not blank, without the spaces around it."""
    stripped = text(value, what).strip()
    if not stripped:
        raise InputError(f"{what} must not be empty.")
    return stripped


def truth(value: object, what: str) -> bool:
    """True or false, and nothing else."""
    if not isinstance(value, bool):
        raise InputError(f"{what} must be true or false, not {shown(value)}.")
    return value


def scalar(value: object, what: str) -> Number | str:
    """A number or text."""
    if isinstance(value, str):
        return value
    if not is_number(value):
        hint = " Use 1 and 0." if isinstance(value, bool) else ""
        raise InputError(f"{what} must be a number or text, not {shown(value)}.{hint}")
    return exact(value, what)


def amount(value: object, what: str) -> int | str:
    """A whole number from 0 up, or text that computes one."""
    if type(value) is int and 0 <= value < _TOO_LONG:
        return value
    if isinstance(value, str):
        return word(value, what)
    number = exact(value, what) if is_number(value) else None
    if not isinstance(number, int):
        raise InputError(f"{what} must be a whole number, not {shown(value)}.")
    if number < 0:
        raise InputError(f"{what} must not be negative, but it is {shown(number)}.")
    return number


def listed(value: object, what: str) -> tuple[object, ...]:
    """The elements of a list. Bare text is refused, for it would be read letter by letter."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        hint = f" Write [{shown(value)}]." if isinstance(value, str) else ""
        raise InputError(f"{what} must be a list, not {shown(value)}.{hint}")
    return tuple(sorted(value, key=str) if isinstance(value, set | frozenset) else value)


def words(value: object, what: str) -> tuple[str, ...]:
    """A list of text."""
    return tuple(word(element, f"Each element of {what}") for element in listed(value, what))


def table(value: object, what: str) -> dict[str, object]:
    """A mapping from names."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a table of names and values, not {shown(value)}.")
    return {word(name, f"Each name in {what}"): each for name, each in value.items()}


def attribute_value(value: object, what: str) -> Value:
    """A number, text, a list of text, or true/false."""
    if isinstance(value, str | bool | Doubt):
        return value
    if is_number(value):
        return exact(value, what)
    if isinstance(value, list | tuple | set | frozenset):
        elements = listed(value, what)
        return tuple(scalar_text(scalar(each, f"Each element of {what}")) for each in elements)
    raise InputError(
        f"{what} must be a number, text in quotes, a list of text or true/false, "
        f"not {shown(value)}."
    )


def attribute_table(pairs: Iterable[tuple[str, object]], owner: str) -> dict[str, Value]:
    """Attributes under the names that rules use. Nested tables are dotted; None is missing."""
    found: dict[str, Value] = {}
    pending = [(heading, value, 0) for heading, value in pairs][::-1]
    while pending:
        heading, value, depth = pending.pop()
        name, what = attribute_name(heading), f"{shown(heading)} of {owner}"
        if depth > MAX_DEPTH:
            raise LimitError(f"{what} is nested past the limit of {MAX_DEPTH} levels.")
        if isinstance(value, Mapping):
            inner = table(value, what).items()
            pending += [(f"{heading}.{key}", each, depth + 1) for key, each in inner][::-1]
        elif name in CARD_KEYS:
            raise InputError(f"{what} cannot be an attribute. Write it as the key `{name}`.")
        elif not name:
            raise InputError(f"{what} needs a name with a letter or a digit in it.")
        elif name in found:
            raise InputError(f"{what} gives the attribute `{name}` a second time. Keep one.")
        elif value is not None:
            found[name] = attribute_value(value, what)
    return found


def check_depth(document: object, label: str) -> None:
    """Refuse lists and tables that are nested past the limit."""
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    raise too_deep(label)


def too_deep(label: str) -> LimitError:
    """The error for a file that is nested too deeply."""
    return LimitError(f"{label} is nested past the limit of {MAX_DEPTH} levels.")


def too_long(label: str) -> LimitError:
    """The error for a file that holds an enormous number."""
    return LimitError(f"{label} holds a number of more than the limit of {MAX_DIGITS:,} digits.")
