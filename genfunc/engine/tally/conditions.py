"""Turns a problem's rules into a network of tallies, each with its allowed values.

A comparison such as `size <= 60` only restricts one tally. Conditions that combine others become
tallies too: `a or b` is a tally that counts how many of `a` and `b` hold, and must be at least 1.
`not` is pushed down to the comparisons. A rule that forces a sum of terms, none negative, to be 0,
as `only` and `each` do, needs no tally: it limits the copies of single cards instead.

`quantities` supplies the sums that are compared, and `bounds` reads the finished network.
"""

from collections import Counter
from collections.abc import Iterable
from math import inf

from genfunc.engine.tally import network, quantities
from genfunc.engine.tally.network import Junction, Tally, TallyCondition, TallyTest
from genfunc.errors import LimitError
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.problem.traversal import conjuncts
from genfunc.values import Number

MOST_OVERLAPS = 1_023
"""Sets of overlapping selectors in one `separate`: each is a condition."""


def network_of(problem: p.Problem) -> network.Network:
    """The problem as tallies. Raises NoDeck if the rules plainly clash."""
    reducer = _Reducer(problem)
    parts = [(text, part) for text, condition in problem.rules for part in conjuncts(condition)]
    # Small counts go first: once one is fixed, it is taken out of all that cover it.
    for text, part in sorted(parts, key=lambda rule: _plain_count_length(rule[1])):
        reducer.add_rule(text, part)
    outputs = [reducer.output(text, quantity) for text, quantity in problem.by]
    tallies = reducer.tallies.made
    return network.Network(problem, tallies, reducer.passing, reducer.alternatives, outputs)


def _plain_count_length(condition: p.Condition) -> float:
    """The terms of the count that a condition compares; infinity if it does anything else."""
    if not isinstance(condition, p.Compare):
        return inf
    quantity, _, _ = quantities.unwrapped(condition.quantity)
    if isinstance(quantity, p.Copies) and len({w for _, _, w in quantity.weights}) == 1:
        return len(quantity.weights)
    return inf


def _test(tally: Tally, values: IntSet) -> TallyCondition:
    if intervals.covers(values, *tally.natural):
        return True
    return TallyTest(tally, values) if intervals.clipped(values, *tally.natural) else False


def _junction(every: bool, parts: Iterable[TallyCondition]) -> TallyCondition:
    """All or any of the parts, flattened, with the tests of one tally made one."""
    tests: dict[Tally, IntSet] = {}
    others: list[TallyCondition] = []
    for outer in parts:
        flat = outer.parts if isinstance(outer, Junction) and outer.every == every else [outer]
        for part in flat:
            if not isinstance(part, TallyTest):
                others.append(part)
            elif (before := tests.get(part.tally)) is None:
                tests[part.tally] = part.values
            elif every:
                tests[part.tally] = intervals.intersection(before, part.values)
            else:
                tests[part.tally] = intervals.union(before + part.values)
    merged = [*[_test(tally, values) for tally, values in tests.items()], *others]
    if any(part is (not every) for part in merged):
        return not every
    kept = tuple([part for part in merged if part is not every])
    return Junction(every, kept) if len(kept) > 1 else kept[0] if kept else every


def _implied(formula: TallyCondition) -> dict[Tally, IntSet]:
    """What the formula says of single tallies, whichever way it holds."""
    if isinstance(formula, bool):
        return {}
    if isinstance(formula, TallyTest):
        return {formula.tally: formula.values}
    found, *rest = map(_implied, formula.parts)
    for other in rest:
        if formula.every:
            for tally, values in other.items():
                before = found.get(tally, intervals.EVERYTHING)
                found[tally] = intervals.intersection(before, values)
        else:
            found = {t: intervals.union(v + other[t]) for t, v in found.items() if t in other}
    return found


