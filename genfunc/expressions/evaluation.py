"""The value of a tree: a number, or whatever an `Algebra` makes of its unknowns.

Numbers stay numbers until they meet an unknown, so an algebra never sees a binomial or a sum's
limits. It only adds, multiplies and takes powers. Work is bounded before it is done: a sum of a
billion terms raises `Unreadable` at once.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Generic, Protocol, TypeVar

from genfunc.expressions.arithmetic import (
    MAX_BITS,
    IntervalArithmetic,
    Range,
    exactly,
    rounded_from,
    whole_number,
)
from genfunc.expressions.functions import DEFINED
from genfunc.expressions.reading import parse
from genfunc.expressions.tokens import TextToken
from genfunc.expressions.trees import (
    ENDLESS,
    HAS_LETTERS,
    LOOPS,
    TOO_LARGE,
    Letter,
    MathTree,
    Operation,
    Unreadable,
    free_names,
    is_operation,
    operands_of,
)

MAX_STEPS = 300_000
"""The most nodes that one evaluation visits, each term of a sum counted anew."""

V = TypeVar("V")
_Bindings = Mapping[str, Range]


class Algebra(Protocol[V]):
    """The values that hold unknowns. A method raises `Unreadable` for what has no such value."""

    def unknown(self, name: str) -> V:
        """An unknown on its own."""

    def constant(self, number: Fraction) -> V:
        """A number."""

    def add(self, a: V, b: V) -> V:
        """The sum."""

    def multiply(self, a: V, b: V) -> V:
        """The product."""

    def power(self, base: V, exponent: Fraction) -> V:
        """A power. That of -1 is the reciprocal, and that of 1/2 the square root."""

    def apply(self, function: str, argument: V) -> V:
        """`exp` or `log`."""

    def vanishing_power(self, base: V) -> int:
        """An exponent from which on every power of the base is 0. It ends an endless sum."""

    def keeping(self, powers: Mapping[str, int]) -> "Algebra[V]":
        """The algebra in which to compute a series whose coefficient of these powers is wanted."""

    def coefficient(self, value: V, powers: Mapping[str, int]) -> V | Fraction:
        """That coefficient, of a value of `keeping(powers)`."""


class Evaluator(Generic[V]):
    """Computes trees within bounds on work. With no algebra, a tree may have no unknown."""

    def __init__(
        self,
        algebra: Algebra[V] | None = None,
        *,
        rounded_figures: int | None = None,
        changes: Mapping[TextToken, Fraction] | None = None,
        max_bits: int = MAX_BITS,
        max_steps: int = MAX_STEPS,
    ) -> None:
        """Decimals of at least `rounded_figures` figures stand for all that rounds to them.

        `changes` gives other values to some of the tree's numbers, for trying a repair.
        """
        self._algebra, self._numbers = algebra, IntervalArithmetic(max_bits)
        self._rounded_figures, self._changes = rounded_figures, changes or {}
        self._steps_left = max_steps

    def number(self, tree: MathTree) -> Range:
        """The value of a tree that must come to a number."""
        return self._number(tree, {})

    def element(self, tree: MathTree) -> V:
        """The tree's value in the algebra, even if it is a number."""
        return self._lifted(self._value(tree, {}))

    @property
    def algebra(self) -> Algebra[V]:
        """The algebra of the part of the tree that is being computed."""
        if self._algebra is None:
            raise Unreadable(HAS_LETTERS)
        return self._algebra

    def _lifted(self, value: Range | V) -> V:
        return self.algebra.constant(exactly(value)) if isinstance(value, Range) else value

    def _number(self, tree: MathTree, bound: _Bindings) -> Range:
        return _as_number(self._value(tree, bound))

    def _value(self, tree: MathTree, bound: _Bindings) -> Range | V:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Unreadable(TOO_LARGE)
        if isinstance(tree, TextToken):
            return self._written(tree)
        if isinstance(tree, Fraction):
            return Range(tree, tree)
        if isinstance(tree, Letter):
            return bound[tree.name] if tree.name in bound else self.algebra.unknown(tree.name)
        if tree.name in ("+", "*"):
            return self._folded(tree.name, (self._value(each, bound) for each in tree.operands))
        if tree.name in LOOPS:
            return self._loop(tree, bound)
        if tree.name == "[]":
            return self._coefficient(tree, bound)
        if tree.name == "other":
            token = tree.operands[0]
            assert isinstance(token, TextToken) and token.numeral and token.numeral.other
            return Range.at(token.numeral.other)
        if tree.name == "^" and tree.operands[0] == Letter("e") and "e" not in bound:
            return self._power_of_e(tree, bound)
        return self._applied(tree.name, [self._value(each, bound) for each in tree.operands])

    def _written(self, token: TextToken) -> Range:
        if token in self._changes:
            return Range.at(self._changes[token])
        numeral, least = token.numeral, self._rounded_figures
        assert numeral is not None
        if numeral.whole or least is None or numeral.figures < least:
            return Range(numeral.value, numeral.value)
        is_round_percent = numeral.percent and numeral.coarse_step > Fraction(1, 100)
        return Range.at(numeral.value) if is_round_percent else rounded_from(numeral, numeral.step)

    def _folded(self, operator: str, values: Iterable[Range | V]) -> Range | V:
        """The sum or product, taken by halves so that a long one seldom handles long operands."""
        parts: list[Range | V] = []
        for count, value in enumerate(values, 1):
            parts.append(value)
            while count % 2 == 0:
                parts[-2:] = [self._combined(operator, *parts[-2:])]
                count //= 2
        while len(parts) > 1:
            parts[-2:] = [self._combined(operator, *parts[-2:])]
        return parts[0] if parts else Range.at(0 if operator == "+" else 1)

    def _combined(self, operator: str, a: Range | V, b: Range | V) -> Range | V:
        if isinstance(a, Range) and isinstance(b, Range):
            return self._numbers.combined(operator, a, b)
        combine = self.algebra.add if operator == "+" else self.algebra.multiply
        return combine(self._lifted(a), self._lifted(b))

    def _applied(self, function: str, arguments: list[Range | V]) -> Range | V:
        if function in DEFINED:
            parameters, formula = _definition(function)
            bound = dict(zip(parameters, map(_as_number, arguments), strict=True))
            return self._value(formula, bound)
        first = arguments[0] if arguments else None
        if first is None or isinstance(first, Range):
            return self._numbers.applied(function, list(map(_as_number, arguments)))
        if function == "-":
            return self._folded("*", (Range.at(-1), first))
        if function in ("exp", "log"):
            return self.algebra.apply(function, first)
        if function == "^":
            return self.algebra.power(first, exactly(_as_number(arguments[1])))
        if function in ("/", "sqrt"):
            return self.algebra.power(first, Fraction(-1) if function == "/" else Fraction(1, 2))
        raise Unreadable(_NOT_A_NUMBER)

    def _power_of_e(self, power: Operation, bound: _Bindings) -> Range | V:
        """`e^x` is the exponential, and in `e^2` the e is a name like any other."""
        exponent = self._value(power.operands[1], bound)
        if isinstance(exponent, Range):
            return self._applied("^", [self.algebra.unknown("e"), exponent])
        return self.algebra.apply("exp", exponent)

    def _loop(self, loop: Operation, bound: _Bindings) -> Range | V:
        index, start, end, term = loop.operands
        assert isinstance(index, Letter)
        first = whole_number(self._number(start, bound))
        if end == ENDLESS:
            last = self._last_needed(loop, first, bound)
        else:
            last = whole_number(self._number(end, bound))
        if last < first - 1:
            raise Unreadable("a sum or product in it runs backwards")
        terms = self._terms(term, index.name, range(first, last + 1), bound)
        return self._folded("+" if loop.name == "Σ" else "*", terms)

    def _terms(
        self, term: MathTree, index: str, values: range, bound: _Bindings
    ) -> Iterator[Range | V]:
        """A loop's terms. It is refused as soon as the steps of one show that all are too many."""
        for value in values:
            before = self._steps_left
            yield self._value(term, {**bound, index: Range.at(value)})
            if (before - self._steps_left) * (values[-1] - value) > self._steps_left:
                raise Unreadable(TOO_LARGE)

    def _last_needed(self, loop: Operation, first: int, bound: _Bindings) -> int:
        """Where an endless sum may stop: its terms have a factor such as `x^(2k + 1)`."""
        index, _, _, term = loop.operands
        assert isinstance(index, Letter)
        for factor in _factors(term) if loop.name == "Σ" else ():
            if not is_operation(factor, "^") or index.name in free_names(factor.operands[0]):
                continue
            base, exponent = self._value(factor.operands[0], bound), factor.operands[1]
            if not isinstance(base, Range) and _is_linear(exponent, index.name):
                here, there = (
                    exactly(self._number(exponent, {**bound, index.name: Range.at(n)}))
                    for n in (first, first + 1)
                )
                if there > here:
                    return first + max(
                        (self.algebra.vanishing_power(base) - here) // (there - here), 0
                    )
        raise Unreadable("a sum or product in it has no end")

    def _coefficient(self, extraction: Operation, bound: _Bindings) -> Range | V:
        series, *wanted = extraction.operands
        powers: dict[str, int] = {}
        for power in wanted:
            letter, exponent = operands_of(power, "^")
            assert isinstance(letter, Letter)
            powers[letter.name] = whole_number(self._number(exponent, bound))
        if min(powers.values()) < 0:
            return Range.at(0)
        outer = self.algebra
        self._algebra = outer.keeping(powers)
        try:
            inside = {name: value for name, value in bound.items() if name not in powers}
            found = outer.coefficient(self._lifted(self._value(series, inside)), powers)
        finally:
            self._algebra = outer
        return Range.at(found) if isinstance(found, Fraction) else found


_NOT_A_NUMBER = "it has an unknown where only a number is read"


def _as_number(value: object) -> Range:
    if not isinstance(value, Range):
        raise Unreadable(_NOT_A_NUMBER)
    return value


def _factors(term: MathTree) -> list[MathTree]:
    """The factors of a product, those of products inside it too."""
    if not is_operation(term, "*"):
        return [term]
    return [factor for each in term.operands for factor in _factors(each)]


def _is_linear(tree: MathTree, name: str) -> bool:
    """Whether the tree is plainly of degree 1 or less in a name."""
    if not isinstance(tree, Operation):
        return True
    varying = [each for each in tree.operands if name in free_names(each)]
    is_allowed = tree.name in ("+", "-") or len(varying) <= (1 if tree.name == "*" else 0)
    return is_allowed and all(_is_linear(each, name) for each in varying)


@cache
def _definition(function: str) -> tuple[list[str], MathTree]:
    parameters, formula = DEFINED[function]
    return parameters.split(), parse(formula, parameters.split())
