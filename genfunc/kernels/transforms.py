"""Rows that are long polynomials, multiplied modulo small primes by a floating-point FFT.

This is the `newton.Arithmetic` for a budget. It imports NumPy. Each row is transformed once, and
its *spectrum* is then used in many products, each of which is one multiplication for each
frequency. Every operation takes as many primes as its result needs, and the largest for which
`primes` proves the rounding exact. Its operands are converted to those primes, which also checks
them by their spare prime. The primes are independent, so they are the parts that workers share.

Three cards priced 1, 2 and 3 make two pairs that cost at most 4:

>>> from genfunc.kernels.newton import PowerTerm
>>> sums = [[PowerTerm(sign, k, {1: 1, 2: 1, 3: 1})] for k, sign in ((1, 1), (2, -1))]
>>> rows = ModularRows(length=5, windows=[(0, 4)])
>>> pairs = rows.newton(sums, [(1, ([0], [0])), (2, ([0, 1], [1, 0]))], wanted=[[2]], bits=2)
>>> pairs.integers(0, range(5))
[0, 0, 0, 1, 1]
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from genfunc import progress, workers
from genfunc.kernels import costs, primes
from genfunc.kernels.newton import NewtonRows, PowerSums, RowGroups, RowPairs
from genfunc.kernels.poly import Window
from genfunc.kernels.residues import Array, Residues, column, reduce

_FREQUENCIES = 32
"""So many frequencies' matrices are made at a time, which keeps them in the cache."""


class ModularRows:
    """The `Arithmetic` of polynomials with `length` coefficients. Totals are over `windows`."""

    def __init__(self, length: int, windows: Sequence[Window]) -> None:
        self.length, self.windows = length, windows

    def newton(
        self, sums: PowerSums, recurrence: NewtonRows, wanted: RowGroups, bits: float
    ) -> Residues:
        products = max([len(pairs[0]) for _, pairs in recurrence], default=1)
        largest = primes.largest_for_pairs(self.length, products)
        # Small power sums are used as they are: then all the primes share their spectra.
        fixed = _power_rows(sums, self.length) if _fit_a_double(sums) else None
        if fixed is not None:
            norms = np.sqrt(np.einsum("kn,kn->k", fixed, fixed))
            heaviest = max([norms[pairs[0]].sum() for _, pairs in recurrence], default=1)
            limit = primes.largest_for_fixed(self.length, products, heaviest)
            largest, fixed = (limit, fixed) if limit >= largest else (largest, None)
        basis = primes.primes_for(bits, largest)
        compute = partial(
            _newton, sums if fixed is None else fixed, recurrence, wanted, self.length
        )
        chunks = _chunks(len(basis), len(recurrence) * self.length)
        return _joined(basis, workers.spread(compute, [basis[chunk] for chunk in chunks]))

    def integers(self, values: list[int]) -> Residues:
        basis = primes.primes_for(max(values).bit_length(), primes.LARGEST_PRIME)
        rows = np.zeros((len(basis), len(values), self.length), np.int32)
        rows[:, :, 0] = [[value % prime for value in values] for prime in basis]
        return Residues(basis, rows)

    def summed(self, table: Residues, groups: RowGroups) -> Residues:
        return table.summed(groups)

    def products(self, a: Residues, b: Residues, sums: Sequence[RowPairs], bits: float) -> Residues:
        most = max(len(pairs[0]) for pairs in sums)
        basis = primes.primes_for(bits, primes.largest_for_pairs(self.length, most))
        left, right = a.modulo(basis).values, b.modulo(basis).values
        chunks = _chunks(len(basis), (left.shape[1] + right.shape[1] + len(sums)) * self.length)
        operands = [(basis[chunk], left[chunk], right[chunk]) for chunk in chunks]
        return _joined(basis, workers.spread(partial(_products, sums), operands))

    def totals(self, a: Residues, b: Residues, sums: Sequence[RowPairs], bits: float) -> list[int]:
        """Each total is a dot product of one row with the other's prefix sums, as in `dot`."""
        basis = primes.primes_for(bits, primes.largest_for_dot(self.length))
        moduli = column(basis)
        partners: dict[int, list[tuple[int, int]]] = {}
        for place, pairs in enumerate(sums):
            for i, j in zip(*pairs, strict=True):
                partners.setdefault(j, []).append((i, place))
        left = a.modulo(basis).values
        found = np.zeros((len(basis), len(sums)))
        for j, uses in partners.items():
            below = b.modulo(basis, [j]).values[:, 0].cumsum(axis=1, dtype=float)
            fitting = np.zeros_like(below)
            for low, high in self.windows:
                fitting[:, : high + 1] += below[:, high::-1]
                if low:
                    fitting[:, :low] -= below[:, low - 1 :: -1]
            reduce(fitting, moduli)
            for i, place in uses:
                dots = np.einsum("pn,pn->p", left[:, i].astype(float), fitting)
                found[:, place] += reduce(dots, moduli[:, 0])
        return Residues(basis, reduce(found, moduli)[:, None]).integers(0, range(len(sums)))


