"""Sweeps and picks that share one count, against brute force and against counting each alone."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

import genfunc as gf
from genfunc import errors, rules
from genfunc.deckspace import bound_sweep, rejection, sample
from genfunc.deckspace.cases import merged
from genfunc.deckspace.count import count_cases
from genfunc.engine.reuse import families
from genfunc.kernels.costs import NUMPY_IMPORT
from genfunc.limits import Limits
from genfunc.rules import aggregates, case, kinship
from tests.engine.problems import legal_decks, random_problem

CARDS = [
    gf.Card("Axe", max=2, price=3, color="red", hero=True),
    gf.Card("Bow", max=1, price=1, color="red", hero=True),
    gf.Card("Cat", max=1, kinds=2, price=2, color="red", hero=True),
    gf.Card("Dog", max=3, price=Fraction(1, 2), color="blue", hero=True),
    gf.Card("Elk", max=1, price=5, color="blue", hero=True),
    gf.Card("Fog", max=2, color="blue"),
]
SWEPT_RULES = [
    "sum(price) <= n",
    "n < sum(price)",
    "size = n",
    "size in n..n + 1",
    "m <= count(color = red) < n",
    "distinct(all) >= 6 // n",
    "sum(price) + leader.price <= 2 * n - m",
    "max(price) > n",
    "cheap",
    # These are no plain bounds.
    "size != n",
    "size <= n or Axe = 2",
    "each(all) <= n",
    "count(price <= n) <= n",
    "leader.price <= n",
    "size in (n, 4)",
]


def told(question):
    remarks = []
    with errors.listening(remarks.append):
        try:
            return question(), list(map(str, remarks))
        except gf.GenfuncError as error:
            return str(error), list(map(str, remarks))


@pytest.mark.parametrize("seed", range(30))
def test_a_sweep_has_the_rows_errors_and_remarks_of_counting_each_row(seed, monkeypatch):
    rng = Random(seed)
    chosen = [SWEPT_RULES[seed % len(SWEPT_RULES)], rng.choice(["size <= m + 3", "m > Fog"])]
    format = gf.Format(
        CARDS,
        [*chosen, rng.choice(["only(name != leader.name)", "Axe >= 0"])],
        parameters={"n": 1, "m": 1},
        choices={"leader": {"from": "hero"}},
        define={"cheap": "sum(price) <= n"} if "cheap" in chosen else {},
    )
    by = rng.choice([["Dog"], ["leader"], ["leader.color", "size"], [], []])
    options = {"parameters": {"n": [3, 0, 2.5, 7, -1], "m": [1, 2]}, "physical": seed % 7 == 0}

    def rows():
        table = (gf.count_by if by else gf.count)(format, *by, **options)
        return [(row.key, row.values, str(row.error)) for row in table.rows]

    together = told(rows)
    monkeypatch.setattr(bound_sweep, "batches_of", lambda *_: [])
    assert together == told(rows)


def test_a_long_sweep_of_a_bound_is_compiled_only_a_few_times(monkeypatch):
    compiled, cases = [], rules.cases
    monkeypatch.setattr(rules, "cases", lambda *a, **k: compiled.append(a) or cases(*a, **k))
    table = gf.count(caps="1,1,1xany", size="0..n", parameters={"n": range(1, 1001)})
    assert dict(table) == {n: 4 * n for n in range(1, 1001)}
    assert len(compiled) <= 3


def by_brute_force(paid, zones):
    """The decks for each leader, which is not in its own deck."""
    cards = [(c.name, c.max, c.attributes) for c in CARDS for _ in range(c.kinds)]
    found = Counter()
    for leader, (name, _, own) in enumerate(cards):
        ways = [
            [v for v in product(range(cap + 1), repeat=zones) if sum(v) <= cap * (at != leader)]
            for at, (_, cap, _) in enumerate(cards)
        ]
        for deck in product(*ways) if own.get("hero") else ():
            price = sum(sum(v) * c[2].get("price", 0) for v, c in zip(deck, cards, strict=True))
            sizes = [sum(zone) for zone in zip(*deck, strict=True)]
            if sizes == [3, 1][:zones] and price + paid * own["price"] <= 8:
                found[name, sum(deck[-1])] += 1
    return found


ONLY = "only(name != leader.name)"
BARS = [
    "count(name = leader.name) = 0",
    "count(leader) <= 0",
    "1 > leader",
    "not leader",
    "not count(leader) != 0",
    "each(leader) = 0",
    "2 * leader + 1 <= 2",
]


@pytest.mark.parametrize(
    ("paid", "zones", "bar"),
    [(0, 1, ONLY), (1, 1, ONLY), (1, 2, ONLY), *[(1, 1 + n % 2, b) for n, b in enumerate(BARS)]],
)
@pytest.mark.parametrize("method", ["by_division", "in_parts"])
def test_picks_that_differ_by_one_card_are_counted_together(paid, zones, bar, method, monkeypatch):
    monkeypatch.setattr(case, "LOWERED_AT_ONCE", 0)
    monkeypatch.setattr(families, "METHODS", (getattr(families, method),))
    budget = f"sum(price) + {paid} * leader.price <= 8"
    format = gf.Format(
        CARDS,
        [bar, budget, "main = 3", "side = 1"][: 2 + zones],
        zones=["main", "side"][:zones],
        choices={"leader": {"from": "hero"}},
    )
    found = Counter()
    with errors.silenced():
        assert len({id(each.family.problem) for each in rules.cases(format)}) == 1
        for (leader, fog), count in gf.count_by(format, "leader", "Fog").items():
            found[leader.split()[0], fog] += count
        assert all(gf.validate(format, deck) for deck in gf.sample(format, 20, seed=1))
    assert found == by_brute_force(paid, zones)


@pytest.mark.parametrize(
    ("rule", "meaning"),
    [
        ("leader <= 1", lambda main, side, fog: main + side <= 1),
        ("leader != 1", lambda main, side, fog: main + side != 1),
        ("not leader = 1", lambda main, side, fog: main + side != 1),
        ("leader = 1", lambda main, side, fog: main + side == 1),
        ("leader >= 0", lambda main, side, fog: True),
        ("leader < 0", lambda main, side, fog: False),
        ("leader = Fog", lambda main, side, fog: False),
        ("count(leader) = count(Fog)", lambda main, side, fog: main + side == fog),
        ("count(leader) <= count(Fog)", lambda main, side, fog: main + side <= fog),
        ("leader + Fog = 0", lambda main, side, fog: main + side + fog == 0),
        ("count(leader and main) = 0", lambda main, side, fog: main == 0),
        ("each(leader and side) = 0", lambda main, side, fog: side == 0),
        ("each(leader) in (0, 2)", lambda main, side, fog: main + side in (0, 2)),
        ("leader = 0 or Fog = 1", lambda main, side, fog: main + side == 0 or fog == 1),
    ],
)
def test_a_rule_that_nearly_bars_the_leader_keeps_its_meaning(rule, meaning, monkeypatch):
    monkeypatch.setattr(case, "LOWERED_AT_ONCE", 0)
    cards = [gf.Card(f"C{n}", max=2, price=n, hero=True) for n in range(3)]
    format = gf.Format(
        [*cards, gf.Card("Fog", max=2, price=3)],
        [rule, "sum(price) <= 7"],
        zones=["main", "side"],
        choices={"leader": {"from": "hero"}},
    )
    ways = [copies for copies in product(range(3), repeat=2) if sum(copies) <= 2]
    expected = sum(
        meaning(*deck[leader], sum(deck[3]))
        for deck in product(ways, repeat=4)
        if sum(price * sum(copies) for price, copies in enumerate(deck)) <= 7
        for leader in range(3)
    )
    with errors.silenced():
        assert gf.count(format) == expected


def many_families(colors):
    cards = [gf.Card(f"C{n}", max=1, price=n, color=n % colors) for n in range(5 * colors)]
    texts = ["size = 3", "only(color = leader.color and not leader)", "sum(price) <= 400"]
    return gf.Format(cards, texts, choices={"leader": {"from": "all"}})


def test_a_refusal_makes_only_the_families_that_pass_the_limit(monkeypatch):
    monkeypatch.setattr(case, "LOWERED_AT_ONCE", 0)
    made, lowered = [], kinship._lowered_together
    monkeypatch.setattr(kinship, "_lowered_together", lambda *a: made.append(a) or lowered(*a))
    offer = gf.engine.family_offer

    def dear(*given):
        cost, run = offer(*given)
        return gf.engine.Costed(cost._replace(work=10**6, imports=0), run)

    monkeypatch.setattr(gf.engine, "family_offer", dear, False)
    for colors in (10, 20):
        made.clear()
        with pytest.raises(gf.LimitError, match=f"{colors} different counts"):
            count_cases(rules.cases(many_families(colors)), Limits(work=2_500_000))
        assert len(made) == 3
    assert gf.count(many_families(10), max_work=10**7) == 50 * 4


def test_families_that_have_one_problem_are_charged_once(monkeypatch):
    monkeypatch.setattr(case, "LOWERED_AT_ONCE", 0)
    cards = [gf.Card(f"C{n}", max=1, color=n % 9) for n in range(36)]
    texts = ["size = n", "only(color = c)"]
    alone = gf.Format(cards, [texts[0], "only(color = 0)"], choices={"n": [1, 2]})
    (family,) = merged([each.family for each in rules.cases(alone)])
    work = gf.engine.family_offer(family, Limits()).cost.work
    apart = rules.cases(gf.Format(cards, texts, choices={"n": [1, 2], "c": range(9)}))
    assert len({each.relatives for each in apart}) == 9
    assert count_cases(apart, Limits(work=2 * work)) == 9 * (4 + 6)


def test_many_hard_picks_are_refused_after_planning_a_few(monkeypatch):
    planned, offer = [], gf.engine.count_offer
    monkeypatch.setattr(gf.engine, "count_offer", lambda *a: planned.append(a) or offer(*a), False)
    cards = [gf.Card("Spell", kinds=900, max=4)]
    format = gf.Format(cards, ["size = 500", "each(all) <= cap"], choices={"cap": range(1, 301)})
    with pytest.raises(gf.LimitError, match="300 different counts"):
        gf.count(format, max_work=20_000)
    assert len(planned) <= 5


@pytest.mark.parametrize("question", [gf.count, gf.sample, gf.usage])
def test_a_refusal_compiles_the_format_once(question, monkeypatch):
    compiled, cases = [], rules.cases
    monkeypatch.setattr(rules, "cases", lambda *a, **k: compiled.append(a) or cases(*a, **k))
    with pytest.raises(gf.LimitError, match="--estimate"):
        question(caps="900x4", size=500, max_work=10)
    assert len(compiled) == 1


@pytest.mark.parametrize("selector", ["all", "color = leader.color"])
def test_picks_share_the_grouping_of_cards_by_value(selector, monkeypatch):
    made, grouping = [], aggregates._grouping
    monkeypatch.setattr(aggregates, "_grouping", lambda *a: made.append(a) or grouping(*a))
    prices, colors = [1, 1, 2, 2, 3, 3, 1], "rbrbrbr"
    cards = [gf.Card(f"C{i}", max=1, price=prices[i], color=colors[i]) for i in range(7)]
    texts = ["size = 3", "only(name != leader.name)", f"values(price, {selector}) <= 1"]
    expected = sum(
        len({prices[i] for i in deck if selector == "all" or colors[i] == colors[leader]}) <= 1
        for leader in range(7)
        for deck in combinations(set(range(7)) - {leader}, 3)
    )
    assert gf.count(gf.Format(cards, texts, choices={"leader": {"from": "all"}})) == expected
    assert len(made) == (1 if selector == "all" else 2)


def test_the_parts_of_a_family_share_the_limit_on_work(monkeypatch):
    asked, offer = [], families.count_offer
    monkeypatch.setattr(families, "count_offer", lambda *a: asked.append(a[1].work) or offer(*a))
    monkeypatch.setattr(families, "METHODS", (families.in_parts,))
    format = gf.Format([gf.Card("Spell", kinds=40, max=1)], ["size = n"], choices={"n": range(41)})
    assert gf.count(format, max_work=41 * 10**6) == 2**40
    assert asked[:2] == [2 * 10**6 + NUMPY_IMPORT] * 2


def test_a_part_that_is_given_up_says_that_it_had_only_a_share(monkeypatch):
    def giving_up(problem, limits):
        raise gf.LimitError("Too tangled.")

    monkeypatch.setattr(families, "count_offer", giving_up)
    monkeypatch.setattr(families, "METHODS", (families.in_parts,))
    format = gf.Format([gf.Card("Spell", kinds=40, max=1)], ["size = n"], choices={"n": range(41)})
    with pytest.raises(gf.LimitError, match=r"(?s)41 counts, which share the limit.*Too tangled"):
        gf.count(format)


def is_uniform(drawn, decks):
    """Whether the chi-square statistic is within 4 deviations of its mean."""
    seen, each = Counter(drawn), len(drawn) / len(decks)
    assert set(seen) <= set(decks)
    statistic = sum((seen[deck] - each) ** 2 / each for deck in decks)
    return statistic <= len(decks) + 4 * (2 * len(decks)) ** 0.5


@pytest.mark.parametrize("bits", [32, 2])
def test_rejection_draws_every_legal_deck_equally_often(bits, monkeypatch):
    """With 2 bits, nearly every roll of the dice is decided by its further bits."""
    monkeypatch.setattr(rejection, "RANDOM_BITS", bits)
    monkeypatch.setattr(rejection, "_BATCH", 2000)
    tried = 0
    for seed in range(100 * bits, 100 * bits + 25):
        problem, most = random_problem(Random(seed), most_decks=150, weighted=False)
        decks = [frozenset(deck.items()) for deck in legal_decks(problem, most)]
        if 1 < len(decks) < 60:
            drawn = rejection.RejectionSampler(problem, Random(seed)).decks(40 * len(decks), 10**8)
            assert is_uniform([frozenset(deck.items()) for deck in drawn], decks)
            tried += 1
    assert tried >= 8


@pytest.mark.parametrize("choices", [{}, {"leader": {"from": "hero"}}])
def test_a_sample_by_rejection_is_uniform_over_picks_and_decks(choices, monkeypatch):
    barred = ["only(name != leader.name)"] if choices else []
    format = gf.Format(CARDS, ["size = 2", "sum(price) <= 4", *barred], choices=choices)
    monkeypatch.setattr(sample, "QUICK_WORK", 0)
    monkeypatch.setattr(sample, "_can_be_numbered", lambda *_: False)
    monkeypatch.setattr(rejection, "_BATCH", 2000)
    with errors.silenced():
        decks = list(gf.decks(format))
        monkeypatch.setattr(gf.engine, "Walk", None, raising=False)
        assert is_uniform(gf.sample(format, 40 * len(decks), seed=3), decks)
