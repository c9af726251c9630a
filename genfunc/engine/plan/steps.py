"""Builds the steps that combine polynomials: products, powers and eliminations.

`NodeBuilder.times(a, b)` plans a product with the cheapest layout that the kernels offer, and then
eliminates each variable whose inputs are now all in. For example, once the last lands are
multiplied in, `lands >= 20` is tested and its variable is summed out. Where only such a sum is
needed, a dot product can replace both steps. `orders` and `planner` decide which nodes to combine.
"""

from heapq import heapify, heappop, heappush
from math import inf, prod

from genfunc.engine.plan.estimates import Estimator, operand
from genfunc.engine.plan.nodes import (
    DotProduct,
    Elimination,
    PlanNode,
    PlanTooLarge,
    ProductNode,
    Pruner,
)
from genfunc.engine.plan.variables import NO_SHARE, Share, Variable
from genfunc.engine.tally.network import IDENTITY
from genfunc.kernels import costs
from genfunc.kernels.kronecker import Implied
from genfunc.kernels.layouts import cheapest
from genfunc.kernels.poly import Axis, Window
from genfunc.problem import intervals

FEW_SUMS = 10
"""The most sums that one exponent may stand for in a product that is kept for unranking."""


class NodeBuilder:
    """Makes one plan's steps. With `keep`, no product is skipped, so that unranking can read it."""

    def __init__(self, estimator: Estimator, keep: bool, most_work: float) -> None:
        self.estimator, self.keep, self.most_work = estimator, keep, most_work
        self._known: dict[tuple[PlanNode, PlanNode], PlanNode] = {}

    def one(self, empty: list[Variable]) -> PlanNode:
        """The polynomial 1, with these variables, which no card adds to, eliminated at 0."""
        node = PlanNode(dict.fromkeys(empty, NO_SHARE))
        self.estimator.finish(node, node.sizes, 1)
        return self.eliminate(node)

    def times(self, a: PlanNode, b: PlanNode) -> PlanNode:
        """The product, with every variable that it finishes eliminated.

        Raises PlanTooLarge if this product alone is more than the most work.
        """
        if (b, a) in self._known:
            return self._known[b, a]
        if (a, b) not in self._known:
            node = self.eliminate(self.product(a, b))
            worth = not self.keep and a.terms * b.terms > costs.TINY_PRODUCT
            if worth and isinstance(node, Elimination):
                _use_dot_if_cheaper(node)
            made = node.source if isinstance(node, Elimination) and not node.dot else node
            if made.work > self.most_work:
                raise PlanTooLarge(made)
            self._known[a, b] = node
        return self._known[a, b]

    def power(self, base: PlanNode, exponent: int, of_twins: bool = False) -> PlanNode:
        """A power by repeated squaring. `of_twins` says that the base is a group, not one card."""
        node, held = base, 1
        for bit in bin(exponent)[3:]:
            factors = [(node, held), (base, 1)] if bit == "1" else [(node, held)]
            for other, more in factors:
                step = self.product(node, other)
                step.twins, step.kinds = (held, 0) if of_twins else (0, held)
                step.direction = None if of_twins else base.direction
                node, held = self.eliminate(step), held + more
        return node

    def product(self, a: PlanNode, b: PlanNode) -> ProductNode:
        """The product, with its algorithm and cost, and nothing eliminated."""
        node, implied = self.sized_product(a, b)
        skipped = {relation.place for relation in implied}
        free = [i for i, axis in enumerate(node.axes) if not axis.join and i not in skipped]
        left, result = operand(a, node.variables), operand(node, node.variables)
        right = left if a is b else operand(b, node.variables)
        node.layout, (node.work, node.scratch) = cheapest(left, right, result, free, implied)
        if len(node.layout.packed) == len(node.axes):
            node.cells = prod(result.extents)
        if self.estimator.scale_bits:
            node.work += node.terms * 3 * costs.product_work(node.bits, node.bits)
            node.scratch += costs.stored(node.terms, 2 * node.bits, len(node.axes))
        node.spent = node.work + a.spent + (0 if a is b else b.spent)
        return node

    def sized_product(self, a: PlanNode, b: PlanNode) -> tuple[ProductNode, tuple[Implied, ...]]:
        """The product with its size estimated but no algorithm, and its implied variables."""
        inside = dict(a.inside)
        for variable, share in b.inside.items():
            inside[variable] = inside[variable].plus(*share) if variable in inside else share
        node = ProductNode(inside)
        node.children = (a, b)
        if self.keep:
            _leave_unsettled(node, a, b)
        if a.sizes.copies and b.sizes.copies:
            node.rates = {v: min(rate, b.rates[v]) for v, rate in a.rates.items() if v in b.rates}
        else:
            node.rates = a.rates if a.sizes.copies else b.rates
        node.fewest = a.fewest + b.fewest
        for v in node.variables:
            (low_a, high_a), (low_b, high_b) = a.spans.get(v, (0, 0)), b.spans.get(v, (0, 0))
            node.narrow(v, low_a + low_b, high_a + high_b)
            if (v in a.peaks or v not in a.spans) and (v in b.peaks or v not in b.spans):
                node.peaks[v] = max(a.peaks.get(v, 1), b.peaks.get(v, 1))
        node.vectors = a.vectors + [vector for vector in b.vectors if vector not in a.vectors]
        node.states = self.estimator.product_states(node, a, b)
        sizes = a.sizes.plus(b.sizes)
        if a is b and not isinstance(a, Elimination):
            sizes = sizes._replace(freedom=a.sizes.freedom)
        ends = zip(a.extents(node.variables), b.extents(node.variables), strict=True)
        extents = tuple([x + y - 1 for x, y in ends])
        return node, self.estimator.finish(node, sizes, a.terms * b.terms, extents)

    def eliminate(self, source: PlanNode) -> PlanNode:
        """The node with its finished variables eliminated, and its illegal states dropped."""
        eliminated, inside = _finished(source)
        if not (eliminated or source.unsettled or (source.joined and Pruner(source).useful)):
            return source
        node = Elimination(inside, source, eliminated)
        node.rates = {v: rate for v, rate in source.rates.items() if v in inside}
        receivers = node.receivers
        unchanged = inside.keys() - receivers
        node.peaks = {v: peak for v, peak in source.peaks.items() if v in unchanged}
        node.fewest = source.fewest
        for variable in unchanged:
            node.narrow(variable, *source.spans[variable])
        node.vectors = _eliminated_vectors(source.vectors, eliminated) if inside else []
        node.states = self.estimator.elimination_states(node)
        self.estimator.finish(node, source.sizes, source.terms)
        each = 2 * costs.TERM if receivers else costs.SLOT if source.cells else costs.TERM
        node.work = 2 * costs.STEP + source.terms * each
        node.scratch = costs.stored(source.terms, 0, len(source.axes)) if receivers else 0.0
        node.spent = source.spent + node.work
        return node


