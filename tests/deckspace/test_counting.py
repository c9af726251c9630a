import math
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction

import pytest
from hypothesis import given, settings

import genfunc as gf
from genfunc import engine, errors
from genfunc.deckspace.clash import clashing_rules
from genfunc.limits import Limits
from genfunc.problem.types import TRUE
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")

ORCS = "summoner-wars/tundra-orcs"
SPELLS = gf.Format(
    [gf.Card("Spell", kinds="n", max="cap")], ["size = 3"], parameters={"n": 3, "cap": 1}
)
LEADERS = gf.Format(
    [gf.Card(f"Card {i}", max=2, cost=i) for i in range(1, 30)],
    ["size = 10", "sum(cost) <= 9 * leader.cost"],
    choices={"leader": {"from": "all"}},
)


def remarks_of(question):
    told = []
    with errors.listening(told.append):
        result = question()
    return result, [str(remark) for remark in told]


def calls_to_the_engine(monkeypatch):
    calls, real = [], engine.count
    monkeypatch.setattr(engine, "count", lambda *given: calls.append(given) or real(*given))
    return calls


def test_the_mercenary_grid():
    grid = gf.count_by(ORCS, "count(mercenary and champion)", "count(mercenary and common)")
    assert (len(grid), grid[2, 4], grid[3, 4]) == (22, 1_660_735_440, 0)
    assert grid.total == gf.count(ORCS) == 5_267_694_456
    assert type(grid.total) is int


def test_copies_told_apart_and_sequences():
    poker = {"caps": "13x4", "size": 5}
    assert gf.count(**poker, physical=True) == math.comb(52, 5)
    assert gf.count(**poker, ordered=True) == 13**5 - 13
    assert gf.count(**poker, physical=True, ordered=True) == math.perm(52, 5)
    with pytest.raises(gf.InputError, match="one zone"):
        gf.count(gf.Format([gf.Card("A", max=1)], zones=["main", "side"]), ordered=True)


@pytest.mark.parametrize(
    "options",
    [
        {"physical": "yes"},
        {"jobs": 0},
        {"jobs": "2"},
        {"executor": 4},
        {"executor": ThreadPoolExecutor},
        {"parameters": [1]},
        {"parameters": {"boxes": [None]}},
        {"max_work": "lots"},
        {"rulez": "size = 3"},
    ],
)
def test_wrong_options_are_errors(options):
    with pytest.raises(gf.InputError):
        gf.count(ORCS, **options)


def test_equal_problems_are_solved_once_in_a_call_and_never_remembered(monkeypatch):
    calls = calls_to_the_engine(monkeypatch)
    format = gf.Format([gf.Card("A", max=2)], choices={"hero": ["Druid", "Mage", "Rogue"]})
    assert gf.count(format) == gf.count(format) == 9
    assert len(calls) == 2


def test_many_cases_are_refused_before_any_is_counted(monkeypatch):
    from genfunc import rules

    hardest = max(engine.describe(case.problem, Limits()).work for case in rules.cases(LEADERS))
    offer, fail = engine.family_offer, lambda: pytest.fail("One was counted.")
    monkeypatch.setattr(engine, "family_offer", lambda *given: offer(*given)._replace(run=fail))
    with pytest.raises(gf.LimitError, match="--max-work"):
        gf.count(LEADERS, max_work=hardest + 1)


def test_no_deck_is_zero_with_the_rules_that_clash():
    count, told = remarks_of(lambda: gf.count(ORCS, rules=["Fighter >= 3", "Vermin >= 7"]))
    assert count == 0
    (text,) = told
    assert [line.split("    ")[0].strip() for line in text.splitlines()[1:]] == [
        "mercenary <= mercenaries",
        "Vermin >= 7",
    ]


def test_too_few_owned_is_blamed_on_the_collection():
    format = gf.Format([gf.Card("Axe", min=2), gf.Card("Bolt")], ["size = 3"])
    count, told = remarks_of(lambda: gf.count(format, owned={"Axe": 1, "Bolt": 4}))
    assert count == 0
    assert "owned" in told[-1]
    assert "Axe" in told[-1]


def test_a_search_cut_short_says_so():
    format = gf.load(ORCS, rules=["Vermin >= 7"])
    assert clashing_rules(format, Limits(work=10)) == (list(format.rules), False)


