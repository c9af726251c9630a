"""Infinite counts, extreme formats, and work that is refused."""

import os
import subprocess
import sys
from itertools import product
from math import comb
from operator import mul
from random import Random

import pytest

import genfunc as gf
from genfunc import Card, Format, engine, limits, progress, rules
from genfunc.errors import InputError, LimitError, UnboundedError, UnprovenError

PAIR = [Card("A", cost=1), Card("B", cost=5)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["A <= 3", "B <= A"], 10),
        (["A // 2 + B <= 1"], 6),
        (["size = 2 or size = 3"], 7),
        (["size <= 1 or (A = 2 and B <= 2)"], 6),
        (["each(all) <= 1 or each(all) = 3"], 5),
        (["A <= distinct(all)", "B <= 1"], 5),
        (["B = 2", "A <= 3 or B % 2 = 1"], 4),
        (["A % 2 = 0", "A % 4 = 1"], 0),
        (["A = 3", "A = 4"], 0),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_uncapped_cards_that_the_rules_limit(written, expected):
    assert gf.count(Format(PAIR, written)) == expected


@pytest.mark.parametrize(
    "written", [["A <= 3"], ["size >= 60"], ["A = 1", "B % 2 = 0"], ["sum(cost) >= 3 * size"]]
)
def test_infinitely_many_decks_are_proven_so(written):
    with pytest.raises(UnboundedError, match=r"There are infinitely many decks.*B") as caught:
        gf.count(Format(PAIR, written))
    assert not isinstance(caught.value, UnprovenError)


def test_a_count_that_cannot_be_bounded_is_not_called_infinite():
    with pytest.raises(UnprovenError, match="may be"):
        gf.count(Format(PAIR, ["2 * A <= B + 5", "2 * B <= A + 5"]))


