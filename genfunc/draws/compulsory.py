"""A mulligan that is a rule of the game and no choice, as for a Pokémon hand with no Basic.

The game file gives selectors of the cards that a hand must have. Decks name those cards in
different ways, so the first selector that picks any card of this deck is used.
"""

from genfunc import rules
from genfunc.draws.deck import DrawDeck
from genfunc.draws.options import Setup
from genfunc.draws.texts import drawn_format
from genfunc.draws.timeline import HAND
from genfunc.errors import InputError, silenced, warn
from genfunc.model import Format


def with_compulsory(setup: Setup, deck: DrawDeck) -> Setup:
    """The setup with the game's own rule as its `--keep`; or else, with a warning, no mulligan."""
    if not (setup.compulsory and setup.game):
        return setup
    format = drawn_format(setup, deck, {})
    for selector in setup.game.compulsory:
        if setup.hand and _picks_any(format, selector):
            return setup._replace(keep=f"count({selector}) >= 1")
    warn(
        f"{setup.game.name} has a compulsory mulligan, which is left out here, since no card of "
        f"the deck is `{setup.game.compulsory[-1]}`. Name or tag the cards that a hand must have "
        "so, or give --pool or --keep. --mulligans 0 leaves it out without this warning."
    )
    return setup._replace(kind=None, most=0, free=0, compulsory=False)


def _picks_any(format: Format, selector: str) -> bool:
    try:
        with silenced():
            compiled = rules.compile_zoned(format, selectors=[rules.ZonedText(selector, HAND)])
    except InputError:
        return False  # The deck lacks a word or an attribute that it needs.
    return bool(compiled.selections[0])
