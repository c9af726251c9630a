"""The ways in which one coefficient of a product arises from its two factors."""

from collections.abc import Callable, Iterable
from itertools import product
from operator import mul, sub

from genfunc.engine.folding import product_key, settled_key
from genfunc.engine.nodes import Node, Product
from genfunc.engine.run import Run
from genfunc.kernels.poly import Big, Key, flat_indexes, picker, strides_of, widener

Split = tuple[Key, Key, Big, Big]
"""The left factor's key, the right one's, and their coefficients."""

Coded = dict[int, tuple[Key, Big]]
"""A factor's terms, by the exponents that add, as one integer."""


def splitter(node: Product, run: Run) -> Callable[[Key], list[Split]]:
    """A function from a key of the product to its splits, in a fixed order."""
    return _RowSplits(node, run) if node in run.rows else _TermSplits(node, run)


def unsettled(node: Product, key: Key) -> Iterable[Key]:
    """The sums of the factors' exponents that settle to this key of their product."""
    if all(axis.cycle is None or axis.join for axis in node.axes):
        return [key]
    choices: list[Iterable[int]] = []
    for variable, axis, exponent in zip(node.variables, node.axes, key, strict=True):
        if axis.cycle is None or axis.join or exponent < axis.cycle[0]:
            choices.append([exponent])
        else:
            highest = sum([child.spans.get(variable, (0, 0))[1] for child in node.children])
            choices.append(range(exponent, highest + 1, axis.cycle[1]))
    return product(*choices)


class _TermSplits:
    """Exponents that add are found by subtraction; the others by trying each pair of states."""

    def __init__(self, node: Product, run: Run) -> None:
        added = [place for place, axis in enumerate(node.axes) if not axis.join]
        others = [place for place, axis in enumerate(node.axes) if axis.join]
        self._node = node
        self._added, self._state = picker(added), picker(others)
        self._axes = [node.axes[place] for place in others]
        # A difference of two exponents is under half of this, so codes are equal only if keys are.
        shape = [8 * (v.gains - v.losses + 1) for v in node.variables]
        self._strides = strides_of([shape[place] for place in added])
        self._left, self._right = (self._coded(child, node, run) for child in node.children)
        self._pairs: dict[Key | None, list[tuple[Coded, Coded]]] = {}
        for state_a, left in self._left.items():
            for state_b, right in self._right.items():
                state = settled_key(product_key(state_a, state_b, self._axes), self._axes)
                self._pairs.setdefault(state, []).append((left, right))

    def _coded(self, child: Node, node: Node, run: Run) -> dict[Key, Coded]:
        terms = run.values[child].terms
        spread = widener(child.places_in(node), len(node.axes))
        wide = [spread((*key, 0)) for key in terms]
        origin = (0,) * len(self._strides)
        codes = flat_indexes(map(self._added, wide), len(wide), origin, self._strides)
        groups: dict[Key, Coded] = {}
        for state, code, term in zip(map(self._state, wide), codes, terms.items(), strict=True):
            groups.setdefault(state, {})[code] = term
        return groups

    def __call__(self, key: Key) -> list[Split]:
        codes = [sum(map(mul, self._added(k), self._strides)) for k in unsettled(self._node, key)]
        splits: list[Split] = []
        for code, (left, right) in product(codes, self._pairs.get(self._state(key), ())):
            if len(left) <= len(right):
                found = [(a, right[code - c]) for c, a in left.items() if code - c in right]
            else:
                found = [(left[code - c], b) for c, b in right.items() if code - c in left]
            splits += [(a[0], b[0], a[1], b[1]) for a, b in found]
        return splits


class _RowSplits:
    """A step of a sweep: the product so far is read from its packed rows."""

    def __init__(self, node: Product, run: Run) -> None:
        before, factor = node.children
        self._rows = run.rows.get(before)
        spread = widener(factor.places_in(node), len(node.axes))
        self._terms = [(spread((*k, 0)), k, v) for k, v in run.values[factor].terms.items()]

    def __call__(self, key: Key) -> list[Split]:
        if self._rows is None:  # The first step multiplies 1.
            return [((), own, 1, value) for wide, own, value in self._terms if wide == key]
        splits = []
        for wide, own, value in self._terms:
            rest = tuple(map(sub, key, wide))
            if ways := self._rows.get(rest):
                splits.append((rest, own, ways, value))
        return splits
