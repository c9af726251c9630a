"""The intermediate representation: quantities and conditions over rows of the card table.

A `Problem` speaks of classes of cards, but the classes are known only once every rule has been
read. So rules are first compiled to the nodes here, which hold sets of rows and mostly mirror those
of `problem.types` (`RowCopies` for `Copies`). Each node takes part in two passes:

1. `split` tells the `Partition` which rows it treats differently. `partition_for` runs this pass.
2. `lower` restates the node over the resulting classes.

Neither pass changes a node, so picks can share one. Nodes also keep the syntax that they came from,
with which `validate` explains a broken rule.
"""

from collections.abc import Iterable, Iterator
from typing import Generic, Literal, NamedTuple, TypeVar, cast

from genfunc.model import Number
from genfunc.problem import traversal
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.intervals import NATURALS, IntSet, contains
from genfunc.rules.arithmetic import OPERATIONS
from genfunc.rules.classes import Partition
from genfunc.rules.inventory import Inventory
from genfunc.rules.rowsets import Mask, RowSet, mask_of
from genfunc.rules.syntax import Node
from genfunc.values import whole

_T = TypeVar("_T")
CopyTests = list[tuple[p.Zones, IntSet, RowSet]]
"""Sets of rows, each with its zones and the numbers of copies that its cards may have."""
ZERO = p.Linear(0)
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class RowQuantity:
    """A number that a deck has. `split` comes before the classes are numbered, `lower` after."""

    def split(self, partition: Partition) -> None:
        """Separate the rows that it treats differently."""
        raise NotImplementedError

    def lower(self, partition: Partition) -> p.Quantity:
        """The same number, over classes."""
        raise NotImplementedError


class _PerCard(RowQuantity, Generic[_T]):
    """Disjoint sets of rows, each with its zones and what its cards contribute."""

    def __init__(self, parts: Iterable[tuple[p.Zones, _T, RowSet]]) -> None:
        self.parts = list(parts)

    def split(self, partition: Partition) -> None:
        for _, _, rows in self.parts:
            partition.split(rows)

    def by_class(self, partition: Partition) -> tuple[tuple[int, p.Zones, _T], ...]:
        """Each class that contributes, with its zones and its contribution."""
        found = [(c, z, value) for z, value, rows in self.parts for c in partition.classes(rows)]
        return tuple(found if len(self.parts) == 1 else sorted(found, key=lambda each: each[0]))


class RowCopies(_PerCard[Number]):
    """A weighted number of copies: `size`, `count` and `sum`."""

    def lower(self, partition: Partition) -> p.Quantity:
        if len(self.parts) != 1:
            return self._copies(partition)
        # Thousands of rules may each mention `size`, which has a weight for every class.
        zones, weight, rows = self.parts[0]
        key = (zones, weight, id(partition.classes(rows)))
        if key not in partition.counts:
            partition.counts[key] = self._copies(partition)
        return partition.counts[key]

    def _copies(self, partition: Partition) -> p.Quantity:
        zones = {z: traversal.bits(z) for z, _, _ in self.parts}
        weights = [(c, zone, w) for c, z, w in self.by_class(partition) for zone in zones[z]]
        return p.Copies(tuple(weights)) if weights else ZERO

    def selection(self, partition: Partition) -> p.Selection:
        """The copies that it counts."""
        return tuple((group, zones) for group, zones, _ in self.by_class(partition))


class RowLargest(_PerCard[Number]):
    """`max`: the largest value among the cards in the deck."""

    def lower(self, partition: Partition) -> p.Quantity:
        values = self.by_class(partition)
        return p.Largest(values) if values else ZERO


class RowCover(_PerCard[frozenset[int]]):
    """`cover`: the fewest values such that every card in the deck has one of them."""

    def lower(self, partition: Partition) -> p.Quantity:
        sets = self.by_class(partition)
        return p.Cover(sets) if sets else ZERO


