"""The public `Series`: generating functions by hand, for what the rule language does not cover.

A *marker* is a variable that counts something, such as cards or cost. `markers` makes them, and
says how many powers of each to keep. `copies` makes one card, and a product of cards is a pool
whose coefficients count decks.
"""

from collections.abc import Iterable
from itertools import islice, product
from typing import Any

from genfunc.display.result import Result
from genfunc.errors import InputError
from genfunc.kernels.digits import to_text
from genfunc.kernels.integers import mpz
from genfunc.kernels.poly import Exponents, Terms
from genfunc.powerseries import signed

Marks = tuple[tuple[str, int], ...]
"""Each marker's name and the highest power kept of it."""

SHOWN_TERMS = 24


class Series(Result):
    """A power series with whole coefficients, known up to a highest power of each marker.

    Make one with `markers` and `copies`, and combine them with `+`, `-`, `*`, `**` and `/`.
    Markers are known by name; a result keeps only the powers that all its operands keep.

    >>> (x,) = markers(x=5)
    >>> 1 / (1 - x - x**2)
    1 + x + 2*x**2 + 3*x**3 + 5*x**4 + 8*x**5
    """

    __slots__ = ("_marks", "_terms")
    _marks: Marks
    _terms: Terms

    def __init__(self) -> None:
        raise InputError("Make a series from markers, as in `x, y = genfunc.markers(x=10, y=3)`.")

    @classmethod
    def _of(cls, marks: Marks, terms: Terms) -> "Series":
        series = object.__new__(cls)
        series._marks, series._terms = marks, terms
        return series

    @property
    def limits(self) -> dict[str, int]:
        """The highest power kept of each marker."""
        return dict(self._marks)

    def terms(self) -> dict[Exponents, int]:
        """The coefficients that are not 0, by the markers' powers in the order of `limits`."""
        return {key: int(value) for key, value in sorted(self._terms.items())}

    def coefficient(self, /, **powers: int | Iterable[int]) -> int:
        """The coefficient of these powers, summed over those that are ranges or lists.

        Every marker that appears in the series needs a power: leaving one out could mean either
        its power 0 or all of its powers.

        >>> (x,) = markers(x=4)
        >>> ((1 + x) ** 4).coefficient(x=2), ((1 + x) ** 4).coefficient(x=range(3))
        (6, 11)
        """
        limits = self.limits
        if unknown := powers.keys() - limits.keys():
            name = unknown.pop()
            raise InputError(f"{name!r} is no marker of this series; it has {', '.join(limits)}.")
        wanted: list[set[int] | range] = []
        for place, (name, high) in enumerate(self._marks):
            if name not in powers and any(key[place] for key in self._terms):
                raise InputError(
                    f"Say which powers of {name} to take: {name}=0 for none, or "
                    f"{name}=range({high + 1}) for all that are kept."
                )
            wanted.append(_powers(name, powers.get(name, 0), high))
        if all(len(list(islice(each, 2))) == 1 for each in wanted):  # A range may be too long.
            return int(self._terms.get(next(product(*wanted)), 0))
        chosen = (
            value
            for key, value in self._terms.items()
            if all(power in each for power, each in zip(key, wanted, strict=True))
        )
        return int(sum(chosen))

    def to_sympy(self) -> Any:
        """The kept terms as a SymPy expression."""
        import sympy

        symbols = [sympy.Symbol(name) for name, _ in self._marks]
        terms = [sympy.Mul(value, *map(pow, symbols, key)) for key, value in self.terms().items()]
        return sympy.Add(*terms)

    def _with(self, other: object) -> tuple[Marks, Terms, Terms]:
        """Both operands in the same markers."""
        if not isinstance(other, Series):
            constant = _whole(other, "A series combines with")
            terms = {(0,) * len(self._marks): mpz(constant)} if constant else {}
            return self._marks, self._terms, terms
        if other._marks == self._marks:
            return self._marks, self._terms, other._terms
        limits = self.limits
        for name, high in other._marks:
            limits[name] = min(high, limits.get(name, high))
        return tuple(limits.items()), self._among(limits), other._among(limits)

    def _among(self, limits: dict[str, int]) -> Terms:
        terms = {}
        for key, value in self._terms.items():
            powers = dict(zip(self.limits, key, strict=True))
            if all(power <= limits[name] for name, power in powers.items()):
                terms[tuple([powers.get(name, 0) for name in limits])] = value
        return terms

    def __add__(self, other: "Series | int") -> "Series":
        marks, a, b = self._with(other)
        return Series._of(marks, signed.total(a, b))

    __radd__ = __add__

    def __neg__(self) -> "Series":
        return Series._of(self._marks, signed.negated(self._terms))

    def __pos__(self) -> "Series":
        return self

    def __sub__(self, other: "Series | int") -> "Series":
        marks, a, b = self._with(other)
        return Series._of(marks, signed.total(a, signed.negated(b)))

    def __rsub__(self, other: int) -> "Series":
        return -self + other

    def __mul__(self, other: "Series | int") -> "Series":
        marks, a, b = self._with(other)
        return Series._of(marks, signed.product(a, b, _highs(marks)))

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Series":
        exponent = _whole(exponent, "A series is raised to")
        if exponent < 0 and self._terms.get((0,) * len(self._marks)) not in (1, -1):
            raise InputError(
                "Only a series whose constant term is 1 or -1 can divide another: "
                "with any other, the coefficients would not be whole."
            )
        return Series._of(self._marks, signed.power(self._terms, exponent, _highs(self._marks)))

    def __truediv__(self, other: "Series | int") -> "Series":
        marks, a, b = self._with(other)
        return Series._of(marks, a) * Series._of(marks, b) ** -1

    def __rtruediv__(self, other: int) -> "Series":
        return self**-1 * other

    def __eq__(self, other: object) -> bool:
        """Whether the coefficients agree as far as both are kept."""
        if not isinstance(other, Series | int):
            return NotImplemented
        _, a, b = self._with(int(other) if isinstance(other, int) else other)
        return a == b

    def __bool__(self) -> bool:
        return bool(self._terms)

    def _text(self, names: list[str], power: str, times: str, dots: str) -> str:
        text = ""
        ordered = sorted(self._terms, key=lambda key: (sum(key), [-n for n in key]))
        for key in ordered[:SHOWN_TERMS]:
            value = int(self._terms[key])
            factors = [
                name if n == 1 else name + power.format(n)
                for name, n in zip(names, key, strict=True)
                if n
            ]
            number = [to_text(abs(value))] if abs(value) != 1 or not factors else []
            if text:
                text += " - " if value < 0 else " + "
            elif value < 0:
                text = "-"
            text += times.join(number + factors)
        return (text or "0") + (f" + {dots}" if len(ordered) > SHOWN_TERMS else "")

    def as_json(self) -> dict[str, object]:
        """The limits and every term, with its powers in the order of the limits.

        >>> (x,) = markers(x=1)
        >>> (3 * x).as_json()
        {'limits': {'x': 1}, 'terms': [{'powers': [1], 'coefficient': '3'}]}
        """
        terms = [{"powers": list(k), "coefficient": to_text(v)} for k, v in self.terms().items()]
        return {"limits": self.limits, "terms": terms}

    def to_text(self) -> str:
        """The terms of lowest degree, as Python would write them."""
        more = f"... ({len(self._terms):,} terms)"
        return self._text(list(self.limits), "**{}", "*", more)

    # A notebook would prefer HTML to the typeset form below.
    _repr_html_ = None  # type: ignore[assignment]

    def _repr_latex_(self) -> str:
        escaped = [name.replace("_", r"\_") for name in self.limits]
        names = [name if len(name) == 1 else rf"\mathit{{{name}}}" for name in escaped]
        text = self._text(names, "^{{{}}}", r"\,", r"\cdots")
        highs = zip(names, self.limits.values(), strict=True)
        cut = ", ".join(f"{name}^{{{high + 1}}}" for name, high in highs)
        return f"${text} + O({cut})$"


