"""Finding the formula on each side of a sign: where it ends and the prose begins.

A side reaches outwards from its sign as far as a formula can go on. It may really be shorter, as
in `Step 2 - 5 + 3 = 8`, so a `SignSide` lists each `Extent` that it could have.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from genfunc.checking.worksheet import prose
from genfunc.expressions.notation import OUTPUT
from genfunc.expressions.tokens import (
    ENDS,
    STARTS,
    Role,
    TextToken,
    is_digit_group,
    is_mixed_number,
)
from genfunc.expressions.words import is_aside

TokenRun = tuple[TextToken, ...]
_STOPS = (Role.STOP, Role.OPEN, Role.CLOSE, Role.SIGN)
_LONG_DASHES = ("—", "--", "---")
_UNITS = ("m", "h", "s", "g", "l")
_MOST_CUTS = 6
_CONTEXT = 8


class Extent(NamedTuple):
    """Tokens that may be all of one side."""

    run: TokenRun
    ordinary: bool = True
    """False for a far-fetched extent. A sign that holds only for one is skipped, not passed."""


class SignSide(NamedTuple):
    """One side of a sign: its longest extent first, then shorter ones."""

    extents: tuple[Extent, ...]
    doubt: str = ""
    """Why a disagreement would prove no slip, once `surroundings` has looked."""
    fills: bool = False
    """It takes up all the room up to the next sign."""
    before: Sequence[TextToken] = ()
    """The last few tokens before a left side."""
    after: Sequence[TextToken] = ()
    """The first few tokens after a right side."""

    @property
    def run(self) -> TokenRun:
        """The longest extent."""
        return self.extents[0].run


def is_lone(run: Sequence[TextToken]) -> bool:
    """Whether a run is one number and nothing else."""
    return len(run) == 1 and run[0].role is Role.NUMBER


def _is_boundary(run: Sequence[TextToken], at: int) -> bool:
    """Whether no formula goes on from `run[at - 1]` to `run[at]`."""
    before, token = run[at - 1], run[at]
    if before.role in _STOPS or token.role in _STOPS:
        return True
    if Role.OPERATOR in (before.role, token.role):
        return _is_punctuation(run, at - 1) or _is_punctuation(run, at) or _is_negation(run, at)
    if not token.gap or before.role is Role.FUNCTION or token.role is Role.POSTFIX:
        return False
    if token.text in ("mod", "\\pmod", "\\bmod", "\\mod") or _starts_with_mod(token):
        return False
    if Role.WORD in (before.role, token.role) or is_aside(before) or is_aside(token):
        return True
    if token.gap > 1 or _is_list_letter(run, at):
        return not (token.in_math and before.in_math and token.gap < 3 and token.text == "{")
    if before.role is Role.NUMBER and token.role is Role.NUMBER:
        return not (is_digit_group(before, token) or is_mixed_number(run, at - 1))
    return False


def _starts_with_mod(token: TextToken) -> bool:
    return bool(token.inside) and token.inside[0].text == "mod"


def _is_list_letter(run: Sequence[TextToken], at: int) -> bool:
    return at + 1 < len(run) and run[at + 1].role is Role.CLOSE and run[at].role is Role.SYMBOL


def _is_negation(run: Sequence[TextToken], at: int) -> bool:
    """Whether a sign after a word belongs to the number that it touches: `we get -3`."""
    touches = at + 1 < len(run) and not run[at + 1].gap and run[at + 1].role in STARTS
    is_sign = run[at].meaning in ("-", "+") and run[at].gap > 0
    return is_sign and touches and run[at - 1].role is Role.WORD


def _is_punctuation(run: Sequence[TextToken], at: int) -> bool:
    """Whether an operator is a dash, a hyphen or a comment's start in the prose."""
    token = run[at]
    if token.role is not Role.OPERATOR:
        return False
    before, after = run[max(at - 1, 0) : at], run[at + 1 : at + 3]
    word_before = bool(before) and (before[0].role is Role.WORD or is_aside(before[0]))
    word_after = bool(after) and after[0].role is Role.WORD
    if word_after and len(after) > 1 and after[1].role is Role.GROUP and not after[1].gap:
        return False
    if token.text in (*_LONG_DASHES, "•", "//"):
        return not after or word_after or (word_before and before[0].role is Role.WORD)
    if token.text != "-" or not after:
        return False
    if token.gap and after[0].gap:
        is_clause = word_after and len(after) > 1 and after[1].role is not Role.OPERATOR
        return is_clause or (word_before and before[0].role is Role.WORD and not word_after)
    return word_after and not token.gap and bool(before) and before[0].role is Role.NUMBER


