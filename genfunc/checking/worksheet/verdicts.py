"""The verdict on each `=` and `≈` of a statement: it holds, it fails, or it is skipped.

Every reading of the left side is compared with every reading of the right. The sign holds if some
pair agrees. It is skipped if a side has no value, or if a difference may have an innocent cause,
as in `2 decks = 120 cards`. Along a chain, the readings that made one sign hold are carried to the
next, so that a link cannot be read in two ways at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from genfunc.checking.worksheet import sides
from genfunc.checking.worksheet.agreement import Fit, SideValue, SideValues, fit, values
from genfunc.checking.worksheet.arithmetic import Range, bits
from genfunc.checking.worksheet.markup import OUTPUT
from genfunc.checking.worksheet.parsing import TOO_LARGE
from genfunc.checking.worksheet.prose import MEASURES, with_words_resolved
from genfunc.checking.worksheet.report import shown
from genfunc.checking.worksheet.sides import A_SHARE, WORDS_AROUND, Extent, SignSide, is_lone
from genfunc.checking.worksheet.tokens import Role, TextToken, flattened, spelt

_MOST_CARRIED = 12


class Verdict(NamedTuple):
    """What became of one sign."""

    sign: TextToken
    text: str
    """The two sides as they were read."""
    pair: tuple[SideValue, SideValue] | None = None
    """If it was tested, the readings of its sides that agree, or else that come closest."""
    holds: bool = False
    reason: str = ""
    """Why it was skipped."""
    chained: bool = False
    """Its left side is the right side of the last sign tested."""

    @property
    def roughly(self) -> bool:
        """Whether the sign is `≈`."""
        return self.sign.meaning == "≈"


def verdicts(statement: Sequence[TextToken]) -> Iterator[Verdict]:
    """The verdicts on a statement's own signs in order, then on those inside its brackets."""
    pending = [statement]
    while pending:
        run = _split_annotated_sum(with_words_resolved(pending.pop()))
        yield from _verdicts_in_order(run)
        for at, token in enumerate(run):
            # The `k=0` under a sum is no claim.
            if token.inside and not (at and run[at - 1].text == "_"):
                pending.append(token.inside)


def _split_annotated_sum(run: list[TextToken]) -> list[TextToken]:
    """`C(6, 3) = 20 + C(6, 2) = 15` as two equalities, if each term is given its own value."""
    signs = [at for at, token in enumerate(run[:-1]) if token.role is Role.SIGN]
    for first, second in pairwise(signs):
        between = run[first + 1 : second]
        if len(between) < 4 or between[1].meaning not in ("+", "*"):
            continue
        tail = SignSide((Extent(tuple(between[2:])),))
        if _comes_to(sides.left_side(run, first), between[0]) and _comes_to(tail, run[second + 1]):
            run[first + 2] = replace(between[1], role=Role.STOP, meaning="")
    return run


def _comes_to(side: SignSide, number: TextToken) -> bool:
    """Whether a formula is exactly this number."""
    if number.numeral is None or is_lone(side.run):
        return False
    return any(each.exact == Range.at(number.numeral.value) for each in values(side).found)


def _verdicts_in_order(run: list[TextToken]) -> Iterator[Verdict]:
    carried: list[SideValue] = []
    for at, sign in enumerate(run):
        if sign.role is not Role.SIGN:
            continue
        left, right = sides.left_side(run, at), sides.right_side(run, at)
        if sign.text == "~" and (is_lone(left.run) or not left.run):
            carried = []
            continue
        lefts, rights = values(left), values(right)
        chained = bool(carried) and left.fills
        if chained:
            # Shorter extents stand for a line on which a new chain starts here.
            fresh = [value for value in lefts.found if len(value.run) < len(left.run)]
            lefts = SideValues(carried + fresh)
        end = at + 1 + len(right.run)
        after = run[end : end + 1]
        verdict = _judged(sign, left, right, lefts, rights, after, chained)
        yield verdict
        carried = _carried(verdict, right, lefts, rights) if right.fills else []


def _carried(
    verdict: Verdict, right: SignSide, lefts: SideValues, rights: SideValues
) -> list[SideValue]:
    """The values that the next sign is tested against, so that a chain is read in one way."""
    whole = [value for value in rights.found if len(value.run) == len(right.run)]
    if verdict.holds:
        pairs = [
            (a, b) for a in lefts.found for b in whole if fit(a, b, verdict.roughly) is Fit.HOLDS
        ]
        own = list({b.exact: b._replace(settled=True) for _, b in pairs}.values())
        # After a rounding, a later link may follow from the value before it was rounded.
        earlier = {a.exact: a._replace(settled=True) for a, b in pairs if a.exact != b.exact}
        return [*own, *earlier.values()][:_MOST_CARRIED]
    if not rights.found and _is_one_formula(right) and not verdict.sign.loose:
        if not lefts.found or verdict.roughly:
            return []
        return lefts.found if verdict.chained or not is_lone(lefts.found[0].run) else []
    return whole