def _highs(marks: Marks) -> list[int]:
    return [high for _, high in marks]


def _whole(value: object, use: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{use} whole numbers, not a {type(value).__name__}.")
    return int(value.__index__())


def _powers(name: str, asked: int | Iterable[int], high: int) -> set[int] | range:
    if not isinstance(asked, range):
        return {_power(name, n, high) for n in (asked if isinstance(asked, Iterable) else [asked])}
    for end in sorted([*asked[:1], *asked[-1:]], reverse=True):
        _power(name, end, high)
    return asked


def _power(name: str, asked: object, high: int) -> int:
    power = _whole(asked, f"The power of {name} is given in")
    if power > high:
        text = to_text(power)
        raise InputError(
            f"Powers of {name} are kept up to {to_text(high)}, so that of {name}**{text} is not "
            f"known. Keep more with markers({name}={text})."
        )
    if power < 0:
        raise InputError(f"A power of {name} cannot be negative.")
    return power


def markers(**highest: int) -> tuple[Series, ...]:
    """A series for each name, keeping its powers up to the number given.

    >>> cards, cost = markers(cards=2, cost=5)
    >>> (1 + cards * cost**2) * (1 + cards * cost**4)
    1 + cards*cost**2 + cards*cost**4
    """
    marks = tuple([(name, _whole(high, "markers takes")) for name, high in highest.items()])
    if not marks or any(high < 0 or not name.isidentifier() for name, high in marks):
        raise InputError("markers takes names and powers from 0 up, as in markers(x=60, y=4).")
    return tuple(
        Series._of(
            marks, {tuple([int(other == name) for other in highest]): mpz(1)} if high else {}
        )
        for name, high in marks
    )


def copies(marker: Series, least: int, most: int | None = None) -> Series:
    """One card with `least` to `most` copies: marker**least + ... + marker**most.

    With no `most`, the sum goes on as far as the powers are kept.

    >>> (x,) = markers(x=4)
    >>> copies(x, 1, 2), copies(x, 3)
    (x + x**2, x**3 + x**4)
    >>> (copies(x, 0, 2) ** 3).coefficient(x=3)
    7
    """
    if not isinstance(marker, Series):
        raise InputError("copies takes a marker, or a product of markers, as its first argument.")
    least = _whole(least, "copies takes")
    most = None if most is None else _whole(most, "copies takes")
    if least < 0 or (most is not None and most < least):
        raise InputError("copies(x, least, most) needs 0 <= least <= most.")
    marks, terms = marker._marks, marker._terms
    if most is None and (0,) * len(marks) in terms:
        raise InputError("copies needs a `most` for a series with a constant term.")
    return Series._of(marks, signed.geometric(terms, least, most, _highs(marks)))
