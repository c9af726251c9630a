"""Finds the files that one `--pool` stands for, and the side tables that go with them.

A path may be a plain file, a compressed one, an archive or a folder. Of several files, those that
are named as tables are read in the order of their names. A format's `[database]` may narrow them
to one `folder`, and may name side `tables`, which hold no cards.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from genfunc import progress
from genfunc.content import Content, InputFile
from genfunc.errors import InputError, note
from genfunc.files.archives import Allowance, Member, archive_members, folder_members
from genfunc.files.reading import label_of, read_bytes
from genfunc.model import Database
from genfunc.text import counted, first_few

_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx")
_COMPRESSED = (".gz", ".xz", ".bz2")
_LEVELS_ABOVE = 3
"""How far above the cards a side table is looked for: from `cards/en/a.json` to `sets/en.json`."""


class PoolSource:
    """One file, archive or folder of cards."""

    def __init__(self, path: InputFile, database: Database) -> None:
        self.path, self.database, self.label = path, database, label_of(path)
        self._allowance = Allowance(self.label)
        self._data = b""
        self._members: list[Member] | None
        if not isinstance(path, Content) and os.path.isdir(path):
            self._members = folder_members(self.label)
        else:
            self._data = self._allowance.decompressed(read_bytes(path), self.label)
            self._members = archive_members(self._data, self.label)

    def files(self) -> Iterator[Content]:
        """Each file of cards, unpacked. This can be asked once, for the bytes are not kept."""
        if self._members is None:
            yield Content(self._take_data(), self.label)
            return
        members = self._card_members(self._members)
        self._allowance = Allowance(self.label)
        self._allowance.check(sum(member.size for member in members))
        for done, member in enumerate(members):
            progress.report(done, len(members))
            yield self._content(member)

    def _take_data(self) -> bytes:
        data, self._data = self._data, b""
        return data

    def _content(self, member: Member) -> Content:
        label = f"{self.label.rstrip('/')}/{member.path}"
        data = self._allowance.read(member.open, label)
        return Content(self._allowance.decompressed(data, label), label)

    def _card_members(self, members: Sequence[Member]) -> list[Member]:
        members = sorted((m for m in members if not _is_hidden(m.path)), key=lambda m: m.path)
        tables = self.database.tables.values()
        members = [m for m in members if not any(_ends_with(m.path, table) for table in tables)]
        if folder := self.database.folder:
            members = [m for m in members if f"/{folder}/" in f"/{m.path}"] or members
        read = members if len(members) == 1 else [m for m in members if _is_table(m.path)]
        if not read:
            raise InputError(
                f"{self.label} holds no file of cards. Their names end in {', '.join(_TABLES)}."
            )
        if len(members) > 1:
            others = [member.path for member in members if not _is_table(member.path)]
            rest = f", and not {first_few(others, 3)}" if others else ""
            names = first_few([member.path for member in read], 3)
            note(f"{self.label}: read {counted(len(read), 'file')} ({names}){rest}.")
        return read

    def side_table(self, name: str) -> InputFile | None:
        """The file at this relative path: among the cards, attached to them or beside them."""
        for member in self._members or ():
            if _ends_with(member.path, name) and not _is_hidden(member.path):
                return self._content(member)
        if isinstance(self.path, Content):
            return next((each for each in self.path.attachments if is_file(each, name)), None)
        above = Path(os.path.abspath(self.path)).parents[:_LEVELS_ABOVE]
        return next((folder / name for folder in above if os.path.isfile(folder / name)), None)


def only_file(path: InputFile) -> Content:
    """A file that may be compressed, or be alone in an archive."""
    files = PoolSource(path, Database()).files()
    first = next(files)
    if next(files, None):
        raise InputError(f"{label_of(path)} holds several files. Give one of them.")
    return first


def is_file(file: InputFile, name: str) -> bool:
    """Whether a file is the one at a relative path. An upload has only the path's last part."""
    if isinstance(file, Content):
        return _ends_with(file.name, name) or file.name == PurePosixPath(name).name
    return _ends_with(Path(os.path.abspath(file)).as_posix(), name)


def _ends_with(path: str, name: str) -> bool:
    """Whether the last parts of a path are those of `name`."""
    return f"/{path}".endswith(f"/{name}")


def _is_hidden(path: str) -> bool:
    """Whether it is one of the files that macOS, Excel or Git leave beside a user's own."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.split("/"))


def _is_table(path: str) -> bool:
    name = PurePosixPath(path.lower())
    return (PurePosixPath(name.stem) if name.suffix in _COMPRESSED else name).suffix in _TABLES
