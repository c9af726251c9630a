"""The arguments that the public functions share.

Every function that takes a format passes its `**options` on to `loading.load`. So a keyword that
is added to `load` and to its `FixedOptions` reaches them all, with no change here.
"""

from numbers import Integral

from genfunc.api.loading import FormatOptions
from genfunc.content import InputFile
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import from_text
from genfunc.model import Format
from genfunc.values import shown

Source = Format | InputFile | None
"""A format: itself, its file, a bundled format's name, or None where `caps` stands for it."""

Amount = int | str | None
"""A limit on memory or work, such as `10**9` or `"8GB"`. None is the default limit."""

_MAX_POWER = 10**6
"""The most digits in a number that is written as a power."""


class LimitedOptions(FormatOptions, total=False):
    """The keywords of `load` and the limits, for the overloads that type checkers read."""

    max_memory: Amount
    max_work: Amount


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
    raise InputError(f"{option} takes a whole number from 0 up, not {shown(given)}.")
