"""When no deck is legal: a set of rules that clash, none of which can be spared."""

from collections.abc import Collection

from genfunc import engine, errors, progress, rules
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Problem

_EFFORT = 3_000_000
"""Units of work for the whole search, which is a courtesy and must not keep anyone waiting."""
_READING, _PLANNING = 1, 20
"""Units for applying one rule to one card, and for planning one class under one rule."""


class _Search:
    """Tests sets of rules until the effort is spent."""

    def __init__(self, format: Format, limits: Limits) -> None:
        self.format, self.limits = format, limits
        self.effort = min(_EFFORT, limits.work)
        self.certain = True

    def clashes(self, without: Collection[int]) -> bool:
        """Whether the other rules are proven to leave no deck."""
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
        if 2 * work > self.effort:
            raise errors.LimitError("The search has spent its effort.")
        self.effort -= work


def clashing_rules(format: Format, limits: Limits) -> tuple[list[str], bool]:
    """Rules that leave no deck, in a format that has none, and whether each is proven needed."""
    search, spared = _Search(format, limits), set[int]()
    # A test that was too large may be small once other rules are gone: hence a second round.
    for _ in range(2):
        search.certain = True
        for place in reversed(range(len(format.rules))):
            if place not in spared and search.clashes(spared | {place}):
                spared.add(place)
        if search.certain:
            break
    return [rule for place, rule in enumerate(format.rules) if place not in spared], search.certain


def note_clash(format: Format, limits: Limits) -> None:
    """Say why a format has no legal deck."""
    with errors.listening(lambda remark: None), progress.watching(None):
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