class RowBreaks(_PerCard[IntSet]):
    """How many of the playable cards have a number of copies outside their allowed set."""

    def lower(self, partition: Partition) -> p.Quantity:
        tests = self.by_class(partition)
        return p.Breaks(tests) if tests else ZERO

    def needs_any_of(self, rows: Mask) -> bool:
        """Whether one of these rows fails with no copy."""
        needed = (part for _, allowed, part in self.parts if not contains(allowed, 0))
        return any(rows & (mask_of(part) if isinstance(part, list) else part) for part in needed)


class ValueGroup(NamedTuple):
    """The selected cards that have one value of an attribute."""

    value: str
    allowed: IntSet
    members: dict[p.Zones, list[int]]


class RowGroupBreaks(RowQuantity):
    """How many groups have a number of copies outside their allowed set."""

    def __init__(self, groups: list[ValueGroup]) -> None:
        self.groups = groups

    def split(self, partition: Partition) -> None:
        for group in self.groups:
            for rows in group.members.values():
                partition.split(rows)

    def selections(self, partition: Partition) -> Iterator[tuple[ValueGroup, p.Selection]]:
        """Each group with its copies."""
        for group in self.groups:
            members = group.members.items()
            copies = ((c, zones) for zones, rows in members for c in partition.classes(rows))
            yield group, tuple(sorted(copies))

    def lower(self, partition: Partition) -> p.Quantity:
        groups = [(copies, group.allowed) for group, copies in self.selections(partition)]
        playable = tuple(group for group in groups if group[0])
        broken = sum(not copies and not contains(allowed, 0) for copies, allowed in groups)
        return linear(broken, [(1, p.GroupBreaks(playable) if playable else ZERO)])


class RowLinear(RowQuantity):
    """A constant plus (factor, quantity) terms."""

    def __init__(self, constant: Number, terms: Iterable[tuple[Number, RowQuantity]] = ()) -> None:
        self.constant, self.terms = constant, list(terms)

    def times(self, factor: Number) -> "RowLinear":
        """The amount multiplied by a constant."""
        return RowLinear(self.constant * factor, [(f * factor, t) for f, t in self.terms if factor])

    def split(self, partition: Partition) -> None:
        for _, quantity in self.terms:
            quantity.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        return linear(self.constant, [(f, quantity.lower(partition)) for f, quantity in self.terms])


class RowDivided(RowQuantity):
    """`//` or `%` by a constant."""

    def __init__(self, amount: RowLinear, sign: Literal["//", "%"], divisor: Number) -> None:
        self.amount, self.sign, self.divisor = amount, sign, whole(divisor)

    def split(self, partition: Partition) -> None:
        self.amount.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        inner = self.amount.lower(partition)
        if isinstance(inner, p.Linear) and not inner.terms:
            return p.Linear(whole(OPERATIONS[self.sign](inner.constant, self.divisor)))
        return p.Divided(inner, self.sign, self.divisor)


class RowHolds(RowQuantity):
    """1 if a condition holds, and otherwise 0."""

    def __init__(self, condition: "RowCondition") -> None:
        self.condition = condition

    def split(self, partition: Partition) -> None:
        self.condition.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        inner = self.condition.lower(partition)
        return p.Linear(int(inner == p.TRUE)) if inner in (p.TRUE, p.FALSE) else p.Holds(inner)


class RowGreatest(RowQuantity):
    """The largest of some quantities."""

    def __init__(self, amounts: list[RowLinear]) -> None:
        self.amounts = amounts

    def split(self, partition: Partition) -> None:
        for amount in self.amounts:
            amount.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        parts = list(dict.fromkeys(amount.lower(partition) for amount in self.amounts))
        constants = [
            part.constant for part in parts if isinstance(part, p.Linear) and not part.terms
        ]
        if len(constants) == len(parts):
            return p.Linear(max(constants))
        return p.Greatest(tuple(parts)) if len(parts) > 1 else parts[0]


