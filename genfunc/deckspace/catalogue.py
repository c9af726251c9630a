"""Number a format's legal decks from 0, to list them, sample them, and find a deck's number.

Going from a number to its deck is unranking, and going back is ranking. Decks are ordered by case,
then by pick within the case, then in the engine's order for the case's problem. Nothing is
enumerated, so deck 10^100 is as quick to find as deck 0, and a uniform number gives a uniform deck.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property, partial
from itertools import accumulate

from genfunc import engine, progress, rules
from genfunc.deckspace.cases import case_counts
from genfunc.deckspace.results import Deck
from genfunc.errors import InputError
from genfunc.kernels.digits import from_text
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem import types as p
from genfunc.rules.inventory import CardId, Inventory
from genfunc.rules.picks import Pick
from genfunc.rules.table import shown
from genfunc.text import normalize


class Catalogue:
    """A format's `count` of legal decks, with `deck` to unrank and `index` to rank."""

    def __init__(
        self, format: Format, limits: Limits, cases: list[rules.Case] | None = None
    ) -> None:
        """`cases` are the format's, if it has been compiled already."""
        self.cases = rules.cases(format) if cases is None else cases
        self.limits = rules.after_compiling(self.cases, limits)
        if self.cases:
            check_names(self.cases[0].inventory)
        self._walking: tuple[int, engine.Walk] | None = None

    @cached_property
    def _counts(self) -> list[int]:
        if len(self.cases) == 1:
            return [self.walk(0).count]
        return [counts.get((), 0) for counts in case_counts(self.cases, self.limits)]

    @cached_property
    def _starts(self) -> list[int]:
        totals = (case.weight * count for case, count in zip(self.cases, self._counts, strict=True))
        return [0, *accumulate(totals)]

    @property
    def count(self) -> int:
        """How many legal decks there are."""
        return self._starts[-1]

    def walk(self, at: int, limits: Limits | None = None) -> engine.Walk:
        """One case's unranker. Each may fill the memory limit, so only the latest is kept."""
        if self._walking is None or self._walking[0] != at:
            self._walking = None
            with progress.watching(None) if len(self.cases) > 1 else nullcontext():
                self._walking = at, engine.Walk(self.cases[at].problem, limits or self.limits)
        return self._walking[1]

    def locate(self, index: int) -> tuple[int, int, int]:
        """The case and the pick of the deck with this number, and its number under that pick."""
        at = bisect_right(self._starts, index) - 1
        return at, *divmod(index - self._starts[at], self._counts[at])

    def deck(self, index: int) -> Deck:
        """The deck with this number."""
        at, pick, rest = self.locate(index)
        case = self.cases[at]
        return named_deck(case, pick, self.walk(at).deck(rest), partial(case.card, pick=pick))

    def index(self, picks: dict[str, Pick], copies: dict[CardId, tuple[int, ...]]) -> int:
        """The number of a legal deck."""
        numbers = ((at, case.pick_number(picks)) for at, case in enumerate(self.cases))
        at, pick = next((at, pick) for at, pick in numbers if pick is not None)
        deck = {self.cases[at].locate(*card, pick): numbers for card, numbers in copies.items()}
        return self._starts[at] + pick * self._counts[at] + self.walk(at).index(deck)


def named_deck(
    case: rules.Case, pick: int, deck: p.DeckCopies, card_of: Callable[[int, int], CardId]
) -> Deck:
    """The engine's deck with its cards named and ordered as in the format.

    `card_of(class, kind)` says which of the format's cards the engine means.
    """
    cards = sorted((card_of(*at), copies) for at, copies in deck.items())
    named = [(case.inventory.name(card), copies) for card, copies in cards]
    if len(dict(named)) < len(named):
        check_names(case.inventory)
    zones = {
        zone: {name: copies[at] for name, copies in named if copies[at]}
        for at, zone in enumerate(case.problem.zones)
    }
    return Deck(zones, case.picks(pick))


def check_names(inventory: Inventory) -> None:
    """Refuse cards that would be printed alike: the entry `Imp 2`, and the second kind of `Imp`."""
    if max(inventory.entry_kinds, default=0) <= 1:
        return
    entries = [(inventory.entry_name(at), kinds) for at, kinds in enumerate(inventory.entry_kinds)]
    several = {normalize(name): kinds for name, kinds in entries if kinds > 1}
    for name, kinds in entries:
        numbered = re.fullmatch(r"(.+) ([1-9][0-9]*)", normalize(name))
        if kinds == 1 and numbered and from_text(numbered[2]) <= several.get(numbered[1], 0):
            raise InputError(f"Two cards would both be written {shown(name)}. Rename one of them.")


def no_deck(format: Format, limits: Limits, purpose: str) -> InputError:
    """Note which rules clash, and give the error of a question that needs a legal deck."""
    from genfunc.deckspace.clash import note_clash

    note_clash(format, limits)
    return InputError(f"There is no legal deck {purpose}.")
