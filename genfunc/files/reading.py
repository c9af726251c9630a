"""The one place where a user's file is opened: as bytes, as text or as TOML.

A file is a path, `-` for standard input, or a `Content`. All three meet the size limits that
docs/files.md states, and every failure becomes an error that names the file by its `label_of`.
"""

import os
import sys
from typing import Any, BinaryIO

from genfunc.content import Content, InputFile, MissingContent
from genfunc.errors import InputError, LimitError
from genfunc.files.encoding import decode
from genfunc.files.toml import parse_toml
from genfunc.limits import show_bytes
from genfunc.text import nearest
from genfunc.values import shown

MAX_FILE = 600 * 10**6
MAX_TOML = 50 * 10**6
CHUNK = 1 << 20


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
    """Read a stream of unknown length in chunks, so that an endless one stops at the limit."""
    chunks, size = [], 0
    while chunk := stream.read(CHUNK):
        size += len(chunk)
        if size > limit:
            raise _too_large(label, limit)
        chunks.append(chunk)
    return b"".join(chunks)


def _too_large(label: str, limit: int) -> LimitError:
    return LimitError(f"{label} is larger than {show_bytes(limit)}, the limit for such a file.")


def _nearest_file(path: str) -> str:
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


def read_toml(path: InputFile) -> dict[str, Any]:
    """A TOML file's content. Decimals are `Decimal`, so that they stay exact."""
    return parse_toml(read_text(path, MAX_TOML), label_of(path))
