"""Counts by inclusion–exclusion, as a person would, keeping every term.

The method applies to cards with only caps and minimums, under one size. Take the minimums off the
size, count the ways to place the other copies with no caps (stars and bars), subtract the ways in
which one card passes its cap, add back those in which two do, and so on. The terms in which j
cards pass their caps are called level j.

`independent_parts` splits a format into parts of that form, whose counts multiply, or raises
`NotDerivable`. `expand` gives one part's terms. `derivation` writes them out, and
`checking/claim` looks for slips in them.

>>> expanded = expand(DeckPart((CappedCards("Spell", 3, 0, 2),), sizes=(4, 4)))
>>> expanded.totals, expanded.count
([15, -9], 6)
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from genfunc.errors import InputError, LimitError
from genfunc.kernels import integers
from genfunc.problem import intervals
from genfunc.problem import types as p
from genfunc.problem.evaluation import COMPARISONS
from genfunc.problem.intervals import NATURALS, NOTHING, ZERO, IntSet, intersection
from genfunc.rules.ir import MIRRORED
from genfunc.symbolic.domains import CardDomain, card_domains
from genfunc.symbolic.function import PickedProblem
from genfunc.symbolic.statistics import ClassZone, linear_form

MOST_TERMS = 5000
MOST_DIGITS = 500_000
"""The most terms in a derivation, and about the most digits in all of their values."""


class NotDerivable(InputError):
    """The rules are more than caps and minimums under one size."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            "Inclusion–exclusion is written out only for caps and minimums under one size, and for "
            f"products of such parts. Here {reason}. Plain `explain` covers every format."
        )


class CappedCards(NamedTuple):
    """`kinds` cards, each with `least` to `most` copies."""

    label: str
    kinds: int
    least: int
    most: int | None


class DeckPart(NamedTuple):
    """Cards whose copies add up to within `sizes`, or to any number if that is None."""

    piles: tuple[CappedCards, ...]
    sizes: tuple[int, int] | None


class _SizeRule(NamedTuple):
    """The numbers of copies that some classes may have in all, and a rule that says so."""

    allowed: IntSet
    rule: str

    @property
    def is_fixed(self) -> bool:
        return self.allowed[0][0] == self.allowed[-1][1]


_SizeRules = dict[frozenset[int], _SizeRule]
"""The rule on each set of classes."""

_IMPOSSIBLE = [DeckPart((), (1, 1))]


def independent_parts(picked: list[PickedProblem]) -> tuple[list[DeckPart], int]:
    """The parts, which must be alike for every pick, and the number of picks."""
    found = [_parts_of(each.problem) for each in picked]
    if len({tuple(map(_shape, parts)) for parts in found}) > 1:
        raise NotDerivable("the picks leave different cards or rules: fix one with --set")
    return found[0] if found else [], sum(each.weight for each in picked)


def _shape(part: DeckPart) -> object:
    """All that a part's terms depend on."""
    kinds: Counter[tuple[int, int | None]] = Counter()
    for pile in part.piles:
        kinds[pile.least, pile.most] += pile.kinds
    return frozenset(kinds.items()), part.sizes


def _parts_of(problem: p.Problem) -> list[DeckPart]:
    domains, _, remaining = card_domains(problem)
    copies = [_copies(domain, card) for domain, card in zip(domains, problem.classes, strict=True)]
    playable = {
        (group, zone)
        for group, domain in enumerate(domains)
        for zone, most in enumerate(domain.most)
        if most != 0
    }
    sizes: _SizeRules = {}
    for rule, condition in remaining:
        members, size = _size_rule(condition, problem.rules[rule].text, playable)
        known = sizes.get(members, size)
        sizes[members] = known._replace(allowed=intersection(known.allowed, size.allowed))
    for members in [each for each in sizes if len(each) == 1]:
        # A rule on a single card, within a larger size, is that card's cap or minimum.
        (group,) = members
        if problem.classes[group].kinds == 1 and sum(group in each for each in sizes) > 1:
            copies[group] = intersection(copies[group], sizes.pop(members).allowed)
    if not all(copies) or not all(size.allowed for size in sizes.values()):
        return _IMPOSSIBLE
    piles = {}
    for group, (card, allowed) in enumerate(zip(problem.classes, copies, strict=True)):
        if len(allowed) > 1:
            raise NotDerivable(f"the copies allowed of {card.label} have a gap in them")
        if allowed != ZERO or any(group in members for members in sizes):
            piles[group] = CappedCards(card.label, card.kinds, *_ends(allowed))
    disjoint = _disjoint(sizes)
    if disjoint is None:
        return _IMPOSSIBLE
    parts = [_part([piles.pop(g) for g in sorted(members)], s) for members, s in disjoint.items()]
    if piles or not parts:
        parts.append(_part(list(piles.values()), None))
    return parts


