"""A `Format`, with the checks of its definitions, its `unchecked` entries and its names."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from genfunc import values
from genfunc.content import Content, PoolInput, table_content
from genfunc.errors import InputError, raise_together
from genfunc.model.cards import Card, distinct_cards
from genfunc.model.choices import CardChoice, Choice, choice_of, choice_text, pick_range
from genfunc.model.database import Database
from genfunc.text import attribute_name, first_few, nearest, normalize
from genfunc.values import Number, scalar_text, shown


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


class Untested(NamedTuple):
    """An entry of `untested`: a rule of the game that the format tests of no deck."""

    what: str
    unless_pool_has: str = ""
    """The attribute with which the format does test it."""


def untested_of(given: object) -> Untested:
    """An entry of `untested`, from its text or its table."""
    entry = given if isinstance(given, Mapping) else {"what": given}
    if not {"what"} <= set(entry) <= set(Untested._fields):
        raise InputError(
            'An entry of `untested` is text, or { what = "...", unless_pool_has = "ATTRIBUTE" }.'
        )
    return Untested(**{k: values.word(v, "An entry of `untested`") for k, v in entry.items()})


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


_EMPTY: Mapping[str, Any] = {}
_INTERNAL_FIELDS: Mapping[str, object] = {
    "picks": _EMPTY,
    "owned": None,
    "owned_kinds": _EMPTY,
    "origin": "",
    "places": _EMPTY,
    "counting": (),
    "untested": (),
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
    untested: tuple[Untested, ...]
    """What the rules test of no deck. `validate` says so beside its verdict."""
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
        options = {name: choice_text(choice) for name, choice in self.choices.items()} | {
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
