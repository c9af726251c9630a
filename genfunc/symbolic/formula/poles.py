"""Proves a denominator, and a bound on the numerator, for the count as a function of a bound n.

The problem has one more class than the format, a single card whose copies stand for n. The copies
of a class in a zone are a *cell*, which is *free* if no rule caps it. Fix all the capped cells, and
enough copies of the free ones to settle each test that more copies cannot change, such as
`Land >= 20` or `distinct`. What is left of the rules is `and`, `or` and `not` over comparisons of
linear forms in the free copies and n, with constants from known ranges. So the legal (deck, n) are
the lattice points of disjoint polyhedra, and by the theory of parametric polytopes (Barvinok,
*Integer Points in Polyhedra*; Stanley, *Enumerative Combinatorics* I, 4.5 and 4.6):

- their generating function is a sum of fractions over ∏ (1 − t^a), with one factor for each of
  some independent rays, where a is the n of the ray's first lattice point;
- past the greatest n of any vertex, the count is a quasi-polynomial.

Every ray and vertex solves a square subsystem of the forms, and all of those are tried. For coins
of 1, 5 and 10 the one form is a + 5b + 10c − n, and the rays have n = 1, 5 and 10.

A polyhedron with a ray along which n stays fixed has endlessly many decks at some n. Its first
lattice point lies within one step along each of some independent rays from the hull of its
vertices, so that n is among those that must be counted anyway, and the engine refuses it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, comb, floor, inf, lcm
from typing import NamedTuple

from sympy import divisors

from genfunc.errors import LimitError
from genfunc.problem import types as p
from genfunc.problem.intervals import constant_from
from genfunc.problem.linear import linear_form as linear_rules
from genfunc.problem.traversal import bits
from genfunc.symbolic.domains import card_domains, extremes, implied_caps
from genfunc.symbolic.formula.rational import MAX_LENGTH
from genfunc.symbolic.statistics import ClassZone, in_lowest_terms, linear_form
from genfunc.values import Number

_MOST_SYSTEMS = 20_000
_MOST_ALTERNATIVES = 200

CellWeights = Mapping[ClassZone, Number]
_FormKey = tuple[tuple[int, int, int], ...]


class Poles(NamedTuple):
    """Bounds on the poles of a generating function, and on its polynomial part."""

    orders: Counter[int]
    """By d, the highest order that a pole at the primitive d-th roots of 1 may have."""
    threshold: int
    """Past this n, the count is a quasi-polynomial."""


def poles(problem: p.Problem) -> Poles:
    """The bounds for a problem whose last class stands for n."""
    forms = _Forms(problem)
    rows = forms.rows()
    vectors = [*(row for row, _, _ in rows), *forms.whole]
    cards = Counter[tuple[Number, ...]]()
    for cell in forms.free - {forms.variable}:
        cards[tuple(each.get(cell, 0) for each in vectors)] += problem.classes[cell[0]].kinds
    own = [each.get(forms.variable, 0) for each in vectors]
    if comb(len(rows) + len(cards), len(rows)) > _MOST_SYSTEMS:
        raise _too_intricate()
    rays: dict[frozenset[tuple[tuple[Number, ...], Fraction]], int] = {}
    threshold = 0
    for tight in _subsets(len(rows), len(cards) + 1):
        for columns in combinations(cards, len(tight)):
            copies = _solved([[*(c[row] for c in columns), -own[row]] for row in tight])
            if copies is not None and all(each >= 0 for each in copies):
                ray = frozenset((c, x) for c, x in zip(columns, copies, strict=True) if x)
                values = (n + sum(c[at] * x for c, x in ray) for at, n in enumerate(own))
                rays[ray] = lcm(*(each.denominator for each in (*copies, *values)))
        for columns in combinations(cards, len(tight) - 1) if tight else ():
            # The combination of these rows in which only n is left gives n at their vertex.
            system = [[*(column[row] for row in tight), 0] for column in columns]
            if factors := _solved([*system, [*(own[row] for row in tight), 1]]):
                ends = (rows[row][1:] for row in tight)
                most = sum(max(f * lo, f * hi) for f, (lo, hi) in zip(factors, ends, strict=True))
                threshold = max(threshold, floor(most))
    if (longest := max(rays.values())) > MAX_LENGTH:
        raise LimitError(f"its period may reach {longest:,}, past the limit of {MAX_LENGTH:,}")
    supports: dict[int, list[set[tuple[Number, ...]]]] = {}
    for ray, step in rays.items():
        for root in divisors(step):
            supports.setdefault(root, []).append({column for column, _ in ray})
    return Poles(Counter({d: _rank_bound(each, cards) for d, each in supports.items()}), threshold)


def _subsets(items: int, most: int) -> Iterator[tuple[int, ...]]:
    for size in range(min(items, most) + 1):
        yield from combinations(range(items), size)


def _rank_bound(
    supports: list[set[tuple[Number, ...]]], cards: Mapping[tuple[Number, ...], int]
) -> int:
    """How many rays with these columns can be independent. Any of a column's cards may serve."""
    used = set().union(*supports)
    return min(len(supports), len(used) + 1) + sum(cards[column] - 1 for column in used)


