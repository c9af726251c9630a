"""The engine's plan for a format, for people: its steps, their sizes, and the memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from genfunc.display.escaping import plain
from genfunc.display.numbers import brief_count
from genfunc.display.pages import aligned
from genfunc.display.result import Result
from genfunc.limits import Limits, show_bytes

if TYPE_CHECKING:
    from genfunc.engine import PlanStep, PlanSummary
    from genfunc.symbolic.explanation import Explanation


@dataclass(frozen=True, repr=False)
class Plan(Result):
    """What counting a format would take. Nothing has been counted."""

    parts: tuple[tuple[str, "PlanSummary"], ...]
    """Each different problem's picks, and its plan."""
    limits: Limits
    explained: "Callable[[], Explanation]" = field(compare=False)

    @property
    def generating_function(self) -> str:
        """What the steps take a coefficient of, as text that `sympy.sympify` reads."""
        return self.explained().generating_function

    @property
    def steps(self) -> tuple["PlanStep", ...]:
        """Every step, in order."""
        return tuple(step for _, plan in self.parts for step in plan.steps)

    @property
    def memory(self) -> int:
        """The estimated peak, in bytes; the problems are counted one after another."""
        return max((plan.memory for _, plan in self.parts), default=0)

    @property
    def work(self) -> int:
        """The estimated work, in units of about a microsecond."""
        return sum(plan.work for _, plan in self.parts)

    def to_text(self) -> str:
        blocks = [
            f"With {plain(picks)}:\n" * bool(picks) + _table(plan) for picks, plan in self.parts
        ]
        memory = " (past the limit; see --max-memory)" * (self.memory > self.limits.memory)
        work = " (past the limit; see --max-work)" * (self.work > self.limits.work)
        totals = (
            f"Estimated memory: {show_bytes(self.memory)}{memory}\n"
            f"Estimated work: {brief_count(self.work)} units{work}"
        )
        return "\n\n".join([*blocks, totals])

    def as_json(self) -> dict[str, object]:
        """The plan as JSON data, with memory in bytes."""
        steps = [
            {
                "picks": picks,
                "text": step.text,
                "variables": list(step.variables),
                "terms": step.terms,
                "memory": step.memory,
            }
            for picks, plan in self.parts
            for step in plan.steps
        ]
        return {
            "generating_function": self.generating_function,
            "steps": steps,
            "memory": self.memory,
            "work": self.work,
        }


def _table(plan: "PlanSummary") -> str:
    if not plan.steps:
        return "No step is needed: the rules give the count away."
    rows = [["step", "terms", "memory", "does"]]
    for number, step in enumerate(plan.steps, 1):
        sizes = [brief_count(step.terms), show_bytes(step.memory)]
        rows.append([str(number), *sizes, plain(step.text)])
        rows.append(["", "", "", f"  variables: {plain('; '.join(step.variables)) or 'none'}"])
    return "\n".join(aligned(rows, left={3}))
