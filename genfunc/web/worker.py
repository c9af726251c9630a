"""A worker process: it answers one question after another until the server goes away.

`pool` describes the protocol. The questions are read on a second thread, so that the end of the
input is noticed even in the middle of a long count, and no worker outlives a server that is killed.
"""

import json
import os
import pickle
import sys
import threading
from queue import SimpleQueue

from genfunc import api
from genfunc.web import replies
from genfunc.web.calls import answer
from genfunc.web.questions import PageQuestion


def main() -> None:
    """Answer the questions on standard input."""
    questions: SimpleQueue[PageQuestion] = SimpleQueue()
    threading.Thread(target=_read, args=(questions,), daemon=True).start()
    while True:
        _send(reply_to(questions.get()))


def reply_to(question: PageQuestion) -> dict[str, object]:
    """The result or the error, with the remarks that came with it and the equivalent command."""
    remarks: dict[str, str] = {}
    percent_shown = 0

    def listen(remark: api.GenfuncWarning) -> None:
        remarks[str(remark)] = "note" if isinstance(remark, api.GenfuncNote) else "warning"

    def watch(done: int, total: int) -> None:
        nonlocal percent_shown
        if (percent := 100 * done // total) != percent_shown:
            percent_shown = percent
            _send({"progress": percent})

    try:
        with api.listening(listen), api.watching(watch):
            question = question.with_pools_placed()
            reply = replies.of_result(answer(question), question)
    except Exception as error:
        reply = replies.of_error(error)
    listed = [{"kind": kind, "text": text} for text, kind in remarks.items()]
    return {**reply, "remarks": listed, "command": question.command_line()}


def _read(questions: SimpleQueue[PageQuestion]) -> None:
    try:
        while True:
            questions.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main()
