"""The steps of a plan, which form a graph from single cards up to the answer.

Each node stands for a polynomial: the product of some cards, with the variables that those cards
finish already eliminated. It holds no coefficients, only its variables, the range of exponents kept
for each (its axes), its algorithm, and estimates of its size and cost. `leaves`, `steps` and
`orders` make the nodes, and `run.evaluate` has one case for each kind.

A variable is plain if its exponents simply add, and joined if they combine in another way, as a
maximum does. The values that the joined variables have together are a state.
"""

from collections.abc import Iterable, Iterator
from math import inf
from operator import add
from typing import NamedTuple

from genfunc.engine.plan.cards import CardType
from genfunc.engine.plan.variables import NO_SHARE, Share, Variable
from genfunc.engine.tally.network import NoDeck
from genfunc.kernels.costs import clamp, multiset_bits
from genfunc.kernels.kronecker import Layout
from genfunc.kernels.poly import Axis, Exponents, Window
from genfunc.problem import intervals
from genfunc.problem.intervals import Endpoint


class SizeBounds(NamedTuple):
    """Upper bounds on the cards in a polynomial, from which its size is estimated."""

    copies: float = 0.0
    """The most copies in any one term. Only a value below 2^53, being exact, shortens an axis."""
    slots: float = 0.0
    """The things that a copy can be: cards × zones."""
    freedom: float = 0.0
    """The different exponents that a copy can add."""
    bits: float = 0.0
    """The bits of the sum of all coefficients, if the axes cut nothing off."""
    forced: float = 0.0
    """A lower bound on the copies that minimums force into one zone."""
    decks: float = 0.0
    """The bits of the number of partial decks, if the axes cut nothing off."""

    def most_terms(self) -> float:
        """No more terms than partial decks, nor than ways to share copies among the exponents."""
        free = max(self.copies - self.forced, 0) if self.copies < 2**53 else self.copies
        ways = min(multiset_bits(self.freedom, self.copies), multiset_bits(self.slots, free))
        return float(2 ** min(ways, self.decks + 1e-6, 400))

    def plus(self, other: "SizeBounds") -> "SizeBounds":
        """The bounds for a product."""
        return SizeBounds(*map(clamp, map(add, self, other)))

    def times(self, kinds: int) -> "SizeBounds":
        """The bounds for a power, whose factors add the same exponents."""
        n = clamp(kinds)
        copies, slots, _, bits, forced, decks = [clamp(n * x) for x in self]
        return SizeBounds(copies, slots, self.freedom, bits, forced, decks)


class PlanNode:
    """What every step has. On its own it stands for the polynomial 1."""

    children: tuple["PlanNode", ...] = ()
    terms = 1.0
    bits = 1.0
    sizes = SizeBounds()
    states: frozenset[Exponents] | None = None
    """The values that the joined variables can have together, if they are few enough to list."""
    state_count = 1.0
    fewest = 0
    """A lower bound on the copies in a term."""
    cells = 0.0
    """The cells of the result if it is made as a dense grid, and otherwise 0."""
    work = scratch = 0.0
    """This step's own microseconds, and its bytes beside the operands and the result."""
    spent = 0.0
    """The work of this step and all before it."""
    direction: dict[Variable, int] | None = None
    """If each copy adds the same to every variable: what it adds."""
    unsettled = False
    """Whether some exponents run on past their variable's cycle, until the next step."""

    def __init__(self, inside: dict[Variable, Share]) -> None:
        self.inside = inside
        """The open variables, each with the share of its inputs that are multiplied in."""
        self.variables = tuple(sorted(inside, key=lambda variable: variable.order))
        self.axes = tuple([variable.axis(inside[variable]) for variable in self.variables])
        self.joined = tuple([variable for variable in self.variables if variable.join])
        self.rates: dict[Variable, int] = {}
        """For each plain variable that every copy raises: the least that one does."""
        self.peaks: dict[Variable, int] = {}
        """For each plain variable that only copies raise: the most that one does."""
        self.spans = {v: axis[:2] for v, axis in zip(self.variables, self.axes, strict=True)}
        """The lowest and the highest exponent that is kept, by variable."""
        self.vectors: list[dict[Variable, int]] = []
        """Directions that span the differences between exponents of the plain variables."""

    def places_in(self, other: "PlanNode") -> list[int]:
        """Where this node's variables are among another's."""
        return [other.variables.index(variable) for variable in self.variables]

    def extents(self, variables: tuple[Variable, ...]) -> tuple[float, ...]:
        """How many exponents each of these variables can have here."""
        spans = [self.spans.get(variable, (0, 0)) for variable in variables]
        return tuple([clamp(high - low + 1) for low, high in spans])

    def narrow(self, variable: Variable, low: float, high: float) -> None:
        """Shorten a plain variable's axis, since no term of a legal deck lies outside these."""
        least, most = self.spans[variable]
        if (low > least or high < most) and not variable.cycle and not variable.join:
            span = self.spans[variable] = (int(max(low, least)), int(min(high, most)))
            if span[0] > span[1]:
                raise NoDeck
            place = self.variables.index(variable)
            self.axes = (*self.axes[:place], Axis(*span), *self.axes[place + 1 :])


