"""The expectimax: the chance of the event from a kept hand, when every effect is used best.

A position is a situation (see `situations`) and a library (see `library`). Its value is an average
where the library decides, and a maximum where the player does. Each position is valued once. A
choice that is sure to win ends the search among its rivals, so the cheap choices are tried first.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from genfunc.draws.effects.codes import CardCodes, Code, Memo
from genfunc.draws.effects.library import Dealer, Library, Showing
from genfunc.draws.effects.meter import SearchMeter
from genfunc.draws.effects.reading import BoundEffects, Verb
from genfunc.draws.effects.schedule import Schedule
from genfunc.draws.effects.situations import Outcome, Phases, Situation
from genfunc.draws.evaluator import PartialEvaluator
from genfunc.draws.piles import Hand, without
from genfunc.draws.residual import ByValues
from genfunc.errors import LimitError
from genfunc.kernels.integers import mpq
from genfunc.problem.types import Condition

Chance: TypeAlias = mpq | int


class SearchQuestion(NamedTuple):
    """One question about a deck that has these `copies` of each pile."""

    bound: BoundEffects
    copies: Hand
    schedule: Schedule
    event: Condition
    aside: int
    evaluator: PartialEvaluator
    merging: bool


class BestPlay:
    """Values the positions of one question."""

    def __init__(self, question: SearchQuestion, meter: SearchMeter) -> None:
        bound, copies, schedule, event, aside, evaluator, merging = question
        self._copies, self._meter = copies, meter
        self._codes = codes = CardCodes(len(copies), sum(copies), meter)
        self._dealer = Dealer(codes, meter)
        self._phases = Phases(bound, copies, schedule, evaluator, codes, meter, merging)
        self._start = self._phases.start(event, aside)
        self._takes = cache(self._up_to)
        self._orders = Memo(self._put_back)
        self._rules: dict[Verb, Callable[[Situation, Library], Chance]] = {
            "play": self._choose,
            "draw": self._draw,
            "look": self._look,
            "scry": self._scry,
            "search": self._search,
            "mill": self._mill,
            "discard": self._choose,
            "shuffle hand": self._shuffle_hand,
            "see aside": self._see_aside,
        }

    def total(self, cards: int) -> int:
        """As a method of counting deals, it has one deal, of which `ways` gives a fraction."""
        return 1

    def ways(self, kept: Hand, library: Hand) -> dict[ByValues, Fraction]:
        """The chance from a kept hand. Cards that are in neither set are on the bottom."""
        self._meter.begin_hand()
        code = self._codes.of
        bottom = code(without(without(self._copies, kept), library))
        try:
            value = self._value(
                self._start.outcomes[code(kept)], ((), code(library), (bottom,), None)
            )
        except RecursionError:
            raise LimitError(
                "A game with these effects can take too many steps to follow. "
                "Ask about fewer turns, or give the effects to fewer cards."
            ) from None
        return {(): Fraction(int(value.numerator), int(value.denominator))}

    def _value(self, outcome: Outcome, library: Library) -> Chance:
        if isinstance(outcome, int):
            return outcome
        library = outcome.phase.simplified(library)
        value = outcome.values.get(library)
        if value is None:
            step = outcome.phase.step
            self._meter.source = step.source or self._meter.source
            value = outcome.values[library] = self._rules[step.verb](outcome, library)
        return value

    def _best(self, choices: Iterable[tuple[Outcome, Library]]) -> Chance:
        """The value of the best choice. None is searched if one has won already."""
        open_choices = []
        for outcome, library in choices:
            if outcome == 1:
                return 1
            if outcome:
                open_choices.append((outcome, library))
        self._meter.spend(len(open_choices))
        best: Chance = 0
        for outcome, library in open_choices:
            value = self._value(outcome, library)
            if value > best:
                if value == 1:
                    return 1
                best = value
        return best

    def _average(self, showing: Showing, value: Callable[[Code, Library], Chance]) -> Chance:
        """The mean of `value` over the cards that can be seen."""
        self._meter.spend(len(showing))
        total: Chance = 0
        all_ways = 0
        for seen, ways, library in showing:
            all_ways += ways
            if chance := value(seen, library):
                total += ways * chance
        return mpq(total) / all_ways

    def _shown(self, now: Situation, library: Library) -> Showing:
        return self._dealer.show(library, now.phase.step.cards, now.phase.hidden)

    def _choose(self, now: Situation, library: Library) -> Chance:
        return self._best([(choice, library) for choice in now.choices])

    def _draw(self, now: Situation, library: Library) -> Chance:
        hand, outcomes = now.hand, now.phase.next.outcomes
        return self._average(
            self._shown(now, library), lambda seen, rest: self._value(outcomes[hand + seen], rest)
        )

    def _mill(self, now: Situation, library: Library) -> Chance:
        later = now.phase.next
        return self._average(
            self._shown(now, library),
            lambda seen, rest: self._value(later.spending(seen).outcomes[now.hand], rest),
        )

    def _look(self, now: Situation, library: Library) -> Chance:
        step, hand, outcomes = now.phase.step, now.hand, now.phase.next.outcomes
        fields = self._phases.fields[step.selector]

        def taking_best(seen: Code, rest: Library) -> Chance:
            top, unseen, bottom, belief = rest
            return self._best(
                (outcomes[hand + taken], (top, unseen, (*bottom, seen - taken), belief))
                for taken in self._takes(seen & fields, step.take)
            )

        return self._average(self._shown(now, library), taking_best)

    def _scry(self, now: Situation, library: Library) -> Chance:
        outcome = now.phase.next.outcomes[now.hand]

        def ordering_best(seen: Code, rest: Library) -> Chance:
            top, unseen, bottom, belief = rest
            return self._best(
                (outcome, (back + top, unseen, (*bottom, others), belief))
                for back, others in self._orders[seen]
            )

        return self._average(self._shown(now, library), ordering_best)

    def _search(self, now: Situation, library: Library) -> Chance:
        whole, outcomes = library[1], now.phase.next.outcomes
        return self._best(
            (outcomes[now.hand + found], ((), whole - found, (), None))
            for found in self._takes(whole & self._phases.fields[now.phase.step.selector], 1)
        )

    def _shuffle_hand(self, now: Situation, library: Library) -> Chance:
        shuffled = self._dealer.shuffled(library, now.hand, now.phase.hidden)
        return self._value(now.phase.next.outcomes[0], shuffled)

    def _see_aside(self, now: Situation, library: Library) -> Chance:
        later = now.phase.next
        return self._average(
            self._dealer.show_aside(library, now.phase.hidden),
            lambda aside, rest: self._value(later.knowing_aside(aside).outcomes[now.hand], rest),
        )

    def _up_to(self, fields: int, most: int) -> list[Code]:
        """Every set of at most so many of some cards, which are given as a masked code."""
        cards = self._codes.within(fields, fields)
        sizes = range(min(most, self._codes.size(cards)), -1, -1)
        return [part for size in sizes for part, _ in self._codes.subsets(cards, size)]

    def _put_back(self, cards: Code) -> list[tuple[tuple[Code, ...], Code]]:
        """Every order of some of the cards, each with the cards that it leaves out."""
        found: list[tuple[tuple[Code, ...], Code]] = [((), cards)]
        for card, _ in self._codes.subsets(cards, 1) if cards else ():
            rest = self._orders[cards - card]
            self._meter.spend(len(rest))
            found += [((card, *order), others) for order, others in rest]
        return found
