"""Draw exactly uniform legal decks by rejection, where numbering them would cost too much.

Each copy of a card gets a rational *mass*, and a deck's mass is the product over its copies. Cards
are then independent, so it is easy to draw a trial deck with a chance in proportion to its mass. An
illegal trial is dropped. A legal one is kept with the chance floor / mass, where the *floor* is no
more than any legal deck's mass. Every legal deck is therefore drawn and kept equally often.

That holds for any masses. Floating point only picks ones under which trials are often legal (see
`estimation.tilt`), and every chance is then worked out and drawn in whole numbers.

This module imports NumPy, so import it late.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import floor, lcm, log, prod
from random import Random

import numpy as np

from genfunc import progress
from genfunc.errors import LimitError
from genfunc.estimation.arrays import Indexes, ProblemArrays, among, problem_arrays
from genfunc.estimation.tilt import NO_DECK, saddle_point
from genfunc.problem.evaluation import holds
from genfunc.problem.linear import linear_form
from genfunc.problem.traversal import conjuncts
from genfunc.problem.types import DeckCopies, Problem, Rule

RANDOM_BITS = 32
"""A draw starts with so many bits, and takes more only if they do not decide it."""
PILOT_WORK, PILOT_DECKS = 2_000_000, 8
"""The pilot, which measures how often a trial is kept, stops at whichever comes first."""
MOST_TABLE_BITS = 10**9
"""The limit on the size of the tables of chances."""
_BATCH = 400_000
"""About the most draws in one batch of trials."""
_MASS_BITS, _LEAST_TILT, _MOST_TILT = 20, -300.0, 3000.0
_CLASS_WORK, _CARD_WORK, _LEGAL_WORK = 0.006, 0.12, 1.0
"""In one trial, for each class and each card held; and for each card of a legal trial."""


class WeightedDice:
    """Dice whose faces have whole weights. Many are rolled at once, with exactly those chances."""

    def __init__(self, weights: Sequence[Sequence[int]], random: Random) -> None:
        self._random, self._bits = random, np.random.default_rng(random.getrandbits(128))
        self._ends = [list(accumulate(faces)) for faces in weights]
        self._firsts = np.array([0, *accumulate(map(len, weights))], dtype=np.intp)
        # A roll is a number from 0 to 1. Where each face ends is rounded down to RANDOM_BITS, and
        # all the dice are laid along one line.
        largest = (1 << RANDOM_BITS) - 1
        marks = [
            (die << RANDOM_BITS) + min((end << RANDOM_BITS) // ends[-1], largest)
            for die, ends in enumerate(self._ends)
            for end in ends
        ]
        self._marks = np.array(marks, dtype=np.int64)

    def roll(self, dice: Indexes) -> Indexes:
        """The face of each of these dice."""
        rolls = self._bits.integers(1 << RANDOM_BITS, size=len(dice), dtype=np.uint32)
        return self._faces(dice, rolls.astype(np.intp))

    def roll_all(self, times: int) -> tuple[Indexes, Indexes, Indexes]:
        """Roll every die so many times. Gives (time, die, face) for the faces that are not 0."""
        shape = times, len(self._ends)
        rolls = self._bits.integers(1 << RANDOM_BITS, size=shape, dtype=np.uint32)
        blanks = (self._marks[self._firsts[:-1]] % (1 << RANDOM_BITS)).astype(np.uint32)
        places = np.flatnonzero(rolls >= blanks)
        time, die = np.divmod(places, shape[1])
        faces = self._faces(die, rolls.ravel()[places].astype(np.intp))
        shown = faces > 0
        return time[shown], die[shown], faces[shown]

    def _faces(self, dice: Indexes, rolls: Indexes) -> Indexes:
        points = (dice << RANDOM_BITS) + rolls
        places = np.searchsorted(self._marks, points)
        faces: Indexes = places - self._firsts[dice]
        for at in np.flatnonzero(self._marks[places] == points).tolist():
            # The roll's further bits decide. Times the total weight, only their whole part matters.
            ends = self._ends[dice[at]]
            scaled = int(rolls[at]) * ends[-1] + self._random.randrange(ends[-1])
            faces[at] = bisect_right(ends, scaled >> RANDOM_BITS)
        return faces


class RejectionSampler:
    """The legal decks of one problem. Raises LimitError if the method does not suit it."""

    def __init__(self, problem: Problem, random: Random) -> None:
        arrays = problem_arrays(_linear_part(problem))
        tilt = None if arrays is None else saddle_point(arrays)
        if arrays is None or tilt is None or tilt.log_bound < NO_DECK or not problem.classes:
            raise LimitError("There is no deck to draw by rejection.")
        self.problem, self.arrays, self.random = problem, arrays, random
        self.work = tilt.work
        """What has been spent so far."""
        cells = arrays.most.size
        weights = np.array([rule.dense(cells) for rule in arrays.sums]).reshape(-1, cells)
        tilts = (tilt.angles @ weights).reshape(arrays.most.shape).clip(_LEAST_TILT)
        bits = arrays.most.sum(axis=1) * (_MASS_BITS + 2 * np.abs(tilts).max(axis=1))
        if tilts.max() > _MOST_TILT or (bits * arrays.most.sum(axis=1)).sum() > MOST_TABLE_BITS:
            raise LimitError("The decks are too large to draw by rejection.")
        # Masses are rounded up and the floor down, so a legal deck's is at least exp(Σ tilt × end).
        ends = [rule.bound_under(a) * a for rule, a in zip(arrays.sums, tilt.angles, strict=True)]
        self._floor = _exponential(sum(ends) - tilt.rounding, -1)
        cell_masses = [[_exponential(each, +2) for each in row] for row in tilts.tolist()]
        self._copies = [tuple(copies) for copies in arrays.copies.tolist()]
        self._masses = [
            Fraction(prod(map(pow, cell_masses[group], copies)))
            for group, copies in zip(arrays.group.tolist(), self._copies, strict=True)
        ]
        by_zone = weights.reshape(len(weights), *arrays.most.shape)[:, arrays.group]
        self._amounts = (by_zone * arrays.copies).sum(axis=2)
        """For each sum, what each holding adds to it."""
        self._set_dice(arrays)

    def _set_dice(self, arrays: ProblemArrays) -> None:
        """Give each class a die for how many of its cards are held, and one for how."""
        numbers, ways, firsts = [], [], []
        ends = [*arrays.firsts.tolist(), len(self._masses)]
        for group, cards in enumerate(self.problem.classes):
            optional = not any(self._copies[ends[group]])
            firsts.append(ends[group] + 1 if optional else ends[group])
            masses = self._masses[firsts[-1] : ends[group + 1]]
            ways.append(_whole(masses) or [1])
            most = min(cards.kinds, int(arrays.most[group].sum()))
            if optional:
                numbers.append(_binomial_terms(cards.kinds, sum(masses, Fraction(0)), most))
            elif most == cards.kinds:
                numbers.append([0] * most + [1])
            else:
                raise LimitError("There is no room for the cards that every deck must have.")
        self._numbers = WeightedDice(numbers, self.random)
        self._ways = WeightedDice(ways, self.random)
        self._firsts = np.array(firsts, dtype=np.intp)
        self._several = np.array([len(each) > 1 for each in ways])
        self.work += 10 * sum(map(len, (*numbers, *ways)))

    def work_for_each(self, most_work: float) -> float | None:
        """The work of drawing one deck, from a pilot run; None if that keeps no deck."""
        start, kept = self.work, 0
        while kept < PILOT_DECKS and self.work - start < min(most_work, PILOT_WORK):
            kept += sum(1 for _ in self._batch())
        return (self.work - start) / kept if kept else None

    def decks(self, number: int, most_work: float) -> list[DeckCopies]:
        """So many independent decks. It gives up past `most_work`."""
        found: list[DeckCopies] = []
        while len(found) < number:
            if self.work > most_work:
                raise LimitError("Legal decks are too rare to draw. --max-work raises the limit.")
            progress.report(len(found), number)
            found += self._batch()
        return found[:number]

    def _batch(self) -> Iterator[DeckCopies]:
        """The decks that are kept from one batch of trials."""
        classes = len(self.problem.classes)
        trials = 1 + int(_BATCH / (classes / 10 + min(self.arrays.most.sum(), 1000)))
        trial, group, number = self._numbers.roll_all(trials)
        trial, group = np.repeat(trial, number), np.repeat(group, number)
        holding, several = self._firsts[group], self._several[group]
        holding[several] += self._ways.roll(group[several])
        self.work += 300 + _CLASS_WORK * trials * classes + _CARD_WORK * len(trial)
        legal = np.ones(trials, dtype=bool)
        for rule, amounts in zip(self.arrays.sums, self._amounts, strict=True):
            legal &= among(np.bincount(trial, amounts[holding], trials), rule.allowed)
            trial, holding = trial[legal[trial]], holding[legal[trial]]
        starts = np.searchsorted(trial, np.arange(trials + 1))
        for at in np.flatnonzero(legal).tolist():
            held = holding[starts[at] : starts[at + 1]].tolist()
            self.work += 10 + _LEGAL_WORK * len(held)
            if self._is_kept(held):
                deck = self._deck(held)
                self.work += 0.2 * classes * len(self.problem.rules)
                if all(holds(condition, self.problem, deck) for _, condition in self.problem.rules):
                    yield deck

    def _is_kept(self, held: list[int]) -> bool:
        """True with the chance floor / mass."""
        masses = [self._masses[holding] for holding in held]
        part = self._floor.numerator * prod([mass.denominator for mass in masses])
        total = self._floor.denominator * prod([mass.numerator for mass in masses])
        assert part <= total, "A legal deck's mass is below the floor."
        return self.random.randrange(total) < part

    def _deck(self, held: list[int]) -> DeckCopies:
        """Give each holding to a different card of its class, all cards being equally likely."""
        by_class: dict[int, list[int]] = {}
        for holding, group in zip(held, self.arrays.group[held].tolist(), strict=True):
            by_class.setdefault(group, []).append(holding)
        deck = {}
        for group, holdings in by_class.items():
            kinds = self.random.sample(range(self.problem.classes[group].kinds), len(holdings))
            for kind, holding in zip(kinds, holdings, strict=True):
                deck[group, kind] = self._copies[holding]
        return deck


def _linear_part(problem: Problem) -> Problem:
    """The problem without the rules that are not linear, which are tested on the kept decks."""
    others = {condition for _, condition in linear_form(problem).others}
    rules = [
        Rule(text, part)
        for text, condition in problem.rules
        for part in conjuncts(condition, through_not=True)
        if part not in others
    ]
    return replace(problem, rules=tuple(rules))


def _exponential(x: float, steps: int) -> Fraction:
    """exp(x), rounded down to a short binary fraction and moved by so many of its last places."""
    halvings = _MASS_BITS - floor(x / log(2))
    digits = floor(2 ** (x / log(2) + halvings)) + steps
    return digits * Fraction(1, 2) ** halvings


def _whole(masses: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the same proportions."""
    unit = lcm(*[mass.denominator for mass in masses])
    return [mass.numerator * (unit // mass.denominator) for mass in masses]


def _binomial_terms(kinds: int, mass: Fraction, most: int) -> list[int]:
    """Whole numbers in proportion to C(kinds, n) × mass^n, for n from 0 to `most`.

    >>> _binomial_terms(3, Fraction(1, 2), 2)
    [4, 6, 3]
    """
    terms = [mass.denominator**most]
    for n in range(most):
        terms.append(terms[-1] * mass.numerator * (kinds - n) // (mass.denominator * (n + 1)))
    return terms
