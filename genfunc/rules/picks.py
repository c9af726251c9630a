"""Grouping the picks of a format's choices into blocks that share one compiled instance.

Compiling once for each of 2,000 commanders would be slow, and needless if the rules read only the
commander's colours. So `blocks` compiles one representative of a set of picks, and asks its scope
what was read. If the set differs in that, it is split and each part is tried again.

Picks belong together if they agree in every attribute that rules read of them. Where rules also
single the picked card out, as `name != leader.name` does, they must agree as well in everything
else that rules ask of a card. Exchanging two such cards then turns the decks of one pick into
those of the other.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

from genfunc import progress
from genfunc.errors import LimitError
from genfunc.model import CardChoice, Number
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import CardId, Inventory
from genfunc.rules.rowsets import flags_of, rows_by
from genfunc.rules.scope import Scope
from genfunc.text import listed

MAX_INSTANCES = 50_000
MAX_ROWS_COMPILED = 5 * 10**8
"""The limit on instances × rows, which is a few minutes of compiling alone."""

Pick = CardId | int
"""A card, or the index of a value."""


class OptionSet:
    """Values or cards to pick from. Two choices of cards share one, or have no card in common."""

    def __init__(self, members: list[int], inventory: Inventory | None) -> None:
        self.inventory = inventory
        # Only a row of one card can stand for a pick, so those come first.
        self.members = (
            members if inventory is None else sorted(members, key=inventory.kinds.__getitem__)
        )

    @cached_property
    def _starts(self) -> list[int]:
        if self.inventory is None:
            return list(range(len(self.members) + 1))
        return [0, *accumulate(self.inventory.kinds[row] for row in self.members)]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {member: place for place, member in enumerate(self.members)}

    @property
    def size(self) -> int:
        """How many there are."""
        return self._starts[-1]

    def pick(self, index: int) -> Pick:
        """The one at this position."""
        place = bisect_right(self._starts, index) - 1
        if self.inventory is None:
            return self.members[place]
        return self.inventory.card(self.members[place], index - self._starts[place])

    def index(self, pick: Pick) -> int | None:
        """Its position, if it is one of these."""
        if isinstance(pick, int):
            member, offset = pick, 0
        else:
            assert self.inventory is not None
            member, offset = self.inventory.locate(pick)
        return self._starts[self._places[member]] + offset if member in self._places else None


Combination = dict[str, OptionSet]
"""Every combination of these options, by normalized choice."""


class PickSlot(NamedTuple):
    """Choices that have the same pick, and the options that it comes from."""

    choices: tuple[str, ...]
    options: OptionSet
    taken: int | None
    """How many earlier slots it must differ from; None where the pick is not singled out."""


class Block:
    """`weight` picks that share an instance, numbered from 0 in mixed radix over the slots."""

    def __init__(self, instance: Instance, slots: list[PickSlot]) -> None:
        self.instance, self.slots = instance, slots
        self.weight = prod(options.size - (taken or 0) for _, options, taken in slots)

    def picks(self, index: int) -> dict[str, Pick]:
        """The pick of each choice."""
        picks: dict[str, Pick] = {}
        used: dict[OptionSet, list[int]] = {}
        for choices, options, taken in self.slots:
            index, place = divmod(index, options.size - (taken or 0))
            if taken is not None:
                for earlier in sorted(used.setdefault(options, [])):
                    place += place >= earlier
                used[options].append(place)
            picks.update(dict.fromkeys(choices, options.pick(place)))
        return picks

    def index(self, picks: dict[str, Pick]) -> int | None:
        """The number of these picks, if they are in the block."""
        index, scale = 0, 1
        used: dict[OptionSet, list[int]] = {}
        for choices, options, taken in self.slots:
            place = options.index(picks[choices[0]])
            if place is None or any(picks[choice] != picks[choices[0]] for choice in choices):
                return None
            earlier = [] if taken is None else used.setdefault(options, [])
            if place in earlier:
                return None
            index += scale * (place - sum(other < place for other in earlier))
            scale *= options.size - (taken or 0)
            earlier.append(place)
        return index

    def exchange(self, index: int) -> dict[CardId, CardId]:
        """The permutation of cards that turns the representative's decks into these picks'."""
        scope, picks = self.instance.scope, self.picks(index)
        moved: dict[CardId, CardId] = {}
        for choices, _, taken in self.slots:
            card = picks[choices[0]]
            if taken is not None and not isinstance(card, int):
                part = scope.inventory.card(scope.picks[choices[0]])
                former = next((other for other, now in moved.items() if now == card), card)
                moved[former], moved[part] = moved.get(part, part), card
        return moved

    def spelt(self, index: int) -> dict[str, Number | str]:
        """The picks as people write them, under the choices' own spellings."""
        scope, picks = self.instance.scope, self.picks(index)
        found: dict[str, Number | str] = {}
        for name, normalized in zip(scope.format.choices, scope.choices, strict=True):
            pick, choice = picks[normalized], scope.choices[normalized]
            if not isinstance(pick, int):
                found[name] = scope.inventory.name(pick)
            elif not isinstance(choice, CardChoice):
                found[name] = choice[pick]
        return found


def too_many(choices: Sequence[str], limit: int) -> LimitError:
    """The error of picks that cannot be taken together."""
    return LimitError(
        f"The picks of {listed([f'`{name}`' for name in choices])} make more than the limit of "
        f"{limit:,} different cases. Fix one with --set {choices[0]}=..., or narrow the choice."
    )


