"""Build the `OddsTable` for a sweep, a distribution, several events or `--marginal`.

A sweep asks the question at each setting of the parameters, and at each turn or number of draws.
With `--by` or `--marginal`, each such point gives several rows. The caption under the table has the
mean of each distribution or, with `--target`, the first row of each curve that reaches that chance.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import lcm
from typing import NamedTuple

from genfunc import sweep, values
from genfunc.display import PROBABILITY, Key, Row
from genfunc.display.layout import show_key, show_setting
from genfunc.display.numbers import percent, rounded
from genfunc.draws import advice
from genfunc.draws.assumptions import Varying, assumptions
from genfunc.draws.deck import IMPOSSIBLE, Parameters
from genfunc.draws.question import Chances, Horizon, Question
from genfunc.draws.results import CHANGE, WITHOUT_EFFECTS, Mean, OddsTable
from genfunc.errors import GenfuncError, InputError
from genfunc.kernels.digits import fraction_text
from genfunc.values import shown

_MOST_LINES = 20
"""Of means or targets under a table."""
_TARGET = r"\s*(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}|\d{1,30}/0*[1-9]\d{0,30})\s*(%?)\s*"


class OddsSweep(NamedTuple):
    """Every point to answer: each event, with each set of parameters, with each horizon."""

    events: Mapping[Key, str | None]
    """A single event has the key ()."""
    names: tuple[str, ...]
    """The swept parameters."""
    settings: Mapping[Key, Parameters]
    unit: str | None
    """`turn` or `draws`, if that is swept."""
    steps: Sequence[Key]
    """The key of each horizon."""
    varying: Varying

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of all that is swept."""
        events = () if () in self.events else ("event",)
        return (*events, *self.names, self.unit) if self.unit else (*events, *self.names)


class TableOptions(NamedTuple):
    """What a table is to show of each point, and of them all."""

    by: Sequence[str]
    marginal: bool
    target: Fraction | None
    best: int | None


Ask = Callable[[str | None, Parameters], tuple[Question, Sequence[Horizon]]]
"""Makes the question for an event and a setting, and lists its horizons."""


class _PointAnswer(NamedTuple):
    """The answer at one point of a sweep, and with `--marginal` those with each card cut."""

    answer: Chances
    cuts: Mapping[str, Chances | GenfuncError]

    def rows(self, point: Key) -> list[Row]:
        def plain(answer: Chances) -> tuple[Fraction, ...]:
            return () if answer.without_effects is None else (answer.without_effects,)

        if not self.cuts:
            last = plain(self.answer)
            return [Row(point + key, (each, *last)) for key, each in self.answer.chances.items()]
        before = self.answer.chances[()]
        return [
            Row((*point, card), (cut.chances[()], cut.chances[()] - before, *plain(cut)))
            if isinstance(cut, Chances)
            else Row((*point, card), error=cut)
            for card, cut in self.cuts.items()
        ]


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


def tabulate(ask: Ask, grid: OddsSweep, options: TableOptions) -> OddsTable:
    """The table of every point. A row that fails loses no other; if all fail, so does the table."""
    by, marginal, target, best = options
    points, assumed = _answers(ask, grid, marginal)
    rows: list[Row] = []
    answers: dict[Key, Chances] = {}
    for point, found in points.items():
        if isinstance(found, GenfuncError):
            rows.append(Row(point, error=found))
        else:
            rows += found.rows(point)
            answers[point] = found.answer
    means = [mean for point, each in answers.items() for mean in _means(point, each, by)]
    lines = [_mean_line(mean, grid.columns) for mean in means]
    summary = {"mean_if_ever" if m.partial else "mean": m.value for m in means if len(means) == 1}
    measures = [PROBABILITY]
    if marginal:
        measures.append(CHANGE)
        lines = [_uncut_line(point, each, grid.columns) for point, each in answers.items()]
        summary = {"probability": answers[()].chances[()]} if () in answers else {}
    if any(each.without_effects is not None for each in answers.values()):
        measures.append(WITHOUT_EFFECTS)
    across = grid.unit or _longest(grid)
    reached: list[Key] = []
    if target is not None:
        reached, lines = _reaching(rows, grid.columns, across, target)
        summary = {"target": target}
    if best is not None:
        rows, line = advice.best_rows(rows, best)
        lines.insert(0, line)
    if len(lines) > _MOST_LINES:
        more = len(lines) - _MOST_LINES
        lines[_MOST_LINES:] = [f"... and {more:,} more lines. --json has the figures."]
    return OddsTable(
        (*grid.columns, *(["card"] if marginal else by)),
        tuple(rows),
        tuple(measures),
        breakdown=len(by),
        summary=summary,
        caption="\n".join(lines),
        across="" if by or marginal else across,
        assumptions=assumed,
        means=tuple(means),
        reached=tuple(reached),
        ranked=marginal or best is not None,
    )


