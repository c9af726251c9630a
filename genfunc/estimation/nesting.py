"""Choose the rules that every trial will pass, and arrange the cards in a tree that follows them.

A rule that counts the copies of some classes, such as `size = 99` or `Land in 34..38`, can be built
into the trials if those classes are the leaves under one node of a tree. Several rules can be, if
their sets of classes are nested or disjoint (a laminar family). The others are left to chance, so
the rules that are least likely to hold by chance are taken first.
"""

from collections import Counter, defaultdict
from itertools import chain
from math import expm1, inf, isnan, log
from typing import NamedTuple

import numpy as np

from genfunc.estimation.arrays import CellSum, ProblemArrays
from genfunc.estimation.tilt import Tilt

NO_CLASS = -1
_RESTARTS = 12
_SLACK = 0.9
"""The chance that is supposed for a rule which the average deck passes anyway."""


class Nest(NamedTuple):
    """The copies of these classes, in all zones, number from `low` to `high`."""

    classes: list[int]
    low: float
    high: float
    angle: float = 0.0
    """The tilt of the rule, which its node takes back out."""
    end: float = 0.0
    """The number of copies at which taking out the tilt changes nothing."""


class TreeNode(NamedTuple):
    """A node of the tree: the cards of two earlier nodes, with `low` to `high` copies in all."""

    left: int
    right: int
    high: float
    group: int = NO_CLASS
    """The class, if all the node's cards are of one and no rule's range has been applied."""
    low: float = 0.0
    angle: float = 0.0
    end: float = 0.0


def nested_rules(arrays: ProblemArrays, tilt: Tilt) -> tuple[list[Nest], list[int]]:
    """The nests, and the indexes of the sums that are left to chance."""
    nests, gains = {}, {}
    for index, rule in enumerate(arrays.sums):
        classes = arrays.counted_classes(rule) if len(rule.allowed) == 1 else None
        if classes is not None:
            angle = float(tilt.angles[index])
            end = rule.bound_under(angle)
            nests[index] = Nest(classes.tolist(), rule.low, rule.high, angle, end)
            gains[index] = -log(_chance(rule, angle, float(tilt.spreads[index])))
    crossing, ranked = _crossings(nests), sorted(gains, key=gains.__getitem__, reverse=True)

    def greedy(order: list[int]) -> dict[int, Nest]:
        family: dict[int, Nest] = {}
        for index in order:
            if family.keys().isdisjoint(crossing[index]):
                family[index] = nests[index]
        return family

    # One rule by cost may shut out seven by colour, so some of the losers get to go first too.
    first = greedy(ranked)
    losers = [index for index in ranked if index not in first][:_RESTARTS]
    families = [first, *(greedy([loser, *ranked]) for loser in losers)]
    best = max(families, key=lambda family: sum(gains[index] for index in family))
    left_over = [index for index in range(len(arrays.sums)) if index not in best]
    return [_whole_deck(arrays), *best.values()], left_over


def _crossings(nests: dict[int, Nest]) -> dict[int, set[int]]:
    """For each nest, those that overlap it with neither inside the other."""
    around = defaultdict(list)
    for index, nest in nests.items():
        for group in nest.classes:
            around[group].append(index)
    found = {}
    for index, nest in nests.items():
        shared = Counter(chain.from_iterable(around[group] for group in nest.classes))
        found[index] = {
            other
            for other, number in shared.items()
            if number not in (len(nest.classes), len(nests[other].classes))
        }
    return found


def _chance(rule: CellSum, angle: float, spread: float) -> float:
    """Roughly what leaving the rule to chance multiplies the mean weight by."""
    if isnan(spread):
        # There are too many such rules to test one by one, so they count as the hardest.
        return 1e-6
    if angle == 0 and rule.low < rule.high:
        return _SLACK
    values = min(rule.high - rule.low + 1, -1 / expm1(-abs(angle)) if angle else inf)
    return min(values / (1 + 2.5 * spread), _SLACK)


def _whole_deck(arrays: ProblemArrays) -> Nest:
    """All the cards, with the range that the sizes of the zones give them together."""
    live = arrays.most > 0
    lows, highs = np.zeros(live.shape[1]), arrays.most.sum(axis=0)
    sizes = live.sum(axis=0)
    for rule in arrays.sums:
        zones = rule.cells % len(sizes)
        zone = zones[0]
        if len(zones) == sizes[zone] and (zones == zone).all() and (rule.weights == 1).all():
            lows[zone], highs[zone] = max(lows[zone], rule.low), min(highs[zone], rule.high)
    return Nest(np.flatnonzero(live.any(axis=1)).tolist(), lows.sum(), highs.sum())


def card_tree(arrays: ProblemArrays, nests: list[Nest]) -> list[TreeNode]:
    """The inner nodes, children before parents, so that the last is the root.

    With c classes, the nodes from 0 to c − 1 are one card of each, node c has no cards, and the
    inner nodes are numbered from c + 1. A class's cards are joined by repeated squaring.
    """
    empty = len(arrays.kinds)
    joins: list[TreeNode] = []

    def node(join: TreeNode) -> int:
        joins.append(join)
        return empty + len(joins)

    tops = []
    for group, (kinds, most) in enumerate(zip(arrays.kinds, arrays.most.sum(axis=1), strict=True)):
        top = group
        for bit in f"{int(kinds):b}"[1:]:
            top = node(TreeNode(top, top, most, group))
            if bit == "1":
                top = node(TreeNode(top, group, most, group))
        tops.append(top)
    for nest in sorted(nests, key=lambda each: len(each.classes)):
        row = list(dict.fromkeys(tops[group] for group in nest.classes)) or [empty]
        while len(row) > 1:
            halves = zip(row[::2], row[1::2], strict=False)
            pairs = [node(TreeNode(left, right, nest.high)) for left, right in halves]
            row = pairs + row[2 * len(pairs) :]
        top = node(TreeNode(row[0], empty, nest.high, NO_CLASS, nest.low, nest.angle, nest.end))
        for group in nest.classes:
            tops[group] = top
    return joins
