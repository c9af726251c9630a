"""The search for slips that give a claim, within a bound on the work."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement

from genfunc import engine, progress, rules
from genfunc.checking.claim import sieving, variants
from genfunc.checking.claim.claim import Cause, Claim, ClaimCheck
from genfunc.checking.claim.splitting import split_off
from genfunc.display.escaping import plain
from genfunc.errors import InputError, LimitError, UnboundedError, listening
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem import types as p
from genfunc.problem.intervals import copies_between
from genfunc.symbolic.explaining import plain_parts, problems_of
from genfunc.symbolic.marks import demands
from genfunc.symbolic.sieve import binomial, sieve

KINDS = (
    *("caps-ignored", "stopped-early", "term-missed", "off-by-one"),
    *("minimums-ignored", "rule-ignored", "copies-told-apart", "order-counted"),
)
_SIEVING = ("stopped-early", "term-missed")
_SHARE = 60
"""The search may take this fraction of the limit on work: about five seconds by default."""
_SMALL_SHARE = 600
"""What is left to a search that has found a cause, or cannot hope to finish."""
_COSTLY = 50_000
"""Where each count takes more work than this, the first cause found cuts the search short."""
_MOST_PAIRED = 8
_POSING, _PLANNING = 30, 250
"""The work of posing a changed problem, and of planning its count, for each unit of its bulk."""
_MOST_LEVELS = 300
_MOST_OF_A_KIND = 5

Weighted = Sequence[tuple[p.Problem, int]]


def check_claim(format: Format, claim: Claim, count: int, limits: Limits) -> ClaimCheck:
    """Compare a claim with the count, and if it is wrong, try the classic slips."""
    if claim.fits(count):
        return ClaimCheck(True, count, claim.value)
    with listening(lambda remark: None), progress.watching(None):
        search = _Search(format, claim, count, limits)
        trials = list(search.trials())
    found: list[Cause] = []
    for done, (kinds, trial) in enumerate(trials):
        with listening(lambda remark: None), progress.part(done, len(trials)):
            found += search.attempt(kinds, trial)
    causes = [Cause(kind, plain(text)) for kind, text in dict.fromkeys(found)]
    kept = (cause for k in KINDS for cause in [c for c in causes if c.kind == k][:_MOST_OF_A_KIND])
    return ClaimCheck(False, count, claim.value, tuple(kept), search.not_tried())


class _NotTried(Exception):
    """A slip cannot be tried on this format. The text says why."""


Trial = tuple[tuple[str, ...], Callable[[], Iterable[Cause]]]


class _Search:
    def __init__(self, format: Format, claim: Claim, count: int, limits: Limits) -> None:
        self.format, self.claim, self.count, self.limits = format, claim, count, limits
        self.picked = problems_of(format)
        self.base = [(variants.with_own_caps(each.problem), each.weight) for each in self.picked]
        self.budget = limits.work // _SHARE
        self.deadline = time.thread_time() + 1 + 1.5 * self.budget / 10**6
        """Planning can take far longer than any estimate of it, so the clock has the last word."""
        self.cheapest = 0
        """The least work that a count of a changed format has taken."""
        self.is_derived = False
        self.found: set[str] = set()
        self.known: dict[p.Problem, int] = {}
        self.posed: set[tuple[str, tuple[p.Problem, ...]]] = set()
        self.left: Counter[tuple[str, str]] = Counter()

    def trials(self) -> Iterator[Trial]:
        """The slips to try, the likeliest first."""
        problems = [problem for problem, _ in self.base]
        yield _SIEVING, self.in_derivation
        yield ("order-counted",), self.times_orders
        for number in range(len(self.format.rules) * (self.claim.value > self.count)):
            yield ("rule-ignored",), partial(self.without, number)
        for weighting in (p.Weighting.PHYSICAL, p.Weighting.ORDERED, p.Weighting.ORDERED_PHYSICAL):
            yield _WEIGHTINGS[weighting][0], partial(self.weighted, weighting)
        yield from self.varied(variants.broad(problems))
        for least in (1, 2):
            yield _SIEVING, partial(self.in_levels, least)
        narrow = list(self.varied(variants.narrow(problems)))
        labels = list(dict.fromkeys(c.label for q in problems for c in q.classes if c.max))
        is_high = self.claim.value > self.count
        if is_high or len(labels) <= _MOST_PAIRED:
            missed = combinations_with_replacement(labels, 1 if is_high else 2)
            narrow += [(("term-missed",), partial(self.unsubtracted, each)) for each in missed]
        yield (), partial(self.ration, len(narrow))
        yield from narrow

    def ration(self, trials: int) -> Iterable[Cause]:
        """Spend little on the slips in single cards if most of them would go untried anyway."""
        if trials * self.cheapest > 2 * self.budget:
            self.budget = min(self.budget, self.limits.work // _SMALL_SHARE)
        return ()

    def attempt(self, kinds: tuple[str, ...], trial: Callable[[], Iterable[Cause]]) -> list[Cause]:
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
        if self.is_derived:
            kinds = tuple(kind for kind in kinds if kind not in _SIEVING)
        self.left.update((kind, reason) for kind in kinds)
        return []

    def not_tried(self) -> tuple[Cause, ...]:
        left = sorted(self.left.items(), key=lambda each: KINDS.index(each[0][0]))
        return tuple(Cause(k, f"{n:,} forms of it, as " * (n > 1) + why) for (k, why), n in left)

    def spend(self, work: int) -> None:
        if work > self.budget or time.thread_time() > self.deadline:
            raise LimitError("The search has used up its share of the work.")
        self.budget -= work

    def afford(self, problems: Iterable[p.Problem]) -> None:
        """Take the work of counting the problems out of the budget; no trial gets over half."""
        work = 0
        for problem in problems:
            self.spend(_PLANNING * _bulk(problem))
            work += engine.describe(problem, self.limits).work
            if 2 * work > self.budget:
                raise LimitError("The slip would take too much of the work.")
        self.spend(work)

    def total(self, weighted: Weighted) -> int:
        new = [q for q in dict.fromkeys(problem for problem, _ in weighted) if q not in self.known]
        before = self.budget
        self.afford(new)
        if len(new) == len(self.base):
            self.cheapest = min(self.cheapest or before, before - self.budget)
        for problem in new:
            self.known[problem] = engine.count(problem, self.limits)
        return sum(weight * self.known[problem] for problem, weight in weighted)

    def varied(self, slips: Iterable[variants.Variant]) -> Iterator[Trial]:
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

    def recased(self, weighting: p.Weighting, without: Sequence[int] = ()) -> int:
        self.spend(len(self.format.cards) * (5 + len(self.base)))
        cases = rules.cases(self.format, (), weighting, without=without)
        return self.total([(case.problem, case.weight) for case in cases])

    def without(self, number: int) -> Iterator[Cause]:
        if self.claim.fits(self.recased(p.Weighting.DECKS, [number])):
            yield Cause("rule-ignored", f"the rule `{self.format.rules[number]}` is left out")

    def weighted(self, weighting: p.Weighting) -> Iterator[Cause]:
        kinds, text = _WEIGHTINGS[weighting]
        if self.claim.value < self.count:
            return
        if len(self.format.zones) > 1:
            if len(kinds) > 1:
                return
            raise _NotTried("it needs a format with one zone")
        try:
            total = self.recased(weighting)
        except UnboundedError:
            raise
        except InputError:
            if len(kinds) > 1:
                return
            raise _NotTried("a card has no cap, so it has no copies to tell apart") from None
        if self.claim.fits(total):
            yield from (Cause(kind, text) for kind in kinds)

    def times_orders(self) -> Iterator[Cause]:
        """The count times the orders of as many different cards as some rule asks for."""
        sizes = {
            int(condition.bound)
            for problem, _ in self.base
            for _, condition in demands(problem)
            if isinstance(condition, p.Compare) and condition.operator == "="
            if isinstance(condition.quantity, p.Copies) and 1 < condition.bound < 10**4
        }
        for size in sorted(sizes):
            if self.claim.fits(self.count * math.factorial(size)):
                yield Cause("order-counted", f"each deck is counted {size:,}! times")

    def in_derivation(self) -> Iterator[Cause]:
        """The slips in the derivation that `explain` prints, if there is one."""
        try:
            parts, picks = plain_parts(self.picked)
            sieves = [sieve(part, shortcuts=False) for part in parts]
        except (InputError, LimitError):
            return
        self.is_derived = True
        yield from sieving.in_parts(sieves, picks, self.claim)

    def is_sieved(self) -> bool:
        """Whether the derivation leaves no other to try: there, a rule may have become a cap."""
        has_one_rule = all(len(list(demands(problem))) <= 1 for problem, _ in self.base)
        return self.is_derived and (has_one_rule or not self.found.isdisjoint(_SIEVING))

    def in_levels(self, least: int) -> Iterator[Cause]:
        """Inclusion–exclusion on the caps of `least` or more, with the other rules kept.

        A deck with b cards past their caps is in C(b, j) of the terms for j cards.
        """
        if self.is_sieved() or not any(
            c.max == 1 or least == 1 for q, _ in self.base for c in q.classes
        ):
            return
        posed = [(_by_broken_caps(problem, least), weight) for problem, weight in self.base]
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
        yield from sieving.in_levels(totals, self.claim)

    def unsubtracted(self, labels: tuple[str, ...]) -> Iterator[Cause]:
        """The term for a card of each of these classes past its cap, left out."""
        for least in () if self.is_sieved() else (1, 2):
            terms = [(_past_caps(problem, labels, least), weight) for problem, weight in self.base]
            missed = self.total([(problem, weight) for problem, weight in terms if problem])
            if missed and self.claim.fits(self.count - (-1) ** len(labels) * missed):
                among = "; ".join(dict.fromkeys(labels))
                text = f"the term for {sieving.passing(len(labels))}, among {among}, is left out"
                yield Cause("term-missed", text)


_WEIGHTINGS = {
    p.Weighting.PHYSICAL: (("copies-told-apart",), "the copies of a card count as different cards"),
    p.Weighting.ORDERED: (("order-counted",), "each order of a deck's cards counts"),
    p.Weighting.ORDERED_PHYSICAL: (
        ("copies-told-apart", "order-counted"),
        "the copies of a card count as different cards, and each order of them counts",
    ),
}


def _bulk(problem: p.Problem) -> int:
    """A measure of how long the problem is: its classes, and the conditions under its rules."""
    bulk = 10 + len(problem.classes)
    pending = [rule.condition for rule in problem.rules]
    while pending:
        match pending.pop():
            case p.AllOf(parts) | p.AnyOf(parts):
                bulk += len(parts)
                pending += parts
            case p.Not(inner):
                pending.append(inner)
    return bulk


def _by_broken_caps(problem: p.Problem, least: int) -> p.Problem:
    """The problem without its caps, broken down by the number of cards that pass theirs."""
    everywhere = (1 << len(problem.zones)) - 1
    tests = tuple(
        (group, everywhere, copies_between(0, card.max))
        for group, card in enumerate(problem.classes)
        if (card.max or 0) >= least
    )
    by = p.Breakdown("cards past their caps", p.Breaks(tests) if tests else p.Linear(0))
    return replace(variants.uncapped(problem, least), by=(by,))


def _past_caps(problem: p.Problem, labels: tuple[str, ...], least: int) -> p.Problem | None:
    """The problem without its caps, in which one card of each of these classes passes its own."""
    passing: dict[int, int] = {}
    for label in labels:
        for group, card in enumerate(problem.classes):
            if card.label == label and (card.max or 0) >= least and group not in passing:
                problem = split_off(problem, group) if card.kinds > 1 else problem
                passing[group] = (card.max or 0) + 1
                break
        else:
            return None
    freed = variants.uncapped(problem, least)
    classes = (replace(c, min=passing.get(at, c.min)) for at, c in enumerate(freed.classes))
    return replace(freed, classes=tuple(classes))