def blocks(
    scope: Scope, offered: dict[str, list[int]], instantiate: Callable[[dict[str, int]], Instance]
) -> Iterator[Block]:
    """All picks, in blocks. `instantiate` compiles the rules under one pick of each choice."""
    limit = max(min(MAX_INSTANCES, MAX_ROWS_COMPILED // max(len(scope.table.cards), 1)), 1)
    waiting = _combinations(_first_options(scope, offered), limit, limit)
    done = 0
    while waiting:
        progress.report(done, done + len(waiting))
        combination = waiting.pop()
        instance = instantiate({name: options.members[0] for name, options in combination.items()})
        parts = _refined(instance.scope, combination)
        if parts is not None:
            waiting += _combinations(parts, limit - done - len(waiting), limit)
            continue
        for slots in _patterns(instance.scope, combination):
            done += 1
            if done > limit:
                raise too_many(list(combination), limit)
            picks = {c: options.members[taken or 0] for same, options, taken in slots for c in same}
            yield Block(instance if picks == instance.scope.picks else instantiate(picks), slots)


def _first_options(scope: Scope, offered: dict[str, list[int]]) -> dict[str, list[OptionSet]]:
    """Each choice's options, with cards grouped by which choices offer them."""
    found: dict[str, list[OptionSet]] = {name: [] for name in offered}
    offering: dict[int, tuple[str, ...]] = {}
    for name, members in offered.items():
        if isinstance(scope.choices[name], CardChoice):
            offering.update({row: (*offering.get(row, ()), name) for row in members})
        elif members:
            found[name].append(OptionSet(members, None))
    cards = sorted(offering)
    for rows in rows_by(map(offering.get, cards), cards).values():
        options = OptionSet(rows, scope.inventory)
        for name in offering[rows[0]]:
            found[name].append(options)
    return found


def _combinations(parts: dict[str, list[OptionSet]], room: int, limit: int) -> list[Combination]:
    """Every combination, last first."""
    if prod(map(len, parts.values())) > room:
        raise too_many(sorted(parts, key=lambda name: -len(parts[name])), limit)
    return [dict(zip(parts, each, strict=True)) for each in product(*parts.values())][::-1]


def _sharing(combination: Combination) -> dict[OptionSet, list[str]]:
    sharing: dict[OptionSet, list[str]] = {}
    for name, options in combination.items():
        sharing.setdefault(options, []).append(name)
    return sharing


def _refined(scope: Scope, combination: Combination) -> dict[str, list[OptionSet]] | None:
    """The options split where the compiled rules tell them apart; None if they do not.

    What is read of the picks comes first, for all else that the rules read depends on it.
    """
    for tell_apart in (_by_reads, _by_treatment):
        parts: dict[str, list[OptionSet]] = {}
        for options, names in _sharing(combination).items():
            members, split = options.members, [options]
            key = tell_apart(scope, names) if len(members) > 1 else None
            if key is not None and len(groups := rows_by(map(key, members), members)) > 1:
                split = [OptionSet(group, options.inventory) for group in groups.values()]
            parts.update(dict.fromkeys(names, split))
        if any(len(split) > 1 for split in parts.values()):
            return {name: parts[name] for name in combination}
    return None


def _by_reads(scope: Scope, names: list[str]) -> Callable[[int], Hashable] | None:
    """A key on which options agree if the rules read the same values of them."""
    attributes = {attribute for name in names for attribute in scope.pick_reads.get(name, ())}
    if "" in attributes:
        return lambda index: index
    codes = [scope.table.column(attribute).codes for attribute in attributes]
    return (lambda row: tuple(each[row] for each in codes)) if codes else None


def _by_treatment(scope: Scope, names: list[str]) -> Callable[[int], Hashable] | None:
    """A key on which singled-out cards agree if the rules treat their copies alike."""
    if scope.singled_out.isdisjoint(names):
        return None
    table = scope.table
    features: list[Sequence[int]] = [scope.inventory.bounds_of]
    features += [flags_of(rows, len(table.cards)) for rows in scope.row_tests]
    features += [table.column(name).codes for name in scope.columns]
    return lambda row: (
        *(feature[row] for feature in features),
        *(_group_of(scope, name, row) for name in scope.groupings),
    )


def _group_of(scope: Scope, attribute: str, row: int) -> Hashable:
    """What tells a card's groups from another's. Cards that share no value are alike."""
    column, inventory = scope.table.column(attribute), scope.inventory
    values = column.elements[column.codes[row]]
    if inventory.has_kinds(row):
        alone = attribute == "name"
    else:
        alone = all(len(column.holders[value]) == 1 for value in values)
    return len(values) if alone else values


def _patterns(scope: Scope, combination: Combination) -> Iterator[list[PickSlot]]:
    """Each way in which choices with the same options can pick the same card or different ones."""
    ways: list[list[list[PickSlot]]] = []
    for options, names in _sharing(combination).items():
        if scope.singled_out.isdisjoint(names):
            ways.append([[PickSlot((name,), options, None) for name in names]])
            continue
        groupings: list[list[tuple[str, ...]]] = [[]]
        for name in names:
            groupings = [
                [*groups[:at], (*groups[at], name), *groups[at + 1 :]]
                if at < len(groups)
                else [*groups, (name,)]
                for groups in groupings
                for at in range(min(len(groups) + 1, options.size))
            ]
            if len(groupings) > MAX_INSTANCES:
                raise too_many(names, MAX_INSTANCES)
        ways.append([[PickSlot(same, options, n) for n, same in enumerate(gs)] for gs in groupings])
    for way in product(*ways):
        yield [slot for slots in way for slot in slots]
