"""Plans variable elimination: one factor for each type of card, multiplied in a greedy order.

The cost of a product grows with the variables that are open in it. So each round picks the variable
whose factors span the fewest exponents, multiplies just those factors, and eliminates it. Under
`size = 60` and `lands >= 20`, the lands are multiplied first, and only the size stays open for the
rest. `leaves` makes the factors, and `orders` multiplies each round's. Nothing is computed here.
"""

from collections import Counter
from itertools import count
from math import gcd, inf, lgamma, log, log2
from typing import NamedTuple

from genfunc.engine.plan import leaves, orders
from genfunc.engine.plan.cards import CardType, Twins, card_types, twins_among
from genfunc.engine.plan.estimates import Estimator, values_of
from genfunc.engine.plan.nodes import PlanNode, PlanTooLarge, in_order
from genfunc.engine.plan.steps import NodeBuilder
from genfunc.engine.plan.variables import Variable, variables_of
from genfunc.engine.tally.bounds import DeckBounds
from genfunc.kernels import costs
from genfunc.kernels.costs import clamp
from genfunc.problem.types import Weighting

SCALED = (Weighting.ORDERED, Weighting.REPLACEMENT)
"""Weightings whose coefficients are kept whole by scaling with the factorials of the lengths."""
ALIKE, SAMPLE = 2_000, 200
"""Of this many classes in the same variables, a sample is planned first, to refuse early."""


class EliminationPlan(NamedTuple):
    """A finished plan. `root` is its last step, whose variables are those of the breakdown."""

    root: PlanNode
    bounds: DeckBounds
    lengths: tuple[int, ...]
    """For sequences: the most copies in each zone."""
    keep: bool

    @property
    def answer_bits(self) -> float:
        """An upper bound on the length of each number in the answer."""
        return self.root.bits + _factorial_bits(self.lengths)


def _factorial_bits(lengths: tuple[int, ...]) -> float:
    return sum([1 + lgamma(clamp(n) + 1) / log(2) for n in lengths])


def plan_of(
    bounds: DeckBounds,
    lengths: tuple[int, ...] = (),
    keep: bool = False,
    most_work: float = inf,
    latest: float = inf,
    whole_classes: bool = False,
) -> EliminationPlan:
    """Plan the count for cards that all have a cap.

    Raises NoDeck if some step is seen to be empty. It may raise PlanTooLarge if a part is past
    `most_work`. No variable saturates at a value above `latest`. With `keep`, a class is made
    from single cards, as unranking needs, unless `whole_classes` allows a recurrence for it.
    """
    variables, weighting = variables_of(bounds, latest), bounds.network.problem.weighting
    twins, types = twins_among(card_types(bounds, variables))
    scale_bits = _factorial_bits(lengths) if weighting in SCALED else 0.0
    most_copies = bounds.most([(copy, 1) for copy in bounds.caps])
    settings = keep, whole_classes, weighting, most_work
    if len(types) >= ALIKE and most_work < inf:
        _Planner(Estimator(most_copies, scale_bits), *settings).probe(types)
    planner = _Planner(Estimator(most_copies, scale_bits), *settings)
    nodes = planner.classes([[cards] for cards in types])
    for each in twins:
        nodes += planner.equal_groups(each)
    empty = [variable for variable in variables.values() if not variable.whole.inputs]
    nodes += [planner.steps.one([variable]) for variable in empty]
    return EliminationPlan(planner.eliminate_all(nodes), bounds, lengths, keep)


