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
from genfunc.model import ONE_PICK, CardChoice, Choice, Decklist, Format, pick_range, range_text
from genfunc.problem.types import Weighting
from genfunc.rules.choices import check_number, fixed_picks, fixed_values, is_unowned, pick_parts
from genfunc.rules.compile import Compiler, inventory_of
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import CardId, owned_copies
from genfunc.rules.picks import Pick
from genfunc.rules.scope import Remarks, Scope
from genfunc.rules.syntax import printable
from genfunc.rules.table import shown
from genfunc.text import attribute_name, listed, normalize


class Validator:
    """Judges decks by one format. It keeps the rules compiled for the latest picks."""

    def __init__(self, format: Format) -> None:
        self.format = format
        errors: list[GenfuncError] = []
        self.inventory = inventory_of(format, (), errors)
        if errors:
            # This raises all of the format's errors together, as counting would.
            rules.check_format(format)
        self.names = Names(
            format.cards, format.key, self.inventory.entry_kinds, format.database.synonyms
        )
        self._untested = tuple(
            what
            for what, attribute in format.untested
            if not self.inventory.table.column(attribute_name(attribute)).exists
        )
        self._last: tuple[dict[str, Pick], Instance | None, list[Broken]] | None = None
        self._omissions: Omissions | None = None

    def validate(self, decklist: Decklist, limits: Limits | None = None) -> Validation:
        """Everything that the deck breaks. With `limits`, a legal deck's number too."""
        broken: list[Broken] = []
        listed_picks = self._picks(decklist, broken)
        copies = self._copies(decklist, broken)
        if listed_picks is None:
            rules.check_format(self.format)
            return Validation(False, tuple(broken), untested=self._untested)
        last = self._last
        if last is None or last[0] != listed_picks:
            last = self._last = listed_picks, *self._compile(listed_picks)
        _, instance, refused = last
        if instance is None:
            return Validation(False, (*refused, *broken), untested=self._untested)
        deck = {instance.partition.locate(card): numbers for card, numbers in copies.items()}
        inspection = Inspection(instance, deck)
        failed = list(_broken_rules(inspection))
        # A `counting` rule only narrows what is counted. Breaking it leaves the deck legal.
        uncounted = [each for each in failed if each.rule in self.format.counting]
        broken += [each for each in failed if each not in uncounted]
        broken = [*refused, *broken, *self._broken_bounds(inspection, copies)]
        unchecked = () if self._omissions is None else self._omissions.found(copies)
        result = Validation(not broken, tuple(broken), unchecked=unchecked, untested=self._untested)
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
        picks: dict[str, Pick] = dict(scope.picks)
        for name, choice in scope.choices.items():
            if isinstance(choice, CardChoice):
                picks[name] = tuple(sorted(map(scope.inventory.card, scope.picks[name])))
        zones = len(rules.without_empty_zones(self.format).zones)
        copies = {card: numbers[:zones] for card, numbers in copies.items()}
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
            elif written and (pick := self._pick(name, choice, written, broken)) is not None:
                picks[normalize(name)] = pick
        return picks if len(broken) == before else None

    def _pick(
        self, name: str, choice: Choice, written: tuple[str, ...], broken: list[Broken]
    ) -> Pick | None:
        """The options that the list names for a choice; None if they are no pick."""
        allowed = pick_range(choice)
        if len(written) > allowed[-1]:
            number = "one" if allowed == ONE_PICK else range_text(allowed)
            names = listed([shown(each) for each in written])
            broken.append(Broken(f"{number} {name}", f"the list has {names}", written))
            return None
        try:
            if not isinstance(choice, CardChoice):
                return tuple(fixed_values(name, choice, written))
            parts = pick_parts(choice, written, self.names.matches)
            cards = [card for part in parts if (card := self._find(str(part), broken))]
            if len(cards) < len(parts):
                return None
            check_number(name, choice, cards)
            return tuple(sorted(cards))
        except InputError as error:
            broken.append(Broken(f"the choice of {name}", str(error).rstrip(".")))
            return None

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
        named = [
            self.inventory.name(card)
            for pick in picks.values()
            for card in pick
            if not isinstance(card, int)
        ]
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

    def _picked(self, compiler: Compiler, name: str, pick: Pick | None) -> tuple[int, ...]:
        """A choice's rows or indexes: from the list, from `--set`, or as the only way to pick."""
        offered, inventory = tuple(compiler.offered[name]), compiler.inventory
        choice, is_fixed = compiler.scope.choices[name], name in fixed_picks(self.format)
        if pick is None:
            is_card, fewest = isinstance(choice, CardChoice), pick_range(choice).start
            options = sum(inventory.kinds[row] for row in offered) if is_card else len(offered)
            if is_fixed or options == fewest == len(offered):
                return offered
            if not fewest:
                return ()
            rules.check_format(self.format)
            raise InputError(
                f"The list does not say which {name} is picked. Add a line "
                f"`Pick {name} = ...` to it, or give --set {name}=..."
            )
        rows = tuple(sorted(at if isinstance(at, int) else inventory.locate(at)[0] for at in pick))
        if is_fixed and offered != rows:
            raise InputError(f"The list and --set pick differently for {name}. Keep one.")
        return rows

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
    for name, row in ((name, row) for name, pick in instance.scope.picks.items() for row in pick):
        choice = compiler.scope.choices[name]
        if isinstance(choice, CardChoice) and (
            row not in compiler.offered[name] or (name, row) in instance.refused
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
