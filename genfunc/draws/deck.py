"""The deck to draw from, read from `--deck`, `--size`, `--pool`, `--holding` and `--gone`.

A list of cards may be a file, a `Content`, text such as "24 Land, 4 Bolt", or a dict. Text and
dicts may use parameters ("n Land"), so `DeckOptions` reads the files once and then builds a
`DrawDeck` for each setting of a sweep. It takes attributes from the pool, fills the deck up to its
size with one card named `other`, and takes out the cards that are gone.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from genfunc import values
from genfunc.content import Content
from genfunc.draws.options import number
from genfunc.errors import GenfuncError, InputError, raise_together, silenced
from genfunc.files.decklists import (
    NegativeCopies,
    computed_copies,
    parse_decklist,
    parse_inline,
    read_decklist,
)
from genfunc.files.decklists.copies import parameters_in
from genfunc.files.names import Names
from genfunc.model import Card, Decklist, Format, Number, trusted_card
from genfunc.text import normalize
from genfunc.values import shown

Parameters = Mapping[str, Number | str]
_SUFFIXES = "txt|dek|ydk|dec|deck|csv|dck|cod|o8d|json|xml|tsv|mwdeck"
_FILE_NAME = rf"(?![0-9]+x? )(?:[^,\n]*\.(?:{_SUFFIXES})|(?:\.*|~)[/\\][^,\n]*)"


class ImpossibleDeck(InputError):
    """The numbers that were given make no deck, or one too small for the question."""


IMPOSSIBLE = (ImpossibleDeck, NegativeCopies)


def amount(given: object, parameters: Parameters, what: str) -> int:
    """A whole number from 0 up, which may be given as arithmetic on the parameters."""
    if isinstance(given, str) and parameters_in(given):
        return computed_copies(given, parameters, what)
    return number(given, what)


class DrawDeck(NamedTuple):
    """The different cards of a deck. `copies` and `held` have a number for each, in order."""

    cards: tuple[Card, ...]
    copies: tuple[int, ...]
    """Those that are not gone, held ones included."""
    held: tuple[int, ...] | None
    filler: int | None
    """Which card stands for the rest of `--size`."""
    gone: int
    left_out: Mapping[str, int]
    """The cards in each zone that is not the main deck."""
    picks: Mapping[str, Sequence[str]]
    """The list's commander, hero and the like."""
    pool: Format | None

    @property
    def size(self) -> int:
        """The whole deck, before any card has left it."""
        return sum(self.copies) + self.gone

    def with_blank(self, card: int) -> "DrawDeck":
        """The deck with one copy of a card made one of those that fill it up."""
        cards, copies, held, filler = self.cards, [*self.copies], self.held, self.filler
        if filler is None:
            filler, cards = len(cards), (*cards, _filler(cards))
            copies, held = [*copies, 0], held and (*held, 0)
        copies[card] -= 1
        copies[filler] += 1
        return self._replace(cards=cards, copies=tuple(copies), held=held, filler=filler)


