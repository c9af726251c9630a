"""Translates a list's words into a format's own.

It finds the spelling of each card, the zone that `Sideboard` means, and the choice that `Commander`
means. Without a format, every word stays as it is.
"""

from collections.abc import Iterable

from genfunc.files.decklists.decorations import CardReading, Readings, readings
from genfunc.files.decklists.words import letters_only, meaning
from genfunc.files.names import names_of
from genfunc.model import CardChoice, Format
from genfunc.text import normalize
from genfunc.values import scalar_text

_LEADING_CARDS = ("commander", "identity", "leader")


def declared(text: str, names: Iterable[str]) -> str | None:
    """The one of some zones, choices or options that text names."""
    names = list(names)
    same = [name for name in names if name == text]
    same += [name for name in names if normalize(name) == normalize(text)]
    same += [name for name in names if letters_only(name) == letters_only(text) != ""]
    return same[0] if same else None


class Glossary:
    """The cards, zones and choices of a format, if there is one."""

    def __init__(self, format: Format | None) -> None:
        self.format = format
        self.names = names_of(format) if format and format.cards else None
        self.zones = format.zones if format else ()
        self.choices = format.choices if format else {}
        self.main, self.side = self.zone("main"), self.zone("side")

    def knows(self, name: str) -> bool:
        """Whether the format has a card of just this name."""
        return self.names is not None and bool(self.names.matches(name))

    def knows_some(self, text: str) -> bool:
        """Whether the format has this card, with or without its decorations."""
        return self.names is not None and any(self.knows(each.name) for each in readings(text))

    def card(self, options: Readings) -> CardReading | None:
        """The first reading that names a card. It is an error if several cards could be meant."""
        for reading in options:
            if self.names and (match := self.names.entry(reading.name, reading.printing)):
                return reading._replace(name=self.names.spelling(match))
        return None

    def zone(self, usual: str) -> str:
        """What the format calls `main`, `side` or another usual zone."""
        alike = (zone for zone in self.zones if meaning("zones", zone) == usual)
        unlike = self.zones[0] if self.zones and usual == "main" else usual
        return usual if usual in self.zones else next(alike, unlike)

    def choice(self, usual: str, value: str = "") -> str:
        """What the format calls `commander`, `hero` or another usual choice."""
        if own := declared(usual, self.choices):
            return own
        if usual in _LEADING_CARDS:
            fitting = [
                name
                for name in self.choices
                if self.picks_cards(name) and meaning("picks", name) in (None, *_LEADING_CARDS)
            ]
        else:
            fitting = [name for name in self.choices if self.option(name, value)]
        return fitting[0] if len(fitting) == 1 else usual

    def picks_cards(self, choice: str) -> bool:
        """Whether the format has this choice, and it is among cards."""
        return isinstance(self.choices.get(choice), CardChoice)

    def option(self, choice: str, value: str) -> str | None:
        """The option that a client's words mean: `Demon Hunter`, `House Stark`."""
        offer = self.choices.get(choice, ())
        if isinstance(offer, CardChoice) or not value.strip():
            return None
        options = list(map(scalar_text, offer))
        if any(character.isdigit() for character in value):
            return next((each for each in options if normalize(each) == normalize(value)), None)
        has_prefix = normalize(value).startswith(("house ", "the "))
        short = value.split(maxsplit=1)[-1] if has_prefix else value
        return declared(value, options) or declared(short, options)
