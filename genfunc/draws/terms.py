"""What is left of a question once some cards are known.

A term is a number, or a node that still reads cards. Telling it about cards gives a simpler term:
with a Storm in hand, `Storm and Val` is `Val`. Equal nodes are one object, so hands that leave the
same question share all further work. Conditions are terms with the values 0 and 1.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from genfunc.draws.budget import Budget
from genfunc.model import Number
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.intervals import IntSet, copy_ranges
from genfunc.problem.traversal import Tree, bits
from genfunc.problem.types import (
    AllOf,
    AnyOf,
    Breaks,
    Compare,
    Copies,
    Cover,
    Divided,
    GroupBreaks,
    Largest,
    Linear,
    Not,
    Selection,
    Separate,
)

EVERY = -1
"""The mask of all piles, or of all views."""
Cell = tuple[int, int, Number]
"""(pile, view, weight), the first two as masks of one bit."""
News = tuple[int, tuple[tuple[int, int], ...], int]
"""(piles, (views, copies) pairs, closed): copies of the piles have come into these views, and no
more will come into the views that are closed."""
Term = Any
"""A Node; or a value: a number, or for a row the tuple of its keys, or None if it is ruled out."""


class Node:
    """A term that still reads cards. Its value will lie from `low` to `high`."""

    __slots__ = ("detail", "high", "kind", "known", "low", "parts", "pick", "piles", "views")

    def __init__(self, kind: str, detail: Any, parts: tuple[Term, ...], low: Number, high: Number):
        self.kind, self.detail, self.parts, self.low, self.high = kind, detail, parts, low, high
        self.piles = self.views = 0
        for part in parts:
            if type(part) is Node:
                self.piles |= part.piles
                self.views |= part.views
        self.known: dict[News, Term] = {}
        self.pick: Callable[[Sequence[int]], object] | None = None


class Terms:
    """Builds terms, given the most copies of each pile that a view can hold."""

    def __init__(self, most: Sequence[int], budget: Budget) -> None:
        self._most = {1 << pile: copies for pile, copies in enumerate(most)}
        self._nodes: dict[object, Term] = {}
        self._unshifted: dict[Node, tuple[Node, Number]] = {}
        self.budget = budget

    def learn(self, term: Term, news: News) -> Term:
        """What is left of a term after the news."""
        piles, copies, closed = news
        if type(term) is not Node or not term.piles & piles:
            return term
        found = term.known.get(news, term.known)
        if found is term.known:
            parts = [self.learn(p, news) if type(p) is Node else p for p in term.parts]
            if term.kind == "sum":
                constant, cells, factors = term.detail
                still = []
                for cell in cells:
                    if cell[0] & piles:
                        for views, number in copies:
                            constant += cell[2] * number if views & cell[1] else 0
                    if not (cell[0] & piles and cell[1] & closed):
                        still.append(cell)
                if still or parts:
                    found = self._sum(constant, tuple(still), zip(factors, parts, strict=True))
                else:
                    found = constant
            else:
                found = self._call(term.kind, term.detail, tuple(parts))
            term.known[news] = found
            self.budget.spend()
        return found

    def close(self, term: Term, views: int) -> Term:
        """What is left of a term once no more cards come into these views."""
        if type(term) is not Node or not term.views & views:
            return term
        return self.learn(term, (EVERY, (), views & term.views))

    def unshifted(self, row: Node) -> tuple[Node, Number]:
        """A row whose only key is a sum, without that sum's constant; and the constant."""
        if len(row.parts) != 2 or type(key := row.parts[1]) is not Node or key.kind != "sum":
            return row, 0
        if row not in self._unshifted:
            constant, cells, factors = key.detail
            key = self._sum(0, cells, zip(factors, key.parts, strict=True))
            self._unshifted[row] = self._call("row", None, (row.parts[0], key)), constant
        return self._unshifted[row]

    def holding(self, term: Term, hand: Sequence[int], views: int) -> Term:
        """What is left of a term once the cards of a hand have come into these views."""
        for pile, copies in enumerate(hand):
            if copies:
                term = self.learn(term, (1 << pile, ((views, copies),), 0))
        return term

    def value(self, term: Term, hand: Sequence[int]) -> Term:
        """A term's value on a hand alone."""
        return self.close(self.holding(term, hand, EVERY), EVERY)

    def row(self, condition: Tree, keys: Iterable[Tree] = ()) -> Term:
        """The term whose value is the tuple of keys where the condition holds, and else None."""
        return self._call("row", None, (self.of(condition), *map(self.of, keys)))

    def of(self, tree: Tree) -> Term:
        """The term of a condition or quantity."""
        match tree:
            case AllOf(parts):
                return self._at_least(len(parts), [self.of(part) for part in parts])
            case AnyOf(parts):
                return self._at_least(1, [self.of(part) for part in parts])
            case Not(inner):
                return self._sum(1, (), [(-1, self.of(inner))])
            case Compare(inner, comparison, bound):
                return self._call("test", (comparison, bound), (self.of(inner),))
            case Linear(constant, terms):
                return self._sum(constant, (), [(factor, self.of(each)) for factor, each in terms])
            case Divided(inner, operation, divisor):
                return self._call(operation, divisor, (self.of(inner),))
            case Copies(weights):
                return self._sum(0, tuple((1 << p, 1 << v, w) for p, v, w in weights), ())
            case Breaks(tests):
                return self._broken((((pile, views),), spans) for pile, views, spans in tests)
            case GroupBreaks(groups):
                return self._broken(groups)
            case Largest(values):
                return self._largest(values)
            case Cover(sets):
                present = tuple(self._has([(pile, views)], 1) for pile, views, _ in sets)
                return self._call("cover", tuple(each for _, _, each in sets), present)
            case Separate(selections):
                return self._separate(selections)

    def _has(self, selection: Iterable[tuple[int, int]], copies: int) -> Term:
        """Whether the selected copies are this many or more."""
        cells = {(1 << pile, 1 << view, 1) for pile, views in selection for view in bits(views)}
        return self._call("test", (">=", copies), (self._sum(0, tuple(sorted(cells)), ()),))

    def _at_least(self, needed: int, conditions: Iterable[Term]) -> Term:
        held = self._sum(0, (), [(1, each) for each in conditions])
        return self._call("test", (">=", needed), (held,))

    def _broken(self, groups: Iterable[tuple[Selection, IntSet]]) -> Term:
        """How many selections have copies outside their spans."""
        broken = []
        for selection, spans in groups:
            steps = [(-1, self._has(selection, low)) for low, _ in copy_ranges(spans)]
            steps += [
                (1, self._has(selection, high + 1))
                for _, high in copy_ranges(spans)
                if high is not None
            ]
            broken.append((1, self._call("test", (">=", 1), (self._sum(1, (), steps),))))
        return self._sum(0, (), broken)

    def _largest(self, values: Sequence[tuple[int, int, Number]]) -> Term:
        """The largest value is the sum of the steps up to each value that some card reaches."""
        levels = sorted({value for _, _, value in values})
        steps = [
            (level - below, self._has([(p, views) for p, views, v in values if v >= level], 1))
            for below, level in zip([0, *levels], levels, strict=False)
        ]
        return self._sum(0, (), steps)

    def _separate(self, selections: Sequence[Selection]) -> Term:
        """Hall's theorem: every group of selectors must have as many copies as it has members."""
        needs: dict[frozenset[tuple[int, int]], int] = {frozenset(): 0}
        for selection, times in Counter(selections).items():
            self.budget.spend(len(needs))
            for cards, needed in list(needs.items()):
                joined = cards.union(selection)
                needs[joined] = max(needs.get(joined, 0), needed + times)
        return self._at_least(len(needs), [self._has(cards, n) for cards, n in needs.items()])

    def _sum(
        self, constant: Number, cells: tuple[Cell, ...], terms: Iterable[tuple[Number, Term]]
    ) -> Term:
        factors, parts = [], []
        for factor, part in terms:
            if type(part) is Node:
                factors.append(factor)
                parts.append(part)
            else:
                constant += factor * part
        if not cells and not parts:
            return constant
        key = (constant, cells, tuple(factors), *parts)
        if key not in self._nodes:
            node = self._nodes[key] = Node("sum", key[:3], tuple(parts), constant, constant)
            ranges: list[tuple[Number, Number, Number]]
            ranges = [(weight, 0, self._most[pile]) for pile, _, weight in cells]
            ranges += [(f, part.low, part.high) for f, part in zip(factors, parts, strict=True)]
            for factor, low, high in ranges:
                node.low += factor * (low if factor > 0 else high)
                node.high += factor * (high if factor > 0 else low)
            for pile, view, _ in cells:
                node.piles |= pile
                node.views |= view
        return self._nodes[key]

    def _call(self, kind: str, detail: Any, parts: tuple[Term, ...]) -> Term:
        """A function of other terms: its value, if their ranges settle it."""
        key = (kind, detail, parts)
        if key not in self._nodes:
            if kind == "row":
                settled = parts[0] == 0 or Node not in map(type, parts)
                found: Term = (parts[1:] if parts[0] else None) if settled else Node(*key, 0, 0)
            else:
                low, high = _range(kind, detail, parts)
                found = low if low == high else Node(*key, low, high)
            self._nodes[key] = found
        return self._nodes[key]


