"""Why two sides that differ may be no slip, judged by their values and what they count.

A false alarm costs more trust than a skipped sign, so a sign that fails is skipped if any of these
innocent causes is possible. Each is one function, listed in `_CAUSES` with the reason to give.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet import prose, worded
from genfunc.checking.worksheet.identities import EQUATION
from genfunc.checking.worksheet.legibility import holds_unflattened, is_garbled
from genfunc.checking.worksheet.named import NamedValues, lone_name
from genfunc.checking.worksheet.sides import SignSide, is_lone
from genfunc.checking.worksheet.surroundings import A_SHARE, WORDS_AROUND
from genfunc.checking.worksheet.values import SideValue, tried
from genfunc.expressions.numerals import Numeral, read_whole
from genfunc.expressions.tokens import NAME, Role, TextToken, flattened, word_set
from genfunc.expressions.trees import is_operation, operation, subtrees

_PARTS = {
    **dict.fromkeys(word_set("cent cents pence pennies paise percent percentage"), 100),
    **dict.fromkeys(word_set("min mins minutes sec secs seconds"), 60),
}
"""How many of each unit make the larger one that a formula may have been worked in."""
_LONGEST_UNIT = 3
_ARTICLES = word_set("a an the each every per one")


class Mismatch(NamedTuple):
    """A sign that fails, with the values `a` and `b` of its sides that come closest."""

    sign: TextToken
    left: SignSide
    right: SignSide
    a: SideValue
    b: SideValue
    named: NamedValues

    @property
    def word(self) -> str:
        """The word after the right side, in lower case, if there is one."""
        after = self.right.after
        return after[0].text.lower() if after and after[0].role is Role.WORD else ""

    @property
    def tokens(self) -> list[TextToken]:
        """Every token of both sides."""
        return list(flattened([*self.a.run, *self.b.run]))


def doubt(mismatch: Mismatch) -> str:
    """The first innocent cause that is possible; empty if none is."""
    sign, left, right, *_ = mismatch
    if worded.is_worded(sign) and (reason := worded.worded_doubt(sign, left, right)):
        return reason
    return next((reason for is_possible, reason in _CAUSES if is_possible(mismatch)), "")


def _lone(value: SideValue) -> Numeral | None:
    return value.run[0].numeral if is_lone(value.run) else None


def _is_chance(numeral: Numeral | None) -> bool:
    return numeral is not None and not numeral.whole and numeral.value <= 1


def _is_pair(run: Sequence[TextToken], *operators: str) -> bool:
    """Whether a run is two whole numbers with one of these operators between them."""
    ends = [token.numeral for token in run[::2]]
    return len(run) == 3 and run[1].meaning in operators and all(end and end.whole for end in ends)


def _mixes_units(m: Mismatch) -> bool:
    """`2 decks + 5 cards = 125 cards`, `120 = 2 hours`, `2.50 - 2.24 = 26 cents`."""
    first, second = _lone(m.a), _lone(m.b)
    is_measure = m.word.rstrip("s") in prose.MEASURES
    if first and second and is_measure and first.value > 2 * second.value:
        return True
    if m.word in _PARTS and abs(_PARTS[m.word] * m.a.exact.low - m.b.exact.low) < 1:
        return True
    return any(_has_mixed_units(value, m.word, is_right=value is m.b) for value in (m.a, m.b))


def _has_mixed_units(value: SideValue, word: str, is_right: bool) -> bool:
    units = [token.unit for token in flattened(value.run) if token.unit]
    if not units:
        return False
    operators = [token.meaning for token in value.run if token.role is Role.OPERATOR]
    # The unit of a right side's last number is the word after it.
    has_all_units = len(units) >= len(operators) + (0 if is_right else 1)
    if set(operators) == {"*"} and has_all_units:
        return False
    # A phrase after only some of the numbers may be part of the formula: `1/2 a cup`.
    phrases = [unit for unit in units if " " in unit]
    is_remark = phrases == [value.run[-1].unit] and not phrases[0].startswith(("a ", "an ", "of "))
    if phrases and not (has_all_units or is_remark):
        return True
    *nouns, result = (noun.lower().split(" ")[0].rstrip("s") for noun in (*units, word))
    is_mixed = len({*nouns, result} - {""}) > 1
    if is_mixed and (is_right or result in nouns or not prose.MEASURES.isdisjoint(nouns)):
        return True
    return is_lone(value.run) and not is_right


def _ends_in_subject(m: Mismatch) -> bool:
    """`1/2 × 1/3 of income = 50`, `= 1/4 work left = 3/4`: the sign may be about the words."""
    words = (m.left.run or m.a.run)[-1].unit.lower().split()
    is_function = words[:1] == ["of"] or not prose.FUNCTION_WORDS.isdisjoint(words)
    is_subject = m.left.fills or not is_lone(m.b.run) or len(words) > _LONGEST_UNIT
    return (is_function and m.a.exact.low < 1) or (bool(words) and is_subject)


def _is_equation(m: Mismatch) -> bool:
    """`2x + 3 = x + 9`, or `3x = 12` after another equation has been solved for x."""
    names = m.a.names | m.b.names
    is_worked_out = lone_name(m.a.run) is not None
    is_unknown = any(map(m.named.is_solved_for, names)) and not is_worked_out
    return is_unknown or bool(m.a.names and m.b.names)


def _ends_in_unit(m: Mismatch) -> bool:
    """`= 250m`, where an m has been given a value."""
    return len(m.b.run) == 2 and m.b.run[0].role is Role.NUMBER and m.b.run[1].meaning == NAME


def _has_lettered_number(m: Mismatch) -> bool:
    """`3K = 12`. A result such as `45M` is taken at its word if it is of the right size."""
    lettered = [token for token in m.tokens if token.numeral and token.numeral.lettered]
    a, b = m.a.exact.low, m.b.exact.low
    return bool(lettered) and not (lettered == list(m.b.run) and a < 10 * b and b < 10 * a)


def _has_doubtful_comma(m: Mismatch) -> bool:
    """`2,5 + 1`."""
    formulas = [t for value in (m.a, m.b) if not is_lone(value.run) for t in flattened(value.run)]
    return any(token.numeral and token.numeral.doubtful for token in formulas)


def _has_spaced_comma(m: Mismatch) -> bool:
    """`12 × 3675 = 44, 100`."""
    numeral = read_whole("".join(token.text for token in (*m.b.run, *m.right.after[:2])))
    return is_lone(m.b.run) and numeral is not None and numeral.value == m.a.exact.low


def _is_not_decimal(m: Mismatch) -> bool:
    """`0900 - 0130 = 0730`."""
    leaves = (leaf for value in (m.a, m.b) for leaf in subtrees(value.tree))
    return any(isinstance(leaf, TextToken) and re.fullmatch(r"0\d+", leaf.text) for leaf in leaves)


def _is_another_quantity(m: Mismatch) -> bool:
    """`| 4 | ≈ 39.9% |`, or a line that starts with `=` for "so" and has an equation on it."""
    first = _lone(m.a)
    if m.sign.tentative and first is not None and first.whole and first.value < 1000:
        return True
    starts_line = bool(m.left.run) and m.left.run[-1].line < m.sign.line
    rest = [token for token in m.right.after if token.line == m.sign.line]
    return starts_line and m.right.fills and any(token.meaning == NAME for token in rest)


def _starts_with_label(m: Mismatch) -> bool:
    """`4 = 39.9%`, `3 = 2`, `(1) = (2)`, `on day 1 * 2 = 20`."""
    first, second = _lone(m.a), _lone(m.b)
    if all(len(value.run) == 1 and is_lone(value.run[0].inside) for value in (m.a, m.b)):
        return True
    if first and second and not m.a.tested:
        return not (_is_chance(first) and _is_chance(second) and first.percent != second.percent)
    if first and first.whole and not m.a.tested and 0 < m.b.exact.low < 1:
        return True
    words = [token.text.lower() for token in m.left.before[-2:]]
    is_named = bool(words) and words[-1].removesuffix("s") in prose.LABELS
    is_formula = m.a.run == m.left.run and len(m.a.run) > 1 and m.a.run[1].role is Role.OPERATOR
    # In `Step 9 - 3 + 4` the label has been tried apart from the formula.
    is_set_off = len(m.left.extents) > 1
    return is_named and is_formula and _ARTICLES.isdisjoint(words) and not is_set_off


def _is_share(m: Mismatch) -> bool:
    """`3/4 = 15`, where three quarters of something are 15; or `48 = 100% + 20%`."""
    run = m.a.run[0].inside if len(m.a.run) == 1 and m.a.run[0].inside else m.a.run
    percents = [_is_all_percent(value) for value in (m.a, m.b)]
    is_share = (_is_pair(run, "/", "in") and m.a.exact.low < 1) or (is_lone(run) and percents[0])
    if is_share and m.b.exact.low > 1 and not percents[1]:
        return not m.a.tested
    return is_lone(run) and m.a.exact.low > 2 and percents == [False, True] and not m.a.tested


def _is_all_percent(value: SideValue) -> bool:
    return {token.numeral.percent for token in flattened(value.run) if token.numeral} == {True}


def _has_loose_percent(m: Mismatch) -> bool:
    """`= 300/7 %`, where the sign is for the whole fraction; `1.1025 = 10.25%`, a growth."""
    for run in m.a.run, m.b.run:
        if len(run) == 3 and run[1].meaning == "/" and run[2].numeral and run[2].numeral.percent:
            return True
    last = _lone(m.b)
    return last is not None and last.percent and abs(m.a.exact.low - 1 - last.value) < last.step


def _adds_percent(m: Mismatch) -> bool:
    """`3000 + 10% = 3300`, as on a calculator."""
    amount, share = m.a.run[0].numeral, m.a.run[-1].numeral
    is_pair = len(m.a.run) == 3 and m.a.run[1].meaning in ("+", "-")
    return is_pair and bool(amount and share and share.percent and not amount.percent)


def _is_last_digit(m: Mismatch) -> bool:
    """`7^3 = 3`, in a search for the last digit of a product."""
    has_product = any(token.meaning in ("*", "^") for token in m.a.run)
    return has_product and m.a.exact.low > 20 and m.a.exact.low % 10 == m.b.exact.low


def _is_rough(m: Mismatch) -> bool:
    """`2/3 ≈ 65%`, to the nearest five."""
    second = _lone(m.b)
    if not second or m.sign.meaning != "≈" or second.figures > 2:
        return False
    step = 5 * second.step
    scales = (1, Fraction(1, 100)) if second.percent else (1,)
    is_near = any(2 * abs(m.a.exact.low * scale - second.value) <= step for scale in scales)
    return is_near and second.value % step == 0 and second.value >= 4 * step


def _is_hedged(m: Mismatch) -> bool:
    """`100/201 = 1/2 (approx)`."""
    around = " ".join(t.text for t in flattened([*m.left.before[-4:], *m.right.after[:3]]))
    is_named = re.search(r"(?i)\b(?:approx|roughly|nearly|rounded|rounding)", around)
    return bool(is_named) and 20 * abs(m.a.exact.low - m.b.exact.low) < abs(m.a.exact.low)


def _ends_with_label(m: Mismatch) -> bool:
    """`= 5.5 - (1)`, where (1) numbers the equation."""
    *rest, last = m.b.run
    return bool(rest) and rest[-1].meaning == "-" and is_lone(last.inside) and last.text == "("


def _is_range(m: Mismatch) -> bool:
    """`2-4 lands = 77%`, `1990-1991 = 2 years`."""
    second = _lone(m.b)
    if not _is_pair(m.a.run, "-") or second is None:
        return False
    is_rising = m.a.exact.low < 0 < second.value and not m.a.run[1].gap
    return second.percent or _is_chance(second) or (is_rising and second.value == 1 - m.a.exact.low)


def _is_probability(m: Mismatch) -> bool:
    """`P(2, 3) = 0.1186`."""
    return m.a.run[0].meaning == "P" and len(m.a.run) == 2 and 0 < m.b.exact.low < 1


def _follows_minus(m: Mismatch) -> bool:
    """`it rose to - 6 + 3 = -3`."""
    first = m.a.run[0]
    if first.numeral is None or all(token.meaning != "-" for token in m.left.before[-1:]):
        return False
    return tried(m.a.tree, {first: -first.numeral.value}) == m.b.exact


def _follows_operand(m: Mismatch) -> bool:
    """`90 bulbs at 0.50 = 45`, `1 and 1/4 + 1 = 2.25`: a number before may belong to the side."""
    if m.a.run[0].in_math or m.a.run[0].role is Role.FUNCTION:
        return False
    words: list[str] = []
    for token in reversed(m.left.before[-6:]):
        if token.role is not Role.WORD:
            joins = [word for word in words if word not in _ARTICLES][:2]
            is_joined = (
                bool(joins) and joins[0] in prose.PREPOSITIONS | {"and"} and "total" not in joins
            )
            has_sign = any(each.role is Role.SIGN for each in m.left.before)
            return token.role is Role.NUMBER and is_joined and not (has_sign and joins[0] == "and")
        words.append(token.text.lower())
    return False


def _has_lost_layout(m: Mismatch) -> bool:
    """`(21/20)2`, `√64 × 81`, `52 = 25`, `18/5 = 33/5`."""
    return is_garbled(m.a) or is_garbled(m.b) or holds_unflattened(m.a, m.b)


def _was_cut(m: Mismatch) -> bool:
    """`= 9 n (10)(2) = 30`: a link has a value only if its letters or its start are cut off."""
    head, tail = m.left.run[: -len(m.a.run)], m.left.run[-len(m.a.run) :]
    rest = [token for token in m.right.run[len(m.b.run) :] if token.line == m.b.run[-1].line]
    left_out = [*(head if tail == m.a.run else ()), *(rest if m.right.fills and rest[1:] else ())]
    is_stub = bool(head) and tail == m.a.run and len(tail) == 1
    return is_stub or any(token.role is Role.SYMBOL for token in flattened(left_out))


def _is_argument(m: Mismatch) -> bool:
    """`3x + 1 for x = 6 = 3 × 6 + 1`: the formula is applied to the number on its left."""
    first = _lone(m.a)
    is_used = first is not None and any(t.numeral == first for t in flattened(m.b.run))
    return is_used and bool(m.left.before) and not m.a.tested


def _is_remainder(m: Mismatch) -> bool:
    """`76/15 = 1 (remainder)`."""
    words = [token.text for token in flattened([*m.left.before, *m.right.after])]
    is_named = "remainder" in " ".join([*words, m.a.run[-1].unit]).lower()
    a, b = m.a.exact.low, m.b.exact.low
    return is_named and b.denominator == 1 and (a.denominator > 1 or 2 * b < a)


def _adds_quotients(m: Mismatch) -> bool:
    """`150/5 + 150/25 + 150/125 = 37`, where each quotient is rounded down."""
    terms = m.a.tree.operands if is_operation(m.a.tree, "+") else ()
    floors = operation("+", *(operation("floor", term) for term in terms))
    return bool(terms) and m.b.exact.low > len(terms) and tried(floors, {}) == m.b.exact


def _turns_over(m: Mismatch) -> bool:
    """`1/12 - 1/18 = 1/36 = 36 hours`."""
    return m.a.tested and m.a.exact.low * m.b.exact.low == 1


_CAUSES: list[tuple[Callable[[Mismatch], bool], str]] = [
    (_mixes_units, "its numbers count different things"),
    (_ends_in_subject, WORDS_AROUND),
    (_is_equation, EQUATION),
    (_ends_in_unit, "the letter after a number may be a unit"),
    (_has_lettered_number, "the letter after a number may be a name"),
    (_has_doubtful_comma, "a comma in it may or may not part two numbers"),
    (_has_spaced_comma, "the figures after its comma may belong to it"),
    (_is_not_decimal, "a number that starts with 0 may be a time or in another base"),
    (_is_another_quantity, "what follows the sign may be another quantity"),
    (_starts_with_label, "the number on its left may be a label"),
    (_is_share, A_SHARE),
    (_has_loose_percent, "its percentage may be of another quantity"),
    (_adds_percent, "its percentage may be of the number before it"),
    (_is_last_digit, "it may give only the last digit"),
    (_is_rough, "it may be a rougher estimate than its digits show"),
    (_is_hedged, "the words around it call it an approximation"),
    (_ends_with_label, "the number in brackets may be a label"),
    (_is_range, "the dash on its left may give a range or a score"),
    (_is_probability, "P may be a probability here"),
    (_follows_minus, "the dash before it may be a minus"),
    (_follows_operand, WORDS_AROUND),
    (_is_remainder, "it may give only a remainder"),
    (_adds_quotients, "its quotients may have been rounded down"),
    (_turns_over, "it may go on from a rate or a chance to its reciprocal"),
    (_has_lost_layout, "a power, a root or a fraction in it may have been typed on one level"),
    (_was_cut, "it may be two formulas that have run together"),
    (_is_argument, "the number on its left may end a longer phrase"),
]
