"""Reads a deck typed on one line, as `--deck` takes it: `24 Land, 4 Bolt #burn, m Maester`.

Commas separate the cards, unless they are in quotes. Copies may be a parameter, as `m` is here,
or arithmetic on parameters.
"""

import os
import re
from collections.abc import Iterator

from genfunc import values
from genfunc.content import InputFile
from genfunc.errors import InputError
from genfunc.files.decklists.account import NO_LINE, Account
from genfunc.files.decklists.builder import build_main_deck
from genfunc.files.decklists.copies import ParameterValues, computed_copies, parameters_in
from genfunc.files.decklists.decorations import CardReading, likeliest, readings, split_tags
from genfunc.files.decklists.detect import is_deck_code, parse_decklist, read_decklist
from genfunc.files.decklists.lines import COPIES, QUOTED, DeckLine, split_copies, unquoted
from genfunc.files.decklists.typed import UNKNOWN_CODE, copies_by_style, doubt_uncounted
from genfunc.files.decklists.words import line_shape
from genfunc.model import Decklist, Format
from genfunc.text import normalize
from genfunc.values import shown

_IN_QUOTES = rf"""{QUOTED}|'[^,](?:[^']|'(?=\w))*'|“[^”]+”|‘[^’]+’"""
_ARITHMETIC = r"[\w()]+(?: ?[-+*/%]+ ?[\w()]+)*"
_ITEM = re.compile(
    rf"\s*(?:(?:{COPIES}|{_ARITHMETIC}) ?[x×]? +)?(?:{_IN_QUOTES})"
    r"(?= *(?:[#,\n]|[x×] ?[0-9]|$))[^,\n]*"
    rf"|\s*(?:(?:{COPIES})(?=[ x×]))?[^,\n]*"
)
_PLAIN = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)*")
"""A name in which there is no quote, tag or number to look for."""
_SHAPE = 'Write the copies and then the name, as in `24 Land, 2 "Vell, Mayor" #hero`.'
_FILE_NAME = r"(?i).*\.(?:txt|dek|ydk|csv|tsv|json|xml|dec|deck|dck|cod|o8d|mwdeck)|[./~].*"
_LONGEST_ARITHMETIC = 20
"""In words."""


def _items(text: str) -> Iterator[str]:
    """The text between commas. Those in quotes, and in `1,000 Land`, divide nothing."""
    at = 0
    while item := at < len(text) and _ITEM.match(text, at):
        at = item.end() + 1
        if words := item[0].split():
            yield " ".join(words)


def _computed(item: str, parameters: ParameterValues, origin: str) -> tuple[int, str] | None:
    """The copies and the rest of `m Maester` or `25 - n Bad`."""
    names, parts = set(map(normalize, parameters)), item.split(" ")
    if not names or names.isdisjoint([normalize(parts[0]), *re.findall(r"\w+", normalize(item))]):
        return None
    for end in reversed(range(1, min(len(parts), _LONGEST_ARITHMETIC))):
        text, rest = " ".join(parts[:end]), " ".join(parts[end:])
        needed = {normalize(text)} if normalize(text) in names else parameters_in(text)
        if needed and needed <= names:
            copies = computed_copies(text, parameters, f"{origin}: the copies in {shown(item)}")
            return copies, rest.removeprefix("x ").removeprefix("× ")
    return None


def _readings(text: str, *, has_pool: bool) -> list[CardReading]:
    if _PLAIN.fullmatch(text) and not has_pool:
        return [CardReading(text)]
    if quoted := re.fullmatch(rf"({_IN_QUOTES})( ?#.*)?", text):
        name = unquoted(quoted[1]) if text[0] == '"' else quoted[1][1:-1]
        return [CardReading(name.strip(), (), split_tags(" " + (quoted[2] or "").strip())[1])]
    name, tags = split_tags(text)
    # What is typed here is seldom an export, so only a pool takes a printing off.
    others = readings(name)[1:] if has_pool else ()
    barer = [each._replace(tags=tags, categories=(), trust="never") for each in others]
    return [CardReading(text), CardReading(name, (), tags), *barer]


