"""The plan of bucket elimination: a tree whose paths are the terms of an inclusion–exclusion.

A path multiplies one bucket after another into a running product. It forks at each complemented
quota, so the terms below a fork share the factors above it. Tallies are known by their *place* in
`LinearPlan.tallies`, which does not hold the line. Everything here pickles, for the workers.
"""

from collections.abc import Iterator
from typing import NamedTuple

from genfunc.engine.plan.cards import CopyOptions
from genfunc.kernels.poly import Exponents
from genfunc.problem.intervals import IntSet
from genfunc.problem.types import Weighting


class CardShape(NamedTuple):
    """Cards that are alike but for their price, which is what they add to the line."""

    options: CopyOptions
    weights: tuple[Exponents, ...]
    """For each zone, what a copy there adds to each tally."""
    multiples: tuple[int, ...]
    """For each zone, how many times its price a copy there adds to the line."""
    kinds_by_price: dict[int, int]
    classes: list[int]
    """The classes that its cards come from."""


class Span(NamedTuple):
    """The values of a tally that a table holds. If it `saturates`, `high` stands for all above."""

    low: int
    high: int
    saturates: bool = False


class Bucket(NamedTuple):
    """The product of some shapes of cards, with at most so many copies."""

    shapes: tuple[int, ...]
    spans: tuple[tuple[int, Span], ...]
    """By place, for each open tally that these cards add to."""
    copies: int
    bits: float
    """An upper bound on the length of the sum of its coefficients."""


class BucketStep(NamedTuple):
    """Multiply a bucket in, test the tallies that it finishes, and sum them out."""

    bucket: Bucket
    finished: dict[int, IntSet]
    spans: dict[int, Span]
    """The tallies that stay open."""
    bits: float
    series: bool
    """Whether the bucket is a series in one tally, summed by `far`."""
    work: float
    then: "BucketNode | None"


class Fork(NamedTuple):
    """The count with a quota ignored, less the count with it falling short."""

    place: int
    ignored: "BucketNode"
    short: "BucketNode"


BucketNode = BucketStep | Fork


class LinearPlan(NamedTuple):
    """A tree of steps, with what they refer to."""

    root: BucketNode
    shapes: list[CardShape]
    weighting: Weighting
    tops: Exponents
    """The largest value that each tally has anywhere."""
    line: IntSet | None
    """The allowed values of the line, if there is one."""


def steps_of(node: BucketNode | None) -> Iterator[BucketStep]:
    """Every step of a tree, in the order of the run."""
    if isinstance(node, Fork):
        yield from steps_of(node.ignored)
        yield from steps_of(node.short)
    elif node is not None:
        yield node
        yield from steps_of(node.then)
