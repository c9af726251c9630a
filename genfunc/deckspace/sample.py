"""Draw independent legal decks, each exactly uniform.

The case and the pick are drawn in proportion to their counts. The deck is then the one at a uniform
index in the `catalogue` or, where that costs less, one drawn by `rejection`.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from random import Random

from genfunc import engine, progress, rules
from genfunc.deckspace.catalogue import Catalogue, named_deck, no_deck
from genfunc.deckspace.results import Deck, Decks
from genfunc.engine.strategy import refusal
from genfunc.errors import LimitError, UnboundedError
from genfunc.limits import Limits, machine_memory
from genfunc.model import Format
from genfunc.problem.types import DeckCopies, Problem

QUICK_WORK = 1_000_000
"""If the decks can be numbered for less, rejection is not tried."""
REJECTION_MEMORY = 300_000_000
"""NumPy, the tables of chances at their limit, and a batch of trials."""
_PATIENCE = 4
"""A pilot is a small sample, so the draws give up only at this many times the limit."""


def sample_decks(
    format: Format, cases: list[rules.Case], limits: Limits, n: int, seed: str
) -> Decks:
    """`n` decks. The same seed and limits give the same decks."""
    catalogue, random = Catalogue(format, limits, cases), Random(seed.encode(errors="replace"))
    limits = catalogue.limits
    if len(catalogue.cases) == 1 and (drawn := _by_rejection(catalogue, 0, n, limits, random)):
        # One case needs no count, so this reaches formats that cannot be counted.
        picks = [random.randrange(catalogue.cases[0].weight) for _ in drawn]
        sample = Decks(map(partial(_named, catalogue, 0), picks, drawn))
    elif not catalogue.count:
        raise no_deck(format, limits, "to sample")
    else:
        indexes = [random.randrange(catalogue.count) for _ in range(n)]
        sample = Decks(_decks_for(catalogue, indexes, random))
    sample.seed = seed
    return sample


def _decks_for(catalogue: Catalogue, indexes: Sequence[int], random: Random) -> list[Deck]:
    """For each index, its deck or another uniform one with the same picks, a case at a time."""
    by_case: dict[int, list[int]] = {}
    for place, index in enumerate(indexes):
        by_case.setdefault(catalogue.locate(index)[0], []).append(place)
    # Drawing by rejection has one limit on work for all the cases together.
    limits = catalogue.limits._replace(work=catalogue.limits.work // max(len(by_case), 1))
    decks: dict[int, Deck] = {}
    for at, places in sorted(by_case.items()):
        with progress.part(len(decks), len(indexes), len(places)):
            several = len(catalogue.cases) > 1
            if several and (drawn := _by_rejection(catalogue, at, len(places), limits, random)):
                for place, copies in zip(places, drawn, strict=True):
                    decks[place] = _named(
                        catalogue, at, catalogue.locate(indexes[place])[1], copies
                    )
                continue
            known: dict[int, Deck] = {}
            for done, place in enumerate(places):
                progress.report(done, len(places))
                if indexes[place] not in known:
                    known[indexes[place]] = catalogue.deck(indexes[place])
                decks[place] = known[indexes[place]]
    return [decks[place] for place in range(len(indexes))]


def _named(catalogue: Catalogue, at: int, pick: int, copies: DeckCopies) -> Deck:
    case = catalogue.cases[at]
    return named_deck(case, pick, copies, partial(case.card, pick=pick))


def _by_rejection(
    catalogue: Catalogue, at: int, n: int, limits: Limits, random: Random
) -> list[DeckCopies] | None:
    """Decks of one case, or None if its decks are better numbered."""
    problem = catalogue.cases[at].problem
    if engine.elimination.least_work(problem) < QUICK_WORK:
        with suppress(LimitError):
            catalogue.walk(at, limits._replace(work=min(limits.work, QUICK_WORK)))
            return None
    room = limits.memory - limits.held
    if min(room, machine_memory() or room) < REJECTION_MEMORY:
        return None
    from genfunc.deckspace.rejection import RejectionSampler

    try:
        sampler = RejectionSampler(problem, random)
    except (LimitError, UnboundedError):
        return None
    # The pilot's own decks are dropped, since the choice of method depends on them.
    each = sampler.work_for_each(limits.work - sampler.work)
    if each is None or (work := sampler.work + n * each) > limits.work:
        return None
    if work > QUICK_WORK and _can_be_numbered(problem, limits._replace(work=int(work))):
        return None
    return sampler.decks(n, _PATIENCE * limits.work)


def _can_be_numbered(problem: Problem, limits: Limits) -> bool:
    from genfunc.engine.run.usage import reverse_mode

    try:
        return refusal(reverse_mode(problem, limits, whole_classes=False)[0], limits) is None
    except LimitError:
        return False
