"""When cards are seen. A view is what one part of a question looks at; a stage is a run of cards
that the same views see. Views overlap; stages do not."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from genfunc.problem.traversal import bits

HAND, END, MOVING = 1, 2, 4
"""The views of `--keep`, of the event, and of the condition in `first(...)`."""
ASIDE = -1
MOST_DRAWN = 100_000
"""The limit on the cards that one game shows, hand included."""


class Stage(NamedTuple):
    """`size` cards, which the `views` see."""

    size: int
    views: int


class Timeline(NamedTuple):
    """How many draws each view sees beside the hand, or ASIDE; and the cards set aside."""

    windows: tuple[int, ...]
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


def zones_of(views: int, stages: Sequence[Stage]) -> int:
    """The stages that some of these views see, as a mask."""
    return sum(1 << zone for zone, stage in enumerate(stages) if stage.views & views)
