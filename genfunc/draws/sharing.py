"""What the rows of one table share, so that later rows cost less than the first.

Rows often differ only in their numbers of copies. A residual does not depend on those, and the
recursion keys its results by the copies that they read, so both serve every row with as many piles.
`binding` keeps its compiled texts here too.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from genfunc.draws.budget import HandBudget
from genfunc.draws.by_recursion import ByRecursion
from genfunc.draws.evaluator import PartialEvaluator
from genfunc.draws.residual import PartialQuery
from genfunc.draws.timeline import MOST_DRAWN, Stage
from genfunc.limits import Limits

if TYPE_CHECKING:
    from genfunc.draws.texts import QuestionTexts

_MOST_KEPT = 400_000
"""Once the rows have remembered so many results, the next one starts afresh."""


class SharedWork:
    """The limits and the caches of one call. `several` says that it has more than one deck."""

    def __init__(self, limits: Limits, several: bool = False, verifying: bool = False) -> None:
        self.limits, self.several, self.verifying = limits, several, verifying
        self.methods: set[str] = set()
        """When verifying: the second methods that were used."""
        self.texts: dict[Hashable, dict[Hashable, QuestionTexts]] = {}
        self._evaluators: dict[tuple[int, ...], PartialEvaluator] = {}
        self._recursions: dict[Hashable, ByRecursion] = {}

    def evaluator(self, library: Sequence[int], kinds: int, replacement: bool) -> PartialEvaluator:
        """An evaluator for a deck with these copies of each pile, with a fresh limit on work."""
        if sum(each.budget.kept for each in self._evaluators.values()) > _MOST_KEPT:
            self._evaluators, self._recursions = {}, {}
        most_seen = tuple(n + MOST_DRAWN if replacement else n for n in library)
        if self.several:  # Any bound on the copies will do, and a round one serves many decks.
            most_seen = (1 << sum(most_seen).bit_length(),) * len(library)
        if most_seen not in self._evaluators:
            self._evaluators[most_seen] = PartialEvaluator(
                most_seen, HandBudget(self.limits, kinds)
            )
        self._evaluators[most_seen].budget.restart(kinds)
        return self._evaluators[most_seen]

    def recursion(
        self,
        evaluator: PartialEvaluator,
        query: PartialQuery,
        hand_views: int,
        stages: tuple[Stage, ...],
        replacement: bool,
    ) -> ByRecursion:
        """The one recursion that has these arguments."""
        key = (evaluator, query, hand_views, stages, replacement)
        if key not in self._recursions:
            self._recursions[key] = ByRecursion(*key)
        return self._recursions[key]
