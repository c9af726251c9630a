"""Slips in inclusion–exclusion: stopping before the last level, and leaving terms out.

Level j holds the terms in which j cards pass their caps. With levels of 3,060, −2,750 and 265, a
claim of 310 has stopped after level 1. `slips_in_parts` searches the derivation that `explain`
prints. Where a format has none, `by_broken_caps` and `past_caps` pose problems whose counts give
its levels and single terms, and `causes` has the engine count those.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from genfunc.checking.claim.claim import Cause, Claim
from genfunc.checking.claim.variants import split_off, uncapped
from genfunc.checking.worksheet.report import clipped
from genfunc.kernels.digits import with_separators
from genfunc.problem import types as p
from genfunc.problem.intervals import copies_between
from genfunc.symbolic.inclusion_exclusion import ExpandedPart, LikeTerms

_DISTINCTIVE = 20
"""Any number of n like terms may be missing only if each term is at least this many times n.

Smaller terms would match too many claims by chance.
"""


def _figure(number: int) -> str:
    return clipped(with_separators(number), 40)


def level_in_words(level: int) -> str:
    return "one card past its cap" if level == 1 else f"{level:,} cards past their caps"


def slips_in_levels(totals: Sequence[int], claim: Claim, others: int = 1) -> Iterator[Cause]:
    """The slips with whole levels that give the claim; `others` multiplies their sum."""
    count, partial = sum(totals), 0
    for level, total in enumerate(totals):
        partial += total
        if level and partial != count and claim.fits(others * partial):
            text = f"inclusion–exclusion stops after the terms for {level_in_words(level)}"
            yield Cause("stopped-early", text + _sum(totals[: level + 1], others))
        if 0 < level < len(totals) - 1 and total and claim.fits(others * (count - total)):
            yield Cause("term-missed", f"all the terms for {level_in_words(level)} are left out")


def _sum(totals: Sequence[int], others: int) -> str:
    if len(totals) > 5 or abs(totals[0]) > 10**20:
        return ""
    rest = "".join(f" {'−' if total < 0 else '+'} {_figure(abs(total))}" for total in totals[1:])
    text = _figure(totals[0]) + rest
    return f", at {text}" if others == 1 else f", at {_figure(others)} × ({text})"


def slips_in_parts(parts: Sequence[ExpandedPart], picks: int, claim: Claim) -> Iterator[Cause]:
    """The slips in a derivation that give the claim."""
    counts = [part.count for part in parts]
    for at, part in enumerate(parts):
        others = picks * math.prod(counts[:at] + counts[at + 1 :])
        if not others:
            continue
        yield from slips_in_levels(part.totals, claim, others)
        for level, terms in enumerate(part.levels[1:], 1):
            for term in terms:
                yield from _missed(term, level, counts[at], others, claim)
    totals = [part.totals for part in parts]
    if sum(len(each) > 2 for each in totals) > 1:
        for level in range(1, max(map(len, totals)) - 1):
            if claim.fits(picks * math.prod(sum(each[: level + 1]) for each in totals)):
                text = f"every part stops after the terms for {level_in_words(level)}"
                yield Cause("stopped-early", text)


def _missed(term: LikeTerms, level: int, count: int, others: int, claim: Claim) -> Iterator[Cause]:
    """Some of a group of like terms left out."""
    if not term.ways:
        return
    each = (-1) ** level * term.ways
    numbers = {1, term.times - 1, term.times}
    if term.ways >= _DISTINCTIVE * term.times and claim.low == claim.high:
        numbers.add((count - claim.value // others) // each)
    for missed in sorted(numbers):
        if 0 < missed <= term.times and claim.fits(others * (count - missed * each)):
            some = f"{_figure(missed)} of the {_figure(term.times)} terms"
            text = f"{'the term' if term.times == 1 else some} of {_figure(term.ways)}"
            verb = "is" if missed == 1 else "are"
            yield Cause("term-missed", f"{text}, for {level_in_words(level)}, {verb} left out")


def by_broken_caps(problem: p.Problem, least: int) -> p.Problem:
    """The problem without its caps, broken down by the number of cards that pass theirs."""
    everywhere = (1 << len(problem.zones)) - 1
    tests = tuple(
        (group, everywhere, copies_between(0, card.max))
        for group, card in enumerate(problem.classes)
        if (card.max or 0) >= least
    )
    by = p.Breakdown("cards past their caps", p.Breaks(tests) if tests else p.Linear(0))
    return replace(uncapped(problem, least), by=(by,))


def past_caps(problem: p.Problem, labels: tuple[str, ...], least: int) -> p.Problem | None:
    """The problem without its caps, in which one card of each of these classes passes its own."""
    passing: dict[int, int] = {}
    for label in labels:
        for group, card in enumerate(problem.classes):
            if card.label == label and (card.max or 0) >= least and group not in passing:
                problem = split_off(problem, group)
                passing[group] = (card.max or 0) + 1
                break
        else:
            return None
    freed = uncapped(problem, least)
    classes = (replace(c, min=passing.get(at, c.min)) for at, c in enumerate(freed.classes))
    return replace(freed, classes=tuple(classes))
