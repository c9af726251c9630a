"""Exact arithmetic on the numbers of a formula, as intervals of fractions.

A value is a `Range`. It is one number unless the formula has an irrational root, or its decimals
are taken as rounded, so that 0.33 is anything from 0.325 to 0.335. The size of each result is
bounded before it is computed: `9^9^9` raises `Unreadable` at once.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.expressions.numerals import MAX_DIGITS, Numeral
from genfunc.expressions.trees import TOO_LARGE, Unreadable
from genfunc.kernels import integers

MAX_BITS = MAX_DIGITS * 10 // 3
_MOST_WORK = 4 * MAX_BITS**2
"""Python's division and gcd are quadratic, so a formula's work is the sum of its sizes squared."""
_FUNCTION_WORK, _OPERATOR_WORK = 50_000, 500
"""The work for each bit of a result, which is what counts in a long sum of smaller terms."""
_ROOT_BITS = 400


class Range(NamedTuple):
    """The numbers from `low` to `high`, both included. An exact value has the two equal."""

    low: Fraction
    high: Fraction

    @classmethod
    def at(cls, value: Fraction | int) -> "Range":
        """One number."""
        exact = value if isinstance(value, Fraction) else Fraction(value)
        return cls(exact, exact)

    def meets(self, other: "Range") -> bool:
        """Whether some number is in both."""
        return self.low <= other.high and other.low <= self.high


def rounded_from(numeral: Numeral, step: Fraction) -> Range:
    """The values that round to a number at this step, whichever way a tie goes."""
    value = numeral.value
    if numeral.cut_short:
        return Range(value - numeral.step / 2, value + numeral.step)
    # To one figure, 600 is not 1,000: below a power of ten the figures are ten times as fine.
    below = step / 20 if value == step > numeral.step else step / 2
    return Range(value - below, value + step / 2)


def bits(value: Fraction) -> int:
    """The size of a number."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class IntervalArithmetic:
    """The operations on numbers, within one bound on their work in all."""

    def __init__(self, max_bits: int = MAX_BITS) -> None:
        self.max_bits, self.work = max_bits, 0

    def _spend(self, size: float) -> None:
        self.work += int(min(size, 2 * MAX_BITS)) ** 2
        self._fits(size)
        if self.work > _MOST_WORK:
            raise Unreadable(TOO_LARGE)

    def _fits(self, size: float) -> None:
        if size > self.max_bits:
            raise Unreadable(TOO_LARGE)

    def combined(self, operation: str, a: Range, b: Range) -> Range:
        """The sum, for `+`, or else the product."""
        sizes = bits(a.high), bits(b.high)
        are_whole = a.high.denominator == b.high.denominator == 1
        self._spend(math.sqrt(sizes[0] * sizes[1]) / (100 if are_whole else 1))
        self.work += _OPERATOR_WORK * max(sizes)
        if a.low == a.high and b.low == b.high:
            result = Range.at(a.low + b.low if operation == "+" else a.low * b.low)
        elif operation == "+":
            result = Range(a.low + b.low, a.high + b.high)
        else:
            corners = [x * y for x in a for y in b]
            result = Range(min(corners), max(corners))
        self._fits(bits(result.high))
        return result

    def applied(self, function: str, arguments: Sequence[Range]) -> Range:
        """A function's value."""
        result = self._applied(function, arguments)
        self.work += _FUNCTION_WORK * bits(result.high)
        self._spend(bits(result.high) // 8)
        return result

    def _applied(self, function: str, arguments: Sequence[Range]) -> Range:
        if function in _UNARY:
            return _UNARY[function](*arguments)
        if function == "^":
            return self._power(*arguments)
        if function in ("min", "max"):
            choose = min if function == "min" else max
            return Range(choose(a.low for a in arguments), choose(a.high for a in arguments))
        if function in ("exp", "log", "∞", ":", "…"):
            raise Unreadable("it is no one exact number", function)
        first, *rest = map(whole_number, arguments)
        if function in ("!", "!!"):
            return Range.at(self._factorial(first, double=function == "!!"))
        if function == "multinomial":
            return self._multinomial([first, *rest])
        if len(rest) == 1:
            return Range.at(self._ways(function, first, rest[0]))
        if sum(rest) != first:
            raise Unreadable("the parts of its multinomial do not add up to the whole")
        return self._multinomial(rest)

    def _multinomial(self, parts: Sequence[int]) -> Range:
        ways, total = Range.at(1), 0
        for part in parts:
            total += part
            ways = self.combined("*", ways, Range.at(self._ways("C", total, part)))
        return ways

    def _factorial(self, n: int, double: bool) -> int:
        if n < 0:
            raise Unreadable("it takes the factorial of a negative number")
        self._fits(n)
        self._fits(math.lgamma(n + 1) / math.log(2) / (2 if double else 1))
        return int(integers.double_fac(n) if double else integers.fac(n))

    def _ways(self, operation: str, n: int, k: int) -> int:
        """Combinations or permutations; none if there are too few things to choose from."""
        if operation == "multiset":
            return self._ways("C", n + k - 1, k) if k else 1
        if not 0 <= k <= n:
            return 0
        if operation == "C":
            k = min(k, n - k)
        self._fits(k)
        # C(n, k) < (e n / k)^k, and it is below 2^n.
        size = min(k * (math.log2(n) - math.log2(k) + 1.45), n) if k else 0
        self._fits(size)
        ways = int(integers.comb(n, k))
        if operation == "C":
            return ways
        self._fits(size + math.lgamma(k + 1) / math.log(2))
        return ways * self._factorial(k, double=False)

    def _power(self, base: Range, exponent: Range) -> Range:
        if exponent == Range.at(Fraction(1, 2)):
            return _root(base)
        power = whole_number(exponent)
        if power < 0:
            base, power = _reciprocal(base), -power
        if base.low == base.high and base.low in (-1, 0, 1):
            power = min(power, 2 + power % 2)
        self._fits(power)
        self._fits(power * max(math.log2(max(abs(x.numerator), x.denominator)) for x in base))
        ends = [x**power for x in set(base)]
        if power and base.low < 0 < base.high:
            ends.append(Fraction(0))
        return Range(min(ends), max(ends))


def exactly(value: Range) -> Fraction:
    """The one number of a range that must have only one."""
    if value.low != value.high:
        raise Unreadable("it has an irrational number where only fractions are read")
    return value.low


def whole_number(value: Range) -> int:
    """The one number of a range that must be a whole number."""
    if value.low != value.high or value.low.denominator != 1:
        raise Unreadable("it has a fraction where only whole numbers are read")
    return value.low.numerator


def _reciprocal(value: Range) -> Range:
    if value.low <= 0 <= value.high:
        raise Unreadable("it divides by zero")
    return Range(1 / value.high, 1 / value.low)


def _root(value: Range) -> Range:
    """The square root: exact if it is a fraction, else to 120 digits."""
    if value.low < 0:
        raise Unreadable("it takes the root of a negative number")
    ends = []
    for end, round_up in ((value.low, False), (value.high, True)):
        square = end.numerator * end.denominator << 2 * _ROOT_BITS
        root = math.isqrt(square)
        if round_up and root**2 < square:
            root += 1
        ends.append(Fraction(root, end.denominator << _ROOT_BITS))
    return Range(*ends)


_UNARY: dict[str, Callable[[Range], Range]] = {
    "-": lambda a: Range(-a.high, -a.low),
    "/": _reciprocal,
    "sqrt": _root,
    "floor": lambda a: Range(Fraction(math.floor(a.low)), Fraction(math.floor(a.high))),
    "ceil": lambda a: Range(Fraction(math.ceil(a.low)), Fraction(math.ceil(a.high))),
}
