"""The strategy of inclusion–exclusion: a count as a signed sum of easier counts.

Some conditions are dear to track, but are signed sums of cheap ones, which `expansions` finds.
"Players from at least two games" needs a variable for every game. It is also all lineups less those
from one game, each of which is a small problem. Each term goes to whichever other strategy is
cheapest for it, and the terms are the parts that workers share.

Quotas among linear rules are complemented by `linear` itself, whose terms share their factors.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import inf, prod
from random import Random
from typing import NamedTuple

from genfunc import progress, workers
from genfunc.engine.expansions import MOST_TERMS, SignedConditions, by_complement, by_presence
from genfunc.engine.strategy import CountsByKey, Offer, PlanStep, Strategy, admitted, best_offer
from genfunc.errors import LimitError, UnboundedError
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.linear import linear_form
from genfunc.problem.traversal import conjuncts

MOST_COMPLEMENTS = 4
"""Each one doubles the terms."""
LONG_QUOTA = 32
"""A lower bound so large may become the line of `linear`, once it is complemented."""
PLANNING = 2_000_000
"""The work of planning terms, past which only `linear` plans them, and no other choice is tried."""
LINEAR_PLANNING, GENERAL_PLANNING = 30, 300
"""The work of planning one term by each strategy, for each class."""
SAMPLED_TERMS = 15
"""So many terms are planned for a forecast."""
PLAN_BYTES = 1_000
"""What the plan of a term holds for each class, until all have been run."""


class _SignedTerm(NamedTuple):
    factor: int
    problem: p.Problem
    offer: Offer


class _TermPlanner:
    """Plans terms, and keeps count of the work that this takes, so that a refusal stays quick."""

    def __init__(self, general: Strategy, linear: Strategy) -> None:
        self.general, self.linear, self.spent = general, linear, 0

    def offer(self, term: p.Problem, limits: Limits) -> Offer:
        self.spent += LINEAR_PLANNING * len(term.classes)
        strategies = [Strategy(self._general_offer, self._general_least_work), self.linear]
        return best_offer(strategies, term, limits, patience=1)

    def _general_least_work(self, term: p.Problem) -> float:
        """Planning pays only if `linear` needs well over the time that planning itself takes."""
        return max(self.general.least_work(term), 2 * GENERAL_PLANNING * len(term.classes))

    def _general_offer(self, term: p.Problem, limits: Limits) -> Offer | None:
        if self.spent > PLANNING:
            return None
        self.spent += GENERAL_PLANNING * len(term.classes)
        return self.general.offer(term, limits)


def offer(general: Strategy, linear: Strategy, problem: p.Problem, limits: Limits) -> Offer | None:
    """The best offer among a few choices of the rules to expand; None if none suits."""
    rules = [
        p.Rule(text, part)
        for text, condition in problem.rules
        for part in conjuncts(condition, through_not=True)
    ]
    choices = list(_choices(problem, rules))
    finish = partial(_best_choice, general, linear, problem, rules, choices, limits)
    forecasts = []
    for expanded in choices:
        if (forecast := _forecast(linear, problem, rules, expanded, limits)) is None:
            return finish()
        forecasts.append(forecast)
    least = min(forecasts, key=lambda each: each.work, default=None)
    return least and least._replace(finish=finish)


def _forecast(
    linear: Strategy,
    problem: p.Problem,
    rules: list[p.Rule],
    expanded: dict[int, SignedConditions],
    limits: Limits,
) -> Offer | None:
    """The cost of a sum whose terms take long to plan, from the median of a sample of them.

    `linear` would plan nearly all of them, so it alone is asked. None if it declines one, if the
    terms are quick to plan, or if so few pass the limit that the plan will soon be given up.
    """
    chosen = list(product(*expanded.values()))
    planning = LINEAR_PLANNING * len(problem.classes) * len(chosen)
    if len(chosen) <= 4 * SAMPLED_TERMS or planning <= PLANNING:
        return None
    sample = []
    for parts in Random(0).sample(chosen, SAMPLED_TERMS):
        if (each := linear.offer(_term(problem, rules, expanded, parts), limits)) is None:
            return None
        sample.append(each)
        limits = limits._replace(work=limits.work - each.work + each.imports)
    typical = sorted(sample, key=lambda each: each.work - each.imports)[SAMPLED_TERMS // 2]
    work = typical.imports + len(chosen) * (typical.work - typical.imports)
    return typical._replace(work=work, steps=tuple, run=_unplanned)


def _unplanned() -> CountsByKey:
    raise AssertionError("A forecast is finished or refused, and never run.")


def _best_choice(
    general: Strategy,
    linear: Strategy,
    problem: p.Problem,
    rules: list[p.Rule],
    choices: list[dict[int, SignedConditions]],
    limits: Limits,
) -> Offer | None:
    best: Offer | None = None
    planner = _TermPlanner(general, linear)
    for expanded in choices:
        within = limits._replace(work=best.work) if best else limits
        if terms := _terms(planner, problem, rules, expanded, within):
            texts = [rules[place].text for place in expanded]
            best = _combined((general, linear), limits, terms, texts)
        if planner.spent > PLANNING or (best and best.work < PLANNING):
            break
    return best


def _choices(problem: p.Problem, rules: list[p.Rule]) -> Iterator[dict[int, SignedConditions]]:
    """Some rules by their places, each with its expansion.

    First come the rules that are not linear, since without them every term may be. A long lower
    bound on a sum joins them, because its complement is a budget. If some rules stay that `linear`
    cannot take, the largest few quotas are complemented here instead.
    """
    pools: dict[int, SignedConditions] = {}
    others: dict[int, SignedConditions] = {}
    least: list[tuple[float, int]] = []
    bare = replace(problem, rules=tuple(rules))
    open_above = {
        s.weights for s in linear_form(bare).sums if s.allowed and s.allowed[-1][1] == inf
    }
    for place, rule in enumerate(rules):
        form = linear_form(replace(problem, rules=(rule,)))
        if terms := by_presence(rule.condition):
            pools[place] = terms
        elif form.others:
            others[place] = by_complement(rule.condition)
        elif len(form.sums) == 1 and form.sums[0].weights in open_above:
            least.append((form.sums[0].allowed[-1][0], place))
    largest = [place for bound, place in sorted(least, reverse=True) if bound > 0]
    quotas = [(place, by_complement(rules[place].condition)) for place in largest]
    long = dict(quotas[:1]) if least and max(least)[0] >= LONG_QUOTA else {}
    choices = [pools | others | long, pools | others] if len(others) <= MOST_COMPLEMENTS else []
    if others or problem.weighting not in (p.Weighting.DECKS, p.Weighting.PHYSICAL):
        choices += [pools, pools | dict(quotas[:1]), pools | dict(quotas[:MOST_COMPLEMENTS])]
    for choice in {tuple(choice): choice for choice in choices}.values():
        if choice and prod(map(len, choice.values())) <= MOST_TERMS:
            yield choice


def _terms(
    planner: _TermPlanner,
    problem: p.Problem,
    rules: list[p.Rule],
    expanded: dict[int, SignedConditions],
    limits: Limits,
) -> list[_SignedTerm] | None:
    """The terms with their offers; None if some has none, or if together they pass the limit."""
    terms: list[_SignedTerm] = []
    for parts in product(*expanded.values()):
        term = _term(problem, rules, expanded, parts)
        try:
            each = planner.offer(term, limits)
        except (LimitError, UnboundedError):  # A rule that is left out may have been the limit.
            return None
        terms.append(_SignedTerm(prod([factor for factor, _ in parts]), term, each))
        limits = limits._replace(work=limits.work - each.work + each.imports)
        if limits.work <= 0:
            return None
    return terms


def _term(
    problem: p.Problem,
    rules: list[p.Rule],
    expanded: dict[int, SignedConditions],
    parts: Sequence[tuple[int, p.Condition]],
) -> p.Problem:
    """The problem with each expanded rule replaced by one part of its expansion."""
    kept = [rule for place, rule in enumerate(rules) if place not in expanded]
    new = [p.Rule(rules[at].text, part) for at, (_, part) in zip(expanded, parts, strict=True)]
    return replace(problem, rules=(*kept, *new))


def _combined(
    strategies: Sequence[Strategy], limits: Limits, terms: list[_SignedTerm], texts: list[str]
) -> Offer:
    offers = [term.offer for term in terms]
    works = [each.work - each.imports + 1 for each in offers]

    def run() -> CountsByKey:
        # A term that is most of the work does better to share out its own parts.
        if workers.available() > 1 and 3 * max(works) < sum(works):
            problems = [term.problem for term in terms]
            parts = workers.spread(partial(_count, strategies, limits), problems)
        else:
            parts = []
            for place, each in enumerate(offers):
                with progress.part(sum(works[:place]), sum(works), works[place]):
                    parts.append(each.run())
        counts: CountsByKey = {}
        for term, part in zip(terms, parts, strict=True):
            for key, count in part.items():
                counts[key] = counts.get(key, 0) + term.factor * count
        return {key: count for key, count in sorted(counts.items()) if count}

    def steps() -> tuple[PlanStep, ...]:
        found = []
        for number, (factor, _, each) in enumerate(terms, 1):
            own = each.steps()
            largest = max(own, key=lambda step: step.terms, default=PlanStep("", (), 0, 0))
            text = (
                f"{factor:+} × term {number} of {'; '.join(texts)}, a count of {len(own):,} steps"
            )
            found.append(largest._replace(text=text, memory=each.memory))
        return tuple(found)

    imports = max(each.imports for each in offers)
    plans = sum([PLAN_BYTES * len(term.problem.classes) for term in terms])
    memory = max(each.memory for each in offers) + plans
    dearest = max(offers, key=lambda each: each.work)
    return Offer(sum(works) + imports, memory, steps, run, dearest.cause, imports)


def _count(strategies: Sequence[Strategy], limits: Limits, problem: p.Problem) -> CountsByKey:
    """What a worker does with a term. A plan does not pickle, so it is made again."""
    return admitted(best_offer(strategies, problem, limits), limits).run()
