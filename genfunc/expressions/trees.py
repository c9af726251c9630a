"""The tree of a formula, and the operations on trees."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeGuard

from genfunc.errors import InputError
from genfunc.expressions.tokens import TextToken

TOO_LARGE = "too large to compute"
HAS_LETTERS = "it has letters or words in it"
LOOPS = ("Σ", "Π")


class Unreadable(InputError):
    """A formula cannot be parsed or has no value. The text is a clause that says why."""

    def __init__(self, reason: str, culprit: str = "") -> None:
        super().__init__(reason)
        self.culprit = culprit
        """The piece of the formula that is at fault, if one is."""


class Letter(NamedTuple):
    """A name in a formula: an unknown, the index of a sum, or a value that was named before."""

    name: str


class Operation(NamedTuple):
    """An inner node of a tree.

    - `+` and `*` take any number of operands. `-` and `/` take one: they are the negative and the
      reciprocal, so `a / b` is `a` times the reciprocal of `b`.
    - `Σ` and `Π` take the index, its first value, its last or `ENDLESS`, and the term.
    - `[]` takes a series and then a `^` for each unknown: `[x^2] f` is `[]` of `f` and `x^2`.
    - `other` takes a number such as `1.234`, and is its value with the marks' roles exchanged.
    - `:` takes the two ends of R's `1:4`, which has no value until `sum` or `prod` makes it a loop.
    - Any other name is that of a function in `functions`.
    """

    name: str
    operands: tuple["MathTree", ...]


MathTree = Operation | Letter | TextToken | Fraction
"""A number is its token if it was written, and a `Fraction` if it is only implied."""

ENDLESS = Operation("∞", ())


def operation(name: str, *operands: MathTree) -> MathTree:
    """A node, except that a sum or product of one operand is that operand."""
    is_single = name in ("+", "*") and len(operands) == 1
    return operands[0] if is_single else Operation(name, operands)


def is_operation(tree: MathTree, name: str) -> TypeGuard[Operation]:
    """Whether the tree's root is this operation."""
    return isinstance(tree, Operation) and tree.name == name


def operands_of(tree: MathTree, name: str) -> tuple[MathTree, ...]:
    """The terms of a sum or the factors of a product. Any other tree is its own only one."""
    return tree.operands if is_operation(tree, name) else (tree,)


def subtrees(tree: MathTree) -> Iterator[MathTree]:
    """The tree and everything in it, in the order of the text."""
    pending = [tree]
    while pending:
        each = pending.pop()
        yield each
        if isinstance(each, Operation):
            pending += reversed(each.operands)


def number_at(leaf: MathTree) -> Fraction | None:
    """The value of a tree that is one number."""
    if isinstance(leaf, TextToken):
        return leaf.numeral.value if leaf.numeral else None
    return leaf if isinstance(leaf, Fraction) else None


def _bound_names(node: Operation) -> set[str]:
    """The names that have a meaning of their own inside the node."""
    letters: list[MathTree] = []
    if node.name in LOOPS:
        letters = [node.operands[0]]
    elif node.name == "[]":
        letters = [operands_of(power, "^")[0] for power in node.operands[1:]]
    return {letter.name for letter in letters if isinstance(letter, Letter)}


def free_names(tree: MathTree) -> set[str]:
    """The names that need a value from outside the tree."""
    if isinstance(tree, Operation):
        return set().union(*map(free_names, tree.operands)) - _bound_names(tree)
    return {tree.name} if isinstance(tree, Letter) else set()


def substituted(
    tree: MathTree, values: Mapping[str, MathTree], bound: frozenset[str] = frozenset()
) -> MathTree:
    """The tree with values in place of its free names."""
    if isinstance(tree, Operation):
        bound |= _bound_names(tree)
        return Operation(tree.name, tuple(substituted(t, values, bound) for t in tree.operands))
    is_free = isinstance(tree, Letter) and tree.name not in bound
    return values.get(tree.name, tree) if isinstance(tree, Letter) and is_free else tree
