"""`count` and `count_by`: the number of legal decks, as one number or as a table.

Both call `answer`, as a front end does. It loads the format and finds the swept parameters. With
none, `deckspace.count` counts once. Otherwise `deckspace.bound_sweep` counts together the settings
that differ only in some bounds, and `sweep.run` counts the rest one by one. Under `verify`,
`recount` makes each count again by a second method.

A plain count needs no table and no recount, so those are imported late.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, overload

from genfunc import rules, values, workers
from genfunc.api import sweeping
from genfunc.api.estimating import EstimateTask, Precision, Seed, offering_estimate, requested
from genfunc.api.loading import Amount, FixedOptions, Source, load
from genfunc.deckspace.count import BreakdownCounts, count_cases, count_format, count_rows
from genfunc.display.numbers import show_count
from genfunc.display.result import Result
from genfunc.errors import GenfuncError, InputError, LimitError, note, silenced, warn
from genfunc.kernels.digits import to_text
from genfunc.limits import Limits, machine_memory
from genfunc.model import Format
from genfunc.problem.types import Weighting

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from genfunc.deckspace.approximate.results import Estimate
    from genfunc.deckspace.bound_sweep import SettingBatch
    from genfunc.display import Key, Table
    from genfunc.recount.verify import Verification

SingleValue = int | Fraction | float | str
"""A parameter's value, as opposed to a range or a list of values to sweep."""

