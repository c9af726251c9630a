"""The verdict on each sign of a statement: it holds, it is loose, it fails, or it is skipped.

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

from genfunc.checking.worksheet import identities, sides, worded
from genfunc.checking.worksheet.agreement import Fit, fit, looseness
from genfunc.checking.worksheet.doubts import doubt
from genfunc.checking.worksheet.identities import TermDifference
from genfunc.checking.worksheet.named import NamedValues, lone_name, starts_list, starts_phrase
from genfunc.checking.worksheet.prose import with_words_resolved
from genfunc.checking.worksheet.report import shown
from genfunc.checking.worksheet.sides import (
    A_SHARE,
    IN_PART,
    WORDS_AROUND,
    Extent,
    SignSide,
    is_lone,
)
from genfunc.checking.worksheet.values import SideValue, SideValues, value_of, values
from genfunc.expressions.arithmetic import Range, bits
from genfunc.expressions.names import with_names
from genfunc.expressions.notation import OUTPUT
from genfunc.expressions.tokens import Role, TextToken, spelt
from genfunc.expressions.trees import HAS_LETTERS, TOO_LARGE, MathTree, Unreadable

_RUNS_ON = "the chain runs on from this result"
_MOST_CARRIED = 12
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


def verdicts(statement: Sequence[TextToken], named: NamedValues) -> Iterator[Verdict]:
    """The verdicts on a statement's own signs in order, then on those inside its brackets."""
    named.reach(statement[0].line)
    whole = with_words_resolved(with_names(statement, named))
    pending: list[Sequence[TextToken]] = [whole]
    while pending:
        written = pending.pop()
        run = _split_annotated_sum(worded.with_worded_signs(written))
        # The `X = 2` of `P(X = 2)` defines nothing.
        yield from _verdicts_in_order(run, named, may_define=written is whole)
        for number, text in worded.unstated_claims(run) if written is whole else ():
            yield Verdict(number, text, reason="no sign joins the formula to the number")
        for at, token in enumerate(run):
            # A subscript such as `k=0` is no claim.
            if token.role is Role.GROUP and not (at and run[at - 1].text == "_"):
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


class _Chain:
    """The links of one chain, as far as it has been read, and the names among them."""

    def __init__(self, before: Sequence[TextToken]) -> None:
        self.before = before
        self.names: list[TextToken] = []
        self.links: list[SideValue | MathTree] = []
        self.is_sure = True
        """Whether its last link is surely a value of its names."""

    def add(self, side: SignSide, found: SideValues, chosen: SideValue | None) -> None:
        name = lone_name(side.run)
        is_doubtful = bool(side.doubt) or starts_list(side.after)
        if name is not None and not found.found:
            self.names.append(name)
            is_phrase = name.role is Role.WORD and any(t.role is Role.WORD for t in side.after[:1])
            self.is_sure = self.is_sure and starts_phrase(name, side.before) and not is_phrase
            return
        link = chosen or next(iter(found.found), found.formula)
        is_partial = isinstance(link, SideValue) and link.run != side.run and chosen is None
        if link is None or is_partial or is_doubtful:
            self.links.clear()
        else:
            self.links.append(link)

    def define_names(self, named: NamedValues) -> None:
        numbers = [link for link in self.links if isinstance(link, SideValue)]
        for name in self.names:
            named.define(name, (numbers or self.links) if self.is_sure else [], self.before)


