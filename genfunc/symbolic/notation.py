"""One class of cards as a polynomial factor, and the notations in which factors are printed.

A card's polynomial has a term for each number of copies that it may have, and a class's factor is
that polynomial to the power of its number of cards. A cap may be a billion, so terms are held as
geometric runs and a long run is printed with dots. A run with no end is a fraction.
`Notation` writes plain text, `Latex` writes
LaTeX, and `Python` writes what `sympy.sympify` reads.

>>> spells = ClassFactor("Spell", 20, most=(4,), tests=(), adds=(Contribution(0, {0: 1}, []),))
>>> Notation(["x"]).factor(spells), Python(["x"]).factor(spells)
('(1 + x + … + x^4)^20', '(1 + x + x**2 + x**3 + x**4)**20')
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from genfunc.display.escaping import html_text, plain
from genfunc.kernels.digits import to_text, with_separators
from genfunc.problem.evaluation import copies_in
from genfunc.problem.intervals import NATURALS, IntSet, contains, copies_between, copy_ranges
from genfunc.problem.types import Zones
from genfunc.symbolic.domains import CardDomain
from genfunc.symbolic.statistics import Contribution

Monomial = tuple[tuple[int, int], ...]
"""The (statistic, power) pairs of a term, without the powers of 0."""

_ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


class GeometricRun(NamedTuple):
    """The terms first × step^i for i below `length`: those of consecutive numbers of copies."""

    first: Monomial
    step: Monomial
    length: int | None
    """None if the run has no end."""

    def term(self, index: int) -> Monomial:
        """The term for i = `index`."""
        powers = dict(self.first)
        for at, power in self.step:
            powers[at] = powers.get(at, 0) + index * power
        return tuple(sorted((at, power) for at, power in powers.items() if power))


class ClassFactor(NamedTuple):
    """A class of cards: one card's polynomial, to the power of their number."""

    label: str
    kinds: int
    most: tuple[int | None, ...]
    """The most copies in each zone; None is no limit."""
    tests: tuple[tuple[Zones, IntSet], ...]
    adds: tuple[Contribution, ...]
    """What the card adds to each statistic."""

    @property
    def zones(self) -> list[int]:
        """The zones in which the card can be."""
        return [zone for zone, most in enumerate(self.most) if most != 0]

    def runs(self, most_choices: int) -> list[GeometricRun] | None:
        """The terms; None if the card is in several zones and may have more choices than this."""
        if len(self.zones) < 2:
            return list(self._along(self.zones[0] if self.zones else 0))
        domain = CardDomain(self.most, self.tests)
        if None in self.most or domain.size_bound() > 20 * most_choices:
            return None
        choices = sorted(domain.choices(), key=lambda copies: (sum(copies), copies[::-1]))
        if len(choices) > most_choices:
            return None
        return [GeometricRun(self._term(copies), (), 1) for copies in choices]

    def _term(self, copies: tuple[int, ...]) -> Monomial:
        powers = ((each.statistic, each.amount(copies)) for each in self.adds)
        return tuple(sorted((at, power) for at, power in powers if power))

    def _along(self, zone: int) -> Iterator[GeometricRun]:
        """The runs of a card in one zone. They break only where some test changes its answer."""
        tests = [*self.tests, *(test for each in self.adds for test in each.tests)]
        most = self.most[zone]
        stop = inf if most is None else most + 1
        ends = {0, stop}
        for zones, allowed in tests:
            for low, high in copy_ranges(allowed) if zones >> zone & 1 else ():
                ends |= {low, low if high is None else high + 1}
        step = tuple((f.statistic, f.weights[zone]) for f in self.adds if f.weights.get(zone))
        for start, end in pairwise(sorted(end for end in ends if end <= stop)):
            copies = tuple(int(start) if each == zone else 0 for each in range(len(self.most)))
            if all(contains(allowed, copies_in(copies, zones)) for zones, allowed in self.tests):
                yield GeometricRun(
                    self._term(copies), step, None if end == inf else int(end - start)
                )


def abridged(items: Iterable[str], most: int = 4) -> str:
    """The first few different items, and how many more there are."""
    every = list(dict.fromkeys(items))
    if len(every) > most + 1:
        every[most:] = [f"{len(every) - most:,} more like these"]
    return "; ".join(every)


def latex_text(text: str) -> str:
    """Words for a LaTeX document, in which nothing is a command."""
    return "".join(_ESCAPES.get(char, char) if char.isprintable() else " " for char in text)


def latex_display(rows: Iterable[str]) -> str:
    """Rows of mathematics, lined up at their `&`."""
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def index_name(zone: int) -> str:
    """The letter for a card's copies in a zone."""
    return "ijk"[zone] if zone < 3 else f"k{zone}"


