"""The compiler's drivers, which take a format through the stages and report its errors together.

`Compiler` serves counting and validation: it prepares what all picks share, and makes an `Instance`
for any one of them. `compile_zoned` serves the odds: it compiles several separate texts over one
set of classes. Both start from `inventory_of`, which works out each card's `kinds`, `min` and
`max`, since these may be arithmetic on parameters.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from genfunc.errors import GenfuncError, InputError, raise_together
from genfunc.model import Card, CardChoice, Format, Number, changed_format, texts_of
from genfunc.problem import types as p
from genfunc.rules import ir, refinement
from genfunc.rules.arithmetic import needed_expression
from genfunc.rules.choices import offers, pick_numbers, reads_choices, source_of
from genfunc.rules.conditions import compile_condition
from genfunc.rules.definitions import expanded, resolved
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import CardAmounts, Inventory, KindRun, build_inventory
from genfunc.rules.lint import misspelt_keys
from genfunc.rules.memo import RuleMemo
from genfunc.rules.parser import calls, parse, try_parse
from genfunc.rules.picks import Block
from genfunc.rules.quantities import copies_of, needed_quantity
from genfunc.rules.scope import (
    Looks,
    Remarks,
    Scope,
    ScopePicks,
    compile_text,
    place_of,
    standing_faults,
)
from genfunc.rules.selectors import zoneless
from genfunc.rules.syntax import Node, RuleText, placed, printable, quote, walk
from genfunc.rules.table import CardTable, shown, table_of
from genfunc.rules.words import suggestion
from genfunc.text import listed, normalize

_T = TypeVar("_T")


class Compiler:
    """Compiles a format under any picks. It holds the inventory and each choice's options."""

    def __init__(
        self,
        format: Format,
        remarks: Remarks,
        by: Sequence[str] = (),
        without: Collection[int] = (),
        named: Iterable[str] = (),
    ) -> None:
        """`named` are single kinds, such as `Hireling 2`, that are to have rows of their own."""
        self.format, self.by, self.without = format, by, without
        self.errors: list[GenfuncError] = []
        self.texts = [*texts_of(format), *by]
        self.inventory = inventory_of(format, [*self.texts, *map(quote, named)], self.errors)
        self.scope = Scope(format, self.inventory, {})
        self.offered = offers(self.scope, self.errors) if format.choices or format.picks else {}
        remarks.add(self.scope.remarks, self.inventory.present)
        self.fixed = [self._fixed_by(text) for text in by]
        """For each breakdown, its node if it is a choice or an attribute of one."""
        self.dependent = [
            (name, source_of(self.scope, name, choice))
            for name, choice in self.scope.choices.items()
            if isinstance(choice, CardChoice)
            and (tree := self._tree(choice.selector))
            and reads_choices(self.scope, tree)
        ]
        """The choices whose `from` reads other picks, each with that text."""
        self._read = set(self.scope.read)
        self._last: Instance | None = None
        self._memo = RuleMemo()

    def _tree(self, text: str) -> Node | None:
        """The tree with definitions written out. A syntax error is reported when compiling."""
        return try_parse(text) and try_parse(expanded(self.format, RuleText(text, "")).text)

    def _fixed_by(self, text: str) -> Node | None:
        node = self._tree(text)
        return node if node and self.scope.kind_of(node) in ("choice", "parameter") else None

    def blocks(self) -> list[Block]:
        """All picks in blocks, whose instances are not yet lowered. Raises the format's errors."""
        found: list[Block] = []
        if not self.format.choices:
            every: Iterable[Block] = [Block(self.instantiate({}), [])]
        else:
            numbers = pick_numbers(self.scope, self.offered)
            every = refinement.blocks(
                self.scope, self.offered, numbers, self._screens(), self.instantiate
            )
        for block in every:
            if not block.instance.refused:
                found.append(block)
                self.errors += block.instance.errors
            if self.errors and found:
                break
        if found or self.errors:
            self.raise_errors()
        return found

    def _screens(self) -> list[RuleText]:
        """The rules in force that call `picked`, and so may be about the picks alone."""
        format = self.format
        rules = [text for index, text in enumerate(format.rules) if index not in self.without]
        sources = [RuleText(text, place_of(format, text)) for text in rules if try_parse(text)]
        return [source for source in sources if calls(expanded(format, source).text, "picked")]

    def raise_errors(self, more: Iterable[GenfuncError] = ()) -> None:
        """Raise what has been found, once the rules have been compiled."""
        misspelt = misspelt_keys(self.format, self.inventory.table, self.texts, self._read)
        raise_together([*self.errors, *more, *misspelt])

    def instantiate(self, picked: ScopePicks) -> Instance:
        """The rules under one pick of each choice."""
        if self._last is None or self._last.scope.picks != picked:
            self._last = self.compiled(picked)
        return self._last

    def compiled(self, picked: ScopePicks) -> Instance:
        """As `instantiate`, but always a new instance."""
        scope = Scope(self.format, self.inventory, picked)
        errors: list[GenfuncError] = []
        refused = []
        for name, source in self.dependent:
            scope.singled_out.add(name)
            rows = compile_text(scope, source, zoneless, errors)
            for row in picked[name]:
                if rows is not None and not rows >> row & 1:
                    refused.append((name, row))
                errors += [fault.error(row) for fault in scope.faults if fault.rows >> row & 1]
            scope.faults.clear()
        for text, node in zip(self.by, self.fixed, strict=True):
            if node is not None and not names_card(scope, node):
                compile_text(scope, RuleText(text, "--by"), Scope.constant, errors)
        by = [text for text, node in zip(self.by, self.fixed, strict=True) if node is None]
        instance = Instance(scope, by, self.without, self._memo)
        instance.errors += errors
        instance.refused = [] if errors else refused
        self._read |= scope.read
        return instance


