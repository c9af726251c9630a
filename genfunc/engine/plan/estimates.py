"""Upper bounds on the size of each step's polynomial, found without computing it.

The number of terms is at most the box that the axes span. It is less where some variables are
linear functions of others, where the joined variables have few states together, or where the cards
make few partial decks. The bits of a coefficient are bounded by the number of partial decks.

Every new node goes through `Estimator.finish`. Its bounds decide the choice of algorithm and the
refusal of work past the limits. It also shortens the node's axes, by exact bounds on its copies.
"""

from collections.abc import Iterable
from itertools import product, repeat
from math import inf, prod
from operator import le

from genfunc.engine.plan import nodes
from genfunc.engine.plan.variables import Variable
from genfunc.kernels.costs import HUGE, Operand, clamp, multiset_bits
from genfunc.kernels.kronecker import Implied
from genfunc.kernels.layouts import echelon, implied_by
from genfunc.kernels.poly import Exponents, widener

LISTING_AT_ONCE, LISTING_IN_ALL = 200_000, 2_500_000
"""Microseconds for listing joined states, in a step and in a plan. Past these they are counted."""
HOPELESS_VARIABLES, HOPELESS_TERMS = 24, 1e13
"""No machine could run a step past both, and planning slows with the variables: it gives up."""
FEW_TERMS = 100
"""A step with no more terms is not worth a closer estimate."""


def values_of(variable: Variable) -> float:
    """How many exponents a variable can ever have."""
    if variable.tally.join is not None:
        return clamp(min(variable.high + 1, 2 ** min(len(variable.tally.atoms), 400)))
    plain = variable.gains - variable.losses + 1
    return clamp(sum(variable.cycle) if variable.cycle else plain)


def operand(node: nodes.PlanNode, variables: tuple[Variable, ...]) -> Operand:
    """A node as the cost of a product sees it."""
    return Operand(node.terms, node.bits, node.extents(variables), node.state_count)


class Estimator:
    """Fills in the estimates of one plan's nodes."""

    def __init__(self, most_copies: float, scale_bits: float) -> None:
        self.most_copies_exactly = most_copies
        self.most_copies, self.scale_bits = clamp(most_copies), scale_bits
        self._listing_left = float(LISTING_IN_ALL)

    def finish(
        self,
        node: nodes.PlanNode,
        sizes: nodes.SizeBounds,
        terms: float,
        extents: tuple[float, ...] | None = None,
    ) -> tuple[Implied, ...]:
        """Set the `sizes`, `bits` and `terms` of a node whose rates, vectors and states are set.

        Returns the variables whose exponents follow from the others'. Where there is a choice, they
        are the longest by `extents`, since an implied variable takes no room when packed.
        """
        copies = min(sizes.copies, self.most_copies, copies_within(node, node.rates))
        node.sizes = nodes.SizeBounds(copies, *sizes[1:])
        node.bits = self.bits(node.sizes)
        _narrow_by_copies(node)
        own = node.extents(node.variables)
        if node.states is not None:
            node.state_count = float(max(len(node.states), 1))
        elif node.joined:
            node.state_count = clamp(min(terms, prod(map(values_of, node.joined))))
        implied: tuple[Implied, ...] = ()
        if terms > FEW_TERMS or len(node.vectors) > 8:
            implied = _reduce_vectors(node, extents or own)
            terms = min(terms, node.sizes.most_terms())
        skipped = {relation.place for relation in implied}
        box = [own[i] for i, v in enumerate(node.variables) if not v.join and i not in skipped]
        node.terms = max(min(terms, node.state_count * prod(box), HUGE), 1.0)
        node.state_count = min(node.state_count, node.terms)
        if len(node.variables) > HOPELESS_VARIABLES and node.terms > HOPELESS_TERMS:
            raise nodes.PlanTooLarge(node)
        return implied

    def bits(self, sizes: nodes.SizeBounds) -> float:
        """The bits of the largest coefficient."""
        return min(sizes.bits, multiset_bits(sizes.slots, sizes.copies)) + self.scale_bits + 1

    def product_states(
        self, node: nodes.PlanNode, a: nodes.PlanNode, b: nodes.PlanNode
    ) -> frozenset[Exponents] | None:
        """The states of a product's joined variables, or None if they are not worth listing."""
        left, right = _states_among(a, node), _states_among(b, node)
        if not node.joined or left is None or right is None:
            return None
        if not self._afford(len(left) * len(right) * (0.3 + 0.2 * len(node.joined))):
            return None
        columns = list(zip(node.joined, zip(*max(left, right, key=len), strict=True), strict=False))
        states: set[Exponents] = set()
        for state in min(right, left, key=len):
            moved = [
                map(v.join or max, column, repeat(x)) if x else column
                for (v, column), x in zip(columns, state, strict=True)
            ]
            states.update(zip(*moved, strict=True))
        highs = [node.spans[variable][1] for variable in node.joined]
        return frozenset([state for state in states if all(map(le, state, highs))])

    def elimination_states(self, step: nodes.Elimination) -> frozenset[Exponents] | None:
        """The states after an elimination: a receiver may rise, and illegal states are dropped."""
        source = step.source
        before = source.states if source.joined else frozenset([()])
        if not step.joined or before is None:
            return None
        candidates = len(before) * prod(map(values_of, step.receivers.intersection(step.joined)))
        if candidates > 2 * source.terms:  # The terms bound the states better than a list would.
            return None
        pruner = nodes.Pruner(step)
        each = 1 + 3 * len(pruner.watched) if pruner.useful else 1
        if not self._afford(candidates * each):
            return None
        states: set[Exponents] = set()
        for state in before:
            known = dict(zip(source.joined, state, strict=True))
            choices = [
                range(known.get(v, 0), int(values_of(v))) if v in step.receivers else [known[v]]
                for v in step.joined
            ]
            states.update(product(*choices))
        return frozenset(
            state
            for state in states
            if not pruner.useful or pruner.viable(dict(zip(step.joined, state, strict=True)))
        )

    def _afford(self, work: float) -> bool:
        if work > min(LISTING_AT_ONCE, self._listing_left):
            return False
        self._listing_left -= work
        return True