def _answers(
    ask: Ask, grid: OddsSweep, marginal: bool
) -> tuple[dict[Key, _PointAnswer | GenfuncError], tuple[str, ...]]:
    """The answer or the error at each point, and what the answers assume."""
    assumed: tuple[str, ...] = ()

    def at_horizon(question: Question, horizon: Horizon) -> _PointAnswer:
        nonlocal assumed
        answer = question.answer(horizon)
        if not assumed or question.tied:
            assumed = assumptions(question, horizon, answer, grid.varying)
        return _PointAnswer(answer, advice.cuts(question, horizon) if marginal else {})

    def at_setting(keys: tuple[Key, Key]) -> list[_PointAnswer | GenfuncError]:
        question, horizons = ask(grid.events[keys[0]], grid.settings[keys[1]])
        return sweep.run(partial(at_horizon, question), horizons)

    settings = list(product(grid.events, grid.settings))
    points = {
        event + setting + step: curve if isinstance(curve, GenfuncError) else curve[number]
        for (event, setting), curve in zip(settings, sweep.run(at_setting, settings), strict=True)
        for number, step in enumerate(grid.steps)
    }
    errors = [each for each in points.values() if isinstance(each, GenfuncError)]
    if len(errors) == len(points):
        raise min(errors, key=lambda error: isinstance(error, IMPOSSIBLE))
    return points, assumed


def _uncut_line(point: Key, answer: Chances, columns: Sequence[str]) -> str:
    where = f" at {show_setting(columns, point)}" if columns else ""
    chance = percent(answer.chances[()])
    return f"With no cut{where}: {chance}. Each row has one copy of its card made a blank."


def _longest(grid: OddsSweep) -> str:
    """The parameter with the most values, numbers before text."""

    def length(column: int) -> tuple[bool, int]:
        found = {key[column] for key in grid.settings}
        return not any(isinstance(each, str) for each in found), len(found)

    return grid.names[max(range(len(grid.names)), key=length)] if grid.names else ""


def _means(point: Key, answer: Chances, by: Sequence[str]) -> Iterator[Mean]:
    """The mean of each quantity. It adds over one denominator, since adding fractions is slow."""
    if not by:
        return
    ratios = [chance.as_integer_ratio() for chance in answer.chances.values()]
    whole = lcm(*[denominator for _, denominator in ratios])
    shares = [whole // denominator * numerator for numerator, denominator in ratios]
    assert sum(shares) == whole, "a distribution must add up to 1"
    for place, quantity in enumerate(by):
        total: Fraction | int = 0
        weight = 0
        for key, share in zip(answer.chances, shares, strict=True):
            part = key[place]
            value = answer.averages.get(part) if isinstance(part, str) else part
            if value is not None:
                total, weight = total + value * share, weight + share
        if weight:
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
        chances = [(row.key, p) for row in own for p in row.values[:1] if isinstance(p, Fraction)]
        key, chance = next((each for each in chances if each[1] >= target), ((), None))
        if chance is None:
            highest = f"; the highest is {percent(max(p for _, p in chances))}" if chances else ""
            lines.append(f"{lead}{goal} is not reached{highest}.")
        else:
            reached.append(key)
            where = f"{across} = {show_key(key[axis])}"
            lines.append(f"{lead}{goal} is first reached at {where} ({percent(chance)}).")
    return reached, lines
