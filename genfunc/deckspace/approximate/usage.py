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

_MEASURES = (*MEASURES, Measure("low", "chance"), Measure("high", "chance"))
_DIGITS = 4
_SCALE = 2**128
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


def _sampled_rows(mixture: Mixture, wanted: int, seed: str) -> tuple[int, list[Row]]:
    """The number of decks drawn, and the usage among them."""
    decks = dict.fromkeys(mixture.cases, 0)
    totals = {case: np.zeros((2, len(case.problem.classes))) for case in mixture.proposals}
    for case, cards in mixture.uniform_decks(wanted, generator(seed)):
        classes = len(case.problem.classes)
        decks[case] += cards.decks
        totals[case][0] += np.bincount(cards.group, minlength=classes)
        totals[case][1] += np.bincount(cards.group, cards.copies.sum(axis=1), classes)
    scale = _SCALE * max(case.weight for case in mixture.cases)
    answers = {case.problem: engine.Usage(0, (), ()) for case in mixture.cases}
    for case, by_class in totals.items():
        cards_and_picks = [each.kinds * case.weight for each in case.problem.classes]
        holding, copies = (
            tuple(scale * int(total) // n for total, n in zip(row, cards_and_picks, strict=True))
            for row in by_class.tolist()
        )
        answers[case.problem] = engine.Usage(scale * decks[case] // case.weight, holding, copies)
    return sum(decks.values()), usage_rows(mixture.cases, answers)


def _rounded(figures: tuple[Cell, ...], low: float, high: float) -> tuple[Cell, ...]:
    rounded = [significant(f, _DIGITS, round) for f in figures if isinstance(f, Fraction)]
    ends = significant(Fraction(low), _DIGITS, floor), significant(Fraction(high), _DIGITS, ceil)
    return *rounded, *ends
