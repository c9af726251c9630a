"""When cards are seen, which part of a question sees them, and whether later cards can undo it.

A *view* is the set of cards that one part of a question looks at: the hand alone for `--keep`, the
hand and two draws for `after(2, ...)`. Views stand where a problem has zones, but they overlap. A
*stage* is a run of cards that the same views see, so stages do not overlap and can be dealt one
after another. Sets of views are bit masks.

With a hand of 7 and 3 draws, `--keep` and the event both see the hand, and only the event the rest:

>>> Timeline((0, 3, 0)).stages(HAND | END, hand=7)
(Stage(size=7, views=3), Stage(size=3, views=2))
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from genfunc.draws.piles import deals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.problem.traversal import Tree, bits

HAND, END, MOVING = 1, 2, 4
"""The views of `--keep`, of the event, and of the condition in `first(...)`."""
ASIDE = -1
"""The window of a view that sees only the cards set aside."""
NO_CARDS = -2
"""The window of a view that sees no card unless there are effects."""
MOST_DRAWN = 100_000
"""The limit on the cards that one game shows, hand included."""


class Stage(NamedTuple):
    """`size` cards, which the `views` see."""

    size: int
    views: int


class DealQuestion(NamedTuple):
    """What a method is to count: the deals of some stages that pass a condition, by quantities."""

    condition: p.Condition
    by: Sequence[p.Quantity]
    hand_views: int
    """The views that see the kept hand."""
    stages: tuple[Stage, ...]
    replacement: bool

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""
        return deals(cards, [stage.size for stage in self.stages], self.replacement)


class Timeline(NamedTuple):
    """What each view sees, and how many cards are set aside."""

    windows: tuple[int, ...]
    """For each view, how many draws it sees beside the hand, or ASIDE or NO_CARDS."""
    aside: int = 0

    def moved_to(self, draws: int) -> "Timeline":
        """The same, with the condition in `first(...)` looking at this many draws."""
        return self._replace(windows=(*self.windows[:2], draws, *self.windows[3:]))

    def seeing(self, draw: int) -> int:
        """The views that see this draw, counted from 1. Draw 0 is the hand."""
        return sum(1 << view for view, window in enumerate(self.windows) if window >= draw)

    def seeing_aside(self) -> int:
        """The views of the cards set aside."""
        return sum(1 << view for view, window in enumerate(self.windows) if window == ASIDE)

    def stages(self, views: int, hand: int = 0) -> tuple[Stage, ...]:
        """The fewest stages that these views tell apart.

        Every order of a shuffled deck is as likely, so cards that no view sees need not be dealt.
        """
        ends = sorted({0} | {max(self.windows[view], 0) for view in bits(views)})
        runs = [Stage(hand, self.seeing(0)), Stage(self.aside, self.seeing_aside())]
        runs += [Stage(b - a, self.seeing(b)) for a, b in pairwise(ends)]
        sizes: dict[int, int] = {}
        for size, seen_by in runs:
            if size and seen_by & views:
                sizes[seen_by & views] = sizes.get(seen_by & views, 0) + size
        return tuple(Stage(size, seen_by) for seen_by, size in sizes.items())


def is_monotone(condition: p.Condition) -> bool:
    """Whether more cards plainly cannot undo it: true of `Land >= 3`, but not of `Land = 3`."""
    return _directions(condition) <= {1}


def _directions(tree: Tree) -> set[int]:
    """How one more card can move a tree's value: 1 is up and -1 is down. It may overstate."""
    match tree:
        case p.AllOf(parts) | p.AnyOf(parts) | p.Greatest(parts):
            return set().union(*map(_directions, parts))
        case p.Not(inner) | p.Compare(inner, "<" | "<="):
            return {-way for way in _directions(inner)}
        case p.Compare(inner, ">" | ">=") | p.Holds(inner):
            return _directions(inner)
        case p.Compare(inner, "=" | "!=" as operator, 0) if _is_count(inner):
            return _directions(p.Compare(inner, "<=" if operator == "=" else ">", 0))
        case p.Divided(inner, "//", divisor):
            return {way if divisor > 0 else -way for way in _directions(inner)}
        case p.Linear(_, terms):
            return {
                way if factor > 0 else -way for factor, each in terms for way in _directions(each)
            }
        case p.Copies(weights):
            return {1 if weight > 0 else -1 for _, _, weight in weights}
        case p.Breaks(tests):
            return set().union(*(_set_directions(allowed) for _, _, allowed in tests))
        case p.GroupBreaks(groups):
            return set().union(*(_set_directions(allowed) for _, allowed in groups))
        case p.Largest(values) if all(value >= 0 for _, _, value in values):
            return {1}
        case p.Cover() | p.Separate():
            return {1}
    return {1, -1}


def _is_count(quantity: p.Quantity) -> bool:
    """Whether a quantity is plainly never negative."""
    if isinstance(quantity, p.Copies):
        return all(weight >= 0 for _, _, weight in quantity.weights)
    return isinstance(quantity, p.Breaks | p.GroupBreaks | p.Cover)


def _set_directions(allowed: IntSet) -> set[int]:
    """One more copy can leave the set at the top of a range, and enter it at the bottom."""
    return {1 for _, high in allowed if high < inf} | {-1 for low, _ in allowed if low > 0}
