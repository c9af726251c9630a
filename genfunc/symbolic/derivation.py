"""The result of `explain --inclusion-exclusion`: a count written out as a person would write it.

`inclusion_exclusion` finds the terms, and this module words them. A derivation is a list of
paragraphs, each a sentence followed by chains of equal expressions such as
`2 × C(13, 4) = 2 × 715 = 1,430`. In text and in LaTeX, `genfunc check` can test every `=` of it.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from genfunc.display.escaping import html_text
from genfunc.display.result import Result
from genfunc.errors import LimitError
from genfunc.kernels.digits import to_text, with_separators
from genfunc.model import Format
from genfunc.symbolic.function import problems_of
from genfunc.symbolic.inclusion_exclusion import ExpandedPart, LikeTerms, expand, independent_parts
from genfunc.symbolic.notation import (
    Html,
    Latex,
    Notation,
    abridged,
    html_display,
    latex_display,
    latex_text,
)
from genfunc.text import counted

_PAGE = 65
"""The characters of a formula that fit across a page of LaTeX."""


class _Equalities(NamedTuple):
    """A chain of equal expressions, and a remark on it."""

    links: list[str]
    remark: str = ""


_Paragraph = tuple[str, list[_Equalities]]


@dataclass(frozen=True, repr=False)
class Derivation(Result):
    """A count by inclusion–exclusion. `str` gives every step."""

    parts: tuple[ExpandedPart, ...]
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
        terms = [self.picks]  # Levels add across the parts, so their totals are convolved.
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

    def to_html(self) -> str:
        html = ""
        for words, steps in self._paragraphs(Html()):
            html += f"<p>{html_text(words)}</p>"
            if steps:
                html += html_display((" = ".join(_chain(step)), step.remark) for step in steps)
        return html

    @property
    def latex(self) -> str:
        """The derivation as part of a LaTeX document that uses amsmath."""
        paragraphs = []
        for words, steps in self._paragraphs(Latex()):
            display = "\n" + latex_display(map(_latex_step, steps)) if steps else ""
            paragraphs.append(latex_text(words) + display)
        return "\n\n".join(paragraphs)

    def as_json(self) -> dict[str, object]:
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
            title = _title(part, named=is_product)
            if len(self.parts) > 1:
                title = f"Part {number}: {title}"
            yield from _PartWriter(part, notation).paragraphs(title)
        if is_product:
            picks = [] if self.picks == 1 else [notation.number(self.picks)]
            sums = [_PartWriter(part, notation).alternating(bracketed=True) for part in self.parts]
            counts = [notation.number(part.count) for part in self.parts]
            links = [notation.times.join(picks + each) for each in (sums, counts)]
            subject = "The picks and the parts" if picks else "The parts"
            words = f"{subject} are independent, so their counts multiply:"
            yield words, [_Equalities([*links, notation.number(self.count)])]


def derive(format: Format) -> Derivation:
    """The format's count by inclusion–exclusion."""
    parts, picks = independent_parts(problems_of(format))
    if len(parts) == 1:
        # One binomial may do for a factor, but alone it would show no inclusion–exclusion.
        with suppress(LimitError):
            return Derivation((expand(parts[0], shortcuts=False),), picks)
    return Derivation(tuple(map(expand, parts)), picks)


def _chain(step: _Equalities) -> list[str]:
    """The links without repeats, but never fewer than two."""
    links = list(dict.fromkeys(step.links))
    return links if len(links) > 1 else links * 2


def _plain_step(step: _Equalities) -> str:
    return "  " + " = ".join(_chain(step)) + (f"    ({step.remark})" if step.remark else "")


def _latex_step(step: _Equalities) -> str:
    first, *rest = _chain(step)
    remark = rf" && \text{{({step.remark})}}" if step.remark else ""
    if _width(" = ".join([first, *rest]) + step.remark) <= _PAGE:
        return f"& {first} = {' = '.join(rest)}{remark}"
    rows = [*_wrapped(first), *(row for link in rest for row in _wrapped(f"= {link}"))]
    if step.remark:
        rows.append(rf"\text{{({step.remark})}}")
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


