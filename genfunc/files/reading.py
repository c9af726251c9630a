"""Bytes, text and TOML from a user's file, within the limits that docs/files.md states."""

import codecs
import os
import re
import sys
from decimal import Decimal
from typing import Any, BinaryIO

from genfunc.content import Content, InputFile, MissingContent
from genfunc.errors import InputError, LimitError, note
from genfunc.limits import show_bytes
from genfunc.values import MAX_DEPTH, MAX_DIGITS, shown

MAX_FILE = 600 * 10**6
MAX_TOML = 50 * 10**6
_CHUNK = 1 << 20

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


def label_of(path: InputFile) -> str:
    """What messages call a file."""
    if isinstance(path, Content):
        return path.name
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A file is given by its path, not by {shown(path)}.")
    name = os.fsdecode(path)
    return "standard input" if name == "-" else name


def read_bytes(path: InputFile, limit: int = MAX_FILE) -> bytes:
    """A file's content; `-` is standard input."""
    if isinstance(path, Content):
        return _content_bytes(path, limit)
    label = label_of(path)
    try:
        if os.fspath(path) == "-":
            if not hasattr(sys.stdin, "buffer"):
                raise InputError("There is no standard input to read. Give a file's path.")
            return _drain(sys.stdin.buffer, label, limit)
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise _too_large(label, limit)
            return file.read(size) if size else _drain(file, label, limit)
    except FileNotFoundError:
        raise InputError(f"{label}: no such file.{_nearest_file(label)}") from None
    except IsADirectoryError:
        raise InputError(f"{label} is a folder. Give a file in it.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{shown(label)} cannot be read: {reason}.") from None


def _content_bytes(content: Content, limit: int) -> bytes:
    """Text is encoded, so that it meets the same checks and limits as a saved file."""
    if isinstance(content, MissingContent):
        raise InputError(
            f"The file {shown(content.name)} is not attached. Attach it under that name: "
            "content is never completed from the disk."
        )
    data = content.data
    if isinstance(data, str) and len(data) <= limit:
        try:
            data = data.encode()
        except UnicodeEncodeError:
            raise InputError(f"{content.name} is not valid Unicode. Give its bytes.") from None
    if isinstance(data, str) or len(data) > limit:
        raise _too_large(content.name, limit)
    return data


def _drain(stream: BinaryIO, label: str, limit: int) -> bytes:
    """A stream of unknown length, which may never end."""
    chunks, size = [], 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        if size > limit:
            raise _too_large(label, limit)
        chunks.append(chunk)
    return b"".join(chunks)


def _too_large(label: str, limit: int) -> LimitError:
    return LimitError(f"{label} is larger than {show_bytes(limit)}, the limit for such a file.")


def too_deep(label: str) -> LimitError:
    """The error for a file that is nested too deeply."""
    return LimitError(f"{label} is nested past the limit of {MAX_DEPTH} levels.")


def too_long(label: str) -> LimitError:
    """The error for a file that holds an enormous number."""
    return LimitError(f"{label} holds a number of more than the limit of {MAX_DIGITS:,} digits.")


def _nearest_file(path: str) -> str:
    from genfunc.text import nearest

    folder, name = os.path.split(path)
    try:
        near = nearest(name, os.listdir(folder or ".")[:2000], 1)
    except OSError:
        return ""
    return f" Did you mean {os.path.join(folder, near[0])}?" if near else ""


def read_text(path: InputFile, limit: int = MAX_FILE) -> str:
    """A file's text, in whatever encoding it was saved, with every line ending in `\\n`."""
    return unix_lines(decode(read_bytes(path, limit), label_of(path)))


def unix_lines(text: str) -> str:
    """Text with Windows and old Mac line ends replaced."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes, label: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, or else from a legacy code page, which a note names."""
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
    """Whether at least half of the characters past ASCII are sound UTF-8, as no code page's are."""
    text = data.decode("utf-8", "replace")
    unsound = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * unsound


def _legacy(data: bytes, label: str) -> str:
    """Windows-1252, unless whole words lie outside ASCII, as they do in other scripts."""
    encoding = "windows-1252"
    if re.search(rb"[\xa1-\xb6\xb8-\xff]{4}", data):
        from charset_normalizer import from_bytes

        guess = from_bytes(data).best()
        encoding = guess.encoding if guess else encoding
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{label}, line {line}: the encoding is neither UTF-8, UTF-16 nor Windows-1252. "
            "Save the file as UTF-8."
        ) from None
    note(f"{label} is not UTF-8, so it was read as {encoding}.")
    return text


def check_depth(document: object, label: str) -> None:
    """Refuse lists and tables that are nested past the limit."""
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    raise too_deep(label)


def read_toml(path: InputFile) -> dict[str, Any]:
    """A TOML file's content. Decimals are `Decimal`, so that they stay exact."""
    return parse_toml(read_text(path, MAX_TOML), label_of(path))


def parse_toml(text: str, label: str) -> dict[str, Any]:
    """The content of TOML text that came from `label`."""
    import tomllib

    # The parser takes quadratic time over one long dotted key.
    dotted = rf"""(?:\.[ \t]*(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*){{{MAX_DEPTH + 1}}}"""
    if text.count(".") > MAX_DEPTH and re.search(dotted, text):
        raise too_deep(label)
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, label) from None
    except RecursionError:
        raise too_deep(label) from None
    except (ValueError, ArithmeticError):
        raise too_long(label) from None
    check_depth(document, label)
    return document


def _syntax_error(message: str, text: str, label: str) -> InputError:
    """The parser's complaint, with the line, a caret and the likely cause."""
    match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.DOTALL)
    if match is None:
        cause = message.removesuffix(" (at end of document)")
        return InputError(
            f"{label} is not valid TOML: {cause}, at its end. Is a quote or a bracket left open?"
        )
    number, column = int(match[2]), int(match[3]) - 1
    line = text.split("\n")[number - 1]
    start = max(column - 60, 0)
    excerpt = "".join(c if c.isprintable() else " " for c in line[start : column + 40])
    at = line[column : column + 1]
    causes = (
        (at and at in "“”‘’„", "Use straight quotes, not curly ones."),
        (at.isspace() and not at.isascii(), "That is a special space: type a plain one."),
        ("\\" in line, "Put text with backslashes in 'single quotes', or use / in paths."),
        ("Unclosed" in message, "Is a comma missing before this?"),
        ("overwrite" in message or "twice" in message, "A key may be given only once."),
        ("Invalid value" in message, 'Text needs "quotes", and true and false are lower case.'),
        (line.startswith("```"), "Remove the Markdown fence around the file."),
        (number == 1 and "=" not in line, "If this is a file of cards, give it with --pool."),
    )
    hint = next((f"\n{hint}" for applies, hint in causes if applies), "")
    return InputError(
        f"{label}, line {number}: not valid TOML: {match[1]}.\n"
        f"  {excerpt}\n  {' ' * (column - start)}^{hint}"
    )
