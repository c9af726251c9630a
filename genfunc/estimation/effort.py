"""The work and memory that an estimate has used. Work is counted, never timed, so seeds repeat."""

from collections.abc import Callable
from fractions import Fraction

from genfunc.display.numbers import percent
from genfunc.errors import LimitError, note, warn
from genfunc.limits import Limits, machine_memory, show_bytes

DEFAULT_PRECISION = 0.01
_DEFAULT_SHARE = 10
"""If no precision is asked for, trials stop at one part in so many of the limit on work."""


class Effort:
    """Units of work, of about a microsecond each, and bytes that are held."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.work, self.memory = limits, 0.0, 0
        self._most_memory = min(limits.memory, machine_memory() or limits.memory)

    def spend(self, work: float) -> None:
        """Count the work of preparing trials, and refuse once it is past the limit."""
        self.work += work
        if self.work > self.limits.work:
            raise LimitError(
                f"Preparing this estimate needs more than the limit of {self.limits.work:,} units "
                "of work. --max-work raises the limit."
            )

    def require(self, memory: int) -> None:
        """Refuse if so many more bytes would not fit."""
        if self.memory + memory > self._most_memory:
            raise LimitError(
                f"This estimate needs more than {show_bytes(self._most_memory)} of memory. "
                "--max-memory sets the limit, but never above what the system allows."
            )

    def hold(self, memory: int) -> None:
        """Count bytes that stay in use."""
        self.require(memory)
        self.memory += memory

    def affordable(
        self, needed: Callable[[float], float], work_each: float, precision: float | None
    ) -> float:
        """The most samples that may be drawn. A precision that needs more is refused.

        `needed` gives the number of samples for a precision.
        """
        if precision is None:
            return self.limits.work / _DEFAULT_SHARE / work_each
        most = self.limits.work / work_each
        if needed(precision) > most:
            within = precision
            while needed(within) > most:
                within *= 1.1
            raise LimitError(
                f"A precision of {_percent(precision)} needs more than the limit of "
                f"{self.limits.work:,} units of work, which gives about {_percent(within)}. "
                "Ask for that with --precision, or raise --max-work."
            )
        return most


def tell_shortfall(reached: float, precision: float | None) -> None:
    """Say so if an interval is wider than was aimed at."""
    if precision is not None and reached > precision:
        warn(f"Only ±{_percent(reached)} was reached, not ±{_percent(precision)}.")
    elif precision is None and reached > DEFAULT_PRECISION:
        note(f"The trials stopped at ±{_percent(reached)}. For a closer answer, add --precision.")


def _percent(share: float) -> str:
    return percent(Fraction(share), 1)
