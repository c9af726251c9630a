"""`count` and `count_by`: the number of legal decks, as one number or as a table.

Both call `answer`, as a front end does. It checks the options, loads the format and finds the swept
parameters. `counting` then does the exact work, and `estimating` the approximate.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Unpack, overload

from genfunc import values, workers
from genfunc.api import sweeping
from genfunc.api.counting import CountTask, breakdown_table, sweep_table, tell_of
from genfunc.api.estimating import EstimateTask, Precision, Seed, offering_estimate, requested
from genfunc.api.loading import Amount, FixedOptions, Source
from genfunc.deckspace.count import count_cases
from genfunc.display.numbers import show_count
from genfunc.display.result import Result
from genfunc.errors import InputError
from genfunc.kernels.digits import to_text
from genfunc.limits import Limits
from genfunc.problem.types import Weighting

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from genfunc.deckspace.approximate.results import Estimate
    from genfunc.display import Table
    from genfunc.recount.verify import Verification

SingleValue = int | Fraction | float | str
"""A parameter's value, as opposed to a range or a list of values to sweep."""

# By (physical, ordered).
_WEIGHTINGS = {
    (False, False): Weighting.DECKS,
    (True, False): Weighting.PHYSICAL,
    (False, True): Weighting.ORDERED,
    (True, True): Weighting.ORDERED_PHYSICAL,
}


class CountOptions(FixedOptions, total=False):
    """The keywords of `count` and `count_by` besides `parameters`, for type checkers."""

    physical: bool
    ordered: bool
    verify: bool
    jobs: int
    executor: "Executor | None"
    max_memory: Amount
    max_work: Amount


class CountResult(Result):
    """What the command `count` prints: a count, estimate or table, and what a recount found."""

    def __init__(
        self,
        value: "int | Estimate | Table",
        title: str,
        verification: "Verification | None" = None,
    ) -> None:
        self.value, self.title, self.verification = value, title, verification

    @property
    def table(self) -> "Table | None":
        """The table of a breakdown or a sweep."""
        return self.value if isinstance(self.value, Mapping) else None

    @property
    def verified(self) -> bool:
        """Whether a second method agreed. If so, the text and the HTML end by naming it."""
        return self.verification is not None and self.verification.ok

    def tell_verification(self) -> None:
        """Note which method recounted, or warn that none could."""
        tell_of(self.verification)

    def to_text(self) -> str:
        text = show_count(self.value) if isinstance(self.value, int) else self.value.to_text()
        if self.verification is not None and self.verified:
            return f"{text}\n{self.verification.text}"
        return text

    def to_html(self) -> str:
        if isinstance(self.value, int):
            return super().to_html()
        if self.verification is not None and self.verified:
            return self.value.to_html() + self.verification.to_html()
        return self.value.to_html()

    def to_csv(self) -> str:
        """The text that `--csv` prints."""
        if isinstance(self.value, int):
            return f"count\n{to_text(self.value)}\n"
        return self.value.to_csv()

    def as_json(self) -> dict[str, object]:
        value = self.value
        fields = {"count": to_text(value)} if isinstance(value, int) else value.as_json()
        if self.verification is None:
            return {**fields}
        return {**fields, "verify": self.verification.as_json()}


