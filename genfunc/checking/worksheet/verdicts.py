"""The verdict on one sign: it holds, it is loose, it fails, or it is skipped.

Every reading of the left side is compared with every reading of the right. The sign holds if some
pair agrees. It is skipped if a side has no value, or if a difference may have an innocent cause,
as in `2 decks = 120 cards`.
"""

from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet import identities
from genfunc.checking.worksheet.agreement import Fit, fit, looseness
from genfunc.checking.worksheet.doubts import Mismatch, doubt
from genfunc.checking.worksheet.identities import TermDifference
from genfunc.checking.worksheet.named import NamedValues, lone_name
from genfunc.checking.worksheet.report import shown
from genfunc.checking.worksheet.sides import SignSide, is_lone
from genfunc.checking.worksheet.surroundings import A_SHARE, UNREAD
from genfunc.checking.worksheet.values import SideValue, SideValues, value_of
from genfunc.expressions.arithmetic import Range, bits
from genfunc.expressions.notation import OUTPUT
from genfunc.expressions.tokens import Role, TextToken, spelt
from genfunc.expressions.trees import TOO_LARGE, Unreadable

DEFINES = "it names a value"
RUNS_ON = "the chain runs on from this result"
_LONGEST_RESULT = 3
"""The most tokens in a result that a chain runs on from: it is a number or a fraction."""


class Verdict(NamedTuple):
    """What became of one sign."""

    sign: TextToken
    text: str
    """The two sides as they were read."""
    pair: tuple[SideValue, SideValue] | None = None
    """If it was tested, the readings of its sides that agree, or else that come closest."""
    holds: bool = False
    reason: str = ""
    """Why it was skipped, or how it is loose if it holds."""
    chained: bool = False
    """Its left side is the right side of the last sign tested."""
    difference: TermDifference | None = None
    """Where two polynomials differ. The values of `pair` are then that term's coefficients."""
    blames_left: bool = False
    """Something else confirms its right side, so only the left is to be repaired."""

    @property
    def roughly(self) -> bool:
        """Whether the sign is `≈`."""
        return self.sign.meaning == "≈"


def judged(
    sign: TextToken,
    left: SignSide,
    right: SignSide,
    lefts: SideValues,
    rights: SideValues,
    chained: bool,
    named: NamedValues,
) -> Verdict:
    """The verdict on a sign with these values. If `chained`, the left ones come from the chain."""
    text = f"{spelt(left.run)} {sign.meaning} {spelt(right.run)}".strip()
    skipped = Verdict(sign, text, chained=chained)
    if not lefts.found or not rights.found:
        troubles = [each.trouble for each in (lefts, rights) if not each.found]
        skipped = skipped._replace(reason=TOO_LARGE if TOO_LARGE in troubles else troubles[0])
        may_be_identity = len(troubles) == 2 and not (lone_name(left.run) or lone_name(right.run))
        return _as_identity(skipped, left, right, named) if may_be_identity else skipped
    roughly = sign.meaning == "≈"
    fits = [(fit(a, b, roughly), a, b) for a in lefts.found for b in rights.found]
    best, a, b = max(fits, key=lambda each: each[0])
    unsure = left.doubt or right.doubt
    if is_lone(left.run) and left.run[0].unit and not chained:
        return skipped._replace(reason="it equates different things, not numbers")
    if best >= Fit.LOOSE:
        is_empty = is_lone(left.run) and is_lone(right.run) and a.exact == b.exact
        if unsure and (is_empty or left.doubt in UNREAD or right.doubt in UNREAD):
            return skipped._replace(reason=unsure)
        goes_on = chained and (a.settled or len(a.run) >= len(left.run))
        reason = looseness(a, b) if best is Fit.LOOSE else ""
        return skipped._replace(pair=(a, b), holds=True, reason=reason, chained=goes_on)
    if right.fills and (pair := _running_on(lefts, right, roughly)):
        return skipped._replace(pair=pair, holds=True, reason=RUNS_ON)
    if best is Fit.POSSIBLE:
        return skipped._replace(reason="it holds only if read with goodwill, as rounded or in part")
    a, b = min(((a, b) for _, a, b in fits), key=lambda pair: _distance(*pair))
    if sign.text == OUTPUT and _is_float_of(a.exact.low, b.exact.low):
        return skipped._replace(pair=(a, b), holds=True)
    if is_lone(b.run) and b.exact.low.denominator > 1 and _is_float_of(a.exact.low, b.exact.low):
        return skipped._replace(pair=(a, b), holds=True, reason="its last digits are a float's")
    if TOO_LARGE in (lefts.trouble, rights.trouble) and _distance(a, b)[1] > Fraction(9, 10):
        return skipped._replace(reason=TOO_LARGE)
    if unsure == A_SHARE and 0 < a.exact.low < 1:
        # In `1 - 0.6 = 40% of games` both sides are shares.
        unsure = ""
    if unsure := unsure or doubt(Mismatch(sign, left, right, a, b, named)):
        figures = f"{shown(a.exact.low)} against {shown(b.exact.low)}"
        return skipped._replace(reason=f"{unsure} (as numbers alone, {figures})")
    return skipped._replace(pair=(a, b))


def _as_identity(skipped: Verdict, left: SignSide, right: SignSide, named: NamedValues) -> Verdict:
    """The verdict on a sign between two formulas with unknowns; `skipped` if they are none."""
    if skipped.roughly or left.doubt or right.doubt:
        return skipped
    try:
        difference = identities.difference(left, right, named.ways)
    except Unreadable as error:
        is_telling = str(error) in (TOO_LARGE, identities.EQUATION)
        return skipped._replace(reason=str(error)) if is_telling else skipped
    numbers = (difference.left, difference.right) if difference else (Fraction(0), Fraction(0))
    a, b = (
        SideValue(Range.at(n), side.run, n) for n, side in zip(numbers, (left, right), strict=True)
    )
    return Verdict(skipped.sign, skipped.text, (a, b), not difference, difference=difference)


def _running_on(
    lefts: SideValues, right: SignSide, roughly: bool
) -> tuple[SideValue, SideValue] | None:
    """The left side and its result, if the right side starts with that: `6 - 2 = 4 + 1 = 5`."""
    for end in range(1, min(len(right.run), _LONGEST_RESULT + 1)):
        result = value_of(right.run[:end]) if right.run[end].role is Role.OPERATOR else None
        is_number = end == 1 or right.run[1].meaning in ("/", "") or right.run[0].meaning == "frac"
        if result is not None and is_number:
            for value in lefts.found:
                if fit(value, result, roughly) >= Fit.LOOSE:
                    return value, result
    return None


def _is_float_of(value: Fraction, printed: Fraction) -> bool:
    """Whether a program printed more digits than its floats can get right."""
    is_float = abs(value) > 2**53 or printed.denominator > 1
    return is_float and abs(value - printed) * 10**12 < abs(value)


def _distance(a: SideValue, b: SideValue) -> tuple[bool, Fraction]:
    """How far apart two values are, as a share of the larger; ordinary readings come first."""
    x, y = a.exact.low, b.exact.low
    is_far_fetched = not (a.ordinary and b.ordinary) or bool(a.looseness or b.looseness)
    if max(bits(x), bits(y)) > 20_000:
        return is_far_fetched, Fraction(1 if abs(bits(x) - bits(y)) > 3 else 0)
    return is_far_fetched, abs(x - y) / max(abs(x), abs(y), Fraction(1, 10**99))
