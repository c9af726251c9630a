"""`first(COND)`: the first turn or draw at which a condition holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from genfunc import progress
from genfunc.draws.dealing import Hand, Key
from genfunc.draws.shuffled import Round, Shuffled
from genfunc.draws.stages import Timeline
from genfunc.draws.terms import EVERY, Node, Term
from genfunc.model import Number
from genfunc.problem.types import AllOf, Condition, Quantity

NEVER = "never"
When = tuple[Number | str, ...]
"""For each `first`, its time, or NEVER."""
Times = Mapping[int, int]
"""The draws made by each turn or draw, in order."""
_State = tuple[Term, tuple[Term, ...], When, Hand]
"""What is left of the row and of each condition, when each first held, and the library."""


def lasting(
    deck: Shuffled,
    rounds: Sequence[Round],
    timeline: Timeline,
    given: Condition,
    by: Sequence[Quantity],
    first: Condition,
    times: Times,
) -> dict[tuple[Key, When], Fraction]:
    """For a condition that more cards cannot undo, a first time is a difference of two chances."""
    whole = deck.spread(rounds, timeline, given, by)
    found: dict[tuple[Key, When], Fraction] = {}
    before: dict[Key, Fraction] = {}
    for number, (time, draws) in enumerate(times.items()):
        with progress.part(number, len(times)):
            now = deck.spread(rounds, timeline.moved_to(draws), AllOf((given, first)), by)
        found |= {(key, (time,)): chance - before.get(key, 0) for key, chance in now.items()}
        before = now
        if now == whole:
            break
    return found | {(key, (NEVER,)): chance - before.get(key, 0) for key, chance in whole.items()}


def passing(
    deck: Shuffled,
    rounds: Sequence[Round],
    timeline: Timeline,
    given: Condition,
    by: Sequence[Quantity],
    firsts: Sequence[Condition],
    times: Times,
) -> dict[tuple[Key, When], Fraction]:
    """For any conditions: follow every hand from one draw to the next."""
    deck.budget.allow_piles()
    found: dict[tuple[Key, When], Fraction] = defaultdict(Fraction)
    timeline = timeline.moved_to(max(times.values(), default=0))
    for number, start in enumerate(rounds):
        walk = _Walk(deck, start, deck.terms.row(AllOf((start.keep, given)), by), firsts, timeline)
        with progress.part(number, len(rounds)):
            walk.play(start.hand, timeline, times)
        for (row, _, when, _), ways in walk.states.items():
            found[row, when] += start.weight * Fraction(ways, walk.total)
    return dict(found)


class _Walk:
    """Every state that a game can be in, with the ways to reach it out of `total`."""

    def __init__(
        self,
        deck: Shuffled,
        start: Round,
        row: Term,
        firsts: Sequence[Condition],
        timeline: Timeline,
    ) -> None:
        self._deck, self._terms = deck, deck.terms
        self._cards = sum(next(iter(start.states))[1])
        self.total = 1
        self.states: dict[_State, int] = defaultdict(int)
        roots = (row, *map(deck.terms.of, firsts))
        for (kept, library), weight in start.states.items():
            left, *rest = (deck.terms.holding(root, kept, timeline.seeing(0)) for root in roots)
            self.states[left, tuple(rest), (NEVER,) * len(firsts), library] += weight

    def play(self, hand: int, timeline: Timeline, times: Times) -> None:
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
        after: dict[_State, int] = defaultdict(int)
        for state, ways in self.states.items():
            for following, copies in self._following(state, views):
                after[following] += ways * copies
        self._deck.budget.allow_states(len(after))
        self.states = after
        self.total *= self._cards
        self._cards -= not self._deck.replacement

    def _following(self, state: _State, views: int) -> Iterator[tuple[_State, int]]:
        """The state after each possible card. Piles that nothing reads any more are forgotten."""
        row, firsts, when, library = state
        read = 0
        for term in (row, *firsts):
            read |= term.piles if type(term) is Node else 0
        library = tuple([n if read >> pile & 1 else 0 for pile, n in enumerate(library)])
        if self._cards > sum(library):
            yield (row, firsts, when, library), self._cards - sum(library)
        for pile, copies in enumerate(library):
            if copies:
                news = (1 << pile, ((views, 1),), 0)
                left = copies - (not self._deck.replacement)
                rest = tuple([self._terms.learn(each, news) for each in firsts])
                smaller = (*library[:pile], left, *library[pile + 1 :])
                yield (self._terms.learn(row, news), rest, when, smaller), copies

    def _check(self, time: int | None, closed: int) -> None:
        """Note the conditions that hold now, and drop the states that the row rules out."""
        after: dict[_State, int] = defaultdict(int)
        for (row, firsts, when, library), ways in self.states.items():
            row = self._terms.close(row, closed)
            if row is None:
                continue
            if time is not None:
                holds = [self._terms.close(each, EVERY) for each in firsts]
                when = tuple(time if now else old for now, old in zip(holds, when, strict=True))
                firsts = tuple(0 if now else each for now, each in zip(holds, firsts, strict=True))
            after[row, firsts, when, library] += ways
        self.states = after
