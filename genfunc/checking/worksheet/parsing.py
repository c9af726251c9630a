"""Parsing one side of a sign into a tree, once for each ordinary way to read it.

Informal notation is ambiguous: `1/2(3)` may be 1/6 or 3/2, and `P(5, 2)` may or may not count
orders. A `Style` settles each such question, and `readings` parses the side in every style that
could matter. A sign is then a slip only if no reading makes it hold.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple, TypeGuard

from genfunc.checking.worksheet import numerals
from genfunc.checking.worksheet.prose import STARTS, with_words_resolved
from genfunc.checking.worksheet.sides import is_digit_group, is_mixed_number
from genfunc.checking.worksheet.tokens import Role, TextToken, flattened

MAX_DEPTH = 40
TOO_LARGE = "too large to compute"
_ARITY = {
    **dict.fromkeys(("C", "P", "perm", "multiset", "frac", "^"), 2),
    **dict.fromkeys(("!", "sqrt", "floor", "ceil"), 1),
}


class Unreadable(Exception):
    """A side has no value. The text says why."""


class Operation(NamedTuple):
    """An inner node of a tree, whose leaves are the tokens of numbers.

    `+` and `*` take any number of operands. `-` and `/` take one: they are the negative and the
    reciprocal, so `a / b` is `a` times the reciprocal of `b`.
    """

    name: str
    operands: tuple["Operation | TextToken", ...]


MathTree = Operation | TextToken


def is_operation(tree: MathTree, name: str) -> TypeGuard[Operation]:
    """Whether the tree's root is this operation."""
    return isinstance(tree, Operation) and tree.name == name


class Style(NamedTuple):
    """One answer to each question that notation leaves open."""

    slash: str = "plain"
    """A spaced `/` takes one factor, the whole `product` after it, or what is written `tight`."""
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


def readings(run: Sequence[TextToken]) -> list[MathTree]:
    """The different trees that a side can be read as, the plainest first."""
    every = list(flattened(run))
    if not every:
        raise Unreadable("one side has no formula")
    if any(token.meaning == "huge" for token in every):
        raise Unreadable(TOO_LARGE)
    plainest, *others = _styles(every)
    trees = [_SideParser(run, plainest, 0).whole()]
    for style in others:
        with suppress(Unreadable):
            trees.append(_SideParser(run, style, 0).whole())
    return list(dict.fromkeys(trees))


def _styles(every: list[TextToken]) -> Iterator[Style]:
    """The styles that differ on something in these tokens."""
    meanings = {token.meaning for token in every}
    is_ambiguous = any(token.numeral and token.numeral.other for token in every)
    for answers in product(
        ("plain", "product", "tight") if "/" in meanings else ("plain",),
        (True, False) if "/" in meanings else (True,),
        (True, False) if "P" in meanings else (True,),
        (True, False) if "choose" in meanings else (True,),
        (False, True) if is_ambiguous else (False,),
        (False, True) if "frac" in meanings else (False,),
    ):
        yield Style(*answers)


def _operation(operation: str, *operands: MathTree) -> MathTree:
    is_single = operation in ("+", "*") and len(operands) == 1
    return operands[0] if is_single else Operation(operation, operands)


class _WrittenFactor(NamedTuple):
    """A factor with the operator before it, which is empty if the two stand side by side."""

    operator: str
    spaced: bool
    tree: MathTree


