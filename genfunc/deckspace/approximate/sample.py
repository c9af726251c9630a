"""Uniform decks by rejection: the trials that are kept, with their picks made and cards named."""

from collections import defaultdict
from random import Random

from genfunc import progress, rules
from genfunc.deckspace.approximate.results import ApproximateDecks
from genfunc.deckspace.catalogue import check_names, named_deck
from genfunc.deckspace.results import Deck
from genfunc.errors import LimitError
from genfunc.estimation.mixture import Mixture, generator
from genfunc.estimation.proposal import HeldCards

_UnnamedDeck = dict[int, list[tuple[int, ...]]]
"""By class, the copies in each zone of each card that is held."""


def require_affordable(mixture: Mixture, decks: int) -> None:
    """Refuse more decks than the limit on work allows."""
    most = int(mixture.effort.limits.work / mixture.deck_work)
    if decks > most:
        raise LimitError(
            f"Legal decks are so rare among random ones that only about {most:,} can be drawn "
            "within the limit on work. Lower -n, or raise --max-work."
        )


def sample_by_trials(mixture: Mixture, n: int, seed: str) -> ApproximateDecks:
    """Independent legal decks."""
    require_affordable(mixture, n)
    check_names(mixture.cases[0].inventory)
    with progress.part(0, 2):
        drawn = [
            (case, deck)
            for case, cards in mixture.uniform_decks(n, generator(seed))
            for deck in _unnamed(cards)
        ]
    random, decks = Random(seed.encode(errors="replace")), []
    # The decks came grouped by case, and there may be too many, so they are taken at random.
    for done, (case, deck) in enumerate(random.sample(drawn, n)):
        progress.report(n + done, 2 * n)
        decks.append(_named(case, deck, random))
    sample = ApproximateDecks(decks)
    sample.seed = seed
    return sample


def _unnamed(cards: HeldCards) -> list[_UnnamedDeck]:
    decks: list[_UnnamedDeck] = [defaultdict(list) for _ in range(cards.decks)]
    columns = (cards.deck.tolist(), cards.group.tolist(), cards.copies.tolist())
    for deck, group, copies in zip(*columns, strict=True):
        decks[deck][group].append(tuple(copies))
    return decks


def _named(case: rules.Case, deck: _UnnamedDeck, random: Random) -> Deck:
    """The picks of a case are alike, and so are the cards of a class, so any are as likely."""
    pick = random.randrange(case.weight)
    copies: dict[tuple[int, int], tuple[int, ...]] = {}
    for group, holdings in deck.items():
        kinds = random.sample(range(case.problem.classes[group].kinds), len(holdings))
        copies.update(zip(((group, kind) for kind in kinds), holdings, strict=True))
    return named_deck(case, pick, copies, lambda group, kind: case.card(group, kind, pick))
