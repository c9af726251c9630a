"""Evaluates a plan: computes each step's polynomial in order, by calling the kernels.

`PlanRun` has one case for each kind of node, and its `result` is the last polynomial, whose
coefficients are the counts. `Eliminator` carries out an elimination: it drops the terms whose
finished variables break a rule, adds those variables' values to their parents, and sums them out.

A key is the tuple of one term's exponents. The functions on single keys say which term a card's
copies, a product or an elimination leads to, and `unrank` and `usage` retrace the run with them.
"""

from collections.abc import Callable, Iterable
from itertools import islice, product
from math import prod
from operator import add

from genfunc import progress
from genfunc.engine.plan import nodes
from genfunc.engine.plan.cards import CardCopies
from genfunc.engine.plan.planner import SCALED, EliminationPlan
from genfunc.kernels import costs, poly
from genfunc.kernels.dot import grid_dot, line_dot
from genfunc.kernels.integers import divexact, fac, mpq, mpz
from genfunc.kernels.kronecker import Layout, multiply
from genfunc.kernels.poly import Axes, Axis, Big, Exponents, Grid, Poly, Terms, picker
from genfunc.kernels.recurrence import euler_product, miller, multivariate_miller
from genfunc.kernels.shift_add import PackedRows, shift_and_add
from genfunc.problem import intervals


def card_key(node: nodes.CardNode, copies: CardCopies) -> Exponents:
    """The exponents of one option of a card, before they settle."""
    return tuple([node.cards.terms[variable].at(copies, variable) for variable in node.variables])


def series_key(node: nodes.SeriesNode) -> Callable[[int], Exponents]:
    """The exponents of so many steps along a series, before they settle."""
    steps = [((node.direction or {}).get(v, 0), node.marks.get(v, 0)) for v in node.variables]
    return lambda n: tuple([n * weight + (mark if n else 0) for weight, mark in steps])


class PlanRun:
    """The polynomials of a plan. Unless the plan keeps them, each is dropped after its last use."""

    def __init__(self, plan: EliminationPlan) -> None:
        self.plan = plan
        self.weighting = plan.bounds.network.problem.weighting
        self.scale = prod(map(fac, plan.lengths)) if self.weighting in SCALED else 1
        """Every coefficient is this many times too large, which keeps those of sequences whole."""
        self.values: dict[nodes.PlanNode, Poly] = {}
        self.rows: dict[nodes.PlanNode, PackedRows] = {}
        """The packed rows after each factor of a shift-and-add step, if the plan keeps them."""
        order = list(nodes.in_order(plan.root))
        last_use = {child: node for node in order for child in node.children}
        done, total = 0, sum([int(node.work) + 1 for node in order])
        for node in order:
            with progress.part(done, total, int(node.work) + 1):
                self.values[node] = self._value(node, [self.values[c] for c in node.children])
            done += int(node.work) + 1
            if not self.values[node]:  # Every step is a factor of the whole.
                self.values[plan.root] = Poly(len(plan.root.axes), {})
                break
            for child in () if plan.keep else node.children:
                if last_use[child] is node:
                    self.values.pop(child, None)  # A square names its factor twice.
        self.result = self.values[plan.root].terms

    def _value(self, node: nodes.PlanNode, operands: list[Poly]) -> Poly:
        rank = len(node.axes)
        match node:
            case nodes.SeriesNode():
                return self._series_node(node)
            case nodes.ProductNode():
                a, b = _widened(node, node.children, operands)
                return self._unscaled(multiply(a, b, node.axes, _layout(node, a, b)))
            case nodes.Elimination() if node.dot:
                sums = _dot(node, node.dot, *_widened(node.source, node.children, operands))
                return self._unscaled(Poly(rank, sums))
            case nodes.Elimination():
                return Eliminator(node).applied_to(operands[0])
            case nodes.ShiftAddNode():
                factors = _widened(node, node.children, operands)
                return Poly(rank, self._shift_and_add(node, factors))
            case nodes.PowerNode():
                highs = [axis.high for axis in node.axes]
                terms = multivariate_miller(operands[0].terms, node.exponent, highs)
            case nodes.CardNode():
                options = node.cards.options
                weights = ((c, options.weight(c, self.weighting, self.scale)) for c in options())
                terms = poly.collected((card_key(node, c), mpz(w)) for c, w in weights if w)
            case _:
                terms = {(0,) * rank: mpz(self.scale)}
        return Poly(rank, poly.settled(terms, node.axes))

    def _unscaled(self, scaled: Poly) -> Poly:
        """Divide out the scale once, since a product carries it twice.

        The division is exact: each zone's copies are within its length, so what is left, scale × Σ
        1 / ∏ copies!, is a sum of multinomial coefficients.
        """
        if self.scale == 1:
            return scaled
        scale = mpz(self.scale)
        return Poly(scaled.rank, {key: divexact(n, scale) for key, n in scaled.terms.items()})

    def _series_node(self, node: nodes.SeriesNode) -> Poly:
        direction = [(node.direction or {}).get(variable, 0) for variable in node.variables]
        if direction == [1] and node.exponents is not None and node.axes[0].plain:
            cells = [value for _, value in self._series(node)]
            return Poly(1, Grid((node.first,), (len(cells),), cells))
        key = series_key(node)
        terms = poly.collected((key(n), value) for n, value in self._series(node) if value)
        return Poly(len(direction), poly.settled(terms, node.axes))

    def _series(self, node: nodes.SeriesNode) -> Iterable[tuple[int, Big]]:
        """(steps, ways) for each number of steps that the node keeps."""
        degree, skipped = node.last - node.least, node.first - node.least
        if node.exponents is not None:
            coefficients = euler_product(node.exponents, degree)
            return enumerate(islice(coefficients, skipped, None), node.first)
        (cards,) = node.types
        options, kinds = cards.options, cards.kinds
        fewest = int(options.totals[0][0])
        start = node.first if kinds == 1 else fewest
        base = [
            (n, mpz(options.weight((n,), self.weighting, self.scale)))
            for n in intervals.members(intervals.clipped(options.totals, start, fewest + degree))
        ]
        if kinds == 1 or not base[0][1]:
            return base
        # The first coefficient is scale × (base / scale) ** kinds, and that fraction is small.
        ratio = mpq(base[0][1], self.scale)  # An mpq takes no exponent past 2^64, even if it is 1.
        first = divexact(self.scale * ratio.numerator**kinds, ratio.denominator**kinds)
        values = miller([(n - fewest, ways) for n, ways in base], kinds, degree, first)
        return enumerate(values[skipped:], node.first)

    def _shift_and_add(self, node: nodes.ShiftAddNode, factors: list[Poly]) -> Terms | Grid:
        axes = [step.axes for step in node.chain]
        stages = shift_and_add(
            [factor.terms for factor in factors], axes, node.line, node.bound_by_line, node.slant
        )
        for done, (step, rows) in enumerate(zip(node.chain, stages, strict=True), 1):
            if self.plan.keep:
                self.rows[step] = rows
            progress.report(done, len(factors))
        keyed = [axis for place, axis in enumerate(node.axes) if place != node.line]
        rows = rows._replace(rows=poly.settled(rows.rows, keyed))
        return rows.unpacked(*node.spans[node.variables[node.line]])


