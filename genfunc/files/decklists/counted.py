"""Headings that start with a count, such as `20 LANDS`, which look just like cards.

Such a line may be a heading if the cards below it add up to its count. That can be a coincidence,
as in `4 Fox` over `4 Owl`, so it takes more: its words, its capitals, or other headings like it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from genfunc.files.decklists.account import Account
from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.headings import (
    FRAME,
    Heading,
    heading_named,
    role_of,
    split_heading,
)
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.words import words
from genfunc.values import shown

_LONGEST_SECTION = 100
_SORTING = ("type", "unknown")
_COUNT = re.compile(r"([0-9]{1,9}) (?:cards? )?([^\s\"].*)")


class _CountedLine(NamedTuple):
    """A line that starts with a count, and what would make it a heading."""

    heading: Heading
    is_known: bool
    """Its words are a heading even with no count."""
    is_marked: bool
    """It has a colon, is written unlike the card below it, or is a comment of known words."""

    @property
    def is_plural(self) -> bool:
        return self.heading.name.casefold().endswith("s")

    @property
    def is_large(self) -> bool:
        """Whether its count is more than the copies that most cards may have."""
        return bool(self.heading.stated and self.heading.stated > words()["playset"])

    @property
    def looks_like_one(self) -> bool:
        return self.is_marked or self.heading.role != "unknown"


def counted_headings(
    lines: Sequence[DeckLine], others: Collection[int], account: Account
) -> dict[int, Heading]:
    """Such headings by their index. `others` are the indexes of the headings known so far."""
    claims = {
        at: c for at in range(len(lines)) if at not in others and (c := _claim(lines, at, account))
    }
    runs = list(_runs(lines, others, claims))
    ends = dict(pair for run in runs for pair in _sections(run, lines, claims))
    sure = _sure(ends, runs, claims, bool(others))
    found: dict[int, Heading] = {}
    # The nearest heading, if it is a counted one of a type. Others like it follow suit.
    latest = min((at for at in sure if claims[at].heading.role in _SORTING), default=None)
    for at, line in enumerate(lines):
        claim = claims.get(at)
        if claim is None:
            latest = None if at in others else latest
            continue
        is_alike = latest is not None and lines[latest].is_comment == line.is_comment
        is_over_cards = at + 1 < len(lines) and lines[at + 1].counted is not None
        is_plain = claim.is_known and is_over_cards and (claim.is_marked or claim.is_plural)
        # `placing` points out a plain heading whose count is wrong.
        if at in sure or (is_alike and at in ends) or (is_plain and sure and not line.is_comment):
            found[at] = claim.heading
            latest = at if claim.heading.role in _SORTING else None
        elif line.is_comment and at in ends and (ends[at] > at + 1 or claim.is_large):
            found[at] = claim.heading  # It is no card that was swapped for the next.
        elif not line.is_comment and (
            _is_suspect(claim, at in ends, is_over_cards)
            or (at in ends and claim.is_large and at > runs[0][0] and lines[at - 1].is_gap)
        ):
            account.warn(
                line,
                f"took {shown(line.text)} as cards, not as a heading over those below. "
                f"A heading is written `{claim.heading.name} ({claim.heading.stated})`.",
            )
    return found


def _claim(lines: Sequence[DeckLine], at: int, account: Account) -> _CountedLine | None:
    line, glossary = lines[at], account.glossary
    match = _COUNT.fullmatch(line.text.strip(FRAME))
    if not match or glossary.knows_some(match[2]):
        return None
    word = split_heading(match[2])[0]
    below = next((each for each in lines[at + 1 : at + 3] if not each.is_gap), line)
    name = readings(below.counted[1])[-1].name if below.counted else ""
    heading = heading_named(word, glossary, int(match[1]))
    is_marked = (
        line.text.endswith(":")
        or (
            word.isupper() and sum(map(str.isalpha, word)) > 2 and bool(name) and not name.isupper()
        )
        or (line.is_comment and heading.role != "unknown")
        or (line.text[0].isdigit() and bool(below.counted) and not re.match("[0-9]+ ", below.text))
    )
    return _CountedLine(heading, role_of(word, glossary) is not None, is_marked)


def _runs(
    lines: Sequence[DeckLine], others: Collection[int], claims: dict[int, _CountedLine]
) -> Iterator[list[int]]:
    """The runs of counted lines. What looks like a heading and stands alone joins the next run."""

    def is_counted(at: int) -> bool:
        return at in claims or (at not in others and lines[at].counted is not None)

    held: list[int] = []
    for counted, group in groupby(range(len(lines)), is_counted):
        run = list(group)
        if counted:
            yield held + run
            is_lone = len(run) == 1 and run[0] in claims and claims[run[0]].looks_like_one
            held = run if is_lone else []
        elif not all(lines[at].is_gap for at in run):
            held = []


def _sections(
    run: Sequence[int], lines: Sequence[DeckLine], claims: dict[int, _CountedLine]
) -> Iterator[tuple[int, int]]:
    """The first and last lines of sections that add up, one after another to a run's end."""

    def may_start(place: int) -> bool:
        return run[place] in claims and claims[run[place]].looks_like_one

    ends: dict[int, int] = {}
    for place in reversed(range(len(run))):
        wanted = claims[run[place]].heading.stated if run[place] in claims else None
        for end in range(place + 1, min(place + _LONGEST_SECTION, len(run))):
            counted, claim = lines[run[end]].counted, claims.get(run[end])
            if not wanted or not counted or counted[0] > wanted or (claim and claim.is_known):
                break
            wanted -= counted[0]
            if not wanted and (end + 1 == len(run) or end + 1 in ends or may_start(end + 1)):
                ends[place] = end
    free = 0
    for place in sorted(ends):
        if place == free or (place > free and may_start(place)):
            yield run[place], run[ends[place]]
            free = ends[place] + 1


def _sure(
    ends: dict[int, int],
    runs: Sequence[Sequence[int]],
    claims: dict[int, _CountedLine],
    has_others: bool,
) -> set[int]:
    """Of the lines over their own sum, those with more evidence."""
    starts = {run[0] for run in runs}

    def is_alike(at: int) -> bool:
        """A card may have a heading's name, as in `1 Conspiracy`, so a small count needs more."""
        claim = claims[at]
        if claim.heading.role == "unknown":
            return claim.is_marked and (claim.is_large or ends[at] > at + 1)
        is_placed = claim.heading.role == "zone" or (claim.is_known and at in starts)
        return claim.is_marked or claim.is_large or claim.is_plural or is_placed

    alike = set(filter(is_alike, ends))
    large = {at for at in starts & ends.keys() if claims[at].is_large}
    if (alike and len(alike | large) > 1) or len(large) >= max(2, len(runs) - has_others):
        return alike | large
    has_more = has_others or len(runs) > 1
    return {
        at
        for at in alike
        if claims[at].heading.role not in _SORTING
        or (claims[at].is_marked and claims[at].heading.role == "type")
        or (claims[at].is_known and claims[at].is_plural and has_more)
    }


def _is_suspect(claim: _CountedLine, adds_up: bool, is_over_cards: bool) -> bool:
    """Whether a line that stays a card looks much like a heading."""
    if claim.is_marked:
        return adds_up or (claim.is_known and is_over_cards)
    is_wordy = claim.is_plural or " " in claim.heading.name or claim.heading.role != "type"
    return adds_up and claim.looks_like_one and (is_wordy or claim.is_large)
