"""Reads lines of `4 Name` under headings: typed, or from Arena, MTGO, XMage and the like."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from genfunc.files.decklists.account import NO_LINE, Account, listing_lines
from genfunc.files.decklists.decorations import Readings, habits_of, likeliest, readings
from genfunc.files.decklists.glossary import Glossary, declared
from genfunc.files.decklists.headings import Heading, heading_of, home_of, role_of, split_heading
from genfunc.files.decklists.lines import (
    QUOTED,
    SIDE_PREFIX,
    DeckLine,
    split_copies,
    trailing_copies,
)
from genfunc.files.decklists.outline import find_outline
from genfunc.files.decklists.words import is_noun, is_word, line_shape, meaning, shapes
from genfunc.values import shown

_PICK = re.compile(rf"(pick )?({QUOTED}|[^=]+?) ?= ?(.+)", re.IGNORECASE)
_SHAPE = "Write the copies and then the name, as in `4 Ember Fox`, or start a comment with `#`."
UNKNOWN_CODE = "It looks like a link, or a deck code of a kind that is not read. Export it as text."
_FOR_A_CARD = "For a card, put `1` before it."
_LINE_NUMBER = re.compile(r"\W?([0-9]{1,3})(?![0-9]| ?[x×])")


def read_typed(lines: Sequence[DeckLine], account: Account, *, titled: bool = False) -> None:
    """Account for every line. In a `titled` list, a type alone on its line is always a heading."""
    written = {line.number: line for line in lines}
    lines = list(_without_facts(_single_spaced(lines), account))
    _doubt_numbering(lines, account)
    lines = _with_copies_first(lines, account)
    _learn_habits(lines, account)
    outline = find_outline(lines, account, titled=titled)
    bare = []
    for at, line in enumerate(lines):
        if line.is_gap:
            account.gap()
        elif at in outline.headings:
            account.heading(outline.headings[at], written[line.number])
        elif at == outline.title:
            account.ignored.append(line)
            account.warn(line, f"took {shown(line.text)} as a title. {_FOR_A_CARD}")
        elif line.is_comment:
            account.ignored.append(line)
        elif not _read_card(line, account):
            bare.append(line)
    account.raise_errors()
    advice = "Start a title or a comment with `#`; end a heading with `:`."
    doubt_uncounted(bare, account, advice if any(line.counted for line in lines) else None)


def doubt_uncounted(bare: Sequence[DeckLine], account: Account, advice: str | None) -> None:
    """Warn of names with no count. `advice` is given where other cards have one.

    Where none has, only the likes of `Four Fox` are doubted, and a whole deck clears a few.
    """
    lines = [line for line in bare if advice or line_shape("stray_count").search(line.text)]
    if lines:
        advice = advice or "Write the copies in digits before the name, as in `4 Ember Fox`."
        message = f"took {listing_lines(lines)} as one copy of a card. {advice}"
        (account.warn if 2 * len(lines) > len(bare) else account.doubt)(lines[0], message)


def _doubt_numbering(lines: Sequence[DeckLine], account: Account) -> None:
    """Warn if the copies run 1, 2, 3 through the list, or through each of its sections."""
    found = [None if line.is_comment else _LINE_NUMBER.match(line.text) for line in lines]
    numbers, last = [int(match[1]) if match else 0 for match in found], 0
    for above, number in pairwise([0, *numbers]):
        if number and number != last + 1 and (above or number != 1):
            return
        last = number or last
    if max(numbers, default=0) > 2 and sum(numbers) != account.size:
        advice = "If they number the lines, remove them. If not, write the first as `1x`."
        account.warn(lines[numbers.index(1)], f"took 1, 2, 3 as the copies. {advice}")


def _single_spaced(lines: Sequence[DeckLine]) -> Sequence[DeckLine]:
    """If a blank line follows every line, as after some copying, only the others mean a gap."""
    pairs = list(pairwise(lines))
    if sum(bool(line.text) for line in lines) < 4 or any(a.text and b.text for a, b in pairs):
        return lines
    return [lines[0], *(line for above, line in pairs if not above.text)]


def _without_facts(lines: Sequence[DeckLine], account: Account) -> Iterator[DeckLine]:
    """The lines that are left once totals, picks and descriptions have been accounted for."""
    is_about = False  # Arena's `About` block.
    for line in lines:
        if line.is_gap or (is_about and heading_of(line.text, account.glossary)):
            is_about = False
            yield line
        elif account.glossary.knows(line.text) or line.is_comment:
            yield line
        elif is_about or line.text.casefold() == "about":
            if is_about and not line.text.casefold().startswith("name"):
                account.refuse(line, "Under `About` there is only the deck's `Name`.")
            is_about = True
            account.ignored.append(line)
        elif not _read_fact(line, account):
            yield line


def _read_fact(line: DeckLine, account: Account) -> bool:
    """Account for a total, a pick or a description, if the line is one."""
    text, glossary = line.text, account.glossary
    if total := line_shape("total").fullmatch(text):
        account.totals.append((line, int(total[total.lastindex or 0])))
        account.ignored.append(line)
        return True
    if (text[0].isdigit() and split_copies(text)) or SIDE_PREFIX.match(text):
        return False
    if (pick := _PICK.fullmatch(text)) and (pick[1] or declared(pick[2], glossary.choices)):
        choice = readings(pick[2])[0].name if pick[2].startswith('"') else pick[2]
        account.pick(choice, line, readings(pick[3]))
        return True
    label, _, value = (part.strip() for part in text.partition(":"))
    if split_heading(text)[1] is not None and role_of(label, glossary):
        return False
    heading = role_of(label, glossary) if value else None
    usual = heading.name if heading and heading.role == "pick" else meaning("labels", label)
    if value and usual:
        counted = split_copies(value)
        account.pick(usual, line, readings(counted[1] if counted and counted[0] == 1 else value))
    elif heading and (split_copies(value) or (heading.role != "zone" and label.endswith("s"))):
        account.refuse(line, "Put the heading on a line of its own.")
    elif (value and is_word(label, "facts")) or line_shape("decoration").fullmatch(text):
        account.ignored.append(line)
    else:
        return False
    return True


def _with_copies_first(lines: list[DeckLine], account: Account) -> list[DeckLine]:
    """The lines, with `Name 4` as `4x Name` if that is how the list gives its copies."""
    glossary = account.glossary
    cards = [
        line
        for line, below in pairwise([*lines, NO_LINE])
        if not (line.is_gap or line.is_comment or line.counted or glossary.knows(line.text))
        and not _is_plain_heading(line, below, glossary)
    ]
    if len(cards) <= sum(line.counted is not None for line in lines):
        return lines
    found = copies_by_style([line.card for line in cards])
    rewritten = {
        line.number: DeckLine(line.number, f"{counted[0]}x {counted[1]}")
        for line, counted in zip(cards, found, strict=True)
        if counted
    }
    if rewritten:
        line = next(line for line in cards if line.number in rewritten)
        say = account.note if len(rewritten) > 2 else account.warn
        advice = "If it is part of the name, put `1` before it."
        say(line, f"took the number in lines like {shown(line.text)} as the copies. {advice}")
    return [rewritten.get(line.number, line) for line in lines]


def _is_plain_heading(line: DeckLine, below: DeckLine, glossary: Glossary) -> bool:
    """Whether a line is a heading even where `Land: 24` could be cards."""
    heading = heading_of(line.text, glossary)
    if heading is None or heading.stated is None or below.counted:
        return heading is not None
    return heading.role != "unknown" and (heading.role != "type" or heading.name[-1] in "sS")


def copies_by_style(cards: Sequence[str]) -> list[tuple[int, str] | None]:
    """The copies and name of each card, if most give them in one of the rarer styles.

    >>> copies_by_style(["Fox 4", "Owl 3", "Elk"]), copies_by_style(["Fox 1", "Fox 2"])
    ([(4, 'Fox'), (3, 'Owl'), None], [None, None])
    """
    for style in shapes()["copies"]["styles"]:
        matches = [re.fullmatch(style, card) for card in cards]
        names = [match["name"] for match in matches if match]
        is_printing = any(readings(card)[-1].trust == "bare set" for card in cards)
        if len(names) * 2 > len(cards) and len(set(names)) * 2 > len(names) and not is_printing:
            return [(int(match["copies"]), match["name"]) if match else None for match in matches]
    return [None] * len(cards)


def _learn_habits(lines: Sequence[DeckLine], account: Account) -> None:
    """Find which doubtful printings this list's cards have."""
    cards = [(line, readings(counted[1])) for line in lines if (counted := line.counted)]
    habits = habits_of([options for _, options in cards]) - account.habits
    account.habits |= habits
    uncounted = (split_heading(line.text)[0] for line in lines if not line.counted)
    has_total = any(line.text.casefold().startswith("total cards") for line, _ in account.totals)
    if has_total or any(is_noun(text, "marks", "pokemon") for text in uncounted):
        account.habits.add("bare set")
    if "pack" in habits and not account.glossary.names:
        line = next(line for line, options in cards if any(r.trust == "pack" for r in options))
        advice = "To keep them, put the name in double quotes."
        account.note(line, f"took the brackets in lines like {shown(line.text)} as a set. {advice}")


