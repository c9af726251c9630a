"""Verifies the engine's count by counting again with a method that shares no arithmetic with it.

Both methods start from the problems that `rules` compiles, so this catches a fault in planning or
arithmetic, and not a misread rule. A format too large to recount is reported as not verified,
never as agreeing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from genfunc import progress, rules
from genfunc.display.result import Result
from genfunc.errors import Disagreement, silenced
from genfunc.kernels.digits import with_separators
from genfunc.limits import Limits
from genfunc.model import Format, Number
from genfunc.problem.types import Problem, Weighting
from genfunc.recount.enumeration import RecountRows, candidates, enumerated
from genfunc.recount.modular import MODULUS, PRIMES, StepBudget, TooLargeToRecount
from genfunc.recount.recurrence import Recurrence
from genfunc.symbolic.domains import card_domains, implied_caps
from genfunc.values import scalar_text

MOST_ENUMERATED = 50_000
_WORK_PER_STEP = 6
"""Under the default limit on work, a recount gives up after about fifteen seconds at most."""

_RecountKey = tuple[Number | str, ...]
RecountMethod = Literal["enumeration", "modular recurrence"]


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """What a recount found. `too-large` means that nothing was verified."""

    status: Literal["agrees", "disagrees", "too-large"]
    method: str | None
    text: str

    @property
    def ok(self) -> bool:
        """Whether the count was made again, with the same result."""
        return self.status == "agrees"

    def require(self) -> None:
        """Raise Disagreement if the two counts differ."""
        if self.status == "disagrees":
            raise Disagreement(self.text)

    def to_text(self) -> str:
        return self.text

    def as_json(self) -> dict[str, object]:
        return {"status": self.status, "ok": self.ok, "method": self.method, "text": self.text}


def verify(
    format: Format,
    counted: int | Mapping[_RecountKey, int],
    by: Sequence[str] = (),
    weighting: Weighting = Weighting.DECKS,
    limits: Limits | None = None,
) -> Verification:
    """Recount the format, and compare with the engine's count or, with `by`, its rows.

    >>> import genfunc as gf
    >>> verify(gf.load(caps=[1, 2, 2], size=3), 5)
    Verified by enumeration of the decks.
    """
    with silenced():
        cases = rules.cases(format, tuple(by), weighting)
    problems = list(dict.fromkeys(case.problem for case in cases))
    try:
        method, answers = recount(problems, StepBudget((limits or Limits()).work // _WORK_PER_STEP))
    except TooLargeToRecount as error:
        text = f"NOT verified: the format is too large for the second method, as {error}."
        return Verification("too-large", None, text)
    found: dict[_RecountKey, int] = {}
    for case in cases:
        for values, count in answers[case.problem].items():
            key = case.key(values)
            found[key] = found.get(key, 0) + case.weight * count
    return _compared({(): counted} if isinstance(counted, int) else counted, found, method)


def recount(
    problems: Sequence[Problem], budget: StepBudget, most_enumerated: int = MOST_ENUMERATED
) -> tuple[RecountMethod, dict[Problem, RecountRows]]:
    """The method that suits the problems, and each one's rows: exact, or modulo MODULUS."""
    most = {problem: _caps(problem) for problem in problems}
    looked_at = sum(candidates(each, most[each], most_enumerated) for each in problems)
    if looked_at <= most_enumerated:
        return "enumeration", {problem: enumerated(problem, most[problem]) for problem in problems}
    answers = {}
    for done, problem in enumerate(problems):
        with progress.part(done, len(problems)):
            answers[problem] = Recurrence(problem, most[problem], budget).rows()
    return "modular recurrence", answers


def _caps(problem: Problem) -> list[tuple[int, ...]]:
    """The most copies of a card of each class in each zone."""
    most = implied_caps(problem, card_domains(problem)[0])
    if len(most) < len(problem.classes) * len(problem.zones):
        raise TooLargeToRecount("it finds no limit on some card's copies (a `max` gives it one)")
    zones = range(len(problem.zones))
    return [tuple(most[group, zone] for zone in zones) for group in range(len(problem.classes))]


def _compared(
    counted: Mapping[_RecountKey, int], found: Mapping[_RecountKey, int], method: RecountMethod
) -> Verification:
    is_exact = method == "enumeration"
    how = "enumeration of the decks" if is_exact else f"a recurrence modulo {len(PRIMES)} primes"
    for key in dict.fromkeys([*counted, *found]):
        first, second = counted.get(key, 0), found.get(key, 0)
        difference = first - second if is_exact else (first - second) % MODULUS
        if difference:
            row = ", ".join(map(scalar_text, key))
            other = with_separators(second if is_exact else second % MODULUS)
            return Verification(
                "disagrees",
                method,
                f"THE TWO COUNTS DISAGREE{f' at ({row})' if key else ''}: the engine gives "
                f"{with_separators(first)}, but {how} gives {other}"
                f"{'' if is_exact else ' modulo their product'}. Trust neither: this is a fault in "
                "genfunc. Please report it, with the format.",
            )
    return Verification("agrees", method, f"Verified by {how}.")
