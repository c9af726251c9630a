"""Grouping cards into classes by partition refinement.

Rows start out together if they allow the same copies. Every set of rows that a rule reads then
splits the classes that it cuts. Under `size = 60` and `Land >= 20`, a pool of thousands of cards
ends as two classes, lands and the rest, which is what makes it quick to count.

The finished partition also translates between a card and its (class, kind) in the problem.
"""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, compress

from genfunc.problem.types import CardClass, Quantity
from genfunc.rules.inventory import CardId, CopyBounds, Inventory, KindRun
from genfunc.rules.rowsets import LISTED_BYTES, Mask, RowSet, flags_of, rows_by, rows_of

_CLASS_BYTES = 700
"""A class with its label, its list of rows, and its weights in a few rules."""


class Partition:
    """First `split` by every set of rows that matters, then `close`, then ask for classes.

    Rows outside `live` can have no copy. They are never split, and their classes have `max` 0.
    """

    def __init__(self, inventory: Inventory, live: Mask) -> None:
        self.inventory, self.live = inventory, live
        self.members: list[list[int]] = []
        """The rows of each class, rising. Classes are in the order of their first rows."""
        self.kinds: list[int] = []
        self.bounds: list[CopyBounds] = []
        self.counts: dict[tuple[object, ...], Quantity] = {}
        """The quantities made so far from one set of rows, to be shared."""
        self._labels = inventory.bounds_of.copy()
        self._origins = list(range(len(inventory.bounds)))
        self._lists: dict[Mask, list[int]] = {}
        self._given: dict[int, tuple[list[int], list[int]]] = {}
        """By id, each list that was split, so that its id is not reused, and its live rows."""
        self._classes: dict[int, list[int]] = {}
        self._starts: dict[int, list[int]] = {}
        self._all_live = live == inventory.present

    @cached_property
    def _is_live(self) -> bytes:
        return flags_of(self.live, len(self._labels))

    def split(self, rows: RowSet) -> None:
        """Separate these rows from all others."""
        if isinstance(rows, list):
            if id(rows) not in self._given:
                live = rows
                if not self._all_live:
                    live = list(compress(rows, map(self._is_live.__getitem__, rows)))
                self._given[id(rows)] = rows, live
                self._relabel(live)
        elif (mask := rows & self.live) not in self._lists:
            self._lists[mask] = rows_of(mask)
            if mask != self.live:
                self._relabel(self._lists[mask])

    def _relabel(self, rows: list[int]) -> None:
        """Give the rows fresh labels. `_origins` remembers each label's index in the bounds."""
        labels, fresh = self._labels, {}
        for old in set(map(labels.__getitem__, rows)):
            fresh[old] = len(self._origins)
            self._origins.append(self._origins[old])
        for row in rows:
            labels[row] = fresh[labels[row]]

    def close(self) -> None:
        """Number the classes."""
        inventory, labels = self.inventory, self._labels
        for row in rows_of(inventory.present & ~self.live):
            # Rows with no copy differ only in their `min`, which a negative label encodes.
            labels[row] = -1 - inventory.bounds[labels[row]].min
        if inventory.present == inventory.table.all:
            groups = rows_by(labels)
        else:
            present = rows_of(inventory.present)
            groups = rows_by(map(labels.__getitem__, present), present)
        self._number = {label: index for index, label in enumerate(groups)}
        self.members = list(groups.values())
        self.kinds = [sum(map(inventory.kinds.__getitem__, rows)) for rows in self.members]
        self.bounds = [
            inventory.bounds[self._origins[label]]
            if label >= 0
            else CopyBounds(-1 - label, 0, True)
            for label in groups
        ]
        lists = [labels, *self._lists.values(), *[rows for rows, _ in self._given.values()]]
        taken = LISTED_BYTES * sum(map(len, lists)) + _CLASS_BYTES * len(groups)
        inventory.partition_bytes = max(inventory.partition_bytes, taken)

    def classes(self, rows: RowSet) -> list[int]:
        """The classes of the live cards in a set that was split, rising."""
        live = self._given[id(rows)][1] if isinstance(rows, list) else self._lists[rows & self.live]
        if id(live) not in self._classes:
            labels = set(map(self._labels.__getitem__, live))
            self._classes[id(live)] = sorted(map(self._number.__getitem__, labels))
        return self._classes[id(live)]

    def card_classes(self, offered: list[int | None] | None = None) -> tuple[CardClass, ...]:
        """The classes, as a problem holds them."""
        offers = offered or [None] * len(self.members)
        parts = zip(self.members, self.kinds, self.bounds, offers, strict=True)
        return tuple(
            CardClass(kinds, bounds.min, bounds.max, offer, self.inventory.few_names(rows, kinds))
            for rows, kinds, bounds, offer in parts
        )

    @cached_property
    def class_of(self) -> list[int | None]:
        """For each row its class; None if it stands for no card."""
        classes: list[int | None] = [None] * len(self._labels)
        for group, rows in enumerate(self.members):
            for row in rows:
                classes[row] = group
        return classes

    def runs(self, group: int) -> list[KindRun]:
        """A class's cards, in the order of their kinds."""
        return [run for row in self.members[group] for run in self.inventory.runs(row)]

    def card(self, group: int, kind: int) -> CardId:
        """The card that is this kind of this class."""
        starts = self._starts_of(group)
        at = bisect_right(starts, kind) - 1
        return self.inventory.card(self.members[group][at], kind - starts[at])

    def locate(self, card: CardId) -> tuple[int, int]:
        """The card's class, and which of its kinds it is."""
        row, offset = self.inventory.locate(card)
        group = self._number[self._labels[row]]
        return group, self._starts_of(group)[bisect_left(self.members[group], row)] + offset

    def _starts_of(self, group: int) -> list[int]:
        if group not in self._starts:
            kinds = map(self.inventory.kinds.__getitem__, self.members[group])
            self._starts[group] = list(accumulate(kinds, initial=0))
        return self._starts[group]
