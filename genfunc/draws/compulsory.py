"""A mulligan that is a rule of the game and no choice, as for a Pokémon hand with no Basic.

The game file gives selectors of the cards that a hand must have. Decks name those cards in
different ways, so the first selector that picks any card of this deck is used.
"""

from itertools import compress

from genfunc.draws.deck import DrawDeck, ImpossibleDeck
from genfunc.draws.lint import picks_any
from genfunc.draws.options import Setup
from genfunc.draws.texts import drawn_format
from genfunc.errors import warn


def with_compulsory(setup: Setup, deck: DrawDeck) -> Setup:
    """The setup with the game's own rule as its `--keep`; or else, with a warning, no mulligan."""
    if not (setup.compulsory and setup.game):
        return setup
    format = drawn_format(setup, deck, {})
    for selector in setup.game.compulsory:
        if setup.hand and picks_any(format, selector):
            if setup.most is None and 0 in deck.copies:
                _check_copies(setup, deck, selector)
            return setup._replace(keep=f"count({selector}) >= 1")
    warn(
        f"{setup.game.name} has a compulsory mulligan, which is left out here, since no card of "
        f"the deck is `{setup.game.compulsory[-1]}`. Name or tag the cards that a hand must have "
        "so, or give --pool or --keep. --mulligans 0 leaves it out without this warning."
    )
    return setup._replace(kind=None, most=0, free=0, compulsory=False)


def _check_copies(setup: Setup, deck: DrawDeck, selector: str) -> None:
    present = deck._replace(cards=tuple(compress(deck.cards, deck.copies)))
    if not picks_any(drawn_format(setup, present, {}), selector):
        raise ImpossibleDeck(
            f"The game redraws a hand until it has `{selector}`, but the deck has no copy of one."
        )
