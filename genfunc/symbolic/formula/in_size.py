"""The count as a sum of binomials in the size, for caps and minimums on cards and on groups.

Every generating function here is a sum of terms c·x^k / (1 − x)^d, whose coefficient of x^size is
c·C(size − k + d − 1, size − k). Written with that lower index, it is 0 below size = k by the usual
convention, which SymPy follows. With the lower index d − 1 it would not be.

For example, one card with a cap of 4 is 1/(1 − x) − x^5/(1 − x). Cards multiply, and a cap on a
group cuts its product off. That works where groups are separate or nested. Where they overlap, or
a rule tells zones apart, the engine counts each size instead, if the size is bounded.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain
from math import comb
from typing import Any

import sympy

from genfunc import engine, errors, rules
from genfunc.errors import InputError, LimitError, UnboundedError
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.powerseries.signed import by_squaring
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.intervals import NATURALS, NOTHING, IntSet, copy_ranges, intersection
from genfunc.problem.traversal import conjuncts
from genfunc.symbolic.formula.rational import MAX_LENGTH, RationalFunction, reduced

MAX_TERMS = 3000
"""SymPy takes some seconds to read each thousand."""
_MAX_BITS = 13_300
"""About 4,000 digits."""
_MOST_STEPS = 1_000_000

RationalTerms = dict[tuple[int, int], int]
"""The coefficient of x^k / (1 − x)^d, by (k, d)."""
_RationalTerm = tuple[tuple[int, int], int]
ClassGroup = frozenset[int]
"""Some classes, whose copies a rule adds up."""


class _TooLong(LimitError):
    def __init__(self) -> None:
        super().__init__(
            f"The formula is past the limit of {MAX_TERMS:,} terms of 4,000 digits. "
            "Bound the size with --size 0..N, or tabulate it: count --by size --size A..B"
        )


class BeyondCaps(InputError):
    """The rules need the general method of `in_bound`."""


class _NotNested(BeyondCaps):
    """Caps and minimums that are no product of separate or nested groups."""


def binomials_in_size(
    format: Format, symbol: Any, limits: Limits
) -> tuple[Any, RationalFunction | None]:
    """The number of decks of each size, in a format that does not fix it, and its function."""
    with errors.silenced():
        try:
            by_sizes = _by_groups(rules.cases(format))
        except _NotNested:
            try:
                by_sizes = {NATURALS: _by_counting(format, limits)}
            except UnboundedError:
                raise BeyondCaps from None
    parts = [_within(binomials(terms, symbol), sizes, symbol) for sizes, terms in by_sizes.items()]
    return sympy.Add(*parts, evaluate=False), _as_one_fraction(by_sizes)


def _by_counting(format: Format, limits: Limits) -> RationalTerms:
    """A format with finitely many decks has a term for each size."""
    return _collected(
        ((int(size), 0), case.weight * count)
        for case in rules.cases(format, ["size"])
        for (size,), count in engine.breakdown(case.problem, limits).items()
    )


def _by_groups(cases: list[rules.Case]) -> dict[IntSet, RationalTerms]:
    """The terms where groups are separate or nested, for each set of sizes that a case allows."""
    by_sizes: dict[IntSet, RationalTerms] = {}
    for case in cases:
        caps = _NestedCaps(case.problem)
        sizes = caps.groups.pop(caps.played, NATURALS)
        if not sizes:
            continue
        terms = caps.product(caps.played, intervals.cap(sizes))
        weighted = ((key, case.weight * c) for key, c in terms.items())
        by_sizes[sizes] = _collected([*by_sizes.get(sizes, {}).items(), *weighted])
    return by_sizes


def _as_one_fraction(by_sizes: dict[IntSet, RationalTerms]) -> RationalFunction | None:
    """The terms at their sizes, over one power of 1 − x. None if that would take long."""
    parts = (_restricted(terms, sizes, dense=True) for sizes, terms in by_sizes.items())
    try:
        terms = _collected(_few(chain.from_iterable(parts)))
    except _TooLong:
        return None
    by_order: dict[int, dict[int, int]] = {}
    for (k, d), c in terms.items():
        by_order.setdefault(d, {})[k] = c
    order, steps = max(by_order, default=0), 0
    numerator: Counter[int] = Counter()
    for d in range(min(by_order, default=0), order + 1):
        numerator.subtract({k + 1: c for k, c in numerator.items()})
        numerator.update(by_order.get(d, {}))
        if (steps := steps + len(numerator)) > _MOST_STEPS:
            return None
    length = max(numerator, default=0) + 1
    cancellable = min(order, len(numerator))
    if length <= MAX_LENGTH and length * cancellable <= 10 * _MOST_STEPS:
        return reduced([numerator[k] for k in range(length)], {1: order})
    if len(numerator) * cancellable > _MOST_STEPS:
        return None
    return RationalFunction(
        {k: c for k, c in sorted(numerator.items()) if c}, {1: order} if order else {}
    )


def _few(terms: Iterable[_RationalTerm]) -> Iterator[_RationalTerm]:
    for number, term in enumerate(terms):
        if number > _MOST_STEPS // 10:
            raise _TooLong
        yield term


def _binomial(rest: Any, d: int) -> Any:
    return sympy.binomial(rest + d - 1 if d else 0, rest, evaluate=False)


def binomials(terms: RationalTerms, symbol: Any) -> Any:
    """The terms' coefficient of x^symbol."""
    parts = (c * _binomial(symbol - k, d) for (k, d), c in sorted(terms.items()))
    return sympy.Add(*parts, evaluate=False)


