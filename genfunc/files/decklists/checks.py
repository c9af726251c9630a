"""Checks a list once its cards are placed: against the numbers that it states, and for lines that
were read as cards of the main deck but may mean something else."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from genfunc.files.decklists.account import Account, ListedCard, ListSection, listing_lines
from genfunc.files.decklists.boundary import LIMITED, is_whole
from genfunc.files.decklists.decorations import likeliest
from genfunc.files.decklists.headings import role_of
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.placing import Placement
from genfunc.files.decklists.words import line_shape, words
from genfunc.values import shown

_MOST_PICKS = 3


def check_list(placement: Placement) -> None:
    """Record an error or a warning for each number or line that does not fit."""
    account = placement.account
    _check_repeats(placement)
    for at, each in enumerate(placement.placed):
        heading = each.section.heading
        if heading and heading.role == "pick":
            _check_picks(each.section, heading.name, account)
        if heading and heading.stated is not None and heading.stated not in _sizes(placement, at):
            _report_count(each.section, placement)
    _check_stated_totals(placement)
    _check_main_deck(placement)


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
    account, line, copies = placement.account, section.line, placement.under[section]
    if section.heading and section.heading.role == "unknown":
        shape = "A card is written as `4 Ember Fox`, and a comment starts with `#`."
        account.refuse(line, f"It is not a heading over that many cards. {shape}")
    else:
        found = f"the cards under it add up to {copies:,}"
        account.warn(line, f"it says {shown(line.text)}, but {found}.")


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


def _check_main_deck(placement: Placement) -> None:
    """Look at each card, and then at the size, unless the list or the game confirms it."""
    account, size = placement.account, placement.main_size
    main = [card for card, home, _ in placement.cards() if home.name == placement.main.name]
    suspects: dict[str, list[DeckLine]] = defaultdict(list)
    for card in main:
        if reason := _reason_to_doubt(card, account):
            suspects[reason].append(card.line)
    for reason, lines in suspects.items():
        account.warn(lines[0], f"took {listing_lines(lines)} {reason}")
    if size in (account.size, *(each.heading.stated for each in account.sections if each.heading)):
        return
    if not is_whole(size, account):
        for line, message in account.doubts:
            account.warn(line, message)
    format = account.glossary.format
    is_judged = format and format.rules
    if main and not is_judged and (surplus := _surplus(main, placement)):
        account.warn(
            surplus[0].line,
            f"took all {size:,} cards as the main deck. If {shown(surplus[0].line.text)} "
            f"{surplus[1]}. If the deck is right, start the list with `Deck ({size})`.",
        )


def _reason_to_doubt(card: ListedCard, account: Account) -> str | None:
    """The end of a warning about a line that seems to hold more than one card's name."""
    reading, line = likeliest(card.readings, account.habits), card.line
    name, glossary = reading.name, account.glossary
    if f'"{name}"' in line.text or glossary.knows(card.readings[0].name):
        return None
    ending = re.search(r"(?:[(\[#]| - | in )([\w ]+)[)\]]?$", line.text[-60:])
    for label in (*reading.categories[:1], *(ending.groups() if ending else ())):
        heading = role_of(label, glossary)
        if heading and heading.role in ("zone", "pick") and heading.name != glossary.main:
            return f"as in the main deck. If not, move it under a heading `{label}`."
    if any(glossary.knows(each.name) for each in card.readings):
        return None
    # A table's row such as `Lands,24` may be a heading. In a typed list, `counted` sees to that.
    is_heading = line.text == name and card.copies > 1 and role_of(name, glossary)
    if is_heading or (card.copies > words()["playset"] and line_shape("summary").search(name)):
        return "as cards. If it is a heading or sums up other lines, remove it."
    if line_shape("dated").match(line.text):
        return "as that many cards. Start a title with `#`."
    cells = [" ".join(cell.split()) for cell in line.written.split("\t")]
    spans_cells = len(cells) > 2 and not any(name in cell for cell in cells)
    if spans_cells or (line.counted and line_shape("second_count").search(name)):
        return "as one card's name. If it is, put it in double quotes, or else divide the line."
    return None


def _surplus(main: Sequence[ListedCard], placement: Placement) -> tuple[ListedCard, str] | None:
    """The card without which the deck would have a usual size, and what it may really be."""
    account, size, first = placement.account, placement.main_size, main[0]
    homes = [home for _, home, _ in placement.cards()]
    has_pick = account.picks or any(home.role == "pick" for home in homes)
    has_side = any(home.name == placement.side.name for home in homes)
    singles = [card for card in main if card.copies == 1]
    is_singleton = size in words()["with_commander"] and 4 * len(singles) >= 3 * len(main)
    if not has_pick and (is_singleton or (size in words()["with_leader"] and first.copies == 1)):
        return singles[0], "or another is a commander or leader, move it under `Commander`"
    if is_whole(size, account):
        return None
    rest, sizes = size - words()["sideboard"], list(accumulate(card.copies for card in main))
    if rest >= LIMITED and is_whole(rest, account) and rest in sizes and not has_side:
        return main[sizes.index(rest) + 1], "starts the sideboard, put `Sideboard` above it"
    # `8 Rack`. Decks often have a few cards more, and a short list may be a sketch.
    rest, name = size - first.copies, first.readings[-1].name
    fewest = 2 if len(account.sections[0].cards) == 1 else words()["playset"]
    most = size if len(main) > words()["sketch"] else words()["sideboard"]
    is_telling = fewest <= first.copies <= most
    is_on_top = account.sections[0].line.text == f"{first.copies} {name}"
    if is_on_top and is_telling and is_whole(rest, account) and not account.glossary.knows(name):
        return first, "is a title, start it with `#`"
    return None
