"""Whether a failing sign is written plainly enough to be called a slip.

The parser finds a reading for almost anything, which is right for a sign that then holds. But a
formula that was copied from a page has often lost its raised digits, its fraction bars or its line
breaks, and `(21/20)2` or `60 ---- 4` then has a value that its author never meant. So outside
LaTeX, a slip needs an operator wherever a reader would expect one.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, pairwise

from genfunc.checking.worksheet.sides import is_lone
from genfunc.checking.worksheet.values import SideValue, tried, value_of
from genfunc.expressions.tokens import NAME, Role, TextToken, flattened

_MOST_TRIALS = 40
_EXPONENTS = 100
"""Only exponents below this are tried."""


def is_garbled(value: SideValue) -> bool:
    """Whether some part of a side is not how anyone writes a formula on purpose."""
    runs = [value.run, *(token.inside for token in flattened(value.run))]
    return any(_is_odd(run, at) for run in runs for at in range(len(run)) if not run[at].in_math)


def _is_odd(run: Sequence[TextToken], at: int) -> bool:
    token, following = run[at], run[at + 1 : at + 3]
    if token.text == "[" and is_lone(token.inside):
        # `[2.7]` is a floor, or an operation that the text has defined. `30 [1]` has a footnote.
        return not at or run[at - 1].role is Role.OPERATOR
    if not following:
        return False
    second = following[0]
    if token.role is Role.GROUP and second.role is Role.NUMBER:
        is_label = is_lone(token.inside) and second.gap > 0
        takes_coefficient = token.text == "[" and any(t.meaning == NAME for t in token.inside[:1])
        is_factor = following[-1].text == "!" or (at > 0 and run[at - 1].role is Role.FUNCTION)
        return not (is_label or takes_coefficient or is_factor)
    if token.role is Role.OPERATOR and second.role is Role.OPERATOR:
        return second.text != "-" or token.meaning == "-"
    # `√64 × 81` has lost the bar that says how far the root reaches.
    return token.text == "√" and second.numeral is not None and len(run) > 2


def holds_unflattened(left: SideValue, right: SideValue) -> bool:
    """Whether the sides agree once some number is taken apart, as `52` into 5² or 5/2."""
    tokens = [token for token in flattened([*left.run, *right.run]) if not token.in_math]
    for changes in islice(chain(_unbracketed(tokens), _unflattened(tokens)), _MOST_TRIALS):
        a, b = tried(left.tree, changes), tried(right.tree, changes)
        if a is not None and a == b:
            return True
    return False


def _unflattened(tokens: list[TextToken]) -> Iterator[dict[TextToken, Fraction]]:
    """Other values for some numbers: `52` as 5² or 5/2, and the `33` of `33/5` as that of 3⅗."""
    short = [token for token in tokens if re.fullmatch(r"[1-9]\d{1,3}", token.text)]
    powers = {t: Fraction(t.text[:-1]) ** int(t.text[-1]) for t in short if t.text[-1] > "1"}
    yield {token: power for token, power in powers.items() if token.text[-1] == "2"}
    yield powers
    for top, slash, bottom in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if top in short and slash.text == "/" and bottom.numeral:
            for at in range(1, len(top.text)):
                yield {top: int(top.text[:at]) * bottom.numeral.value + int(top.text[at:])}
    for token in short:
        for at in range(1, len(token.text)):
            head, tail = int(token.text[:at]), int(token.text[at:])
            if token.text[at] != "0" and tail > 1:
                yield {token: Fraction(head, tail)}
                if tail < _EXPONENTS:
                    yield {token: Fraction(head) ** tail}


def _unbracketed(tokens: list[TextToken]) -> Iterator[dict[TextToken, Fraction]]:
    """Values for the `2` of `2(3)` that make the product a power, or `2 (1/3)` a mixed number."""
    powers = {}
    for token, group in pairwise(tokens):
        value = value_of([group]) if token.numeral and group.role is Role.GROUP else None
        if token.numeral and value and (inner := value.exact.low) > 0:
            if inner < 1:
                yield {token: (token.numeral.value + inner) / inner}
            elif inner.denominator == 1 and inner < _EXPONENTS and len(token.text) < 5:
                powers[token] = token.numeral.value ** int(inner) / inner
    yield powers
