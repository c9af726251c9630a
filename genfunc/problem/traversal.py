"""Walking and rewriting the tree of a condition or a quantity.

The inner nodes of a tree combine values: `AllOf`, `AnyOf`, `Not`, `Compare`, `Linear` and
`Divided`. Its leaves read the deck's cards, by class and zone. Code that only needs to find the
leaves, or to restate a tree over other classes or zones, uses these functions and so needs no
change when a new kind of node is added.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, assert_never, cast

from genfunc.problem.types import (
    OPPOSITE,
    AllOf,
    AnyOf,
    Breaks,
    Compare,
    Condition,
    Copies,
    Cover,
    Divided,
    GroupBreaks,
    Largest,
    Linear,
    Not,
    Quantity,
    Selection,
    Separate,
    Zones,
)
from genfunc.values import Number

Tree = Condition | Quantity
SomeTree = TypeVar("SomeTree", Condition, Quantity)
Leaf = Copies | Breaks | GroupBreaks | Largest | Cover | Separate

ClassMap = Callable[[int], Sequence[int]]
"""For each class, the new classes that its cards are in."""
ZoneMap = Callable[[Zones], Zones]
"""For a set of zones, the new zones that stand for it."""

_T = TypeVar("_T")


def bits(mask: int) -> list[int]:
    """The positions of the set bits, lowest first.

    >>> bits(0b1010)
    [1, 3]
    """
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def conjuncts(condition: Condition, *, through_not: bool = False) -> Iterator[Condition]:
    """Split a condition at `and`, into parts that must all hold.

    With `through_not`, negations are pushed inwards first, so that `not (a or b)` splits too and
    `not (q <= 3)` becomes `q > 3`.

    >>> size = Copies(((0, 0, 1),))
    >>> outside = AnyOf((Compare(size, "<", 2), Compare(size, ">", 5)))
    >>> [(part.operator, part.bound) for part in conjuncts(Not(outside), through_not=True)]
    [('>=', 2), ('<=', 5)]
    """
    match condition:
        case AllOf(parts):
            for part in parts:
                yield from conjuncts(part, through_not=through_not)
        case Not(AnyOf(parts)) if through_not:
            yield from conjuncts(AllOf(tuple(map(Not, parts))), through_not=True)
        case Not(Not(inner)) if through_not:
            yield from conjuncts(inner, through_not=True)
        case Not(Compare(quantity, operator, bound)) if through_not:
            yield Compare(quantity, OPPOSITE[operator], bound)
        case _:
            yield condition


def joined(kind: type[AllOf] | type[AnyOf], parts: Sequence[Condition]) -> Condition:
    """The parts joined by `and` or `or`: flattened, and decided at once by a constant part."""
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, kind):
            flat += part.conditions
        elif isinstance(part, AllOf | AnyOf) and not part.conditions:
            return part
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


def subconditions(condition: Condition) -> Iterator[Condition]:
    """The condition and every condition within it, from left to right."""
    yield condition
    match condition:
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from subconditions(part)
        case Not(inner):
            yield from subconditions(inner)


def with_comparisons(condition: Condition, change: Callable[[Compare], Condition]) -> Condition:
    """The condition with each comparison changed, from left to right."""
    match condition:
        case AllOf(parts) | AnyOf(parts):
            return type(condition)(tuple(with_comparisons(part, change) for part in parts))
        case Not(inner):
            return Not(with_comparisons(inner, change))
        case Compare():
            return change(condition)
    return condition


def leaves(tree: Tree) -> Iterator[Leaf]:
    """The parts of a tree that read cards."""
    match tree:
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from leaves(part)
        case Not(inner) | Compare(inner) | Divided(inner):
            yield from leaves(inner)
        case Linear(_, terms):
            for _, quantity in terms:
                yield from leaves(quantity)
        case _:
            yield tree


def readings(leaf: Leaf) -> Iterator[tuple[int, Zones, object]]:
    """Each (class, zones) that a leaf reads, with what a copy there means to the leaf.

    Two classes with the same readings are alike to this leaf.
    """
    match leaf:
        case Copies(weights):
            yield from ((each, 1 << zone, weight) for each, zone, weight in weights if weight)
        case Breaks(entries) | Largest(entries) | Cover(entries):
            yield from entries
        case GroupBreaks(groups):
            for place, (selection, _) in enumerate(groups):
                yield from ((each, zones, place) for each, zones in selection)
        case Separate(selections):
            for place, selection in enumerate(selections):
                yield from ((each, zones, place) for each, zones in selection)
        case _:
            assert_never(leaf)


def zones_read(*trees: Tree) -> Zones:
    """The zones that the trees look at."""
    found = 0
    for tree in trees:
        for leaf in leaves(tree):
            for _, zones, _ in readings(leaf):
                found |= zones
    return found


def with_leaves(tree: SomeTree, change: Callable[[Leaf], Tree]) -> SomeTree:
    """The tree with each leaf changed: a quantity to a quantity, a condition to a condition."""
    match tree:
        case AllOf(parts) | AnyOf(parts):
            return type(tree)(tuple(with_leaves(part, change) for part in parts))
        case Not(inner):
            return Not(with_leaves(inner, change))
        case Compare(quantity, operator, bound):
            return Compare(with_leaves(quantity, change), operator, bound)
        case Divided(quantity, division, divisor):
            return Divided(with_leaves(quantity, change), division, divisor)
        case Linear(constant, terms):
            return Linear(constant, tuple((f, with_leaves(each, change)) for f, each in terms))
        case _:
            return cast(SomeTree, change(tree))


def _same_class(group: int) -> Sequence[int]:
    return (group,)


def _same_zones(zones: Zones) -> Zones:
    return zones


def remapped(
    tree: SomeTree, classes: ClassMap = _same_class, zones: ZoneMap = _same_zones
) -> SomeTree:
    """The same condition or quantity, over new classes and zones.

    A class may be split into several, or dropped. Classes may be merged if the tree reads them
    alike. Here class 0 is split into classes 0 and 1:

    >>> remapped(Copies(((0, 0, 5),)), classes=lambda group: (0, 1))
    Copies(weights=((0, 0, 5), (1, 0, 5)))
    """
    return with_leaves(tree, lambda leaf: remapped_leaf(leaf, classes, zones))


def remapped_leaf(
    leaf: Leaf, classes: ClassMap = _same_class, zones: ZoneMap = _same_zones
) -> Leaf:
    """`remapped` for one leaf."""

    def selected(selection: Selection) -> Selection:
        return tuple(sorted({(new, zones(z)) for old, z in selection for new in classes(old)}))

    def entries(given: Sequence[tuple[int, Zones, _T]]) -> tuple[tuple[int, Zones, _T], ...]:
        found = dict.fromkeys((new, z, what) for old, z, what in given for new in classes(old))
        return tuple((new, zones(z), what) for new, z, what in sorted(found, key=lambda e: e[:2]))

    match leaf:
        case Copies(weights):
            return _remapped_copies(weights, classes, zones)
        case Breaks(tests):
            return Breaks(entries(tests))
        case Largest(values):
            return Largest(entries(values))
        case Cover(sets):
            return Cover(entries(sets))
        case GroupBreaks(groups):
            return GroupBreaks(tuple((selected(cards), allowed) for cards, allowed in groups))
        case Separate(selections):
            return Separate(tuple(map(selected, selections)))
        case _:
            assert_never(leaf)


def _remapped_copies(
    weights: Sequence[tuple[int, int, Number]], classes: ClassMap, zones: ZoneMap
) -> Copies:
    """Weights add where zones come to overlap, but not where classes merge."""
    before: dict[tuple[int, int], Number] = defaultdict(int)
    for old, zone, weight in weights:
        for new_zone in bits(zones(1 << zone)):
            before[old, new_zone] += weight
    after = {(new, z): weight for (old, z), weight in before.items() for new in classes(old)}
    return Copies(tuple((*cell, weight) for cell, weight in sorted(after.items()) if weight))
