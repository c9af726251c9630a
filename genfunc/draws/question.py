"""One question about one deck: from its options to its chances, and what they assume.

A `Question` compiles its texts once, and can then be answered for any number of draws, as a sweep
over turns needs. `answer` checks that the deck has enough cards, and then takes one of two routes.
If the player has choices left open, `best_policy` or `swaps` makes them and gives the chance.
Otherwise the stated policy is played, once, and `chances` or `first_time` counts what follows.
With `--given`, the result is divided by the chance of that condition.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.display import Key
from genfunc.draws import best_policy, first_time, mulligans, swaps
from genfunc.draws.binding import bind
from genfunc.draws.chances import Branch, ShuffledDeck
from genfunc.draws.deck import DrawDeck, Parameters
from genfunc.draws.options import Setup
from genfunc.draws.results import Policy
from genfunc.draws.timeline import MOST_DRAWN, Timeline
from genfunc.errors import InputError, LimitError, warn
from genfunc.limits import Limits
from genfunc.problem.types import AllOf
from genfunc.values import whole


class Horizon(NamedTuple):
    """How far a game goes. With neither given, it goes as far as the question looks."""

    draws: int | None = None
    turn: int | None = None


class Chances(NamedTuple):
    """The chance of each key of `--by`, or of the event under the key ()."""

    chances: dict[Key, Fraction]
    draws: int
    last: int | None = None
    """The last turn or draw that a `first(...)` looks at."""
    decisions: Sequence[best_policy.Decision] = ()


class Question:
    """A question about one deck, at one setting of the parameters."""

    def __init__(
        self, setup: Setup, deck: DrawDeck, parameters: Parameters, limits: Limits
    ) -> None:
        self.setup, self.deck, self._parameters = setup, deck, parameters
        self.plan = setup.plan(None if deck.held is None else sum(deck.held))
        self.bound = bind(setup, self.plan, deck, parameters)
        self.tied = False
        """Whether `--bottom` left a choice between different cards."""
        self._shuffled = ShuffledDeck(self.bound.piles, setup.replacement, limits)
        self._branches: list[Branch] = []
        if setup.game and deck.size < setup.game.size:
            warn(
                f"The deck has {deck.size:,} cards, but {setup.game.name} usually has "
                f"{setup.game.size:,}. --size {setup.game.size} fills it up with other cards."
            )

    def answer(self, horizon: Horizon) -> Chances:
        """The answer when the game goes this far."""
        setup, bound, deck = self.setup, self.bound, self._shuffled
        draws = self._draws(horizon)
        self._check_room(draws)
        timeline = Timeline((0, draws, 0, *bound.deadlines), setup.aside)
        if setup.event is not None and setup.given is None and (chosen := self._choose(timeline)):
            return Chances({(): chosen[0]}, draws, None, chosen[1])
        if not self._branches:
            self._branches = self._play(timeline)
        branches = self._branches
        given = Fraction(1) if setup.given is None else deck.chance(branches, timeline, bound.given)
        if not given:
            raise InputError(
                f"--given {setup.given!r} cannot happen with this deck and these draws, "
                "so there is no chance to condition on. Change it, or draw more cards."
            )
        if setup.event is not None:
            event = bound.event if setup.given is None else AllOf((bound.given, bound.event))
            chance = deck.chance(branches, timeline, event) / given
            assert chance <= 1, "a part of the games outweighs the whole"
            return Chances({(): chance}, draws)
        found: dict[Key, Fraction] = {}
        last = None
        if bound.firsts:
            times = self._times(horizon, draws)
            found = first_time.FirstTimes(deck, branches, timeline, bound, times).distribution()
            last = max(times)
        else:
            found.update(deck.distribution(branches, timeline, bound.given, bound.by).items())
        keys = sorted(found, key=_numbers_first if bound.firsts else None)
        if setup.given is not None:
            found = {key: chance / given for key, chance in found.items()}
        return Chances({_whole(key): found[key] for key in keys}, draws, last)

    def policy(self, answer: Chances) -> Policy | None:
        """The choices that were made for the player, as a table."""
        if not any(
            decision.free or (self.plan.has_choices() and (not self.setup.bottom or self.tied))
            for decision in answer.decisions
        ):
            return None
        from genfunc.draws.hand_conditions import vocabulary
        from genfunc.draws.policy_table import policy

        words = vocabulary(self.setup, self.deck, self._parameters, self.bound.piles)
        found = policy(answer.decisions, self.plan, words)
        return found if found.rows else None

    def by_turn(self, horizon: Horizon) -> bool:
        """Whether `first(...)` counts turns rather than draws."""
        return self.setup.game is not None and horizon.draws is None

    def _draws(self, horizon: Horizon) -> int:
        """The draws that the event sees: those asked for, or else up to its last deadline."""
        furthest = max([0, *self.bound.deadlines])
        seat = self.setup.seat
        draws = seat.draws_by(horizon.turn) if seat and horizon.turn is not None else horizon.draws
        if draws is None:
            dealt = self.setup.hand is not None or self.deck.held is not None or self.setup.aside
            if not (dealt or furthest or self.bound.firsts):
                raise InputError("Say how many cards are seen: give --hand, --draws or --game.")
            return furthest
        if furthest > draws:
            option = "--draws" if horizon.turn is None else "--turn"
            raise InputError(
                f"{self.bound.deadlines[furthest]} looks at {furthest:,} draws, but {option} "
                f"gives only {draws:,}. Raise {option}, or leave it out."
            )
        return draws

    def _hand(self) -> int:
        """The most cards that an opening hand takes from the deck."""
        later = self.plan.most != 0 and self.plan.kind != "swap"
        return max(self.plan.drawn(0), self.plan.drawn(1) if later else 0)

    def _check_room(self, draws: int) -> None:
        cards, hand, aside = sum(self.deck.copies), self._hand(), self.setup.aside
        if self.setup.replacement:
            if hand + draws > (self.plan.held or 0) and cards == (self.plan.held or 0):
                raise InputError("The deck has no card left to draw.")
        elif hand + aside + draws > cards:
            parts = [(hand, "in the hand"), (aside, "set aside"), (draws, "drawn")]
            fill = ", or fill the deck up with --size N" if self.deck.filler is None else ""
            left = " left" if self.deck.gone else ""
            raise InputError(
                f"That takes {hand + aside + draws:,} cards "
                f"({', '.join(f'{n:,} {what}' for n, what in parts if n)}), "
                f"but the deck has only {cards:,}{left}. Draw fewer{fill}."
            )
        if hand + aside + draws > MOST_DRAWN:
            raise LimitError(f"That draws more than the limit of {MOST_DRAWN:,} cards.")

    def _choose(self, timeline: Timeline) -> tuple[Fraction, list[best_policy.Decision]] | None:
        """The best of the choices that the options leave open, if they leave any."""
        plan, bound, stated = self.plan, self.bound, self.setup.keep is not None
        if plan.most == 0 or (stated and (plan.kind == "swap" or not plan.has_choices())):
            return None
        if plan.kind == "swap":
            return swaps.choose(self._shuffled, plan, timeline, bound.event)
        keeps = bound.keeps if stated else None
        chance, decisions = best_policy.choose(
            self._shuffled, plan, timeline, bound.event, keeps, bound.selections
        )
        self.tied |= any(decision.tied for decision in decisions)
        return chance, decisions

    def _play(self, timeline: Timeline) -> list[Branch]:
        """The branches of the stated policy. They are the same for every horizon."""
        deck, plan, bound = self._shuffled, self.plan, self.bound
        if not plan.has_choices():
            return mulligans.redrawn(deck, plan, timeline, bound.keeps, bound.settled)
        if plan.kind == "swap":
            return swaps.swapped(deck, plan, bound.selections)
        branches, self.tied = mulligans.bottomed(deck, plan, bound.keeps, bound.selections)
        return branches

    def _times(self, horizon: Horizon, draws: int) -> dict[int, int]:
        """The draws made by each time at which a `first(...)` is tested."""
        if horizon == Horizon():
            draws = sum(self.deck.copies) - self._hand() - self.setup.aside
            if self.setup.replacement or draws > MOST_DRAWN:
                raise InputError("Say how far `first` is to look: give --draws or --turn.")
        seat = self.setup.seat
        if seat is None or not self.by_turn(horizon):
            return {n: n for n in range(draws + 1)}
        if horizon.turn == 0 or draws < seat.first_turn_draws:
            return {0: 0}
        last = 1 + (draws - seat.first_turn_draws) // seat.draws if seat.draws else 1
        return {turn: seat.draws_by(turn) for turn in range(1, last + 1)}


def _whole(key: Key) -> Key:
    """The key with 4/2 as the `int` 2."""
    if Fraction not in map(type, key):
        return key
    return tuple(part if isinstance(part, str) else whole(part) for part in key)


def _numbers_first(key: Key) -> list[tuple[bool, object]]:
    return [(isinstance(part, str), part) for part in key]
