"""Multiply the cards' tilted polynomials up the tree, in floating point, and keep every term.

A node's polynomial gives, for each n, the mass of the ways to hold n copies among its cards. Each
(node, n) is a symbol of a grammar. Its productions are the ways to share the n copies between the
node's children, with chances in proportion to their masses. So a derivation from the root is a deck
that passes the nested rules, drawn in proportion to its mass.

All the nodes of one height are multiplied together. Each polynomial is scaled so that its largest
term is 1. Terms too small to matter are dropped, and a bound on their mass is carried to the root.
"""

from math import inf, log
from typing import NamedTuple

import numpy as np

from genfunc.estimation.arrays import Flags, Floats, Indexes, ProblemArrays, ragged
from genfunc.estimation.effort import Effort
from genfunc.estimation.grammar import NOTHING, Grammar, Productions, concatenated, without_chains
from genfunc.estimation.nesting import NO_CLASS, TreeNode
from genfunc.estimation.tilt import holding_masses

_NEGLIGIBLE = 1e-26
_UNDERFLOW = 1e-280
"""More than the mass that one term can lose by underflow."""
_UNDRAWABLE = 2.0**-55
"""A random float cannot pick a production with a smaller chance."""
_BYTES_KEPT, _BYTES_AT_PEAK, _WORK = 32, 150, 0.15
"""What one production costs."""


class DeckGrammar(NamedTuple):
    """A grammar of decks. Symbol 1 + h is holding h, and the last symbol is a whole deck."""

    grammar: Grammar
    group: Indexes
    """For each symbol, the class of all its cards, or NO_CLASS."""
    copies: Indexes
    """For each symbol, its copies."""


class Convolved(NamedTuple):
    """The logarithms of the mass that the grammar draws from, and of a bound on the rest."""

    decks: DeckGrammar | None
    log_mass: float
    log_dropped: float


def convolve(
    arrays: ProblemArrays, cell_tilts: Floats, joins: list[TreeNode], effort: Effort
) -> Convolved:
    """The grammar of the decks under the last node of a `card_tree`."""
    classes = len(arrays.kinds)
    # The cards and the empty node are given as joins of nothing, so that one table has every node.
    leaves = [TreeNode(0, 0, inf, group) for group in (*range(classes), NO_CLASS)]
    heights = [0] * len(leaves)
    for join in joins:
        heights.append(1 + max(heights[join.left], heights[join.right]))
    polynomials = _Polynomials(leaves + joins, arrays, effort)
    polynomials.add_cards(*holding_masses(arrays, cell_tilts))
    for height in range(1, heights[-1] + 1):
        polynomials.add_products(np.flatnonzero(np.array(heights) == height))
    return polynomials.finish()


