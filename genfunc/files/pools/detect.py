"""The first step in reading a pool or a collection: is it a workbook, JSON or delimited text?

The content decides, since extensions are often wrong and standard input has none.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

from genfunc.content import Content
from genfunc.errors import InputError
from genfunc.files.encoding import decode
from genfunc.files.pools.cells import Spreadsheet
from genfunc.files.pools.sheets import WantedHeadings
from genfunc.files.reading import read_bytes, unix_lines


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pause the garbage collector, which would scan millions of new objects again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if not gc.get_freeze_count():
                # This ages the new objects at once, where the collector would scan them twice.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def read_workbook_or_text(file: Content, wanted: WantedHeadings) -> Spreadsheet | str:
    """A workbook's table, or any other file's text.

    `file` comes from `sources`, and is emptied, so that its bytes are freed before the parsing.
    """
    data, label = read_bytes(file), file.name
    file.data = b""
    if data.startswith(b"PK\x03\x04"):
        from genfunc.files.pools.workbooks import read_workbook

        return read_workbook(data, label, wanted)
    text = decode(data, label)
    if not text or text.isspace():
        raise InputError(f"{label} is empty.")
    return text if is_json(text) else unix_lines(text)


def is_json(text: str) -> bool:
    """Whether text starts as JSON does, and not as a title such as `[Draft] cards` does.

    JSON under a comment counts, so that the JSON reader can point at the comment.
    """
    comments = r"(?:\s*+(?://|/\*|```).*+){0,20}"
    table = r"""\{\s*+(?:["'}/]|\w+:|$)"""
    array = r"""\[\s*+(?:[\[\]{"'/]|[-\d.]+\s*[,\]]|$)"""
    return re.match(rf"{comments}\s*+(?:{table}|{array})", text) is not None


def first_line(text: str) -> str:
    """The first line that is not blank."""
    return text[:10000].strip().partition("\n")[0]
