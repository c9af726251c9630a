"""Claims that are made in words: `11 choose 5 is 462`, `C(26, 10), or 5,311,735`.

`with_worded_signs` puts a sign in place of such words where they stand between a formula and a
number. Words are looser than `=`, as in "the last digit of 7^4 is 1", so `worded_doubt` says when a
difference proves no slip. A formula that stands near a number in any other way gets a sign that is
`UNSTATED`, which is listed as skipped.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from genfunc.checking.worksheet import prose, sides
from genfunc.checking.worksheet.sides import SignSide, is_lone
from genfunc.checking.worksheet.surroundings import WORDS_AROUND
from genfunc.expressions.tokens import (
    ENDS,
    HEDGES,
    NAME,
    STARTS,
    Role,
    TextToken,
    flattened,
    spelt,
    word_set,
)

_LONGEST_PHRASE = 8
_MOST_BETWEEN = 4
_PHRASE = re.compile(
    r"(?:, )?(?:(?:which|that) )?"
    r"(?:is|are|was|equals?|gives?|giving|makes?|yields?|yielding|totals?|returns|be"
    r"|or|namely|i \. e \."
    r"|(?:comes|works|evaluates|simplifies|amounts|adds)(?: out| up)? (?:to|at|as)|that's|that’s)"
    r"(?: (?:,|:|equal to|us|you|be|just|exactly|only|simply|also|a total of))*"
    rf"(?P<hedge> (?:~|{HEDGES}))?"
)
_APPOSITION = re.compile(r", (?:(?:which|that) (?:is|equals)|or|namely|i \. e \.)")
_SELF = word_set("value total result computing calculating evaluating simplifying given")
"""In "the value of F" and "evaluating F", the words still stand for F itself."""
_ACTIONS = word_set("add subtract multiply divide take remove use")
_BREAKS = prose.PREPOSITIONS - {"to"} | word_set(". ; ? and since because if")
_COMPARING = word_set("more less fewer times higher lower greater smaller larger bigger short too")


def is_worded(sign: TextToken) -> bool:
    """Whether a sign is made of words."""
    return bool(_PHRASE.fullmatch(sign.text))


def with_worded_signs(run: Sequence[TextToken]) -> list[TextToken]:
    """The run with a sign in place of each phrase that says what a formula comes to."""
    run = list(_opened(run))
    done: list[TextToken] = []
    at = 0
    while at < len(run):
        start = end = at
        if done and _may_end_formula(done[-1]):
            start = _after_unit(run, at)
            end = start + _phrase_length(run, start)
        if start < end and _is_claim(
            sides.left_side(done, len(done)), sides.right_side(run, end - 1)
        ):
            if start > at:
                done[-1] = replace(done[-1], unit=run[at].text)
            done.append(_sign(run[start:end]))
            at = end
        else:
            done.append(run[at])
            at += 1
    return done


def _after_unit(run: Sequence[TextToken], at: int) -> int:
    """The place of the comma in `C(52, 5) hands, or 2,598,960`, if that noun is here; else `at`."""
    is_noun = run[at].role is Role.WORD and run[at].text.lower() not in prose.CONNECTIVES
    return at + 1 if is_noun and [token.text for token in run[at + 1 : at + 2]] == [","] else at


def _sign(words: Sequence[TextToken]) -> TextToken:
    text = " ".join(word.text.lower() for word in words)
    match = _PHRASE.fullmatch(text)
    first = words[1] if words[0].text == "," else words[0]
    meaning = "≈" if match and match["hedge"] else "="
    span = first.span[0], words[-1].span[1]
    return replace(first, role=Role.SIGN, text=text, meaning=meaning, span=span)


def _opened(run: Sequence[TextToken]) -> Iterator[TextToken]:
    """The run with `(which is 462)` as `, which is 462`."""
    for token in run:
        if token.text == "(" and token.inside and _phrase_length(token.inside, 0):
            yield replace(token, role=Role.STOP, text=",", inside=())
            yield from token.inside
            yield TextToken(Role.STOP, "", token.line)
        else:
            yield token


def _may_end_formula(token: TextToken) -> bool:
    return token.role in ENDS or token.meaning == NAME


def _phrase_length(run: Sequence[TextToken], start: int) -> int:
    """How many tokens from here make a phrase that a number or a formula follows; 0 if none do."""
    for end in range(start, min(len(run), start + _LONGEST_PHRASE + 1)):
        if run[end].role in (Role.OPERATOR, Role.SIGN) and run[end].text != "~":
            break
        if run[end].role in STARTS:
            words = " ".join(token.text.lower() for token in run[start:end])
            return end - start if _PHRASE.fullmatch(words) else 0
    return 0


def _is_claim(left: SignSide, right: SignSide) -> bool:
    """Whether words between these sides can say that they are equal."""
    if len(left.run) == 1 and left.run[0].meaning == NAME:
        return bool(left.before) and left.before[-1].text.lower() == "let"
    if is_lone(left.run):
        # `= 0.077, or 7.7%` and `462 is C(11, 5)`, but not `12, which is 5 more`.
        number, value = left.run[0].numeral, right.run[0].numeral
        is_share = number is not None and not number.percent and 0 < number.value < 1
        is_percentage = left.fills and is_share and value is not None and value.percent
        return is_percentage or (_counts(right.run) and not right.fills)
    every = list(flattened(left.run))
    has_words = any(token.role is Role.WORD for token in every)
    has_operation = any(t.role in (Role.OPERATOR, Role.FUNCTION, Role.POSTFIX) for t in every)
    return has_operation and not has_words


def worded_doubt(sign: TextToken, left: SignSide, right: SignSide) -> str:
    """Why a claim in words may be about something other than its formula's value."""
    words = [token.text.lower() for token in left.before[-2:]]
    if words and _SELF.isdisjoint(words):
        is_object = words[-1] in prose.PREPOSITIONS | _ACTIONS or words[-1].endswith("ing")
        if (is_object and not _APPOSITION.match(sign.text)) or words[-1] == "by":
            return WORDS_AROUND
    is_list = len(words) > 1 and words[-1] in (",", "and", "or") and left.before[-2].role in ENDS
    if is_list or sign.text.startswith("or") or "either" in words:
        return "the words may list several things"
    if right.after and right.after[0].text.lower() in _COMPARING:
        return WORDS_AROUND
    unit, noun = left.run[-1].unit, right.after[0] if right.after else sign
    if unit and noun.role is Role.WORD and noun.text.lower() not in (unit.lower(), "in", "total"):
        return "its numbers count different things"
    if "equal" in sign.text and not is_lone(left.run):
        return ""
    is_scientific = [token.text for token in right.run[2:4]] == ["10", "^"]
    is_range = len(left.run) == 3 and left.run[1].meaning == "-" and not left.run[1].gap
    return WORDS_AROUND if is_range or not (is_lone(right.run) or is_scientific) else ""


