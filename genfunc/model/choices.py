"""What a player picks besides the deck: a choice, and how a pick is written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from genfunc import values
from genfunc.errors import InputError
from genfunc.text import normalize
from genfunc.values import Number, scalar_text, shown

ONE_PICK = range(1, 2)
MAX_PICK = 100


@dataclass(frozen=True)
class CardChoice:
    """A choice of one card among those that `selector` picks: `{ from = "..." }`."""

    selector: str
    owned: bool = False
    """With a collection, only a card that it holds can be picked."""

    def selecting(self, selector: str) -> "CardChoice":
        """The same choice, among other cards."""
        return replace(self, selector=selector)


@dataclass(frozen=True)
class SeveralCards(CardChoice):
    """A choice of cards with a `pick`: how many different ones are picked, in no order."""

    pick: range = ONE_PICK
    hides_word: bool = True
    """If not, its bare name in a selector is still the cards' tag or value, and not the pick."""


class SeveralOptions(tuple[Number | str, ...]):
    """The options of a choice with a `pick`: how many different ones are picked, in no order."""

    pick = ONE_PICK

    def __eq__(self, other: object) -> bool:
        return self.pick == pick_range(other) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


Choice = tuple[Number | str, ...] | CardChoice
PickedValue = Number | str | tuple[Number | str, ...]
"""What a deck has picked for a choice: an option or a card's name, or a tuple of several."""


def pick_range(choice: object) -> range:
    """How many options or cards may be picked for a choice."""
    return choice.pick if isinstance(choice, SeveralCards | SeveralOptions) else ONE_PICK


def pick_text(pick: PickedValue) -> str:
    """A pick as `--set` takes it: `Dis+Mars`."""
    return "+".join(map(scalar_text, pick)) if isinstance(pick, tuple) else scalar_text(pick)


def split_pick(text: str, is_known: Callable[[str], object]) -> list[str]:
    """The parts of `Dis+Mars`. A known name that has a plus sign in it stays whole.

    >>> split_pick("C++ + Go", {"C++", "Go"}.__contains__), split_pick("none", {"Go"}.__contains__)
    (['C++', 'Go'], [])
    """
    if normalize(text) in ("", "none", "(none)") and not is_known(text.strip()):
        return []
    pieces, parts = text.split("+"), []
    while pieces:
        joined = ["+".join(pieces[:end]).strip() for end in range(1, min(len(pieces), 8) + 1)]
        end = max((end for end, name in enumerate(joined, 1) if is_known(name)), default=1)
        parts.append(joined[end - 1])
        del pieces[:end]
    return parts


def choice_of(name: str, given: object) -> Choice:
    """A choice from a list of options, or from `{"from": selector or list, "pick": 2}`."""
    if isinstance(given, CardChoice | SeveralOptions):
        return given
    if not isinstance(given, Mapping | str):
        return _options(name, given)
    table = given if isinstance(given, Mapping) else {}
    is_cards = isinstance(table.get("from"), str)
    pick = _pick_range(name, table.get("pick", 1))
    of_cards = {"owned"} if pick == ONE_PICK else {"owned", "hides_word"}
    if table.keys() - {"pick", *(of_cards if is_cards else ())} != {"from"}:
        raise InputError(
            f'The choice `{name}` must be a list of options, or {{ from = "SELECTOR" }}. For '
            'several, add `pick = 2` or `pick = "1..2"`; `from` may then be a list.'
        )
    if is_cards:
        owned = values.truth(table.get("owned", False), f"`owned` of the choice `{name}`")
        among = values.word(table["from"], f"`from` of the choice `{name}`")
        if pick == ONE_PICK:
            return CardChoice(among, owned)
        hides = values.truth(table.get("hides_word", True), f"`hides_word` of the choice `{name}`")
        return SeveralCards(among, owned, pick, hides)
    options = SeveralOptions(_options(name, table["from"]))
    options.pick = pick
    if len(options) < pick.start:
        raise InputError(f"The choice `{name}` picks {pick.start} of only {len(options)} options.")
    return tuple(options) if pick == ONE_PICK else options


def _pick_range(name: str, given: object) -> range:
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop - 1}"
    text = scalar_text(given) if type(given) is int else given
    ends = isinstance(text, str) and re.fullmatch(
        r" *([0-9]{1,9}) *(?:\.\. *([0-9]{1,9}) *)?", text
    )
    if not ends or not max(int(ends[1]), 1) <= int(ends[2] or ends[1]) <= MAX_PICK:
        raise InputError(
            f"`pick` of the choice `{name}` is a whole number from 1 to {MAX_PICK}, or a range in "
            f'quotes such as "1..2" or "0..1", not {shown(given)}.'
        )
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def range_text(numbers: range) -> str:
    """`2`, or `1 to 2`."""
    return str(numbers.start) if len(numbers) == 1 else f"{numbers.start} to {numbers[-1]}"


def _options(name: str, given: object) -> tuple[Number | str, ...]:
    what = f"The choice `{name}`"
    options = [values.scalar(each, f"An option of `{name}`") for each in values.listed(given, what)]
    if not options:
        raise InputError(f"{what} has no options, so there could be no deck. List at least one.")
    seen: set[Number | str] = set()
    for option in options:
        same = normalize(option) if isinstance(option, str) else option
        if same in seen:
            raise InputError(f"{what} lists {shown(option)} twice. Keep one.")
        seen.add(same)
    return tuple(options)


def choice_text(choice: Choice) -> str:
    """What can be picked, in a few words."""
    if isinstance(choice, CardChoice):
        cards = f"{range_text(choice.pick)} cards" if isinstance(choice, SeveralCards) else "a card"
        return f"{cards} with {choice.selector}"
    options = ", ".join(map(shown, choice))
    return (
        f"{range_text(choice.pick)} of {options}" if isinstance(choice, SeveralOptions) else options
    )
