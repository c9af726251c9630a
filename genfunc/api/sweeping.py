"""Decide which parameters are swept, and list their values. `genfunc.sweep` then runs the sweep.

A parameter is swept if it is typed as `A..B` or `A,B,C`, or given in Python as a range or a list.
Commas are ambiguous: `10,000` is one number, and `Vell, Mayor` may be one card. So text is first
tried whole against the names that the format knows, and only then split.

>>> fixed, swept = split({"boxes": "1..3", "budget": "10,000"})
>>> fixed, grid(swept)
({'budget': '10000'}, [(1,), (2,), (3,)])
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice, product
from math import isfinite, prod
from typing import Any

from genfunc.api.loading import Source, load
from genfunc.errors import InputError, LimitError
from genfunc.model import CardChoice, Format, Number, key_of, split_pick, texts_of
from genfunc.numerals import decimal_number
from genfunc.rules import parse
from genfunc.rules.syntax import walk
from genfunc.text import attribute_name, normalize
from genfunc.values import table, whole

Setting = Number | str
Swept = dict[str, tuple[Setting, ...]]
MAX_ROWS = 100_000

_RANGE = r"\s*([+-]?[0-9]{1,100})\s*\.\.\s*([+-]?[0-9]{1,100})\s*"
_NUMBER = r"[+-]?(?:[0-9]{1,100}(?:\.[0-9]{1,100})?|\.[0-9]{1,100})"
_THOUSANDS = r"\s*[1-9][0-9]{0,2}(?=.*,0[0-9]{2})(?:,[0-9]{3}){1,30}\s*"
_PIECE = r"""\s*(?:"[^"]*"|'[^']*')\s*(?=,|$)|[^,]*"""
_MOST_COMMAS = 8
"""The most commas that one name in a list may hold without quotes."""


def may_sweep(given: object) -> bool:
    """Whether a value could be a sweep. If not, nothing need be loaded to decide."""
    if isinstance(given, str):
        return "," in given or ".." in given
    return isinstance(given, Iterable) and not isinstance(given, bytes | Mapping)


def load_swept(
    source: Source, parameters: object, options: Mapping[str, Any]
) -> tuple[Format, Swept]:
    """The format with its fixed parameters set, and the values of those that are swept."""
    given = {} if parameters is None else table(parameters, "`parameters`")
    doubtful = {name: value for name, value in given.items() if may_sweep(value)}
    if not doubtful:
        return load(source, parameters=given, **options), {}
    plain = {name: value for name, value in given.items() if name not in doubtful}
    # A format made from `caps` declares only the parameters that are given a value.
    declared = dict.fromkeys(doubtful, 0) if options.get("caps") is not None else {}
    format = load(source, parameters=plain | declared, **options)
    fixed, swept = split(doubtful, partial(_is_known, cache(partial(_known_texts, format))))
    return load(format, parameters=fixed), swept


def _is_known(known: Callable[[str], set[str]], name: str, text: str) -> bool:
    """Whether the text is known, or is known texts joined by `+`. A kind's number may follow."""

    def is_one(part: str) -> bool:
        return not known(name).isdisjoint(
            (normalize(part), re.sub(r" [0-9]+$", "", normalize(part)))
        )

    parts = split_pick(text, is_one)
    return bool(parts) and all(map(is_one, parts))


def _known_texts(format: Format, name: str) -> set[str]:
    """The texts that a choice can pick, or that a text parameter could be compared with."""
    declared = {normalize(n): v for n, v in (*format.parameters.items(), *format.choices.items())}
    setting = declared.get(normalize(name))
    texts: list[object] = []
    if isinstance(setting, tuple):
        texts += setting
    elif isinstance(setting, CardChoice):
        texts += (t for card in format.cards for t in (card.name, key_of(card, format.key)))
    elif isinstance(setting, str):
        nodes = [
            node for r in texts_of(format) for node in walk(parse(r, format.places.get(r, "")))
        ]
        read = {attribute_name(node.value) for node in nodes if node.kind in ("word", "text")}
        texts += [setting, *(node.value for node in nodes if node.kind == "text")]
        texts += (t for each in declared.values() if isinstance(each, tuple) for t in each)
        for card in format.cards:
            for value in (card.name, card.tags, *map(card.attributes.get, read)):
                texts += value if isinstance(value, tuple) else [value]
    return {normalize(text) for text in set(texts) if isinstance(text, str)}


