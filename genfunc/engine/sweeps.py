"""Plans that multiply many sparse factors, such as the prices of a budget, into packed rows."""

from collections import Counter
from math import prod

from genfunc.engine.estimates import Estimator, copies_within
from genfunc.engine.nodes import Node, Sweep, size
from genfunc.engine.steps import Steps
from genfunc.engine.variables import Share, Variable
from genfunc.kernels import costs
from genfunc.kernels.poly import Axis

MANY_STATES = 100
"""A factor with so many joined states goes first, and only small ones are multiplied into it."""


def level(steps: Steps, factors: list[Node]) -> Node | None:
    """One sweep, dear cards first: few of them fit, so the early rows are few and short."""
    line = _line(steps, factors)
    if line is None or (steps.keep and not all(map(_is_divisible, factors))):
        return None
    order = sorted(factors, key=lambda f: (f.state_count < MANY_STATES, -f.rates.get(line, 0)))
    return _sweep(steps, order, line)


def in_halves(steps: Steps, factors: list[Node], start: list[Node]) -> Node | None:
    """The dear cards in level rows after `start`, times the cheap ones in slanted rows.

    A card is cheap if a whole deck of it is about within the line's limit.
    """
    line = _line(steps, factors)
    if line is None or steps.keep or not line.tally.rising:
        return None
    counts = Counter([v for factor in factors for v in factor.rates if v is not line])
    if not counts:
        return None
    count = min(counts, key=lambda variable: (-counts[variable], variable.gains))
    cheap: list[Node] = []
    dear: list[Node] = []
    for factor in factors:
        # A peak says that the line rises only with copies, and so only with the count.
        peak = factor.peaks.get(line) if line in factor.spans else 0
        limit = size(line.gains * factor.rates.get(count, 0)) * costs.CHEAP
        (cheap if peak is not None and peak * count.gains < limit else dear).append(factor)
    if not any(line in factor.spans for factor in cheap):
        return None
    cheap.sort(key=lambda factor: factor.peaks.get(line, 0))
    dear.sort(key=lambda factor: -factor.rates.get(line, 0))
    low, rest = _sweep(steps, cheap, line, count), [*start, *dear]
    if len(rest) > 1 and not any(line in factor.spans for factor in rest):
        return None
    if len(rest) > 1:
        rest = [_sweep(steps, rest, line)]
    return steps.times(low, *rest) if rest else low


def _line(steps: Steps, factors: list[Node]) -> Variable | None:
    """The variable to pack: the longest plain one."""
    plain = {v for factor in factors for v in factor.variables if not v.cycle and not v.join}
    if not plain or steps.estimator.scale_bits:
        return None
    return max(plain, key=lambda variable: (variable.gains - variable.losses, variable.order))


def _is_divisible(factor: Node) -> bool:
    """Whether usage can divide the factor out of a product: its terms rise along one line."""
    if factor.direction is None or not all(axis.plain for axis in factor.axes):
        return False
    return min(factor.direction.values(), default=0) > 0


def _sweep(
    steps: Steps, factors: list[Node], line: Variable, slant: Variable | None = None
) -> Node:
    start = Node({})
    start.inside = {v: Share(0, 0, 0) for factor in factors for v in factor.variables}
    chain = [steps.sized_product(start, factors[0])[0]]
    for factor in factors[1:]:
        chain.append(steps.sized_product(chain[-1], factor)[0])
    last = chain[-1]
    node = Sweep(last.inside)
    node.children, node.chain, node.line = tuple(factors), chain, node.variables.index(line)
    node.slant = None if slant is None else node.variables.index(slant)
    node.axes, node.spans = last.axes, dict(last.spans)
    node.rates, node.peaks = last.rates, last.peaks
    node.vectors, node.states, node.fewest = last.vectors, last.states, last.fewest
    steps.estimator.finish(node, last.stock, last.terms)
    for step in chain if steps.keep else ():  # Usage divides the rows, so it needs them whole.
        step.axes = tuple([Axis(0, axis.high) for axis in node.axes])
        step.spans = {variable: (0, high) for variable, (_, high) in node.spans.items()}
    held = _price(node, steps.estimator)
    node.scratch += sum(held) if steps.keep else 2 * max(held)
    node.spent = node.work + sum([factor.spent for factor in set(factors)])
    return steps.folded(node)


def _price(node: Sweep, estimator: Estimator) -> list[float]:
    """Set a sweep's work, and return the bytes of its rows after each step."""
    line = node.variables[node.line]
    keyed = tuple([variable for variable in node.variables if variable is not line])
    counted = tuple([variable for variable in keyed if not variable.join])
    copies = size(sum([factor.stock.copies for factor in node.children]))
    along, across = copies_within(node.chain[-1], [line]), copies_within(node.chain[-1], keyed)
    # The product along the line is the longer one to work out, so it must give much shorter slots.
    node.bound_by_line = node.slant is None and 2 * along <= min(across, copies)
    span = size(node.axes[node.line].high - node.inside[line].low + 1)
    rows, held = 1.0, []
    for step, factor in zip(node.chain, node.children, strict=True):
        most = along if node.bound_by_line else copies_within(step, keyed)
        words = estimator.bits(step.stock._replace(copies=min(copies, most))) / 64
        if node.slant is None:
            # Rows get shorter with their copies, down to nothing if those fill the line.
            fill = min(step.stock.copies * size(factor.rates.get(line, 0)) / span, 1)
            slots, mean, passes = span, span * (1 - 2 * fill / 3), 4 + factor.bits / 128
        else:
            slots = size(step.axes[node.slant].high * step.peaks.get(line, 0) + 1)
            mean, passes = slots / 3, 1.5 + factor.bits / 128
        # About half of the pairs fall outside the axes.
        each = 3 * costs.PAIR + mean * words * passes * costs.WORD / 2
        node.work += rows * factor.terms * each + 8 * costs.STEP
        node.work += rows * factor.state_count * costs.STATE_PAIR * bool(step.joined)
        node.work += (rows + factor.terms) * 4 * costs.TERM
        fitting = step.stock.most_terms()
        rows = min(step.state_count * prod(step.extents(counted)), rows * factor.terms, fitting)
        held.append((rows + 2) * (slots * words * 8 * costs.WIDENING + 400))
    node.cells = rows * span if node.line == len(keyed) == 1 and not node.joined else 0
    node.work += 4 * rows * span * costs.SLOT + (0 if node.cells else node.terms * costs.TERM)
    node.scratch = max(slots, span) * 200
    return held
