"""A `Card`, and the key that tells it from the other cards of a format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from genfunc import values
from genfunc.errors import InputError, raise_together
from genfunc.text import normalize
from genfunc.values import Doubt, Value, scalar_text, shown

_set = object.__setattr__  # How a frozen dataclass's fields are set.


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Card:
    """`kinds` different cards, all alike, each played `min` to `max` times over all zones.

    By default there is 1 kind, with 0 copies or more. `kinds`, `min` and `max` may be text that
    computes a number from the format's parameters. Any other keyword is an attribute, and
    `attributes` takes those that are no Python names: `attributes={"Mana Value": 2}`.
    """

    name: str
    kinds: int | str
    min: int | str
    max: int | str | None
    tags: tuple[str, ...]
    attributes: Mapping[str, Value] = field(hash=False)
    """Keyed by `text.attribute_name`. It may be a lazy view: ask for single keys if you can."""
    origin: str = field(init=False, compare=False)
    """Where the card was written, for messages: `pool.csv, row 12`."""
    written: tuple[str, ...] = field(init=False, compare=False)
    """The attributes typed in `cards`, not read from a pool: they may be misspelt keys."""
    stated: tuple[str, ...] = field(init=False, compare=False)
    """Those of `kinds`, `min` and `max` that were typed, and so amend a pool's card."""

    def __init__(
        self,
        name: str,
        *,
        kinds: int | str | None = None,
        min: int | str | None = None,
        max: int | str | None = None,
        tags: Iterable[str] = (),
        attributes: Mapping[str, object] | None = None,
        **others: object,
    ) -> None:
        name = values.word(name, "A card's `name`")
        owner = f"the card {shown(name)}"
        given = {"kinds": kinds, "min": min, "max": max}
        stated = tuple(key for key, value in given.items() if value is not None)
        amounts: dict[str, int | str | None] = {"kinds": 1, "min": 0, "max": None}
        for key in stated:
            if key != "max" or given[key] != inf:
                amounts[key] = values.amount(given[key], f"`{key}` of {owner}")
        low, high = amounts["min"], amounts["max"]
        if isinstance(low, int) and isinstance(high, int) and low > high:
            raise InputError(f"`min` of {owner} is {low}, above its `max` of {high}.")
        named = {} if attributes is None else values.table(attributes, f"`attributes` of {owner}")
        found = values.attribute_table([*named.items(), *others.items()], owner)
        tags = values.words(tags, f"`tags` of {owner}")
        slots = (name, *amounts.values(), tags, found, "", tuple(found), stated)
        for slot, value in zip(self.__slots__, slots, strict=True):
            _set(self, slot, value)

    def __repr__(self) -> str:
        usual = {"kinds": 1, "min": 0, "max": None, "tags": ()}
        keys = {key: getattr(self, key) for key in usual if getattr(self, key) != usual[key]}
        odd = {key: value for key, value in self.attributes.items() if not key.isidentifier()}
        keys |= {key: value for key, value in self.attributes.items() if key not in odd}
        keys |= {"attributes": odd} if odd else {}
        return f"Card({', '.join([repr(self.name), *(f'{k}={v!r}' for k, v in keys.items())])})"


def trusted_card(
    name: str,
    kinds: int | str,
    min: int | str,
    max: int | str | None,
    tags: tuple[str, ...],
    attributes: Mapping[str, Value],
    origin: str = "",
    written: tuple[str, ...] = (),
    stated: tuple[str, ...] = (),
) -> Card:
    """A card from parts that a reader has checked already."""
    card = object.__new__(Card)
    _set(card, "name", name)
    _set(card, "kinds", kinds)
    _set(card, "min", min)
    _set(card, "max", max)
    _set(card, "tags", tags)
    _set(card, "attributes", attributes)
    _set(card, "origin", origin)
    _set(card, "written", written)
    _set(card, "stated", stated)
    return card


def changed_card(card: Card, **changes: Any) -> Card:
    """A copy of a card with some fields replaced, unchecked."""
    return trusted_card(**{slot: getattr(card, slot) for slot in Card.__slots__} | changes)


def key_of(card: Card, key: str) -> str | None:
    """What tells a card apart under a format's `key`, as text; None if the card lacks it."""
    value = card.name if key == "name" else card.attributes.get(key)
    if isinstance(value, Doubt):
        value = value.texts
    if value is None:
        return None
    return "; ".join(value) if isinstance(value, tuple) else scalar_text(value)


class Cards(tuple[Card, ...]):
    """Cards that are known to have different keys. A `Format` takes them without looking again."""

    columns: Callable[[], Mapping[str, Sequence[Value | None]]] | None = None
    """Gives the attributes that came from a pool, far faster than the cards do one by one."""


def distinct_cards(cards: object, key: str) -> Cards:
    """The cards, once it is sure that no two have one key."""
    if isinstance(cards, Cards):
        return cards
    checked = []
    for card in values.listed(cards, "`cards`"):
        if not isinstance(card, Card):
            raise InputError(f"Each element of `cards` must be a Card, not {shown(card)}.")
        checked.append(card)
    raise_together(repeated_keys(checked, key))
    return Cards(checked)


def repeated_keys(cards: Iterable[Card], key: str) -> list[InputError]:
    """An error for each card that has the key of an earlier one."""
    seen: dict[tuple[bool, str], Card] = {}
    errors = []
    for card in cards:
        own = key_of(card, key)
        identity = (own is None, normalize(card.name if own is None else own))
        if identity in seen:
            first = seen[identity].origin
            errors.append(
                InputError(
                    f"{card.origin + ': ' if card.origin else ''}Two entries of `cards` have the "
                    f"{key if own else 'name'} {shown(own or card.name)}"
                    f"{f' (the first is at {first})' if first else ''}. "
                    "Merge them, rename one, or use `kinds` for different cards that are alike."
                )
            )
        seen.setdefault(identity, card)
    return errors
