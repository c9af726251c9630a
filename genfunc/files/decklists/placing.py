"""Decides where each section's cards are: in which zone, picked or left out, and with what tag.

Every heading ends the section before it. A known one says where its cards are. Any other section
stays in the zone that is open, unless the sizes show otherwise, and either way it draws a warning
unless they confirm it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from genfunc.files.decklists.account import Account, ListedCard, ListSection, listing_lines
from genfunc.files.decklists.boundary import complete_at, is_whole, sideboard_blocks, size_of
from genfunc.files.decklists.headings import Heading
from genfunc.files.decklists.words import words
from genfunc.text import counted
from genfunc.values import shown


@dataclass
class PlacedSection:
    """A section, the home of its cards, and the sections whose headings it stands under."""

    section: ListSection
    home: Heading
    zoned_by: ListSection | None = None
    """The section whose heading opened the zone, such as `Sideboard`."""
    tagged_by: ListSection | None = None
    """The section whose heading gives the tag, such as `Lands`."""

    @property
    def role(self) -> str | None:
        """The role of the section's own heading. A block after a blank line has none."""
        return self.section.heading.role if self.section.heading else None

    @property
    def tag(self) -> Heading | None:
        """The heading that tags its cards."""
        return self.tagged_by.heading if self.tagged_by else None

    @property
    def has_unknown_tag(self) -> bool:
        """Whether it stands under a heading that could as well name a pile."""
        return self.tag is not None and self.tag.role == "unknown"


