"""Signs between two formulas with unknowns: `(1 + x)^2 = 1 + 2x + x^2`.

Two quotients of polynomials are the same if their series agree up to a degree that `_Degrees`
bounds, so an identity that holds is proven. One that fails is most often an equation to solve. It
is a slip only if it reads as an expansion: a formula on one side, and its terms on the other.
A side that ends in `+ …` is compared as far as it goes.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet.sides import Extent, SignSide, TokenRun
from genfunc.checking.worksheet.values import SERIES_WORK, NamedTrees, values
from genfunc.errors import LimitError
from genfunc.expressions.evaluation import Evaluator
from genfunc.expressions.trees import (
    HAS_LETTERS,
    LOOPS,
    TOO_LARGE,
    MathTree,
    Operation,
    Unreadable,
    free_names,
    operands_of,
    subtrees,
)
from genfunc.kernels.poly import Exponents, Terms
from genfunc.powerseries.algebra import SeriesAlgebra, as_fraction
from genfunc.powerseries.signed import WorkAllowance

EQUATION = "it may be an equation to solve"
_LONG_EXPANSION = 4
"""Nobody writes an equation to solve with this many terms opposite a product."""
_MOST_UNKNOWNS = 12


class TermDifference(NamedTuple):
    """The lowest term in which the two sides differ, and its coefficient in each."""

    term: str
    left: Fraction
    right: Fraction
    expanded_is_right: bool
    """Whether the side that lists its terms is the right one, and not the left."""


class _Degree(NamedTuple):
    """Bounds on the total degrees of a quotient's numerator and denominator."""

    top: int
    bottom: int


class _Degrees:
    """The `Algebra` of those bounds."""

    def unknown(self, name: str) -> _Degree:
        return _Degree(1, 0)

    def constant(self, number: Fraction) -> _Degree:
        return _Degree(0, 0)

    def add(self, a: _Degree, b: _Degree) -> _Degree:
        return _Degree(max(a.top + b.bottom, b.top + a.bottom), a.bottom + b.bottom)

    def multiply(self, a: _Degree, b: _Degree) -> _Degree:
        return _Degree(a.top + b.top, a.bottom + b.bottom)

    def power(self, base: _Degree, exponent: Fraction) -> _Degree:
        if exponent.denominator != 1:
            raise Unreadable(HAS_LETTERS)
        top, bottom = base if exponent >= 0 else base[::-1]
        return _Degree(top * abs(exponent.numerator), bottom * abs(exponent.numerator))

    def apply(self, function: str, argument: _Degree) -> _Degree:
        raise Unreadable(HAS_LETTERS)

    def vanishing_power(self, base: _Degree) -> int:
        raise Unreadable("a sum or product in it has no end")

    def keeping(self, powers: Mapping[str, int]) -> "_Degrees":
        raise Unreadable(HAS_LETTERS)

    def coefficient(self, value: _Degree, powers: Mapping[str, int]) -> _Degree:
        raise Unreadable(HAS_LETTERS)


def difference(
    left: SignSide, right: SignSide, named: Sequence[NamedTrees]
) -> TermDifference | None:
    """None if the sides are identical. It raises `Unreadable` if the sign cannot be tested."""
    runs = [_without_tail(side.run) for side in (left, right)]
    trees = [_formula(run, named) for run in runs]
    names = sorted(free_names(trees[0]) | free_names(trees[1]))
    if len(names) > _MOST_UNKNOWNS:
        raise Unreadable(TOO_LARGE)
    degrees = Evaluator(_Degrees())
    cut = [t for t, run, side in zip(trees, runs, (left, right), strict=True) if run != side.run]
    if cut:
        degree = min(degrees.element(tree).top for tree in cut)
    else:
        degree = _Degrees().add(*map(degrees.element, trees)).top
    algebra = SeriesAlgebra(dict.fromkeys(names, degree), WorkAllowance(SERIES_WORK))
    try:
        a, b = (Evaluator(algebra).element(tree) for tree in trees)
    except LimitError:
        raise Unreadable(TOO_LARGE) from None
    keys = sorted((key for key in a.keys() | b.keys() if sum(key) <= degree), key=_order)
    differing = [key for key in keys if a.get(key) != b.get(key)]
    if not differing:
        return None
    if cut and (len(names) > 1 or not all(map(_is_expanded, cut))):
        raise Unreadable(HAS_LETTERS)
    expanded = [_is_expanded(tree) for tree in trees]
    listed = b if expanded[1] else a
    is_near = 2 * len(differing) <= len(keys) and _is_like(a, b)
    if expanded[0] == expanded[1] or not (is_near or len(listed) >= _LONG_EXPANSION):
        raise Unreadable(EQUATION)
    if free_names(trees[0]) != free_names(trees[1]):
        raise Unreadable(EQUATION)
    key = differing[0]
    term = " ".join(n if e == 1 else f"{n}^{e}" for n, e in zip(names, key, strict=True) if e)
    coefficients = as_fraction(a.get(key, 0)), as_fraction(b.get(key, 0))
    return TermDifference(term or f"{names[0]}^0", *coefficients, expanded[1])


def _order(key: Exponents) -> tuple[int, list[int]]:
    return sum(key), [-exponent for exponent in key]


def _is_like(a: Terms, b: Terms) -> bool:
    """Whether both are of one degree, and that is 2 or more."""
    return max(map(sum, a), default=0) == max(map(sum, b), default=0) > 1


def _without_tail(run: TokenRun) -> TokenRun:
    """A side without the `+ …` or `+ O(x^5)` that ends it."""
    for length, is_tail in (
        (1, run and run[-1].meaning == "dots"),
        (2, run[-2:] and run[-2:][0].text == "O"),
    ):
        if is_tail and len(run) > length + 1 and run[-length - 1].meaning in ("+", "-"):
            return run[: -length - 1]
    return run


def _formula(run: TokenRun, named: Sequence[NamedTrees]) -> MathTree:
    side = values(SignSide((Extent(run),)), named)
    if side.formula is None:
        raise Unreadable(side.trouble or HAS_LETTERS)
    return side.formula


def _is_expanded(tree: MathTree) -> bool:
    """Whether a formula only lists terms: no unknown is in a sum, quotient or function."""
    for term in operands_of(tree, "+"):
        inner = term.operands[-1] if isinstance(term, Operation) and term.name == LOOPS[0] else term
        for node in subtrees(inner):
            is_monomial = not isinstance(node, Operation) or node.name in ("*", "-", "^")
            if not is_monomial and free_names(node) & free_names(term):
                return False
    return True