class Notation:
    """Plain text for people. `names` has each statistic's variable."""

    times, minus, beside, dots, either, both = " × ", " − ", " ", "…", " or ", ", "
    at_most, at_least, never = "≤", "≥", "never"
    longest_run, most_choices = 4, 24

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names = names

    def number(self, number: int) -> str:
        """A whole number in a derivation."""
        return with_separators(number)

    def binomial(self, n: str, k: str) -> str:
        return f"C({n}, {k})"

    def name(self, name: str) -> str:
        return name

    def power(self, base: str, exponent: str) -> str:
        is_simple = exponent.isalnum() or re.fullmatch(r"\[[^\[\]]*\]", exponent)
        return base if exponent == "1" else f"{base}^{exponent if is_simple else f'({exponent})'}"

    def bracketed(self, text: str) -> str:
        """A sum as a factor."""
        return f"({text})"

    def monomial(self, monomial: Monomial) -> str:
        """A product of powers of variables."""
        powers = (self.power(self.name(self.names[at]), to_text(n)) for at, n in monomial)
        return self.beside.join(powers) or "1"

    def factor(self, factor: ClassFactor) -> str:
        """A class's polynomial, with its power."""
        runs = factor.runs(self.most_choices)
        if runs and runs[0].length is None:
            first = tuple((at, power * factor.kinds) for at, power in runs[0].first)
            return self.endless_run(runs[0]._replace(first=first), factor.kinds)
        card = self.sum(factor) if runs is None else self._polynomial(runs)
        return self.power(self.bracketed(card), to_text(factor.kinds))

    def _polynomial(self, runs: list[GeometricRun]) -> str:
        terms: Counter[Monomial | GeometricRun] = Counter()
        for run in runs:
            if run.length is None or (run.step and run.length > self.longest_run):
                terms[run] += 1
            elif not run.step:
                terms[run.first] += run.length
            else:
                terms.update(run.term(index) for index in range(run.length))
        return self.added([self._term(term, times) for term, times in terms.items()])

    def added(self, terms: list[str]) -> str:
        return " + ".join(terms) or "0"

    def _term(self, term: Monomial | GeometricRun, times: int) -> str:
        if isinstance(term, GeometricRun):
            run = self.long_run(term, term.length) if term.length else self.endless_run(term)
            return " + ".join([run] * times)
        if not term:
            return to_text(times)
        monomial = self.monomial(term)
        return to_text(times) + self.beside + monomial if times > 1 else monomial

    def endless_run(self, run: GeometricRun, power: int = 1) -> str:
        """The first term over a power of 1 − step."""
        bottom = self.bracketed(f"1{self.minus}{self.monomial(run.step)}")
        return self.fraction(self.monomial(run.first), self.power(bottom, to_text(power)))

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def long_run(self, run: GeometricRun, length: int) -> str:
        """A run that is too long to write term by term."""
        first, second, last = (self.monomial(run.term(at)) for at in (0, 1, length - 1))
        return f"{first} + {second} + {self.dots} + {last}"

    def sum(self, factor: ClassFactor) -> str:
        """The terms of a card in several zones, as a sum over its copies in each."""
        return f"Σ {self.general_term(factor)} over {self.both.join(self.ranges(factor))}"

    def general_term(self, factor: ClassFactor) -> str:
        """The term for any copies in each zone."""
        exponents = ((each.statistic, self._exponent(each, factor)) for each in factor.adds)
        powers = (self.power(self.name(self.names[at]), n) for at, n in exponents if n)
        return self.beside.join(powers) or "1"

    def _exponent(self, each: Contribution, factor: ClassFactor) -> str:
        parts = [
            ("" if weight == 1 else to_text(weight) + self.beside.strip())
            + self.name(index_name(zone))
            for zone, weight in each.weights.items()
            if factor.most[zone] != 0
        ]
        parts += [self.unless(self.within(*test, factor)) for test in each.tests]
        return " + ".join(parts)

    def unless(self, condition: str) -> str:
        """1 if the condition fails, else 0."""
        return f"[not {condition}]"

    def ranges(self, factor: ClassFactor) -> list[str]:
        """What the copies in each zone must pass."""
        zones = (
            self.within(1 << z, copies_between(0, factor.most[z]), factor) for z in factor.zones
        )
        return list(dict.fromkeys([*zones, *self.tests(factor)]))

    def tests(self, factor: ClassFactor) -> list[str]:
        """The card's tests, less those that every number passes."""
        return [self.within(z, s, factor) for z, s in factor.tests if s != NATURALS]

    def within(self, zones: Zones, allowed: IntSet, factor: ClassFactor) -> str:
        """That the copies in some zones are in the set."""
        names = (self.name(index_name(zone)) for zone in factor.zones if zones >> zone & 1)
        return self.member(" + ".join(names) or "0", allowed)

    def member(self, quantity: str, allowed: IntSet) -> str:
        """That a quantity, which is never negative, is in the set."""
        parts = [self.between(quantity, low, high) for low, high in copy_ranges(allowed)]
        text = self.either.join(parts) or self.never
        return f"({text})" if len(parts) > 1 else text

    def between(self, quantity: str, low: int, high: int | None) -> str:
        """That a quantity, which is never negative, is from `low` to `high`."""
        if high is None:
            return f"{quantity} {self.at_least} {to_text(low)}"
        if low == high:
            return f"{quantity} = {to_text(low)}"
        start = f"{to_text(low)} {self.at_most} " if low > 0 else ""
        return f"{start}{quantity} {self.at_most} {to_text(high)}"


