"""The quickest program that is known for each heavy workload, written for that one problem.

Budgets go by Newton's identities modulo primes, with the price in a floating-point transform. These
programs check their rounding as they go, and do not prove it beforehand as genfunc does.
"""

from collections import defaultdict
from functools import partial
from itertools import combinations, product
from math import comb, gcd, prod
from operator import le, sub

import gmpy2
import numpy as np
from flint import fmpz_poly

from tests.benchmarks import by_flint

LANDS = range(34, 39)


def big_deck(workload):
    """G = (1 − x⁵)^a / (1 − x)^b has (1 − x)(1 − x⁵) G' = (b (1 − x⁵) − 5a x⁴ (1 − x)) G."""
    capped, singles, uncapped = (group.kinds for group in workload.groups)
    b, fifths, size = capped + uncapped, 5 * capped, workload.size
    one, two, three, four, five, six = gmpy2.mpz(1), 0, 0, 0, 0, 0
    divexact, last = gmpy2.divexact, []
    for n in range(size):
        scaled = (n + b) * one + (n - 4 - fifths) * five + (fifths - b + 5 - n) * six
        one, two, three, four, five, six = divexact(scaled, n + 1), one, two, three, four, five
        if n + singles + 1 >= size:
            last.append(one)
    return sum(comb(singles, taken) * ways for taken, ways in enumerate(reversed(last)))


