"""The claims that a table makes without any sign.

A row headed "Total" claims to hold the sums of the columns. And where nearly every row keeps one
relation, such as "the fourth column is the second times the third", the others claim to keep it
too. Each such claim gets a `Verdict`, whose sign is the cell that holds the result.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import add, mul
from typing import NamedTuple

from genfunc.checking.worksheet.cells import TableRow, tables_in
from genfunc.checking.worksheet.sides import TokenRun
from genfunc.checking.worksheet.values import SideValue
from genfunc.checking.worksheet.verdicts import Verdict
from genfunc.expressions.arithmetic import Range, rounded_from
from genfunc.expressions.tokens import Role, TextToken, spelt
from genfunc.expressions.trees import operation

_TOTAL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|sum)\b|(?:in )?all$|overall$|σ$")
_LEAST_KEEPING = 3
_KEEPING_PER_BREAK, _MOST_BREAKS = 5, 3
"""One row may break a relation. A few more may, if five times as many keep it."""
_DISTINCTIVE = 1000
"""Rows whose results multiply to less than this may keep a relation by chance."""
_REACH, _MOST_COLUMNS, _MOST_FACTORS = 6, 40, 5


class _Relation(NamedTuple):
    """A column is the sum or the product of some others."""

    result: int
    operator: str
    operands: tuple[int, ...]


def table_verdicts(tokens: Iterable[TextToken]) -> Iterator[Verdict]:
    """The verdicts on every table of a text, each under the reading that makes most hold."""
    for header, rows in tables_in(tokens):
        readings = [rows]
        written = (token for row in rows for cell in row.cells.values() for token in cell.run)
        if any(token.numeral and token.numeral.other for token in written):
            readings.append([row.with_points_as_separators() for row in rows])
        judged = (list(_judged_table(header, each)) for each in readings)
        yield from max(judged, key=lambda verdicts: sum(verdict.holds for verdict in verdicts))


def _judged_table(header: list[str], rows: list[TableRow]) -> Iterator[Verdict]:
    whole = [row for row in rows if not header or not any(row.labels[len(header) :])]
    body = [row for row in whole if not _TOTAL.match(row.heading)]
    related = list(_related(header, body))
    # A total that adds up the right value of a wrong cell repeats no slip.
    mended = {v.pair[1].run: v.pair[0].exact.low for _, v in related if v.pair and not v.holds}
    totals = list(_totals(rows, mended, is_aligned=len(whole) == len(rows)))
    confirmed = {column for _, column in totals}
    yield from (v._replace(blames_left=column in confirmed) for column, v in related)
    yield from (verdict for verdict, _ in totals)


def _stands_for(cell: SideValue) -> Range:
    """The values that a cell may be a rounding of."""
    numeral = cell.run[-1].numeral
    if numeral is None or numeral.whole or abs(cell.exact.low) != numeral.value:
        return cell.exact
    low, high = rounded_from(numeral, numeral.step)
    return Range(low, high) if cell.exact.low >= 0 else Range(-high, -low)


def _combined(operator: str, numbers: Iterable[Fraction]) -> Fraction:
    return reduce(add if operator == "+" else mul, numbers)


def _exact(operator: str, operands: Sequence[SideValue]) -> Fraction:
    return _combined(operator, (cell.exact.low for cell in operands))


def _agrees(operator: str, operands: Sequence[SideValue], result: SideValue) -> bool:
    """Whether the result is the operands' sum or product, as far as their rounding shows."""
    exact, stated = _exact(operator, operands), _stands_for(result)
    is_rounded_product = operator == "*" and stated == result.exact
    if exact == result.exact.low or (is_rounded_product and 2 * abs(exact - stated.low) <= 1):
        return True
    lows, highs = zip(*map(_stands_for, operands), strict=True)
    if lows == highs:
        return stated.low <= exact <= stated.high
    ends = exact, _combined(operator, lows), _combined(operator, highs)
    return Range(min(ends), max(ends)).meets(stated)


