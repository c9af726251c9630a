"""A format's rules compiled under one pick of every choice, such as `hero = Mage`.

A format with no choices has one instance. It is made in two steps. The constructor compiles the
rules to `ir`, collecting errors and finding the cards that `only(...)` leaves playable. `lower`
then makes the classes and the `Problem`. The steps are apart because `refinement` compiles
some instances only to learn what they read.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from genfunc.errors import GenfuncError, InputError
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.rules import ir
from genfunc.rules.classes import Partition
from genfunc.rules.conditions import compile_condition
from genfunc.rules.memo import RuleMemo
from genfunc.rules.parser import calls
from genfunc.rules.quantities import needed_quantity
from genfunc.rules.rowsets import mask_of
from genfunc.rules.scope import Remarks, Scope, compile_text, place_of, standing_faults
from genfunc.rules.syntax import RuleText


class Instance:
    """The rules and the `--by` quantities, compiled under the picks of `scope`.

    The rules at the indexes `without` are checked, but then taken as true.
    """

    def __init__(
        self, scope: Scope, by: Sequence[str], without: Collection[int], memo: RuleMemo
    ) -> None:
        self.scope, self.by = scope, by
        errors: list[GenfuncError] = []
        self.errors = errors
        self.refused: list[tuple[str, int]] = []
        """Each choice whose `from` reads other picks, with a row that it does not allow them."""
        self.conditions: list[ir.RowCondition] = []
        playable_known = True
        for index, text in enumerate(scope.format.rules):
            source = RuleText(text, place_of(scope.format, text))
            if scope.picks or index in without:
                condition, own = memo.compiled(scope, source, errors)
                scope.read |= own.read
                # What a rule that is left out reads must not tell picks apart.
                if index not in without:
                    scope.include(own)
            else:
                condition, own = compile_text(scope, source, compile_condition, errors), scope
            if condition is None and calls(own.source.text, "only"):
                playable_known = False
            self.conditions.append(ir.TRUE if condition is None or index in without else condition)
        self.breakdowns = [
            compile_text(scope, RuleText(text, "--by"), needed_quantity, errors, is_number=True)
            or ir.RowLinear(0)
            for text in by
        ]
        self.required = [part for condition in self.conditions for part in ir.required(condition)]
        self.playable = scope.inventory.present & ~scope.inventory.unplayable
        for part in self.required:
            if isinstance(part, ir.RowOnly):
                self.playable &= ~part.barred
        # Where an `only` could not be read, it is not known which cards matter.
        errors += standing_faults(scope, self.playable if playable_known else 0)

    @cached_property
    def problem(self) -> p.Problem:
        """What `lower` made. If that has not been called, it is now, to count plain decks."""
        self.lower(p.Weighting.DECKS, Remarks())
        return self.problem

    @cached_property
    def partition(self) -> Partition:
        """The rows of the problem's classes."""
        self.lower(p.Weighting.DECKS, Remarks())
        return self.partition

    def lower(self, weighting: p.Weighting, remarks: Remarks, *, trim: bool = True) -> None:
        """Make the classes and the problem. With `trim`, cards that have no copy are one class."""
        scope, inventory = self.scope, self.scope.inventory
        live = self.playable & ~inventory.unowned() if trim else inventory.present
        live |= scope.counted_absent
        readers: list[ir.RowCondition | ir.RowQuantity] = [*self.conditions, *self.breakdowns]
        partition = self.partition = ir.partition_for(inventory, live, readers)
        conditions = [condition.lower(partition) for condition in self.conditions]
        if trim:
            conditions = _absorbed(conditions)
        quantities = [amount.lower(partition) for amount in self.breakdowns]
        offered = None if weighting in (p.Weighting.DECKS, p.Weighting.ORDERED) else self._offered()
        remarks.add(scope.remarks, self.playable)
        self.problem = p.Problem(
            scope.format.zones,
            partition.card_classes(offered),
            tuple(map(p.Rule, scope.format.rules, conditions)),
            tuple(map(p.Breakdown, self.by, quantities)),
            weighting,
        )

    def _offered(self) -> list[int | None]:
        """The copies that each class has to choose from, where copies are told apart."""
        partition, caps = self.partition, self._caps()
        offered = [bounds.max for bounds in partition.bounds]
        borrowed = []
        for group, cap in caps.items():
            bounds = partition.bounds[group]
            if not bounds.capped and (bounds.max is None or cap < bounds.max):
                offered[group] = cap
                borrowed.append(group)
        for group, rows in enumerate(partition.members):
            if offered[group] is None and not mask_of(rows) & self.playable:
                offered[group] = 0
        if None in offered:
            names = self._names([group for group, offer in enumerate(offered) if offer is None])
            raise InputError(
                f"To tell copies apart, each card needs a number of copies, but {names} can have "
                "any number. Give them a `max`, or add a rule such as each(all) <= 4."
            )
        if borrowed:
            text = (
                f"With no `max`, {self._names(borrowed)} can be had in as many copies "
                "as the tightest each(...) allows."
            )
            self.scope.remark(None, lambda _: text, note=True)
        return offered

    def _caps(self) -> Mapping[int, int]:
        """For each class, the tightest cap of an `each` that every deck must pass."""
        caps: dict[int, int] = {}
        for part in self.required:
            if isinstance(part, ir.RowEach):
                tests = [(c, allowed) for c, _, allowed in part.cards.by_class(self.partition)]
                for group, selection in part.groups.selections(self.partition):
                    tests += [(c, group.allowed) for c, _ in selection]
                for index, allowed in tests:
                    if (cap := intervals.cap(allowed) if allowed else 0) is not None:
                        caps[index] = min(cap, caps.get(index, cap))
        return caps

    def _names(self, groups: list[int]) -> str:
        partition = self.partition
        rows = sorted(row for group in groups for row in partition.members[group][:3])
        return partition.inventory.few_names(rows, sum(partition.kinds[group] for group in groups))


def _absorbed(conditions: list[p.Condition]) -> list[p.Condition]:
    """The rules, with `A or B` taken as true where `A` is a rule too. B may be costly to count."""
    return [
        p.TRUE
        if isinstance(each, p.AnyOf) and any(part in conditions for part in each.conditions)
        else each
        for each in conditions
    ]
