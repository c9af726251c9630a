"""`usage`: how often each card is played among all legal decks. See `deckspace.usage`."""

from typing import Unpack

from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.usage import usage_table
from genfunc.display import Table
from genfunc.limits import Limits


def usage(
    format: Source = None,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Table:
    """By card, the share of legal decks that hold it. `table.row(card)` has its `mean` too.

    >>> usage(caps=[2, 1], size=2).row("B")
    {'share': Fraction(1, 2), 'mean': Fraction(1, 2)}
    """
    limits = Limits.of(max_memory, max_work)
    return usage_table(load(format, **options), limits)
