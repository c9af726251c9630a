"""One question about one deck, answered for any number of draws."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.display import Key
from genfunc.draws import best, firsts, mulligans, swaps
from genfunc.draws.binding import bind
from genfunc.draws.decks import Deck, Parameters
from genfunc.draws.options import Setup
from genfunc.draws.results import Policy
from genfunc.draws.shuffled import Round, Shuffled
from genfunc.draws.stages import MOST_DRAWN, Timeline
from genfunc.errors import InputError, LimitError, warn
from genfunc.limits import Limits
from genfunc.problem.types import AllOf


class Span(NamedTuple):
    """How far a game goes. With neither, it goes as far as the question looks."""

    draws: int | None = None
    turn: int | None = None


class Answer(NamedTuple):
    """The chance of each key of `--by`, or of the event under the key ()."""

    chances: dict[Key, Fraction]
    draws: int
    last: int | None = None
    """The last turn or draw that a `first(...)` looks at."""
    decisions: Sequence[best.Decision] = ()


class Question:
    """The texts are bound once, and a stated policy is played once."""

    def __init__(self, setup: Setup, deck: Deck, parameters: Parameters, limits: Limits) -> None:
        self.setup, self.deck, self._parameters = setup, deck, parameters
        self.plan = setup.plan(None if deck.held is None else sum(deck.held))
        self.bound = bind(setup, self.plan, deck, parameters)
        self.tied = False
        """Whether `--bottom` left a choice between different cards."""
        self._shuffled = Shuffled(self.bound.piles, setup.replacement, limits)
        self._rounds: list[Round] | None = None
        if setup.game and deck.size < setup.game.size:
            warn(
                f"The deck has {deck.size:,} cards, but {setup.game.name} usually has "
                f"{setup.game.size:,}. --size {setup.game.size} fills it up with other cards."
            )

    def answer(self, span: Span) -> Answer:
        """The answer when the game goes this far."""
        setup, bound, deck = self.setup, self.bound, self._shuffled
        draws = self._draws(span)
        self._check_room(draws)
        timeline = Timeline((0, draws, 0, *bound.deadlines), setup.aside)
        if setup.event is not None and setup.given is None and (chosen := self._choose(timeline)):
            return Answer({(): chosen[0]}, draws, None, chosen[1])
        rounds = self._play(timeline)
        whole = Fraction(1) if setup.given is None else deck.chance(rounds, timeline, bound.given)
        if not whole:
            raise InputError(
                f"--given {setup.given!r} cannot happen with this deck and these draws, "
                "so there is no chance to condition on. Change it, or draw more cards."
            )
        if setup.event is not None:
            event = bound.event if setup.given is None else AllOf((bound.given, bound.event))
            chance = deck.chance(rounds, timeline, event) / whole
            assert chance <= 1, "a part of the games outweighs the whole"
            return Answer({(): chance}, draws)
        found: dict[Key, Fraction] = {}
        last = None
        if bound.firsts:
            times = self._times(span, draws)
            found, last = self._firsts(rounds, timeline, times), max(times)
        else:
            found.update(deck.spread(rounds, timeline, bound.given, bound.by).items())
        keys = sorted(found, key=_order if bound.firsts else None)
        if setup.given is not None:
            found = {key: chance / whole for key, chance in found.items()}
        chances = {_whole(key): found[key] for key in keys}
        return Answer(chances, draws, last)

    def policy(self, answer: Answer) -> Policy | None:
        """The choices that were made for the player, as a table."""
        if not any(
            decision.free or (self.plan.has_choices() and (not self.setup.bottom or self.tied))
            for decision in answer.decisions
        ):
            return None
        from genfunc.draws.advice import policy
        from genfunc.draws.vocabulary import vocabulary

        words = vocabulary(self.setup, self.deck, self._parameters, self.bound.piles)
        found = policy(answer.decisions, self.plan, words)
        return found if found.rows else None

    def by_turn(self, span: Span) -> bool:
        """Whether `first(...)` counts turns rather than draws."""
        return self.setup.game is not None and span.draws is None

    def _draws(self, span: Span) -> int:
        furthest = max([0, *self.bound.deadlines])
        seat = self.setup.seat
        draws = seat.draws_by(span.turn) if seat and span.turn is not None else span.draws
        if draws is None:
            dealt = self.setup.hand is not None or self.deck.held is not None or self.setup.aside
            if not (dealt or furthest or self.bound.firsts):
                raise InputError("Say how many cards are seen: give --hand, --draws or --game.")
            return furthest
        if furthest > draws:
            option = "--draws" if span.turn is None else "--turn"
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
            fix = "Draw fewer" + ", or fill the deck up with --size N" * (self.deck.filler is None)
            raise InputError(
                f"That takes {hand + aside + draws:,} cards "
                f"({', '.join(f'{n:,} {what}' for n, what in parts if n)}), "
                f"but the deck has only {cards:,}{' left' * bool(self.deck.gone)}. {fix}."
            )
        if hand + aside + draws > MOST_DRAWN:
            raise LimitError(f"That draws more than the limit of {MOST_DRAWN:,} cards.")

    def _choose(self, timeline: Timeline) -> tuple[Fraction, list[best.Decision]] | None:
        """The best of the choices that the options leave open, if they leave any."""
        plan, bound, stated = self.plan, self.bound, self.setup.keep is not None
        if plan.most == 0 or (stated and (plan.kind == "swap" or not plan.has_choices())):
            return None
        if plan.kind == "swap":
            return swaps.choose(self._shuffled, plan, timeline, bound.event)
        keeps = bound.keeps if stated else None
        chance, decisions = best.choose(
            self._shuffled, plan, timeline, bound.event, keeps, bound.selections
        )
        self.tied |= any(decision.tied for decision in decisions)
        return chance, decisions

    def _play(self, timeline: Timeline) -> list[Round]:
        if self._rounds is None:
            deck, plan, bound = self._shuffled, self.plan, self.bound
            if not plan.has_choices():
                self._rounds = mulligans.redrawn(deck, plan, timeline, bound.keeps, bound.settled)
            elif plan.kind == "swap":
                self._rounds = swaps.swapped(deck, plan, bound.selections)
            else:
                self._rounds, self.tied = mulligans.bottomed(
                    deck, plan, bound.keeps, bound.selections
                )
        return self._rounds

    def _times(self, span: Span, draws: int) -> dict[int, int]:
        """The draws made by each time at which a `first(...)` is tested."""
        if span == Span():
            draws = sum(self.deck.copies) - self._hand() - self.setup.aside
            if self.setup.replacement or draws > MOST_DRAWN:
                raise InputError("Say how far `first` is to look: give --draws or --turn.")
        seat = self.setup.seat
        if seat is None or not self.by_turn(span):
            return {n: n for n in range(draws + 1)}
        if span.turn == 0 or draws < seat.first_turn_draws:
            return {0: 0}
        last = 1 + (draws - seat.first_turn_draws) // seat.draws if seat.draws else 1
        return {turn: seat.draws_by(turn) for turn in range(1, last + 1)}

    def _firsts(
        self, rounds: Sequence[Round], timeline: Timeline, times: firsts.Times
    ) -> dict[Key, Fraction]:
        bound, conditions = self.bound, list(self.bound.firsts.values())
        common = (self._shuffled, rounds, timeline, bound.given, bound.by)
        if bound.lasting:
            found = firsts.lasting(*common, conditions[0], times)
        else:
            found = firsts.passing(*common, conditions, times)
        keyed: dict[Key, Fraction] = {}
        for (values, when), chance in found.items():
            parts = {False: iter(values), True: iter(when)}
            if chance:
                keyed[tuple(next(parts[i in bound.firsts]) for i in range(len(self.setup.by)))] = (
                    chance
                )
        if len(self.setup.by) == 1:
            keyed.setdefault((firsts.NEVER,), Fraction(0))
        return keyed


def _whole(key: Key) -> Key:
    if Fraction not in map(type, key):
        return key
    return tuple(int(p) if not isinstance(p, str) and p.denominator == 1 else p for p in key)


def _order(key: Key) -> list[tuple[bool, object]]:
    return [(isinstance(part, str), part) for part in key]
