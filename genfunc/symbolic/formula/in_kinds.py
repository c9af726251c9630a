"""The count as a polynomial in a parameter that sets `kinds`, under a proven degree bound.

Suppose that a card with no copies affects no rule. Then a deck that plays j of k interchangeable
cards stays legal whichever j they are, so the count is a sum of multiples of C(k, j), which has
degree j in k. No deck plays more different cards than it has copies, which `degree` bounds, and
each card choice adds at most 1 to the degree. So the engine counts at d + 1 values of the
parameter, and interpolation gives the one polynomial of degree d through them.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import factorial, lcm, prod
from typing import Any

import sympy

from genfunc import engine, errors, progress, rules
from genfunc.errors import GenfuncError, InputError, LimitError
from genfunc.limits import Limits
from genfunc.model import CardChoice, Format, changed_format, key_of, most_cards_picked
from genfunc.problem.types import Problem
from genfunc.rules.syntax import walk
from genfunc.symbolic.formula.degree import most_copies
from genfunc.symbolic.formula.quasipolynomial import written_polynomial
from genfunc.symbolic.formula.rational import RationalFunction, from_counts
from genfunc.symbolic.formula.reading import polynomial_in, reads
from genfunc.text import normalize
from genfunc.values import shown

MAX_DEGREE = 500
_PLENTY = 1009
"""Enough kinds to show a format's shape, and a number that no other class is likely to have."""


def polynomial_in_kinds(
    format: Format, name: str, symbol: Any, limits: Limits
) -> tuple[Any, RationalFunction]:
    """The polynomial, with a case for each small value that it misses, and its function."""
    picks = most_cards_picked(format)
    default = format.parameters[name]
    start = max(picks + 2, default if isinstance(default, int) else 0)
    _refuse_named_kinds(format, name)
    with errors.silenced():
        growth = _growth(format, name)
        degree = growth * (_most_cards(format, name, start + _PLENTY, limits) + picks)
        if degree > MAX_DEGREE:
            raise LimitError(
                f"The formula's degree may reach {degree:,}, past the limit of {MAX_DEGREE}. "
                f"Sweep instead: count --set {name}=0..10"
            )
        # One count more than the bound needs, as a check on the bound.
        counts = counts_at(format, name, range(start, start + degree + 2), limits)
        coefficients = _interpolated(start, counts)
        if len(coefficients) > degree + 1:
            raise GenfuncError("genfunc has a bug: the counts exceed their proven degree.")
        # With no card left beside the picked ones, a group of `each(..., by = ...)` is gone.
        values, exceptions = _values(coefficients, picks + 2 + len(coefficients)), []
        for value in range(picks + 2):
            count = _count_if_defined(format, name, value, limits)
            if count is not None and count != values[value]:
                values[value] = count
                exceptions.append((count, sympy.Eq(symbol, value)))
    polynomial = written_polynomial(coefficients, symbol)
    expression = sympy.Piecewise(*exceptions, (polynomial, True)) if exceptions else polynomial
    return expression, from_counts(values, {1: len(coefficients)})


