"""Reads a decklist of any kind: cleans the text, tells its kind, and calls that reader."""

import re

from genfunc import values
from genfunc.content import InputFile
from genfunc.errors import InputError, LimitError
from genfunc.files.decklists import coded, titled
from genfunc.files.decklists.builder import DecklistBuilder
from genfunc.files.decklists.headings import heading_of
from genfunc.files.decklists.lines import DeckLine, tidied
from genfunc.files.decklists.typed import TypedList
from genfunc.files.reading import label_of, read_text, unix_lines
from genfunc.limits import show_bytes
from genfunc.model import Decklist, Format

MAX_SIZE = 2 * 10**6
MAX_LINE = 1000

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_OTHER_FILES = (
    (r'\[?\s*\{\s*"', "JSON"),
    (r'"?sep=|(?:.*[,;\t])?[" ]*(?:card |simple )?name[" ]*[,;\t]', "a table"),
    (r'.*[,;\t][" ]*(?:card |simple )?(?:name|card)[" ]*(?:\n|$)', "a table"),
    (r"(?s:.*\n)?(?:rules|cards) *= *\[", "a format file"),
)


def read_decklist(path: InputFile, format: Format | None = None) -> Decklist:
    """The deck in a file; `-` is standard input."""
    return parse_decklist(read_text(path, MAX_SIZE), label_of(path), format)


def parse_decklist(text: str, origin: str = "decklist", format: Format | None = None) -> Decklist:
    """The deck in a list of any kind.

    A format lends the names of its zones and choices, and its cards settle doubtful lines.
    """
    if len(values.text(text, "A decklist")) > MAX_SIZE:
        raise LimitError(f"{origin} is larger than {show_bytes(MAX_SIZE)}, a decklist's limit.")
    text, builder = _INVISIBLE.sub("", unix_lines(text)), DecklistBuilder(origin, format)
    if control := _CONTROL.search(text):
        place = builder.place(text.count("\n", 0, control.start()) + 1)
        raise InputError(
            f"{place} has the control character {control[0]!r}. Save it as plain text."
        )
    lines = []
    if re.match(r"\s*<[?!A-Za-z]", text):
        from genfunc.files.decklists.dek import read_dek

        read_dek(text, builder)
    else:
        raw = [tidied(line.strip()) for line in text.split("\n")]
        lines = [DeckLine(number, " ".join(line.split())) for number, line in enumerate(raw, 1)]
        _refuse_other_files(text, lines, builder)
        if coded.is_ydk(lines):
            coded.read_ydk(lines, builder)
        elif coded.is_hearthstone(lines):
            coded.read_hearthstone(lines, raw, builder)
        elif titled.is_titled(lines):
            titled.read_titled(lines, builder)
        else:
            TypedList(lines, builder).read()
    deck = builder.finish()
    # A zone's heading with nothing under it is how an empty deck is written.
    headings = (heading_of(line.text, builder) for line in lines)
    if not deck.zones and not any(heading and heading.role == "zone" for heading in headings):
        raise InputError(f"{origin} holds no cards. A card's line looks like `4 Ember Fox`.")
    return deck


def _refuse_other_files(text: str, lines: list[DeckLine], builder: DecklistBuilder) -> None:
    first = text.lstrip()[: 4 * MAX_LINE]
    for pattern, kind in _OTHER_FILES:
        if re.match(pattern, first, re.IGNORECASE) and not re.match(r"[0-9#/]|name\t", first, re.I):
            raise InputError(
                f"{builder.origin} looks like {kind}, not a decklist. "
                "Export the deck as text, with lines like `4 Ember Fox`."
            )
    for line in lines:
        if len(line.text) > MAX_LINE:
            raise LimitError(
                f"{builder.place(line.number)} is longer than the limit of {MAX_LINE:,} characters."
            )
