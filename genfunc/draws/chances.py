"""The chance of a condition in a shuffled deck, and the choice of the method that counts it.

The mulligans say how the opening hand can come about, as a list of weighted branches. For each
branch, `ShuffledDeck` counts the deals in which the condition holds, divides by all deals, and adds
up the results in exact fractions.

There are two methods of counting deals, with one interface and the same answers: `by_recursion`
and `by_engine`. `ShuffledDeck.choose_method` is the only place that chooses between them.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import comb, prod
from operator import add, mul
from typing import NamedTuple, Protocol

from genfunc import progress
from genfunc.draws.budget import MOST_PILES
from genfunc.draws.by_engine import ByEngine
from genfunc.draws.by_recursion import ByRecursion
from genfunc.draws.piles import Hand, Pile, hand_counts, hands, replaced_hands, without
from genfunc.draws.residual import ByValues, saturation
from genfunc.draws.sharing import SharedWork
from genfunc.draws.timeline import HAND, DealQuestion, Stage, Timeline, is_monotone
from genfunc.problem import types as p
from genfunc.problem.traversal import leaves, remapped, zones_read
from genfunc.values import Number

FEW_DEALS = 3000
"""Up to this many deals by pile, the recursion beats the engine: see tests/benchmarks/odds.py."""
FEW_PILES = 12
MANY_SPLITS = 30_000
"""If two piles split over the stages in more ways, an engine plan for each hand is quicker."""
FEW_SEEN = 30
"""With five selectors or more, `separate` is quicker by recursion for up to so many cards."""
FEW_SHARED = 7
"""For so few cards, the work that rows share in the recursion outweighs the engine's speed."""


class DealCounter(Protocol):
    """A method of counting the deals that follow a kept hand."""

    def total(self, cards: int) -> int:
        """All deals from a library of this many cards."""

    def ways(self, kept: Hand, library: Hand) -> Mapping[ByValues, Number]:
        """The deals that pass the condition, by the values of the quantities."""


BranchWays = tuple[Mapping[ByValues, Number], int]
"""The deals of a branch that give each tuple of values, and all of its deals."""


class Branch(NamedTuple):
    """One way to a kept hand: from a state, draw `hand` cards, and keep them if `keep` holds."""

    weight: Fraction
    states: Mapping[tuple[Hand, Hand], int]
    """Further weights, by (cards in hand, library). All of the libraries have one size."""
    taken: int
    """The mulligans taken."""
    hand: int = 0
    keep: p.Condition = p.TRUE
    listed: bool = True
    """Whether the states list hands one by one. If not, there is only the state before any draw."""
    keep_chance: Fraction | None = None
    """The chance of `keep`, if that is known."""
    further: Fraction = Fraction(0)
    """If it also stands for all higher numbers of mulligans: how many more are taken on average."""
    counter: Callable[[Timeline, p.Condition, Sequence[p.Quantity]], BranchWays] | None = None
    """What counts its deals, if cards go to the bottom from hands that are not listed."""


