"""A random grammar, from which many derivations are drawn at once.

A symbol is a number. Each of its productions has a chance, and replaces it by one or two symbols.
`convolution` makes a grammar in which a symbol means "so many copies among these cards".

>>> halves = Productions(*map(np.array, ([3, 3], [1, 2], [NOTHING, 2], [0.5, 0.5])))
>>> grammar, final = Grammar(halves, 4), np.array([True, True, True, False])
>>> drawn = grammar.derive(Symbols(np.arange(9), np.full(9, 3)), final, np.random.default_rng(1))
>>> sorted({tuple(drawn.symbols[drawn.trials == trial].tolist()) for trial in range(9)})
[(1,), (2, 2)]
"""

from typing import NamedTuple

import numpy as np

from genfunc.estimation.arrays import Flags, Floats, Indexes, ragged

NOTHING = 0
"""The symbol that stands for no copy of any card."""


class Productions(NamedTuple):
    """Each replaces `parent` by `left` and `right`. A parent's chances add up to 1."""

    parent: Indexes
    left: Indexes
    right: Indexes
    chance: Floats

    def take(self, which: Indexes | Flags) -> "Productions":
        parent, left, right, chance = self
        return Productions(parent[which], left[which], right[which], chance[which])


def concatenated(parts: list[Productions]) -> Productions:
    """All the productions, sorted by parent."""
    whole = Productions(*map(np.concatenate, zip(*parts, strict=True)))
    return whole.take(np.argsort(whole.parent, kind="stable"))


def without_chains(productions: Productions, chained: Flags) -> Productions:
    """The same grammar, where each `chained` symbol leads in one step to a symbol that is not.

    Those symbols must have only productions with nothing on the right. Each pass doubles the
    number of steps that a production takes.
    """
    own = chained[productions.parent]
    parent, left, _, chance = productions.take(own)
    while (further := chained[left]).any():
        numbers = np.bincount(parent, minlength=len(chained))
        starts = np.where(further, (np.cumsum(numbers) - numbers)[left], np.arange(len(left)))
        lengths = np.where(further, numbers[left], 1)
        sources = ragged(starts, lengths)
        chance = np.repeat(np.where(further, chance, 1.0), lengths) * chance[sources]
        parent, left = np.repeat(parent, lengths), left[sources]
    direct = Productions(parent, left, np.full(len(left), NOTHING), chance)
    return concatenated([productions.take(~own), direct])


class Symbols(NamedTuple):
    """The symbols of many trials, in no order, and the trial that each belongs to."""

    trials: Indexes
    symbols: Indexes


class Grammar:
    """Productions, sorted by parent, with the tables that draw one in constant expected time.

    A production is drawn by inverting its parent's cumulative chances. The search starts from a
    guide table, which has an entry for each of as many equal slices as there are productions.
    """

    def __init__(self, productions: Productions, symbols: int) -> None:
        parent, self._left, self._right, chance = productions
        self._numbers = np.bincount(parent, minlength=symbols)
        self._starts = np.cumsum(self._numbers) - self._numbers
        firsts = self._starts[self._numbers > 0]
        # Taking 1 off at each new parent keeps the running sum small, and so precise.
        steps = chance.copy()
        steps[firsts[1:]] -= 1
        running = np.cumsum(steps)
        self._cumulative = (running - (running - chance)[self._starts[parent]]).clip(0, 1)
        self._cumulative[np.append(firsts[1:], len(parent)) - 1] = 1
        slices = np.ceil(self._cumulative * self._numbers[parent]).astype(np.intp)
        widths = np.diff(self._starts[parent] + slices, prepend=0)
        self._guide = np.repeat(np.arange(len(parent)), widths)
        self.draws = 0
        """How many productions have been drawn."""

    def derive(self, start: Symbols, final: Flags, random: np.random.Generator) -> Symbols:
        """Replace symbols at random until only `final` ones are left."""
        trials, symbols = start
        finished = [Symbols(trials[:0], symbols[:0])]
        while len(symbols):
            done = final.take(symbols)
            if done.any():
                ended, going = np.flatnonzero(done), np.flatnonzero(~done)
                finished.append(Symbols(trials.take(ended), symbols.take(ended)))
                trials, symbols = trials.take(going), symbols.take(going)
            chosen = self._draw(symbols, random)
            right = self._right.take(chosen)
            both = np.flatnonzero(right != NOTHING)
            trials = np.concatenate([trials, trials.take(both)])
            symbols = np.concatenate([self._left.take(chosen), right.take(both)])
        return Symbols(*map(np.concatenate, zip(*finished, strict=True)))

    def _draw(self, symbols: Indexes, random: np.random.Generator) -> Indexes:
        self.draws += len(symbols)
        uniform = random.random(len(symbols))
        slices = (uniform * self._numbers.take(symbols)).astype(np.intp)
        chosen = self._guide.take(self._starts.take(symbols) + slices)
        short = np.flatnonzero(self._cumulative.take(chosen) <= uniform)
        while len(short):
            chosen[short] += 1
            short = short[self._cumulative.take(chosen.take(short)) <= uniform.take(short)]
        return chosen
