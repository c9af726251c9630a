"""An estimate of a search's work, so that one far past the limit is refused without running.

It only ever decides a refusal, and has no part in a chance.

Random walks follow the search's own rules, but go on from one outcome or choice of each position.
If many positions are met once and few are met twice, then many have not been met at all: this is
Chao's estimate of unseen species. It is a lower bound on average, and a loose one here, since some
positions are far easier to reach than others. So it is scaled up, by a factor that still left it
under the true work of every search that it was tried on: see docs/effects.md.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random

from genfunc.draws.effects.codes import Code
from genfunc.draws.effects.library import Library, Showing
from genfunc.draws.effects.meter import WORK_PER_OUTCOME, SearchMeter
from genfunc.draws.effects.search import BestPlay, Chance, SearchQuestion
from genfunc.draws.effects.situations import Outcome, Situation
from genfunc.draws.piles import Starts
from genfunc.errors import LimitError
from genfunc.limits import Limits

_UNSEEN_FACTOR = 4
_STAGES = ((80, 4), (40, 2), (20, 1))
"""The walks take these fractions of the limit in turn, 1/80 and so on. They stop early if the
estimate is past the limit already, or is under the second fraction of it."""
_TABLES_SHARE = 6
"""The situations and subsets that they list on the way may take a sixth of the limit."""
_WORK_PER_STEP, _LISTED_PER_OUTCOME = 3, 8
"""What a walk costs, in outcomes. Listing an outcome is quicker than weighing it."""

_Position = tuple[Situation, Library]


def forecast(question: SearchQuestion, starts: Starts, limits: Limits) -> int:
    """About how many outcomes the search weighs from these kept hands and libraries, or fewer."""
    most = limits.work // WORK_PER_OUTCOME
    walks = _Walks(question, SearchMeter(limits._replace(work=limits.work // _TABLES_SHARE), []))
    with suppress(LimitError):  # The walks so far give an estimate too.
        for share, small in _STAGES:
            while walks.work < most // share:
                walks.walk(starts)
            estimate = walks.estimate()
            if not most // small <= estimate <= most:
                return estimate
    return walks.estimate()


class _Walks(BestPlay):
    """A search that follows one branch at random. A value is whether that branch won."""

    def __init__(self, question: SearchQuestion, meter: SearchMeter) -> None:
        super().__init__(question, meter)
        self.work, self._random = 0, Random(0)
        self._visits: Counter[_Position] = Counter()
        self._outcomes: dict[_Position, int] = {}
        """What the search would weigh at each position, going by the last visit."""
        self._here: _Position
        self._shown_here = 0

    def walk(self, starts: Starts) -> None:
        """Play one game."""
        self.work += _WORK_PER_STEP
        self.ways(*self._random.choice(starts))

    def estimate(self) -> int:
        """The outcomes of all positions. Each kind of step is estimated by itself."""
        once: dict[object, list[int]] = defaultdict(list)
        twice: Counter[object] = Counter()
        for position, outcomes in self._outcomes.items():
            step = position[0].phase.step
            if self._visits[position] == 1:
                once[step.verb, step.cards].append(outcomes)
            twice[step.verb, step.cards] += self._visits[position] == 2
        unseen = sum(
            sum(each) * (len(each) - 1) // (2 * twice[kind] + 2) for kind, each in once.items()
        )
        return sum(self._outcomes.values()) + _UNSEEN_FACTOR * unseen

    def _value(self, outcome: Outcome, library: Library) -> Chance:
        if isinstance(outcome, int):
            return outcome
        self.work += _WORK_PER_STEP
        self._here, self._shown_here = (outcome, outcome.phase.simplified(library)), 0
        self._visits[self._here] += 1
        return self._rules[outcome.phase.step.verb](*self._here)

    def _average(self, showing: Showing, value: Callable[[Code, Library], Chance]) -> Chance:
        self.work += len(showing) // _LISTED_PER_OUTCOME
        self._outcomes[self._here] = self._shown_here = len(showing)
        seen, _, library = self._random.choice(showing)
        return value(seen, library)

    def _best(self, choices: Iterable[tuple[Outcome, Library]]) -> Chance:
        left = [choice for choice in choices if choice[0]]
        if any(outcome == 1 for outcome, _ in left):
            return 1
        shown = self._shown_here
        self._outcomes[self._here] = shown + max(shown, 1) * len(left)
        # The search tries these first, and never reaches their rivals if they are sure to win.
        first = left[0][0] if len(left) > 1 else None
        is_search = isinstance(first, Situation) and first.phase.step.verb == "search"
        if is_search and self._value(*left.pop(0)):
            return 1
        return self._value(*self._random.choice(left)) if left else 0
