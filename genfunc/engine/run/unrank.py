"""Ranking and unranking: numbers the legal decks from 0, for `list`, `sample` and `--index`.

A coefficient of a step's polynomial counts the partial decks that have its key, or exponents. Those
are numbered in a fixed order: in a product, by how the key splits between the two factors, then by
the left part, then by the right; in an elimination, by the key before it. So a deck's number
decides a split at the last step, and a number within each factor, and so on down to single cards.
Ranking does the same from the cards up. A uniform number therefore gives a uniform deck.

>>> from genfunc.problem.types import CardClass
>>> walk = Walk(Problem(("deck",), (CardClass(kinds=2, max=1),), ()))
>>> walk.count, walk.deck(3), walk.index({(0, 0): (1,), (0, 1): (1,)})
(4, {(0, 0): (1,), (0, 1): (1,)}, 3)
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import accumulate, product
from operator import mul, sub
from typing import NamedTuple

from genfunc.engine.elimination import kept_run
from genfunc.engine.plan import nodes
from genfunc.engine.plan.cards import CardCopies, CardType
from genfunc.engine.run import evaluate
from genfunc.engine.run.evaluate import PlanRun, settled_key
from genfunc.engine.solve import DEFAULT_LIMITS
from genfunc.errors import InputError, LimitError
from genfunc.kernels.poly import Big, Exponents, flat_indexes, picker, strides_of, widener
from genfunc.limits import Limits
from genfunc.problem.types import DeckCopies, Problem

MOST_CARDS = 1_000_000
"""The most different cards in a deck that is written out."""
CACHE_BYTES = 200_000_000

KeySplit = tuple[Exponents, Exponents, Big, Big]
"""The left factor's key, the right one's, and their coefficients."""

CodedTerms = dict[int, tuple[Exponents, Big]]
"""A factor's terms, by the exponents that add, as one integer."""


class PartialDeck(NamedTuple):
    """A partial deck: its key, and its number among those with that key."""

    key: Exponents
    number: Big


_NO_CARDS = PartialDeck((), 0)


class NumberedSplits(NamedTuple):
    """The alternatives for one key, and the number at which each starts."""

    alternatives: list[KeySplit]
    starts: list[Big]


