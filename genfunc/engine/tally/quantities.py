"""Each kind of quantity as an `AtomSum`: a constant plus a weighted sum of atoms.

`form_of` has one case for each quantity in `problem.types`. `size`, `count` and `sum` are sums of
copies already. `//`, `%`, `holds` and `greatest` need an inner tally, and a function of it. `max`,
`cover` and `values` depend only on which cards are present, so each becomes a joined tally: its
value is a small state, such as the highest rank so far, from which a function reads the quantity.

`TallyBuilder` makes the tallies. Sums are put in a normal form first, so that `2 * size <= 120` and
`size >= 40` share one tally, and so one variable of the polynomial.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, combinations
from math import comb, floor, gcd, lcm
from operator import or_
from typing import NamedTuple

from genfunc.engine.tally import network
from genfunc.engine.tally.network import Atom, Break, Child, Copy, Join, Tally
from genfunc.errors import LimitError
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.values import Number

MOST_SETS = 100_000
"""Sets of values that one `cover` or `values` may track."""

ElementEntry = tuple[int, p.Zones, frozenset[int]]
"""A class, the zones in which a copy counts, and the elements that it has."""


class AtomSum(NamedTuple):
    """constant + Σ weight × atom."""

    constant: Number
    atoms: dict[Atom, Number]


def combined(constant: Number, parts: Iterable[tuple[Number, AtomSum]]) -> AtomSum:
    """constant + Σ factor × form."""
    atoms: dict[Atom, Number] = {}
    for factor, form in parts:
        constant += factor * form.constant
        for atom, weight in form.atoms.items():
            atoms[atom] = atoms.get(atom, 0) + factor * weight
    return AtomSum(constant, {atom: weight for atom, weight in atoms.items() if weight})


def primitive(atoms: dict[Atom, Number]) -> tuple[Number, dict[Atom, int]]:
    """Split weights into a scale and coprime whole weights, of which the first is positive.

    >>> primitive({Copy(0, 0): -4, Copy(1, 0): 6})
    (-2, {Copy(cards=0, zone=0): 2, Copy(cards=1, zone=0): -3})
    """
    weights = atoms.values()
    denominator = lcm(*[weight.denominator for weight in weights])
    whole = [weight.numerator * (denominator // weight.denominator) for weight in weights]
    factor = gcd(*whole) if whole[0] > 0 else -gcd(*whole)
    scale = factor if denominator == 1 else Fraction(factor, denominator)
    return scale, {atom: weight // factor for atom, weight in zip(atoms, whole, strict=True)}


class TallyBuilder:
    """Makes the tallies of one problem, and gives the same object for equal ones."""

    def __init__(self, problem: p.Problem, indicator: Callable[[p.Condition], AtomSum]) -> None:
        self.indicator = indicator
        """Gives the sum that is 1 where a condition holds, and otherwise 0."""
        self.made: list[Tally] = []
        self.reader = ""
        """The text of the rule that is being turned into tallies, for labels and messages."""
        self._fixed: dict[Atom, dict[Tally, int]] = {}
        """The plain counts, such as the size, that have one legal value, by their first atom."""
        self._known: dict[object, Tally] = {}
        self._zones = range(len(problem.zones))
        self.barred = {i for i, cards in enumerate(problem.classes) if cards.max == 0}

    def tally(self, atoms: dict[Atom, int], label: str, join: Join | None = None) -> Tally:
        """The tally with these terms."""
        key = (join, frozenset(atoms.items()))
        tally = self._known.get(key)
        if tally is None:
            tally = self._known[key] = self.fresh(atoms, label, join)
        tally.rules[self.reader] = None
        return tally

    def fresh(self, atoms: dict[Atom, int], label: str, join: Join | None = None) -> Tally:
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

    def narrowed(self, form: AtomSum) -> AtomSum:
        """The same sum with smaller weights, given the counts that a rule has fixed.

        Under `size = 60`, prices of 10 and 12 become a constant of 600 and prices of 0 and 2.
        """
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
        return AtomSum(constant, atoms)

    def selected(self, selection: p.Selection) -> AtomSum:
        """The number of selected copies."""
        zones = self._zones
        return self.summed((Copy(c, z), 1) for c, zs in selection for z in zones if zs >> z & 1)

    def summed(self, terms: Iterable[tuple[Copy | Break, Number]]) -> AtomSum:
        """The sum of these atoms, leaving out the copies of cards that can have none."""
        atoms: dict[Atom, Number] = {}
        for atom, weight in terms:
            if atom.cards not in self.barred or type(atom) is Break:
                atoms[atom] = atoms.get(atom, 0) + weight
        return AtomSum(0, {atom: weight for atom, weight in atoms.items() if weight})

    def broken(self, selection: p.Selection, allowed: IntSet) -> AtomSum:
        """A sum that is 1 if the number of selected copies is not allowed, and otherwise 0."""
        breaking = intervals.complement(allowed)
        atoms = self.selected(selection).atoms
        if not atoms:
            return AtomSum(int(intervals.contains(breaking, 0)), {})
        group = self.tally(primitive(atoms)[1], f"a group of {self.reader}")
        return AtomSum(0, {Child(group, network.Indicator(breaking)): 1})


def form_of(tallies: TallyBuilder, quantity: p.Quantity) -> AtomSum:
    """The quantity as a sum of atoms."""
    match quantity:
        case p.Copies(weights):
            return tallies.summed((Copy(cards, zone), w) for cards, zone, w in weights)
        case p.Linear(constant, terms):
            return combined(constant, [(factor, form_of(tallies, q)) for factor, q in terms])
        case p.Breaks(tests):
            return tallies.summed((Break(c, zs, ok), 1) for c, zs, ok in tests)
        case p.GroupBreaks(groups):
            return combined(0, [(1, tallies.broken(*group)) for group in groups])
        case p.Largest():
            return largest(tallies, quantity.values)
        case p.Cover():
            return cover(tallies, quantity.sets, None)
        case p.Divided():
            return _divided(tallies, quantity)
        case p.Holds(condition):
            return tallies.indicator(condition)
        case p.Greatest(quantities):
            forms = [tallies.narrowed(form_of(tallies, each)) for each in quantities]
            # A constant goes first, so that `least(A, 2)` needs no count of A beyond 2.
            return reduce(partial(_greater, tallies), sorted(forms, key=lambda f: len(f.atoms)))
        case p.Most():
            raise AssertionError("only questions about draws have `most`, and they deal it by hand")


def compared_form(tallies: TallyBuilder, quantity: p.Quantity, bound: Number) -> AtomSum:
    """A sum that compares with `bound` just as the quantity does, but may take fewer values.

    For `max(cost) <= 3`, all that matters of a cost is whether it is below, at or above 3.
    """
    inner, factor, constant = unwrapped(quantity)
    if not isinstance(inner, p.Largest | p.Cover | p.GroupBreaks):
        return form_of(tallies, quantity)
    level = Fraction(bound - constant) / factor
    if isinstance(inner, p.Cover):
        form = cover(tallies, inner.sets, floor(level))
    elif isinstance(inner, p.Largest):
        sides = [(c, zs, level + (v > level) - (v < level)) for c, zs, v in inner.values]
        form = largest(tallies, sides)
    elif level >= 1 and all(allowed == intervals.ZERO for _, allowed in inner.groups):
        form = groups_present(tallies, [group for group, _ in inner.groups], floor(level))
    else:
        form = form_of(tallies, inner)
    return combined(constant, [(factor, form)])


def unwrapped(quantity: p.Quantity) -> tuple[p.Quantity, Number, Number]:
    """(inner, factor, constant) such that the quantity is factor × inner + constant."""
    if isinstance(quantity, p.Linear) and len(quantity.terms) == 1 and quantity.terms[0][0]:
        factor, term = quantity.terms[0]
        inner, scale, constant = unwrapped(term)
        return inner, factor * scale, factor * constant + quantity.constant
    return quantity, 1, 0


def _divided(tallies: TallyBuilder, quantity: p.Divided) -> AtomSum:
    constant, atoms = tallies.narrowed(form_of(tallies, quantity.quantity))
    divisor, floors = quantity.divisor, quantity.operator == "//"
    if not atoms:
        return AtomSum(constant // divisor if floors else constant % divisor, {})
    scale, weights = primitive(atoms)
    factor, offset = Fraction(scale) / divisor, Fraction(constant) / divisor
    common = lcm(factor.denominator, offset.denominator)
    whole = int(factor * common), int(offset * common), common
    inner = tallies.tally(weights, f"what is divided in {tallies.reader}")
    if floors:
        return AtomSum(0, {Child(inner, network.Floor(*whole)): 1})
    return AtomSum(0, {Child(inner, network.Remainder(*whole)): Fraction(divisor) / common})


def _greater(tallies: TallyBuilder, first: AtomSum, second: AtomSum) -> AtomSum:
    """The greater of two sums: the first, plus the positive part of their difference."""
    constant, atoms = combined(0, [(1, second), (-1, first)])
    if not atoms:
        return second if constant > 0 else first
    scale, weights = primitive(atoms)
    common = lcm(scale.denominator, constant.denominator)
    difference = tallies.tally(weights, f"a difference in {tallies.reader}")
    excess = Child(difference, network.PositivePart(int(scale * common), int(constant * common)))
    return combined(0, [(1, first), (Fraction(1, common), AtomSum(0, {excess: 1}))])


def largest(tallies: TallyBuilder, values: Iterable[tuple[int, p.Zones, Number]]) -> AtomSum:
    """The largest value present, as a tally of ranks."""
    present = [entry for entry in values if entry[0] not in tallies.barred]
    if not present:
        return AtomSum(0, {})
    order = sorted({value for _, _, value in present})
    rank = {value: i for i, value in enumerate(order, 1)}
    denominator = lcm(*[value.denominator for value in order])
    table = network.Lookup(tuple([int(value * denominator) for value in order]))
    weighted = [(cards, zones, rank[value]) for cards, zones, value in present]
    return AtomSum(0, {_joined(tallies, weighted, max, table): Fraction(1, denominator)})


def cover(tallies: TallyBuilder, sets: Iterable[ElementEntry], most: int | None) -> AtomSum:
    """The size of the smallest cover: exact up to `most`, and otherwise some larger number."""
    components = _components([entry for entry in sets if entry[0] not in tallies.barred])
    return combined(0, [(1, _component_cover(tallies, *each, most)) for each in components])


def _component_cover(
    tallies: TallyBuilder, elements: list[int], sets: list[ElementEntry], most: int | None
) -> AtomSum:
    """The state has one bit for each candidate cover, which a card that it misses sets."""
    different = {needs for _, _, needs in sets}
    if frozenset.intersection(*different):
        return _any_of(tallies, sets)
    # If no smaller candidate covers, the value is the largest that a cover can need.
    needed = min(len(elements), len(different)) - 1
    sizes = range((needed if most is None else max(min(most, needed), 0)) + 1)
    if not _are_few(len(elements), sizes[-1]):
        raise LimitError(
            f"{tallies.reader}: this cover would have to try more than {MOST_SETS:,} sets of "
            f"its {len(elements):,} values. Compare it directly with a smaller number."
        )
    ends = tuple(accumulate(comb(len(elements), size) for size in sizes))
    candidates = [chosen for size in sizes for chosen in combinations(elements, size)][::-1]
    failing = {
        needs: int("".join(["1" if needs.isdisjoint(chosen) else "0" for chosen in candidates]), 2)
        for needs in different
    }
    weighted = [(cards, zones, failing[needs]) for cards, zones, needs in sets]
    return AtomSum(0, {_joined(tallies, weighted, or_, network.CoverSize(ends)): 1})


@dataclass(frozen=True)
class _Union:
    """The union of sets of bits, where all sets of more than `most` stand as the `full` one."""

    most: int
    full: int

    def __call__(self, a: int, b: int) -> int:
        return a | b if (a | b).bit_count() <= self.most else self.full


def groups_present(tallies: TallyBuilder, groups: list[p.Selection], most: int) -> AtomSum:
    """How many groups have a copy. It is exact up to `most`, and otherwise some larger number.

    Groups that overlap cannot be eliminated apart, so they share one tally: the set present.
    """
    within: dict[tuple[int, p.Zones], set[int]] = {}
    for group, selection in enumerate(groups):
        for cards, zones in selection:
            if cards not in tallies.barred:
                within.setdefault((cards, zones), set()).add(group)
    parts = []
    for elements, sets in _components([(*key, frozenset(each)) for key, each in within.items()]):
        if len(elements) == 1 or not _are_few(len(elements), most):
            parts += [tallies.broken(groups[group], intervals.ZERO) for group in elements]
            continue
        bit = {element: 1 << place for place, element in enumerate(elements)}
        weighted = [(cards, zones, sum(map(bit.__getitem__, each))) for cards, zones, each in sets]
        union = _Union(max(most, 0), (1 << len(elements)) - 1)
        parts.append(AtomSum(0, {_joined(tallies, weighted, union, network.BitCount()): 1}))
    return combined(0, [(1, part) for part in parts])


def _are_few(elements: int, most: int) -> bool:
    """Whether the sets of at most so many elements can be tracked."""
    counts = accumulate(comb(elements, size) for size in range(min(most, elements) + 1))
    return all(count <= MOST_SETS for count in counts)


def _components(sets: list[ElementEntry]) -> list[tuple[list[int], list[ElementEntry]]]:
    """The connected components of the sets, linked by shared elements, each with its elements."""
    holders: dict[int, list[ElementEntry]] = {}
    for entry in sets:
        for element in sorted(entry[2]):
            holders.setdefault(element, []).append(entry)
    components = []
    while holders:
        first, found = holders.popitem()
        elements, entries = [first], dict.fromkeys(found)
        for entry in found:
            for element in sorted(holders.keys() & entry[2]):
                elements.append(element)
                new = [each for each in holders.pop(element) if each not in entries]
                entries.update(dict.fromkeys(new))
                found += new
        components.append((sorted(elements), list(entries)))
    return components[::-1]


def _any_of(tallies: TallyBuilder, sets: list[ElementEntry]) -> AtomSum:
    zones_of: dict[int, p.Zones] = {}
    for cards, zones, _ in sets:
        zones_of[cards] = zones_of.get(cards, 0) | zones
    return tallies.broken(tuple(zones_of.items()), intervals.ZERO)


def _joined(
    tallies: TallyBuilder,
    weighted: list[tuple[int, p.Zones, int]],
    join: Join,
    function: network.TallyFunction,
) -> Child:
    atoms: dict[Atom, int] = {}
    for cards, zones, weight in weighted:
        atom = Break(cards, zones, intervals.ZERO)
        atoms[atom] = join(atoms.get(atom, 0), weight)
    return Child(tallies.tally(atoms, f"what is present for {tallies.reader}", join), function)
