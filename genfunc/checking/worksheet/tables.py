"""The claims that a table makes without any sign.

A row headed "Total" claims to hold the sums of the columns. And where nearly every row keeps one
relation, such as "the fourth column is the second times the third", the others claim to keep it
too. Each such claim gets a `Verdict`, whose sign is the cell that holds the result.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, groupby
from typing import NamedTuple

from genfunc.checking.worksheet.values import SideValue, value_of
from genfunc.checking.worksheet.verdicts import Verdict
from genfunc.expressions.arithmetic import Range, bits, rounded_from
from genfunc.expressions.tokens import Role, TextToken, nested, spelt
from genfunc.expressions.trees import operation

_TOTAL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|sum)\b|(?:in )?all$|overall$|σ$")
_LEAST_KEEPING = 3
_KEEPING_PER_BREAK, _MOST_BREAKS = 5, 3
"""One row may break a relation. A few more may, if five times as many keep it."""
_DISTINCTIVE = 1000
"""Rows whose results multiply to less than this may keep a relation by chance."""
_REACH, _MOST_COLUMNS, _MOST_BITS = 6, 40, 4000


class _TableRow(NamedTuple):
    labels: list[str]
    """Each cell's text, in lower case."""
    cells: dict[int, SideValue]
    """The cells that hold a number, by column."""

    @property
    def heading(self) -> str:
        """The text of its first cell that is neither empty nor a number."""
        return next((t for at, t in enumerate(self.labels) if t and at not in self.cells), "")


class _Relation(NamedTuple):
    """A column is the sum or the product of some others."""

    result: int
    operator: str
    operands: tuple[int, ...]


def table_verdicts(tokens: Iterable[TextToken]) -> Iterator[Verdict]:
    """The verdicts on every table of a text."""
    for header, rows in _tables(tokens):
        whole = [row for row in rows if not header or not any(row.labels[len(header) :])]
        body = [row for row in whole if not _TOTAL.match(row.heading)]
        related = list(_related(header, body))
        # A total that adds up the right value of a wrong cell repeats no slip.
        mended = {v.pair[1].run: v.pair[0].exact.low for _, v in related if v.pair and not v.holds}
        totals = list(_totals(rows, mended, is_aligned=len(whole) == len(rows)))
        confirmed = {column for _, column in totals}
        yield from (v._replace(blames_left=column in confirmed) for column, v in related)
        yield from (verdict for verdict, _ in totals)


def _tables(tokens: Iterable[TextToken]) -> Iterator[tuple[list[str], list[_TableRow]]]:
    """Each table's header, which may be empty, and its rows that hold numbers."""
    header: list[str] = []
    rows: list[_TableRow] = []
    for _, group in groupby(tokens, lambda token: token.line):
        line = [token for token in group if token.role is not Role.NEWLINE]
        if all(token.role is Role.STOP for token in line):
            continue
        row = _row(line) if any(token.role is Role.CELL for token in line) else None
        if row is not None and row.cells:
            rows.append(row)
        elif row is None or (sum(map(bool, row.labels)) > 1 and not _has_gap(row)):
            if rows:
                yield header, rows
            header, rows = row.labels if row else [], []
        elif rows:
            rows.append(row)
    if rows:
        yield header, rows


def _has_gap(row: _TableRow) -> bool:
    """Whether a row without numbers stands for missing ones, and so starts no new table."""
    return any(label in ("?", "n/a", "na", "tbd", "unknown", "-") for label in row.labels)


def _row(line: Sequence[TextToken]) -> _TableRow:
    runs: list[list[TextToken]] = [[]]
    for token in line[1:] if line[0].role is Role.CELL else line:
        if token.role is Role.CELL:
            runs.append([])
        else:
            runs[-1].append(token)
    runs = [nested([replace(t, gap=1) for t in run[:1]] + run[1:]) for run in runs]
    cells = {at: value for at, run in enumerate(runs) if (value := _cell_value(run))}
    return _TableRow([spelt(run).lower().strip(" :") for run in runs], cells)


