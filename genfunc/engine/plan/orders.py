"""Chooses how to multiply a given set of factors, by planning several orders and comparing costs.

`planner` calls `combined` with the factors that hold one variable. The candidates are a tree of
pairwise products, a chain of one factor at a time, a square where factors repeat, and
shift-and-add. The last suits many sparse factors, such as one for each price under a budget. It
packs the product so far into big integers, or rows, along the longest variable, called the line, so
that multiplying by one term is a shift and an addition. Dear orders are tried only for products
that are worth it.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from heapq import heapify, heappop, heappush
from itertools import combinations, count
from math import inf, prod

from genfunc.engine.plan.estimates import HOPELESS_VARIABLES, Estimator, copies_within, values_of
from genfunc.engine.plan.nodes import PlanNode, PlanTooLarge, ShiftAddNode, in_order
from genfunc.engine.plan.steps import NodeBuilder
from genfunc.engine.plan.variables import NO_SHARE, Variable
from genfunc.kernels import costs
from genfunc.kernels.costs import clamp
from genfunc.kernels.poly import Axis

FEW = 8
"""Factors so few that every pair is compared, and equal groups so few that they go one by one."""
MANY_STATES = 100
"""A factor with so many joined states goes first, and only small ones are multiplied into it."""
SPARSE = 700
"""The most terms in a factor that is multiplied by shift-and-add."""


def combined(steps: NodeBuilder, nodes: list[PlanNode]) -> PlanNode:
    """The product of some nodes, in the cheapest of the orders that are worth trying."""
    if len(nodes) < 3:
        return _tree(steps, nodes)
    given = set(nodes)
    candidates: list[PlanNode] = []
    refusals: list[PlanTooLarge] = []

    def consider(order: Callable[[NodeBuilder, list[PlanNode]], PlanNode | None]) -> None:
        try:
            if root := order(steps, nodes):
                candidates.append(root)
        except PlanTooLarge as refusal:
            refusals.append(refusal)

    if any(node.joined for node in nodes):
        consider(_chain)
    # Two factors with many states each make too many pairs, so then a tree is not tried.
    if all(n.state_count < MANY_STATES for root in candidates for n in in_order(root, given)):
        consider(_tree)
    if not candidates and len(refusals[0].node.variables) > HOPELESS_VARIABLES:
        raise refusals[0]
    work = candidates[-1].spent - sum([node.spent for node in given]) if candidates else inf
    if work > costs.WORTH_PLANNING * len(nodes):
        consider(_in_rows)
        consider(partial(_in_rows, halved=True))
        if len(given) < len(nodes):
            consider(_with_square)
        if len(nodes) <= 2 * FEW and all(node.terms <= SPARSE for node in nodes):
            consider(_chain)
    if not candidates:
        raise min(refusals, key=lambda refusal: refusal.node.spent)
    if len(candidates) == 1:
        return candidates[0]
    # `spent` counts a shared step once for each use, so here the new steps are added up.
    return min(candidates, key=lambda root: sum([node.work for node in in_order(root, given)]))


def _in_rows(steps: NodeBuilder, nodes: list[PlanNode], halved: bool = False) -> PlanNode | None:
    """The product with its sparse factors multiplied by shift-and-add; None if that cannot be."""
    sparse = [node for node in nodes if node.terms <= SPARSE or node.state_count >= MANY_STATES]
    dense = [node for node in nodes if node.terms > SPARSE and node.state_count < MANY_STATES]
    if len(sparse) < 2:
        return None
    if halved:
        return _in_halves(steps, sparse, [_tree(steps, dense)] if dense else [])
    product = _in_one_pass(steps, sparse)
    return None if product is None else _tree(steps, [product, *dense])


def _chain(steps: NodeBuilder, nodes: list[PlanNode]) -> PlanNode:
    """One factor at a time, from the one with the most states."""
    ordered = sorted(nodes, key=lambda node: [variable.order for variable in node.variables])
    first = max(ordered, key=lambda node: node.state_count)
    ordered.remove(first)
    return reduce(steps.times, ordered, first)


def _with_square(steps: NodeBuilder, nodes: list[PlanNode]) -> PlanNode:
    """The product with equal factors used twice: as its two halves, or as a square for one."""
    repeats = Counter(nodes)
    shared = [node for turn in range(FEW) for node, n in repeats.items() if n // 2 > turn]
    if 2 * len(shared) < len(nodes):
        shared = shared[: max(len(nodes) // 4, 1)]
    half = _tree(steps, shared)
    rest = list((repeats - Counter(shared * 2)).elements())
    square = steps.times(half, half)
    return steps.times(square, _tree(steps, rest)) if rest else square


def _tree(steps: NodeBuilder, nodes: list[PlanNode]) -> PlanNode:
    """Nodes in the same variables first, smallest first; then those that overlap most."""
    if len(nodes) > FEW:
        alike: dict[tuple[Variable, ...], list[PlanNode]] = {}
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


def _balanced(steps: NodeBuilder, nodes: list[PlanNode]) -> PlanNode:
    heap = [(node.terms * node.bits, name, node) for name, node in enumerate(nodes)]
    heapify(heap)
    names = count(len(heap))
    while len(heap) > 1:
        node = steps.times(heappop(heap)[2], heappop(heap)[2])
        heappush(heap, (node.terms * node.bits, next(names), node))
    return heap[0][2]


def _joint_size(a: PlanNode, b: PlanNode) -> float:
    """A quick guess at the size of a product, for choosing which to make next."""
    extents = {variable: 1.0 for variable in (*a.variables, *b.variables) if not variable.join}
    for variable, (low, high) in (*a.spans.items(), *b.spans.items()):
        if not variable.join:
            extents[variable] += clamp(high - low)
    box = a.state_count * b.state_count
    for variable, extent in extents.items():
        box *= min(extent, values_of(variable))
    return min(box, a.terms * b.terms) * (a.bits + b.bits + 64) * (0.9 if a is b else 1)


def _in_one_pass(steps: NodeBuilder, factors: list[PlanNode]) -> PlanNode | None:
    """Shift-and-add with the dear cards first: few of them fit, so the early rows stay small."""
    line = _line(steps, factors)
    if line is None or (steps.keep and not all(map(_is_divisible, factors))):
        return None
    order = sorted(factors, key=lambda f: (f.state_count < MANY_STATES, -f.rates.get(line, 0)))
    return _shift_and_add(steps, order, line)


def _in_halves(
    steps: NodeBuilder, factors: list[PlanNode], start: list[PlanNode]
) -> PlanNode | None:
    """Multiply the cheap cards and the dear ones apart, each in the layout that keeps rows short.

    A card is cheap if a whole deck of it is about within the budget. The row for n cheap cards
    needs only n × their highest price in slots, so those rows are slanted: they grow with n. The
    dear cards, after the factors in `start`, use rows that span the budget. One product, often a
    dot product, then joins the halves. None if there is no budget, or no useful split.
    """
    line = _line(steps, factors)
    if line is None or steps.keep or not line.tally.rising:
        return None
    counts = Counter([v for factor in factors for v in factor.rates if v is not line])
    if not counts:
        return None
    count = min(counts, key=lambda variable: (-counts[variable], variable.gains))
    cheap: list[PlanNode] = []
    dear: list[PlanNode] = []
    for factor in factors:
        # A peak says that the line rises only with copies, and so only with the count.
        peak = factor.peaks.get(line) if line in factor.spans else 0
        limit = clamp(line.gains * factor.rates.get(count, 0)) * costs.CHEAP
        (cheap if peak is not None and peak * count.gains < limit else dear).append(factor)
    if not any(line in factor.spans for factor in cheap):
        return None
    cheap.sort(key=lambda factor: factor.peaks.get(line, 0))
    dear.sort(key=lambda factor: -factor.rates.get(line, 0))
    low, rest = _shift_and_add(steps, cheap, line, count), [*start, *dear]
    if len(rest) > 1 and not any(line in factor.spans for factor in rest):
        return None
    if len(rest) > 1:
        rest = [_shift_and_add(steps, rest, line)]
    return steps.times(low, *rest) if rest else low


def _line(steps: NodeBuilder, factors: list[PlanNode]) -> Variable | None:
    """The variable to pack: the longest plain one."""
    plain = {v for factor in factors for v in factor.variables if not v.cycle and not v.join}
    if not plain or steps.estimator.scale_bits:
        return None
    return max(plain, key=lambda variable: (variable.gains - variable.losses, variable.order))


def _is_divisible(factor: PlanNode) -> bool:
    """Whether usage can divide the factor out of a product: its terms lie in one rising line."""
    if factor.direction is None or not all(axis.plain for axis in factor.axes):
        return False
    return min(factor.direction.values(), default=0) > 0


def _shift_and_add(
    steps: NodeBuilder, factors: list[PlanNode], line: Variable, slant: Variable | None = None
) -> PlanNode:
    start = PlanNode({})
    start.inside = {v: NO_SHARE for factor in factors for v in factor.variables}
    chain = [steps.sized_product(start, factors[0])[0]]
    for factor in factors[1:]:
        chain.append(steps.sized_product(chain[-1], factor)[0])
    last = chain[-1]
    node = ShiftAddNode(last.inside)
    node.children, node.chain, node.line = tuple(factors), chain, node.variables.index(line)
    node.slant = None if slant is None else node.variables.index(slant)
    node.axes, node.spans = last.axes, dict(last.spans)
    node.rates, node.peaks = last.rates, last.peaks
    node.vectors, node.states, node.fewest = last.vectors, last.states, last.fewest
    steps.estimator.finish(node, last.sizes, last.terms)
    for step in chain if steps.keep else ():  # Usage divides the rows, so it needs them whole.
        step.axes = tuple([Axis(0, axis.high) for axis in node.axes])
        step.spans = {variable: (0, high) for variable, (_, high) in node.spans.items()}
    held = _price(node, steps.estimator)
    node.scratch += sum(held) if steps.keep else 2 * max(held)
    node.spent = node.work + sum([factor.spent for factor in set(factors)])
    return steps.eliminate(node)


def _price(node: ShiftAddNode, estimator: Estimator) -> list[float]:
    """Set the work of a shift-and-add step, and return the bytes of its rows after each factor."""
    line = node.variables[node.line]
    keyed = tuple([variable for variable in node.variables if variable is not line])
    counted = tuple([variable for variable in keyed if not variable.join])
    copies = clamp(sum([factor.sizes.copies for factor in node.children]))
    along, across = copies_within(node.chain[-1], [line]), copies_within(node.chain[-1], keyed)
    # The product along the line is the longer one to work out, so it must give much shorter slots.
    node.bound_by_line = node.slant is None and 2 * along <= min(across, copies)
    span = clamp(node.axes[node.line].high - node.inside[line].low + 1)
    rows, held = 1.0, []
    for step, factor in zip(node.chain, node.children, strict=True):
        most = along if node.bound_by_line else copies_within(step, keyed)
        words = estimator.bits(step.sizes._replace(copies=min(copies, most))) / 64
        if node.slant is None:
            # Rows get shorter with their copies, down to nothing if those fill the line.
            fill = min(step.sizes.copies * clamp(factor.rates.get(line, 0)) / span, 1)
            slots, mean, passes = span, span * (1 - 2 * fill / 3), 4 + factor.bits / 128
        else:
            slots = clamp(step.axes[node.slant].high * step.peaks.get(line, 0) + 1)
            mean, passes = slots / 3, 1.5 + factor.bits / 128
        # About half of the pairs fall outside the axes.
        each = 3 * costs.PAIR + mean * words * passes * costs.WORD / 2
        node.work += rows * factor.terms * each + 8 * costs.STEP
        if step.joined:
            node.work += rows * factor.state_count * costs.STATE_PAIR
        node.work += (rows + factor.terms) * 4 * costs.TERM
        fitting = step.sizes.most_terms()
        rows = min(step.state_count * prod(step.extents(counted)), rows * factor.terms, fitting)
        held.append((rows + 2) * (slots * words * 8 * costs.WIDENING + 400))
    node.cells = rows * span if node.line == len(keyed) == 1 and not node.joined else 0
    node.work += 4 * rows * span * costs.SLOT + (0 if node.cells else node.terms * costs.TERM)
    node.scratch = max(slots, span) * 200
    return held
