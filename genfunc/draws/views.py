"""The views that a question's deadlines and `left(...)` add to the three that every question has.

The rule compiler asks `Views` where each such call looks. A deadline gets a view of the hand and
some draws. `left(SEL)` gets a view of the cards that effects have used up by then, and `with_left`
restates it: all the copies, less those in hand, set aside or used up.
"""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from genfunc.draws.options import Setup
from genfunc.draws.piles import Pile
from genfunc.draws.timeline import ASIDE, HAND, MOST_DRAWN, MOVING, NO_CARDS
from genfunc.errors import InputError
from genfunc.model import Number
from genfunc.problem import types as p
from genfunc.problem.traversal import Leaf, SomeTree, Tree, remapped, with_leaves
from genfunc.values import shown


class View(NamedTuple):
    """What one part of a question sees. `window` is as in `Timeline`."""

    window: int
    turn: int | None = None
    """With effects, the turn at whose end it looks. Without them, only the draws matter."""
    beside: int = 0
    """For `left`: the view of the hand at that moment, as a mask."""


class Views:
    """Gives each different view a bit of its own."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.written: dict[View, str] = {}
        """Each view, in order, and how it was first written."""

    def __call__(self, name: str, constant: Number | None, around: int) -> int:
        if name == "left":
            view = self._left(around)
        else:
            view = View(ASIDE) if constant is None else self._deadline(name, constant)
        if view.window == ASIDE and not self._setup.aside:
            raise InputError("No cards are set aside. Say how many with --aside N.")
        self.written.setdefault(view, f"{name}({shown(constant)}, ...)")
        return self.masks()[view]

    def masks(self) -> dict[View, int]:
        """The bit of each view."""
        return {view: MOVING << place for place, view in enumerate(self.written, 1)}

    def with_left(self, tree: SomeTree, piles: Sequence[Pile]) -> SomeTree:
        """A tree over piles, with each `left` restated."""
        if not self.written:
            return tree
        masks = self.masks()
        lefts = {mask: view for view, mask in masks.items() if view.beside}

        def restated(leaf: Leaf) -> Tree:
            mask = 1 << leaf.weights[0][1] if isinstance(leaf, p.Copies) and leaf.weights else 0
            if not isinstance(leaf, p.Copies) or mask not in lefts:
                return leaf
            gone = lefts[mask].beside
            if gone != HAND:  # A policy sees the hand before anything else has happened.
                gone |= masks.get(View(ASIDE), 0) | (mask if self._setup.effects else 0)
            copies = sum(w * piles[pile].kinds * piles[pile].copies for pile, _, w in leaf.weights)
            return p.Linear(copies, ((-1, remapped(leaf, zones=lambda _: gone)),))

        return with_leaves(tree, restated) if lefts else tree

    def _left(self, around: int) -> View:
        if self._setup.replacement:
            raise InputError("With --with-replacement, every card is always left in the deck.")
        if around == self.masks().get(View(ASIDE)):
            raise InputError("`left` counts the deck, so it cannot stand in aside(...).")
        if self._setup.aside:
            self("aside", None, around)
        return View(NO_CARDS, beside=around)

    def _deadline(self, name: str, constant: Number) -> View:
        if constant < 0 or constant != floor(constant):
            raise InputError(f"`{name}` takes a whole number from 0 up, not {shown(constant)}.")
        if constant > MOST_DRAWN:
            raise InputError(f"`{name}` looks past the limit of {MOST_DRAWN:,} draws.")
        seat, count = self._setup.seat, floor(constant)
        if name == "after":
            return View(count)
        if seat is None:
            raise InputError("`turn` needs a --game. Without one, count draws: after(K, ...).")
        return View(seat.draws_by(count), count if self._setup.effects and count else None)
