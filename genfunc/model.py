"""What a user describes, as frozen data: a `Card`, a `Format` of cards and rules, a `Decklist`.

`genfunc.files` builds these from files, and `genfunc.rules` compiles a format into a problem. The
constructors check what they are given. Code that has checked its values already skips that cost
with `trusted_card`, `changed_card` and `changed_format`.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, NamedTuple, TypeVar

from genfunc import values
from genfunc.content import Content, PoolInput, table_content
from genfunc.errors import InputError, raise_together
from genfunc.text import attribute_name, first_few, nearest, normalize
from genfunc.values import Doubt as Doubt
from genfunc.values import Number as Number
from genfunc.values import Value as Value
from genfunc.values import scalar_text, shown

_T = TypeVar("_T")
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


ONE_PICK = range(1, 2)
MAX_PICK = 100


@dataclass(frozen=True)
class CardChoice:
    """A choice of one card among those that `selector` picks: `{ from = "..." }`."""

    selector: str
    owned: bool = False
    """With a collection, only a card that it holds can be picked."""

    def selecting(self, selector: str) -> "CardChoice":
        """The same choice, among other cards."""
        return replace(self, selector=selector)


@dataclass(frozen=True)
class SeveralCards(CardChoice):
    """A choice of cards with a `pick`: how many different ones are picked, in no order."""

    pick: range = ONE_PICK


class SeveralOptions(tuple[Number | str, ...]):
    """The options of a choice with a `pick`: how many different ones are picked, in no order."""

    pick = ONE_PICK

    def __eq__(self, other: object) -> bool:
        return self.pick == pick_range(other) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


Choice = tuple[Number | str, ...] | CardChoice
PickedValue = Number | str | tuple[Number | str, ...]
"""What a deck has picked for a choice: an option or a card's name, or a tuple of several."""


def pick_range(choice: object) -> range:
    """How many options or cards may be picked for a choice."""
    return choice.pick if isinstance(choice, SeveralCards | SeveralOptions) else ONE_PICK


def pick_text(pick: PickedValue) -> str:
    """A pick as `--set` takes it: `Dis+Mars`."""
    return "+".join(map(scalar_text, pick)) if isinstance(pick, tuple) else scalar_text(pick)


def split_pick(text: str, is_known: Callable[[str], object]) -> list[str]:
    """The parts of `Dis+Mars`. A known name that has a plus sign in it stays whole.

    >>> split_pick("C++ + Go", {"C++", "Go"}.__contains__), split_pick("none", {"Go"}.__contains__)
    (['C++', 'Go'], [])
    """
    if normalize(text) in ("", "none", "(none)") and not is_known(text.strip()):
        return []
    pieces, parts = text.split("+"), []
    while pieces:
        joined = ["+".join(pieces[:end]).strip() for end in range(1, min(len(pieces), 8) + 1)]
        end = max((end for end, name in enumerate(joined, 1) if is_known(name)), default=1)
        parts.append(joined[end - 1])
        del pieces[:end]
    return parts


def choice_of(name: str, given: object) -> Choice:
    """A choice from a list of options, or from `{"from": selector or list, "pick": 2}`."""
    if isinstance(given, CardChoice | SeveralOptions):
        return given
    if not isinstance(given, Mapping | str):
        return _options(name, given)
    table = given if isinstance(given, Mapping) else {}
    is_cards = isinstance(table.get("from"), str)
    if table.keys() - ({"pick", "owned"} if is_cards else {"pick"}) != {"from"}:
        raise InputError(
            f'The choice `{name}` must be a list of options, or {{ from = "SELECTOR" }}. For '
            'several, add `pick = 2` or `pick = "1..2"`; `from` may then be a list.'
        )
    pick = _pick_range(name, table.get("pick", 1))
    if is_cards:
        owned = values.truth(table.get("owned", False), f"`owned` of the choice `{name}`")
        among = values.word(table["from"], f"`from` of the choice `{name}`")
        return CardChoice(among, owned) if pick == ONE_PICK else SeveralCards(among, owned, pick)
    options = SeveralOptions(_options(name, table["from"]))
    options.pick = pick
    if len(options) < pick.start:
        raise InputError(f"The choice `{name}` picks {pick.start} of only {len(options)} options.")
    return tuple(options) if pick == ONE_PICK else options


