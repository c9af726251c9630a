"""What the dots stand for in `40 × 39 × … × 36` and `1 + x + … + x^9`, where the step is plain.

The terms next to the dots must have one shape, and differ only in numbers that move in equal
steps. The dots then become a sum or product over the terms that were left out. Plain numbers may
also move by a constant ratio, as in `1 + 2 + 4 + … + 64`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, takewhile

from genfunc.expressions.trees import (
    ENDLESS,
    Letter,
    MathTree,
    Operation,
    Unreadable,
    is_operation,
    number_at,
    operation,
    subtrees,
)

DOTS = Operation("…", ())
_INDEX = Letter("…")
_MOST_RATIOS = 4000
_NOT_PLAIN = "the step of its … is not plain"

_TermNumbers = list[Fraction]
"""The numbers in one term, in the order of the text."""


def filled(loop: str, terms: Sequence[MathTree], prefers_ratio: bool) -> list[MathTree]:
    """The terms or factors, with a `Σ` or `Π` node in place of `DOTS`.

    `prefers_ratio` settles `2 + 4 + … + 64`, which may go on with 6 or with 8.
    """
    done = list(terms)
    for at, term in enumerate(terms):
        if term == DOTS:
            left_out = _left_out(terms[:at], terms[at + 1 :], prefers_ratio)
            done[at] = Operation(loop, (_INDEX, Fraction(1), *left_out))
    return done


def _left_out(
    before: Sequence[MathTree], after: Sequence[MathTree], prefers_ratio: bool
) -> tuple[MathTree, MathTree]:
    """How many terms the dots stand for, and the one whose place among them is `_INDEX`."""
    if not before:
        raise Unreadable(_NOT_PLAIN)
    shape = after[0] if after else before[-1]
    earlier, later = _alike(shape, before[::-1])[::-1], _alike(shape, after)
    # One term shows no step. It is taken to be 1 only if nothing else comes before the dots.
    if len(earlier) < 2 and not (earlier and later and len(before) == 1):
        raise Unreadable(_NOT_PLAIN)
    by_step = _by_step(shape, earlier, later)
    by_ratio = _by_ratio(earlier, later) if number_at(shape) is not None else None
    found = (by_ratio or by_step) if prefers_ratio else (by_step or by_ratio)
    if found is None:
        raise Unreadable(_NOT_PLAIN)
    return found


def _alike(shape: MathTree, terms: Sequence[MathTree]) -> list[_TermNumbers]:
    """The numbers of the first terms, as far as they have the shape."""
    found = takewhile(lambda numbers: numbers is not None, (_numbers(shape, t) for t in terms))
    return [numbers for numbers in found if numbers is not None]


def _numbers(shape: MathTree, term: MathTree) -> _TermNumbers | None:
    """The term's numbers, if it has the shape. `x` has that of `x^9`, and so has `1`."""
    if number_at(shape) is not None:
        number = number_at(term)
        return None if number is None else [number]
    if not isinstance(shape, Operation):
        return [] if term == shape else None
    if is_operation(term, shape.name) and len(term.operands) == len(shape.operands):
        parts = [_numbers(*pair) for pair in zip(shape.operands, term.operands, strict=True)]
        if None not in parts:
            return [number for part in parts for number in part or ()]
    if shape.name == "^" and number_at(shape.operands[1]) is not None:
        base = _all_numbers(shape.operands[0])
        if _numbers(shape.operands[0], term) == base:
            return [*base, Fraction(1)]
        if number_at(term) == 1:
            return [*base, Fraction(0)]
    return None


def _all_numbers(tree: MathTree) -> _TermNumbers:
    return [number for number in map(number_at, subtrees(tree)) if number is not None]


def _by_step(
    shape: MathTree, earlier: list[_TermNumbers], later: list[_TermNumbers]
) -> tuple[MathTree, MathTree] | None:
    last = earlier[-1]
    shown = earlier if len(earlier) > 1 else later
    all_steps = {tuple(b - a for a, b in zip(*pair, strict=True)) for pair in pairwise(shown)}
    if not all_steps:
        gaps = [b - a for a, b in zip(last, later[0], strict=True)]
        all_steps = {tuple(gap / abs(gap) if gap else gap for gap in gaps)}
    steps = all_steps.pop()
    if all_steps or not any(steps):
        return None
    term = _moving(shape, iter(zip(last, steps, strict=True)))
    if not later:
        return ENDLESS, term
    moves = list(zip(last, later[0], steps, strict=True))
    distance = next((end - start) / step for start, end, step in moves if step)
    arrives = all(start + distance * step == end for start, end, step in moves)
    return (distance - 1, term) if arrives and distance.denominator == 1 and distance > 0 else None


def _moving(shape: MathTree, moves: Iterator[tuple[Fraction, Fraction]]) -> MathTree:
    """The shape with each number as its start plus `_INDEX` steps."""
    if isinstance(shape, Operation):
        return Operation(shape.name, tuple([_moving(each, moves) for each in shape.operands]))
    if number_at(shape) is None:
        return shape
    start, step = next(moves)
    return operation("+", start, operation("*", step, _INDEX)) if step else start


def _by_ratio(
    earlier: list[_TermNumbers], later: list[_TermNumbers]
) -> tuple[MathTree, MathTree] | None:
    values = [numbers[0] for numbers in earlier]
    ratios = {b / a for a, b in pairwise(values)} if all(values) else set()
    if len(ratios) != 1 or 1 in ratios or not later:
        return None
    ratio, value, end = ratios.pop(), values[-1], later[0][0]
    for left_out in range(_MOST_RATIOS):
        value *= ratio
        if value == end:
            return Fraction(left_out), operation("*", values[-1], operation("^", ratio, _INDEX))
        if (value > end) == (ratio > 1):
            break
    return None