def smooth_length(least):
    """A length that the transform is quick on."""
    odd = (3**threes * 5**fives for threes in range(6) for fives in range(5))
    return min(factor << max((least - 1) // factor, 1).bit_length() for factor in odd)


def primes_for(cards, copies):
    """23-bit primes whose product passes the number of multisets of so many copies."""
    bound, primes = comb(sum(kinds for kinds, *_ in cards) + copies, copies), [2**23 - 15]
    while prod(primes) <= bound:
        primes.append(int(gmpy2.prev_prime(primes[-1])))
    return primes


def residues(cards, tops, copies, budget):
    """Yield each prime with the decks modulo it, by copies and price.

    A card is (kinds, cap, price, tags), and a deck has at most `tops` of each tag. With F the decks
    by copies n and tags, and P the power sums, n F[n] = Σ P[k] F[n − k].
    """
    length, sums = smooth_length(2 * budget + 1), defaultdict(lambda: np.zeros(budget + 1))
    for kinds, cap, price, tags in cards:
        for k in range(1, min(copies, budget // price if price else copies) + 1):
            added = tuple(k * tag for tag in tags)
            if not all(map(le, added, tops)):
                break
            sums[k, added][k * price] += -cap * kinds if cap and k % (cap + 1) == 0 else kinds
    keys = sorted(sums)
    powers = np.fft.rfft([sums[key] for key in keys], length)
    rows, steps = {(0, (0,) * len(tops)): 0}, []
    for n, *tags in product(range(1, copies + 1), *(range(top + 1) for top in tops)):
        before = [rows.get((n - k, tuple(map(sub, tags, added)))) for k, added in keys]
        if pairs := [(power, row) for power, row in enumerate(before) if row is not None]:
            rows[n, tuple(tags)] = len(rows)
            steps.append((n, pairs))
    spectra = np.ones((len(rows), length // 2 + 1), complex)
    total, term = np.empty_like(spectra[0]), np.empty_like(spectra[0])
    steps = [(n, [(powers[i], spectra[j]) for i, j in pairs]) for n, pairs in steps]
    for prime in primes_for(cards, copies):
        decks = np.zeros((copies + 1, budget + 1))
        decks[0, 0] = 1
        for row, (n, (first, *others)) in enumerate(steps, 1):
            np.multiply(*first, out=total)
            for power, spectrum in others:
                total += np.multiply(power, spectrum, out=term)
            rough = np.fft.irfft(total, length)[: budget + 1]
            whole = np.rint(rough)
            assert np.abs(rough - whole).max() < 0.05
            whole -= prime * np.rint(whole / prime)
            whole *= pow(n, -1, prime)
            whole -= prime * np.rint(whole / prime)
            np.fft.rfft(whole, length, out=spectra[row])
            decks[n] += whole
        yield prime, decks


def lifts(primes):
    """The modulus, and for each prime the number that is 1 modulo it and 0 modulo the others."""
    modulus = prod(primes)
    return modulus, [modulus // prime * pow(modulus // prime, -1, prime) for prime in primes]


def polynomials(cards, tops, sizes, budget):
    """For each size, the decks as a polynomial in the price. One matrix product lifts a row."""
    found = {
        p: decks[sizes].astype(np.int64) % p
        for p, decks in residues(cards, tops, sizes[-1], budget)
    }
    modulus, units = lifts(list(found))
    width = modulus.bit_length() // 16 + 3
    digits = np.array([np.frombuffer(unit.to_bytes(2 * width, "little"), "<u2") for unit in units])
    digits, rows = digits.T.astype(float), {}
    for place, size in enumerate(sizes):
        sums = (digits @ np.array([each[place] for each in found.values()], float)).astype(np.int64)
        for low in range(width - 1):
            sums[low + 1] += sums[low] >> 16
        numbers = np.ascontiguousarray(sums.T.astype("<u2")).view(f"V{2 * width}").ravel().tolist()
        rows[size] = fmpz_poly([int.from_bytes(each, "little") % modulus for each in numbers])
    return rows


def cards_of(groups, budget, tags=()):
    return [
        (group.kinds, group.max, group.values["price"], [group.values[tag] for tag in tags])
        for group in groups
        if group.values["price"] <= budget
    ]


def under_budget(workload, budget):
    """The least price is taken out, the gcd divided out, and only the total is lifted."""
    cards, size = cards_of(workload.groups, budget), workload.size
    least = min(price for _, _, price, _ in cards)
    unit = gcd(*(price - least for _, _, price, _ in cards))
    cards = [(kinds, cap, (price - least) // unit, ()) for kinds, cap, price, _ in cards]
    left = (budget - size * least) // unit
    totals = {prime: int(decks[size].sum()) for prime, decks in residues(cards, (), size, left)}
    modulus, units = lifts(list(totals))
    return sum(unit * total for unit, total in zip(units, totals.values(), strict=True)) % modulus


def with_lands(workload, budget, quotas):
    """Lands and spells apart. Each set of quotas that fall short is added or taken away."""
    spells = [group for group in workload.groups if not group.values["land"]]
    sizes = [workload.size - lands for lands in reversed(LANDS)]
    passing = dict.fromkeys(sizes, fmpz_poly())
    for short in (tags for n in range(len(quotas) + 1) for tags in combinations(quotas, n)):
        tops = [quotas[tag] - 1 for tag in short]
        tagged = [group for group in spells if any(group.values[tag] for tag in short)]
        plain = [group for group in spells if not any(group.values[tag] for tag in short)]
        few = {0: fmpz_poly([1])}
        if short:
            few = polynomials(cards_of(tagged, budget, short), tops, range(sum(tops) + 1), budget)
        others = range(sizes[0] - sum(tops), sizes[-1] + 1)
        rest = polynomials(cards_of(plain, budget), (), others, budget)
        for size, (n, decks) in product(sizes, few.items()):
            passing[size] += (-1) ** len(short) * decks.mul_low(rest[size - n], budget + 1)
    lands = cards_of([group for group in workload.groups if group.values["land"]], budget)
    return sum(
        decks.mul_low(passing[workload.size - n], budget + 1)(1)
        for n, decks in polynomials(lands, (), LANDS, budget).items()
    )


PROGRAMS = {
    "big-deck": big_deck,
    "budget": partial(under_budget, budget=2500),
    "curve": by_flint.curve,
    "cmd-50": partial(under_budget, budget=5000),
    "cmd-50-lands": partial(with_lands, budget=5000, quotas={}),
    "cmd-50-ramp": partial(with_lands, budget=5000, quotas={"ramp": 10}),
    "cmd-8-full": partial(with_lands, budget=800, quotas={"ramp": 10, "draw": 10, "removal": 8}),
    "modern-60": partial(under_budget, budget=10_000),
}
