"""The public `Series`: generating functions by hand, for what the rule language does not cover.

A *marker* is a variable that counts something, such as cards or cost. `markers` makes them, and
says how many powers of each to keep. `copies` makes one card, and a product of cards is a pool
whose coefficients count decks.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from numbers import Rational
from typing import TYPE_CHECKING, Any

from genfunc.display.result import Result
from genfunc.errors import InputError
from genfunc.expressions.trees import Unreadable
from genfunc.kernels.digits import fraction_text, to_text
from genfunc.kernels.poly import Exponents
from genfunc.limits import Limits
from genfunc.powerseries import truncated, writing
from genfunc.powerseries.degrees import ABSENT
from genfunc.powerseries.signed import WorkAllowance, as_number
from genfunc.powerseries.substitution import substituted
from genfunc.powerseries.truncated import TooFewPowers, Truncated
from genfunc.values import Number

if TYPE_CHECKING:
    from genfunc.display import Table

_Binary = Callable[[Truncated, Truncated, WorkAllowance], Truncated]


class Series(Result):
    """A power series with rational coefficients, known up to a highest power of each marker.

    Make one with `series`, `markers` or `copies`, and combine them with `+`, `-`, `*`, `**` and
    `/`. Markers are known by name. A result keeps only the powers that are still right.

    >>> (x,) = markers(x=5)
    >>> 1 / (1 - x - x**2)
    1 + x + 2*x**2 + 3*x**3 + 5*x**4 + 8*x**5
    """

    __slots__ = ("_known", "_names", "_work_limits")
    _names: tuple[str, ...]
    _known: Truncated
    _work_limits: Limits

    def __init__(self) -> None:
        raise InputError("Make a series from markers, as in `x, y = genfunc.markers(x=10, y=3)`.")

    @property
    def limits(self) -> dict[str, int]:
        """The highest power kept of each marker."""
        return dict(zip(self._names, self._known.highs, strict=True))

    def terms(self) -> dict[Exponents, Number]:
        """The coefficients that are not 0, by the markers' powers in the order of `limits`."""
        return {key: as_number(value) for key, value in sorted(self._known.terms.items())}

    def coefficient(self, /, **powers: int | Iterable[int]) -> Number:
        """The coefficient of these powers, summed over those that are ranges or lists.

        Every marker that appears in the series needs a power: leaving one out could mean either
        its power 0 or all of its powers.

        >>> (x,) = markers(x=4)
        >>> ((1 + x) ** 4).coefficient(x=2), ((1 + x) ** 4).coefficient(x=range(3))
        (6, 11)
        """
        wanted = self._wanted(powers)
        for place, (name, high) in enumerate(self.limits.items()):
            if place not in wanted and any(key[place] for key in self._known.terms):
                raise InputError(
                    f"Say which powers of {name} to take: {name}=0 for none, or "
                    f"{name}=range({to_text(high + 1)}) for all that are kept."
                )
        if all(isinstance(each, set) and len(each) == 1 for each in wanted.values()):
            key = tuple([min(wanted.get(place, [0])) for place in range(len(self._names))])
            return as_number(self._known.terms.get(key, 0))
        return as_number(truncated.extracted(self._known, wanted).constant)

    def __getitem__(self, power: int) -> Number:
        """The coefficient of a power, in a series that depends on one marker."""
        bounds = zip(self._names, self._known.bounds, strict=True)
        names = [name for name, bound in bounds if bound != ABSENT] or self._names[:1]
        if len(names) != 1:
            raise InputError(
                f"[n] needs a series in one marker, and this has {', '.join(names) or 'none'}. "
                "Use `coefficient` or `extract`."
            )
        return self.coefficient(**{names[0]: _whole(power, "[n] takes")})

    # Python would else iterate by indexing, until a power that is not known raised its error.
    __iter__ = None

    def extract(self, /, **powers: int | Iterable[int]) -> "Series":
        """The coefficient of these powers, as a series in the other markers.

        >>> x, y = markers(x=4, y=2)
        >>> (1 / (1 - x - x * y)).extract(y=2)
        x**2 + 3*x**3 + 6*x**4
        """
        known = truncated.extracted(self._known, self._wanted(powers))
        return series_of([n for n in self._names if n not in powers], known, self._work_limits)

    def substitute(self, /, **values: "Series | Number") -> "Series":
        """The series with these series or numbers in place of its markers, all at once.

        A value with a constant term can replace only a marker of which no power was cut.

        >>> (x,), (y,) = markers(x=2), markers(y=9)
        >>> even = (1 / (1 - x)).substitute(x=y**2)
        >>> even, even.limits
        (1 + y**2 + y**4, {'y': 5})
        """
        for name in values:
            self._place(name)
        given = [value for value in values.values() if isinstance(value, Series)]
        staying = {name: high for name, high in self.limits.items() if name not in values}
        limits = _shared([staying, *(value.limits for value in given)])
        for name in values.keys() & limits.keys():
            if not any(value._depends_on(name) for value in given):
                del limits[name]
        inner = [
            _among(values[name], limits)
            if name in values
            else truncated.marker(list(limits).index(name), list(limits.values()))
            for name in self._names
        ]
        if not inner:
            return self
        work_limits = _widest([self, *given])
        with _computing(work_limits) as allowance:
            known = substituted(self._known, self._names, inner, allowance)
        return series_of(limits, known, work_limits)

    def derivative(self, marker: str | None = None) -> "Series":
        """The derivative by the marker of this name, of which one power fewer is then known.

        >>> (x,) = markers(x=3)
        >>> (1 / (1 - x)).derivative("x")
        1 + 2*x + 3*x**2
        """
        if marker is None and len(self._names) == 1:
            marker = self._names[0]
        if not isinstance(marker, str):
            raise InputError('derivative takes the name of a marker, as in derivative("x").')
        place = self._place(marker)
        return self._mapped(lambda known, _: truncated.derivative(known, place))

    def exp(self) -> "Series":
        """The exponential of a series whose constant term is 0.

        >>> (x,) = markers(x=3)
        >>> x.exp()
        1 + x + x**2/2 + x**3/6
        """
        return self._mapped(truncated.exp)

    def log(self) -> "Series":
        """The natural logarithm of a series whose constant term is 1."""
        return self._mapped(truncated.log)

    def to_table(self) -> "Table":
        """A `Table` with the coefficient of every power that is kept, to export or plot."""
        if not self._names:
            raise InputError("A series with no marker is one number, which `coefficient` gives.")
        with _computing(self._work_limits) as allowance:
            return writing.as_table(self._known, self._names, allowance)

    def to_sympy(self) -> Any:
        """The kept terms as a SymPy expression."""
        import sympy

        symbols = [sympy.Symbol(name) for name in self._names]
        terms = [sympy.Mul(value, *map(pow, symbols, key)) for key, value in self.terms().items()]
        return sympy.Add(*terms)

    def _place(self, name: str) -> int:
        if name not in self._names:
            names = ", ".join(self._names) or "none"
            raise InputError(f"{name!r} is no marker of this series; it has {names}.")
        return self._names.index(name)

    def _depends_on(self, name: str) -> bool:
        return name in self._names and self._known.bounds[self._place(name)] != ABSENT

    def _wanted(self, powers: Mapping[str, int | Iterable[int]]) -> dict[int, set[int] | range]:
        """The powers that are asked for at each place. All of them are known."""
        places = {name: self._place(name) for name in powers}
        return {
            at: _powers(name, powers[name], self._known.highs[at]) for name, at in places.items()
        }

    def _mapped(self, operation: Callable[[Truncated, WorkAllowance], Truncated]) -> "Series":
        with _computing(self._work_limits) as allowance:
            return series_of(self._names, operation(self._known, allowance), self._work_limits)

    def _combined(self, operation: _Binary, other: "Series | Number") -> "Series":
        operands = [self, other] if isinstance(other, Series) else [self]
        limits, work_limits = _shared([each.limits for each in operands]), _widest(operands)
        with _computing(work_limits) as allowance:
            known = operation(_among(self, limits), _among(other, limits), allowance)
        return series_of(limits, known, work_limits)

    def __add__(self, other: "Series | Number") -> "Series":
        return self._combined(truncated.total, other)

    __radd__ = __add__

    def __neg__(self) -> "Series":
        return series_of(self._names, truncated.negated(self._known), self._work_limits)

    def __pos__(self) -> "Series":
        return self

    def __sub__(self, other: "Series | Number") -> "Series":
        return self + -(other if isinstance(other, Series) else _rational(other))

    def __rsub__(self, other: Number) -> "Series":
        return -self + other

    def __mul__(self, other: "Series | Number") -> "Series":
        return self._combined(truncated.product, other)

    __rmul__ = __mul__

    def __pow__(self, exponent: Number) -> "Series":
        exact = _rational(exponent, "A series is raised to")
        return self._mapped(lambda known, allowance: truncated.power(known, exact, allowance))

    def __truediv__(self, other: "Series | Number") -> "Series":
        return self._combined(truncated.quotient, other)

    def __rtruediv__(self, other: Number) -> "Series":
        return self._combined(lambda a, b, allowance: truncated.quotient(b, a, allowance), other)

    def __eq__(self, other: object) -> bool:
        """Whether the coefficients agree as far as both are kept."""
        if isinstance(other, Series):
            return not self - other
        return not self - Fraction(other) if isinstance(other, int | Fraction) else NotImplemented

    def __bool__(self) -> bool:
        return bool(self._known.terms)

    def as_json(self) -> dict[str, object]:
        """The limits and every term, with its powers in the order of the limits.

        >>> (x,) = markers(x=1)
        >>> (3 * x).as_json()
        {'limits': {'x': 1}, 'terms': [{'powers': [1], 'coefficient': '3'}]}
        """
        terms = [
            {"powers": list(key), "coefficient": fraction_text(value)}
            for key, value in sorted(self._known.terms.items())
        ]
        return {"limits": self.limits, "terms": terms}

    def to_text(self) -> str:
        """The terms of lowest degree, as Python would write them."""
        return writing.as_python(self._known.terms, self._names)

    # A notebook would prefer HTML to the typeset form below.
    _repr_html_ = None  # type: ignore[assignment]

    def _repr_latex_(self) -> str:
        return writing.as_latex(self._known, self._names)


