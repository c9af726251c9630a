"""What one side of a sign comes to, for each place where it may end and each way to parse it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet.sides import Extent, SignSide, TokenRun
from genfunc.errors import LimitError
from genfunc.expressions import parsing
from genfunc.expressions.arithmetic import MAX_BITS, Range
from genfunc.expressions.evaluation import MAX_STEPS, Evaluator
from genfunc.expressions.tokens import TextToken
from genfunc.expressions.trees import (
    HAS_LETTERS,
    TOO_LARGE,
    MathTree,
    Unreadable,
    free_names,
    substituted,
)
from genfunc.powerseries.expansion import FactoredAlgebra, with_enough_powers
from genfunc.powerseries.signed import WorkAllowance

SERIES_WORK = 2_000_000
"""The work that the series of one side may take: about two seconds."""
_TRIAL_SHARE = 200
"""A trial, of which a repair makes many, gets this fraction of each bound on work."""
_GREEDY = "its / divides by the whole product after it"

NamedTrees = Mapping[str, MathTree]


class SideValue(NamedTuple):
    """What one side comes to under one reading."""

    exact: Range
    run: TokenRun
    tree: MathTree
    """The tree with a value in place of each name."""
    ordinary: bool = True
    """See `sides.Extent`."""
    settled: bool = False
    """An earlier link has fixed its value, so it may not pass for a rounding of something else."""
    tested: bool = False
    """It is a link that the sign before it has tested, and so surely a number and no label."""
    looseness: str = ""
    """How it was written loosely, if it was read as it was meant and not as it stands."""
    names: frozenset[str] = frozenset()
    """The names whose values it took from earlier in the text."""


class SideValues(NamedTuple):
    """A side's value under each reading that has one, and why the others have none."""

    found: list[SideValue]
    trouble: str = ""
    formula: MathTree | None = None
    """Its plainest tree, if it has no value because of its unknowns."""


def values(side: SignSide, named: Sequence[NamedTrees] = ({},)) -> SideValues:
    """The side's values. Each of `named` is one way to take the names."""
    if len(side.extents) == 1 and parsing.is_plain_number(side.run):
        assert side.run[0].numeral is not None
        return SideValues([SideValue(Range.at(side.run[0].numeral.value), side.run, side.run[0])])
    found: list[SideValue] = []
    troubles: list[str] = []
    formula = None
    for extent in side.extents:
        try:
            readings = parsing.readings(extent.run)
        except Unreadable as error:
            troubles.append(str(error))
            continue
        for written, style in readings.items():
            names = frozenset(free_names(written))
            looseness = _GREEDY if style.slash == "greedy" else ""
            is_ordinary = extent.ordinary and style.slash != "bar"
            trees = [substituted(written, each) for each in named] if names else [written]
            for tree in dict.fromkeys(trees):
                if names and free_names(tree):
                    troubles.append(HAS_LETTERS)
                    formula = formula or (tree if extent is side.extents[0] else None)
                    continue
                try:
                    value = computed(tree), extent.run, tree, is_ordinary
                    found.append(SideValue(*value, looseness=looseness, names=names))
                except Unreadable as error:
                    troubles.append(str(error))
    if TOO_LARGE in troubles:
        return SideValues(found, TOO_LARGE)
    return SideValues(found, "" if found else troubles[0], formula)


def value_of(run: Sequence[TextToken]) -> SideValue | None:
    """The value of exactly these tokens in their plainest reading, if they have one."""
    return next(iter(values(SignSide((Extent(tuple(run)),))).found), None)


def computed(tree: MathTree, rounded_figures: int | None = None) -> Range:
    """The value of a tree with no free names. See `Evaluator` for `rounded_figures`."""
    try:
        return with_enough_powers(
            lambda algebra: Evaluator(algebra, rounded_figures=rounded_figures).number(tree),
            {},
            WorkAllowance(SERIES_WORK),
        )
    except LimitError:
        raise Unreadable(TOO_LARGE) from None


def tried(tree: MathTree, changes: Mapping[TextToken, Fraction]) -> Range | None:
    """The value with some numbers changed, if it has one that is quick to find."""
    bits, steps = MAX_BITS // 60, MAX_STEPS // _TRIAL_SHARE

    def value(algebra: FactoredAlgebra) -> Range:
        return Evaluator(algebra, changes=changes, max_bits=bits, max_steps=steps).number(tree)

    try:
        return with_enough_powers(value, {}, WorkAllowance(SERIES_WORK // _TRIAL_SHARE))
    except (Unreadable, LimitError):
        return None
