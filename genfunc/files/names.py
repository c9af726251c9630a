"""Which card a player means by a name. A name matches whole, never by its beginning."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from genfunc.errors import InputError
from genfunc.model import Card, Format, key_of
from genfunc.text import nearest, normalize
from genfunc.values import Doubt, number_text, shown

_IDS = ("id", "dbfid", "passcode", "code")
_ALTERNATE_IDS = ("card_images.id",)
_SETS = ("set", "set_code", "set_name", "set.id", "set.name", "set.ptcgocode", "ptcgocode")
_PACKS = ("pack", "pack_code", "pack_name")
_NUMBERS = ("number", "collector_number", "position")
_REMEMBERED = 1 << 15
_SLASHES = re.compile(r" ?/+ ?")


class Match(NamedTuple):
    """An entry of `cards` by its index, and which of its kinds from 0, if the name says."""

    card: int
    kind: int | None


def loose(name: str) -> str:
    """The form in which `A/B`, `A / B` and `A // B` are equal too."""
    folded = normalize(name)
    return _SLASHES.sub("/", folded) if "/" in folded else folded


def _bare(name: str) -> str:
    """Without accents and long dashes, which some clients cannot export."""
    name = loose(name)
    if name.isascii():
        return name
    letters = unicodedata.normalize("NFKD", re.sub("[‐-―]", "-", name.replace("æ", "ae")))
    return re.sub("[\u0300-\u036f]", "", letters)


def _texts(card: Card, attributes: Iterable[str]) -> Iterator[str]:
    """The values of some attributes over all of a card's printings."""
    for attribute in attributes:
        value = card.attributes.get(attribute)
        value = value.texts if isinstance(value, Doubt) else value
        if isinstance(value, tuple):
            yield from value
        elif value is not None:
            yield value if isinstance(value, str) else number_text(value)


def _identifier(text: str) -> str:
    """Clients pad numeric ids with zeros, and databases do not."""
    return text.lstrip("0") or "0" if text.isdecimal() else normalize(text)


class Names:
    """Finds cards by name, key, front face or numeric id.

    `kinds` gives each card's kinds where the card computes them from parameters.
    """

    def __init__(
        self, cards: Sequence[Card], key: str = "name", kinds: Sequence[int] | None = None
    ) -> None:
        self._cards, self._key, self._kinds = cards, key, kinds
        self._indexes: dict[str, dict[str, list[int]]] = {}
        self.matches = lru_cache(_REMEMBERED)(self._matches)
        """Every card that a name could mean, by the most literal reading that finds one."""

    def find(self, name: str) -> tuple[int, int] | None:
        """The card's index and its kind from 0. It is an error if several cards could be meant."""
        match = self.entry(name)
        if match is None:
            return None
        if match.kind is None and self._kinds_of(match.card) not in (0, 1):
            own = self._cards[match.card].name
            raise InputError(
                f"{shown(name)} stands for several different cards. "
                f"Say which: {shown(own + ' 1')}, {shown(own + ' 2')} and so on."
            )
        return None if self._kinds_of(match.card) == 0 else (match.card, match.kind or 0)

    def entry(self, name: str, printing: Sequence[str] = ()) -> Match | None:
        """Like `find`, but a name may stand for all of an entry's kinds.

        `printing` holds a set and perhaps a number, to tell apart cards that share the name.
        """
        matches = self.matches(name)
        for part, attributes in zip(printing, (_SETS + _PACKS, _NUMBERS), strict=False):
            if len(matches) > 1:
                matches = [m for m in matches if self._has(m.card, attributes, part)] or matches
        if len(matches) > 1:
            options = ", ".join(shown(self.spelling(match)) for match in matches[:6])
            more = ", ..." if len(matches) > 6 else ""
            raise InputError(
                f"{shown(name)} could be any of {len(matches):,} cards. "
                f"Write one of {options}{more}."
            )
        return matches[0] if matches else None

    def _matches(self, name: str) -> list[Match]:
        if whole := self._literal(name):
            return [Match(card, None) for card in whole]
        if numbered := re.fullmatch(r"(.*\S)\s+([1-9][0-9]{0,999})", name.strip(), re.DOTALL):
            number = int(numbered[2])
            found = self._literal(numbered[1])
            if found := [card for card in found if self._has_kind(card, number)]:
                return [Match(card, number - 1) for card in found]
        return [Match(card, None) for card in self._inexact(name)]

    def spelling(self, match: Match) -> str:
        """A name that finds this match and no other."""
        card = self._cards[match.card]
        name = card.name
        if len(self._named(name)) > 1:
            name = f"{name} ({key_of(card, self._key) or name})"
        return name if match.kind is None else f"{name} {match.kind + 1}"

    def nearest(self, name: str) -> list[str]:
        """The names that `name` is likeliest a misspelling of."""
        return nearest(name, (card.name for card in self._cards))

    def _kinds_of(self, card: int) -> int | str:
        return self._cards[card].kinds if self._kinds is None else self._kinds[card]

    def _has_kind(self, card: int, number: int) -> bool:
        kinds = self._kinds_of(card)
        return isinstance(kinds, str) or (kinds > 1 and number <= kinds)

    def _has(self, card: int, attributes: Iterable[str], text: str) -> bool:
        return _identifier(text) in map(_identifier, _texts(self._cards[card], attributes))

    def _lookup(
        self, index: str, spellings: Callable[[Card], Iterable[str]], text: str
    ) -> list[int]:
        """The cards with a spelling. Each index is built on first use: pools are large."""
        if index not in self._indexes:
            table = defaultdict(list)
            for number, card in enumerate(self._cards):
                for spelling in set(spellings(card)):
                    table[spelling].append(number)
            self._indexes[index] = table
        return self._indexes[index].get(text, [])

    def _named(self, name: str) -> list[int]:
        return self._lookup("name", lambda card: [normalize(card.name)], normalize(name))

    def _literal(self, name: str) -> list[int]:
        """By name, by key, or as `Name (key)`."""
        if (found := self._named(name)) or self._key == "name":
            return found

        def keyed(card: Card) -> list[str]:
            key = key_of(card, self._key)
            spellings = [key, f"{card.name} ({key})"] if key else [f"{card.name} ({card.name})"]
            return [normalize(each) for each in (*spellings, *_texts(card, [f"all_{self._key}"]))]

        return self._lookup("key", keyed, normalize(name))

    def _inexact(self, name: str) -> list[int]:
        if name.isdecimal():
            for attributes in ((self._key, *_IDS), _ALTERNATE_IDS):

                def ids(card: Card, attributes: Sequence[str] = attributes) -> Iterable[str]:
                    return map(_identifier, _texts(card, attributes))

                if found := self._lookup(" ".join(attributes), ids, _identifier(name)):
                    return found
            return []
        bare = _bare(name)
        return self._lookup("bare", lambda card: [_bare(card.name)], bare) or self._lookup(
            "front", lambda card: [_bare(card.name.partition(" // ")[0])], bare
        )


_last: list[tuple[Format, Names]] = []


def names_of(format: Format) -> Names:
    """A format's names. The last are kept, so that a run of decklists indexes the cards once."""
    names = next((names for kept, names in _last if kept is format), None)
    names = names or Names(format.cards, format.key)
    _last[:] = [(format, names)]
    return names
