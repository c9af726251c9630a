"""Judge one decklist by a format's rules, without counting.

The list's names are matched to the format's cards, zones and choices. The rules are then compiled
for the list's own picks and evaluated on the deck, and `findings` words each failure. Everything
that is wrong is reported together: unknown cards, picks, rules, each card's `min` and `max`, and
the collection. `unchecked` finds what the format does not judge. Nothing is counted unless
the deck's number is asked for.
"""

from collections.abc import Iterator
from dataclasses import replace

from genfunc import rules
from genfunc.deckspace.findings import NAMED, Inspection, copies_text
from genfunc.deckspace.results import Broken, Validation
from genfunc.deckspace.unchecked import CopiesByCard, Omissions
from genfunc.errors import GenfuncError, InputError, note, silenced
from genfunc.files.names import Names
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.model import CardChoice, Decklist, Format
from genfunc.problem.types import Weighting
from genfunc.rules.choices import fixed_value, is_unowned
from genfunc.rules.compile import Compiler, inventory_of
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import CardId, owned_copies
from genfunc.rules.picks import Pick
from genfunc.rules.scope import Remarks, Scope
from genfunc.rules.syntax import printable
from genfunc.rules.table import shown
from genfunc.text import listed, normalize


class Validator:
    """Judges decks by one format. It keeps the rules compiled for the latest picks."""

    def __init__(self, format: Format) -> None:
        self.format = format
        errors: list[GenfuncError] = []
        self.inventory = inventory_of(format, (), errors)
        if errors:
            # This raises all of the format's errors together, as counting would.
            rules.check_format(format)
        self.names = Names(format.cards, format.key, self.inventory.entry_kinds)
        self._last: tuple[dict[str, Pick], Instance | None, list[Broken]] | None = None
        self._omissions: Omissions | None = None

    def validate(self, decklist: Decklist, limits: Limits | None = None) -> Validation:
        """Everything that the deck breaks. With `limits`, a legal deck's number too."""
        broken: list[Broken] = []
        listed_picks = self._picks(decklist, broken)
        copies = self._copies(decklist, broken)
        if listed_picks is None:
            rules.check_format(self.format)
            return Validation(False, tuple(broken))
        last = self._last
        if last is None or last[0] != listed_picks:
            last = self._last = listed_picks, *self._compile(listed_picks)
        _, instance, refused = last
        if instance is None:
            return Validation(False, (*refused, *broken))
        deck = {instance.partition.locate(card): numbers for card, numbers in copies.items()}
        inspection = Inspection(instance, deck)
        failed = list(_broken_rules(inspection))
        # A `counting` rule only narrows what is counted. Breaking it leaves the deck legal.
        uncounted = [each for each in failed if each.rule in self.format.counting]
        broken += [each for each in failed if each not in uncounted]
        broken = [*refused, *broken, *self._broken_bounds(inspection, copies)]
        unchecked = () if self._omissions is None else self._omissions.found(copies)
        result = Validation(not broken, tuple(broken), unchecked=unchecked)
        if broken or limits is None:
            return result
        if uncounted:
            note(
                f"The deck has no number, for only decks that pass this are counted: {uncounted[0]}"
            )
            return result
        return replace(result, index=self._index(instance, copies, limits))

    def _index(self, instance: Instance, copies: CopiesByCard, limits: Limits) -> int:
        from genfunc.deckspace.catalogue import Catalogue

        scope = instance.scope
        picks: dict[str, Pick] = {
            name: scope.inventory.card(at) if isinstance(scope.choices[name], CardChoice) else at
            for name, at in scope.picks.items()
        }
        with silenced():
            return Catalogue(self.format, limits).index(picks, copies)

    def _picks(self, decklist: Decklist, broken: list[Broken]) -> dict[str, Pick] | None:
        """The list's own picks, by normalized choice; None if one is not a value or card at all."""
        choices = {normalize(name): choice for name, choice in self.format.choices.items()}
        picks: dict[str, Pick] = {}
        before = len(broken)
        for name, written in decklist.picks.items():
            choice, names = choices.get(normalize(name)), listed([shown(each) for each in written])
            if choice is None:
                note(
                    f"The list's {printable(name)}, {names}, is not checked: it is no choice here."
                )
            elif len(written) > 1:
                broken.append(Broken(f"one {name}", f"the list has {names}", written))
            elif written and isinstance(choice, CardChoice):
                if card := self._find(written[0], broken):
                    picks[normalize(name)] = card
            elif written and not isinstance(choice, CardChoice):
                try:
                    picks[normalize(name)] = fixed_value(name, choice, written[0])
                except InputError as error:
                    broken.append(Broken(f"the choice of {name}", str(error).rstrip(".")))
        return picks if len(broken) == before else None

    def _find(self, name: str, broken: list[Broken]) -> CardId | None:
        card = self.names.find(name)
        if card is None:
            near = [shown(each) for each in self.names.nearest(name)] if len(broken) < NAMED else []
            advice = f" (did you mean {listed(near, last='or')}?)" if near else ""
            found = f"there is no card {shown(name)}{advice}"
            broken.append(Broken("the format's cards", found, (name,)))
        return card

    def _copies(self, decklist: Decklist, broken: list[Broken]) -> CopiesByCard:
        zones = {normalize(zone): at for at, zone in enumerate(self.format.zones)}
        copies: dict[CardId, list[int]] = {}
        for zone, written in decklist.zones.items():
            cards = {name: number for name, number in written.items() if number}
            if cards and normalize(zone) not in zones:
                found = f"the list has {copies_text(sum(cards.values()))} in {shown(zone)}"
                rule = f"the format's zones ({', '.join(self.format.zones)})"
                broken.append(Broken(rule, found, tuple(cards)))
                continue
            for name, number in cards.items():
                if card := self._find(name, broken):
                    copies.setdefault(card, [0] * len(zones))[zones[normalize(zone)]] += number
        return {card: tuple(numbers) for card, numbers in copies.items()}

    def _compile(self, picks: dict[str, Pick]) -> tuple[Instance | None, list[Broken]]:
        """The rules under the picks, and the picks that their choices do not offer."""
        remarks = Remarks()
        named = [self.inventory.name(pick) for pick in picks.values() if not isinstance(pick, int)]
        compiler = Compiler(self.format, remarks, named=named)
        if compiler.errors:
            rules.check_format(self.format)
        rows = {name: self._picked(compiler, name, picks.get(name)) for name in compiler.offered}
        instance = compiler.instantiate(rows)
        refused = list(_refused_picks(compiler, instance))
        if refused and instance.errors:
            # A card that cannot be picked need not have what the rules read of a pick.
            rules.check_format(self.format)
            return None, refused
        compiler.raise_errors(instance.errors)
        instance.lower(Weighting.DECKS, remarks, trim=False)
        remarks.tell()
        if self.format.unchecked:
            self._omissions = Omissions(Scope(self.format, compiler.inventory, rows))
        return instance, refused

    def _picked(self, compiler: Compiler, name: str, pick: Pick | None) -> int:
        """A choice's row or index: from the list, from `--set`, or because it has one option."""
        offered, inventory = compiler.offered[name], compiler.inventory
        if pick is None:
            is_card = isinstance(compiler.scope.choices[name], CardChoice)
            if len(offered) == 1 and not (is_card and inventory.kinds[offered[0]] > 1):
                return offered[0]
            rules.check_format(self.format)
            raise InputError(
                f"The list does not say which {name} is picked. Add a line "
                f"`Pick {name} = ...` to it, or give --set {name}=..."
            )
        row = pick if isinstance(pick, int) else inventory.locate(pick)[0]
        if name in map(normalize, self.format.picks) and offered != [row]:
            raise InputError(f"The list and --set pick differently for {name}. Keep one.")
        return row

    def _broken_bounds(self, inspection: Inspection, copies: CopiesByCard) -> Iterator[Broken]:
        """The cards' own `min` and `max`, and the collection."""
        inventory = inspection.partition.inventory
        for card, numbers in copies.items():
            name, total = inventory.name(card), sum(numbers)
            low, high = inventory.written_bounds(card[0])
            owned = owned_copies(self.format, card)
            found = f"the deck has {copies_text(total)}"
            if total < low:
                yield Broken(f"min = {with_separators(low)} of {name}", found, (name,))
            if high is not None and total > high:
                yield Broken(f"max = {with_separators(high)} of {name}", found, (name,))
            if owned is not None and total > owned:
                yield Broken(f"{with_separators(owned)} owned of {name}", found, (name,))
        for group, cards in enumerate(inspection.problem.classes):
            if cards.min and (absent := inspection.absent(group))[1]:
                rule = f"min = {with_separators(cards.min)} of {listed(*absent)}"
                yield Broken(rule, "the deck has no copy", tuple(absent[0]))


