"""A plan's steps, memory and work for people, and the refusal of one that is too large."""

from collections import Counter
from math import log2
from typing import NamedTuple

from genfunc.engine.estimates import values_of
from genfunc.engine.nodes import Card, Dot, Fold, Node, Pile, Power, Product, Sweep, in_order, size
from genfunc.engine.planner import Plan
from genfunc.engine.variables import Variable
from genfunc.errors import LimitError
from genfunc.kernels import costs
from genfunc.kernels.digits import magnitude
from genfunc.limits import Limits, machine_memory, show_bytes

BASE_MEMORY = 600_000
"""Python's and the allocator's own slack; a plan this small needs no look at the machine."""
SLACK = 1.25
"""Freed integers leave holes that later ones do not fill."""
STEP_MEMORY = 14_000
"""The planner's own bytes for each step, those of the plans that it compared included."""


class PlanStep(NamedTuple):
    """One step: what it does, its variables, and bounds on its terms and on the bytes held."""

    text: str
    variables: tuple[str, ...]
    terms: int
    memory: int


class PlanSummary(NamedTuple):
    """A plan's steps in order, its peak bytes, and its work in units of about a microsecond."""

    steps: tuple[PlanStep, ...]
    memory: int
    work: int


def _held(node: Node, as_terms: bool = True) -> float:
    """The bytes of a step's result. A grid is not turned into terms unless they are read."""
    if node.cells and not as_terms and all(axis.plain for axis in node.axes):
        return node.cells * 70 + node.terms * (30 + node.bits / 8)
    return costs.stored(node.terms, node.bits, len(node.axes)) + node.cells * 70


def _reads_terms(node: Node) -> bool:
    if isinstance(node, Dot):
        return node.line is not None
    return not (isinstance(node, Product) and node.cells)


