"""`compare`: the decks that two formats share. See `deckspace.compare`.

This module loads both formats with the same options, and gives each parameter only to the formats
that declare it.
"""

from collections.abc import Iterator
from typing import Any, Unpack

from genfunc import values
from genfunc.api.loading import Amount, FormatOptions, load
from genfunc.content import InputFile
from genfunc.deckspace.compare import compare_formats
from genfunc.deckspace.results import Comparison
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.text import normalize


def compare(
    first: Format | InputFile,
    second: Format | InputFile,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> Comparison:
    """The decks legal in only one format and in both, with an example of each difference.

    The options apply to both formats; a parameter, to each that has it.

    >>> from genfunc import Card
    >>> result = compare(Format([Card("Axe", max=1)]), Format([Card("Axe", max=3)]))
    >>> result.only_first, result.both, result.only_second
    (0, 2, 2)
    """
    limits = Limits.of(max_memory, max_work)
    given = options.pop("parameters", None)
    settings = {} if given is None else values.table(given, "`parameters`")
    # An iterator would be used up by the first format.
    shared: dict[str, Any] = {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in options.items()
    }
    formats = [load(first, **shared), load(second, **shared)]
    declared = [{*map(normalize, (*each.parameters, *each.choices))} for each in formats]
    for at, format in enumerate(formats):
        foreign = declared[1 - at] - declared[at]
        own = {name: value for name, value in settings.items() if normalize(name) not in foreign}
        formats[at] = load(format, parameters=own)
    return compare_formats(formats[0], formats[1], limits)