_PROBED = 100
"""A longer sweep is first probed for a mistake that would fail every row."""
# By (physical, ordered).
_WEIGHTINGS = {
    (False, False): Weighting.DECKS,
    (True, False): Weighting.PHYSICAL,
    (False, True): Weighting.ORDERED,
    (True, True): Weighting.ORDERED_PHYSICAL,
}
_PLOT_LABELS = {
    Weighting.DECKS: "decks",
    Weighting.PHYSICAL: "decks, copies told apart",
    Weighting.ORDERED: "sequences",
    Weighting.ORDERED_PHYSICAL: "sequences, copies told apart",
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


class _CountTask(NamedTuple):
    """All that one count needs. In a sweep it is pickled and sent to the workers."""

    format: Format
    by: tuple[str, ...]
    weighting: Weighting
    limits: Limits
    verify: bool

    def counts(self) -> BreakdownCounts:
        """The count for each value of `by`. With no `by`, the only key is `()`."""
        if self.by:
            return count_rows(self.format, self.by, self.limits, self.weighting)
        return {(): count_format(self.format, self.limits, self.weighting)}

    def recount(self, counts: BreakdownCounts) -> "Verification":
        """Count again by the second method. A disagreement is an error."""
        from genfunc.recount.verify import verify

        found = counts if self.by else counts[()]
        verification = verify(self.format, found, self.by, self.weighting, limits=self.limits)
        verification.require()
        return verification

    def at(self, names: tuple[str, ...], setting: "Key") -> "_CountTask":
        """The task at one setting of a sweep."""
        parameters = dict(zip(names, setting, strict=True))
        return self._replace(format=load(self.format, parameters=parameters))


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
        _tell_of(self.verification)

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
    task = _CountTask(format, by, _WEIGHTINGS[physical, ordered], limits, verify)
    with workers.sharing(jobs, executor):
        if request:
            approximate = EstimateTask(format, task.weighting, limits, request)
            return CountResult(approximate.sweep(swept) if swept else approximate.at(), format.name)
        if swept:
            return CountResult(_sweep(task, swept), format.name)
        if by:
            counts = task.counts()
        else:
            with offering_estimate(format, limits, task.weighting) as cases:
                counts = {(): count_cases(cases, limits)}
    verification = task.recount(counts) if verify else None
    if not any(counts.values()):
        from genfunc.deckspace.clash import note_clash

        note_clash(format, limits)
    return CountResult(_breakdown(task, counts) if by else counts[()], format.name, verification)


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


def _tell_of(verification: "Verification | None") -> None:
    if verification is not None:
        tell = note if verification.ok else warn
        tell(verification.text)


def _breakdown(task: _CountTask, counts: BreakdownCounts) -> "Table":
    from genfunc.display import COUNT, Table

    measure = COUNT._replace(label=_PLOT_LABELS[task.weighting])
    summary = {"count": sum(counts.values())}
    return Table.of(task.by, counts, measure, breakdown=len(task.by), summary=summary)


def _sweep(task: _CountTask, swept: sweeping.Swept) -> "Table":
    """A table over all settings. An input error that every setting gives alike is raised."""
    from genfunc.display import COUNT, Row, Table

    settings = sweeping.grid(swept)
    if len(settings) > _PROBED:
        _probe(task, tuple(swept), settings)
    answers = _answers(task, swept, settings)
    first = answers[0]
    if isinstance(first, InputError) and all(
        isinstance(each, InputError) and str(each) == str(first) for each in answers
    ):
        raise first
    rows = []
    for setting, counts in zip(settings, answers, strict=True):
        if isinstance(counts, Exception):
            rows.append(Row(setting, error=counts))
        else:
            rows += [Row(setting + key, (count,)) for key, count in counts.items()]
    measure = COUNT._replace(label=_PLOT_LABELS[task.weighting])
    return Table((*swept, *task.by), tuple(rows), (measure,), breakdown=len(task.by))


def _probe(task: _CountTask, names: tuple[str, ...], settings: Sequence["Key"]) -> None:
    """Raise an error that the rules give alike at both ends of a sweep and in between."""
    found = {}
    for setting in (*settings[:: len(settings) // 7], settings[-1]):
        try:
            with silenced():
                rules.cases(task.at(names, setting).format, task.by, task.weighting)
        except InputError as error:
            found[str(error)] = error
        except LimitError:
            return
        else:
            return
    if len(found) == 1:
        raise found.popitem()[1]


def _answers(
    task: _CountTask, swept: sweeping.Swept, settings: Sequence["Key"]
) -> list[BreakdownCounts | GenfuncError]:
    """Each setting's counts or error. Settings that differ only in bounds are counted together."""
    from genfunc import sweep
    from genfunc.deckspace.bound_sweep import batches_of

    names = tuple(swept)
    batches = batches_of(task.format, task.by, swept, settings)
    together = partial(_counts_together, _with_share_of_memory(task, len(batches)), names)
    answers: dict[Key, BreakdownCounts | GenfuncError] = {}
    rows: dict[Key, BreakdownCounts | None] = dict.fromkeys(settings)
    for batch, found in zip(batches, workers.outcomes(together, batches), strict=True):
        # If the batch failed, each of its rows is counted alone, and gets its own error.
        if not isinstance(found, GenfuncError):
            answers.update(zip(batch.settings, found, strict=True))
            rows.update(zip(batch.settings, found, strict=True))
            # All the rows have the same remarks, so one is enough to hear them.
            for setting in () if task.verify else batch.settings[1:]:
                del rows[setting]
    alone = partial(_counts_at, _with_share_of_memory(task, len(rows)), names)
    answers.update(zip(rows, sweep.run(alone, list(rows.items())), strict=True))
    return [answers[setting] for setting in settings]


def _with_share_of_memory(task: _CountTask, tasks: int) -> _CountTask:
    """The task, limited to its share of the machine if so many run side by side."""
    jobs = min(workers.available(), tasks) if workers.are_local() else 1
    if jobs < 2 or (room := machine_memory()) is None:
        return task
    return task._replace(limits=task.limits._replace(memory=min(task.limits.memory, room // jobs)))


def _counts_together(
    task: _CountTask, names: tuple[str, ...], batch: "SettingBatch"
) -> list[BreakdownCounts]:
    format = task.at(names, batch.settings[0]).format
    with silenced():
        return batch.counts(format, task.by, task.weighting, task.limits)


def _counts_at(
    task: _CountTask, names: tuple[str, ...], row: tuple["Key", BreakdownCounts | None]
) -> BreakdownCounts:
    """One setting of a sweep. If its counts are known, it is compiled only for its remarks."""
    setting, counts = row
    task = task.at(names, setting)
    if counts is None:
        counts = task.counts()
    else:
        rules.cases(task.format, task.by, task.weighting)
    if task.verify:
        _tell_of(task.recount(counts))
    return counts
