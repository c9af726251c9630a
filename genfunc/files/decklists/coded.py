"""Reads lists that give cards by number: Yu-Gi-Oh's .ydk and Hearthstone's deck codes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from genfunc.errors import InputError, warn
from genfunc.files.decklists.builder import DecklistBuilder
from genfunc.files.decklists.lines import CardReading, DeckLine
from genfunc.files.decklists.words import words
from genfunc.values import shown

_YDK_ZONE = re.compile(r"[#!] ?(main|extra|side)", re.IGNORECASE)
_PASSCODE = re.compile(r"0*([0-9]{1,18})(?: (?:--|#).*)?")
# Every code starts with the bytes 0 and 1. The length keeps the decoder's long integers short.
_CODE = re.compile(r"AAE[A-Za-z0-9+/]{7,}={0,2}")
_LISTED = re.compile(r"#(\s*)([0-9]{1,9})[xX]\s+\([0-9]+\)\s+(\S.*)")


def is_ydk(lines: Sequence[DeckLine]) -> bool:
    """Whether there are passcodes under `#main`, `#extra` or `!side`."""
    return any(_YDK_ZONE.fullmatch(line.text) for line in lines) and any(
        _PASSCODE.fullmatch(line.text) for line in lines
    )


def read_ydk(lines: Sequence[DeckLine], builder: DecklistBuilder) -> None:
    """One passcode a line, for each copy."""
    zone = "main"
    for number, text in lines:
        if heading := _YDK_ZONE.fullmatch(text):
            zone = heading[1].casefold()
        elif passcode := _PASSCODE.fullmatch(text):
            name = builder.resolve([CardReading(passcode[1])], number).name
            builder.add(builder.zone(zone), name, 1, number)
        elif text and not text.startswith("#"):
            builder.fail(
                number, f"cannot read {shown(text)}. A .ydk has one passcode on each line."
            )


def is_hearthstone(lines: Sequence[DeckLine]) -> bool:
    """Whether there is a deck code, or nothing but comments that list cards with their costs."""
    return any(_CODE.fullmatch(line.text) for line in lines) or (
        any(_LISTED.fullmatch(line.text) for line in lines)
        and all(line.text[:1] in ("", "#") or " " not in line.text for line in lines)
    )


class _DeckCode(NamedTuple):
    """(dbfId, copies) in the deck and in cards' own sideboards, and the hero's dbfId."""

    main: list[tuple[int, int]]
    side: list[tuple[int, int]]
    heroes: list[int]


def _decode(code: DeckLine, builder: DecklistBuilder) -> _DeckCode | None:
    """What a deck code holds; None if the `hearthstone` package is not installed."""
    try:
        from hearthstone.deckstrings import parse_deckstring
    except ImportError:
        return None
    try:
        digits = code.text.rstrip("=")
        main, heroes, _, side = parse_deckstring(digits + "=" * (-len(digits) % 4))
        if any(number >= 10**18 for number in [*heroes, *(n for c in main + side for n in c)]):
            raise ValueError
    except (ValueError, TypeError, EOFError):
        raise InputError(
            f"{builder.place(code.number)}: the deck code is cut short or damaged. Copy it again."
        ) from None
    return _DeckCode(main, [(card, copies) for card, copies, _ in side], heroes)


def read_hearthstone(
    lines: Sequence[DeckLine], raw: Sequence[str], builder: DecklistBuilder
) -> None:
    """The cards that the comments name, or else those of the deck code."""
    codes = [line for line in lines if _CODE.fullmatch(line.text)]
    for number, text in lines:
        if text and not text.startswith("#") and not _CODE.fullmatch(text):
            builder.fail(
                number, f"cannot read {shown(text)}. Beside a deck code, lines start with #."
            )
        elif re.match(r"# ?[0-9]+[xX] ", text) and not _LISTED.fullmatch(text):
            builder.fail(number, f"cannot read {shown(text)}. A card is `# 2x (cost) Name`.")
    if len(codes) > 1:
        builder.fail(codes[1].number, "a second deck code. Keep one deck in a file.")
    decoded = _decode(codes[0], builder) if codes else None
    listed = [(n, found) for n, _ in lines if (found := _LISTED.fullmatch(raw[n - 1].strip()))]
    for number, found in listed:
        indented = len(found[1]) > len(listed[0][1][1])
        _add(builder, " ".join(found[3].split()), int(found[2]), number, side=indented)
    if listed and decoded:
        coded, named = (
            sum(copies for _, copies in decoded.main),
            builder.copies(builder.zone("main")),
        )
        if coded != named:
            warn(
                f"{builder.origin} names {named:,} cards, but its deck code holds {coded:,}. "
                "The names were used; to use the code, give it alone."
            )
    elif decoded:
        for side, cards in ((False, decoded.main), (True, decoded.side)):
            for card, copies in cards:
                _add(builder, str(card), copies, codes[0].number, side=side)
    elif not listed:
        raise InputError(
            f"{builder.place(codes[0].number)}: a bare deck code needs the extra `hearthstone`. "
            "In genfunc's checkout, run: pip install '.[hearthstone]'"
        )
    _pick_class(lines, decoded, builder)


def _add(builder: DecklistBuilder, name: str, copies: int, line: int, *, side: bool) -> None:
    """A card's own sideboard, such as a band, counts only for a format that has a sideboard."""
    name, zone = (
        builder.resolve([CardReading(name)], line).name,
        builder.zone("side" if side else "main"),
    )
    if builder.format and zone not in builder.declared_zones:
        builder.leave_out(name)
    elif copies:
        builder.add(zone, name, copies, line)


def _pick_class(
    lines: Sequence[DeckLine], decoded: _DeckCode | None, builder: DecklistBuilder
) -> None:
    """The class that a comment states, or else that of the code's hero."""
    for number, text in lines:
        if stated := re.fullmatch(r"# ?class ?: ?(.+)", text, re.IGNORECASE):
            builder.pick("hero", [CardReading(stated[1])], number)
            return
    for hero in decoded.heroes if decoded else ():
        name = words()["heroes"].get(str(hero))
        if (
            not name
            and builder.format
            and builder.names
            and (found := builder.names.matches(str(hero)))
        ):
            name = builder.format.cards[found[0].card].attributes.get("cardclass")
        if isinstance(name, str):
            builder.pick("hero", [CardReading(name)], 0)
