"""`impact`: how much each rule cuts the number of decks. See `deckspace.impact`."""

from typing import Unpack

from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.impact import impact_table
from genfunc.display import Table
from genfunc.limits import Limits


def impact(
    format: Source = None,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Table:
    """The count without each rule in turn, by the rule's text; `math.inf` if it is infinite.

    `table.row(rule)` also holds the `factor` by which the rule divides the count.

    >>> impact(caps=[2, 2], size=2).row("size = 2")
    {'count': 9, 'factor': Fraction(3, 1)}
    """
    limits = Limits.of(max_memory, max_work)
    return impact_table(load(format, **options), limits)
