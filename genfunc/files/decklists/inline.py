"""Reads a deck typed on one line, as `--deck` takes it: `24 Land, 4 Bolt #burn, m Maester`.

Commas separate the cards, unless they are in quotes. Copies may be a parameter, as `m` is here.
"""

import re
from collections.abc import Iterator, Mapping

from genfunc import values
from genfunc.errors import InputError, warn
from genfunc.files.decklists.builder import DecklistBuilder, listing
from genfunc.files.decklists.lines import (
    COPIES,
    QUOTED,
    CardReading,
    split_copies,
    split_tags,
    unquoted,
)
from genfunc.model import Decklist, Format
from genfunc.text import normalize
from genfunc.values import Number, shown

_IN_QUOTES = rf"""{QUOTED}|'[^,](?:[^']|'(?=\w))*'|“[^”]+”|‘[^’]+’"""
_ITEM = re.compile(
    rf"\s*(?:(?:{COPIES}|\w+) ?[x×]? +)?(?:{_IN_QUOTES})(?= *(?:[#,\n]|[x×] ?[0-9]|$))[^,\n]*"
    rf"|\s*(?:(?:{COPIES})(?=[ x×]))?[^,\n]*"
)
_SHAPE = 'Write the copies and then the name, as in `24 Land, 2 "Vell, Mayor" #hero`.'


def _items(text: str) -> Iterator[str]:
    """The text between commas. Those in quotes, and in `1,000 Land`, divide nothing."""
    at = 0
    while item := at < len(text) and _ITEM.match(text, at):
        at = item.end() + 1
        if words := item[0].split():
            yield " ".join(words)


def _parameter(
    item: str, parameters: Mapping[str, Number | str], builder: DecklistBuilder
) -> tuple[int, str] | None:
    """The copies and the rest of `m Maester`."""
    word, _, rest = item.partition(" ")
    name = next((name for name in parameters if normalize(name) == normalize(word)), None)
    if name is None or not rest:
        return None
    value = parameters[name]
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", value):
        value = int(value)
    if isinstance(value, str | bool) or value != int(value) or value < 0:
        builder.fail(
            0, f"copies in {shown(item)} must be a whole number from 0 up, not {shown(value)}."
        )
        value = 0
    return int(value), rest.removeprefix("x ").removeprefix("× ")


def _readings(text: str) -> list[CardReading]:
    if quoted := re.fullmatch(rf"({_IN_QUOTES})( ?#.*)?", text):
        name = unquoted(quoted[1]) if text[0] == '"' else quoted[1][1:-1]
        return [CardReading(name.strip(), (), split_tags(" " + (quoted[2] or "").strip())[1])]
    name, tags = split_tags(text)
    return [CardReading(text), CardReading(name, (), tags)]


def _why_not_a_card(text: str, name: str, counted: bool) -> str | None:
    """Why an item is no card, unless a pool says that it is."""
    if re.match(_IN_QUOTES, text) and name not in ("", text):
        return None
    if name.count('"') % 2 or name.count("“") != name.count("”"):
        return "A quote is left open."
    if not any(map(str.isalnum, name)) or name.startswith("#"):
        return _SHAPE
    if re.search(r"[ ;+][0-9]+x? \w", text):
        return "Put a comma between cards, or put a name like this in quotes."
    if counted:
        return None
    if re.fullmatch(r".*\.(?:txt|dek|ydk|csv|dec|deck)|[./~].*", name, re.IGNORECASE):
        return "There is no such file."
    if unset := re.match(r"([a-z]\d*|[a-z]\w*(?= [A-Z\"'])) ", name):
        return f"If `{unset[1]}` is its number of copies, give --set {unset[1]}=N. {_SHAPE}"
    return _SHAPE if re.match(r"[-+−.(]? ?\d|.*[:=] ?\d+$", name) else None


def parse_inline(
    text: str,
    parameters: Mapping[str, Number | str] | None = None,
    *,
    origin: str = "--deck",
    format: Format | None = None,
) -> Decklist:
    """The deck that an inline list gives. A card with 0 copies stays, for a sweep to name."""
    builder = DecklistBuilder(origin, format)
    main, bare, has_counts = builder.zone("main"), [], False
    for item in _items(values.text(text, origin)):
        counted = _parameter(item, parameters or {}, builder) or split_copies(item)
        if counted and builder.knows(item) and not builder.knows(_readings(counted[1])[-1].name):
            counted = None
        copies, rest = counted or (1, item)
        name, _, tags, *_ = builder.resolve(_readings(rest), 0)
        known = builder.knows(name)
        if not known and (problem := _why_not_a_card(rest, name, counted is not None)):
            builder.fail(0, f"cannot read {shown(item)}. {problem}")
        if counted:
            has_counts = True
        elif has_counts and not known and name == rest:
            bare.append(name)
        builder.add(main, name, copies, 0, tags)
    deck = builder.finish()
    if not deck.zones:
        raise InputError(f"{origin} holds no cards. {_SHAPE}")
    if bare:
        warn(
            f"{origin}: took {listing(bare)} as one copy of a card. "
            'Put a name that has a comma in quotes: 2 "Vell, Mayor".'
        )
    return deck
