"""Which lines of a typed list are headings, judged by the lines around them.

`find_outline` goes from the surest evidence to the weakest. Each step sees the headings that the
steps before it found, and whatever is left at the end is a card or a comment.
"""

import re
from collections.abc import Sequence

from genfunc.files.decklists.account import NO_LINE, Account, listing
from genfunc.files.decklists.boundary import is_whole
from genfunc.files.decklists.counted import counted_headings
from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.glossary import Glossary
from genfunc.files.decklists.headings import (
    Heading,
    heading_named,
    heading_of,
    is_group,
    role_of,
    split_heading,
)
from genfunc.files.decklists.lines import DeckLine, split_copies
from genfunc.files.decklists.words import line_shape, meaning
from genfunc.values import shown

_MOST_WORDS = 5
"""A longer comment or bare line is prose."""


class Outline:
    """The headings among some lines and the title, if there is one, by their indexes."""

    def __init__(self, lines: Sequence[DeckLine]) -> None:
        self.lines = lines
        self.first = next((at for at, line in enumerate(lines) if not line.is_gap), 0)
        self.headings: dict[int, Heading] = {}
        self.title: int | None = None

    def line(self, at: int) -> DeckLine:
        """A line, which is blank past either end of the list."""
        return self.lines[at] if 0 <= at < len(self.lines) else NO_LINE

    def below(self, at: int) -> int:
        """The index of the next line, past up to two blank ones."""
        return next((each for each in (at + 1, at + 2) if not self.line(each).is_gap), at + 3)

    def is_card(self, at: int) -> bool:
        """Whether a line is a card, for all that is known so far."""
        return not (self.line(at).is_gap or self.line(at).is_comment or at in self.headings)

    def is_over_copies(self, at: int) -> bool:
        """Whether the next line states copies."""
        return self.line(self.below(at)).counted is not None

    def opens_block(self, at: int) -> bool:
        """Whether a line is the first, or follows a blank one."""
        return self.line(at - 1).is_gap

    def bare_types(self) -> list[DeckLine]:
        """The headings that are a type with no punctuation, as `Lands` is."""
        return [
            self.lines[at]
            for at, heading in self.headings.items()
            if heading == Heading("type", self.lines[at].text)
        ]


def find_outline(lines: Sequence[DeckLine], account: Account, *, titled: bool) -> Outline:
    """The outline of a list. In a `titled` one, a type alone on its line is always a heading."""
    outline, glossary = Outline(lines), account.glossary
    for at, line in enumerate(lines):  # `Sideboard`, `Lands (24)`, `Zappers:`
        if heading := _evident(line, outline.line(outline.below(at)), glossary, titled=titled):
            outline.headings[at] = heading
    if not (titled or glossary.names or "bare set" in account.habits):
        _note_singulars(outline, account)
    outline.headings |= counted_headings(lines, outline.headings, account)  # `24 LANDS`
    outline.headings |= _comment_headings(outline, glossary)  # `// Zappers`
    outline.title = _title(outline, account)  # `My Foxes`
    outline.headings |= _bare_headings(outline, glossary)  # `Zappers`
    _doubt_remarks(outline, account)
    _doubt_brackets(outline, account)
    return outline


def _evident(
    line: DeckLine, below: DeckLine, glossary: Glossary, *, titled: bool
) -> Heading | None:
    """The heading that a line is by its own words or punctuation."""
    word, stated = split_heading(line.text)
    if word != line.text and line_shape("cost").fullmatch(word):  # `2 Drops:`, but not `2 Drops`
        return None if glossary.knows_some(line.card) else Heading("type", word, stated)
    if counted := line.counted:
        is_zone = meaning("zones", counted[1]) and not line.text[0].isdigit()  # `Side x15`
        return heading_named(counted[1], glossary, counted[0]) if is_zone else None
    categories = readings(below.counted[1])[-1].categories if below.counted else ()
    if categories and line.text == categories[0].partition("{")[0]:  # `Ramp` over `1 Fox [Ramp]`
        return Heading("category", line.text)
    heading = heading_of(line.text, glossary)
    if heading is None or heading.role in ("zone", "pick"):
        return heading
    if glossary.knows_some(line.card):
        return None
    # `Land` alone on its line is one copy of a card, unless the card below it has a count.
    text = line.text.casefold()
    is_lone_word = heading.role in ("type", "pile") and text == heading.name.casefold()
    is_plural = text.endswith("s") and not below.is_gap
    return heading if titled or not is_lone_word or is_plural or below.counted else None


def _remarks(outline: Outline) -> dict[int, str]:
    """The words of each comment over a card. A card that was struck out, `// 2 Fox`, is none."""
    comments = {
        at: split_heading(line.text)[0]
        for at, line in enumerate(outline.lines)
        if line.is_comment and at not in outline.headings and outline.is_card(outline.below(at))
    }
    return {at: text for at, text in comments.items() if text and not split_copies(text)}


