"""Makes the `Decklist` from an account: spells each card one way, and adds up its copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from genfunc.errors import InputError
from genfunc.files.decklists.account import NO_LINE, Account, ListedCard, listing, listing_lines
from genfunc.files.decklists.boundary import MOST_PICKED
from genfunc.files.decklists.checks import check_list
from genfunc.files.decklists.decorations import CardReading, likeliest
from genfunc.files.decklists.lines import DeckLine
from genfunc.files.decklists.placing import Placement
from genfunc.files.decklists.words import is_word, meaning
from genfunc.files.names import loose
from genfunc.model import Decklist
from genfunc.text import normalize
from genfunc.values import shown

_STRAIGHT = str.maketrans("‘’“”„", '\'\'"""')
# What may be a decoration, though it is too like a name to be taken off: `Fox M10`, `Fox 7/99`.
_TRAILER = re.compile(r"(?<=\w)(?:\W{1,3}(?:[A-Z][A-Z0-9]{2,3}|[0-9]+/[0-9]+)|\W{1,4}| // .*)$")


def build_decklist(account: Account) -> Decklist:
    """The deck in an account, or all that is wrong with it."""
    account.raise_errors()
    builder = _DecklistBuilder(account)
    for choice, card in account.picks:
        builder.pick(choice, card)
    left_out = []
    placement = Placement(account)
    check_list(placement)
    for card, home, tag in placement.cards():
        if home.role == "pick":
            builder.pick(home.name, card)
        elif home.role == "outside":
            left_out.append(likeliest(card.readings, account.habits).name)
            account.ignored.append(card.line)
        else:
            builder.add(home.name, card, tag)
    account.raise_errors()
    if left_out:
        account.note(NO_LINE, f"left out as not in the deck: {listing(left_out)}.")
    for section in account.sections:
        if section.heading and section.heading.role == "pile" and section.cards:
            account.note(section.line, f"took {shown(section.line.text)} as a pile of its own.")
    return builder.finish()


def build_main_deck(account: Account) -> Decklist:
    """The same for an inline list, which has no headings or totals to weigh."""
    account.raise_errors()
    builder = _DecklistBuilder(account)
    for section in account.sections:
        for card in section.cards:
            builder.add(account.glossary.main, card, "")
    account.raise_errors()
    for line, message in account.doubts:
        account.warn(line, message)
    return builder.finish()


def _stem(name: str) -> str:
    return loose(_TRAILER.sub("", name)).removeprefix("foil ")


def _twins(account: Account) -> dict[str, list[ListedCard]]:
    """The cards whose names differ only in what may be a printing, by the name without it."""
    alike: dict[str, dict[str, ListedCard]] = defaultdict(dict)
    for section in account.sections:
        for card in section.cards:
            if not card.line.number:  # An inline list has no printings.
                continue
            likely = likeliest(card.readings, account.habits)
            later = card.readings[card.readings.index(likely) :]
            barer = (r for r in later if r.name != likely.name and r.name in likely.name)
            bare = next(barer, likely)
            is_variant = bare is not likely and any(is_word(p, "variants") for p in bare.printing)
            if not is_variant and not any(account.glossary.knows(r.name) for r in card.readings):
                alike[_stem(bare.name)].setdefault(loose(likely.name), card)
    return {bare: list(cards.values()) for bare, cards in alike.items() if len(cards) > 1}


