"""Factors written out: for people, for LaTeX, and as text that SymPy reads."""

import re
from collections import Counter
from collections.abc import Sequence

from genfunc.kernels.digits import to_text, with_separators
from genfunc.problem.intervals import NATURALS, IntSet, copy_ranges
from genfunc.problem.types import Zones
from genfunc.symbolic.factors import Factor, Monomial, Run
from genfunc.symbolic.marks import Feed

_ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


def latex_text(text: str) -> str:
    """Words for a LaTeX document, in which nothing is a command."""
    return "".join(_ESCAPES.get(char, char) if char.isprintable() else " " for char in text)


def index_name(zone: int) -> str:
    """The letter for a card's copies in a zone."""
    return "ijk"[zone] if zone < 3 else f"k{zone}"


class Notation:
    """Plain text for people. The other notations change some of its spellings."""

    times, minus, beside, dots, either, both = " × ", " − ", " ", "…", " or ", ", "
    at_most, at_least, never = "≤", "≥", "never"
    longest_run, most_choices = 4, 24

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names = names

    def number(self, number: int) -> str:
        """A whole number in a derivation."""
        return with_separators(number)

    def binomial(self, n: str, k: str) -> str:
        """The ways to choose k of n."""
        return f"C({n}, {k})"

    def name(self, name: str) -> str:
        """A variable."""
        return name

    def power(self, base: str, exponent: str) -> str:
        """A power."""
        is_simple = exponent.isalnum() or re.fullmatch(r"\[[^\[\]]*\]", exponent)
        return base if exponent == "1" else f"{base}^{exponent if is_simple else f'({exponent})'}"

    def bracketed(self, text: str) -> str:
        """A sum as a factor."""
        return f"({text})"

    def monomial(self, monomial: Monomial) -> str:
        """A product of powers of variables."""
        powers = (self.power(self.name(self.names[mark]), to_text(n)) for mark, n in monomial)
        return self.beside.join(powers) or "1"

    def factor(self, factor: Factor) -> str:
        """A class's polynomial, with its power."""
        runs = factor.runs(self.most_choices)
        card = self.sum(factor) if runs is None else self._polynomial(runs)
        return self.power(self.bracketed(card), to_text(factor.kinds))

    def _polynomial(self, runs: list[Run]) -> str:
        terms: Counter[Monomial | Run] = Counter()
        for run in runs:
            if not run.step:
                terms[run.first] += run.length
            elif run.length > self.longest_run:
                terms[run] += 1
            else:
                terms.update(run.term(index) for index in range(run.length))
        return self.added([self._term(term, times) for term, times in terms.items()])

    def added(self, terms: list[str]) -> str:
        """The sum of some terms."""
        return " + ".join(terms) or "0"

    def _term(self, term: Monomial | Run, times: int) -> str:
        if isinstance(term, Run):
            return " + ".join([self.long_run(term)] * times)
        if not term:
            return to_text(times)
        return (to_text(times) + self.beside) * (times > 1) + self.monomial(term)

    def long_run(self, run: Run) -> str:
        """Many terms in a row."""
        first, second, last = (self.monomial(run.term(at)) for at in (0, 1, run.length - 1))
        return f"{first} + {second} + {self.dots} + {last}"

    def sum(self, factor: Factor) -> str:
        """The terms of a card in several zones, as a sum over its copies in each."""
        return f"Σ {self.general_term(factor)} over {self.both.join(self.ranges(factor))}"

    def general_term(self, factor: Factor) -> str:
        """The term for any copies in each zone."""
        exponents = ((feed.mark, self._exponent(feed, factor)) for feed in factor.feeds)
        powers = (self.power(self.name(self.names[mark]), n) for mark, n in exponents if n)
        return self.beside.join(powers) or "1"

    def _exponent(self, feed: Feed, factor: Factor) -> str:
        parts = [
            (f"{to_text(weight)}{self.beside.strip()}" * (weight != 1))
            + self.name(index_name(zone))
            for zone, weight in feed.weights.items()
            if factor.most[zone]
        ]
        parts += [self.unless(self.within(*test, factor)) for test in feed.tests]
        return " + ".join(parts)

    def unless(self, condition: str) -> str:
        """1 if the condition fails, else 0."""
        return f"[not {condition}]"

    def ranges(self, factor: Factor) -> list[str]:
        """What the copies in each zone must pass."""
        zones = (self.within(1 << z, ((0, factor.most[z]),), factor) for z in factor.zones)
        return list(dict.fromkeys([*zones, *self.tests(factor)]))

    def tests(self, factor: Factor) -> list[str]:
        """The card's tests, less those that every number passes."""
        return [self.within(z, s, factor) for z, s in factor.tests if s != NATURALS]

    def within(self, zones: Zones, spans: IntSet, factor: Factor) -> str:
        """That the copies in some zones are in the spans."""
        names = (self.name(index_name(zone)) for zone in factor.zones if zones >> zone & 1)
        return self.spans(" + ".join(names) or "0", spans)

    def spans(self, quantity: str, spans: IntSet) -> str:
        """That a quantity, which is never negative, is in the spans."""
        parts = [self.span(quantity, low, high) for low, high in copy_ranges(spans)]
        text = self.either.join(parts) or self.never
        return f"({text})" if len(parts) > 1 else text

    def span(self, quantity: str, low: int, high: int | None) -> str:
        """That a quantity, which is never negative, is in one span."""
        if high is None:
            return f"{quantity} {self.at_least} {to_text(low)}"
        if low == high:
            return f"{quantity} = {to_text(low)}"
        start = f"{to_text(low)} {self.at_most} " * (low > 0)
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

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def sum(self, factor: Factor) -> str:
        ranges = r" \\ ".join(self.ranges(factor))
        return rf"\sum_{{\substack{{{ranges}}}}} {self.general_term(factor)}"

    def unless(self, condition: str) -> str:
        return rf"[\text{{not }} {condition}]"


class Python(Notation):
    """What `sympy.sympify` reads."""

    times, beside, either, never = "*", "*", " | ", "false"
    longest_run = most_choices = 1000

    def added(self, terms: list[str]) -> str:
        # Python's parser recurses once for each term of a sum, so a long one goes in brackets.
        rows = [" + ".join(terms[at : at + 100]) for at in range(0, len(terms), 100)]
        return " + ".join(map(self.bracketed, rows)) if len(rows) > 1 else super().added(terms)

    def power(self, base: str, exponent: str) -> str:
        if exponent == "1":
            return base
        return f"{base}**{exponent if exponent.isalnum() else f'({exponent})'}"

    def long_run(self, run: Run) -> str:
        step = f"({self.monomial(run.step)})**i"
        return f"{self.monomial(run.first)}*Sum({step}, (i, 0, {to_text(run.length - 1)}))"

    def sum(self, factor: Factor) -> str:
        term, tests = self.general_term(factor), self.tests(factor)
        if tests:
            term = f"Piecewise(({term}, And({', '.join(tests)})), (0, True))"
        ends = (f"({index_name(z)}, 0, {to_text(factor.most[z])})" for z in factor.zones)
        return f"Sum({term}, {', '.join(ends)})"

    def unless(self, condition: str) -> str:
        return f"Piecewise((0, {condition}), (1, True))"

    def span(self, quantity: str, low: int, high: int | None) -> str:
        least = f"Ge({quantity}, {to_text(low)})"
        return least if high is None else f"And({least}, Le({quantity}, {to_text(high)}))"