def _cell_value(run: Sequence[TextToken]) -> SideValue | None:
    """A cell's number: all of it, or what follows its last sign."""
    start = max((at + 1 for at, token in enumerate(run) if token.role is Role.SIGN), default=0)
    value = value_of(run[start:]) if any(t.role is not Role.WORD for t in run[start:]) else None
    is_range = len(run) == 3 and run[1].meaning == "-"
    return value if value and not is_range and bits(value.exact.low) <= _MOST_BITS else None


def _stands_for(cell: SideValue) -> Range:
    """The values that a cell may be a rounding of."""
    numeral = cell.run[-1].numeral
    if numeral is None or numeral.whole or abs(cell.exact.low) != numeral.value:
        return cell.exact
    low, high = rounded_from(numeral, numeral.step)
    return Range(low, high) if cell.exact.low >= 0 else Range(-high, -low)


def _agrees(operator: str, operands: Sequence[SideValue], result: SideValue) -> bool:
    """Whether the result is the operands' sum or product, as far as their rounding shows."""
    ranges = [_stands_for(cell) for cell in operands]
    combine = sum if operator == "+" else math.prod
    exact = Fraction(combine(cell.exact.low for cell in operands))
    ends = [Fraction(combine(each)) for each in zip(*ranges, strict=True)]
    if (
        exact.denominator > 1
        and operator == "*"
        and abs(exact - result.exact.low) <= Fraction(1, 2)
    ):
        return _stands_for(result) == result.exact or Range(min(ends), max(ends)).meets(
            _stands_for(result)
        )
    return Range(min(*ends, exact), max(*ends, exact)).meets(_stands_for(result))


def _verdict(
    operator: str, operands: Sequence[SideValue], result: SideValue, holds: bool
) -> Verdict:
    first, last = result.run[0], result.run[-1]
    sign = TextToken(Role.SIGN, "=", first.line, meaning="=", span=(first.span[0], last.span[1]))
    joint = TextToken(
        Role.OPERATOR, "+" if operator == "+" else "×", first.line, 1, meaning=operator
    )
    run: list[TextToken] = []
    for cell in operands:
        run += [
            joint,
            *(
                cell.run
                if len(cell.run) == 1
                else [TextToken(Role.GROUP, "(", first.line, inside=cell.run)]
            ),
        ]
    spaced = tuple(run[1:])
    combine = sum if operator == "+" else math.prod
    exact = Range.at(combine(cell.exact.low for cell in operands))
    left = SideValue(exact, spaced, operation(operator, *(cell.tree for cell in operands)))
    return Verdict(sign, f"{spelt(spaced)} = {spelt(result.run)}", (left, result), holds)


def _related(header: list[str], rows: list[_TableRow]) -> Iterator[tuple[int, Verdict]]:
    """For each column that others give, the verdict on each row, with the column's number."""
    columns = sorted({column for row in rows for column in row.cells})[:_MOST_COLUMNS]
    blamed: set[int] = set()
    for result in columns if len(rows) >= _LEAST_KEEPING else ():
        is_named = any(word in "".join(header[result : result + 1]) for word in ("total", "sum"))
        found = [(r, _breaking(r, rows, is_named)) for r in _relations(result, columns)]
        kept = [(relation, breaking) for relation, breaking in found if breaking is not None]
        if not kept:
            continue
        relation, breaking = min(kept, key=lambda each: len(each[1]))
        for at, row in enumerate(rows):
            if (operands := _operands(relation, row)) and not (at in breaking and at in blamed):
                yield (
                    result,
                    _verdict(relation.operator, operands, row.cells[result], at not in breaking),
                )
        blamed.update(breaking)


def _relations(result: int, columns: list[int]) -> Iterator[_Relation]:
    """Any two or three columns nearby, and any longer stretch that ends or starts at the result."""
    place = columns.index(result)
    before, after = columns[:place], columns[place + 1 :]
    near = [*before[-_REACH:], *after[:_REACH]]
    stretches = [before[start:] for start in range(len(before) - 3)]
    stretches += [after[:end] for end in range(4, len(after) + 1)]
    for operands in (*combinations(near, 2), *combinations(near, 3), *stretches):
        yield _Relation(result, "+", tuple(operands))
        yield _Relation(result, "*", tuple(operands))


