"""What rules mean once parameters are set and picks are made: conditions on classes of cards.

Names and attributes are gone. Cards that the rules cannot tell apart are one class, and classes
and zones are known by their index. A quantity is a number that a deck has, such as its size, and a
condition is a test on quantities. Everything here is hashable, so equal problems are solved once.

Five different cards of at most two copies each, in a deck of four:

>>> size = Copies(((0, 0, 1),))  # each copy of class 0 in zone 0 counts 1
>>> rule = Rule("size = 4", Compare(size, "=", 4))
>>> problem = Problem(zones=("main",), classes=(CardClass(kinds=5, max=2),), rules=(rule,))
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple, final

from genfunc.problem.intervals import IntSet
from genfunc.values import Number

Zones = int
"""A set of zones, never empty: bit z stands for zone z."""

Selection = tuple[tuple[int, Zones], ...]
"""Selected copies: (class, zones), sorted, each class at most once."""

DeckCopies = Mapping[tuple[int, int], tuple[int, ...]]
"""Copies in each zone, by (class, which of its kinds from 0). Cards with no copy are left out."""


@final
@dataclass(frozen=True)
class Copies:
    """Weight × copies, summed over (class, zone, weight): `size`, `count` and `sum`."""

    weights: tuple[tuple[int, int, Number], ...]


@final
@dataclass(frozen=True)
class Breaks:
    """How many cards break their test. A test is (class, zones, allowed numbers of copies).

    A card's copies are added over the test's zones. `each` says that no card breaks its test, and
    `distinct` counts the cards that break the test of having no copy, or not the copies asked for.
    """

    tests: tuple[tuple[int, Zones, IntSet], ...]


@final
@dataclass(frozen=True)
class GroupBreaks:
    """How many groups of cards break their test, as in `each(..., by = ...)` and `values`.

    A group is (its selected copies, the numbers that they may add up to).
    """

    groups: tuple[tuple[Selection, IntSet], ...]


@final
@dataclass(frozen=True)
class Largest:
    """The largest value among the (class, zones, value) that have a copy; 0 if none has."""

    values: tuple[tuple[int, Zones, Number], ...]


@final
@dataclass(frozen=True)
class Cover:
    """The fewest elements that meet the set of each (class, zones, set) that has a copy.

    No set is empty.
    """

    sets: tuple[tuple[int, Zones, frozenset[int]], ...]


@final
@dataclass(frozen=True)
class Linear:
    """A constant plus (factor, quantity) terms."""

    constant: Number
    terms: tuple[tuple[Number, "Quantity"], ...] = ()


@final
@dataclass(frozen=True)
class Divided:
    """Python's `//` or `%` of a quantity by a constant other than 0."""

    quantity: "Quantity"
    operator: Literal["//", "%"]
    divisor: Number


@final
@dataclass(frozen=True)
class Holds:
    """1 if the condition holds, and otherwise 0. `holds` is a sum of these."""

    condition: "Condition"


@final
@dataclass(frozen=True)
class Greatest:
    """The largest of two or more quantities. `least` is minus the largest of their negatives."""

    quantities: tuple["Quantity", ...]


@final
@dataclass(frozen=True)
class Most:
    """The largest value of a quantity among the subsets of the copies that pass a condition.

    It is 0 if none passes. Only questions about draws have it, so it is never counted.
    """

    quantity: "Quantity"
    condition: "Condition"


Quantity = (
    Copies | Breaks | GroupBreaks | Largest | Cover | Linear | Divided | Holds | Greatest | Most
)


Operator = Literal["=", "!=", "<", "<=", ">", ">="]

OPPOSITE: Mapping[str, Operator] = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}
"""The operator that holds exactly when this one fails."""


@final
@dataclass(frozen=True)
class Compare:
    """A quantity against a constant."""

    quantity: Quantity
    operator: Operator
    bound: Number


@final
@dataclass(frozen=True)
class Separate:
    """Each selection can be given a copy of its own."""

    selections: tuple[Selection, ...]


@final
@dataclass(frozen=True)
class AllOf:
    """Every condition holds. With none, it is true."""

    conditions: tuple["Condition", ...]


@final
@dataclass(frozen=True)
class AnyOf:
    """Some condition holds. With none, it is false."""

    conditions: tuple["Condition", ...]


@final
@dataclass(frozen=True)
class Not:
    """The condition fails."""

    condition: "Condition"


Condition = Compare | Separate | AllOf | AnyOf | Not
TRUE, FALSE = AllOf(()), AnyOf(())


@final
@dataclass(frozen=True)
class CardClass:
    """`kinds` (at least 1) cards that no rule tells apart, each with `min` to `max` copies.

    `min` may pass `max` when too few copies are owned; then there is no deck.
    """

    kinds: int
    min: int = 0
    max: int | None = None
    offered: int | None = None
    """The copies that each card has to choose from, where a weighting tells copies apart."""
    label: str = field(default="", compare=False)
    """A few of its names, for people: `Fighter, Shaman and 12 more`."""


class Rule(NamedTuple):
    """A condition, with the text that it was written as."""

    text: str
    condition: Condition


class Breakdown(NamedTuple):
    """A quantity to break a count down by, with the text that it was written as."""

    text: str
    quantity: Quantity


class Weighting(Enum):
    """What one deck counts for. A card has v[z] copies in zone z, and zone z holds n[z] in all."""

    DECKS = "decks"
    """1."""
    PHYSICAL = "physical"
    """The ways to deal each card's `offered` copies to the zones: a product of multinomials."""
    ORDERED = "ordered"
    """The different sequences of each zone: ∏ n[z]! / ∏ v[z]!."""
    ORDERED_PHYSICAL = "ordered physical"
    """PHYSICAL × ∏ n[z]!."""
    REPLACEMENT = "replacement"
    """ORDERED × ∏ offered ** sum(v): sequences of draws that are each put back."""

    @classmethod
    def of(cls, physical: bool, ordered: bool) -> "Weighting":
        """The weighting that `--physical` and `--ordered` ask for."""
        if ordered:
            return cls.ORDERED_PHYSICAL if physical else cls.ORDERED
        return cls.PHYSICAL if physical else cls.DECKS


@final
@dataclass(frozen=True)
class Problem:
    """Count the decks that pass every rule, broken down by `by`."""

    zones: tuple[str, ...]
    classes: tuple[CardClass, ...]
    rules: tuple[Rule, ...]
    by: tuple[Breakdown, ...] = ()
    weighting: Weighting = Weighting.DECKS
