"""What `count`, `sample` and `usage` share for `--estimate`: its options, and the offer of it.

Every count loads this module, so all that needs NumPy is imported late.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from genfunc import rules, values
from genfunc.api import sweeping
from genfunc.api.loading import load
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import to_text
from genfunc.limits import Limits, machine_memory
from genfunc.model import Format
from genfunc.numerals import typed_number
from genfunc.problem.types import Weighting

if TYPE_CHECKING:
    from genfunc.deckspace.approximate.results import Estimate
    from genfunc.display import Key, Table

Seed = int | str | None
Precision = float | Fraction | str | None

_FINEST = Fraction(1, 10**6)
_ROOM_FOR_NUMPY = 500_000_000
"""With less memory than this, loading NumPy may end the process, so a refusal does not try it."""


class EstimateRequest(NamedTuple):
    """The checked values of `--seed` and `--precision`."""

    seed: str
    precision: float | None


def seed_text(seed: Seed) -> str:
    """A seed as text. If none is given, it is random."""
    if seed is None:
        return str(int.from_bytes(os.urandom(8)))
    if isinstance(seed, Integral) and not isinstance(seed, bool):
        return to_text(int(seed))
    if not isinstance(seed, str):
        raise InputError(f"The seed is a whole number or text, not {values.shown(seed)}.")
    return seed


def requested(estimate: bool, seed: Seed, precision: Precision) -> EstimateRequest | None:
    """The options of an estimate, or None if the answer is to be exact.

    >>> requested(True, 7, "0.5%")
    EstimateRequest(seed='7', precision=0.005)
    """
    if values.truth(estimate, "`estimate`"):
        return EstimateRequest(seed_text(seed), None if precision is None else _share(precision))
    if seed is not None or precision is not None:
        raise InputError("--seed and --precision are for an approximate answer. Add --estimate.")
    return None


def _share(precision: float | Fraction | str) -> float:
    text = str(precision).strip().removeprefix("±")
    share = typed_number(text.removesuffix("%"), "--precision")
    if share is not None and text.endswith("%"):
        share = Fraction(share, 100)
    if share is None or not _FINEST <= share < 1:
        raise InputError(
            "--precision takes a share such as 1% or 0.01, from 0.0001% to below 100%, "
            f"not {values.shown(precision)}."
        )
    return float(share)


class EstimateTask(NamedTuple):
    """All that one approximate count needs. In a sweep it is pickled and sent to the workers."""

    format: Format
    weighting: Weighting
    limits: Limits
    request: EstimateRequest

    def at(self, names: tuple[str, ...] = (), setting: "Key" = ()) -> "Estimate":
        """The estimate, with some parameters changed."""
        from genfunc.deckspace.approximate.questions import estimated_count

        format = load(self.format, parameters=dict(zip(names, setting, strict=True)))
        return estimated_count(format, self.limits, self.weighting, *self.request)

    def sweep(self, swept: sweeping.Swept) -> "Table":
        """A table with an estimate for each setting."""
        from genfunc import sweep
        from genfunc.deckspace.approximate.results import estimates_table

        names, settings = tuple(swept), sweeping.grid(swept)
        answers = sweep.run(partial(self.at, names), settings)
        return estimates_table(names, dict(zip(settings, answers, strict=True)), self.request.seed)


@contextmanager
def offering_estimate(
    format: Format, limits: Limits, weighting: Weighting = Weighting.DECKS, decks: int = 0
) -> Iterator[list[rules.Case]]:
    """Add the offer of `--estimate` to a refusal of exact work, if an estimate would be given.

    It gives the format's cases, so that the exact work and the offer share one compilation.
    `decks` is the size of a sample.
    """
    cases = rules.cases(format, (), weighting)
    try:
        yield cases
    except LimitError as refusal:
        if (machine_memory() or _ROOM_FOR_NUMPY) < _ROOM_FOR_NUMPY:
            raise
        from genfunc.deckspace.approximate.questions import can_estimate

        usual = Limits(*map(max, limits, Limits()))
        if can_estimate(cases, limits, decks):
            refusal.can_estimate = True
            refusal.args = (f"{refusal}\nFor an approximate answer, add --estimate.",)
        elif usual != limits and can_estimate(cases, usual, decks):
            offer = "Within the default limits, --estimate gives an approximate answer."
            refusal.args = (f"{refusal}\n{offer}",)
        raise