def _leave_unsettled(node: ProductNode, a: PlanNode, b: PlanNode) -> None:
    """Let a variable that saturates late run on past that point, until the next step settles it.

    Otherwise its last exponent could split into nearly every pair of the factors' terms.
    """
    axes = list(node.axes)
    for place, (variable, axis) in enumerate(zip(node.variables, node.axes, strict=True)):
        if axis.cycle is None or axis.join or axis.high < axis.cycle[0]:
            continue
        start, period = axis.cycle
        high = sum([factor.spans.get(variable, (0, 0))[1] for factor in (a, b)])
        if high - start > FEW_SUMS * period:
            axes[place] = Axis(axis.low, high, (high + 1, 1))
            node.spans[variable], node.unsettled = (axis.low, high), True
    node.axes = tuple(axes)


def _finished(node: PlanNode) -> tuple[list[Variable], dict[Variable, Share]]:
    """The variables whose inputs are all in, children first, and those that stay open."""
    inside = node.inside
    ready = [(v.tally.index, v) for v, share in inside.items() if share.inputs == v.whole.inputs]
    if not ready:
        return [], inside
    eliminated, inside = [], dict(inside)
    heapify(ready)
    while ready:
        variable = heappop(ready)[1]
        eliminated.append(variable)
        del inside[variable]
        for parent, _, _, low, high in variable.parents:
            inside[parent] = inside.get(parent, NO_SHARE).plus(1, low, high)
            if inside[parent].inputs == parent.whole.inputs:
                heappush(ready, (parent.tally.index, parent))
    return eliminated, inside


