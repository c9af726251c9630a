"""Carries out a plan."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import prod

from gmpy2 import divexact, fac, mpq, mpz

from genfunc import progress
from genfunc.engine.cards import Copies
from genfunc.engine.folding import Folder, product_key, settled_key
from genfunc.engine.nodes import Card, Dot, Fold, Node, Pile, Power, Product, Sweep, in_order
from genfunc.engine.planner import SCALED, Plan
from genfunc.kernels import costs
from genfunc.kernels.dot import grid_dot, line_dot
from genfunc.kernels.kronecker import Layout, multiply
from genfunc.kernels.poly import Big, Grid, Key, Poly, Terms, collected, settled
from genfunc.kernels.recurrence import euler_product, miller, miller_terms
from genfunc.kernels.rows import Rows, sweep
from genfunc.problem import intervals


def card_key(node: Card, copies: Copies) -> Key:
    """The exponents of one option of a card, before they settle."""
    return tuple([node.cards.terms[variable].at(copies, variable) for variable in node.variables])


class Run:
    """The polynomials of a plan. Unless the plan keeps them, each is dropped after its last use."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.weighting = plan.bounds.network.problem.weighting
        self.scale = prod(map(fac, plan.lengths)) if self.weighting in SCALED else 1
        """Every coefficient is this many times too large, which keeps those of sequences whole."""
        self.values: dict[Node, Poly] = {}
        self.rows: dict[Node, Rows] = {}
        """For the chain of each sweep, if the plan keeps them."""
        order = list(in_order(plan.root))
        uses = Counter(child for node in order for child in node.children)
        done, total = 0, sum([int(node.work) + 1 for node in order])
        for node in order:
            with progress.part(done, total, int(node.work) + 1):
                self.values[node] = self._value(node, [self.values[c] for c in node.children])
            done += int(node.work) + 1
            if not self.values[node]:  # Every step is a factor of the whole.
                self.values[plan.root] = Poly(len(plan.root.axes), {})
                break
            for child in () if plan.keep else node.children:
                uses[child] -= 1
                if not uses[child]:
                    del self.values[child]
        self.result = self.values[plan.root].terms

    def _value(self, node: Node, operands: list[Poly]) -> Poly:
        rank = len(node.axes)
        match node:
            case Pile():
                return self._pile(node)
            case Product():
                a, b = _widened(node, node.children, operands)
                return self._unscaled(multiply(a, b, node.axes, _layout(node, a, b)))
            case Dot():
                sums = _dot(node, *_widened(node.source, node.children, operands))
                return self._unscaled(Poly(rank, sums))
            case Fold():
                return Folder(node).poly(operands[0])
            case Sweep():
                return Poly(rank, self._sweep(node, _widened(node, node.children, operands)))
            case Power():
                highs = [axis.high for axis in node.axes]
                terms = miller_terms(operands[0].terms, node.exponent, highs)
            case Card():
                options = node.cards.options
                weights = ((c, options.weight(c, self.weighting, self.scale)) for c in options())
                terms = collected((card_key(node, c), mpz(w)) for c, w in weights if w)
            case _:
                terms = {(0,) * rank: mpz(self.scale)}
        return Poly(rank, settled(terms, node.axes))

    def _unscaled(self, poly: Poly) -> Poly:
        """A product carries the scale twice. Each zone's copies are within its length, so what
        is left, scale × Σ 1 / ∏ copies!, is a sum of multinomials and whole."""
        if self.scale == 1:
            return poly
        scale = mpz(self.scale)
        return Poly(poly.rank, {key: divexact(value, scale) for key, value in poly.terms.items()})

    def _pile(self, node: Pile) -> Poly:
        direction = [(node.direction or {}).get(variable, 0) for variable in node.variables]
        if direction == [1] and node.exponents is not None and node.axes[0].plain:
            cells = [value for _, value in self._series(node)]
            return Poly(1, Grid((node.first,), (len(cells),), cells))
        steps = list(zip(direction, [node.marks.get(v, 0) for v in node.variables], strict=True))
        terms = collected(
            (tuple([n * weight + (n and mark) for weight, mark in steps]), value)
            for n, value in self._series(node)
            if value
        )
        return Poly(len(steps), settled(terms, node.axes))

    def _series(self, node: Pile) -> Iterable[tuple[int, Big]]:
        """(steps, ways) for the steps that a pile keeps."""
        degree, skipped = node.last - node.least, node.first - node.least
        if node.exponents is not None:
            return enumerate(
                islice(euler_product(node.exponents, degree), skipped, None), node.first
            )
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

    def _sweep(self, node: Sweep, factors: list[Poly]) -> Terms | Grid:
        axes = [step.axes for step in node.chain]
        stages = sweep(
            [factor.terms for factor in factors], axes, node.line, node.bound_by_line, node.slant
        )
        for done, (step, rows) in enumerate(zip(node.chain, stages, strict=True), 1):
            if self.plan.keep:
                self.rows[step] = rows
            progress.report(done, len(factors))
        keyed = [axis for place, axis in enumerate(node.axes) if place != node.line]
        return rows._replace(rows=settled(rows.rows, keyed)).unpacked(
            *node.spans[node.variables[node.line]]
        )


def _layout(node: Product, a: Poly, b: Poly) -> Layout:
    """The plan's, unless the factors turn out far sparser than it feared."""
    if a.dense or b.dense:
        return node.layout
    pairs, feared = len(a.terms) * len(b.terms), prod([child.terms for child in node.children])
    return Layout() if 20 * pairs < min(feared, node.work / costs.PAIR) else node.layout


def _widened(wide: Node, children: tuple[Node, ...], operands: list[Poly]) -> list[Poly]:
    """The operands in the variables of `wide`. One that stands twice stays one object."""
    made = {
        child: operand.widened(child.places_in(wide), len(wide.axes))
        for child, operand in dict(zip(children, operands, strict=True)).items()
    }
    return [made[child] for child in children]


def _dot(node: Dot, a: Poly, b: Poly) -> Terms:
    line, axes = node.line, node.source.axes
    if line is None:
        total = grid_dot(a.grid, b.grid, [node.windows[place] for place in range(len(axes))])
        return {(): total} if total else {}
    folder = Folder(node)
    accepted = node.windows[line][0]
    known: dict[Key, Key | None] = {}

    def outcome(first: Key, second: Key) -> Key | None:
        key = product_key(first, second, axes)
        if key not in known:
            within = settled_key((*key[:line], accepted, *key[line + 1 :]), axes)
            known[key] = None if within is None else folder(within)
        return known[key]

    exact = [(p, low) for p, (low, high) in node.windows.items() if low == high and p != line]
    return line_dot(a.terms, b.terms, line, node.windows[line], exact, outcome)