class ShuffledDeck:
    """A deck as piles, with the caches and the budget that one question shares."""

    def __init__(
        self, piles: Sequence[Pile], replacement: bool, shared: SharedWork, subsets: bool = False
    ) -> None:
        """`subsets` says that the question has a `most`, which the engine cannot count."""
        self.piles, self.replacement, self.shared = piles, replacement, shared
        self.library = tuple(pile.copies for pile in piles)
        self.held = tuple(pile.held for pile in piles)
        self._kinds, self.subsets = [pile.kinds for pile in piles], subsets
        self.evaluator = shared.evaluator(self.library, sum(self._kinds), replacement)
        self.budget = self.evaluator.budget

    def start(self, held: bool) -> dict[tuple[Hand, Hand], int]:
        """The state before any draw."""
        kept = self.held if held else (0,) * len(self.piles)
        return {(kept, without(self.library, kept)): 1}

    def openings(self, size: int, held: bool) -> list[tuple[Hand, int]]:
        """Every hand that can be dealt, with its weight."""
        if held:
            return [(self.held, 1)]
        return (replaced_hands if self.replacement else hands)(self.library, size)

    def distribution(
        self,
        branches: Sequence[Branch],
        timeline: Timeline,
        condition: p.Condition,
        by: Sequence[p.Quantity] = (),
    ) -> dict[ByValues, Fraction]:
        """The chance that the condition holds and the quantities have each tuple of values."""
        found: dict[ByValues, Fraction] = {}
        ways: Mapping[ByValues, Number]
        for number, each in enumerate(branches):
            if each.keep_chance and not by and _follows_from_keep(condition, each.keep, timeline):
                ways, total = {(): each.keep_chance.numerator}, each.keep_chance.denominator
            else:
                with progress.part(number, len(branches)):
                    ways, total = self._ways(each, timeline, condition, by)
            top, bottom = each.weight.numerator, each.weight.denominator * total
            for key, count in ways.items():
                chance = Fraction(top * count, bottom)
                found[key] = found[key] + chance if key in found else chance
        return found

    def chance(
        self, branches: Sequence[Branch], timeline: Timeline, condition: p.Condition
    ) -> Fraction:
        return self.distribution(branches, timeline, condition).get((), Fraction(0))

    def chance_by(self, method: DealCounter, branches: Sequence[Branch]) -> Fraction:
        """The chance of the event that a method counts, for every kept hand in turn."""
        chance = Fraction(0)
        for number, branch in enumerate(branches):
            with progress.part(number, len(branches)):
                listed = self.listed(branch)
                ways, total = self._over_states(method, listed)
            chance += listed.weight * Fraction(ways.get((), 0), total)
        return chance

    def listed(self, branch: Branch) -> Branch:
        """The same branch, with its hand dealt."""
        if branch.listed:
            return branch
        ((held, library),) = branch.states
        self.budget.allow_hands(hand_counts(library, branch.hand)[-1])
        keep, states = self.evaluator.of(branch.keep), {}
        for drawn, ways in hands(library, branch.hand):
            hand = tuple(map(add, held, drawn))
            if self.evaluator.holds(keep, hand):
                states[hand, without(library, drawn)] = ways
        return Branch(branch.weight / comb(sum(library), branch.hand), states, branch.taken)

    def choose_method(
        self,
        timeline: Timeline,
        condition: p.Condition,
        by: Sequence[p.Quantity] = (),
        hand: int = 0,
        *,
        hand_by_hand: bool = True,
    ) -> DealCounter:
        """The method to count the deals of `hand` cards and all that follows them."""
        return self._method(self.question(timeline, condition, by, hand), hand_by_hand)

    def question(
        self, timeline: Timeline, condition: p.Condition, by: Sequence[p.Quantity], hand: int = 0
    ) -> DealQuestion:
        """What is to be counted, if `hand` cards are still to be dealt before the draws."""
        stages = timeline.stages(zones_read(condition, *by), hand)
        return DealQuestion(condition, by, timeline.seeing(0), stages, self.replacement)

    def recursion(self, question: DealQuestion) -> ByRecursion:
        """The recursion for these deals, with all that it has worked out before."""
        self.budget.allow_piles()
        query = self.evaluator.query(question.condition, question.by)
        return self.shared.recursion(
            self.evaluator, query, question.hand_views, question.stages, question.replacement
        )

    def _engine(self, question: DealQuestion) -> ByEngine:
        return ByEngine(question, self._kinds, self.budget.limits)

    def _method(self, question: DealQuestion, hand_by_hand: bool) -> DealCounter:
        if self._prefers_recursion(question, hand_by_hand):
            return self.recursion(question)
        return self._engine(question)

    def _prefers_recursion(self, question: DealQuestion, hand_by_hand: bool) -> bool:
        """Whether the recursion is quicker than the engine, or is the only one that can count.

        It is for many kept hands, since it shares work between them, unless the draws are very
        long. For one count, it is only if the question is small.
        """
        stages = question.stages
        if hand_by_hand:
            self.budget.allow_piles()
            quicker = self.replacement or prod(sorted(self._splits(stages))[-2:]) <= MANY_SPLITS
        else:
            quicker = self._is_small(stages) or self._suits_recursion(question)
        return quicker or self.subsets

    def _ways(
        self, branch: Branch, timeline: Timeline, condition: p.Condition, by: Sequence[p.Quantity]
    ) -> BranchWays:
        if branch.counter is not None:
            return branch.counter(timeline, condition, by)
        both = condition if branch.keep is p.TRUE else p.AllOf((branch.keep, condition))
        kept, _ = next(iter(branch.states))
        # The engine cannot hold a known hand beside draws that are put back.
        by_hand = branch.listed or (self.replacement and any(kept))
        method = self.choose_method(timeline, both, by, branch.hand, hand_by_hand=by_hand)
        return self._over_states(method, branch)

    def _over_states(self, method: DealCounter, branch: Branch) -> BranchWays:
        found: dict[ByValues, Number] = defaultdict(int)
        cards = 0
        for number, (state, weight) in enumerate(branch.states.items()):
            for key, ways in method.ways(*state).items():
                found[key] += weight * ways
            progress.report(number + 1, len(branch.states))
            cards = cards or sum(map(mul, self._kinds, state[1]))
        return found, method.total(cards)

    def _splits(self, stages: Sequence[Stage]) -> list[int]:
        """For each pile that is read, a bound on the ways to put its copies into the stages."""
        most, count = prod(stage.size + 1 for stage in stages), len(stages)
        read = (pile.copies for pile in self.piles if pile.read)
        return [most if self.replacement else min(comb(n + count, count), most) for n in read]

    def _suits_recursion(self, question: DealQuestion) -> bool:
        """Whether a question with many deals is still quicker by recursion."""
        condition, by, stages = question.condition, question.by, question.stages
        if len(self.piles) > MOST_PILES or any(kinds > 1 for kinds in self._kinds):
            return False
        seen = sum(stage.size for stage in stages)
        if self.replacement and len(stages) == 1 and seen > FEW_SEEN:  # It counts by complements.
            enough = saturation(self.evaluator.query(condition, by))
            return enough is not None and (enough + 1) ** len(self._splits(stages)) <= seen
        if (
            self.shared.several
            and seen <= FEW_SHARED
            and len(self.piles) <= 2 * FEW_PILES
            and not by
        ):
            return True
        wide = (leaf for leaf in leaves(condition) if isinstance(leaf, p.Separate))
        return seen <= FEW_SEEN and any(len(set(leaf.selections)) > 4 for leaf in wide)

    def _is_small(self, stages: Sequence[Stage]) -> bool:
        if len(self.piles) > FEW_PILES or any(kinds > 1 for kinds in self._kinds):
            return False
        splits = self._splits(stages)
        if self.replacement and len(splits) == len(stages) == 1:
            return splits[0] <= 10 * FEW_DEALS  # one binomial sum
        by_stage = prod(comb(stage.size + len(splits), len(splits)) for stage in stages)
        return min(prod(splits), by_stage) <= FEW_DEALS


def _follows_from_keep(condition: p.Condition, keep: p.Condition, timeline: Timeline) -> bool:
    """Whether `keep` asks the hand for the whole condition, which no draw can then undo."""
    wanted = condition.conditions if isinstance(condition, p.AllOf) else (condition,)
    shown = keep.conditions if isinstance(keep, p.AllOf) else (keep,)
    if len(wanted) > len(shown) or not is_monotone(condition):
        return False
    if timeline.aside and zones_read(condition) & timeline.seeing_aside():
        return False
    return all(remapped(part, zones=lambda views: HAND) in shown for part in wanted)
