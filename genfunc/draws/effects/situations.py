"""A position without its library, cut down to what can still change the answer.

A `Phase` is where the game stands: the steps still to come, the effects that may yet be used, and
what is left of the event (see `residual`). A `Situation` is a phase with a hand. Positions that
differ only in what cannot matter are made one, in these ways:

- Once nothing can take a card out of the hand, it goes into the residuals and is forgotten.
- Piles are merged if nothing tells them apart any more. A card that has stopped helping the event
  stays apart while an effect can take it, since taking it thins the deck.
- The order of the bottom cards is forgotten if no draw can reach them, and so are the cards
  themselves if no shuffle can bring them back.
- A step that leaves no choice and needs no card of the library is made at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from genfunc.draws.effects.codes import CardCodes, Code, Memo
from genfunc.draws.effects.library import Belief, Library, merged_belief
from genfunc.draws.effects.meter import SearchMeter
from genfunc.draws.effects.reading import BoundEffects, Effect, Step
from genfunc.draws.effects.schedule import Schedule
from genfunc.draws.evaluator import PartialEvaluator
from genfunc.draws.residual import EVERY, PartialValue, Residual
from genfunc.kernels.integers import mpq
from genfunc.problem.types import Condition

_REVEALING = ("draw", "look", "scry", "mill")
_EMPTYING = ("discard", "discard hand", "shuffle hand")
_SHUFFLING = ("search", "shuffle hand")
_WORK_PER_SITUATION = 20


class _Standing(NamedTuple):
    """What makes a phase."""

    steps: tuple[Step, ...]
    event: PartialValue
    live: tuple[tuple[Effect, PartialValue], ...]
    """The effects that may yet be used, each with what is left of its condition."""
    used: frozenset[str]
    """The names of `once` that are used up for this turn."""
    hidden: int
    """The cards set aside that the player has not yet worked out."""


class Situation:
    """A phase and a hand that wait for the library, or for one of some `choices`."""

    __slots__ = ("choices", "hand", "phase", "values")

    def __init__(self, phase: "Phase", hand: Code, choices: Sequence["Situation"] = ()) -> None:
        self.phase, self.hand, self.choices = phase, hand, choices
        self.values: dict[Library, mpq | int] = {}
        """The value of the position with each library."""


Outcome = Situation | int
"""A situation, or else 1 or 0 for an event that is settled."""


class Phases:
    """All the phases of one question. Without `merging`, nothing is merged or forgotten."""

    def __init__(
        self,
        bound: BoundEffects,
        copies: Sequence[int],
        schedule: Schedule,
        evaluator: PartialEvaluator,
        codes: CardCodes,
        meter: SearchMeter,
        merging: bool,
    ) -> None:
        self.bound, self.copies, self.schedule, self.evaluator = bound, copies, schedule, evaluator
        self.codes, self.meter, self.merging = codes, meter, merging
        self.fields: dict[str | None, int] = {None: codes.fields(range(len(copies)))}
        """The mask of each selector's cards."""
        self.fields |= {text: codes.fields(piles) for text, piles in bound.piles.items()}
        self.mergers = Memo(self._merger)
        self._known = Memo(partial(Phase, self))

    def start(self, event: Condition, aside: int) -> "Phase":
        """The phase in which the opening hand has been kept."""
        conditions = {text: self.evaluator.of(each) for text, each in self.bound.conditions.items()}
        live = tuple(
            (effect, 1 if effect.condition is None else conditions[effect.condition])
            for effect in self.bound.effects
            if self.bound.piles[effect.cards]
        )
        return self.of(
            _Standing(self.schedule.steps, self.evaluator.of(event), live, frozenset(), aside)
        )

    def of(self, standing: _Standing) -> "Phase":
        """The one phase that stands so, without the effects that can never be used again."""
        turns = sum(step.verb == "play" for step in standing.steps)
        live = tuple(
            (effect, condition)
            for effect, condition in standing.live
            if condition != 0 and turns > (effect.once in standing.used)
        )
        used = standing.used.intersection(effect.once for effect, _ in live)
        return self._known[standing._replace(live=live, used=used)]

    def copies_of(self, effect: Effect) -> int:
        """How many of the deck's cards have this effect."""
        return sum(self.copies[pile] for pile in self.bound.piles[effect.cards])

    def _merger(self, targets: tuple[int, ...]) -> tuple[Memo[Code, Code], Memo[Belief, Belief]]:
        return self.codes.merging(targets), Memo(partial(merged_belief, targets=targets))


