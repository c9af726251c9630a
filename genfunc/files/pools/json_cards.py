"""Reads a card database in JSON as a table.

`parse_json` parses it with exact decimals. `cards_in` finds the cards, which may be an array, an
array inside an object, or names mapped to cards or to their faces. `JsonCards` shows them as
columns, with a dotted name for each nested key, such as `legalities.modern`.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat
from typing import Any, NamedTuple

from genfunc import values
from genfunc.errors import InputError, warn
from genfunc.files.pools.cells import split_list
from genfunc.files.pools.columns import Columns, PoolColumn, Texts
from genfunc.text import attribute_name
from genfunc.values import Value, exact, shown, spellings

Record = dict[str, Any]

_FULLY_CHECKED = 20 * 10**6
"""Up to this many characters, every object is checked for repeated keys and deep nesting. Larger
files are written by programs, and their nesting is checked as far as it is read."""
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
_CODE = re.compile(r"0[0-9]+")
_TEXT = {str}
_FACES = "\0faces"
"""A key that no file has. Under it, each face of a card holds the list of all its faces."""


def parse_json(text: str, label: str) -> Any:
    """The value of JSON text; values one after another give one list. Decimals stay exact."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> Record:
        record = dict(pairs)
        if len(record) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            owner = f"the card {shown(record['name'])}" if "name" in record else "one object"
            raise InputError(f"{label}: {owner} has the key {shown(key)} twice. Keep one.")
        return record

    decoder = json.JSONDecoder(
        parse_float=Decimal,
        parse_constant=lambda word: None if word == "NaN" else word,
        object_pairs_hook=without_repeats if len(text) <= _FULLY_CHECKED else None,
    )
    blank = re.compile(r"\s*")
    documents, at = [], 0
    try:
        while (at := blank.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            document, at = decoder.raw_decode(text, at)
            documents.append(document)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 20, 0) : error.pos + 20]
        raise InputError(
            f"{label}, line {error.lineno}, column {error.colno}: not valid JSON: "
            f"{error.msg.removesuffix(' at')}, near {shown(near)}. JSON takes no comments, single "
            "quotes or trailing commas; if the file was downloaded, it may be cut short."
        ) from None
    except RecursionError:
        raise values.too_deep(label) from None
    except (ValueError, ArithmeticError):
        raise values.too_long(label) from None
    several = [card for each in documents for card in (each if type(each) is list else [each])]
    document = documents[0] if len(documents) == 1 else several
    if len(text) <= _FULLY_CHECKED:
        values.check_depth(document, label)
    return document


def cards_in(document: Any, label: str) -> "JsonCards":
    """The cards in a parsed file."""
    about = {}
    if isinstance(document, dict):
        if document.get("has_more") is True:
            warn(f"{label} is one page of a longer list: `has_more` is true.")
        about = {f"file.{attribute_name(k)}": v for k, v in document.items() if type(v) is str}
        document = _inner(document, label)
    if isinstance(document, dict):
        return _named(document, label)
    if not isinstance(document, list):
        raise InputError(f"{label} holds {shown(document)}, not a list of cards.")
    for number, card in enumerate(document, 1):
        if isinstance(card, str):
            document[number - 1] = {"name": card}
        elif not isinstance(card, dict):
            raise InputError(f"{label}, card {number}: a card is an object, not {shown(card)}.")
    return JsonCards(label, document, range(1, len(document) + 1), about)


def _holds_cards(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, dict) for x in value)


def _inner(document: Record, label: str) -> Any:
    """The part of an object that holds the cards."""
    for wanted in ("cards", "data"):
        for key, value in document.items():
            if key.lower() == wanted and isinstance(value, dict | list):
                return _inner(value, label) if isinstance(value, dict) and value else value
    sets = list(document.values())
    if sets and all(isinstance(v, dict) and isinstance(v.get("cards"), list) for v in sets):
        return [card for each in sets for card in each["cards"]]
    lists = [key for key, value in document.items() if _holds_cards(value)]
    if len(lists) == 1 and not _are_faces(lists[0], document[lists[0]]):
        return document[lists[0]]
    return [document] if isinstance(document.get("name"), str) and not lists else document


