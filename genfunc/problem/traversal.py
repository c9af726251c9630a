"""Walking and rewriting the tree of a condition or a quantity.

The inner nodes of a tree combine values: `AllOf`, `Not`, `Compare`, `Linear` and the
like. Its leaves read the deck's cards, by class and zone. Code that only needs to find the
leaves, or to restate a tree over other classes or zones, uses these functions and so needs no
change when a new kind of node is added.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, assert_never, cast

from genfunc.problem import types as p
from genfunc.problem.types import Condition, Quantity, Zones
from genfunc.values import Number

Tree = Condition | Quantity
SomeTree = TypeVar("SomeTree", Condition, Quantity)
Leaf = p.Copies | p.Breaks | p.GroupBreaks | p.Largest | p.Cover | p.Separate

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

    >>> size = p.Copies(((0, 0, 1),))
    >>> outside = p.AnyOf((p.Compare(size, "<", 2), p.Compare(size, ">", 5)))
    >>> [(part.operator, part.bound) for part in conjuncts(p.Not(outside), through_not=True)]
    [('>=', 2), ('<=', 5)]
    """
    match condition:
        case p.AllOf(parts):
            for part in parts:
                yield from conjuncts(part, through_not=through_not)
        case p.Not(p.AnyOf(parts)) if through_not:
            yield from conjuncts(p.AllOf(tuple(map(p.Not, parts))), through_not=True)
        case p.Not(p.Not(inner)) if through_not:
            yield from conjuncts(inner, through_not=True)
        case p.Not(p.Compare(quantity, operator, bound)) if through_not:
            yield p.Compare(quantity, p.OPPOSITE[operator], bound)
        case _:
            yield condition


def joined(kind: type[p.AllOf] | type[p.AnyOf], parts: Sequence[Condition]) -> Condition:
    """The parts joined by `and` or `or`: flattened, and decided at once by a constant part."""
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, kind):
            flat += part.conditions
        elif isinstance(part, p.AllOf | p.AnyOf) and not part.conditions:
            return part
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


def subconditions(condition: Condition) -> Iterator[Condition]:
    """The condition and every condition within it, from left to right."""
    yield condition
    match condition:
        case p.AllOf(parts) | p.AnyOf(parts):
            for part in parts:
                yield from subconditions(part)
        case p.Not(inner):
            yield from subconditions(inner)


def with_comparisons(condition: Condition, change: Callable[[p.Compare], Condition]) -> Condition:
    """The condition with each comparison changed, from left to right."""
    match condition:
        case p.AllOf(parts) | p.AnyOf(parts):
            return type(condition)(tuple(with_comparisons(part, change) for part in parts))
        case p.Not(inner):
            return p.Not(with_comparisons(inner, change))
        case p.Compare():
            return change(condition)
    return condition


def leaves(tree: Tree) -> Iterator[Leaf]:
    """The parts of a tree that read cards."""
    match tree:
        case p.AllOf(parts) | p.AnyOf(parts) | p.Greatest(parts):
            for part in parts:
                yield from leaves(part)
        case p.Not(inner) | p.Compare(inner) | p.Divided(inner) | p.Holds(inner):
            yield from leaves(inner)
        case p.Linear(_, terms):
            for _, quantity in terms:
                yield from leaves(quantity)
        case p.Most(quantity, condition):
            yield from leaves(quantity)
            yield from leaves(condition)
        case _:
            yield tree


def readings(leaf: Leaf) -> Iterator[tuple[int, Zones, object]]:
    """Each (class, zones) that a leaf reads, with what a copy there means to the leaf.

    Two classes with the same readings are alike to this leaf.
    """
    match leaf:
        case p.Copies(weights):
            yield from ((each, 1 << zone, weight) for each, zone, weight in weights if weight)
        case p.Breaks(entries) | p.Largest(entries) | p.Cover(entries):
            yield from entries
        case p.GroupBreaks(groups):
            for place, (selection, _) in enumerate(groups):
                yield from ((each, zones, place) for each, zones in selection)
        case p.Separate(selections):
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
        case p.AllOf(parts) | p.AnyOf(parts):
            return type(tree)(tuple(with_leaves(part, change) for part in parts))
        case p.Not(inner):
            return p.Not(with_leaves(inner, change))
        case p.Compare(quantity, operator, bound):
            return p.Compare(with_leaves(quantity, change), operator, bound)
        case p.Divided(quantity, division, divisor):
            return p.Divided(with_leaves(quantity, change), division, divisor)
        case p.Linear(constant, terms):
            return p.Linear(constant, tuple((f, with_leaves(each, change)) for f, each in terms))
        case p.Holds(condition):
            return p.Holds(with_leaves(condition, change))
        case p.Greatest(quantities):
            return p.Greatest(tuple(with_leaves(each, change) for each in quantities))
        case p.Most(quantity, condition):
            return p.Most(with_leaves(quantity, change), with_leaves(condition, change))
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

    >>> remapped(p.Copies(((0, 0, 5),)), classes=lambda group: (0, 1))
    Copies(weights=((0, 0, 5), (1, 0, 5)))
    """
    return with_leaves(tree, lambda leaf: remapped_leaf(leaf, classes, zones))


def remapped_leaf(
    leaf: Leaf, classes: ClassMap = _same_class, zones: ZoneMap = _same_zones
) -> Leaf:
    """`remapped` for one leaf."""

    def selected(selection: p.Selection) -> p.Selection:
        return tuple(sorted({(new, zones(z)) for old, z in selection for new in classes(old)}))

    def entries(given: Sequence[tuple[int, Zones, _T]]) -> tuple[tuple[int, Zones, _T], ...]:
        found = dict.fromkeys((new, z, what) for old, z, what in given for new in classes(old))
        return tuple((new, zones(z), what) for new, z, what in sorted(found, key=lambda e: e[:2]))

    match leaf:
        case p.Copies(weights):
            return _remapped_copies(weights, classes, zones)
        case p.Breaks(tests):
            return p.Breaks(entries(tests))
        case p.Largest(values):
            return p.Largest(entries(values))
        case p.Cover(sets):
            return p.Cover(entries(sets))
        case p.GroupBreaks(groups):
            return p.GroupBreaks(tuple((selected(cards), allowed) for cards, allowed in groups))
        case p.Separate(selections):
            return p.Separate(tuple(map(selected, selections)))
        case _:
            assert_never(leaf)


def _remapped_copies(
    weights: Sequence[tuple[int, int, Number]], classes: ClassMap, zones: ZoneMap
) -> p.Copies:
    """Weights add where zones come to overlap, but not where classes merge."""
    before: dict[tuple[int, int], Number] = defaultdict(int)
    for old, zone, weight in weights:
        for new_zone in bits(zones(1 << zone)):
            before[old, new_zone] += weight
    after = {(new, z): weight for (old, z), weight in before.items() for new in classes(old)}
    return p.Copies(tuple((*cell, weight) for cell, weight in sorted(after.items()) if weight))