def _peaks(plan: Plan) -> list[tuple[Node, float]]:
    """The bytes in use during each step."""
    order = list(in_order(plan.root))
    uses = Counter(child for node in order for child in node.children)
    held = float(BASE_MEMORY + STEP_MEMORY * sum([1 + len(node.children) for node in order]) // 2)
    read = {child for node in order if plan.keep or _reads_terms(node) for child in node.children}
    sizes = {node: _held(node, node in read or node is plan.root) for node in order}
    peaks = []
    for node in order:
        # Walking backwards indexes every polynomial again, and usage gives each an adjoint.
        held += sizes[node] * (4 if plan.keep else 1)
        # Writing the answer in decimal, with separators, takes up to 8 bytes for each of its bits.
        writing = 8 * plan.answer_bits * node.terms if node is plan.root else 0
        correlated = plan.keep and isinstance(node, Product)
        peaks.append((node, SLACK * (held + node.scratch * (3 if correlated else 1)) + writing))
        for child in () if plan.keep else node.children:
            uses[child] -= 1
            held -= 0 if uses[child] else sizes[child]
        held += node.scratch if plan.keep and isinstance(node, Sweep) else 0
    return peaks


def _totals(plan: Plan, peaks: list[tuple[Node, float]]) -> tuple[int, int]:
    bits = plan.answer_bits
    writing = plan.root.terms * (2 + costs.product_work(bits, bits) * log2(bits / 64 + 1))
    work = sum([node.work for node, _ in peaks]) + writing
    return int(size(max([peak for _, peak in peaks]))), int(size(work))


def summary(plan: Plan) -> PlanSummary:
    """The plan for people."""
    peaks = _peaks(plan)
    numbers = {node: number for number, (node, _) in enumerate(peaks, 1)}
    steps = [
        PlanStep(_text(node, numbers, plan), _names(node), int(node.terms), int(size(peak)))
        for node, peak in peaks
    ]
    return PlanSummary(tuple(steps), *_totals(plan, peaks))


def _names(node: Node) -> tuple[str, ...]:
    return tuple([variable.tally.label for variable in node.variables])


def _text(node: Node, numbers: dict[Node, int], plan: Plan) -> str:
    operands = [str(numbers[child]) for child in node.children]
    classes = plan.bounds.network.problem.classes
    match node:
        case Card():
            return f"one card like {classes[node.cards.members[0]].label}"
        case Pile():
            labels = [classes[index].label for cards in node.types for index in cards.members]
            single = [cards.kinds for cards in node.types] == [1]
            return listed(labels, "; ") + ("" if single else ", by recurrence")
        case Power():
            return f"step {operands[0]} to the power {node.exponent:,}, by recurrence"
        case Product():
            method = "Kronecker product" if node.layout.packed else "term by term"
            method += "s, interpolated" * (node.layout.evaluated is not None)
            return f"step {operands[0]} × step {operands[1]}, {method}"
        case Sweep():
            return f"steps {listed(operands, ', ')} swept into packed rows"
        case Fold() if not node.closing:
            return f"step {operands[0]} less the states that cannot be legal"
        case Fold():
            source = " × step ".join(operands) + (", dot product" if isinstance(node, Dot) else "")
            labels = list(dict.fromkeys(variable.tally.label for variable in node.closing))
            return f"step {source}, folding {listed(labels, '; ')}"
    return "no cards"


def listed(names: list[str], separator: str, most: int = 4) -> str:
    """The first few names, and how many more there are."""
    if len(names) <= most:
        return separator.join(names)
    return f"{separator.join(names[: most - 1])} and {len(names) - most + 1:,} more"


def admit(plan: Plan, limits: Limits) -> None:
    """Raise LimitError unless the plan fits the limits and the machine."""
    peaks = _peaks(plan)
    memory, work = _totals(plan, peaks)
    room = machine_memory() if memory > 4 * BASE_MEMORY else None
    if memory > min(limits.memory, memory if room is None else room):
        culprit = max(peaks, key=lambda peak: peak[0].scratch + _held(peak[0]))[0]
        need = f"an estimated {show_bytes(memory)} of memory"
        if room is not None and room < limits.memory:
            limit = f"only {show_bytes(room)} is free to this process"
            option = "--max-memory sets the limit, but never above what the system allows."
        else:
            limit = f"the limit is {show_bytes(limits.memory)}"
            option = "--max-memory raises the limit."
    elif work > limits.work:
        culprit = max(peaks, key=lambda peak: peak[0].work)[0]
        need = f"an estimated {magnitude(work)} units of work (a million take about a second)"
        limit = f"the limit is {limits.work:,}"
        option = "--max-work raises the limit."
    else:
        return
    raise LimitError(f"This count needs {need}, and {limit}.\n{_cause(culprit)}\n{option}")


def given_up(node: Node) -> LimitError:
    """The refusal of a plan that was not finished, since this part of it is too large already."""
    need = f"{show_bytes(int(size(_held(node))))} of memory"
    need += f" and {magnitude(int(size(node.spent)))} units of work" if node.spent >= 10 else ""
    return LimitError(
        f"A part of this count alone needs an estimated {need}.\n{_cause(node)}\n"
        "--max-memory and --max-work raise the limits."
    )


def _cause(node: Node) -> str:
    """The rules behind a step's variables, those with the most values first."""
    variables: dict[Variable, None] = {}
    for each in (node, *node.children):
        variables.update(dict.fromkeys(each.variables))
    ranked = sorted(variables, key=values_of, reverse=True)
    rules = list(dict.fromkeys(text for variable in ranked for text in variable.tally.rules))
    if not rules:
        return "No rule limits the size, so the count itself is that long. Add a rule on the size."
    more = [f"and {len(rules) - 12:,} more"] if len(rules) > 12 else []
    lines = "".join([f"\n  {text}" for text in [*rules[:12], *more]])
    return f"These rules make it large; drop one, or use smaller or coarser numbers in it:{lines}"
