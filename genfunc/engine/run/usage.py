"""How much each card is used over all legal decks, by reverse-mode differentiation.

Counting again without each card would take one count for each class. Instead, one pass goes from
the answer back to the cards, and gives each node of the plan an adjoint: for each of its keys
(exponents), the ways to complete a partial deck with that key to a legal one. At a single card,
that is the number of legal decks with each number of its copies. Here one card of two is in 6 of
the 9 decks:

>>> from genfunc.problem.types import CardClass
>>> cost, run = reverse_mode(Problem(("deck",), (CardClass(kinds=2, max=2),), ()), Limits())
>>> found = run()
>>> found.count, found.holding, found.copies
(9, (6,), (9,))
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import neg, sub

from genfunc import progress
from genfunc.engine.elimination import planned
from genfunc.engine.plan import nodes
from genfunc.engine.plan.planner import EliminationPlan
from genfunc.engine.plan.pricing import priced
from genfunc.engine.run import evaluate
from genfunc.engine.run.evaluate import PlanRun
from genfunc.engine.strategy import NO_DECKS, Offer
from genfunc.kernels.integers import divexact
from genfunc.kernels.kronecker import Implied, multiply
from genfunc.kernels.layouts import measured_layout
from genfunc.kernels.poly import Axis, Big, Exponents, Poly, Terms, grouped, picker, widener
from genfunc.kernels.recurrence import euler_product
from genfunc.limits import Limits
from genfunc.problem.types import Problem

PASSES = 3
"""Going back through a product takes two more products."""
SPARSER = 8
"""If a factor has this many times fewer terms than its product, its adjoint is found key by key."""

CardUse = tuple[int, int, int]
"""All legal decks, those that hold one card, and its copies in them all."""


@dataclass(frozen=True, repr=False)
class Usage:
    """The legal decks; and, for one card of each class, the decks that hold it and its copies."""

    count: int
    holding: tuple[int, ...]
    copies: tuple[int, ...]


def reverse_mode(
    problem: Problem, limits: Limits, whole_classes: bool = True
) -> tuple[Offer, Callable[[], Usage]]:
    """The cost of finding each card's usage, and the function that finds it.

    Without `whole_classes`, the plan is the one that unranking uses.
    """
    plan = planned(problem, keep=True, limits=limits, whole_classes=whole_classes)
    forwards = NO_DECKS if plan is None else priced(plan, lambda _: {})
    return forwards._replace(work=PASSES * forwards.work), partial(_usage, problem, plan)


def _usage(problem: Problem, plan: EliminationPlan | None) -> Usage:
    holding, copies = [0] * len(problem.classes), [0] * len(problem.classes)
    run = plan and PlanRun(plan)
    if run is None or not run.result:
        return Usage(0, tuple(holding), tuple(copies))
    order = list(nodes.in_order(run.plan.root))[::-1]
    adjoints: dict[nodes.PlanNode, Terms] = {run.plan.root: {(): 1}}
    for done, node in enumerate(order, 1):
        adjoint = adjoints.pop(node)
        for child, part in zip(node.children, _passed_down(node, adjoint, run), strict=True):
            total = adjoints.setdefault(child, {})
            for key, value in part.items():
                total[key] = total.get(key, 0) + value
        if isinstance(node, nodes.CardNode | nodes.SeriesNode):
            decks, played = (
                _card_use(node, adjoint)
                if isinstance(node, nodes.CardNode)
                else _class_use(node, adjoint)
            )
            for member in [member for cards in node.twins for member in cards.members]:
                holding[member], copies[member] = decks, played
        progress.report(done, len(order))
    return Usage(int(run.result[()]), tuple(holding), tuple(copies))


def _card_use(node: nodes.CardNode, adjoint: Terms) -> tuple[int, int]:
    """(Decks, copies) for one card. The adjoint sums over all the node's cards, which are alike."""
    decks = played = 0
    for copies in node.cards.options():
        key = evaluate.settled_key(evaluate.card_key(node, copies), node.axes)
        if key in adjoint and any(copies):
            decks, played = decks + adjoint[key], played + adjoint[key] * sum(copies)
    cards = node.cards.kinds * len(node.twins)
    return int(decks // cards), int(played // cards)


def _class_use(node: nodes.SeriesNode, adjoint: Terms) -> tuple[int, int]:
    """The same from the series of a whole class, and from that of the class less one card."""
    (cards,) = node.types
    exponents, degree, key = node.exponents or {}, node.last - node.least, evaluate.series_key(node)
    fewer = {d: e - e // cards.kinds for d, e in exponents.items()}
    rows = zip(euler_product(exponents, degree), euler_product(fewer, degree), strict=True)
    decks = played = 0
    for n, (every, without) in enumerate(rows, node.least):
        settled = evaluate.settled_key(key(n), node.axes)
        if n >= node.first and settled in adjoint:
            decks += adjoint[settled] * (every if node.least else every - without)
            played += adjoint[settled] * every * n
    return int(decks // len(node.twins)), int(played // (cards.kinds * len(node.twins)))


def _passed_down(node: nodes.PlanNode, adjoint: Terms, run: PlanRun) -> list[Terms]:
    """What the node's adjoint adds to that of each child."""
    if isinstance(node, nodes.Elimination):
        eliminator = evaluate.Eliminator(node)
        sources = run.values[node.source].terms
        return [
            {key: adjoint[reduced] for key in sources if (reduced := eliminator(key)) in adjoint}
        ]
    if isinstance(node, nodes.ShiftAddNode):
        shifted = run.rows[node.chain[-1]].correlation(adjoint)
        return [_divided_out(node, factor, shifted, run) for factor in node.children]
    if isinstance(node, nodes.ProductNode):
        left, right = node.children
        adjoint = {
            sums: value for key, value in adjoint.items() for sums in evaluate.unsettled(node, key)
        }
        first = _correlated(node, adjoint, left, right, run)
        return [first, first if left is right else _correlated(node, adjoint, right, left, run)]
    return []


def _correlated(
    node: nodes.ProductNode,
    adjoint: Terms,
    own: nodes.PlanNode,
    other: nodes.PlanNode,
    run: PlanRun,
) -> Terms:
    """The adjoint of one factor: Σ other[j] × adjoint[k + j], a product with `other` reversed."""
    rank = len(node.axes)
    added = [place for place, axis in enumerate(node.axes) if not axis.join]
    others = [place for place in range(rank) if place not in added]
    state_axes = [node.axes[place] for place in others]

    def by_state(terms: Terms) -> dict[Exponents, Terms]:
        return grouped(map(picker(others), terms), map(picker(added), terms), terms.values())

    def wide(child: nodes.PlanNode) -> Terms:
        return run.values[child].widened(child.places_in(node), rank).terms

    targets = {state: Poly(len(added), terms) for state, terms in by_state(adjoint).items()}
    mirrors = {
        state: Poly(len(added), {tuple(map(neg, key)): value for key, value in terms.items()})
        for state, terms in by_state(wide(other)).items()
    }
    axes = [Axis(*own.spans.get(node.variables[place], (0, 0))) for place in added]
    implied = tuple(
        Implied(added.index(place), scale, tuple([(added.index(p), f) for p, f in factors]))
        for place, scale, factors in node.layout.implied
    )
    places = [*others, *added]
    narrow = picker([places.index(place) for place in own.places_in(node)])
    found: Terms = {}
    for state, terms in by_state(wide(own)).items():
        for other_state, mirror in mirrors.items():
            both = evaluate.product_key(state, other_state, state_axes)
            joined = evaluate.settled_key(both, state_axes)
            if joined is None or joined not in targets:
                continue
            target = targets[joined]
            if not node.layout.packed and SPARSER * len(terms) < len(target.terms):
                sums = _looked_up(target.terms, mirror.terms, terms)
            else:
                layout = measured_layout(target, mirror, axes, implied)
                sums = multiply(target, mirror, axes, layout).terms
            for key, value in sums.items():
                if value and key in terms:
                    whole = narrow(state + key)
                    found[whole] = found.get(whole, 0) + value
    return found


def _looked_up(a: Terms, b: Terms, keys: Terms) -> Terms:
    """The coefficients of a × b at these keys, in a time that does not grow with `a`."""
    return {
        key: sum([value * a.get(tuple(map(sub, key, j)), 0) for j, value in b.items()])
        for key in keys
    }


def _divided_out(
    node: nodes.ShiftAddNode,
    factor: nodes.PlanNode,
    shifted: Callable[[Exponents], Big],
    run: PlanRun,
) -> Terms:
    """The adjoint H of one factor f of a shift-and-add step, from the whole product F alone.

    f has its terms at t + jδ. The correlation C(m) = Σ adjoint[k] F[k − mδ] equals Σ f[j] H(m + j),
    and H is 0 once t + mδ passes the axes. So H comes out from the top down, by exact divisions.
    """
    spread = widener(factor.places_in(node), len(node.axes))
    terms = sorted(run.values[factor].terms.items())
    step = spread((*[(factor.direction or {})[variable] for variable in factor.variables], 0))
    corner = spread((*terms[0][0], 0))
    along = next(place for place, weight in enumerate(step) if weight)
    weights = {(spread((*key, 0))[along] - corner[along]) // step[along]: v for key, v in terms}
    top = min([(a.high - t) // d for a, t, d in zip(node.axes, corner, step, strict=True) if d])
    values: dict[int, Big] = {}
    for m in range(top, -1, -1):
        total = shifted(tuple([m * weight for weight in step]))
        total -= sum([weight * values.get(m + j, 0) for j, weight in weights.items() if j])
        values[m] = divexact(total, weights[0])
    return {key: values.get(j, 0) for (key, _), j in zip(terms, weights, strict=True)}
