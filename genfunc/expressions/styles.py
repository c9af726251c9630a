"""The questions that informal notation leaves open, and how far a `/` reaches under each answer.

`1/2(3)` may be 1/6 or 3/2, and `P(5, 2)` may or may not count orders. A `Style` settles each such
question. The default one is the plainest.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from genfunc.expressions.tokens import MAX_DEPTH, TextToken
from genfunc.expressions.trees import MathTree, Unreadable, is_operation, operation


class Style(NamedTuple):
    """One answer to each question that notation leaves open."""

    slash: str = "plain"
    """A spaced `/` takes one factor, the whole `product` after it, or what is written `tight`.

    If it is `greedy`, even a `/` without spaces takes the whole product. As a fraction's `bar`,
    the first `/` divides all that is before it by all that is after it.
    """
    side_by_side_first: bool = True
    """`1/2(3)` is 1/6."""
    permutations: bool = True
    """`P(n, k)` counts orders."""
    choose_first: bool = True
    """`2 + 3 choose 2` is 5."""
    other_marks: bool = False
    """`1.234` is more than a thousand."""
    mixed: bool = False
    r"""`1\frac{1}{2}` is 3/2."""
    ratios: bool = False
    """`2 + 4 + … + 64` doubles at each step."""
    short_products: bool = False
    """A `Π` ends with the last factor that has its index."""


def styles_for(every: list[TextToken]) -> Iterator[Style]:
    """The styles that differ on something in these tokens."""
    meanings = {token.meaning for token in every}
    is_ambiguous = any(token.numeral and token.numeral.other for token in every)
    for answers in product(
        ("plain", "product", "tight", "greedy", "bar") if "/" in meanings else ("plain",),
        (True, False) if "/" in meanings else (True,),
        (True, False) if "P" in meanings else (True,),
        (True, False) if "choose" in meanings else (True,),
        (False, True) if is_ambiguous else (False,),
        (False, True) if "frac" in meanings else (False,),
        (False, True) if "dots" in meanings else (False,),
        (False, True) if "Π" in meanings else (False,),
    ):
        yield Style(*answers)


class WrittenFactor(NamedTuple):
    """A factor with the operator before it, which is empty if the two stand side by side."""

    operator: str
    spaced: bool
    tree: MathTree


def product_of_factors(factors: list[WrittenFactor], style: Style) -> MathTree:
    """The product, with each `/` reaching as far as the style says."""
    if len(factors) == 1:
        return factors[0].tree
    blocks: list[list[WrittenFactor]] = []
    for at, factor in enumerate(factors):
        if at and _binds(factor, factors[at - 1], blocks[-1][0], style):
            blocks[-1].append(factor)
        else:
            blocks.append([factor])
    return in_turn(
        [block[0]._replace(tree=_block(block[0].tree, block[1:], style)) for block in blocks]
    )


def _block(first: MathTree, rest: list[WrittenFactor], style: Style) -> MathTree:
    factors = [WrittenFactor("*", False, first), *rest]
    is_tight = style.slash == "tight" and rest
    return (
        product_of_factors(factors, style._replace(slash="plain")) if is_tight else in_turn(factors)
    )


def _binds(factor: WrittenFactor, before: WrittenFactor, head: WrittenFactor, style: Style) -> bool:
    """Whether a factor joins the block before it, to be divided by as one."""
    if not factor.operator:
        are_factorials = is_operation(before.tree, "!") and is_operation(factor.tree, "!")
        if style.side_by_side_first or are_factorials:
            return True
    if style.slash == "tight":
        return not factor.spaced
    is_reaching = style.slash == "greedy" or (style.slash == "product" and head.spaced)
    return is_reaching and head.operator == "/" and factor.operator in ("*", "")


def in_turn(factors: list[WrittenFactor]) -> MathTree:
    """The factors taken from left to right."""
    done: list[MathTree] = []
    if sum(factor.operator == "//" for factor in factors) > MAX_DEPTH:
        raise Unreadable("it is nested too deeply")
    for factor in factors:
        done.append(operation("/", factor.tree) if "/" in factor.operator else factor.tree)
        if factor.operator == "//":
            done = [operation("floor", operation("*", *done))]
    return operation("*", *done)