def _why_not_a_card(text: str, name: str, counted: bool) -> str | None:
    """Why an item is no card, unless a pool says that it is."""
    if counted and _PLAIN.fullmatch(text):
        return None
    if re.match(_IN_QUOTES, text) and name not in ("", text):
        return None
    if name.count('"') % 2 or name.count("“") != name.count("”"):
        return "A quote is left open."
    if not any(map(str.isalnum, name)) or name.startswith("#"):
        return _SHAPE
    if re.search(r"[ ;+][0-9]+x? \w", text):
        return "Put a comma between cards, or put a name like this in quotes."
    if unset := re.match(r"\(?[0-9]+ ?[-+*] ?([a-z]\w*)\)? |[-+*] ([a-z]) ", name):
        return f"If it starts with its copies, give --set {unset[1] or unset[2]}=N. {_SHAPE}"
    if counted:
        return None
    if re.fullmatch(_FILE_NAME, name):
        return "There is no such file."
    if line_shape("code").fullmatch(name):
        return UNKNOWN_CODE
    if unset := re.match(r"([a-z]\d*|[a-z]\w*(?= [A-Z\"'])) ", name):
        return f"If `{unset[1]}` is its number of copies, give --set {unset[1]}=N. {_SHAPE}"
    return _SHAPE if re.match(r"[-+−.(]? ?\d|.*[:=] ?\d+$", name) else None


def parse_inline(
    text: str,
    parameters: ParameterValues | None = None,
    *,
    origin: str = "--deck",
    format: Format | None = None,
    is_part: bool = False,
) -> Decklist:
    """The deck that an inline list or a deck code gives. A card with 0 copies stays, for a sweep.

    A list that `is_part` of a deck names that deck's cards, so `Fox 2` in it is one card.
    """
    if is_deck_code(values.text(text, origin).strip()):
        return parse_decklist(text, origin, format)
    account, bare = Account(origin, format), []
    knows, items, has_pool = account.glossary.knows, list(_items(text)), format is not None
    found = [_computed(item, parameters or {}, origin) or split_copies(item) for item in items]
    if not (is_part or any(found) or any(map(knows, items)) or re.search("[:=]", text)):
        found = copies_by_style(items)
        if any(found):
            account.note(NO_LINE, "took the number after each name as its copies.")
    for item, counted in zip(items, found, strict=True):
        if counted and knows(item) and not knows(_readings(counted[1], has_pool=False)[-1].name):
            counted = None
        copies, rest = counted or (1, item)
        line, options = DeckLine(0, item), _readings(rest, has_pool=has_pool)
        name = likeliest(options).name
        is_known = has_pool and any(knows(each.name) for each in options)
        if not is_known and (problem := _why_not_a_card(rest, name, counted is not None)):
            account.refuse(line, problem)
        if not counted and not is_known and name == rest:
            bare.append(line)
        account.card(line, copies, options)
    account.raise_errors()
    if any(found) or not is_part:
        advice = 'Put a name that has a comma in quotes: 2 "Vell, Mayor".'
        doubt_uncounted(bare, account, advice if any(found) else None)
    deck = build_main_deck(account)
    if not deck.zones:
        raise InputError(f"{origin} holds no cards. {_SHAPE}")
    return deck


def decklist_given(
    given: InputFile, format: Format | None = None, *, size: int | None = None
) -> Decklist:
    """The deck in a file, or in text that names no file and looks like a list or a deck code."""
    if isinstance(given, str) and not os.path.exists(given):
        # `Deck` alone is how an empty deck prints.
        if "\n" in given or given == "Deck" or is_deck_code(given):
            return parse_decklist(given, "the decklist", format, size=size)
        if re.match(r"[0-9]+x? ", given) and not re.fullmatch(_FILE_NAME, given):
            return parse_inline(given, origin="the decklist", format=format)
    return read_decklist(given, format, size=size)
