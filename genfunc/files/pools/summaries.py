"""Rows such as `Total` and `Average`, which sum up a spreadsheet's cards and are none themselves.

A name alone is weak evidence, for a card may be called Total Recall or Max. So a row is skipped
only if it has no name that a card is likely to have, and its numbers are the statistic that it
names. A row that shows one of these signs is an error at the table's foot, or else a warning.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import median

from genfunc.errors import InputError, note, warn
from genfunc.files.pools.cells import Spreadsheet, read_number
from genfunc.values import Number, shown, shown_few

RowStatistic = Callable[[Sequence[Number]], Number]

_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|somme|suma"
    r"|soma|razem|итого|всего|合計|合计|总计"
)
_AVERAGE = (
    r"averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|среднее|平均"
)
_MEASURES = "cards|copies|count|quantity|qty|cost|price|value|owned|cmc|mana value"
_SURE = re.compile(
    rf"(?:{_TOTAL}|{_AVERAGE}|median)(?: (?:{_MEASURES}))?(?:\W+\d+)?\W*", re.IGNORECASE
)
"""A name that no card is likely to have."""
_MAX_CHECKED = 200
"""Each check adds up a column, so only the last rows that could be summaries get one."""


def _mean(numbers: Sequence[Number]) -> Number:
    return Fraction(sum(numbers), len(numbers))


def _median(numbers: Sequence[Number]) -> Number:
    return median(map(Fraction, numbers))


_STATISTICS: dict[str, RowStatistic] = {
    rf"^(?:{_TOTAL})\b|\b(?:{_TOTAL})\W*$": sum,
    rf"^(?:{_AVERAGE})\b|\b(?:{_AVERAGE})\W*$": _mean,
    r"^median\b": _median,
    r"^(?:min|minimum|lowest)\W*$": min,
    r"^(?:max|maximum|highest)\W*$": max,
    r"^count\W*$": len,
}
_POSSIBLE = re.compile("|".join(_STATISTICS), re.IGNORECASE)


def without_summaries(sheet: Spreadsheet, name: str) -> Spreadsheet:
    """The sheet without its summary rows. `name` is the column of names."""
    labels = [text or _first_cell(sheet, row) for row, text in enumerate(sheet.cells[name])]
    possible = [row for row, text in enumerate(labels) if _POSSIBLE.search(text[:100])]
    if not possible:
        return sheet
    del possible[:-_MAX_CHECKED]
    foot = sheet.size
    while foot > 1 and foot - 1 in possible:
        foot -= 1
    # The footer is the run of such rows at the table's end, from the first whose label is sure.
    footer = next((r for r in range(foot, sheet.size) if _SURE.fullmatch(labels[r])), sheet.size)
    others = [cells for heading, cells in sheet.cells.items() if heading != name]
    skipped: list[int] = []
    for row in possible:
        label, place = labels[row], f"{sheet.place(row)}: {shown(labels[row])}"
        is_bare = not any(_is_words(cells[row]) and cells[row] != label for cells in others)
        is_sure = row >= footer or (is_bare and bool(_SURE.fullmatch(label)))
        if is_sure and _adds_up(label, row, others, skipped):
            skipped.append(row)
        elif row >= footer and others:
            raise InputError(
                f"{place} looks like a row of totals. Remove it, or if it is a card, move it up."
            )
        elif is_sure or (is_bare and " " in label and _adds_up(label, row, others, skipped)):
            warn(f"{place} is read as a card. If it sums up other rows, remove it.")
    if skipped:
        some = shown_few([labels[row] for row in skipped], 4)
        note(f"{sheet.label}: rows that sum up the others were skipped: {some}")
    return sheet.without(skipped)


def _first_cell(sheet: Spreadsheet, row: int) -> str:
    return next((cells[row] for cells in sheet.cells.values() if cells[row]), "")


def _is_words(cell: str) -> bool:
    """Whether a cell is text such as a card has, and no number, dash, formula or error value."""
    return cell[:1].isalpha() and _readings(cell) == []


def _readings(cell: str) -> list[Number]:
    number = read_number(cell, "A total")
    return [each for each in (number.point, number.comma) if each is not None] if number else []


def _adds_up(label: str, row: int, columns: Sequence[Sequence[str]], earlier: list[int]) -> bool:
    """Whether each number in the row is the statistic of all the cards above, or of its section."""
    statistics = [f for words, f in _STATISTICS.items() if re.search(words, label, re.IGNORECASE)]
    cards = sorted(set(range(row)) - set(earlier))
    section = [each for each in cards if each > max(earlier, default=-1)]
    filled = [cells for cells in columns if _readings(cells[row])]
    return bool(filled) and any(
        all(_states(cells[row], statistics[0], [cells[each] for each in rows]) for cells in filled)
        for rows in (cards, section)
    )


def _states(cell: str, statistic: RowStatistic, above: Sequence[str]) -> bool:
    """Whether a cell is the statistic of those above. An average may be rounded."""
    known = {text: _readings(text) for text in set(above)}
    numbers = [known[text][0] for text in above if known[text]]
    decimals = re.search(r"[.,](\d+)\D*$", cell)
    slack = Fraction(1, 2 * 10 ** min(len(decimals[1]), 12)) if decimals else Fraction(1, 2)
    return bool(numbers) and any(
        abs(Fraction(n - statistic(numbers))) <= slack for n in _readings(cell)
    )
