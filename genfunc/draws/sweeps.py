"""Odds over swept parameters, turns and draws, and distributions, as tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from genfunc import progress, values
from genfunc.display import PROBABILITY, Key, Row
from genfunc.display.layout import show_key
from genfunc.display.numbers import percent, rounded
from genfunc.draws.answering import Question, Span
from genfunc.draws.assumptions import assumptions
from genfunc.draws.decks import Parameters
from genfunc.draws.results import Mean, OddsTable
from genfunc.errors import GenfuncError, InputError
from genfunc.kernels.digits import fraction_text
from genfunc.values import shown

_MOST_LINES = 20
"""Of means or targets under a table."""
_TARGET = r"\s*(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}|\d{1,30}/0*[1-9]\d{0,30})\s*(%?)\s*"


class Sweep(NamedTuple):
    """Every point to answer: each set of parameters with each span."""

    names: tuple[str, ...]
    """The swept parameters."""
    settings: Mapping[Key, Parameters]
    unit: str | None
    """`turn` or `draws`, if that is swept."""
    spans: Mapping[Key, Span]

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of all that is swept."""
        return (*self.names, self.unit) if self.unit else self.names


def target_of(given: object) -> Fraction:
    """A chance written as `90%`, `0.9` or `9/10`."""
    if not isinstance(given, str):
        target = Fraction(values.exact(given, "--target"))
    elif match := re.fullmatch(_TARGET, given):
        target = Fraction(match[1]) / (100 if match[2] else 1)
    else:
        target = Fraction(-1)
    if not 0 <= target <= 1:
        raise InputError(f"--target takes a chance such as 90% or 0.9, not {shown(given)}.")
    return target


def tabulate(
    ask: Callable[[Parameters], Question], sweep: Sweep, by: Sequence[str], target: Fraction | None
) -> OddsTable:
    """A row that fails loses no other. If all fail, so does the table."""
    rows: list[Row] = []
    means: list[Mean] = []
    assumed: tuple[str, ...] = ()
    total = len(sweep.settings) * len(sweep.spans)
    for done, (setting, parameters) in enumerate(sweep.settings.items()):
        try:
            question = ask(parameters)
        except GenfuncError as error:
            rows += [Row(setting + point, error=error) for point in sweep.spans]
            continue
        for number, (point, span) in enumerate(sweep.spans.items()):
            try:
                with progress.part(done * len(sweep.spans) + number, total):
                    answer = question.answer(span)
            except GenfuncError as error:
                rows.append(Row(setting + point, error=error))
                continue
            rows += [Row(setting + point + key, (p,)) for key, p in answer.chances.items()]
            means += _means(setting + point, answer.chances, by)
            if not assumed or question.tied:
                vary = {"decks_vary": bool(sweep.names), "spans_vary": bool(sweep.unit)}
                assumed = assumptions(question, span, answer, **vary)
    if not assumed and rows[0].error is not None:
        raise rows[0].error
    lines = [_mean_line(mean, sweep.columns) for mean in means]
    summary = {"mean_if_ever" if m.partial else "mean": m.value for m in means if len(means) == 1}
    across = sweep.unit or _longest(sweep)
    reached: list[Key] = []
    if target is not None:
        reached, lines = _reaching(rows, sweep.columns, across, target)
        summary = {"target": target}
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [
            f"... and {len(lines) - _MOST_LINES:,} more lines. --json has the figures."
        ]
    return OddsTable(
        (*sweep.columns, *by),
        tuple(rows),
        (PROBABILITY,),
        breakdown=len(by),
        summary=summary,
        caption="\n".join(lines),
        across="" if by else across,
        assumptions=assumed,
        means=tuple(means),
        reached=tuple(reached),
    )


def _longest(sweep: Sweep) -> str:
    """The parameter with the most values, numbers before text."""

    def length(column: int) -> tuple[bool, int]:
        found = {key[column] for key in sweep.settings}
        return not any(isinstance(each, str) for each in found), len(found)

    return sweep.names[max(range(len(sweep.names)), key=length)] if sweep.names else ""


def _means(point: Key, chances: Mapping[Key, Fraction], by: Sequence[str]) -> Iterator[Mean]:
    """Over one denominator, for sums of fractions are slow."""
    whole = lcm(*(chance.denominator for chance in chances.values()))
    shares = [(key, whole // p.denominator * p.numerator) for key, p in chances.items()]
    assert not by or sum(n for _, n in shares) == whole, "a distribution must add up to 1"
    for place, quantity in enumerate(by):
        terms = [(value, n) for key, n in shares if not isinstance(value := key[place], str)]
        if weight := sum(n for _, n in terms):
            total = sum(value * n for value, n in terms)
            yield Mean(point, quantity, Fraction(total, weight), weight < whole)


def _at(columns: Sequence[str], key: Key) -> str:
    return ", ".join(f"{name} = {show_key(part)}" for name, part in zip(columns, key, strict=True))


def _mean_line(mean: Mean, columns: Sequence[str]) -> str:
    where = f" at {_at(columns, mean.key)}" if columns else ""
    exact = fraction_text(mean.value)
    exact = f" = {exact}" if "/" in exact and len(exact) <= 60 else ""
    when = ", when it happens" if mean.partial else ""
    return f"Mean of {mean.quantity}{where}{when}: {rounded(mean.value)}{exact}"


def _reaching(
    rows: Sequence[Row], columns: Sequence[str], across: str, target: Fraction
) -> tuple[list[Key], list[str]]:
    """Along one column, for each value of the others: the first row at or above the target."""
    axis = len(columns) - 1 - columns[::-1].index(across)
    others = (*columns[:axis], *columns[axis + 1 :])
    curves: dict[Key, list[Row]] = defaultdict(list)
    for row in rows:
        curves[row.key[:axis] + row.key[axis + 1 :]].append(row)
    reached, lines = [], []
    goal = percent(target).replace(".00%", "%")
    for curve, own in curves.items():
        lead = f"With {_at(others, curve)}: " if others else ""
        chances = [(row.key, p) for row in own for p in row.values if isinstance(p, Fraction)]
        key, chance = next((each for each in chances if each[1] >= target), ((), None))
        if chance is None:
            highest = f"; the highest is {percent(max(p for _, p in chances))}" if chances else ""
            lines.append(f"{lead}{goal} is not reached{highest}.")
        else:
            reached.append(key)
            where = f"{across} = {show_key(key[axis])}"
            lines.append(f"{lead}{goal} is first reached at {where} ({percent(chance)}).")
    return reached, lines