def _pick_range(name: str, given: object) -> range:
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop - 1}"
    text = scalar_text(given) if type(given) is int else given
    ends = isinstance(text, str) and re.fullmatch(
        r" *([0-9]{1,9}) *(?:\.\. *([0-9]{1,9}) *)?", text
    )
    if not ends or not max(int(ends[1]), 1) <= int(ends[2] or ends[1]) <= MAX_PICK:
        raise InputError(
            f"`pick` of the choice `{name}` is a whole number from 1 to {MAX_PICK}, or a range in "
            f'quotes such as "1..2" or "0..1", not {shown(given)}.'
        )
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def range_text(numbers: range) -> str:
    """`2`, or `1 to 2`."""
    return str(numbers.start) if len(numbers) == 1 else f"{numbers.start} to {numbers[-1]}"


def _options(name: str, given: object) -> tuple[Number | str, ...]:
    what = f"The choice `{name}`"
    options = [values.scalar(each, f"An option of `{name}`") for each in values.listed(given, what)]
    if not options:
        raise InputError(f"{what} has no options, so there could be no deck. List at least one.")
    seen: set[Number | str] = set()
    for option in options:
        same = normalize(option) if isinstance(option, str) else option
        if same in seen:
            raise InputError(f"{what} lists {shown(option)} twice. Keep one.")
        seen.add(same)
    return tuple(options)


def definition_of(name: str, given: object) -> str:
    """The text that a name is defined as. A number may be given without quotes."""
    if not re.fullmatch(r"[^\W\d]\w*", name) and not name.isidentifier():
        raise InputError(f"{shown(name)} cannot be defined: a name is one word, as `two_drop`.")
    if normalize(name) in ("in", "has", "within"):
        raise InputError(f"The definition `{name}` is a word of the rules. Rename it.")
    what = f"The definition `{name}`"
    return values.word(scalar_text(values.scalar(given, what)), what)


class Omission(NamedTuple):
    """An entry of `unchecked`: a rule of the game that the format does not test."""

    reason: str
    cards: str = ""
    """A selector of the cards that it concerns, whether in the deck or picked."""
    when: str = ""
    """A condition on the decks that it concerns."""


def omission_of(given: object) -> Omission:
    """An entry of `unchecked`, from its table."""
    if isinstance(given, Omission):
        return given
    keys = set(given) if isinstance(given, Mapping) else set()
    if not {"reason"} < keys <= set(Omission._fields):
        raise InputError(
            'An entry of `unchecked` is { cards = "SELECTOR", reason = "..." }, with '
            '`when = "CONDITION"` beside `cards` or in its place.'
        )
    entry = values.table(given, "An entry of `unchecked`")
    return Omission(**{k: values.word(v, f"`{k}` in `unchecked`") for k, v in entry.items()})


def check_declared(names: Iterable[tuple[str, str]]) -> None:
    """Refuse (kind, name) pairs of zones, parameters and the like that rules could confuse."""
    taken = dict.fromkeys(("all", "size", "and", "or", "not", "implies"), "a word of the rules")
    errors = []
    for kind, name in names:
        if normalize(name) in taken:
            errors.append(
                InputError(f"The {kind} `{name}` is {taken[normalize(name)]}. Rename it.")
            )
        taken.setdefault(normalize(name), f"already the name of a {kind}")
    raise_together(errors)


def files_of(given: object, what: str) -> tuple[str | Content, ...]:
    """One file or several, each as the text of its path or as its content."""
    if table := table_content(given):
        return (table,)
    is_one = isinstance(given, str | os.PathLike | Content)
    files = []
    for each in [given] if is_one else values.listed(given, what):
        file = os.fspath(each) if isinstance(each, os.PathLike) else table_content(each) or each
        if not file or not isinstance(file, str | Content):
            raise InputError(f"{what} must be the path of a file, or a list of paths.")
        files.append(file)
    return tuple(files)


class DeriveStep(NamedTuple):
    """One step of `[database] derive`, which changes the rows of a pool that match."""

    when: Mapping[str, tuple[str, ...]]
    """For each column, the patterns of which one must match."""
    set: Mapping[str, Value]
    """New cells. In text, `{word}` is what the patterns caught under that word."""
    add: tuple[Mapping[str, Value], ...]
    """Cards that come with the row's: copies of the row, with these cells changed."""


