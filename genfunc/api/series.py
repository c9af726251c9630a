"""`series`: the power series of a formula, and the coefficients that the command prints."""

from collections.abc import Mapping
from dataclasses import dataclass

from genfunc.display import Table
from genfunc.display.numbers import show_count
from genfunc.display.result import Result
from genfunc.errors import InputError, LimitError
from genfunc.expressions.reading import parse
from genfunc.expressions.trees import HAS_LETTERS, TOO_LARGE, Unreadable, free_names
from genfunc.kernels.digits import fraction_text
from genfunc.limits import Limits
from genfunc.numerals import whole_number
from genfunc.powerseries.expansion import expanded
from genfunc.powerseries.series import Series, checked_highs, series_of
from genfunc.powerseries.signed import WorkAllowance
from genfunc.powerseries.writing import foresee_table
from genfunc.values import Number, shown


def series(
    text: str,
    /,
    *,
    max_memory: int | str | None = None,
    max_work: int | str | None = None,
    **highest: int,
) -> Series:
    """The power series of a formula in the notation of `check`, up to these powers of its markers.

    >>> series("(1 - sqrt(1 - 4x)) / (2x)", x=4)
    1 + x + 2*x**2 + 5*x**3 + 14*x**4
    """
    if not isinstance(text, str):
        raise InputError('series takes a formula as text, as in series("1/(1 - x)", x=10).')
    return _read(text, checked_highs(highest, "series"), Limits.of(max_memory, max_work))


def _read(text: str, highs: Mapping[str, int], limits: Limits) -> Series:
    if not text.strip():
        raise InputError("The formula is empty. Write one such as 1/(1 - x).")
    try:
        tree = parse(text, highs)
        if missing := sorted(free_names(tree) - {*highs, "e"}):
            raise InputError(
                f"The formula has {missing[0]}, which is no marker. Write a number in its place, "
                f"or give its highest power, as in {missing[0]}=10."
            )
        known = expanded(tree, highs, WorkAllowance(limits.work, limits.memory))
    except Unreadable as reason:
        if str(reason) == TOO_LARGE:
            raise LimitError(f"A number, sum or product in {shown(text)} is {TOO_LARGE}.") from None
        raise InputError(f"The series of {shown(text)} cannot be found: {_why(reason)}.") from None
    return series_of(highs, known, limits)


def _why(reason: Unreadable) -> str:
    if str(reason) != HAS_LETTERS:
        return f"{reason} (at {shown(reason.culprit)})" if reason.culprit else str(reason)
    if reason.culprit.lstrip("\\").isalpha():
        return f"{shown(reason.culprit)} is no marker, and no function that is read"
    return f"its notation was not understood at {shown(reason.culprit)}"


@dataclass(frozen=True, repr=False)
class OneCoefficient(Result):
    """What the command prints when `--at` names every marker."""

    value: Number

    def to_text(self) -> str:
        return show_count(self.value) if isinstance(self.value, int) else fraction_text(self.value)

    def as_json(self) -> dict[str, object]:
        return {"coefficient": fraction_text(self.value)}


def coefficients(
    text: str,
    to: Mapping[str, str],
    at: Mapping[str, str],
    max_memory: str | None = None,
    max_work: str | None = None,
) -> Table | OneCoefficient:
    """The coefficient of the powers `at`, for every power up `to` those of the other markers."""
    if not to and not at:
        raise InputError("Say which coefficients to give: --to x=10 for a table, or --at x=10.")
    if both := sorted(to.keys() & at.keys()):
        raise InputError(f"--to and --at both name {both[0]}. Keep one.")
    limits = Limits.of(max_memory, max_work)
    listed = {name: whole_number(power, f"--to {name}") for name, power in to.items()}
    taken = {name: _span(powers, f"--at {name}") for name, powers in at.items()}
    highs = checked_highs({**listed, **{name: span[-1] for name, span in taken.items()}}, "series")
    foresee_table(list(listed.values()), WorkAllowance(limits.work, limits.memory))
    found = _read(text, highs, limits).extract(**taken)
    return found.to_table() if to else OneCoefficient(found.coefficient())


def _span(text: str, option: str) -> range:
    """The powers that `14` or `0..6` stands for."""
    first, dots, last = text.partition("..")
    span = range(whole_number(first, option), whole_number(last if dots else first, option) + 1)
    if not span:
        raise InputError(f"{option} takes a range that rises, such as 0..6, not {shown(text)}.")
    return span
