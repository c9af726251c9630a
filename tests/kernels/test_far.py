"""Each way to a far coefficient, against the whole product in plain integers."""

from collections import Counter
from itertools import pairwise
from random import Random
from unittest.mock import patch

from genfunc.kernels import far


def plain_product(factors, last):
    row = [1] + [0] * last
    for (step, terms), power in factors.items():
        for _ in range(power):
            row = [sum(row[n::-step][:terms]) for n in range(last + 1)]
    return row


def test_every_method_and_split_agrees_with_the_whole_product():
    methods = Counter()
    for seed in range(150):
        rng = Random(seed)
        steps = rng.choice([[1], [1], [1, 2, 3, 10], [2, 4]])
        factors = {
            far.Geometric(rng.choice(steps), rng.choice([1, 2, 3, 5, 17, 999])): rng.randint(1, 7)
            for _ in range(rng.randint(1, 3))
        }
        start = rng.randrange(60)
        edges = rng.choice([[start, start + 1, start + 2], sorted({0, start, start + 9})])
        row = plain_product(factors, edges[-1])
        for plan in far.plans(factors, edges[-1] - 1, len(edges), bits=99):
            methods[plan.method] += 1
            with patch.object(far, "cheapest", return_value=plan):
                found = far.sums_between(factors, edges, bits=99)
            assert found == [sum(row[a:b]) for a, b in pairwise(edges)], (seed, plan)
    assert len(methods) == 4
    assert min(methods.values()) > 20


def test_the_use_of_a_factor_agrees_with_each_number_of_its_copies():
    for seed in range(100):
        rng = Random(seed)
        factors = Counter(
            far.Geometric(rng.choice([1, 1, 2, 5]), rng.choice([1, 2, 3, 5, 99])) for _ in range(5)
        )
        factor, edges = next(iter(factors)), sorted(rng.sample(range(40), rng.randint(2, 5)))
        rest = plain_product(factors - Counter([factor]), edges[-1])
        runs = [
            [
                sum(rest[n - j * factor.step] for n in range(max(a, j * factor.step), b))
                for j in range(factor.terms)
            ]
            for a, b in pairwise(edges)
        ]
        holding, copies = far.factor_use(factors, factor, edges, bits=99)
        assert holding == [sum(run[1:]) for run in runs], seed
        assert copies == [sum(j * ways for j, ways in enumerate(run)) for run in runs], seed
