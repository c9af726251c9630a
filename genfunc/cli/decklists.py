"""Printing decks, for `sample` and `list`."""

from collections.abc import Iterable, Mapping

from genfunc.cli.output import data, print_json
from genfunc.deckspace.results import Deck


def print_decks(decks: Iterable[tuple[str, Deck]], fields: Mapping[str, object] | None) -> None:
    """Print each deck as a decklist under its comment, or with `fields`, all as one JSON object."""
    if fields is not None:
        every = [deck for _, deck in decks]
        choices = [dict(deck.choices) for deck in every]
        print_json({"decks": [deck.to_dict() for deck in every], "choices": choices, **fields})
        return
    for at, (comment, deck) in enumerate(decks):
        data("\n" * (at > 0) + f"# {comment}\n{deck}\n")
