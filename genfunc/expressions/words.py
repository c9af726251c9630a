"""Operators that are spelt out: `6 times 7`, `5 choose 2`, `25% of 80`.

Such a word is an operator only where it stands between two operands, or after one.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from genfunc.expressions.tokens import ENDS, NAME, STARTS, Role, TextToken, flattened


def is_aside(token: TextToken) -> bool:
    """Whether brackets hold a remark or a label such as `(a)`, rather than a factor."""
    if token.role is not Role.GROUP or token.text not in "([":
        return False
    inside = token.inside
    if len(inside) == 1 and inside[0].text.isalpha():
        return not token.in_math or inside[0].role is Role.WORD
    if inside and inside[0].text == "mod":
        return False
    return any(each.role in (Role.WORD, Role.SIGN) for each in islice(flattened(inside[:50]), 50))


def with_operators(run: Sequence[TextToken]) -> list[TextToken]:
    """The run with its operator words made operators."""
    result: list[TextToken] = []
    for at, token in enumerate(run):
        after = run[at + 1] if at + 1 < len(run) else None
        if result and _ends_operand(result[-1]):
            token = _as_operator(token, result, after)
        elif _ends_sentence(token, result[-1].role if result else None):
            token = replace(token, role=Role.STOP)
        result.append(token)
    return result


def _ends_operand(token: TextToken) -> bool:
    return token.meaning == NAME or (token.role in ENDS and not is_aside(token))


def _ends_sentence(token: TextToken, before: Role | None) -> bool:
    """Whether dots or an exclamation mark that follow no number are only punctuation."""
    if token.meaning == "dots":
        return before is Role.WORD
    return token.role is Role.POSTFIX and before is not Role.SYMBOL


def _as_operator(token: TextToken, before: list[TextToken], after: TextToken | None) -> TextToken:
    """The token as an operator, if it is a word that can be one after a number."""
    is_call = after is not None and any(each.text in ",;" for each in after.inside)
    if token.role is Role.FUNCTION and token.text == "choose" and not is_call:
        return replace(token, role=Role.OPERATOR, meaning="choose")
    if token.role is not Role.WORD or not token.meaning:
        return token
    if token.meaning in ("!", "squared", "cubed"):
        return replace(token, role=Role.POSTFIX)
    if after is None or is_aside(after):
        return token
    if after.role not in STARTS:
        is_formula = after.role is Role.SYMBOL and token.meaning not in ("in", "of")
        return replace(token, role=Role.OPERATOR) if is_formula else token
    if token.meaning == "of":
        return replace(token, role=Role.OPERATOR, meaning="*") if is_share(before) else token
    if token.meaning == "in" and not (before[-1].numeral and after.numeral):
        return token
    return replace(token, role=Role.OPERATOR)


def is_share(run: Sequence[TextToken]) -> bool:
    """Whether a run ends in a percentage or a fraction, of which `of` takes a part."""
    numeral = run[-1].numeral
    is_fraction = len(run) > 2 and run[-2].meaning == "/" and not run[-1].gap
    return numeral is not None and (numeral.percent or numeral.value < 1 or is_fraction)