class Database(NamedTuple):
    """What a format file's `[database]` table says about its pool."""

    source: str = ""
    """Which file to get and where. A format that says so cannot do without a pool."""
    aliases: Mapping[str, tuple[str, ...]] = {}
    """For a card key or an attribute, the columns that stand in when the pool has no such one."""
    optional: tuple[str, ...] = ()
    """Attributes that a pool may lack, or hold only some values of, with no error or warning."""
    skip: Mapping[str, tuple[Value, ...]] = {}
    """Rows that have one of these words or phrases are no cards."""
    keep: Mapping[str, tuple[Value, ...]] = {}
    """If the pool has the column, rows without one of these are no cards."""
    partial: bool = False
    """The pool may be a part of the game, so the file's rules may name values that no card has."""
    same: tuple[str, ...] = ()
    """Rows that agree in all of these columns are printings of one card, whatever their keys."""
    folder: str = ""
    """Where the cards are, in a folder or an archive that holds other files too."""
    tables: Mapping[str, str] = {}
    """The path of each side table, by the column that leads to its rows: `set.id`."""
    derive: tuple[DeriveStep, ...] = ()
    synonyms: Mapping[str, str] = {}
    """Text that stands for other text in the name of a card."""


_EMPTY: Mapping[str, Any] = {}
_INTERNAL_FIELDS: Mapping[str, object] = {
    "picks": _EMPTY,
    "owned": None,
    "owned_kinds": _EMPTY,
    "origin": "",
    "places": _EMPTY,
    "counting": (),
    "database": Database(),
    "entries": None,
}


@dataclass(frozen=True, init=False, repr=False)
class Format:
    """Which cards exist and which decks are legal. The keywords are a format file's keys.

    `pool` is read when the format is first used, or by `load`, whose result has the pool's cards
    in `cards`. Only the fields that are keywords here are public.
    """

    cards: tuple[Card, ...]
    rules: tuple[str, ...]
    zones: tuple[str, ...]
    parameters: Mapping[str, Number | str] = field(hash=False)
    choices: Mapping[str, Choice] = field(hash=False)
    define: Mapping[str, str] = field(hash=False)
    """Names for selectors, quantities and conditions."""
    unchecked: tuple[Omission, ...]
    """What the rules leave out, so that `validate` does not judge it."""
    pool: tuple[str | Content, ...]
    """Card files that are still to be read."""
    key: str
    """The attribute that tells cards apart."""
    name: str
    description: str
    source: str

    picks: Mapping[str, Number | str] = field(hash=False)
    """The choices that `--set` has fixed, as the user spelt them."""
    owned: Mapping[int, int] | None = field(hash=False)
    """With a collection: the copies owned of each kind of `cards[index]`. Unlisted means none."""
    owned_kinds: Mapping[int, Mapping[int, int]] = field(hash=False)
    """By card index, then by kind from 0: the copies owned of that kind, in place of `owned`."""
    origin: str = field(compare=False)
    """The file or bundled name, for messages."""
    places: Mapping[str, str] = field(compare=False)
    """Where each rule's text was written, for messages: `orcs.toml, line 7`, or `--rule`."""
    counting: tuple[str, ...]
    """Those of `rules` that only keep the count finite: a deck that breaks one is still legal."""
    database: Database = field(hash=False)
    entries: tuple[Card, ...] | None = field(compare=False)
    """Once a pool is merged into `cards`: the cards as written, for merging with another."""

    def __init__(
        self,
        cards: Iterable[Card] = (),
        rules: Iterable[str] = (),
        *,
        zones: Iterable[str] = ("main",),
        parameters: Mapping[str, object] | None = None,
        choices: Mapping[str, object] | None = None,
        define: Mapping[str, object] | None = None,
        unchecked: Iterable[object] = (),
        pool: PoolInput | None = None,
        key: str = "name",
        name: str = "",
        description: str = "",
        source: str = "",
        **state: Any,
    ) -> None:
        if unknown := next((name for name in state if name not in _INTERNAL_FIELDS), None):
            near = nearest(unknown, self.__dataclass_fields__.keys() - _INTERNAL_FIELDS.keys(), 1)
            hint = f" Did you mean `{near[0]}`?" if near else ""
            raise InputError(f"Format has no keyword `{unknown}`.{hint}")
        key = attribute_name(values.word(key, "`key`"))
        zones = values.words(zones, "`zones`")
        if not zones:
            raise InputError("`zones` must name at least one zone.")
        numbers = {} if parameters is None else values.table(parameters, "`parameters`")
        options = {} if choices is None else values.table(choices, "`choices`")
        texts = {} if define is None else values.table(define, "`define`")
        declared = {"zone": zones, "parameter": numbers, "choice": options, "definition": texts}
        check_declared((kind, each) for kind, names in declared.items() for each in names)
        vars(self).update(
            {**_INTERNAL_FIELDS, **state},
            cards=distinct_cards(cards, key),
            rules=tuple(values.text(r, "Each rule") for r in values.listed(rules, "`rules`")),
            zones=zones,
            parameters={n: values.scalar(v, f"The parameter `{n}`") for n, v in numbers.items()},
            choices={n: choice_of(n, given) for n, given in options.items()},
            define={n: definition_of(n, given) for n, given in texts.items()},
            unchecked=tuple(map(omission_of, values.listed(unchecked, "`unchecked`"))),
            pool=() if pool is None else files_of(pool, "`pool`"),
            key=key,
            name=values.text(name, "`name`"),
            description=values.text(description, "`description`"),
            source=values.text(source, "`source`"),
        )

    def _summary(self) -> dict[str, list[str]]:
        """What there is to show, as lines under headings."""
        options = {name: _choice_text(choice) for name, choice in self.choices.items()} | {
            name: shown(pick) for name, pick in self.picks.items()
        }
        facts = {
            "cards": [first_few([card.name for card in self.cards], 8)] if self.cards else [],
            "pool": [each.name if isinstance(each, Content) else each for each in self.pool],
            "zones": [", ".join(self.zones)] if self.zones != ("main",) else [],
            "parameters": [f"{name} = {shown(value)}" for name, value in self.parameters.items()],
            "choices": [f"{name}: {text}" for name, text in options.items()],
            "define": [f"{name} = {text}" for name, text in self.define.items()],
            "rules": list(self.rules),
        }
        return {heading: lines for heading, lines in facts.items() if lines}

    def __repr__(self) -> str:
        facts = "; ".join(f"{key}: {', '.join(lines)}" for key, lines in self._summary().items())
        title = f"Format {self.name!r}" if self.name else "Format"
        return f"<{title} with {facts}>" if facts else f"<{title}>"

    def _repr_html_(self) -> str:
        from html import escape

        cell = 'style="text-align: left"'
        rows = "".join(
            f"<tr><th {cell}>{heading}</th><td {cell}>"
            + "<br>".join(f"<code>{escape(line)}</code>" for line in lines)
            + "</td></tr>"
            for heading, lines in self._summary().items()
        )
        return f"<table><caption>{escape(self.name or 'Format')}</caption>{rows}</table>"


