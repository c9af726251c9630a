"""Makes tallies. Equal ones are made once, however their rules were written."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from typing import NamedTuple

from genfunc.engine.feeds import Indicator
from genfunc.engine.network import Atom, Break, Child, Copy, Tally
from genfunc.model import Number
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet


class Form(NamedTuple):
    """constant + Σ weight × atom."""

    constant: Number
    atoms: dict[Atom, Number]


def combined(constant: Number, parts: Iterable[tuple[Number, Form]]) -> Form:
    """constant + Σ factor × form."""
    atoms: dict[Atom, Number] = {}
    for factor, form in parts:
        constant += factor * form.constant
        for atom, weight in form.atoms.items():
            atoms[atom] = atoms.get(atom, 0) + factor * weight
    return Form(constant, {atom: weight for atom, weight in atoms.items() if weight})


def primitive(atoms: dict[Atom, Number]) -> tuple[Number, dict[Atom, int]]:
    """A scale, and whole weights with no common factor of which the first is positive."""
    weights = atoms.values()
    denominator = lcm(*[weight.denominator for weight in weights])
    whole = [weight.numerator * (denominator // weight.denominator) for weight in weights]
    factor = gcd(*whole) if whole[0] > 0 else -gcd(*whole)
    scale = factor if denominator == 1 else Fraction(factor, denominator)
    return scale, {atom: weight // factor for atom, weight in zip(atoms, whole, strict=True)}


class Tallies:
    """Makes the tallies of one problem."""

    def __init__(self, problem: p.Problem) -> None:
        self.made: list[Tally] = []
        self.reader = ""
        """The text of the rule that is being reduced."""
        self._fixed: dict[Atom, dict[Tally, int]] = {}
        """By their first atom: the plain counts, such as the size, that have one legal value."""
        self._known: dict[object, Tally] = {}
        self._zones = range(len(problem.zones))
        self.barred = {i for i, cards in enumerate(problem.classes) if cards.max == 0}

    def tally(
        self, atoms: dict[Atom, int], label: str, join: Callable[[int, int], int] | None = None
    ) -> Tally:
        """The tally with these terms."""
        key = (join, frozenset(atoms.items()))
        tally = self._known.get(key)
        if tally is None:
            tally = self._known[key] = self.fresh(atoms, label, join)
        tally.rules[self.reader] = None
        return tally

    def fresh(
        self, atoms: dict[Atom, int], label: str, join: Callable[[int, int], int] | None = None
    ) -> Tally:
        """A tally that is shared with nothing."""
        tally = Tally(len(self.made), atoms, label, join)
        if join is not None:
            tally.natural = (0, reduce(join, atoms.values()))
        tally.rules[self.reader] = None
        self.made.append(tally)
        return tally

    def fix(self, tally: Tally, value: int) -> None:
        """Record that a rule leaves the tally one value."""
        if len(tally.copies) == len(tally.atoms) and set(tally.atoms.values()) == {1}:
            self._fixed.setdefault(tally.copies[0][0], {})[tally] = value

    def narrowed(self, form: Form) -> Form:
        """The form with the smallest weight taken out of each count that is fixed."""
        constant, atoms = form.constant, dict(form.atoms)
        for first in [atom for atom in atoms if atom in self._fixed]:
            for count, value in self._fixed[first].items():
                if count.atoms.keys() <= atoms.keys():
                    weights = [atoms[atom] for atom in count.atoms]
                    least = max(weights) if max(weights) < 0 else min(weights)
                    constant += least * value
                    for atom, weight in zip(count.atoms, weights, strict=True):
                        atoms[atom] = weight - least
                        if weight == least:
                            del atoms[atom]
        return Form(constant, atoms)

    def selected(self, selection: p.Selection) -> Form:
        """The number of selected copies."""
        zones = self._zones
        return self.summed((Copy(c, z), 1) for c, zs in selection for z in zones if zs >> z & 1)

    def summed(self, terms: Iterable[tuple[Copy | Break, Number]]) -> Form:
        """Terms from cards, less those of cards that can have no copy."""
        atoms: dict[Atom, Number] = {}
        for atom, weight in terms:
            if atom.cards not in self.barred or type(atom) is Break:
                atoms[atom] = atoms.get(atom, 0) + weight
        return Form(0, {atom: weight for atom, weight in atoms.items() if weight})

    def broken(self, selection: p.Selection, spans: IntSet) -> Form:
        """1 if the selected copies are outside the spans."""
        breaking = intervals.complement(spans)
        atoms = self.selected(selection).atoms
        if not atoms:
            return Form(int(intervals.contains(breaking, 0)), {})
        group = self.tally(primitive(atoms)[1], f"a group of {self.reader}")
        return Form(0, {Child(group, Indicator(breaking)): 1})
