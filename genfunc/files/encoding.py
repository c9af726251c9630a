"""Bytes to text, for files that do not say how they are encoded.

This would be one library call if any read all the files that genfunc promises to read. chardet and
charset-normalizer garble short Western lists such as `1 Dandân`, and chardet, once kept to
Windows-1252 and Unicode, garbles Russian, Greek and Chinese ones. ftfy misses UTF-16 that has no
byte order mark. So the sure signs are tried first, and charset-normalizer guesses only where whole
words lie outside ASCII.
"""

import codecs
import re

from genfunc.errors import InputError, note, warn
from genfunc.values import shown

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = (
    (
        b"PK\x03\x04",
        "a workbook or a zip archive, not text. If it holds cards, give it with --pool",
    ),
    (b"\x1f\x8b", "compressed with gzip. Unpack it first"),
    (b"\xfd7zXZ", "compressed with xz. Unpack it first"),
    (b"BZh91AY", "compressed with bzip2. Unpack it first"),
    (b"\xd0\xcf\x11\xe0", "an old or password-protected Office file. Save it as .xlsx or CSV"),
    (b"%PDF-", "a PDF. Save its content as plain text or CSV"),
    (b"{\\rtf", "rich text (RTF). Save it as plain text"),
)


def decode(data: bytes, label: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, or else from a legacy code page, which is named.

    >>> decode("2 Élan".encode("utf-16-be"), "deck.txt")
    '2 Élan'
    """
    for start, what in _NOT_TEXT:
        if data.startswith(start):
            raise InputError(f"{label} is {what}.")
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    encoding = marked or _unmarked_utf16(data[:4096]) or "utf-8"
    if encoding.startswith("utf-8") and b"\0" in data:
        raise InputError(f"{label} is not a text file. Save it as plain text, in UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and not _holds_utf8(data):
            return _legacy(data, label)
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{label}, line {line}: this is not {encoding.upper().removesuffix('-SIG')}, unlike "
            "the rest of the file. It is cut short or mixes encodings: save it again as UTF-8."
        ) from None
    if not encoding.startswith("utf-8") and "\0" in text:
        raise InputError(f"{label} is not a text file. Save it as plain text, in UTF-8.")
    return text.lstrip("\ufeff")


def _unmarked_utf16(head: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) * 8 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _holds_utf8(data: bytes) -> bool:
    """Whether this is damaged UTF-8: half or more of its characters past ASCII are valid."""
    text = data.decode("utf-8", "replace")
    unsound = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * unsound


def _legacy(data: bytes, label: str) -> str:
    """Windows-1252, unless whole words lie outside ASCII, as they do in other scripts.

    The guess at another code page is often wrong for a short file, so it is a warning. Either
    remark quotes a line as it was read, since only the user can tell whether it is garbled.
    """
    encoding, say = "windows-1252", note
    if re.search(rb"[\xa1-\xb6\xb8-\xff]{3}", data):
        from charset_normalizer import from_bytes

        guess = from_bytes(data).best()
        encoding, say = guess.encoding if guess else encoding, warn
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{label}, line {line}: the encoding is neither UTF-8, UTF-16 nor Windows-1252. "
            "Save the file as UTF-8."
        ) from None
    rows = enumerate(text.split("\n"), 1)
    line, sample = next(((at, row) for at, row in rows if not row.isascii()), (1, text))
    say(
        f"{label} is not UTF-8, so it was read as {encoding}. Line {line} then reads "
        f"{shown(sample.strip())}. If that is garbled, save the file as UTF-8."
    )
    return text