def _ends(allowed: IntSet) -> tuple[int, int | None]:
    return int(allowed[0][0]), intervals.cap(allowed)


def _copies(domain: CardDomain, card: p.CardClass) -> IntSet:
    """The copies that a card may have in the one zone that it can be in."""
    zones = [zone for zone, most in enumerate(domain.most) if most != 0]
    if len(zones) > 1:
        raise NotDerivable(f"the copies of {card.label} are spread over several zones")
    here = sum(1 << zone for zone in zones)
    if not all(intervals.contains(allowed, 0) for z, allowed in domain.tests if not z & here):
        return NOTHING
    own = (allowed for tested, allowed in domain.tests if tested & here)
    return intersection(NATURALS if zones else ZERO, *own)


def _size_rule(
    condition: p.Condition, rule: str, playable: set[ClassZone]
) -> tuple[frozenset[int], _SizeRule]:
    """A condition as some classes, and the numbers of copies that they may have in all."""
    if condition == p.FALSE:
        return frozenset(), _SizeRule(NOTHING, rule)
    if isinstance(condition, p.Compare):
        constant, weights, others = linear_form(condition.quantity)
        members = frozenset(group for group, zone in weights if (group, zone) in playable)
        values = {weight for key, weight in weights.items() if key in playable}
        if not others and not values:
            is_met = COMPARISONS[condition.operator](constant, condition.bound)
            return members, _SizeRule(NATURALS if is_met else NOTHING, rule)
        if not others and len(values) == 1:
            (weight,) = values
            sign = condition.operator if weight > 0 else MIRRORED[condition.operator]
            bound = Fraction(condition.bound - constant) / weight
            return members, _SizeRule(intervals.copies_where(sign, bound), rule)
    raise NotDerivable(f"the rule `{rule}` is neither a cap, a minimum nor a size")


def _disjoint(sizes: _SizeRules) -> _SizeRules | None:
    """The same rules over sets that do not overlap; None if they contradict each other.

    A fixed size within a larger set is subtracted from it: `hero = 3` and `size = 21` leave 18
    copies for the other cards.
    """
    disjoint: _SizeRules = {}
    for members, size in sorted(sizes.items(), key=lambda s: (not s[1].is_fixed, len(s[0]))):
        if len(size.allowed) > 1:
            raise NotDerivable(f"the sizes that `{size.rule}` allows have a gap in them")
        ((low, high),) = size.allowed
        overlapping = {other: rule for other, rule in disjoint.items() if other & members}
        highs = [rule.allowed[0][1] for rule in overlapping.values()]
        is_capped = members <= frozenset().union(*overlapping) and math.inf not in highs
        if low == 0 and (high == math.inf or (is_capped and sum(highs) <= high)):
            continue  # The rules so far already imply this one.
        for other, inner in overlapping.items():
            if not (other <= members and inner.is_fixed):
                rules = f"`{inner.rule}` and `{size.rule}`"
                raise NotDerivable(f"the rules {rules} both count some of the same cards")
            taken = inner.allowed[0][0]
            members, low = members - other, low - taken
            high = high if high == math.inf else high - taken
        if high < 0 or (not members and low > 0):
            return None
        if members:
            disjoint[members] = size._replace(allowed=intervals.clipped(NATURALS, low, high))
    return disjoint


def _part(piles: list[CappedCards], size: _SizeRule | None) -> DeckPart:
    low, high = _ends(size.allowed if size else NATURALS)
    if high is None:
        if endless := [pile.label for pile in piles if pile.most is None]:
            raise NotDerivable(f"neither a cap nor a size limits the copies of {endless[0]}")
        high = max(sum(pile.kinds * (pile.most or 0) for pile in piles), low)
    return DeckPart(tuple(piles), (low, high) if size else None)


class LikeTerms(NamedTuple):
    """`times` equal terms: the sets of cards that need `taken` copies to pass their caps."""

    times: int
    taken: int
    ways: int
    """The value of each: the ways to place the copies that are left, with no caps."""


