"""Each card's share of the legal decks, from a sample of uniform decks.

The cards of a class are alike, so a deck counts for each of them as the fraction of the class that
it holds. That has the same mean as whether it holds the card, and is also from 0 to 1.
"""

from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, sqrt

import numpy as np

from genfunc import engine
from genfunc.deckspace.approximate.results import significant
from genfunc.deckspace.usage import MEASURES, usage_rows
from genfunc.display import Cell, Measure, Row, Table
from genfunc.estimation.confidence import share_intervals, values_for
from genfunc.estimation.effort import DEFAULT_PRECISION, tell_shortfall
from genfunc.estimation.mixture import Mixture, generator
from genfunc.estimation.proposal import HeldCards
from genfunc.problem.types import Problem

_MEASURES = (*MEASURES, Measure("low", "chance"), Measure("high", "chance"))
_DIGITS = 4
_SCALE = 2**512
"""Totals for one card under one pick are fractions, so they are scaled to whole numbers."""


def exact_shares(table: Table, seed: str) -> Table:
    """An exact table of usage, in the form of an estimated one."""
    rows = (row._replace(values=(*row.values, row.values[0], row.values[0])) for row in table.rows)
    return replace(
        table,
        rows=tuple(rows),
        measures=_MEASURES,
        summary={"interval": "exact", "seed": seed},
        caption=f"{table.caption} This is exact: no estimate was needed.",
    )


def usage_by_trials(mixture: Mixture, seed: str, precision: float | None) -> Table:
    """A row for each card: its share and mean copies, and the ends of an interval for the share."""
    most = mixture.effort.affordable(values_for, mixture.deck_work, precision)
    wanted = ceil(min(values_for(precision or DEFAULT_PRECISION), most))
    decks, rows = _sampled_rows(mixture, wanted, seed)
    figures = list(dict.fromkeys(row.values for row in rows))
    shares = np.array([each[0] for each in figures], dtype=float)
    lows, highs = share_intervals(shares, decks)
    tell_shortfall(sqrt(values_for(1) / decks), precision)
    cells = dict(zip(figures, map(_rounded, figures, lows.tolist(), highs.tolist()), strict=True))
    caption = (
        f"Approximate, from {decks:,} random legal decks, by seed {seed}.\n"
        "With 99.9% confidence, a card's share is from low to high.\n"
        "The means have no interval, and a share of 0% or 100% is not certain."
    )
    return Table(
        ("card",),
        tuple(row._replace(values=cells[row.values]) for row in rows),
        _MEASURES,
        summary={"interval": "99.9% confidence", "samples": decks, "seed": seed},
        caption=caption,
    )


class _Seen:
    """The decks drawn under all the picks of one problem, and by class their cards and copies."""

    def __init__(self, problem: Problem) -> None:
        self.kinds = [each.kinds for each in problem.classes]
        self.picks = self.decks = 0
        self.totals = np.zeros((2, len(self.kinds)))

    def add(self, cards: HeldCards) -> None:
        self.decks += cards.decks
        self.totals[0] += np.bincount(cards.group, minlength=len(self.kinds))
        self.totals[1] += np.bincount(cards.group, cards.copies.sum(axis=1), len(self.kinds))

    def usage(self) -> engine.Usage:
        """The totals for one card under one pick, times _SCALE."""
        holding, copies = (
            tuple(
                _SCALE * int(total) // (kinds * self.picks)
                for total, kinds in zip(row, self.kinds, strict=True)
            )
            for row in self.totals.tolist()
        )
        return engine.Usage(_SCALE * self.decks // self.picks, holding, copies)


def _sampled_rows(mixture: Mixture, wanted: int, seed: str) -> tuple[int, list[Row]]:
    """The number of decks drawn, and the usage among them."""
    tallies: dict[Problem, _Seen] = {}
    seen = {
        case: tallies.setdefault(case.problem, _Seen(case.problem)) for case in mixture.proposals
    }
    for case, tally in seen.items():
        tally.picks += case.weight
    for case, cards in mixture.uniform_decks(wanted, generator(seed)):
        seen[case].add(cards)
    answers = {problem: tally.usage() for problem, tally in tallies.items()}
    return sum(tally.decks for tally in tallies.values()), usage_rows(list(seen), answers, marks={})


def _rounded(figures: tuple[Cell, ...], low: float, high: float) -> tuple[Cell, ...]:
    rounded = [significant(f, _DIGITS, round) for f in figures if isinstance(f, Fraction)]
    ends = significant(Fraction(low), _DIGITS, floor), significant(Fraction(high), _DIGITS, ceil)
    return *rounded, *ends
