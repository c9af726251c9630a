"""Formulas in a bound. `python -m tests.symbolic.test_bounds 0 3000` runs more random formats."""

import random
import sys
import warnings
from collections import Counter
from fractions import Fraction

import pytest
import sympy

import genfunc as gf

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")

BOUNDS = ["n", "n", "n", "2 * n + 1", "n - 3", "3 * n", "n // 2", "1.5 * n", "n + 4", "9 - n"]
TOTALS = ["sum(cost)", "sum(cost)", "size", "sum(cost) + size", "sum(cost) // 2", "2 * size - C0"]
QUOTAS = [
    "C0",
    "red",
    "sum(power)",
    "distinct(all)",
    "max(cost)",
    "size % 3",
    "greatest(C0, red)",
    "least(size, 4)",
    "holds(C0 >= 2, red >= 1)",
    "distinct(all, copies = 2)",
    "values(power)",
]
FIXED = [
    "size <= 6",
    "size = 4",
    "size >= 2",
    "red <= 2",
    "red >= 3",
    "each(all) <= 3",
    "each(all) != 1",
    "each(all, by = power) in (0, 2..30)",
    "size % 2 = 0",
    "C0 <= red + 1",
    "2 * red <= size",
    "sum(power) >= 2",
    "C0 implies size >= 4",
    "distinct(all) >= 2",
    "separate(red, all)",
    "cover(power) <= 1",
]


def random_format(seed):
    """A format, and the variable to ask for."""
    rng = random.Random(seed)
    cards = []
    for number in range(rng.randint(1, 3)):
        least = rng.choice([0, 0, 0, 1, 2])
        cards.append(
            gf.Card(
                f"C{number}",
                kinds=rng.choice([1, 1, 2]),
                min=least,
                max=rng.choice([None, None, least + 1, least + 3]),
                cost=rng.choice([1, 1, 2, 3, 4, 5, Fraction(1, 2), Fraction(5, 2)]),
                power=rng.randint(-1, 2),
                tags=["red"] if number == 1 or rng.random() < 0.3 else [],
            )
        )
    cards.append(gf.Card("Gem", max=rng.randint(0, 2), cost=rng.randint(0, 7), tags=["red"]))

    def compared(quantities, signs):
        sign, quantity, bound = rng.choice(signs), rng.choice(quantities), rng.choice(BOUNDS)
        return f"{quantity} {sign} {bound}" + (f" .. {bound} + 2" if sign == "in" else "")

    rules, more = rng.sample(FIXED, rng.choice([0, 1, 1, 2])), {}
    variable = "size" if rng.random() < 0.2 else "n"
    if variable == "size":
        rules.append(compared(TOTALS + QUOTAS, ["<=", ">=", "=", "!="]))
        rules = [rule for rule in rules if not rule.startswith("size = ")]  # It would give way.
    elif (use := rng.random()) < 0.1:
        cards[0] = gf.Card("C0", kinds=rng.choice(["n", "2 * n + 1"]), max=2, cost=1, power=1)
        rules = [rule for rule in rules if "C0" not in rule] + ["size <= 5"]
    elif use < 0.2:
        cap = rng.choice(["n", "2 * n + 1", "n - 3", "9 - n", "n * cost", "n * (cost - 2) + 4"])
        selector = rng.choice(["all", "red", "all, by = power"])
        rules += [f"each({selector}) {rng.choice(['<', '<='])} {cap}"]
        rules += [rng.choice(["size <= 7", "sum(cost) <= 6"])]
    else:
        rules.append(compared(TOTALS, ["=", "=", "<=", "<=", "<", "in", ">="]))
        if rng.random() < 0.35:
            rules.append(compared(QUOTAS, ["=", "<=", ">=", ">", "!="]))
            if rng.random() < 0.3:
                rules[-1] += " or " + rng.choice(FIXED)
    if rng.random() < 0.15:
        more["zones"] = ["main", "side"]
        rules.append(rng.choice(["side <= 1", "side <= main", "main >= 2", "each(side) <= 1"]))
    if rng.random() < 0.15:
        more["choices"] = {"hero": [1, 2]}
        rules.append(rng.choice(["C0 >= hero", "hero * red <= size", "size >= hero"]))
    return gf.Format(cards, rules, parameters={"n": 5}, **more), variable


def expansion(text, length):
    """The first coefficients of a fraction in t, by long division."""
    t = sympy.Symbol("t")
    fraction = sympy.fraction(sympy.together(sympy.sympify(text)))
    top, bottom = ([Fraction(c) for c in sympy.Poly(f, t).all_coeffs()[::-1]] for f in fraction)
    series = []
    for n in range(length):
        known = sum(c * series[n - lag] for lag, c in enumerate(bottom[: n + 1]) if lag and c)
        series.append(((top[n] if n < len(top) else 0) - known) / bottom[0])
    return series


def count_at(format, variable, value):
    if variable == "size":
        return gf.count(format, rules=[f"size = {value}"])
    return gf.count(format, parameters={variable: value})


