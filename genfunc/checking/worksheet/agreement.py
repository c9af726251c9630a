"""Whether the two sides of a sign agree: exactly, or because one is the other rounded.

`values` computes a side under each of its readings, and `fit` compares one reading of each side.
`1/3 = 0.33` holds, since 0.33 stands for everything that rounds to it, and `1/3 = 0.34` fails.
Between the two lies "possible", such as a formula that fits only if its own decimals were rounded.
`verdicts` skips such a sign.
"""

from contextlib import suppress
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet import parsing
from genfunc.checking.worksheet.arithmetic import Evaluator, Range, rounded_from
from genfunc.checking.worksheet.parsing import MathTree, Operation, Unreadable, is_operation
from genfunc.checking.worksheet.sides import SignSide, TokenRun
from genfunc.checking.worksheet.tokens import TextToken, flattened

_NEAR, _FAR = Fraction(1, 50), Fraction(1, 4)
"""Between two formulas, `≈` holds within the first share and fails beyond the second."""


class Fit(IntEnum):
    """How well two values agree."""

    FAILS = 0
    POSSIBLE = 1
    HOLDS = 2


class SideValue(NamedTuple):
    """What one side comes to under one reading."""

    exact: Range
    run: TokenRun
    tree: MathTree
    ordinary: bool = True
    """See `sides.Extent`."""
    settled: bool = False
    """An earlier link has fixed its value, so it may not pass for a rounding of something else."""


class SideValues(NamedTuple):
    """A side's value under each reading that has one, and why the others have none."""

    found: list[SideValue]
    trouble: str = ""


def values(side: SignSide) -> SideValues:
    """The side's value for each place where it may end, and each way to parse it."""
    found: list[SideValue] = []
    troubles: list[str] = []
    for extent in side.extents:
        try:
            trees = parsing.readings(extent.run)
        except Unreadable as error:
            troubles.append(str(error))
            continue
        for tree in trees:
            try:
                found.append(SideValue(Evaluator().value(tree), extent.run, tree, extent.ordinary))
            except Unreadable as error:
                troubles.append(str(error))
    if parsing.TOO_LARGE in troubles:
        return SideValues(found, parsing.TOO_LARGE)
    return SideValues(found, "" if found else troubles[0])


def fit(left: SideValue, right: SideValue, roughly: bool) -> Fit:
    """How well `left = right` holds, or with `roughly`, `left ≈ right`."""
    best = _fit(left, right, roughly)
    return best if left.ordinary and right.ordinary else min(best, Fit.POSSIBLE)


def _fit(left: SideValue, right: SideValue, roughly: bool) -> Fit:
    stated, given = stands_for(right.tree, roughly), stands_for(left.tree, roughly)
    target = stated or right.exact
    if left.exact.meets(target) or (given and not left.settled and given.meets(right.exact)):
        return Fit.HOLDS
    if _is_percentage(right.tree) and left.exact.meets(Range(target.low * 100, target.high * 100)):
        if _scales_by_100(left):
            return Fit.HOLDS
        if is_operation(left.tree, "+") and left.exact.low > 1:
            return Fit.POSSIBLE
    if not roughly and (one_in := _one_in(right)):
        return Fit.HOLDS if left.exact.meets(one_in) else Fit.FAILS
    if stated is None and _is_inside(left.exact, _widened(right, 1 if roughly else 2)):
        return Fit.HOLDS if roughly or given is None or left.settled else Fit.POSSIBLE
    if given is None and _is_inside(target, _widened(left, 2 if roughly else 3)):
        return Fit.POSSIBLE
    if roughly and stated is None:
        return _nearness(left.exact.low, right)
    return Fit.FAILS


def _one_in(value: SideValue) -> Range | None:
    """The chances that `1 in N` stands for, as N is rounded; None for any other side."""
    first, *rest = value.run
    if first.text != "1" or len(rest) != 2 or rest[0].meaning != "in" or not rest[1].numeral:
        return None
    low, high = rounded_from(rest[1].numeral, rest[1].numeral.step)
    return Range(1 / high, 1 / low) if low > 0 else None


def stands_for(tree: MathTree, roughly: bool) -> Range | None:
    """The values that a lone number may be a rounding of; None for a formula."""
    if isinstance(tree, TextToken):
        numeral = tree.numeral
        assert numeral is not None
        if numeral.whole and not roughly:
            return Range.at(numeral.value)
        return rounded_from(numeral, numeral.coarse_step if roughly else numeral.step)
    first = tree.operands[0]
    if tree.name == "-" and (inner := stands_for(first, roughly)):
        return Range(-inner.high, -inner.low)
    if tree.name == "*" and len(tree.operands) == 2 and _is_power_of_ten(tree.operands[1]):
        scale = Evaluator().value(tree.operands[1]).low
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


def _is_percentage(tree: MathTree) -> bool:
    return isinstance(tree, TextToken) and tree.numeral is not None and tree.numeral.percent


def _scales_by_100(value: SideValue) -> bool:
    """Whether a formula multiplies by 100, as one does to get a percentage."""
    tree = value.tree
    return is_operation(tree, "*") and any(_is_written(each, "100") for each in tree.operands)


def _widened(value: SideValue, figures: int) -> Range | None:
    """What a formula could come to if its decimals of so many figures are rounded."""
    if any(token.numeral and not token.numeral.whole for token in flattened(value.run)):
        with suppress(Unreadable):
            return Evaluator(rounded_figures=figures).value(value.tree)
    return None


def _is_inside(value: Range, wide: Range | None) -> bool:
    """Whether the value reaches strictly inside a range that is more than one number."""
    if wide is None or wide.low >= wide.high:
        return False
    return wide.low < value.high and value.low < wide.high


def _nearness(value: Fraction, estimate: SideValue) -> Fit:
    """How well a formula such as `1 in 5`, `10^115` or `22/7` does as an estimate."""
    tree, guess = estimate.tree, estimate.exact.low
    if isinstance(tree, Operation) and value > 0 and guess > 0:
        first, last = tree.operands[0], tree.operands[-1]
        is_one_over = len(tree.operands) == 2 and _is_written(first, "1")
        if is_one_over and is_operation(last, "/"):
            one_in = stands_for(last.operands[0], roughly=True)
            if one_in:
                return Fit.HOLDS if one_in.meets(Range.at(1 / value)) else Fit.FAILS
        if tree.name == "^" and isinstance(first, TextToken) and first.text in ("2", "10"):
            # The exponent is the logarithm, rounded or cut off.
            ratio, base = value / guess, int(first.text)
            return Fit.HOLDS if ratio**2 * base >= 1 and ratio < base else Fit.FAILS
    error, size = abs(value - guess), max(abs(value), abs(guess))
    if error <= _NEAR * size:
        return Fit.HOLDS
    return Fit.POSSIBLE if error <= _FAR * size else Fit.FAILS
