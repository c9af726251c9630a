"""Rows of long integers, held as their residues modulo small primes. This module imports NumPy.

The primes' product M is larger than every integer by a factor of at least the last prime, the
*spare*. By the Chinese remainder theorem an integer is v = Σ c M / p − k M, where c is its residue
modulo p divided by M / p, and k is the whole number nearest to Σ c / p. That sum misses k by v / M,
which is less than 1 / spare. A wrong residue leaves it far from any whole number, so every
conversion checks it: this is the same test as comparing v with its residue modulo the spare.

>>> rows = Residues((101, 97, 89), np.array([[[1000 % p, 7]] for p in (101, 97, 89)]))
>>> rows.integers(0, [0, 1]), rows.modulo((11,)).values.tolist()
([1000, 7], [[[-1, -4]]])
"""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genfunc.errors import Disagreement

Array = NDArray[Any]

_SMALL_MATRIX_PRODUCT = 250_000
"""Up to so many multiplications, a matrix product stays in the cache and starts no threads."""


def column(numbers: Sequence[int]) -> Array:
    """One number for each prime, shaped to apply to that prime's row."""
    return np.array(numbers, dtype=float)[:, None]


def reduce(values: Array, primes: Array) -> Array:
    """Replace whole numbers below 2^51 by residues, in place, and return them.

    The quotient is rounded to a whole number, so the product and the difference are exact. Its own
    error is less than its distance 1 / 2p from a tie, so each residue is less than p / 2 in size.
    """
    multiples = values * (1 / primes)
    np.rint(multiples, out=multiples)
    multiples *= primes
    values -= multiples
    return values


class Residues(NamedTuple):
    """Rows of integers that are not negative. `values` is indexed by prime, row and place."""

    primes: tuple[int, ...]
    values: Array

    def modulo(self, primes: tuple[int, ...], rows: Sequence[int] | None = None) -> "Residues":
        """The same rows, or some of them, modulo other primes: a base extension."""
        rows = range(self.values.shape[1]) if rows is None else rows
        length = self.values.shape[2]
        matrix, moduli = _extension(self.primes, primes), column(primes)
        found = np.empty((len(primes), len(rows), length), np.int32)
        width = max(_SMALL_MATRIX_PRODUCT // matrix.size, 16)
        for place, row in enumerate(rows):
            digits = self._digits(self.values[:, row])
            sums = np.empty((len(primes), length))
            for start in range(0, length, width):
                span = slice(start, start + width)
                np.matmul(matrix, digits[:, span], out=sums[:, span])
            found[:, place] = reduce(sums, moduli)
        return Residues(primes, found)

    def integers(self, row: int, places: Sequence[int]) -> list[int]:
        """The integers at some places of a row."""
        digits = self._digits(self.values[:, row, places]).T
        limbs = _limbs(self.primes)
        height = max(_SMALL_MATRIX_PRODUCT // limbs.size, 1)
        blocks = [digits[at : at + height] @ limbs for at in range(0, len(digits), height)]
        if not blocks:
            return []
        sums = np.concatenate(blocks).astype(np.int64).T.copy()
        for limb in range(len(sums) - 1):
            sums[limb + 1] += sums[limb] >> 16
        data, size = sums.T.astype("<u2").tobytes(), 2 * len(sums)
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]

    def summed(self, groups: Sequence[Sequence[int]]) -> "Residues":
        """A row for each group of rows: their sum."""
        moduli = column(self.primes)
        found = np.empty((len(self.primes), len(groups), self.values.shape[2]), np.int32)
        for place, group in enumerate(groups):
            if len(group) == 1:
                found[:, place] = self.values[:, group[0]]
            else:
                found[:, place] = reduce(self.values[:, group].sum(axis=1, dtype=float), moduli)
        return Residues(self.primes, found)

    def accumulated(self) -> "Residues":
        """The prefix sums of each row."""
        moduli, found = column(self.primes), np.empty_like(self.values)
        for row in range(found.shape[1]):
            found[:, row] = reduce(self.values[:, row].cumsum(axis=1, dtype=float), moduli)
        return Residues(self.primes, found)

    def _digits(self, residues: Array) -> Array:
        """For each integer, a column of its numbers c and then k, checked by the spare prime."""
        moduli, inverses = _inverses(self.primes)
        digits = np.empty((len(moduli) + 1, residues.shape[1]))
        reduce(np.multiply(residues, inverses, out=digits[:-1]), moduli)
        fractions = np.einsum("pn,p->n", digits[:-1], 1 / moduli[:, 0])
        np.rint(fractions, out=digits[-1])
        fractions -= digits[-1]
        if not np.all((fractions > -1e-10) & (fractions < 1 / self.primes[-1])):
            raise Disagreement(
                "The count failed its own check modulo a spare prime, so it is not given. This is "
                "a fault in genfunc or in the machine: please report it."
            )
        return digits


def _multiples(primes: tuple[int, ...]) -> list[int]:
    """What the numbers c and k are multiplied by: each M / p, and then −M."""
    whole = prod(primes)
    return [*(whole // prime for prime in primes), -whole]


@lru_cache(maxsize=64)
def _inverses(primes: tuple[int, ...]) -> tuple[Array, Array]:
    pairs = zip(_multiples(primes), primes, strict=False)
    return column(primes), column([pow(multiple, -1, prime) for multiple, prime in pairs])


@lru_cache(maxsize=16)
def _extension(old: tuple[int, ...], new: tuple[int, ...]) -> Array:
    multiples = _multiples(old)
    matrix = np.array([[multiple % prime for multiple in multiples] for prime in new], dtype=float)
    return reduce(matrix, column(new))


@lru_cache(maxsize=4)
def _limbs(primes: tuple[int, ...]) -> Array:
    """The multiples in 16-bit limbs, in two's complement at a width that holds M."""
    multiples = _multiples(primes)
    size = 2 * (multiples[-1].bit_length() // 16 + 1)
    data = b"".join(each.to_bytes(size, "little", signed=True) for each in multiples)
    return np.frombuffer(data, "<u2").reshape(len(multiples), -1).astype(float)
