"""The order in which to multiply a given set of factors."""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from heapq import heapify, heappop, heappush
from itertools import combinations, count

from genfunc.engine import sweeps
from genfunc.engine.estimates import values_of
from genfunc.engine.nodes import Node, TooLarge, in_order, size
from genfunc.engine.steps import Steps
from genfunc.engine.sweeps import MANY_STATES
from genfunc.engine.variables import Variable
from genfunc.kernels import costs

FEW = 8
"""Factors so few that every pair is compared, and equal groups so few that they go one by one."""
SPARSE = 700
"""The most terms in a factor that is swept into packed rows."""


def combined(steps: Steps, nodes: list[Node]) -> Node:
    """The product of some nodes, by the cheapest of a tree, a sweep, a square and a chain."""
    if len(nodes) < 3:
        return _tree(steps, nodes)
    given = set(nodes)
    candidates: list[Node] = []
    refusals: list[TooLarge] = []

    def consider(order: Callable[[Steps, list[Node]], Node | None]) -> None:
        try:
            candidates.extend(filter(None, [order(steps, nodes)]))
        except TooLarge as refusal:
            refusals.append(refusal)

    if any(node.joined for node in nodes):
        consider(_chain)
    # Two factors with many states each make too many pairs, so then a tree is not tried.
    if all(n.state_count < MANY_STATES for root in candidates for n in in_order(root, given)):
        consider(_tree)
    if not candidates:
        raise refusals[0]
    work = candidates[-1].spent - sum([node.spent for node in given])
    if work > costs.WORTH_PLANNING * len(nodes):
        consider(_swept)
        consider(partial(_swept, halved=True))
        if len(given) < len(nodes):
            consider(_with_square)
        if len(nodes) <= 2 * FEW and all(node.terms <= SPARSE for node in nodes):
            consider(_chain)
    if len(candidates) == 1:
        return candidates[0]
    # `spent` counts a shared step once for each use, so here the new steps are added up.
    return min(candidates, key=lambda root: sum([node.work for node in in_order(root, given)]))


def _swept(steps: Steps, nodes: list[Node], halved: bool = False) -> Node | None:
    """The sparse factors in packed rows, times the others; or all in two halves."""
    sparse = [node for node in nodes if node.terms <= SPARSE or node.state_count >= MANY_STATES]
    dense = [node for node in nodes if node.terms > SPARSE and node.state_count < MANY_STATES]
    if len(sparse) < 2:
        return None
    if halved:
        return sweeps.in_halves(steps, sparse, [_tree(steps, dense)] if dense else [])
    swept = sweeps.level(steps, sparse)
    return None if swept is None else _tree(steps, [swept, *dense])


def _chain(steps: Steps, nodes: list[Node]) -> Node:
    """One factor at a time, from the one with the most states."""
    ordered = sorted(nodes, key=lambda node: [variable.order for variable in node.variables])
    first = max(ordered, key=lambda node: node.state_count)
    ordered.remove(first)
    return reduce(steps.times, ordered, first)


def _with_square(steps: Steps, nodes: list[Node]) -> Node:
    """The product with equal factors used twice: as its two halves, or as a square for one."""
    repeats = Counter(nodes)
    shared = [node for turn in range(FEW) for node, n in repeats.items() if n // 2 > turn]
    if 2 * len(shared) < len(nodes):
        shared = shared[: max(len(nodes) // 4, 1)]
    half = _tree(steps, shared)
    rest = list((repeats - Counter(shared * 2)).elements())
    square = steps.times(half, half)
    return steps.times(square, _tree(steps, rest)) if rest else square


def _tree(steps: Steps, nodes: list[Node]) -> Node:
    """Nodes in the same variables first, smallest first; then those that overlap most."""
    if len(nodes) > FEW:
        alike: dict[tuple[Variable, ...], list[Node]] = {}
        for node in nodes:
            alike.setdefault(node.variables, []).append(node)
        if len(alike) == 1:
            return _balanced(steps, nodes)
        nodes = [_balanced(steps, each) for each in alike.values()]
    nodes = sorted(nodes, key=lambda node: [variable.order for variable in node.variables])
    while len(nodes) > 2 * FEW:
        pairs = zip(nodes[::2], nodes[1::2], strict=False)
        nodes = [*[steps.times(a, b) for a, b in pairs], *nodes[len(nodes) // 2 * 2 :]]
    while len(nodes) > 2:
        pairs_of_places = combinations(range(len(nodes)), 2)
        i, j = min(pairs_of_places, key=lambda p: _joint_size(nodes[p[0]], nodes[p[1]]))
        nodes.append(steps.times(nodes.pop(j), nodes.pop(i)))
    return nodes[0] if len(nodes) == 1 else steps.times(*nodes)


def _balanced(steps: Steps, nodes: list[Node]) -> Node:
    heap = [(node.terms * node.bits, name, node) for name, node in enumerate(nodes)]
    heapify(heap)
    names = count(len(heap))
    while len(heap) > 1:
        node = steps.times(heappop(heap)[2], heappop(heap)[2])
        heappush(heap, (node.terms * node.bits, next(names), node))
    return heap[0][2]


def _joint_size(a: Node, b: Node) -> float:
    """A quick guess at the size of a product, for choosing which to make next."""
    extents = {variable: 1.0 for variable in (*a.variables, *b.variables) if not variable.join}
    for variable, (low, high) in (*a.spans.items(), *b.spans.items()):
        if not variable.join:
            extents[variable] += size(high - low)
    box = a.state_count * b.state_count
    for variable, extent in extents.items():
        box *= min(extent, values_of(variable))
    return min(box, a.terms * b.terms) * (a.bits + b.bits + 64) * (0.9 if a is b else 1)
