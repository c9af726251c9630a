"""`sample`: legal decks drawn uniformly at random. See `deckspace.sample`."""

from typing import Unpack

from genfunc import values
from genfunc.api.estimating import Seed, offering_estimate, seed_text
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.results import MAX_DECKS, Decks
from genfunc.deckspace.sample import sample_decks
from genfunc.errors import LimitError
from genfunc.limits import Limits
from genfunc.numerals import whole_number


def sample(
    format: Source = None,
    n: int | str = 1,
    *,
    seed: Seed = None,
    estimate: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Decks:
    """`n` legal decks, each drawn exactly uniformly. The same `seed` gives the same decks.

    With `estimate`, chances may be worked out in floating point, which reaches harder formats.

    >>> [sum(deck["main"].values()) for deck in sample(n=3, caps="9x4", size=20, seed=1)]
    [20, 20, 20]
    """
    n, limits = whole_number(n, "-n"), Limits.of(max_memory, max_work)
    if n > MAX_DECKS:
        raise LimitError(f"A sample has at most {MAX_DECKS:,} decks. Take several, by seed.")
    seed, loaded = seed_text(seed), load(format, **options)
    if values.truth(estimate, "`estimate`"):
        from genfunc.deckspace.approximate.questions import estimated_sample

        return estimated_sample(loaded, limits, n, seed)
    with offering_estimate(loaded, limits, decks=n) as cases:
        return sample_decks(loaded, cases, limits, n, seed)
