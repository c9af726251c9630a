"""The steps of a plan. Each stands for a polynomial: the product of some cards, partly folded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genfunc.engine.cards import CardType
from genfunc.engine.network import NoDeck
from genfunc.engine.variables import Share, Variable
from genfunc.kernels.costs import multiset_bits
from genfunc.kernels.dot import Window
from genfunc.kernels.kronecker import Layout
from genfunc.kernels.poly import Axis, Key

HUGE = 1e100
"""Estimates are floats, which stop growing here. Of them, only copies below 2^53 bound an axis."""


def size(number: float) -> float:
    """A number as an estimate."""
    return float(min(number, HUGE))


class Stock(NamedTuple):
    """Upper bounds on the cards in a polynomial, from which its size is estimated."""

    copies: float = 0.0
    """In any one term."""
    slots: float = 0.0
    """The things that a copy can be: cards × zones."""
    freedom: float = 0.0
    """The different exponents that a copy can add."""
    bits: float = 0.0
    """Of the sum of all coefficients, were nothing cut off."""
    forced: float = 0.0
    """A lower bound on the copies that minimums force into one zone."""
    decks: float = 0.0
    """Bits of the number of partial decks, were nothing cut off."""

    def most_terms(self) -> float:
        """No more terms than partial decks, nor than ways to share copies among the exponents."""
        free = max(self.copies - self.forced, 0) if self.copies < 2**53 else self.copies
        ways = min(multiset_bits(self.freedom, self.copies), multiset_bits(self.slots, free))
        return float(2 ** min(ways, self.decks + 1e-6, 400))

    def plus(self, other: "Stock") -> "Stock":
        """The stock of a product."""
        return Stock(*[min(x + y, HUGE) for x, y in zip(self, other, strict=True)])

    def times(self, kinds: int) -> "Stock":
        """The stock of a power, whose factors add the same exponents."""
        n = size(kinds)
        return Stock(*[size(n * x) for x in self])._replace(freedom=self.freedom)


class Node:
    """The polynomial 1, and what all steps have."""

    children: tuple["Node", ...] = ()
    terms = 1.0
    bits = 1.0
    stock = Stock()
    states: frozenset[Key] | None = None
    """The values that the joined variables can have together, if they are few enough to list."""
    state_count = 1.0
    fewest = 0
    """A lower bound on the copies in a term."""
    cells = 0.0
    """Of the dense grid, if it is made as one."""
    work = scratch = 0.0
    """This step's own microseconds, and its bytes beside the operands and the result."""
    spent = 0.0
    """The work of this step and all before it."""
    direction: dict[Variable, int] | None = None
    """If each copy adds the same to every variable: what it adds."""
    unsettled = False
    """Whether some exponents run on past their variable's cycle, until the fold that follows."""

    def __init__(self, inside: dict[Variable, Share]) -> None:
        self.inside = inside
        """The open variables, each with the share of its feeders that are multiplied in."""
        self.variables = tuple(sorted(inside, key=lambda variable: variable.order))
        self.axes = tuple([variable.axis(inside[variable]) for variable in self.variables])
        self.joined = tuple([variable for variable in self.variables if variable.join])
        self.rates: dict[Variable, int] = {}
        """For each plain variable that every copy raises: the least that one does."""
        self.peaks: dict[Variable, int] = {}
        """For each plain variable that only copies raise: the most that one does."""
        self.spans = {v: axis[:2] for v, axis in zip(self.variables, self.axes, strict=True)}
        """The ends of the axes, by variable."""
        self.vectors: list[dict[Variable, int]] = []
        """Directions that span the differences between exponents of the plain variables."""

    def places_in(self, other: "Node") -> list[int]:
        """Where this node's variables are among another's."""
        return [other.variables.index(variable) for variable in self.variables]

    def extents(self, variables: tuple[Variable, ...]) -> tuple[float, ...]:
        """How many exponents each of these variables can have here."""
        spans = [self.spans.get(variable, (0, 0)) for variable in variables]
        return tuple([float(min(high - low + 1, HUGE)) for low, high in spans])

    def narrow(self, variable: Variable, low: float, high: float) -> None:
        """Shorten a plain variable's axis, since no term of a legal deck lies outside these."""
        least, most = self.spans[variable]
        if (low > least or high < most) and not variable.cycle and not variable.join:
            span = self.spans[variable] = (int(max(low, least)), int(min(high, most)))
            if span[0] > span[1]:
                raise NoDeck
            place = self.variables.index(variable)
            self.axes = (*self.axes[:place], Axis(*span), *self.axes[place + 1 :])


class Card(Node):
    """One card of a type: a term for each number of copies in each zone."""

    cards: CardType
    twins: list[CardType]
    """The matching type in each of the equal groups that this card stands for."""


class Pile(Node):
    """Whole classes whose copies all add a multiple of the same: one series in the steps."""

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


class Power(Node):
    """A card's polynomial to a power, by recurrence."""

    exponent: int


class Product(Node):
    """The product of two polynomials."""

    layout = Layout()
    kinds = twins = 0
    """In a power: how many cards of the type, or equal groups, the left factor holds."""


class Sweep(Node):
    """Many sparse factors multiplied into packed rows."""

    line: int
    slant: int | None = None
    """For slanted rows: the place of a variable that every copy raises."""
    bound_by_line = False
    """Whether the line, and not the other variables, keeps the coefficients short."""
    chain: list[Product]
    """The product after each factor, all in this node's variables."""


class Fold(Node):
    """Finished variables are tested, or fed to their parents, and disappear."""

    source: Node
    closing: list[Variable]
    """Children come before their parents."""


class Dot(Fold):
    """The fold of a product, taken from its two factors without making it."""

    windows: dict[int, Window]
    """By place in the source: the variables that only have to end in an interval."""
    line: int | None
    """The place that prefix sums run along; None if they run along all, on dense grids."""


class TooLarge(Exception):
    """Planning was given up at a step that is far past the limits."""

    def __init__(self, node: Node) -> None:
        self.node = node


def in_order(root: Node, given: Iterable[Node] = ()) -> Iterator[Node]:
    """Each step once, after all that it needs, leaving out those that are given."""
    seen = {root, *given}
    stack = [(root, iter(root.children))]
    while stack:
        child = next((child for child in stack[-1][1] if child not in seen), None)
        if child is None:
            yield stack.pop()[0]
        else:
            seen.add(child)
            stack.append((child, iter(child.children)))
