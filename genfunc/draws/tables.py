"""Build the `OddsTable` for a sweep or a distribution.

A sweep asks the question at each setting of the parameters, and at each turn or number of draws.
With `--by`, each such point gives several rows. The caption under the table has the mean of each
distribution or, with `--target`, the first row of each curve that reaches that chance.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple

from genfunc import sweep, values
from genfunc.display import PROBABILITY, Key, Row
from genfunc.display.layout import show_key, show_setting
from genfunc.display.numbers import percent, rounded
from genfunc.draws.assumptions import assumptions
from genfunc.draws.deck import Parameters
from genfunc.draws.question import Horizon, Question
from genfunc.draws.results import Mean, OddsTable
from genfunc.errors import GenfuncError, InputError
from genfunc.kernels.digits import fraction_text
from genfunc.values import shown

_MOST_LINES = 20
"""Of means or targets under a table."""
_TARGET = r"\s*(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}|\d{1,30}/0*[1-9]\d{0,30})\s*(%?)\s*"


class OddsSweep(NamedTuple):
    """Every point to answer: each set of parameters with each horizon."""

    names: tuple[str, ...]
    """The swept parameters."""
    settings: Mapping[Key, Parameters]
    unit: str | None
    """`turn` or `draws`, if that is swept."""
    horizons: Mapping[Key, Horizon]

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
    ask: Callable[[Parameters], Question],
    grid: OddsSweep,
    by: Sequence[str],
    target: Fraction | None,
) -> OddsTable:
    """The table of every point. A row that fails loses no other; if all fail, so does the table."""
    assumed: tuple[str, ...] = ()

    def at_horizon(question: Question, horizon: Horizon) -> dict[Key, Fraction]:
        nonlocal assumed
        answer = question.answer(horizon)
        if not assumed or question.tied:
            vary = {"decks_vary": bool(grid.names), "horizons_vary": bool(grid.unit)}
            assumed = assumptions(question, horizon, answer, **vary)
        return answer.chances

    def at_setting(parameters: Parameters) -> list[dict[Key, Fraction] | GenfuncError]:
        return sweep.run(partial(at_horizon, ask(parameters)), list(grid.horizons.values()))

    rows: list[Row] = []
    means: list[Mean] = []
    curves = sweep.run(at_setting, list(grid.settings.values()))
    for setting, curve in zip(grid.settings, curves, strict=True):
        for number, point in enumerate(grid.horizons):
            chances = curve if isinstance(curve, GenfuncError) else curve[number]
            if isinstance(chances, GenfuncError):
                rows.append(Row(setting + point, error=chances))
            else:
                rows += [Row(setting + point + key, (p,)) for key, p in chances.items()]
                means += _means(setting + point, chances, by)
    if not assumed and rows[0].error is not None:
        raise rows[0].error
    lines = [_mean_line(mean, grid.columns) for mean in means]
    summary = {"mean_if_ever" if m.partial else "mean": m.value for m in means if len(means) == 1}
    across = grid.unit or _longest(grid)
    reached: list[Key] = []
    if target is not None:
        reached, lines = _reaching(rows, grid.columns, across, target)
        summary = {"target": target}
    if len(lines) > _MOST_LINES:
        more = len(lines) - _MOST_LINES
        lines[_MOST_LINES:] = [f"... and {more:,} more lines. --json has the figures."]
    return OddsTable(
        (*grid.columns, *by),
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


def _longest(grid: OddsSweep) -> str:
    """The parameter with the most values, numbers before text."""

    def length(column: int) -> tuple[bool, int]:
        found = {key[column] for key in grid.settings}
        return not any(isinstance(each, str) for each in found), len(found)

    return grid.names[max(range(len(grid.names)), key=length)] if grid.names else ""


def _means(point: Key, chances: Mapping[Key, Fraction], by: Sequence[str]) -> Iterator[Mean]:
    """The mean of each quantity. It adds over one denominator, since adding fractions is slow."""
    whole = lcm(*(chance.denominator for chance in chances.values()))
    shares = [(key, whole // p.denominator * p.numerator) for key, p in chances.items()]
    assert not by or sum(n for _, n in shares) == whole, "a distribution must add up to 1"
    for place, quantity in enumerate(by):
        terms = [(value, n) for key, n in shares if not isinstance(value := key[place], str)]
        if weight := sum(n for _, n in terms):
            total = sum(value * n for value, n in terms)
            yield Mean(point, quantity, Fraction(total, weight), weight < whole)


def _mean_line(mean: Mean, columns: Sequence[str]) -> str:
    where = f" at {show_setting(columns, mean.key)}" if columns else ""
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
        lead = f"With {show_setting(others, curve)}: " if others else ""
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
