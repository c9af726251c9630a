"""Where the main deck ends, when no known heading says so.

The evidence is a size: the game's, one that the list states, or else one that decks usually have.
A card that stands on both sides of a gap tells too, and so does the largest stack of copies.
"""

from collections.abc import Sequence
from itertools import accumulate

from genfunc.files.decklists.account import Account, ListSection
from genfunc.files.decklists.words import words
from genfunc.text import counted

MOST_PICKED = 2
"""How many cards may stand apart from a deck as its commanders."""
LIMITED, _CONSTRUCTED = 40, 60
"""The smallest decks that MTGO exports."""


def size_of(sections: Sequence[ListSection]) -> int:
    """The copies in some sections."""
    return sum(section.copies for section in sections)


def is_usual(size: int) -> bool:
    """Whether main decks often have this size."""
    return size in words()["sizes"]


def is_whole(size: int, account: Account) -> bool:
    """Whether a main deck has the game's size or a usual one."""
    return size == account.size or is_usual(size)


def complete_at(main: Sequence[ListSection], account: Account) -> int | None:
    """How many of the sections make a whole deck, if they do and all of them together do not."""
    total = size_of(main)
    sizes = list(accumulate(section.copies for section in main))
    if total == account.size:
        return None
    if account.size in sizes:
        return sizes.index(account.size) + 1
    for at, size in reversed(list(enumerate(sizes[:-1], 1))):
        rest = total - size
        if is_usual(size) and rest and (not is_usual(total) or rest <= MOST_PICKED):
            return at
    return None


def sideboard_blocks(blocks: Sequence[ListSection], account: Account) -> Sequence[ListSection]:
    """The blocks that are the sideboard, where only blank lines divide them from the first."""
    total = size_of(blocks)
    stated = [size for _, size in account.totals]
    if len(blocks) < 2 or (len(blocks) > 2 and total in (account.size, *stated)):
        return ()
    at = complete_at(blocks, account)
    if len(blocks) == 2 and blocks[0].heading is None:
        is_side, is_sure = _second_block(blocks[0], blocks[1], account)
        at = 1
    elif at is not None:
        # A few cards more may just be a large deck, so it takes a full sideboard.
        is_side, is_sure = size_of(blocks[at:]) == words()["sideboard"], False
    elif not is_usual(total) and size_of(blocks[:-1]) >= min(words()["sizes"]):
        at, is_side, is_sure = len(blocks) - 1, False, False
    elif len(blocks) == 2 and blocks[0].heading and blocks[0].heading.role == "zone":
        at, is_side, is_sure = 1, False, True
    else:
        return ()
    say = account.note if is_sure else account.warn
    cards = f"the {counted(size_of(blocks[at:]), 'card')} after the blank line"
    if is_side:
        say(blocks[at].line, f"took {cards} as the sideboard. If not, remove the blank line.")
        return blocks[at:]
    say(blocks[at].line, f"took {cards} as more of the main deck. If not, put `Sideboard` there.")
    return ()


def _second_block(first: ListSection, second: ListSection, account: Account) -> tuple[bool, bool]:
    """Whether the second of two blocks is the sideboard, as in MTGO, and whether that is sure."""
    total = first.copies + second.copies
    is_small = second.copies <= words()["sideboard"]
    if account.size in (first.copies, total):
        return account.size == first.copies, True
    has_commanders = is_usual(first.copies) and second.copies <= MOST_PICKED
    if is_usual(total) and not has_commanders:
        # They are one deck, unless the first is a deck too and the second is like a sideboard.
        is_deck = first.copies >= _CONSTRUCTED or (is_usual(first.copies) and is_small)
        return is_deck and 3 * second.copies <= first.copies and not _has_lands(second), False
    names = {card.readings[-1].name for card in first.cards}
    if any(card.readings[-1].name in names for card in second.cards):
        return True, is_small
    if is_small:
        is_deck = is_usual(first.copies) and not _has_lands(second)
        return second.copies <= first.copies, is_deck or first.copies >= _CONSTRUCTED
    # The sideboard of a limited deck is all the cards that are left over, and may hold lands too.
    is_deck = is_usual(first.copies) and _has_lands(first)
    return first.copies >= LIMITED and (is_deck or not _has_lands(second)), False


def _has_lands(block: ListSection) -> bool:
    """Whether it has a stack that is larger than most cards may have."""
    return any(card.copies > words()["playset"] for card in block.cards)
