"""Budgets in two halves, which small problems seldom reach, against a plain recurrence."""

from collections import Counter
from random import Random

import pytest

from genfunc import Card, Format, engine, rules
from genfunc.engine.elimination import planned
from genfunc.engine.plan import orders
from genfunc.engine.plan.nodes import ShiftAddNode, in_order


def by_size_price_and_lands(cards, most):
    ways = {(0, 0, 0): 1}
    for card in [entry for entry in cards for _ in range(entry.kinds)]:
        before, ways = ways, Counter()
        price, land = card.attributes["price"], card.attributes["land"]
        for (size, cost, lands), count in before.items():
            for n in range(card.min, min(card.max or most, most - size) + 1):
                ways[size + n, cost + n * price, lands + n * land] += count
    return ways


@pytest.mark.filterwarnings("ignore")
def test_halves_agree(monkeypatch):
    combined, halved = orders.combined, 0

    def prefer_halves(steps, nodes):
        return orders._in_rows(steps, nodes, halved=True) or combined(steps, nodes)

    monkeypatch.setattr(orders, "combined", prefer_halves)
    for rng in map(Random, range(60)):
        cards = [
            Card(
                f"C{i}",
                kinds=rng.choice([1, 1, 2]),
                min=int(rng.random() < 0.03),
                max=rng.choice([1, 2, 4, None]),
                price=rng.randint(rng.choice([-2, 0, 0, 3]), 20),
                land=rng.randint(0, 1),
            )
            for i in range(12)
        ]
        most, budget = rng.randint(4, 7), rng.randint(25, 60)
        sizes = range(rng.choice([0, most - 1, most, most]), most + 1)
        costs = range(rng.choice([-99, -99, budget // 2, budget]), budget + 1)
        lands = range(rng.choice([0, 0, 2]), rng.choice([3, 99, 99]))
        spans = {"size": sizes, "sum(price)": costs, "sum(land)": lands}
        written = [f"{name} in {span[0]}..{span[-1]}" for name, span in spans.items()]
        problem = rules.cases(Format(cards, written))[0].problem
        assert engine.count(problem) == sum(
            count
            for (size, cost, land), count in by_size_price_and_lands(cards, most).items()
            if size in sizes and cost in costs and land in lands
        )
        steps = in_order(plan.root) if (plan := planned(problem)) else ()
        halved += any(isinstance(step, ShiftAddNode) and step.slant is not None for step in steps)
    assert halved > 25