def series_of(names: Iterable[str], known: Truncated, work_limits: Limits) -> Series:
    """A series in markers of these names. Each operation on it has these limits to itself."""
    series = object.__new__(Series)
    series._names, series._known, series._work_limits = tuple(names), known, work_limits
    return series


@contextmanager
def _computing(limits: Limits) -> Iterator[WorkAllowance]:
    """The allowance of one operation, whose refusal becomes a whole sentence."""
    try:
        yield WorkAllowance(limits.work, limits.memory)
    except Unreadable as reason:
        advice = " Keep more powers, if that would do." if isinstance(reason, TooFewPowers) else ""
        raise InputError(f"This series cannot be found: {reason}.{advice}") from None


def _widest(operands: Iterable[Series]) -> Limits:
    """The limits for an operation: the highest of those that a user has set, or the default."""
    chosen = {each._work_limits for each in operands} - {Limits()} or {Limits()}
    return Limits(max(each.memory for each in chosen), max(each.work for each in chosen))


def _shared(every: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """Every marker, with the powers that are kept wherever it appears."""
    shared: dict[str, int] = {}
    for limits in every:
        for name, high in limits.items():
            shared[name] = min(high, shared.get(name, high))
    return shared


def _among(value: Series | Number, limits: Mapping[str, int]) -> Truncated:
    """A series or a number in these markers."""
    if not isinstance(value, Series):
        return truncated.number(_rational(value), list(limits.values()))
    places = [value._names.index(name) if name in value._names else None for name in limits]
    return value._known.rearranged(places, list(limits.values()))


def _rational(value: object, use: str = "A series combines with") -> Number:
    if isinstance(value, Rational) and not isinstance(value, int):
        return Fraction(int(value.numerator), int(value.denominator))
    return _whole(value, f"{use} a Fraction or")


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
        raise InputError(
            f"Powers of {name} are kept up to {to_text(high)}, so that of {name}**{to_text(power)} "
            "is not known. Keep more where the series is made."
        )
    if power < 0:
        raise InputError(f"A power of {name} cannot be negative.")
    return power


def checked_highs(highest: Mapping[str, object], function: str) -> dict[str, int]:
    """The highest power to keep of each marker, as given to the public function of this name."""
    highs = {name: _whole(high, f"{function} takes") for name, high in highest.items()}
    if not highs or any(high < 0 or not name.isidentifier() for name, high in highs.items()):
        raise InputError(f"{function} takes names and powers from 0 up, such as x=60, y=4.")
    return highs


def markers(**highest: int) -> tuple[Series, ...]:
    """A series for each name, keeping its powers up to the number given.

    >>> cards, cost = markers(cards=2, cost=5)
    >>> (1 + cards * cost**2) * (1 + cards * cost**4)
    1 + cards*cost**2 + cards*cost**4
    """
    highs = list(checked_highs(highest, "markers").values())
    return tuple(
        series_of(highest, truncated.marker(place, highs), Limits()) for place in range(len(highs))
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
    if most is None and marker._known.constant:
        raise InputError("copies needs a `most` for a series with a constant term.")
    return marker._mapped(lambda step, allowance: truncated.geometric(step, least, most, allowance))
