"""The result of `formula`: a closed form, with its generating function, recurrence and growth."""

import builtins
import keyword
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from genfunc.display.escaping import html_text
from genfunc.display.result import Result
from genfunc.errors import InputError
from genfunc.kernels.digits import to_text
from genfunc.symbolic.formula.quasipolynomial import leading_term
from genfunc.symbolic.formula.rational import LinearRecurrence, RationalFunction
from genfunc.values import shown

_RUN = 32
_LONGEST = 10**4000
"""Python, and so `sympify`, reads no integer past 4,300 digits."""
_WIDEST = 2_000
"""Text and HTML leave a line below the formula to JSON if it is longer than this."""


@dataclass(frozen=True, repr=False)
class Formula(Result):
    """A count that is right for every whole value of `variable` from 0 up. Call it with one.

    `str` gives the formula alone. `generating_function`, `recurrence` and `growth` are None only
    where they are too long to work out.
    """

    formula: str
    """Text that `sympy.sympify` reads."""
    variable: str
    _expression: Any = field(compare=False)
    _function: RationalFunction | None = field(default=None, compare=False)

    def to_sympy(self) -> Any:
        """The SymPy expression, in `sympy.Symbol(variable)`."""
        return self._expression

    def __call__(self, value: int) -> int:
        if not isinstance(value, int) or value < 0:
            raise InputError(f"A formula takes a whole number from 0 up, not {shown(value)}.")
        return int(self._expression.xreplace({sympy.Symbol(self.variable): sympy.Integer(value)}))

    @cached_property
    def generating_function(self) -> str | None:
        """Text for `sympy.sympify`, in t, whose coefficient of t^n is the count at n."""
        if self._function is None:
            return None
        t = sympy.Symbol("t")
        terms = [c * t**power for power, c in self._function.numerator.items()]
        top = readable(sympy.Add(*terms, evaluate=False))
        factors = [
            f"(1 - {t**period})" + (f"**{to_text(power)}" if power > 1 else "")
            for period, power in self._function.denominator.items()
        ]
        if top is None or not factors:
            return top
        bottom = factors[0] if len(factors) == 1 else f"({'*'.join(factors)})"
        return f"{top}/{bottom}" if len(terms) == 1 else f"({top})/{bottom}"

    @cached_property
    def recurrence(self) -> LinearRecurrence | None:
        """A linear recurrence with constant coefficients, and the counts that start it."""
        return None if self._function is None else self._function.recurrence(self.variable)

    @cached_property
    def growth(self) -> str | None:
        """The formula's leading term, as text for `sympy.sympify`. It is 0 if the counts end."""
        if self._function is None:
            return None
        return readable(leading_term(self._function, sympy.Symbol(self.variable)))

    def _rows(self) -> Iterator[tuple[str, str]]:
        parts = {
            "Generating function": self.generating_function,
            "Recurrence": self.recurrence,
            "Growth": self.growth,
        }
        for label, part in parts.items():
            if part is None:
                yield label, "too long to work out"
            elif len(text := str(part)) > _WIDEST:
                yield label, f"{len(text):,} characters long; the JSON has it"
            else:
                yield label, text

    def to_text(self) -> str:
        """The lines below the formula are comments, so that `sympify` reads the whole text too."""
        return "\n".join([self.formula, *(f"# {label}: {text}" for label, text in self._rows())])

    def to_html(self) -> str:
        rows = "".join(
            f"<tr><th>{html_text(label)}</th>"
            f'<td style="text-align:left"><code>{html_text(text)}</code></td></tr>'
            for label, text in [(f"a({self.variable})", self.formula), *self._rows()]
        )
        return f'<table class="formulas">{rows}</table>'

    def as_json(self) -> dict[str, object]:
        return {
            "formula": self.formula,
            "variable": self.variable,
            "generating_function": self.generating_function,
            "recurrence": self.recurrence and self.recurrence.as_json(),
            "growth": self.growth,
        }

    def __str__(self) -> str:
        return self.formula

    def _repr_html_(self) -> None:  # type: ignore[override]
        """A notebook prefers HTML to LaTeX, and the typeset formula is the better view."""

    def _sympy_(self) -> Any:
        return self._expression

    def _repr_latex_(self) -> str | None:
        if not (self.variable.isascii() and self.variable.isalnum()):
            return None
        return f"$\\displaystyle {sympy.latex(self._expression, order='none')}$"


def readable(expression: Any) -> str | None:
    """The expression as text that `sympify` reads; None if a number in it is too long for that."""
    if any(max(abs(n.p), n.q) >= _LONGEST for n in expression.atoms(sympy.Rational)):
        return None
    return str(_Printer({"order": "none"}).doprint(expression))


class _Printer(StrPrinter):  # type: ignore[misc]
    """Keeps the order of a formula's terms, and SymPy's usual order within each binomial."""

    def _print_Add(self, total: Any, order: str | None = None) -> str:
        """`sympify` takes quadratic time over a flat sum, so a long one is bracketed in runs."""
        terms = total.args
        if len(terms) <= 4 * _RUN:
            return str(super()._print_Add(total, order))
        runs = (sympy.Add(*terms[i : i + _RUN], evaluate=False) for i in range(0, len(terms), _RUN))
        return " + ".join(f"({self._print(run)})" for run in runs)

    def _print_binomial(self, binomial: Any) -> str:
        return f"binomial({', '.join(map(_Printer().doprint, binomial.args))})"

    def _print_Symbol(self, symbol: Any) -> str:
        """`N`, `E` and `lambda` mean something else to `sympify`, unless they are spelt out."""
        name: str = symbol.name
        taken = keyword.iskeyword(name) or hasattr(sympy, name) or hasattr(builtins, name)
        return name if name.isascii() and name.isidentifier() and not taken else f"Symbol({name!r})"