class _ListOption:
    """One option's list of cards. A file is read once; other lists may hold parameters."""

    def __init__(
        self, given: object, option: str, pool: Format | None, paths: bool, size: int | None = None
    ) -> None:
        """Text may be a file's name only with `paths`. `size` is the deck that is expected."""
        self._option, self._pool = option, pool
        self._given: Decklist | str | dict[str, object]
        self.words = ""
        """The text in which parameters may stand."""
        if isinstance(given, Mapping):
            self._given = values.table(_main_zone(given), option)
            self.words = " ".join(n for n in self._given.values() if isinstance(n, str))
        elif isinstance(given, os.PathLike | Content):
            self._given = read_decklist(given, pool, size=size)
        elif not isinstance(given, str):
            raise InputError(
                f"{option} must be a file's path, a list such as '24 Land, 4 Bolt', "
                f"or a dict of names and copies, not {shown(given)}."
            )
        elif paths and _names_file(given):
            self._given = read_decklist(given, pool, size=size)
        elif "\n" in given.strip():
            self._given = parse_decklist(given, option, pool, size=size)
        else:
            self._given = self.words = given

    def needs(self, name: str, parameters: Parameters) -> bool:
        """Whether the list gives some copies by this parameter, as `a A` does."""
        try:
            without = self.decklist({n: value for n, value in parameters.items() if n != name})
        except InputError:
            return True
        return without.zones != self.decklist(parameters).zones

    def decklist(self, parameters: Parameters) -> Decklist:
        """The list under these values of the parameters."""
        if isinstance(self._given, Decklist):
            return self._given
        if isinstance(self._given, str):
            if not self._given.strip() and self._option != "--deck":
                return Decklist({}, origin=self._option)
            return parse_inline(
                self._given,
                parameters,
                origin=self._option,
                format=self._pool,
                is_part=self._option != "--deck",
            )
        main: dict[str, int] = {}
        tags: dict[str, tuple[str, ...]] = {}
        for text, copies in self._given.items():
            name, *own = re.split(r"\s+#(?=[^\W\d])", text)
            what = f"The copies of {shown(name)} in {self._option}"
            main[name] = main.get(name, 0) + amount(copies, parameters, what)
            tags[name] = (*tags.get(name, ()), *own)
        return Decklist({"main": main}, tags, origin=self._option)


