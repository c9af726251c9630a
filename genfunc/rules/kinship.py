"""Find the picks whose problems are a family: the same but for some bounds and the picked card.

Two thousand commanders of different prices make as many different problems, since each takes
another card out of the pool. Instances are compared here before they are lowered, which is the slow
step on a large pool. Each is reduced to its *outline*, in which the constants of its comparisons
are left out and the picked card is put back. Those with equal outlines are lowered once, together,
and only when their family is asked for.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple, TypeGuard

from genfunc.problem import intervals
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.family import ANY_VALUE, Family, Sibling, ValueRange
from genfunc.problem.types import OPPOSITE, Weighting, Zones
from genfunc.rules import ir
from genfunc.rules.compile import Compiler
from genfunc.rules.instance import Instance
from genfunc.rules.rowsets import Mask, RowSet, mask_of
from genfunc.rules.scope import Remarks

_CardParts = Sequence[tuple[Zones, Hashable, RowSet]]


class _Particulars(NamedTuple):
    """What an outline leaves out, and its pool."""

    ranges: dict[int, ValueRange]
    """By the number of a quantity, the values that comparisons allow it."""
    removed: int | None
    """The row of the picked card, if the rules bar it."""
    pool: Mask
    """The rows that the rules do not bar, with that one put back."""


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

    def _of_parts(self, parts: _CardParts) -> int:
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
    others, pool, picked = [], instance.playable, _singled_out(instance)
    for part in instance.required:
        if (barred := _barred(instance, part)) is not None:
            pool &= ~barred
        elif _is_bound(part):
            difference = _difference(part)
            number = numbers.of(ir.RowLinear(0, difference.terms))
            ranges[number] = ranges.get(number, ANY_VALUE).where(part.sign, -difference.constant)
        else:
            others.append(numbers.of(part))
    by = tuple(map(numbers.of, instance.breakdowns))
    removed = next((row for row in picked if not pool >> row & 1), None)
    if removed is not None:
        pool |= 1 << removed
    return (pool, tuple(ranges), tuple(others), by), _Particulars(ranges, removed, pool)


def _singled_out(instance: Instance) -> list[int]:
    """The rows of the picked cards that the rules tell from all others."""
    scope = instance.scope
    return [row for choice in sorted(scope.singled_out) for row in scope.picks[choice]]


def _is_bound(part: ir.RowCondition) -> TypeGuard[ir.RowCompare]:
    return isinstance(part, ir.RowCompare) and part.sign != "!="


def _difference(comparison: ir.RowCompare) -> ir.RowLinear:
    """The left side less the right."""
    (_, left), (_, right) = comparison.sides
    return ir.RowLinear(left.constant - right.constant, left.terms + right.times(-1).terms)


def _barred(instance: Instance, part: ir.RowCondition) -> Mask | None:
    """The rows that a condition bars, if it says no more than that they have no copy.

    Besides `only`, that is any other way to bar a picked card, such as `count(leader) = 0`.
    """
    if isinstance(part, ir.RowOnly):
        return None if _rows_in(part.others.parts) & ~part.barred else part.barred
    picked = _singled_out(instance)
    parts = _without_copies(part) if picked else None
    if parts is None or any(zones != instance.scope.view for zones, _, _ in parts):
        return None
    rows = _rows_in(parts)
    return rows if any(rows >> row & 1 for row in picked) else None


def _without_copies(part: ir.RowCondition) -> _CardParts | None:
    """Some cards in some zones, if the condition holds exactly when they have no copy there."""
    if isinstance(part, ir.RowEach):
        is_zero = all(allowed == intervals.ZERO for _, allowed, _ in part.cards.parts)
        return part.cards.parts if is_zero and not part.groups.groups else None
    comparison = part.parts[0] if isinstance(part, ir.RowNot) else part
    if not isinstance(comparison, ir.RowCompare):
        return None
    sign = comparison.sign if comparison is part else OPPOSITE[comparison.sign]
    passes, difference = COMPARISONS[sign], _difference(comparison)
    if sign == "!=" or not passes(difference.constant, 0):
        return None
    # If one copy of any card fails, and none can make up for another, then all copies fail.
    parts, rising = [], set()
    for factor, term in difference.terms:
        if not isinstance(term, ir.RowCopies):
            return None
        for _, weight, _ in term.parts:
            if passes(difference.constant + factor * weight, 0):
                return None
            rising.add(factor * weight > 0)
        parts += term.parts
    return parts if len(rising) == 1 else None


def _rows_in(parts: _CardParts) -> Mask:
    return reduce(or_, [mask_of(r) if isinstance(r, list) else r for _, _, r in parts], 0)


def _lowered_together(
    compiler: Compiler, members: dict[Instance, _Particulars], numbers: _TreeNumbers
) -> dict[Instance, Family]:
    """Compile the first member again, and lower it without what the members differ in."""
    first, (ranges, _, pool) = next(iter(members.items()))
    varying = [n for n in ranges if any(each.ranges[n] != ranges[n] for each in members.values())]
    common = compiler.compiled(first.scope.picks)
    varied: dict[int, tuple[str, ir.RowLinear]] = {}
    for place, condition in enumerate(common.conditions):
        kept = []
        for part in ir.required(condition):
            if _barred(common, part) is not None:
                continue
            if _is_bound(part):
                amount = ir.RowLinear(0, _difference(part).terms)
                if (number := numbers.of(amount)) in varying:
                    varied[number] = compiler.format.rules[place], amount
                    continue
            kept.append(part)
        common.conditions[place] = ir.joined(True, kept[::-1])
    common.by = [*first.by, *[varied[number][0] for number in varying]]
    common.breakdowns += [varied[number][1] for number in varying]
    common.playable = pool
    common.lower(Weighting.DECKS, Remarks())
    by, quantities = common.problem.by[: len(first.by)], common.problem.by[len(first.by) :]
    problem, found = replace(common.problem, by=by), {}
    for instance, (own, row, _) in members.items():
        group = None if row is None else common.partition.class_of[row]
        sibling = Sibling(tuple([own[number] for number in varying]), group)
        found[instance] = Family(problem, quantities, (sibling,))
    return found
