"""A policy as a few rows that a player can follow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from genfunc.draws.best import Decision, Opening
from genfunc.draws.boxes import Box, Boxes, Feature
from genfunc.draws.mulligans import Mulligans
from genfunc.draws.results import OTHERS, Advice, Policy
from genfunc.problem.traversal import bits

MOST_ROWS = 100
"""Of one kind, for one number of mulligans. Past it, the rarest hands are left out."""


class Vocabulary(NamedTuple):
    """How to speak of a deck's piles."""

    names: Sequence[str]
    """A selector for each pile."""
    features: Sequence[Feature]
    """Together they tell all hands apart."""
    idle: int | None
    """The pile that the question does not read."""


class _Level:
    """The rows for the openings of one size."""

    def __init__(self, openings: Sequence[Opening], words: Vocabulary) -> None:
        self._openings, self._words = openings, words
        self._all = (1 << len(openings)) - 1
        self.complete = True

    @cached_property
    def boxes(self) -> Boxes:
        return Boxes([each.hand for each in self._openings], self._words.features)

    def rows(self, decision: Decision, action: str, count: int | None) -> tuple[list[Advice], int]:
        """The rows, and the openings that are not kept. `count` cards go, or any number."""
        rows: list[Advice] = []
        kept = decision.keep
        if decision.free:
            lists = [self._sorting(decision, sides) for sides in ((True,), (False,), (True, False))]
            rows, kept, whole = min(lists, key=lambda each: (not each[2], len(each[0])))
            self.complete &= whole
        if count != 0 and kept:
            rows += self._parting(kept, action, count)
        return rows, self._all - kept

    def _sorting(self, decision: Decision, sides: Sequence[bool]) -> tuple[list[Advice], int, bool]:
        """Rows that keep (True) or mulligan, of which the first that fits decides.

        Also the openings that they keep, and whether they decide all.
        """
        rows: list[Advice] = []
        kept, open_ = 0, self._all
        wanted = {True: decision.keep, False: decision.mulligan}
        while wanted[True] & open_ and wanted[False] & open_:
            if len(rows) == MOST_ROWS:
                return rows, kept | decision.keep, False
            boxes = {s: self.boxes.around(wanted[s] & open_, wanted[not s] & open_) for s in sides}
            side = max(sides, key=lambda s: (boxes[s].hands & wanted[s] & open_).bit_count())
            rows.append(Advice("keep" if side else "mulligan", boxes[side].text))
            kept |= boxes[side].hands & open_ if side else 0
            open_ &= ~boxes[side].hands
        if wanted[False] & open_:
            return [*rows, Advice("mulligan")], kept, True
        return [*rows, Advice("keep")], kept | open_, True

    def _parting(self, kept: int, action: str, count: int | None) -> list[Advice]:
        """Rows that each take away a pile's cards beyond some number, in order."""
        parting = _Parting(self._openings, kept, count)
        rows: list[Advice] = []
        while parting.unfinished:
            if len(rows) == MOST_ROWS:
                self.complete = False
                break
            pile, leave, box = self._step(parting)
            parting.take(pile, leave, box.hands)
            cards = OTHERS if pile == self._words.idle else self._words.names[pile]
            rows.append(Advice(action, box.text, cards, leave))
        return rows

    def _step(self, parting: "_Parting") -> tuple[int, int, Box]:
        """The step that helps most hands and harms none; with a condition only if it needs one."""
        steps = list(parting.steps())
        safe = [step for step in steps if not step.harmed]
        if safe:
            idle = self._words.idle
            step = max(safe, key=lambda s: (s.pile == idle, s.helped.bit_count(), -s.leave))
            return step.pile, step.leave, Box("", self._all)
        seed = parting.unfinished & -parting.unfinished
        boxed = [(s, self.boxes.around(s.helped, s.harmed)) for s in steps if s.helped & seed]
        step, box = max(boxed, key=lambda pair: (pair[0].helped & pair[1].hands).bit_count())
        return step.pile, step.leave, box