def _eliminated_vectors(
    vectors: list[dict[Variable, int]], eliminated: list[Variable]
) -> list[dict[Variable, int]]:
    vectors = [dict(vector) for vector in vectors]
    for variable in eliminated:
        for parent, function, weight, _, _ in variable.parents:
            if parent.cycle:
                continue
            if function != IDENTITY or variable.cycle:
                vectors.append({parent: 1})
                continue
            for vector in vectors:
                vector[parent] = vector.get(parent, 0) + weight * vector.get(variable, 0)
        for vector in vectors:
            vector.pop(variable, None)
    return [vector for vector in vectors if vector]


def _interval(variable: Variable, axis: Axis) -> Window | None:
    """The sums that a finished variable accepts, if they are an interval and it has no parent."""
    accepted = intervals.clipped(variable.allowed, axis.low, axis.high)
    if variable.parents or len(accepted) != 1:
        return None
    low, high = map(int, accepted[0])
    # Two saturated exponents add up to at most twice the point of saturation.
    return low, (2 * high if axis.cycle and high == axis.cycle[0] else high)


def _use_dot_if_cheaper(step: Elimination) -> None:
    """Make the elimination of a product a dot product of its factors, if that costs less."""
    source = step.source
    windows = {
        place: window
        for place, (variable, axis) in enumerate(zip(source.variables, source.axes, strict=True))
        if variable in step.eliminated
        and variable not in step.receivers
        and (window := _interval(variable, axis))
    }
    if not windows:
        return
    a, b = (operand(child, source.variables) for child in source.children)
    each = costs.product_work(a.bits, b.bits)
    rank, bits = len(source.axes), source.bits
    line: int | None = None
    work = scratch = inf
    if len(windows) == rank:
        cells = prod(map(max, a.extents, b.extents))
        work = cells * (each + rank * 3 * costs.SLOT) + (a.terms + b.terms) * costs.PAIR
        # Each window makes new integers for its prefix sums, and again if it has a lower end.
        sums = sum([2 if low > 0 else 1 for low, high in windows.values() if low < high])
        scratch = cells * (40 + min(sums, 3) * (80 + b.bits / 8))
    along = max(windows, key=lambda p: (windows[p][0] < windows[p][1], b.extents[p]))
    lines_a, lines_b = (
        min(x.terms, x.states * prod([n for i, n in enumerate(x.extents) if i != along]))
        for x in (a, b)
    )
    exact = [b.extents[p] for p, (low, high) in windows.items() if low == high and p != along]
    partners = max(lines_b / prod(exact), 1.0)
    by_lines = partners * (lines_a * 3 + a.terms * (0.5 + each)) + (a.terms + b.terms) * 2
    if by_lines < work:
        line, work = along, by_lines
        scratch = costs.stored(a.terms + 2 * b.terms, b.bits, rank)
        pairs = min(lines_a * partners, prod(source.extents(source.variables)))
        scratch += costs.stored(pairs, 0, rank)
    work += 2 * costs.STEP
    if work < source.work + step.work:
        step.children, step.dot = source.children, DotProduct(windows, line)
        step.work, step.scratch = work, scratch + bits
        step.spent = source.spent - source.work + work