def _verdicts_in_order(
    run: list[TextToken], named: NamedValues, may_define: bool
) -> Iterator[Verdict]:
    carried: list[SideValue] = []
    chain: _Chain | None = None
    for at, sign in enumerate(run):
        if sign.role is not Role.SIGN:
            continue
        left, right = sides.left_side(run, at), sides.right_side(run, at)
        if sign.text == "~" and (is_lone(left.run) or not left.run):
            carried, chain = [], None
            continue
        lefts, rights = _values(left, right, named), _values(right, left, named)
        own = lefts
        chained = bool(carried) and left.fills
        if chained:
            # Shorter extents stand for a line on which a new chain starts here.
            fresh = [value for value in lefts.found if len(value.run) < len(left.run)]
            lefts = SideValues(carried + fresh)
        verdict = _judged(sign, left, right, lefts, rights, chained, named)
        yield verdict
        carried = _carried(verdict, right, lefts, rights) if right.fills else []
        if chain is None:
            chain = _Chain(left.before)
            chain.add(left, own, verdict.pair[0] if verdict.pair and own.found else None)
        if verdict.reason == _RUNS_ON:
            chain.links.clear()
        chain.add(right, rights, verdict.pair[1] if verdict.pair and rights.found else None)
        if not right.fills:
            if may_define:
                chain.define_names(named)
            chain = None


def _values(side: SignSide, other: SignSide, named: NamedValues) -> SideValues:
    """The side's values. A name on its own has none: it is being given one."""
    name = lone_name(side.run)
    is_worked_out = name is not None and named.awaits_number(name) and is_lone(other.run)
    if name is not None and not (is_worked_out and not other.fills):
        return SideValues([], HAS_LETTERS)
    found = values(side, named.ways)
    named.note_unknowns(found)
    return found


def _carried(
    verdict: Verdict, right: SignSide, lefts: SideValues, rights: SideValues
) -> list[SideValue]:
    """The values that the next sign is tested against, so that a chain is read in one way."""
    whole = [value for value in rights.found if len(value.run) == len(right.run)]
    if verdict.reason == _RUNS_ON:
        return []
    if verdict.holds:
        least = Fit.LOOSE if verdict.reason else Fit.HOLDS
        pairs = [(a, b) for a in lefts.found for b in whole if fit(a, b, verdict.roughly) >= least]
        own = list({b.exact: b._replace(settled=True, looseness="") for _, b in pairs}.values())
        # After a rounding, a later link may follow from the value before it was rounded.
        earlier = {
            a.exact: a._replace(settled=True, looseness="") for a, b in pairs if a.exact != b.exact
        }
        return [*own, *earlier.values()][:_MOST_CARRIED]
    if not rights.found and _is_one_formula(right) and not verdict.sign.tentative:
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
    chained: bool,
    named: NamedValues,
) -> Verdict:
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
        if unsure and (
            is_empty or not {WORDS_AROUND, IN_PART}.isdisjoint((left.doubt, right.doubt))
        ):
            return skipped._replace(reason=unsure)
        goes_on = chained and (a.settled or len(a.run) >= len(left.run))
        reason = looseness(a, b) if best is Fit.LOOSE else ""
        return skipped._replace(pair=(a, b), holds=True, reason=reason, chained=goes_on)
    if right.fills and (pair := _running_on(lefts, right, roughly)):
        return skipped._replace(pair=pair, holds=True, reason=_RUNS_ON)
    if best is Fit.POSSIBLE:
        return skipped._replace(reason="it holds only if read with goodwill, as rounded or in part")
    a, b = min(((a, b) for _, a, b in fits), key=lambda pair: _distance(*pair))
    if sign.text == OUTPUT and _is_float_of(a.exact.low, b.exact.low):
        return skipped._replace(pair=(a, b), holds=True)
    if TOO_LARGE in (lefts.trouble, rights.trouble) and _distance(a, b)[1] > Fraction(9, 10):
        return skipped._replace(reason=TOO_LARGE)
    if unsure == A_SHARE and 0 < a.exact.low < 1:
        # In `1 - 0.6 = 40% of games` both sides are shares.
        unsure = ""
    if worded.is_worded(sign):
        unsure = unsure or worded.worded_doubt(sign, left, right)
    if unsure := unsure or doubt(sign, left, right, a, b, chained):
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
        for value in lefts.found if result and is_number else ():
            if result and fit(value, result, roughly) >= Fit.LOOSE:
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
