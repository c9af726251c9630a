"""The generating function of the count in a parameter that rules compare with the deck.

The rules are compiled once, with the parameter left unknown. `poles` then proves a denominator and
a bound on the numerator's degree. The engine gives that many counts, and their series times the
denominator is the numerator. One count more, of the format as it was written, checks the whole.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from math import gcd, inf

from genfunc import engine, errors, progress, rules
from genfunc.errors import GenfuncError, InputError, LimitError, UnboundedError
from genfunc.limits import Limits
from genfunc.model import Format, changed_format
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import IntSet
from genfunc.problem.linear import SumWeights, linear_form
from genfunc.problem.traversal import Leaf, Tree, conjuncts, leaves, with_leaves
from genfunc.symbolic.formula import rational
from genfunc.symbolic.formula.in_kinds import counts_at
from genfunc.symbolic.formula.poles import poles
from genfunc.symbolic.formula.quasipolynomial import check_writable
from genfunc.symbolic.formula.rational import RationalFunction
from genfunc.symbolic.formula.reading import mentions, reads
from genfunc.values import shown

_MARK = 2**255 - 19
"""The compiler folds constants away, so the parameter is written as `max(0 + _MARK)`: a
quantity, which it keeps, and which it refuses wherever the rules need a constant."""
_PLANNING = 2_000
"""About the work of planning one small count."""


def function_in_bound(format: Format, name: str, limits: Limits) -> RationalFunction:
    """The function whose coefficient of t^n is the count with the parameter at n."""
    with errors.silenced():
        problems = _with_unknown(format, name)
        orders, threshold = Counter[int](), 0
        for problem in problems:
            found = poles(problem)
            orders, threshold = orders | found.orders, max(threshold, found.threshold)
        denominator = rational.product_with_poles(orders)
        length = threshold + rational.degree_of(denominator) + 1
        rational.check_length(length)
        check_writable(denominator)
        counts = [0] * length
        for done, (problem, weight) in enumerate(problems.items()):
            with progress.part(done, len(problems)):
                own = _counts(problem, length, limits, len(problems))
            counts = [total + weight * count for total, count in zip(counts, own, strict=True)]
        function = rational.from_counts(counts, denominator)
        if function.counts(length + 1)[length:] != counts_at(format, name, [length], limits):
            raise GenfuncError("genfunc has a bug: a count differs from its proven formula.")
    return function


def _with_unknown(format: Format, name: str) -> Counter[p.Problem]:
    """The format's problems and their weights, each with a last class whose copies are n."""
    if capped := next((card.name for card in format.cards if reads(card.max, name)), None):
        raise InputError(f"the `max` of {shown(capped)} reads it, and it is more than a plain cap")
    parameters = {key: value for key, value in format.parameters.items() if key != name}
    marked = tuple(_marked(rule, name) for rule in format.rules)
    unknown = changed_format(format, rules=marked, parameters=parameters, define={}, counting=())
    try:
        cases = rules.cases(unknown, ["size"])
    except InputError:
        raise InputError(
            f"{_misusing(format, name)} does more than compare it with a deck's totals: it picks "
            "cards by it, bounds single cards with it, or multiplies or divides by it"
        ) from None
    problems: Counter[p.Problem] = Counter()
    for case in cases:
        problem = case.problem
        if not any(leaves(problem.by[0].quantity)):
            raise InputError("no card can be played")  # With no cards, `max` is folded away too.
        variable = p.Copies(((len(problem.classes), 0, 1),))

        def unmarked(leaf: Leaf, variable: p.Copies = variable) -> Tree:
            is_mark = isinstance(leaf, p.Largest) and leaf.values[0][2] == _MARK
            return variable if is_mark else leaf

        conditions = (with_leaves(rule.condition, unmarked) for rule in problem.rules)
        classes = (*problem.classes, p.CardClass(1))
        restated = tuple(map(p.Rule, format.rules, conditions))
        problems[p.Problem(problem.zones, classes, restated)] += case.weight
    return problems


def _marked(rule: str, name: str) -> str:
    for node in sorted(mentions(rules.parse(rule), name), key=lambda node: -node.start):
        rule = f"{rule[: node.start]}(max(0 + {_MARK})){rule[node.end :]}"
    return rule


