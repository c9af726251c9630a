"""`count`, `count_by` and `impact`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack, overload

from genfunc import rules, values
from genfunc.api import sweeping
from genfunc.api.loading import FormatOptions, load
from genfunc.deckspace.count import Rows, count_format, count_rows
from genfunc.errors import InputError, LimitError, listening, note, warn
from genfunc.limits import Limits, machine_memory
from genfunc.model import FilePath, Format
from genfunc.problem.types import Weighting

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from genfunc.display import Key, Table
    from genfunc.files.options import Caps, Size
    from genfunc.recount.verify import Verification

Source = Format | FilePath | None
Amount = int | str | None
Single = int | Fraction | float | str

_PROBED = 100
"""A longer sweep is first probed for a mistake that would fail every row."""
_WEIGHTINGS = {
    (False, False): Weighting.DECKS,
    (True, False): Weighting.PHYSICAL,
    (False, True): Weighting.ORDERED,
    (True, True): Weighting.ORDERED_PHYSICAL,
}
_COUNTED = {
    Weighting.DECKS: "decks",
    Weighting.PHYSICAL: "decks, copies told apart",
    Weighting.ORDERED: "sequences",
    Weighting.ORDERED_PHYSICAL: "sequences, copies told apart",
}


class CountOptions(TypedDict, total=False):
    """The keywords of `count` and `count_by` besides `parameters`, for type checkers."""

    rule: str | Iterable[str]
    rules: str | Iterable[str]
    pool: FilePath | Iterable[FilePath] | None
    owned: FilePath | Mapping[str, int] | None
    caps: "Caps | None"
    size: "Size | None"
    physical: bool
    ordered: bool
    verify: bool
    jobs: int
    executor: "Executor | None"
    max_memory: Amount
    max_work: Amount


class Question(NamedTuple):
    """One count: all that a worker needs."""

    format: Format
    by: tuple[str, ...]
    weighting: Weighting
    limits: Limits
    verify: bool


class Counted(NamedTuple):
    """A result, with what the command line says about it."""

    result: "int | Table"
    format: Format
    verification: "Verification | None" = None


@overload
def count(
    format: Source = None,
    *,
    parameters: Mapping[str, Single] | None = None,
    **options: Unpack[CountOptions],
) -> int: ...
@overload
def count(
    format: Source = None,
    *,
    parameters: Mapping[str, Single | Iterable[Single]],
    **options: Unpack[CountOptions],
) -> "int | Table": ...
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
) -> "int | Table":
    """The number of legal decks. `format` and the other options are those of `load`.

    `physical` tells the copies of a card apart, and `ordered` counts sequences. `verify` recounts
    by a second method. A range or a list among `parameters` is swept, and the result is then a
    `Table`; `jobs` processes, or any `concurrent.futures` executor, share its rows.
    """
    result, _, verification = answer(
        format,
        (),
        parameters,
        options,
        physical=physical,
        ordered=ordered,
        verify=verify,
        jobs=jobs,
        executor=executor,
        max_memory=max_memory,
        max_work=max_work,
    )
    tell_of(verification)
    return result


def count_by(
    format: Source = None,
    *by: str,
    parameters: Mapping[str, Single | Iterable[Single]] | None = None,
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
    """
    if not by:
        raise InputError('count_by needs a quantity after the format: count_by(format, "size").')
    by = tuple(values.text(text, "Each quantity of count_by") for text in by)
    table, _, verification = answer(
        format,
        by,
        parameters,
        options,
        physical=physical,
        ordered=ordered,
        verify=verify,
        jobs=jobs,
        executor=executor,
        max_memory=max_memory,
        max_work=max_work,
    )
    tell_of(verification)
    assert not isinstance(table, int)
    return table


