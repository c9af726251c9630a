"""Signs between two formulas with unknowns: `(1 + x)^2 = 1 + 2x + x^2`.

Two quotients of polynomials are the same if their series agree up to a degree that `_Degrees`
bounds, so an identity that holds is proven. One that fails is most often an equation to solve. It
is a slip only if it reads as an expansion: a formula on one side, and its terms on the other.
A side that ends in `+ …` is compared as far as it goes.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import compress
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
from genfunc.kernels.digits import fraction_text
from genfunc.kernels.poly import Exponents, Terms
from genfunc.powerseries.expansion import expanded
from genfunc.powerseries.signed import WorkAllowance, as_number

EQUATION = "it may be an equation to solve"
_LONG_EXPANSION = 4
"""Nobody writes an equation to solve with this many terms opposite a product."""
_MOST_UNKNOWNS, _MOST_SHOWN = 12, 30


class TermDifference(NamedTuple):
    """The lowest term in which the two sides differ, and its coefficient in each."""

    term: str
    left: Fraction
    right: Fraction
    expansion: str | None
    """The terms that the formula really has, if one side lists them and they are few."""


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
    is_cut = [runs[0] != left.run, runs[1] != right.run]
    names = sorted(free_names(trees[0]) | free_names(trees[1]))
    a, b = _expansions(trees, names, is_cut)
    differing = sorted((key for key in a.keys() | b.keys() if a.get(key) != b.get(key)), key=_order)
    if not differing:
        return None
    is_listed = [_is_expanded(tree) for tree in trees]
    if any(is_cut) and (len(names) > 1 or is_listed != is_cut):
        raise Unreadable(HAS_LETTERS)
    listed, true = (b, a) if is_listed[1] else (a, b)
    # A formula of a much lower degree than the terms opposite is no source of them.
    degrees = [max(map(sum, terms), default=0) for terms in (listed, true)]
    is_long = len(listed) >= _LONG_EXPANSION and degrees[0] <= degrees[1] + 1
    is_near = 2 * len(differing) <= len(a.keys() | b.keys()) and _is_like(a, b)
    is_expansion = (is_near or is_long) if is_listed[0] != is_listed[1] else (is_near and is_long)
    if not is_expansion or all(is_listed) or free_names(trees[0]) != free_names(trees[1]):
        raise Unreadable(EQUATION)
    key, expansion = differing[0], None
    if any(is_listed) and len(true) <= _MOST_SHOWN and true:
        expansion = _written(true, names) + (" + …" if any(is_cut) else "")
    term = _monomial(key, names) or f"{names[0]}^0"
    in_left, in_right = (Fraction(as_number(terms.get(key, 0))) for terms in (a, b))
    return TermDifference(term, in_left, in_right, expansion)


def _expansions(trees: list[MathTree], names: list[str], is_cut: list[bool]) -> list[Terms]:
    """The terms of both sides, as far as is needed to compare them."""
    if len(names) > _MOST_UNKNOWNS:
        raise Unreadable(TOO_LARGE)
    degrees = Evaluator(_Degrees())
    if any(is_cut):
        most = min(degrees.element(tree).top for tree in compress(trees, is_cut))
    else:
        most = _Degrees().add(*map(degrees.element, trees)).top
    highs, allowance = dict.fromkeys(names, most), WorkAllowance(SERIES_WORK)
    try:
        sides = [expanded(tree, highs, allowance).terms for tree in trees]
    except LimitError:
        raise Unreadable(TOO_LARGE) from None
    # The terms before a `+ …` may go down as well as up.
    least = max((min(map(sum, terms), default=0) for terms in compress(sides, is_cut)), default=0)
    return [{k: v for k, v in terms.items() if least <= sum(k) <= most} for terms in sides]


def _monomial(key: Exponents, names: list[str]) -> str:
    return "".join(n if e == 1 else f"{n}^{e}" for n, e in zip(names, key, strict=True) if e)


def _written(terms: Terms, names: list[str]) -> str:
    """A polynomial as `check` reads it."""
    parts = []
    for key in sorted(terms, key=_order):
        value, monomial = Fraction(as_number(terms[key])), _monomial(key, names)
        number = fraction_text(abs(value))
        if monomial:
            number = "" if number == "1" else f"({number})" if "/" in number else number
        parts += ["-" if value < 0 else "+", number + monomial]
    return " ".join(parts).removeprefix("+ ")


def _order(key: Exponents) -> tuple[int, list[int]]:
    return sum(key), [-exponent for exponent in key]


def _is_like(a: Terms, b: Terms) -> bool:
    """Whether both are of one degree, and that is 2 or more."""
    return max(map(sum, a), default=0) == max(map(sum, b), default=0) > 1


def _without_tail(run: TokenRun) -> TokenRun:
    """A side without the `+ …` or `+ O(x^5)` that ends it."""
    for tail in (["…"], ["..."], ["O", "("]):
        end = len(run) - len(tail) - 1
        if end > 0 and run[end].meaning in ("+", "-") and [t.text for t in run[end + 1 :]] == tail:
            return run[:end]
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
