"""The check of a whole derivation: from its text, through a verdict on each sign, to the report.

The verdicts are gathered into chains, so that one mistake is reported once. In `6 × 7 = 43 = 42`
both signs fail, but the report has one slip, and names 43 as the odd one out.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from genfunc import progress
from genfunc.checking.worksheet import damage, markup
from genfunc.checking.worksheet.agreement import Fit, fit
from genfunc.checking.worksheet.chains import verdicts
from genfunc.checking.worksheet.identities import EQUATION
from genfunc.checking.worksheet.named import NamedValues
from genfunc.checking.worksheet.repairs import Repair, repairs
from genfunc.checking.worksheet.report import (
    MarkedSign,
    NotedSign,
    Slip,
    WorksheetCheck,
    clipped,
    shown,
)
from genfunc.checking.worksheet.statements import statements
from genfunc.checking.worksheet.tables import table_verdicts
from genfunc.checking.worksheet.values import SideValue
from genfunc.checking.worksheet.verdicts import Verdict
from genfunc.errors import InputError, LimitError
from genfunc.expressions.tokens import Role, TextToken, nested, spelt, tokens

MAX_CHARACTERS = 5_000_000
MAX_SIGNS = 100_000
_MOST_REPAIRS = 200
"""Slips past this many are reported without a search for their repair."""


def check_text(text: str, origin: str) -> WorksheetCheck:
    """Test every sign and table of a derivation. It is an error if none can be tested.

    >>> print(check_text("So C(18, 4) = 3,600 decks.", "notes.md"))
    line 1: C(18, 4) = 3,600
      left:  C(18, 4) is 3,060
      right: 3,600
      3,060 would fit.
    <BLANKLINE>
    1 slip in 1 sign tested.
    """
    if len(text) > MAX_CHARACTERS:
        raise LimitError(
            f"{origin} is longer than the {MAX_CHARACTERS:,} characters that check reads. "
            "Check it in parts."
        )
    every = list(tokens(markup.plain(text)))
    if sum(token.role is Role.SIGN for token in every) > MAX_SIGNS:
        raise LimitError(f"{origin} has more than the {MAX_SIGNS:,} signs that check tests.")
    judged: list[Verdict] = []
    named = NamedValues()
    for statement in statements(every):
        if _may_claim(statement):
            judged += verdicts(nested(statement), named)
            progress.report(statement[-1].line, every[-1].line)
    judged = [_with_hindsight(verdict, text, named) for verdict in judged]
    judged += table_verdicts(every)
    slips: dict[TextToken, Slip] = {}
    broken = [chain for chain in _chains(judged) if not all(each.holds for each in chain)]
    seen = Counter(token.numeral.value for token in every if token.numeral) if broken else None
    for chain in broken:
        slips.update(_slips(chain, seen if len(slips) < _MOST_REPAIRS else None))
    result = WorksheetCheck(
        origin,
        checked=sum(verdict.pair is not None for verdict in judged),
        slips=tuple(sorted(slips.values(), key=lambda slip: slip.line)),
        skipped=_noted(verdict for verdict in judged if verdict.pair is None),
        loose=_noted(verdict for verdict in judged if verdict.holds and verdict.reason),
        signs=_marked(text, judged, slips),
        text=text,
    )
    if not result.checked:
        raise InputError(_nothing_checked(result))
    return result


def _may_claim(statement: Sequence[TextToken]) -> bool:
    """Whether it has a sign, or else a number and either an operation or the word "let"."""
    roles = {token.role for token in statement}
    has_operation = any(token.meaning or token.text.lower() == "let" for token in statement)
    return Role.SIGN in roles or (Role.NUMBER in roles and has_operation)


def _with_hindsight(verdict: Verdict, text: str, named: NamedValues) -> Verdict:
    """The verdict, unless it is a slip that the rest of the text shows to be doubtful."""
    if verdict.pair is None or verdict.holds:
        return verdict
    if reason := damage.doubt(text, verdict.sign, *verdict.pair):
        return verdict._replace(pair=None, reason=reason)
    names = verdict.pair[0].names | verdict.pair[1].names
    if any(named.is_solved_after(name, verdict.sign) for name in names):
        return verdict._replace(pair=None, reason=EQUATION)
    return verdict


def _nothing_checked(result: WorksheetCheck) -> str:
    lines = [
        f"{result.origin} has nothing to check: no = or ≈ stands between two sides that can be "
        "computed, as in C(18, 4) = 3,060."
    ]
    lines += [f"  skipped {each}" for each in result.skipped[:10]]
    if len(result.skipped) > 10:
        lines.append(f"  and {len(result.skipped) - 10:,} more")
    return "\n".join(lines)


def _noted(judged: Iterable[Verdict]) -> tuple[NotedSign, ...]:
    found = (NotedSign(each.sign.line, clipped(each.text), each.reason) for each in judged)
    return tuple(sorted(found, key=lambda each: each.line))


def _marked(
    text: str, judged: Iterable[Verdict], slips: dict[TextToken, Slip]
) -> tuple[MarkedSign, ...]:
    """Each sign at its place in the original text, in the order of that text."""
    line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
    signs = []
    for verdict in judged:
        start, end = verdict.sign.span
        written = text[start:end]
        start, end = end - len(written.lstrip()), start + len(written.rstrip())
        line = bisect_right(line_starts, start)
        place = line, start - line_starts[line - 1] + 1, start, max(start, end)
        if verdict.pair is None:
            signs.append(MarkedSign(*place, "skipped", verdict.reason))
        elif verdict.holds:
            signs.append(MarkedSign(*place, "loose" if verdict.reason else "holds", verdict.reason))
        else:
            left, right = (shown(side.exact.low) for side in verdict.pair)
            repair = slips[verdict.sign].repair if verdict.sign in slips else None
            signs.append(MarkedSign(*place, "slip", f"{left} against {right}", repair))
    return tuple(sorted(signs, key=lambda sign: sign.start))


def _chains(judged: Iterable[Verdict]) -> Iterator[list[Verdict]]:
    """The runs of tested signs in which each goes on from the last."""
    chain: list[Verdict] = []
    for verdict in judged:
        if chain and not (verdict.chained and verdict.pair):
            yield chain
            chain = []
        if verdict.pair:
            chain.append(verdict)
    if chain:
        yield chain


def _slips(
    chain: list[Verdict], seen: Counter[Fraction] | None
) -> Iterator[tuple[TextToken, Slip]]:
    """One slip for each break in a chain; a wrong link between two that agree makes only one."""
    pairs = [verdict.pair for verdict in chain if verdict.pair]
    links = [pairs[0][0], *(right for _, right in pairs)]
    breaks = [at for at, verdict in enumerate(chain) if not verdict.holds]
    excused = -1
    for turn, at in enumerate(breaks):
        if at == excused:
            continue
        left, right = pairs[at]
        end = breaks[turn + 1] if turn + 1 < len(breaks) else len(chain)
        start = breaks[turn - 1] + 1 if turn else 0
        # The links that agree with each side, nearest first.
        before = [left, *reversed(links[start:at])]
        after = links[at + 1 : end + 1]
        is_detour = end < len(chain) and fit(left, links[end + 1], chain[end].roughly) >= Fit.LOOSE
        if is_detour:
            excused = end
        odd = None
        if len(after) == 1 and (is_detour or len(before) > 1):
            odd = right
        elif len(before) == 1 and len(after) > 1 and not is_detour:
            odd = left
        near = slice(max(at - 20, 0), at + 20)
        slip = _slip(chain[at], links[near], chain[near], odd)
        if difference := chain[at].difference:
            slip = replace(slip, term=difference.term, repair=difference.expansion)
        elif seen is not None:
            found: list[Repair] = []
            if odd is not left and not chain[at].blames_left:
                found += repairs(after[:5], left, chain[at].roughly, seen)
            if odd is not right and not is_detour:
                found += repairs(before[:5], right, chain[at].roughly, seen)
            slip = replace(slip, repair=clipped(min(found).text, 300) if found else None)
        yield chain[at].sign, slip


def _slip(
    verdict: Verdict, links: Sequence[SideValue], signs: Sequence[Verdict], odd: SideValue | None
) -> Slip:
    assert verdict.pair is not None
    left, right = verdict.pair
    written = spelt(links[0].run) + "".join(
        f" {each.sign.meaning} {spelt(link.run)}"
        for each, link in zip(signs, links[1:], strict=False)
    )
    return Slip(
        line=verdict.sign.line,
        text=clipped(written, 300),
        left=clipped(spelt(left.run), 200),
        right=clipped(spelt(right.run), 200),
        left_value=left.exact.low,
        right_value=right.exact.low,
        odd=None if odd is None else clipped(spelt(odd.run), 200),
    )