class _SideParser:
    """Recursive descent over one level of brackets.

    From the loosest binding to the tightest: `whole`, `sum`, `product`, `chosen` (`5 choose 2`),
    `signed` (signs and powers), `postfixed` and `atom`.
    """

    def __init__(self, run: Sequence[TextToken], style: Style, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        self.run, self.style, self.depth, self.at = run, style, depth, 0

    def whole(self) -> MathTree:
        tree = self.sum()
        if infix := self.take("choose", "over", "in"):
            other = self.sum()
            is_choice = infix.meaning == "choose"
            tree = (
                Operation("C", (tree, other))
                if is_choice
                else _operation("*", tree, _operation("/", other))
            )
        if self.at < len(self.run):
            raise self.stuck()
        return tree

    def peek(self) -> TextToken | None:
        return self.run[self.at] if self.at < len(self.run) else None

    def take(self, *meanings: str, role: Role = Role.OPERATOR) -> TextToken | None:
        token = self.peek()
        if token is None or token.role is not role or token.meaning not in meanings:
            return None
        self.at += 1
        return token

    def stuck(self) -> Unreadable:
        strange = [t for t in flattened(self.run) if t.role in (Role.SYMBOL, Role.WORD)]
        if any(token.text[-1].isalpha() for token in strange):
            return Unreadable("it has letters or words in it")
        return Unreadable("its notation was not understood")

    def sum(self) -> MathTree:
        terms = [self.product()]
        while operator := self.take("+", "-"):
            term = self.product()
            terms.append(term if operator.meaning == "+" else _operation("-", term))
        return _operation("+", *terms)

    def product(self) -> MathTree:
        factors = [_WrittenFactor("*", False, self.chosen())]
        while token := self.peek():
            if self.take("*", "/", "//"):
                after = self.peek()
                spaced = bool(token.gap or (after and after.gap))
                factors.append(_WrittenFactor(token.meaning, spaced, self.chosen()))
            elif token.role in STARTS and self.may_stand_beside(token):
                factors.append(_WrittenFactor("", token.gap > 0, self.chosen()))
            else:
                break
        return _multiplied(factors, self.style)

    def may_stand_beside(self, token: TextToken) -> bool:
        return token.role is not Role.NUMBER or self.run[self.at - 1].role is not Role.NUMBER

    def chosen(self) -> MathTree:
        tree = self.signed(0)
        token = self.peek()
        if token and token.text != "\\choose" and self.style.choose_first and self.take("choose"):
            return Operation("C", (tree, self.signed(0)))
        return tree

    def signed(self, depth: int) -> MathTree:
        if depth + self.depth > MAX_DEPTH:
            raise Unreadable(TOO_LARGE)
        if sign := self.take("-", "+"):
            tree = self.signed(depth + 1)
            return _operation("-", tree) if sign.meaning == "-" else tree
        tree = self.postfixed(self.atom())
        if not self.take("^"):
            return tree
        return Operation("^", (tree, self.signed(depth + 1)))

    def postfixed(self, tree: MathTree) -> MathTree:
        if mark := self.take("!", "squared", "cubed", role=Role.POSTFIX):
            is_double = mark.text == "!" and self.take("!", role=Role.POSTFIX)
            return _operation("!!" if is_double else mark.meaning, tree)
        token = self.peek()
        if token and token.text == "%" and not token.gap and self.at + 1 == len(self.run):
            self.at += 1
            return _operation("%", tree)
        return tree

    def atom(self) -> MathTree:
        token = self.peek()
        if token is None or token.role not in STARTS:
            raise self.stuck()
        self.at += 1
        if token.role is Role.NUMBER:
            return self.number(token)
        if token.role is Role.FUNCTION:
            return self.call(token)
        tree = self.inner(token.inside)
        return (
            _operation({"⌊": "floor", "⌈": "ceil"}[token.text], tree)
            if token.text in "⌊⌈"
            else tree
        )

    def inner(self, run: Sequence[TextToken]) -> MathTree:
        return _SideParser(with_words_resolved(run), self.style, self.depth + 1).whole()

    def number(self, token: TextToken) -> MathTree:
        if is_mixed_number(self.run, self.at - 1):
            top, _, bottom = self.run[self.at : self.at + 3]
            self.at += 3
            return _operation("+", token, _operation("*", top, _operation("/", bottom)))
        groups = [token]
        while (after := self.peek()) and is_digit_group(groups[-1], after):
            groups.append(after)
            self.at += 1
        if len(groups) > 1:
            return _joined(groups)
        if self.style.mixed and after and after.meaning == "frac":
            return _operation("+", token, self.atom())
        assert token.numeral is not None
        return (
            _operation("other", token) if self.style.other_marks and token.numeral.other else token
        )

    def call(self, function: TextToken) -> MathTree:
        name = function.meaning
        if function.text == "√":
            return _operation(
                "sqrt", _SideParser([self.argument()], self.style, self.depth + 1).whole()
            )
        if function.text.startswith("\\"):
            groups = [self.argument() for _ in range(_ARITY[name])]
            if any(group.text != "{" for group in groups):
                raise self.stuck()
            operands = [self.inner(group.inside) for group in groups]
        else:
            operands = [self.inner(part) for part in _arguments(self.argument().inside)]
        if len(operands) != _ARITY[name]:
            raise Unreadable("it names a quantity, not a formula")
        if name == "frac":
            return _operation("*", operands[0], _operation("/", operands[1]))
        if name == "P":
            name = "perm" if self.style.permutations else "C"
        return _operation(name, *operands)

    def argument(self) -> TextToken:
        token = self.peek()
        if token is None:
            raise self.stuck()
        self.at += 1
        return token


def _arguments(inside: Sequence[TextToken]) -> list[list[TextToken]]:
    arguments: list[list[TextToken]] = [[]]
    for token in inside:
        if token.text in (",", ";"):
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def _joined(groups: list[TextToken]) -> TextToken:
    """The number whose thousands these are."""
    text = "\u202f".join(group.text for group in groups)
    match = re.fullmatch(numerals.PATTERN, text)
    numeral = numerals.read(match) if match else None
    if numeral is None:
        raise Unreadable("its notation was not understood")
    return replace(groups[0], text=text, numeral=numeral)


def _multiplied(factors: list[_WrittenFactor], style: Style) -> MathTree:
    """The product, with each `/` reaching as far as the style says."""
    blocks: list[list[_WrittenFactor]] = []
    for at, factor in enumerate(factors):
        if at and _binds(factor, factors[at - 1], blocks[-1][0], style):
            blocks[-1].append(factor)
        else:
            blocks.append([factor])
    return _in_turn(
        [block[0]._replace(tree=_block(block[0].tree, block[1:], style)) for block in blocks]
    )


def _block(first: MathTree, rest: list[_WrittenFactor], style: Style) -> MathTree:
    factors = [_WrittenFactor("*", False, first), *rest]
    is_tight = style.slash == "tight" and rest
    return _multiplied(factors, style._replace(slash="plain")) if is_tight else _in_turn(factors)


def _binds(
    factor: _WrittenFactor, before: _WrittenFactor, head: _WrittenFactor, style: Style
) -> bool:
    """Whether a factor joins the block before it, to be divided by as one."""
    if not factor.operator:
        are_factorials = is_operation(before.tree, "!") and is_operation(factor.tree, "!")
        if style.side_by_side_first or are_factorials:
            return True
    if style.slash == "tight":
        return not factor.spaced
    is_reaching = style.slash == "product" and head.operator == "/" and head.spaced
    return is_reaching and factor.operator in ("*", "")


def _in_turn(factors: list[_WrittenFactor]) -> MathTree:
    """The factors taken from left to right."""
    done: list[MathTree] = []
    if sum(factor.operator == "//" for factor in factors) > MAX_DEPTH:
        raise Unreadable("it is nested too deeply")
    for factor in factors:
        done.append(_operation("/", factor.tree) if "/" in factor.operator else factor.tree)
        if factor.operator == "//":
            done = [_operation("floor", _operation("*", *done))]
    return _operation("*", *done)
