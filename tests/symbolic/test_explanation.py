"""The generating function, expanded by SymPy, against the brute-force oracle."""

import json

import pytest
import sympy
from hypothesis import assume, given, settings
from sympy.polys.ring_series import rs_mul, rs_series_inversion

import genfunc as gf
from genfunc.cli import main
from genfunc.symbolic import expressions
from genfunc.symbolic.notation import Python
from tests.strategies import formats

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncWarning")

SIDEBOARD = gf.Format(
    cards=[gf.Card("Spell", kinds=2, max=3), gf.Card("Land", min=1)],
    zones=["main", "side"],
    rules=["main = 4", "side <= 2", "distinct(side) != 1"],
)


def by_sympy(explanation, expression):
    """The count from SymPy's own expansion."""
    terms = sympy.expand(expression).as_coefficients_dict()
    return sum(
        ways
        for term, ways in terms.items()
        if explanation.keeps({} if term == 1 else term.as_powers_dict())
    )


def size_of(expression):
    """An upper bound on the terms of the expansion."""
    return expression.subs(dict.fromkeys(expression.free_symbols, 1))


@settings(max_examples=40)
@given(formats(most_decks=100))
def test_expanding_gives_the_count(sample):
    explanation = gf.explain(sample.format)
    assert explanation.coefficient() == explanation.count == sample.count
    assert str(explanation) and explanation.latex
    assume(size_of(explanation.expression) < 200)
    assert by_sympy(explanation, explanation.expression) == sample.count
    assert explanation.coefficient(sympy.sympify(explanation.generating_function)) == sample.count


def test_a_plain_format():
    explanation = gf.explain(caps=[6, 4, 4, 5, 5], size=14)
    x = sympy.Symbol("x")
    assert explanation.expression.expand().coeff(x, 14) == 575
    assert explanation.coefficient(explanation.expression.expand()) == 575
    assert "(1 + x + … + x^4)^2" in str(explanation)
    assert "coefficient of x^14" in str(explanation)
    assert r"\left(1 + x + \dots + x^{4}\right)^{2}" in explanation.latex


def test_with_no_size_every_coefficient_counts():
    explanation = gf.explain(caps=[2, 2])
    assert "(1 + x + x^2)^2" in str(explanation) and explanation.coefficient() == 9


def test_the_orcs_keep_their_factors_and_say_what_is_folded():
    explanation = gf.explain("summoner-wars/tundra-orcs")
    x, z = sympy.symbols("x z")
    assert (1 + x * z) ** 18 in explanation.expression.args
    assert explanation.coefficient() == 5_267_694_456
    assert "`mercenary`" in explanation.variables["z"]
    assert "each(common) <= 10" in str(explanation).split("Folded")[1]


@pytest.mark.parametrize("format", [SIDEBOARD, gf.load(caps="2x6,1xany", size=7)])
def test_long_factors_are_sums_that_mean_the_same(monkeypatch, format):
    monkeypatch.setattr(expressions, "_MOST_TERMS", 2)
    monkeypatch.setattr(Python, "most_choices", 2)
    monkeypatch.setattr(Python, "longest_run", 2)
    explanation = gf.explain(format)
    for expression in (explanation.expression, sympy.sympify(explanation.generating_function)):
        assert expression.has(sympy.Sum)
        assert by_sympy(explanation, expression.doit()) == gf.count(format)


def test_huge_formats_are_explained_without_being_counted():
    explanation = gf.explain(caps="1000000000x4,3xany", size=10**9)
    assert explanation.count is None and "x^1000000000" in str(explanation)
    assert explanation.expression.has(sympy.Sum)
    with pytest.raises(gf.LimitError):
        explanation.coefficient()


def test_infinitely_many_decks_have_a_function_but_no_count():
    explanation = gf.explain(caps="3xany")
    assert explanation.generating_function == "1/(1 - x)**3"
    assert "F = 1/(1 − x)^3" in str(explanation) and "infinitely many" in explanation.to_html()
    assert r"\frac{1}{\left(1 - x\right)^{3}}" in explanation.latex
    assert explanation.endless and explanation.count is None
    with pytest.raises(gf.UnboundedError):
        explanation.coefficient()


