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