def _layout(node: nodes.ProductNode, a: Poly, b: Poly) -> Layout:
    """The planned layout, or term by term if the factors are far sparser than estimated."""
    if a.dense or b.dense:
        return node.layout
    pairs, feared = len(a.terms) * len(b.terms), prod([child.terms for child in node.children])
    return Layout() if 20 * pairs < min(feared, node.work / costs.PAIR) else node.layout


def _widened(
    wide: nodes.PlanNode, children: tuple[nodes.PlanNode, ...], operands: list[Poly]
) -> list[Poly]:
    """The operands in the variables of `wide`. One that stands twice stays one object."""
    made = {
        child: operand.widened(child.places_in(wide), len(wide.axes))
        for child, operand in dict(zip(children, operands, strict=True)).items()
    }
    return [made[child] for child in children]


def _dot(node: nodes.Elimination, dot: nodes.DotProduct, a: Poly, b: Poly) -> Terms:
    line, axes = dot.line, node.source.axes
    if line is None:
        total = grid_dot(a.grid, b.grid, [dot.windows[place] for place in range(len(axes))])
        return {(): total} if total else {}
    eliminator = Eliminator(node)
    accepted = dot.windows[line][0]
    known: dict[Exponents, Exponents | None] = {}

    def outcome(first: Exponents, second: Exponents) -> Exponents | None:
        key = product_key(first, second, axes)
        if key not in known:
            within = settled_key((*key[:line], accepted, *key[line + 1 :]), axes)
            known[key] = None if within is None else eliminator(within)
        return known[key]

    exact = [(p, low) for p, (low, high) in dot.windows.items() if low == high and p != line]
    return line_dot(a.terms, b.terms, line, dot.windows[line], exact, outcome)