def split(
    parameters: Mapping[str, Any], is_whole: Callable[[str, str], bool] = lambda name, text: False
) -> tuple[dict[str, Any], Swept]:
    """The settings that have one value, and the values of those that are swept.

    `is_whole(name, text)` says whether text is one value in spite of its commas or dots.
    """
    fixed: dict[str, Any] = {}
    swept: Swept = {}
    for name, given in parameters.items():
        if not may_sweep(given) or (isinstance(given, str) and is_whole(name, given)):
            fixed[name] = given
        elif isinstance(given, str) and re.fullmatch(_THOUSANDS, given):
            # No list has an item such as 000, so this is one number; 100,200 is two.
            fixed[name] = given.replace(",", "")
        else:
            swept[name] = values(f"--set {name}", given, partial(is_whole, name))
    return fixed, swept


def values(
    option: str, given: object, is_whole: Callable[[str], bool] = lambda text: False
) -> tuple[Setting, ...]:
    """The different values in `3`, `0..6`, `2,3,8..10` or an iterable. Numbers become exact."""
    found: Iterable[Setting]
    if isinstance(given, str):
        found = (
            each for item in _items(given, is_whole) for each in _expand(option, item, is_whole)
        )
    else:
        items = given if isinstance(given, Iterable) else [given]
        found = (_exact(option, item) for item in items)
    first = list(islice(found, MAX_ROWS + 1))
    if len(first) > MAX_ROWS:
        raise LimitError(f"{option} sweeps more than the limit of {MAX_ROWS:,} values. Narrow it.")
    if not first:
        raise InputError(f"{option} is given no value to sweep.")
    distinct: dict[Setting, Setting] = {}
    for value in first:
        distinct.setdefault(normalize(value) if isinstance(value, str) else value, value)
    return tuple(distinct.values())


def grid(swept: Mapping[str, Sequence[Setting]]) -> list[tuple[Setting, ...]]:
    """Every combination of the swept values, the last changing fastest."""
    if prod(map(len, swept.values())) > MAX_ROWS:
        sizes = " × ".join(f"{len(each):,}" for each in swept.values())
        raise LimitError(
            f"Sweeping {', '.join(swept)} makes {sizes} rows, past the limit of {MAX_ROWS:,}. "
            "Narrow a range."
        )
    return list(product(*swept.values()))


def _items(text: str, is_whole: Callable[[str], bool]) -> Iterable[str]:
    """The text between commas, but for commas in quotes or in a name that is known whole."""
    pieces, start, pattern = [], 0, re.compile(_PIECE)
    while start <= len(text) and (match := pattern.match(text, start)):
        pieces.append(match[0])
        start = match.end() + 1
    start = 0
    while start < len(pieces):
        ends = range(min(start + 1 + _MOST_COMMAS, len(pieces)), start + 1, -1)
        end = next((e for e in ends if is_whole(",".join(pieces[start:e]).strip())), start + 1)
        yield ",".join(pieces[start:end]).strip()
        start = end


def _expand(option: str, item: str, is_whole: Callable[[str], bool]) -> Iterable[Setting]:
    """The values of one item of a list: a name, quoted text, a range or a number."""
    if is_whole(item):
        return [item]
    if len(item) > 1 and item[0] == item[-1] and item[0] in "\"'":
        return [item[1:-1]]
    if match := re.fullmatch(_RANGE, item):
        low, high = int(match[1]), int(match[2])
        if low > high:
            raise InputError(f"{option}: the range {item} is empty. Write {high}..{low}.")
        return range(low, high + 1)
    if not item or ".." in item:
        raise InputError(
            f"{option}: {repr(item) if item else 'an empty item'} is no value or range. "
            "Write a range of whole numbers, 0..6, or a list, 1,2.5,4."
        )
    return [decimal_number(item) if re.fullmatch(_NUMBER, item) else item]


def _exact(option: str, item: object) -> Setting:
    if isinstance(item, float) and isfinite(item):
        item = Fraction(str(item))
    if isinstance(item, str):
        return item
    if isinstance(item, Fraction):
        return whole(item)
    if hasattr(item, "__index__") and not isinstance(item, bool):
        return int(item.__index__())
    raise InputError(f"{option} sweeps numbers or text, not {item!r}.")
