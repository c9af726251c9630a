"""Slips in inclusion–exclusion: stopping before the last level, and missing a term."""

import math
from collections.abc import Iterator, Sequence

from genfunc.checking.claim.claim import Cause, Claim
from genfunc.checking.worksheet.report import clipped
from genfunc.kernels.digits import with_separators
from genfunc.symbolic.sieve import Sieve, Term

_TELLING = 20
"""Any share of a group of like terms is tried only if each is this many times their number."""


def _figure(number: int) -> str:
    return clipped(with_separators(number), 40)


def passing(level: int) -> str:
    """A level of inclusion–exclusion, in words."""
    return "one card past its cap" if level == 1 else f"{level:,} cards past their caps"


def in_levels(totals: Sequence[int], claim: Claim, others: int = 1) -> Iterator[Cause]:
    """The slips with whole levels that give the claim; `others` multiplies their sum."""
    count, partial = sum(totals), 0
    for level, total in enumerate(totals):
        partial += total
        if level and partial != count and claim.fits(others * partial):
            text = f"inclusion–exclusion stops after the terms for {passing(level)}"
            yield Cause("stopped-early", text + _sum(totals[: level + 1], others))
        if 0 < level < len(totals) - 1 and total and claim.fits(others * (count - total)):
            yield Cause("term-missed", f"all the terms for {passing(level)} are left out")


def _sum(totals: Sequence[int], others: int) -> str:
    if len(totals) > 5 or abs(totals[0]) > 10**20:
        return ""
    rest = "".join(f" {'−' if total < 0 else '+'} {_figure(abs(total))}" for total in totals[1:])
    text = _figure(totals[0]) + rest
    return f", at {text}" if others == 1 else f", at {_figure(others)} × ({text})"


def in_parts(parts: Sequence[Sieve], picks: int, claim: Claim) -> Iterator[Cause]:
    """The slips in a derivation that give the claim."""
    counts = [part.count for part in parts]
    for at, part in enumerate(parts):
        others = picks * math.prod(counts[:at] + counts[at + 1 :])
        if not others:
            continue
        yield from in_levels(part.totals, claim, others)
        for level, terms in enumerate(part.levels[1:], 1):
            for term in terms:
                yield from _missed(term, level, counts[at], others, claim)
    totals = [part.totals for part in parts]
    if sum(len(each) > 2 for each in totals) > 1:
        for level in range(1, max(map(len, totals)) - 1):
            if claim.fits(picks * math.prod(sum(each[: level + 1]) for each in totals)):
                text = f"every part stops after the terms for {passing(level)}"
                yield Cause("stopped-early", text)


def _missed(term: Term, level: int, count: int, others: int, claim: Claim) -> Iterator[Cause]:
    """Some of a group of like terms left out."""
    if not term.ways:
        return
    each = (-1) ** level * term.ways
    numbers = {1, term.times - 1, term.times}
    if term.ways >= _TELLING * term.times and claim.low == claim.high:
        numbers.add((count - claim.value // others) // each)
    for missed in sorted(numbers):
        if 0 < missed <= term.times and claim.fits(others * (count - missed * each)):
            some = f"{_figure(missed)} of the {_figure(term.times)} terms"
            text = f"{'the term' if term.times == 1 else some} of {_figure(term.ways)}"
            verb = "is" if missed == 1 else "are"
            yield Cause("term-missed", f"{text}, for {passing(level)}, {verb} left out")
