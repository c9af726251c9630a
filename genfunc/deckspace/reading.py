"""The result of `deck`: a decklist as it was read, so that a player can check the reading."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from genfunc.display.escaping import html_text, plain
from genfunc.display.result import Result
from genfunc.files.decklists.writing import card_lines, heading_text, write_decklist
from genfunc.text import counted, normalize

_LEFT = 'style="text-align:left"'


@dataclass(frozen=True, repr=False)
class DeckReading(Result):
    """What genfunc made of a decklist. As text it is a decklist again, with comments."""

    deck: Mapping[str, Mapping[str, int]]
    """Copies by zone and card. The main deck comes first."""
    choices: Mapping[str, str | tuple[str, ...]]
    """The commander, hero and the like. Several picks are a tuple."""
    card_tags: Mapping[str, tuple[str, ...]]
    """The tags of each card that has some."""
    ignored: Mapping[int, str]
    """By line number, the text that is no card, pick or heading."""

    @property
    def tags(self) -> dict[str, int]:
        """The copies in the main deck that have each tag, as `odds` counts them."""
        spellings: dict[str, str] = {}
        copies: Counter[str] = Counter()
        for name, number in next(iter(self.deck.values())).items():
            for tag in self.card_tags.get(name, ()):
                copies[spellings.setdefault(normalize(tag), tag)] += number
        return dict(copies)

    def as_json(self) -> dict[str, object]:
        return {
            "deck": {zone: dict(cards) for zone, cards in self.deck.items() if cards},
            "choices": {
                choice: pick if isinstance(pick, str) else list(pick)
                for choice, pick in self.choices.items()
            },
            "tags": self.tags,
            "ignored": [{"line": line, "text": text} for line, text in self.ignored.items()],
        }

    def to_text(self) -> str:
        blocks = [write_decklist({}, self.choices).removesuffix("Deck\n").strip()]
        for zone, cards in self.deck.items():
            heading = heading_text(zone, [*self.deck, *self.choices])
            lines = [
                " #".join([line, *self.card_tags.get(name, ())])
                for name, line in zip(cards, card_lines(cards), strict=True)
            ]
            blocks.append("\n".join([f"{heading} ({sum(cards.values())})", *lines]))
        tags = ", ".join(f"{tag} {copies}" for tag, copies in self.tags.items())
        remarks = [f"# Tags: {tags}"] if tags else []
        remarks += [
            f"# Ignored, line {line}: {_short(text)}" for line, text in self.ignored.items()
        ]
        return plain("\n\n".join(filter(None, [*blocks, "\n".join(remarks)])), keep="\n")

    def to_html(self) -> str:
        tables = [
            _table(
                f"{zone}: {counted(sum(cards.values()), 'card')}",
                (
                    (f"{copies:,}", name, ", ".join(self.card_tags.get(name, ())))
                    for name, copies in cards.items()
                ),
            )
            for zone, cards in self.deck.items()
        ]
        picks = [
            (choice, pick)
            for choice, picked in self.choices.items()
            for pick in ([picked] if isinstance(picked, str) else picked)
        ]
        others = {
            "Picks": picks,
            "Tags in the main deck": [(f"{copies:,}", tag) for tag, copies in self.tags.items()],
            "Ignored": [(f"line {line}", _short(text)) for line, text in self.ignored.items()],
        }
        tables += [_table(caption, rows) for caption, rows in others.items() if rows]
        layout = "display: flex; flex-wrap: wrap; align-items: flex-start; gap: 2em"
        return f'<div style="{layout}">{"".join(tables)}</div>'


def _short(text: str) -> str:
    return text if len(text) <= 70 else text[:69] + "…"


def _table(caption: str, rows: Iterable[tuple[str, ...]]) -> str:
    """A table whose first column lines up on the right, as numbers do."""
    body = "".join(
        f'<tr><td style="text-align:right">{html_text(plain(first))}</td>'
        + "".join(f"<td {_LEFT}>{html_text(plain(cell))}</td>" for cell in others)
        + "</tr>"
        for first, *others in rows
    )
    return f"<table><caption {_LEFT}>{html_text(plain(caption))}</caption>{body}</table>"
