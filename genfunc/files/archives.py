"""The files in a folder or an archive, and the content of a compressed file.

Nothing is ever written to disk. A folder and an archive both give a list of `Member`s, which are
read one at a time. One `Allowance` covers all that is unpacked for a pool, so that many small
files, or compressed files in an archive, meet the same limit as one large file.
"""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import IO, NamedTuple

from genfunc.errors import GenfuncError, InputError, LimitError
from genfunc.files import reading
from genfunc.limits import show_bytes
from genfunc.values import shown

MAX_MEMBERS = 20_000
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma", b"BZh91AY": "bz2"}
"""The module that opens a file, by the file's first bytes."""


class Member(NamedTuple):
    """A file in a folder or an archive."""

    path: str
    """From the top of the folder, with `/` between the parts."""
    size: int
    open: Callable[[], IO[bytes]]


class Allowance:
    """The bytes that may still be unpacked from the folder or file called `label`."""

    def __init__(self, label: str) -> None:
        self.label, self.left = label, reading.MAX_FILE

    def check(self, size: int) -> None:
        """Refuse a size that is known in advance, before anything is unpacked."""
        if size > self.left:
            raise LimitError(
                f"{self.label} holds more than {show_bytes(reading.MAX_FILE)} once it is unpacked, "
                "which is the limit. Give only the files of cards, or a smaller database."
            )

    def read(self, open_file: Callable[[], IO[bytes]], label: str) -> bytes:
        """A file's content. It is read in chunks, so that a bomb stops at the limit."""
        content = io.BytesIO()
        with _damage_reported(label), open_file() as file:
            while chunk := file.read(reading.CHUNK):
                self.check(len(chunk))
                self.left -= len(chunk)
                content.write(chunk)
        return content.getvalue()

    def decompressed(self, data: bytes, label: str) -> bytes:
        """The content of gzip, xz or bzip2 data, and any other data as it is."""
        for start, module in _COMPRESSORS.items():
            if data.startswith(start):
                return self.read(partial(import_module(module).open, io.BytesIO(data)), label)
        return data


@contextmanager
def _damage_reported(label: str) -> Iterator[None]:
    try:
        yield
    except GenfuncError:
        raise
    except Exception as error:  # Each library has errors of its own for damaged data.
        raise InputError(
            f"{label} cannot be unpacked ({shown(str(error))}). It may be cut short or need a "
            "password: download it again, or unpack it yourself."
        ) from None


def folder_members(folder: str) -> list[Member]:
    """Every file in a folder and below it, but for hidden folders such as `.git`."""
    members: list[Member] = []
    for parent, folders, names in os.walk(folder, onerror=_unlistable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in filter(os.path.isfile, (os.path.join(parent, name) for name in names)):
            inner = os.path.relpath(path, folder).replace(os.sep, "/")
            members.append(Member(inner, os.path.getsize(path), partial(io.FileIO, path)))
        _check_number(len(members), folder)
    return members


def _unlistable(error: OSError) -> None:
    raise InputError(f"{shown(error.filename)} cannot be read: {error.strerror}.")


def archive_members(data: bytes, label: str) -> list[Member] | None:
    """The files in a zip or tar archive. None for other data, and for a workbook, though a zip."""
    with _damage_reported(label):
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _zip_members(data, label)
        if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
            return _tar_members(data, label)
    return None


def _zip_members(data: bytes, label: str) -> list[Member] | None:
    import zipfile

    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries):
        return None
    _check_number(len(entries), label)
    # `zipfile` unpacks the other methods without any bound on one read.
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise InputError(f"{label} is zipped by an unusual method. Unpack it, and give the folder.")
    return [
        Member(entry.filename.replace("\\", "/"), entry.file_size, partial(archive.open, entry))
        for entry in entries
    ]


def _tar_members(data: bytes, label: str) -> list[Member]:
    import tarfile

    archive = tarfile.TarFile(fileobj=io.BytesIO(data))
    members = []
    for number, entry in enumerate(archive, 1):
        _check_number(number, label)
        if entry.isfile():
            open_file = partial(archive.fileobject, archive, entry)
            members.append(Member(entry.name.removeprefix("./"), entry.size, open_file))
    return members


def _check_number(files: int, label: str) -> None:
    if files > MAX_MEMBERS:
        raise LimitError(
            f"{label} holds more than the limit of {MAX_MEMBERS:,} files. "
            "Give the folder that has the cards."
        )