def _within(expression: Any, sizes: IntSet, symbol: Any) -> Any:
    if sizes == NATURALS:
        return expression
    ranges = (
        (symbol >= low) & (True if high is None else symbol <= high)
        for low, high in copy_ranges(sizes)
    )
    return sympy.Piecewise((expression, sympy.Or(*ranges)), (0, True))


class _NestedCaps:
    """The copies that a problem allows to each card of a class, and to groups of classes."""

    def __init__(self, problem: p.Problem) -> None:
        self.problem = problem
        self.cards = [intervals.copies_between(c.min, c.max) for c in problem.classes]
        self.played = frozenset(
            i for i, allowed in enumerate(self.cards) if allowed != intervals.ZERO
        )
        self.groups: dict[ClassGroup, IntSet] = {}
        for rule in problem.rules:
            for condition in conjuncts(rule.condition):
                self._read(condition)
        # The empty group stands for rules on cards that cannot be played.
        if not intervals.contains(self.groups.get(frozenset(), NATURALS), 0):
            self.groups[self.played] = NOTHING
        self._check_nesting()

    def _read(self, condition: p.Condition) -> None:
        match condition:
            case p.Compare(p.Breaks(tests), "=", 0):
                for place, zones, allowed in tests:
                    self._group([(place, zones)])
                    self.cards[place] = intersection(self.cards[place], allowed)
            case p.Compare(p.GroupBreaks(groups), "=", 0):
                for selection, allowed in groups:
                    self._limit(self._group(selection), allowed)
            case _ if condition == p.FALSE:
                self._limit(self.played, NOTHING)
            case _:
                self._read_count(condition)

    def _read_count(self, condition: p.Condition) -> None:
        tallies: set[p.Copies] = set()
        allowed = _passing(condition, tallies)
        if allowed is None or len(tallies) != 1:
            raise BeyondCaps
        selection: dict[int, int] = {}
        for place, zone, _ in tallies.pop().weights:
            selection[place] = selection.get(place, 0) | 1 << zone
        self._limit(self._group(selection.items()), allowed)

    def _group(self, selection: Iterable[tuple[int, int]]) -> ClassGroup:
        chosen = {place: zones for place, zones in selection if place in self.played}
        if any(zones != (1 << len(self.problem.zones)) - 1 for zones in chosen.values()):
            raise _NotNested
        return frozenset(chosen)

    def _limit(self, group: ClassGroup, allowed: IntSet) -> None:
        self.groups[group] = intersection(self.groups.get(group, NATURALS), allowed)

    def _check_nesting(self) -> None:
        smallest: dict[int, ClassGroup] = {}
        for group in sorted(self.groups, key=len, reverse=True):
            for outer in {smallest[place] for place in group if place in smallest}:
                if not group <= outer:
                    raise _NotNested
            smallest |= dict.fromkeys(group, group)

    def product(self, members: ClassGroup, top: int | None) -> RationalTerms:
        """The generating function of some classes, right up to x^top, under the groups within."""
        result, left = {(0, 0): 1}, set(members)
        inner = (group for group in self.groups if group and group < members)
        for group in sorted(inner, key=len, reverse=True):
            if group <= left:
                left -= group
                allowed = intersection(self.groups[group], intervals.copies_between(0, top))
                whole = self.product(group, intervals.cap(allowed)) if allowed else {}
                result = _times(result, _collected(_restricted(whole, allowed, dense=True)), top)
        alike: Counter[IntSet] = Counter()
        for place in sorted(left):
            alike[self.cards[place]] += self.problem.classes[place].kinds
        for allowed, kinds in alike.items():
            card = _collected(_restricted({(0, len(self.problem.zones)): 1}, allowed, dense=False))
            result = _times(result, _power(card, kinds, top), top)
        return result