def _misusing(format: Format, name: str) -> str:
    """The first rule that needs the parameter to be a constant."""
    for rule in (rule for rule in format.rules if reads(rule, name)):
        marked = tuple(_marked(each, name) if each == rule else each for each in format.rules)
        try:
            rules.check_format(changed_format(format, rules=marked, counting=()))
        except InputError:
            return f"the rule `{rule}`"
    return "a rule"


def _counts(problem: p.Problem, length: int, limits: Limits, problems: int) -> list[int]:
    """The count at each n below `length`. `problems` like this one share the limit on work."""
    # The breakdown may cover totals that no n allows, so only a count shows that there is no end.
    with suppress(UnboundedError):
        if (counts := _by_one_breakdown(problem, length, limits)) is not None:
            return counts
    try:
        work = engine.describe(_at(problem, length - 1), limits).work + _PLANNING
    except UnboundedError:
        work = _PLANNING  # The counts will find the first value that has no end.
    if work * length * problems > limits.work:
        raise LimitError(
            f"it needs {length * problems:,} counts of about {work:,} units of work each, past "
            f"the limit of {limits.work:,} in all (see --max-work)"
        )
    counts = []
    for value in range(length):
        try:
            with progress.part(value, length):
                counts.append(engine.count(_at(problem, value), limits))
        except UnboundedError as error:
            raise type(error)(f"at {value:,} there is no count. {error}") from None
    return counts


def _at(problem: p.Problem, value: int) -> p.Problem:
    """The problem of the decks alone, with n at this value."""
    variable = _variable(problem)

    def known(leaf: Leaf) -> Tree:
        return p.Linear(value) if leaf == variable else leaf

    restated = (p.Rule(text, with_leaves(condition, known)) for text, condition in problem.rules)
    return p.Problem(problem.zones, problem.classes[:-1], tuple(restated))


def _variable(problem: p.Problem) -> p.Copies:
    return p.Copies(((len(problem.classes) - 1, 0, 1),))


def _by_one_breakdown(problem: p.Problem, length: int, limits: Limits) -> list[int] | None:
    """The counts from a breakdown by one sum, if n is compared with nothing else."""
    variable = _variable(problem)
    others, reading = list[p.Rule](), list[p.Rule]()
    for text, condition in problem.rules:
        for part in conjuncts(condition, through_not=True):
            (reading if variable in leaves(part) else others).append(p.Rule(text, part))
    found = _allowed_totals(replace(problem, rules=tuple(reading)), length)
    if found is None:
        return None
    weights, allowed = found
    hull = intervals.union(interval for each in allowed for interval in each)
    if not hull:
        return [0] * length
    total, text = p.Copies(weights), reading[0].text
    if hull[0][0] != -inf:
        others.append(p.Rule(text, p.Compare(total, ">=", int(hull[0][0]))))
    if hull[-1][1] != inf:
        others.append(p.Rule(text, p.Compare(total, "<=", int(hull[-1][1]))))
    by = (p.Breakdown(text, total),)
    table = engine.breakdown(
        p.Problem(problem.zones, problem.classes[:-1], tuple(others), by), limits
    )
    totals, below = [key for (key,) in table], [0, *accumulate(table.values())]
    return [
        sum(
            below[bisect_right(totals, high)] - below[bisect_left(totals, low)]
            for low, high in each
        )
        for each in allowed
    ]


def _allowed_totals(problem: p.Problem, length: int) -> tuple[SumWeights, list[IntSet]] | None:
    """The one sum that the rules compare with n, and the values that it may have at each n."""
    linear, last = linear_form(problem), len(problem.classes) - 1
    sums, allowed = set(), [intervals.EVERYTHING] * length
    for weights, passing, _ in linear.sums:
        slope = sum(weight for group, _, weight in weights if group == last)
        scale = gcd(*(weight for group, _, weight in weights if group != last))
        if not scale:
            return None
        sums.add(tuple((group, zone, w // scale) for group, zone, w in weights if group != last))
        for n in range(length):
            own = intervals.union(
                (
                    low if low == -inf else -((slope * n - low) // scale),
                    high if high == inf else (high - slope * n) // scale,
                )
                for low, high in passing
            )
            allowed[n] = intervals.intersection(allowed[n], own)
    return (sums.pop(), allowed) if len(sums) == 1 and not linear.others else None
