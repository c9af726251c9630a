"""Blocks: sets of picks that share one compiled instance, and the numbering of their picks.

`refinement` finds the blocks. Within one, each choice picks from sets of options that the rules
treat alike, so a block is counted by binomials and its picks are never listed. Where rules single
the picked cards out, exchanging two alike cards turns the decks of one pick into those of another.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from math import comb, prod
from typing import NamedTuple

from genfunc.errors import LimitError
from genfunc.model import CardChoice, Number, PickedValue
from genfunc.rules.instance import Instance
from genfunc.rules.inventory import CardId, Inventory
from genfunc.text import listed

MAX_INSTANCES = 50_000
MAX_ROWS_COMPILED = 5 * 10**8
"""The limit on instances × rows, which is a few minutes of compiling alone."""

Option = CardId | int
"""A card, or the index of a value."""
Pick = tuple[Option, ...]
"""What is picked for one choice, rising. A plain choice has one option."""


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

    def pick(self, index: int) -> Option:
        """The one at this position."""
        place = bisect_right(self._starts, index) - 1
        if self.inventory is None:
            return self.members[place]
        return self.inventory.card(self.members[place], index - self._starts[place])

    def index(self, pick: Option) -> int | None:
        """Its position, if it is one of these."""
        if isinstance(pick, int):
            member, offset = pick, 0
        else:
            assert self.inventory is not None
            member, offset = self.inventory.locate(pick)
        return self._starts[self._places[member]] + offset if member in self._places else None


class PickSlot(NamedTuple):
    """One picked option: the choices that have it, and the options that it comes from."""

    choices: tuple[str, ...]
    options: OptionSet
    taken: int | None
    """How many earlier slots it must differ from; None where the pick is not singled out."""


class _SlotRun(NamedTuple):
    """Slots with the same choices and options. They are filled at once, in no order."""

    first: PickSlot
    length: int

    @property
    def ways(self) -> int:
        return comb(self.first.options.size - (self.first.taken or 0), self.length)


def _runs(slots: Sequence[PickSlot]) -> list[_SlotRun]:
    lengths = Counter(slot[:2] for slot in slots)
    firsts = {slot[:2]: slot for slot in reversed(slots)}
    return [_SlotRun(firsts[key], length) for key, length in lengths.items()]


def representative(names: Iterable[str], slots: Sequence[PickSlot]) -> dict[str, tuple[int, ...]]:
    """The first way to fill the slots: by choice, the indexes of its values or its cards' rows."""
    picks: dict[str, list[int]] = {name: [] for name in names}
    for (choices, options, taken), length in _runs(slots):
        for choice in choices:
            picks[choice] += options.members[taken or 0 : (taken or 0) + length]
    return {name: tuple(sorted(members)) for name, members in picks.items()}


class Block:
    """`weight` picks that share an instance, numbered from 0 in mixed radix over runs of slots."""

    def __init__(self, instance: Instance, slots: list[PickSlot]) -> None:
        self.instance, self.slots, self._runs = instance, slots, _runs(slots)
        self.weight = prod(run.ways for run in self._runs)

    def _filled(self, index: int) -> list[list[Option]]:
        """The options in each run."""
        filled = []
        used: dict[OptionSet, list[int]] = {}
        for run in self._runs:
            _, options, taken = run.first
            index, digit = divmod(index, run.ways)
            places = _subset(digit, run.length)
            if taken is not None:
                for earlier in sorted(used.setdefault(options, [])):
                    places = [place + (place >= earlier) for place in places]
                used[options] += places
            filled.append([options.pick(place) for place in places])
        return filled

    def picks(self, index: int) -> dict[str, Pick]:
        """The pick of each choice."""
        picks: dict[str, list[Option]] = {name: [] for name in self.instance.scope.choices}
        for run, options in zip(self._runs, self._filled(index), strict=True):
            for choice in run.first.choices:
                picks[choice] += options
        return {name: tuple(sorted(options)) for name, options in picks.items()}

    def index(self, picks: dict[str, Pick]) -> int | None:
        """The number of these picks, if they are in the block."""
        own = self.instance.scope.picks
        if any(len(pick) != len(own[name]) for name, pick in picks.items()):
            return None
        index, scale = 0, 1
        used: dict[OptionSet, list[int]] = {}
        for run in self._runs:
            choices, options, taken = run.first
            found = set(picks[choices[0]]).intersection(*(picks[name] for name in choices))
            if taken is not None:
                sharing = {
                    c for slot in self.slots if slot.options is options for c in slot.choices
                }
                found.difference_update(*(picks[name] for name in sharing - set(choices)))
            places = sorted(at for each in found if (at := options.index(each)) is not None)
            if len(places) != run.length:
                return None
            earlier = [] if taken is None else used.setdefault(options, [])
            free = [place - sum(other < place for other in earlier) for place in places]
            index += scale * sum(comb(place, nth) for nth, place in enumerate(free, 1))
            scale *= run.ways
            earlier += places
        return index

    def exchange(self, index: int) -> dict[CardId, CardId]:
        """The permutation of cards that turns the representative's decks into these picks'."""
        inventory = self.instance.scope.inventory
        moved: dict[CardId, CardId] = {}
        for ((_, options, taken), _), cards in zip(self._runs, self._filled(index), strict=True):
            for nth, card in enumerate(cards):
                if taken is not None and not isinstance(card, int):
                    part = inventory.card(options.members[taken + nth])
                    former = next((other for other, now in moved.items() if now == card), card)
                    moved[former], moved[part] = moved.get(part, part), card
        return moved

    def spelt(self, index: int) -> dict[str, PickedValue]:
        """The picks as people write them, under the choices' own spellings. None is left out."""
        scope, picks = self.instance.scope, self.picks(index)
        found: dict[str, PickedValue] = {}
        for name, normalized in zip(scope.format.choices, scope.choices, strict=True):
            pick, choice = picks[normalized], scope.choices[normalized]
            if isinstance(choice, CardChoice):
                spelt = [scope.inventory.name(card) for card in pick if not isinstance(card, int)]
                values: tuple[Number | str, ...] = tuple(spelt)
            else:
                values = tuple(choice[at] for at in pick if isinstance(at, int))
            if values:
                found[name] = values if len(values) > 1 else values[0]
        return found


def _subset(number: int, size: int) -> list[int]:
    """The set of `size` naturals that has this number in the combinatorial number system.

    >>> [_subset(number, 2) for number in range(4)]
    [[0, 1], [0, 2], [1, 2], [0, 3]]
    """
    places = []
    for nth in range(size, 1, -1):
        low, high = nth - 1, number + nth
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if comb(middle, nth) <= number else (low, middle)
        places.append(low)
        number -= comb(low, nth)
    return [number, *reversed(places)]


def too_many(choices: Sequence[str], limit: int) -> LimitError:
    """The error of picks that cannot be taken together."""
    return LimitError(
        f"The picks of {listed([f'`{name}`' for name in choices])} make more than the limit of "
        f"{limit:,} different cases. Fix one with --set {choices[0]}=..., or narrow the choice."
    )