def _verdict(
    operator: str, operands: Sequence[SideValue], result: SideValue, holds: bool
) -> Verdict:
    """The verdict on the equation that the cells stand for."""
    line, span = result.run[0].line, (result.run[0].span[0], result.run[-1].span[1])
    joint = TextToken(Role.OPERATOR, "+" if operator == "+" else "×", line, 1, meaning=operator)
    run: list[TextToken] = []
    for cell in operands:
        bracketed = TextToken(Role.GROUP, "(", line, 1, inside=cell.run)
        run += [joint, cell.run[0] if len(cell.run) == 1 else bracketed]
    tree = operation(operator, *(cell.tree for cell in operands))
    left = SideValue(Range.at(_exact(operator, operands)), tuple(run[1:]), tree)
    sign = TextToken(Role.SIGN, "=", line, meaning="=", span=span)
    return Verdict(sign, f"{spelt(left.run)} = {spelt(result.run)}", (left, result), holds)


def _related(header: list[str], rows: list[TableRow]) -> Iterator[tuple[int, Verdict]]:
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


def _operands(relation: _Relation, row: TableRow) -> list[SideValue]:
    """The row's operands, or none if a cell of the relation has no number."""
    if row.cells.keys() >= {relation.result, *relation.operands}:
        return [row.cells[column] for column in relation.operands]
    return []


def _breaking(relation: _Relation, rows: list[TableRow], is_named: bool) -> list[int] | None:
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
    # Two rows show a relation only if the header names it, or their results are long.
    least = _DISTINCTIVE if len(telling) >= _LEAST_KEEPING else _DISTINCTIVE**2
    is_distinctive = is_named or math.prod(list(telling.values())[:20]) >= least
    is_rare = len(breaking) <= max(keeping // _KEEPING_PER_BREAK, 1)
    is_shown = keeping >= _LEAST_KEEPING and len(telling) >= 2
    return breaking if is_shown and is_distinctive and is_rare else None


def _figures(cell: SideValue) -> int:
    """A cell's digits as a whole number: how many other values it could have had."""
    numeral = cell.run[-1].numeral
    return int(numeral.value / numeral.step) if numeral else abs(cell.exact.low.numerator)


def _totals(
    rows: list[TableRow], mended: Mapping[TokenRun, Fraction], is_aligned: bool
) -> Iterator[tuple[Verdict, int | None]]:
    """The verdict on each total, and its column if the cells as written add up to it."""
    for row, spans in _spans(rows):
        for column, total in row.cells.items():
            columns = [[r.cells[column] for r in span if column in r.cells] for span in spans]
            columns = [cells for cells in columns if len(cells) > 1]
            ways = [("+", cells) for cells in columns]
            ways += [("*", cells) for cells in columns if len(cells) <= _MOST_FACTORS]
            if way := next((way for way in ways if _agrees(*way, total)), None):
                yield _verdict(*way, total, holds=True), column
            elif columns:
                cells = min(columns, key=lambda each: abs(_exact("+", each) - total.exact.low))
                holds = sum(mended.get(c.run, c.exact.low) for c in cells) == total.exact.low
                verdict = _verdict("+", cells, total, holds)
                is_partial = not is_aligned or any(_is_text(each, column) for each in spans[0])
                doubt = "" if holds else _total_doubt(row, cells, total, is_partial)
                yield (verdict._replace(pair=None, reason=doubt) if doubt else verdict), None


def _spans(rows: list[TableRow]) -> Iterator[tuple[TableRow, list[list[TableRow]]]]:
    """Each row of totals, and each set of rows that it may add up."""
    places = [at for at, row in enumerate(rows) if _TOTAL.match(row.heading)]
    for turn, place in enumerate(places):
        start = places[turn - 1] + 1 if turn else 0
        since, with_last_total = rows[start:place], rows[max(start - 1, 0) : place]
        spans = [since, with_last_total]
        if place == places[-1]:
            spans.append([row for row in rows if not _TOTAL.match(row.heading)])
            spans.append([*(rows[at] for at in places[:turn]), *since])
        yield rows[place], spans


def _is_text(row: TableRow, column: int) -> bool:
    label = "".join(row.labels[column : column + 1])
    return column not in row.cells and bool(label.strip("-—"))


def _total_doubt(
    row: TableRow, cells: Sequence[SideValue], total: SideValue, is_partial: bool
) -> str:
    """Why a total that is not its column's sum may be no slip."""
    if is_partial:
        return "some cells of its column were not read"
    if not _TOTAL.fullmatch(row.heading):
        return "it may be the total of something else"
    numbers = [cell.exact.low for cell in cells]
    if 0 <= min(numbers) <= total.exact.low <= max(numbers):
        return "it may be a mean or a largest value, not a sum"
    return ""
