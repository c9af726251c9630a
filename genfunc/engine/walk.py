"""Numbers the legal decks, by walking the product backwards.

A coefficient counts partial decks. In a product they are ordered by how the key splits between the
factors, then by the left part, then by the right; in a fold, by the key before it.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from genfunc.engine.cards import CardType, Copies
from genfunc.engine.folding import Folder, product_key, settled_key
from genfunc.engine.nodes import Card, Fold, Node, Product, Sweep, in_order
from genfunc.engine.run import Run, card_key
from genfunc.engine.sizes import admit
from genfunc.engine.solve import DEFAULT_LIMITS, planned
from genfunc.engine.splits import Split, splitter
from genfunc.errors import InputError, LimitError
from genfunc.kernels.poly import Big, Key, widener
from genfunc.limits import Limits
from genfunc.problem.types import DeckCopies, Problem, Weighting

MOST_CARDS = 1_000_000
"""Different cards in one deck that is written out."""
CACHE_BYTES = 200_000_000


def kept_run(problem: Problem, limits: Limits) -> Run | None:
    """Every polynomial of the problem's product, or None if there is no legal deck."""
    plan = planned(replace(problem, by=(), weighting=Weighting.DECKS), keep=True, limits=limits)
    if plan is None:
        return None
    admit(plan, limits)
    run = Run(plan)
    return run if run.result else None


class Part(NamedTuple):
    """A partial deck: its key, and its number among those with that key."""

    key: Key
    number: Big


