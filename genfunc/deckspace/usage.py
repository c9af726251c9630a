"""For each card, the share of the legal decks that hold it, and its mean copies."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from genfunc import engine, rules
from genfunc.deckspace.catalogue import check_names, no_deck
from genfunc.deckspace.count import solve
from genfunc.display import Measure, Row, Table
from genfunc.display.numbers import brief_count
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.rules.picks import Block
from genfunc.rules.stock import Stock

MAX_KINDS_LISTED = 50_000
"""An entry with more kinds gets one row for all that fare alike."""
MEASURES = (Measure("share", "chance", "share of decks"), Measure("mean", "number", "mean copies"))

_Totals = tuple[int, int]
"""For one card: the decks that hold it, and its copies in all decks."""
_Figures = tuple[Fraction, Fraction]


def usage(format: Format, limits: Limits) -> Table:
    """A row for each card, in the format's order."""
    cases = rules.cases(format)
    answers = solve((case.problem for case in cases), limits, engine.usage)
    count = sum(case.weight * answers[case.problem].count for case in cases)
    if not count:
        raise no_deck(format, limits, "to take shares of")
    stock = cases[0].stock
    check_names(stock)
    # Rows with one label have fared alike so far, so long numbers are added once per label.
    labels, totals = [0] * len(stock.kinds), [(0, 0)]
    for case in cases:
        answer = answers[case.problem]
        for block in case.blocks if answer.count else ():
            places, gains = _gains(block, list(zip(answer.holding, answer.copies, strict=True)))
            pairs: dict[tuple[int, int], int] = {}
            labels = [pairs.setdefault(at, len(pairs)) for at in zip(labels, places, strict=True)]
            totals = [(totals[a][0] + gains[b][0], totals[a][1] + gains[b][1]) for a, b in pairs]
    figures = [(Fraction(holding, count), Fraction(copies, count)) for holding, copies in totals]
    rows = [
        row
        for entry in range(len(stock.entry_kinds))
        for row in _rows(stock, entry, labels, figures)
    ]
    caption = (
        f"Over all {brief_count(count)} legal decks." if count > 1 else "Over the 1 legal deck."
    )
    return Table(("card",), tuple(rows), MEASURES, summary={"count": count}, caption=caption)


def _gains(block: Block, per_class: list[_Totals]) -> tuple[list[int], list[_Totals]]:
    """For each row an index, and what a card with that index gains over all the block's picks."""
    partition, kinds = block.binding.partition, block.binding.scope.stock.kinds
    gains = [(block.weight * holding, block.weight * copies) for holding, copies in per_class]
    places = [len(gains) if group is None else group for group in partition.class_of]
    gains.append((0, 0))
    # Cards that take turns at being singled out each play every part equally often.
    for options in dict.fromkeys(each for _, each, taken in block.slots if taken is not None):
        parts = [(kinds[row], gains[places[row]]) for row in options.members]
        holding, copies = (sum(n * gain[i] for n, gain in parts) // options.size for i in (0, 1))
        for row in options.members:
            places[row] = len(gains)
        gains.append((holding, copies))
    return places, gains


def _rows(
    stock: Stock, entry: int, labels: Sequence[int], figures: Sequence[_Figures]
) -> Iterator[Row]:
    kinds, apart = stock.entry_kinds[entry], stock.rows_apart.get(entry, {})
    if kinds <= MAX_KINDS_LISTED:
        for kind in range(kinds):
            yield _row(stock.name((entry, kind)), figures[labels[apart.get(kind, entry)]])
        return
    usual = figures[labels[entry]] if stock.kinds[entry] else None
    unusual = {kind: own for kind, row in apart.items() if (own := figures[labels[row]]) != usual}
    if usual is not None:
        others = f"each of {with_separators(kinds - len(unusual))} {'other ' * bool(unusual)}kinds"
        yield _row(stock.entry_name(entry), usual, others)
    yield from (_row(stock.name((entry, kind)), own) for kind, own in unusual.items())


def _row(name: str, figures: _Figures, scope: str = "") -> Row:
    share = figures[0]
    mark = "forced" if share == 1 else "" if share else "never played"
    return Row((name,), figures, "; ".join(filter(None, (mark, scope))))