def _solved(equations: Sequence[Sequence[Number]]) -> list[Fraction] | None:
    """The one solution of a square system, whose rows end with their right-hand sides."""
    rows = [list(map(Fraction, row)) for row in equations]
    for at in range(len(rows)):
        found = next((r for r in range(at, len(rows)) if rows[r][at]), None)
        if found is None:
            return None
        pivot = [value / rows[found][at] for value in rows[found]]
        rows[found] = rows[at]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[-1] for row in rows]


def _too_intricate() -> LimitError:
    return LimitError("too many rules tie it to cards that have no cap, so none can be proven")


class _Affine(NamedTuple):
    """Weighted copies, plus a number from `low` to `high`."""

    weights: CellWeights
    low: Number
    high: Number

    def plus(self, factor: Number, other: "_Affine") -> "_Affine":
        weights = dict(self.weights)
        for cell, weight in other.weights.items():
            weights[cell] = weights.get(cell, 0) + factor * weight
        low, high = sorted((factor * other.low, factor * other.high))
        return _Affine(weights, self.low + low, self.high + high)


_NOUGHT = _Affine({}, 0, 0)


class _Forms:
    """The linear forms that a problem compares, once its bounded parts are fixed."""

    def __init__(self, problem: p.Problem) -> None:
        self.problem, self.variable = problem, (len(problem.classes) - 1, 0)
        domains = card_domains(problem)[0]
        self.caps = implied_caps(problem, domains)
        cells = product(range(len(problem.classes) - 1), range(len(problem.zones)))
        self.free = {self.variable, *(cell for cell in cells if cell not in self.caps)}
        self.budgets = [
            ({(group, zone): weight for group, zone, weight in weights}, int(allowed[-1][1]))
            for weights, allowed, _ in linear_rules(problem).sums
            if allowed and allowed[-1][1] != inf and all(weight > 0 for _, _, weight in weights)
        ]
        self.whole: list[CellWeights] = []
        """Forms that must change by whole numbers along a ray, for remainders to stay the same."""
        self.fixed: dict[frozenset[ClassZone], int] = {}
        """Sets of free cells, each with how many of their copies are fixed to settle some test."""
        self.constants: dict[_FormKey, list[int]] = {}
        """For each form, the extremes of the constants that bound its polyhedra."""
        for group, card in enumerate(problem.classes):
            self._fix([(group, (1 << len(problem.zones)) - 1)], card.min * card.kinds)
        for rule in problem.rules:
            self._read(rule.condition)

    def rows(self) -> list[tuple[CellWeights, Number, Number]]:
        """Each form, with the least and greatest constant that bounds it in the copies left."""
        rows: list[tuple[CellWeights, Number, Number]] = []
        for key, constants in self.constants.items():
            weights = {(group, zone): weight for group, zone, weight in key}
            low, high = min(constants), max(constants)
            for cells, copies in self.fixed.items():
                low -= copies * max(0, *(weights.get(cell, 0) for cell in cells))
                high -= copies * min(0, *(weights.get(cell, 0) for cell in cells))
            rows.append((weights, low, high))
        return rows

    def _fix(self, selection: Iterable[tuple[int, p.Zones]], copies: int) -> None:
        """Fix the first few of the selected copies, in any order of the cards."""
        cells = frozenset((g, zone) for g, zones in selection for zone in bits(zones)) & self.free
        if cells:
            self.fixed[cells] = max(copies, self.fixed.get(cells, 0))

    def _read(self, condition: p.Condition) -> None:
        match condition:
            case p.AllOf(parts) | p.AnyOf(parts):
                for part in parts:
                    self._read(part)
            case p.Not(inner):
                self._read(inner)
            case p.Separate(selections):
                for selection in selections:
                    self._fix(selection, len(selections))
            case p.Compare(quantity, _, bound):
                for each in self._alternatives(p.Linear(-bound, ((1, quantity),))):
                    self._compare(each)

    def _compare(self, difference: _Affine) -> None:
        """Note that the rules depend on the sign of this."""
        free = {c: w for c, w in difference.weights.items() if w and c in self.free}
        if not free:
            return
        capped = {c: w for c, w in difference.weights.items() if c not in self.free}
        high = difference.high + self._most(capped)
        low = difference.low - self._most({cell: -weight for cell, weight in capped.items()})
        factor, form = in_lowest_terms(free)
        least, most = sorted((Fraction(-low) / factor, Fraction(-high) / factor))
        if form.only_grows and self.variable not in free:
            lightest = min(weight for _, _, weight in form.weights)
            self._fix(((group, 1 << zone) for group, zone in free), max(most // lightest + 1, 0))
        else:
            self.constants.setdefault(form.weights, []).extend((ceil(least) - 1, floor(most) + 1))

    def _most(self, weights: CellWeights) -> Number:
        """A bound on weighted capped copies: the least that a fractional knapsack gives."""
        classes = self.problem.classes
        stock = {c: self.caps[c] * classes[c[0]].kinds for c, w in weights.items() if w > 0}
        bounds = [sum(weights[cell] * copies for cell, copies in stock.items())]
        for prices, budget in self.budgets:
            total, room = Fraction(0), Fraction(max(budget, 0))
            for cell in sorted(stock, key=lambda c: Fraction(prices.get(c, 0)) / weights[c]):
                price = prices.get(cell, 0)
                taken = min(Fraction(stock[cell]), room / price) if price else Fraction(stock[cell])
                total, room = total + taken * weights[cell], room - taken * price
            bounds.append(total)
        return min(bounds)

    def _alternatives(self, quantity: p.Quantity) -> list[_Affine]:
        """Forms of which the quantity equals one throughout each polyhedron."""
        constant, weights, others = linear_form(quantity)
        found = [_Affine(weights, constant, constant)]
        for factor, other in others:
            parts = self._nonlinear(other)
            if len(found) * len(parts) > _MOST_ALTERNATIVES:
                raise _too_intricate()
            found = [each.plus(factor, part) for each in found for part in parts]
        return found

    def _nonlinear(self, quantity: p.Quantity) -> list[_Affine]:
        match quantity:
            case p.Greatest(quantities):
                parts = [part for each in quantities for part in self._alternatives(each)]
                for first, second in combinations(parts, 2):
                    self._compare(first.plus(-1, second))
                return parts
            case p.Divided(inner, sign, divisor):
                quotients = [
                    _NOUGHT.plus(1 / Fraction(divisor), q) for q in self._alternatives(inner)
                ]
                self.whole += [each.weights for each in quotients]
                if sign == "//":
                    return [each._replace(low=each.low - 1) for each in quotients]
            case p.Holds(condition):
                self._read(condition)
            case p.Breaks(tests):
                for group, zones, allowed in tests:
                    kinds = self.problem.classes[group].kinds
                    self._fix([(group, zones)], constant_from(allowed) * kinds)
            case p.GroupBreaks(groups):
                for selection, allowed in groups:
                    self._fix(selection, constant_from(allowed))
            case p.Largest(entries) | p.Cover(entries):
                for group, zones, _ in entries:
                    self._fix([(group, zones)], 1)
        ends = extremes(self.problem, quantity)
        return [_Affine({}, min(ends), max(ends))]
