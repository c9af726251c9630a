"""Quotients, powers with any rational exponent, `exp` and `log`, on the terms of series.

Each function of a short series satisfies a linear recurrence, which takes time in proportion to
the result. That of a long series comes from Newton's iteration, which takes a few products.

Both go by total degree, through the operator θ that multiplies each term by its total degree. It
obeys the rules of a derivative, and unlike one it loses no power.

>>> fibonacci = quotient({(0,): 1}, {(0,): 1, (1,): -1, (2,): -1}, [5], WorkAllowance())
>>> [int(value) for value in fibonacci.values()]
[1, 1, 2, 3, 5, 8]
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from genfunc import progress
from genfunc.kernels import costs
from genfunc.kernels.integers import mpz
from genfunc.kernels.poly import Big, Terms
from genfunc.kernels.recurrence import layered_recurrence
from genfunc.powerseries import signed
from genfunc.powerseries.signed import WorkAllowance, negated, product, ratio, total

SHORT = 100
"""The most terms for which a recurrence is quicker than Newton's iteration."""
_LAYER = 4.0
"""The work of setting up one total degree of a recurrence."""
_BATCH = 10_000
"""A recurrence pays, and reports its progress, after this much work."""


def one(highs: Sequence[int]) -> Terms:
    """The series 1."""
    return {(0,) * len(highs): mpz(1)}


def quotient(a: Terms, b: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """a / b, where b has a constant term."""
    constant = b[(0,) * len(highs)]
    if len(b) == 1 or not a:
        return product(a, {(0,) * len(highs): ratio(1, constant)}, highs, allowance)
    if len(b) <= SHORT:  # b F = a
        return _by_recurrence(a, b, lambda j, n: -1, lambda n: constant, highs, allowance)
    inverse = {(0,) * len(highs): ratio(1, constant)}
    for degree, box in _doublings(b, highs, allowance):
        error = total(one(box), negated(product(signed.cut(b, box), inverse, box, allowance)))
        correction = product(inverse, _up_to(error, degree), box, allowance)
        inverse = total(inverse, _up_to(correction, degree))
    return product(a, inverse, highs, allowance)


def power(base: Terms, exponent: Fraction, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """Any power of a series whose constant term is 1."""
    p, q = exponent.numerator, exponent.denominator
    if len(base) <= SHORT:  # base θF = exponent F θbase
        return _by_recurrence(
            one(highs), base, lambda j, n: p * j - q * n, lambda n: q * n or 1, highs, allowance
        )
    if q == 1:
        whole = base if p > 0 else quotient(one(highs), base, highs, allowance)
        return signed.power(whole, abs(p), highs, allowance)
    factor = {(0,) * len(highs): ratio(p, q)}
    return exp(product(log(base, highs, allowance), factor, highs, allowance), highs, allowance)


def exp(argument: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """The exponential of a series with no constant term."""
    found = one(highs)
    if len(argument) <= SHORT:  # θF = F θargument
        return _by_recurrence(found, argument, lambda j, n: j, lambda n: n or 1, highs, allowance)
    for degree, box in _doublings(argument, highs, allowance):
        error = total(signed.cut(argument, box), negated(log(found, box, allowance)))
        correction = product(found, _up_to(error, degree), box, allowance)
        found = total(found, _up_to(correction, degree))
    return found


def log(argument: Terms, highs: Sequence[int], allowance: WorkAllowance) -> Terms:
    """The logarithm of a series whose constant term is 1."""
    derived = {key: value * sum(key) for key, value in argument.items() if any(key)}
    found = quotient(derived, argument, highs, allowance)
    return {key: ratio(value, sum(key)) for key, value in found.items()}


def _up_to(terms: Terms, degree: int) -> Terms:
    return {key: value for key, value in terms.items() if sum(key) <= degree}


def _least_layers(terms: Terms, highs: Sequence[int], allowance: WorkAllowance) -> float:
    """How many total degrees a function of the series has at least. Too many are refused."""
    layers = costs.clamp(max([signed.fitting(k, highs) for k in terms if any(k)], default=0))
    allowance.foresee(layers * _LAYER, costs.stored(layers, 1, len(highs)))
    return layers


def _doublings(
    terms: Terms, highs: Sequence[int], allowance: WorkAllowance
) -> Iterator[tuple[int, list[int]]]:
    """The total degree that each of Newton's steps makes right, and the powers that it needs."""
    _least_layers(terms, highs, allowance)
    columns = zip(*terms, strict=True)
    top = sum([high for high, column in zip(highs, columns, strict=True) if any(column)])
    for halvings in reversed(range(top.bit_length())):
        degree = top >> halvings
        yield degree, [min(high, degree) for high in highs]
        progress.report(degree, top)


def _by_recurrence(
    start: Terms,
    steps: Terms,
    weight: Callable[[int, int], int],
    divisor: Callable[[int], Big],
    highs: Sequence[int],
    allowance: WorkAllowance,
) -> Terms:
    """`layered_recurrence` over the rationals.

    How long the coefficients grow cannot be told beforehand, so the work is paid for as it is done.
    It is refused as soon as the layers to come would be past the limits even if they grew no more.
    """
    steps = {key: value for key, value in steps.items() if any(key)}
    if not steps:
        return start
    meter = _Meter(steps, _least_layers(steps, highs, allowance), len(highs), allowance)
    return layered_recurrence(
        start, steps, highs, weight=weight, divisor=divisor, divide=ratio, on_layer=meter.count
    )


class _Meter:
    """Pays for the layers of a recurrence, of which at least `layers` are expected."""

    def __init__(self, steps: Terms, layers: float, rank: int, allowance: WorkAllowance) -> None:
        self.steps, self.step_bits = len(steps), sum(signed.size_of(steps))
        self.layers, self.rank, self.allowance = layers, rank, allowance
        self.done, self.memory, self.unreported = 0, 0.0, 0.0

    def count(self, terms: int, typical: Big) -> None:
        """Pay for a layer of so many terms, each about as long as the typical one."""
        top, bottom = typical.numerator.bit_length(), typical.denominator.bit_length()
        each = self.steps * (costs.PAIR + costs.product_work(top + bottom, self.step_bits))
        work = _LAYER + terms * (each + (self.steps - 1) * signed.reducing_work(top, bottom))
        memory = costs.stored(terms, top + bottom, self.rank)
        self.done += 1
        self.memory += memory
        self.unreported += work
        self.allowance.spend(work)
        if self.unreported > _BATCH or self.memory > self.allowance.memory:
            self.unreported = 0
            left = max(self.layers - self.done, 0)
            self.allowance.foresee(left * work, self.memory + left * memory)
            progress.report(self.done, int(self.layers))
