"""The doubts that the text around a side raises, whatever the side's value.

In `half of 8 + 2 = 5` the words may change the formula's meaning, and in `12 commons + her 3 rares
= 15` the formula may be longer than what was read. A sign with such a side is never a slip. If the
doubt is one of `UNREAD`, it does not pass either: a side is tested whole or not at all.
"""

from collections.abc import Sequence
from itertools import pairwise

from genfunc.checking.worksheet import prose
from genfunc.checking.worksheet.sides import SignSide, TokenRun, is_lone, left_side, right_side
from genfunc.expressions.notation import OUTPUT
from genfunc.expressions.tokens import (
    ENDS,
    STARTS,
    Role,
    TextToken,
    flattened,
    word_set,
)
from genfunc.expressions.words import is_share

A_SHARE = "it is a share of something"
WORDS_AROUND = "the words around it may change its meaning"
IN_PART = "only part of a side could be read"
UNREAD = (WORDS_AROUND, IN_PART)
_NOT_THE_INPUT = "the answer may be to more, or to another line"
_A_RATIO = "it may be part of a ratio"
_DENIALS = word_set("wrong false impossible contradiction")
_UNKNOWNS = "a word in it may stand for unknowns"
_LINKS_AFTER = prose.LINKS - {"of", "from", "against"}


def sides_of(run: Sequence[TextToken], sign: int) -> tuple[SignSide, SignSide]:
    """The two sides of `run[sign]`, each with its doubt."""
    left, right = left_side(run, sign), right_side(run, sign)
    left_doubt = _left_doubt(left.run, left.before) if left.run else ""
    right_doubt = _right_doubt(right.run, right.after) if right.run else ""
    if any(prose.may_be_unknowns(token.unit) for token in flattened([*left.run, *right.run])):
        left_doubt = left_doubt or _UNKNOWNS
    if run[sign].text == OUTPUT:
        if left.before and left.before[-1].role is not Role.STOP:
            left_doubt = _NOT_THE_INPUT
        if right.after and right.after[0].text == OUTPUT:
            right_doubt = _NOT_THE_INPUT
    return left._replace(doubt=left_doubt), right._replace(doubt=right_doubt)


def _left_doubt(side: TokenRun, before: Sequence[TextToken]) -> str:
    if not before:
        return ""
    if side[0].meaning in ("+", "*", "/") and not side[0].tentative:
        return IN_PART
    last, words = before[-1], [token.text.lower() for token in before]
    if last.role is Role.OPERATOR:
        is_term = len(before) > 2 and before[-3].role in (Role.OPERATOR, Role.SIGN)
        is_minus = is_term or is_lone(side) or (len(words) > 1 and words[-2] in prose.QUANTITIES)
        return "the dash before it may be a minus" if last.text == "-" and is_minus else ""
    if _goes_on_past_words(before[::-1]) or (last.text == "!" and not side[0].gap):
        return IN_PART
    if last.text == "." and len(before) > 1 and before[-2].role in (Role.OPERATOR, Role.SIGN):
        return IN_PART
    is_term = len(before) > 2 and before[-2].role in ENDS and before[-3].role is Role.OPERATOR
    if last.text == ":" and is_term and last.gap:
        return _A_RATIO
    if last.role is Role.GROUP and _holds_unknowns(last):
        return _UNKNOWNS
    if last.role is Role.OPEN and len(before) > 1 and before[-2].role not in (Role.WORD, Role.STOP):
        return "a bracket before it is never closed"
    is_function = words[-1] in ("of", "in") and len(words) > 1 and words[-2] in prose.FUNCTION_WORDS
    if is_function or words[-1] in prose.MODIFIERS or _is_linked(before[::-1], prose.LINKS):
        return WORDS_AROUND
    if is_lone(side) and _may_be_label(before):
        return "the number on its left may be a label"
    return ""