def _values(coefficients: Sequence[Fraction], length: int) -> list[int]:
    """The polynomial's values from 0 on."""
    denominator = lcm(*(each.denominator for each in coefficients))
    values = [0] * length
    for coefficient in reversed(coefficients):
        whole = int(coefficient * denominator)
        values = [value * n + whole for n, value in enumerate(values)]
    return [value // denominator for value in values]


def _at(format: Format, name: str, value: int) -> Format:
    return changed_format(format, parameters={**format.parameters, name: value})


def _refuse_named_kinds(format: Format, name: str) -> None:
    """Refuse a format that names a card such as `Spell 7`, which exists only from 7 kinds up."""
    growing = {i: card for i, card in enumerate(format.cards) if reads(card.kinds, name)}
    stems = {
        normalize(t) for c in growing.values() for t in (c.name, key_of(c, format.key) or c.name)
    }
    choices = format.choices.values()
    sources = (*format.rules, *(c.selector for c in choices if isinstance(c, CardChoice)))
    texts: list[object] = [n.value for source in sources for n in walk(rules.parse(source))]
    texts += (*format.parameters.values(), *format.picks.values())
    texts += (part for pick in format.picks.values() for part in str(pick).split("+"))
    texts += (option for each in choices if isinstance(each, tuple) for option in each)
    texts += (
        f"{card.name} {kind + 1}"
        for index, card in growing.items()
        for kind in format.owned_kinds.get(index, ())
    )
    for text in texts:
        stem, _, number = normalize(text).rpartition(" ") if isinstance(text, str) else ("", "", "")
        if number.isdigit() and stem in stems:
            raise InputError(
                f"There is no formula in {name}: {shown(text)} is singled out, and that card is "
                f"not there at every {name}. Give it an entry of its own in `cards`."
            )


def _growth(format: Format, name: str) -> int:
    """The highest power of the parameter in any card's `kinds`."""
    degree = 0
    for card in format.cards:
        if not reads(card.kinds, name):
            continue
        kinds = polynomial_in(name, rules.parse(str(card.kinds)), format.parameters)
        if kinds is None or not all(c.is_Integer and c >= 0 for c in kinds):
            raise InputError(
                f"There is no formula in {name}: `kinds` of {shown(card.name)} is {card.kinds}. "
                f"A formula holds from {name} = 0 up, so `kinds` may only add and multiply "
                f"{name} and whole numbers. Sweep instead: count --set {name}=A..B"
            )
        degree = max(degree, len(kinds) - 1)
    return degree


def _most_cards(format: Format, name: str, plenty: int, limits: Limits) -> int:
    """A bound, for every value of the parameter, on how many of its cards a deck plays."""
    some, more = (rules.cases(_at(format, name, value)) for value in (plenty, plenty + 1))
    if [_shape(case.problem) for case in some] != [_shape(case.problem) for case in more]:
        raise InputError(
            f"There is no formula in {name}: the rules tell the cards that it adds apart. "
            f"Sweep instead: count --set {name}=0..10"
        )
    most = 0
    for problem, grown in {a.problem: b.problem for a, b in zip(some, more, strict=True)}.items():
        pairs = enumerate(zip(problem.classes, grown.classes, strict=True))
        growing = frozenset(place for place, (a, b) in pairs if a.kinds != b.kinds)
        most = max(most, most_copies(problem, growing, name, limits))
    return most


def _shape(problem: Problem) -> Problem:
    return replace(problem, classes=tuple(replace(each, kinds=1) for each in problem.classes))


def counts_at(format: Format, name: str, values: Sequence[int], limits: Limits) -> list[int]:
    """The count at each value. Together they stay within the limit on work."""
    cases = [rules.cases(_at(format, name, value)) for value in values]
    last = {case.problem for case in cases[-1]}
    work = sum(engine.describe(problem, limits).work for problem in last)
    if work <= limits.work < work * len(values):
        raise LimitError(
            f"The formula needs {len(values):,} counts of about {work:,} units of work each, "
            f"past the limit of {limits.work:,} in all. Raise --max-work."
        )
    problems = list(dict.fromkeys(case.problem for each in reversed(cases) for case in each))
    counts = {}
    for done, problem in enumerate(problems):
        with progress.part(done, len(problems)):
            counts[problem] = engine.count(problem, limits)
    return [sum(case.weight * counts[case.problem] for case in each) for each in cases]


def _count_if_defined(format: Format, name: str, value: int, limits: Limits) -> int | None:
    """None where a rule names a card that so small a value leaves out."""
    try:
        with progress.watching(None):
            return counts_at(format, name, [value], limits)[0]
    except errors.UnboundedError:
        raise
    except InputError:
        return None


def _interpolated(start: int, counts: Sequence[int]) -> list[Fraction]:
    """The coefficients, constant first, of the polynomial through counts at start, start + 1...

    >>> [int(c) for c in _interpolated(1, [2, 5, 10, 17])]
    [1, 0, 1]
    """
    differences, row = [], list(counts)
    while any(row):
        differences.append(row[0])
        row = [right - left for left, right in pairwise(row)]
    # Newton's form by Horner's rule, scaled by degree! to stay in integers.
    degree, scaled = len(differences) - 1, list[int]()
    for j in range(degree, -1, -1):
        scaled = [a - (start + j) * b for a, b in zip([0, *scaled], [*scaled, 0], strict=True)]
        scaled[0] += differences[j] * prod(range(j + 1, degree + 1))
    return [Fraction(each, factorial(degree)) for each in scaled]
