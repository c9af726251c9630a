"""Quantities over rows of the table, which become a problem's once the classes are known."""

from collections.abc import Iterable, Iterator
from typing import Generic, Literal, NamedTuple, TypeVar

from genfunc.model import Number
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet, contains
from genfunc.rules.arithmetic import OPERATIONS
from genfunc.rules.partition import Partition, Rows
from genfunc.rules.rowsets import Mask, mask_of
from genfunc.values import whole

_T = TypeVar("_T")
ZERO = p.Linear(0)


class Tally:
    """A number that a deck has. `split` comes before the classes are numbered, `lower` after."""

    def split(self, partition: Partition) -> None:
        """Part the rows that it treats differently."""
        raise NotImplementedError

    def lower(self, partition: Partition) -> p.Quantity:
        """The same number, over classes."""
        raise NotImplementedError


class _PerCard(Tally, Generic[_T]):
    """Disjoint sets of rows, each with its zones and what its cards contribute."""

    def __init__(self, parts: Iterable[tuple[p.Zones, _T, Rows]]) -> None:
        self.parts = list(parts)
        self._live: list[list[int]] | None = None

    def split(self, partition: Partition) -> None:
        if self._live is None:
            self._live = [partition.split(rows) for _, _, rows in self.parts]

    def by_class(self, partition: Partition) -> tuple[tuple[int, p.Zones, _T], ...]:
        """Each class that contributes, with its zones and its contribution."""
        pairs = zip(self.parts, self._live or (), strict=True)
        found = [(c, z, value) for (z, value, _), rows in pairs for c in partition.classes(rows)]
        return tuple(found if len(self.parts) == 1 else sorted(found, key=lambda each: each[0]))


class Weights(_PerCard[Number]):
    """`size`, `count` and `sum`."""

    def lower(self, partition: Partition) -> p.Quantity:
        if len(self.parts) != 1 or not self._live:
            return self._copies(partition)
        # Thousands of rules may each mention `size`, which has a weight for every class.
        key = (*self.parts[0][:2], id(self._live[0]))
        if key not in partition.counts:
            partition.counts[key] = self._copies(partition)
        return partition.counts[key]

    def _copies(self, partition: Partition) -> p.Quantity:
        zones = {z: [i for i in range(z.bit_length()) if z >> i & 1] for z, _, _ in self.parts}
        weights = [(c, zone, w) for c, z, w in self.by_class(partition) for zone in zones[z]]
        return p.Copies(tuple(weights)) if weights else ZERO

    def selection(self, partition: Partition) -> p.Selection:
        """The copies that it counts."""
        return tuple((group, zones) for group, zones, _ in self.by_class(partition))


class Peak(_PerCard[Number]):
    """`max`."""

    def lower(self, partition: Partition) -> p.Quantity:
        values = self.by_class(partition)
        return p.Largest(values) if values else ZERO


class Covering(_PerCard[frozenset[int]]):
    """`cover`."""

    def lower(self, partition: Partition) -> p.Quantity:
        sets = self.by_class(partition)
        return p.Cover(sets) if sets else ZERO


class CardTests(_PerCard[IntSet]):
    """How many of the cards that can be played have copies outside their spans."""

    def lower(self, partition: Partition) -> p.Quantity:
        tests = self.by_class(partition)
        return p.Breaks(tests) if tests else ZERO

    def needs_any_of(self, rows: Mask) -> bool:
        """Whether one of these rows fails with no copy."""
        needed = (part for _, spans, part in self.parts if not contains(spans, 0))
        return any(rows & (mask_of(part) if isinstance(part, list) else part) for part in needed)


class Group(NamedTuple):
    """The selected cards that have one value of an attribute."""

    value: str
    spans: IntSet
    members: dict[p.Zones, list[int]]


class GroupTests(Tally):
    """How many groups have copies outside their spans."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups
        self._live: list[list[tuple[p.Zones, list[int]]]] | None = None

    def split(self, partition: Partition) -> None:
        if self._live is None:
            self._live = [
                [(zones, partition.split(rows)) for zones, rows in group.members.items()]
                for group in self.groups
            ]

    def selections(self, partition: Partition) -> Iterator[tuple[Group, p.Selection]]:
        """Each group with its copies."""
        for group, members in zip(self.groups, self._live or (), strict=True):
            copies = ((c, zones) for zones, rows in members for c in partition.classes(rows))
            yield group, tuple(sorted(copies))

    def lower(self, partition: Partition) -> p.Quantity:
        groups = [(copies, group.spans) for group, copies in self.selections(partition)]
        playable = tuple(group for group in groups if group[0])
        broken = sum(not copies and not contains(spans, 0) for copies, spans in groups)
        return linear(broken, [(1, p.GroupBreaks(playable) if playable else ZERO)])


class Amount(Tally):
    """A constant plus (factor, tally) terms."""

    def __init__(self, constant: Number, terms: Iterable[tuple[Number, Tally]] = ()) -> None:
        self.constant, self.terms = constant, list(terms)

    def times(self, factor: Number) -> "Amount":
        """The amount multiplied by a constant."""
        return Amount(self.constant * factor, [(f * factor, t) for f, t in self.terms if factor])

    def split(self, partition: Partition) -> None:
        for _, tally in self.terms:
            tally.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        return linear(self.constant, [(f, tally.lower(partition)) for f, tally in self.terms])


class Quotient(Tally):
    """`//` or `%` by a constant."""

    def __init__(self, amount: Amount, sign: Literal["//", "%"], divisor: Number) -> None:
        self.amount, self.sign, self.divisor = amount, sign, whole(divisor)

    def split(self, partition: Partition) -> None:
        self.amount.split(partition)

    def lower(self, partition: Partition) -> p.Quantity:
        inner = self.amount.lower(partition)
        if isinstance(inner, p.Linear) and not inner.terms:
            return p.Linear(whole(OPERATIONS[self.sign](inner.constant, self.divisor)))
        return p.Divided(inner, self.sign, self.divisor)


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
