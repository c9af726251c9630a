"""Turn a best policy, which is a choice for every possible hand, into a few rows to follow.

For each number of mulligans there are two kinds of row. The keep and mulligan rows are a decision
list: the first that fits the hand decides. The bottom or swap rows each remove a pile's cards
beyond some number, as in "bottom Land beyond 3", and are followed in order.

Both are built greedily: add the row that settles the most hands and misleads none, until every hand
is settled. So a player who follows the table gets exactly the best chance. `hand_conditions` writes
each row's condition. Sets of hands are bit masks over the openings, likeliest first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from genfunc.draws.best_policy import Decision, Opening
from genfunc.draws.clauses import OTHERS
from genfunc.draws.hand_conditions import ConditionFinder, HandCondition, HandVocabulary
from genfunc.draws.mulligans import Mulligans
from genfunc.draws.policy_options import as_options
from genfunc.draws.results import Advice, Policy
from genfunc.problem.traversal import bits

MOST_ROWS = 100
"""Of one kind, for one number of mulligans. Past it, the rarest hands are left out."""


class _RowWriter:
    """The rows for the openings of one size."""

    def __init__(self, openings: Sequence[Opening], words: HandVocabulary) -> None:
        self._openings, self._words = openings, words
        self._all = (1 << len(openings)) - 1
        self.complete = True

    @cached_property
    def _finder(self) -> ConditionFinder:
        return ConditionFinder([each.hand for each in self._openings], self._words.features)

    def rows(self, decision: Decision, action: str, count: int | None) -> tuple[list[Advice], int]:
        """The rows, and the openings not kept. A kept hand loses `count` cards; None is any."""
        rows: list[Advice] = []
        kept = decision.keep
        if decision.free:
            # Try keep rows alone, mulligan rows alone and both; take the shortest full list.
            lists = [
                self._keep_rows(decision, sides) for sides in ((True,), (False,), (True, False))
            ]
            rows, kept, whole = min(lists, key=lambda each: (not each[2], len(each[0])))
            self.complete &= whole
        if count != 0 and kept:
            rows += self._removal_rows(kept, action, count)
        return rows, self._all - kept

    def _keep_rows(
        self, decision: Decision, sides: Sequence[bool]
    ) -> tuple[list[Advice], int, bool]:
        """Rows that keep (True) or mulligan, of which the first that fits decides.

        Also the openings that they keep, and whether they decide all.
        """
        rows: list[Advice] = []
        kept, open_ = 0, self._all
        wanted = {True: decision.keep, False: decision.mulligan}
        while wanted[True] & open_ and wanted[False] & open_:
            if len(rows) == MOST_ROWS:
                return rows, kept | decision.keep, False
            found = {
                s: self._finder.covering(wanted[s] & open_, wanted[not s] & open_) for s in sides
            }
            side = max(sides, key=lambda s: (found[s].hands & wanted[s] & open_).bit_count())
            rows.append(Advice("keep" if side else "mulligan", found[side].text))
            kept |= found[side].hands & open_ if side else 0
            open_ &= ~found[side].hands
        if wanted[False] & open_:
            return [*rows, Advice("mulligan")], kept, True
        return [*rows, Advice("keep")], kept | open_, True

    def _removal_rows(self, kept: int, action: str, count: int | None) -> list[Advice]:
        """Rows that each take away a pile's cards beyond some number, in order."""
        removals = _Removals(self._openings, kept, count)
        rows: list[Advice] = []
        while removals.unfinished:
            if len(rows) == MOST_ROWS:
                self.complete = False
                break
            pile, leave, when = self._step(removals)
            removals.take(pile, leave, when.hands)
            cards = OTHERS if pile == self._words.unread else self._words.names[pile]
            rows.append(Advice(action, when.text, cards, leave))
        return rows

    def _step(self, removals: "_Removals") -> tuple[int, int, HandCondition]:
        """The step that helps most hands and harms none; with a condition only if it needs one."""
        steps = list(removals.steps())
        safe = [step for step in steps if not step.harmed]
        if safe:
            unread = self._words.unread
            step = max(safe, key=lambda s: (s.pile == unread, s.helped.bit_count(), -s.leave))
            return step.pile, step.leave, HandCondition("", self._all)
        seed = removals.unfinished & -removals.unfinished  # The likeliest unfinished hand.
        conditional = [
            (s, self._finder.covering(s.helped, s.harmed)) for s in steps if s.helped & seed
        ]
        step, when = max(conditional, key=lambda pair: (pair[0].helped & pair[1].hands).bit_count())
        return step.pile, step.leave, when