class RowMost(RowQuantity):
    """`most`: the largest value of a quantity among the subsets that pass a condition."""

    def __init__(self, amount: RowLinear, condition: "RowCondition") -> None:
        self.amount, self.condition = amount, condition

    def split(self, partition: Partition) -> None:
        self.amount.split(partition)
        self.condition.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        return p.Most(self.amount.lower(partition), self.condition.lower(partition))


def linear(constant: Number, terms: list[tuple[Number, p.Quantity]]) -> p.Quantity:
    """The sum in its plainest form: no sum inside a sum, and no wrapper around a single term."""
    flat: list[tuple[Number, p.Quantity]] = []
    for factor, quantity in terms:
        if isinstance(quantity, p.Linear):
            constant += factor * quantity.constant
            flat += [(whole(factor * inner), each) for inner, each in quantity.terms]
        else:
            flat.append((whole(factor), quantity))
    if len(flat) == 1 and flat[0][0] == 1 and not constant:
        return flat[0][1]
    return p.Linear(whole(constant), tuple(flat))


class RowCondition:
    """A condition on a deck, made of smaller conditions (`parts`) or else of `quantities`."""

    parts: tuple["RowCondition", ...] = ()
    quantities: tuple[RowQuantity, ...] = ()
    height = 0

    def split(self, partition: Partition) -> None:
        """Separate the rows that it treats differently."""
        for operand in self.parts or self.quantities:
            operand.split(partition)

    def lower(self, partition: Partition) -> p.Condition:
        """The same condition, over classes."""
        raise NotImplementedError


class RowTruth(RowCondition):
    """A condition that constants alone decide."""

    def __init__(self, truth: bool) -> None:
        self.truth = truth

    def lower(self, partition: Partition) -> p.Condition:
        return p.TRUE if self.truth else p.FALSE


TRUE, FALSE = RowTruth(True), RowTruth(False)


class RowJunction(RowCondition):
    """`and` if `every`, else `or`."""

    def __init__(self, every: bool, parts: tuple[RowCondition, ...]) -> None:
        self.every, self.parts = every, parts
        self.height = 1 + max(part.height for part in parts)

    def lower(self, partition: Partition) -> p.Condition:
        kind = p.AllOf if self.every else p.AnyOf
        return traversal.joined(kind, [part.lower(partition) for part in self.parts])


class RowNot(RowCondition):
    def __init__(self, part: RowCondition) -> None:
        self.parts, self.height = (part,), 1 + part.height

    def lower(self, partition: Partition) -> p.Condition:
        inner = self.parts[0].lower(partition)
        if isinstance(inner, p.AllOf | p.AnyOf) and not inner.conditions:
            return p.FALSE if isinstance(inner, p.AllOf) else p.TRUE
        return p.Not(inner)


class RowCompare(RowCondition):
    """Two quantities compared, each with the node that it was written as."""

    def __init__(
        self, left: tuple[Node, RowLinear], sign: str, right: tuple[Node, RowLinear]
    ) -> None:
        self.sides, self.sign, self.quantities = (left, right), sign, (left[1], right[1])

    def lower(self, partition: Partition) -> p.Condition:
        left, right = (amount.lower(partition) for _, amount in self.sides)
        return _compared(linear(0, [(1, left), (-1, right)]), self.sign)


class RowEach(RowCondition):
    """`each`: no card and no group has a number of copies outside its allowed set."""

    def __init__(self, cards: CopyTests, groups: list[ValueGroup], attribute: str = "") -> None:
        self.cards = RowBreaks(test for test in cards if test[1] != NATURALS)
        self.groups = RowGroupBreaks([group for group in groups if group.allowed != NATURALS])
        self.quantities, self.attribute = (self.cards, self.groups), attribute

    def lower(self, partition: Partition) -> p.Condition:
        if self.cards.needs_any_of(partition.inventory.present & ~partition.live):
            return p.FALSE
        tests = [_compared(quantity.lower(partition), "=") for quantity in self.quantities]
        return traversal.joined(p.AllOf, tests)


