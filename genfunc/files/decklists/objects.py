"""Reads a deck in JSON. No two sites agree on a shape, so it goes by the words in the keys.

A key is a heading (`mainboard`), a wrapper (`data`) or a detail (`name`). Cards are objects with a
name and a count, a map from names to copies, or a list of names.
"""

import json
from collections.abc import Mapping
from typing import Any, TypeGuard

from genfunc.errors import InputError
from genfunc.files.decklists.account import Account
from genfunc.files.decklists.decorations import CardReading, readings
from genfunc.files.decklists.headings import Heading, heading_named
from genfunc.files.decklists.lines import DeckLine, split_copies
from genfunc.files.decklists.records import CardRecord, has_field, read_records
from genfunc.files.decklists.words import is_word, letters_only, meaning
from genfunc.files.pools.json_cards import parse_json
from genfunc.values import is_number, shown


def read_json(text: str, account: Account) -> None:
    """Account for every key."""
    _JsonDeck(text, account).read(parse_json(text, account.origin))


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)


def _fields(card: Mapping[str, Any]) -> dict[str, str]:
    """An object's plain fields, with those of the card that it wraps."""
    fields: dict[str, str] = {}
    for key, value in card.items():
        if isinstance(value, dict) and is_word(key, "fields", "card"):
            inner = _fields(value)
            fields = {k: v for k, v in inner.items() if meaning("fields", k)} | fields
        elif isinstance(value, list) and all(isinstance(each, str) for each in value):
            fields[letters_only(key)] = ",".join(value)
        elif not _is_nested(value):
            fields[letters_only(key)] = "" if value is None else " ".join(str(value).split())
    # A database's types are no headings of the player's, and its flags say nothing of this deck.
    return {key: text for key, text in fields.items() if not is_word(key, "fields", "type")}


def _is_card(value: object) -> bool:
    """Whether it is an object with a name or an id, and with no cards inside."""
    if not isinstance(value, dict):
        return False
    fields = _fields(value)
    inner = (key for key, each in value.items() if _is_nested(each) and each)
    holds = any(is_word(key, "fields", "wrappers") or meaning("zones", key) for key in inner)
    return not holds and (has_field(fields, "name") or has_field(fields, "id"))


def _has_copies(value: object) -> bool:
    """Whether there is a card with a count anywhere in a value."""
    if isinstance(value, dict):
        is_counted = _is_card(value) and has_field(_fields(value), "copies")
        return is_counted or any(map(_has_copies, value.values()))
    return isinstance(value, list) and any(map(_has_copies, value))


def _is_tally(value: object) -> bool:
    """Whether it is a map from names to copies, which may be written as text."""
    return _is_flat(value) and all(is_number(n) or str(n).isdecimal() for n in value.values())


def _is_flat(value: object) -> TypeGuard[dict[str, Any]]:
    """Whether it is an object that has keys, and holds no list or object."""
    return isinstance(value, dict) and bool(value) and not any(map(_is_nested, value.values()))


