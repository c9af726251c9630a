"""A format's rules under one pick of every choice, as a problem."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from genfunc.errors import (
    GenfuncError,
    GenfuncNote,
    InputError,
    LimitError,
    tell,
)
from genfunc.model import Format
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.rules import claims
from genfunc.rules.conditions import condition
from genfunc.rules.parser import MAX_LEVELS, parse
from genfunc.rules.partition import Partition
from genfunc.rules.quantities import needed_amount
from genfunc.rules.rowsets import Mask, first_row, mask_of
from genfunc.rules.scope import ALWAYS, Remark, Scope, Source, UnreadableError
from genfunc.rules.stock import Stock
from genfunc.rules.syntax import Node
from genfunc.rules.tallies import Amount

_T = TypeVar("_T")


def place_of(format: Format, text: str) -> str:
    """Where a rule was written."""
    return format.places.get(text, format.origin)


def attempt(
    scope: Scope, source: Source, bind: Callable[[Scope, Node], _T], errors: list[GenfuncError]
) -> _T | None:
    """Bind one text. If it is wrong, add to `errors`, so that the other texts are still read."""
    scope.source, before = source, len(scope.faults)
    try:
        return bind(scope, parse(source.text, source.place))
    except UnreadableError as error:
        errors.append(InputError(str(error)))
    except GenfuncError as error:
        errors.append(error)
    except RecursionError:
        whole = Node("text", 0, len(source.text))
        errors.append(LimitError(source.point(whole, f"This is nested past {MAX_LEVELS} levels.")))
    del scope.faults[before:]
    return None


def standing_faults(scope: Scope, rows: Mask) -> list[GenfuncError]:
    """The errors of the faults on these rows, and of those that no card is to blame for."""
    return [
        fault.error(first_row(fault.rows & rows))
        for fault in scope.faults
        if fault.rows == ALWAYS or fault.rows & rows
    ]


class Remarks:
    """The notes and warnings of all picks, each to be told once."""

    def __init__(self) -> None:
        self._found: dict[Hashable, Remark] = {}

    def add(self, remarks: Iterable[Remark], playable: Mask) -> None:
        """Keep the remarks that bear on playable rows."""
        for remark in remarks:
            rows = ALWAYS if remark.rows == ALWAYS else remark.rows & playable
            if rows:
                earlier = self._found.setdefault(remark.key, remark._replace(rows=0))
                self._found[remark.key] = earlier._replace(rows=earlier.rows | rows)

    def tell(self) -> None:
        """Tell them all."""
        for remark in self._found.values():
            tell(remark.text(remark.rows))


class Binding:
    """The rules and breakdowns, read under the picks of `scope`."""

    partition: Partition
    problem: p.Problem

    def __init__(self, scope: Scope, by: Sequence[str], without: Collection[int]) -> None:
        self.scope, self.by = scope, by
        errors: list[GenfuncError] = []
        self.errors = errors
        self.refused: list[str] = []
        """The choices whose `from` reads other picks, and does not allow this one with them."""
        self.claims: list[claims.Claim] = []
        sound = True
        for index, text in enumerate(scope.format.rules):
            faults, remarks = len(scope.faults), len(scope.remarks)
            claim = attempt(scope, Source(text, place_of(scope.format, text)), condition, errors)
            if index in without:
                del scope.faults[faults:], scope.remarks[remarks:]
            sound &= claim is not None or "only" not in text.lower()
            self.claims.append(claims.YES if claim is None or index in without else claim)
        self.amounts = [
            attempt(scope, Source(text, "--by"), needed_amount, errors) or Amount(0) for text in by
        ]
        self.required = [part for claim in self.claims for part in claims.required(claim)]
        self.playable = scope.stock.present & ~scope.stock.unplayable
        for part in self.required:
            if isinstance(part, claims.Only):
                self.playable &= ~part.barred
        # Where an `only` could not be read, it is not known which cards matter.
        errors += standing_faults(scope, self.playable * sound)

    def close(self, weighting: p.Weighting, remarks: Remarks, *, trim: bool = True) -> None:
        """Make the classes and the problem. With `trim`, cards that have no copy are one class."""
        scope, stock = self.scope, self.scope.stock
        live = self.playable & ~_unowned(stock) if trim else stock.present
        partition = self.partition = Partition(stock, live)
        for claim in self.claims:
            claims.split(claim, partition)
        for amount in self.amounts:
            amount.split(partition)
        partition.close()
        conditions = [claim.lower(partition) for claim in self.claims]
        quantities = [amount.lower(partition) for amount in self.amounts]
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
            self.scope.remarks.append(Remark("offered", ALWAYS, lambda _: GenfuncNote(text)))
        return offered

    def _caps(self) -> Mapping[int, int]:
        """For each class, the tightest cap of an `each` that every deck must pass."""
        caps: dict[int, int] = {}
        for part in self.required:
            if isinstance(part, claims.Each):
                tests = [(c, spans) for c, _, spans in part.cards.by_class(self.partition)]
                for group, selection in part.groups.selections(self.partition):
                    tests += [(c, group.spans) for c, _ in selection]
                for index, spans in tests:
                    if (cap := intervals.cap(spans) if spans else 0) is not None:
                        caps[index] = min(cap, caps.get(index, cap))
        return caps

    def _names(self, groups: list[int]) -> str:
        partition = self.partition
        rows = sorted(row for group in groups for row in partition.members[group][:3])
        return partition.stock.few_names(rows, sum(partition.kinds[group] for group in groups))


def _unowned(stock: Stock) -> Mask:
    """The rows that can have no copy for want of one in the collection."""
    empty = [bounds.max == 0 for bounds in stock.bounds]
    if not any(empty):
        return 0
    return mask_of([row for row, label in enumerate(stock.bounds_of) if empty[label]])