@settings(max_examples=60)
@given(formats(capped=True, most_decks=100))
def test_impact_and_clashes_agree_with_the_oracle(sample):
    def legal(rules):
        return sum(all(rule.meaning(deck) for rule in rules) for deck in sample.universe)

    rules = sample.rules
    table = gf.impact(sample.format)
    for place, row in enumerate(table.rows):
        without = legal(rules[:place] + rules[place + 1 :])
        assert (row.key, row.values[0]) == ((rules[place].text,), without)
        assert bool(row.note) == (without == sample.count)
        assert not sample.count or row.values[1] == Fraction(without, sample.count)
    if not sample.count:
        texts, minimal = clashing_rules(sample.format, Limits())
        clash = [next(rule for rule in rules if rule.text == text) for text in texts]
        assert minimal
        assert legal(clash) == 0
        assert all(legal(clash[:i] + clash[i + 1 :]) for i in range(len(clash)))


def test_impact_is_infinite_where_a_rule_bounds_the_deck():
    table = gf.impact(caps="any,any", size=3, rules=["A <= 5", "only(A)"])
    assert dict(table) == {"A <= 5": 1, "only(A)": 4, "size = 3": 6}
    assert table.row("only(A)") == {"count": 4, "factor": 4}
    assert gf.impact(caps="2xany", size=3)["size = 3"] == math.inf


def test_impact_owns_up_to_an_unproven_infinity(monkeypatch):
    def count(problem, limits):
        if problem.rules[0].condition == TRUE:
            raise errors.UnprovenError("The decks seem to be infinitely many.")
        return 1

    monkeypatch.setattr(engine, "count", count)
    assert gf.impact(caps="any", size=3).rows[0].note.startswith("not proven")


def test_the_orcs_swept_over_mercenaries():
    table = gf.count(ORCS, parameters={"mercenaries": range(7)})
    assert (list(table), table[0], table[6]) == ([0, 1, 2, 3, 4, 5, 6], 54_480, 5_267_694_456)
    assert gf.count(ORCS, parameters={"mercenaries": "0..6"}) == table


def test_a_sweep_of_a_breakdown():
    table = gf.count_by(SPELLS, "distinct(all)", parameters={"cap": [1, 3]})
    assert dict(table) == {(1, 3): 1, (3, 1): 3, (3, 2): 6, (3, 3): 1}


def test_a_choice_is_swept_like_a_parameter():
    swept = gf.count(LEADERS, parameters={"leader": "Card 5,Card 9"})
    whole = gf.count_by(LEADERS, "leader")
    assert dict(swept) == {name: whole[name] for name in ("Card 5", "Card 9")}


@pytest.mark.parametrize("workers", [{}, {"jobs": 2}, {"executor": ThreadPoolExecutor(2)}])
def test_a_failed_row_loses_no_other(workers):
    table = gf.count(SPELLS, parameters={"n": [5, -1, 6], "cap": [1, 3]}, **workers)
    assert [row.key for row in table.failures] == [(-1, 1), (-1, 3)]
    assert [table[n, cap] for n in (5, 6) for cap in (1, 3)] == [10, 35, 20, 56]
    with pytest.raises(gf.InputError, match="kinds"):
        table[-1, 1]


def test_a_lost_worker_loses_no_other_row():
    class Unlucky:
        def submit(self, task, question, settings):
            future = Future()
            if settings == [((4,), None)]:
                future.set_exception(OSError("gone"))
            else:
                future.set_result(task(question, settings))
            return future

    table = gf.count(SPELLS, parameters={"n": range(3, 6)}, executor=Unlucky())
    assert [row.values for row in table.rows] == [(1,), (), (10,)]


@pytest.mark.parametrize("swept", ["3..5", "3..100000"])
def test_a_mistake_in_every_row_is_one_error(swept):
    with pytest.raises(gf.InputError, match="Spel"):
        gf.count(SPELLS, parameters={"n": swept}, rules=["Spel >= 1"])
    with pytest.raises(gf.InputError, match="Did you mean `cap`"):
        gf.count(SPELLS, parameters={"caps": swept})


def test_workers_remarks_come_home_once():
    format = gf.Format([gf.Card("A", cost=1), gf.Card("B")], ["size = n"], parameters={"n": 1})
    options = {"rules": ["sum(cost) <= 9"], "parameters": {"n": range(4)}, "jobs": 2}
    table, told = remarks_of(lambda: gf.count(format, **options))
    assert list(table.values()) == [1, 2, 3, 4]
    assert len(told) == 1