def _is_one_formula(side: SignSide) -> bool:
    """Whether a link that has no value is surely one link, so that the chain reaches over it."""
    roles = [token.role for token in side.run]
    return Role.WORD not in roles and all(
        not token.gap or Role.OPERATOR in (before.role, token.role)
        for before, token in pairwise(side.run)
    )


def _judged(
    sign: TextToken,
    left: SignSide,
    right: SignSide,
    lefts: SideValues,
    rights: SideValues,
    after: Sequence[TextToken],
    chained: bool,
) -> Verdict:
    text = f"{spelt(left.run)} {sign.meaning} {spelt(right.run)}".strip()
    skipped = Verdict(sign, text, chained=chained)
    if not lefts.found or not rights.found:
        troubles = [each.trouble for each in (lefts, rights) if not each.found]
        return skipped._replace(reason=TOO_LARGE if TOO_LARGE in troubles else troubles[0])
    roughly = sign.meaning == "≈"
    fits = [(fit(a, b, roughly), a, b) for a in lefts.found for b in rights.found]
    best, a, b = max(fits, key=lambda each: each[0])
    doubt = left.doubt or right.doubt
    if is_lone(left.run) and left.run[0].unit and not chained:
        return skipped._replace(reason="it equates different things, not numbers")
    if best is Fit.HOLDS:
        is_empty = is_lone(left.run) and is_lone(right.run) and a.exact == b.exact
        if doubt and (is_empty or WORDS_AROUND in (left.doubt, right.doubt)):
            return skipped._replace(reason=doubt)
        goes_on = chained and (a.settled or len(a.run) >= len(left.run))
        return skipped._replace(pair=(a, b), holds=True, chained=goes_on)
    if best is Fit.POSSIBLE:
        reason = "it holds only if read with goodwill, as rounded or in part"
        return skipped._replace(reason=reason)
    a, b = min(((a, b) for _, a, b in fits), key=lambda pair: _distance(*pair))
    if sign.text == OUTPUT and _is_float_of(a.exact.low, b.exact.low):
        return skipped._replace(pair=(a, b), holds=True)
    if TOO_LARGE in (lefts.trouble, rights.trouble) and _distance(a, b)[1] > Fraction(9, 10):
        return skipped._replace(reason=TOO_LARGE)
    if doubt == A_SHARE and 0 < a.exact.low < 1:
        # In `1 - 0.6 = 40% of games` both sides are shares.
        doubt = ""
    if doubt := doubt or _doubt(sign, a, b, after, chained):
        figures = f"{shown(a.exact.low)} against {shown(b.exact.low)}"
        return skipped._replace(reason=f"{doubt} (as numbers alone, {figures})")
    return skipped._replace(pair=(a, b))


def _is_float_of(value: Fraction, printed: Fraction) -> bool:
    """Whether a program printed more digits than its floats can get right."""
    is_float = abs(value) > 2**53 or printed.denominator > 1
    return is_float and abs(value - printed) * 10**12 < abs(value)


def _distance(a: SideValue, b: SideValue) -> tuple[bool, Fraction]:
    """How far apart two values are, as a share of the larger; ordinary readings come first."""
    x, y = a.exact.low, b.exact.low
    is_far_fetched = not (a.ordinary and b.ordinary)
    if max(bits(x), bits(y)) > 20_000:
        return is_far_fetched, Fraction(1 if abs(bits(x) - bits(y)) > 3 else 0)
    return is_far_fetched, abs(x - y) / max(abs(x), abs(y), Fraction(1, 10**99))


def _doubt(
    sign: TextToken, a: SideValue, b: SideValue, after: Sequence[TextToken], chained: bool
) -> str:
    """Why two values that differ may be no slip."""
    word = after[0].text if after and after[0].role is Role.WORD else ""
    if _has_mixed_units(a, b, word):
        return "its numbers count different things"
    numerals = [t.numeral for v in (a, b) if not is_lone(v.run) for t in flattened(v.run)]
    if any(numeral and numeral.doubtful for numeral in numerals):
        return "a comma in it may part two numbers"
    first = a.run[0].numeral if is_lone(a.run) else None
    second = b.run[0].numeral if is_lone(b.run) else None
    is_count = first is not None and first.whole
    is_chance = second is not None and not second.whole and second.value <= 1
    is_small_count = first is not None and first.whole and first.value < 1000
    if sign.loose and (is_small_count or (is_chance and a.exact.low > 1)):
        return "what follows the sign may be another quantity"
    if is_count and not chained and second and (is_chance or (word and second.whole)):
        return "the number on its left may be a label"
    if first and second and word.lower().rstrip("s") in MEASURES and first.value > 2 * second.value:
        return "its numbers count different things"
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