def impact(
    format: Source = None,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> "Table":
    """The count without each rule in turn, by the rule's text; `math.inf` if it is infinite.

    `table.row(rule)` also holds the `factor` by which the rule divides the count.
    """
    from genfunc.deckspace.impact import impact

    limits = Limits.of(max_memory, max_work)
    return impact(load(format, **options), limits)


def answer(
    source: Source,
    by: tuple[str, ...],
    parameters: Mapping[str, Any] | None,
    options: Mapping[str, Any],
    *,
    physical: bool,
    ordered: bool,
    verify: bool,
    jobs: int,
    max_memory: Amount,
    max_work: Amount,
    executor: "Executor | None" = None,
    needs_table: bool = False,
) -> Counted:
    """Check the options, then give one count, a breakdown or a sweep."""
    limits = Limits.of(max_memory, max_work)
    if not type(physical) is type(ordered) is type(verify) is bool:
        raise InputError("`physical`, `ordered` and `verify` are True or False.")
    _check_workers(jobs, executor)
    format, swept = sweeping.load_swept(source, parameters, options)
    if needs_table and not (by or swept):
        raise InputError("--plot needs a table: add --by QUANTITY, or sweep with --set NAME=A..B.")
    question = Question(format, by, _WEIGHTINGS[physical, ordered], limits, verify)
    if swept:
        return Counted(_sweep(question, swept, jobs, executor), format)
    counts = _counts(question)
    verification = _verified(question, counts) if verify else None
    if not any(counts.values()):
        from genfunc.deckspace.clash import note_clash

        note_clash(format, limits)
    return Counted(_breakdown(question, counts) if by else counts[()], format, verification)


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


def _counts(question: Question) -> Rows:
    format, by, weighting, limits, _ = question
    if by:
        return count_rows(format, by, limits, weighting)
    return {(): count_format(format, limits, weighting)}


def _verified(question: Question, counts: Rows) -> "Verification":
    """Recount by the second method. A disagreement is an error."""
    from genfunc.recount.verify import verify

    format, by, weighting, limits, _ = question
    verification = verify(format, counts if by else counts[()], by, weighting, limits=limits)
    verification.require()
    return verification


def tell_of(verification: "Verification | None") -> None:
    """Say which method recounted, or warn that none could."""
    if verification is not None:
        (note if verification.ok else warn)(verification.text)


def _breakdown(question: Question, counts: Rows) -> "Table":
    from genfunc.display import COUNT, Table

    measure = COUNT._replace(label=_COUNTED[question.weighting])
    summary = {"count": sum(counts.values())}
    return Table.of(question.by, counts, measure, breakdown=len(question.by), summary=summary)


def _sweep(
    question: Question, swept: sweeping.Swept, jobs: int, executor: "Executor | None"
) -> "Table":
    from genfunc import sweep
    from genfunc.display import COUNT, Row, Table

    settings = sweeping.grid(swept)
    if len(settings) > _PROBED:
        _probe(question, tuple(swept), settings)
    jobs = min(jobs, len(settings), 2 * (os.cpu_count() or 1))
    if jobs > 1 and (room := machine_memory()) is not None:
        limits = question.limits._replace(memory=min(question.limits.memory, room // jobs))
        question = question._replace(limits=limits)
    answers = sweep.run(partial(_counts_at, question, tuple(swept)), settings, jobs, executor)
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
    measure = COUNT._replace(label=_COUNTED[question.weighting])
    return Table((*swept, *question.by), tuple(rows), (measure,), breakdown=len(question.by))


def _at(question: Question, names: tuple[str, ...], setting: "Key") -> Format:
    return load(question.format, parameters=dict(zip(names, setting, strict=True)))


def _probe(question: Question, names: tuple[str, ...], settings: Sequence["Key"]) -> None:
    """Raise an error that the rules give alike at both ends of a sweep and in between."""
    found = {}
    for setting in (*settings[:: len(settings) // 7], settings[-1]):
        try:
            with listening(lambda remark: None):
                rules.cases(_at(question, names, setting), question.by, question.weighting)
        except InputError as error:
            found[str(error)] = error
        except LimitError:
            return
        else:
            return
    if len(found) == 1:
        raise found.popitem()[1]


def _counts_at(question: Question, names: tuple[str, ...], setting: "Key") -> Rows:
    """One setting of a sweep."""
    question = question._replace(format=_at(question, names, setting))
    counts = _counts(question)
    if question.verify:
        tell_of(_verified(question, counts))
    return counts
