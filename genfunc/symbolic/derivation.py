"""Inclusion–exclusion as a person would write it. `check` can read every step."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from genfunc.display.result import Result
from genfunc.kernels.digits import to_text, with_separators
from genfunc.symbolic.notation import Latex, Notation, latex_text
from genfunc.symbolic.sieve import Sieve, Term
from genfunc.symbolic.wording import listed

_PAGE = 65
"""The characters of a formula that fit across a page of LaTeX."""


class _Step(NamedTuple):
    """A chain of equal expressions, and a remark on it."""

    links: list[str]
    remark: str = ""


_Paragraph = tuple[str, list[_Step]]


@dataclass(frozen=True, repr=False)
class Derivation(Result):
    """A count by inclusion–exclusion. `str` gives every step."""

    parts: tuple[Sieve, ...]
    """Independent parts of the deck, whose counts multiply."""
    picks: int = 1
    """The number of picks, which all leave the same parts."""

    @property
    def count(self) -> int:
        """The number of decks."""
        return self.picks * math.prod(part.count for part in self.parts)

    @property
    def terms(self) -> tuple[int, ...]:
        """The signed totals for no card past its cap, one card, and so on. They add to `count`."""
        terms = [self.picks]
        for totals in (part.totals for part in self.parts):
            product = [0] * (len(terms) + len(totals) - 1)
            for i, ours in enumerate(terms):
                for j, theirs in enumerate(totals):
                    product[i + j] += ours * theirs
            terms = product
        while len(terms) > 1 and not terms[-1]:
            terms.pop()
        return tuple(terms)

    def to_text(self) -> str:
        return "\n\n".join(
            "\n".join([words, *map(_plain_step, steps)])
            for words, steps in self._paragraphs(Notation())
        )

    @property
    def latex(self) -> str:
        """The derivation as part of a LaTeX document that uses amsmath."""
        paragraphs = []
        for words, steps in self._paragraphs(Latex()):
            rows = " \\\\\n".join(map(_latex_step, steps))
            display = f"\n\\begin{{align*}}\n{rows}\n\\end{{align*}}" if steps else ""
            paragraphs.append(latex_text(words) + display)
        return "\n\n".join(paragraphs)

    def as_json(self) -> dict[str, object]:
        """The derivation as JSON data."""
        return {
            "count": to_text(self.count),
            "terms": [to_text(term) for term in self.terms],
            "parts": [
                {"count": to_text(part.count), "terms": [to_text(t) for t in part.totals]}
                for part in self.parts
            ],
            "picks": to_text(self.picks),
            "text": str(self),
        }

    def _paragraphs(self, notation: Notation) -> Iterator[_Paragraph]:
        is_product = len(self.parts) > 1 or self.picks != 1
        for number, part in enumerate(self.parts, 1):
            title = f"Part {number}: " * (len(self.parts) > 1) + _title(part, named=is_product)
            yield from _Writer(part, notation).paragraphs(title)
        if is_product:
            picks = [notation.number(self.picks)] * (self.picks != 1)
            sums = [_Writer(part, notation).alternating(bracketed=True) for part in self.parts]
            counts = [notation.number(part.count) for part in self.parts]
            links = [notation.times.join(picks + each) for each in (sums, counts)]
            subject = "The picks and the parts" if picks else "The parts"
            words = f"{subject} are independent, so their counts multiply:"
            yield words, [_Step([*links, notation.number(self.count)])]


def _chain(step: _Step) -> list[str]:
    """The links without repeats, but never fewer than two."""
    links = list(dict.fromkeys(step.links))
    return links if len(links) > 1 else links * 2


def _plain_step(step: _Step) -> str:
    return "  " + " = ".join(_chain(step)) + (f"    ({step.remark})" if step.remark else "")


def _latex_step(step: _Step) -> str:
    first, *rest = _chain(step)
    remark = rf" && \text{{({step.remark})}}" * bool(step.remark)
    if _width(" = ".join([first, *rest]) + step.remark) <= _PAGE:
        return f"& {first} = {' = '.join(rest)}{remark}"
    rows = [*_wrapped(first), *(row for link in rest for row in _wrapped(f"= {link}"))]
    rows += [rf"\text{{({step.remark})}}"] * bool(step.remark)
    return "& " + " \\\\\n& \\quad ".join(rows)


def _width(latex: str) -> int:
    return len(re.sub(r"\\[a-z]+|[{}]", "", latex))


def _wrapped(link: str) -> list[str]:
    """A sum in rows that fit the page. LaTeX cannot break a row inside brackets."""
    rows = [""]
    for term in [link] if r"\left" in link else re.split(r"(?= [-+] )", link):
        if rows[-1] and _width(rows[-1] + term) > _PAGE:
            rows.append("")
        rows[-1] += term
    return rows


def _several(number: int, one: str, many: str) -> str:
    return f"{with_separators(number)} {one if number == 1 else many}"


def _title(sieve: Sieve, named: bool) -> str:
    cards = _several(sieve.kinds, "card", "cards")
    if named and sieve.part.piles:
        # A name keeps only what `check` takes for prose.
        labels = (re.sub(r"[^\w,'-]+", " ", pile.label).strip() for pile in sieve.part.piles)
        cards += f" ({listed(labels, 3)})"
    if sieve.part.sizes is None:
        return f"Any number of copies from {cards}."
    low, high = sieve.part.sizes
    least = f"{with_separators(low)} to " * (low != high)
    return f"{least}{_several(high, 'copy', 'copies')} from {cards}."


class _Writer(NamedTuple):
    sieve: Sieve
    notation: Notation

    def paragraphs(self, title: str) -> Iterator[_Paragraph]:
        sieve, number = self.sieve, self.notation.number
        if sieve.part.sizes is None:
            yield f"{title} Each card's copies are chosen freely:", [self.free()]
            return
        if not sieve.kinds:
            yield "The rules contradict each other, so there is no deck:", [_Step(["0"])]
            return
        ends = [
            [number(n), number(sieve.forced), number(n - sieve.forced)] for n in sieve.part.sizes
        ]
        steps = [_Step([self.notation.minus.join(end[:2]), end[2]]) for end in ends]
        if sieve.forced:
            yield f"{title} The minimums leave these to choose:", steps[: 1 + (ends[0] != ends[1])]
        else:
            yield title, []
        if sieve.is_subset:
            choice = self.notation.binomial(number(sieve.kinds), ends[0][2])
            yield "No card can take two of them:", [_Step([choice, number(sieve.count)])]
            return
        yield from map(self.level, range(len(sieve.levels)))
        if len(sieve.levels) > 1:
            yield "In all:", [_Step([self.alternating(bracketed=False), number(sieve.count)])]

    def free(self) -> _Step:
        choices: Counter[int] = Counter()
        for pile in self.sieve.part.piles:
            choices[(pile.most or 0) - pile.least + 1] += pile.kinds
        powers = (self.notation.power(to_text(n), to_text(kinds)) for n, kinds in choices.items())
        return _Step(
            [self.notation.times.join(powers) or "1", self.notation.number(self.sieve.count)]
        )

    def level(self, level: int) -> _Paragraph:
        terms, number = self.sieve.levels[level], self.notation.number
        steps = [self.term(term, level) for term in terms]
        if len(terms) > 1:
            values = [term.times * term.ways for term in terms]
            steps.append(_Step([" + ".join(map(number, values)), number(sum(values))]))
        if level == 0:
            return "With no caps:", steps
        cards = "a card passes its cap" if level == 1 else f"{level:,} cards pass their caps"
        return f"{'Subtract' if level % 2 else 'Add back'} the ways in which {cards}:", steps

    def term(self, term: Term, level: int) -> _Step:
        assert self.sieve.part.sizes is not None
        notation, number, kinds = self.notation, self.notation.number, self.sieve.kinds
        low, high = (size - self.sieve.forced - term.taken for size in self.sieve.part.sizes)
        if low == high:
            ways = notation.binomial(number(high + kinds - 1), number(kinds - 1))
        else:
            ways = notation.binomial(number(high + kinds), number(kinds))
            if low > 0:
                fewer = notation.binomial(number(low - 1 + kinds), number(kinds))
                ways = notation.bracketed(ways + notation.minus + fewer)
        times = (number(term.times) + notation.times) * (term.times != 1)
        links = [times + ways, times + number(term.ways), number(term.times * term.ways)]
        left = f"{'up to ' * (low != high)}{with_separators(high)} left"
        taken = f"{_several(term.taken, 'copy', 'copies')} taken, {left}"
        return _Step(links, taken if level else "")

    def alternating(self, bracketed: bool) -> str:
        first, *rest = self.sieve.totals
        text = self.notation.number(first) + "".join(
            (self.notation.minus if level % 2 else " + ") + self.notation.number(abs(total))
            for level, total in enumerate(rest, 1)
        )
        return self.notation.bracketed(text) if bracketed and rest else text