def enough(term: Term) -> int | None:
    """Copies of one pile in one view beyond which more change nothing, if there is such a number.

    There is if every sum over cards only grows, and is only compared with a constant.
    """
    if type(term) is not Node:
        return 0
    if term.kind == "sum" and term.detail[1]:
        return None
    inner = term.parts[0]
    if term.kind == "test" and inner.kind == "sum" and not inner.parts:
        (comparison, bound), (constant, cells, _) = term.detail, inner.detail
        least = min(weight for _, _, weight in cells)
        if least <= 0:
            return None
        whole, part = divmod(bound - constant, least)
        return max(int(whole) + (bool(part) or comparison not in (">=", "<")), 0)
    most = 0
    for part in term.parts:
        if (needed := enough(part)) is None:
            return None
        most = max(most, needed)
    return most


def _range(kind: str, detail: Any, parts: Sequence[Term]) -> tuple[Number, Number]:
    """Bounds on a function of terms. They are equal when all of the terms are values."""
    if kind == "cover":
        if Node in map(type, parts):
            return 0, len(parts)
        fewest = _cover(frozenset(each for each, there in zip(detail, parts, strict=True) if there))
        return fewest, fewest
    inner = parts[0]
    low, high = (inner.low, inner.high) if type(inner) is Node else (inner, inner)
    if kind == "%":
        return (low % detail,) * 2 if low == high else (min(0, detail), max(0, detail))
    if kind == "//":
        ends = low // detail, high // detail
        return min(ends), max(ends)
    comparison, bound = detail
    test = COMPARISONS[comparison]
    truths = [test(low, bound), test(high, bound)]
    if low < bound < high:
        truths.append(test(bound, bound))
    return int(min(truths)), int(max(truths))


@lru_cache(maxsize=4096)
def _cover(sets: frozenset[frozenset[int]]) -> int:
    """The fewest elements that meet every set."""
    if not sets:
        return 0
    choices = min(sets, key=len)
    return 1 + min(_cover(frozenset(s for s in sets if each not in s)) for each in choices)
