"""Prices a finished plan, and words its steps for `explain --plan`.

The work is the sum over the steps. The memory is the peak, found by going through the steps in
order and dropping each polynomial after its last use, as the run will. `priced` returns both as the
`Offer` that `strategy` compares with other strategies' and with the limits. For a refusal, this
module also names the rules behind the largest step.
"""

from collections.abc import Callable

from genfunc.engine.plan import nodes
from genfunc.engine.plan.estimates import values_of
from genfunc.engine.plan.planner import EliminationPlan
from genfunc.engine.strategy import BASE_MEMORY, CountsByKey, Offer, PlanStep, Resource, blaming
from genfunc.errors import LimitError
from genfunc.kernels import costs
from genfunc.kernels.costs import clamp
from genfunc.kernels.digits import magnitude
from genfunc.limits import show_bytes
from genfunc.text import first_few

SLACK = 1.25
"""Freed integers leave holes that later ones do not fill."""
STEP_MEMORY = 14_000
"""The planner's own bytes for each step, those of the plans that it compared included."""


def _held(node: nodes.PlanNode, as_terms: bool = True) -> float:
    """The bytes of a step's result. A grid is not turned into terms unless they are read."""
    if node.cells and not as_terms and all(axis.plain for axis in node.axes):
        return node.cells * 70 + node.terms * (30 + node.bits / 8)
    return costs.stored(node.terms, node.bits, len(node.axes)) + node.cells * 70


def _reads_terms(node: nodes.PlanNode) -> bool:
    if isinstance(node, nodes.Elimination) and node.dot:
        return node.dot.line is not None
    return not (isinstance(node, nodes.ProductNode) and node.cells)


def _peaks(plan: EliminationPlan) -> dict[nodes.PlanNode, float]:
    """The bytes in use during each step."""
    order = list(nodes.in_order(plan.root))
    last_use = {child: node for node in order for child in node.children}
    held = float(BASE_MEMORY + STEP_MEMORY * sum([1 + len(node.children) for node in order]) // 2)
    read = {child for node in order if plan.keep or _reads_terms(node) for child in node.children}
    sizes = {node: _held(node, node in read or node is plan.root) for node in order}
    peaks = {}
    for node in order:
        # Unranking indexes every polynomial again, and usage gives each an adjoint.
        held += sizes[node] * (4 if plan.keep else 1)
        # Writing the answer in decimal, with separators, takes up to 8 bytes for each of its bits.
        writing = 8 * plan.answer_bits * node.terms if node is plan.root else 0
        correlated = plan.keep and isinstance(node, nodes.ProductNode)
        peaks[node] = SLACK * (held + node.scratch * (3 if correlated else 1)) + writing
        for child in () if plan.keep else node.children:
            if last_use[child] is node:
                held -= sizes.pop(child, 0)  # A square names its factor twice.
        held += node.scratch if plan.keep and isinstance(node, nodes.ShiftAddNode) else 0
    return peaks


def priced(plan: EliminationPlan, run: Callable[[EliminationPlan], CountsByKey]) -> Offer:
    """The plan as an offer: its work, its peak memory, its steps, and `run` to carry it out."""
    peaks = _peaks(plan)
    writing = plan.root.terms * costs.writing_work(plan.answer_bits)

    def cause(resource: Resource) -> str:
        if resource == "work":
            return _cause(max(peaks, key=lambda node: node.work))
        return _cause(max(peaks, key=lambda node: node.scratch + _held(node)))

    return Offer(
        work=int(clamp(sum([node.work for node in peaks]) + writing)),
        memory=int(clamp(max(peaks.values()))),
        steps=lambda: _steps(plan, peaks),
        run=lambda: run(plan),
        cause=cause,
    )


def _steps(plan: EliminationPlan, peaks: dict[nodes.PlanNode, float]) -> tuple[PlanStep, ...]:
    numbers = {node: number for number, node in enumerate(peaks, 1)}
    steps = []
    for node, peak in peaks.items():
        names = tuple([variable.tally.label for variable in node.variables])
        text = _text(node, numbers, plan)
        steps.append(PlanStep(text, names, int(node.terms), int(clamp(peak))))
    return tuple(steps)


def _text(node: nodes.PlanNode, numbers: dict[nodes.PlanNode, int], plan: EliminationPlan) -> str:
    operands = [str(numbers[child]) for child in node.children]
    classes = plan.bounds.network.problem.classes
    match node:
        case nodes.CardNode():
            return f"one card like {classes[node.cards.members[0]].label}"
        case nodes.SeriesNode():
            labels = [classes[index].label for cards in node.types for index in cards.members]
            single = [cards.kinds for cards in node.types] == [1]
            return abridged(labels, "; ") + ("" if single else ", by recurrence")
        case nodes.PowerNode():
            return f"step {operands[0]} to the power {node.exponent:,}, by recurrence"
        case nodes.ProductNode():
            method = "Kronecker product" if node.layout.packed else "term by term"
            if node.layout.evaluated is not None:
                method += "s, interpolated"
            return f"step {operands[0]} × step {operands[1]}, {method}"
        case nodes.ShiftAddNode():
            return f"steps {abridged(operands, ', ')} swept into packed rows"
        case nodes.Elimination() if not node.eliminated:
            return f"step {operands[0]} less the states that cannot be legal"
        case nodes.Elimination():
            source = " × step ".join(operands) + (", dot product" if node.dot else "")
            labels = list(dict.fromkeys(variable.tally.label for variable in node.eliminated))
            return f"step {source}, folding {abridged(labels, '; ')}"
    return "no cards"


def abridged(names: list[str], separator: str, most: int = 4) -> str:
    """At most `most` items: all the names, or the first few and how many more there are."""
    return first_few(names, most if len(names) <= most else most - 1, separator)


def given_up(node: nodes.PlanNode, work: float) -> LimitError:
    """The refusal of a plan that was not finished, since this part of it is too large already."""
    need = f"{show_bytes(int(clamp(_held(node))))} of memory"
    if work >= 10:
        need += f" and {magnitude(int(clamp(work)))} units of work"
    return LimitError(
        f"A part of this count alone needs an estimated {need}.\n{_cause(node)}\n"
        "--max-memory and --max-work raise the limits."
    )


def _cause(node: nodes.PlanNode) -> str:
    """The rules behind a step's variables, those with the most values first."""
    variables = dict.fromkeys(v for each in (node, *node.children) for v in each.variables)
    ranked = sorted(variables, key=values_of, reverse=True)
    return blaming([text for variable in ranked for text in variable.tally.rules])
