"""What a fold does to one exponent, and to a polynomial."""

from math import inf
from operator import add

from genfunc.engine.nodes import Fold, Node
from genfunc.engine.variables import Share, Variable
from genfunc.kernels.poly import (
    Axes,
    Axis,
    Key,
    Poly,
    Terms,
    collected,
    picker,
    settled,
    summed_over,
)
from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint

_NONE = Share(0, 0, 0)


def settled_key(key: Key, axes: Axes) -> Key | None:
    """The key with each exponent settled, or None if it is outside the axes."""
    exponents = []
    for exponent, axis in zip(key, axes, strict=True):
        if axis.cycle:
            exponent = axis.settle(exponent)
        if not axis.low <= exponent <= axis.high:
            return None
        exponents.append(exponent)
    return tuple(exponents)


def product_key(a: Key, b: Key, axes: Axes) -> Key:
    """The exponents of the product of two terms, before they settle."""
    return tuple([(axis.join or add)(x, y) for x, y, axis in zip(a, b, axes, strict=True)])


class Pruner:
    """Tells states that can no longer be legal, before the variables that they feed are finished.

    With three inks present, `values(ink) <= 2` has failed, though no ink's cards are all in yet.
    """

    def __init__(self, node: Node) -> None:
        self.node = node
        above: set[Variable] = set()
        pending = list(node.joined)
        while pending:
            parents = {feed.parent for feed in pending.pop().feeds} - above
            above |= parents
            pending += parents
        self.useful = any(variable.allowed is not intervals.EVERYTHING for variable in above)
        if len(node.joined) == 1 and node.joined[0].overflows:  # Its axis does the pruning.
            self.useful = False
        self.watched = sorted(above.union(node.joined), key=lambda variable: variable.tally.index)
        self._axes = dict(zip(node.variables, node.axes, strict=True))

    def viable(self, known: dict[Variable, int]) -> bool:
        """Whether some legal deck may follow from these exponents; the others may be anything."""
        changes: dict[Variable, tuple[int, int]] = {}
        for variable in self.watched:
            low, high = self._range(variable, known.get(variable))
            more_low, more_high = changes.get(variable, (0, 0))
            low, high = low + more_low, high + more_high
            if not intervals.clipped(variable.allowed, low, high):
                return False
            for parent, function, weight, least, most in variable.feeds:
                if high < inf:
                    new_low, new_high = intervals.scaled(weight, function.span(low, high))
                    more_low, more_high = changes.get(parent, (0, 0))
                    changes[parent] = (
                        more_low + int(max(new_low - least, 0)),
                        more_high + int(min(new_high - most, 0)),
                    )
        return True

    def _range(self, variable: Variable, exponent: int | None) -> tuple[Endpoint, Endpoint]:
        axis = self._axes.get(variable, Axis(0, 0))
        low, high = (axis.low, axis.high) if exponent is None else (exponent, exponent)
        if variable.tally.join is not None:
            return low, variable.high
        if variable.cycle is not None and (variable.cycle[1] > 1 or not variable.cycle[0]):
            return -inf, inf
        inside = self.node.inside.get(variable, _NONE)
        return low + variable.whole.low - inside.low, high + variable.whole.high - inside.high


class Folder:
    """The map from the exponents of a fold's source to its own."""

    def __init__(self, fold: Fold) -> None:
        self.fold = fold
        place = {variable: i for i, variable in enumerate(fold.source.variables)}
        self._closed = [variable for variable in fold.closing if variable in place]
        self._pick = picker([place[variable] for variable in self._closed])
        self._spread = picker([place.get(variable, len(place)) for variable in fold.variables])
        self._effects: dict[Key, Key | None] = {}
        self._pruner = Pruner(fold)
        self._watched = [v for v in self._pruner.watched if v in fold.inside]
        self._state = picker([fold.variables.index(variable) for variable in self._watched])
        self._viable: dict[Key, bool] = {}

    def __call__(self, key: Key) -> Key | None:
        """The folded key, or None if no legal deck has this one."""
        moved = self._moved(key)
        folded = None if moved is None else settled_key(moved, self.fold.axes)
        return folded if folded is not None and self._is_viable(folded) else None

    def poly(self, source: Poly) -> Poly:
        """The folded polynomial."""
        fold = self.fold
        if not self._only_sums():
            return Poly(len(fold.axes), self._terms(source.terms))
        if not source.dense:
            keys = map(picker(fold.places_in(fold.source)), source.terms)
            return Poly(len(fold.axes), collected(zip(keys, source.terms.values(), strict=True)))
        grid = source.grid
        for place in sorted(map(fold.source.variables.index, self._closed), reverse=True):
            grid = summed_over(grid, place)
        return Poly(len(fold.axes), grid)

    def _only_sums(self) -> bool:
        """Whether the source's axes have done all the testing, and nothing is fed."""
        axes = dict(zip(self.fold.source.variables, self.fold.source.axes, strict=True))
        return not (self._pruner.useful or self.fold.source.unsettled) and all(
            not v.feeds and intervals.covers(v.allowed, *axes[v][:2]) for v in self.fold.closing
        )

    def _terms(self, source: Terms) -> Terms:
        terms: Terms = {}
        for key, value in zip(map(self._moved, source), source.values(), strict=True):
            if key is not None:
                terms[key] = terms[key] + value if key in terms else value
        terms = settled(terms, self.fold.axes)
        if not self._pruner.useful:
            return terms
        return {key: value for key, value in terms.items() if self._is_viable(key)}

    def _moved(self, key: Key) -> Key | None:
        closed = self._pick(key)
        try:
            effect = self._effects[closed]
        except KeyError:
            effect = self._effects[closed] = self._effect(closed)
        if effect is None:
            return None
        spread = self._spread((*key, 0))
        return tuple(map(add, spread, effect)) if effect else spread

    def _effect(self, closed: Key) -> Key | None:
        """What the finished exponents add to each remaining one; () if nothing."""
        values = dict(zip(self._closed, closed, strict=True))
        for variable in self.fold.closing:
            value = Axis(0, 0, variable.cycle).settle(values.pop(variable, 0))
            if not intervals.contains(variable.allowed, value):
                return None
            for parent, function, weight, _, _ in variable.feeds:
                values[parent] = values.get(parent, 0) + weight * function.at(value)
        return tuple([values.get(v, 0) for v in self.fold.variables]) if values else ()

    def _is_viable(self, key: Key) -> bool:
        if not self._pruner.useful:
            return True
        state = self._state(key)
        if state not in self._viable:
            self._viable[state] = self._pruner.viable(dict(zip(self._watched, state, strict=True)))
        return self._viable[state]
