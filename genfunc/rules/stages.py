"""Questions about draws: several texts over one set of classes, with stages for zones."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from genfunc.errors import GenfuncError, raise_together
from genfunc.model import Format, Number, changed_format
from genfunc.problem import types as p
from genfunc.rules import claims
from genfunc.rules.binding import Remarks, attempt, standing_faults
from genfunc.rules.conditions import condition
from genfunc.rules.partition import Partition
from genfunc.rules.quantities import counted, needed_amount
from genfunc.rules.scope import Looks, Scope, Source
from genfunc.rules.selectors import pieces, selected
from genfunc.rules.stock import Run
from genfunc.rules.stocking import stock_of
from genfunc.rules.syntax import Node
from genfunc.rules.tallies import Tally, Weights
from genfunc.text import normalize

_T = TypeVar("_T")


class Question(NamedTuple):
    """A text, the zones that it looks at, and the constants that only it may read."""

    text: str
    zones: p.Zones
    constants: Mapping[str, Number | str] = {}
    place: str = ""


class Stages(NamedTuple):
    """The classes, and each question over them, in the order given."""

    classes: tuple[p.CardClass, ...]
    conditions: tuple[p.Condition, ...]
    quantities: tuple[p.Quantity, ...]
    selections: tuple[p.Selection, ...]
    members: tuple[tuple[Run, ...], ...]
    """For each class: (index in `cards`, first kind, kinds)."""


def bind_stages(
    format: Format,
    conditions: Sequence[Question] = (),
    quantities: Sequence[Question] = (),
    selectors: Sequence[Question] = (),
    *,
    looks: Looks | None = None,
) -> Stages:
    """Bind the questions to the format's cards and parameters. Its zones cannot be named."""
    format = changed_format(format, choices={}, picks={})
    errors: list[GenfuncError] = []
    stock = stock_of(format, [q.text for q in (*conditions, *quantities, *selectors)], errors)
    scope = Scope(format, stock, {})
    scope.zones, scope.looks, parameters = (), looks, scope.parameters

    def bound(questions: Sequence[Question], bind: Callable[[Scope, Node], _T]) -> list[_T]:
        found = []
        for text, scope.view, constants, place in questions:
            scope.parameters = parameters | {normalize(name): v for name, v in constants.items()}
            found.append(attempt(scope, Source(text, place), bind, errors))
        return [each for each in found if each is not None]

    stated, amounts = bound(conditions, condition), bound(quantities, needed_amount)
    counts = bound(selectors, _selection)
    raise_together(errors + standing_faults(scope, stock.present))
    partition = Partition(stock, stock.present)
    for claim in stated:
        claims.split(claim, partition)
    tallies: list[Tally] = [*amounts, *counts]
    for tally in tallies:
        tally.split(partition)
    partition.close()
    remarks = Remarks()
    remarks.add(scope.remarks, stock.present)
    remarks.tell()
    return Stages(
        partition.card_classes([bounds.max for bounds in partition.bounds]),
        tuple(claim.lower(partition) for claim in stated),
        tuple(amount.lower(partition) for amount in amounts),
        tuple(count.selection(partition) for count in counts),
        tuple(tuple(partition.runs(group)) for group in range(len(partition.members))),
    )


def _selection(scope: Scope, node: Node) -> Weights:
    return counted(pieces(scope, selected(scope, node)))
