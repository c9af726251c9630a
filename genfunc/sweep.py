"""Run a sweep: ask one question at many settings, on the workers if there are any.

Counts and odds both use this to fill a table with a row for each value of a parameter. A setting
that fails gives its error in place of an answer, so the other rows are not lost. Notes and
warnings are collected from every setting, and each different one is passed on once at the end.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from genfunc import errors, workers

_S = TypeVar("_S")
_T = TypeVar("_T")
_Attempt = tuple[_T | errors.GenfuncError, list[errors.GenfuncWarning]]
"""One setting's answer or error, with its remarks: a worker has no listener to give them to."""


def run(question: Callable[[_S], _T], settings: Sequence[_S]) -> list[_T | errors.GenfuncError]:
    """The answer to the question at each setting, or the error that it raised, in order.

    >>> def half(n):
    ...     if n % 2:
    ...         raise errors.InputError(f"{n} is odd.")
    ...     return n // 2
    >>> run(half, [2, 3, 4])
    [1, InputError('3 is odd.'), 2]
    """
    attempts: list[_Attempt[_T]] = [
        (outcome, []) if isinstance(outcome, errors.GenfuncError) else outcome
        for outcome in workers.outcomes(partial(_attempt, question), settings)
    ]
    for remark in {str(each): each for _, remarks in attempts for each in remarks}.values():
        errors.tell(remark)
    return [answer for answer, _ in attempts]


def _attempt(question: Callable[[_S], _T], setting: _S) -> _Attempt[_T]:
    remarks: list[errors.GenfuncWarning] = []
    with errors.listening(remarks.append):
        return workers.outcome(question, setting), remarks