class Placement:
    """The sections of an account, each with its home."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self.main = Heading("zone", account.glossary.main)
        self.side = Heading("zone", account.glossary.side)
        self.placed: list[PlacedSection] = []
        self.under: Counter[ListSection] = Counter()
        """The copies under each heading, with those of the sections that divide it."""
        self._follow_headings()
        self._find_sideboard()
        self._set_apart_unknown()
        self.main_size = sum(c.copies for c, home, _ in self.cards() if home.name == self.main.name)
        self._doubt_unknown()
        for above, each in pairwise(self.placed):
            self._doubt_continuation(above, each)

    def cards(self) -> Iterator[tuple[ListedCard, Heading, str]]:
        """Each card with its home, and its heading's tag or else an empty text."""
        for each in self.placed:
            for card in each.section.cards:
                yield card, card.home or each.home, each.tag.name if each.tag else ""

    def in_main(self, placed: PlacedSection) -> bool:
        """Whether a section is a part of the main deck."""
        return placed.home.role == "zone" and placed.home.name == self.main.name

    def _is_full(self, section: ListSection | None) -> bool:
        """Whether a heading has just the copies that it announces."""
        return bool(section and section.heading and section.heading.stated == self.under[section])

    def _follow_headings(self) -> None:
        """Place each section by its own heading and those above it."""
        sections = self.account.sections
        tags = [at for at, each in enumerate(sections) if each.heading and each.heading.is_tag]
        for at, section in enumerate(sections):
            is_nested = bool(self.placed) and section.is_nested
            above = self.placed[-1] if is_nested else PlacedSection(section, self.main)
            if section.heading:
                placed = self._headed(section, section.heading, above)
            else:
                placed = self._unheaded(section, above, has_later_tag=bool(tags) and at < tags[-1])
            self.placed.append(placed)
            for heading in filter(None, (placed.zoned_by, placed.tagged_by)):
                self.under[heading] += section.copies

    def _headed(
        self, section: ListSection, heading: Heading, above: PlacedSection
    ) -> PlacedSection:
        """A tag divides the zone that is open, unless that is full or too small to be divided."""
        if heading.role == "category":
            return PlacedSection(section, self.main)
        if not heading.is_tag:
            return PlacedSection(section, heading, zoned_by=section)
        is_main, is_full = self.in_main(above), self._is_full(above.zoned_by)
        if is_main and is_full and heading.role == "unknown":
            return PlacedSection(section, Heading("pile", heading.name.casefold()), section)
        is_plots = above.home.name == self.account.glossary.zone("plots")
        if not is_main and (is_full or is_plots or above.home.role in ("pick", "pile")):
            return PlacedSection(section, self.main, tagged_by=section)
        return PlacedSection(section, above.home, above.zoned_by, section)

    def _unheaded(
        self, section: ListSection, above: PlacedSection, *, has_later_tag: bool
    ) -> PlacedSection:
        """A blank line ends picks, and a tag whose count is met or that is the list's last."""
        if above.home.role == "pick":
            return PlacedSection(section, self.main)
        has_count = above.tag is not None and above.tag.stated
        goes_on = not self._is_full(above.tagged_by) if has_count else has_later_tag
        tagged_by = above.tagged_by if goes_on else None
        return PlacedSection(section, above.home, above.zoned_by, tagged_by)

    def _find_sideboard(self) -> None:
        """If the list names no other zone, look for one in the blocks after its last heading."""
        main = list(filter(self.in_main, self.placed))
        zones = {home.name for _, home, _ in self.cards() if home.role in ("zone", "pile")}
        is_pokemon = "bare set" in self.account.habits
        if not main or zones != {self.main.name} or is_pokemon:
            return
        last = max((at for at, each in enumerate(main) if each.role or each.tag), default=0)
        if self._is_full(main[last].zoned_by):
            return
        headed = [card for each in main[: last + 1] for card in each.section.cards]
        first = replace(main[last].tagged_by or main[last].section, cards=headed)
        later = main[last + 1 :]
        side = set(sideboard_blocks([first, *(each.section for each in later)], self.account))
        for each in later:
            if each.section in side:
                each.home, each.zoned_by = self.side, None

    def _set_apart_unknown(self) -> None:
        """Make zones of the unknown headings that are outside the deck."""
        main = list(filter(self.in_main, self.placed))
        if not (apart := self._outside_the_deck(main)):
            return
        for each in apart:
            assert each.tag
            each.home = Heading("zone", each.tag.name.casefold())
            each.zoned_by, each.tagged_by = each.tagged_by, None
        has_side = any(home.name == self.side.name for _, home, _ in self.cards())
        if apart == main[-1:] and not has_side and apart[0].section.copies <= words()["sideboard"]:
            apart[0].home = self.side
        lines = [each.section.line for each in apart if each.role]
        self.account.warn(
            lines[0],
            f"took the cards under {listing_lines(lines)} as no part of the main deck. "
            "If they are part of it, put `Deck` at the top and remove that heading.",
        )

    def _outside_the_deck(self, main: list[PlacedSection]) -> Sequence[PlacedSection]:
        """The unknown sections that are beside the main deck, above its heading, or after it."""
        start = next((at for at, each in enumerate(main) if each.role == "zone"), None)
        if start is not None and not main[start].section.is_nested:
            return [each for each in main if each.role == "unknown" and each.section.cards]
        above = main[: start or 0]
        if size_of([each.section for each in above]) and all(
            each.has_unknown_tag or (each.tag and each.section.copies == 1) for each in above
        ):
            return above
        end = complete_at([each.section for each in main], self.account)
        if end is None or not main[end].role or any(each.role == "type" for each in main):
            return ()
        return main[end:] if all(each.has_unknown_tag for each in main[end:]) else ()

    def _doubt_unknown(self) -> None:
        """Warn of the unknown headings that stay in the deck, unless a stated size agrees."""
        # A title stands first, and either over all the cards or over another heading.
        has_title = len(self.placed) < 2 or not self.placed[0].section.cards
        lines = [
            each.section.line
            for each in (self.placed[1:] if has_title else self.placed)
            if each.role == "unknown" and self.in_main(each) and not self._is_full(each.zoned_by)
        ]
        size = self.main_size
        if lines and size != self.account.size:
            self.account.warn(
                lines[0],
                f"took the cards under {listing_lines(lines)} as part of the main deck, which then "
                f"has {counted(size, 'card')}. If they are another pile, put its name in square "
                f"brackets. If not, start the list with `Deck ({size})`.",
            )

    def _doubt_continuation(self, above: PlacedSection, each: PlacedSection) -> None:
        """Point out a section that was left under a heading which is not its own."""
        account, line, zone = self.account, each.section.line, each.zoned_by
        is_block = each.role is None
        if is_block and (self._is_full(each.tagged_by) or all(c.home for c in each.section.cards)):
            return
        if self.in_main(each):
            if is_block and (tag := above.tagged_by):
                extent = "more" if each.tag else "in the deck, but no part"
                account.warn(
                    line,
                    f"took the cards after the blank line as {extent} of "
                    f"{shown(tag.line.text)}. To be sure, give them a heading.",
                )
        elif zone and zone is not each.section and not self._is_full(zone):
            is_doubtful = not is_whole(self.main_size, account)
            if is_doubtful or zone.cards:
                message = f"took {shown(line.text)} as part of {shown(zone.line.text)}."
                say = account.warn if is_doubtful else account.note
                say(line, f"{message} If it is not, put `Deck` above it.")
