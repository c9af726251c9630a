"""For each card, the share of the legal decks that hold it, and its mean number of copies.

For one card of each class of a problem, the engine gives the decks that hold it and its copies in
all decks together. A card may be in a different class under each pick, so this module adds those
totals over all the cases, card by card, and divides by the format's count.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from genfunc import engine, rules
from genfunc.deckspace.cases import refuse_early, solve
from genfunc.deckspace.catalogue import check_names, no_deck
from genfunc.display import Measure, Row, Table
from genfunc.display.numbers import brief_count
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Problem
from genfunc.rules.inventory import Inventory
from genfunc.rules.picks import Block

MAX_KINDS_LISTED = 50_000
"""An entry with more kinds gets one row for all that fare alike."""
MEASURES = (Measure("share", "chance", "share of decks"), Measure("mean", "number", "mean copies"))
_MARKS = {Fraction(0): "never played", Fraction(1): "forced"}

_Totals = tuple[int, int]
"""For one card: the decks that hold it, and its copies in all decks."""
_Figures = tuple[tuple[Fraction, Fraction], str]
"""For one card: its share of the decks and its mean copies, and its row's note."""


def usage_table(format: Format, cases: Sequence[rules.Case], limits: Limits) -> Table:
    """A row for each card, in the format's order."""
    limits = rules.after_compiling(cases, limits)
    refuse_early(cases, limits, engine.usage_offer)
    answers = solve((case.problem for case in cases), limits, engine.usage_offer)
    count = sum(case.weight * answers[case.problem].count for case in cases)
    if not count:
        raise no_deck(format, limits, "to take shares of")
    rows = tuple(usage_rows(cases, answers, _MARKS))
    caption = (
        f"Over all {brief_count(count)} legal decks." if count > 1 else "Over the 1 legal deck."
    )
    return Table(("card",), rows, MEASURES, summary={"count": count}, caption=caption)


def usage_rows(
    cases: Sequence[rules.Case],
    answers: Mapping[Problem, "engine.Usage"],
    marks: Mapping[Fraction, str],
) -> list[Row]:
    """Each card's share and mean, from the totals of all legal decks or of a sample of them.

    `marks` has the notes for some shares.
    """
    count = sum(case.weight * answers[case.problem].count for case in cases)
    inventory = cases[0].inventory
    check_names(inventory)
    # Cards that have been in the same classes so far share a label, and so one running total.
    # Adding long numbers once for each label is much quicker than once for each card.
    labels, totals = [0] * len(inventory.kinds), [(0, 0)]
    for case in cases:
        answer = answers[case.problem]
        for block in case.blocks if answer.count else ():
            places, gains = _gains(block, list(zip(answer.holding, answer.copies, strict=True)))
            # A pair is one number, since a tuple for each card keeps the garbage collector busy.
            width = len(gains)
            codes = [label * width + place for label, place in zip(labels, places, strict=True)]
            renamed = {code: label for label, code in enumerate(set(codes))}
            labels = [renamed[code] for code in codes]
            pairs = [divmod(code, width) for code in renamed]
            totals = [(totals[a][0] + gains[b][0], totals[a][1] + gains[b][1]) for a, b in pairs]
    values = [(Fraction(holding, count), Fraction(copies, count)) for holding, copies in totals]
    figures = [(each, marks.get(each[0], "")) for each in values]
    rows = []
    for entry, kinds in enumerate(inventory.entry_kinds):
        if kinds == 1 and entry not in inventory.rows_apart:
            rows.append(Row((inventory.entry_name(entry),), *figures[labels[entry]]))
        else:
            rows += _rows(inventory, entry, labels, figures)
    return rows


def _gains(block: Block, per_class: list[_Totals]) -> tuple[list[int], list[_Totals]]:
    """What each card adds to its totals over all of a block's picks.

    Returns an index for each row of cards, and the list of different gains that those index.
    """
    partition, kinds = block.instance.partition, block.instance.scope.inventory.kinds
    gains = [(block.weight * holding, block.weight * copies) for holding, copies in per_class]
    places = [len(gains) if group is None else group for group in partition.class_of]
    gains.append((0, 0))
    # The block was counted with one of several alike cards as the pick. Each of them is the pick
    # equally often, so each gets the average of their gains.
    for options in dict.fromkeys(each for _, each, taken in block.slots if taken is not None):
        parts = [(kinds[row], gains[places[row]]) for row in options.members]
        holding, copies = (sum(n * gain[i] for n, gain in parts) // options.size for i in (0, 1))
        for row in options.members:
            places[row] = len(gains)
        gains.append((holding, copies))
    return places, gains


def _rows(
    inventory: Inventory, entry: int, labels: Sequence[int], figures: Sequence[_Figures]
) -> Iterator[Row]:
    """The table's rows for one entry of the format, which may stand for many kinds of card."""
    kinds, apart = inventory.entry_kinds[entry], inventory.rows_apart.get(entry, {})
    if kinds <= MAX_KINDS_LISTED:
        for kind in range(kinds):
            yield Row((inventory.name((entry, kind)),), *figures[labels[apart.get(kind, entry)]])
        return
    usual = figures[labels[entry]] if inventory.kinds[entry] else None
    unusual = {kind: own for kind, row in apart.items() if (own := figures[labels[row]]) != usual}
    if usual is not None:
        noun = "other kinds" if unusual else "kinds"
        others = f"each of {with_separators(kinds - len(unusual))} {noun}"
        values, mark = usual
        yield Row((inventory.entry_name(entry),), values, f"{mark}; {others}" if mark else others)
    yield from (Row((inventory.name((entry, kind)),), *own) for kind, own in unusual.items())
