"""Say why a deck fails a rule, for `validate`: the values found, and the cards at fault.

The rule's condition is followed through `and`, `or` and `not` to the plain parts that make it fail,
and each gives a clause. `relic <= 1` may give "relic is 3 (2 Orb and 1 Crown)".
"""

from collections.abc import Iterator
from typing import NamedTuple

from genfunc.kernels.digits import with_separators
from genfunc.problem import types as p
from genfunc.problem.evaluation import copies_in, holds, value
from genfunc.problem.intervals import contains
from genfunc.problem.traversal import Leaf, readings
from genfunc.rules import ir
from genfunc.rules.definitions import expanded
from genfunc.rules.instance import Instance
from genfunc.rules.parser import parse
from genfunc.rules.syntax import RuleText, printable, walk
from genfunc.rules.table import elements, shown, spellings
from genfunc.text import counted, listed

NAMED = 8
"""The most cards that one sentence names."""


class Finding(NamedTuple):
    """A clause for people, and the cards that it blames."""

    text: str
    cards: tuple[str, ...] = ()


def copies_text(copies: int) -> str:
    """`no copy`, `1 copy`, `5 copies`."""
    return counted(copies, "copy", "copies") if copies else "no copy"


class Inspection:
    """One deck, with the format's rules as compiled for its picks."""

    def __init__(self, instance: Instance, deck: p.DeckCopies) -> None:
        self.instance, self.deck = instance, deck
        self.problem, self.partition = instance.problem, instance.partition

    def findings(self, rule: int) -> list[Finding]:
        """What is found against the rule at this index; nothing if it holds."""
        text, condition = self.problem.rules[rule]
        if holds(condition, self.problem, self.deck):
            return []
        source = expanded(self.instance.scope.format, RuleText(text, ""))
        found = [*self._against(source, self.instance.conditions[rule]), *self._given(source)]
        return list(dict.fromkeys(found)) or [Finding("no deck can pass it")]

    def absent(self, group: int) -> tuple[list[str], int]:
        """Some names of a class's cards that the deck lacks, and how many it lacks."""
        kinds = self.problem.classes[group].kinds
        held = {kind for (c, kind), copies in self.deck.items() if c == group and any(copies)}
        first = [kind for kind in range(min(kinds, len(held) + NAMED)) if kind not in held]
        return [self.name(group, kind) for kind in first[:NAMED]], kinds - len(held)

    def name(self, group: int, kind: int) -> str:
        """What a decklist calls a card."""
        return self.partition.inventory.name(self.partition.card(group, kind))

    def _given(self, source: RuleText) -> Iterator[Finding]:
        """The parameters and picks that a rule reads."""
        scope = self.instance.scope
        for node in sorted(walk(parse(source.text)), key=lambda node: node.start):
            if node.kind == "word" and scope.picks.get(node.value) == ():
                yield Finding(f"no {source.written(node)} is picked")
            elif (constant := scope.constant(node)) is not None:
                found = "missing" if constant.value is None else shown(constant.value)
                yield Finding(f"{source.written(node)} is {found}")

    def _against(self, source: RuleText, condition: ir.RowCondition) -> Iterator[Finding]:
        """The findings of each plain part that has the wrong truth value. `not` flips `wanted`."""
        waiting = [(condition, True)]
        while waiting:
            condition, wanted = waiting.pop()
            if holds(condition.lower(self.partition), self.problem, self.deck) == wanted:
                continue
            if isinstance(condition, ir.RowNot):
                wanted = not wanted
            waiting += [(part, wanted) for part in reversed(condition.parts)]
            if isinstance(condition, ir.RowCompare):
                yield from self._sides(source, condition, wanted)
            elif isinstance(condition, ir.RowSeparate):
                for node, count in condition.selectors:
                    copies = int(value(count.lower(self.partition), self.problem, self.deck))
                    yield Finding(f"{source.written(node)} has {copies_text(copies)}")
            elif isinstance(condition, ir.RowOnly):
                yield self._others(condition) if wanted else Finding("the deck has no other cards")
            elif isinstance(condition, ir.RowEach):
                yield from self._breakers(condition) if wanted else [Finding("every card passes")]

    def _sides(self, source: RuleText, condition: ir.RowCompare, wanted: bool) -> Iterator[Finding]:
        quantities = [amount.lower(self.partition) for _, amount in condition.sides]
        values = [value(quantity, self.problem, self.deck) for quantity in quantities]
        sides = zip(condition.sides, quantities, values, strict=True)
        for (node, amount), quantity, number in sides:
            if not amount.terms:
                continue
            text, cards = f"{source.written(node)} is {shown(number)}", {}
            # Only a value that is too high has cards at fault, and a zone's size has none.
            is_high = number > min(values) or not wanted
            if is_high and self.instance.scope.kind_of(node) not in ("zone", "built-in name"):
                cards = self._held(_raising_copies(quantity))
            yield Finding(f"{text} ({_with_copies(cards)})" if cards else text, tuple(cards))

    def _others(self, condition: ir.RowOnly) -> Finding:
        cards = self._held(condition.others.selection(self.partition))
        return Finding(f"the deck has {_with_copies(cards)}", tuple(cards))

    def _breakers(self, condition: ir.RowEach) -> Iterator[Finding]:
        """The cards, and the groups of cards, whose copies an `each` does not allow."""
        wrong: dict[str, int] = {}
        for group, zones, allowed in condition.cards.by_class(self.partition):
            held = self._held(((group, zones),), least=0)
            wrong |= {name: n for name, n in held.items() if not contains(allowed, n)}
            if not contains(allowed, 0) and (absent := self.absent(group))[1]:
                names = listed([*map(printable, absent[0])], absent[1], "or")
                yield Finding(f"there is no copy of {names}", tuple(absent[0]))
        yield from (Finding(f"{printable(n)} has {copies_text(c)}", (n,)) for n, c in wrong.items())
        for each, selection in condition.groups.selections(self.partition):
            cards = self._held(selection)
            if not contains(each.allowed, total := sum(cards.values())):
                first_row = next(iter(each.members.values()))[0]
                cell = self.partition.inventory.table.column(condition.attribute).cell[first_row]
                spelt = next(text for text in spellings(cell) if elements(text) == (each.value,))
                text = f"{condition.attribute} = {printable(spelt)} has {copies_text(total)}"
                yield Finding(f"{text} ({_with_copies(cards)})" if cards else text, tuple(cards))

    def _held(self, selection: p.Selection, least: int = 1) -> dict[str, int]:
        """The deck's cards among those selected, with their selected copies."""
        zones = dict(selection)
        selected = (
            (at, copies_in(n, zones[at[0]])) for at, n in self.deck.items() if at[0] in zones
        )
        return {self.name(*at): copies for at, copies in selected if copies >= least}


def _with_copies(cards: dict[str, int]) -> str:
    names = [f"{with_separators(n)} {printable(name)}" for name, n in list(cards.items())[:NAMED]]
    return listed(names, len(cards))


def _raising_copies(quantity: p.Quantity) -> p.Selection:
    """The copies that can raise a quantity. Only sums of plain counts have any to blame."""
    parts: list[tuple[int, p.Zones]] = []
    if isinstance(quantity, p.Linear):
        parts = [each for factor, q in quantity.terms if factor > 0 for each in _raising_copies(q)]
    elif isinstance(quantity, p.Copies):
        parts = [(group, 1 << zone) for group, zone, weight in quantity.weights if weight > 0]
    elif isinstance(quantity, Leaf):
        parts = [(group, zones) for group, zones, _ in readings(quantity)]
    selected: dict[int, p.Zones] = {}
    for group, zones in parts:
        selected[group] = selected.get(group, 0) | zones
    return tuple(selected.items())
