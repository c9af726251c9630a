"""Random compositions of every operation, against SymPy and against themselves with more powers.

`python -m tests.powerseries.test_against_sympy 0 2000` runs more seeds.
"""

import operator
import sys
from collections import Counter
from fractions import Fraction
from random import Random
from typing import NamedTuple

import pytest
import sympy
from sympy.polys import ring_series

import genfunc as gf
from genfunc.powerseries import elementary

RING, X, Y, T = sympy.ring("x y t", sympy.QQ)
SYMBOLS = dict(zip("xy", sympy.symbols("x y"), strict=True))
x, y = SYMBOLS.values()
BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Formula(NamedTuple):
    """One function three ways: in SymPy, as a way to build its `Series`, and perhaps as text."""

    exact: sympy.Expr
    build: object
    text: str | None


def polynomial(random):
    terms = [
        (Fraction(random.randint(-3, 3), random.choice([1, 1, 2])), *random.choices(range(3), k=2))
        for _ in range(random.randint(1, 3))
    ]
    return Formula(
        sum(sympy.Rational(c) * x**i * y**j for c, i, j in terms),
        lambda m: sum(c * m["x"] ** i * m["y"] ** j for c, i, j in terms),
        " + ".join(f"({c})*x^{i}*y^{j}" for c, i, j in terms),
    )


def applied(exact, build, text, *operands):
    texts = [each.text for each in operands]
    return Formula(
        sympy.sympify(exact(*[each.exact for each in operands])),
        lambda m: build(*[each.build(m) for each in operands]),
        text.format(*[f"({each})" for each in texts]) if text and all(texts) else None,
    )


def marker(name):
    return Formula(SYMBOLS[name], lambda m: m[name], name)


def starting_at(constant, formula, random):
    """The constant plus something that has no constant term."""

    def combine(a, b, c):
        return constant + a * b + c

    first, second = (marker(random.choice("xy")) for _ in range(2))
    if random.random() < 0.5:
        second = applied(lambda a: 0 * a, lambda a: 0 * a, "0*{}", second)
    return applied(combine, combine, f"{constant} + {{}}*{{}} + {{}}", formula, first, second)


def taken(exact, name, powers):
    symbol = SYMBOLS[name]
    return sum(exact.diff(symbol, n).subs(symbol, 0) / sympy.factorial(n) for n in powers)


def random_formula(random, depth):
    if not depth:
        return polynomial(random)
    a, b = random_formula(random, depth - 1), random_formula(random, random.randrange(depth))
    name = random.choice("xy")
    symbol = SYMBOLS[name]
    match random.choice("+-*/^rel" + "dsssxcmg"):
        case "+" | "-" | "*" as sign:
            return applied(BINARY[sign], BINARY[sign], f"{{}} {sign} {{}}", a, b)
        case "/":
            divisor = starting_at(random.choice([1, -1, 2, 3]), b, random)
            return applied(operator.truediv, operator.truediv, "{} / {}", a, divisor)
        case "^":
            n = random.choice([-9, -2, 0, 2, 3])
            base = starting_at(random.choice([1, -2]), a, random)
            return applied(lambda f: f**n, lambda f: f**n, f"{{}}^({n})", base)
        case "r":
            e = Fraction(random.choice([-3, -1, 1, 5]), random.choice([2, 3]))
            base = starting_at(random.choice([1, 64]), a, random)
            return applied(lambda f: f ** sympy.Rational(e), lambda f: f**e, f"{{}}^({e})", base)
        case "e":
            return applied(sympy.exp, gf.Series.exp, "exp{}", starting_at(0, a, random))
        case "l":
            return applied(sympy.log, gf.Series.log, "log{}", starting_at(1, a, random))
        case "d":
            return applied(lambda f: f.diff(symbol), lambda f: f.derivative(name), None, a)
        case "s":
            names = random.choice(["x", "y", "xy"])
            values = [starting_at(0, b, random), polynomial(random), marker(random.choice("xy"))]
            values.append(Formula(sympy.S.One, lambda m: 0 * m["x"] + 1, "1"))
            return applied(
                lambda f, *gs: f.subs(dict(zip(names, gs, strict=True)), simultaneous=True),
                lambda f, *gs: f.substitute(**dict(zip(names, gs, strict=True))),
                None,
                a,
                *random.choices(values, k=len(names)),
            )
        case "x":
            powers = range(random.randint(0, 1), 2)
            return applied(
                lambda f, _: taken(f, name, powers),
                lambda f, zero: f.extract(**{name: powers}) + 0 * zero,
                " + ".join(f"([{name}^{n}] {{0}})" for n in powers),
                a,
                marker(name),
            )
        case "g":
            step = starting_at(0, a, random)
            return applied(lambda f: f / (1 - f), lambda f: gf.copies(f, 1), "Σ_(k≥1) {}^k", step)
        case kind:  # A divisor with no constant term, which cancels.
            divisor = starting_at(0, polynomial(random), random) if kind == "c" else marker(name)
            if divisor.exact.expand() == 0:
                return a
            text = "({0}*{1} + {2}*{1}) / {1}"
            return applied(
                lambda f, _, g: f + g, lambda f, d, g: (f * d + g * d) / d, text, a, divisor, b
            )


