"""Collects the cards, picks and errors that a decklist's reader finds, and makes the `Decklist`.

Given a format, it also translates the list's words into the format's own: the spelling of each
card, the zone that `Sideboard` means, and the choice that `Commander` means.
"""

from collections.abc import Iterable, Sequence

from genfunc.errors import GenfuncError, InputError, note, raise_together
from genfunc.files.decklists.lines import CardReading
from genfunc.files.decklists.words import letters_only, meaning
from genfunc.files.names import loose, names_of
from genfunc.model import CardChoice, Decklist, Format
from genfunc.text import first_few, normalize
from genfunc.values import MAX_ERRORS, scalar_text, shown

_STRAIGHT = str.maketrans("‘’“”„", '\'\'"""')


def listing(names: Sequence[str]) -> str:
    """The first few names for a message, and how many more there are."""
    return first_few(list(map(shown, names)), 4)


class DecklistBuilder:
    """Adds up cards by zone and name. With a format, names are spelt as its cards are."""

    def __init__(self, origin: str, format: Format | None) -> None:
        self.origin, self.format = origin, format
        self.names = names_of(format) if format and format.cards else None
        self.declared_zones = format.zones if format else ()
        self.choices = format.choices if format else {}
        self._zones: dict[str, dict[str, int]] = {}
        self._spellings: dict[str, str] = {}
        self._tags: dict[str, dict[str, str]] = {}
        self._lines: dict[str, int] = {}
        self._picks: dict[str, list[str]] = {}
        self._left_out: list[str] = []
        self._errors: list[GenfuncError] = []

    def place(self, line: int) -> str:
        """Where a message points."""
        return f"{self.origin}, line {line}" if line else self.origin

    def fail(self, line: int, message: str) -> None:
        """Record an error, to be raised with the others."""
        self._errors.append(InputError(f"{self.place(line)}: {message}"))
        if len(self._errors) >= MAX_ERRORS:
            raise_together(self._errors)

    def knows(self, name: str) -> bool:
        """Whether the format has a card of this name."""
        return self.names is not None and bool(self.names.matches(name))

    def resolve(self, readings: Sequence[CardReading], line: int) -> CardReading:
        """The first reading that names a card of the format, or else the last likely one."""
        for reading in readings if self.names else ():
            try:
                match = self.names and self.names.entry(reading.name, reading.printing)
            except InputError as error:
                self.fail(line, str(error))
                return reading
            if self.names and match:
                return reading._replace(name=self.names.spelling(match))
        reading = [each for each in readings if each.likely][-1]
        return reading._replace(name=reading.name.translate(_STRAIGHT))

    def declared(self, text: str, names: Iterable[str]) -> str | None:
        """The zone or choice of the format that has this name."""
        names = list(names)
        same = [name for name in names if name == text]
        same += [name for name in names if normalize(name) == normalize(text)]
        same += [name for name in names if letters_only(name) == letters_only(text) != ""]
        return same[0] if same else None

    def zone(self, usual: str) -> str:
        """What the format calls `main`, `side` or another usual zone."""
        zones = self.declared_zones
        alike = (zone for zone in zones if meaning("zones", zone) == usual)
        unlike = zones[0] if zones and usual == "main" else usual
        return usual if usual in zones else next(alike, unlike)

    def add(self, zone: str, name: str, copies: int, line: int, tags: Iterable[str] = ()) -> None:
        """Put copies in a zone."""
        key = name if self.names and self.knows(name) else loose(name)
        if key not in self._spellings or (" // " in name and " // " not in self._spellings[key]):
            self._spellings[key] = name
        cards = self._zones.setdefault(zone, {})
        cards[key] = cards.get(key, 0) + copies
        self._lines.setdefault(key, line)
        for tag in tags:
            self._tags.setdefault(key, {}).setdefault(normalize(tag), tag)

    def leave_out(self, name: str) -> None:
        """Pass over a card that the list marks as outside the deck."""
        self._left_out.append(name)

    def copies(self, zone: str | None = None) -> int:
        """How many copies there are so far, in a zone or in all."""
        zones = (cards for name, cards in self._zones.items() if zone in (None, name))
        return sum(sum(cards.values()) for cards in zones)

    def choice(self, usual: str, value: str = "") -> str:
        """What the format calls `commander`, `hero` or another usual choice."""
        if own := self.declared(usual, self.choices):
            return own
        if usual in ("commander", "identity", "leader"):
            fitting = [name for name in self.choices if isinstance(self.choices[name], CardChoice)]
        else:
            fitting = [name for name in self.choices if self.option(name, value)]
        return fitting[0] if len(fitting) == 1 else usual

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
        return self.declared(value, options) or self.declared(short, options)

    def pick(self, usual: str, readings: Sequence[CardReading], line: int) -> None:
        """Record a pick: a card, or one of a choice's options."""
        choice = self.choice(usual, readings[0].name)
        if isinstance(self.choices.get(choice), tuple):
            name = self.option(choice, readings[0].name) or readings[0].name
        else:
            name = self.resolve(readings, line).name
        if name not in self._picks.setdefault(choice, []):
            self._picks[choice].append(name)

    def _pick_from_sideboard(self) -> None:
        """MTGO keeps a picked card in the sideboard, which the format may not even have."""
        choice = self.choice("commander")
        if (
            isinstance(self.choices.get(choice), CardChoice)
            and choice not in self._picks
            and "side" not in self.declared_zones
            and self.copies("side") == 1
        ):
            name = self._spellings[next(key for key, n in self._zones.pop("side").items() if n)]
            self._picks[choice] = [name]
            note(f"{self.origin}: took {shown(name)}, alone in the sideboard, as the {choice}.")

    def _pick_from_main(self) -> None:
        """Some clients list the picked card with the rest, though the format keeps it apart."""
        if self.format is None or self.names is None:
            return
        rules = {"".join(normalize(rule).split()) for rule in self.format.rules}
        main = self._zones.get(self.zone("main"), {})
        for choice, pick in self.format.picks.items():
            if choice in self._picks or f"only(name!={normalize(choice)}.name)" not in rules:
                continue
            for name in map(self.names.spelling, self.names.matches(str(pick))):
                if main.get(name) == 1:
                    del main[name]
                    note(f"{self.origin}: took the list's {shown(name)} as the {choice} itself.")

    def finish(self) -> Decklist:
        """The decklist, or all that is wrong with it."""
        raise_together(self._errors)
        self._pick_from_sideboard()
        self._pick_from_main()
        if self._left_out:
            note(f"{self.origin}: left out as not in the deck: {listing(self._left_out)}.")
        spelt = self._spellings
        return Decklist(
            zones={z: {spelt[k]: n for k, n in cards.items()} for z, cards in self._zones.items()},
            tags={spelt[key]: tuple(tags.values()) for key, tags in self._tags.items()},
            picks={choice: tuple(names) for choice, names in self._picks.items()},
            origin=self.origin,
            lines={spelt[key]: line for key, line in self._lines.items()},
        )
