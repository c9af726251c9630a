"""Why two sides that differ may be no slip, judged by their values and what they count.

A false alarm costs more trust than a skipped sign, so a sign that fails is skipped if any of these
innocent causes is possible. `sides` raises the doubts that need no values.
"""

from collections.abc import Sequence

from genfunc.checking.worksheet.identities import EQUATION
from genfunc.checking.worksheet.named import starts_phrase
from genfunc.checking.worksheet.prose import MEASURES
from genfunc.checking.worksheet.sides import SignSide, is_lone
from genfunc.checking.worksheet.values import SideValue
from genfunc.expressions.tokens import NAME, Role, TextToken, flattened

_A_LABEL = "the number on its left may be a label"
_UNITS = "its numbers count different things"


def doubt(
    sign: TextToken, left: SignSide, right: SignSide, a: SideValue, b: SideValue, chained: bool
) -> str:
    """The first innocent cause for which `a`, the left side's value, may differ from `b`."""
    word = right.after[0].text if right.after and right.after[0].role is Role.WORD else ""
    if _has_mixed_units(a, b, word):
        return _UNITS
    return _in_letters(left, right, a, b) or _in_numbers(sign, a, b, word, chained)


def _in_letters(left: SignSide, right: SignSide, a: SideValue, b: SideValue) -> str:
    if a.names and b.names:
        return EQUATION
    is_measure = len(b.run) == 2 and b.run[0].role is Role.NUMBER and b.run[1].meaning == NAME
    is_phrase = (
        b.run[-1].meaning == NAME
        and len(b.run[-1].text) > 1
        and bool(right.after)
        and right.after[0].role is Role.WORD
    )
    if (
        is_measure
        or is_phrase
        or (a.run[0].meaning == NAME and not starts_phrase(a.run[0], left.before))
    ):
        return "a letter or word in it may not be the name that was given a value"
    lettered = [t for v in (a, b) for t in flattened(v.run) if t.numeral and t.numeral.lettered]
    is_near = a.exact.low < 10 * b.exact.low and b.exact.low < 10 * a.exact.low
    if lettered and not (is_near and lettered == list(b.run)):
        return f"the {lettered[0].text[-1]} of {lettered[0].text} may be a name"
    return ""


def _in_numbers(sign: TextToken, a: SideValue, b: SideValue, word: str, chained: bool) -> str:
    numerals = [t.numeral for v in (a, b) if not is_lone(v.run) for t in flattened(v.run)]
    if any(numeral and numeral.doubtful for numeral in numerals):
        return "a comma in it may part two numbers"
    first = a.run[0].numeral if is_lone(a.run) else None
    second = b.run[0].numeral if is_lone(b.run) else None
    is_count = first is not None and first.whole
    is_chance = second is not None and not second.whole and second.value <= 1
    is_small_count = first is not None and first.whole and first.value < 1000
    if sign.tentative and (is_small_count or (is_chance and a.exact.low > 1)):
        return "what follows the sign may be another quantity"
    if is_count and not chained and second and (is_chance or second.whole):
        return _A_LABEL
    if first and second and word.lower().rstrip("s") in MEASURES and first.value > 2 * second.value:
        return _UNITS
    is_percent = second is not None and second.percent
    if _is_pair(a.run) and (is_percent or (is_chance and a.exact.low < 0)):
        return "the dash on its left may give a range or a score"
    if _is_pair(b.run) and b.run[2].text == "1" and 0 < a.exact.low < 1:
        return "the dash on its right may give odds"
    if a.run[0].meaning == "P" and len(a.run) == 2 and 0 < b.exact.low < 1:
        return "P may be a probability here"
    return ""


def _is_pair(run: Sequence[TextToken]) -> bool:
    """Whether a run is two whole numbers with a dash between them, as in `2-4 lands`."""
    ends = [token.numeral for token in run[::2]]
    return len(run) == 3 and run[1].meaning == "-" and all(end and end.whole for end in ends)


def _has_mixed_units(a: SideValue, b: SideValue, word: str) -> bool:
    """Whether units may explain a difference: `2 decks + 5 cards = 125 cards`."""
    for value in (a, b):
        units = [token.unit for token in flattened(value.run) if token.unit]
        if not units:
            continue
        operators = {token.meaning for token in value.run if token.role is Role.OPERATOR}
        operands = 1 + sum(token.role is Role.OPERATOR for token in value.run)
        if operators == {"*"} and len(units) >= (operands - 1 if value is b else operands):
            continue
        *nouns, result = (noun.lower().split(" ")[0].rstrip("s") for noun in (*units, word))
        is_mixed = len({*nouns, result} - {""}) > 1
        if is_mixed and (value is b or result in nouns or not MEASURES.isdisjoint(nouns)):
            return True
        if is_lone(value.run) and value is a:
            return True
    return False