def test_a_billion_kinds():
    n = 10**9
    expected = sum((-1) ** k * comb(n, k) * comb(n + 59 - 5 * k, 60 - 5 * k) for k in range(13))
    problem = rules.cases(Format([Card("Spell", kinds=n, max=4)], ["size = 60"]))[0].problem
    walk = engine.Walk(problem)
    assert engine.count(problem) == walk.count == expected
    assert walk.index(walk.deck(expected // 3)) == expected // 3
    assert engine.usage(problem).copies == (60 * expected // n,)


def test_prices_in_billions():
    prices = (1_000_000_007, 2_500_000_001, 3_999_999_979)
    cards = [Card(f"Gem{i}", price=price) for i, price in enumerate(prices)]
    rests = [b for a in range(10**11, -1, -prices[2]) for b in range(a, -1, -prices[1])]
    expected = sum(rest // prices[0] + 1 for rest in rests)
    assert gf.count(Format(cards, [f"sum(price) <= {10**11}"])) == expected


def test_a_swept_budget_is_counted_walked_and_surveyed():
    cards = [Card(f"C{p}", kinds=2 + p % 3, max=3, price=p * p % 97 + p) for p in range(1, 30)]
    problem = rules.cases(Format(cards, ["size = 20", "sum(price) <= 800"]))[0].problem
    assert any("swept" in step.text for step in engine.describe(problem).steps)
    ways = {(0, 0): 1}
    for price in [card.attributes["price"] for card in cards for _ in range(card.kinds)]:
        for (size, cost), count in list(ways.items()):
            for n in range(1, 4):
                if size + n <= 20 and cost + n * price <= 800:
                    ways[size + n, cost + n * price] = (
                        ways.get((size + n, cost + n * price), 0) + count
                    )
    expected = sum(count for (size, _), count in ways.items() if size == 20)
    walk, usage = engine.Walk(problem), engine.usage(problem)
    assert engine.count(problem) == walk.count == usage.count == expected
    assert all(walk.index(walk.deck(i)) == i for i in range(0, expected, expected // 20))
    played = zip(problem.classes, usage.copies, strict=True)
    assert sum(each.kinds * copies for each, copies in played) == 20 * expected


def test_two_of_six_inks_has_few_states_however_it_is_written():
    inks = "abcdef"
    pairs = [(x, y) for x in inks for y in inks if x <= y]
    cards = [Card(x + y, kinds=9, max=4, ink=sorted({x, y})) for x, y in pairs]
    listed = " or ".join(f"only(ink within ({x}, {y}))" for x, y in pairs if x < y)
    counts = set()
    for rule in ("values(ink) <= 2", listed):
        problem = rules.cases(Format(cards, ["size = 20", rule]))[0].problem
        assert max(step.terms for step in engine.describe(problem).steps) <= 21 * 22 * 22
        counts.add(engine.count(problem))
    alone, three = (gf.count(caps=f"{kinds}x4", size=20) for kinds in (9, 27))
    assert counts == {15 * three - 24 * alone}


def test_a_refusal_names_the_rules_the_estimate_and_the_option():
    cards = [Card(f"C{i}", kinds=9, max=4, a=i, b=i * i % 31) for i in range(30)]
    format = Format(cards, ["size = 30", "sum(a) <= 200", "sum(b) <= 200"])
    with pytest.raises(LimitError, match=r"(?s)estimated \d+ MB.*sum\(a\) <= 200.*--max-memory"):
        gf.count(format, max_memory="2MB")
    with pytest.raises(LimitError, match=r"(?s)units of work.*sum\(b\) <= 200.*--max-work"):
        gf.count(format, max_work=1000)


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
@pytest.mark.parametrize(
    "arguments",
    [
        "--caps 3000000x4,3000000x2,12xany --size 1000000000",
        "--caps any,any --size 1000000000 --by A",
        "--caps 1000000000x4",
        "--caps 1x1000000000 --size 1000000000 --physical --ordered",
        "--caps 2xany --size 1000000000 --ordered",
        "--caps 3000000x4 --size 1000000 --by size --rule size>=0 --max-work 1e6",
    ],
)
def test_huge_work_is_refused_under_a_memory_limit(arguments):
    command = ["sh", "-c", 'ulimit -v 1000000 && exec "$@"', "sh", sys.executable, "-m", "genfunc"]
    done = subprocess.run(
        [*command, "count", *arguments.split()], capture_output=True, text=True, env=os.environ
    )
    assert (done.returncode, done.stdout) == (3, "")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("text", "amount"),
    [("8GB", 8 * 10**9), ("512MiB", 2**29), ("1e10", 10**10), ("1.5 g", 15 * 10**8)],
)
def test_amounts(text, amount):
    assert limits.Limits.of(text, text) == limits.Limits(memory=amount, work=amount)


@pytest.mark.parametrize("text", ["", "lots", "0", "-1", "4XB", 0])
def test_bad_amounts(text):
    with pytest.raises(InputError, match="--max-memory"):
        limits.Limits.of(text)


def test_progress_rises_to_the_end():
    reports = []
    with progress.watching(lambda done, total: reports.append(done / total)):
        gf.count(caps="3000x4", size=3000)
    assert len(reports) > 2
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_planning_gives_up_on_hundreds_of_entangled_rules():
    rng, words = Random(1), [f"k{n}" for n in range(300)]
    cards = [Card(f"C{i}", max=4, kw=rng.sample(words, 3)) for i in range(2000)]
    with pytest.raises(LimitError, match=r"(?s)A part of this count.*by = kw"):
        gf.count(Format(cards, ["size = 60", "each(all, by = kw) <= 4"]))


def test_a_sample_of_many_prices_is_refused_before_the_rest_are_planned():
    cards = [Card(f"C{i}", max=4, price=i * i) for i in range(2_100)]
    with pytest.raises(LimitError, match=r"(?s)A part of this count.*sum\(price\)"):
        gf.count(Format(cards, ["size = 60", "sum(price) <= 50000000"]))


@pytest.mark.filterwarnings("ignore")
def test_a_copy_that_is_needed_in_a_zone_where_it_cannot_fit():
    cards = [Card("A", max=3, cost=5), Card("B", max=3, cost=1)]
    format = Format(cards, ["each(side) >= 1", "sum(cost, side) <= 3"], zones=["main", "side"])
    assert gf.count(format) == gf.count(format, rules=["main <= 2"]) == 0


def test_more_kinds_than_a_machine_word_holds():
    n = 10**20
    cards = [Card("Spell", kinds=n, max=4)]
    assert gf.count(Format(cards, ["each(all) in (0, 4)", "size = 8"])) == comb(n, 2)
    assert gf.count(Format(cards, ["size = 4"]), ordered=True) == n**4


@pytest.mark.parametrize("unit", [7, 10**8, 10**30])
def test_a_long_at_least_is_walked_and_surveyed(unit):
    prices = [unit * i + i * i % 7 for i in range(1, 9)]
    cards = [Card(f"C{i}", max=2, price=price) for i, price in enumerate(prices)]
    problem = rules.cases(Format(cards, ["size = 8", f"sum(price) >= {30 * unit}"]))[0].problem
    decks = [
        deck
        for deck in product(range(3), repeat=8)
        if sum(deck) == 8 and sum(map(mul, deck, prices)) >= 30 * unit
    ]
    walk = engine.Walk(problem)
    listed = [walk.deck(index) for index in range(walk.count)]
    assert sorted(tuple(d.get((c, 0), (0,))[0] for c in range(8)) for d in listed) == decks
    assert [walk.index(deck) for deck in listed] == list(range(len(decks)))
    assert engine.usage(problem).copies == tuple(map(sum, zip(*decks, strict=True)))


def test_usage_under_a_long_budget_and_no_size():
    budget, prices = 20_000, [i * i for i in range(1, 40)]
    cards = [Card(f"C{price}", max=4, price=price) for price in prices]
    problem = rules.cases(Format(cards, [f"sum(price) <= {budget}"]))[0].problem
    usage = engine.usage(problem)
    for place in (0, 20):
        others = cards[:place] + cards[place + 1 :]
        left = [budget - n * prices[place] for n in range(5)]
        decks = [gf.count(Format(others, [f"sum(price) <= {rest}"])) for rest in left]
        assert usage.holding[place] == sum(decks[1:])
        assert usage.copies[place] == sum(map(mul, range(5), decks))
