"""The three explanations of a format: its generating function, its derivation and its plan."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from genfunc import engine, rules
from genfunc.display.numbers import exact
from genfunc.errors import LimitError
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Problem
from genfunc.symbolic.derivation import Derivation
from genfunc.symbolic.explanation import Explanation
from genfunc.symbolic.parts import NotPlain, Part, parts_of
from genfunc.symbolic.plans import Plan
from genfunc.symbolic.products import Product
from genfunc.symbolic.sieve import sieve
from genfunc.text import normalize

_QUICK = 2_000_000
"""An explanation gives the count too if that takes no more work than this."""


class Picked(NamedTuple):
    """A problem, the number of picks that give it, and those picks in words."""

    problem: Problem
    weight: int
    picks: str


def problems_of(format: Format) -> list[Picked]:
    """The format's different problems."""
    weights: dict[Problem, int] = {}
    firsts: dict[Problem, str] = {}
    for case in rules.cases(format):
        weights[case.problem] = weights.get(case.problem, 0) + case.weight
        picks = (f"{k} = {v if isinstance(v, str) else exact(v)}" for k, v in case.picks(0).items())
        firsts.setdefault(case.problem, ", ".join(picks))
    return [Picked(each, n, firsts[each] + _more(n - 1)) for each, n in weights.items()]


def _more(picks: int) -> str:
    return f", or {with_separators(picks)} more like it" if picks else ""


def explanation(format: Format, limits: Limits) -> Explanation:
    """The generating function."""
    picked = problems_of(format)
    count = None
    with suppress(LimitError):
        if sum(engine.describe(each.problem, limits).work for each in picked) <= _QUICK:
            count = sum(each.weight * engine.count(each.problem, limits) for each in picked)
    return _explained(format, picked, count)


def _explained(format: Format, picked: list[Picked], count: int | None) -> Explanation:
    constants = {normalize(name) for name in (*format.parameters, *format.choices)}
    return Explanation(tuple(Product(*each, constants) for each in picked), count)


def plan(format: Format, limits: Limits) -> Plan:
    """The engine's steps and estimates."""
    picked = problems_of(format)
    parts = tuple((each.picks, engine.describe(each.problem, limits)) for each in picked)
    return Plan(parts, limits, partial(_explained, format, picked, None))


def derivation(format: Format) -> Derivation:
    """The count by inclusion–exclusion."""
    parts, picks = plain_parts(problems_of(format))
    if len(parts) == 1:
        # One binomial may do for a factor, but alone it would show no inclusion–exclusion.
        with suppress(LimitError):
            return Derivation((sieve(parts[0], shortcuts=False),), picks)
    return Derivation(tuple(map(sieve, parts)), picks)


def plain_parts(picked: list[Picked]) -> tuple[list[Part], int]:
    """The parts that every pick leaves, and the number of picks."""
    found = [parts_of(each.problem) for each in picked]
    if len({tuple(map(_shape, parts)) for parts in found}) > 1:
        raise NotPlain("the picks leave different cards or rules: fix one with --set")
    return found[0] if found else [], sum(each.weight for each in picked)


def _shape(part: Part) -> object:
    """All that a part's terms depend on."""
    kinds: dict[tuple[int, int | None], int] = {}
    for pile in part.piles:
        kinds[pile.least, pile.most] = kinds.get((pile.least, pile.most), 0) + pile.kinds
    return frozenset(kinds.items()), part.sizes