class DeckOptions:
    """All the options that say which cards there are. Beside a `Content` deck, text is no path."""

    def __init__(
        self,
        deck: object,
        size: object,
        pool: Format | None,
        holding: object,
        gone: object,
        usual: int | None,
    ) -> None:
        """`usual` is the game's size of deck, which helps to tell a list's sections apart."""
        expected = number(size, "--size") if str(size).isdecimal() else usual
        self._size = size
        self._format = pool
        self._pool = None if pool is None else (pool.cards, Names(pool.cards, pool.key))
        paths = not isinstance(deck, Content)
        self._deck = _ListOption(deck, "--deck", pool, paths, expected)
        self._holding = None if holding is None else _ListOption(holding, "--holding", pool, paths)
        self._gone = None if gone is None else _ListOption(gone, "--gone", pool, paths)
        self.names: list[str] = []
        """The deck's cards, once `cards_among` has read them."""
        self.words = " ".join(s.words for s in (self._deck, self._holding, self._gone) if s)

    def cards_among(self, settings: Iterable[Parameters]) -> dict[str, str]:
        """The names in `--set` that name a card and that the list does not read, with each card."""
        for setting in filter(None, settings):
            with suppress(*IMPOSSIBLE), silenced():
                cards = self._main(self._deck.decklist(setting))[0]
                self.names = [card.name for card in cards]
                names = Names(cards)
                return {
                    name: cards[card].name
                    for name in setting
                    if (card := self._find(names, name)) is not None
                    and not self._deck.needs(name, setting)
                }
        return {}

    def deck(self, parameters: Parameters, changes: Parameters) -> DrawDeck:
        """The deck under these values of the parameters, with `changes` to some cards' copies."""
        listed = self._deck.decklist(parameters)
        cards, copies = self._main(listed)
        for name, value in changes.items():
            card = self._find(Names(cards), name)
            assert card is not None, "`cards_among` found it"
            copies[card] = amount(value, parameters, f"--set {name}")
        filler = None
        if self._size is not None:
            size = amount(self._size, parameters, "--size")
            if sum(copies) > size:
                raise ImpossibleDeck(
                    f"The deck lists {sum(copies):,} cards, more than its --size of "
                    f"{size:,}. --size is the whole deck: raise it, or list fewer."
                )
            filler = len(cards)
            cards.append(_filler(cards))
            copies.append(size - sum(copies))
        gone = [0] * len(cards)
        if self._gone is not None:
            gone = self._among(self._gone.decklist(parameters), cards, copies)
        rest = [n - out for n, out in zip(copies, gone, strict=True)]
        held = None
        if self._holding is not None:
            held = tuple(self._among(self._holding.decklist(parameters), cards, rest))
        left_out = {
            zone: sum(each.values()) for zone, each in listed.zones.items() if zone != "main"
        }
        return DrawDeck(
            tuple(cards), tuple(rest), held, filler, sum(gone), left_out, listed.picks, self._format
        )

    def _main(self, listed: Decklist) -> tuple[list[Card], list[int]]:
        """The main deck's cards, with the pool's attributes. Two spellings of one card add up."""
        if not listed.zones.get("main"):
            raise InputError(f"{listed.origin} has no card in its main deck.")
        found: dict[str, tuple[Card, int]] = {}
        errors: list[GenfuncError] = []
        for name, copies in listed.zones["main"].items():
            try:
                card = self._card(name, listed.tags.get(name, ()))
            except InputError as error:
                line = listed.lines.get(name)
                place = f"{listed.origin}, line {line}" if line else listed.origin
                errors.append(InputError(f"{place}: {error}"))
                continue
            key = normalize(card.name)
            same, before = found.get(key, (card, 0))
            if tags := tuple(dict.fromkeys(same.tags + card.tags)):
                same = trusted_card(same.name, 1, 0, None, tags, same.attributes, same.origin)
            found[key] = same, before + copies
        raise_together(errors)
        return [card for card, _ in found.values()], [copies for _, copies in found.values()]

    def _card(self, name: str, tags: tuple[str, ...]) -> Card:
        """The card with the pool's attributes. Any other spelling of its name becomes a tag."""
        if self._pool is None:
            return trusted_card(name, 1, 0, None, tags, {})
        cards, names = self._pool
        match = names.entry(name)
        if match is None:
            raise InputError(f"the pool has no card {shown(name)}.{_hint(names, name)}")
        card, own = cards[match.card], names.spelling(match)
        others = [each for each in (name, card.name) if normalize(each) != normalize(own)]
        return trusted_card(
            own, 1, 0, None, (*card.tags, *tags, *others), card.attributes, card.origin
        )

    def _among(self, listed: Decklist, cards: Sequence[Card], copies: Sequence[int]) -> list[int]:
        """The copies of each of the deck's cards that a list takes."""
        names, taken = Names(cards), [0] * len(cards)
        errors: list[GenfuncError] = []
        for name, count in (each for zone in listed.zones.values() for each in zone.items()):
            found = self._find(names, name)
            if found is None:
                hint = _hint(names, name)
                if not hint and self._size is not None:
                    hint = f" List it in --deck; those that fill --size are `{cards[-1].name}`."
                problem = f"the deck has no card {shown(name)}.{hint}"
                errors.append(InputError(f"{listed.origin}: {problem}"))
            else:
                taken[found] += count
        errors += [
            ImpossibleDeck(
                f"{listed.origin} takes {wanted:,} of {shown(card.name)}, "
                f"but the deck has only {there:,} left."
            )
            for card, wanted, there in zip(cards, taken, copies, strict=True)
            if wanted > there
        ]
        raise_together(errors)
        return taken

    def _find(self, names: Names, name: str) -> int | None:
        """The deck's card of this name, in any spelling that the pool knows."""
        found = names.find(name)
        if found is None and self._pool and (match := self._pool[1].entry(name)):
            found = names.find(self._pool[1].spelling(match))
        return None if found is None else found[0]


def _main_zone(given: Mapping[object, object]) -> object:
    """A deck from `sample` or `decks` is a table of zones, of which the first is shuffled."""
    if given and all(isinstance(zone, Mapping) for zone in given.values()):
        return given.get("main", next(iter(given.values())))
    return given


def _names_file(text: str) -> bool:
    """Whether the text is a file's name, be the file there or not, rather than a list."""
    exists = os.path.exists(text) and not os.path.isdir(text)
    return text == "-" or exists or bool(re.fullmatch(_FILE_NAME, text, re.IGNORECASE))


def _hint(names: Names, name: str) -> str:
    near = names.nearest(name)
    return f" Did you mean {' or '.join(map(shown, near))}?" if near else ""


def _filler(cards: Sequence[Card]) -> Card:
    taken = {normalize(word) for card in cards for word in (card.name, *card.tags)}
    name = "other"
    while name in taken:
        name += "_"
    return trusted_card(name, 1, 0, None, (), {})
