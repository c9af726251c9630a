"""Whether the two sides of a sign agree: exactly, or because one is the other rounded.

`fit` compares one reading of each side. `1/3 = 0.33` holds, since 0.33 stands for everything that
rounds to it, and `1/3 = 0.34` fails. Between the two lie "loose", for a number that is right though
the sign is not, and "possible", such as a formula that fits only if its own decimals were rounded.
`verdicts` counts the first as tested, and skips the second.
"""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from fractions import Fraction

from genfunc.checking.worksheet.values import SideValue, computed
from genfunc.expressions.arithmetic import Range, rounded_from
from genfunc.expressions.numerals import Numeral
from genfunc.expressions.tokens import TextToken
from genfunc.expressions.trees import MathTree, Operation, Unreadable, is_operation, subtrees

_NEAR, _FAR = Fraction(1, 50), Fraction(1, 4)
"""Between two formulas, `≈` holds within the first share and fails beyond the second."""


class Fit(IntEnum):
    """How well two values agree."""

    FAILS = 0
    POSSIBLE = 1
    LOOSE = 2
    HOLDS = 3


def fit(left: SideValue, right: SideValue, roughly: bool) -> Fit:
    """How well `left = right` holds, or with `roughly`, `left ≈ right`."""
    if _mistakes_precedence(left, right) or _mistakes_precedence(right, left):
        return Fit.FAILS
    best = _fit(left, right, roughly)
    is_loose = (
        (left.looseness or right.looseness) if best is Fit.HOLDS else _loose_number(left, right)
    )
    if is_loose:
        best = Fit.LOOSE
    return best if left.ordinary and right.ordinary else min(best, Fit.POSSIBLE)


def _mistakes_precedence(formula: SideValue, result: SideValue) -> bool:
    """`8/2*2 = 2` is the classic mistake, and no loose way of writing a fraction."""
    is_bare = len(formula.run) == 5 and all(token.numeral for token in formula.run[::2])
    numeral = result.run[0].numeral if len(result.run) == 1 else None
    return bool(formula.looseness) and is_bare and numeral is not None and numeral.whole


def looseness(left: SideValue, right: SideValue) -> str:
    """How a sign whose fit is `LOOSE` was written loosely."""
    return left.looseness or right.looseness or _loose_number(left, right)


def _loose_number(formula: SideValue, result: SideValue) -> str:
    """How a lone number is the formula's value loosely written; empty if it is not."""
    numeral = result.tree.numeral if isinstance(result.tree, TextToken) else None
    if numeral is None or not numeral.value or result.names:
        return ""
    value = formula.exact.low
    # Two numbers, as in `3.5 = 3`, are no calculation and its result.
    if formula.tested or not isinstance(formula.tree, TextToken) or not numeral.whole:
        if numeral.value < value < numeral.value + numeral.step:
            return "the value is cut short"
        if numeral.whole and value > 1 and numeral.value - Fraction(1, 2) <= value < numeral.value:
            return "the value is rounded to a whole number"
    for factor, reason in _rescalings(formula, numeral):
        if -numeral.step / 2 <= value * factor - numeral.value < numeral.step:
            return reason
    return ""


def _rescalings(formula: SideValue, result: Numeral) -> Iterator[tuple[Fraction, str]]:
    """The factors that a formula may have left to its result's `%` or `million`, and the like."""
    numerals = [t.numeral for t in subtrees(formula.tree) if isinstance(t, TextToken) and t.numeral]
    if result.percent and (formula.exact.low > 1 or _scales_by_100(formula)):
        yield Fraction(1, 100), "the percentage is already scaled by 100"
    # `3 × 20% = 60` and `900 × 20% × .01 = 180` are loose, and `20% × 50 = 1000` is wrong.
    may_be_meant = result.value <= 100 or any(n.value in (100, Fraction(1, 100)) for n in numerals)
    has_percent = len(numerals) > 1 and any(each.percent for each in numerals)
    if has_percent and may_be_meant and not result.percent:
        for factor in (Fraction(100), Fraction(1, 100)):
            yield factor, "a percentage in it is taken as a plain number"
    if result.scale > 1 and not result.lettered and all(each.scale == 1 for each in numerals):
        yield Fraction(result.scale), "only its result names the thousands or millions"


