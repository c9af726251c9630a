"""The results of `sample`, `list`, `validate` and `compare`, each with its text, HTML and JSON.

A deck's text is a decklist that genfunc reads back. So whatever is printed beside a deck, such as
its number or the rules that it breaks, is a `#` comment.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from genfunc.display.escaping import html_text, plain
from genfunc.display.layout import aligned
from genfunc.display.result import Result
from genfunc.errors import LimitError
from genfunc.kernels.digits import magnitude, to_text, with_separators
from genfunc.model import Decklist, PickedValue
from genfunc.text import counted
from genfunc.values import scalar_text

MAX_DECKS = 1_000_000
"""The most decks that are held at once, in a sample or in JSON."""
_NOT_JUDGED = "Not judged: the format leaves out a rule that bears on this deck."
_LONG_COUNT = 10**30
_SHOWN = 10
"""The most decks that a notebook shows of a sample."""


@dataclass(frozen=True, eq=False, repr=False)
class Deck(Result, Mapping[str, Mapping[str, int]]):
    """Copies by zone and card, `deck["main"]["Fighter"]`, and what is picked for each choice.

    As text it is a decklist that `validate` and `odds` read.
    """

    zones: Mapping[str, Mapping[str, int]]
    choices: Mapping[str, PickedValue]
    """A tuple where several are picked, and no entry where none is."""

    def __post_init__(self) -> None:
        zones = {zone: MappingProxyType(dict(cards)) for zone, cards in self.zones.items()}
        object.__setattr__(self, "zones", MappingProxyType(zones))
        object.__setattr__(self, "choices", MappingProxyType(dict(self.choices)))

    def to_dict(self) -> dict[str, dict[str, int]]:
        """`{zone: {card: copies}}`, as plain dictionaries."""
        return {zone: dict(cards) for zone, cards in self.zones.items()}

    def __getitem__(self, zone: str) -> Mapping[str, int]:
        return self.zones[zone]

    def __iter__(self) -> Iterator[str]:
        return iter(self.zones)

    def __len__(self) -> int:
        return len(self.zones)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Deck):
            return self.zones == other.zones and self.choices == other.choices
        return self.to_dict() == other

    def __hash__(self) -> int:
        copies = ((zone, *each) for zone, cards in self.zones.items() for each in cards.items())
        return hash((frozenset(copies), frozenset(self.choices.items())))

    def __reduce__(self) -> tuple[type["Deck"], tuple[object, ...]]:
        return Deck, (self.to_dict(), dict(self.choices))

    def to_text(self) -> str:
        from genfunc.files.decklists import write_decklist

        return write_decklist(self.zones, self.choices).rstrip("\n")

    def as_json(self) -> dict[str, object]:
        return {"deck": self.to_dict(), "choices": _choices_json(self)}


def decklist_of(deck: Deck) -> Decklist:
    """The deck as if its text had been read back."""
    several = {n: pick if isinstance(pick, tuple) else (pick,) for n, pick in deck.choices.items()}
    return Decklist(deck.zones, picks={n: (*map(scalar_text, p),) for n, p in several.items()})


class Decks(Result, tuple[Deck, ...]):
    """A sample: a tuple of decks, and the `seed` that draws them again.

    `to_text` has every deck, but Python's prompt and a notebook show only the first few.
    """

    seed = ""

    def texts(self) -> Iterator[str]:
        """The text in pieces, one for each deck."""
        return _decklists((f"Sample {n} of {len(self)}", deck) for n, deck in enumerate(self, 1))

    def to_text(self) -> str:
        return "".join(self.texts()).rstrip("\n")

    def to_html(self) -> str:
        return _side_by_side(self)

    def as_json(self) -> dict[str, object]:
        return {**_decks_json(self), "seed": self.seed}

    def __str__(self) -> str:
        texts = [f"# {n}\n{deck}" for n, deck in enumerate(self[:_SHOWN])]
        if len(self) > _SHOWN:
            texts.append(f"# and {len(self) - _SHOWN:,} more")
        return "\n\n".join(texts) or "()"

    def _repr_html_(self) -> str:
        more = f"<p>and {len(self) - _SHOWN:,} more</p>" if len(self) > _SHOWN else ""
        return _side_by_side(self[:_SHOWN]) + more


@dataclass(frozen=True, repr=False)
class Listing(Result):
    """The decks numbered from `start` to before `end`, of `count`. Each is made when needed."""

    deck: Callable[[int], Deck]
    start: int
    end: int
    count: int

    def decks(self) -> Iterator[Deck]:
        """The decks, in order."""
        return map(self.deck, range(self.start, self.end))

    def extent(self) -> str:
        """How much is listed: `1,000 of 1,024 decks`."""
        return f"{with_separators(self.end - self.start)} of {counted(self.count, 'deck')}"

    def texts(self) -> Iterator[str]:
        """The text in pieces, one for each deck, so that a long list is printed as it is made."""
        numbers = range(self.start, self.end)
        return _decklists((f"Number {to_text(n)}", self.deck(n)) for n in numbers)

    def to_text(self) -> str:
        return "".join(self.texts()).rstrip("\n")

    def as_json(self) -> dict[str, object]:
        if self.end - self.start > MAX_DECKS:
            raise LimitError(f"--json lists at most {MAX_DECKS:,} decks at once. Lower --limit.")
        numbers = {"start": to_text(self.start), "count": to_text(self.count)}
        return {**_decks_json(tuple(self.decks())), **numbers}


def _decklists(commented: Iterable[tuple[str, Deck]]) -> Iterator[str]:
    gap = ""
    for comment, deck in commented:
        yield f"{gap}# {comment}\n{deck}\n"
        gap = "\n"


def _decks_json(decks: tuple[Deck, ...]) -> dict[str, object]:
    return {"decks": [d.to_dict() for d in decks], "choices": [*map(_choices_json, decks)]}


def _choices_json(deck: Deck) -> dict[str, object]:
    return {n: list(pick) if isinstance(pick, tuple) else pick for n, pick in deck.choices.items()}


def _side_by_side(decks: Iterable[Deck]) -> str:
    inner = "".join(deck.to_html() for deck in decks)
    return f'<div style="display: flex; flex-wrap: wrap; gap: 2em">{inner}</div>'


class Broken(NamedTuple):
    """A rule that a deck breaks, what was found, and the cards at fault."""

    rule: str
    found: str
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{plain(self.rule)}: {plain(self.found)}"


class Unchecked(NamedTuple):
    """A card or a pick whose rule the format does not test. `card` is None for the whole deck."""

    card: str | None
    reason: str

    def __str__(self) -> str:
        return plain(self.reason if self.card is None else f"{self.card}: {self.reason}")


@dataclass(frozen=True, repr=False)
class Validation(Result):
    """Whether a deck passes the rules that were tested. It is true if it does."""

    legal: bool
    broken: tuple[Broken, ...] = ()
    index: int | None = None
    """The deck's number in the order of `decks`, if it was asked for and there is one."""
    index_asked: bool = field(default=False, compare=False)
    """If so, JSON has `index` even where it is null."""
    unchecked: tuple[Unchecked, ...] = ()
    """What the deck holds that the format leaves out. With any, the deck is not judged."""
    untested: tuple[str, ...] = ()
    """The game's rules that the format tests of no deck, such as a ban list."""

    def __bool__(self) -> bool:
        return self.legal

    def to_text(self) -> str:
        lines = [_NOT_JUDGED, *(f"  {each}" for each in self.unchecked)] if self.unchecked else []
        lines += [self._verdict(), *(f"  {broken}" for broken in self.broken), *self._caveats()]
        return "\n".join(lines)

    def _caveats(self) -> list[str]:
        """What could still make a legal deck illegal."""
        return [plain(f"Not tested: {what}.") for what in self.untested if self.legal]

    def _verdict(self) -> str:
        if self.broken:
            verdict = f"illegal: the deck breaks {counted(len(self.broken), 'rule')}."
        else:
            verdict = (
                "legal." if self.index is None else f"legal: deck number {to_text(self.index)}."
            )
        return f"Under the other rules it is {verdict}" if self.unchecked else verdict.capitalize()

    def as_json(self) -> dict[str, object]:
        fields = {
            "legal": self.legal,
            "broken": [each._asdict() for each in self.broken],
            "unchecked": [each._asdict() for each in self.unchecked],
            "untested": list(self.untested),
        }
        if self.index is not None:
            return {**fields, "index": to_text(self.index)}
        return {**fields, "index": None} if self.index_asked else fields

    def to_html(self) -> str:
        items = "".join(
            f"<li><code>{html_text(rule)}</code>: {html_text(found)}</li>"
            for rule, found, _ in self.broken
        )
        verdict = "".join(
            f"<p>{html_text(line)}</p>" for line in (self._verdict(), *self._caveats())
        )
        if self.unchecked:
            omitted = "".join(f"<li>{html_text(str(each))}</li>" for each in self.unchecked)
            verdict = f"<p>{_NOT_JUDGED}</p><ul>{omitted}</ul>{verdict}"
        return f"{verdict}<ul>{items}</ul>" if items else verdict


