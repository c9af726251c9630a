"""Limits on the work that goes through hands one by one.

The engine prices its plans before it runs them, but the recursion and the mulligans do not use it.
`HandBudget` holds them to the same `--max-work` and `--max-memory`. The `allow_` methods refuse
at once what can be counted beforehand, and `spend` meters the rest as it runs.
"""

from genfunc.errors import LimitError
from genfunc.kernels.digits import magnitude, with_separators
from genfunc.limits import Limits, machine_memory, show_bytes

WORK_PER_HAND = 5_000
WORK_PER_CHOICE = 100
MOST_PILES = 250
"""The recursion over piles is this deep, and Python allows 1,000."""
_BYTES_PER_ENTRY = 500
_WORK_PER_ENTRY, _WORK_PER_GROUPED_ENTRY = 20, 250
_CHECK_EVERY = 2_000
_FEWER = "Ask about fewer kinds of card, for instance through tags"


def _amount(number: int) -> str:
    return with_separators(number) if number < 10**15 else magnitude(number)


class HandBudget:
    """The limits for one question, and the work and memory that it has used so far."""

    def __init__(self, limits: Limits, piles: int) -> None:
        self.limits = limits
        self.kept = 0
        """How many results are remembered."""
        self._memory: int | None = None
        self.restart(piles)

    def restart(self, piles: int) -> None:
        """Begin another question, which inherits the memory in use but not the work done."""
        self._piles, self._entries, self._next_check = piles, 0, _CHECK_EVERY
        self._work_per_entry = _WORK_PER_ENTRY

    def tighten(self) -> None:
        """Give up sooner: with too many hands to list, nothing else bounds the work."""
        self._work_per_entry = _WORK_PER_GROUPED_ENTRY

    def allow_hands(self, hands: int, choices: int = 0) -> None:
        """Refuse a policy that has too many hands, or choices over all hands, to go through."""
        self.allow_piles()
        for amount, work, what in (
            (hands, WORK_PER_HAND, "different hands"),
            (choices, WORK_PER_CHOICE, "choices to weigh"),
        ):
            if amount * work > self.limits.work:
                raise LimitError(
                    f"Too many classes of cards for this mulligan policy: the question tells "
                    f"{self._piles} apart, which makes {_amount(amount)} {what}, and the limit is "
                    f"{_amount(self.limits.work // work)}. {_FEWER}, or raise --max-work. "
                    "A stated --keep, without effects, goes much further."
                )

    def allow_piles(self) -> None:
        """Refuse more piles than the recursion can take."""
        if self._piles > MOST_PILES:
            raise LimitError(
                f"Too many classes of cards to follow hand by hand: the question tells "
                f"{self._piles:,} apart, and the limit is {MOST_PILES}. {_FEWER}."
            )

    def allow_states(self, states: int) -> None:
        """Refuse to follow too many different hands from one draw to the next."""
        if states * WORK_PER_HAND > self.limits.work:
            raise LimitError(
                f"This first(...) has to follow more than {self.limits.work // WORK_PER_HAND:,} "
                f"different hands from draw to draw, which is the limit. {_FEWER}, "
                "use fewer draws, or raise --max-work."
            )

    def spend(self, entries: int = 1, kept: bool = True) -> None:
        """Count results that are worked out, and unless `kept` is false, remembered."""
        self.kept += entries if kept else 0
        self._entries += entries
        if self._entries < self._next_check:
            return
        self._next_check = self._entries + _CHECK_EVERY
        if self._memory is None:
            self._memory = min(self.limits.memory, machine_memory() or self.limits.memory)
        if self.kept * _BYTES_PER_ENTRY > self._memory:
            raise LimitError(
                f"Following these draws hand by hand takes more than the limit of "
                f"{show_bytes(self._memory)}. {_FEWER}, or raise --max-memory."
            )
        if self._entries * self._work_per_entry > self.limits.work:
            raise LimitError(
                f"Following these draws hand by hand takes more than the limit of "
                f"{_amount(self.limits.work)} units of work: the question tells {self._piles:,} "
                f"classes of cards apart. {_FEWER}, or raise --max-work."
            )
