"""Confidence intervals for the mean of independent values from 0 to 1.

Neither interval assumes a normal distribution or a large sample, so both hold for rare events and
for skewed weights. The price is an interval about a fifth wider than the normal one.
"""

from math import log, log1p, sqrt

import numpy as np

from genfunc.estimation.arrays import Floats

_SURPRISE = log(2 / 0.001)
"""Each end of a 99.9% interval is wrong with a chance of at most exp(−this)."""
_LARGEST_BET = 0.5


class RunningMean:
    """The empirical Bernstein confidence sequence of Waudby-Smith and Ramdas.

    For a bet λ in [0, 1) and x ≥ −1, exp(λx − ψx²) ≤ 1 + λx, where ψ = −log(1 − λ) − λ. Take x to
    be ±(value − centre), with the bet and the centre fixed before the value is drawn. Then the
    product of exp(±λ(value − mean) − ψx²) is a supermartingale, and by Ville's inequality it is
    unlikely ever to be large. So the interval holds whenever the sampling is stopped.

    >>> running = RunningMean()
    >>> for bet in (0, 0.1):
    ...     running.add(np.tile([0.0, 1.0], 5000), bet)
    >>> [round(each, 3) for each in running.interval()]
    [0.5, 0.479, 0.521]
    """

    def __init__(self) -> None:
        self.number, self.total, self._squares = 0, 0.0, 0.0
        self._staked = self._weighted = self._penalty = 0.0

    def add(self, values: Floats, bet: float) -> None:
        """Take in values. With a bet of 0 they only inform later bets."""
        centre = self.total / max(self.number, 1)
        self._staked += bet * len(values)
        self._weighted += bet * float(values.sum())
        self._penalty += (-log1p(-bet) - bet) * float(np.square(values - centre).sum())
        self.number += len(values)
        self.total += float(values.sum())
        self._squares += float(np.square(values).sum())

    def interval(self) -> tuple[float, float, float]:
        """The estimate, and the low and high ends."""
        middle, reach = self._weighted / self._staked, (_SURPRISE + self._penalty) / self._staked
        return middle, max(middle - reach, 0), min(middle + reach, 1)

    def needed(self, precision: float) -> float:
        """About how many values give this half-width, as a share of the mean."""
        reach = precision * self.total / self.number
        return 2 * _SURPRISE * (self._variance() / reach + 1) / reach

    def best_bet(self, values: float) -> float:
        """The bet that gives about the shortest interval after so many values."""
        return min(1 / (1 + sqrt(values * self._variance() / (2 * _SURPRISE))), _LARGEST_BET)

    def _variance(self) -> float:
        return max(self._squares / self.number - (self.total / self.number) ** 2, 0)


def values_for(reach: float) -> float:
    """How many values keep the ends of `share_intervals` within `reach`, by Hoeffding's bound."""
    return _SURPRISE / (2 * reach**2)


def share_intervals(means: Floats, number: int) -> tuple[Floats, Floats]:
    """The low and high ends for each of some means of `number` values, by Chernoff's bound.

    An end is the furthest mean whose Kullback–Leibler divergence is within the surprise allowed.

    >>> [ends.round(3).tolist() for ends in share_intervals(np.array([0, 0.5]), 1000)]
    [[0.0, 0.439], [0.008, 0.561]]
    """

    def towards(limit: float) -> Floats:
        inside, outside = means, np.full(len(means), limit)
        for _ in range(40):
            middle = (inside + outside) / 2
            divergence = _entropy(means, middle) + _entropy(1 - means, 1 - middle)
            near = number * divergence <= _SURPRISE
            inside, outside = np.where(near, middle, inside), np.where(near, outside, middle)
        return outside

    return towards(0.0), towards(1.0)


def _entropy(seen: Floats, supposed: Floats) -> Floats:
    """One term of a relative entropy, which is 0 where `seen` is."""
    logs: Floats = np.log(seen.clip(1e-300) / supposed.clip(1e-300))
    return seen * logs