def unstated_claims(run: Sequence[TextToken]) -> Iterator[tuple[TextToken, str]]:
    """Each counting formula that has a number beside it but no sign: that number, and the text."""
    end = 0
    while end < len(run):
        start = end
        side = sides.formula_at(run, start) if run[start].role in STARTS else ()
        end = start + max(len(side), 1)
        if len(side) < 2:
            continue
        is_linked = any(
            t.role is Role.SIGN for t in (*run[max(start - 1, 0) : start], *run[end : end + 1])
        )
        if is_linked or not _counts(side):
            continue
        if len(side) > 2 and side[-1].gap and is_lone(side[-1].inside):
            yield side[-1].inside[0], spelt(side)
        elif is_lone(side[:1]) and len(side) == 2 and side[1].gap:
            yield side[0], spelt(side)
        elif (at := _number_after(run, end)) is not None:
            yield run[at], spelt(run[start : at + 1])


def _counts(side: Sequence[TextToken]) -> bool:
    """Whether a run is surely a formula on numbers, and no date, range or score."""
    every = list(flattened(side))
    is_formula = any(t.role is Role.FUNCTION or t.meaning in ("choose", "*", "^") for t in every)
    is_numeric = all(token.role not in (Role.WORD, Role.SYMBOL) for token in every)
    return is_numeric and (is_formula or any(t.role is Role.POSTFIX for t in every[:-1]))


def _number_after(run: Sequence[TextToken], end: int) -> int | None:
    """The place of a lone number that follows within a few words of the same sentence."""
    for at in range(end, min(end + _MOST_BETWEEN + 1, len(run))):
        token = run[at]
        if token.role is Role.NUMBER:
            return at if is_lone(sides.formula_at(run, at)) else None
        is_between = token.role in (Role.WORD, Role.STOP) and token.meaning != "relation"
        if not is_between or token.text.lower() in _BREAKS:
            break
    return None
