"""One question about one deck: from its options to its chances, and what they assume.

A `Question` compiles its texts once, and can then be answered for any number of draws, as a sweep
over turns needs. `answer` checks that the deck has enough cards, and then takes one of two routes.
If the player has choices left open, `best_policy` or `swaps` makes them and gives the chance.
Otherwise the stated policy is played, once, and `chances` or `first_time` counts what follows.
With effects, their search takes the place of a count of deals on either route. With `--given`, the
result is divided by the chance of that condition.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from genfunc.display import Key
from genfunc.draws import best_policy, first_time, mulligans, swaps
from genfunc.draws.binding import bind
from genfunc.draws.chances import Branch, DealCounter, ShuffledDeck
from genfunc.draws.compulsory import with_compulsory
from genfunc.draws.deck import DrawDeck, ImpossibleDeck, Parameters
from genfunc.draws.options import MULLIGANS, Setup, check_bottom
from genfunc.draws.piles import Starts, hand_counts
from genfunc.draws.results import Policy
from genfunc.draws.sharing import SharedWork
from genfunc.draws.timeline import MOST_DRAWN, Timeline
from genfunc.errors import InputError, LimitError, silenced, warn
from genfunc.problem.types import AllOf
from genfunc.text import normalize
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
    averages: Mapping[str, Fraction] = {}
    """For a key such as `7 or more`, the mean of what it stands for."""
    without_effects: Fraction | None = None


class Question:
    """A question about one deck, at one setting of the parameters."""

    def __init__(
        self, setup: Setup, deck: DrawDeck, parameters: Parameters, shared: SharedWork
    ) -> None:
        self._given, self.parameters, self._shared = setup, parameters, shared
        self.setup, self.deck = with_compulsory(setup, deck), deck
        self.plan = self.setup.plan(None if deck.held is None else sum(deck.held))
        check_bottom(self.setup, self.plan)
        self.bound = bind(self.setup, self.plan, deck, parameters, shared)
        self.meanings, self.views = self.bound.meanings, self.bound.texts.views
        self.tied = False
        """Whether `--bottom` left a choice between different cards."""
        kind = ShuffledDeck
        if shared.verifying:
            from genfunc.draws.verifying import RecountedDeck as kind
        self._shuffled = kind(self.bound.piles, setup.replacement, shared, self.bound.texts.subsets)
        self._branches: list[Branch] = []
        _check_size(setup, deck)

    def about(self, deck: DrawDeck) -> "Question":
        """The same question about a slightly different deck, with no remarks of its own."""
        with silenced():
            return Question(self._given, deck, self.parameters, self._shared)

    def answer(self, horizon: Horizon) -> Chances:
        """The answer when the game goes this far."""
        draws = self._draws(horizon)
        self._check_room(draws)
        windows = (view.window for view in self.views.written)
        timeline = Timeline((0, draws, 0, *windows), self.setup.aside)
        if self.setup.event is None:
            return self._distribution(horizon, draws, timeline)
        if self.setup.given is not None:
            event = AllOf((self.meanings.given, self.meanings.event))
            chance = self._shuffled.chance(self._played(timeline), timeline, event)
            chance /= self._chance_of_given(timeline)
            assert chance <= 1, "a part of the games outweighs the whole"
            return Chances({(): chance}, draws)
        chance, decisions = self._chance(horizon, draws, timeline)
        plain = self._without_effects.answer(horizon).chances[()] if self.setup.effects else None
        return Chances({(): chance}, draws, decisions=decisions, without_effects=plain)

    def policy(self, answer: Chances) -> Policy | None:
        """The choices that were made for the player, as a table."""
        picks = self.plan.has_choices() and (not self.setup.clauses or self.tied)
        chooses = self.plan.most != self.plan.taken
        if not any(picks or (decision.free and chooses) for decision in answer.decisions):
            return None
        from genfunc.draws.hand_conditions import vocabulary
        from genfunc.draws.policy_table import policy

        words = vocabulary(self.setup, self.deck, self.parameters, self.bound.piles)
        found = policy(answer.decisions, self.plan, words)
        return found if found.rows else None

    def turns(self, horizon: Horizon, draws: int) -> list[int]:
        """The draws of each turn on which effects can be used. `--draws` makes them one turn."""
        seat, written = self.setup.seat, self.views.written
        named = max([0, *(view.turn or 0 for view in written)])
        if seat is None or (horizon.turn is None and not named):
            return [draws]
        last = named if horizon.turn is None else horizon.turn
        if horizon.draws is not None or seat.draws_by(last) < draws or named > last:
            raise InputError(
                "With effects, turn(...) needs the game to go by whole turns, at least as far as "
                f"every deadline. Give --turn {named} or more, and no --draws."
            )
        return [seat.draws_by(turn + 1) - seat.draws_by(turn) for turn in range(last)]

    def by_turn(self, horizon: Horizon) -> bool:
        """Whether `first(...)` counts turns rather than draws."""
        return self.setup.game is not None and horizon.draws is None

    @cached_property
    def _without_effects(self) -> "Question":
        with silenced():
            setup = self._given._replace(effects=())
            return Question(setup, self.deck, self.parameters, self._shared)

    def _chance(
        self, horizon: Horizon, draws: int, timeline: Timeline
    ) -> tuple[Fraction, list[best_policy.Decision]]:
        """The chance of the event, and the best of any choices that the options leave open."""
        plan, deck, event = self.plan, self._shuffled, self.meanings.event
        if self.setup.keep is None:
            chooses = plan.most != plan.taken or plan.has_choices()
        else:
            chooses = plan.kind == "london" and plan.has_choices() and not self._by_groups

        def starts() -> Starts:
            if chooses:
                return best_policy.some_starts(deck, plan, self.meanings.policy)
            return [state for each in self._played(timeline) for state in deck.listed(each).states]

        search = self._search(horizon, draws, starts) if self.setup.effects else None
        if not chooses:
            branches = self._played(timeline)
            if search is None:
                return deck.chance(branches, timeline, event), []
            return deck.chance_by(search, branches), []
        method = search or deck.choose_method(timeline, event)
        if plan.kind == "swap":
            return swaps.choose(deck, plan, method)
        chance, decisions = best_policy.choose(deck, plan, method, self.meanings.policy)
        self.tied |= any(decision.tied for decision in decisions)
        return chance, decisions

    def _search(self, horizon: Horizon, draws: int, starts: Callable[[], Starts]) -> DealCounter:
        """The search of the effects. `starts` gives some or all of what it will be asked."""
        from genfunc.draws.effects.forecast import forecast
        from genfunc.draws.effects.meter import SearchMeter
        from genfunc.draws.effects.schedule import schedule
        from genfunc.draws.effects.search import BestPlay, SearchQuestion

        deck, verifying, limits = self._shuffled, self._shared.verifying, self._shared.limits
        if verifying:
            self._shared.methods.add("plain search")
        question = SearchQuestion(
            self.meanings.effects,
            deck.library,
            schedule(self.turns(horizon, draws), self.views.masks()),
            self.meanings.event,
            self.setup.aside,
            deck.evaluator,
            merging=not verifying,
        )
        names = [self.deck.cards[pile.cards[0]].name for pile in deck.piles]
        meter = SearchMeter(limits, names, lambda: forecast(question, starts(), limits))
        meter.allow_openings(
            hand_counts(deck.library, self.plan.hand)[-1] if self.plan.held is None else 1
        )
        return BestPlay(question, meter)

    def _chance_of_given(self, timeline: Timeline) -> Fraction:
        chance = self._shuffled.chance(self._played(timeline), timeline, self.meanings.given)
        if not chance:
            raise InputError(
                f"--given {self.setup.given!r} cannot happen with this deck and these draws, "
                "so there is no chance to condition on. Change it, or draw more cards."
            )
        return chance

    def _distribution(self, horizon: Horizon, draws: int, timeline: Timeline) -> Chances:
        """The chance of each key of `--by`. Each number of mulligans in it has its own branches."""
        given = None if self.setup.given is None else self._chance_of_given(timeline)
        times = self._times(horizon, draws) if self.meanings.firsts else {}
        counts = [normalize(text) == MULLIGANS for text in self.setup.by]
        has_count = any(counts)
        by_taken: dict[int | str, list[Branch]] = defaultdict(list)
        averages = {}
        for branch in self._played(timeline):
            taken: int | str = branch.taken if has_count else 0
            if branch.further and has_count:
                taken = f"{branch.taken} or more"
                averages[taken] = branch.taken + branch.further
            by_taken[taken].append(branch)
        found: dict[Key, Fraction] = {}
        for taken, branches in by_taken.items():
            for key, chance in self._by_quantities(branches, timeline, times).items():
                if has_count:
                    parts = iter(key)
                    key = tuple(taken if is_count else next(parts) for is_count in counts)
                found[key] = chance if given is None else chance / given
        keys = sorted(found, key=_numbers_first if times or averages else None)
        last = max(times, default=None)
        return Chances({_whole(key): found[key] for key in keys}, draws, last, averages=averages)

    def _by_quantities(
        self, branches: Sequence[Branch], timeline: Timeline, times: Mapping[int, int]
    ) -> dict[Key, Fraction]:
        deck, meanings = self._shuffled, self.meanings
        if meanings.firsts:
            return first_time.FirstTimes(deck, branches, timeline, self.bound, times).distribution()
        return dict(deck.distribution(branches, timeline, meanings.given, meanings.by).items())

    def _draws(self, horizon: Horizon) -> int:
        """The draws that the event sees: those asked for, or else up to its last deadline."""
        deadlines = {view.window: text for view, text in self.views.written.items()}
        furthest = max([0, *deadlines])
        seat = self.setup.seat
        draws = seat.draws_by(horizon.turn) if seat and horizon.turn is not None else horizon.draws
        if draws is None:
            dealt = self.setup.hand is not None or self.deck.held is not None or self.setup.aside
            if not (dealt or furthest or self.meanings.firsts):
                raise InputError("Say how many cards are seen: give --hand, --draws or --game.")
            return furthest
        if furthest > draws:
            option = "--draws" if horizon.turn is None else "--turn"
            raise InputError(
                f"{deadlines[furthest]} looks at {furthest:,} draws, but {option} "
                f"gives only {draws:,}. Raise {option}, or leave it out."
            )
        return draws

    def _hand(self) -> int:
        """The most cards that an opening hand takes from the deck."""
        plan = self.plan
        later = plan.most != plan.taken and plan.kind != "swap"
        return max(plan.drawn(plan.taken), plan.drawn(plan.taken + 1) if later else 0)

    def _check_room(self, draws: int) -> None:
        cards, hand, aside = sum(self.deck.copies), self._hand(), self.setup.aside
        if self.setup.replacement:
            if hand + draws > (self.plan.held or 0) and cards == (self.plan.held or 0):
                raise InputError("The deck has no card left to draw.")
        elif hand + aside + draws > cards:
            parts = [(hand, "in the hand"), (aside, "set aside"), (draws, "drawn")]
            fill = ", or fill the deck up with --size N" if self.deck.filler is None else ""
            left = " left" if self.deck.gone else ""
            raise ImpossibleDeck(
                f"That takes {hand + aside + draws:,} cards "
                f"({', '.join(f'{n:,} {what}' for n, what in parts if n)}), "
                f"but the deck has only {cards:,}{left}. Draw fewer{fill}."
            )
        if hand + aside + draws > MOST_DRAWN:
            raise LimitError(f"That draws more than the limit of {MOST_DRAWN:,} cards.")

    @cached_property
    def _by_groups(self) -> bool:
        """Whether a stated policy that picks cards has too many hands to list: see `grouping`."""
        needs_hands = self.setup.effects or (self.meanings.firsts and not self.bound.monotone)
        if needs_hands or (self._shared.verifying and self.plan.kind == "london"):
            return False
        if self.plan.kind == "swap":
            return swaps.is_long(self._shuffled, self.plan)
        return self._has_too_many_hands()

    def _has_too_many_hands(self) -> bool:
        try:
            mulligans.allow_listing(self._shuffled, self.plan)
        except LimitError:
            return True
        return False

    def _played(self, timeline: Timeline) -> list[Branch]:
        """The branches of the stated policy. They are the same for every horizon."""
        self._branches = self._branches or self._play(timeline)
        return self._branches

    def _play(self, timeline: Timeline) -> list[Branch]:
        deck, plan, policy, setup = self._shuffled, self.plan, self.meanings.policy, self.setup
        only_counts = setup.event is None and setup.given is None and not setup.quantities
        if not plan.has_choices() or (only_counts and plan.kind == "london"):
            apart = len(setup.quantities) < len(setup.by)
            return mulligans.redrawn(deck, plan, timeline, policy, apart)
        if self._by_groups:
            from genfunc.draws.grouping import GroupedPolicy

            grouped = GroupedPolicy(deck, plan, policy)
            if self._has_too_many_hands():
                deck.budget.tighten()
            if plan.kind == "swap":
                return grouped.swapped()
            branches = grouped.bottomed(timeline, best=not setup.by and setup.given is None)
            self.tied = grouped.tied
            return branches
        if plan.kind == "swap":
            return swaps.swapped(deck, plan, policy)
        branches, self.tied = mulligans.bottomed(deck, plan, policy)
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


def _check_size(setup: Setup, deck: DrawDeck) -> None:
    game = setup.game
    if game is None or not game.max_size or game.size <= deck.size <= game.max_size:
        return
    if deck.size < game.size:
        advice = f"--size {game.size} fills it up with other cards."
    else:
        advice = "Check that no sideboard or leader is shuffled in: `genfunc deck` shows a list."
    usual = f"{game.size:,}" + (f" to {game.max_size:,}" if game.max_size > game.size else "")
    warn(f"The deck has {deck.size:,} cards, but {game.name} usually has {usual}. {advice}")


def _whole(key: Key) -> Key:
    """The key with 4/2 as the `int` 2."""
    if Fraction not in map(type, key):
        return key
    return tuple(part if isinstance(part, str) else whole(part) for part in key)


def _numbers_first(key: Key) -> list[tuple[bool, object]]:
    return [(isinstance(part, str), part) for part in key]
