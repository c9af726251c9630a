"""`usage`: how often each card is played among all legal decks. See `deckspace.usage`."""

from typing import Unpack

from genfunc.api.estimating import Precision, Seed, offering_estimate, requested
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.usage import usage_table
from genfunc.display import Table
from genfunc.limits import Limits


def usage(
    format: Source = None,
    *,
    estimate: bool = False,
    seed: Seed = None,
    precision: Precision = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Table:
    """By card, the share of legal decks that hold it. `table.row(card)` has its `mean` too.

    With `estimate`, the figures come from random decks, and each share has a `low` and a `high`.

    >>> usage(caps=[2, 1], size=2).row("B")
    {'share': Fraction(1, 2), 'mean': Fraction(1, 2)}
    """
    limits, request = Limits.of(max_memory, max_work), requested(estimate, seed, precision)
    loaded = load(format, **options)
    if request:
        from genfunc.deckspace.approximate.questions import estimated_usage

        return estimated_usage(loaded, limits, *request)
    with offering_estimate(loaded, limits) as cases:
        return usage_table(loaded, cases, limits)
