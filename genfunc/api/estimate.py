"""`estimate`, which is `count --estimate`: an approximate count with an interval."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack, overload

from genfunc.api.count import CountOptions, SingleValue, answer
from genfunc.api.estimating import Precision, Seed
from genfunc.api.loading import Source
from genfunc.deckspace.approximate.results import Estimate

if TYPE_CHECKING:
    from genfunc.display import Table


@overload
def estimate(
    format: Source = None,
    *,
    seed: Seed = None,
    precision: Precision = None,
    parameters: Mapping[str, SingleValue] | None = None,
    **options: Unpack[CountOptions],
) -> Estimate: ...
@overload
def estimate(
    format: Source = None,
    *,
    seed: Seed = None,
    precision: Precision = None,
    parameters: Mapping[str, SingleValue | Iterable[SingleValue]],
    **options: Unpack[CountOptions],
) -> "Estimate | Table": ...
def estimate(
    format: Source = None, *, seed: Seed = None, precision: Precision = None, **options: Any
) -> "Estimate | Table":
    """About how many legal decks there are, for a format that is too hard to count exactly.

    `precision` is the half-width that is wanted of the interval, as `"1%"` or `0.01`. The same
    `seed` gives the same answer. The other options are those of `count`, and a sweep gives a
    `Table`. A count that takes only a moment is made exactly:

    >>> result = estimate(caps="13x4", size=5)
    >>> result.low, result.estimate, result.high, result.interval
    (6175, 6175, 6175, 'exact')
    """
    value = answer(format, (), estimate=True, seed=seed, precision=precision, **options).value
    assert not isinstance(value, int)
    return value
