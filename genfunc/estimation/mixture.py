"""Trials from all the cases of a format together, and the pilot run that vouches for them.

A trial's case is drawn in proportion to its ceiling times its number of picks. Weights then stay
from 0 to 1, and the format's count is the sum of those products times the mean weight.

With a choice of leader there may be thousands of cases, of which a few hold nearly all decks.
Chernoff's bound is quick to find, once for each family of cases. Those that it proves negligible
get no trials, and their bounds are added to the high end of the interval.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf, log
from random import Random

import numpy as np

from genfunc import progress
from genfunc.errors import LimitError
from genfunc.estimation.arrays import Floats, ProblemArrays, problem_arrays
from genfunc.estimation.confidence import RunningMean
from genfunc.estimation.effort import Effort
from genfunc.estimation.proposal import HeldCards, Proposal
from genfunc.estimation.tilt import NO_DECK, Tilt, saddle_point
from genfunc.estimation.zoning import best_proposal
from genfunc.limits import Limits
from genfunc.problem.types import Problem
from genfunc.rules import Case

_LOG_NEGLIGIBLE = log(1e-12)
_MOST_DROPPED = 1e-4
"""The largest share of the count that trials may be unable to reach."""
_PILOT_SHARE = 100
"""The pilot may use one part in so many of the limit on work."""
_ENOUGH_HITS, _FEWEST_HITS = 50, 5
"""Totals of weights: at which the pilot stops, and below which it has failed."""
_FIRST_ROUND = 2000
ROUND_WORK = 1_000_000
"""The most work between two looks at the results."""
_READING = 2
"""The work of stating one class under one rule in arrays."""


def generator(seed: str) -> np.random.Generator:
    """NumPy's generator for a seed that is text."""
    return np.random.default_rng(Random(seed.encode(errors="replace")).getrandbits(128))


