"""Reads NetrunnerDB's and ThronesDB's text: a title, the picks, cards by type, and footers.

The picks have no heading, so they are found by position. The cards are left to `typed`.
"""

import re
from collections.abc import Iterable, Sequence

from genfunc.files.decklists.account import Account
from genfunc.files.decklists.decorations import CardReading, readings
from genfunc.files.decklists.headings import split_heading
from genfunc.files.decklists.lines import COMMENT, DeckLine
from genfunc.files.decklists.typed import read_typed
from genfunc.files.decklists.words import is_noun, letters_only, line_shape, meaning
from genfunc.values import shown

_CARD = re.compile(r"[0-9]+ ?[x×] ", re.IGNORECASE)
_LABEL = re.compile(r"(faction|agenda|identity)s? ?: ?(?![0-9]+$)(.+)", re.IGNORECASE)


def _type_of(line: DeckLine) -> str | None:
    """The type in `Event (9)`, `Plots` or `Plot (7 cards):`."""
    word = split_heading(line.text)[0]
    return word if is_noun(word, "marks", "titled") and line.text[0].isalpha() else None


def _is_footer(line: DeckLine) -> bool:
    return line_shape("footer").fullmatch(line.text) is not None


def _head(lines: Sequence[DeckLine]) -> int:
    """How many lines come before the first heading or card. A title may look like either."""
    filled = [at for at, line in enumerate(lines) if line.text and not line.is_comment]
    starts = [bool(_type_of(lines[at]) or _CARD.match(lines[at].text)) for at in filled]
    if starts[:2] == [True, False] and not lines[filled[1]].text[0].isdigit():
        starts[0] = _is_footer(lines[filled[1]])
    return filled[starts.index(True)] if True in starts else len(lines)


def _body(lines: Sequence[DeckLine], head: int) -> list[DeckLine]:
    is_short = line_shape("short_footer").fullmatch
    return [line for line in lines[head:] if not (_is_footer(line) or is_short(line.text))]


def is_titled(lines: Sequence[DeckLine]) -> bool:
    """Whether there are such footers, or `3x Name` under such types with a title above."""
    if any(_is_footer(line) or " cards (min " in line.text for line in lines):
        return True
    head = _head(lines)
    is_total = line_shape("total").fullmatch
    body = [line for line in _body(lines, head) if line.text and not is_total(line.text)]
    above = [line.text for line in lines[:head] if line.text]
    return (
        len(body) > 1
        and _type_of(body[0]) is not None
        and not any(text[0].isdigit() or text.startswith(COMMENT) for text in above[1:])
        and not any(meaning("zones", text) or meaning("picks", text) for text in above)
        and all(_type_of(line) or _CARD.match(line.text) for line in body)
    )


def read_titled(lines: Sequence[DeckLine], account: Account) -> None:
    """Read the picks above the cards, and then the cards."""
    account.habits.add("pack")
    head = _head(lines)
    filled = [line for line in lines[:head] if line.text and not _is_footer(line)]
    above = [line for line in filled if not line.text.lower().startswith((*COMMENT, "version:"))]
    labelled = {line: label for line in above if (label := _LABEL.fullmatch(line.text))}
    for line, label in labelled.items():
        _pick(label[1].casefold(), DeckLine(line.number, label[2]), account)
    if cycle := next((line for line in lines[1:] if line.text.startswith("---- ")), None):
        account.fail(cycle, "cards by cycle do not show the plots. Export the deck by type.")
    body = _body(lines, head)
    above = [line for line in above if line not in labelled]
    told = {label[1].casefold() for label in labelled.values()}
    if "identity" in told:
        _refuse_strays(above[1:], account)
    elif told or _has_faction(lines, above, account):
        _faction_and_agendas(above, account, faction_told="faction" in told)
        body = _without_agendas(body, account)
    else:
        _identity(above, account)
    read_typed(body, account, titled=True)
    read = {line.number for line in body} | {card.line.number for _, card in account.picks}
    account.ignored += [line for line in lines if line.number not in read and not line.is_gap]


def _pick(choice: str, line: DeckLine, account: Account) -> None:
    options = [CardReading(line.text)] if choice == "faction" else readings(line.text)
    account.pick(choice, line, options)


def _refuse_strays(lines: Iterable[DeckLine], account: Account) -> None:
    for line in lines:
        account.fail(line, f"{shown(line.text)} is under no heading. Move it under one.")


def _has_faction(lines: Sequence[DeckLine], above: Sequence[DeckLine], account: Account) -> bool:
    """Whether the list is ThronesDB's."""
    has_packs = any(line.text.casefold().startswith("packs:") for line in lines)
    has_plots = any(meaning("zones", _type_of(line) or "") == "plots" for line in lines)
    return has_packs or has_plots or any(_is_faction(e.text, account) for e in above[1:2] or above)


def _is_faction(text: str, account: Account) -> bool:
    is_house = text.startswith("House ") and ":" not in text
    return is_house or account.glossary.option("faction", text) is not None


def _faction_and_agendas(above: list[DeckLine], account: Account, *, faction_told: bool) -> None:
    """A title, which may be missing, then the faction, then agendas."""
    if above and not faction_told:
        fits = [_is_faction(line.text, account) for line in above[:2]]
        above = above[1:] if len(fits) > 1 and fits != [True, False] else above
        _pick("faction", above[0], account)
    _refuse_strays((line for line in above[1:] if line.text[0].isdigit()), account)
    for line in above[1:]:
        _pick("agenda", line, account)


def _without_agendas(body: list[DeckLine], account: Account) -> list[DeckLine]:
    """Beside a faction, an agenda is picked even if it is listed as cards are."""
    kept, inside = [], False
    for line in body:
        if heading := _type_of(line):
            inside = letters_only(heading) in ("agenda", "agendas")
        if inside and (counted := line.counted) and counted[0] == 1:
            _pick("agenda", DeckLine(line.number, counted[1]), account)
        elif not (inside and heading):
            kept.append(line)
    return kept


def _identity(above: list[DeckLine], account: Account) -> None:
    _refuse_strays(above[2:], account)
    if not above:
        return
    line = above[1] if len(above) > 1 else above[0]
    glossary = account.glossary
    if len(above) == 1 and not glossary.knows_some(line.text) and ":" not in line.text:
        account.note(line, f"took {shown(line.text)} as the deck's title.")
        return
    _pick("identity", line, account)
    if not any(map(glossary.picks_cards, glossary.choices)):
        account.note(line, f"took {shown(line.text)} as the identity, which is not in the deck.")
