"""The results of `--estimate`. Each says that it is approximate, and none is called `count`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Literal

from genfunc.deckspace.results import Decks
from genfunc.display import Key, Measure, Row, Table
from genfunc.display.escaping import plain
from genfunc.display.numbers import LONG, exponent, percent, scientific, show_count
from genfunc.display.result import Result
from genfunc.errors import GenfuncError
from genfunc.kernels.digits import to_text, with_separators
from genfunc.values import Number

IntervalKind = Literal["exact", "bound", "99.9% confidence"]
_FEWEST_DIGITS = 4


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """An approximate count, and an interval from `low` to `high` that holds the true one.

    `interval` says how surely: with `"99.9% confidence"`; for certain, as a `"bound"`; or because
    the estimate is `"exact"`.

    >>> Estimate.of(Fraction(1138217), Fraction(1127001), Fraction(1149001), "bound", "1").as_json()
    {'estimate': '1.138e6', 'low': '1.127e6', 'high': '1.150e6', 'interval': 'bound', 'seed': '1'}
    """

    estimate: int
    low: int
    high: int
    interval: IntervalKind
    seed: str
    """The seed that gives this result again."""

    @classmethod
    def exactly(cls, count: int, seed: str) -> "Estimate":
        return cls(count, count, count, "exact", seed)

    @classmethod
    def of(
        cls, middle: Fraction, low: Fraction, high: Fraction, interval: IntervalKind, seed: str
    ) -> "Estimate":
        """Keep only the digits that mean something, and round the ends outwards.

        The count is a whole number, and is known to be at least 1.
        """
        digits = max(_FEWEST_DIGITS, 2 - exponent((high - low) / high))
        least = max(int(significant(ceil(low), digits, floor)), 1)
        most = max(int(significant(floor(high), digits, ceil)), least)
        nearest = int(significant(round(middle), digits, round))
        return cls(min(max(nearest, least), most), least, most, interval, seed)

    @property
    def precision(self) -> Fraction:
        """The distance from the estimate to the further end, as a share of the estimate."""
        reach = max(self.high - self.estimate, self.estimate - self.low)
        return Fraction(reach, self.estimate or 1)

    def _written(self, for_people: bool) -> list[str]:
        """The estimate and the ends, all with as many digits as any of them needs."""
        numbers = (self.estimate, self.low, self.high)
        digits = max(_FEWEST_DIGITS, *(len(to_text(each).rstrip("0")) for each in numbers))
        if for_people and self.high < LONG:
            return list(map(with_separators, numbers))
        if self.interval == "exact" or self.high < 10**digits:
            return list(map(to_text, numbers))
        return [scientific(each, digits, " × 10^" if for_people else "e") for each in numbers]

    def to_text(self) -> str:
        if self.interval == "exact":
            return f"{show_count(self.estimate)}\nThis is exact: no estimate was needed."
        middle, low, high = self._written(for_people=True)
        if self.interval == "bound":
            return f"≈ {middle}\nThis is approximate. The count is surely from {low} to {high}."
        return (
            f"≈ {middle}\nThis is approximate, to ±{percent(self.precision, 1)}, "
            f"by seed {plain(self.seed)}.\nWith {self.interval}, the count is from {low} to {high}."
        )

    def as_json(self) -> dict[str, object]:
        middle, low, high = self._written(for_people=False)
        ends = {"estimate": middle, "low": low, "high": high}
        return {**ends, "interval": self.interval, "seed": self.seed}

    def to_csv(self) -> str:
        """The text that `--csv` prints."""
        cells = [*self._written(for_people=False), self.interval]
        return f"estimate,low,high,interval\n{','.join(cells)}\n"


def estimates_table(
    names: tuple[str, ...], answers: Mapping[Key, Estimate | GenfuncError], seed: str
) -> Table:
    """A sweep of estimates. Each row's note says what kind of interval it has."""
    rows = tuple(
        Row(key, (each.estimate, each.low, each.high), each.interval)
        if isinstance(each, Estimate)
        else Row(key, error=each)
        for key, each in answers.items()
    )
    ends = Measure("low", "count"), Measure("high", "count")
    measures = (Measure("estimate", "count", "decks, approximately"), *ends)
    caption = f"Rows not marked exact are approximate, by seed {seed}."
    return Table(names, rows, measures, summary={"seed": seed}, caption=caption)


class ApproximateDecks(Decks):
    """A sample whose decks are all legal, but whose chances were worked out in floating point."""

    CAVEAT = (
        "Every deck is legal. That each is as likely as any other is approximate, since their "
        "chances were worked out in floating point."
    )

    def as_json(self) -> dict[str, object]:
        return {**super().as_json(), "approximate": self.CAVEAT}


def significant(value: Number, digits: int, rounded: Callable[[Fraction], int]) -> Fraction:
    """The value with so many significant digits, rounded by `floor`, `ceil` or `round`."""
    unit = Fraction(10) ** (exponent(value) + 1 - digits) if value else Fraction(1)
    return rounded(value / unit) * unit