class _Step(NamedTuple):
    """Take away a pile's cards beyond `leave`; with the hands that this helps, and harms."""

    pile: int
    leave: int
    helped: int
    harmed: int


class _Parting:
    """Hands on their way to one of their best sets of cards to part with."""

    def __init__(self, openings: Sequence[Opening], kept: int, count: int | None) -> None:
        self._openings, self._count = openings, count
        self._gone = {number: [0] * len(openings[0].hand) for number in bits(kept)}
        self._options = {number: openings[number].options for number in self._gone}
        self._groups: dict[tuple[int, int, int, int], int] = defaultdict(int)
        """Hands by (pile, its cards in hand, how many may yet go, how many may rightly go)."""
        self._keys: dict[int, list[tuple[int, int, int, int]]] = {}
        self.unfinished = 0
        for number in self._gone:
            self._file(number)

    def steps(self) -> Iterator[_Step]:
        """Every step that helps some hand."""
        helped: dict[tuple[int, int], int] = defaultdict(int)
        harmed: dict[tuple[int, int], int] = defaultdict(int)
        for (pile, there, may, room), hands in self._groups.items():
            for leave in range(there):
                (helped if min(there - leave, may) <= room else harmed)[pile, leave] |= hands
        for step in sorted(helped):
            if helped[step] & self.unfinished:
                yield _Step(*step, helped[step] & self.unfinished, harmed[step])

    def take(self, pile: int, leave: int, hands: int) -> None:
        """Make a step in these hands."""
        moves = [
            (number, min(there - leave, may))
            for (own, there, may, _), group in self._groups.items()
            if own == pile and there > leave
            for number in bits(group & hands)
        ]
        for number, cards in moves:
            for key in self._keys[number]:
                self._groups[key] ^= 1 << number
            self._gone[number][pile] += cards
            least = self._gone[number][pile]
            self._options[number] = [each for each in self._options[number] if each[pile] >= least]
            self._file(number)

    def _file(self, number: int) -> None:
        hand, gone, options = self._openings[number].hand, self._gone[number], self._options[number]
        bit = 1 << number
        self.unfinished = (
            self.unfinished & ~bit if tuple(gone) in options else self.unfinished | bit
        )
        left = (sum(hand) if self._count is None else self._count) - sum(gone)
        self._keys[number] = [
            (pile, n - out, min(n - out, left), most - out)
            for pile, (n, out, most) in enumerate(
                zip(hand, gone, map(max, zip(*options, strict=True)), strict=True) if left else ()
            )
            if n > out
        ]
        for key in self._keys[number]:
            self._groups[key] |= bit


def policy(decisions: Sequence[Decision], plan: Mulligans, words: Vocabulary) -> Policy:
    """The rows for each number of mulligans that can be reached. Equal neighbours are merged."""
    levels: dict[int, _Level] = {}
    known: dict[object, tuple[list[Advice], int]] = {}
    rows: list[Advice] = []
    before: list[Advice] = []
    swap = plan.kind == "swap"
    for taken, decision in enumerate(decisions):
        level = levels.setdefault(id(decision.openings), _Level(decision.openings, words))
        key = (level, *decision[1:])
        if key not in known:
            parting = ("swap", None) if swap else ("bottom", plan.bottomed(taken))
            known[key] = level.rows(decision, *parting)
        found, passed = known[key]
        goes_on = bool(found if swap else passed)
        found = found or ([Advice("keep")] if swap else [])
        last = None if plan.most is None and taken == len(decisions) - 1 else taken
        if found and found == before:
            rows[-len(found) :] = [row._replace(last=last) for row in rows[-len(found) :]]
        else:
            rows += [row._replace(first=taken, last=last) for row in found]
        before = found
        if not goes_on:
            break
    others = "" if words.idle is None else words.names[words.idle]
    return Policy(tuple(rows), all(level.complete for level in levels.values()), others)