def unsettled(node: nodes.ProductNode, key: Exponents) -> Iterable[Exponents]:
    """The sums of the factors' exponents that settle to this key of their product."""
    if all(axis.cycle is None or axis.join for axis in node.axes):
        return [key]
    choices: list[Iterable[int]] = []
    for variable, axis, exponent in zip(node.variables, node.axes, key, strict=True):
        if axis.cycle is None or axis.join or exponent < axis.cycle[0]:
            choices.append([exponent])
        else:
            highest = sum([child.spans.get(variable, (0, 0))[1] for child in node.children])
            choices.append(range(exponent, highest + 1, axis.cycle[1]))
    return product(*choices)


def settled_key(key: Exponents, axes: Axes) -> Exponents | None:
    """The key with each exponent reduced by its cycle, or None if it is outside the axes."""
    exponents = []
    for exponent, axis in zip(key, axes, strict=True):
        if axis.cycle:
            exponent = axis.settle(exponent)
        if not axis.low <= exponent <= axis.high:
            return None
        exponents.append(exponent)
    return tuple(exponents)


def product_key(a: Exponents, b: Exponents, axes: Axes) -> Exponents:
    """The exponents of the product of two terms, before they settle."""
    return tuple([(axis.join or add)(x, y) for x, y, axis in zip(a, b, axes, strict=True)])


class Eliminator:
    """Carries out one elimination, on a single key or on a whole polynomial."""

    def __init__(self, step: nodes.Elimination) -> None:
        self.step = step
        place = {variable: i for i, variable in enumerate(step.source.variables)}
        self._finished = [variable for variable in step.eliminated if variable in place]
        self._pick = picker([place[variable] for variable in self._finished])
        self._spread = picker([place.get(variable, len(place)) for variable in step.variables])
        self._effects: dict[Exponents, Exponents | None] = {}
        self._pruner = nodes.Pruner(step)
        self._watched = [v for v in self._pruner.watched if v in step.inside]
        self._state = picker([step.variables.index(variable) for variable in self._watched])
        self._viable: dict[Exponents, bool] = {}

    def __call__(self, key: Exponents) -> Exponents | None:
        """The key after the elimination, or None if no legal deck has this one."""
        moved = self._moved(key)
        reduced = None if moved is None else settled_key(moved, self.step.axes)
        return reduced if reduced is not None and self._is_viable(reduced) else None

    def applied_to(self, source: Poly) -> Poly:
        """The polynomial after the elimination."""
        step, rank = self.step, len(self.step.axes)
        if not self._only_sums():
            return Poly(rank, self._terms(source.terms))
        if not source.dense:
            keys = map(picker(step.places_in(step.source)), source.terms)
            return Poly(rank, poly.collected(zip(keys, source.terms.values(), strict=True)))
        grid = source.grid
        for place in sorted(map(step.source.variables.index, self._finished), reverse=True):
            grid = poly.summed_over(grid, place)
        return Poly(rank, grid)

    def _only_sums(self) -> bool:
        """Whether the source's axes have done all the testing, and no parent needs a value."""
        axes = dict(zip(self.step.source.variables, self.step.source.axes, strict=True))
        return not (self._pruner.useful or self.step.source.unsettled) and all(
            not v.parents and intervals.covers(v.allowed, *axes[v][:2])
            for v in self.step.eliminated
        )

    def _terms(self, source: Terms) -> Terms:
        terms: Terms = {}
        for key, value in zip(map(self._moved, source), source.values(), strict=True):
            if key is not None:
                terms[key] = terms[key] + value if key in terms else value
        terms = poly.settled(terms, self.step.axes)
        if not self._pruner.useful:
            return terms
        return {key: value for key, value in terms.items() if self._is_viable(key)}

    def _moved(self, key: Exponents) -> Exponents | None:
        finished = self._pick(key)
        try:
            effect = self._effects[finished]
        except KeyError:
            effect = self._effects[finished] = self._effect(finished)
        if effect is None:
            return None
        spread = self._spread((*key, 0))
        return tuple(map(add, spread, effect)) if effect else spread

    def _effect(self, finished: Exponents) -> Exponents | None:
        """What the finished exponents add to each remaining one; () if nothing."""
        values = dict(zip(self._finished, finished, strict=True))
        for variable in self.step.eliminated:
            value = Axis(0, 0, variable.cycle).settle(values.pop(variable, 0))
            if not intervals.contains(variable.allowed, value):
                return None
            for parent, function, weight, _, _ in variable.parents:
                values[parent] = values.get(parent, 0) + weight * function.at(value)
        return tuple([values.get(v, 0) for v in self.step.variables]) if values else ()

    def _is_viable(self, key: Exponents) -> bool:
        if not self._pruner.useful:
            return True
        state = self._state(key)
        if state not in self._viable:
            self._viable[state] = self._pruner.viable(dict(zip(self._watched, state, strict=True)))
        return self._viable[state]