class _Planner:
    def __init__(
        self,
        estimator: Estimator,
        keep: bool,
        whole_classes: bool,
        weighting: Weighting,
        most_work: float,
    ) -> None:
        self.steps, self.weighting = NodeBuilder(estimator, keep, most_work), weighting
        self.whole_classes = whole_classes
        self._widths: dict[Variable, float] = {}

    def probe(self, types: list[CardType]) -> None:
        """Give up early if a sample of the types in the same variables shows too much work."""
        commonest = Counter([tuple(cards.terms) for cards in types]).most_common(1)[0][0]
        alike = [[cards] for cards in types if tuple(cards.terms) == commonest]
        if len(alike) >= ALIKE:
            part = orders.combined(self.steps, self.classes(alike[:: len(alike) // SAMPLE]))
            if part.spent * (len(alike) // SAMPLE) > self.steps.most_work:
                raise PlanTooLarge(part)

    def classes(self, types: list[list[CardType]]) -> list[PlanNode]:
        """Factors for some types, each given with its twins. Those along one line share one."""
        nodes: list[PlanNode] = []
        lines: dict[object, tuple[leaves.SeriesLine, dict[CardType, int]]] = {}
        for twins in types:
            cards = twins[0]
            line = cards.line()
            if line is None or not cards.terms:
                nodes.append(self._power(twins))
            elif self.steps.keep:
                nodes.append(self._kept_class(twins, line))
            elif leaves.euler_exponents(cards, self.weighting) is None:
                nodes.append(self._series_node({cards: 1}, line))
            else:
                steps = gcd(*line[0].values()) or 1
                line = ({variable: w // steps for variable, w in line[0].items()}, line[1])
                key = (tuple(line[0].items()), tuple(line[1].items()))
                lines.setdefault(key, (line, {}))[1][cards] = steps
        return nodes + [self._parallel(alike, line) for line, alike in lines.values()]

    def _kept_class(self, twins: list[CardType], line: leaves.SeriesLine) -> PlanNode:
        """A series of its own for one type, where usage can divide a card out of that."""
        cards = twins[0]
        if self.whole_classes and cards.kinds > 1 and leaves.euler_exponents(cards, self.weighting):
            series = leaves.series({cards: 1}, line, self.weighting, self.steps.estimator)
            series.twins = twins
            if series.spent < costs.WORTH_PLANNING:
                return self.steps.eliminate(series)
            return self._cheaper(self.steps.eliminate(series), [self._power(twins)])
        return self._power(twins)

    def _parallel(self, types: dict[CardType, int], line: leaves.SeriesLine) -> PlanNode:
        """Classes along one line, as coins are: one recurrence, or one for each value."""
        by_steps: dict[int, dict[CardType, int]] = {}
        for cards, steps in types.items():
            by_steps.setdefault(steps, {})[cards] = 1
        whole = self._recurrence(types, line) if len(by_steps) > 1 else None
        if whole is not None and whole.spent < costs.WORTH_PLANNING:
            return whole
        factors = [
            self._series_node(alike, ({v: w * steps for v, w in line[0].items()}, line[1]))
            for steps, alike in by_steps.items()
        ]
        if whole is None:
            return orders.combined(self.steps, factors)
        return self._cheaper(whole, factors)

    def _cheaper(self, whole: PlanNode, factors: list[PlanNode]) -> PlanNode:
        """A node, or the product of its factors if that costs less."""
        try:
            return min(whole, orders.combined(self.steps, factors), key=lambda node: node.spent)
        except PlanTooLarge:
            return whole

    def _recurrence(self, types: dict[CardType, int], line: leaves.SeriesLine) -> PlanNode:
        series = leaves.series(types, line, self.weighting, self.steps.estimator)
        return self.steps.eliminate(series)

    def _series_node(self, types: dict[CardType, int], line: leaves.SeriesLine) -> PlanNode:
        whole = self._recurrence(types, line)
        if whole.spent < costs.WORTH_PLANNING * len(types):
            return whole
        return self._cheaper(whole, [self._power([cards]) for cards in types])

    def _power(self, twins: list[CardType]) -> PlanNode:
        cards, steps = twins[0], self.steps
        base = leaves.card(cards, twins, self.weighting, steps.estimator)
        recurred = None
        if cards.kinds > 1 and not steps.keep and not steps.estimator.scale_bits:
            recurred = leaves.power(base, steps.estimator)
        if recurred is not None and recurred.spent < 5 * costs.WORTH_PLANNING:
            return steps.eliminate(recurred)
        squared = steps.power(steps.eliminate(base), cards.kinds)
        if recurred is None or squared.spent < recurred.spent:
            return squared
        return steps.eliminate(recurred)

    def equal_groups(self, twins: Twins) -> list[PlanNode]:
        """The factors for twin groups: the first group's product, used once for each group."""
        matching = [list(each) for each in zip(*twins.groups, strict=True)]
        group = orders.combined(self.steps, self.classes(matching))
        if len(twins.groups) <= orders.FEW and not self.steps.keep:
            return [group] * len(twins.groups)
        return [self.steps.power(group, len(twins.groups), of_twins=True)]

    def eliminate_all(self, factors: list[PlanNode]) -> PlanNode:
        """The product of all. Each round finishes the variables whose products are smallest."""
        if len(factors) == 1:
            return factors[0]
        nodes = dict(enumerate(factors))
        names, spent = count(len(nodes)), sum([node.spent for node in factors])
        while True:
            holders: dict[Variable, list[int]] = {}
            for name, node in nodes.items():
                for variable in node.variables:
                    holders.setdefault(variable, []).append(name)
            ready = sorted(
                (self._width([nodes[name] for name in held]), len(held), held)
                for variable, held in holders.items()
                if sum([nodes[n].inside[variable].inputs for n in held]) == variable.whole.inputs
            )
            if not ready:
                return orders.combined(self.steps, list(nodes.values()) or [self.steps.one([])])
            width, members, _ = ready[0]
            open_ones = {name: node for name, node in nodes.items() if node.variables}
            few_others = len(open_ones) - members <= orders.FEW < members
            if few_others and width >= self._width(list(open_ones.values())) - 1e-9:
                # Every variable is open in this product anyway, so it may as well finish them all.
                ready = [(width, members, list(open_ones))]
            for width, _, held in ready:
                if width <= ready[0][0] + 1 and all(name in nodes for name in held):
                    # A kept plan is finished, since `planned` may replace it with a cheaper one.
                    if spent > self.steps.most_work and not self.steps.keep:
                        spent = self._checked_work(list(nodes.values()))
                    taken = [nodes.pop(name) for name in held]
                    product = nodes[next(names)] = orders.combined(self.steps, taken)
                    spent += product.spent - sum([node.spent for node in taken])

    def _checked_work(self, nodes: list[PlanNode]) -> float:
        """The work so far, with shared steps counted once. Gives up if it is past the most."""
        steps = {step: None for node in nodes for step in in_order(node)}
        work = sum([step.work for step in steps])
        if work > self.steps.most_work:
            raise PlanTooLarge(max(steps, key=lambda step: step.work), work)
        return work

    def _width(self, nodes: list[PlanNode]) -> float:
        """log2 of the exponents that the nodes' variables can have together."""
        total = 0.0
        for variable in {variable: None for node in nodes for variable in node.variables}:
            if variable not in self._widths:
                self._widths[variable] = log2(values_of(variable))
            total += self._widths[variable]
        return total