def left_side(run: Sequence[TextToken], sign: int) -> SignSide:
    """The side that ends just before `run[sign]`."""
    start = sign
    if sign and run[sign - 1].role not in _STOPS:
        start -= 1
        while start and not _is_boundary(run, start):
            start -= 1
    side, before = tuple(run[start:sign]), run[max(start - _CONTEXT, 0) : start]
    between_signs = bool(before) and before[-1].role is Role.SIGN
    extents = [Extent(side)]
    for at in _possible_cuts(side)[:_MOST_CUTS]:
        is_ordinary = _may_drop_head(side, at, before, between_signs)
        is_operator = side[at].role is Role.OPERATOR
        rest = side[at + 1 :] if is_operator else side[at:]
        if is_ordinary is not None and rest:
            extents.append(Extent(rest, is_ordinary))
            if is_operator and side[at].tentative:
                extents.append(Extent(side[at:]))
    if len(side) > 1 and side[0].meaning == "-" and side[1].gap and not between_signs:
        # In `Answer: - 10/5 = 2` the dash may be punctuation.
        extents.append(Extent(side[1:], ordinary=False))
    return SignSide(tuple(extents), fills=between_signs, before=before)


def formula_at(run: Sequence[TextToken], start: int) -> TokenRun:
    """The longest formula that starts at `run[start]`."""
    end = start
    if end < len(run) and run[end].role not in _STOPS:
        end += 1
        while end < len(run) and not _is_boundary(run, end):
            end += 1
    return tuple(run[start:end])


def right_side(run: Sequence[TextToken], sign: int) -> SignSide:
    """The side that starts just after `run[sign]`."""
    side = formula_at(run, sign + 1)
    end = sign + 1 + len(side)
    after = run[end : end + _CONTEXT]
    between_signs = bool(after) and after[0].role is Role.SIGN
    extents = [Extent(side)]
    for at in _possible_cuts(side)[-_MOST_CUTS:]:
        is_ordinary = _may_drop_tail(side, at, after, between_signs) if at else None
        if is_ordinary is not None:
            extents.append(Extent(side[:at], is_ordinary))
    extents += _without_end_marks(side, between_signs)
    if run[sign].text == OUTPUT and after and after[0].role is Role.NUMBER:
        return SignSide((Extent((*side, after[0])),))
    return SignSide(tuple(extents), fills=between_signs, after=after)


def _without_end_marks(side: TokenRun, between_signs: bool) -> Iterator[Extent]:
    """A side without the exclamation marks or the footnote's star that may end its sentence."""
    end = len(side)
    while end > 1 and side[end - 1].text in ("!", "*", "**", "†", "‡") and not between_signs:
        end -= 1
        if len(side) - end < 4:
            yield Extent(side[:end])


def _possible_cuts(side: TokenRun) -> list[int]:
    """The places at which the formula may have ended, though it could go on."""
    return [at for at in range(len(side)) if _is_possible_cut(side, at)]


def _is_possible_cut(side: TokenRun, at: int) -> bool:
    token = side[at]
    if (
        token.tentative
        or (token.role is Role.OPERATOR and token.text[0].isalpha())
        or (at and side[at - 1].unit)
    ):
        return True
    if not at or side[at - 1].role not in ENDS:
        return False
    if token.role is Role.OPERATOR:
        is_spaced = token.gap > 0 and at + 1 < len(side) and side[at + 1].gap > 0
        return token.text in _LONG_DASHES or (token.text in "-·•" and is_spaced)
    if side[at - 1].text == "!" and "!" in [each.text for each in side[at + 1 : at + 2]]:
        return False
    is_apart = token.gap > 0 or token.text == "["
    return token.role in (*STARTS, Role.SYMBOL) and is_apart and not token.in_math


