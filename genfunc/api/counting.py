"""The work of an exact count once its format is loaded: one count, a breakdown or a sweep.

In a sweep, `deckspace.bound_sweep` counts together the settings that differ only in some bounds,
and `sweep.run` counts the rest one by one. Under `verify`, `recount` makes each count again by a
second method. A plain count needs no table and no recount, so those are imported late.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from genfunc import rules, workers
from genfunc.api import sweeping
from genfunc.api.loading import load
from genfunc.deckspace.count import BreakdownCounts, count_format, count_rows
from genfunc.errors import GenfuncError, InputError, LimitError, note, silenced, warn
from genfunc.limits import Limits, machine_memory
from genfunc.model import Format
from genfunc.problem.types import Weighting

if TYPE_CHECKING:
    from genfunc.deckspace.bound_sweep import SettingBatch
    from genfunc.display import Key, Table
    from genfunc.recount.verify import Verification

_PROBED = 100
"""A longer sweep is first probed for a mistake that would fail every row."""
_PLOT_LABELS = {
    Weighting.DECKS: "decks",
    Weighting.PHYSICAL: "decks, copies told apart",
    Weighting.ORDERED: "sequences",
    Weighting.ORDERED_PHYSICAL: "sequences, copies told apart",
}


class CountTask(NamedTuple):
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

    def at(self, names: tuple[str, ...], setting: "Key") -> "CountTask":
        """The task at one setting of a sweep."""
        parameters = dict(zip(names, setting, strict=True))
        return self._replace(format=load(self.format, parameters=parameters))


def tell_of(verification: "Verification | None") -> None:
    """Note which method recounted, or warn that none could."""
    if verification is not None:
        tell = note if verification.ok else warn
        tell(verification.text)


def breakdown_table(task: CountTask, counts: BreakdownCounts) -> "Table":
    """The counts for each value of `task.by`, with their total."""
    from genfunc.display import COUNT, Table

    measure = COUNT._replace(label=_PLOT_LABELS[task.weighting])
    summary = {"count": sum(counts.values())}
    return Table.of(task.by, counts, measure, breakdown=len(task.by), summary=summary)


def sweep_table(task: CountTask, swept: sweeping.Swept) -> "Table":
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


def _probe(task: CountTask, names: tuple[str, ...], settings: Sequence["Key"]) -> None:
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
    task: CountTask, swept: sweeping.Swept, settings: Sequence["Key"]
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


def _with_share_of_memory(task: CountTask, tasks: int) -> CountTask:
    """The task, limited to its share of the machine if so many run side by side."""
    jobs = min(workers.available(), tasks) if workers.are_local() else 1
    if jobs < 2 or (room := machine_memory()) is None:
        return task
    return task._replace(limits=task.limits._replace(memory=min(task.limits.memory, room // jobs)))


def _counts_together(
    task: CountTask, names: tuple[str, ...], batch: "SettingBatch"
) -> list[BreakdownCounts]:
    format = task.at(names, batch.settings[0]).format
    with silenced():
        return batch.counts(format, task.by, task.weighting, task.limits)


def _counts_at(
    task: CountTask, names: tuple[str, ...], row: tuple["Key", BreakdownCounts | None]
) -> BreakdownCounts:
    """One setting of a sweep. If its counts are known, it is compiled only for its remarks."""
    setting, counts = row
    task = task.at(names, setting)
    if counts is None:
        counts = task.counts()
    else:
        rules.cases(task.format, task.by, task.weighting)
    if task.verify:
        tell_of(task.recount(counts))
    return counts
