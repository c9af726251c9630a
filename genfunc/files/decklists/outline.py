"""Which lines of a typed list are headings, judged by the lines around them.

Words and punctuation settle most (see `headings`). Three kinds of line need more evidence: a
comment (`// Finishers`), a line that starts with a count (`20 LANDS`), and bare words (`Ramp`).
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from genfunc.files.decklists.account import Account, listing
from genfunc.files.decklists.boundary import is_usual
from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.headings import (
    FRAME,
    Heading,
    heading_named,
    heading_of,
    is_group,
    role_of,
    split_heading,
)
from genfunc.files.decklists.lines import SIDE_PREFIX, DeckLine, split_copies
from genfunc.files.decklists.words import meaning
from genfunc.values import shown

_MOST_WORDS = 5
"""A longer comment or bare line is prose."""
_LONGEST_SECTION = 100


class Outline:
    """The headings among some lines, by index. `title` is the index of a title, if there is one."""

    def __init__(self, lines: Sequence[DeckLine], account: Account, *, titled: bool) -> None:
        self.lines, self.account, self.glossary = lines, account, account.glossary
        self.counted = [_counted(line) for line in lines]
        self.first = next((at for at, line in enumerate(lines) if not line.is_gap), 0)
        self.title: int | None = None
        self.headings: dict[int, Heading] = {}
        self.headings = {at: h for at in range(len(lines)) if (h := self._plain(at, titled))}
        self.headings |= self._counted_headings()
        self.headings |= self._comment_headings()
        self.headings |= self._bare_headings()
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
        line = self.lines[at]
        if line.is_gap or SIDE_PREFIX.match(line.text):
            return None
        if self.counted[at]:
            is_zone = not line.text[0].isdigit() and meaning("zones", split_heading(line.card)[0])
            named = meaning("zones", (self.counted[at] or (0, ""))[1]) and line.text[-1].isdigit()
            return heading_of(line.text, self.glossary) if is_zone or named else None
        below = self._next(at)
        counted = self.counted[below] if below else None
        categories = readings(counted[1])[-1].categories if counted else ()
        if categories and line.text == categories[0].partition("{")[0]:
            return Heading("category", line.text)
        heading = heading_of(line.text, self.glossary)
        if heading is None or heading.role in ("zone", "pick"):
            return heading
        if self.glossary.knows_some(line.card):
            return None
        # A type alone on its line, such as `Land`, may be one copy of a card.
        is_bare = (
            heading.role in ("type", "pile") and line.text.casefold() == heading.name.casefold()
        )
        is_plural = below is not None and line.text.casefold().endswith("s")
        return heading if titled or not is_bare or counted or is_plural else None

    def _counted_headings(self) -> dict[int, Heading]:
        """Lines such as `20 LANDS`, over just so many cards.

        The sum may be a coincidence, as in `4 Fox` over `4 Owl`. So it takes a known word, capitals
        or a colon too, or else other such headings in the same style.
        """
        candidates = {at: h for at in self._over_their_sum() if (h := self._as_heading(at))}
        known = {at for at, h in candidates.items() if role_of(self._words(at), self.glossary)}
        marked = {at for at in candidates if self._is_marked(at)}
        plurals = {at for at in known if self._words(at).casefold().endswith("s")}
        sure = {at for at in known if at in marked or candidates[at].role != "type"}
        sure |= {at for at in marked if self.lines[at].text.endswith(":")}
        for several in (plurals, marked):
            if len(several) > 1 or (several is plurals and several and len(self.headings) > 0):
                sure |= several
        styles = {self._style(at) for at in sure if candidates[at].role in ("type", "unknown")}
        found = {
            at: heading
            for at, heading in candidates.items()
            if at in sure or (self._style(at) in styles and self._may_follow_suit(at, sure))
        }
        for at in range(len(self.lines)):
            heading = None if at in found or at in self.headings else self._as_heading(at)
            is_type = heading and role_of(self._words(at), self.glossary) and self._is_card(at + 1)
            if heading and is_type and self._style(at) in styles:
                found[at] = heading  # Its count is wrong, which `placing` points out.
            elif heading and self._is_suspect(at, at in candidates, bool(is_type)):
                self.account.warn(
                    self.lines[at],
                    f"took {shown(self.lines[at].text)} as cards, not as a heading over those "
                    f"below. A heading is written `{heading.name} ({heading.stated})`.",
                )
        return found

    def _may_follow_suit(self, at: int, sure: set[int]) -> bool:
        """A comment in mid-block is a card that was struck out, unless its word is known."""
        return not self.lines[at].is_comment or self._opens_block(at) or is_group(self._words(at))

    def _is_suspect(self, at: int, adds_up: bool, is_known: bool) -> bool:
        """Whether a line that stays a card looks much like a heading."""
        if self.lines[at].is_comment:
            return False
        if self._is_marked(at) and self._is_card(at + 1):
            return is_known or (adds_up and self._opens_block(at))
        is_plural = self._words(at).casefold().endswith("s")
        is_sorting = (is_known and is_plural) or (is_group(self._words(at)) and not is_known)
        return adds_up and is_sorting and self._is_card(at + 2)

    def _leading(self, at: int) -> tuple[int, str] | None:
        """The count that starts a line or a comment, and the words after it."""
        match = re.fullmatch(r"([0-9]{1,9}) (?:cards? )?(\w.*)", self.lines[at].text.strip(FRAME))
        return (int(match[1]), split_heading(match[2])[0]) if match else None

    def _words(self, at: int) -> str:
        return (self._leading(at) or (0, ""))[1]

    def _style(self, at: int) -> tuple[bool, bool, bool]:
        line = self.lines[at]
        return line.is_comment, self._words(at).isupper(), line.text.endswith(":")

    def _is_marked(self, at: int) -> bool:
        """Whether a line has a colon, or has capitals that the card below it lacks."""
        is_comment, is_upper, has_colon = self._style(at)
        below = self._next(at)
        stands_out = is_upper and below is not None and not self._words(below).isupper()
        return has_colon or stands_out or (is_comment and is_group(self._words(at)))

    def _as_heading(self, at: int) -> Heading | None:
        leading = self._leading(at)
        if leading is None or self.glossary.knows_some(leading[1]):
            return None
        return heading_named(leading[1], self.glossary, leading[0])

    def _over_their_sum(self) -> Iterator[int]:
        """The lines that cut a run of counted lines into sections, each of the size it states."""
        for run in self._runs():
            ends: dict[int, int] = {}
            for place in reversed(range(len(run))):
                wanted = (self._leading(run[place]) or (0, ""))[0]
                for end in range(place + 1, min(place + _LONGEST_SECTION, len(run))):
                    counted = self.counted[run[end]]
                    if wanted <= 0 or not counted or role_of(counted[1], self.glossary):
                        break
                    wanted -= counted[0]
                    if wanted == 0 and (end + 1 == len(run) or self._starts(run, end + 1, ends)):
                        ends[place] = end + 1
            place = next((p for p in sorted(ends) if p == 0 or self._starts(run, p, {})), len(run))
            while place in ends:
                yield run[place]
                place = ends[place]

    def _starts(self, run: Sequence[int], place: int, ends: dict[int, int]) -> bool:
        """Whether a section may start at this place in a run."""
        at = run[place]
        return place in ends or self._is_marked(at) or bool(role_of(self._words(at), self.glossary))

    def _runs(self) -> Iterator[list[int]]:
        """The runs of counted lines. A line that stands alone joins the next run."""

        def is_counted(at: int) -> bool:
            return at not in self.headings and bool(self.counted[at] or self._leading(at))

        held: list[int] = []
        for counted, group in groupby(range(len(self.lines)), is_counted):
            run = list(group)
            if counted:
                yield held + run
                held = run if len(run) == 1 and self._starts(run, 0, {}) else []
            elif not all(self.lines[at].is_gap for at in run):
                held = []

    def _comment_headings(self) -> dict[int, Heading]:
        """Short comments over cards, if they open a block or other headings have their marker."""
        markers = {_marker(self.lines[at]) for at in self.headings if self.lines[at].is_comment}
        found = {}
        for at, line in enumerate(self.lines):
            if not line.is_comment or at in self.headings or not self._is_card(self._next(at)):
                continue
            word, count = split_heading(line.text)
            is_short = 0 < len(word.split()) <= _MOST_WORDS and not re.search(r": |://", word)
            is_struck = split_copies(word) is not None or self.glossary.knows(word)
            is_alike = _marker(line) in markers
            opens = self._opens_block(at) and self._is_card(at + 1)
            if is_short and not is_struck and (is_alike or opens or is_group(word)):
                found[at] = heading_named(word, self.glossary, count)
            elif is_alike and opens and word:
                found[at] = Heading("unknown", word)
        return self._without_title(found)

    def _without_title(self, found: dict[int, Heading]) -> dict[int, Heading]:
        """A comment above every card is a title, unless later headings sort the deck as it does."""
        first_card = next((at for at in range(len(self.lines)) if self._is_card(at)), 0)
        sorting = [
            at
            for at, heading in (self.headings | found).items()
            if at > first_card and heading.role in ("type", "unknown") and self.lines[at].is_comment
        ]
        return {
            at: heading
            for at, heading in found.items()
            if at > first_card
            or (at + 1 == first_card and sorting and heading.role != "zone")
            or heading.role not in ("type", "unknown")
        }

    def _bare_headings(self) -> dict[int, Heading]:
        """Words with no count that stand where headings do, and look unlike the list's cards."""
        bare = [
            at
            for at, line in enumerate(self.lines)
            if self._is_card(at) and not self.counted[at] and line.text[0].isalpha()
        ]
        unknown = [at for at in bare if not self.glossary.knows_some(self.lines[at].card)]
        if unknown[:1] == [self.first] and self._is_title(self.first):
            self.title = unknown.pop(0)
            bare.remove(self.title)
        openers = {at for at in unknown if self._opens_block(at) and self._is_over_copies(at)}
        # Where cards often have no count, a missing count is no evidence.
        is_telling = bare == unknown and all(
            self._is_over_copies(at) or self._next(at) is None for at in bare
        )
        has_bare_types = any(
            heading == Heading("type", self.lines[at].text) for at, heading in self.headings.items()
        )
        capitals_tell = sum(self.lines[at].text.isupper() for at in bare) * 2 < len(bare)

        def is_heading(at: int) -> bool:
            text = self.lines[at].text
            is_opener = at in openers and (at != self.first or has_bare_types or len(openers) > 1)
            if is_group(text):
                return is_opener or has_bare_types or (self._opens_block(at) and at != self.first)
            if capitals_tell and text.isupper():
                return self._opens_block(at)
            is_unlike_card = text.endswith("s") or self.glossary.names is not None
            return is_telling and (is_opener or (has_bare_types and is_unlike_card))

        return {
            at: heading_named(self.lines[at].text, self.glossary)
            for at in unknown
            if len(self.lines[at].text.split()) <= _MOST_WORDS
            and self._is_card(self._next(at))
            and is_heading(at)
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
        return (size == self.account.size or is_usual(size)) and not has_types

    def _note_singulars(self) -> None:
        """Say which lone words were read as headings, where no pool could settle it."""
        lines = [
            self.lines[at]
            for at, heading in sorted(self.headings.items())
            if heading == Heading("type", self.lines[at].text)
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


def _marker(line: DeckLine) -> str:
    """The signs that start a comment."""
    return line.text[: len(line.text) - len(line.text.lstrip("/#"))]
