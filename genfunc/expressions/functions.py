"""The functions of the grammar: their spellings, their numbers of arguments, and definitions.

`arithmetic` computes the basic ones. The others, from spreadsheets, R and SciPy, are `DEFINED` by
formulas of the grammar itself, so a new one needs only a line there.
"""

_HYPERGEOMETRIC = "C(m, x) * C(n, k - x) / C(m + n, k)"
_CHANCES = "C(size, x) * prob^x * (1 - prob)^(size - x)"

DEFINED = {
    "dhyper": ("x m n k", _HYPERGEOMETRIC),
    "phyper": ("q m n k t", f"1 - t + (2*t - 1) * Σ_(x=0)^q {_HYPERGEOMETRIC}"),
    "dbinom": ("x size prob", _CHANCES),
    "pbinom": ("q size prob t", f"1 - t + (2*t - 1) * Σ_(x=0)^q {_CHANCES}"),
    "hypgeomdist": ("q k m s t", "Σ_(x=(1 - t)*q)^q dhyper(x, m, s - m, k)"),
    "binomdist": ("q n p t", "Σ_(x=(1 - t)*q)^q dbinom(x, n, p)"),
    "hypergeom.pmf": ("x s m k", "dhyper(x, m, s - m, k)"),
    "hypergeom.cdf": ("x s m k", "phyper(x, m, s - m, k)"),
    "hypergeom.sf": ("x s m k", "phyper(x, m, s - m, k, 0)"),
    "permutationa": ("n k", "n^k"),
}
"""Each function's parameters and formula. `t` is 1 or 0: R's `lower.tail`, or "cumulative"."""

LAST_DEFAULTS = {"phyper": 1, "pbinom": 1, "hypgeomdist": 0}
"""The value of a last argument that may be left out."""

_ARITY = {
    **dict.fromkeys(("C", "P", "perm", "multiset", "frac", "^"), 2),
    **dict.fromkeys(("!", "!!", "sqrt", "floor", "ceil", "exp", "log"), 1),
    **{name: len(parameters.split()) for name, (parameters, _) in DEFINED.items()},
}
"""The others take any number of arguments."""

_SPELLINGS = {
    "C": "C c choose binom binomial comb combin combinations ncr nck nchoosek \\binom",
    "P": "P",
    "perm": "perm permut permutations npr npk",
    "multiset": "multichoose combina \\multiset",
    "multinomial": "multinomial",
    "!": "factorial fact",
    "!!": "factdouble",
    "sqrt": "sqrt \\sqrt √",
    "exp": "exp \\exp",
    "log": "log ln \\log \\ln",
    "frac": "\\frac",
    "floor": "floor",
    "ceil": "ceil ceiling",
    "^": "pow power",
    "+": "sum",
    "*": "product prod",
    "min": "min \\min",
    "max": "max \\max",
    "hypgeomdist": "hypgeom.dist",
    "binomdist": "binom.dist",
}

FUNCTIONS = {
    **{name: name for name in DEFINED},
    **{spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()},
}
"""The function that each spelling stands for. Case matters only in a single letter."""


def function_of(spelling: str) -> str | None:
    """The function that is spelt so, if any.

    >>> function_of("COMBIN"), function_of("p")
    ('C', None)
    """
    return FUNCTIONS.get(spelling if len(spelling) == 1 else spelling.lower())


def arity(function: str) -> int | None:
    """How many arguments a function takes; None for any number."""
    return _ARITY.get(function)