class CardNode(PlanNode):
    """One card of a type: a term for each number of copies in each zone."""

    cards: CardType
    twins: list[CardType]
    """The matching type in each of the equal groups that this card stands for."""


class SeriesNode(PlanNode):
    """Whole classes whose copies each add a multiple of one direction, as coins add to a sum.

    Their product is a series in one variable, which counts steps along that direction.
    """

    types: dict[CardType, int]
    """Each with the multiple of `direction` that a copy adds: its steps."""
    marks: dict[Variable, int]
    least: int
    """The steps that the minimums force."""
    first: int
    last: int
    """The numbers of steps that are kept."""
    exponents: dict[int, int] | None
    """The series over x^least as ∏ (1 − x^d)^e, if it has that form; else it has one type."""
    twins: list[CardType]
    """In a plan that is kept, it has one type, and these are as for a `CardNode`."""


class PowerNode(PlanNode):
    """A card's polynomial to a power, by recurrence."""

    exponent: int


class ProductNode(PlanNode):
    """The product of two polynomials."""

    layout = Layout()
    kinds = twins = 0
    """In a power: how many cards of the type, or equal groups, the left factor holds."""


class ShiftAddNode(PlanNode):
    """Many sparse factors, multiplied by shifting and adding rows packed along one variable."""

    line: int
    slant: int | None = None
    """For slanted rows: the place of a variable that every copy raises."""
    bound_by_line = False
    """Whether the line, and not the other variables, keeps the coefficients short."""
    chain: list[ProductNode]
    """The product after each factor, all in this node's variables."""


class DotProduct(NamedTuple):
    """How to eliminate variables of a product straight from its factors, without making it."""

    windows: dict[int, Window]
    """By their place in the product: the variables that only have to end in an interval."""
    line: int | None
    """The place that prefix sums run along; None if they run along all, on dense grids."""


class Elimination(PlanNode):
    """Finished variables are tested, or added to their parents, and then summed out."""

    dot: DotProduct | None = None
    """If set, the source is a product that is never made, and the children are its factors."""

    def __init__(self, inside: dict[Variable, Share], source: PlanNode, eliminated: list[Variable]):
        super().__init__(inside)
        self.source, self.children = source, (source,)
        self.eliminated = eliminated
        """The variables that disappear here. Children come before their parents."""
        self.receivers = {link.parent for variable in eliminated for link in variable.parents}
        """The variables that the eliminated ones add to."""


class PlanTooLarge(Exception):
    """Planning was given up at a step that is past the limits, alone or with the `work` so far."""

    def __init__(self, node: PlanNode, work: float = 0) -> None:
        self.node, self.work = node, max(work, node.spent)


def in_order(root: PlanNode, given: Iterable[PlanNode] = ()) -> Iterator[PlanNode]:
    """Each step once, after all that it needs, leaving out those that are given."""
    seen = {root, *given}
    stack = [(root, iter(root.children))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(child.children)))
                break
        else:
            yield stack.pop()[0]


class Pruner:
    """Finds the states that can no longer be legal, before their parent variables are finished.

    With three inks present, `values(ink) <= 2` has failed, though no ink's cards are all in yet.
    """

    def __init__(self, node: PlanNode) -> None:
        self.node = node
        above: set[Variable] = set()
        pending = list(node.joined)
        while pending:
            parents = {link.parent for link in pending.pop().parents} - above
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
            for parent, function, weight, least, most in variable.parents:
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
        inside = self.node.inside.get(variable, NO_SHARE)
        return low + variable.whole.low - inside.low, high + variable.whole.high - inside.high
