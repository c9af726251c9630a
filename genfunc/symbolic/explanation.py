"""The result of `explain`: a format's generating function, as text, LaTeX, JSON or SymPy.

Each different problem among the format's picks gives one `ClassProduct`. It is printed as its
factors, a key that says what each variable marks, the conditions on the powers whose coefficients
are to be added, and the rules that needed no variable.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from genfunc import engine
from genfunc.display.escaping import html_text, plain
from genfunc.display.result import Result
from genfunc.errors import LimitError, UnboundedError, UnprovenError
from genfunc.kernels.digits import to_text, with_separators
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.symbolic.function import PICK, ClassProduct, Requirement, problems_of
from genfunc.symbolic.notation import (
    Html,
    Latex,
    Notation,
    Python,
    html_display,
    index_name,
    latex_display,
    latex_text,
)

_QUICK = 2_000_000
"""An explanation gives the count too if that takes no more work than this."""
_WIDEST_COLUMN = 52
_FOLDED = "Folded into the factors, which leave out the numbers of copies that they forbid:"
_IDLE = "These need no variable, as they only bar cards from the factors, or always hold:"
_CUT = "A card with no cap stops at the most copies that the rules let it have."


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Result):
    """A generating function. `str` gives it as text, with its key."""

    products: tuple[ClassProduct, ...]
    """One for each set of picks that leave the same cards and rules."""
    count: int | None
    """None if counting would have kept the explanation waiting, or the decks have no end."""

    @property
    def endless(self) -> bool:
        """Whether there are proven to be infinitely many decks."""
        reasons = (product.endless for product in self.products)
        return any(each and not isinstance(each, UnprovenError) for each in reasons)

    @cached_property
    def expression(self) -> Any:
        """The generating function as a SymPy expression, in factored form."""
        from genfunc.symbolic.expressions import expression

        return expression(self.products)

    def to_sympy(self) -> Any:
        """The same as `expression`."""
        return self.expression

    @property
    def variables(self) -> dict[str, str]:
        """What each variable marks. With choices, that can differ from product to product."""
        if len(self.products) == 1:
            return dict(self.products[0].variables)
        found = {PICK: "which product a term belongs to, counted from 0"}
        for product in self.products:
            for name, meaning in product.variables.items():
                is_same = found.setdefault(name, meaning) == meaning
                found[name] = meaning if is_same else "different things in different products"
        return found

    def keeps(self, powers: Mapping[Any, Any]) -> bool:
        """Whether the term with these powers, by variable or by its name, is one that counts."""
        named = {str(variable): int(power) for variable, power in powers.items()}
        turn = named.get(PICK, 0)
        return 0 <= turn < len(self.products) and self.products[turn].keeps(named)

    def coefficient(self, expanded: Any = None) -> int:
        """The sum of the coefficients that count, in `expression` or in your expansion of it."""
        from genfunc.symbolic.expressions import coefficient

        return coefficient(self.products, self.expression if expanded is None else expanded)

    @property
    def generating_function(self) -> str:
        """The generating function as text that `sympy.sympify` reads."""
        terms = []
        for turn, product in enumerate(self.products):
            notation = Python(product.names)
            parts = [] if product.weight == 1 else [to_text(product.weight)]
            if turn:
                parts.append(notation.power(PICK, str(turn)))
            terms.append("*".join([*parts, *map(notation.factor, product.factors)]) or "1")
        return " + ".join(terms) or "0"

    def to_text(self) -> str:
        blocks: list[str] = []
        for turn, product in enumerate(self.products):
            name = "F" if len(self.products) == 1 else f"F{turn}"
            blocks += map("\n".join, _blocks(product, name))
        return "\n\n".join([*blocks, *self._closing()])

    def to_html(self) -> str:
        blocks: list[str] = []
        for turn, product in enumerate(self.products):
            blocks += _html_blocks(product, "F" if len(self.products) == 1 else f"F{turn}")
        return "".join([*blocks, *(f"<p>{line}</p>" for line in self._closing())])

    def _closing(self) -> Iterator[str]:
        if len(self.products) > 1:
            yield "The counts of these products add up."
        if not self.products:
            yield "No pick is possible, so the generating function is 0."
        if self.endless:
            yield "There are infinitely many decks, so these coefficients have no finite sum."
        elif any(product.endless for product in self.products):
            yield "No limit on the copies of some cards was found, so there may be no finite sum."
        if self.count is not None:
            yield f"The count is {with_separators(self.count)}."

    @property
    def latex(self) -> str:
        """The explanation as part of a LaTeX document that uses amsmath."""
        blocks: list[str] = []
        for turn, product in enumerate(self.products):
            blocks += _latex_blocks(product, "F" if len(self.products) == 1 else f"F_{{{turn}}}")
        return "\n\n".join([*blocks, *self._closing()])

    def as_json(self) -> dict[str, object]:
        return {
            "generating_function": self.generating_function,
            "variables": self.variables,
            "products": [
                {
                    "picks": product.picks,
                    "weight": to_text(product.weight),
                    "variables": product.variables,
                    "conditions": [each._asdict() for each in product.requirements],
                    "folded": product.folded + product.idle,
                }
                for product in self.products
            ],
            "count": None if self.count is None else to_text(self.count),
            "endless": self.endless,
        }


def explain(format: Format, limits: Limits) -> Explanation:
    """The format's generating function, with its count if that is quick to find."""
    picked, count = problems_of(format), None
    with suppress(LimitError, UnboundedError):
        if sum(engine.describe(each.problem, limits).work for each in picked) <= _QUICK:
            count = sum(each.weight * engine.count(each.problem, limits) for each in picked)
    return Explanation(tuple(ClassProduct(each, format) for each in picked), count)


