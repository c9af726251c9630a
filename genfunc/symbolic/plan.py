"""The result of `explain --plan`: the steps that the engine would take, and what they would cost.

The engine plans each different problem among the format's picks and estimates every step, but
counts nothing. So a plan can be shown for a format whose count would pass the limits.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from genfunc import engine, rules
from genfunc.display.escaping import plain
from genfunc.display.layout import aligned
from genfunc.display.numbers import brief_count
from genfunc.display.result import Result
from genfunc.limits import Limits, show_bytes
from genfunc.model import Format
from genfunc.symbolic.explanation import Explanation
from genfunc.symbolic.function import ClassProduct, PickedProblem, problems_among


@dataclass(frozen=True, repr=False)
class Plan(Result):
    """What counting a format would take. Nothing has been counted."""

    parts: tuple[tuple[str, engine.PlanSummary], ...]
    """Each different problem's picks, and its plan."""
    limits: Limits
    explained: Callable[[], Explanation] = field(compare=False)

    @property
    def generating_function(self) -> str:
        """What the steps take a coefficient of, as text that `sympy.sympify` reads."""
        return self.explained().generating_function

    @property
    def steps(self) -> tuple[engine.PlanStep, ...]:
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
        return "\n\n".join(self._paragraphs())

    def _paragraphs(self) -> Iterator[str]:
        for picks, summary in self.parts:
            yield f"With {plain(picks)}:\n{_table(summary)}" if picks else _table(summary)
        memory, work = show_bytes(self.memory), f"{brief_count(self.work)} units"
        if self.memory > self.limits.memory:
            memory += " (past the limit; see --max-memory)"
        if self.work > self.limits.work:
            work += " (past the limit; see --max-work)"
        yield f"Estimated memory: {memory}\nEstimated work: {work}"

    def as_json(self) -> dict[str, object]:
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


def plan(format: Format, limits: Limits) -> Plan:
    """The engine's steps and estimates for the format."""
    cases = rules.cases(format)
    limits, picked = rules.after_compiling(cases, limits), problems_among(cases)
    parts = tuple((each.picks, engine.describe(each.problem, limits)) for each in picked)
    return Plan(parts, limits, partial(_uncounted, format, picked))


def _uncounted(format: Format, picked: list[PickedProblem]) -> Explanation:
    return Explanation(tuple(ClassProduct(each, format) for each in picked), None)


def _table(plan: engine.PlanSummary) -> str:
    if not plan.steps:
        return "No step is needed: the rules give the count away."
    rows = [["step", "terms", "memory", "does"]]
    for number, step in enumerate(plan.steps, 1):
        sizes = [brief_count(step.terms), show_bytes(step.memory)]
        rows.append([str(number), *sizes, plain(step.text)])
        rows.append(["", "", "", f"  variables: {plain('; '.join(step.variables)) or 'none'}"])
    return "\n".join(aligned(rows, left={3}))
