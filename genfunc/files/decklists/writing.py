"""Writes a deck as a decklist, quoting any name that would not read back as the same card."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from genfunc.files.decklists.decorations import readings
from genfunc.files.decklists.glossary import Glossary
from genfunc.files.decklists.headings import heading_named, heading_of, role_of, split_heading
from genfunc.files.decklists.lines import split_copies, trailing_copies
from genfunc.files.decklists.words import line_shape, meaning
from genfunc.kernels.digits import to_text
from genfunc.values import Number, number_text

_USUAL = {"main": "Deck", "side": "Sideboard", "extra": "Extra Deck"}


def _quoted(text: str) -> str:
    """In double quotes, with everything escaped that a terminal or the reader would change."""
    body = "".join(
        json.dumps(c)[1:-1] if c in '"\\‘’“”„' or not c.isprintable() else c for c in text
    )
    return '"' + re.sub("(?<= ) ", r"\\u0020", body) + '"'


@lru_cache(maxsize=1 << 16)
def _name_text(name: str) -> str:
    """The name, in quotes if any of it could be taken for a set, a tag or a number of copies."""
    plain = (
        name[:1].isalnum()
        and name.isprintable()
        and name == " ".join(name.split()).rstrip(",;:")
        and not re.search(r"[,;] [0-9]", name)
        and split_copies(f"1 {name}") == (1, name)
        and not (trailing_copies(name) or line_shape("total").fullmatch(f"1 {name}"))
        and all(r.name == name or r.name not in name for r in readings(name))
        and not role_of(name, Glossary(None))
    )
    return name if plain else _quoted(name)


@lru_cache(maxsize=1 << 16)
def _resembles_heading(name: str) -> bool:
    word = split_heading(name.removeprefix("cards ").removeprefix("card "))[0]
    is_in_capitals = word.isupper() and len(word) > 2
    return is_in_capitals or heading_named(word, Glossary(None)).role != "unknown"


def card_lines(cards: Mapping[str, int]) -> list[str]:
    """A line for each card. One that could be a heading over the cards below it is quoted."""
    copies = list(cards.values())
    lines = []
    for at, (name, number) in enumerate(cards.items()):
        is_doubtful = _resembles_heading(name) and number in accumulate(copies[at + 1 : at + 100])
        lines.append(f"{to_text(number)} {_quoted(name) if is_doubtful else _name_text(name)}")
    return lines


def heading_text(zone: str, declared: Sequence[str]) -> str:
    """The heading that players know, unless another zone or a choice could be taken for it."""
    synonyms = [other for other in declared if meaning("zones", other) == zone]
    if zone in _USUAL and synonyms == [zone]:
        return _USUAL[zone]
    plain = zone.isidentifier() and heading_of(f"[{zone}]", Glossary(None)) == ("zone", zone, None)
    return f"[{zone if plain else _quoted(zone)}]"


def write_decklist(
    zones: Mapping[str, Mapping[str, int]],
    picks: Mapping[str, Number | str | tuple[Number | str, ...]] | None = None,
) -> str:
    """The picks, then each zone under its heading. Empty zones after the first are left out."""
    zones, picks = zones or {"main": {}}, picks or {}
    lines = [
        f"Pick {choice if choice.isidentifier() else _quoted(choice)} = "
        + (_name_text(pick) if isinstance(pick, str) else number_text(pick))
        for choice, picked in picks.items()
        for pick in (picked if isinstance(picked, tuple) else [picked])
    ]
    blocks = ["\n".join(lines)] if lines else []
    for at, (zone, cards) in enumerate(zones.items()):
        lines = card_lines({name: copies for name, copies in cards.items() if copies})
        if lines or at == 0:
            blocks.append("\n".join([heading_text(zone, [*zones, *picks]), *lines]))
    return "\n\n".join(blocks) + "\n"