class _Reducer:
    def __init__(self, problem: p.Problem) -> None:
        self.tallies = quantities.TallyBuilder(problem, self._indicator)
        self.alternatives: list[Junction] = []
        everywhere = (1 << len(problem.zones)) - 1
        self.passing: list[dict[p.Zones, IntSet]] = [
            {everywhere: intervals.union([(cards.min, inf if cards.max is None else cards.max)])}
            for cards in problem.classes
        ]

    def add_rule(self, text: str, condition: p.Condition) -> None:
        self.tallies.reader = text
        self._require(self._formula(condition, True))

    def output(self, text: str, quantity: p.Quantity) -> network.OutputTally:
        self.tallies.reader = text
        constant, atoms = self.tallies.narrowed(quantities.form_of(self.tallies, quantity))
        if not atoms:
            return network.OutputTally(None, 0, constant)
        scale, weights = quantities.primitive(atoms)
        child = network.Child(self.tallies.tally(weights, text), network.IDENTITY)
        kept = self.tallies.fresh({child: 1}, text)
        kept.kept = True
        return network.OutputTally(kept, scale, constant)

    def _formula(self, condition: p.Condition, holds: bool) -> TallyCondition:
        """The condition, or its negation if `holds` is false, as tests on tallies."""
        match condition:
            case p.Compare(quantity, operator, bound):
                form = quantities.compared_form(self.tallies, quantity, bound)
                return self._comparison(form, operator if holds else p.OPPOSITE[operator], bound)
            case p.Not(inner):
                return self._formula(inner, not holds)
            case p.AllOf(parts) | p.AnyOf(parts):
                every = isinstance(condition, p.AllOf) == holds
                return _junction(every, [self._formula(part, holds) for part in parts])
            case p.Separate(selections):
                return self._separate(selections, holds)

    def _indicator(self, condition: p.Condition) -> quantities.AtomSum:
        formula = self._formula(condition, True)
        test = formula if isinstance(formula, bool) else self._as_test(formula)
        if isinstance(test, bool):
            return quantities.AtomSum(int(test), {})
        assert isinstance(test, TallyTest)
        return quantities.AtomSum(0, {network.Child(test.tally, network.Indicator(test.values)): 1})

    def _comparison(self, form: quantities.AtomSum, operator: str, bound: Number) -> TallyCondition:
        constant, atoms = self.tallies.narrowed(form)
        if not atoms:
            return intervals.contains(intervals.solutions(1, operator, bound - constant), 0)
        scale, weights = quantities.primitive(atoms)
        return self._within(weights, intervals.solutions(scale, operator, bound - constant))

    def _within(self, weights: dict[network.Atom, int], values: IntSet) -> TallyCondition:
        if len(weights) == 1 and isinstance(only := next(iter(weights)), network.Child):
            arguments = only.function.preimage(values)
            if arguments is not None:
                return _test(only.tally, arguments)
        return _test(self.tallies.tally(weights, self.tallies.reader), values)

    def _separate(self, selections: tuple[p.Selection, ...], holds: bool) -> TallyCondition:
        """Hall's theorem: every k of the selectors must together pick at least k copies.

        A set whose parts pick no common copy follows from its parts, so it is left out.
        """
        needs = Counter(selections)
        picked = {selection: self.tallies.selected(selection).atoms for selection in needs}
        parts = []
        groups = {frozenset([selection]): None for selection in needs}
        pending = list(groups)
        for chosen in pending:
            atoms = (atom for each in needs if each in chosen for atom in picked[each])
            copies = quantities.AtomSum(0, dict.fromkeys(atoms, 1))
            wanted = sum([needs[each] for each in chosen])
            parts.append(self._comparison(copies, ">=" if holds else "<", wanted))
            for other in needs:
                larger = chosen | {other}
                if larger not in groups and not copies.atoms.keys().isdisjoint(picked[other]):
                    groups[larger] = None
                    pending.append(larger)
            if len(groups) > MOST_OVERLAPS:
                raise LimitError(
                    f"{self.tallies.reader}: the selectors of a `separate` may overlap in at most "
                    f"{MOST_OVERLAPS:,} ways, as any ten do. Use fewer."
                )
        return _junction(holds, parts)

    def _as_test(self, formula: TallyTest | Junction) -> TallyCondition:
        """The formula as one test: an `or` counts parts that hold, and an `and` those that fail."""
        if isinstance(formula, TallyTest):
            return formula
        witnesses: dict[network.Atom, int] = {}
        for part in formula.parts:
            test = part if isinstance(part, bool) else self._as_test(part)
            if isinstance(test, bool):
                if test != formula.every:
                    return test
                continue
            assert isinstance(test, TallyTest)
            tally, values = test
            values = intervals.complement(values) if formula.every else values
            if tally.rising and intervals.clipped(values, 0, inf) == intervals.POSITIVE:
                witnesses.update(dict.fromkeys(tally.atoms, 1))
            else:
                witnesses[network.Child(tally, network.Indicator(values))] = 1
        if not witnesses:
            return formula.every
        return self._within(witnesses, intervals.ZERO if formula.every else intervals.POSITIVE)

    def _require(self, formula: TallyCondition) -> None:
        if isinstance(formula, bool):
            if not formula:
                raise network.NoDeck
        elif isinstance(formula, TallyTest):
            self._restrict(*formula)
        elif formula.every:
            for part in formula.parts:
                self._require(part)
        else:
            self.alternatives.append(formula)
            for tally, values in _implied(formula).items():
                self._restrict(tally, values)
            self._require(self._as_test(formula))

    def _restrict(self, tally: Tally, values: IntSet) -> None:
        """Allow a tally only these values."""
        tally.allowed = intervals.intersection(tally.allowed, values)
        possible = intervals.clipped(tally.allowed, *tally.natural)
        if not possible:
            raise network.NoDeck
        if not tally.rising or possible != intervals.ZERO:
            if len(possible) == 1 and possible[0][0] == possible[0][1]:
                self.tallies.fix(tally, int(possible[0][0]))
            return
        # Every term must be 0, which trims the cards: `only` and `each` need no variable.
        arguments = [child.function.preimage(intervals.ZERO) for child, _ in tally.children]
        if None in arguments:
            return
        tally.allowed = intervals.EVERYTHING
        limits = [(cards, 1 << zone, intervals.ZERO) for (cards, zone), _ in tally.copies]
        for cards, zones, passing in [*limits, *[atom for atom, _ in tally.breaks]]:
            before = self.passing[cards].get(zones, intervals.EVERYTHING)
            self.passing[cards][zones] = intervals.intersection(before, passing)
        for (child, _), zeros in zip(tally.children, arguments, strict=True):
            self._restrict(child.tally, zeros or intervals.NOTHING)
