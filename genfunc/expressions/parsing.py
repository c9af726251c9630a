"""Parsing the tokens of a formula into a tree, once for each way to read it.

`parsed` reads it in one `Style`, and `readings` in every style that could matter.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from genfunc.expressions import numerals
from genfunc.expressions.ellipses import DOTS, filled
from genfunc.expressions.functions import DEFINED, LAST_DEFAULTS, arity
from genfunc.expressions.styles import Style, WrittenFactor, in_turn, product_of_factors, styles_for
from genfunc.expressions.tokens import (
    MAX_DEPTH,
    NAME,
    STARTS,
    Role,
    TextToken,
    flattened,
    is_digit_group,
    is_mixed_number,
)
from genfunc.expressions.trees import (
    ENDLESS,
    HAS_LETTERS,
    LOOPS,
    TOO_LARGE,
    Letter,
    MathTree,
    Operation,
    Unreadable,
    free_names,
    is_operation,
    operands_of,
    operation,
    subtrees,
)

_NOT_UNDERSTOOD = "its notation was not understood"
_BRACED_FUNCTIONS = ("\\binom", "\\frac", "\\sqrt", "\\multiset")
_CONSTANTS: dict[str, MathTree] = {"true": Fraction(1), "false": Fraction(0)}


def is_plain_number(run: Sequence[TextToken]) -> bool:
    """Whether a run is one number with one reading, and so is its own tree in every style."""
    return len(run) == 1 and run[0].numeral is not None and run[0].numeral.other is None


def parsed(run: Sequence[TextToken], style: Style) -> MathTree:
    """The tree of tokens whose names and operator words have been found."""
    if not run:
        raise Unreadable("one side has no formula")
    if any(token.meaning == "huge" for token in flattened(run)):
        raise Unreadable(TOO_LARGE)
    return _FormulaParser(run, style, 0).whole()


def readings(run: Sequence[TextToken]) -> dict[MathTree, Style]:
    """The different trees that a formula can be read as, each with the plainest style for it."""
    plainest, *others = styles_for(list(flattened(run)))
    trees = {parsed(run, plainest): plainest}
    for style in others:
        with suppress(Unreadable):
            trees.setdefault(_FormulaParser(run, style, 0).whole(), style)
    return trees


class _FormulaParser:
    """Recursive descent over one level of brackets.

    From the loosest binding to the tightest: `whole`, `sum`, `product`, `chosen` (`5 choose 2`),
    `signed` (signs and powers), `postfixed` and `atom`.
    """

    def __init__(self, run: Sequence[TextToken], style: Style, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        self.run, self.style, self.depth, self.at = run, style, depth, 0

    def whole(self) -> MathTree:
        if self.style.slash == "bar":
            bar = next((at for at, token in enumerate(self.run) if token.meaning == "/"), None)
            if bar is not None:
                return _quotient(self.inner(self.run[:bar]), self.inner(self.run[bar + 1 :]))
        tree = self.sum()
        if infix := self.take("choose", "over", "in"):
            others = self.listed() if infix.meaning == "choose" else []
            tree = operation("C", tree, *others) if others else _quotient(tree, self.sum())
        elif is_operation(tree, "C") and self.depth and self.take_comma():
            # The rest of `(9 choose 2, 3, 4)`.
            tree = operation("C", *tree.operands, *self.listed())
        if self.at < len(self.run):
            raise self.stuck()
        return tree

    def listed(self) -> list[MathTree]:
        trees = [self.sum()]
        while self.take_comma():
            trees.append(self.sum())
        return trees

    def take_comma(self) -> bool:
        token = self.peek()
        if token is None or token.text != ",":
            return False
        self.at += 1
        return True

    def peek(self) -> TextToken | None:
        return self.run[self.at] if self.at < len(self.run) else None

    def take(self, *meanings: str, role: Role = Role.OPERATOR) -> TextToken | None:
        token = self.peek()
        if token is None or token.role is not role or token.meaning not in meanings:
            return None
        self.at += 1
        return token

    def stuck(self) -> Unreadable:
        for token in flattened(self.run):
            if token.role in (Role.SYMBOL, Role.WORD) and token.text[-1].isalpha():
                is_at_fault = token.meaning != NAME
                return Unreadable(HAS_LETTERS, token.text if is_at_fault else self.place())
        return Unreadable(_NOT_UNDERSTOOD, self.place())

    def place(self) -> str:
        return self.run[min(self.at, len(self.run) - 1)].text if self.run else "()"

    def sum(self) -> MathTree:
        terms = [self.product()]
        while True:
            operator = self.take("+", "-")
            if (operator is None or operator.meaning == "+") and self.take(
                "dots", role=Role.SYMBOL
            ):
                terms.append(DOTS)
            elif operator and operator.meaning == "-":
                terms.append(operation("-", self.product()))
            elif operator or (terms[-1] == DOTS and self.peek()):
                terms.append(self.product())
            else:
                return operation("+", *filled("Σ", terms, self.style.ratios))

    def product(self) -> MathTree:
        return self.multiplied(self.factors())

    def factors(self) -> list[WrittenFactor]:
        factors = [WrittenFactor("*", False, self.chosen())]
        while token := self.peek():
            if self.take("*", "/", "//"):
                after = self.peek()
                spaced = bool(token.gap or (after and after.gap))
                factors.append(WrittenFactor(token.meaning, spaced, self.factor_or_dots()))
            elif self.may_stand_beside(token):
                factors.append(WrittenFactor("", token.gap > 0, self.factor_or_dots()))
            else:
                break
        return factors

    def factor_or_dots(self) -> MathTree:
        return DOTS if self.take("dots", role=Role.SYMBOL) else self.chosen()

    def multiplied(self, factors: list[WrittenFactor]) -> MathTree:
        if any(factor.tree == DOTS for factor in factors):
            is_bare = not any(factor.operator for factor in factors[1:])
            if is_bare and len(factors) == 3 and isinstance(factors[0].tree, TextToken):
                raise Unreadable("its … may give a range")
            # A divisor is no part of the pattern, so it goes in as a reciprocal.
            trees = [in_turn([factor]) for factor in factors]
            factors = [
                factor._replace(tree=tree) if factor.tree == DOTS else factor
                for factor, tree in zip(factors, filled("Π", trees, self.style.ratios), strict=True)
            ]
        return product_of_factors(factors, self.style)

    def may_stand_beside(self, token: TextToken) -> bool:
        """Whether the token starts another factor, with no operator before it."""
        before, after = self.run[self.at - 1], self.run[self.at + 1 : self.at + 2]
        if token.meaning == "dots":
            return bool(after) and after[0].meaning not in ("+", "-")
        if token.role is Role.NUMBER and before.role is Role.POSTFIX and not token.gap:
            # `5!2!` is a product, but `10!2` is a fraction that has lost its bar.
            return bool(after) and after[0].role is Role.POSTFIX
        if token.role is Role.NUMBER:
            return before.role is not Role.NUMBER and before.meaning != NAME
        if token.role is Role.GROUP and before.meaning == NAME:
            # `n(n - 1)` is a product, but `f(2)` is a call, except after the exponent of `x^k`.
            is_exponent = self.at > 1 and self.run[self.at - 2].meaning == "^"
            return is_exponent or any(each.role is Role.OPERATOR for each in token.inside)
        return token.role in STARTS or token.meaning == NAME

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
            return operation("-", tree) if sign.meaning == "-" else tree
        tree = self.postfixed(self.atom())
        if not self.take("^"):
            return tree
        return Operation("^", (tree, self.signed(depth + 1)))

    def postfixed(self, tree: MathTree) -> MathTree:
        if mark := self.take("squared", "cubed", role=Role.POSTFIX):
            return operation("^", tree, Fraction(2 if mark.meaning == "squared" else 3))
        if mark := self.take("!", role=Role.POSTFIX):
            is_double = mark.text == "!" and self.take("!", role=Role.POSTFIX)
            return operation("!!" if is_double else "!", tree)
        token = self.peek()
        if token and token.text == "%" and not token.gap and self.at + 1 == len(self.run):
            self.at += 1
            return operation("*", tree, Fraction(1, 100))
        return tree

    def atom(self) -> MathTree:
        token = self.argument()
        if token.role is Role.NUMBER:
            return self.number(token)
        if token.role is Role.FUNCTION:
            return self.loop(token) if token.meaning in LOOPS else self.call(token)
        if token.role is Role.GROUP:
            return self.bracketed(token)
        if token.meaning == NAME:
            return Letter(token.text)
        if token.text == "∞" or token.meaning in _CONSTANTS:
            return _CONSTANTS.get(token.meaning, ENDLESS)
        self.at -= 1
        raise self.stuck()

    def bracketed(self, group: TextToken) -> MathTree:
        tree, after = self.inner(group.inside), self.peek()
        if group.text in "⌊⌈":
            return operation("floor" if group.text == "⌊" else "ceil", tree)
        if group.text == "[" and after and after.role is not Role.OPERATOR:
            powers = [
                operation("^", each, Fraction(1)) if isinstance(each, Letter) else each
                for each in operands_of(tree, "*")
            ]
            if all(is_operation(p, "^") and isinstance(p.operands[0], Letter) for p in powers):
                return operation("[]", self.multiplied(self.rest_of_product()), *powers)
        return tree

    def rest_of_product(self) -> list[WrittenFactor]:
        """The factors that a `Σ`, a `Π` or a `[x^n]` applies to."""
        rest = _FormulaParser(self.run, self.style, self.depth + 1)
        rest.at = self.at
        factors = rest.factors()
        self.at = rest.at
        return factors

    def loop(self, token: TextToken) -> MathTree:
        index, first, last = token.inside
        factors = self.rest_of_product()
        end = len(factors)
        if token.meaning == "Π" and self.style.short_products:
            while end > 1 and index.text not in free_names(factors[end - 1].tree):
                end -= 1
        limits = self.inner(first.inside), self.inner(last.inside)
        loop = operation(token.meaning, Letter(index.text), *limits, self.multiplied(factors[:end]))
        return in_turn([WrittenFactor("*", False, loop), *factors[end:]])

    def inner(self, run: Sequence[TextToken]) -> MathTree:
        if self.depth < MAX_DEPTH and is_plain_number(run):
            return run[0]
        return _FormulaParser(run, self.style, self.depth + 1).whole()

    def number(self, token: TextToken) -> MathTree:
        if is_mixed_number(self.run, self.at - 1):
            top, _, bottom = self.run[self.at : self.at + 3]
            self.at += 3
            return operation("+", token, _quotient(top, bottom))
        groups = [token]
        while (after := self.peek()) and is_digit_group(groups[-1], after):
            groups.append(after)
            self.at += 1
        if len(groups) > 1:
            return _joined(groups)
        if self.style.mixed and after and after.meaning == "frac":
            return operation("+", token, self.atom())
        assert token.numeral is not None
        return (
            operation("other", token) if self.style.other_marks and token.numeral.other else token
        )

    def call(self, function: TextToken) -> MathTree:
        name = function.meaning
        if function.text == "√":
            return operation("sqrt", self.inner([self.argument()]))
        groups = [self.argument()]
        if function.text.startswith("\\") and arity(name) == 2:
            groups.append(self.argument())
        if any(group.text != "{" for group in groups) and function.text in _BRACED_FUNCTIONS:
            raise self.stuck()
        parts = [part for group in groups for part in _arguments(group.inside)]
        operands = [self.operand(part, name, at) for at, part in enumerate(parts)]
        if name in ("+", "*") and len(operands) == 1:
            return _over_range(name, operands[0])
        wanted = arity(name) or len(operands)
        if len(operands) == wanted - 1 and name in LAST_DEFAULTS:
            operands.append(Fraction(LAST_DEFAULTS[name]))
        if name == "multinomial" and [t.text for t in groups[0].inside].count(";") == 1:
            name = "C" if len(operands) > 2 else name
        if len(operands) != wanted and not (name == "C" and len(operands) > wanted):
            raise Unreadable("it names a quantity, not a formula", function.text)
        if name == "frac":
            return _quotient(*operands)
        if name == "P":
            name = "perm" if self.style.permutations else "C"
        return operation(name, *operands)

    def operand(self, run: Sequence[TextToken], function: str, place: int) -> MathTree:
        """An argument, which as in R may be a range, or have its parameter's name before it."""
        parameters = DEFINED[function][0].split() if function in DEFINED else []
        if [token.text for token in run[:2]] == [*parameters[place : place + 1], "="]:
            run = run[2:]
        if len(run) == 3 and run[1].text == ":":
            return operation(":", self.inner(run[:1]), self.inner(run[2:]))
        return self.inner(run)

    def argument(self) -> TextToken:
        token = self.peek()
        if token is None:
            raise self.stuck()
        self.at += 1
        return token


def _over_range(operator: str, term: MathTree) -> MathTree:
    """R's `sum(dhyper(1:4, 4, 56, 7))` as a loop over its one range."""
    ranges = [each for each in subtrees(term) if is_operation(each, ":")]
    if len(ranges) != 1:
        return term
    index = Letter(":")

    def with_index(tree: MathTree) -> MathTree:
        if tree is ranges[0]:
            return index
        if isinstance(tree, Operation):
            return Operation(tree.name, tuple(map(with_index, tree.operands)))
        return tree

    return operation("Σ" if operator == "+" else "Π", index, *ranges[0].operands, with_index(term))


def _quotient(top: MathTree, bottom: MathTree) -> MathTree:
    return operation("*", top, operation("/", bottom))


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
    numeral = numerals.read_whole(text)
    if numeral is None:
        raise Unreadable(_NOT_UNDERSTOOD)
    return replace(groups[0], text=text, numeral=numeral)