class Mixture:
    """The count is exp(`log_ceiling`) × the mean weight, plus at most exp(`log_dropped`).

    If it is proven that there is no legal deck, `proposals` is empty. Otherwise the constructor
    returns only if the pilot has met enough legal decks to go on.
    """

    def __init__(self, cases: Sequence[Case], limits: Limits) -> None:
        self.cases, self.effort = cases, Effort(limits)
        self.proposals: dict[Case, Proposal] = {}
        self.log_ceiling = self.log_dropped = -inf
        with progress.part(0, 2):
            bounds = self._bounds()
        with progress.part(1, 2):
            self._propose(bounds)
        self.rounding = max((each.rounding for each in self.proposals.values()), default=0.0)
        self.certain = all(each.certain for each in self.proposals.values())
        self.trial_work = 0.0
        """The work of one trial, as the pilot found it."""
        self.weights = RunningMean()
        """Those of the pilot, to which a count adds its own."""
        if self.log_dropped > -inf:
            self._pilot()

    def _bounds(self) -> dict[Case, float]:
        """The logarithm of Chernoff's bound on the decks of each case that may have one."""
        bounds: dict[Case, float] = {}
        guess, families = None, _families(self.cases)
        for done, cases in enumerate(families):
            progress.report(done, len(families))
            if found := self._tilted(_enclosing(cases), guess):
                _, tilt = found
                bounds |= {case: tilt.log_bound + log(case.weight) for case in cases}
                guess = tilt.angles
        return bounds

    def _tilted(
        self, problem: Problem, guess: Floats | None = None
    ) -> tuple[ProblemArrays, Tilt] | None:
        """The problem's arrays and tilt, or None if they prove that it has no legal deck."""
        self.effort.spend(_READING * len(problem.classes) * len(problem.rules))
        if (arrays := problem_arrays(problem)) is None:
            return None
        tilt = saddle_point(arrays, guess)
        self.effort.spend(tilt.work)
        return (arrays, tilt) if tilt.log_bound >= NO_DECK else None

    def _propose(self, bounds: dict[Case, float]) -> None:
        """Make proposals, from the largest bound down, until the other cases are negligible."""
        ranked = sorted(bounds, key=bounds.__getitem__, reverse=True)
        unvisited = np.logaddexp.accumulate([bounds[case] for case in ranked[::-1]])[::-1]
        for done, (case, log_rest) in enumerate(zip(ranked, unvisited.tolist(), strict=True)):
            if log_rest < self.log_ceiling + _LOG_NEGLIGIBLE:
                self.log_dropped = _log_sum(self.log_dropped, log_rest)
                return
            progress.report(done, len(ranked))
            # The arrays are made again, since those of every case might not fit in memory.
            if (found := self._tilted(case.problem)) is None:
                continue
            proposal, log_picks = best_proposal(*found, self.effort), log(case.weight)
            if proposal.log_bound < NO_DECK:
                continue
            self.log_dropped = _log_sum(self.log_dropped, proposal.log_dropped + log_picks)
            if proposal.log_ceiling > -inf:
                self.proposals[case] = proposal
                self.log_ceiling = _log_sum(self.log_ceiling, proposal.log_ceiling + log_picks)

    def _pilot(self) -> None:
        """Learn how often trials are legal. Its seed is fixed, so a refusal is the same for all."""
        random, weights = np.random.default_rng(0), self.weights
        budget, number = self.effort.limits.work / _PILOT_SHARE, float(_FIRST_ROUND)
        before = self.effort.work
        while self.proposals and number >= 1 and weights.total < _ENOUGH_HITS:
            weights.add(self.weigh(number, random), bet=0)
            self.trial_work = (self.effort.work - before) / weights.number
            number = min(weights.number, budget / self.trial_work - weights.number)
        dropped = self.log_dropped - self.log_ceiling
        if weights.total < _FEWEST_HITS or dropped > log(self.hit_rate * _MOST_DROPPED):
            raise LimitError(
                "--estimate cannot vouch for an answer, because its random decks hardly ever pass "
                "all the rules. There may be no legal deck. Loosen a rule or, for a longer search, "
                "raise --max-work."
            )

    @property
    def hit_rate(self) -> float:
        """The mean weight so far, which is the share of trials that become uniform decks."""
        return self.weights.total / self.weights.number

    @property
    def deck_work(self) -> float:
        """The work of one uniform deck."""
        return self.trial_work / self.hit_rate

    def _batches(
        self, number: float, kept: float, random: np.random.Generator
    ) -> Iterator[tuple[Case, int]]:
        """Share trials among the cases at random, in batches of which a share is to be `kept`."""
        logs = [each.log_ceiling + log(case.weight) for case, each in self.proposals.items()]
        chances = np.exp(np.array(logs) - self.log_ceiling)
        shares = random.multinomial(int(number), chances / chances.sum()).tolist()
        for (case, proposal), share in zip(self.proposals.items(), shares, strict=True):
            batch = proposal.batch_size(kept)
            for done in range(0, share, batch):
                yield case, min(batch, share - done)

    def weigh(self, number: float, random: np.random.Generator) -> Floats:
        """The weights of so many trials."""
        batches = self._batches(number, 0, random)
        return np.concatenate([self.proposals[case].weights(n, random) for case, n in batches])

    def uniform_decks(
        self, wanted: int, random: np.random.Generator
    ) -> Iterator[tuple[Case, HeldCards]]:
        """At least so many uniform legal decks, in batches, each of one case."""
        found, largest = 0, ROUND_WORK / self.trial_work
        while found < wanted:
            progress.report(found, wanted)
            number = min((wanted - found) / self.hit_rate, largest)
            for case, batch in self._batches(number + 1, self.hit_rate, random):
                cards = self.proposals[case].uniform_decks(batch, random)
                found += cards.decks
                yield case, cards


def _families(cases: Sequence[Case]) -> list[list[Case]]:
    """The cases, with those of one family together. Relatives have the very same problem."""
    found = defaultdict(list)
    for case in cases:
        found[id(case.family.problem if case.family else case)].append(case)
    return list(found.values())


def _enclosing(cases: list[Case]) -> Problem:
    """A problem that has every legal deck of each of these cases, which are of one family."""
    families = [case.family for case in cases if case.family]
    if not families:
        return cases[0].problem
    return families[0]._replace(siblings=tuple(each.siblings[0] for each in families)).widest()


def _log_sum(first: float, second: float) -> float:
    return float(np.logaddexp(first, second))