@pytest.mark.parametrize("rule", ["size >= 2", "each(all) >= 2", "each(all) != 1", "A <= 3"])
def test_an_endless_function_counts_the_decks_of_each_size(rule):
    options = {"caps": "any,3,2xany", "rules": [rule, "size != 5"]}
    explanation = gf.explain(**options)
    assert (
        sympy.simplify(sympy.sympify(explanation.generating_function) / explanation.expression) == 1
    )
    marks, scale = list(explanation.expression.free_symbols), sympy.Symbol("s")
    scaled = explanation.expression.subs({mark: mark * scale for mark in marks}, simultaneous=True)
    size = next(m for m in marks if "any card" in explanation.variables[str(m)] or len(marks) == 1)
    ring, *generators = sympy.ring([scale, *marks], sympy.QQ)
    top, bottom = map(ring, sympy.fraction(sympy.together(scaled)))
    series = rs_mul(top, rs_series_inversion(bottom, generators[0], 20), generators[0], 20)
    terms = [(dict(zip(marks, powers[1:], strict=True)), c) for powers, c in series.items()]
    kept = sum(c for powers, c in terms if powers[size] == 9 and explanation.keeps(powers))
    assert kept == gf.count(size=9, **options)


def test_names_stay_text():
    name = "<b>\\input{x} 1+1=3 $\x1b[0m"
    cards = [gf.Card(name, max=2, tags=["a"]), gf.Card("Other", kinds=3, max=2)]
    format = gf.Format(cards=cards, rules=["a = 1", "count(not a) = 4"])
    for result in (gf.explain(format), gf.explain(format, inclusion_exclusion=True)):
        assert "\\input" not in result.latex and "\x1b" not in result.latex + str(result)
        assert "<b>" not in result._repr_html_()
    assert gf.check(text=str(result)).ok


def test_plan(capsys):
    plan = gf.explain(caps="1000000000x4", size=10**9, plan=True)
    assert plan.steps and plan.memory >= max(step.memory for step in plan.steps)
    assert main(["explain", "summoner-wars/tundra-orcs", "--plan", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert type(data["memory"]) is int and {"text", "variables", "terms"} <= data["steps"][0].keys()
    assert main(["explain", "summoner-wars/tundra-orcs", "--plan"]) == 0
    assert "Estimated memory" in capsys.readouterr().out


def test_command(capsys):
    arguments = ["explain", "--caps", "1,2", "--size", "2"]
    assert main([*arguments, "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["generating_function"] == "(1 + x)*(1 + x + x**2)"
    assert main([*arguments, "--plan", "--inclusion-exclusion"]) == 2
    assert main([*arguments, "--plan", "--latex"]) == 2


def test_a_long_factor_is_text_that_expands():
    text = gf.explain(caps="any,2", size=150).generating_function
    assert sympy.sympify(text).expand().coeff(sympy.Symbol("x"), 150) == 3


def test_the_plan_has_the_generating_function_too():
    options = {"caps": [6, 4, 4, 5, 5], "size": 14}
    plan = gf.explain(plan=True, **options).as_json()
    assert plan["generating_function"] == gf.explain(**options).generating_function


@pytest.mark.parametrize(
    ("rules", "instruction"),
    [
        (["0 - size = -3"], "Take the coefficient of x^3 in F."),
        (["size = 3", "distinct(all) = 2"], "Take the coefficient of x^3 y^2 in F."),
        (["size = 3 and distinct(all) = 2"], "X = 3, Y = 2"),
        (["size = 3", "distinct(all) <= 2"], "Y ≤ 2"),
    ],
)
def test_one_coefficient_is_named_only_where_each_rule_fixes_a_power(rules, instruction):
    assert instruction in str(gf.explain(caps="3x2", rules=rules))


def test_html_typesets_powers_and_binomials():
    function = gf.explain(caps=[2, 2], size=2).to_html()
    assert "(1 + <var>x</var> + <var>x</var><sup>2</sup>)<sup>2</sup>" in function
    derivation = gf.explain(caps=[6, 4, 4, 5, 5], size=14, inclusion_exclusion=True).to_html()
    assert "<mn>18</mn><mn>4</mn>" in derivation and "3,060 − 2,750 + 265 = 575" in derivation
