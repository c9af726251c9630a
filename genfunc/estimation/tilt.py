"""The exponential tilt that makes legal decks likeliest: the saddle point.

Give each sum T a tilt θ, and each deck the mass exp(Σ θ·T). Cards are then independent, so the mass
Z of all decks is a product over cards. Let b be the end of a sum's range that its tilt favours
least. Every legal deck has a mass of at least exp(Σ θ·b), so there are at most Z / exp(Σ θ·b) of
them. That is Chernoff's bound, and `saddle_point` minimises it.

Any tilt gives a true bound and an unbiased estimate. A poor one only wastes trials.
"""

from typing import NamedTuple

import numpy as np

from genfunc.estimation.arrays import Floats, ProblemArrays

MAX_TILTED = 300
"""The most sums that get a tilt. More arise only from `each(..., by = ...)` with many groups."""
NO_DECK = -0.5
"""A bound whose logarithm is below this proves that the count, a whole number, is 0."""
_MOST_STEPS = 400
_SETTLED = 1e-6


class Tilt(NamedTuple):
    """A tilt for each sum, and what follows from it."""

    angles: Floats
    log_bound: float
    rounding: float
    """The most that floating point can move the logarithm of a count under this tilt."""
    spreads: Floats
    """Each sum's standard deviation under the tilt; NaN for one that was left out."""
    work: float


class _DualPoint(NamedTuple):
    """The logarithm of the bound at some tilt, and the sums' means and covariances there."""

    angles: Floats
    value: float
    means: Floats
    covariances: Floats


def holding_masses(arrays: ProblemArrays, cell_tilts: Floats) -> tuple[Floats, Floats]:
    """Each holding's mass, as a share of its class's largest; and the logarithm of that largest."""
    by_zone = cell_tilts.reshape(arrays.most.shape)[arrays.group]
    logs = arrays.log_ways + np.einsum("hz,hz->h", by_zone, arrays.copies)
    peaks = np.maximum.reduceat(logs, arrays.firsts)
    return np.exp(logs - peaks[arrays.group]), peaks


class _Dual:
    """The logarithm of Chernoff's bound, as a convex function of the tilts of some sums."""

    def __init__(self, arrays: ProblemArrays, chosen: list[int]) -> None:
        rules = [arrays.sums[index] for index in chosen]
        self.arrays = arrays
        self.weights = np.zeros((arrays.most.size, len(rules)))
        for column, rule in enumerate(rules):
            self.weights[rule.cells, column] = rule.weights
        self.lows = np.array([rule.low for rule in rules])
        self.highs = np.array([rule.high for rule in rules])
        self.extents = arrays.most.ravel() @ np.abs(self.weights)
        self.work = 0.0

    def at(self, angles: Floats) -> _DualPoint:
        arrays, (classes, zones) = self.arrays, self.arrays.most.shape
        masses, peaks = holding_masses(arrays, self.weights @ angles)
        totals = np.add.reduceat(masses, arrays.firsts)
        chances = (masses / totals[arrays.group])[:, None]
        means = np.add.reduceat(chances * arrays.copies, arrays.firsts)
        gaps = arrays.copies - means[arrays.group]
        products = np.add.reduceat((chances * gaps)[:, :, None] * gaps[:, None, :], arrays.firsts)
        by_class = self.weights.reshape(classes, zones, len(angles))
        spread = np.einsum("cyz,czd->cyd", products * arrays.kinds[:, None, None], by_class)
        ends = np.where(angles > 0, self.lows, self.highs)
        self.work += 100 + 0.04 * gaps.size * zones + self.weights.size * (0.02 + len(angles) / 1e4)
        value = float(arrays.kinds @ (peaks + np.log(totals)) - angles @ ends) + arrays.log_orders
        return _DualPoint(
            angles,
            value + self.rounding(angles),
            (means * arrays.kinds[:, None]).ravel() @ self.weights,
            self.weights.T @ spread.reshape(self.weights.shape),
        )

    def rounding(self, angles: Floats) -> float:
        """A generous bound on the error of floating point in the logarithm of a count.

        The terms that cancel in it are each about a tilt times a sum, and good to 16 digits.
        """
        return 1e-7 + 1e-14 * float(np.abs(angles) @ self.extents + self.arrays.log_orders)

    def slopes(self, point: _DualPoint) -> Floats:
        """The gradient. At a tilt of 0 the function has a corner, and this is the least slope."""
        nearest = np.clip(point.means, self.lows, self.highs)
        tilted = [point.angles > 0, point.angles < 0]
        ends: Floats = np.select(tilted, [self.lows, self.highs], nearest)
        return point.means - ends

    def step(self, point: _DualPoint, slopes: Floats, ridge: Floats) -> Floats:
        """The tilts after a damped Newton step. A tilt with a corner at 0 stops there."""
        sides = np.where(point.angles == 0, -np.sign(slopes), np.sign(point.angles))
        cornered = self.lows < self.highs
        free = (sides != 0) | ~cornered
        while True:
            curvature = (point.covariances + np.diag(ridge))[np.ix_(free, free)]
            angles = point.angles.copy()
            angles[free] -= np.linalg.solve(curvature, slopes[free])
            crossed = cornered & (angles * sides < 0)
            stuck = crossed & (point.angles == 0)
            if not stuck.any():
                return np.where(crossed, 0.0, angles)
            free &= ~stuck


def saddle_point(arrays: ProblemArrays, guess: Floats | None = None) -> Tilt:
    """The best tilt, by the Levenberg–Marquardt method. `guess` is that of a similar problem."""
    sums = arrays.sums
    by_need = sorted(range(len(sums)), key=lambda at: (sums[at].low <= 0, -len(sums[at].cells)))
    chosen = by_need[:MAX_TILTED]
    dual = _Dual(arrays, chosen)
    point = dual.at(np.zeros(len(chosen)))
    if guess is not None and len(guess) == len(sums):
        point = min(point, dual.at(guess[chosen]), key=lambda each: each.value)
    damping = 1e-3
    for _ in range(_MOST_STEPS):
        slopes, scales = dual.slopes(point), point.covariances.diagonal() + 1e-9
        if point.value < NO_DECK or (slopes**2 / scales).sum() < _SETTLED or damping > 1e30:
            break
        tried = dual.at(dual.step(point, slopes, damping * scales))
        if tried.value < point.value:
            point, damping = tried, max(damping / 5, 1e-9)
        else:
            damping *= 10
    angles, spreads = np.zeros(len(sums)), np.full(len(sums), np.nan)
    angles[chosen], spreads[chosen] = point.angles, np.sqrt(point.covariances.diagonal().clip(0))
    return Tilt(angles, point.value, dual.rounding(point.angles), spreads, dual.work)