def _comment_headings(outline: Outline, glossary: Glossary) -> dict[int, Heading]:
    """The short remarks. One amid cards stays a remark if the list writes its types otherwise."""
    has_plain_types = any(
        heading.role == "type" and not outline.lines[at].is_comment
        for at, heading in outline.headings.items()
    )
    found = {
        at: heading_named(text, glossary, split_heading(outline.lines[at].text)[1])
        for at, text in _remarks(outline).items()
        if len(text.split()) <= _MOST_WORDS
        and not (re.search(r": |://", text) or glossary.knows(text))
        and (outline.opens_block(at) or is_group(text) or not has_plain_types)
    }
    # Above the first card, a tag is the deck's title, unless more tags follow.
    first_card = next(filter(outline.is_card, range(len(outline.lines))), 0)
    tags = [at for at, heading in (outline.headings | found).items() if heading.is_tag]
    start = first_card - 1 if max(tags, default=0) > first_card else first_card
    return {at: heading for at, heading in found.items() if at >= start or not heading.is_tag}


def _is_bare(outline: Outline, at: int) -> bool:
    """Whether a line is words with no count, which may be a card, a heading or a title."""
    line = outline.line(at)
    return outline.is_card(at) and not line.counted and line.text[0].isalpha()


def _title(outline: Outline, account: Account) -> int | None:
    """The first line, if it is bare and stands apart from the cards, or over a whole deck."""
    at = outline.first
    line, below = outline.line(at), outline.below(at)
    if line_shape("dated").match(line.text) and line.text.count(" ") > 2:  # `2024 Worlds Top 8`
        return None if account.glossary.knows_some(line.text[5:]) else at
    if not _is_bare(outline, at) or is_group(line.text) or account.glossary.knows_some(line.card):
        return None
    if line.text.casefold().endswith((" deck", " decklist")):
        return at
    if not outline.is_card(at + 1):
        is_over_list = below in outline.headings or outline.is_card(below + 1)
        return at if is_over_list or outline.is_over_copies(at) else None
    size = 0
    while outline.is_card(below) and (counted := outline.lines[below].counted):
        size, below = size + counted[0], below + 1
    has_types = any(heading.role == "type" for heading in outline.headings.values())
    return at if is_whole(size, account) and not has_types else None


def _bare_headings(outline: Outline, glossary: Glossary) -> dict[int, Heading]:
    """The bare lines that stand where headings do, and look unlike the list's cards."""
    lines, first, has_bare_types = outline.lines, outline.first, bool(outline.bare_types())
    bare = [at for at in range(len(lines)) if _is_bare(outline, at) and at != outline.title]
    unknown = [at for at in bare if not glossary.knows_some(lines[at].card)]
    openers = {at for at in unknown if outline.opens_block(at) and outline.is_over_copies(at)}
    if openers == {first} and not has_bare_types:
        openers.clear()  # With no other heading like it, the first line is a card.
    are_capitals_rare = 2 * sum(lines[at].text.isupper() for at in bare) < len(bare)
    # Two bare lines in a row, or one that the pool knows, show that cards may have no count.
    are_cards_counted = bare == unknown and all(
        outline.is_over_copies(at) or outline.line(outline.below(at)).is_gap for at in bare
    )

    def is_heading(at: int, text: str) -> bool:
        if len(text.split()) > _MOST_WORDS or not outline.is_card(outline.below(at)):
            return False
        if is_group(text):  # `Card Draw`
            return at in openers or has_bare_types or (outline.opens_block(at) and at != first)
        if text.isupper() and are_capitals_rare:  # `STARTING`
            return outline.opens_block(at)
        is_unlike_card = text.endswith("s") or text.isupper() or glossary.names is not None
        return are_cards_counted and (at in openers or (has_bare_types and is_unlike_card))

    texts = {at: lines[at].text for at in unknown}
    return {at: heading_named(text, glossary) for at, text in texts.items() if is_heading(at, text)}


def _note_singulars(outline: Outline, account: Account) -> None:
    """Say that words such as `Land` were read as headings, where nothing else could settle it."""
    if lines := [line for line in outline.bare_types() if not line.text.casefold().endswith("s")]:
        account.note(
            lines[0],
            f"took {listing([line.text for line in lines])} as a heading. "
            "For one copy of a card, put `1` before it.",
        )


def _doubt_remarks(outline: Outline, account: Account) -> None:
    """Warn of a remark amid the cards of a tag, which may have been meant to end the tag."""
    remarks, above = _remarks(outline), None
    for at, line in enumerate(outline.lines):
        above = outline.headings.get(at, above)
        if at not in remarks or not outline.is_card(at - 1) or account.glossary.knows(remarks[at]):
            continue
        if above and above.is_tag and above.stated is None:
            account.warn(
                line,
                f"took {shown(line.text)} as a comment, so the cards below are still "
                f"{shown(above.name)}. Write a heading as that one is, or give that a count.",
            )


def _doubt_brackets(outline: Outline, account: Account) -> None:
    """`[Spice]` is a zone, but beside `[Lands]` it may have been meant as a tag."""
    lines = outline.lines
    bracketed = {lines[at]: h for at, h in outline.headings.items() if lines[at].text[0] == "["}
    has_tags = any(heading.is_tag for heading in bracketed.values())
    for line, heading in bracketed.items():
        if has_tags and heading.role == "zone" and not role_of(heading.name, account.glossary):
            account.warn(
                line,
                f"took {shown(line.text)} as a pile of its own. "
                f"If it is part of the deck, write `{heading.name}:`.",
            )