class _JsonDeck:
    """Walks a document from the top."""

    def __init__(self, text: str, account: Account) -> None:
        self.text, self.account = text, account
        self.excluded: set[str] = set()  # Archidekt's categories that are not in the deck.
        self.offset, self.number = 0, 1

    def _line(self, word: str) -> DeckLine:
        """The next line that holds a word. The document is walked in the order of its text."""
        found = self.text.find(
            json.dumps(word, ensure_ascii=False), self.offset, self.offset + 10**5
        )
        if found >= 0:
            self.number += self.text.count("\n", self.offset, found)
            self.offset = found
        return DeckLine(self.number, word)

    def read(self, value: Any) -> None:
        """Read a value that is known to hold cards."""
        if isinstance(value, list):
            self._list(value)
        elif _is_card(value) and has_field(_fields(value), "copies"):
            self._cards([value])
        elif _is_flat(value) and (_is_tally(value) or self.account.sections):
            self._cards([{"name": name, "count": copies} for name, copies in value.items()])
        elif isinstance(value, dict) and value and self._are_cards(value):
            self._cards([{"title": name} | card for name, card in value.items()])
        elif isinstance(value, dict):
            self._object(value)

    def _are_cards(self, value: dict[str, Any]) -> bool:
        """Whether it is a map from names or ids to cards with counts."""
        return all(
            isinstance(card, dict)
            and has_field(card, "copies")
            and not any(is_word(inner, "fields", "wrappers") for inner in card)
            and self._heading(key).role in ("unknown", "type")
            for key, card in value.items()
        )

    def _heading(self, key: str) -> Heading:
        return heading_named(key, self.account.glossary)

    def _list(self, items: list[Any]) -> None:
        if all(map(_is_card, items)):
            self._cards(items)
        elif not any(map(_is_nested, items)):
            for item in items:
                line = self._line(" ".join(str(item).split()))
                copies, name = split_copies(line.text) or (1, line.text)
                if name and isinstance(item, str | int) and not isinstance(item, bool):
                    self.account.card(line, copies, readings(name))
                else:
                    self.account.refuse(line, "A card is a name, an id or an object.")
        elif len(items) == 1:
            self.read(items[0])
        else:
            raise InputError(
                f"{self.account.origin} has a list of things that are not all cards. "
                "Keep one deck in a file, and give each card a `name` and a `count`."
            )

    def _cards(self, cards: list[dict[str, Any]]) -> None:
        records = []
        for card in cards:
            fields = _fields(card)
            first = fields.get("categories", "").partition(",")[0]
            if first in self.excluded and not is_word(first, "categories"):
                fields["categories"] += "{noDeck}"
            record = CardRecord(DeckLine(0, ""), fields)
            records.append(record._replace(line=self._line(record.get("name") or record.get("id"))))
        uncounted = [record.line for record in records if not has_field(record.fields, "copies")]
        above = self.account.sections[-1].heading if self.account.sections else None
        if uncounted and not (above and above.role in ("pick", "outside")):
            self.account.warn(
                uncounted[0], f"took {shown(uncounted[0].text)} as one copy, as it has no `count`."
            )
        read_records(records, self.account)

    def _object(self, document: dict[str, Any]) -> None:
        categories = document.get("categories")
        for each in categories if isinstance(categories, list) else ():
            if isinstance(each, dict) and each.get("includedInDeck") is False:
                self.excluded.add(str(each.get("name")))
        for key, value in document.items():
            if value not in (None, "", [], {}):
                self._key(key, document)

    def _holds_cards(self, key: str, document: dict[str, Any]) -> bool:
        """Whether a key is over cards. Beside the deck, `lands` may as well hold statistics."""
        role = self._heading(key).role
        if role not in ("type", "unknown") or _has_copies(document[key]):
            return True
        if role == "unknown":
            return all(map(_is_tally, filter(None, document.values())))
        return not any(
            meaning("zones", other) == "main" or is_word(other, "fields", "wrappers")
            for other in document
        )

    def _key(self, key: str, document: dict[str, Any]) -> None:
        """Account for one key of an object."""
        account, value = self.account, document[key]
        heading, line = self._heading(key), self._line(key)
        if key == "choices" and isinstance(value, dict):
            for choice, picks in value.items():
                for pick in picks if isinstance(picks, list) else [picks]:
                    account.pick(choice, line, [CardReading(str(pick))])
        elif isinstance(value, str) and (heading.role == "pick" or meaning("labels", key)):
            account.pick(meaning("labels", key) or heading.name, line, [CardReading(value)])
        elif not _is_nested(value) or is_word(key, "fields", "details"):
            account.ignored.append(line)
        elif is_word(key, "fields", "wrappers") or self._wraps_zones(key, value):
            if account.sections and account.sections[-1].cards:
                account.heading(Heading("category", key), line)
            self.read(value)
        elif self._holds_cards(key, document):
            account.heading(heading, line, is_nested=False)
            self.read([value] if _is_card(value) and not _is_tally(value) else value)
        else:
            account.ignored.append(line)
            if _is_tally(value) or (isinstance(value, list) and not any(map(_is_nested, value))):
                account.warn(line, f"left out {shown(key)}. If it holds cards, name it as a zone.")

    def _wraps_zones(self, key: str, value: Any) -> bool:
        """Whether `deck` holds the whole deck, and not just its main zone."""
        if letters_only(key) not in ("deck", "decklist") or not isinstance(value, dict):
            return False
        return any(
            _is_nested(inner) and (meaning("zones", name) or is_word(name, "fields", "wrappers"))
            for name, inner in value.items()
        )
