"""Which lines of a typed list are headings, judged by the lines around them.

Words and punctuation settle most (see `headings`). Three kinds of line need more evidence: one that
starts with a count (see `counted`), a comment (`// Finishers`), and bare words (`Ramp`).
"""

import re
from collections.abc import Iterator, Sequence

from genfunc.files.decklists.account import Account, listing
from genfunc.files.decklists.boundary import is_whole
from genfunc.files.decklists.counted import counted_headings
from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.headings import (
    Heading,
    heading_named,
    heading_of,
    is_group,
    role_of,
    split_heading,
)
from genfunc.files.decklists.lines import SIDE_PREFIX, DeckLine, split_copies
from genfunc.files.decklists.words import line_shape, meaning
from genfunc.values import shown

_MOST_WORDS = 5
"""A longer comment or bare line is prose."""


class Outline:
    """The headings among some lines, by index. `title` is the index of a title, if there is one."""

    def __init__(self, lines: Sequence[DeckLine], account: Account, *, titled: bool) -> None:
        self.lines, self.account, self.glossary = lines, account, account.glossary
        self.counted = [_counted(line) for line in lines]
        self.first = next((at for at, line in enumerate(lines) if not line.is_gap), 0)
        self.title: int | None = None
        self.headings: dict[int, Heading] = {}
        self.headings = {at: h for at in range(len(lines)) if (h := self._plain(at, titled))}
        self.headings |= counted_headings(lines, self.headings, account)
        self.headings |= self._comment_headings()
        self.headings |= self._bare_headings()
        self._doubt_remarks()
        self._doubt_brackets()
        if not (titled or self.glossary.names or "bare set" in account.habits):
            self._note_singulars()

    def _next(self, at: int) -> int | None:
        """The next line that is not blank, if it is near."""
        near = range(at + 1, min(at + 4, len(self.lines)))
        return next((each for each in near if not self.lines[each].is_gap), None)

    def _is_card(self, at: int | None) -> bool:
        if at is None or not 0 <= at < len(self.lines):
            return False
        return not (self.lines[at].is_gap or self.lines[at].is_comment or at in self.headings)

    def _is_over_copies(self, at: int) -> bool:
        below = self._next(at)
        return below is not None and self._is_card(below) and self.counted[below] is not None

    def _opens_block(self, at: int) -> bool:
        return at == 0 or self.lines[at - 1].is_gap

    def _plain(self, at: int, titled: bool) -> Heading | None:
        """A heading by its words or punctuation."""
        line, below = self.lines[at], self._next(at)
        word, stated = split_heading(line.text)
        is_cost = line_shape("cost").fullmatch(word) and not self.glossary.knows_some(line.card)
        if is_cost and word != line.text:  # `8 Drops` alone is cards.
            return Heading("type", word, stated)
        if counted := self.counted[at]:
            is_zone = meaning("zones", counted[1]) and not line.text[0].isdigit()  # `Side x15`
            return heading_named(counted[1], self.glossary, counted[0]) if is_zone else None
        card = self.counted[below] if below else None
        categories = readings(card[1])[-1].categories if card else ()
        if categories and line.text == categories[0].partition("{")[0]:
            return Heading("category", line.text)
        heading = heading_of(line.text, self.glossary)
        if heading is None or heading.role in ("zone", "pick"):
            return heading
        if self.glossary.knows_some(line.card):
            return None
        # A type alone on its line, such as `Land`, may be one copy of a card.
        text = line.text.casefold()
        is_bare = heading.role in ("type", "pile") and text == heading.name.casefold()
        is_plural = below is not None and text.endswith("s")
        return heading if titled or not is_bare or card or is_plural else None

    def _remarks(self) -> Iterator[tuple[int, str]]:
        """The comments over cards, with their words. A card that was struck out is no remark."""
        for at, line in enumerate(self.lines):
            if line.is_comment and at not in self.headings and self._is_card(self._next(at)):
                word = split_heading(line.text)[0]
                if word and split_copies(word) is None and not self.glossary.knows(word):
                    yield at, word

    def _comment_headings(self) -> dict[int, Heading]:
        """The short remarks. It takes more where the list's types are not written as comments."""
        has_plain_types = any(
            heading.role == "type" and not self.lines[at].is_comment
            for at, heading in self.headings.items()
        )
        found = {
            at: heading_named(word, self.glossary, split_heading(self.lines[at].text)[1])
            for at, word in self._remarks()
            if len(word.split()) <= _MOST_WORDS
            and not re.search(r": |://", word)
            and (self._opens_block(at) or is_group(word) or not has_plain_types)
        }
        # A comment above every card is a title, unless later headings sort the deck as it does.
        first_card = next((at for at in range(len(self.lines)) if self._is_card(at)), 0)
        is_sorted = any(
            at > first_card and heading.is_tag for at, heading in (self.headings | found).items()
        )
        start = first_card - 1 if is_sorted else first_card
        return {at: heading for at, heading in found.items() if at >= start or not heading.is_tag}

    def _doubt_remarks(self) -> None:
        """Warn of a remark amid the cards of a tag, which may have been meant to end the tag."""
        remarks, above = dict(self._remarks()), None
        for at, line in enumerate(self.lines):
            above = self.headings.get(at, above)
            is_open = above is not None and above.is_tag and above.stated is None
            if above and is_open and at in remarks and self._is_card(at - 1):
                self.account.warn(
                    line,
                    f"took {shown(line.text)} as a comment, so the cards below are still "
                    f"{shown(above.name)}. Write a heading as that one is, or give that a count.",
                )

    def _doubt_brackets(self) -> None:
        """`[Spice]` is a zone, but beside `[Lands]` it may have been meant as a tag."""
        bracketed = {at: h for at, h in self.headings.items() if self.lines[at].text[0] == "["}
        if not any(heading.is_tag for heading in bracketed.values()):
            return
        for at, heading in bracketed.items():
            if heading.role == "zone" and not role_of(heading.name, self.glossary):
                self.account.warn(
                    self.lines[at],
                    f"took {shown(self.lines[at].text)} as a pile of its own. "
                    f"If it is part of the deck, write `{heading.name}:`.",
                )

    def _bare_headings(self) -> dict[int, Heading]:
        """Words with no count that stand where headings do, and look unlike the list's cards."""
        bare = {
            at: line.text
            for at, line in enumerate(self.lines)
            if self._is_card(at) and not self.counted[at] and line.text[0].isalpha()
        }
        unknown = [at for at in bare if not self.glossary.knows_some(self.lines[at].card)]
        if unknown[:1] == [self.first] and self._is_title(self.first):
            self.title = unknown.pop(0)
            del bare[self.title]
        has_bare_types = any(
            heading == Heading("type", self.lines[at].text) for at, heading in self.headings.items()
        )
        openers = {at for at in unknown if self._opens_block(at) and self._is_over_copies(at)}
        if openers == {self.first} and not has_bare_types:
            openers.clear()  # With no other heading like it, the first line is a card.
        are_cards_counted = len(bare) == len(unknown) and all(
            self._is_over_copies(at) or self._next(at) is None for at in bare
        )
        are_capitals_rare = 2 * sum(map(str.isupper, bare.values())) < len(bare)

        def is_heading(at: int, text: str) -> bool:
            if is_group(text):  # `Card Draw`
                is_later_block = self._opens_block(at) and at != self.first
                return at in openers or has_bare_types or is_later_block
            if are_capitals_rare and text.isupper():  # `STARTING`
                return self._opens_block(at)
            is_unlike_card = text.endswith("s") or text.isupper() or self.glossary.names is not None
            return are_cards_counted and (at in openers or (has_bare_types and is_unlike_card))

        return {
            at: heading_named(bare[at], self.glossary)
            for at in unknown
            if len(bare[at].split()) <= _MOST_WORDS
            and self._is_card(self._next(at))
            and is_heading(at, bare[at])
        }

    def _is_title(self, at: int) -> bool:
        """Whether the first line stands apart from the cards, or above a deck that is whole."""
        below = self._next(at)
        if below is None or is_group(self.lines[at].text):
            return False
        if not self._is_card(at + 1):
            return below in self.headings or self._is_card(below + 1) or bool(self.counted[below])
        size = 0
        while self._is_card(below) and (counted := self.counted[below]):
            size, below = size + counted[0], below + 1
        has_types = any(heading.role == "type" for heading in self.headings.values())
        return is_whole(size, self.account) and not has_types

    def _note_singulars(self) -> None:
        """Say which lone words were read as headings, where no pool could settle it."""
        lines = [
            self.lines[at]
            for at, heading in sorted(self.headings.items())
            if heading == Heading("type", self.lines[at].text)
            and role_of(heading.name, self.glossary)
            and not heading.name.casefold().endswith("s")
        ]
        if lines:
            self.account.note(
                lines[0],
                f"took {listing([line.text for line in lines])} as a heading. "
                "For one copy of a card, put `1` before it.",
            )


def _counted(line: DeckLine) -> tuple[int, str] | None:
    prefix = SIDE_PREFIX.match(line.card)
    return split_copies(line.card[prefix.end() :]) if prefix else line.counted