class Ways(NamedTuple):
    """The alternatives for one key, and the number at which each starts."""

    alternatives: list[Split]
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
        self._nothing = (0,) * len(problem.zones)
        self._splitters: dict[Node, Callable[[Key], list[Split]]] = {}
        self._ways: dict[tuple[Node, Key], Ways] = {}
        self._room = self._full_room = min(CACHE_BYTES, limits.memory // 8)
        self._folders: dict[Node, Folder] = {}
        self._starts: dict[CardType, list[int]] = {}
        self._homes: dict[int, tuple[Card, int, int]] = {}
        """For each class: its card node, which of the twins it is in, and its first kind there."""
        self._empty: dict[Node, Part | None] = {}
        """The part with no copy at all, if that is allowed. Most of a large pool is so."""
        for node in in_order(self._root):
            if isinstance(node, Card):
                self._register(node)
            for step in [*node.chain, node] if isinstance(node, Sweep) else [node]:
                parts = [self._empty.get(child, Part((), 0)) for child in _below(step)]
                self._empty[step] = self._joined(step, parts, self._nothing)

    def _register(self, node: Card) -> None:
        for twin, cards in enumerate(node.twins):
            starts = self._starts[cards] = [0, *accumulate(self._kinds[c] for c in cards.members)]
            for member, start in zip(cards.members, starts, strict=False):
                self._homes[member] = (node, twin, start)

    def deck(self, index: int) -> DeckCopies:
        """The deck with this number."""
        if not 0 <= index < self.count:
            raise InputError("There is no deck with that number.")
        deck: dict[tuple[int, int], Copies] = {}
        pending = [(self._root, Part((), index), 0, 0)]
        while pending:
            node, part, twin, kind = pending.pop()
            if part == self._empty.get(node, part):
                continue
            if isinstance(node, Sweep):
                pending.append((node.chain[-1], part, twin, kind))
                continue
            alternatives, starts = self._ways_of(node, part.key)
            chosen = bisect_right(starts, part.number) - 1
            left, right, _, right_ways = alternatives[chosen]
            number, right_number = divmod(part.number - starts[chosen], right_ways)
            if isinstance(node, Card):
                deck[self._card(node.twins[twin], kind)] = left
                if len(deck) > MOST_CARDS:
                    raise LimitError(f"A deck of over {MOST_CARDS:,} different cards is too long.")
                continue
            pending.append((node.children[0], Part(left, number), twin, kind))
            if isinstance(node, Product):
                place = (twin + node.twins, kind + node.kinds)
                pending.append((node.children[1], Part(right, right_number), *place))
        return dict(sorted(deck.items()))

    def _card(self, cards: CardType, kind: int) -> tuple[int, int]:
        starts = self._starts[cards]
        member = bisect_right(starts, kind) - 1
        return cards.members[member], kind - starts[member]

    def index(self, deck: DeckCopies) -> int:
        """The number of a legal deck."""
        part = self._part_of(deck) if self.count else None
        if part is None:
            raise InputError("The deck is not legal, so it has no number.")
        return int(part.number)

    def _part_of(self, deck: DeckCopies) -> Part | None:
        placed = []
        for (member, kind), copies in deck.items():
            card, twin, start = self._homes[member]
            placed.append((card, twin, start + kind, copies))
        cards_under: dict[Node, set[Node]] = {}
        used = {card for card, _, _, _ in placed}
        for node in in_order(self._root):
            for step in [*node.chain, node] if isinstance(node, Sweep) else [node]:
                below = [cards_under.get(child, set()) for child in _below(step)]
                cards_under[step] = {step} & used if not below else set().union(*below)
        # Each visit is a node with the cards that fall to it; parents come before their children.
        visits = [(self._root, placed, 0, 0)]
        firsts = []
        for node, cards, twin, kind in visits:
            firsts.append(len(visits))
            if cards and isinstance(node, Product):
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
        parts: list[Part | None] = [None] * len(visits)
        for visit in reversed(range(len(visits))):
            node, cards, _, _ = visits[visit]
            below_parts = parts[firsts[visit] : firsts[visit] + len(_below(node))]
            empty = self._empty.get(node, Part((), 0))
            parts[visit] = self._joined(node, below_parts, cards[0][3]) if cards else empty
        return parts[0]

    def _joined(self, node: Node, parts: list[Part | None], copies: Copies) -> Part | None:
        """A node's part from its children's, or from a card's copies; None if it is illegal."""
        found = [part for part in parts if part is not None]
        if len(found) < len(parts):
            return None
        if isinstance(node, Sweep):
            return found[0] if settled_key(found[0].key, node.axes) is not None else None
        key: Key | None
        if isinstance(node, Card):
            key, found = settled_key(card_key(node, copies), node.axes), [Part(copies, 0)]
        elif isinstance(node, Fold):
            key = self._folder(node)(found[0].key)
        elif isinstance(node, Product):
            a, b = (
                widener(child.places_in(node), len(node.axes))((*part.key, 0))
                for child, part in zip(node.children, found, strict=True)
            )
            key = settled_key(product_key(a, b, node.axes), node.axes)
        else:
            return Part((0,) * len(node.axes), 0)
        if key is None:
            return None
        left, right = (*found, Part((), 0))[:2]
        alternatives, starts = self._ways_of(node, key)
        for (first, second, _, right_ways), start in zip(alternatives, starts, strict=False):
            if first == left.key and second == right.key:
                return Part(key, start + left.number * right_ways + right.number)
        return None

    def _folder(self, node: Fold) -> Folder:
        if node not in self._folders:
            self._folders[node] = Folder(node)
        return self._folders[node]

    def _ways_of(self, node: Node, key: Key) -> Ways:
        ways = self._ways.get((node, key))
        if ways is None:
            if node not in self._splitters:
                self._splitters[node] = self._splitter(node)
            alternatives = self._splitters[node](key)
            ways = Ways(alternatives, [0, *accumulate([a * b for _, _, a, b in alternatives])])
            self._room -= 300 + len(alternatives) * (150 + ways.starts[-1].bit_length() // 8)
            if self._room < 0:
                self._ways.clear()
                self._room = self._full_room
            self._ways[node, key] = ways
        return ways

    def _splitter(self, node: Node) -> Callable[[Key], list[Split]]:
        """A card's options and a fold's sources are splits whose right side is 1."""
        if isinstance(node, Product):
            return splitter(node, self._run)
        sources: dict[Key | None, list[Split]] = {}
        if isinstance(node, Card):
            for copies in node.cards.options():
                key = settled_key(card_key(node, copies), node.axes)
                sources.setdefault(key, []).append((copies, (), 1, 1))
        elif isinstance(node, Fold):
            folder = self._folder(node)
            for source, value in self._run.values[node.source].terms.items():
                sources.setdefault(folder(source), []).append((source, (), value, 1))
        return lambda key: sources.get(key, [])


def _below(node: Node) -> tuple[Node, ...]:
    """The children that a walk goes through: a sweep is its chain."""
    return (node.chain[-1],) if isinstance(node, Sweep) else node.children
