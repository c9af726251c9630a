"""How much memory and work a question may take: `--max-memory` and `--max-work`.

GMP aborts the whole process when memory runs out, so running out cannot be caught. Each heavy
computation estimates its needs first, and raises `LimitError` if they are past these limits.
"""

import os
import re
import sys
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from genfunc.errors import InputError

DEFAULT_MEMORY = 4 * 10**9
DEFAULT_WORK = 300_000_000
"""A unit of work is about a microsecond on the machine of docs/performance.md."""

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
_AMOUNT = r"\s*(\d{1,30}(?:\.\d{1,30})?)(?:e\+?(\d{1,2}))?\s*([kmgt]?)(i?)b?\s*"


class Limits(NamedTuple):
    """The most bytes, and the most units of work, that one question may be estimated to take."""

    memory: int = DEFAULT_MEMORY
    work: int = DEFAULT_WORK
    held: int = 0
    """The bytes of `memory` that the question has taken before any plan runs."""

    @classmethod
    def of(cls, max_memory: int | str | None = None, max_work: int | str | None = None) -> "Limits":
        """The limits that the options ask for, such as `8GB`, `512MiB` and `1e10`."""
        return cls(
            DEFAULT_MEMORY if max_memory is None else _amount(max_memory, "--max-memory", "8GB"),
            DEFAULT_WORK if max_work is None else _amount(max_work, "--max-work", "1e10"),
        )


def _amount(given: int | str, option: str, example: str) -> int:
    if isinstance(given, int) and given > 0:
        return given
    match = re.fullmatch(_AMOUNT, str(given).lower().replace(",", "").replace("_", ""))
    if match is None or not Fraction(match[1]):
        raise InputError(f"{option} takes a positive amount such as {example}, not {given!r}.")
    unit = 1024 ** list(_UNITS).index(match[3]) if match[4] else _UNITS[match[3]]
    return int(Fraction(match[1]) * 10 ** int(match[2] or 0) * unit)


def machine_memory() -> int | None:
    """The bytes that this process can still get, as far as the system tells."""
    if sys.platform == "win32":
        return None
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    room = [page * os.sysconf("SC_PHYS_PAGES")]
    mapped = 0
    with suppress(OSError), open("/proc/self/statm") as statm:
        mapped = int(statm.read().split()[0]) * page
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        allowed = resource.getrlimit(kind)[0]
        if allowed != resource.RLIM_INFINITY:
            room.append(max(allowed - mapped, 0))
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError), open(path) as group:
            room.append(int(group.read()))
    return min(room)


def show_bytes(size: int) -> str:
    """A number of bytes for people: `12 MB`."""
    if size >= 10**15:
        return f"10^{(size.bit_length() - 1) * 30103 // 100000} bytes"
    for unit, name in ((10**12, "TB"), (10**9, "GB"), (10**6, "MB"), (10**3, "kB")):
        if size >= unit:
            return f"{size / unit:.{0 if size >= 10 * unit else 1}f} {name}"
    return f"{size} bytes"
