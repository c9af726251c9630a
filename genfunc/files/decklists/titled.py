"""Reads NetrunnerDB's and ThronesDB's text: a title, the picks, cards by type, and footers.

The picks have no heading, so they are found by position. The cards are left to `typed`.
"""

import re
from collections.abc import Iterable, Sequence

from genfunc.errors import note
from genfunc.files.decklists.builder import DecklistBuilder
from genfunc.files.decklists.lines import COMMENT, TOTAL, CardReading, DeckLine, readings
from genfunc.files.decklists.typed import TypedList
from genfunc.files.decklists.words import is_among, meaning, words
from genfunc.model import CardChoice
from genfunc.values import shown

_CARD = re.compile(r"[0-9]+ ?[x×] ", re.IGNORECASE)
_FOOTER = re.compile(
    r"[0-9]+(?: ?/ ?[0-9]+)? (?:influence (?:spent|used)|agenda points?)(?: \(.*| [•●].*)?"
    r"|cards up to .+|packs:.*|deck(?:list)? (?:built|published) on .+",
    re.IGNORECASE,
)
_SHORT_FOOTER = re.compile(r"[0-9]+(?:/[0-9]+)? influence(?: \(.*)?")
"""Outside such a list, it could be a card."""
_LABEL = re.compile(r"(faction|agenda|identity)s? ?: ?(?![0-9]+$)(.+)", re.IGNORECASE)
_SIZE = re.compile(r"[0-9]+ cards \(min .*", re.IGNORECASE)


def _type_of(line: DeckLine) -> str | None:
    """The type in `Event (9)`, `Plots` or `Plot (7 cards):`."""
    word = re.sub(r"(?::? ?\([0-9]+(?: cards?)?\))?:?$", "", line.text, count=1)
    return word if is_among(word, words()["marks"]["titled"]) and word[0].isalpha() else None


def _head(lines: Sequence[DeckLine]) -> int:
    """How many lines come before the first heading or card. A title may look like either."""
    filled = [
        at for at, line in enumerate(lines) if line.text and not line.text.startswith(COMMENT)
    ]
    starts = [bool(_type_of(lines[at]) or _CARD.match(lines[at].text)) for at in filled]
    if starts[:2] == [True, False] and not lines[filled[1]].text[0].isdigit():
        starts[0] = bool(_FOOTER.fullmatch(lines[filled[1]].text))
    return filled[starts.index(True)] if True in starts else len(lines)


def _body(lines: Sequence[DeckLine], head: int) -> list[DeckLine]:
    return [
        line
        for line in lines[head:]
        if not (_FOOTER.fullmatch(line.text) or _SHORT_FOOTER.fullmatch(line.text))
    ]


def is_titled(lines: Sequence[DeckLine]) -> bool:
    """Whether there are such footers, or `3x Name` under such types with a title above."""
    if any(_FOOTER.fullmatch(line.text) or _SIZE.fullmatch(line.text) for line in lines):
        return True
    head = _head(lines)
    body = [line for line in _body(lines, head) if line.text and not TOTAL.fullmatch(line.text)]
    above = [line.text for line in lines[:head] if line.text]
    return (
        len(body) > 1
        and _type_of(body[0]) is not None
        and not any(text[0].isdigit() or text.startswith(COMMENT) for text in above[1:])
        and not any(meaning("zones", text) or meaning("picks", text) for text in above)
        and all(_type_of(line) or _CARD.match(line.text) for line in body)
    )


def read_titled(lines: Sequence[DeckLine], builder: DecklistBuilder) -> None:
    """Read the picks above the cards, and then the cards."""
    head = _head(lines)
    above = [
        line
        for line in lines[:head]
        if line.text
        and not line.text.casefold().startswith((*COMMENT, "version:"))
        and not _FOOTER.fullmatch(line.text)
    ]
    labelled = {line: label for line in above if (label := _LABEL.fullmatch(line.text))}
    for line, label in labelled.items():
        _pick(label[1].casefold(), DeckLine(line.number, label[2]), builder)
    if cycle := next((line for line in lines[1:] if line.text.startswith("---- ")), None):
        builder.fail(cycle.number, "cards by cycle do not show the plots. Export the deck by type.")
    body = _body(lines, head)
    above = [line for line in above if line not in labelled]
    told = {label[1].casefold() for label in labelled.values()}
    if "identity" in told:
        _refuse_strays(above[1:], builder)
    elif told or _has_faction(lines, above, builder):
        _faction_and_agendas(above, builder, faction_told="faction" in told)
        body = _without_agendas(body, builder)
    else:
        _identity(above, builder)
    TypedList(body, builder, titled=True).read()


def _pick(choice: str, line: DeckLine, builder: DecklistBuilder) -> None:
    options = [CardReading(line.text)] if choice == "faction" else readings(line.text, packs=True)
    builder.pick(choice, options, line.number)


def _refuse_strays(lines: Iterable[DeckLine], builder: DecklistBuilder) -> None:
    for line in lines:
        builder.fail(line.number, f"{shown(line.text)} is under no heading. Move it under one.")


def _has_faction(
    lines: Sequence[DeckLine], above: Sequence[DeckLine], builder: DecklistBuilder
) -> bool:
    """Whether the list is ThronesDB's."""
    return any(
        line.text.casefold().startswith("packs:")
        or meaning("zones", _type_of(line) or "") == "plots"
        for line in lines
    ) or any(_is_faction(line.text, builder) for line in above[1:2] or above)


def _is_faction(text: str, builder: DecklistBuilder) -> bool:
    is_house = text.startswith("House ") and ":" not in text
    return is_house or builder.option("faction", text) is not None


def _faction_and_agendas(
    above: list[DeckLine], builder: DecklistBuilder, *, faction_told: bool
) -> None:
    """A title, which may be missing, then the faction, then agendas."""
    if above and not faction_told:
        fits = [_is_faction(line.text, builder) for line in above[:2]]
        above = above[1:] if len(fits) > 1 and fits != [True, False] else above
        _pick("faction", above[0], builder)
    _refuse_strays((line for line in above[1:] if line.text[0].isdigit()), builder)
    for line in above[1:]:
        _pick("agenda", line, builder)


def _without_agendas(body: list[DeckLine], builder: DecklistBuilder) -> list[DeckLine]:
    """Beside a faction, an agenda is picked even if it is listed as cards are."""
    kept, inside = [], False
    for line in body:
        if heading := _type_of(line):
            inside = is_among(heading, ["agenda"])
        if inside and (counted := line.counted) and counted[0] == 1:
            _pick("agenda", DeckLine(line.number, counted[1]), builder)
        elif not (inside and heading):
            kept.append(line)
    return kept


def _identity(above: list[DeckLine], builder: DecklistBuilder) -> None:
    _refuse_strays(above[2:], builder)
    if not above:
        return
    line = above[1] if len(above) > 1 else above[0]
    options = readings(line.text, packs=True)
    known = any(builder.knows(option.name) for option in options)
    expected = any(isinstance(offer, CardChoice) for offer in builder.choices.values())
    if len(above) == 1 and not known and ":" not in line.text:
        note(f"{builder.place(line.number)}: took {shown(line.text)} as the deck's title.")
        return
    builder.pick("identity", options, line.number)
    if not expected:
        note(
            f"{builder.place(line.number)}: took {shown(line.text)} as the identity, "
            "which is not in the deck."
        )