def copies_within(node: nodes.PlanNode, variables: Iterable[Variable]) -> float:
    """The most copies that these variables' highest exponents leave room for."""
    fitting = [node.spans[v][1] // node.rates[v] for v in variables if v in node.rates]
    return clamp(min(fitting)) if fitting else HUGE


def _narrow_by_copies(node: nodes.PlanNode) -> None:
    """A group of 4 to 12 cards adds 4 to 12 to the size, whatever its cards' caps add up to."""
    for variable, peak in node.peaks.items():
        node.fewest = max(node.fewest, -(-node.spans[variable][0] // peak))
    copies = int(node.sizes.copies) if node.sizes.copies < 2**53 else None
    for variable, peak in node.peaks.items():
        low = node.rates.get(variable, 0) * node.fewest
        node.narrow(variable, low, inf if copies is None else peak * copies)


def _states_among(node: nodes.PlanNode, wider: nodes.PlanNode) -> list[Exponents] | None:
    if not node.joined:
        return [(0,) * len(wider.joined)]
    if node.states is None:
        return None
    spread = widener([wider.joined.index(variable) for variable in node.joined], len(wider.joined))
    return [spread((*state, 0)) for state in node.states]


def _reduce_vectors(node: nodes.PlanNode, extents: tuple[float, ...]) -> tuple[Implied, ...]:
    """Reduce the node's vectors to a basis, and return the linear relations that it shows."""
    variables = node.variables
    plain = [place for place, axis in enumerate(node.axes) if axis.plain]
    if len(plain) < 2:
        node.vectors = [{variables[place]: 1} for place in plain]
        return ()
    plain.sort(key=lambda place: (extents[place] == 1, extents[place]))
    basis = echelon([[vector.get(v, 0) for v in variables] for vector in node.vectors], plain)
    node.vectors = [{variables[i]: row[i] for i in plain if row[i]} for _, row in basis]
    return implied_by(basis, [place for place in plain if extents[place] > 1])
