"""Steps that combine polynomials, each made with its algorithm chosen and its cost estimated."""

from heapq import heapify, heappop, heappush
from math import inf, prod

from genfunc.engine.estimates import Estimator, operand
from genfunc.engine.feeds import IDENTITY
from genfunc.engine.folding import Pruner
from genfunc.engine.nodes import Dot, Fold, Node, Product
from genfunc.engine.variables import Share, Variable
from genfunc.kernels import costs
from genfunc.kernels.dot import Window
from genfunc.kernels.kronecker import Implied
from genfunc.kernels.layouts import cheapest
from genfunc.kernels.poly import Axis
from genfunc.problem import intervals

FEW_SUMS = 10
"""The most sums that one exponent may stand for in a product that is walked backwards."""


class Steps:
    """Makes the steps of one plan. With `keep`, every product is made, to be walked backwards."""

    def __init__(self, estimator: Estimator, keep: bool) -> None:
        self.estimator, self.keep = estimator, keep
        self._known: dict[tuple[Node, Node], Node] = {}

    def one(self, unfed: list[Variable]) -> Node:
        """The polynomial 1, in which variables that no card feeds are folded."""
        node = Node(dict.fromkeys(unfed, Share(0, 0, 0)))
        self.estimator.finish(node, node.stock, 1)
        return self.folded(node)

    def times(self, a: Node, b: Node) -> Node:
        """The product, with all that it finishes folded."""
        if (b, a) in self._known:
            return self._known[b, a]
        if (a, b) not in self._known:
            folded = self.folded(self.product(a, b))
            worth = not self.keep and a.terms * b.terms > costs.TINY_PRODUCT
            dotted = _dot(folded) if worth and isinstance(folded, Fold) else None
            self._known[a, b] = dotted or folded
        return self._known[a, b]

    def power(self, base: Node, exponent: int, of_twins: bool = False) -> Node:
        """A power by squaring. Every step but the last is left unfolded or only pruned."""
        node, held = base, 1
        for bit in bin(exponent)[3:]:
            for other, more in [(node, held), (base, 1)][: 1 + int(bit)]:
                step = self.product(node, other)
                step.twins, step.kinds = (held, 0) if of_twins else (0, held)
                step.direction = None if of_twins else base.direction
                node, held = self.folded(step), held + more
        return node

    def product(self, a: Node, b: Node) -> Product:
        """The product, unfolded."""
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

    def sized_product(self, a: Node, b: Node) -> tuple[Product, tuple[Implied, ...]]:
        """The product with its size estimated but no algorithm, and its implied variables."""
        inside = dict(a.inside)
        for variable, (feeders, low, high) in b.inside.items():
            more, least, most = inside.get(variable, (0, 0, 0))
            inside[variable] = Share(feeders + more, low + least, high + most)
        node = Product(inside)
        node.children = (a, b)
        if self.keep:
            _leave_unsettled(node, a, b)
        if a.stock.copies and b.stock.copies:
            node.rates = {v: min(rate, b.rates[v]) for v, rate in a.rates.items() if v in b.rates}
        else:
            node.rates = a.rates if a.stock.copies else b.rates
        node.fewest = a.fewest + b.fewest
        for v in node.variables:
            (low_a, high_a), (low_b, high_b) = a.spans.get(v, (0, 0)), b.spans.get(v, (0, 0))
            node.narrow(v, low_a + low_b, high_a + high_b)
            if (v in a.peaks or v not in a.spans) and (v in b.peaks or v not in b.spans):
                node.peaks[v] = max(a.peaks.get(v, 1), b.peaks.get(v, 1))
        node.vectors = a.vectors + [vector for vector in b.vectors if vector not in a.vectors]
        node.states = self.estimator.product_states(node, a, b)
        stock = a.stock.plus(b.stock)
        if a is b and not isinstance(a, Fold):
            stock = stock._replace(freedom=a.stock.freedom)
        ends = zip(a.extents(node.variables), b.extents(node.variables), strict=True)
        extents = tuple([x + y - 1 for x, y in ends])
        return node, self.estimator.finish(node, stock, a.terms * b.terms, extents)

    def folded(self, source: Node) -> Node:
        """The node with its finished variables folded and its dead states dropped."""
        closing, inside = _finished(source)
        if not (closing or source.unsettled or (source.joined and Pruner(source).useful)):
            return source
        node = Fold(inside)
        node.source, node.closing, node.children = source, closing, (source,)
        node.rates = {v: rate for v, rate in source.rates.items() if v in inside}
        fed = {feed.parent for variable in closing for feed in variable.feeds}
        node.peaks = {v: peak for v, peak in source.peaks.items() if v in inside and v not in fed}
        node.fewest = source.fewest
        for variable in inside.keys() - fed:
            node.narrow(variable, *source.spans[variable])
        node.vectors = _folded_vectors(source.vectors, closing)
        node.states = self.estimator.fold_states(node)
        self.estimator.finish(node, source.stock, source.terms)
        each = 2 * costs.TERM if fed else costs.SLOT if source.cells else costs.TERM
        node.work = 2 * costs.STEP + source.terms * each
        node.scratch = costs.stored(source.terms, 0, len(source.axes)) if fed else 0.0
        node.spent = source.spent + node.work
        return node


