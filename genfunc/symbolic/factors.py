"""One card as a polynomial, with a term for each number of copies that it may have."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from genfunc.problem.intervals import IntSet, contains, copy_ranges
from genfunc.problem.types import Zones
from genfunc.symbolic.copying import Copying
from genfunc.symbolic.marks import Feed

Monomial = tuple[tuple[int, int], ...]
"""The powers other than 0, by mark."""


class Run(NamedTuple):
    """Terms for numbers of copies in a row: the first, and what each copy more multiplies by."""

    first: Monomial
    step: Monomial
    length: int

    def term(self, index: int) -> Monomial:
        """The term so many copies on."""
        powers = dict(self.first)
        for mark, power in self.step:
            powers[mark] = powers.get(mark, 0) + index * power
        return tuple(sorted((mark, power) for mark, power in powers.items() if power))


class Factor(NamedTuple):
    """A class of cards: one card's polynomial, to the power of their number."""

    label: str
    kinds: int
    most: tuple[int, ...]
    """The most copies in each zone."""
    tests: tuple[tuple[Zones, IntSet], ...]
    feeds: tuple[Feed, ...]

    @property
    def zones(self) -> list[int]:
        """The zones in which the card can be."""
        return [zone for zone, most in enumerate(self.most) if most]

    def runs(self, most_choices: int) -> list[Run] | None:
        """The terms; None if the card is in several zones and may have more choices than this."""
        if len(self.zones) < 2:
            return list(self._along(self.zones[0] if self.zones else 0))
        copying = Copying(self.most, self.tests)
        if copying.at_most() > 20 * most_choices:
            return None
        choices = sorted(copying.choices(), key=lambda copies: (sum(copies), copies[::-1]))
        return (
            [Run(self._term(c), (), 1) for c in choices] if len(choices) <= most_choices else None
        )

    def _term(self, copies: tuple[int, ...]) -> Monomial:
        powers = ((feed.mark, feed.added(copies)) for feed in self.feeds)
        return tuple(sorted((mark, power) for mark, power in powers if power))

    def _along(self, zone: int) -> Iterator[Run]:
        """Between two ends of spans no test changes its answer, so the terms make a run."""
        tests = [*self.tests, *(test for feed in self.feeds for test in feed.tests)]
        ends = {0, self.most[zone] + 1}
        for zones, spans in tests:
            for low, high in copy_ranges(spans) if zones >> zone & 1 else ():
                ends |= {low, low if high is None else high + 1}
        step = tuple((f.mark, f.weights[zone]) for f in self.feeds if f.weights.get(zone))
        for start, end in pairwise(sorted(end for end in ends if end <= self.most[zone] + 1)):
            if all(contains(spans, start * (zones >> zone & 1)) for zones, spans in self.tests):
                copies = tuple(start * (each == zone) for each in range(len(self.most)))
                yield Run(self._term(copies), step, end - start)
