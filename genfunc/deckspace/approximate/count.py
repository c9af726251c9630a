"""An approximate count: the ceiling of a mixture times the mean weight of its trials."""

from fractions import Fraction
from math import floor, log

from genfunc import progress
from genfunc.deckspace.approximate.results import Estimate, IntervalKind
from genfunc.estimation.effort import DEFAULT_PRECISION, tell_shortfall
from genfunc.estimation.mixture import ROUND_WORK, Mixture, generator

_SMALLEST_ROUND = 2000


def count_by_trials(mixture: Mixture, seed: str, precision: float | None) -> Estimate:
    """Draw trials until the interval is as short as asked, or the work for it is used up."""
    if not mixture.proposals:
        return Estimate.exactly(0, seed)
    if mixture.certain:
        result = _scaled(mixture, (1, 1, 1), "bound", seed)
    else:
        result = _sampled(mixture, seed, precision)
    tell_shortfall(float(result.precision), precision)
    return result


def _sampled(mixture: Mixture, seed: str, precision: float | None) -> Estimate:
    weights, random, target = mixture.weights, generator(seed), precision or DEFAULT_PRECISION
    most = mixture.effort.affordable(weights.needed, mixture.trial_work, precision)
    done = 0
    while True:
        planned = min(weights.needed(target), most)
        progress.report(done, int(planned))
        remaining = min(max(planned - done, planned / 20), most - done)
        number = min(remaining, ROUND_WORK / mixture.trial_work)
        values = mixture.weigh(max(number, _SMALLEST_ROUND), random)
        weights.add(values, weights.best_bet(planned))
        done += len(values)
        result = _scaled(mixture, weights.interval(), "99.9% confidence", seed)
        if done >= most or result.precision <= target:
            return result


def _scaled(
    mixture: Mixture, weights: tuple[float, float, float], interval: IntervalKind, seed: str
) -> Estimate:
    """The counts for a mean weight and its ends, widened by what rounding and dropping may hide."""
    middle, low, high = (_exp(mixture.log_ceiling) * Fraction(each) for each in weights)
    margin = _exp(mixture.rounding)
    dropped = _exp(max(mixture.log_dropped, mixture.log_ceiling - 100))
    return Estimate.of(middle, low / margin, (high + dropped) * margin, interval, seed)


def _exp(power: float) -> Fraction:
    """exp(power), however far it is past the range of a float."""
    bits = power / log(2)
    return Fraction(2 ** (bits % 1)) * Fraction(2) ** floor(bits)
