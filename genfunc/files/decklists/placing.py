"""Decides where each section's cards are: in which zone, picked or left out, and with what tag.

Every heading ends the section before it. A known one says where its cards are. Any other section
stays in the zone that is open, unless the counts show otherwise, and either way it draws a warning
unless they confirm it. Last, the list is held to the numbers that it states.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from genfunc.files.decklists.account import Account, ListedCard, ListSection, listing_lines
from genfunc.files.decklists.boundary import complete_at, is_usual, sideboard_blocks, size_of
from genfunc.files.decklists.headings import Heading
from genfunc.files.decklists.words import meaning, words
from genfunc.text import counted
from genfunc.values import shown

_MOST_PICKS = 3


@dataclass
class PlacedSection:
    """A section, the home of its cards, and the sections whose headings it stands under."""

    section: ListSection
    home: Heading
    outer: ListSection | None = None
    """The heading that opened the zone."""
    inner: ListSection | None = None
    """The heading of a type, which is a tag."""

    @property
    def role(self) -> str | None:
        """The role of the section's own heading."""
        return self.section.heading.role if self.section.heading else None


class Placement:
    """The sections of an account, each with its home."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self.main = Heading("zone", account.glossary.main)
        self.side = Heading("zone", account.glossary.side)
        self.placed: list[PlacedSection] = []
        self._under: Counter[int] = Counter()  # The copies so far, by the `id` of a heading.
        typed = [at for at, each in enumerate(account.sections) if _is_typed(each)]
        for at, section in enumerate(account.sections):
            self._append(self._following(section, is_last_type=not typed or at > typed[-1]))
        self._divide_blocks()
        self._settle_unknown()
        self._doubt_continuations()
        self._check_repeats()
        self._check_counts()

    def cards(self) -> Iterator[tuple[ListedCard, Heading, str]]:
        """Each card with its home, and its heading's tag or else an empty text."""
        for each in self.placed:
            tag = each.inner.heading.name if each.inner and each.inner.heading else ""
            for card in each.section.cards:
                yield card, card.home or each.home, tag

    def _append(self, placed: PlacedSection) -> None:
        self.placed.append(placed)
        for above in filter(None, (placed.outer, placed.inner)):
            self._under[id(above)] += placed.section.copies

    def _is_full(self, above: ListSection | None) -> bool:
        return bool(above and above.heading and above.heading.stated == self._under[id(above)])

    def _in_main(self, placed: PlacedSection) -> bool:
        return placed.home.role == "zone" and placed.home.name == self.main.name

    def _main_sections(self) -> list[PlacedSection]:
        return [each for each in self.placed if self._in_main(each)]

    def _main_size(self) -> int:
        return sum(card.copies for card, home, _ in self.cards() if home.name == self.main.name)

    def _following(self, section: ListSection, *, is_last_type: bool) -> PlacedSection:
        """Place a section by its own heading and those above it.

        A blank line ends a type whose count is met, or that has no count and is the list's last.
        """
        heading = section.heading
        if heading and heading.role == "category":
            return PlacedSection(section, self.main)
        if heading and heading.role not in ("type", "unknown"):
            return PlacedSection(section, heading, outer=section)
        is_nested = self.placed and section.is_nested
        last = self.placed[-1] if is_nested else PlacedSection(section, self.main)
        if heading is None:
            if last.home.role == "pick":
                return PlacedSection(section, self.main)
            has_count = last.inner and last.inner.heading and last.inner.heading.stated
            has_ended = self._is_full(last.inner) if has_count else is_last_type
            inner = None if has_ended else last.inner
            return PlacedSection(section, last.home, last.outer, inner)
        if heading.role == "unknown" and self._in_main(last) and self._is_full(last.outer):
            return PlacedSection(section, Heading("pile", heading.name.casefold()), outer=section)
        # Picks and small piles are not divided by type.
        is_undivided = last.home.role in ("pick", "pile") or last.home.name == self._plots
        if is_undivided or (self._is_full(last.outer) and not self._in_main(last)):
            return PlacedSection(section, self.main, inner=section)
        return PlacedSection(section, last.home, last.outer, section)

    @property
    def _plots(self) -> str:
        return self.account.glossary.zone("plots")

    def _divide_blocks(self) -> None:
        """Look for a sideboard in the blocks after the main deck's last heading."""
        main = self._main_sections()
        homes = {home.name for _, home, _ in self.cards() if home.role in ("zone", "pile")}
        if homes != {self.main.name} or "bare set" in self.account.habits:
            return
        last = max((at for at, each in enumerate(main) if each.role or each.inner), default=0)
        above = [card for each in main[: last + 1] for card in each.section.cards]
        if not main or self._is_full(main[last].outer):
            return
        first = replace(main[last].inner or main[last].section, cards=above)
        blocks = [first, *(each.section for each in main[last + 1 :])]
        for each in main[len(main) - len(sideboard_blocks(blocks, self.account)) :]:
            each.home, each.outer = self.side, None

    def _settle_unknown(self) -> None:
        """Set apart the unknown headings that the counts leave out, and doubt the others."""
        main = self._main_sections()
        unknown = [each for each in main if each.role == "unknown"]
        apart = self._outside_the_deck(main)
        for each in apart:
            assert each.inner and each.inner.heading
            each.home = Heading("zone", each.inner.heading.name.casefold())
            each.outer, each.inner = each.inner, None
        if apart:
            lines = [each.section.line for each in apart if each.role]
            self.account.warn(
                lines[0],
                f"took the cards under {listing_lines(lines)} as no part of the main deck. "
                "If they are part of it, put `Deck` at the top and remove that heading.",
            )
        if len(apart) == 1 and apart[0] is main[-1] and self._could_be_sideboard(apart[0]):
            apart[0].home = self.side
        kept = [
            each.section.line
            for each in unknown
            if self._in_main(each) and not self._is_title(each) and not self._is_full(each.outer)
        ]
        if kept and self._main_size() != self.account.size:
            self.account.warn(
                kept[0],
                f"took the cards under {listing_lines(kept)} as part of the main deck, which then "
                f"has {counted(self._main_size(), 'card')}. If they are another pile, put its name "
                f"in square brackets. If not, start the list with `Deck ({self._main_size()})`.",
            )

    def _outside_the_deck(self, main: Sequence[PlacedSection]) -> Sequence[PlacedSection]:
        """Unknown sections beside the main deck's own heading, or after a deck that is whole."""
        if any(each.role == "zone" and not each.section.is_nested for each in main):
            return [each for each in main if each.role == "unknown" and each.section.cards]
        start = next((at for at, each in enumerate(main) if each.role == "zone"), 0)
        above = main[:start]
        is_odd = all(_is_unknown(e) or (e.inner and e.section.copies == 1) for e in above)
        if is_odd and size_of([each.section for each in above]):
            return above
        end = complete_at([each.section for each in main], self.account)
        if end is None or any(each.role == "type" for each in main) or not main[end].role:
            return ()
        return main[end:] if all(map(_is_unknown, main[end:])) else ()

    def _could_be_sideboard(self, placed: PlacedSection) -> bool:
        has_one = any(home.name == self.side.name for _, home, _ in self.cards())
        return not has_one and placed.section.copies <= words()["sideboard"]

    def _is_title(self, placed: PlacedSection) -> bool:
        """Whether a heading stands first, and either over another heading or over all the cards."""
        is_alone = len(self.placed) == 1 or not placed.section.cards
        return placed is self.placed[0] and is_alone

    def _doubt_continuations(self) -> None:
        """Point out the sections that were left under a heading which is not their own."""
        size = self._main_size()
        is_whole = size == self.account.size or is_usual(size)
        for above, each in pairwise(self.placed):
            line, outer, is_block = each.section.line, each.outer, each.role is None
            if is_block and (
                all(card.home for card in each.section.cards) or self._is_full(each.inner)
            ):
                continue
            if is_block and above.inner and self._in_main(each):
                if not (self._is_full(above.inner) and size == self.account.size):
                    extent = "more" if each.inner else "in the deck, but no part"
                    self.account.warn(
                        line,
                        f"took the cards after the blank line as {extent} of "
                        f"{shown(above.inner.line.text)}. To be sure, give them a heading.",
                    )
            elif outer and outer is not each.section and not self._is_full(outer):
                if self._in_main(each) or (is_whole and not outer.cards):
                    continue
                say = self.account.note if is_whole else self.account.warn
                say(
                    line,
                    f"took {shown(line.text)} as part of {shown(outer.line.text)}. "
                    "If it is not, put `Deck` above it.",
                )

    def _check_repeats(self) -> None:
        """A heading that comes twice may start another deck."""
        seen = set()
        for each in self.placed:
            line = each.section.line
            if each.role in (None, "category") or not line.text:
                continue
            if (each.home.name, line.text) not in seen:
                if self._under[id(each.section)]:
                    seen.add((each.home.name, line.text))
            elif each.role == "zone" and self._in_main(each):
                self.account.refuse(line, "A second deck starts here. Keep one deck in a file.")
            else:
                self.account.warn(line, f"{shown(line.text)} comes twice. Keep one deck in a file.")

    def _check_counts(self) -> None:
        """Hold the list to the numbers that it states."""
        for at, each in enumerate(self.placed):
            heading, line = each.section.heading, each.section.line
            if heading and heading.role == "pick":
                self._check_picks(each.section, heading.name)
            if not heading or heading.stated is None or heading.stated in self._sizes_under(at):
                continue
            if heading.role == "unknown":
                self.account.refuse(
                    line,
                    "It is not a heading over that many cards. A card is written as `4 Ember Fox`, "
                    "and a comment starts with `#`.",
                )
            else:
                self._mismatch(each.section, self._under[id(each.section)])
        sizes: Counter[str] = Counter()
        for card, home, _ in self.cards():
            sizes[home.name if home.role in ("zone", "pile") else home.role] += card.copies
        picked = sizes["pick"] + len(self.account.picks)
        in_zones = sizes.total() - sizes["pick"] - sizes["outside"]
        size = sizes[self.main.name]
        for line, total in self.account.totals:
            if total not in (*sizes.values(), in_zones, in_zones + picked, size + picked):
                self.account.warn(
                    line, f"it says {shown(line.text)}, but the deck's cards add up to {size:,}."
                )

    def _sizes_under(self, at: int) -> Iterator[int]:
        """What a heading's number may count: copies, lines, or the sections that divide it."""
        section = self.placed[at].section
        yield self._under[id(section)]
        later = self.placed[at:]
        yield sum(len(e.section.cards) for e in later if e.outer is section or e.inner is section)
        if not section.cards and self.placed[at].inner is section:
            yield from accumulate(each.section.copies for each in later)
        if meaning("zones", self.placed[at].home.name) == "main":  # It may count the commander.
            picked = sum(card.copies for card, home, _ in self.cards() if home.role == "pick")
            yield self._under[id(section)] + picked

    def _check_picks(self, section: ListSection, choice: str) -> None:
        """A deck that follows `Commander` with no heading of its own must not be all picks."""
        is_declared = choice in self.account.glossary.choices
        most = len(section.cards) if is_declared and len(self.placed) > 1 else _MOST_PICKS
        for at, card in enumerate(section.cards):
            if not card.home and (card.copies != 1 or at >= most):
                self.account.refuse(card.line, f"If it is not the {choice}, put `Deck` above it.")

    def _mismatch(self, section: ListSection, copies: int) -> None:
        self.account.warn(
            section.line,
            f"it says {shown(section.line.text)}, but the cards under it add up to {copies:,}.",
        )


def _is_typed(section: ListSection) -> bool:
    """Whether a section's heading gives a tag."""
    return section.heading is not None and section.heading.role in ("type", "unknown")


def _is_unknown(placed: PlacedSection) -> bool:
    """Whether a section stands under an unknown heading."""
    return bool(placed.inner and placed.inner.heading and placed.inner.heading.role == "unknown")