def _refused_picks(compiler: Compiler, instance: Instance) -> Iterator[Broken]:
    for name, row in instance.scope.picks.items():
        choice = compiler.scope.choices[name]
        if isinstance(choice, CardChoice) and (
            row not in compiler.offered[name] or name in instance.refused
        ):
            card = compiler.inventory.name(compiler.inventory.card(row))
            source = (
                "the collection" if is_unowned(compiler.scope, choice, row) else choice.selector
            )
            yield Broken(f"{name} from {source}", f"{name} is {shown(card)}", (card,))


def _broken_rules(inspection: Inspection) -> Iterator[Broken]:
    for index, (text, _) in enumerate(inspection.problem.rules):
        if findings := inspection.findings(index):
            texts = [finding.text for finding in findings[: 2 * NAMED]]
            if len(findings) > len(texts):
                texts.append(f"and {len(findings) - len(texts):,} more")
            cards = dict.fromkeys(card for finding in findings for card in finding.cards)
            yield Broken(text, "; ".join(texts), tuple(cards))


_validators: list[Validator] = []


def validator_of(format: Format) -> Validator:
    """The format's validator. The last one is kept, so that a run of decks binds the rules once."""
    kept = next((each for each in _validators if each.format is format), None)
    validator = kept or Validator(format)
    _validators[:] = [validator]
    return validator
