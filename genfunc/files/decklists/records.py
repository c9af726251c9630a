"""Reads a card from named fields: a row of a table, or an object of JSON."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from genfunc.files.decklists.account import Account, ListedCard
from genfunc.files.decklists.decorations import CardReading, readings
from genfunc.files.decklists.headings import Heading, heading_named, home_of, role_of
from genfunc.files.decklists.lines import COPIES, DeckLine, number_of
from genfunc.files.decklists.words import is_word, letters_only, meaning, spellings_of
from genfunc.values import shown

_WHOLE = re.compile(rf"[x×]?({COPIES})(?:[.,]0{{1,2}}| ?[x×])?", re.IGNORECASE)


class CardRecord(NamedTuple):
    """The text of one card's fields, by their names as `letters_only` gives them."""

    line: DeckLine
    fields: Mapping[str, str]

    def get(self, kind: str) -> str:
        """The first of the fields that words.toml lists under `kind` and that is not empty."""
        return next(filter(None, map(self.fields.get, spellings_of("fields", kind))), "")


def has_field(names: Iterable[str], kind: str) -> bool:
    """Whether one of some columns or keys is of a kind, such as `copies`."""
    return any(is_word(name, "fields", kind) for name in names)


def read_records(records: Sequence[CardRecord], account: Account) -> None:
    """Account for some cards. Those that state a board or a type are gathered under it."""
    board = _board_field(records)
    gathered: dict[str, list[ListedCard]] = {}
    for record in records:
        word = record.fields.get(board, "") if board else _type_of(record)
        gathered.setdefault(word, []).extend(_cards(record, account))
    for word in sorted(gathered, key=bool):
        heading = heading_named(word, account.glossary) if word else None
        if heading and gathered[word]:
            account.heading(heading, DeckLine(gathered[word][0].line.number, word), is_nested=False)
        for card in gathered[word]:
            account.card(*card)


def _board_field(records: Sequence[CardRecord]) -> str | None:
    """The field that says where each card is, known by its name or by the zones that it holds."""
    names = dict.fromkeys(name for record in records for name in record.fields)
    for name in spellings_of("fields", "board"):
        if name in names:
            return name
    for name in names:
        cells = {record.fields.get(name, "") for record in records} - {""}
        if not meaning("fields", name) and any(meaning("zones", cell) for cell in cells):
            return name
    return next((name for name in spellings_of("fields", "deck") if name in names), None)


def _type_of(record: CardRecord) -> str:
    """The type without its subtypes: `Creature` in `Creature — Elf`."""
    return re.split(r" [-–—/]", record.get("type"))[0]


def _cards(record: CardRecord, account: Account) -> list[ListedCard]:
    """A record's copies in each zone. A field that a zone names is a flag, or else more copies."""
    name, glossary = record.get("name") or record.get("id"), account.glossary
    line = DeckLine(record.line.number, name)
    if not name:
        account.fail(line, "this card has no name.")
        return []
    categories = tuple(filter(None, map(str.strip, re.split("[,;]", record.get("categories")))))
    printing = tuple(filter(None, (record.get("set"), record.get("number").partition("/")[0])))
    options = [CardReading(name, printing, categories=categories)]
    # A field holds just a name, so only a pool takes a decoration off it.
    options += [options[0]._replace(name=each.name, trust="never") for each in readings(name)[1:]]
    if record.get("id") and record.get("name"):
        options.append(options[0]._replace(name=record.get("id"), trust="never"))
    zoned = {
        heading: cell
        for field, cell in record.fields.items()
        if (heading := zone_of_field(field, account))
    }
    home = home_of(categories, glossary)
    if not has_field(record.fields, "copies") and zoned:
        amounts = {heading: cell or "0" for heading, cell in zoned.items()}
        return [
            ListedCard(line, copies, options, heading)
            for heading, cell in amounts.items()
            if (copies := _copies(cell, line, account))
        ]
    for heading, cell in zoned.items():
        if meaning("truths", cell) == "true" and not cell.isdecimal():
            home = heading
        elif cell.isdecimal() and cell.strip("0"):
            home = heading
            advice = f"Make its {shown(heading.name)} yes or no, with a row for each zone."
            if cell == "1" and record.get("copies") not in ("", "0"):
                account.warn(line, f"took the 1 of {shown(name)} as yes, not as a copy. {advice}")
            else:
                account.fail(line, f"cannot tell where {shown(name)} is. {advice}")
    cell = record.get("copies") if has_field(record.fields, "copies") else "1"
    copies = _copies(cell, line, account)
    return [ListedCard(line, copies, options, home)] if copies else []


def zone_of_field(field: str, account: Account) -> Heading | None:
    """The zone that a field such as `Sideboarded`, `isCommander` or `Side Qty` is about."""
    counts = "|".join(spellings_of("fields", "copies"))
    word = re.sub(f"^(?:is|in)(?=...)|^(?:{counts})|(?:{counts})$", "", letters_only(field))
    heading = role_of(word, account.glossary) if word else None
    is_zone = heading and heading.role in ("zone", "outside") and word not in ("deck", "tokens")
    return heading if is_zone or (heading and is_word(word, "categories")) else None


def _copies(cell: str, line: DeckLine, account: Account) -> int:
    if whole := _WHOLE.fullmatch(cell):
        return number_of(whole[1])
    account.fail(
        line, f"the copies of {shown(line.text)} must be a whole number, not {shown(cell)}."
    )
    return 0