def _operands(relation: _Relation, row: _TableRow) -> list[SideValue]:
    """The row's operands, or none if a cell of the relation has no number."""
    if row.cells.keys() >= {relation.result, *relation.operands}:
        return [row.cells[column] for column in relation.operands]
    return []


def _breaking(relation: _Relation, rows: list[_TableRow], is_named: bool) -> list[int] | None:
    """The places of the few rows that break a relation; None if the table does not keep it."""
    breaking: list[int] = []
    telling: dict[tuple[Range, ...], int] = {}
    idle = (0,) if relation.operator == "+" else (0, 1)
    keeping = 0
    for at, row in enumerate(rows):
        if not (operands := _operands(relation, row)):
            continue
        result = row.cells[relation.result]
        if not _agrees(relation.operator, operands, result):
            breaking.append(at)
            if len(breaking) > min(max(len(rows) // _KEEPING_PER_BREAK, 1), _MOST_BREAKS):
                return None
            continue
        keeping += 1
        if sum(cell.exact.low not in idle for cell in operands) > 1:
            telling[tuple(cell.exact for cell in operands)] = _figures(result)
    is_distinctive = is_named or math.prod(list(telling.values())[:20]) >= _DISTINCTIVE
    is_rare = len(breaking) <= max(keeping // _KEEPING_PER_BREAK, 1)
    is_shown = keeping >= _LEAST_KEEPING and len(telling) >= (2 if is_named else _LEAST_KEEPING)
    return breaking if is_shown and is_distinctive and is_rare else None


def _figures(cell: SideValue) -> int:
    """A cell's digits as a whole number: how many other values it could have had."""
    numeral = cell.run[-1].numeral
    return int(numeral.value / numeral.step) if numeral else abs(cell.exact.low.numerator)


def _totals(
    rows: list[_TableRow], mended: dict[tuple[TextToken, ...], Fraction], is_aligned: bool
) -> Iterator[tuple[Verdict, int | None]]:
    """The verdict on each total, and its column if the cells as written add up to it."""
    places = [at for at, row in enumerate(rows) if _TOTAL.match(row.heading)]
    for turn, place in enumerate(places):
        start = places[turn - 1] + 1 if turn else 0
        since = rows[start:place]
        # It may add up the rows since the last total, all rows above, or the totals above.
        spans = [since, [*rows[max(start - 1, 0) : start], *since]]
        if place == places[-1]:
            spans += [[row for row in rows if not _TOTAL.match(row.heading)]]
            spans += [[*(rows[at] for at in places[:turn]), *since]]
        for column, total in rows[place].cells.items():
            sums = [[row.cells[column] for row in span if column in row.cells] for span in spans]
            sums = [cells for cells in sums if len(cells) > 1]
            if not sums:
                continue
            found = (
                (o, cells)
                for o in "+*"
                for cells in sums
                if _agrees(o, cells[: None if o == "+" else 20], total)
            )
            if agreeing := next(found, None):
                yield _verdict(*agreeing, total, holds=True), column
                continue
            cells = min(
                sums, key=lambda each: abs(sum(c.exact.low for c in each) - total.exact.low)
            )
            is_mended = sum(mended.get(c.run, c.exact.low) for c in cells) == total.exact.low
            verdict = _verdict("+", cells, total, holds=is_mended)
            has_text = any(_is_text(row, column) for row in since)
            doubt = (
                ""
                if is_mended
                else _total_doubt(rows[place], cells, total, has_text or not is_aligned)
            )
            yield (verdict._replace(pair=None, reason=doubt) if doubt else verdict), None


def _is_text(row: _TableRow, column: int) -> bool:
    label = "".join(row.labels[column : column + 1])
    return column not in row.cells and bool(label.strip("-—"))


def _total_doubt(
    row: _TableRow, cells: Sequence[SideValue], total: SideValue, is_partial: bool
) -> str:
    """Why a total that is not its column's sum may be no slip."""
    if is_partial:
        return "some cells of its column were not read"
    if not _TOTAL.fullmatch(row.heading):
        return "it may be the total of something else"
    numbers = [cell.exact.low for cell in cells]
    if min(numbers) <= total.exact.low <= max(numbers):
        return "it may be a mean or a largest value, not a sum"
    return ""