def _title(worked: ExpandedPart, named: bool) -> str:
    cards = counted(worked.kinds, "card")
    if named and worked.part.piles:
        # A name keeps only what `check` takes for prose.
        labels = (re.sub(r"[^\w,'-]+", " ", pile.label).strip() for pile in worked.part.piles)
        cards += f" ({abridged(labels, 3)})"
    if worked.part.sizes is None:
        return f"Any number of copies from {cards}."
    low, high = worked.part.sizes
    least = f"{with_separators(low)} to " if low != high else ""
    return f"{least}{counted(high, 'copy', 'copies')} from {cards}."


class _PartWriter(NamedTuple):
    """Writes the paragraphs of one part."""

    worked: ExpandedPart
    notation: Notation

    def paragraphs(self, title: str) -> Iterator[_Paragraph]:
        worked, number = self.worked, self.notation.number
        if worked.part.sizes is None:
            yield f"{title} Each card's copies are chosen freely:", [self.free()]
            return
        if not worked.kinds:
            yield "The rules contradict each other, so there is no deck:", [_Equalities(["0"])]
            return
        left = {size: number(size - worked.forced) for size in worked.part.sizes}
        if worked.forced:
            less = self.notation.minus + number(worked.forced)
            steps = [_Equalities([number(size) + less, rest]) for size, rest in left.items()]
            yield f"{title} The minimums leave these to choose:", steps
        else:
            yield title, []
        if worked.is_subset:
            choice = self.notation.binomial(number(worked.kinds), left[worked.part.sizes[0]])
            yield "No card can take two of them:", [_Equalities([choice, number(worked.count)])]
            return
        yield from map(self.level, range(len(worked.levels)))
        if len(worked.levels) > 1:
            total = _Equalities([self.alternating(bracketed=False), number(worked.count)])
            yield "In all:", [total]

    def free(self) -> _Equalities:
        """With no size, the numbers of choices of all the cards multiply."""
        choices: Counter[int] = Counter()
        for pile in self.worked.part.piles:
            choices[(pile.most or 0) - pile.least + 1] += pile.kinds
        powers = (self.notation.power(to_text(n), to_text(kinds)) for n, kinds in choices.items())
        product = self.notation.times.join(powers) or "1"
        return _Equalities([product, self.notation.number(self.worked.count)])

    def level(self, level: int) -> _Paragraph:
        terms, number = self.worked.levels[level], self.notation.number
        steps = [self.term(term, level) for term in terms]
        if len(terms) > 1:
            values = [term.times * term.ways for term in terms]
            steps.append(_Equalities([" + ".join(map(number, values)), number(sum(values))]))
        if level == 0:
            return "With no caps:", steps
        cards = "a card passes its cap" if level == 1 else f"{level:,} cards pass their caps"
        return f"{'Subtract' if level % 2 else 'Add back'} the ways in which {cards}:", steps

    def term(self, term: LikeTerms, level: int) -> _Equalities:
        assert self.worked.part.sizes is not None
        notation, number, kinds = self.notation, self.notation.number, self.worked.kinds
        low, high = (size - self.worked.forced - term.taken for size in self.worked.part.sizes)
        if low == high:
            ways = notation.binomial(number(high + kinds - 1), number(kinds - 1))
        else:
            ways = notation.binomial(number(high + kinds), number(kinds))
            if low > 0:
                fewer = notation.binomial(number(low - 1 + kinds), number(kinds))
                ways = notation.bracketed(ways + notation.minus + fewer)
        times = "" if term.times == 1 else number(term.times) + notation.times
        links = [times + ways, times + number(term.ways), number(term.times * term.ways)]
        left = f"{'' if low == high else 'up to '}{with_separators(high)} left"
        taken = f"{counted(term.taken, 'copy', 'copies')} taken, {left}"
        return _Equalities(links, taken if level else "")

    def alternating(self, bracketed: bool) -> str:
        """The levels' totals with their signs, as in 3,060 − 2,750 + 265."""
        first, *rest = self.worked.totals
        text = self.notation.number(first) + "".join(
            (self.notation.minus if level % 2 else " + ") + self.notation.number(abs(total))
            for level, total in enumerate(rest, 1)
        )
        return self.notation.bracketed(text) if bracketed and rest else text
