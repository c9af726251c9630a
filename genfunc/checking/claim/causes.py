"""Searches for the classic slips that would give a wrong claim.

A trial makes one slip, such as ignoring the caps, counts again, and reports a cause if that gives
the claim. Trials run likeliest first, and each is paid for out of a budget before it is counted.
The budget is in estimated work and never in time, so the result is the same on every machine. A
trial that the budget cannot afford is listed as not tried.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement

from genfunc import engine, progress, rules
from genfunc.checking.claim import terms, variants
from genfunc.checking.claim.claim import Cause, Claim, ClaimCheck
from genfunc.checking.claim.overcount import overcount
from genfunc.display.escaping import plain
from genfunc.errors import InputError, LimitError, UnboundedError, silenced
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem import types as p
from genfunc.problem.traversal import subconditions
from genfunc.symbolic.function import problems_of
from genfunc.symbolic.inclusion_exclusion import binomial, expand, independent_parts
from genfunc.symbolic.statistics import constraints

KINDS = (
    "caps-ignored",
    "stopped-early",
    "term-missed",
    "off-by-one",
    "minimums-ignored",
    "rule-ignored",
    "copies-told-apart",
    "copies-not-told-apart",
    "order-counted",
    "order-ignored",
    "minimums-chosen-first",
)
_TERM_SLIPS = ("stopped-early", "term-missed")
_SHARE = 60
"""The search may take this fraction of the limit on work: about five seconds by default."""
_SMALL_SHARE = 600
"""What is left to a search that has found a cause, or cannot hope to finish."""
_COSTLY = 50_000
"""Where each count takes more work than this, the first cause found cuts the search short."""
_MOST_PAIRED = 8
_POSING, _PLANNING = 30, 250
"""The work of posing a changed problem, and of planning its count, for each unit of its bulk."""
_PLANNING_PER_BULK, _PLANNING_PER_STEP = 40, 250
"""A closer estimate of planning, which is known only once the plan's steps are."""
_FAILED_PLANNING = 250_000
"""What a problem is charged if the planner gives up on it, and so reports no steps."""
_MOST_LEVELS = 300
_MOST_OF_A_KIND = 5


def check_claim(
    format: Format, claim: Claim, count: int, limits: Limits, physical: bool, ordered: bool
) -> ClaimCheck:
    """Compare a claim with the count under these options, and if it is wrong, try the slips."""
    if claim.fits(count):
        return ClaimCheck(True, count, claim.value)
    with silenced(), progress.watching(None):
        search = _CauseSearch(format, claim, count, limits, physical, ordered)
        trials = list(search.trials())
    found: list[Cause] = []
    for done, (kinds, trial) in enumerate(trials):
        with silenced(), progress.part(done, len(trials)):
            found += search.attempt(kinds, trial)
    causes = [Cause(kind, plain(text)) for kind, text in dict.fromkeys(found)]
    kept = (cause for k in KINDS for cause in [c for c in causes if c.kind == k][:_MOST_OF_A_KIND])
    return ClaimCheck(False, count, claim.value, tuple(kept), search.not_tried())


class _NotTried(Exception):
    """A slip cannot be tried on this format. The text says why."""


Trial = tuple[tuple[str, ...], Callable[[], Iterable[Cause]]]
"""The kinds of slip that a trial looks for, and the function that runs it."""


