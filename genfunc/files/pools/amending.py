"""Gives a format its pool, amended by the entries of the format's own `cards`.

An entry that matches a card of the pool changes it: `{ name = "Fox", max = 1 }` restricts Fox. Any
other entry is a new card. Typos would silently change the count, so there are warnings for an entry
that nearly matches a card, and for an unread column such as `maks`.
"""

import re
from collections import ChainMap
from collections.abc import Sequence
from typing import Any, cast

from genfunc.content import InputFile
from genfunc.errors import GenfuncError, InputError, raise_together, warn
from genfunc.files.pools.joining import Pool, likely_meant, open_pool
from genfunc.model import Card, Cards, Format, changed_card, changed_format, key_of, texts_of
from genfunc.text import normalize
from genfunc.values import shown

_COPIES = r"(_?(copies|copy|count|qty|quantity|amount|number|per_deck|in_deck|allowed))?"
_LOOKALIKES = {
    "max": rf"(ma[kcz]+s*|ma?x+|mxa|amx|maxs|maxi|ma(x|ks)im\w*){_COPIES}|(deck_?|copy_?)?limit"
    r"|caps?|copies",
    "min": rf"(mi?n+|mni|mim|mins|minim\w*){_COPIES}",
    "kinds": r"kind|kindz|knids|kidns|kins|kinsd",
    "tags": r"tag|tagz|tgas|taggs",
}
_MAX_COMPARISONS = 2 * 10**6
"""How many pairs of names may be compared in the search for misspelt entries."""


def with_pool(format: Format, paths: Sequence[InputFile]) -> Format:
    """The format with these files' cards, amended by the entries of its `cards`."""
    entries = format.cards if format.entries is None else format.entries
    pool = open_pool(paths, format.key, format.database)
    _warn_of_lookalikes(pool, format)
    cards = _amended(pool, entries, format.key) if entries else pool.cards
    return changed_format(format, cards=cards, entries=entries, pool=())


def _warn_of_lookalikes(pool: Pool, format: Format) -> None:
    """Warn of each column that looks like a card key, such as `limit`, but that nothing reads."""
    aliases = [name for names in format.database.aliases.values() for name in names]
    read = re.sub(r"[\s_]+", "_", normalize(" ".join([*texts_of(format), *aliases])))
    for name, label in pool.headings.items():
        for key, pattern in _LOOKALIKES.items():
            if key in pool.headings or not re.fullmatch(pattern, name):
                continue
            if not re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", read):
                warn(
                    f"{label}: no rule reads the column `{name}`, so it has no effect. "
                    f"If it is meant as the card key `{key}`, rename it."
                )


def _amended(pool: Pool, entries: Sequence[Card], key: str) -> Cards:
    """The pool's cards with the entries applied. An entry matches by its key, or else by name."""
    cards, added = list(pool.cards), []
    named: dict[str, list[int]] = {}
    for index, card in enumerate(cards if key != "name" else ()):
        named.setdefault(normalize(card.name), []).append(index)
    errors: list[GenfuncError] = []
    for entry in entries:
        own = key_of(entry, key)
        text = normalize(entry.name if own is None else own)
        if own is None:
            matches = named.get(text, [])
        else:
            matches = [pool.keys[text]] if text in pool.keys else []
        for index in matches:
            card = cards[index] = _amend(cards[index], entry)
            if isinstance(card.min, int) and isinstance(card.max, int) and card.min > card.max:
                problem = f"`min` is {card.min}, above its `max` of {card.max}"
                errors.append(InputError(f"{card.origin}: for {shown(card.name)}, {problem}."))
        if not matches:
            added.append(entry)
    raise_together(errors)
    _warn_of_near_misses(added, pool.cards)
    amended = Cards(cards + added)
    amended.columns = pool.cards.columns
    return amended


def _amend(card: Card, entry: Card) -> Card:
    """What the entry states replaces the card's, but tags are added."""
    return changed_card(
        card,
        **{key: getattr(entry, key) for key in entry.stated},
        tags=tuple(dict.fromkeys(card.tags + entry.tags)),
        attributes=ChainMap(cast(Any, entry.attributes), cast(Any, card.attributes)),
        origin=f"{card.origin}, amended at {entry.origin}" if entry.origin else card.origin,
        written=card.written + entry.written,
    )


def _warn_of_near_misses(added: Sequence[Card], cards: Cards) -> None:
    names = {normalize(card.name): card.name for card in cards} if added else {}
    for entry in added[: max(_MAX_COMPARISONS // max(len(names), 1), 20)]:
        if near := likely_meant(entry.name, names):
            warn(
                f"{entry.origin + ': ' if entry.origin else ''}{shown(entry.name)} matches no card "
                f"of the pool, so it is added as a new one. Did you mean {shown(names[near])}?"
            )