@overload
def count(
    format: Source = None,
    *,
    parameters: Mapping[str, SingleValue] | None = None,
    **options: Unpack[CountOptions],
) -> int: ...
@overload
def count(
    format: Source = None,
    *,
    parameters: Mapping[str, SingleValue | Iterable[SingleValue]],
    **options: Unpack[CountOptions],
) -> "int | Table": ...
@overload
def count(
    format: Source = None,
    *,
    estimate: bool,
    seed: Seed = None,
    precision: Precision = None,
    parameters: Mapping[str, SingleValue | Iterable[SingleValue]] | None = None,
    **options: Unpack[CountOptions],
) -> "int | Estimate | Table": ...
def count(
    format: Source = None,
    *,
    parameters: Mapping[str, Any] | None = None,
    physical: bool = False,
    ordered: bool = False,
    verify: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "int | Estimate | Table":
    """The number of legal decks. `format` and the other options are those of `load`.

    `physical` tells the copies of a card apart, and `ordered` counts sequences. `verify` recounts
    by a second method. A range or a list among `parameters` is swept, and the result is then a
    `Table`; `jobs` processes, or any `concurrent.futures` executor, share the work. With
    `estimate=True`, this is the function `estimate`.

    >>> count(caps="13x4", size=5, physical=True)
    2598960
    >>> dict(count(caps="nx1", size=2, parameters={"n": range(2, 5)}))
    {2: 1, 3: 3, 4: 6}
    """
    how = physical, ordered, verify, jobs, executor, max_memory, max_work
    result = answer(format, (), False, parameters, *how, **options)
    result.tell_verification()
    return result.value


def count_by(
    format: Source = None,
    *by: str,
    parameters: Mapping[str, SingleValue | Iterable[SingleValue]] | None = None,
    physical: bool = False,
    ordered: bool = False,
    verify: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "Table":
    """The count for each value of some quantities or choices: `count_by(orcs, "mercenary")[2]`.

    The options are those of `count`. Swept parameters come first in the table's keys.

    >>> dict(count_by(None, "size", caps=[1, 1]))
    {0: 1, 1: 2, 2: 1}
    """
    if not by:
        raise InputError('count_by needs a quantity after the format: count_by(format, "size").')
    by = tuple(values.text(text, "Each quantity of count_by") for text in by)
    how = physical, ordered, verify, jobs, executor, max_memory, max_work
    result = answer(format, by, False, parameters, *how, **options)
    result.tell_verification()
    assert result.table is not None
    return result.table


def answer(
    source: Source,
    by: tuple[str, ...],
    needs_table: bool = False,
    /,
    parameters: Mapping[str, Any] | None = None,
    physical: bool = False,
    ordered: bool = False,
    verify: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    estimate: bool = False,
    seed: Seed = None,
    precision: Precision = None,
    **options: Any,
) -> CountResult:
    """One count, a breakdown or a sweep. `needs_table` refuses the first, before any counting."""
    limits = Limits.of(max_memory, max_work)
    if not all(isinstance(flag, bool) for flag in (physical, ordered, verify)):
        raise InputError("`physical`, `ordered` and `verify` are True or False.")
    _check_workers(jobs, executor)
    request = requested(estimate, seed, precision)
    if request and verify:
        raise InputError("--verify checks an exact count, so it does not go with --estimate.")
    if request and by:
        raise InputError("--by does not go with --estimate. Sweep a rule or a choice with --set.")
    format, swept = sweeping.load_swept(source, parameters, options)
    if needs_table and not (by or swept):
        raise InputError("--plot needs a table: add --by QUANTITY, or sweep with --set NAME=A..B.")
    task = CountTask(format, by, _WEIGHTINGS[physical, ordered], limits, verify)
    with workers.sharing(jobs, executor):
        if request:
            approximate = EstimateTask(format, task.weighting, limits, request)
            return CountResult(approximate.sweep(swept) if swept else approximate.at(), format.name)
        if swept:
            return CountResult(sweep_table(task, swept), format.name)
        if by:
            counts = task.counts()
        else:
            with offering_estimate(format, limits, task.weighting) as cases:
                counts = {(): count_cases(cases, limits)}
    verification = task.recount(counts) if verify else None
    if not any(counts.values()):
        from genfunc.deckspace.clash import note_clash

        note_clash(format, limits)
    return CountResult(
        breakdown_table(task, counts) if by else counts[()], format.name, verification
    )


def _check_workers(jobs: object, executor: object) -> None:
    if type(jobs) is not int or jobs < 1:
        raise InputError(f"--jobs takes a whole number from 1 up, not {values.shown(jobs)}.")
    if executor is None:
        return
    if hasattr(executor, "get_executor"):
        raise InputError("For a Dask cluster, pass executor=client.get_executor().")
    if not hasattr(executor, "submit") or isinstance(executor, type):
        raise InputError("`executor` must be a concurrent.futures executor.")
    if jobs != 1:
        raise InputError("Give `jobs` or `executor`, not both.")
