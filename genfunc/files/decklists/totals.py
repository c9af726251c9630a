"""Holds a list to the numbers that it states, and to the size that its deck should have."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from genfunc.files.decklists.account import Account, ListSection
from genfunc.files.decklists.boundary import is_whole
from genfunc.files.decklists.placing import Placement
from genfunc.files.decklists.words import words
from genfunc.values import shown

_MOST_PICKS = 3


def check_totals(placement: Placement) -> None:
    """Record an error or a warning for each number that does not fit."""
    account = placement.account
    _check_repeats(placement)
    for at, each in enumerate(placement.placed):
        heading = each.section.heading
        if heading and heading.role == "pick":
            _check_picks(each.section, heading.name, account)
        if heading and heading.stated is not None and heading.stated not in _sizes(placement, at):
            _report_count(each.section, placement)
    _check_stated_totals(placement)
    _check_for_unmarked_leader(placement)
    if account.doubts and not is_whole(placement.main_size, account):
        for line, message in account.doubts:
            account.warn(line, message)


def _check_repeats(placement: Placement) -> None:
    """A heading that comes twice may start another deck."""
    account, seen = placement.account, set()
    for each in placement.placed:
        line = each.section.line
        if each.role in (None, "category") or not line.text:
            continue
        if (each.home.name, line.text) not in seen:
            if placement.under[each.section]:
                seen.add((each.home.name, line.text))
        elif each.role == "zone" and placement.in_main(each):
            account.refuse(line, "A second deck starts here. Keep one deck in a file.")
        else:
            account.warn(line, f"{shown(line.text)} comes twice. Keep one deck in a file.")


def _check_picks(section: ListSection, choice: str, account: Account) -> None:
    """A deck that follows `Commander` with no heading of its own must not be all picks."""
    is_delimited = choice in account.glossary.choices and len(account.sections) > 1
    lines = Counter(card.readings[0].name for card in section.cards)
    for at, card in enumerate(section.cards):
        is_single = card.copies == lines[card.readings[0].name] == 1
        if not card.home and (not is_single or (at >= _MOST_PICKS and not is_delimited)):
            account.refuse(card.line, f"If it is not the {choice}, put `Deck` above it.")
            return


def _sizes(placement: Placement, at: int) -> Iterator[int]:
    """What a heading's number may count: copies, lines, or the sections that divide it."""
    placed, later = placement.placed[at], placement.placed[at:]
    section = placed.section
    yield placement.under[section]
    yield sum(len(e.section.cards) for e in later if section in (e.zoned_by, e.tagged_by))
    if not section.cards and placed.tagged_by is section:
        yield from accumulate(each.section.copies for each in later)
    if placement.in_main(placed):  # It may count the commander.
        picked = sum(card.copies for card, home, _ in placement.cards() if home.role == "pick")
        yield placement.under[section] + picked


def _report_count(section: ListSection, placement: Placement) -> None:
    line, copies = section.line, placement.under[section]
    if section.heading and section.heading.role == "unknown":
        placement.account.refuse(
            line,
            "It is not a heading over that many cards. A card is written as `4 Ember Fox`, "
            "and a comment starts with `#`.",
        )
    else:
        placement.account.warn(
            line, f"it says {shown(line.text)}, but the cards under it add up to {copies:,}."
        )


def _check_stated_totals(placement: Placement) -> None:
    """A line such as `Total: 60` may count one zone or all, with or without the picks."""
    account, size = placement.account, placement.main_size
    sizes: Counter[str] = Counter()
    for card, home, _ in placement.cards():
        sizes[home.name if home.role in ("zone", "pile") else home.role] += card.copies
    picked = sizes["pick"] + len(account.picks)
    in_zones = sizes.total() - sizes["pick"] - sizes["outside"]
    for line, total in account.totals:
        if total not in (*sizes.values(), in_zones, in_zones + picked, size + picked):
            account.warn(
                line, f"it says {shown(line.text)}, but the deck's cards add up to {size:,}."
            )


def _check_for_unmarked_leader(placement: Placement) -> None:
    """Warn of a deck that seems to hold its commander, unless its size is stated or judged."""
    account, size = placement.account, placement.main_size
    format, cards = account.glossary.format, list(placement.cards())
    has_pick = account.picks or any(home.role == "pick" for _, home, _ in cards)
    stated = [each.heading.stated for each in account.sections if each.heading]
    if has_pick or size in (account.size, *stated) or (format and format.rules):
        return
    main = [card for card, home, _ in cards if home.name == placement.main.name]
    singles = [card for card in main if card.copies == 1 and card.line.number]
    if not singles:
        return
    is_singleton = size in words()["with_commander"] and 4 * len(singles) >= 3 * len(main)
    if is_singleton or (size in words()["with_leader"] and singles[0] is main[0]):
        account.warn(
            singles[0].line,
            f"took all {size} cards as the main deck. If one is a commander or leader, as "
            f"{shown(singles[0].line.text)} may be, move it under `Commander`. "
            f"If none is, start the list with `Deck ({size})`.",
        )
