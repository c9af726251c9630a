"""Reads Hearthstone's export: a deck code, and comments that name its cards in some language."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from genfunc.errors import InputError
from genfunc.files.decklists.account import NO_LINE, Account, ListedCard
from genfunc.files.decklists.decorations import CardReading
from genfunc.files.decklists.headings import Heading
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.words import words

# Every code starts with the bytes 0 and 1. The length keeps the decoder's long integers short.
_CODE = re.compile(r"AAE[A-Za-z0-9+/]{7,}={0,2}")
_LISTED = re.compile(r"# ?([0-9]{1,9}) ?[xX×] \([0-9]+\) (\S.*)")
_CLASS = re.compile(r"# ?class ?: ?(.+)", re.IGNORECASE)


class _OwnedCard(NamedTuple):
    """Copies of a card. `owner` stands for the card in whose own sideboard they are, if any."""

    line: DeckLine
    name: str
    copies: int
    owner: int = 0


def is_hearthstone(lines: Sequence[DeckLine]) -> bool:
    """Whether there is a deck code, or nothing but comments that list cards with their costs."""
    return any(_CODE.fullmatch(line.text) for line in lines) or (
        any(_LISTED.fullmatch(line.text) for line in lines)
        and all(line.text[:1] in ("", "#") or " " not in line.text for line in lines)
    )


def read_hearthstone(lines: Sequence[DeckLine], account: Account) -> None:
    """The cards that the comments name, or the code's if the pool knows those better."""
    codes = [line for line in lines if _CODE.fullmatch(line.text)]
    listed: list[_OwnedCard] = []
    owner = NO_LINE
    for line in lines:
        if card := _LISTED.fullmatch(line.text):
            is_inner = bool(listed) and _indent(line) > _indent(owner)
            listed.append(_OwnedCard(line, card[2], int(card[1]), owner.number if is_inner else 0))
            owner = owner if is_inner else line
        elif re.match(r"# ?[0-9]+[xX] ", line.text):
            account.refuse(line, "A card is `# 2x (cost) Name`.")
        elif line.text.startswith("#"):
            if line.text.strip("# ") and not _CLASS.fullmatch(line.text):
                account.ignored.append(line)
        elif line.text and line not in codes:
            account.refuse(line, "Beside a deck code, lines start with #.")
    if len(codes) > 1:
        account.fail(codes[1], "a second deck code. Keep one deck in a file.")
    named = _placed(listed, account)
    coded, heroes = _decoded(codes[0], account) if codes else ([], [])
    if not (coded or heroes or named):
        raise InputError(
            f"{account.place(codes[0])}: a bare deck code needs the extra `hearthstone`. "
            "In genfunc's checkout, run: pip install '.[hearthstone]'"
        )
    for each in _better(named, coded, account):
        if each.copies:
            account.card(*each)
    _pick_class(lines, heroes, account)


def _indent(line: DeckLine) -> int:
    return len(line.written) - len(line.written.lstrip("# \t\xa0"))


def _placed(cards: Sequence[_OwnedCard], account: Account) -> list[ListedCard]:
    """A card's own sideboard is left out if the format has none, or none of its cards."""
    glossary = account.glossary
    has_side = glossary.format is None or glossary.side in glossary.zones
    kept = {card.owner for card in cards if not glossary.names or glossary.knows(card.name)}
    placed = []
    for line, name, copies, owner in cards:
        home = Heading("zone" if has_side and owner in kept else "outside", glossary.side)
        placed.append(ListedCard(line, copies, [CardReading(name)], home if owner else None))
    return placed


def _decoded(code: DeckLine, account: Account) -> tuple[list[ListedCard], list[int]]:
    """A deck code's cards and heroes by their dbfId; none without the `hearthstone` package."""
    try:
        from hearthstone.deckstrings import parse_deckstring
    except ImportError:
        return [], []
    try:
        digits = code.text.rstrip("=")
        main, heroes, _, side = parse_deckstring(digits + "=" * (-len(digits) % 4))
        if any(number >= 10**18 for number in [*heroes, *(n for c in main + side for n in c)]):
            raise ValueError
    except (ValueError, TypeError, EOFError):
        raise InputError(
            f"{account.place(code)}: the deck code is cut short or damaged. Copy it again."
        ) from None
    cards = [_OwnedCard(code, str(card), *rest) for card, *rest in [*main, *side]]
    return _placed(cards, account), heroes


def _better(named: list[ListedCard], coded: list[ListedCard], account: Account) -> list[ListedCard]:
    """The comments or the code. Names in another language mean nothing to a pool, but ids do."""

    def unknown(cards: list[ListedCard]) -> int:
        return sum(not account.glossary.knows(c.readings[0].name) for c in cards if not c.home)

    if not named or not coded:
        return named or coded
    by_code = bool(account.glossary.names) and unknown(coded) < unknown(named)
    totals = [sum(card.copies for card in cards if not card.home) for cards in (named, coded)]
    if totals[0] != totals[1]:
        sizes = f"the list names {totals[0]:,} cards, but its deck code holds {totals[1]:,}."
        used = "The names were used; for the code, give it alone."
        account.warn(coded[0].line, f"{sizes} {'The code was used.' if by_code else used}")
    elif by_code:
        account.note(coded[0].line, "read the deck code, as the pool lacks some of the names.")
    return coded if by_code else named


def _pick_class(lines: Sequence[DeckLine], heroes: Sequence[int], account: Account) -> None:
    """The class that a comment states, or else that of the code's hero."""
    for line in lines:
        if stated := _CLASS.fullmatch(line.text):
            account.pick("hero", line, [CardReading(stated[1])])
            return
    format, names = account.glossary.format, account.glossary.names
    for hero in map(str, heroes):
        name = words()["heroes"].get(hero)
        if not name and format and names and (found := names.matches(hero)):
            name = format.cards[found[0].card].attributes.get("cardclass")
        if isinstance(name, str):
            account.pick("hero", lines[0], [CardReading(name)])
