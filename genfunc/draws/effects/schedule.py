"""A game as a run of steps, like an effect's: its draws, its turns and its deadlines.

On each turn the player draws, and then may use effects (`play`). `turn(T, ...)` is judged after
that, and `after(K, ...)` as soon as the game's own K-th draw is made.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from genfunc.draws.effects.reading import Step
from genfunc.draws.timeline import ASIDE, END
from genfunc.draws.views import View


class Schedule(NamedTuple):
    """The steps that follow the mulligans, and the masks of the three sorts of view."""

    steps: tuple[Step, ...]
    hand: int
    spent: int
    """The views of the cards that have left the game."""
    aside: int


def schedule(turns: Sequence[int], masks: Mapping[View, int]) -> Schedule:
    """The schedule of a game whose turns draw so many cards each."""
    spent = {mask: view.beside for view, mask in masks.items() if view.beside}
    aside = masks.get(View(ASIDE), 0)

    def deadline(hand: int) -> list[Step]:
        views = hand + sum(mask for mask, beside in spent.items() if beside == hand)
        return [Step("deadline", views=views)] if hand else []

    steps, made = deadline(masks.get(View(0), 0)), 0
    for turn, draws in enumerate(turns, 1):
        stops = {view.window for view in masks if made < view.window < made + draws}
        for stop in sorted({*stops, made + draws} - {made}):
            steps += [Step("draw", stop - made), *deadline(masks.get(View(stop), 0))]
            made = stop
        steps += [Step("play"), *deadline(masks.get(View(made, turn), 0))]
    steps += [*deadline(END), Step("see aside")]
    hand = END | sum(masks.values()) - sum(spent) - aside
    return Schedule(tuple(steps), hand, sum(spent), aside)