class _Removal(NamedTuple):
    """Take away a pile's cards beyond `leave`; with the hands that this helps, and harms."""

    pile: int
    leave: int
    helped: int
    harmed: int


class _Removals:
    """The cards removed so far from each kept hand. A hand is finished when they are a best set."""

    def __init__(self, openings: Sequence[Opening], kept: int, count: int | None) -> None:
        self._openings, self._count = openings, count
        self._gone = {number: [0] * len(openings[0].hand) for number in bits(kept)}
        self._options = {number: openings[number].options for number in self._gone}
        self._groups: dict[tuple[int, int, int, int], int] = defaultdict(int)
        """Hands by (pile, its cards in hand, how many can still go, how many a best set allows)."""
        self._keys: dict[int, list[tuple[int, int, int, int]]] = {}
        self.unfinished = 0
        for number in self._gone:
            self._index(number)

    def steps(self) -> Iterator[_Removal]:
        """Every step that helps some hand."""
        helped: dict[tuple[int, int], int] = defaultdict(int)
        harmed: dict[tuple[int, int], int] = defaultdict(int)
        for (pile, there, may, room), hands in self._groups.items():
            for leave in range(there):
                affected = helped if min(there - leave, may) <= room else harmed
                affected[pile, leave] |= hands
        for step in sorted(helped):
            if helped[step] & self.unfinished:
                yield _Removal(*step, helped[step] & self.unfinished, harmed[step])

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
            self._index(number)

    def _index(self, number: int) -> None:
        """Note whether a hand is finished, and put it in the group of each pile that it holds."""
        hand, gone, options = self._openings[number].hand, self._gone[number], self._options[number]
        bit = 1 << number
        if tuple(gone) in options:
            self.unfinished &= ~bit
        else:
            self.unfinished |= bit
        left = (sum(hand) if self._count is None else self._count) - sum(gone)
        most_in_a_best_set = map(max, zip(*options, strict=True))
        piles = zip(hand, gone, most_in_a_best_set, strict=True) if left else ()
        self._keys[number] = [
            (pile, n - out, min(n - out, left), most - out)
            for pile, (n, out, most) in enumerate(piles)
            if n > out
        ]
        for key in self._keys[number]:
            self._groups[key] |= bit


def policy(decisions: Sequence[Decision], plan: Mulligans, words: HandVocabulary) -> Policy:
    """The rows for each number of mulligans that can be reached. Equal neighbours are merged."""
    levels: dict[int, _RowWriter] = {}
    known: dict[object, tuple[list[Advice], int]] = {}
    rows: list[Advice] = []
    before: list[Advice] = []
    swap = plan.kind == "swap"
    for taken, decision in enumerate(decisions, plan.taken):
        level = levels.setdefault(id(decision.openings), _RowWriter(decision.openings, words))
        key = (level, *decision[1:])
        if key not in known:
            removal = ("swap", None) if swap else ("bottom", plan.bottomed(taken))
            known[key] = level.rows(decision, *removal)
        found, passed = known[key]
        goes_on = bool(found if swap else passed)
        found = found or ([Advice("keep")] if swap else [])
        last = None if plan.most is None and taken == plan.taken + len(decisions) - 1 else taken
        if found and found == before:
            rows[-len(found) :] = [row._replace(last=last) for row in rows[-len(found) :]]
        else:
            rows += [row._replace(first=taken, last=last) for row in found]
        before = found
        if not goes_on:
            break
    others = "" if words.unread is None else words.names[words.unread]
    complete = all(level.complete for level in levels.values())
    return Policy(tuple(rows), complete, others, as_options(rows, plan, words) if complete else {})
