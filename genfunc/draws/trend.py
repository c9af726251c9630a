"""Whether one more card can raise or lower the value of a condition or a quantity."""

from math import inf

from genfunc.problem.intervals import IntSet
from genfunc.problem.traversal import Tree
from genfunc.problem.types import (
    AllOf,
    AnyOf,
    Breaks,
    Compare,
    Copies,
    Cover,
    Divided,
    GroupBreaks,
    Largest,
    Linear,
    Not,
    Quantity,
    Separate,
)


def trend(tree: Tree) -> set[int]:
    """The ways in which one more card can move a tree's value: 1 up, -1 down. It may overstate."""
    match tree:
        case AllOf(parts) | AnyOf(parts):
            return set().union(*map(trend, parts))
        case Not(inner) | Compare(inner, "<" | "<="):
            return {-way for way in trend(inner)}
        case Compare(inner, ">" | ">="):
            return trend(inner)
        case Compare(inner, "=" | "!=" as operator, 0) if _is_count(inner):
            return trend(Compare(inner, "<=" if operator == "=" else ">", 0))
        case Divided(inner, "//", divisor):
            return {way if divisor > 0 else -way for way in trend(inner)}
        case Linear(_, terms):
            return {way if factor > 0 else -way for factor, each in terms for way in trend(each)}
        case Copies(weights):
            return {1 if weight > 0 else -1 for _, _, weight in weights}
        case Breaks(tests):
            return set().union(*(_span_trend(spans) for _, _, spans in tests))
        case GroupBreaks(groups):
            return set().union(*(_span_trend(spans) for _, spans in groups))
        case Largest(values) if all(value >= 0 for _, _, value in values):
            return {1}
        case Cover() | Separate():
            return {1}
    return {1, -1}


def _is_count(quantity: Quantity) -> bool:
    """Whether a quantity is plainly never negative."""
    if isinstance(quantity, Copies):
        return all(weight >= 0 for _, _, weight in quantity.weights)
    return isinstance(quantity, Breaks | GroupBreaks | Cover)


def _span_trend(spans: IntSet) -> set[int]:
    """A copy more can break spans at a top end, and mend them at a bottom end."""
    return {1 for _, high in spans if high < inf} | {-1 for low, _ in spans if low > 0}