def _may_drop_head(
    side: TokenRun, at: int, before: Sequence[TextToken], between: bool
) -> bool | None:
    """Whether starting the side at `at` is ordinary (True), far-fetched (False) or wrong (None)."""
    token, head = side[at], side[:at]
    if token.tentative or not head:
        return True if token.tentative else None
    if token.meaning == "in":
        # `She turns 18 in 18 - 8 = 10 years`, but `1 in 13 = 7.7%`.
        return None if is_lone(side[at + 1 :]) else True
    if head[-1].unit or token.text.startswith("0"):
        if token.text != "-" or not is_lone(head):
            return None
        # `the sum of 20 prices - 20 × 5 = 100`.
        return _is_label(head, before) or (None if is_lone(side[at + 1 :]) else False)
    if _is_label(head, before):
        return True
    if token.role is Role.OPERATOR:
        is_prose = between or (bool(before) and before[-1].role is Role.WORD)
        if token.text not in (*_LONG_DASHES, "•") or not is_prose:
            return None
        # `we get 5 — 3 = 3` is a slip, and `we get 5 — 3 + 4 = 7` may be one.
        if between:
            return True
        return None if is_lone(side[at + 1 :]) else False
    if between:
        return True
    is_in_prose = bool(before) and before[-1].role is Role.WORD
    return False if is_lone(head) and is_in_prose else None


def _is_label(head: TokenRun, before: Sequence[TextToken]) -> bool:
    """Whether a run only numbers what follows it: `Step 2`, `In 2014`, `(3)`."""
    word = next((t.text.lower() for t in reversed(before[-2:]) if t.text != "."), "")
    if len(head) == 1 and head[0].role is Role.GROUP:
        return is_lone(head[0].inside) and len(head[0].inside[0].text) < 4
    is_year = re.fullmatch(r"(?:19|20)\d\d", head[0].text) is not None
    return is_lone(head) and (word in prose.LABELS or is_year)


def _may_drop_tail(
    side: TokenRun, at: int, after: Sequence[TextToken], between: bool
) -> bool | None:
    """Whether ending the side at `at` is ordinary (True), far-fetched (False) or wrong (None)."""
    token = side[at]
    is_prose = bool(after) and after[0].role is Role.WORD
    if token.tentative or token.meaning == "in":
        return True
    if token.role is Role.OPERATOR and token.text[0].isalpha():
        # `1 - 2/3 = 1/3 of 150`.
        return False
    if side[at - 1].unit:
        return None if between else is_prose
    if token.role is Role.OPERATOR:
        if token.text in (*_LONG_DASHES, "•"):
            return is_prose or between
        return False if is_prose and at + 2 == len(side) else None
    if token.role is Role.SYMBOL:
        is_call = at + 1 < len(side) and side[at + 1].role is Role.GROUP
        # `= 150 m` and `= 20 m/s`.
        is_unit = at == 1 and token.text in _UNITS and not any(t.gap for t in side[2:])
        return True if (between and is_call) or is_unit else None
    if token.role is Role.GROUP:
        return _may_drop_brackets(side, at, between)
    return None if token.text.startswith("0") else between or is_prose


def _may_drop_brackets(side: TokenRun, at: int, between: bool) -> bool | None:
    """Whether brackets after a formula may be a remark, such as `(15%)`, and not a factor."""
    if between:
        return True
    inside = side[at].inside
    if at + 1 < len(side) or any(token.role is Role.SYMBOL for token in inside):
        return None
    # After a result, brackets may say how it came about; after a sum they are a factor.
    return True if is_lone(inside) or is_lone(side[:at]) or side[at].gap > 0 else None