class RowOnly(RowCondition):
    """`only`: no copy of the other cards."""

    def __init__(self, others: RowCopies, barred: Mask) -> None:
        self.others, self.quantities = others, (others,)
        self.barred = barred
        """The rows that it surely allows in no zone."""

    def lower(self, partition: Partition) -> p.Condition:
        return _compared(self.others.lower(partition), "=")


class RowSeparate(RowCondition):
    """`separate`, with the node that each selector was written as."""

    def __init__(self, selectors: list[tuple[Node, RowCopies]]) -> None:
        self.selectors, self.quantities = selectors, tuple(count for _, count in selectors)

    def lower(self, partition: Partition) -> p.Condition:
        selections = tuple(count.selection(partition) for _, count in self.selectors)
        return p.Separate(selections) if all(selections) else p.FALSE


def joined(every: bool, parts: list[RowCondition]) -> RowCondition:
    """The parts joined by `and` if `every`, else by `or`, with constants folded away."""
    neutral, deciding = (TRUE, FALSE) if every else (FALSE, TRUE)
    if deciding in parts:
        return deciding
    parts = [part for part in parts if part is not neutral]
    if len(parts) > 1:
        return RowJunction(every, tuple(parts))
    return parts[0] if parts else neutral


def negated(condition: RowCondition) -> RowCondition:
    """`not`, with constants and double negation folded away."""
    if isinstance(condition, RowTruth):
        return FALSE if condition.truth else TRUE
    return condition.parts[0] if isinstance(condition, RowNot) else RowNot(condition)


def required(condition: RowCondition) -> Iterator[RowCondition]:
    """The conjuncts of a condition: the parts that `and` joins at its top, last first."""
    waiting = [condition]
    while waiting:
        condition = waiting.pop()
        if isinstance(condition, RowJunction) and condition.every:
            waiting += condition.parts
        else:
            yield condition


def _compared(quantity: p.Quantity, sign: str) -> p.Condition:
    """The quantity against 0, with its constant moved to the other side."""
    if not isinstance(quantity, p.Linear):
        quantity = p.Linear(0, ((1, quantity),))
    terms, bound = list(quantity.terms), -quantity.constant
    if not terms:
        return p.TRUE if COMPARISONS[sign](0, bound) else p.FALSE
    if all(factor < 0 for factor, _ in terms):
        terms, bound, sign = [(-factor, term) for factor, term in terms], -bound, MIRRORED[sign]
    if len(terms) == 1 and isinstance(greatest := terms[0][1], p.Greatest):
        parts = [linear(-bound, [(terms[0][0], each)]) for each in greatest.quantities]
        return _greatest_compared(parts, sign)
    return p.Compare(linear(0, terms), cast(p.Operator, sign), whole(bound))


def _greatest_compared(parts: list[p.Quantity], sign: str) -> p.Condition:
    """The largest of the parts against 0, as comparisons of each, which are cheaper to count."""
    if sign in ("=", "!="):
        kind, signs = (p.AllOf, ("<=", ">=")) if sign == "=" else (p.AnyOf, ("<", ">"))
        return traversal.joined(kind, [_greatest_compared(parts, each) for each in signs])
    kind = p.AllOf if sign in ("<", "<=") else p.AnyOf
    return traversal.joined(kind, [_compared(part, sign) for part in parts])


def partition_for(
    inventory: Inventory, live: Mask, readers: Iterable[RowCondition | RowQuantity]
) -> Partition:
    """The fewest classes over which all these conditions and quantities can be lowered."""
    partition = Partition(inventory, live)
    for reader in readers:
        reader.split(partition)
    partition.close()
    return partition