@dataclass(frozen=True)
class ExpandedPart:
    """A part with its terms."""

    part: DeckPart
    kinds: int
    forced: int
    """The copies that the minimums take."""
    levels: tuple[tuple[LikeTerms, ...], ...]
    """The terms for no card past its cap, for one card, and so on."""
    is_subset: bool = False
    """Each card has one copy to spare, so that one binomial counts the ways."""

    @property
    def totals(self) -> list[int]:
        """Each level's sum, with its sign."""
        return [
            (-1) ** level * sum(term.times * term.ways for term in terms)
            for level, terms in enumerate(self.levels)
        ]

    @property
    def count(self) -> int:
        return sum(self.totals)


def expand(part: DeckPart, shortcuts: bool = True) -> ExpandedPart:
    """The terms of a part. With `shortcuts`, a choice among single copies is one binomial."""
    kinds = sum(pile.kinds for pile in part.piles)
    forced = sum(pile.kinds * pile.least for pile in part.piles)
    spare: Counter[int] = Counter()  # How many cards can take each number past their minimums.
    for pile in part.piles:
        if pile.most is not None:
            spare[pile.most - pile.least] += pile.kinds
    if part.sizes is None:
        _check_length(digits=sum(min(n, 10**30) * math.log10(c + 1) for c, n in spare.items()))
        ways = math.prod((copies + 1) ** n for copies, n in spare.items())
        return ExpandedPart(part, kinds, forced, ((LikeTerms(1, 0, ways),),))
    low, high = (size - forced for size in part.sizes)
    if shortcuts and low == high >= 0 and spare == {1: kinds}:
        _check_length(digits=_digits(kinds, high))
        term = LikeTerms(1, 0, binomial(kinds, high))
        return ExpandedPart(part, kinds, forced, ((term,),), is_subset=True)
    passing = _sets_past_caps(spare, high)
    _check_length(digits=len(passing) * _digits(high + kinds, kinds))
    levels: list[list[LikeTerms]] = [[] for _ in range(1 + max(cards for cards, _ in passing))]
    for (cards, taken), times in sorted(passing.items()):
        levels[cards].append(LikeTerms(times, taken, _placements(low - taken, high - taken, kinds)))
    return ExpandedPart(part, kinds, forced, tuple(map(tuple, levels)))


def _sets_past_caps(spare: Counter[int], room: int) -> dict[tuple[int, int], int]:
    """How many sets of cards can all pass their caps within `room`, by (cards, copies taken)."""
    found = {(0, 0): 1}
    for copies, kinds in spare.items():
        step, grown = copies + 1, Counter[tuple[int, int]]()
        most = min(kinds, max(room, 0) // step)
        _check_length(terms=most + 1)
        _check_length(digits=most * _digits(kinds, min(most, kinds // 2)) / 4)
        choices = [binomial(kinds, chosen) for chosen in range(most + 1)]
        for (cards, taken), times in found.items():
            for chosen, ways in enumerate(choices[: max(room - taken, 0) // step + 1]):
                grown[cards + chosen, taken + chosen * step] += times * ways
            _check_length(terms=len(grown))
        found = grown
    return found


def _placements(low: int, high: int, kinds: int) -> int:
    """The ways to place `low` to `high` copies on so many cards, with no caps."""
    if low == high and kinds:
        return binomial(high + kinds - 1, kinds - 1)
    return binomial(high + kinds, kinds) - binomial(low - 1 + kinds, kinds)


def binomial(n: int, k: int) -> int:
    """C(n, k), which is 0 if there are too few to choose from."""
    return int(integers.comb(n, min(k, n - k))) if 0 <= k <= n else 0


def _digits(n: int, k: int) -> float:
    """An upper bound on the digits of C(n, k), which is below (e n / k)^k."""
    k = min(k, n - k, 10**30)
    return k * (math.log10(n) - math.log10(k) + 0.44) if k > 0 else 1


def _check_length(terms: int = 0, digits: float = 0) -> None:
    if terms > MOST_TERMS or digits > MOST_DIGITS:
        raise LimitError(
            f"The derivation would pass the limit of {MOST_TERMS:,} terms or {MOST_DIGITS:,} "
            "digits. `count` gives the number, and plain `explain` the generating function."
        )