def _read_card(line: DeckLine, account: Account) -> bool:
    """Account for a card's line. It is False for a name that nothing shows to be a card."""
    text, home, glossary = line.card, None, account.glossary
    if side := SIDE_PREFIX.match(text):
        text, home = text[side.end() :], Heading("zone", glossary.side)
    counted = _copies_and_name(text, glossary)
    copies, rest = counted or (1, text)
    options = readings(rest)
    above = account.sections[-1].heading if account.sections else None
    is_picked = bool(above and above.role == "pick")
    is_known = glossary.knows_some(rest)
    problem = _why_not_a_card(rest, options, account, has_count=bool(counted) or is_picked)
    if problem and not is_known:
        account.refuse(line, problem)
        return True
    if not glossary.knows(options[0].name):
        home = home_of(options[-1].categories, glossary) or home
    if copies:
        account.card(line, copies, options, home)
    else:
        account.ignored.append(line)
    return bool(counted or is_picked or is_known or home)


def _copies_and_name(text: str, glossary: Glossary) -> tuple[int, str] | None:
    """A pool can tell that a number is part of the name: `7 Colored Fish`, `7 Colored Fish x2`."""
    counted = split_copies(text)
    if not counted or not glossary.names or glossary.knows_some(counted[1]):
        return counted
    if glossary.knows(text):
        return None
    last = trailing_copies(text)
    return last if last and glossary.knows_some(last[1]) else counted


def _why_not_a_card(
    text: str, options: Readings, account: Account, *, has_count: bool
) -> str | None:
    """Why text is no card's name, unless a pool says that it is."""
    if text.startswith('"') and options[0].name != text:
        return None
    name = likeliest(options, account.habits).name
    if not (any(map(str.isalnum, name)) or "___" in name) or name.startswith("#"):
        return _SHAPE
    # `Fox, 2 Elk` is two cards, but `Harbour, 5 p.m.` is one.
    second = re.search(r"[,;] [0-9]{1,2}([x×]?) (\w)", name)
    if second and (second[1] or name[0].islower() or not second[2].islower()):
        return "Put each card on a line of its own, or put a name like this in double quotes."
    if has_count:
        twice = "It gives copies twice. Put the copies first, and the name in double quotes."
        return twice if trailing_copies(name) else None
    if line_shape("code").fullmatch(name):
        return UNKNOWN_CODE
    if re.match(r"[-+−.]? ?\d|[{<]|\w+://|www\.|[\w.]+ ?=", name) or re.search(r"[,;]\d+$", name):
        return _SHAPE
    if re.search(r" [x×] ?[-−]?\d[\d.,]*$", name):
        return "Copies are a whole number from 0 up, of at most 18 digits."
    return None
