"""Find what a deck holds that its format says it does not judge, for `validate`.

A format's `unchecked` entries name cards, by a selector, or decks, by a condition. They are
compiled apart from the rules, under the deck's own picks, so they add nothing to a count's work.
"""

from collections.abc import Iterator

from genfunc.deckspace.results import Unchecked
from genfunc.errors import GenfuncError, raise_together
from genfunc.model import CardChoice, Omission
from genfunc.problem import types as p
from genfunc.problem.evaluation import holds
from genfunc.rules import ir
from genfunc.rules.conditions import compile_condition
from genfunc.rules.inventory import CardId
from genfunc.rules.rowsets import mask_of
from genfunc.rules.scope import Remarks, Scope, compile_text, place_of, standing_faults
from genfunc.rules.selectors import Selected, in_any_zone, selected
from genfunc.rules.syntax import RuleText
from genfunc.rules.table import spellings

CopiesByCard = dict[CardId, tuple[int, ...]]


class Omissions:
    """A format's `unchecked` entries, compiled in a scope of their own."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._errors: list[GenfuncError] = []
        self._entries = [self._compiled(omission) for omission in scope.format.unchecked]
        raise_together(self._errors + standing_faults(scope, 0))
        inventory, remarks = scope.inventory, Remarks()
        remarks.add(scope.remarks, inventory.present)
        remarks.tell()
        conditions = [condition for _, _, condition, _ in self._entries]
        self._partition = ir.partition_for(inventory, inventory.present, conditions)
        self._problem = p.Problem(scope.format.zones, self._partition.card_classes(), ())

    def _compiled(self, omission: Omission) -> tuple[str, Selected | None, ir.RowCondition, str]:
        """The reason, the cards, the condition, and the picks that the condition reads."""
        scope, errors = self.scope, self._errors
        cards, when = (
            RuleText(t, place_of(scope.format, t)) for t in (omission.cards, omission.when)
        )
        rows = compile_text(scope, cards, selected, errors) if omission.cards else None
        scope.pick_reads.clear()
        scope.pick_tests.clear()
        scope.singled_out.clear()
        condition = compile_text(scope, when, compile_condition, errors) if omission.when else None
        read = [
            name
            for name in scope.choices
            if name in {*scope.pick_reads, *scope.pick_tests, *scope.singled_out}
        ]
        picks = ", ".join(text for name in read for text in self._spelt(name))
        return omission.reason, rows, condition or ir.TRUE, picks

    def _spelt(self, name: str) -> tuple[str, ...]:
        choice, at, inventory = (
            self.scope.choices[name],
            self.scope.picks[name],
            self.scope.inventory,
        )
        if isinstance(choice, CardChoice):
            return tuple(inventory.name(inventory.card(row)) for row in at)
        return tuple(text for index in at for text in spellings(choice[index]))

    def found(self, copies: CopiesByCard) -> tuple[Unchecked, ...]:
        """Each card or pick of this deck that is not judged, with the reason."""
        deck = {self._partition.locate(card): numbers for card, numbers in copies.items()}
        held = mask_of([self.scope.inventory.locate(card)[0] for card in copies])
        raise_together(standing_faults(self.scope, held))
        found = []
        for reason, rows, condition, picks in self._entries:
            if holds(condition.lower(self._partition), self._problem, deck):
                names = [picks or None] if rows is None else [*self._names(rows, copies)]
                found += [Unchecked(name, reason) for name in names]
        return tuple(dict.fromkeys(found))

    def _names(self, rows: Selected, copies: CopiesByCard) -> Iterator[str]:
        """The selected cards that are picked or in the deck."""
        scope, inventory = self.scope, self.scope.inventory
        for name, pick in scope.picks.items():
            if isinstance(scope.choices[name], CardChoice):
                chosen = [row for row in pick if in_any_zone(rows) >> row & 1]
                yield from (inventory.name(inventory.card(row)) for row in chosen)
        for card, numbers in copies.items():
            row = inventory.locate(card)[0]
            by_zone = rows if len(rows) > 1 else rows * len(numbers)
            if any(
                number and mask >> row & 1 for number, mask in zip(numbers, by_zone, strict=True)
            ):
                yield inventory.name(card)
