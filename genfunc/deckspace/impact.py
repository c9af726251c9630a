"""Measure what each rule costs, by counting the decks without it.

The factor is that count over the whole format's. It is 1 for a rule that changes nothing, and
infinite for a rule that is all that bounds the deck.
"""

from fractions import Fraction

from genfunc import errors, progress
from genfunc.deckspace.clash import note_clash
from genfunc.deckspace.count import count_format
from genfunc.display import INFINITE, Cell, Measure, Row, Table
from genfunc.display.numbers import brief_count
from genfunc.limits import Limits
from genfunc.model import Format

MEASURES = (Measure("count", "count", "decks without the rule"), Measure("factor", "number"))
DEAD, UNPROVEN = "changes nothing", "not proven: no bound was found"


def impact_table(format: Format, limits: Limits) -> Table:
    """A row for each rule: the count without it, and that count over the whole format's."""
    steps = len(format.rules) + 1
    with progress.part(0, steps):
        count = count_format(format, limits)
    if not count:
        note_clash(format, limits)
    rows = []
    for place in range(len(format.rules)):
        with progress.part(place + 1, steps), errors.silenced():
            rows.append(_row(format, place, count, limits))
    caption = f"Each count leaves out one rule. With every rule: {brief_count(count)}."
    if not rows:
        caption = f"The format has no rule to leave out. Its count is {brief_count(count)}."
    if sum(row.note == DEAD for row in rows) > 1:
        caption += "\nRules that change nothing may stand in for each other: drop one at a time."
    return Table(("rule",), tuple(rows), MEASURES, summary={"count": count}, caption=caption)


def _row(format: Format, place: int, whole: int, limits: Limits) -> Row:
    key = (format.rules[place],)
    try:
        count = count_format(format, limits, without={place})
    except errors.UnboundedError as error:
        mark = UNPROVEN if isinstance(error, errors.UnprovenError) else ""
        return Row(key, (INFINITE, INFINITE), mark)
    except errors.LimitError as error:
        return Row(key, error=error)
    if whole:
        factor: Cell = Fraction(count, whole)
    else:
        factor = INFINITE if count else None
    return Row(key, (count, factor), DEAD if count == whole else "")