class _DecklistBuilder:
    """Adds up cards by zone and name. With a format, names are spelt as its cards are."""

    def __init__(self, account: Account) -> None:
        self.account, self.glossary = account, account.glossary
        self.twins = _twins(account)
        self.zones: dict[str, Counter[str]] = defaultdict(Counter)
        self.spellings: dict[str, str] = {}
        self.tags: dict[str, dict[str, str]] = defaultdict(dict)
        self.lines: dict[str, int] = {}
        self.picks: dict[str, list[str]] = defaultdict(list)

    def _reading(self, card: ListedCard) -> CardReading:
        """The reading that the pool confirms, or else the likeliest."""
        try:
            if known := self.glossary.card(card.readings):
                return known
        except InputError as error:
            self.account.fail(card.line, str(error))
        reading = likeliest(card.readings, self.account.habits)
        # A printing that would split one card in two is taken off, even if it is no habit.
        if self.twins:
            doubtful = (each for each in card.readings if each.trust not in ("always", "never"))
            reading = next((each for each in doubtful if _stem(each.name) in self.twins), reading)
        name = reading.name
        return reading if name.isascii() else reading._replace(name=name.translate(_STRAIGHT))

    def add(self, zone: str, card: ListedCard, heading: str) -> None:
        """Put copies in a zone, tagged with the heading above them."""
        reading = self._reading(card)
        name = reading.name
        key = name if self.glossary.knows(name) else loose(name)
        if key not in self.spellings or (" // " in name and " // " not in self.spellings[key]):
            self.spellings[key] = name
        self.zones[zone][key] += card.copies
        self.lines.setdefault(key, card.line.number)
        categories = (category.partition("{")[0].strip() for category in reading.categories)
        for tag in filter(None, (*reading.tags, *categories, heading)):
            self.tags[key].setdefault(normalize(tag), tag)

    def pick(self, usual: str, card: ListedCard) -> None:
        """Record a pick: a card, or one of a choice's options."""
        written = card.readings[0].name
        choice = self.glossary.choice(usual, written)
        if choice in self.glossary.choices and not self.glossary.picks_cards(choice):
            name = self.glossary.option(choice, written) or written
        else:
            name = self._reading(card).name
        if name not in self.picks[choice]:
            self.picks[choice].append(name)

    def finish(self) -> Decklist:
        """The decklist, with its picks where the format keeps them."""
        self._warn_of_twins()
        self._place_companions()
        self._pick_from_sideboard()
        self._pick_from_main()
        spelt = self.spellings
        zones = {zone: cards for zone, cards in self.zones.items() if cards}
        return Decklist(
            zones={zone: {spelt[k]: n for k, n in cards.items()} for zone, cards in zones.items()},
            tags={spelt[key]: tuple(tags.values()) for key, tags in self.tags.items()},
            picks={choice: tuple(names) for choice, names in self.picks.items()},
            origin=self.account.origin,
            lines={spelt[key]: line for key, line in self.lines.items()},
            ignored=_by_number(self.account.ignored),
        )

    def _warn_of_twins(self) -> None:
        for cards in self.twins.values():
            lines = [card.line for card in cards]
            if len({self._reading(card).name for card in cards}) == 1:
                advice = "as one card. If they are not, put each name in double quotes."
            else:
                advice = "as different cards. If they are one, write it in one way."
            self.account.warn(lines[0], f"took {listing_lines(lines)} {advice}")

    def _place_companions(self) -> None:
        """A companion is in the sideboard, if the format has one. Clients differ on listing it."""
        side = self.glossary.side
        for choice, names in self.picks.items():
            if meaning("picks", choice) == "companion" and self.glossary.picks_cards(choice):
                for name in filter(self.glossary.knows, names):
                    self.spellings.setdefault(name, name)
                    if side in self.glossary.zones:
                        self.zones[side].setdefault(name, 1)
                    else:
                        self.zones[side].pop(name, None)

    def _pick_from_sideboard(self) -> None:
        """MTGO keeps picked cards in the sideboard, which the format may not even have."""
        choice, side = self.glossary.choice("commander"), self.glossary.side
        if not self.glossary.picks_cards(choice) or side in self.glossary.zones:
            return
        cards = self.zones[side]
        if choice not in self.picks and 0 < len(cards) == cards.total() <= MOST_PICKED:
            names = self.picks[choice] = [self.spellings[key] for key in self.zones.pop(side)]
            message = f"took {listing(names)}, alone in the sideboard, as the {choice}."
            self.account.note(NO_LINE, message)

    def _pick_from_main(self) -> None:
        """Some clients list a card that `--set` picks with the rest, though it is kept apart."""
        format, names = self.glossary.format, self.glossary.names
        if format is None or names is None:
            return
        rules = {"".join(normalize(rule).split()) for rule in format.rules}
        main = self.zones[self.glossary.main]
        for choice, pick in format.picks.items():
            if choice in self.picks or f"only(name!={normalize(choice)}.name)" not in rules:
                continue
            text = str(pick)
            matches = names.matches(text) or [m for p in text.split("+") for m in names.matches(p)]
            for name in map(names.spelling, matches):
                if main.get(name) == 1:
                    del main[name]
                    message = f"took the list's {shown(name)} as the {choice} itself."
                    self.account.note(NO_LINE, message)


def _by_number(lines: Iterable[DeckLine]) -> dict[int, str]:
    """The text of some lines. XML and JSON may have several things on one."""
    texts: dict[int, list[str]] = defaultdict(list)
    for line in sorted(set(lines)):
        texts[line.number].append(line.text)
    return {number: "; ".join(parts) for number, parts in texts.items()}