def _choice_text(choice: Choice) -> str:
    if isinstance(choice, CardChoice):
        cards = f"{range_text(choice.pick)} cards" if isinstance(choice, SeveralCards) else "a card"
        return f"{cards} with {choice.selector}"
    options = ", ".join(map(shown, choice))
    return (
        f"{range_text(choice.pick)} of {options}" if isinstance(choice, SeveralOptions) else options
    )


def most_cards_picked(format: Format) -> int:
    """The most cards that the format's choices pick together."""
    choices = format.choices.values()
    return sum(pick_range(each)[-1] for each in choices if isinstance(each, CardChoice))


def texts_of(format: Format) -> list[str]:
    """Every text of the format that may select cards or read their attributes."""
    selectors = [each.selector for each in format.choices.values() if isinstance(each, CardChoice)]
    omitted = [text for each in format.unchecked for text in (each.cards, each.when) if text]
    return [*format.rules, *selectors, *format.define.values(), *omitted]


def changed_format(format: Format, **changes: object) -> Format:
    """A copy of a format with some fields replaced, unchecked and so nearly free."""
    copy = object.__new__(Format)
    vars(copy).update(vars(format), **changes)
    return copy


class Decklist(NamedTuple):
    """A list as a player wrote it: copies by zone and name, before any match with a format."""

    zones: Mapping[str, Mapping[str, int]]
    """Zones are `main`, `side`, `extra`, or a heading's own word; empty ones are left out."""
    tags: Mapping[str, tuple[str, ...]] = {}
    """By card name."""
    picks: Mapping[str, tuple[str, ...]] = {}
    """Names under a heading that is a choice, not a zone: `commander`, `identity`, `hero`."""
    origin: str = ""
    lines: Mapping[str, int] = {}
    """The first line on which each card name stands."""
    ignored: Mapping[int, str] = {}
    """The lines that are no card, pick or heading, by number: titles, comments and the like."""