def _are_faces(name: str, faces: list[Record]) -> bool:
    """Whether a list under a name is that card's faces, rather than a group of cards."""
    return all(isinstance(own := face.get("name", name), str) and own in name for face in faces)


def _named(document: Record, label: str) -> "JsonCards":
    """Names, or other keys, each mapped to a card or to a list of its faces."""
    rows, numbers = [], []
    for number, (name, value) in enumerate(document.items(), 1):
        if isinstance(value, dict):
            named = any(key.strip().lower() == "name" for key in value)
            found = [value if named else {"name": name, **value}]
        elif _holds_cards(value) and _are_faces(name, value):
            found = [{**face, "name": name, _FACES: value} for face in value]
        else:
            raise InputError(
                f"{label}: the cards were not found, for {shown(name)} holds {shown(value)} and "
                'not one card. Give an array of cards, alone or under "cards" or "data".'
            )
        rows += found
        numbers += [number] * len(found)
    return JsonCards(label, rows, numbers, {})


class _KeyLevel(NamedTuple):
    """What each row holds at one path, and the spellings of the keys found there."""

    cells: list[Any]
    keys: dict[str, list[str]]
    types: set[type]


class JsonCards(Columns):
    """JSON objects, left as they were parsed. Rows with one number are faces of one card.

    `about` has the texts that stand beside the cards in the file, as columns such as `file.code`.
    """

    def __init__(
        self, label: str, rows: list[Record], numbers: Sequence[int], about: dict[str, str]
    ) -> None:
        super().__init__(label, len(rows))
        self.rows, self.numbers, self.about = rows, numbers, about
        self._nested: dict[tuple[str, ...], _KeyLevel] = {}

    def place(self, row: int) -> str:
        return f"{self.label}, card {self.numbers[row]}"

    def _level(self, path: tuple[str, ...]) -> _KeyLevel:
        if path not in self._nested:
            if len(path) > values.MAX_DEPTH:
                raise values.too_deep(self.label)
            cells = self._cells(path) if path else self.rows
            types, keys = set(map(type, cells)), dict[str, list[str]]()
            objects = [cell for cell in cells if type(cell) is dict] if dict in types else []
            if list in types:
                objects += [x for c in cells if type(c) is list for x in c if type(x) is dict]
            for key in sorted(set().union(*objects)):
                keys.setdefault(attribute_name(key), []).append(key)
            self._nested[path] = _KeyLevel(cells, keys, types)
        return self._nested[path]

    def _cells(self, path: tuple[str, ...]) -> list[Any]:
        """What each row holds at a path. A list of objects gives the list of what they hold."""
        above, keys, types = self._level(path[:-1])
        if path[-1] not in keys:
            return [_element(cell, path[-1]) if type(cell) is list else None for cell in above]
        found: list[Any] = []
        for key in keys[path[-1]]:
            if types == {dict}:
                cells = list(map(dict.get, above, repeat(key)))
            else:
                cells = [c.get(key) if type(c) is dict else _gathered(c, key) for c in above]
            found = self._either(found, cells, keys[path[-1]]) if found else cells
        return found

    def _either(self, first: list[Any], second: list[Any], keys: list[str]) -> list[Any]:
        """One column from two spellings of a key."""
        for row, (one, other) in enumerate(zip(first, second, strict=True)):
            if one is not None and other is not None and one != other:
                raise InputError(
                    f"{self.place(row)}: {' and '.join(map(shown, keys))} are one attribute, "
                    "with different values. Rename or remove one."
                )
        return [other if one is None else one for one, other in zip(first, second, strict=True)]

    def _path(self, name: str, above: tuple[str, ...] = ()) -> tuple[str, ...] | None:
        """The keys that a dotted name stands for. A key may hold dots. See `_element`."""
        _, keys, types = self._level(above)
        if name in keys:
            return (*above, name)
        for dot in re.finditer(r"\.", name):
            head = name[: dot.start()]
            indexed = list in types and re.fullmatch(r"[0-9]{1,3}|\w+=\w+", head)
            if (head in keys or indexed) and (
                path := self._path(name[dot.end() :], (*above, head))
            ):
                return path
        return None

    def names(self) -> Sequence[str]:
        names: list[str] = []
        paths: list[tuple[str, ...]] = [()]
        for path in paths:
            keys = self._level(path).keys
            paths += [(*path, name) for name in keys if name and keys[name] != [_FACES]]
            plain = self._level(path).types - {dict, list, type(None)}
            if path and (plain or not keys):
                names.append(".".join(path))
        return names

    def top_names(self) -> list[str]:
        """The names of the cards' own keys, which are quick to find."""
        return list(self._level(()).keys)

    def texts(self, name: str) -> Texts | None:
        path = self._path(name)
        if path is None:
            return [self.about[name]] * self.size if name in self.about else None
        cells = [c if type(c) is str else self._value(c, name) for c in self._cells(path)]
        return [None if c is None else "; ".join(spellings(c)).strip() or None for c in cells]

    def read(self, name: str) -> PoolColumn | None:
        path = self._path(name)
        if path is None:
            return self.texts(name)
        cells, _, types = self._level(path)
        if types <= {bool, type(None)}:
            return cells
        if types <= {str, type(None)}:
            meanings = self._reinterpreted(name, set(cells) - {None})
            return list(map(meanings.get, cells, cells)) if meanings else cells
        meanings = self._reinterpreted(name, {cell for cell in cells if type(cell) is str})
        return [meanings.get(c, c) if type(c) is str else self._value(c, name) for c in cells]

    def _reinterpreted(self, name: str, texts: set[str]) -> dict[str, Value | None]:
        """The texts that stand for something else: tags, trimmed text, an empty cell or a number.

        Databases quote their prices, so a quoted number is a number unless its column has codes.
        """
        if name == "tags":
            return {text: split_list(text, "[;|,]") for text in texts}
        meanings: dict[str, Value | None] = {
            text: plain or None for text in texts if (plain := text.strip()) != text or not text
        }
        numbers = list(filter(_NUMBER.fullmatch, texts))
        if numbers and not any(map(_CODE.fullmatch, texts)):
            meanings |= {text: exact(Decimal(text), name) for text in numbers}
        return meanings

    def _value(self, cell: Any, name: str) -> Value | None:
        if cell is None or type(cell) is bool:
            return cell
        if type(cell) is list:
            if _TEXT.issuperset(map(type, cell)):
                return tuple(cell)
            parts = [self._value(each, name) for each in cell]
            texts = (text for part in parts if part is not None for text in spellings(part))
            return tuple(dict.fromkeys(texts)) or None
        if type(cell) is dict:
            return None
        if type(cell) is str or (type(cell) is int and cell.bit_length() < 64):
            return cell
        return exact(cell, f"{self.label}: a value of `{name}`")


def _element(cells: list[Any], step: str) -> Any:
    """One element of a list: `0` is the first, and `kind=result` the first object that says so."""
    if step.isdecimal():
        return cells[int(step)] if int(step) < len(cells) else None
    wanted = step.split("=")
    for each in cells:
        pairs = each.items() if type(each) is dict else ()
        if any(
            type(v) is str and [attribute_name(k), attribute_name(v)] == wanted for k, v in pairs
        ):
            return each
    return None


def _gathered(cell: Any, key: str) -> list[Any] | None:
    """What the objects in a list hold under a key, as one flat list."""
    if type(cell) is not list:
        return None
    found = [each[key] for each in cell if type(each) is dict and each.get(key) is not None]
    return [x for each in found for x in (each if type(each) is list else [each])] or None