def _columns(rows: Sequence[tuple[str, str]]) -> list[str]:
    width = max((len(left) for left, _ in rows if len(left) <= _WIDEST_COLUMN), default=0)
    return [f"{left.ljust(width)}   {plain(right)}".rstrip() for left, right in rows]


def _factor_rows(product: ClassProduct, notation: Notation) -> list[tuple[str, str]]:
    rows = [(notation.number(product.weight), "picks")] if product.weight != 1 else []
    return rows + [(notation.factor(f), f.label) for f in product.factors] or [("1", "")]


def _general_term(product: ClassProduct, notation: Notation) -> str:
    names = list(product.variables)
    powers = [notation.power(notation.name(n), notation.name(n.upper())) for n in names]
    return " ".join(powers if len(powers) < 9 else [*powers[:2], notation.dots, powers[-1]])


def _blocks(product: ClassProduct, name: str) -> Iterator[list[str]]:
    """The paragraphs of one product, as plain text."""
    notation = Notation(product.names)
    if product.picks:
        yield [f"With {plain(product.picks)}:"]
    rows = []
    for turn, (text, label) in enumerate(_factor_rows(product, notation)):
        rows.append((f"{' ' * len(name)} × {text}" if turn else f"{name} = {text}", label))
    yield _columns(rows)
    if key := [f"{n} marks {plain(meaning)}." for n, meaning in product.variables.items()]:
        yield key + [plain(note) for note in _notes(product)]
    asked = [(f"  {each.text}", f"for {each.rule}") for each in _listed_requirements(product)]
    yield [_instruction(product, notation, name, "{}"), *_columns(asked)]
    for heading, rules in ((_FOLDED, product.folded), (_IDLE, product.idle)):
        if rules:
            yield [heading, *(f"  {plain(rule)}" for rule in rules)]


def _notes(product: ClassProduct) -> Iterator[str]:
    if any(f.runs(Notation.most_choices) is None for f in product.factors):
        zones = product.problem.zones
        letters = ", ".join(map(index_name, range(len(zones))))
        yield f"In a sum, {letters} are a card's copies in {', '.join(zones)}."
        if any(added.tests for factor in product.factors for added in factor.adds):
            yield "A condition in square brackets is 1 if it holds, and else 0."
    if product.is_cut:
        yield _CUT


def _listed_requirements(product: ClassProduct) -> list[Requirement]:
    return [] if product.single_term() else product.requirements


def _instruction(product: ClassProduct, notation: Notation, name: str, math: str) -> str:
    """Which coefficients to add. `math` is a template that sets formulas off from the words."""
    name = math.format(name)
    if single := product.single_term():
        return f"Take the coefficient of {math.format(notation.monomial(single))} in {name}."
    if not product.requirements:
        return f"Add all the coefficients of {name}."
    if not product.variables:
        return f"Take {name} itself, if:"
    term = math.format(_general_term(product, notation))
    return f"Add the coefficients of {term} in {name} for which:"


def _html_blocks(product: ClassProduct, name: str) -> Iterator[str]:
    """The paragraphs of one product, as HTML."""

    def words(text: str) -> str:
        return re.sub("`([^`]+)`", r"<code>\1</code>", html_text(plain(text)))

    notation = Html(product.names)
    name = notation.name(name)
    if product.picks:
        yield f"<p>With {words(product.picks)}:</p>"
    yield html_display(
        (f"&emsp;× {text}" if turn else f"{name} = {text}", label)
        for turn, (text, label) in enumerate(_factor_rows(product, notation))
    )
    if key := [f"{notation.name(n)} marks {words(m)}." for n, m in product.variables.items()]:
        yield f"<p>{'<br>'.join([*key, *map(words, _notes(product))])}</p>"
    yield f"<p>{_instruction(product, notation, name, '{}')}</p>"
    if asked := _listed_requirements(product):
        yield html_display((words(each.text), f"for {each.rule}") for each in asked)
    for heading, rules in ((_FOLDED, product.folded), (_IDLE, product.idle)):
        if rules:
            items = "".join(f"<li><code>{words(rule)}</code></li>" for rule in rules)
            yield f"<p>{heading}</p><ul>{items}</ul>"


_IN_LATEX = {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "−": "$-$"}


def _latex_words(text: str) -> str:
    return "".join(_IN_LATEX.get(char, char) for char in latex_text(text))


def _latex_list(items: Sequence[str]) -> str:
    rows = "".join(f"\\item {{}}{item}\n" for item in items)
    return f"\n\\begin{{itemize}}\n{rows}\\end{{itemize}}" if items else ""


def _latex_blocks(product: ClassProduct, name: str) -> Iterator[str]:
    """The paragraphs of one product, as LaTeX."""
    notation = Latex(product.names)
    if product.picks:
        yield f"With {latex_text(product.picks)}:"
    rows = []
    for turn, (text, label) in enumerate(_factor_rows(product, notation)):
        lead = rf"& \times {text}" if turn else f"{name} = {{}} & {text}"
        rows.append(rf"{lead} && \text{{{latex_text(label)}}}")
    yield latex_display(rows)
    key = [f"${notation.name(n)}$ marks {_latex_words(m)}." for n, m in product.variables.items()]
    if key:
        yield "\n".join([*key, *map(latex_text, _notes(product))])
    asked = [
        rf"{_latex_words(each.text)}, for \texttt{{{latex_text(each.rule)}}}"
        for each in _listed_requirements(product)
    ]
    yield _instruction(product, notation, name, "${}$") + _latex_list(asked)
    for heading, rules in ((_FOLDED, product.folded), (_IDLE, product.idle)):
        if rules:
            yield heading + _latex_list([rf"\texttt{{{latex_text(rule)}}}" for rule in rules])