def names_card(scope: Scope, node: Node) -> bool:
    """Whether a breakdown is by the picked card itself."""
    choice, _, attribute = node.value.partition(".")
    return isinstance(scope.choices.get(choice), CardChoice) and attribute in ("", "name")


class ZonedText(NamedTuple):
    """A text, the zones that it looks at, and the constants that only it may read.

    In a question about draws, a zone is a stage of the game, such as the opening hand.
    """

    text: str
    zones: p.Zones
    constants: Mapping[str, Number | str] = {}
    place: str = ""


class CompiledTexts(NamedTuple):
    """The classes, and each text lowered over them, in the order given."""

    classes: tuple[p.CardClass, ...]
    conditions: tuple[p.Condition, ...]
    quantities: tuple[p.Quantity, ...]
    selections: tuple[p.Selection, ...]
    members: tuple[tuple[KindRun, ...], ...]
    """For each class: (index in `cards`, first kind, kinds)."""


def compile_zoned(
    format: Format,
    conditions: Sequence[ZonedText] = (),
    quantities: Sequence[ZonedText] = (),
    selectors: Sequence[ZonedText] = (),
    *,
    looks: Looks | None = None,
) -> CompiledTexts:
    """Compile texts against the format's cards and parameters. Its zones cannot be named."""
    format = changed_format(format, choices={}, picks={})
    errors: list[GenfuncError] = []
    written = [each.text for each in (*conditions, *quantities, *selectors)]
    inventory = inventory_of(format, [*written, *format.define.values()], errors)
    scope = Scope(format, inventory, {})
    scope.zones, scope.looks, parameters = (), looks, scope.parameters

    def compiled(
        texts: Sequence[ZonedText],
        compile_tree: Callable[[Scope, Node], _T],
        is_number: bool = False,
    ) -> list[_T]:
        found = []
        for text, zones, constants, place in texts:
            scope.view = zones
            scope.parameters = parameters | {normalize(name): v for name, v in constants.items()}
            source = RuleText(text, place)
            found.append(compile_text(scope, source, compile_tree, errors, is_number=is_number))
        return [each for each in found if each is not None]

    stated = compiled(conditions, compile_condition)
    amounts = compiled(quantities, needed_quantity, is_number=True)
    counts = compiled(selectors, copies_of)
    raise_together(errors + standing_faults(scope, inventory.present))
    partition = ir.partition_for(inventory, inventory.present, [*stated, *amounts, *counts])
    remarks = Remarks()
    remarks.add(scope.remarks, inventory.present)
    remarks.tell()
    return CompiledTexts(
        partition.card_classes([bounds.max for bounds in partition.bounds]),
        tuple(condition.lower(partition) for condition in stated),
        tuple(amount.lower(partition) for amount in amounts),
        tuple(count.selection(partition) for count in counts),
        tuple(tuple(partition.runs(group)) for group in range(len(partition.members))),
    )


def inventory_of(format: Format, texts: Iterable[str], errors: list[GenfuncError]) -> Inventory:
    """The inventory for compiling these texts. A wrong `kinds`, `min` or `max` adds to `errors`."""
    resolved(format)  # A faulty definition is reported once, not with each text.
    table = table_of(format.cards)
    computed = [_amounts(format, table, rows[0], errors) for rows in table.amounts.values()]
    return build_inventory(format, computed, texts)


def _amounts(
    format: Format, table: CardTable, entry: int, errors: list[GenfuncError]
) -> CardAmounts:
    """An entry's `kinds`, `min` and `max` as numbers."""
    card = table.entries[entry]
    written = {"kinds": card.kinds, "min": card.min, "max": card.max}
    numbers, found = {}, []
    for key, given in written.items():
        try:
            numbers[key] = _computed(format, card, key, given) if isinstance(given, str) else given
        except GenfuncError as error:
            found.append(error)
    kinds, low, high = numbers.get("kinds", 1), numbers.get("min") or 0, numbers.get("max")
    if high is not None and low > high and kinds:
        place = _place(format, card, "min")
        found.append(InputError(f"{place} is {shown(low)}, above its `max` of {shown(high)}."))
    errors += found
    return kinds or 0, low, high


def _place(format: Format, card: Card, key: str) -> str:
    return placed(card.origin or format.origin, f"`{key}` of {printable(card.name)}")


def _computed(format: Format, card: Card, key: str, text: str) -> int:
    """The whole number that a text computes from the parameters."""
    scope = Scope(format, Inventory(CardTable((), ()), format.key), {})
    scope.source = expanded(format, RuleText(text, _place(format, card, key)))
    tree = parse(scope.source.text, scope.source.place)
    for node in walk(tree):
        if node.kind in ("word", "text", "call") and scope.kind_of(node) != "parameter":
            known = list(format.parameters)
            advice = suggestion(node.value, known) or (
                f" The parameters are {listed(known)}." if known else " There are no parameters."
            )
            message = f"`{scope.written(node)}` is not a number or a parameter.{advice}"
            raise scope.error(node, message)
    number = needed_expression(scope, tree).value({})
    if not isinstance(number, int) or number < 0:
        wanted = "must not be negative" if number < 0 else "must be a whole number"
        raise scope.error(tree, f"This is {shown(number)}, but `{key}` {wanted}.")
    return number
