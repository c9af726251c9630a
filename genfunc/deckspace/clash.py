"""Explain a count of 0 by finding rules that clash: a minimal unsatisfiable subset.

The method is deletion. Each rule is left out in turn, and stays out if there is still no deck. The
rules that remain cannot all hold, and none of them can be spared. Each test is a count, so the
search has a small budget of work, and the note says so if it ran out.
"""

from collections.abc import Collection

from genfunc import engine, errors, progress, rules
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Problem

_EFFORT = 3_000_000
"""Units of work for the whole search, which is a courtesy and must not keep anyone waiting."""
_READING, _PLANNING = 1, 20
"""Units for applying one rule to one card, and for planning one class under one rule."""


class _ClashTester:
    """Tests sets of rules within the budget. `certain` turns false when a test cannot be made."""

    def __init__(self, format: Format, limits: Limits) -> None:
        self.format, self.limits = format, limits
        self.effort = min(_EFFORT, limits.work)
        self.certain = True

    def clashes(self, without: Collection[int]) -> bool:
        """Whether there is provably no deck when the rules at these places are left out."""
        try:
            self._spend(_READING * len(self.format.cards) * len(self.format.rules))
            cases = rules.cases(self.format, without=without)
            return not any(map(self._count, dict.fromkeys(case.problem for case in cases)))
        except (errors.LimitError, errors.UnprovenError):
            self.certain = False
            return False
        except errors.UnboundedError:
            return False

    def _count(self, problem: Problem) -> int:
        self._spend(_PLANNING * len(problem.classes) * len(problem.rules))
        self._spend(engine.describe(problem, self.limits).work)
        return engine.count(problem, self.limits)

    def _spend(self, work: int) -> None:
        # No one test may take more than half of what is left.
        if 2 * work > self.effort:
            raise errors.LimitError("The search has spent its effort.")
        self.effort -= work


def clashing_rules(format: Format, limits: Limits) -> tuple[list[str], bool]:
    """Rules that leave no deck, in a format that has none, and whether each is proven needed."""
    tester, spared = _ClashTester(format, limits), set[int]()
    # A test that was too large may be small once other rules are gone: hence a second round.
    for _ in range(2):
        tester.certain = True
        for place in reversed(range(len(format.rules))):
            if place not in spared and tester.clashes(spared | {place}):
                spared.add(place)
        if tester.certain:
            break
    return [rule for place, rule in enumerate(format.rules) if place not in spared], tester.certain


def note_clash(format: Format, limits: Limits) -> None:
    """Say why a format has no legal deck."""
    with errors.silenced(), progress.watching(None):
        clashing, minimal = clashing_rules(format, limits)
        reason = _blame_rules(format, clashing, minimal) if clashing else _blame_cards(format)
    errors.note(f"No deck is legal. {reason}")


def _blame_rules(format: Format, clashing: list[str], minimal: bool) -> str:
    cards = "these cards" if format.owned is None else "the cards owned"
    lead = "This rule cannot hold" if len(clashing) == 1 else "These rules cannot all hold"
    doubt = "" if minimal or len(clashing) == 1 else " (fewer of them may clash too)"
    places = (f"    ({format.places[r]})" if format.places.get(r) else "" for r in clashing)
    lines = (f"  {rule}{place}" for rule, place in zip(clashing, places, strict=True))
    return "\n".join([f"{lead} with {cards}{doubt}:", *lines])


def _blame_cards(format: Format) -> str:
    cases = rules.cases(format, without=range(len(format.rules)))
    if not cases:
        return "A choice has nothing to pick."
    short = [c.label for c in cases[0].problem.classes if c.max is not None and c.min > c.max]
    return f"Too few copies are owned to meet the `min` of {'; '.join(short)}."
