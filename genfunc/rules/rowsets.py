"""Sets of rows of the card table, held as integers in which bit r stands for row r.

A selector's `and`, `or` and `not` are then one operation each, however large the pool. The
functions here convert between masks and lists, choosing a method by how dense the set is.

>>> mask_of([0, 3]), rows_of(0b1001)
(9, [0, 3])
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from itertools import compress
from typing import TypeVar

from genfunc.problem import traversal

Mask = int
RowSet = Mask | list[int]
"""A set of rows in whichever form was at hand."""
_K = TypeVar("_K", bound=Hashable)

LISTED_BYTES = 42
"""A row in a list: an integer object, and its place with the list's spare room."""
_FEW = 16
"""Up to this many rows, whole-integer operations beat a pass over the bytes."""
_BITS = bytes.maketrans(b"01", b"\0\1")


def mask_of(rows: Collection[int]) -> Mask:
    """The set of these rows."""
    if len(rows) <= _FEW:
        mask = 0
        for row in rows:
            mask |= 1 << row
        return mask
    if len(rows) * 64 > max(rows):  # Dense: write out the binary digits.
        digits, one = bytearray(b"0") * (max(rows) + 1), ord("1")
        for row in rows:
            digits[row] = one
        return int(digits[::-1], 2)
    packed = bytearray(max(rows) // 8 + 1)
    for row in rows:
        packed[row >> 3] |= 1 << (row & 7)
    return int.from_bytes(packed, "little")


def rows_of(mask: Mask) -> list[int]:
    """The rows of a set, rising."""
    count, length = mask.bit_count(), mask.bit_length()
    if count <= _FEW:
        return traversal.bits(mask)
    if count * 64 > length:
        return list(compress(range(length), flags_of(mask, length)))
    packed = mask.to_bytes(length // 8 + 1, "little")
    places = [match.start() for match in re.finditer(rb"[^\0]", packed)]
    return [8 * at + bit for at in places for bit in range(8) if packed[at] >> bit & 1]


def flags_of(mask: Mask, length: int) -> bytes:
    """For each of `length` rows, 1 if it is in the set and else 0."""
    return bin(mask)[:1:-1].encode().translate(_BITS).ljust(length, b"\0")


def first_row(mask: Mask) -> int:
    """The lowest row of a set that is not empty."""
    return (mask & -mask).bit_length() - 1


def rows_by(keys: Iterable[_K], rows: Iterable[int] | None = None) -> dict[_K, list[int]]:
    """The rows (by default 0, 1, 2, ...) grouped by their keys, in order of first appearance.

    >>> rows_by("aba")
    {'a': [0, 2], 'b': [1]}
    """
    found: dict[_K, list[int]] = defaultdict(list)
    for row, key in enumerate(keys) if rows is None else zip(rows, keys, strict=True):
        found[key].append(row)
    return dict(found)