def _passing(condition: p.Condition, tallies: set[p.Copies]) -> IntSet | None:
    """The values that pass a condition on plain counts of copies, or None if it is not one.

    The counts are added to `tallies`, so that the caller can see whether there is only one.
    """
    match condition:
        case p.Compare(p.Copies(weights) as tally, sign, bound) if all(
            w == 1 for _, _, w in weights
        ):
            tallies.add(tally)
            return intervals.copies_where(sign, bound)
        case p.Not(inner):
            allowed = _passing(inner, tallies)
            return None if allowed is None else intervals.other_copies(allowed)
        case p.AllOf(conditions) | p.AnyOf(conditions):
            parts = [_passing(each, tallies) for each in conditions]
            known = [part for part in parts if part is not None]
            if len(known) < len(parts):
                return None
            if isinstance(condition, p.AllOf):
                return intersection(NATURALS, *known)
            return intervals.union(interval for part in known for interval in part)
    return None


def _collected(pairs: Iterable[_RationalTerm], top: int | None = None) -> RationalTerms:
    terms: RationalTerms = {}
    for key, c in pairs:
        if top is None or key[0] <= top:
            terms[key] = terms.get(key, 0) + c
            if len(terms) > 2 * MAX_TERMS or c.bit_length() > _MAX_BITS:
                raise _TooLong
    terms = {key: c for key, c in terms.items() if c}
    if len(terms) > MAX_TERMS:
        raise _TooLong
    return terms


def _times(first: RationalTerms, second: RationalTerms, top: int | None) -> RationalTerms:
    pairs = (((k + j, d + e), a * b) for (k, d), a in first.items() for (j, e), b in second.items())
    return _collected(pairs, top)


def _power(base: RationalTerms, exponent: int, top: int | None) -> RationalTerms:
    if [abs(c) for c in base.values()] == [1, 1]:
        return _collected(_binomial_theorem(base, exponent, top))
    return by_squaring(_collected(base.items(), top), exponent, partial(_times, top=top))


def _binomial_theorem(
    base: RationalTerms, exponent: int, top: int | None
) -> Iterator[_RationalTerm]:
    """The power of a plain cap, term by term: squaring would take quadratic time."""
    ((k, d), a), ((j, e), b) = sorted(base.items())
    ways = 1
    for over in range(exponent + 1):
        rest = exponent - over
        if top is not None and k * rest + j * over > top:
            return
        yield (k * rest + j * over, d * rest + e * over), ways * a**rest * b**over
        ways = ways * rest // (over + 1)


def _restricted(terms: RationalTerms, allowed: IntSet, dense: bool) -> Iterator[_RationalTerm]:
    """The part of a generating function whose powers of x are in the set."""
    for low, high in copy_ranges(allowed):
        yield from terms.items() if high is None else _head(terms, high + 1, dense)
        yield from ((key, -c) for key, c in _head(terms, low, dense))


def _head(terms: RationalTerms, end: int, dense: bool) -> Iterator[_RationalTerm]:
    """The part below x^end: term by term if `dense` and short, else the whole less its tail."""
    choose = cache(comb)
    for (k, d), c in terms.items():
        length = end - k
        if length <= 0:
            continue
        if not d:
            yield (k, 0), c
        elif dense and end <= max(d, 16):
            yield from (((k + j, 0), c * choose(j + d - 1, j)) for j in range(length))
        else:
            # 1/(1 − x)^d from x^m on is x^m times the sum, over i < d, of
            # C(m + i − 1, i) / (1 − x)^(d − i): split where the m-th copy falls.
            yield (k, d), c
            yield from (((end, d - i), -c * choose(length + i - 1, i)) for i in range(d))
