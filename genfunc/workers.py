"""Share independent tasks among processes or machines: `--jobs` and `executor=`.

A question runs inside `sharing`. Any code under it, however deep, can then `spread` its tasks:
the rows of a sweep, the cases of a format, or the parts of one count. Outside such a block, and
inside a worker, the tasks simply run in turn.

>>> with sharing(jobs=1):
...     spread(abs, [-1, 2, -3])
[1, 2, 3]

The modules for processes are imported late, since most questions run in this process.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import Context, ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from genfunc import progress
from genfunc.errors import GenfuncError, LimitError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_S = TypeVar("_S")
_T = TypeVar("_T")

ASSUMED_WORKERS = 16
"""An executor does not say how many workers it has."""
_BATCHES_PER_WORKER = 64


class _Crew:
    """The workers of a `sharing` block: the user's executor, or processes started when needed."""

    def __init__(self, jobs: int, executor: "Executor | None") -> None:
        self.size = jobs if executor is None else ASSUMED_WORKERS
        self.processes = jobs if executor is None else os.cpu_count() or 1
        self.borrowed = executor is not None
        self.own = ExitStack()
        self._executor = executor

    def submit(self, function: Callable[[Any], Any], tasks: list[Any]) -> "Future[list[Any]]":
        """Start a batch. One death breaks a whole process pool, and then a new one takes over."""
        from concurrent.futures import BrokenExecutor

        if self._executor is not None:
            try:
                return self._executor.submit(_batch, function, tasks)
            except BrokenExecutor:
                self.own.close()
        self.borrowed = False
        self._executor = self.own.enter_context(_process_pool(self.processes))
        return self._executor.submit(_batch, function, tasks)


_crew: ContextVar[_Crew | None] = ContextVar("crew", default=None)


@contextmanager
def sharing(jobs: int = 1, executor: "Executor | None" = None) -> Iterator[None]:
    """Let a block's tasks run on so many processes, or on a `concurrent.futures` executor."""
    if executor is None and jobs == 1:
        yield
        return
    crew = _Crew(min(jobs, 2 * (os.cpu_count() or 1)), executor)
    token = _crew.set(crew)
    try:
        with crew.own:
            yield
    finally:
        _crew.reset(token)


def available() -> int:
    """How many tasks can run at once."""
    crew = _crew.get()
    return 1 if crew is None else crew.size


def are_local() -> bool:
    """Whether the workers are known to share this machine's memory."""
    crew = _crew.get()
    return crew is None or not crew.borrowed


def spread(function: Callable[[_S], _T], tasks: Sequence[_S]) -> list[_T]:
    """The function's result for each task, in order. If any task fails, its error is raised."""
    if available() == 1:
        return _in_turn(function, tasks)
    results = []
    for result in outcomes(function, tasks):
        if isinstance(result, GenfuncError):
            raise result
        results.append(result)
    return results


def outcomes(function: Callable[[_S], _T], tasks: Sequence[_S]) -> list[_T | GenfuncError]:
    """Each task's result or error, in order. The function, tasks and results must pickle.

    When a worker dies, the tasks that were lost with it are tried again one by one, and at last
    with no other running. So only a task that itself kills its worker ends in an error.
    """
    crew = _crew.get()
    if crew is None or len(tasks) < 2:
        return _in_turn(lambda task: outcome(function, task), tasks)
    found: dict[int, _T | GenfuncError] = {}
    # Neighbouring tasks cost about the same, so a batch takes them from all over.
    step = min(len(tasks), _BATCHES_PER_WORKER * crew.size)
    batches = [range(first, len(tasks), step) for first in range(step)]
    for alone in (False, False, True):
        lost = _run_batches(crew, function, tasks, batches, found, alone)
        batches = [range(place, place + 1) for place in lost]
    for place, cause in lost.items():
        found[place] = LimitError(f"A worker stopped, perhaps for lack of memory ({cause})")
    return [found[place] for place in range(len(tasks))]


def _run_batches(
    crew: _Crew,
    function: Callable[[_S], _T],
    tasks: Sequence[_S],
    batches: list[range],
    found: dict[int, _T | GenfuncError],
    alone: bool,
) -> dict[int, str]:
    """Put the batches' outcomes in `found`, and return the tasks that were lost, with the cause."""
    from concurrent.futures import FIRST_COMPLETED, wait

    waiting, running, lost = batches[::-1], dict["Future[list[Any]]", range](), {}
    try:
        while waiting or running:
            # A pool of our own is given no more than it can run, as a death loses all that it has.
            room = len(batches) if crew.borrowed else crew.processes
            if waiting and len(running) < (1 if alone else room):
                places = waiting.pop()
                running[crew.submit(function, [tasks[place] for place in places])] = places
                continue
            progress.report(len(found), len(tasks))
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                places = running.pop(future)
                try:
                    found.update(zip(places, future.result(), strict=True))
                except Exception as error:
                    lost.update(dict.fromkeys(places, f"{type(error).__name__}: {error}"))
    finally:
        # Our own pool is killed instead. Cancelling too prints a traceback before Python 3.12.
        for future in running if crew.borrowed else ():
            future.cancel()
    return lost


def _in_turn(function: Callable[[_S], _T], tasks: Sequence[_S]) -> list[_T]:
    results = []
    for done, task in enumerate(tasks):
        with progress.part(done, len(tasks)):
            results.append(function(task))
    return results


def outcome(function: Callable[[_S], _T], task: _S) -> _T | GenfuncError:
    """The task's result, or the error that it raised."""
    try:
        return function(task)
    except GenfuncError as error:
        # Its traceback would keep the failed work's memory alive.
        return error.with_traceback(None)
    except MemoryError:
        return LimitError("The machine ran out of memory.")


def _batch(function: Callable[[_S], _T], tasks: list[_S]) -> list[_T | GenfuncError]:
    """What a worker runs. An empty context hides the parent's progress bar and workers from it."""
    return [Context().run(outcome, function, task) for task in tasks]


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
