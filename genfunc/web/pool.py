"""The worker processes that answer questions, as the server sees them.

Each question has a worker to itself, so a heavy one never delays a light one. A worker is started
ahead of need, because starting one takes far longer than a small count. A question goes to it as a
pickle on its standard input, and it writes back lines of JSON: progress, and then one reply.

When the page gives a question up (by Stop, or by asking a newer one), its worker gets a moment to
finish and be used again. Otherwise it is killed, which is the only way to interrupt GMP.
"""

import asyncio
import json
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress

from genfunc.web.questions import PageQuestion

SPARE_WORKERS = 3
"""One keystroke asks up to three questions, and each should find a worker that is ready."""
MOST_IDLE = 2 * SPARE_WORKERS
"""Room for the spares and for one keystroke's workers. With less, typing starts and ends some."""
MOST_BUSY = 12
GRACE_SECONDS = 0.5
PROGRESS_PREFIX = b'{"progress"'
_LONGEST_REPLY = 2**29
_DIED = "The worker process ended without an answer, perhaps for lack of memory."


class WorkerPool:
    """Runs questions in worker processes, and keeps a few of those ready."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._starting = 0
        self._places = asyncio.Semaphore(MOST_BUSY)
        self._tasks: set[asyncio.Task[None]] = set()

    async def ask(self, question: PageQuestion) -> AsyncIterator[bytes]:
        """The lines that a worker writes in answer. Leaving early stops the work."""
        async with self._places:
            worker = await self._take()
            answered = False
            try:
                assert worker.stdin
                worker.stdin.write(pickle.dumps(question))
                while (line := await _next_line(worker)).startswith(PROGRESS_PREFIX):
                    yield line
                answered = bool(line)
            finally:
                self._in_background(self._give_back(worker, answered))
        yield line or json.dumps({"error": _DIED}).encode() + b"\n"

    async def start_spares(self) -> None:
        """Start workers until enough are idle."""
        while len(self._idle) + self._starting < SPARE_WORKERS:
            # The newest is still importing, so it goes where it is taken last.
            self._idle.insert(0, await self._start())

    async def close(self) -> None:
        """End every worker."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*map(self._end, list(self._all)))

    async def _take(self) -> Process:
        while self._idle:
            worker = self._idle.pop()
            if worker.returncode is None:
                self._in_background(self.start_spares())
                return worker
            self._all.discard(worker)
        return await self._start()

    async def _give_back(self, worker: Process, answered: bool) -> None:
        if not answered:
            with suppress(TimeoutError):
                async with asyncio.timeout(GRACE_SECONDS):
                    while (line := await _next_line(worker)).startswith(PROGRESS_PREFIX):
                        pass
                    answered = bool(line)
        if not answered:
            await self._end(worker)
            return
        self._idle.append(worker)
        if len(self._idle) > MOST_IDLE:
            await self._end(self._idle.pop(0))

    async def _start(self) -> Process:
        self._starting += 1
        try:
            # The worker finds its modules where the server did, and not in the current folder.
            worker = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "genfunc.web.worker"),
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=PIPE,
                stdout=PIPE,
                limit=_LONGEST_REPLY,
                start_new_session=True,
            )
        finally:
            self._starting -= 1
        self._all.add(worker)
        return worker

    async def _end(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()
        self._all.discard(worker)

    def _in_background(self, work: Coroutine[None, None, None]) -> None:
        """Run work that must go on when the request is cancelled."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


async def _next_line(worker: Process) -> bytes:
    """A whole line from the worker, or nothing if it has died."""
    assert worker.stdout
    line = await worker.stdout.readline()
    return line if line.endswith(b"\n") else b""