def _goes_on_past_words(outward: Sequence[TextToken]) -> bool:
    """Whether only words lie between a side and an operator: `12 commons + her 3 rares`."""
    words = 0
    while words < len(outward) and _is_plain_word(outward[words]):
        words += 1
    if not 0 < words < len(outward) - 1 or outward[words].role is not Role.OPERATOR:
        return False
    operator = outward[words]
    is_division = operator.meaning == "/" and operator.gap > 0
    return is_division or (operator.meaning in ("+", "*") and operator.text not in "•·")


def _is_plain_word(token: TextToken) -> bool:
    return token.role is Role.WORD and token.text.lower() not in prose.CONNECTIVES


def _may_be_label(before: Sequence[TextToken]) -> bool:
    """Whether a number alone after these may name something, as `turn 4` does, or end a list."""
    last = before[-1]
    is_listed = len(before) > 1 and before[-2].role is Role.NUMBER and last.text in (",", "and")
    if is_listed and all(token.role is not Role.SIGN for token in before[-5:]):
        return True
    is_tied = last.meaning == "relation" or last.text in ("&", "#") or last.role in ENDS
    return is_tied or _is_plain_word(last)


def _holds_unknowns(token: TextToken) -> bool:
    """Whether brackets that were taken for a remark may be a factor: `12 (a - 3)`."""
    words = [each.text for each in token.inside if each.role is Role.WORD]
    has_operator = any(each.role is Role.OPERATOR for each in token.inside)
    return has_operator and all(map(prose.may_be_unknowns, words))


def _ends_in_term(side: TokenRun, following: TextToken) -> bool:
    """Whether a word after a sum may belong to its last term, as in `404 + 2 xy`."""
    return following.role is Role.WORD and len(side) > 2 and side[-2].meaning in ("+", "-")


def _denies(after: Sequence[TextToken]) -> bool:
    """Whether a side is followed by "which is false" or the like, and not by "false starts"."""
    words = [token.text.lower() for token in flattened(after[:5])]
    return any(word in _DENIALS and not end.isalpha() for word, end in pairwise([*words, ""]))


def _is_linked(outward: Sequence[TextToken], links: frozenset[str]) -> bool:
    """Whether only linking words, such as "of" or "per", lie between a side and a number."""
    words = 0
    while words < len(outward) and outward[words].text.lower() in links:
        words += 1
    return 0 < words < len(outward) and outward[words].role is Role.NUMBER


def _right_doubt(side: TokenRun, after: Sequence[TextToken]) -> str:
    if not after:
        return ""
    first, word = after[0], after[0].text.lower()
    following = after[1].text.lower() if len(after) > 1 else ""
    if first.text == "-" and following == "to":
        return WORDS_AROUND
    if first.text == "-" and first.gap and following not in prose.ASIDES | prose.CONNECTIVES:
        return "the dash after it may be a minus"
    if first.role is Role.NUMBER and first.gap == 1 and following == "/" and is_lone(side):
        return "the fraction after it may belong to it"
    if first.text == ":" and len(after) > 1 and after[1].role in STARTS:
        return _A_RATIO
    if first.role is Role.OPEN and len(after) > 1 and after[1].role in (*STARTS, Role.OPEN):
        return "a bracket after it is never closed"
    if _holds_unknowns(first) or (prose.may_be_unknowns(word) and _ends_in_term(side, first)):
        return _UNKNOWNS
    if _denies(after):
        return "the text says that it is false"
    if _goes_on_past_words(after) and not any(token.role is Role.SIGN for token in after):
        return IN_PART
    if word == "of" and is_share(side):
        return (
            f"{A_SHARE} named before" if following in ("that", "this", "it", "which") else A_SHARE
        )
    goes_on = word in ("times", "plus", "minus") and len(after) > 1 and after[1].role is Role.WORD
    is_remainder = word in ("remainder", "rem", "r") or word.endswith(("ths", "illion"))
    return WORDS_AROUND if goes_on or is_remainder or _is_linked(after, _LINKS_AFTER) else ""
