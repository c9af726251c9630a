"""Format files: from TOML to a `Format`, and where the bundled ones are.

Each key is checked on its own, so that all of a file's errors are reported together, each with its
line. Rules stay text, for `genfunc.rules` to compile, and the pool is only named here. A bundled
format is a file that comes with genfunc, under a name such as `summoner-wars/tundra-orcs`.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from genfunc import model, values
from genfunc.content import InputFile, named_files
from genfunc.errors import GenfuncError, InputError, raise_together, silenced
from genfunc.files.reading import MAX_TOML, label_of, read_text
from genfunc.files.toml import KeyPath, key_lines, parse_toml
from genfunc.model import Card, CardChoice, Cards, Database, Format
from genfunc.text import attribute_name, nearest
from genfunc.values import CARD_KEYS, shown

_BUNDLED = os.path.join(os.path.dirname(os.path.dirname(__file__)), "bundled", "formats")
VERSION = 1
KEYS = (
    *("version", "name", "description", "source", "cards", "pool", "key", "rules"),
    *("counting", "zones", "parameters", "choices", "define", "unchecked", "untested", "database"),
)
_DECLARING = {
    "zones": "zone",
    "parameters": "parameter",
    "choices": "choice",
    "define": "definition",
}
_MOVE_UP = "It stands under a [heading], so it belongs to that table: move it above the heading."
_NO_CARDS = Database(source="a CSV, TSV, xlsx or JSON file of cards, or add `cards` to the format")

T = TypeVar("T")


def read_format(file: InputFile, label: str | None = None) -> Format:
    """The format in a file. Its pool is named but not yet read."""
    text, label = read_text(file, MAX_TOML), label or label_of(file)
    return _FormatReader(parse_toml(text, label), key_lines(text), label).format(file)


def _unknown_key(key: str, known: tuple[str, ...], owner: str) -> InputError:
    """The error for a key that is not one of `known`."""
    near = nearest(key, known, 1)
    hint = f"Did you mean `{near[0]}`?" if near else f"The keys are {', '.join(known)}."
    return InputError(f"{shown(key)} is not a key of {owner}. {hint}")


class _FormatReader:
    """Builds a `Format` from a parsed file, collecting errors so that one hides no other."""

    def __init__(self, document: dict[str, Any], lines: dict[KeyPath, int], label: str) -> None:
        self.document, self.lines, self.label = document, lines, label
        self.errors: list[tuple[int, GenfuncError]] = []
        self.places: dict[str, str] = {}

    def line(self, path: KeyPath) -> int:
        return self.lines.get(path) or self.lines.get(path[:1], 0)

    def place(self, path: KeyPath) -> str:
        return f"{self.label}, line {self.line(path)}" if self.line(path) else self.label

    def fail(self, path: KeyPath, error: GenfuncError) -> None:
        self.errors.append((self.line(path), type(error)(f"{self.place(path)}: {error}")))

    def attempt(self, path: KeyPath, check: Callable[..., T], *arguments: object) -> T | None:
        """What `check` gives, or None once its error is kept for later."""
        try:
            return check(*arguments)
        except GenfuncError as error:
            self.fail(path, error)
            return None

    def top(self, key: str, check: Callable[[object, str], T], default: Any) -> T:
        """The value of a top-level key, as `check` gives it; `default` if it is absent or wrong."""
        given = self.document.get(key)
        value = None if given is None else self.attempt((key,), check, given, f"`{key}`")
        return cast(T, default) if value is None else value

    def format(self, file: InputFile) -> Format:
        self.check_version()
        for unknown in self.document:
            if unknown not in KEYS:
                self.fail((unknown,), _unknown_key(unknown, KEYS, "a format file"))
        key = attribute_name(self.top("key", values.word, "name"))
        rules, counting = self.rules("rules"), self.rules("counting")
        zones = self.top("zones", values.words, ("main",))
        if not zones:
            self.fail(("zones",), InputError("`zones` must name at least one zone."))
        parameters = self.named("parameters", _parameter)
        choices = self.named("choices", model.choice_of)
        define = self.named("define", model.definition_of)
        self.check_names(zones=zones, parameters=parameters, choices=choices, define=define)
        for name, text in define.items():
            self.places.setdefault(text, self.place(("define", name)))
        for name, choice in choices.items():
            if isinstance(choice, CardChoice):
                self.places.setdefault(choice.selector, self.place(("choices", name)))
        texts = {
            text: self.top(text, values.text, "") for text in ("name", "description", "source")
        }
        # Even a faulty file's sound parts are put together, so that its rules can be checked too.
        format = model.changed_format(
            Format(),
            **texts,
            cards=self.cards(key),
            pool=named_files(file, list(map(str, self.top("pool", model.files_of, ())))),
            database=self.database(),
            rules=rules + counting,
            counting=counting,
            zones=zones or ("main",),
            parameters=parameters,
            choices=choices,
            define=define,
            unchecked=self.each("unchecked", model.omission_of, lambda it: [it.cards, it.when]),
            untested=self.each("untested", model.untested_of),
            key=key,
            origin=self.label,
            places=self.places,
        )
        if self.errors:
            in_order = [error for _, error in sorted(self.errors, key=lambda pair: pair[0])]
            raise_together([*in_order, *_rule_errors(format)])
        return format

    def check_version(self) -> None:
        """Refuse a newer file at once, since its other keys may be right in its own version."""
        version = self.document.get("version", VERSION)
        if type(version) is not int or version < 1:
            problem = f"`version` must be a whole number from 1 up, not {shown(version)}."
            self.fail(("version",), InputError(problem))
        elif version > VERSION:
            raise InputError(
                f"{self.place(('version',))}: this file is version {shown(version)}, and this "
                f"genfunc reads format files up to version {VERSION}. Install a newer genfunc."
            )

    def check_names(self, **declared: Iterable[str]) -> None:
        sound: list[tuple[str, str]] = []
        for key, names in declared.items():
            kind = _DECLARING[key]
            try:
                model.check_declared([*sound, *((kind, name) for name in names)])
                sound += [(kind, name) for name in names]
            except InputError as error:
                self.fail((key,), error)

    def each(
        self,
        key: str,
        check: Callable[[object], T],
        rule_texts: Callable[[T], Iterable[str]] = lambda _: (),
    ) -> tuple[T, ...]:
        """The elements of a list that pass `check`. The places of their `rule_texts` are kept."""
        entries = []
        for index, given in enumerate(self.top(key, values.listed, ())):
            if (entry := self.attempt((key, index), check, given)) is not None:
                entries.append(entry)
                for text in rule_texts(entry):
                    self.places.setdefault(text, self.place((key, index)))
        return tuple(entries)

    def rules(self, key: str) -> tuple[str, ...]:
        return self.each(key, lambda rule: values.text(rule, "A rule"), lambda text: [text])

    def named(self, key: str, check: Callable[[str, object], T]) -> dict[str, T]:
        """The entries of a table such as `[parameters]` that pass `check(name, value)`."""
        entries = {}
        for name, given in self.top(key, values.table, {}).items():
            if name in ("rules", "cards", "counting") and isinstance(given, list):
                self.fail((key, name), InputError(f"`{name}` is misplaced. {_MOVE_UP}"))
            elif (entry := self.attempt((key, name), check, name, given)) is not None:
                entries[name] = entry
        return entries

    def cards(self, key: str) -> tuple[Card, ...]:
        cards = []
        for index, entry in enumerate(self.top("cards", _entries, ())):
            if card := self.card(("cards", index), entry):
                object.__setattr__(card, "origin", self.place(("cards", index)))
                cards.append(card)
        self.errors += [(self.line(("cards",)), error) for error in model.repeated_keys(cards, key)]
        return Cards(cards)

    def card(self, path: KeyPath, entry: object) -> Card | None:
        if not isinstance(entry, dict):
            problem = f'A card must be a table such as {{ name = "Fighter" }}, not {shown(entry)}.'
            self.fail(path, InputError(problem))
            return None
        for key in ("rules", "zones", "counting"):
            if isinstance(entry.get(key), list) and key not in self.document:
                self.fail(path, InputError(f"`{key}` is a key of this card. {_MOVE_UP}"))
        if "name" not in entry:
            near = nearest("name", entry, 1)
            hint = f" Is {shown(near[0])} meant to be that?" if near else ""
            self.fail(path, InputError(f"A card needs a `name`.{hint}"))
            return None
        try:
            return _card(entry)
        except GenfuncError as error:
            self.fail(path, error)
        # Each key is tried alone, and the sound ones make a card for the rules to be checked on.
        name = {"name": entry["name"]}
        sound = {k: v for k, v in entry.items() if self.attempt(path, _card, {**name, k: v})}
        with suppress(GenfuncError):
            return _card({**sound, "min": 0}) if sound else None
        return None

    def database(self) -> Database:
        if "database" not in self.document:
            return Database() if self.document.keys() & {"cards", "pool"} else _NO_CARDS
        return Database(**self.named("database", _database_entry))


def _rule_errors(format: Format) -> list[GenfuncError]:
    """The errors in a faulty file's rules. Without its cards, only the syntax can be checked."""
    from genfunc import rules

    errors = []
    checks: list[Callable[[], object]]
    checks = [partial(rules.parse, rule, format.places[rule]) for rule in format.rules]
    if format.cards and not format.pool and not format.database.source:
        checks = [partial(rules.check_format, format)]
    for check in checks:
        try:
            with silenced():
                check()
        except GenfuncError as error:
            errors.append(error)
    return errors