class Phase:
    """Where the game stands. `outcomes[hand]` is the next situation that needs the search."""

    def __init__(self, phases: Phases, standing: _Standing) -> None:
        self._phases, self._standing, self.hidden = phases, standing, standing.hidden
        self.outcomes: Memo[Code, Outcome] = Memo(self._outcome)
        self._using = Memo(self._begun)
        self._absorbing = Memo(self._absorbed)
        self._effects = [effect for effect, _ in standing.live]
        possible = [*standing.steps, *(step for each in self._effects for step in each.steps)]
        verbs = {step.verb for step in possible}
        self._shuffles = not verbs.isdisjoint(_SHUFFLING)
        self._lasting = 0
        """The mask of the cards that will never leave the hand."""
        if phases.merging and verbs.isdisjoint(_EMPTYING):
            self._lasting = phases.fields[None]
            for effect in self._effects:
                self._lasting &= ~phases.fields[effect.cards]
        self._merged, self._merged_beliefs = phases.mergers[self._targets(possible)]
        reach = self._reach() if phases.merging else sum(phases.copies) + 1
        self._deep = (reach + standing.hidden) << phases.codes.size_shift
        """A code of unseen cards from this one up has too many for a draw to get past them."""
        phases.meter.spend(_WORK_PER_SITUATION * 5)

    @cached_property
    def step(self) -> Step:
        """The step that comes now."""
        return self._standing.steps[0]

    @cached_property
    def next(self) -> "Phase":
        """The phase after that step. After `play`, it is the end of the turn."""
        used = frozenset() if self.step.verb == "play" else self._standing.used
        return self._with(steps=self._standing.steps[1:], used=used)

    def simplified(self, library: Library) -> Library:
        """The library, without what cannot matter from here on."""
        top, unseen, bottom, belief = library
        merged = self._merged
        if self.step.verb == "search":  # It shuffles, so the order is lost already.
            return (), merged[sum(top) + unseen + sum(bottom)], (), None
        if top:
            top = tuple([merged[card] for card in top])
        if bottom and unseen < self._deep:
            bottom = tuple([merged[layer] for layer in bottom if layer])
        elif bottom:
            cards = sum(bottom)
            bottom = (merged[cards],) if cards and self._shuffles else ()
        return top, merged[unseen], bottom, belief and self._merged_beliefs[belief]

    def spending(self, cards: Code) -> "Phase":
        """The phase once these cards have left the game."""
        event, views = self._standing.event, self._phases.schedule.spent
        if not isinstance(event, Residual) or not event.views & views:
            return self
        return self._with(event=self._seeing(event, cards, views))

    def knowing_aside(self, cards: Code) -> "Phase":
        """The phase once the player knows that these are the cards set aside."""
        event, views = self._standing.event, self._phases.schedule.aside
        if not isinstance(event, Residual) or not event.views & views:
            return self._nothing_hidden
        event = self._phases.evaluator.close(self._seeing(event, cards, views), views)
        return self._with(event=event, hidden=0)

    @cached_property
    def _nothing_hidden(self) -> "Phase":
        return self._with(hidden=0)

    def _with(self, **changes: object) -> "Phase":
        return self._phases.of(self._standing._replace(**changes))  # type: ignore[arg-type]

    def _seeing(self, term: PartialValue, cards: Code, views: int) -> PartialValue:
        return self._phases.evaluator.holding(term, self._phases.codes.copies(cards), views)

    def _outcome(self, hand: Code) -> Outcome:
        """Make the steps that need no search, and forget what can be forgotten of the hand."""
        self._phases.meter.spend(_WORK_PER_SITUATION)
        event = self._standing.event
        if not isinstance(event, Residual):
            return int(event)
        if hand & self._lasting:
            lasting = self._phases.codes.within(hand, self._lasting)
            return self._absorbing[lasting].outcomes[hand - lasting]
        if self._merged[hand] != hand:
            return self.outcomes[self._merged[hand]]
        match self.step.verb:
            case "play":
                return self._choice(hand, [self.next.outcomes[hand], *self._uses(hand)])
            case "discard":
                codes = self._phases.codes
                sets = codes.subsets(hand, min(self.step.cards, codes.size(hand)))
                return self._choice(
                    hand, [self.next.spending(s).outcomes[hand - s] for s, _ in sets]
                )
            case "deadline":
                views = self.step.views
                seen = self._seeing(event, hand, views & self._phases.schedule.hand)
                return self.next._judged[self._phases.evaluator.close(seen, views)].outcomes[hand]
            case "discard hand":
                return self.next.spending(hand).outcomes[0]
            case "see aside" if not self.hidden:
                return self.next.outcomes[hand]
        return Situation(self, hand)

    @cached_property
    def _judged(self) -> Memo[PartialValue, "Phase"]:
        return Memo(lambda event: self._with(event=event))

    def _absorbed(self, cards: Code) -> "Phase":
        """The phase whose residuals count these cards as in the hand for good."""
        return self._with(
            event=self._seeing(self._standing.event, cards, self._phases.schedule.hand),
            live=tuple((e, self._seeing(test, cards, EVERY)) for e, test in self._standing.live),
        )

    def _choice(self, hand: Code, outcomes: Sequence[Outcome]) -> Outcome:
        """The player's choice between some outcomes, if there is anything to weigh."""
        self._phases.meter.spend(len(outcomes))
        if 1 in outcomes:
            return 1
        choices = [each for each in dict.fromkeys(outcomes) if isinstance(each, Situation)]
        if len(choices) > 1:
            # A search costs little to value, and may make the rest needless.
            choices.sort(key=lambda each: each.phase.step.verb != "search")
            return Situation(self, hand, choices)
        return choices[0] if choices else 0

    def _uses(self, hand: Code) -> Iterator[Outcome]:
        """Where each use of a card in this hand leads."""
        phases = self._phases
        for effect, condition in self._standing.live:
            if not hand & phases.fields[effect.cards] or effect.once in self._standing.used:
                continue
            cost = sum(step.cards for step in effect.steps if step.verb == "discard")
            copies = phases.codes.copies(hand)
            if sum(copies) > cost and phases.evaluator.holds(condition, copies):
                for card, _ in phases.codes.subsets(
                    phases.codes.within(hand, phases.fields[effect.cards]), 1
                ):
                    yield self._using[effect].spending(card).outcomes[hand - card]

    def _begun(self, effect: Effect) -> "Phase":
        """The phase in which an effect's steps come first."""
        is_last = self._phases.copies_of(effect) == 1
        steps: list[Step] = []
        for step in effect.steps:
            if step.verb == "search":  # Whoever sees the whole deck knows what is not in it.
                steps.append(Step("see aside", source=step.source))
            steps.append(step)
        _, _, live, used, _ = self._standing
        return self._with(
            steps=(*steps, *self._standing.steps),
            live=tuple(each for each in live if not (is_last and each[0] is effect)),
            used=used if effect.once is None else used | {effect.once},
        )

    def _targets(self, possible: Iterable[Step]) -> tuple[int, ...]:
        """For each pile, the last pile that nothing tells from it."""
        phases, read = self._phases, 0 if self._phases.merging else EVERY
        for term in (self._standing.event, *(condition for _, condition in self._standing.live)):
            read |= term.piles if isinstance(term, Residual) else 0
        selectors = {effect.cards for effect in self._effects}
        selectors.update(step.selector for step in possible if step.selector)
        roles = [
            pile if read >> pile & 1 else tuple(pile in phases.bound.piles[s] for s in selectors)
            for pile in range(len(phases.copies))
        ]
        last = {role: pile for pile, role in enumerate(roles)}
        return tuple(last[role] for role in roles)

    def _reach(self) -> int:
        """A bound on the cards that can still be seen or taken from the library."""
        turns = sum(step.verb == "play" for step in self._standing.steps)
        reach = _cards_seen(self._standing.steps)
        for effect in self._effects:
            copies = self._phases.copies_of(effect)
            uses = copies if effect.once is None else min(copies, turns)
            reach += uses * _cards_seen(effect.steps)
        return reach


def _cards_seen(steps: Iterable[Step]) -> int:
    return sum(step.cards if step.verb in _REVEALING else step.verb == "search" for step in steps)
