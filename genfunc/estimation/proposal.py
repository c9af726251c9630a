"""The trials of one problem: random decks that pass its nested rules, and their weights.

A trial is drawn in proportion to exp(Σ θ·T), over the sums T that are left to chance. Its weight is
0 if it fails one of them, and else exp(Σ θ·(b − T)), which is at most 1 by the choice of b (see
`tilt`). Chance times weight is then the same for every legal deck, namely 1 / the ceiling.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from genfunc.errors import LimitError
from genfunc.estimation.arrays import Flags, Floats, Indexes, ProblemArrays, among
from genfunc.estimation.convolution import convolve
from genfunc.estimation.effort import Effort
from genfunc.estimation.grammar import NOTHING, Symbols
from genfunc.estimation.nesting import card_tree, nested_rules
from genfunc.estimation.tilt import MAX_TILTED, Tilt
from genfunc.rules.syntax import printable

_WORK_PER_DRAW, _WORK_PER_TERM, _WORK_PER_BATCH = 0.035, 0.008, 700
_BATCH = 80_000
"""About the most symbols in one batch of trials, so that its arrays stay in the cache."""


class HeldCards(NamedTuple):
    """The cards of `decks` decks: for each, its deck, its class, and its copies by zone."""

    decks: int
    deck: Indexes
    group: Indexes
    copies: Indexes

    def only(self, kept: Flags) -> "HeldCards":
        """The decks that are flagged, numbered anew."""
        cards = kept[self.deck]
        deck = (np.cumsum(kept) - 1)[self.deck[cards]]
        return HeldCards(int(kept.sum()), deck, self.group[cards], self.copies[cards])


class Proposal:
    """The count is exp(`log_ceiling`) × the mean weight, plus at most exp(`log_dropped`)."""

    def __init__(self, arrays: ProblemArrays, tilt: Tilt, effort: Effort) -> None:
        self.arrays, self.effort = arrays, effort
        nests, left_over = nested_rules(arrays, tilt)
        if len(left_over) > MAX_TILTED:
            raise LimitError(
                f"The groups of `{printable(arrays.sums[left_over[-1]].text)}` overlap other "
                f"rules in more than {MAX_TILTED} sums, which is the limit of --estimate."
            )
        cells = arrays.most.size
        effort.hold(8 * cells * len(left_over))
        self._rules = [
            (arrays.sums[at], tilt.angles[at], arrays.sums[at].dense(cells)) for at in left_over
        ]
        cell_tilts, shift = np.zeros(cells), arrays.log_orders
        for rule, angle in zip(arrays.sums, tilt.angles.tolist(), strict=True):
            cell_tilts[rule.cells] += angle * rule.weights
            shift -= angle * rule.bound_under(angle)
        decks, log_mass, log_dropped = convolve(
            arrays, cell_tilts, card_tree(arrays, nests), effort
        )
        self.log_ceiling, self.log_dropped = log_mass + shift, log_dropped + shift
        self.rounding = tilt.rounding
        self.certain = not left_over
        """Whether every weight is 1, so that the ceiling is the count."""
        if decks is not None:
            self._grammar, self._group, copies = decks
            self._holdings = np.arange(len(copies)) <= len(arrays.group)
            self._weighable, self._copies = self._weighable_symbols(copies)
            self._deck_size = int(copies[-2])

    def batch_size(self, kept: float) -> int:
        """How many trials to draw at once, if this share of them are to become whole decks."""
        classes, zones = self.arrays.most.shape
        symbols = min(classes, self._deck_size) if zones == 1 else self._deck_size
        return 1 + int(_BATCH / (1 + symbols + kept * self._deck_size))

    @property
    def log_bound(self) -> float:
        """The logarithm of a sure bound on the count."""
        return float(np.logaddexp(self.log_ceiling, self.log_dropped)) + self.rounding

    def _weighable_symbols(self, copies: Indexes) -> tuple[Flags, Floats]:
        """The symbols whose share of each sum is known, and their copies by zone.

        Holdings are. So are the copies of one class if no sum tells its zones apart, and then all
        the copies can be taken to be in its first zone.
        """
        live = self.arrays.most > 0
        first = live.argmax(axis=1)
        uniform = np.ones(len(live), dtype=bool)
        for _, _, weights in self._rules:
            by_zone = weights.reshape(live.shape)
            alike = by_zone == by_zone[np.arange(len(live)), first][:, None]
            uniform &= (alike | ~live).all(axis=1)
        whole = np.flatnonzero(np.isin(self._group, np.flatnonzero(uniform)))
        zoned = np.zeros((live.shape[1], len(copies)))
        zoned[first[self._group[whole]], whole] = copies[whole]
        zoned[:, 1 : 1 + len(self.arrays.group)] = self.arrays.copies.T
        weighable = self._holdings.copy()
        weighable[whole] = True
        return weighable, zoned

    def weights(self, number: int, random: np.random.Generator) -> Floats:
        """The weights of so many independent trials."""
        return self._trials(number, random)[0]

    def _trials(self, number: int, random: np.random.Generator) -> tuple[Floats, Symbols]:
        """Their weights, and their symbols, which are derived only as far as the weights need."""
        start = Symbols(np.arange(number), np.full(number, len(self._group) - 1))
        drawn = self._derive(start, self._weighable, random)
        zones = len(self._copies)
        first_cells = self._group.take(drawn.symbols) * zones
        terms = [(first_cells + z, self._copies[z].take(drawn.symbols)) for z in range(zones)]
        logs, legal = np.zeros(number), np.ones(number, dtype=bool)
        for rule, angle, weights in self._rules:
            # NOTHING has no class, and adds 0 copies of whichever cell it wraps round to.
            parts = sum(weights.take(cells) * copies for cells, copies in terms)
            sums = np.bincount(drawn.trials, parts, number)
            legal &= among(sums, rule.allowed)
            logs += angle * (rule.bound_under(angle) - sums)
        self.effort.work += _WORK_PER_TERM * len(first_cells) * zones * (1 + len(self._rules))
        return np.exp(np.where(legal, logs, -inf)), drawn

    def uniform_decks(self, number: int, random: np.random.Generator) -> HeldCards:
        """The decks that are left of so many trials, if each is kept with its weight as chance."""
        weights, (owners, symbols) = self._trials(number, random)
        kept = random.random(number) < weights
        chosen = kept[owners]
        start = Symbols((np.cumsum(kept) - 1)[owners[chosen]], symbols[chosen])
        decks, symbols = self._derive(start, self._holdings, random)
        held = symbols != NOTHING
        holdings = symbols[held] - 1
        arrays = self.arrays
        return HeldCards(
            int(kept.sum()), decks[held], arrays.group[holdings], arrays.copies[holdings]
        )

    def _derive(self, start: Symbols, final: Flags, random: np.random.Generator) -> Symbols:
        before = self._grammar.draws
        drawn = self._grammar.derive(start, final, random)
        self.effort.work += _WORK_PER_BATCH + _WORK_PER_DRAW * (self._grammar.draws - before)
        return drawn
