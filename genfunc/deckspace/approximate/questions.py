"""`count`, `sample` and `usage` with `--estimate`, and whether a refusal should offer it.

Each question gets its exact answer if that takes only a moment, and the result then says so.
Otherwise it is answered from the trials of a `Mixture`.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from genfunc import progress, rules
from genfunc.deckspace.approximate.count import count_by_trials
from genfunc.deckspace.approximate.results import ApproximateDecks, Estimate
from genfunc.deckspace.approximate.sample import require_affordable, sample_by_trials
from genfunc.deckspace.approximate.usage import exact_shares, usage_by_trials
from genfunc.deckspace.catalogue import no_deck
from genfunc.deckspace.count import count_cases
from genfunc.deckspace.results import Decks
from genfunc.deckspace.sample import sample_decks
from genfunc.deckspace.usage import usage_table
from genfunc.display import Table
from genfunc.errors import GenfuncError, LimitError, note, silenced
from genfunc.estimation.arrays import covered_form
from genfunc.estimation.mixture import Mixture
from genfunc.limits import Limits
from genfunc.model import Format
from genfunc.problem.types import Weighting

_T = TypeVar("_T")
_MOMENT = 1_000_000
"""The most work of an exact answer that is given in place of an estimate."""
_QUICK_TO_PLAN = 3000
"""The most classes times rules for which an exact answer is looked for."""
_PROBED = 8
"""About the most cases that are tried before `--estimate` is offered."""


def estimated_count(
    format: Format, limits: Limits, weighting: Weighting, seed: str, precision: float | None
) -> Estimate:
    """The count, with an interval whose half-width is `precision` times the count."""
    cases = rules.cases(format, (), weighting)
    count = _if_quick(cases, limits, lambda quick: count_cases(cases, quick))
    if count is None:
        return count_by_trials(Mixture(cases, limits), seed, precision)
    return Estimate.exactly(count, seed)


def estimated_sample(format: Format, limits: Limits, n: int, seed: str) -> Decks:
    """Independent legal decks, uniform but for the rounding of floating point."""
    cases = rules.cases(format)
    decks = _if_quick(cases, limits, lambda quick: sample_decks(format, cases, quick, n, seed))
    if decks is not None:
        note("These decks are exactly uniform: no estimate was needed.")
        return decks
    mixture = Mixture(cases, limits)
    if not mixture.proposals:
        raise no_deck(format, limits, "to sample")
    decks = sample_by_trials(mixture, n, seed)
    note(ApproximateDecks.CAVEAT)
    return decks


def estimated_usage(format: Format, limits: Limits, seed: str, precision: float | None) -> Table:
    """Each card's share of the legal decks, with an interval of half-width at most `precision`."""
    cases = rules.cases(format)
    table = _if_quick(cases, limits, lambda quick: usage_table(format, cases, quick))
    if table is not None:
        return exact_shares(table, seed)
    mixture = Mixture(cases, limits)
    if not mixture.proposals:
        raise no_deck(format, limits, "to take shares of")
    return usage_by_trials(mixture, seed, precision)


def can_estimate(cases: Sequence[rules.Case], limits: Limits, decks: int) -> bool:
    """Whether an estimate passes its pilot, and can then draw so many decks within the limits.

    A refusal has to come quickly, so of many cases only a few are tried.
    """
    try:
        with silenced(), progress.watching(None):
            step = 1 + len(cases) // _PROBED
            mixture = Mixture(cases[::step], limits)
            if len(mixture.proposals) == len(mixture.cases):
                # None of these is negligible, so the cases between them will need room too.
                mixture.effort.require(mixture.effort.memory * (step - 1))
            if mixture.proposals:
                require_affordable(mixture, decks)
    except GenfuncError:
        return False
    return True


def _if_quick(
    cases: Sequence[rules.Case], limits: Limits, answer: Callable[[Limits], _T]
) -> _T | None:
    """The exact answer, if it takes only a moment."""
    sizes = accumulate(len(case.problem.classes) * len(case.problem.rules) for case in cases)
    if any(size > _QUICK_TO_PLAN for size in sizes):
        return None
    # A rule is covered or not whatever the size of the pool, so small formats refuse it too.
    for case in cases:
        covered_form(case.problem)
    try:
        return answer(limits._replace(work=min(limits.work, _MOMENT)))
    except LimitError:
        return None
