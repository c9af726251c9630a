"""Residues and their transforms, at the limits that the proofs allow."""

from random import Random

import numpy as np
import pytest

from genfunc.errors import Disagreement
from genfunc.kernels import primes, transforms
from genfunc.kernels.residues import Residues


def residues_of(numbers, basis):
    values = [[[(n + p // 2) % p - p // 2 for n in numbers]] for p in basis]
    return Residues(basis, np.array(values, np.int32))


@pytest.mark.parametrize(("bits", "largest"), [(1, 1000), (900, 20_000), (10_000, 2**22)])
def test_the_largest_integers_survive_a_change_of_primes(bits, largest):
    numbers = [0, 1, 2**bits - 1, 2**bits, Random(1).getrandbits(bits)]
    basis = primes.primes_for(bits, largest)
    assert len(basis) <= primes.prime_count(bits, largest)
    rows = residues_of(numbers, basis)
    assert rows.integers(0, range(5)) == numbers
    assert rows.modulo(primes.primes_for(bits, 4_000_000)).integers(0, range(5)) == numbers


def test_the_spare_prime_catches_each_wrong_residue():
    basis = primes.primes_for(200, 100_000)
    for prime in range(len(basis)):
        rows = residues_of([3**100, 5], basis)
        rows.values[prime, 0, 1] += 1
        with pytest.raises(Disagreement, match="spare prime"):
            rows.modulo((101, 103))


@pytest.mark.parametrize("length", [1, 2, 41, 801, 5001, 20_000])
@pytest.mark.parametrize("signs", [[1], [1, -1], [1, 1, -1], None])
def test_the_largest_residues_multiply_well_within_the_bound_on_rounding(length, signs):
    products = 30
    (prime, *_) = primes.primes_for(1, primes.largest_for_pairs(length, products))
    pattern = np.resize(signs or Random(length).choices([1, -1], k=length), length)
    transformer = transforms._Transformer(length, [prime])
    spectrum = transformer.spectra(1)
    transformer.forward(pattern * (prime // 2), spectrum[0])
    transformer.sum_of_products(spectrum, spectrum, ([0] * products, [0] * products), None)
    signed = np.convolve(pattern.astype(float), pattern.astype(float))[:length]
    exact = signed * products * (prime // 2) ** 2
    assert abs(transformer.product[0, :length] - exact).max() < 0.05
