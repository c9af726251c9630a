"""Find the swept parameters that are only the bounds of rules, as in `sum(price) <= budget`.

Such a parameter changes no card and no class. So the format need not be compiled again for each of
its values: the rule is left out, and each row of the sweep is a range of the rule's quantity.

>>> format = Format(rules=["size = n + 1", "Elf < elves"], parameters={"n": 1, "elves": 2})
>>> (rule,) = swept_bounds(format, (), ["n"])
>>> rule.quantity, rule.range_at({"n": 4}).tests()
('size', [('>=', 5), ('<=', 5)])
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from genfunc.errors import GenfuncError
from genfunc.model import Format, Number, changed_format, texts_of
from genfunc.problem.family import ANY_VALUE, ValueRange
from genfunc.rules import arithmetic
from genfunc.rules.definitions import expanded, written_out
from genfunc.rules.inventory import Inventory
from genfunc.rules.ir import MIRRORED
from genfunc.rules.parser import calls, try_parse
from genfunc.rules.scope import Scope
from genfunc.rules.syntax import Node, RuleText, walk
from genfunc.rules.table import CardTable, is_number, table_of
from genfunc.text import normalize

_ORDERS = ("<", "<=", ">", ">=")
_ARITHMETIC = ("number", "negative", "sum", "product")


class SweptBound(NamedTuple):
    """A whole rule that compares one quantity with arithmetic on parameters."""

    place: int
    quantity: str
    tests: list[tuple[str, Node]]
    parameters: set[str]
    """The normalized names of those that it reads."""
    scope: Scope

    def range_at(self, values: Mapping[str, Number]) -> ValueRange:
        """The values that the rule allows once these parameters, by normalized name, are set."""
        self.scope.parameters.update(values)
        allowed = ANY_VALUE
        for operator, bound in self.tests:
            number = arithmetic.needed_expression(self.scope, bound).value({})
            allowed = allowed.where(operator, number)
        return allowed


def swept_bounds(format: Format, by: Sequence[str], names: Collection[str]) -> list[SweptBound]:
    """The rules that read these parameters; none unless all that reads them is such a rule."""
    wanted = set(map(normalize, names))
    try:
        by = [expanded(format, RuleText(text, "")).text for text in by]
        format = changed_format(written_out(format), define={})
    except GenfuncError:
        return []  # Each row reports it.
    scope = Scope(format, Inventory(CardTable((), ()), format.key), {})
    found = [
        bound
        for place, rule in enumerate(format.rules)
        if (bound := _bound(scope, place, rule)) and bound.parameters & wanted
    ]
    places = {bound.place for bound in found}
    rest = tuple(rule for place, rule in enumerate(format.rules) if place not in places)
    others = texts_of(changed_format(format, rules=rest))
    others += [*by, *format.counting, *[bound.quantity for bound in found]]
    for amounts in table_of(format.cards).amounts:
        others += [amount for amount in amounts if isinstance(amount, str)]
    if any(_may_read(text, wanted) for text in others):
        return []
    return found if wanted <= {name for bound in found for name in bound.parameters} else []


def _may_read(text: str, names: set[str]) -> bool:
    tree = try_parse(text)
    words = (node.value for node in walk(tree) if node.kind == "word") if tree else ()
    return tree is None or any(w in names or any(f"[{n}]" in w for n in names) for w in words)


def _bound(scope: Scope, place: int, rule: str) -> SweptBound | None:
    def is_constant(node: Node) -> bool:
        return all(
            part.kind in _ARITHMETIC
            or (scope.kind_of(part) == "parameter" and is_number(scope.parameters[part.value]))
            for end in node.ends
            for part in walk(end)
        )

    tree = try_parse(rule)
    if tree is None or tree.kind != "compare" or calls(rule, "picked"):
        return None
    quantities = [side for side in tree.children if not is_constant(side)]
    if len(quantities) != 1 or scope.kind_of(quantities[0]) in ("choice", "parameter"):
        return None
    quantity, tests = quantities[0], []
    for (left, right), sign in zip(pairwise(tree.children), tree.operators, strict=True):
        if left is quantity and sign == "in":
            tests += [(">=", right.ends[0]), ("<=", right.ends[-1])]
        elif left is quantity and sign in (*_ORDERS, "=") and right.kind != "range":
            tests.append((sign, right))
        elif right is quantity and sign in _ORDERS and left.kind != "range":
            tests.append((MIRRORED[sign], left))
        else:
            return None
    words = {node.value for _, bound in tests for node in walk(bound) if node.kind == "word"}
    return SweptBound(place, rule[quantity.start : quantity.end], tests, words, scope)