def _chunks(count: int, coefficients: int) -> list[slice]:
    """The primes for each worker, where each prime has so many coefficients to compute."""
    worth = max(count * coefficients // costs.PART_COEFFICIENTS, 1)
    return _evenly(count, min(workers.available(), count, worth))


def _evenly(count: int, pieces: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(count * i // pieces for i in range(pieces + 1))]


def _joined(basis: tuple[int, ...], parts: list[Array]) -> Residues:
    return Residues(basis, parts[0] if len(parts) == 1 else np.concatenate(parts))


def _in_batches(fill: Callable[[slice], None], count: int, at_once: int) -> None:
    """Call `fill` on a few of the primes at a time, so that their spectra are soon freed."""
    batches = _evenly(count, -(-count // at_once))
    for done, batch in enumerate(batches):
        with progress.part(done, len(batches)):
            fill(batch)


def _fit_a_double(sums: PowerSums) -> bool:
    kinds = {id(term[2]): sum(term[2].values()) for terms in sums for term in terms}
    sizes = (sum([abs(c) * kinds[id(by_price)] for c, _, by_price in terms]) for terms in sums)
    return max(sizes, default=0) < 2**52


def _power_rows(sums: PowerSums, length: int, prime: int | None = None) -> Array:
    """The power sums as rows, modulo a prime if one is given."""
    rows = np.zeros((len(sums), length))
    arrays: dict[int, tuple[Array, Array]] = {}
    for row, terms in zip(rows, sums, strict=True):
        for coefficient, multiple, by_price in terms:
            if id(by_price) not in arrays:
                kinds = [n if prime is None else n % prime for n in by_price.values()]
                arrays[id(by_price)] = np.array(list(by_price)), np.array(kinds, dtype=float)
            prices, counts = arrays[id(by_price)]
            fitting = prices * multiple < length
            values = counts[fitting] * (coefficient if prime is None else coefficient % prime)
            np.add.at(row, prices[fitting] * multiple, values if prime is None else values % prime)
    return rows if prime is None else reduce(rows, column([prime]))


class _Transformer:
    """Transforms rows, one for each prime of a batch, in buffers that are used again."""

    def __init__(self, length: int, basis: Sequence[int]) -> None:
        self.length, self.size = length, primes.transform_length(length)
        self.moduli = column(basis)
        self.padded = np.zeros((len(basis), self.size))
        self.product = np.empty((len(basis), self.size))
        self.total, self.term = self.spectra(2)

    def spectra(self, count: int) -> Array:
        """Room for so many spectra."""
        return np.empty((count, len(self.moduli), self.size // 2 + 1), complex)

    def forward(self, row: Array, spectrum: Array) -> None:
        self.padded[:, : self.length] = row
        np.fft.rfft(self.padded, out=spectrum)

    def sum_of_products(self, a: Array, b: Array, pairs: RowPairs, start: Array | None) -> Array:
        """The residues of the row whose spectrum is `start` plus the products of spectra."""
        total = start
        for i, j in zip(*pairs, strict=True):
            if total is None:
                total = np.multiply(a[i], b[j], out=self.total)
            else:
                total += np.multiply(a[i], b[j], out=self.term)
        assert total is not None
        np.fft.irfft(total, self.size, out=self.product)
        return reduce(np.rint(self.product[:, : self.length]), self.moduli)


def _products(sums: Sequence[RowPairs], part: tuple[tuple[int, ...], Array, Array]) -> Array:
    basis, left, right = part
    length = left.shape[2]
    found = np.empty((len(basis), len(sums), length), np.int32)

    def fill(batch: slice) -> None:
        transformer = _Transformer(length, basis[batch])
        a, b = (transformer.spectra(rows.shape[1]) for rows in (left, right))
        for rows, spectra in ((left, a), (right, b)):
            for row, spectrum in enumerate(spectra):
                transformer.forward(rows[batch, row], spectrum)
        for row, pairs in enumerate(sums):
            found[batch, row] = transformer.sum_of_products(a, b, pairs, None)
            progress.report(row, len(sums))

    _in_batches(fill, len(basis), costs.primes_at_once(left.shape[1] + right.shape[1], length))
    return found


def _newton(
    sums: PowerSums | Array,
    recurrence: NewtonRows,
    wanted: RowGroups,
    length: int,
    basis: tuple[int, ...],
) -> Array:
    """The wanted rows modulo these primes. `sums` are rows already if all primes share them."""
    size = primes.transform_length(length)
    targets: dict[int, list[int]] = {}
    for place, group in enumerate(wanted):
        for row in group:
            targets.setdefault(row, []).append(place)
    found = np.zeros((len(basis), len(wanted), length), np.int32)
    spectra = len(recurrence) + 1
    shared, blocked = np.empty(0, complex), False
    if isinstance(sums, np.ndarray):
        shared = np.fft.rfft(sums, size)
        earlier = [pairs[1] for _, pairs in recurrence]
        # A matrix has room for one power sum for each pair of rows.
        single = all(len(set(rows)) == len(rows) for rows in earlier)
        blocked = single and costs.in_blocks(len(earlier), sum(map(len, earlier)))
    else:
        spectra += len(sums)

    def fill(batch: slice) -> None:
        transformer = _Transformer(length, basis[batch])
        if not isinstance(sums, np.ndarray):
            powers = transformer.spectra(len(sums))
            for place, prime in enumerate(basis[batch]):
                np.fft.rfft(_power_rows(sums, length, prime), size, out=powers[:, place])
        else:
            powers = shared
        for row, residues in enumerate(_rows(transformer, powers, recurrence, blocked)):
            for place in targets.get(row, ()):
                total = residues
                if len(wanted[place]) > 1:
                    total = reduce(residues + found[batch, place], transformer.moduli)
                found[batch, place] = total
            progress.report(row, len(recurrence))

    _in_batches(fill, len(basis), costs.primes_at_once(spectra, length, blocked))
    return found


def _rows(
    transformer: _Transformer, powers: Array, recurrence: NewtonRows, blocked: bool
) -> Iterator[Array]:
    """The residues of each row in turn. Every prime is larger than every degree."""
    moduli = transformer.moduli
    basis = [int(prime) for prime in moduli[:, 0]]
    inverse: Callable[[int], Array] = cache(lambda n: column([pow(n, -1, p) for p in basis]))
    rows = len(recurrence) + 1
    block = min(costs.BLOCK, rows) if blocked else rows
    earlier = _EarlierRows(powers, rows - 1, len(basis)) if block < rows else None
    spectra = transformer.spectra(block)
    spectra[0] = 1
    yield np.eye(1, transformer.length).repeat(len(basis), axis=0)
    for first in range(0, rows, block):
        steps = recurrence[max(first - 1, 0) : first - 1 + block]
        sums = [pairs for _, pairs in steps]
        if first and earlier:
            sums = earlier.begin(spectra, sums)
        for row, ((degree, _), pairs) in enumerate(zip(steps, sums, strict=True), int(first == 0)):
            start = spectra[row] if first else None
            residues = transformer.sum_of_products(powers, spectra, pairs, start)
            residues *= inverse(degree)
            yield reduce(residues, moduli)
            if degree < recurrence[-1][0]:
                transformer.forward(residues, spectra[row])


class _EarlierRows:
    """The spectra of the blocks of rows that are finished, by frequency, row and prime.

    Their products with the power sums, for a whole block of new rows, are one matrix product at
    each frequency: (new row, earlier row) times (earlier row, prime). Real and imaginary parts are
    taken apart, since small products of real matrices are several times as quick.
    """

    def __init__(self, powers: Array, rows: int, primes: int) -> None:
        self.count, self.zero = 0, len(powers)
        self.spectra = np.empty((powers.shape[1], rows, primes), complex)
        self.powers = np.zeros((powers.shape[1], len(powers) + 1), complex)
        self.powers[:, :-1] = powers.T

    def begin(self, block: Array, sums: list[RowPairs]) -> list[RowPairs]:
        """Take a finished block, and overwrite it with the start of each of the next block's sums.

        Returns the pairs that are left, with their rows counted from the start of the block.
        """
        first, count, new = self.count, self.count + len(block), len(sums)
        self.count = count
        chosen = np.full((new, count), self.zero)
        left: list[RowPairs] = [([], []) for _ in sums]
        for row, pairs in enumerate(sums):
            for power, other in zip(*pairs, strict=True):
                if other < count:
                    chosen[row, other] = power
                else:
                    left[row][0].append(power)
                    left[row][1].append(other - count)
        parts = np.concatenate([2 * chosen, 2 * chosen + 1])
        for start in range(0, len(self.powers), _FREQUENCIES):
            slab = slice(start, start + _FREQUENCIES)
            known = self.spectra[slab, :count]
            known[:, first:] = block[:, :, slab].transpose(2, 0, 1)
            matrices = self.powers[slab].view(float).take(parts, axis=1)
            products = (matrices @ known.view(float)).view(complex)
            products[:, new:] *= 1j
            block[:new, :, slab] = (products[:, :new] + products[:, new:]).transpose(1, 2, 0)
        return left
