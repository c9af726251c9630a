"""The exact value of a parsed side, by interval arithmetic on fractions.

A value is a `Range`. It is one number unless the side has an irrational root, or its decimals are
taken as rounded, so that 0.33 is anything from 0.325 to 0.335. The size of each result is bounded
before it is computed: `9^9^9` raises `Unreadable` at once, and its sign is skipped.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet.numerals import MAX_DIGITS, Numeral
from genfunc.checking.worksheet.parsing import TOO_LARGE, MathTree, Operation, Unreadable
from genfunc.checking.worksheet.tokens import TextToken
from genfunc.kernels import integers

MAX_BITS = MAX_DIGITS * 10 // 3
_SIDE_WORK = 4 * MAX_BITS**2
"""Python's division and gcd are quadratic, so a side's work is the sum of its sizes squared."""
_ROOT_BITS = 400


class Range(NamedTuple):
    """The numbers from `low` to `high`, both included. An exact value has the two equal."""

    low: Fraction
    high: Fraction

    @classmethod
    def at(cls, value: Fraction | int) -> "Range":
        """One number."""
        exact = Fraction(value)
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


class Evaluator:
    """Computes trees within a bound on work."""

    def __init__(
        self,
        rounded_figures: int | None = None,
        changes: Mapping[TextToken, Fraction] | None = None,
        max_bits: int = MAX_BITS,
    ) -> None:
        """Decimals of at least `rounded_figures` figures stand for all that rounds to them.

        `changes` gives other values to some of the tree's numbers, for trying a repair.
        """
        self.rounded_figures, self.changes, self.max_bits = rounded_figures, changes or {}, max_bits
        self.work = 0

    def value(self, tree: MathTree) -> Range:
        """The tree's value."""
        if not isinstance(tree, Operation):
            return self._number(tree)
        if tree.name == "other":
            token = tree.operands[0]
            assert isinstance(token, TextToken) and token.numeral and token.numeral.other
            return Range.at(token.numeral.other)
        if tree.name in ("+", "*"):
            total = self.value(tree.operands[0])
            for operand in tree.operands[1:]:
                total = self._combined(tree.name, total, self.value(operand))
            return total
        result = self._applied(tree.name, *map(self.value, tree.operands))
        self._spend(bits(result.high) // 8)
        return result

    def _number(self, token: TextToken) -> Range:
        if token in self.changes:
            return Range.at(self.changes[token])
        numeral = token.numeral
        assert numeral is not None
        least = self.rounded_figures
        is_round_percent = numeral.percent and numeral.coarse_step > Fraction(1, 100)
        if numeral.whole or is_round_percent or least is None or numeral.figures < least:
            return Range.at(numeral.value)
        return rounded_from(numeral, numeral.step)

    def _spend(self, size: float) -> None:
        self.work += int(min(size, 2 * MAX_BITS)) ** 2
        self._fits(size)
        if self.work > _SIDE_WORK:
            raise Unreadable(TOO_LARGE)

    def _fits(self, size: float) -> None:
        if size > self.max_bits:
            raise Unreadable(TOO_LARGE)

    def _combined(self, operation: str, a: Range, b: Range) -> Range:
        sizes = bits(a.high), bits(b.high)
        are_whole = a.high.denominator == b.high.denominator == 1
        self._spend(math.sqrt(sizes[0] * sizes[1]) / (100 if are_whole else 1))
        if operation == "+":
            result = Range(a.low + b.low, a.high + b.high)
        elif a.low == a.high and b.low == b.high:
            result = Range.at(a.low * b.low)
        else:
            corners = [x * y for x in a for y in b]
            result = Range(min(corners), max(corners))
        self._fits(bits(result.high))
        return result

    def _applied(self, operation: str, a: Range, b: Range | None = None) -> Range:
        if b is not None:
            if operation == "^":
                return self._power(a, b)
            return Range.at(self._ways(operation, _whole(a), _whole(b)))
        if operation in ("squared", "cubed"):
            return self._power(a, Range.at(2 if operation == "squared" else 3))
        if operation in ("!", "!!"):
            return Range.at(self._factorial(_whole(a), double=operation == "!!"))
        return _UNARY[operation](a)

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
        power = _whole(exponent)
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


def _whole(value: Range) -> int:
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
    "%": lambda a: Range(a.low / 100, a.high / 100),
    "sqrt": _root,
    "floor": lambda a: Range(Fraction(math.floor(a.low)), Fraction(math.floor(a.high))),
    "ceil": lambda a: Range(Fraction(math.ceil(a.low)), Fraction(math.ceil(a.high))),
}
