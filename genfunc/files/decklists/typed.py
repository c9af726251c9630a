"""Reads lines of `4 Name` under headings: typed, or from Arena, MTGO, Moxfield and the like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from genfunc.errors import note, warn
from genfunc.files.decklists.builder import DecklistBuilder, listing
from genfunc.files.decklists.headings import Heading, heading_at, home_of, role_of, sideboard_block
from genfunc.files.decklists.lines import (
    SIDE_PREFIX,
    TOTAL,
    CardReading,
    DeckLine,
    has_small_sets,
    has_unbracketed_sets,
    readings,
    split_copies,
    trailing_copies,
)
from genfunc.files.decklists.words import letters_only, meaning, words
from genfunc.values import shown

_PICK = re.compile(r'(pick )?("(?:[^"\\]|\\.)+"|[^=]+?) ?= ?(.+)', re.IGNORECASE)
_SHAPE = "Write the copies and then the name, as in `4 Ember Fox`, or start a comment with `#`."


@dataclass
class _ListSection:
    """A heading, and how much has stood under it."""

    heading: Heading
    line: DeckLine
    lines: int = 0
    copies: int = 0


class TypedList:
    """Reads the lines in order, keeping track of the headings above."""

    def __init__(
        self, lines: Sequence[DeckLine], builder: DecklistBuilder, *, titled: bool = False
    ) -> None:
        self.lines, self.builder, self.titled = lines, builder, titled
        self.main = Heading("zone", builder.zone("main"))
        self.home = self.main  # Where the next card goes.
        self.sections: list[_ListSection] = []
        self.open: list[_ListSection] = []  # Those that the next card stands under.
        self.bare: list[DeckLine] = []  # Unknown cards that state no copies.
        self.has_counts = False
        self.totals: list[tuple[DeckLine, int]] = []
        self.unbracketed = has_unbracketed_sets(lines)
        self.small_sets = has_small_sets(lines)
        self.headings = [heading_at(lines, at, builder, titled=titled) for at in range(len(lines))]
        plain = not (titled or self.unbracketed)
        self.sideboard = sideboard_block(lines, self.headings, builder) if plain else range(0)

    def read(self) -> None:
        """Hand every card and pick to the builder."""
        about = False
        for line, heading in zip(self.lines, self.headings, strict=True):
            if not line.text:
                about = False
                if self.home.role == "pick" and self.open[0].lines:
                    self.home, self.open = self.main, []
            elif line.text.casefold() == "about" and not self.builder.knows(line.text):
                about = True
            elif heading:
                about = False
                self._start(heading, line)
            elif line.is_comment:
                continue
            elif about:
                if not line.text.casefold().startswith("name"):
                    self._refuse(line, "Under `About` there is only the deck's `Name`.")
            elif not self._fact(line):
                self._card(line)
        self._check_numbers()
        self._note_guesses()

    def _start(self, heading: Heading, line: DeckLine) -> None:
        section = _ListSection(heading, line)
        if heading.role == "category":
            self.home, self.open = self.main, []
        elif heading.role != "type":
            earlier = [s for s in self.sections if s.heading.role == "zone" and s.lines]
            if heading.name == self.main.name and any(s.line.text == line.text for s in earlier):
                self._refuse(line, "A second deck starts here. Keep one deck in a file.")
            self.home, self.open = heading, [section]
        elif self._home_has_ended():
            self.home, self.open = self.main, [section]
        else:
            outer = [each for each in self.open if each.heading.role != "type"]
            outside_main = self.home.name != self.main.name
            if outside_main and len(self.open) == 1 and outer and outer[0].lines:
                note(
                    f"{self.builder.place(line.number)}: took {shown(line.text)} as part of "
                    f"{shown(outer[0].line.text)}. If it is not, put `Deck` above it."
                )
            self.open = [*outer, section]
        self.sections.append(section)

    def _home_has_ended(self) -> bool:
        """Whether a type's heading leads back to the main deck."""
        if self.home.role == "pick" or meaning("zones", self.home.name) == "plots":
            return True
        outer = self.open[0] if self.open and self.home.name != self.main.name else None
        return outer is not None and outer.heading.stated == outer.copies

    def _fact(self, line: DeckLine) -> bool:
        """Read a total, a description or a pick, if the line is one."""
        text, builder = line.text, self.builder
        if builder.knows(text):
            return False
        if total := TOTAL.fullmatch(text):
            self.totals.append((line, int(total[1] or total[2])))
            return True
        if (split_copies(text) and text[0].isdigit()) or SIDE_PREFIX.match(text):
            return False
        if (pick := _PICK.fullmatch(text)) and (
            pick[1] or builder.declared(pick[2], builder.choices)
        ):
            quoted = pick[2].startswith('"')
            choice = readings(pick[2])[0].name if quoted else pick[2]
            builder.pick(choice, readings(pick[3]), line.number)
            return True
        label, _, value = (part.strip() for part in text.partition(":"))
        heading = role_of(label, builder) if value else None
        usual = heading.name if heading and heading.role == "pick" else meaning("labels", label)
        if value and usual:
            counted = split_copies(value)
            name = counted[1] if counted and counted[0] == 1 else value
            builder.pick(usual, readings(name), line.number)
            return True
        if value and heading and heading.role == "zone" and split_copies(value):
            self._refuse(line, "Put the heading on a line of its own.")
        return bool(value) and letters_only(label) in words()["facts"]

    def _refuse(self, line: DeckLine, fix: str) -> None:
        self.builder.fail(line.number, f"cannot read {shown(line.text)}. {fix}")

    def _card(self, line: DeckLine) -> None:
        text, home = line.card, self.home
        if side := SIDE_PREFIX.match(text):
            text, home = text[side.end() :], Heading("zone", self.builder.zone("side"))
        elif line.number in self.sideboard:
            home = Heading("zone", self.builder.zone("side"))
        counted = split_copies(text)
        if counted and self.builder.names and not self._is_known(counted[1]):
            # The number may be part of the name: `7 Colored Fish`, `7 Colored Fish x2`.
            last = trailing_copies(text)
            counted = last if last and self._is_known(last[1]) else counted
            counted = None if self.builder.knows(text) else counted
        copies, rest = counted or (1, text)
        options = readings(
            rest, packs=self.titled, small_sets=self.small_sets, unbracketed=self.unbracketed
        )
        problem = _why_not_a_card(rest, options, counted is not None, home)
        if problem and not self._is_known(rest):
            self._refuse(line, problem)
            return
        self.has_counts |= counted is not None
        if not counted and home.role == "zone" and not self._is_known(rest):
            self.bare.append(line)
        for section in self.open:
            section.lines += 1
            section.copies += copies
        self._place(line, options, copies, home)

    def _is_known(self, text: str) -> bool:
        return bool(self.builder.names) and any(self.builder.knows(r.name) for r in readings(text))

    def _place(
        self, line: DeckLine, options: list[CardReading], copies: int, home: Heading
    ) -> None:
        """Put a card where its own marks, or else the headings above it, say."""
        builder = self.builder
        if not builder.knows(options[0].name):
            home = home_of(options[-1].categories, builder) or home
        if home.role == "pick":
            if copies != 1 or (self.home.role == "pick" and self.open[0].lines > 2):
                self._refuse(line, f"If it is not the {home.name}, put `Deck` above it.")
            builder.pick(home.name, options, line.number)
        elif home.role == "outside":
            builder.leave_out([option for option in options if option.likely][-1].name)
        elif copies:
            reading = builder.resolve(options, line.number)
            categories = (category.partition("{")[0].strip() for category in reading.categories)
            types = (each.heading.name for each in self.open if each.heading.role == "type")
            tags = filter(None, (*reading.tags, *categories, *types))
            builder.add(home.name, reading.name, copies, line.number, tags)

    def _check_numbers(self) -> None:
        """Hold the list to the numbers that it states."""
        builder = self.builder
        for section in self.sections:
            heading, line = section.heading, section.line
            wrong = heading.stated not in (None, section.lines, section.copies)
            if not heading.known and (wrong or (not section.lines and heading.stated)):
                self._refuse(line, f"It is not a heading over that many cards. {_SHAPE}")
            elif wrong:
                self._mismatch(line, section.copies, "under it")
        for line, total in self.totals:
            if total not in (builder.copies(), builder.copies(self.main.name)):
                self._mismatch(line, builder.copies(self.main.name), "in the deck")

    def _note_guesses(self) -> None:
        """Say how lone words were read, where no pool could settle it."""
        builder = self.builder
        singular = [
            section.line
            for section in self.sections
            if section.heading == Heading("type", section.line.text)
            and not section.line.text.casefold().endswith("s")
        ]
        if singular and not (builder.names or self.titled or self.unbracketed):
            note(
                f"{builder.place(singular[0].number)}: took {listing([t for _, t in singular])} as "
                "a heading. For one copy of a card, put `1` before it."
            )
        if self.bare and self.has_counts and not builder.names:
            names = listing([line.text for line in self.bare])
            warn(
                f"{builder.place(self.bare[0].number)}: took {names} as "
                "one copy of a card. Start a title or a comment with `#`; end a heading with `:`."
            )

    def _mismatch(self, line: DeckLine, copies: int, where: str) -> None:
        place = self.builder.place(line.number)
        warn(f"{place} says {shown(line.text)}, but the cards {where} add up to {copies:,}.")


def _why_not_a_card(
    text: str, options: Sequence[CardReading], counted: bool, home: Heading
) -> str | None:
    """Why text is no card's name, unless a pool says that it is."""
    if text.startswith('"') and options[0].name != text:
        return None
    name = [option for option in options if option.likely][-1].name
    if not (any(map(str.isalnum, name)) or "___" in name) or name.startswith("#"):
        return _SHAPE
    if re.search(r"[,;] [0-9]+[x×]? \w", name):
        return "Put each card on a line of its own, or put a name like this in double quotes."
    if counted and trailing_copies(name):
        return "It gives copies twice. Put the copies first, and the name in double quotes."
    if counted or home.role == "pick":
        return None
    if re.match(r"[-+−.]? ?\d|[{<]|\w+://|www\.|[\w.]+ ?=", name) or re.search(r"[,;]\d+$", name):
        return _SHAPE
    if re.search(r" [x×] ?[-−]?\d[\d.,]*$", name):
        return "Copies are a whole number from 0 up, of at most 18 digits."
    return None
