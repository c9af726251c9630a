"""`--by "first(COND)"`: the distribution of the first turn or draw at which a condition holds.

If more cards cannot undo the condition, as with `Land >= 3`, the chance that it first holds on
turn t is the chance that it holds on turn t, less that on turn t - 1. Any other condition, such as
`Land = 2 * Bolt`, may hold and then fail. For those, and for several `first`s at once, the game is
followed one card at a time as a Markov chain, whose states hold residual conditions (see
`residual`), so that hands with the same future merge.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc import progress
from genfunc.display import Key
from genfunc.draws.binding import BoundQuestion
from genfunc.draws.chances import Branch, ShuffledDeck
from genfunc.draws.piles import Hand
from genfunc.draws.residual import EVERY, ByValues, PartialQuery, PartialValue, Residual
from genfunc.draws.timeline import Timeline
from genfunc.errors import LimitError
from genfunc.problem.types import AllOf

NEVER = "never"
_When = tuple[int | str, ...]
"""For each `first`, its time, or NEVER."""
_Times = Mapping[int, int]
"""The draws made by each turn or draw, in order."""
_GameState = tuple[PartialQuery, tuple[PartialValue, ...], _When, Hand]
"""What is left of the query and of each condition, when each first held, and the library."""


class FirstTimes(NamedTuple):
    """A question with `first(...)`, after the mulligans that gave the `branches`."""

    deck: ShuffledDeck
    branches: Sequence[Branch]
    timeline: Timeline
    bound: BoundQuestion
    times: _Times

    def distribution(self) -> dict[Key, Fraction]:
        """The chance that `--given` holds and `--by` has each tuple of values."""
        bound = self.bound
        listed = any(each.listed for each in self.branches)
        by_differences = bound.monotone and (self.deck.shared.verifying or not listed)
        chances = self._by_differences() if by_differences else self._card_by_card()
        columns = range(len(bound.meanings.by) + len(bound.meanings.firsts))
        found: dict[Key, Fraction] = {}
        for (values, when), chance in chances.items():
            if chance:
                quantities, firsts = iter(values), iter(when)
                key = [
                    next(firsts) if i in bound.meanings.firsts else next(quantities)
                    for i in columns
                ]
                found[tuple(key)] = chance
        if len(columns) == 1:
            found.setdefault((NEVER,), Fraction(0))
        return found

    def _by_differences(self) -> dict[tuple[ByValues, _When], Fraction]:
        deck, branches, timeline, bound, times = self
        whole = deck.distribution(branches, timeline, bound.meanings.given, bound.meanings.by)
        happened = AllOf((bound.meanings.given, *bound.meanings.firsts.values()))
        found: dict[tuple[ByValues, _When], Fraction] = {}
        before: dict[ByValues, Fraction] = {}
        for number, (time, draws) in enumerate(times.items()):
            with progress.part(number, len(times)):
                now = deck.distribution(
                    branches, timeline.moved_to(draws), happened, bound.meanings.by
                )
            found |= {(key, (time,)): chance - before.get(key, 0) for key, chance in now.items()}
            before = now
            if now == whole:
                break
        for key, chance in whole.items():
            found[key, (NEVER,)] = chance - before.get(key, 0)
        return found

    def _card_by_card(self) -> dict[tuple[ByValues, _When], Fraction]:
        if self.deck.shared.verifying:
            raise LimitError("No second method follows a first(...) from draw to draw.")
        self.deck.budget.allow_piles()
        found: dict[tuple[ByValues, _When], Fraction] = defaultdict(Fraction)
        timeline = self.timeline.moved_to(max(self.times.values(), default=0))
        for number, branch in enumerate(self.branches):
            chain = _MarkovChain(self.deck, branch, self.bound, timeline.seeing(0))
            with progress.part(number, len(self.branches)):
                chain.play(branch.hand, timeline, self.times)
            for (values, _, when, _), ways in chain.states.items():
                assert isinstance(values, tuple), "every view is closed after the last draw"
                found[values, when] += branch.weight * Fraction(ways, chain.total)
        return found


class _MarkovChain:
    """Every state that a game can be in, with the ways to reach it out of `total`."""

    def __init__(self, deck: ShuffledDeck, start: Branch, bound: BoundQuestion, views: int) -> None:
        self._deck, self._evaluator = deck, deck.evaluator
        self._cards = sum(next(iter(start.states))[1])
        self.total = 1
        self.states: dict[_GameState, int] = defaultdict(int)
        query = self._evaluator.query(AllOf((start.keep, bound.meanings.given)), bound.meanings.by)
        firsts = [self._evaluator.of(each) for each in bound.meanings.firsts.values()]
        for (kept, library), weight in start.states.items():
            left = self._evaluator.holding(query, kept, views)
            rest = tuple(self._evaluator.holding(each, kept, views) for each in firsts)
            self.states[left, rest, (NEVER,) * len(firsts), library] += weight

    def play(self, hand: int, timeline: Timeline, times: _Times) -> None:
        """Go through the hand, the cards set aside and the draws."""
        for _ in range(hand):
            self._draw(timeline.seeing(0))
        for _ in range(timeline.aside if timeline.seeing_aside() else 0):
            self._draw(timeline.seeing_aside())
        checks: dict[int, int] = {}
        for time, draws in times.items():
            checks.setdefault(draws, time)
        last = max(timeline.windows)
        for draws in range(last + 1):
            if draws:
                self._draw(timeline.seeing(draws))
            self._check(checks.get(draws), ~timeline.seeing(draws + 1))
            progress.report(draws, last)

    def _draw(self, views: int) -> None:
        after: dict[_GameState, int] = defaultdict(int)
        for state, ways in self.states.items():
            for following, copies in self._following(state, views):
                after[following] += ways * copies
        self._deck.budget.allow_states(len(after))
        self.states = after
        self.total *= self._cards
        if not self._deck.replacement:
            self._cards -= 1

    def _following(self, state: _GameState, views: int) -> Iterator[tuple[_GameState, int]]:
        """The state after each possible card. Piles that nothing reads any more are forgotten."""
        query, firsts, when, library = state
        read = 0
        for term in (query, *firsts):
            read |= term.piles if isinstance(term, Residual) else 0
        library = tuple([n if read >> pile & 1 else 0 for pile, n in enumerate(library)])
        if self._cards > sum(library):
            yield (query, firsts, when, library), self._cards - sum(library)
        for pile, copies in enumerate(library):
            if copies:
                seen = (1 << pile, ((views, 1),), 0)
                left = copies if self._deck.replacement else copies - 1
                rest = tuple([self._evaluator.observe(each, seen) for each in firsts])
                smaller = (*library[:pile], left, *library[pile + 1 :])
                yield (self._evaluator.observe(query, seen), rest, when, smaller), copies

    def _check(self, time: int | None, closed: int) -> None:
        """Note the conditions that hold now, and drop the states that the query rules out."""
        after: dict[_GameState, int] = defaultdict(int)
        for (query, firsts, when, library), ways in self.states.items():
            query = self._evaluator.close(query, closed)
            if query is None:
                continue
            if time is not None:
                holds = [self._evaluator.close(each, EVERY) for each in firsts]
                when = tuple(time if now else old for now, old in zip(holds, when, strict=True))
                firsts = tuple(0 if now else each for now, each in zip(holds, firsts, strict=True))
            after[query, firsts, when, library] += ways
        self.states = after
