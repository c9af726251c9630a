"""Asks one question at many settings, here or on other processes. A failure loses no other row."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from genfunc import errors, progress
from genfunc.deckspace.count import Rows
from genfunc.display import Key, Row

if TYPE_CHECKING:
    from concurrent.futures import Executor

Question = Callable[[Key], Rows]
"""From a setting to its counts, keyed by the breakdown's values. It must pickle."""


class Outcome(NamedTuple):
    """What one setting gave. Remarks travel with it, for a worker has nobody to tell."""

    counts: Rows | errors.GenfuncError
    remarks: tuple[errors.GenfuncWarning, ...] = ()


def sweep(
    question: Question,
    settings: Sequence[Key],
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> tuple[Row, ...]:
    """The rows of every setting, in order. If all are wrong in one way, that is the error."""
    if executor is not None:
        outcomes = _spread(question, settings, executor, tasks=1000, shared=True)
    elif jobs > 1 and len(settings) > 1:
        from genfunc.deckspace.workers import processes

        with processes(min(jobs, len(settings))) as pool:
            outcomes = _spread(question, settings, pool, tasks=16 * jobs, shared=False)
    else:
        outcomes = list(_in_turn(question, settings))
    for remark in {str(r): r for outcome in outcomes for r in outcome.remarks}.values():
        errors.tell(remark)
    first = outcomes[0].counts
    if isinstance(first, errors.InputError) and all(
        isinstance(counts, errors.InputError) and str(counts) == str(first)
        for counts, _ in outcomes
    ):
        raise first
    return tuple(row for each in zip(settings, outcomes, strict=True) for row in _rows(*each))


def _rows(setting: Key, outcome: Outcome) -> list[Row]:
    if isinstance(outcome.counts, errors.GenfuncError):
        return [Row(setting, error=outcome.counts)]
    return [Row(setting + key, (count,)) for key, count in outcome.counts.items()]


def _ask(question: Question, setting: Key) -> Outcome:
    remarks: list[errors.GenfuncWarning] = []
    try:
        with errors.listening(remarks.append):
            return Outcome(question(setting), tuple(remarks))
    except errors.GenfuncError as error:
        # Its traceback would keep the failed work's memory alive.
        return Outcome(error.with_traceback(None), tuple(remarks))
    except MemoryError:
        return Outcome(errors.LimitError("The machine ran out of memory."))


def _in_turn(question: Question, settings: Sequence[Key]) -> Iterator[Outcome]:
    for done, setting in enumerate(settings):
        with progress.part(done, len(settings)):
            outcome = _ask(question, setting)
        yield outcome


def _ask_all(question: Question, settings: Sequence[Key]) -> list[Outcome]:
    """One worker's task. A forked worker inherits the progress bar, and must not draw on it."""
    with progress.watching(None):
        return [_ask(question, setting) for setting in settings]


def _spread(
    question: Question, settings: Sequence[Key], executor: "Executor", tasks: int, shared: bool
) -> list[Outcome]:
    """Task i takes every `tasks`-th setting from i on, so that the heavy end is shared out."""
    from concurrent.futures import FIRST_COMPLETED, wait

    tasks = min(tasks, len(settings))
    outcomes = [Outcome({})] * len(settings)
    pending = {}
    try:
        for i in range(tasks):
            pending[executor.submit(_ask_all, question, settings[i::tasks])] = i
        while pending:
            progress.report(tasks - len(pending), tasks)
            for future in wait(pending, 0.2, FIRST_COMPLETED).done:
                i = pending.pop(future)
                try:
                    outcomes[i::tasks] = future.result()
                except Exception as error:
                    outcomes[i::tasks] = [_lost(error)] * len(settings[i::tasks])
    finally:
        # Our own pool is killed instead: before Python 3.12 it prints a traceback if both happen.
        for future in pending if shared else ():
            future.cancel()
    return outcomes


def _lost(error: BaseException) -> Outcome:
    cause = f"{type(error).__name__}: {error}"
    return Outcome(errors.LimitError(f"A worker stopped, perhaps for lack of memory ({cause})"))