def _leave_unsettled(node: Product, a: Node, b: Node) -> None:
    """Let a variable that saturates late run on past that point, for a fold to settle.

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


def _finished(node: Node) -> tuple[list[Variable], dict[Variable, Share]]:
    """The variables whose feeders are all in, in order, and those that are open after them."""
    inside = node.inside
    ready = [(v.tally.index, v) for v, share in inside.items() if share.feeders == v.whole.feeders]
    if not ready:
        return [], inside
    closing, inside = [], dict(inside)
    heapify(ready)
    while ready:
        variable = heappop(ready)[1]
        closing.append(variable)
        del inside[variable]
        for parent, _, _, low, high in variable.feeds:
            feeders, least, most = inside.get(parent, (0, 0, 0))
            inside[parent] = Share(feeders + 1, least + low, most + high)
            if feeders + 1 == parent.whole.feeders:
                heappush(ready, (parent.tally.index, parent))
    return closing, inside


def _folded_vectors(
    vectors: list[dict[Variable, int]], closing: list[Variable]
) -> list[dict[Variable, int]]:
    vectors = [dict(vector) for vector in vectors]
    for variable in closing:
        for parent, function, weight, _, _ in variable.feeds:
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
    """The sums that a finished variable accepts, if they are an interval and it feeds nothing."""
    accepted = intervals.clipped(variable.allowed, axis.low, axis.high)
    if variable.feeds or len(accepted) != 1:
        return None
    low, high = map(int, accepted[0])
    # Two saturated exponents add up to at most twice the point of saturation.
    return low, (2 * high if axis.cycle and high == axis.cycle[0] else high)


def _dot(fold: Fold) -> Dot | None:
    """The fold of a product as a dot product, if that is cheaper."""
    source = fold.source
    fed = {feed.parent for variable in fold.closing for feed in variable.feeds}
    windows = {
        place: window
        for place, (variable, axis) in enumerate(zip(source.variables, source.axes, strict=True))
        if variable in fold.closing
        and variable not in fed
        and (window := _interval(variable, axis))
    }
    if not windows:
        return None
    a, b = (operand(child, source.variables) for child in source.children)
    each = costs.product_work(a.bits, b.bits)
    rank, bits = len(source.axes), source.bits
    line: int | None = None
    work = scratch = inf
    if len(windows) == rank:
        cells = prod(map(max, a.extents, b.extents))
        work = cells * (each + rank * 3 * costs.SLOT) + (a.terms + b.terms) * costs.PAIR
        # Each window makes new integers for its prefix sums, and again if it has a lower end.
        sums = sum([(low < high) * (1 + (low > 0)) for low, high in windows.values()])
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
        scratch += costs.stored(
            min(lines_a * partners, prod(source.extents(source.variables))), 0, rank
        )
    work += 2 * costs.STEP
    if work >= source.work + fold.work:
        return None
    node = Dot(fold.inside)
    vars(node).update(vars(fold))
    node.children, node.windows, node.line = source.children, windows, line
    node.work, node.scratch = work, scratch + bits
    node.spent = source.spent - source.work + work
    return node