class Walk:
    """A fixed one-to-one map between the legal decks and range(count)."""

    def __init__(self, problem: Problem, limits: Limits = DEFAULT_LIMITS) -> None:
        run = kept_run(problem, limits)
        self.count = 0 if run is None else int(run.result[()])
        if run is None:
            return
        self._run, self._root = run, run.plan.root
        self._kinds = [cards.kinds for cards in problem.classes]
        self._splitters: dict[nodes.PlanNode, Callable[[Exponents], list[KeySplit]]] = {}
        self._ways: dict[tuple[nodes.PlanNode, Exponents], NumberedSplits] = {}
        self._room = self._full_room = min(CACHE_BYTES, limits.memory // 8)
        self._eliminator = cache(evaluate.Eliminator)
        self._starts: dict[CardType, list[int]] = {}
        self._homes: dict[int, tuple[nodes.CardNode, int, int]] = {}
        """For each class: its card node, which of the twins it is in, and its first kind there."""
        self._empty: dict[nodes.PlanNode, PartialDeck | None] = {}
        """The part with no copy at all, if that is allowed. Unranking stops early at it."""
        self._steps: list[nodes.PlanNode] = []
        for node in nodes.in_order(self._root):
            self._steps += [*node.chain, node] if isinstance(node, nodes.ShiftAddNode) else [node]
        for step in self._steps:
            if isinstance(step, nodes.CardNode):
                self._register(step)
            parts = [self._empty.get(child, _NO_CARDS) for child in _below(step)]
            self._empty[step] = self._joined(step, parts, (0,) * len(problem.zones))

    def _register(self, node: nodes.CardNode) -> None:
        for twin, cards in enumerate(node.twins):
            starts = self._starts[cards] = [0, *accumulate(self._kinds[c] for c in cards.members)]
            for member, start in zip(cards.members, starts, strict=False):
                self._homes[member] = (node, twin, start)

    def deck(self, index: int) -> DeckCopies:
        """Unrank: the deck with this number."""
        if not 0 <= index < self.count:
            raise InputError("There is no deck with that number.")
        deck: dict[tuple[int, int], CardCopies] = {}
        pending = [(self._root, PartialDeck((), index), 0, 0)]
        while pending:
            node, part, twin, kind = pending.pop()
            if part == self._empty.get(node, part):
                continue
            if isinstance(node, nodes.ShiftAddNode):
                pending.append((node.chain[-1], part, twin, kind))
                continue
            alternatives, starts = self._ways_of(node, part.key)
            chosen = bisect_right(starts, part.number) - 1
            left, right, _, right_ways = alternatives[chosen]
            number, right_number = divmod(part.number - starts[chosen], right_ways)
            if isinstance(node, nodes.CardNode):
                deck[self._card(node.twins[twin], kind)] = left
                if len(deck) > MOST_CARDS:
                    raise LimitError(f"A deck of over {MOST_CARDS:,} different cards is too long.")
                continue
            pending.append((node.children[0], PartialDeck(left, number), twin, kind))
            if isinstance(node, nodes.ProductNode):
                place = (twin + node.twins, kind + node.kinds)
                pending.append((node.children[1], PartialDeck(right, right_number), *place))
        return dict(sorted(deck.items()))

    def _card(self, cards: CardType, kind: int) -> tuple[int, int]:
        starts = self._starts[cards]
        member = bisect_right(starts, kind) - 1
        return cards.members[member], kind - starts[member]

    def index(self, deck: DeckCopies) -> int:
        """Rank: the number of a legal deck."""
        part = self._part_of(deck) if self.count else None
        if part is None:
            raise InputError("The deck is not legal, so it has no number.")
        return int(part.number)

    def _part_of(self, deck: DeckCopies) -> PartialDeck | None:
        """Hand the deck's cards down to their nodes, then number the parts from the bottom up."""
        placed = []
        for (member, kind), copies in deck.items():
            card, twin, start = self._homes[member]
            placed.append((card, twin, start + kind, copies))
        cards_under: dict[nodes.PlanNode, set[nodes.PlanNode]] = {}
        used = {card for card, _, _, _ in placed}
        for step in self._steps:
            below = [cards_under.get(child, set()) for child in _below(step)]
            cards_under[step] = {step} & used if not below else set().union(*below)
        # Each visit is a node with the cards that fall to it; parents come before their children.
        visits = [(self._root, placed, 0, 0)]
        firsts = []
        for node, cards, twin, kind in visits:
            firsts.append(len(visits))
            if cards and isinstance(node, nodes.ProductNode):
                left, right = node.children
                if node.twins or node.kinds:
                    ends = (twin + node.twins, kind + node.kinds)
                    goes_left = [c[1] < ends[0] if node.twins else c[2] < ends[1] for c in cards]
                else:
                    ends, goes_left = (twin, kind), [c[0] not in cards_under[right] for c in cards]
                pairs = list(zip(cards, goes_left, strict=True))
                visits.append((left, [card for card, goes in pairs if goes], twin, kind))
                visits.append((right, [card for card, goes in pairs if not goes], *ends))
            elif cards:
                visits += [(child, cards, twin, kind) for child in _below(node)]
        parts: list[PartialDeck | None] = [None] * len(visits)
        for visit in reversed(range(len(visits))):
            node, cards, _, _ = visits[visit]
            below_parts = parts[firsts[visit] : firsts[visit] + len(_below(node))]
            empty = self._empty.get(node, _NO_CARDS)
            parts[visit] = self._joined(node, below_parts, cards[0][3]) if cards else empty
        return parts[0]

    def _joined(
        self, node: nodes.PlanNode, parts: list[PartialDeck | None], copies: CardCopies
    ) -> PartialDeck | None:
        """A node's part from its children's, or from a card's copies; None if it is illegal."""
        found = [part for part in parts if part is not None]
        if len(found) < len(parts):
            return None
        if isinstance(node, nodes.ShiftAddNode):
            return found[0] if settled_key(found[0].key, node.axes) is not None else None
        key: Exponents | None
        if isinstance(node, nodes.CardNode):
            key, found = (
                settled_key(evaluate.card_key(node, copies), node.axes),
                [PartialDeck(copies, 0)],
            )
        elif isinstance(node, nodes.Elimination):
            key = self._eliminator(node)(found[0].key)
        elif isinstance(node, nodes.ProductNode):
            a, b = (
                widener(child.places_in(node), len(node.axes))((*part.key, 0))
                for child, part in zip(node.children, found, strict=True)
            )
            key = settled_key(evaluate.product_key(a, b, node.axes), node.axes)
        else:
            return PartialDeck((0,) * len(node.axes), 0)
        if key is None:
            return None
        left, right = found[0], found[1] if len(found) > 1 else _NO_CARDS
        alternatives, starts = self._ways_of(node, key)
        for (first, second, _, right_ways), start in zip(alternatives, starts, strict=False):
            if first == left.key and second == right.key:
                return PartialDeck(key, start + left.number * right_ways + right.number)
        return None

    def _ways_of(self, node: nodes.PlanNode, key: Exponents) -> NumberedSplits:
        ways = self._ways.get((node, key))
        if ways is None:
            if node not in self._splitters:
                self._splitters[node] = self._splitter(node)
            alternatives = self._splitters[node](key)
            starts = [0, *accumulate([a * b for _, _, a, b in alternatives])]
            ways = NumberedSplits(alternatives, starts)
            self._room -= 300 + len(alternatives) * (150 + ways.starts[-1].bit_length() // 8)
            if self._room < 0:
                self._ways.clear()
                self._room = self._full_room
            self._ways[node, key] = ways
        return ways

    def _splitter(self, node: nodes.PlanNode) -> Callable[[Exponents], list[KeySplit]]:
        """The function from a key to its splits. Outside a product, their right side is 1."""
        if isinstance(node, nodes.ProductNode):
            run = self._run
            return _RowSplits(node, run) if node in run.rows else _TermSplits(node, run)
        sources: dict[Exponents | None, list[KeySplit]] = {}
        if isinstance(node, nodes.CardNode):
            for copies in node.cards.options():
                key = settled_key(evaluate.card_key(node, copies), node.axes)
                sources.setdefault(key, []).append((copies, (), 1, 1))
        elif isinstance(node, nodes.Elimination):
            eliminator = self._eliminator(node)
            for source, value in self._run.values[node.source].terms.items():
                sources.setdefault(eliminator(source), []).append((source, (), value, 1))
        return lambda key: sources.get(key, [])


def _below(node: nodes.PlanNode) -> tuple[nodes.PlanNode, ...]:
    """The children that unranking goes through: a shift-and-add step is its chain of products."""
    return (node.chain[-1],) if isinstance(node, nodes.ShiftAddNode) else node.children


class _TermSplits:
    """Splits a product's key: plain exponents by subtraction, and states by trying each pair."""

    def __init__(self, node: nodes.ProductNode, run: PlanRun) -> None:
        added = [place for place, axis in enumerate(node.axes) if not axis.join]
        others = [place for place, axis in enumerate(node.axes) if axis.join]
        self._node = node
        self._added, self._state = picker(added), picker(others)
        self._axes = [node.axes[place] for place in others]
        # A difference of two exponents is under half of this, so codes are equal only if keys are.
        shape = [8 * (v.gains - v.losses + 1) for v in node.variables]
        self._strides = strides_of([shape[place] for place in added])
        self._left, self._right = (self._coded(child, node, run) for child in node.children)
        self._pairs: dict[Exponents | None, list[tuple[CodedTerms, CodedTerms]]] = {}
        for state_a, left in self._left.items():
            for state_b, right in self._right.items():
                state = settled_key(evaluate.product_key(state_a, state_b, self._axes), self._axes)
                self._pairs.setdefault(state, []).append((left, right))

    def _coded(
        self, child: nodes.PlanNode, node: nodes.PlanNode, run: PlanRun
    ) -> dict[Exponents, CodedTerms]:
        terms = run.values[child].terms
        spread = widener(child.places_in(node), len(node.axes))
        wide = [spread((*key, 0)) for key in terms]
        origin = (0,) * len(self._strides)
        codes = flat_indexes(map(self._added, wide), len(wide), origin, self._strides)
        groups: dict[Exponents, CodedTerms] = {}
        for state, code, term in zip(map(self._state, wide), codes, terms.items(), strict=True):
            groups.setdefault(state, {})[code] = term
        return groups

    def __call__(self, key: Exponents) -> list[KeySplit]:
        codes = [
            sum(map(mul, self._added(k), self._strides))
            for k in evaluate.unsettled(self._node, key)
        ]
        splits: list[KeySplit] = []
        for code, (left, right) in product(codes, self._pairs.get(self._state(key), ())):
            if len(left) <= len(right):
                found = [(a, right[code - c]) for c, a in left.items() if code - c in right]
            else:
                found = [(left[code - c], b) for c, b in right.items() if code - c in left]
            splits += [(a[0], b[0], a[1], b[1]) for a, b in found]
        return splits


class _RowSplits:
    """Splits a key at one factor of a shift-and-add step, reading the rest from packed rows."""

    def __init__(self, node: nodes.ProductNode, run: PlanRun) -> None:
        before, factor = node.children
        self._rows = run.rows.get(before)
        spread = widener(factor.places_in(node), len(node.axes))
        self._terms = [(spread((*k, 0)), k, v) for k, v in run.values[factor].terms.items()]

    def __call__(self, key: Exponents) -> list[KeySplit]:
        if self._rows is None:  # The first step multiplies 1.
            return [((), own, 1, value) for wide, own, value in self._terms if wide == key]
        splits = []
        for wide, own, value in self._terms:
            rest = tuple(map(sub, key, wide))
            if ways := self._rows.get(rest):
                splits.append((rest, own, ways, value))
        return splits
