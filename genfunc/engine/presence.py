"""Quantities that depend only on which cards are present: `max`, `cover` and `values`.

Each is a joined tally, whose value is a small state and not a sum.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, combinations
from math import comb, lcm
from operator import or_

from genfunc.engine.feeds import CoverSize, Function, Lookup, Members
from genfunc.engine.network import Atom, Break, Child
from genfunc.engine.tallies import Form, Tallies, combined
from genfunc.errors import LimitError
from genfunc.model import Number
from genfunc.problem import intervals
from genfunc.problem import types as p

MOST_SETS = 100_000
"""Sets of values that one `cover` or `values` may track."""

Entry = tuple[int, p.Zones, frozenset[int]]
"""A class, the zones in which a copy counts, and the elements that it has."""


def largest(tallies: Tallies, values: Iterable[tuple[int, p.Zones, Number]]) -> Form:
    """The largest value present, as a tally of ranks."""
    present = [entry for entry in values if entry[0] not in tallies.barred]
    if not present:
        return Form(0, {})
    order = sorted({value for _, _, value in present})
    rank = {value: i for i, value in enumerate(order, 1)}
    denominator = lcm(*[value.denominator for value in order])
    table = Lookup(tuple([int(value * denominator) for value in order]))
    weighted = [(cards, zones, rank[value]) for cards, zones, value in present]
    return Form(0, {_joined(tallies, weighted, max, table): Fraction(1, denominator)})


def cover(tallies: Tallies, sets: Iterable[Entry], most: int | None) -> Form:
    """The smallest cover; any value above `most` may stand for any other above it."""
    islands = _islands([entry for entry in sets if entry[0] not in tallies.barred])
    return combined(0, [(1, _island_cover(tallies, *island, most)) for island in islands])


def _island_cover(
    tallies: Tallies, elements: list[int], sets: list[Entry], most: int | None
) -> Form:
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
        needs: int("".join(["01"[needs.isdisjoint(chosen)] for chosen in candidates]), 2)
        for needs in different
    }
    weighted = [(cards, zones, failing[needs]) for cards, zones, needs in sets]
    return Form(0, {_joined(tallies, weighted, or_, CoverSize(ends)): 1})


@dataclass(frozen=True)
class _Union:
    """The union of sets of bits, where all sets of more than `most` stand as the `full` one."""

    most: int
    full: int

    def __call__(self, a: int, b: int) -> int:
        return a | b if (a | b).bit_count() <= self.most else self.full


def groups_present(tallies: Tallies, groups: list[p.Selection], most: int) -> Form:
    """How many groups have a copy; any value above `most` may stand for any other above it.

    Groups that overlap cannot fold apart, so they share one tally: the set of those present.
    """
    within: dict[tuple[int, p.Zones], set[int]] = {}
    for group, selection in enumerate(groups):
        for cards, zones in selection:
            if cards not in tallies.barred:
                within.setdefault((cards, zones), set()).add(group)
    parts = []
    for elements, sets in _islands([(*key, frozenset(each)) for key, each in within.items()]):
        if len(elements) == 1 or not _are_few(len(elements), most):
            parts += [tallies.broken(groups[group], ((0, 0),)) for group in elements]
            continue
        bit = {element: 1 << place for place, element in enumerate(elements)}
        weighted = [(cards, zones, sum(map(bit.__getitem__, each))) for cards, zones, each in sets]
        union = _Union(max(most, 0), (1 << len(elements)) - 1)
        parts.append(Form(0, {_joined(tallies, weighted, union, Members()): 1}))
    return combined(0, [(1, part) for part in parts])


def _are_few(elements: int, most: int) -> bool:
    """Whether the sets of at most so many elements can be tracked."""
    counts = accumulate(comb(elements, size) for size in range(min(most, elements) + 1))
    return all(count <= MOST_SETS for count in counts)


def _islands(sets: list[Entry]) -> list[tuple[list[int], list[Entry]]]:
    """The sets in parts that share no element, even through other sets, with their elements."""
    holders: dict[int, list[Entry]] = {}
    for entry in sets:
        for element in sorted(entry[2]):
            holders.setdefault(element, []).append(entry)
    islands = []
    while holders:
        first, found = holders.popitem()
        elements, entries = [first], dict.fromkeys(found)
        for entry in found:
            for element in sorted(holders.keys() & entry[2]):
                elements.append(element)
                new = [each for each in holders.pop(element) if each not in entries]
                entries.update(dict.fromkeys(new))
                found += new
        islands.append((sorted(elements), list(entries)))
    return islands[::-1]


def _any_of(tallies: Tallies, sets: list[Entry]) -> Form:
    zones_of: dict[int, p.Zones] = {}
    for cards, zones, _ in sets:
        zones_of[cards] = zones_of.get(cards, 0) | zones
    return tallies.broken(tuple(zones_of.items()), ((0, 0),))


def _joined(
    tallies: Tallies,
    weighted: list[tuple[int, p.Zones, int]],
    join: Callable[[int, int], int],
    function: Function,
) -> Child:
    atoms: dict[Atom, int] = {}
    for cards, zones, weight in weighted:
        atom = Break(cards, zones, intervals.ZERO)
        atoms[atom] = join(atoms.get(atom, 0), weight)
    return Child(tallies.tally(atoms, f"what is present for {tallies.reader}", join), function)
