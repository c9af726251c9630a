"""The limit on the search's work, and the refusal that says what made it large.

How many positions a search has cannot be worked out beforehand, so it is metered as it runs. Two
signs refuse it early: one of many opening hands takes a large part of the limit, or the search has
grown long and an estimate of all its work (see `forecast`) is past the limit.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from genfunc.draws.budget import WORK_PER_HAND
from genfunc.errors import LimitError
from genfunc.limits import Limits, machine_memory, show_bytes
from genfunc.text import first_few
from genfunc.values import shown

WORK_PER_OUTCOME = 35
_BYTES_PER_OUTCOME = 70
_CHECK_EVERY = 20_000
_MANY_OPENINGS, _SHARE_OF_ONE = 100, 10
"""Among so many opening hands, one may take a tenth of the limit."""
_SHARE_BEFORE_FORECAST = 8
"""A search that takes less than an eighth of the limit is spared the estimate."""


class SearchMeter:
    """Counts the outcomes that one search weighs. `cards` names the piles that it tells apart."""

    def __init__(
        self, limits: Limits, cards: Sequence[str], forecast: Callable[[], int] | None = None
    ) -> None:
        self._limits, self._cards, self._forecast = limits, cards, forecast
        self._memory = min(limits.memory, machine_memory() or limits.memory)
        self.total = self._next_check = self._before_hand = self._openings = 0
        self.source = ""
        """The effect that is being followed."""
        self._blame: Counter[str] = Counter()

    def allow_openings(self, hands: int) -> None:
        """Refuse at once if there are too many opening hands to search from."""
        self._openings = hands
        if hands * WORK_PER_HAND > self._limits.work:
            most = self._limits.work // WORK_PER_HAND
            raise self.refusal(f"{hands:,} opening hands, past the limit of {most:,}", "--max-work")

    def begin_hand(self) -> None:
        """Note that the search goes on to another opening hand."""
        self._before_hand = self.total

    def spend(self, outcomes: int) -> None:
        """Count some outcomes, and refuse once they pass a limit."""
        self.total += outcomes
        if self.total < self._next_check:
            return
        self._blame[self.source] += self.total - self._next_check + _CHECK_EVERY
        self._next_check = self.total + _CHECK_EVERY
        most, this_hand = self._limits.work // WORK_PER_OUTCOME, self.total - self._before_hand
        if self.total > most:
            raise self.refusal(f"more than the limit of {most:,} outcomes to weigh", "--max-work")
        if self._openings >= _MANY_OPENINGS and this_hand * _SHARE_OF_ONE > most:
            amount = f"over {most // _SHARE_OF_ONE:,} outcomes from one of {self._openings:,} hands"
            raise self.refusal(f"{amount}, and the limit for all is {most:,}", "--max-work")
        if self.total * _BYTES_PER_OUTCOME > self._memory:
            raise self.refusal(f"more than {show_bytes(self._memory)} of positions", "--max-memory")
        if self._forecast and self.total * _SHARE_BEFORE_FORECAST > most:
            estimate, self._forecast = self._forecast(), None
            if estimate > most:
                amount = f"more than the limit of {most:,} outcomes to weigh, by an estimate"
                raise self.refusal(amount, "--max-work")

    def refusal(self, amount: str, option: str) -> LimitError:
        """The error for a search that has this much."""
        costliest = [source for source, _ in self._blame.most_common() if source]
        effect = f" The costliest effect is {shown(costliest[0])}." if costliest else ""
        return LimitError(
            f"Best play with these effects has {amount}.{effect} The question tells "
            f"{len(self._cards)} kinds of card apart: {first_few(self._cards, 12)}. Leave an "
            f"effect out, give alike cards one tag, ask about fewer turns, or raise {option}."
        )
