"""Words among numbers: operators spelt out, and units that say what a number counts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from genfunc.checking.worksheet.tokens import Role, TextToken, flattened
from genfunc.checking.worksheet.vocabulary import CONNECTIVES, LINKS, MODIFIERS

ENDS = (Role.NUMBER, Role.GROUP, Role.POSTFIX)
STARTS = (Role.NUMBER, Role.GROUP, Role.FUNCTION)
_LONGEST_UNIT = 6


def is_aside(token: TextToken) -> bool:
    """Whether brackets hold a remark or a label such as `(a)`, rather than a factor."""
    if token.kind is not Role.GROUP or token.text not in "([":
        return False
    inside = token.inside
    if len(inside) == 1 and inside[0].text.isalpha():
        return not token.in_math or inside[0].kind is Role.WORD
    if inside and inside[0].text == "mod":
        return False
    return any(each.kind in (Role.WORD, Role.SIGN) for each in islice(flattened(inside[:50]), 50))


def with_words_resolved(run: Sequence[TextToken]) -> list[TextToken]:
    """The run with its operator words made operators, and its units joined to their numbers."""
    return _with_units(_with_operators(_with_bracketed_signs(run)))


def _with_bracketed_signs(run: Sequence[TextToken]) -> list[TextToken]:
    """`28/145 (≈ 19.3%)` as a chain."""
    result: list[TextToken] = []
    for token in run:
        first = token.inside[0] if token.inside else token
        if first is not token and first.kind is Role.SIGN and result and result[-1].kind in ENDS:
            stop = TextToken(Role.STOP, "", token.line)
            result += [replace(first, loose=True, gap=1), *token.inside[1:], stop]
        else:
            result.append(token)
    return result


def _with_operators(run: Sequence[TextToken]) -> list[TextToken]:
    result: list[TextToken] = []
    for at, token in enumerate(run):
        after = run[at + 1] if at + 1 < len(run) else None
        if result and result[-1].kind in ENDS and not is_aside(result[-1]):
            token = _as_operator(token, result, after)
        elif _ends_sentence(token, result[-1].kind if result else None):
            token = replace(token, kind=Role.STOP)
        result.append(token)
    return result


def _ends_sentence(token: TextToken, before: Role | None) -> bool:
    """Whether dots or an exclamation mark that follow no number are only punctuation."""
    if token.meaning == "dots":
        return before is Role.WORD
    return token.kind is Role.POSTFIX and before is not Role.SYMBOL


def _as_operator(token: TextToken, before: list[TextToken], after: TextToken | None) -> TextToken:
    """The token as an operator, if it is a word that can be one after a number."""
    is_call = after is not None and any(each.text in ",;" for each in after.inside)
    if token.kind is Role.FUNCTION and token.text == "choose" and not is_call:
        return replace(token, kind=Role.OPERATOR, meaning="choose")
    if token.kind is not Role.WORD or not token.meaning:
        return token
    if token.meaning in ("!", "squared", "cubed"):
        return replace(token, kind=Role.POSTFIX)
    if after is None or is_aside(after):
        return token
    if after.kind not in STARTS:
        is_formula = after.kind is Role.SYMBOL and token.meaning not in ("in", "of")
        return replace(token, kind=Role.OPERATOR) if is_formula else token
    if token.meaning == "of":
        return replace(token, kind=Role.OPERATOR, meaning="*") if is_share(before) else token
    if token.meaning == "in" and not (before[-1].numeral and after.numeral):
        return token
    return replace(token, kind=Role.OPERATOR)


def is_share(run: Sequence[TextToken]) -> bool:
    """Whether a run ends in a percentage or a fraction, of which `of` takes a part."""
    numeral = run[-1].numeral
    is_fraction = len(run) > 2 and run[-2].meaning == "/" and not run[-1].gap
    return numeral is not None and (numeral.percent or numeral.value < 1 or is_fraction)


def _with_units(run: list[TextToken]) -> list[TextToken]:
    """`6 cards + 4 cards =` with each `cards` as the unit of its number."""
    result, at = [], 0
    while at < len(run):
        token = run[at]
        end = _unit_end(run, at + 1) if token.kind in ENDS and not is_aside(token) else at + 1
        if end > at + 1:
            words = (each.text for each in flattened(run[at + 1 : end]) if each.kind is Role.WORD)
            token = replace(token, unit=" ".join(words))
        result.append(token)
        at = end
    return result


def _unit_end(run: list[TextToken], start: int) -> int:
    """Where a unit that starts here ends, if more of the formula follows it; else `start`."""
    end = start
    while end < min(len(run), start + _LONGEST_UNIT) and _is_unit(run[end]):
        end += 1
    if end in (start, len(run)) or not run[start].gap:
        return start
    after = run[end + 1 : end + 2]
    if run[end].kind is Role.OPERATOR and after and after[0].kind in STARTS:
        is_hyphen = run[end].meaning == "-" and not (run[end].gap and after[0].gap)
        return start if is_hyphen or run[end].text in ("—", "--") else end
    return end if run[end].kind is Role.SIGN else start


def _is_unit(token: TextToken) -> bool:
    if token.kind is Role.GROUP:
        return bool(token.inside) and all(each.kind is Role.WORD for each in token.inside)
    word = token.text.lower()
    is_plain = word not in CONNECTIVES and word not in MODIFIERS
    return token.kind is Role.WORD and is_plain and (word not in LINKS or word in _IN_UNITS)


_IN_UNITS = ("of", "per", "the", "from", "more", "to")