class Example(NamedTuple):
    """A deck that is legal in one format, and what it breaks in the other."""

    deck: Deck
    broken: tuple[Broken, ...]


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """How many decks are legal in only one of two formats, and in both."""

    only_first: int
    both: int
    only_second: int
    first_example: Example | None = None
    """One of the `only_first` decks."""
    second_example: Example | None = None

    def _counts(self) -> list[tuple[str, str]]:
        labels = ("Only in the first", "In both", "Only in the second")
        counts = (self.only_first, self.both, self.only_second)
        return [
            (label, with_separators(n) + (f" ≈ {magnitude(n)}" if n >= _LONG_COUNT else ""))
            for label, n in zip(labels, counts, strict=True)
        ]

    def _examples(self) -> Iterator[str]:
        examples = (self.first_example, "first", "second"), (self.second_example, "second", "first")
        for example, here, there in examples:
            if example is not None:
                reasons = "".join(f"#   {broken}\n" for broken in example.broken)
                heading = f"# Legal only in the {here}. In the {there} it breaks:"
                yield f"{heading}\n{reasons}{example.deck}"

    def to_text(self) -> str:
        long = max(self.only_first, self.both, self.only_second) >= _LONG_COUNT
        lines = aligned(self._counts(), left={0, 1} if long else {0})
        return "\n\n".join(["\n".join(lines), *self._examples()])

    def as_json(self) -> dict[str, object]:
        return {
            "only_first": to_text(self.only_first),
            "both": to_text(self.both),
            "only_second": to_text(self.only_second),
            "first_example": _example_json(self.first_example),
            "second_example": _example_json(self.second_example),
        }

    def to_html(self) -> str:
        rows = "".join(f"<tr><th>{label}</th><td>{n}</td></tr>" for label, n in self._counts())
        examples = "".join(f"<pre>{html_text(text)}</pre>" for text in self._examples())
        return f"<table>{rows}</table>{examples}"


def _example_json(example: Example | None) -> dict[str, object] | None:
    if example is None:
        return None
    return {**example.deck.as_json(), "broken": [each._asdict() for each in example.broken]}
