"""What a graphical front end needs to make its controls, before it asks any question.

`starting_points` lists the formats and games to start from. `controls` gives one format's
parameters, choices and tags. A front end imports only `api`, so the types of the results that it
shows in its own way are offered here too. None of this is part of the public interface.
"""

from typing import Unpack

from genfunc.api.loading import FormatOptions, Source, bundled_text, formats, load
from genfunc.content import Content
from genfunc.deckspace.approximate.results import Estimate
from genfunc.deckspace.reading import DeckReading
from genfunc.display.layout import show_key
from genfunc.display.result import Result
from genfunc.draws.games import bundled_games, load_game
from genfunc.draws.results import Odds, OddsTable
from genfunc.files.formats import read_format
from genfunc.files.reading import MAX_FILE
from genfunc.limits import show_bytes
from genfunc.model import ONE_PICK, Format, pick_range
from genfunc.rules.syntax import spell
from genfunc.text import counted

__all__ = [
    "MAX_FILE",
    "Content",
    "Controls",
    "DeckReading",
    "Estimate",
    "Odds",
    "OddsTable",
    "bundled_games",
    "controls",
    "counted",
    "names_pools",
    "show_bytes",
    "spell",
    "starting_points",
]

_MOST_TAGS = 50


class Controls(Result):
    """What can be set in a format, and some quantities to break its count down by."""

    def __init__(self, format: Format) -> None:
        self.format = format

    def as_json(self) -> dict[str, object]:
        format = self.format
        settings: list[dict[str, object]] = [
            {"name": name, "value": show_key(value), "is_number": not isinstance(value, str)}
            for name, value in format.parameters.items()
        ]
        for name, choice in format.choices.items():
            # A card, or several picks, must be typed: `Dis+Mars`.
            options = None
            if isinstance(choice, tuple) and pick_range(choice) == ONE_PICK:
                options = list(map(show_key, choice))
            settings.append({"name": name, "value": "", "options": options})
        tags = list(dict.fromkeys(tag for card in format.cards for tag in card.tags))
        quantities = [*format.choices, *map(spell, tags[:_MOST_TAGS]), "size", "distinct(all)"]
        return {"settings": settings, "quantities": quantities}


def controls(format: Source = None, **options: Unpack[FormatOptions]) -> Controls:
    """What can be set in a format. The options are those of `load`."""
    return Controls(load(format, **options))


def names_pools(format: Content) -> bool:
    """Whether a format file names card files of its own."""
    return bool(read_format(format).pool)


def starting_points() -> dict[str, object]:
    """Each bundled format, each game, and the limit on a file."""
    return {
        "formats": list(map(_starting_format, formats())),
        "games": list(map(_starting_game, bundled_games())),
        "upload_limit": {"bytes": MAX_FILE, "text": show_bytes(MAX_FILE)},
    }


def _starting_format(name: str) -> dict[str, object]:
    """A format's text, and the source of its cards if it comes without them."""
    text = bundled_text(name)
    return {"name": name, "text": text, "source": read_format(Content(text, name)).database.source}


def _starting_game(name: str) -> dict[str, object]:
    """A game's kind of mulligan, and whether a player may choose to take one."""
    game = load_game(name)
    may_mulligan = game.mulligan is not None and not game.compulsory
    return {"name": name, "mulligan": game.mulligan, "may_mulligan": may_mulligan}
