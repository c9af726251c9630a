"""Find the picks whose problems are a family: the same but for some bounds and the picked card.

Two thousand commanders of different prices make as many different problems, since each takes
another card out of the pool. Instances are compared here before they are lowered, which is the slow
step on a large pool. Each is reduced to its *outline*, in which the constants of its comparisons
are left out and the picked card is put back. Those with equal outlines are lowered once, together,
and only when their family is asked for.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeGuard

from genfunc.problem.family import ANY_VALUE, Family, Sibling, ValueRange
from genfunc.problem.types import Weighting
from genfunc.rules import ir
from genfunc.rules.compile import Compiler
from genfunc.rules.instance import Instance
from genfunc.rules.rowsets import Mask, RowSet, mask_of
from genfunc.rules.scope import Remarks


class _Particulars(NamedTuple):
    """What an outline leaves out."""

    ranges: dict[int, ValueRange]
    """By the number of a quantity, the values that comparisons allow it."""
    removed: int | None
    """The row of the picked card, if the rules bar it."""


class _TreeNumbers:
    """Gives trees the same number only if they mean the same. An unknown node equals no other."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._leaves: dict[Hashable, tuple[int, object]] = {}
        self._nodes: dict[ir.RowCondition | ir.RowQuantity, int] = {}

    def of(self, node: ir.RowCondition | ir.RowQuantity) -> int:
        """Instances share the nodes of most rules, so those are read only once."""
        if node not in self._nodes:
            self._nodes[node] = self._of_fields(node)
        return self._nodes[node]

    def _of_fields(self, node: ir.RowCondition | ir.RowQuantity) -> int:
        fields: list[Hashable]
        match node:
            case ir.RowCopies() | ir.RowBreaks() | ir.RowLargest() | ir.RowCover():
                fields = [self._of_parts(node.parts)]
            case ir.RowGroupBreaks():
                fields = [(group.allowed, self._of_members(group.members)) for group in node.groups]
            case ir.RowLinear():
                fields = [node.constant, *[(factor, self.of(term)) for factor, term in node.terms]]
            case ir.RowDivided():
                fields = [self.of(node.amount), node.sign, node.divisor]
            case ir.RowHolds():
                fields = [self.of(node.condition)]
            case ir.RowGreatest():
                fields = [*map(self.of, node.amounts)]
            case ir.RowCompare():
                fields = [node.sign, *map(self.of, node.quantities)]
            case ir.RowJunction():
                fields = [node.every, *map(self.of, node.parts)]
            case ir.RowNot() | ir.RowEach() | ir.RowOnly() | ir.RowSeparate():
                fields = [*map(self.of, node.parts), *map(self.of, node.quantities)]
            case _:
                fields = [node]
        return self._numbers.setdefault((type(node).__name__, tuple(fields)), len(self._numbers))

    def _of_parts(self, parts: Sequence[tuple[int, Hashable, RowSet]]) -> int:
        """Instances share the parts of a sum over the pool, so those are read only once."""
        identities = tuple(map(id, parts))
        if identities not in self._leaves:
            contents = [
                (z, v, tuple(rows) if isinstance(rows, list) else rows) for z, v, rows in parts
            ]
            number = self._numbers.setdefault(tuple(contents), len(self._numbers))
            # The parts are kept alive, so that no others get their ids.
            self._leaves[identities] = number, parts
        return self._leaves[identities][0]

    def _of_members(self, members: dict[int, list[int]]) -> int:
        """Instances share the members of a group too."""
        if id(members) not in self._leaves:
            contents = ("members", *[(zones, *rows) for zones, rows in members.items()])
            number = self._numbers.setdefault(contents, len(self._numbers))
            self._leaves[id(members)] = number, members
        return self._leaves[id(members)][0]


class Relatives:
    """Instances with one outline."""

    def __init__(
        self, compiler: Compiler, members: dict[Instance, _Particulars], numbers: _TreeNumbers
    ) -> None:
        self._compiler, self._members, self._numbers = compiler, members, numbers

    @cached_property
    def families(self) -> dict[Instance, Family]:
        """For each, a family in which it is the only sibling.

        All get the very same `problem` and `varied`, so their siblings can be put together.
        """
        return _lowered_together(self._compiler, self._members, self._numbers)