def _entries(value: object, what: str) -> tuple[object, ...]:
    if isinstance(value, dict):
        raise InputError(f"{what} must be a list: write [[cards]] above each card, not [cards].")
    return values.listed(value, what)


def _card(entry: dict[str, Any]) -> Card:
    keys = {key: value for key, value in entry.items() if key in CARD_KEYS}
    return Card(**keys, attributes={key: entry[key] for key in entry if key not in keys})


def _parameter(name: str, given: object) -> values.Number | str:
    return values.scalar(given, f"The parameter `{name}`")


def _database_entry(key: str, given: object) -> Any:
    from genfunc.files.database import database_entry

    if key not in Database._fields:
        raise _unknown_key(key, Database._fields, "[database]")
    return database_entry(key, given)


def bundled_names() -> list[str]:
    """Every bundled format's name, in order."""
    return sorted(
        f"{game.name}/{file.removesuffix('.toml')}"
        for game in list(os.scandir(_BUNDLED))
        if game.is_dir()
        for file in os.listdir(game)
        if file.endswith(".toml")
    )


def bundled_path(name: str) -> str | None:
    """The file of a bundled format, if there is one of that name."""
    name = name.lower().removesuffix(".toml")
    return os.path.join(_BUNDLED, *f"{name}.toml".split("/")) if name in bundled_names() else None


def not_bundled(name: str, problem: str, others: tuple[str, ...] = ()) -> InputError:
    """The error for a name that is no bundled format's, with the nearest of them and `others`."""
    names = bundled_names()
    near = [each for each in names if name.lower() in each.split("/")]
    near = near or nearest(name, [*names, *others])
    hint = f"Did you mean {' or '.join(near)}? " if near else ""
    return InputError(f"{problem} {hint}`genfunc formats` lists the bundled formats.")