class _Polynomials:
    """The polynomials of the nodes so far. The term of n copies is the symbol `zero[node] + n`."""

    def __init__(self, joins: list[TreeNode], arrays: ProblemArrays, effort: Effort) -> None:
        self.arrays, self.effort = arrays, effort
        left, right, self.most, group, self.least, self.angle, self.end = np.array(joins).T
        self.left, self.right, self.group = (each.astype(np.intp) for each in (left, right, group))
        self.zero, self.low, self.high = np.zeros((3, len(joins)), dtype=np.intp)
        self.log_scale, self.total, self.dropped = np.zeros((3, len(joins)))
        self.masses = np.zeros(1 + len(arrays.group))
        self.groups = [np.append(NO_CLASS, arrays.group)]
        self.copies = [np.append(0, arrays.copies.sum(axis=1))]
        self.productions: list[Productions] = []
        self.size = 0

    def add_cards(self, masses: Floats, log_peaks: Floats) -> None:
        """Add one card of each class, whose productions are its holdings, and the empty node."""
        arrays, copies = self.arrays, self.copies[0][1:]
        nodes = np.arange(len(arrays.kinds) + 1)
        lengths = np.append(np.maximum.reduceat(copies, arrays.firsts), 0) + 1
        starts = np.cumsum(lengths) - lengths
        terms = np.append(starts[arrays.group] + copies, starts[-1])
        holdings = np.append(1 + np.arange(len(copies)), NOTHING)
        ways = Productions(terms, holdings, np.full(len(terms), NOTHING), np.append(masses, 1.0))
        self.log_scale[nodes[:-1]] = log_peaks
        self._add(nodes, np.zeros_like(nodes), lengths, ways)

    def add_products(self, nodes: Indexes) -> None:
        """Add nodes whose children have been added."""
        left, right = self.left[nodes], self.right[nodes]
        lows = np.maximum(self.low[left] + self.low[right], self.least[nodes]).astype(np.intp)
        highs = np.minimum(self.high[left] + self.high[right], self.most[nodes]).astype(np.intp)
        lengths = np.maximum(highs - lows + 1, 1)
        copies = ragged(lows, lengths)
        lefts, rights = np.repeat(left, lengths), np.repeat(right, lengths)
        fewest = np.maximum(self.low[lefts], copies - self.high[rights])
        splits = np.minimum(self.high[lefts], copies - self.low[rights]) - fewest + 1
        splits = np.where(copies <= np.repeat(highs, lengths), splits.clip(0), 0)
        self.size += int(splits.sum())
        self.effort.require(memory=_BYTES_AT_PEAK * self.size)
        self.effort.spend(500 + 2 * len(nodes) + _WORK * splits.sum())
        terms, on_left = np.repeat(np.arange(len(copies)), splits), ragged(fewest, splits)
        first = self.zero[lefts][terms] + on_left
        second = (self.zero[rights] + copies)[terms] - on_left
        self.log_scale[nodes] = self.log_scale[left] + self.log_scale[right]
        self.dropped[nodes] = (
            self.dropped[left] * (self.total[right] + self.dropped[right])
            + self.total[left] * self.dropped[right]
        )
        masses = self.masses[first] * self.masses[second]
        self._add(nodes, lows, lengths, Productions(terms, first, second, masses))

    def _add(self, nodes: Indexes, lows: Indexes, lengths: Indexes, ways: Productions) -> None:
        """Add up, scale and trim the terms. `ways` has masses, and numbers the terms from 0."""
        copies, starts = ragged(lows, lengths), np.cumsum(lengths) - lengths
        node = np.repeat(nodes, lengths)
        sums = np.bincount(ways.parent, ways.chance, len(copies))
        # Within a rule's range this exponent is at most 0, and outside it there is no mass.
        masses = sums * np.exp(np.minimum(self.angle[node] * (self.end[node] - copies), 0))
        dropped = self.dropped[nodes] + _UNDERFLOW * lengths
        peaks = np.maximum(np.maximum.reduceat(masses, starts), dropped)
        masses /= np.repeat(peaks, lengths)
        kept = masses > _NEGLIGIBLE
        self.log_scale[nodes] += np.log(peaks)
        self.dropped[nodes] = dropped / peaks + np.add.reduceat(np.where(kept, 0, masses), starts)
        masses[~kept] = 0
        self.total[nodes] = np.add.reduceat(masses, starts)
        self.high[nodes] = np.maximum.reduceat(np.where(kept, copies, 0), starts)
        self.low[nodes] = np.minimum.reduceat(np.where(kept, copies, self.high[node]), starts)
        self.high[nodes] -= self.total[nodes] == 0
        self.zero[nodes] = len(self.masses) + starts - lows
        drawable = (kept & (copies > 0))[ways.parent]
        terms, left, right, mass = ways.take(
            drawable & (ways.chance > _UNDRAWABLE * sums[ways.parent])
        )
        self.productions.append(
            Productions(len(self.masses) + terms, left, right, mass / sums[terms])
        )
        self.masses = np.append(self.masses, masses)
        self.groups.append(self.group[node])
        self.copies.append(copies)

    def finish(self) -> Convolved:
        """The grammar, with one more symbol that leads to the root's terms."""
        total, log_scale = float(self.total[-1]), float(self.log_scale[-1])
        log_dropped = log_scale + log(self.dropped[-1])
        if not total:
            return Convolved(None, -inf, log_dropped)
        terms = self.zero[-1] + np.arange(self.low[-1], self.high[-1] + 1)
        start, nothing = np.full(len(terms), len(self.masses)), np.full(len(terms), NOTHING)
        self.productions.append(Productions(start, terms, nothing, self.masses[terms] / total))
        group = np.concatenate([*self.groups, [NO_CLASS]])
        copies = np.concatenate([*self.copies, [-1]])
        productions = self._shortened(concatenated(self.productions), group, copies)
        self.effort.hold(_BYTES_KEPT * (len(productions.parent) + 2 * len(group)))
        decks = DeckGrammar(Grammar(productions, len(group)), group, copies)
        return Convolved(decks, log_scale + log(total), log_dropped)

    def _shortened(self, productions: Productions, group: Indexes, copies: Indexes) -> Productions:
        """The same grammar in fewer steps: none for no copy, and one to find a lone copy."""
        same = np.where(copies == 0, NOTHING, np.arange(len(copies)))
        lone: Flags = (copies == 1) & (same > len(self.arrays.group))
        in_class = lone & (group != NO_CLASS)
        same[in_class] = self.zero[group[in_class]] + 1
        left, right = same[productions.left], same[productions.right]
        ordered = productions._replace(left=np.maximum(left, right), right=np.minimum(left, right))
        return without_chains(ordered, lone & ~in_class)
