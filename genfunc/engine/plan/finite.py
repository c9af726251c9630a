"""Decides whether there are finitely many decks, when propagation leaves some card with no cap.

The test compares two counts under trial caps. A tally repeats if, from some value on, the rules
cannot tell t from t + p: `size >= 60` does from 60, with p = 1. Let B be past all such values. If
all of a card's tallies repeat, a legal deck with more than B copies of it in a zone stays legal
with p more, and, above B + p, with p fewer. So the decks are infinitely many if caps of B + p allow
more of them than caps of B, and otherwise caps of B lose none.

If a tally does not repeat, but more copies only move it away from its limit, the test can still
prove that the decks are infinitely many, though not that they are finitely many.
"""

from collections.abc import Callable
from math import inf, lcm

from genfunc.engine.plan.pricing import abridged
from genfunc.engine.plan.variables import cycles_of, live_tallies
from genfunc.engine.tally.bounds import DeckBounds
from genfunc.engine.tally.network import Copy, NoDeck
from genfunc.errors import LimitError, UnboundedError, UnprovenError
from genfunc.problem import intervals

SEARCH = 60
"""The least cap under which a legal deck is looked for, where caps alone cannot decide."""


def ceiling(bounds: DeckBounds, count: Callable[[DeckBounds], int]) -> int:
    """A cap that no legal deck passes, or UnboundedError. `count` solves a capped problem."""
    bounds.tighten()
    start, period, growing, decides = _repetition(bounds)
    start = start if decides else max(start, SEARCH)

    def decks(higher: dict[Copy, int]) -> int:
        try:
            return count(bounds.capped(start, higher))
        except NoDeck:
            return 0

    try:
        infinite = bool(growing) and decks(dict.fromkeys(growing, start + period)) > decks({})
    except LimitError:
        infinite = decides = False
    if decides and not infinite:
        return start
    classes = bounds.network.problem.classes
    names = abridged([classes[index].label for index in bounds.unbounded()], "; ", 8)
    fix = "Limit the deck's size, as with `size = 60` or --size 60, or give these cards a `max`."
    if infinite:
        raise UnboundedError(
            f"There are infinitely many decks: no rule limits the copies of {names}.\n{fix}"
        )
    raise UnprovenError(
        f"There may be infinitely many decks: no limit was found on the copies of {names}.\n{fix}"
    )


def _repetition(bounds: DeckBounds) -> tuple[int, int, list[Copy], bool]:
    """B, p, the unlimited copies that can always grow, and whether all their tallies repeat."""
    growing = {copy: None for copy, cap in bounds.caps.items() if cap == inf}
    free, classes = set(growing), set(bounds.unbounded())
    live = live_tallies(bounds)
    cycles = cycles_of(live)
    read = {child.tally for tally in live for child, _ in tally.children}
    tests = [passing for index in classes for passing in bounds.network.passing[index].values()]
    tests += [atom.passing for tally in live for atom, _ in tally.breaks if atom.cards in classes]
    start, period, decides = max(map(intervals.constant_from, tests), default=0), 1, True
    for tally in live:
        for copy, weight in [(copy, weight) for copy, weight in tally.copies if copy in free]:
            if tally in cycles:
                start, period = max(start, cycles[tally][0]), lcm(period, cycles[tally][1])
                continue
            decides = False
            low, high = tally.allowed[0]
            open_end = high == inf if weight > 0 else low == -inf
            if tally in read or len(tally.allowed) > 1 or not open_end:
                growing.pop(copy, None)
    return start, period, list(growing), decides
