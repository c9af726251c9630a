"""The English around the numbers: operators that are spelt out, units, and word lists.

`with_words_resolved` rewrites a statement's tokens so that `6 times 7 =` reads as `6 × 7 =`, and
`6 cards + 4 cards =` as `6 + 4 =` with "cards" kept as each number's unit. `sides` and `verdicts`
use the word lists to judge whether the prose may change a formula's meaning, as "half of" does.
"""

from collections.abc import Sequence
from dataclasses import replace

from genfunc.expressions.tokens import (
    ENDS,
    NAME,
    STARTS,
    Role,
    TextToken,
    at_every_depth,
    flattened,
    word_set,
)
from genfunc.expressions.words import is_aside, with_operators

_LONGEST_UNIT = 6
_IN_UNITS = ("of", "per", "the", "from", "more", "to")

MODIFIERS = word_set("twice thrice double triple half halve root negative minus plus times")
"""Before a formula, they may change its value."""

FUNCTION_WORDS = word_set(
    "half third thirds quarter quarters fifth tenth root square cube logarithm log factorial "
    "inverse reciprocal complement negative percent mean average digits factors divisors floor "
    "ceiling digit remainder"
)
"""Before `of` and a formula, they may change its value."""

QUANTITIES = word_set("total totals all size sum count rest deck cards hand slots everything one")
"""Before a dash, they may be what is subtracted from."""

ASIDES = word_set(
    "a an it it's this these not just about much far quite we you they there only nearly too same "
    "more less fewer no that's almost still see i.e roughly very"
)
"""After a dash they, and the connectives, start a remark."""

MEASURES = word_set(
    "deck pack booster box boxe set playset pair dozen hand stack pile case second minute hour "
    "day week month year"
)
"""Units that stand for several of something else, without a final s."""

LINKS = word_set("of over pick take per by to the power from than less more into against raised")
"""Between two numbers, they may be an operation."""

CONNECTIVES = word_set(
    "so is are was were be gives give giving get gets got have has that and then thus hence "
    "therefore since because but or as namely yields yielding makes making leaves leaving find "
    "where while whereas which if when also now indeed note check see know write equals says "
    "obtain finally here again exactly precisely"
)
"""They lead into a statement: a number after one is no label, and none is part of a unit."""

PREPOSITIONS = word_set("of by to from in into on with than per over between among under for at")
"""After one, a formula or a name is only part of what the sentence is about."""

LABELS = word_set(
    "step part case table figure fig line turn round example exercise problem question section "
    "chapter deck option no page level day game equation eq item row column rule method attempt "
    "version scenario week task player box set type stage phase note"
)
"""A number after one of these names something."""

_SHORT_WORDS = word_set(
    "mm cm km ft yd mi mg kg oz lb ml hr ms kb mb gb hp xp "
    "am an as at be by do he if in is it no of on or so to up we"
)


def may_be_unknowns(word: str) -> bool:
    """Whether a word may be letters that stand for numbers, as `a` and `xy` may."""
    return len(word) in (1, 2) and word.lower() not in _SHORT_WORDS


def with_words_resolved(run: Sequence[TextToken]) -> list[TextToken]:
    """The run with its operator words made operators, and its units joined to their numbers."""
    return at_every_depth(
        lambda each: _with_units(with_operators(_with_coefficients(_with_bracketed_signs(each)))),
        run,
    )


def _with_bracketed_signs(run: Sequence[TextToken]) -> list[TextToken]:
    """`28/145 (≈ 19.3%)` as a chain."""
    result: list[TextToken] = []
    for token in run:
        first = token.inside[0] if token.inside else token
        if first is not token and first.role is Role.SIGN and result and result[-1].role in ENDS:
            stop = TextToken(Role.STOP, "", token.line)
            result += [replace(first, tentative=True, gap=1), *token.inside[1:], stop]
        else:
            result.append(token)
    return result


def _with_coefficients(run: list[TextToken]) -> list[TextToken]:
    """`coefficient of x^5 in` as `[x^5]`."""
    for at in reversed(range(len(run) - 4)):
        if run[at].text.lower() == "coefficient" and run[at + 1].text in ("of", "on"):
            ends = (end for end in range(at + 3, len(run)) if run[end].role is Role.WORD)
            end = next(ends, at)
            if run[end].text == "in" and run[at + 2].meaning == NAME:
                words = [token.text for token in run[end + 1 : end + 4]]
                after = end + (4 if words == ["the", "expansion", "of"] else 1)
                inside = tuple(run[at + 2 : end])
                run[at:after] = [replace(run[at], role=Role.GROUP, text="[", inside=inside)]
    return run


def _with_units(run: list[TextToken]) -> list[TextToken]:
    """`6 cards + 4 cards =` with each `cards` as the unit of its number."""
    result, at = [], 0
    while at < len(run):
        token = run[at]
        end = _unit_end(run, at + 1) if token.role in ENDS and not is_aside(token) else at + 1
        if end > at + 1:
            words = (each.text for each in flattened(run[at + 1 : end]) if each.role is Role.WORD)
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
    if run[end].role is Role.OPERATOR and after and after[0].role in STARTS:
        is_hyphen = run[end].meaning == "-" and not (run[end].gap and after[0].gap)
        return start if is_hyphen or run[end].text in ("—", "--") else end
    return end if run[end].role is Role.SIGN else start


def _is_unit(token: TextToken) -> bool:
    if token.role is Role.GROUP:
        return bool(token.inside) and all(each.role is Role.WORD for each in token.inside)
    word = token.text.lower()
    is_plain = word not in CONNECTIVES and word not in MODIFIERS
    return token.role is Role.WORD and is_plain and (word not in LINKS or word in _IN_UNITS)
