"""`sample`: legal decks drawn uniformly at random. See `deckspace.catalogue`."""

import os
from numbers import Integral
from typing import Unpack

from genfunc import values
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.deckspace.catalogue import sample_decks
from genfunc.deckspace.results import MAX_DECKS, Decks
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import to_text
from genfunc.limits import Limits
from genfunc.numerals import whole_number


def sample(
    format: Source = None,
    n: int | str = 1,
    *,
    seed: int | str | None = None,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Decks:
    """`n` legal decks, each drawn exactly uniformly. The same `seed` gives the same decks.

    >>> [sum(deck["main"].values()) for deck in sample(n=3, caps="9x4", size=20, seed=1)]
    [20, 20, 20]
    """
    n, limits = whole_number(n, "-n"), Limits.of(max_memory, max_work)
    if n > MAX_DECKS:
        raise LimitError(f"A sample has at most {MAX_DECKS:,} decks. Take several, by seed.")
    if seed is None:
        seed = str(int.from_bytes(os.urandom(8)))
    elif isinstance(seed, Integral) and not isinstance(seed, bool):
        seed = to_text(int(seed))
    elif not isinstance(seed, str):
        raise InputError(f"The seed is a whole number or text, not {values.shown(seed)}.")
    return sample_decks(load(format, **options), limits, n, seed)
