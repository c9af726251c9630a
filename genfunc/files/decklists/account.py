"""The account of a list's lines, which every reader fills in.

Each line ends up as a card, a heading, a pick, a total, a line that is ignored, or an error. A
reader says only which it is. `placing` then decides where the cards are; `builder` adds them up.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from genfunc.errors import GenfuncError, InputError, note, raise_together, warn
from genfunc.files.decklists.decorations import Readings
from genfunc.files.decklists.glossary import Glossary
from genfunc.files.decklists.headings import Heading
from genfunc.files.decklists.lines import DeckLine
from genfunc.model import Format
from genfunc.text import first_few
from genfunc.values import MAX_ERRORS, shown

NO_LINE = DeckLine(0, "")
"""For what has no line of its own, such as a card of an inline list."""


class ListedCard(NamedTuple):
    """Some copies of a card. `home` is where the line itself sends them, as `SB:` does."""

    line: DeckLine
    copies: int
    readings: Readings
    home: Heading | None = None


@dataclass(eq=False)
class ListSection:
    """The cards from one heading or blank line to the next."""

    heading: Heading | None
    line: DeckLine
    """The heading, or else the first card."""
    cards: list[ListedCard] = field(default_factory=list)
    is_nested: bool = True
    """Whether it may be a part of the zone above it, as in a typed list."""

    @property
    def copies(self) -> int:
        """How many copies stand in it."""
        return sum(card.copies for card in self.cards)


class Account:
    """What has been found in one list. `size` is the size of the game's deck, if that is known."""

    def __init__(self, origin: str, format: Format | None, size: int | None = None) -> None:
        self.origin, self.size = origin, size
        self.glossary = Glossary(format)
        self.sections: list[ListSection] = []
        self.picks: list[tuple[str, ListedCard]] = []
        self.totals: list[tuple[DeckLine, int]] = []
        self.ignored: list[DeckLine] = []
        self.doubts: list[tuple[DeckLine, str]] = []
        self.habits: set[str] = set()
        """The doubtful printings that this list's cards are known to have."""
        self._errors: list[GenfuncError] = []
        self._after_gap = True

    def heading(self, heading: Heading, line: DeckLine, *, is_nested: bool = True) -> None:
        """Start a section."""
        self.sections.append(ListSection(heading, line, is_nested=is_nested))
        self._after_gap = False

    def gap(self) -> None:
        """End the section, unless it has no cards yet."""
        self._after_gap = not self.sections or bool(self.sections[-1].cards)

    def card(
        self, line: DeckLine, copies: int, readings: Readings, home: Heading | None = None
    ) -> None:
        """Add copies to the section."""
        if self._after_gap:
            self.sections.append(ListSection(None, line))
            self._after_gap = False
        self.sections[-1].cards.append(ListedCard(line, copies, readings, home))

    def pick(self, choice: str, line: DeckLine, readings: Readings) -> None:
        """Record a pick. `choice` is the format's own name, or a usual one such as `commander`."""
        self.picks.append((choice, ListedCard(line, 1, readings)))

    def place(self, line: DeckLine) -> str:
        """Where a message points."""
        return f"{self.origin}, line {line.number}" if line.number else self.origin

    def note(self, line: DeckLine, message: str) -> None:
        """Say what was assumed of a line, on good evidence."""
        note(f"{self.place(line)}: {message}")

    def warn(self, line: DeckLine, message: str) -> None:
        """Say how a doubtful line was read."""
        warn(f"{self.place(line)}: {message}")

    def doubt(self, line: DeckLine, message: str) -> None:
        """Warn only if the main deck turns out to have an unusual size."""
        self.doubts.append((line, message))

    def fail(self, line: DeckLine, message: str) -> None:
        """Record an error, to be raised with the others."""
        self._errors.append(InputError(f"{self.place(line)}: {message}"))
        if len(self._errors) >= MAX_ERRORS:
            self.raise_errors()

    def refuse(self, line: DeckLine, fix: str) -> None:
        """Record that a line cannot be read."""
        self.fail(line, f"cannot read {shown(line.text)}. {fix}")

    def raise_errors(self) -> None:
        """Raise the errors so far, if there are any."""
        raise_together(self._errors)


def listing(names: Sequence[str]) -> str:
    """The first few names for a message, and how many more there are."""
    return first_few(list(map(shown, names)), 4)


def listing_lines(lines: Sequence[DeckLine]) -> str:
    """The first few lines, for a message that starts with the place of the first."""
    later = [
        shown(text) if number == lines[0].number else f"{shown(text)} (line {number})"
        for number, text, *_ in lines[1:]
    ]
    return first_few([shown(lines[0].text), *later], 8)