def relatives_among(compiler: Compiler, instances: Sequence[Instance]) -> dict[Instance, Relatives]:
    """The relatives of each instance that has any, itself included."""
    by_outline: dict[Hashable, dict[Instance, _Particulars]] = {}
    numbers = _TreeNumbers()
    for instance in instances:
        if instance.scope.counted_absent:
            continue  # Its barred cards stay in the problem, so its `only` cannot be left out.
        outline, particulars = _outline(instance, numbers)
        by_outline.setdefault(outline, {})[instance] = particulars
    found: dict[Instance, Relatives] = {}
    for members in by_outline.values():
        if len(members) > 1:
            found |= dict.fromkeys(members, Relatives(compiler, members, numbers))
    return found


def _outline(instance: Instance, numbers: _TreeNumbers) -> tuple[Hashable, _Particulars]:
    ranges: dict[int, ValueRange] = {}
    others = []
    for part in instance.required:
        if _is_bound(part):
            difference = _difference(part)
            number = numbers.of(ir.RowLinear(0, difference.terms))
            ranges[number] = ranges.get(number, ANY_VALUE).where(part.sign, -difference.constant)
        elif not _only_bars(part):
            others.append(numbers.of(part))
    by = tuple(map(numbers.of, instance.breakdowns))
    scope = instance.scope
    picked = [row for choice in sorted(scope.singled_out) for row in scope.picks[choice]]
    removed = next((row for row in picked if not instance.playable >> row & 1), None)
    outline = _pool(instance, removed), tuple(ranges), tuple(others), by
    return outline, _Particulars(ranges, removed)


def _pool(instance: Instance, removed: int | None) -> Mask:
    return instance.playable if removed is None else instance.playable | 1 << removed


def _is_bound(part: ir.RowCondition) -> TypeGuard[ir.RowCompare]:
    return isinstance(part, ir.RowCompare) and part.sign != "!="


def _difference(comparison: ir.RowCompare) -> ir.RowLinear:
    """The left side less the right."""
    (_, left), (_, right) = comparison.sides
    return ir.RowLinear(left.constant - right.constant, left.terms + right.times(-1).terms)


def _only_bars(part: ir.RowCondition) -> bool:
    """Whether it is an `only` that says no more than which cards are playable."""
    return isinstance(part, ir.RowOnly) and all(
        not (mask_of(rows) if isinstance(rows, list) else rows) & ~part.barred
        for _, _, rows in part.others.parts
    )


def _lowered_together(
    compiler: Compiler, members: dict[Instance, _Particulars], numbers: _TreeNumbers
) -> dict[Instance, Family]:
    """Compile the first member again, and lower it without what the members differ in."""
    first, (ranges, removed) = next(iter(members.items()))
    varying = [n for n in ranges if any(each.ranges[n] != ranges[n] for each in members.values())]
    common = compiler.compiled(first.scope.picks)
    varied: dict[int, tuple[str, ir.RowLinear]] = {}
    for place, condition in enumerate(common.conditions):
        kept = []
        for part in ir.required(condition):
            if _is_bound(part):
                amount = ir.RowLinear(0, _difference(part).terms)
                if (number := numbers.of(amount)) in varying:
                    varied[number] = compiler.format.rules[place], amount
                    continue
            if not _only_bars(part):
                kept.append(part)
        common.conditions[place] = ir.joined(True, kept[::-1])
    common.by = [*first.by, *[varied[number][0] for number in varying]]
    common.breakdowns += [varied[number][1] for number in varying]
    common.playable = _pool(first, removed)
    common.lower(Weighting.DECKS, Remarks())
    by, quantities = common.problem.by[: len(first.by)], common.problem.by[len(first.by) :]
    problem, found = replace(common.problem, by=by), {}
    for instance, (own, row) in members.items():
        group = None if row is None else common.partition.class_of[row]
        sibling = Sibling(tuple([own[number] for number in varying]), group)
        found[instance] = Family(problem, quantities, (sibling,))
    return found
