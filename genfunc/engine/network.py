"""A problem as tallies: integers that are sums of terms, each a function of one card's copies or
of another tally. A tally comes after all that feed it.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from genfunc.engine.feeds import Function
from genfunc.model import Number
from genfunc.problem import intervals
from genfunc.problem.intervals import Interval, IntSet
from genfunc.problem.types import Problem, Zones


class NoDeck(Exception):
    """The rules have been shown to allow no deck."""


class Copy(NamedTuple):
    """The copies of a class in one zone."""

    cards: int
    zone: int


class Break(NamedTuple):
    """The cards of a class whose copies in some zones are not among those that pass."""

    cards: int
    zones: Zones
    passing: IntSet


class Child(NamedTuple):
    """A function of another tally."""

    tally: "Tally"
    function: Function


Atom = Copy | Break | Child


class Tally:
    """Σ weight × atom; or, with `join`, the join of the weights of the breaks that happen."""

    def __init__(
        self,
        index: int,
        atoms: dict[Atom, int],
        label: str,
        join: Callable[[int, int], int] | None = None,
    ) -> None:
        self.index, self.atoms, self.label, self.join = index, atoms, label, join
        self.copies = [(atom, w) for atom, w in atoms.items() if type(atom) is Copy]
        self.breaks = [(atom, w) for atom, w in atoms.items() if type(atom) is Break]
        self.children = [(atom, w) for atom, w in atoms.items() if type(atom) is Child]
        self.allowed = intervals.EVERYTHING
        """The values that the rules accept, whatever the other tallies are."""
        self.kept = False
        """Whether the count is broken down by it."""
        self.rules: dict[str, None] = {}
        """The texts that read it."""
        self.rising: bool = min(atoms.values()) > 0 and all(
            child.function.span(*child.tally.natural)[0] >= 0 for child, _ in self.children
        )
        """Whether no term is ever negative."""
        self.natural: Interval = (0 if self.rising else -inf, inf)
        """What it can be, whatever the cards and rules."""


class Test(NamedTuple):
    """A tally lies in a set."""

    tally: Tally
    values: IntSet


class Junction(NamedTuple):
    """All of the parts hold, or any of them."""

    every: bool
    parts: tuple["Formula", ...]


Formula = bool | Test | Junction


class Output(NamedTuple):
    """A quantity of the breakdown: scale × tally + constant."""

    tally: Tally | None
    scale: Number
    constant: Number


class Network(NamedTuple):
    """All that decides whether a deck is legal, and in which row it counts."""

    problem: Problem
    tallies: list[Tally]
    passing: list[dict[Zones, IntSet]]
    """For each class, the copies that each card may have in some sets of zones."""
    alternatives: list[Junction]
    """The unconditional `or`s. The tallies enforce them; they are kept to derive bounds from."""
    outputs: list[Output]
