"""Run a sweep: ask one question at many settings, in this process or spread over workers.

Counts and odds both use this to fill a table with a row for each value of a parameter. A setting
that fails gives its error in place of an answer, so the other rows are not lost. Notes and
warnings are collected from every setting, and each different one is passed on once at the end.

The modules for processes are imported late, since most sweeps run in this process.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from genfunc import errors, progress

if TYPE_CHECKING:
    from concurrent.futures import Executor

_S = TypeVar("_S")
_T = TypeVar("_T")
_Attempt = tuple[_T | errors.GenfuncError, list[errors.GenfuncWarning]]
"""One setting's answer or error, with its remarks: a worker has no listener to give them to."""


def run(
    question: Callable[[_S], _T],
    settings: Sequence[_S],
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> list[_T | errors.GenfuncError]:
    """The answer to the question at each setting, or the error that it raised, in order.

    With several `jobs` or an `executor`, the question and its answers must pickle.

    >>> def half(n):
    ...     if n % 2:
    ...         raise errors.InputError(f"{n} is odd.")
    ...     return n // 2
    >>> run(half, [2, 3, 4])
    [1, InputError('3 is odd.'), 2]
    """
    if executor is not None:
        attempts = _spread(question, settings, executor, tasks=1000, cancel=True)
    elif jobs > 1 and len(settings) > 1:
        # This pool is killed on failure. Cancelling too prints a traceback before Python 3.12.
        with _process_pool(min(jobs, len(settings))) as pool:
            attempts = _spread(question, settings, pool, tasks=16 * jobs, cancel=False)
    else:
        attempts = []
        for done, setting in enumerate(settings):
            with progress.part(done, len(settings)):
                attempts.append(_attempt(question, setting))
    for remark in {str(each): each for _, remarks in attempts for each in remarks}.values():
        errors.tell(remark)
    return [answer for answer, _ in attempts]


def _attempt(question: Callable[[_S], _T], setting: _S) -> _Attempt[_T]:
    remarks: list[errors.GenfuncWarning] = []
    try:
        with errors.listening(remarks.append):
            return question(setting), remarks
    except errors.GenfuncError as error:
        # Its traceback would keep the failed work's memory alive.
        return error.with_traceback(None), remarks
    except MemoryError:
        return errors.LimitError("The machine ran out of memory."), []


def _task(question: Callable[[_S], _T], settings: Sequence[_S]) -> list[_Attempt[_T]]:
    """What a worker runs. A forked worker inherits the progress bar, and must not draw on it."""
    with progress.watching(None):
        return [_attempt(question, setting) for setting in settings]


def _spread(
    question: Callable[[_S], _T],
    settings: Sequence[_S],
    executor: "Executor",
    tasks: int,
    cancel: bool,
) -> list[_Attempt[_T]]:
    """Share the settings among so many tasks. `cancel` drops unfinished tasks on an interrupt.

    Task i takes every `tasks`-th setting from i on, because neighbouring settings cost about the
    same, and the costly ones should not all fall to one worker.
    """
    from concurrent.futures import FIRST_COMPLETED, wait

    tasks = min(tasks, len(settings))
    attempts: dict[int, _Attempt[_T]] = {}
    pending = {}
    try:
        for task in range(tasks):
            places = range(task, len(settings), tasks)
            pending[executor.submit(_task, question, settings[task::tasks])] = places
        while pending:
            progress.report(tasks - len(pending), tasks)
            for future in wait(pending, 0.2, FIRST_COMPLETED).done:
                places = pending.pop(future)
                try:
                    attempts.update(zip(places, future.result(), strict=True))
                except Exception as error:
                    cause = f"{type(error).__name__}: {error}"
                    message = f"A worker stopped, perhaps for lack of memory ({cause})"
                    attempts.update(dict.fromkeys(places, (errors.LimitError(message), [])))
    finally:
        if cancel:
            for future in pending:
                future.cancel()
    return [attempts[place] for place in range(len(settings))]


@contextmanager
def _process_pool(jobs: int) -> Iterator["Executor"]:
    """An executor whose workers are killed, silently, if an exception or Ctrl-C ends the block."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    others = set(active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_prepare_worker)
    try:
        with _interrupts_held():
            for _ in range(jobs):
                pool.submit(int)  # An empty task makes the pool start a worker now.
        yield pool
    except BaseException:
        for worker in set(active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C until the block ends, so that it never reaches a worker that is starting."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker() -> None:
    """Make this worker leave Ctrl-C to its parent process, and exit when the parent does."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def exit_with_parent() -> None:
        if (parent := parent_process()) is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()