def assert_agrees(format, variable, formula=None):
    """Every form against `count`, at small values and well past those that it was derived from."""
    formula = formula or gf.formula(format, variable)
    recurrence, symbol = formula.recurrence, sympy.Symbol(variable)
    far = recurrence.start + 31
    values = sorted({*range(6), *range(max(recurrence.start - 2, 0), far, 11), far, far + 1})
    series, text = expansion(formula.generating_function, far + 2), sympy.sympify(formula.formula)
    continued = list(recurrence.initial)
    while len(continued) < far + 2:
        continued.append(sum(c * continued[-lag] for lag, c in recurrence.coefficients.items()))
    assert continued == series
    for value in values:
        expected = count_at(format, variable, value)
        assert (formula(value), text.subs(symbol, value), series[value]) == (expected,) * 3, value
    growth = sympy.sympify(formula.growth)
    for huge in range(10**30, 10**30 + 4):
        if leading := growth.subs(symbol, huge):
            assert abs(formula(huge) / leading - 1) < 1e-15


def trial(seed):
    """What became of one random format."""
    format, variable = random_format(seed)
    try:
        formula = gf.formula(format, variable)
    except gf.UnboundedError as error:
        value = int(str(error).split(" at ")[1].split()[0].replace(",", ""))
        with pytest.raises(gf.UnboundedError):
            count_at(format, variable, value)
        return "endless"
    except gf.LimitError:
        return "past a limit"
    assert_agrees(format, variable, formula)
    return "agrees"


def test_random_formats_agree_with_count():
    outcomes = Counter(map(trial, range(12)))
    assert outcomes["agrees"] >= 9


def coins(values, *rules, **more):
    cards = [gf.Card(f"Coin{at}", value=value, **more) for at, value in enumerate(values)]
    return gf.Format(cards, rules or ["sum(value) = n"], parameters={"n": 3})


def test_coins_of_1_5_and_10():
    formula = gf.formula(coins([1, 5, 10]), "n")
    assert formula.generating_function == "1/((1 - t)*(1 - t**5)*(1 - t**10))"
    assert (formula(100), formula(1000), formula.growth) == (121, 10_201, "n**2/100")
    assert formula.recurrence.coefficients == {1: 1, 5: 1, 6: -1, 10: 1, 11: -1, 15: -1, 16: 1}
    assert sympy.sympify(formula.to_text()) == sympy.sympify(str(formula))
    assert formula.as_json()["recurrence"]["initial"][:6] == ["1"] * 5 + ["2"]
    assert "1/((1 - t)" in formula.to_html()


@pytest.mark.parametrize("values", [[1, 5, 10, 25, 50, 100], [7, 11, 13, 17, 19], [6, 9, 20]])
def test_large_periods_give_a_short_formula(values):
    ways = [1] + [0] * 2000
    for value in values:
        for total in range(value, len(ways)):
            ways[total] += ways[total - value]
    formula = gf.formula(coins(values), "n")
    assert [formula(n) for n in (0, 43, 100, 1999)] == [ways[n] for n in (0, 43, 100, 1999)]
    assert formula.formula.count("floor") <= sum(values)


def test_growth_that_depends_on_the_remainder():
    growth = sympy.sympify(gf.formula(coins([2, 4]), "n").growth)
    assert [growth.subs("n", n) for n in (100, 101)] == [25, 0]


@pytest.mark.parametrize(
    ("format", "variable"),
    [
        (gf.load("summoner-wars/tundra-orcs"), "mercenaries"),
        (gf.load("summoner-wars/tundra-orcs"), "boxes"),
        (coins([1, 2], kinds=8), "n"),
        (coins([1, 2], "size = 9", kinds=3, max="n"), "n"),
        (coins([1, 2], "sum(value) <= 9 and each(all, by = value) < 2 * n - 3"), "n"),
        (coins([1, 2], "distinct(all) <= 2", kinds=2, max=3), "size"),
        (coins([1], "size <= n", kinds=20), "n"),
        (coins([1, 3, 4], "sum(value) <= 2 * size"), "size"),
        (coins([1, 2], "size = n", "sum(value) <= n + 3"), "n"),
        (coins([1, 2], "size = 3", "n >= 2"), "n"),
        (coins([1, 2], "size <= 3", kinds="n", max=2), "n"),
        (coins([1, 2], "size >= 3", "Coin0 <= 20"), "size"),
        (gf.Format([gf.Card("A")], ["main <= 2"], zones=["main", "side"]), "size"),
        (gf.load(caps="any,any,any", rules=["A + B >= 1", "B + C >= 1"]), "size"),
    ],
)
def test_every_form_agrees_with_count(format, variable):
    assert_agrees(format, variable)


@pytest.mark.parametrize(
    ("format", "error", "reason"),
    [
        (coins([1, 2], "sum(value) >= n"), gf.UnboundedError, "at 0 there is no count"),
        (coins([1, 2], "size <= 5 or n > 40"), gf.UnboundedError, "at 41 there is no count"),
        (coins([1, 2], "size = 3", "count(value <= n) = 1"), gf.InputError, "`count.value <= n"),
        (coins([1, 2], "size <= n * n"), gf.InputError, "multiplies"),
        (coins([1, 2, 3], kinds=1000), gf.LimitError, "too long to write"),
        (coins([1, 10**9]), gf.LimitError, "period may reach"),
        (coins([1], "size <= n", max=10**9), gf.LimitError, "terms"),
    ],
)
def test_refusals_give_the_reason(format, error, reason):
    with pytest.raises(error, match=reason):
        gf.formula(format, "n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    outcomes = Counter()
    for seed in range(*map(int, sys.argv[1:])):
        print(seed, outcome := trial(seed), flush=True)
        outcomes[outcome] += 1
    print(outcomes)