class _CauseSearch:
    """The trials for one claim, and the budget that they share."""

    def __init__(
        self,
        format: Format,
        claim: Claim,
        count: int,
        limits: Limits,
        physical: bool,
        ordered: bool,
    ) -> None:
        self.format, self.claim, self.count, self.limits = format, claim, count, limits
        self.physical, self.ordered = physical, ordered
        self.weighting = p.Weighting.of(physical, ordered)
        weights: Counter[p.Problem] = Counter()
        for case in rules.cases(format, (), self.weighting):
            weights[case.problem] += case.weight
        self.base = [(variants.with_own_caps(each), weight) for each, weight in weights.items()]
        self.budget = limits.work // _SHARE
        """The work that trials may still be granted, by what is known before they are planned."""
        self.reserve = 10**6 + self.budget * 7 // 4
        """A second bound, on the work as known afterwards: a short rule can have a long plan."""
        self.cheapest = 0
        """The least work that a count of a changed format has taken."""
        self.has_derivation = False
        self.found: set[str] = set()
        self.known: dict[p.Problem, int] = {}
        self.posed: set[tuple[str, tuple[p.Problem, ...]]] = set()
        self.untried: Counter[tuple[str, str]] = Counter()

    def trials(self) -> Iterator[Trial]:
        """The slips to try, the likeliest first."""
        problems = [problem for problem, _ in self.base]
        if self.weighting is p.Weighting.DECKS:
            yield _TERM_SLIPS, self.in_derivation
        if self.weighting is p.Weighting.PHYSICAL:
            yield ("minimums-chosen-first",), self.minimums_first
        if not self.ordered:
            yield ("order-counted",), self.times_orders
        is_high = self.claim.value > self.count
        if is_high:
            for number in range(len(self.format.rules)):
                yield ("rule-ignored",), partial(self.without, number)
        for physical, ordered in ((True, False), (False, True), (True, True), (False, False)):
            slips = [_COPIES[physical]] if physical != self.physical else []
            slips += [_ORDER[ordered]] if ordered != self.ordered else []
            if slips:
                trial = partial(self.weighted, p.Weighting.of(physical, ordered), slips)
                yield tuple(slip.kind for slip in slips), trial
        yield from self.varied(variants.on_all_cards(problems))
        for least in (1, 2):
            yield _TERM_SLIPS, partial(self.in_levels, least)
        narrow = list(self.varied(variants.on_some_cards(problems)))
        labels = list(dict.fromkeys(c.label for q in problems for c in q.classes if c.max))
        if is_high or len(labels) <= _MOST_PAIRED:
            missed = combinations_with_replacement(labels, 1 if is_high else 2)
            narrow += [(("term-missed",), partial(self.term_missed, each)) for each in missed]
        yield (), partial(self.ration, len(narrow))
        yield from narrow

    def ration(self, trials: int) -> Iterable[Cause]:
        """Spend little on the slips in single cards if most of them would go untried anyway."""
        if trials * self.cheapest > 2 * self.budget:
            self.budget = min(self.budget, self.limits.work // _SMALL_SHARE)
        return ()

    def attempt(self, kinds: tuple[str, ...], trial: Callable[[], Iterable[Cause]]) -> list[Cause]:
        """Run a trial, or note why it could not be run."""
        try:
            causes = list(trial())
        except UnboundedError:
            # With that slip there are infinitely many decks, which no claim is.
            return []
        except LimitError:
            reason = "it would take too much work (--max-work allows more)"
        except _NotTried as error:
            reason = str(error)
        else:
            if causes and self.cheapest > _COSTLY:
                self.budget = min(self.budget, self.limits.work // _SMALL_SHARE)
            self.found.update(cause.kind for cause in causes)
            return causes
        if self.has_derivation:
            kinds = tuple(kind for kind in kinds if kind not in _TERM_SLIPS)
        self.untried.update((kind, reason) for kind in kinds)
        return []

    def not_tried(self) -> tuple[Cause, ...]:
        left = sorted(self.untried.items(), key=lambda each: KINDS.index(each[0][0]))
        return tuple(
            Cause(k, f"{n:,} forms of it, as {why}" if n > 1 else why) for (k, why), n in left
        )

    def spend(self, work: int, is_planning: bool = False) -> None:
        """Take work out of the budget. Planning is taken from the reserve later, by `afford`."""
        if work > self.budget or self.reserve < 0:
            raise LimitError("The search has used up its share of the work.")
        self.budget -= work
        self.reserve -= 0 if is_planning else work

    def afford(self, problems: Iterable[p.Problem]) -> None:
        """Take the work of counting the problems out of the budget; no trial gets over half."""
        work = 0
        for problem in problems:
            bulk = _bulk(problem)
            self.spend(_PLANNING * bulk, is_planning=True)
            try:
                plan = engine.describe(problem, self.limits)
            except LimitError:
                self.reserve -= _FAILED_PLANNING
                raise
            # Each problem is planned twice: here, and again when it is counted.
            self.reserve -= 2 * (_PLANNING_PER_BULK * bulk + _PLANNING_PER_STEP * len(plan.steps))
            work += plan.work
            if 2 * work > self.budget:
                raise LimitError("The slip would take too much of the work.")
        self.spend(work)

    def total(self, weighted: Sequence[tuple[p.Problem, int]]) -> int:
        """The sum of the problems' counts times their weights, paid for out of the budget."""
        new = [q for q in dict.fromkeys(problem for problem, _ in weighted) if q not in self.known]
        before = self.budget
        self.afford(new)
        if len(new) == len(self.base):
            self.cheapest = min(self.cheapest or before, before - self.budget)
        for problem in new:
            self.known[problem] = engine.count(problem, self.limits)
        return sum(weight * self.known[problem] for problem, weight in weighted)

    def varied(self, slips: Iterable[variants.Variant]) -> Iterator[Trial]:
        """The trials of those variants that can move the count towards the claim."""
        for slip in slips:
            if slip.direction * (self.claim.value - self.count) >= 0:
                yield (slip.kind,), partial(self.variant, slip)

    def variant(self, slip: variants.Variant) -> Iterator[Cause]:
        self.spend(sum(_POSING * _bulk(problem) for problem, _ in self.base))
        changed = [(slip.change(problem), weight) for problem, weight in self.base]
        posed = slip.kind, tuple(problem for problem, _ in changed)
        if changed != self.base and posed not in self.posed:
            self.posed.add(posed)
            if self.claim.fits(self.total(changed)):
                yield Cause(slip.kind, slip.text)

    def recompiled(self, weighting: p.Weighting, without: Sequence[int] = ()) -> int:
        """The format's count under another weighting, or without some of its rules."""
        self.spend(len(self.format.cards) * (5 + len(self.base)))
        cases = rules.cases(self.format, (), weighting, without=without)
        return self.total([(case.problem, case.weight) for case in cases])

    def without(self, number: int) -> Iterator[Cause]:
        if self.claim.fits(self.recompiled(self.weighting, [number])):
            yield Cause("rule-ignored", f"the rule `{self.format.rules[number]}` is left out")

    def weighted(self, weighting: p.Weighting, slips: list[Cause]) -> Iterator[Cause]:
        """The count under other options. `slips` says how they differ from those given."""
        kinds, text = [slip.kind for slip in slips], ", and ".join(slip.text for slip in slips)
        if self.weighting is p.Weighting.DECKS and self.claim.value < self.count:
            return
        if len(self.format.zones) > 1:
            if len(kinds) > 1:
                return
            raise _NotTried("it needs a format with one zone")
        try:
            total = self.recompiled(weighting)
        except UnboundedError:
            raise
        except InputError:
            if len(kinds) > 1:
                return
            raise _NotTried("a card has no cap, so it has no copies to tell apart") from None
        if self.claim.fits(total):
            yield from (Cause(kind, text) for kind in kinds)

    def minimums_first(self) -> Iterator[Cause]:
        counts = [(overcount(problem), weight) for problem, weight in self.base]
        known = [weight * count for count, weight in counts if count is not None]
        if len(known) == len(counts) and self.claim.fits(sum(known)):
            yield Cause(
                "minimums-chosen-first",
                "the cards that the minimums ask for are chosen first and the rest freely, "
                "which counts a deck once for each way to tell the two apart",
            )

    def times_orders(self) -> Iterator[Cause]:
        """The count times the orders of as many different cards as some rule asks for."""
        sizes = {
            int(condition.bound)
            for problem, _ in self.base
            for _, condition in constraints(problem)
            if isinstance(condition, p.Compare) and condition.operator == "="
            if isinstance(condition.quantity, p.Copies) and 1 < condition.bound < 10**4
        }
        for size in sorted(sizes):
            if self.claim.fits(self.count * math.factorial(size)):
                yield Cause("order-counted", f"each deck is counted {size:,}! times")

    def in_derivation(self) -> Iterator[Cause]:
        """The slips in the derivation that `explain` prints, if there is one."""
        try:
            parts, picks = independent_parts(problems_of(self.format))
            expanded = [expand(part, shortcuts=False) for part in parts]
        except (InputError, LimitError):
            return
        self.has_derivation = True
        yield from terms.slips_in_parts(expanded, picks, self.claim)

    def terms_are_covered(self) -> bool:
        """Whether the printed derivation has covered the slips in inclusion–exclusion.

        It may have taken a rule on one card for that card's cap, which a person need not have.
        """
        has_one_rule = all(len(list(constraints(problem))) <= 1 for problem, _ in self.base)
        return self.has_derivation and (has_one_rule or not self.found.isdisjoint(_TERM_SLIPS))

    def in_levels(self, least: int) -> Iterator[Cause]:
        """Inclusion–exclusion on the caps of `least` or more, with the other rules kept.

        A deck with b cards past their caps is in C(b, j) of the terms for j cards.
        """
        cards = [card for problem, _ in self.base for card in problem.classes]
        if self.terms_are_covered() or not any(least == 1 or card.max == 1 for card in cards):
            return
        posed = [(terms.by_broken_caps(problem, least), weight) for problem, weight in self.base]
        self.afford(problem for problem, _ in posed)
        decks: Counter[int] = Counter()
        for problem, weight in posed:
            for (broken,), count in engine.breakdown(problem, self.limits).items():
                decks[int(broken)] += weight * count
        if max(decks, default=0) > _MOST_LEVELS:
            raise _NotTried(f"it has more than {_MOST_LEVELS} levels")
        totals = [
            (-1) ** level * sum(binomial(broken, level) * n for broken, n in decks.items())
            for level in range(max(decks, default=0) + 1)
        ]
        yield from terms.slips_in_levels(totals, self.claim)

    def term_missed(self, labels: tuple[str, ...]) -> Iterator[Cause]:
        """The term for a card of each of these classes past its cap, left out."""
        if self.terms_are_covered():
            return
        for least in (1, 2):
            posed = [(terms.past_caps(each, labels, least), weight) for each, weight in self.base]
            missed = self.total([(problem, weight) for problem, weight in posed if problem])
            if missed and self.claim.fits(self.count - (-1) ** len(labels) * missed):
                among = "; ".join(dict.fromkeys(labels))
                level = terms.level_in_words(len(labels))
                yield Cause("term-missed", f"the term for {level}, among {among}, is left out")


# By whether the slip turns the option on.
_COPIES = {
    True: Cause("copies-told-apart", "the copies of a card count as different cards"),
    False: Cause("copies-not-told-apart", "the copies of a card count as alike"),
}
_ORDER = {
    True: Cause("order-counted", "each order of a deck's cards counts"),
    False: Cause("order-ignored", "the order of a deck's cards does not count"),
}


def _bulk(problem: p.Problem) -> int:
    """A measure of how long the problem is: its classes, and the conditions under its rules."""
    conditions = (each for rule in problem.rules for each in subconditions(rule.condition))
    joined = sum(len(each.conditions) for each in conditions if isinstance(each, p.AllOf | p.AnyOf))
    return 10 + len(problem.classes) + joined
