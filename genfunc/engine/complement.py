"""The complement strategy: all decks that pass the other rules, less those that fail this one.

Some conditions are dear to track and their opposites cheap. "Players from at least two games" needs
a variable for every game, where "from at most one" leaves only small products. Each term is an
ordinary problem, and goes to whichever strategy is cheapest for it. Several conditions are
complemented at once by inclusion–exclusion. The terms are the parts that workers share.

Quotas among linear rules are complemented by `linear` itself, whose terms share their factors.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from genfunc import progress, workers
from genfunc.engine.strategy import (
    CountsByKey,
    Offer,
    PlanStep,
    Strategy,
    admitted,
    best_offer,
    refusal,
)
from genfunc.errors import LimitError, UnboundedError
from genfunc.limits import Limits
from genfunc.problem import types as p
from genfunc.problem.evaluation import holds
from genfunc.problem.traversal import conjuncts, leaves

MOST_CANDIDATES = 3
"""Only so many conditions are tried, since each term is planned in full."""

_Term = tuple[int, p.Problem]


def offer(
    strategies: Sequence[Strategy], problem: p.Problem, limits: Limits | None
) -> Offer | None:
    """The best offer that complements one condition, or each of a few; None if none suits."""
    rules = [p.Rule(text, part) for text, whole in problem.rules for part in conjuncts(whole)]
    candidates = _candidates(problem, rules)
    if not candidates:
        return None
    within = limits or Limits()
    known: dict[p.Problem, Offer | None] = {}

    def term_offer(term: p.Problem) -> Offer | None:
        if term not in known:
            try:
                known[term] = best_offer(strategies, term, within)
            except (LimitError, UnboundedError):  # A rule that is left out may have been the limit.
                known[term] = None
        return known[term]

    best: Offer | None = None
    for chosen in dict.fromkeys([*[(place,) for place in candidates], tuple(candidates)]):
        terms, offers = _terms(problem, rules, chosen), list[Offer]()
        for _, term in terms:
            each = term_offer(term)
            if each is None or refusal(each, within):
                break
            offers.append(each)
            if best and sum([each.work for each in offers]) > best.work:
                break
        else:
            texts = [rules[place].text for place in chosen]
            best = _combined(strategies, within, terms, offers, texts)
    return best


def _candidates(problem: p.Problem, rules: list[p.Rule]) -> list[int]:
    """The places of the conditions that ask for at least so much: their opposites are limits.

    Those that are not plain sums come first, and then those with the largest numbers.
    """
    found = []
    for place, (_, condition) in enumerate(rules):
        exact = isinstance(condition, p.Compare) and condition.operator == "="
        ranged = isinstance(condition, p.Compare) and any(
            isinstance(other, p.Compare)
            and other.operator in ("<", "<=")
            and other.quantity == condition.quantity
            for _, other in rules
        )
        if not (exact or ranged or holds(condition, problem, {})):
            plain = all(isinstance(leaf, p.Copies) for leaf in leaves(condition))
            bound = (
                max(condition.bound, -condition.bound) if isinstance(condition, p.Compare) else 0
            )
            found.append((plain and isinstance(condition, p.Compare), -bound, place))
    return [place for *_, place in sorted(found)[:MOST_CANDIDATES]]


def _terms(problem: p.Problem, rules: list[p.Rule], chosen: Sequence[int]) -> list[_Term]:
    """For each subset of the chosen rules: its sign, and the problem in which just those fail."""
    others = [rule for place, rule in enumerate(rules) if place not in chosen]
    failing = [p.Rule(rules[place].text, p.Not(rules[place].condition)) for place in chosen]
    return [
        ((-1) ** size, replace(problem, rules=(*others, *subset)))
        for size in range(len(chosen) + 1)
        for subset in combinations(failing, size)
    ]


def _combined(
    strategies: Sequence[Strategy],
    limits: Limits,
    terms: list[_Term],
    offers: list[Offer],
    texts: list[str],
) -> Offer:
    work = sum([each.work for each in offers])

    def run() -> CountsByKey:
        if workers.available() > 1 and 2 * max(each.work for each in offers) < work:
            parts = workers.spread(partial(_count, strategies, limits), [t for _, t in terms])
        else:
            parts = []
            for each in offers:
                done = sum([earlier.work for earlier in offers[: len(parts)]])
                with progress.part(done, work, each.work):
                    parts.append(each.run())
        counts: CountsByKey = {}
        for (sign, _), part in zip(terms, parts, strict=True):
            for key, count in part.items():
                counts[key] = counts.get(key, 0) + sign * count
        return {key: count for key, count in sorted(counts.items()) if count}

    def steps() -> tuple[PlanStep, ...]:
        found: list[PlanStep] = []
        for (sign, term), each in zip(terms, offers, strict=True):
            failing = [text for text, _ in term.rules[len(terms[0][1].rules) :]]
            names = [f"{text} {'failing' if text in failing else 'ignored'}" for text in texts]
            action = "add" if sign > 0 else "subtract"
            text = f"{action} the decks with {'; '.join(names)}, in {len(each.steps()):,} steps"
            largest = max(each.steps(), key=lambda step: step.terms, default=PlanStep("", (), 0, 0))
            found.append(largest._replace(text=text, memory=each.memory))
        return tuple(found)

    dearest = max(offers, key=lambda each: each.work)
    return Offer(work, max(each.memory for each in offers), steps, run, dearest.cause)


def _count(strategies: Sequence[Strategy], limits: Limits, problem: p.Problem) -> CountsByKey:
    """What a worker does with a term. A plan does not pickle, so it is made again."""
    return admitted(best_offer(strategies, problem, limits), limits).run()