def by_sympy(exact, degree):
    """The terms below a total degree, which t counts."""

    def expand(f):
        if f.is_Rational:
            return RING(f)
        if f.is_Symbol:
            return RING(f) * T
        parts = [expand(each) for each in f.args]
        if f.is_Add:
            return sum(parts, RING(0))
        if f.is_Mul:
            found = RING(1)
            for part in parts:
                found = ring_series.rs_mul(found, part, T, degree)
            return found
        if f.is_Pow and f.exp.is_Integer and f.exp > 0:
            return ring_series.rs_pow(parts[0], int(f.exp), T, degree)
        if f.is_Pow:
            constant = parts[0].coeff(1)
            logarithm = ring_series.rs_log(parts[0] / constant, T, degree)
            scale = RING(sympy.QQ.to_sympy(constant) ** f.exp)
            return scale * ring_series.rs_exp(logarithm * RING(f.exp), T, degree)
        function = {sympy.exp: ring_series.rs_exp, sympy.log: ring_series.rs_log}[f.func]
        return function(parts[0], T, degree)

    return {(i, j): Fraction(str(c)) for (i, j, _), c in expand(exact).items()}


def in_x_and_y(series):
    """The terms and the limits. A marker that is gone has no limit."""
    powers = (dict(zip(series.limits, key, strict=True)) for key in series.terms())
    keys = [(each.get("x", 0), each.get("y", 0)) for each in powers]
    terms = dict(zip(keys, series.terms().values(), strict=True))
    return terms, (series.limits.get("x", 99), series.limits.get("y", 99))


def within(terms, highs):
    return {key: value for key, value in terms.items() if all(map(operator.le, key, highs))}


def built(formula, highs):
    """The series, or None if it is refused for what was cut."""
    markers = dict(zip("xy", gf.markers(x=highs[0], y=highs[1]), strict=True))
    try:
        return formula.build(markers) + 0 * markers["x"]
    except gf.InputError as error:
        assert "Keep more" in str(error) or "no marker" in str(error)
        return None


def compare(seed):
    """Which comparisons could be made for this seed. They all hold."""
    random = Random(seed)
    formula = random_formula(random, random.randint(1, 3))
    highs = random.randint(1, 4), random.randint(1, 4)
    low, high = built(formula, highs), built(formula, (highs[0] + 5, highs[1] + 4))
    made = []
    if low is not None or formula.text:
        expected = by_sympy(formula.exact, sum(highs) + 1)
    if low is not None:
        terms, known = in_x_and_y(low)
        assert terms == within(expected, known)
        assert all(isinstance(value, int) or value.denominator > 1 for value in terms.values())
        made.append("sympy")
    if low is not None and high is not None:
        more, also_known = in_x_and_y(high)
        assert within(terms, also_known) == within(more, known)
        made.append("more powers")
    if formula.text:
        read = gf.series(formula.text, x=highs[0], y=highs[1])
        assert in_x_and_y(read) == (within(expected, highs), highs)
        made.append("text")
    return made


@pytest.mark.parametrize(("short", "seeds"), [(100, range(120)), (1, range(120, 180))])
def test_random_compositions(short, seeds, monkeypatch):
    monkeypatch.setattr(elementary, "SHORT", short)  # At 1, all goes by Newton's iteration.
    made = Counter(kind for seed in seeds for kind in compare(seed))
    assert min(made["sympy"], made["more powers"], made["text"]) > len(seeds) / 3


if __name__ == "__main__":
    tally = Counter()
    for each_seed in range(*map(int, sys.argv[1:])):
        elementary.SHORT = 1 if each_seed % 3 == 0 else 100
        try:
            tally.update(compare(each_seed) or ["refused"])
        except Exception as failure:
            tally["FAILED"] += 1
            print(each_seed, repr(failure)[:200], flush=True)
    print(tally)
