"""What `sample`, `decks`, `validate` and `compare` return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from types import MappingProxyType
from typing import NamedTuple

from genfunc.display.escaping import plain
from genfunc.display.numbers import brief_count
from genfunc.display.pages import aligned
from genfunc.kernels.digits import to_text, with_separators
from genfunc.model import Number

_SHOWN = 10
"""The most decks that a notebook shows of a sample."""


@dataclass(frozen=True, eq=False, repr=False)
class Deck(Mapping[str, Mapping[str, int]]):
    """Copies by zone and card, `deck["main"]["Fighter"]`, and what is picked for each choice.

    As text it is a decklist that `validate` and `odds` read.
    """

    zones: Mapping[str, Mapping[str, int]]
    choices: Mapping[str, Number | str]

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

    def __repr__(self) -> str:
        from genfunc.files.decklists import write_decklist

        return write_decklist(self.zones, self.choices).rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


class Decks(tuple[Deck, ...]):
    """Some decks."""

    __slots__ = ()

    def __repr__(self) -> str:
        more = [f"# and {len(self) - _SHOWN:,} more"] * (len(self) > _SHOWN)
        return "\n\n".join([*(f"# {n}\n{d!r}" for n, d in enumerate(self[:_SHOWN])), *more]) or "()"

    def _repr_html_(self) -> str:
        decks = "".join(deck._repr_html_() for deck in self[:_SHOWN])
        more = f"<p>and {len(self) - _SHOWN:,} more</p>" * (len(self) > _SHOWN)
        return f'<div style="display: flex; flex-wrap: wrap; gap: 2em">{decks}</div>{more}'


class Broken(NamedTuple):
    """A rule that a deck breaks, what was found, and the cards at fault."""

    rule: str
    found: str
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{plain(self.rule)}: {plain(self.found)}"


@dataclass(frozen=True, repr=False)
class Validation:
    """Whether a deck is legal. It is true if it is."""

    legal: bool
    broken: tuple[Broken, ...] = ()
    index: int | None = None
    """The deck's number in the order of `decks`, if it was asked for and there is one."""

    def __bool__(self) -> bool:
        return self.legal

    def __repr__(self) -> str:
        return "\n".join([self._verdict(), *(f"  {broken}" for broken in self.broken)])

    def _verdict(self) -> str:
        if self.broken:
            rules = "1 rule" if len(self.broken) == 1 else f"{len(self.broken):,} rules"
            return f"Illegal: the deck breaks {rules}."
        return "Legal." if self.index is None else f"Legal: deck number {to_text(self.index)}."

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><code>{escape(rule)}</code>: {escape(found)}</li>"
            for rule, found, _ in self.broken
        )
        return f"<p>{self._verdict()}</p>" + f"<ul>{items}</ul>" * bool(items)


class Example(NamedTuple):
    """A deck that is legal in one format, and what it breaks in the other."""

    deck: Deck
    broken: tuple[Broken, ...]


@dataclass(frozen=True, repr=False)
class Comparison:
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
            (label, with_separators(n) + f" ≈ {brief_count(n).lstrip('≈ ')}" * (n >= 10**30))
            for label, n in zip(labels, counts, strict=True)
        ]

    def _examples(self) -> Iterator[str]:
        examples = (self.first_example, "first", "second"), (self.second_example, "second", "first")
        for example, here, there in examples:
            if example is not None:
                reasons = "".join(f"#   {broken}\n" for broken in example.broken)
                heading = f"# Legal only in the {here}. In the {there} it breaks:"
                yield f"{heading}\n{reasons}{example.deck}"

    def __repr__(self) -> str:
        long = max(self.only_first, self.both, self.only_second) >= 10**30
        lines = aligned(self._counts(), left={0, 1} if long else {0})
        return "\n\n".join(["\n".join(lines), *self._examples()])

    def _repr_html_(self) -> str:
        rows = "".join(f"<tr><th>{label}</th><td>{n}</td></tr>" for label, n in self._counts())
        examples = "".join(f"<pre>{escape(text)}</pre>" for text in self._examples())
        return f"<table>{rows}</table>{examples}"