class Latex(Notation):
    """LaTeX's mathematics."""

    times, minus, dots, either = r" \times ", " - ", r"\dots", r" \text{ or } "
    at_most, at_least, never = r"\le", r"\ge", r"\text{never}"

    def number(self, number: int) -> str:
        return with_separators(number).replace(",", "{,}")

    def binomial(self, n: str, k: str) -> str:
        return rf"\binom{{{n}}}{{{k}}}"

    def name(self, name: str) -> str:
        return f"{name[0]}_{{{name[1:]}}}" if len(name) > 1 else name

    def power(self, base: str, exponent: str) -> str:
        return base if exponent == "1" else f"{base}^{{{exponent}}}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def sum(self, factor: ClassFactor) -> str:
        ranges = r" \\ ".join(self.ranges(factor))
        return rf"\sum_{{\substack{{{ranges}}}}} {self.general_term(factor)}"

    def unless(self, condition: str) -> str:
        return rf"[\text{{not }} {condition}]"


class Html(Notation):
    """HTML, with raised powers. Unlike MathML, a long line of it wraps on a narrow screen."""

    beside = "&thinsp;"

    def binomial(self, n: str, k: str) -> str:
        stacked = f'<mfrac linethickness="0"><mn>{n}</mn><mn>{k}</mn></mfrac>'
        return f'<math displaystyle="true"><mrow><mo>(</mo>{stacked}<mo>)</mo></mrow></math>'

    def name(self, name: str) -> str:
        index = f"<sub>{name[1:]}</sub>" if len(name) > 1 else ""
        return f"<var>{name[0]}</var>{index}"

    def power(self, base: str, exponent: str) -> str:
        return base if exponent == "1" else f"{base}<sup>{exponent}</sup>"


def html_display(rows: Iterable[tuple[str, str]]) -> str:
    """Formulas in `Html` notation, each beside a remark in plain text."""
    cell = '<td style="text-align:left">'
    lines = (
        f"<tr>{cell}{math}</td>{cell}{html_text(plain(words))}</td></tr>" for math, words in rows
    )
    return f'<table class="formulas">{"".join(lines)}</table>'


class Python(Notation):
    """What `sympy.sympify` reads."""

    beside, minus, either, never = "*", " - ", " | ", "false"
    longest_run = most_choices = 1000

    def added(self, terms: list[str]) -> str:
        # Python's parser recurses once for each term of a sum, so a long one goes in brackets.
        rows = [" + ".join(terms[at : at + 100]) for at in range(0, len(terms), 100)]
        return " + ".join(map(self.bracketed, rows)) if len(rows) > 1 else super().added(terms)

    def power(self, base: str, exponent: str) -> str:
        if exponent == "1":
            return base
        return f"{base}**{exponent if exponent.isalnum() else f'({exponent})'}"

    def long_run(self, run: GeometricRun, length: int) -> str:
        step = f"({self.monomial(run.step)})**i"
        return f"{self.monomial(run.first)}*Sum({step}, (i, 0, {to_text(length - 1)}))"

    def sum(self, factor: ClassFactor) -> str:
        term, tests = self.general_term(factor), self.tests(factor)
        if tests:
            term = f"Piecewise(({term}, And({', '.join(tests)})), (0, True))"
        caps = ["oo" if most is None else to_text(most) for most in factor.most]
        ends = (f"({index_name(zone)}, 0, {caps[zone]})" for zone in factor.zones)
        return f"Sum({term}, {', '.join(ends)})"

    def unless(self, condition: str) -> str:
        return f"Piecewise((0, {condition}), (1, True))"

    def between(self, quantity: str, low: int, high: int | None) -> str:
        least = f"Ge({quantity}, {to_text(low)})"
        return least if high is None else f"And({least}, Le({quantity}, {to_text(high)}))"
