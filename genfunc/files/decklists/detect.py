"""Reads a decklist of any family: cleans the text, tells its family, and calls that reader."""

import re

from genfunc import values
from genfunc.content import InputFile
from genfunc.errors import InputError, LimitError
from genfunc.files.decklists import forge, hearthstone, passcodes, tables, titled
from genfunc.files.decklists.account import Account
from genfunc.files.decklists.builder import build_decklist
from genfunc.files.decklists.lines import DeckLine, lines_of
from genfunc.files.decklists.typed import read_typed
from genfunc.files.decklists.words import line_shape
from genfunc.files.reading import label_of, read_text, unix_lines
from genfunc.limits import show_bytes
from genfunc.model import Decklist, Format

MAX_SIZE = 10 * 10**6
"""For JSON, in which some sites give all the data of every card."""
MAX_TEXT = 2 * 10**6
MAX_LINE = 1000

# Each family's test and its reader. A list that fits none is a typed one.
_LINE_FAMILIES = (
    (passcodes.is_ydk, passcodes.read_ydk),
    (passcodes.is_ydke, passcodes.read_ydke),
    (hearthstone.is_hearthstone, hearthstone.read_hearthstone),
    (forge.is_forge, forge.read_forge),
    (titled.is_titled, titled.read_titled),
)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_XML = re.compile(r"\s*<[?!A-Za-z]")
# JSON under a comment or a fence counts, so that the JSON reader can point at that line.
_JSON = re.compile(
    r'(?:\s*+(?://|```).*+)?\s*(?:\{\s*["}]|\[\s*(?:\{|\[\s*"|"(?:[^"\\]|\\.)*"\s*,|[0-9]+\s*,))'
)
_FORMAT_FILE = re.compile(r"^(?:rules|cards) *= *\[", re.MULTILINE)


def read_decklist(
    path: InputFile, format: Format | None = None, *, size: int | None = None
) -> Decklist:
    """The deck in a file; `-` is standard input."""
    return parse_decklist(read_text(path, MAX_SIZE), label_of(path), format, size=size)


def parse_decklist(
    text: str, origin: str = "decklist", format: Format | None = None, *, size: int | None = None
) -> Decklist:
    """The deck in a list of any family.

    A format lends the names of its zones and choices. Its cards settle doubtful lines, and so does
    `size`, the size of the game's main deck.
    """
    limit = MAX_SIZE if _JSON.match(values.text(text, "A decklist")) else MAX_TEXT
    if len(text) > limit:
        raise LimitError(f"{origin} is larger than {show_bytes(limit)}, a decklist's limit.")
    text, account = _INVISIBLE.sub("", unix_lines(text)), Account(origin, format, size)
    if control := _CONTROL.search(text):
        place = account.place(DeckLine(text.count("\n", 0, control.start()) + 1, ""))
        raise InputError(
            f"{place} has the control character {control[0]!r}. Save it as plain text."
        )
    _read(text, account)
    deck = build_decklist(account)
    # A zone's heading with nothing under it is how an empty deck is written.
    headings = (section.heading for section in account.sections)
    if not deck.zones and not any(heading and heading.role == "zone" for heading in headings):
        raise InputError(f"{origin} holds no cards. A card's line looks like `4 Ember Fox`.")
    return deck


def is_deck_code(text: str) -> bool:
    """Whether one word is a whole deck."""
    lines = [DeckLine(1, text)]
    return " " not in text and (passcodes.is_ydke(lines) or hearthstone.is_hearthstone(lines))


def _read(text: str, account: Account) -> None:
    if _XML.match(text):
        from genfunc.files.decklists.markup import read_markup

        read_markup(text, account)
    elif _JSON.match(text):
        from genfunc.files.decklists.objects import read_json

        read_json(text, account)
    elif _FORMAT_FILE.search(text):
        raise InputError(
            f"{account.origin} looks like a format file, not a decklist. "
            "A decklist has lines like `4 Ember Fox`."
        )
    elif tables.header_of(text):
        tables.read_table(text, account)
    else:
        lines = lines_of(text)
        for line in lines:
            if len(line.text) > MAX_LINE and not line_shape("layout").fullmatch(line.text):
                raise LimitError(
                    f"{account.place(line)} is longer than the limit of {MAX_LINE:,} characters."
                )
        next((read for fits, read in _LINE_FAMILIES if fits(lines)), read_typed)(lines, account)
