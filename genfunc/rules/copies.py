"""Tests on the number of copies of one card, or of one group of cards.

They are the bound of `each(all) <= 4`, and the last argument of `distinct(all, copies = 2)`. Either
becomes a set of numbers, which may depend on the card's attributes, as in `each(all) <= limit`.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from genfunc.errors import InputError
from genfunc.problem import intervals
from genfunc.problem.intervals import IntSet
from genfunc.rules import arithmetic, ir
from genfunc.rules.comparisons import NEGATED, numeric_items
from genfunc.rules.scope import Scope
from genfunc.rules.selectors import Pieces
from genfunc.rules.syntax import Node


class CopyTest(NamedTuple):
    """Where a test is written, the attributes that it reads, and the copies that then pass."""

    node: Node
    attributes: tuple[str, ...]
    passing: Callable[[arithmetic.AttributeValues], IntSet]

    def negated(self) -> "CopyTest":
        """The test that the other numbers pass."""
        return self._replace(passing=lambda values: intervals.other_copies(self.passing(values)))


def is_copies(node: Node) -> bool:
    """Whether the node is the word `copies`."""
    return node.kind == "word" and node.value == "copies"


def copies_test(scope: Scope, node: Node) -> CopyTest:
    """A condition on the word `copies`: `copies = 2`, `2 <= copies <= 3`, `copies in (0, 4)`."""
    if node.kind == "not":
        return copies_test(scope, node.children[0]).negated()
    if node.kind == "or":
        return _all_of(
            node, [copies_test(scope, part).negated() for part in node.children]
        ).negated()
    if node.kind == "and":
        return _all_of(node, [copies_test(scope, part) for part in node.children])
    if node.kind != "compare":
        raise _no_test(scope, node)
    tests = []
    for (left, right), sign in zip(pairwise(node.children), node.operators, strict=True):
        if is_copies(left):
            tests.append(copies_bound(scope, sign, right))
        elif is_copies(right) and sign in ir.MIRRORED:
            tests.append(copies_bound(scope, ir.MIRRORED[sign], left))
        else:
            raise _no_test(scope, node)
    return _all_of(node, tests)


def _no_test(scope: Scope, node: Node) -> InputError:
    advice = "Join selectors with `and` or `or`."
    return scope.error(node, f"A comparison such as `copies >= 2` should stand here. {advice}")


def _all_of(node: Node, tests: list[CopyTest]) -> CopyTest:
    attributes = tuple(dict.fromkeys(name for test in tests for name in test.attributes))
    return CopyTest(
        node, attributes, lambda values: intervals.intersection(*(t.passing(values) for t in tests))
    )


def cards_by_copies(scope: Scope, test: CopyTest, selection: Pieces) -> ir.CopyTests:
    """The selected cards by the numbers of copies that pass."""
    bound, attributes, passing = test
    if not attributes:
        fixed = passing({})
        return [(zones, fixed, rows) for zones, rows in selection]
    scope.columns.update(attributes)
    parts: ir.CopyTests = []
    for zones, mask in selection:
        results, missing = arithmetic.evaluate(scope, bound, attributes, mask, passing)
        parts += [(zones, allowed, rows) for allowed, rows in results.items()]
        scope.fault(bound, missing, lambda row: _lacks(scope, attributes, row))
    return parts


def _lacks(scope: Scope, attributes: tuple[str, ...], row: int) -> str:
    name = next(name for name in attributes if scope.table.column(name).cell[row] in (None, ()))
    return (
        f"{scope.inventory.describe(row)} has no `{name}` to bound its copies. "
        f"Give it one, or select the cards that have one: each({name} >= 0)."
    )


def copies_bound(scope: Scope, sign: str, bound: Node) -> CopyTest:
    """The test `copies sign bound`."""
    positive = NEGATED.get(sign, sign)
    if positive in ("has", "within"):
        raise scope.error(bound, f"Copies are numbers, so `{sign}` does not apply. Write `in`.")
    items = [
        [arithmetic.expression(scope, end) for end in item.ends]
        for item in numeric_items(scope, positive, bound)
    ]
    known = [[end for end in item if end] for item in items if all(item)]

    def passing(values: arithmetic.AttributeValues) -> IntSet:
        ends = [[end.value(values) for end in item] for item in known]
        if positive in ("in", "="):
            found = intervals.union(
                part for item in ends for part in intervals.copies_between(item[0], item[-1])
            )
        else:
            found = intervals.copies_where(positive, ends[0][0]) if ends else ()
        return found if sign == positive else intervals.other_copies(found)

    return CopyTest(
        bound, arithmetic.attributes_of([end for item in items for end in item]), passing
    )
