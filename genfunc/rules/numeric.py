"""The comparisons inside a selector that are of numbers: `cost + 1 <= n`, `cost in 2..4`."""

from collections.abc import Callable

from genfunc.problem.evaluation import COMPARISONS
from genfunc.rules import arithmetic
from genfunc.rules.rowsets import Mask, mask_of
from genfunc.rules.scope import Scope
from genfunc.rules.syntax import Node

_NumberTest = Callable[[arithmetic.AttributeValues], bool]


def numeric_rows(scope: Scope, left: Node, sign: str, item: Node) -> Mask:
    """The rows on which a comparison of numbers holds."""
    if sign in ("has", "within"):
        raise scope.error(left, f"`{sign}` needs an attribute on its left.")
    ends = item.ends
    terms = [arithmetic.expression(scope, node) for node in (left, *ends)]
    attributes = arithmetic.attributes_of(terms)
    known = [each for each in terms if each is not None]
    if len(known) < len(terms):
        return 0
    test = number_test("=" if sign == "in" else sign, known)
    if not attributes:
        return scope.table.all_if(test({}))
    # Sorting a column pays where each of many picks compares it with a number of its own.
    if scope.picks and (rows := _ranked(scope, (left, *ends), known, test)) is not None:
        return scope.distinguish(rows)
    node, before = Node("compare", left.start, item.end), len(scope.faults)
    results, _ = arithmetic.evaluate(scope, node, attributes, scope.table.all, test)
    scope.row_tests.update(fault.rows for fault in scope.faults[before:])
    return scope.distinguish(mask_of(results.get(True, [])))


def _ranked(
    scope: Scope, nodes: tuple[Node, ...], terms: list[arithmetic.CardExpression], test: _NumberTest
) -> Mask | None:
    """The rows that pass, if a bare attribute of numbers is compared with constants."""
    at, *others = [at for at, term in enumerate(terms) if term.attributes]
    name = terms[at].attributes[0]
    is_bare = not others and nodes[at].kind in ("word", "text")
    if not is_bare or (ranking := scope.table.column(name).ranking) is None:
        return None
    bounds = [term.value({}) for term in terms if not term.attributes]
    return ranking.passing(lambda number: test({name: number}), bounds)


def number_test(sign: str, terms: list[arithmetic.CardExpression]) -> _NumberTest:
    """The comparison of two expressions or, with three, whether the first is between the others."""
    if len(terms) == 3:
        middle, low, high = terms
        return lambda values: low.value(values) <= middle.value(values) <= high.value(values)
    (left, right), compare = terms, COMPARISONS[sign]
    return lambda values: compare(left.value(values), right.value(values))