def _fit(left: SideValue, right: SideValue, roughly: bool) -> Fit:
    stated, given = stands_for(right.tree, roughly), stands_for(left.tree, roughly)
    target = stated or right.exact
    if left.exact.meets(target) or (given and not left.settled and given.meets(right.exact)):
        return Fit.HOLDS
    if one_in := _one_in(right, roughly):
        return Fit.HOLDS if left.exact.meets(one_in) else Fit.FAILS
    if stated is None and _is_inside(left.exact, _widened(right, 1 if roughly else 2)):
        return Fit.HOLDS if roughly or given is None or left.settled else Fit.POSSIBLE
    if given is None and _is_inside(target, _widened(left, 2 if roughly else 3)):
        return Fit.POSSIBLE
    if roughly and stated is None:
        return _nearness(left.exact.low, right)
    return Fit.FAILS


def _one_in(value: SideValue, roughly: bool) -> Range | None:
    """The chances that `1 in N` stands for, as N is rounded; beside `≈`, `1/N` too."""
    match value.tree:
        case Operation("*", (one, Operation("/", (TextToken(numeral=Numeral() as n),)))):
            is_worded = any(token.meaning == "in" for token in value.run)
            low, high = rounded_from(n, n.coarse_step if roughly else n.step)
            if _is_written(one, "1") and (roughly or is_worded) and low > 0:
                return Range(1 / high, 1 / low)
    return None


def stands_for(tree: MathTree, roughly: bool) -> Range | None:
    """The values that a lone number may be a rounding of; None for a formula."""
    if isinstance(tree, TextToken):
        numeral = tree.numeral
        assert numeral is not None
        if numeral.whole and not roughly:
            return Range.at(numeral.value)
        return rounded_from(numeral, numeral.coarse_step if roughly else numeral.step)
    if not isinstance(tree, Operation) or not tree.operands:
        return None
    first = tree.operands[0]
    if tree.name == "-" and (inner := stands_for(first, roughly)):
        return Range(-inner.high, -inner.low)
    if tree.name == "*" and len(tree.operands) == 2 and _is_power_of_ten(tree.operands[1]):
        scale = computed(tree.operands[1]).low
        is_estimate = not Fraction(1, 10**6) < scale < 10**6
        if isinstance(first, TextToken) and first.numeral:
            digits = stands_for(first, roughly or (is_estimate and first.numeral.figures == 1))
            return digits and Range(digits.low * scale, digits.high * scale)
    return None


def _is_power_of_ten(tree: MathTree) -> bool:
    return is_operation(tree, "^") and _is_written(tree.operands[0], "10")


def _is_written(tree: MathTree, *texts: str) -> bool:
    """Whether the tree is a lone number, written in one of these ways."""
    return isinstance(tree, TextToken) and tree.text in texts


def _scales_by_100(value: SideValue) -> bool:
    """Whether a formula multiplies by 100, as one does to get a percentage."""
    products = (tree for tree in subtrees(value.tree) if is_operation(tree, "*"))
    return any(_is_written(each, "100") for tree in products for each in tree.operands)


def _widened(value: SideValue, figures: int) -> Range | None:
    """What a formula could come to if its decimals of so many figures are rounded."""
    numerals = (tree.numeral for tree in subtrees(value.tree) if isinstance(tree, TextToken))
    if any(numeral and not numeral.whole for numeral in numerals):
        with suppress(Unreadable):
            return computed(value.tree, figures)
    return None


def _is_inside(value: Range, wide: Range | None) -> bool:
    """Whether the value reaches strictly inside a range that is more than one number."""
    if wide is None or wide.low >= wide.high:
        return False
    return wide.low < value.high and value.low < wide.high


def _nearness(value: Fraction, estimate: SideValue) -> Fit:
    """How well a formula such as `10^115` or `22/7` does as an estimate."""
    tree, guess = estimate.tree, estimate.exact.low
    if is_operation(tree, "^") and _is_written(tree.operands[0], "2", "10") and value > 0:
        # The exponent is the logarithm, rounded or cut off.
        ratio, base = value / guess, computed(tree.operands[0]).low
        return Fit.HOLDS if ratio**2 * base >= 1 and ratio < base else Fit.FAILS
    error, size = abs(value - guess), max(abs(value), abs(guess))
    if error <= _NEAR * size:
        return Fit.HOLDS
    return Fit.POSSIBLE if error <= _FAR * size else Fit.FAILS
