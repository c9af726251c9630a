"""Headings that start with a count, such as `20 LANDS`, which look just like cards.

Such a line may be a heading if the cards below it add up to its count. That can be a coincidence,
as in `4 Fox` over `4 Owl`, so the other signs are added up too. Many make a heading, and some make
a warning.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from genfunc.files.decklists.account import NO_LINE, Account
from genfunc.files.decklists.boundary import is_usual
from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.glossary import Glossary
from genfunc.files.decklists.headings import FRAME, Heading, heading_named, role_of, split_heading
from genfunc.files.decklists.lines import SIDE_PREFIX, DeckLine
from genfunc.files.decklists.words import words
from genfunc.values import shown

_LONGEST_SECTION = 100
_SOME_SIGNS, _MANY_SIGNS = 3, 4
_PLAIN = "[0-9]+ (?![-–—|] )"
_COUNT = re.compile(r"([0-9]{1,9})(x?) (?:cards? )?([^\s\"].*)")


@dataclass
class _CountedLine:
    """A line that starts with a count, and the signs that it is a heading."""

    line: DeckLine
    count: int
    heading: Heading
    is_known: bool
    """Its words are a heading even with no count."""
    is_named: bool
    """Its words could sort a deck."""
    is_large: bool
    """Its count is more than the copies that most cards may have."""
    is_marked: bool
    """It has a colon, is written unlike the card below it, or is a comment of known words."""
    is_plural: bool
    """Its words are a plural, and unless they are known, the card below it is none."""
    is_over_set: bool
    is_first: bool
    """It starts a block, or follows the cards of another such heading."""
    last: int | None = None
    """The index of the card at which those below add up to its count, if they do."""
    is_over_several: bool = False

    @property
    def signs(self) -> int:
        """The weight of the evidence, which is none unless the cards add up."""
        strong = [self.is_named, self.is_marked]
        weak = [self.is_plural, self.is_large, self.is_first, self.is_over_several]
        return 0 if self.last is None else 2 * sum(strong) + sum(weak)


def counted_headings(
    lines: Sequence[DeckLine], others: Collection[int], account: Account
) -> dict[int, Heading]:
    """Such headings by their index. `others` are the indexes of the headings known so far."""
    # A card of the sideboard ends a section, as its heading would.
    lines = [DeckLine(0, "Sideboard") if SIDE_PREFIX.match(each.text) else each for each in lines]
    found = {
        at: each
        for at in range(len(lines))
        if at not in others and (each := _counted_line(lines, at, others, account.glossary))
    }
    for at in reversed(found):
        _add_up(at, found, lines, others)
    tiling = _tiling(found)
    _drop_inner(found)
    has_parts = any(line.is_gap for line in lines[1:-1]) or bool(others)
    sure = {at for at, each in found.items() if _stands_alone(each, has_parts=has_parts)}
    if sum(each.signs + each.is_large >= _MANY_SIGNS for each in found.values()) > 1:
        sure.update(at for at, each in found.items() if each.signs >= _MANY_SIGNS)
    # The list is sorted by such headings, in comments or else in plain lines.
    styles = {lines[at].is_comment for at in sure if found[at].heading.is_tag}
    headings = {}
    for at, each in found.items():
        if at in sure or (each.line.is_comment in styles and _follows_suit(each)):
            headings[at] = each.heading
        elif not each.line.is_comment:
            is_sketch = len(lines) <= words()["sketch"]
            _point_out(each, account, is_sketch=is_sketch, is_tile=at in tiling)
        elif each.last is not None and any(lines[other].is_comment for other in sure):
            message = f"took {shown(each.line.text)} as a card that is left out, not as a heading."
            account.warn(each.line, f"{message} {_advice(each)}")
    return headings


def _counted_line(
    lines: Sequence[DeckLine], at: int, others: Collection[int], glossary: Glossary
) -> _CountedLine | None:
    """A line with a count, unless the pool, a set or the `x` of `4x` shows it to be a card."""
    line = lines[at]
    match = _COUNT.fullmatch(line.text.strip(FRAME))
    if not match or glossary.knows_some(match[3]):
        return None
    below = next((each for each in lines[at + 1 : at + 3] if not each.is_gap), NO_LINE)
    word = split_heading(match[3])[0]
    card = readings(below.counted[1])[-1].name if below.counted else ""
    is_known = role_of(word, glossary) is not None
    if (match[2] or _has_set(line)) and not is_known:
        return None
    heading = heading_named(word, glossary, int(match[1]))
    marks = [
        line.text.endswith(":"),
        word.isupper() and sum(map(str.isalpha, word)) > 2 and not card.isupper(),
        line.is_comment and heading.role != "unknown",
        bool(re.match(_PLAIN, line.text)) and not re.match(_PLAIN, below.text),
        "\t" in below.written.strip() and "\t" not in line.written.strip(),
    ]
    return _CountedLine(
        line,
        int(match[1]),
        heading,
        is_known,
        is_named=heading.role != "unknown",
        is_large=int(match[1]) > words()["playset"],
        is_marked=bool(card) and any(marks),
        is_plural=word.casefold().endswith("s") and (is_known or not card.endswith("s")),
        is_over_set=_has_set(below),
        is_first=at == 0 or (at - 1 not in others and lines[at - 1].counted is None),
    )


def _has_set(line: DeckLine) -> bool:
    text = line.counted[1] if line.counted else line.text.strip(FRAME)
    return any(each.printing and each.trust == "always" for each in readings(text))


def _add_up(
    at: int, found: dict[int, _CountedLine], lines: Sequence[DeckLine], others: Collection[int]
) -> None:
    """Find the last card under a line. Those after it have been added up already."""

    def ends_section(index: int) -> bool:
        if index == len(lines) or index in others or lines[index].counted is None:
            return True
        below = found.get(index)
        return below is not None and (below.is_known or below.signs >= _MANY_SIGNS)

    each, total = found[at], 0
    may_skip = at + 1 < len(lines) and lines[at + 1].is_gap and (each.is_named or each.is_marked)
    first = at + 2 if may_skip else at + 1
    for index in range(first, first + _LONGEST_SECTION):
        if ends_section(index) or not (counted := lines[index].counted):
            return
        total += counted[0]
        if total >= each.count:
            break
    after = found.get(index + 1)
    is_before_another = after and (after.last is not None or after.is_named or after.is_marked)
    if total == each.count and (ends_section(index + 1) or is_before_another):
        each.last, each.is_over_several = index, index > first


def _tiling(found: dict[int, _CountedLine]) -> list[int]:
    """The lines that would divide a whole usual deck among them, from its first line on.

    Single cards pair off by chance, so nearly all of the deck must be in sections of several.
    """
    tiles: list[int] = []
    at, size, in_several = next(iter(found), -1), 0, 0
    while at in found and (last := found[at].last) is not None:
        tiles.append(at)
        size += found[at].count
        in_several += found[at].count if found[at].is_over_several else 0
        at = last + 1
        if (at not in found or found[at].is_named) and is_usual(size):
            return tiles if 4 * in_several > 3 * size else []
    return []


def _drop_inner(found: dict[int, _CountedLine]) -> None:
    """A line among the cards of a likely heading is a card, and the line after them is a first."""
    last = -2
    for at, each in list(found.items()):
        if at <= last:
            del found[at]
            continue
        each.is_first = each.is_first or at == last + 1
        if each.last is not None and each.signs >= _SOME_SIGNS:
            last = each.last


def _stands_alone(each: _CountedLine, *, has_parts: bool) -> bool:
    """Whether a line is a heading with no others like it. `24 Lands` may be a sketch of a deck."""
    if each.last is None:
        return False
    if each.line.is_comment:  # Over one card of as many copies, it may be a card swapped for that.
        return each.is_named or each.is_over_several or each.is_large
    if each.heading.is_tag:
        is_plain = each.is_known and each.is_plural and has_parts
        return is_plain or (each.is_named and each.is_marked)
    return each.heading.role == "zone" or each.signs >= _SOME_SIGNS


def _follows_suit(each: _CountedLine) -> bool:
    """Whether a line is a heading where others are. `checks` points out a count that is wrong."""
    if each.last is not None:
        return each.is_first or each.signs >= _SOME_SIGNS
    return each.is_known and not each.line.is_comment and (each.is_marked or each.is_plural)


def _point_out(each: _CountedLine, account: Account, *, is_sketch: bool, is_tile: bool) -> None:
    """Warn of a line that stays a card. With few signs, a deck of the usual size clears it."""
    text = shown(each.line.text)
    message = f"took {text} as cards, not as a heading over those below. {_advice(each)}"
    adds_up = each.last is not None
    is_over_deck = each.is_over_several and (is_tile or is_usual(each.count) or each.is_over_set)
    is_marked = each.is_marked and (each.is_known or each.line.text[-1] == ":" or adds_up)
    # Over a single card, as in `3 Sites` and `3 Fen`, the sum shows little, so other signs must.
    is_noun = adds_up and each.is_plural and " " not in each.heading.name
    is_likely = is_noun or (each.is_over_set and adds_up) or (each.is_known and not is_sketch)
    if each.signs >= _MANY_SIGNS or is_marked or is_over_deck or (is_noun and each.is_first):
        account.warn(each.line, message)
    elif each.signs >= _SOME_SIGNS or (is_likely and each.count > 1):
        account.doubt(each.line, message)


def _advice(each: _CountedLine) -> str:
    return f"A heading is written `{each.heading.name} ({each.count})`."
