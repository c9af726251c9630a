"""Which card of a format a player means by a name in a decklist or a collection.

A name is tried in turn as the card's name or key, as one of its kinds (`Hireling 2`), and then as a
numeric id, a plainer spelling, another name from the column `aka`, or the front face of
`Front // Back`. The first reading that finds a card wins. A name always matches whole, and one that
fits several cards is an error, unless a set and a number tell which.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from genfunc.errors import InputError
from genfunc.model import Card, Format, key_of
from genfunc.text import nearest, normalize
from genfunc.values import Value, shown, shown_few, spellings

_IDS = ("id", "dbfid", "passcode", "code")
_ALTERNATE_IDS = ("card_images.id",)
_SETS = ("set", "set_code", "set_name", "set.id", "set.name", "set.ptcgocode", "ptcgocode")
_PACKS = ("pack", "pack_code", "pack_name")
_CLIENT_IDS = ("octgn_id", "octgnid")
_NUMBERS = ("number", "collector_number", "position")
_REMEMBERED = 1 << 15
_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])")
_SLASHES = re.compile(r" ?/+ ?")


class Match(NamedTuple):
    """An entry of `cards` by its index, and which of its kinds from 0, if the name says."""

    card: int
    kind: int | None


def loose(name: str) -> str:
    """The form in which `A/B`, `A / B` and `A // B` are equal too."""
    plain = normalize(name)
    return _SLASHES.sub("/", plain) if "/" in plain else plain


def _bare(name: str) -> str:
    """Without accents and long dashes, which some clients cannot export."""
    name = loose(name)
    if name.isascii():
        return name
    letters = unicodedata.normalize("NFKD", re.sub("[‐-―]", "-", name.replace("æ", "ae")))
    return re.sub("[\u0300-\u036f]", "", letters)


def _printings(card: Card) -> Sequence[Mapping[str, Value]]:
    """The attributes of each of a card's printings."""
    from genfunc.files.pools.columns import Attributes

    return (
        card.attributes.printings()
        if isinstance(card.attributes, Attributes)
        else [card.attributes]
    )


def _texts(attributes: Mapping[str, Value], names: Iterable[str]) -> Iterator[str]:
    """All the values of some attributes."""
    for name in names:
        if (value := attributes.get(name)) is not None:
            yield from spellings(value)


def _identifier(text: str) -> str:
    """Clients pad numeric ids with zeros, and databases do not."""
    return (text.lstrip("0") or "0") if text.isdecimal() else normalize(text)


def _identifiers(attributes: Mapping[str, Value], names: Iterable[str]) -> Iterator[str]:
    return map(_identifier, _texts(attributes, names))


class Names:
    """Finds cards by name, key, front face or numeric id.

    `kinds` gives each card's kinds where the card computes them from parameters.
    """

    def __init__(
        self,
        cards: Sequence[Card],
        key: str = "name",
        kinds: Sequence[int] | None = None,
        synonyms: Mapping[str, str] | None = None,
    ) -> None:
        self._synonyms = [(_bare(word), _bare(meant)) for word, meant in (synonyms or {}).items()]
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

        `printing` tells apart cards that share the name: a set and perhaps a number, or an id.
        """
        matches = self.matches(name)
        if len(matches) > 1 and printing:
            matches = self._printed_as(matches, printing)
        if len(matches) > 1:
            options = shown_few([self.spelling(match) for match in matches[:7]], 6)
            given = " ".join(filter(None, printing))
            unknown = f", and the pool does not say which is {shown(given)}" if given else ""
            raise InputError(
                f"{shown(name)} could be any of {len(matches):,} cards{unknown}. "
                f"Write one of {options}."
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

    def _printed_as(self, matches: list[Match], printing: Sequence[str]) -> list[Match]:
        """The matches with one printing that has the set and the number, as far as any has them."""
        printings = [
            (match, each) for match in matches for each in _printings(self._cards[match.card])
        ]
        for part, names in zip(printing, (_SETS + _PACKS + _CLIENT_IDS, _NUMBERS), strict=False):
            wanted = _identifier(part)
            printings = [p for p in printings if wanted in _identifiers(p[1], names)] or printings
        return list(dict.fromkeys(match for match, _ in printings))

    def _lookup(self, index: str, keys_of: Callable[[Card], Iterable[str]], text: str) -> list[int]:
        """The cards whose `keys_of` include `text`. Each index is built on first use."""
        if index not in self._indexes:
            table = defaultdict(list)
            for number, card in enumerate(self._cards):
                for spelling in set(keys_of(card)):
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
            texts = [key, f"{card.name} ({key})"] if key else [f"{card.name} ({card.name})"]
            texts += _texts(card.attributes, [f"all_{self._key}"])
            return list(map(normalize, texts))

        return self._lookup("key", keyed, normalize(name))

    def _by_id(self, number: str, names: Sequence[str]) -> list[int]:
        return self._lookup(
            " ".join(names), lambda card: _identifiers(card.attributes, names), _identifier(number)
        )

    def _plain(self, name: str) -> str:
        """A name without accents, hyphens or quotes, and with one word for each synonym."""
        name = _bare(name)
        for word, meant in self._synonyms:
            name = name.replace(word, meant)
        return _HYPHEN.sub(" ", name).replace('"', "")

    def _inexact(self, name: str) -> list[int]:
        """By numeric id, or by the plain form of the name, of another name or of the front face."""
        if name.isdecimal():
            return self._by_id(name, (self._key, *_IDS)) or self._by_id(name, _ALTERNATE_IDS)
        plain, wanted = self._plain, self._plain(name)
        return (
            self._lookup("plain", lambda card: [plain(card.name)], wanted)
            or self._lookup(
                "aka", lambda card: map(plain, _texts(card.attributes, ["aka"])), wanted
            )
            or self._lookup("front", lambda card: [plain(card.name.partition(" // ")[0])], wanted)
        )


_last: list[tuple[Format, Names]] = []


def names_of(format: Format) -> Names:
    """A format's `Names`. The latest is cached, so a run of decklists indexes the cards once."""
    names = next((names for kept, names in _last if kept is format), None)
    names = names or Names(format.cards, format.key, synonyms=format.database.synonyms)
    _last[:] = [(format, names)]
    return names
