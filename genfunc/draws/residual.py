"""Residuals: what is left of a question once some of its cards are known.

Evaluating a condition or a quantity on some of the cards gives either its value (0 or 1 for a
condition) or a *residual*, a simpler expression over the cards still to come. With a Storm in
hand, the residual of `Storm and Val` is `Val`. Every residual has bounds on its value, so a
comparison is settled as soon as the bounds decide it.

Equal residuals are one object (hash consing). `by_recursion` and `first_time` use them as cache
keys, so all hands that leave the same question share the rest of the work. `evaluator` makes them.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar, final

from genfunc.problem.evaluation import COMPARISONS
from genfunc.values import Number

EVERY = -1
"""The mask of all piles, or of all views."""
ByValues = tuple[Number, ...]
"""The value of each quantity of `--by`. It is empty for a plain chance."""
Gains = tuple[tuple[int, int], ...]
"""(views, copies) pairs: each of these views sees so many more copies."""
Observation = tuple[int, Gains, int]
"""(piles, gains, closed): views gain copies of the piles, and those `closed` will gain no more."""
Addend = tuple[int, int, Number]
"""(pile, view, weight): the weight times the pile's copies in the view. Both are one-bit masks."""
_Simpler = TypeVar("_Simpler")


class Residual(Generic[_Simpler]):
    """An expression of `parts` that still reads cards: those of `piles`, in `views` (masks)."""

    __slots__ = ("known", "parts", "piles", "views")

    def __init__(self, parts: tuple["PartialValue", ...]) -> None:
        self.parts = parts
        self.known: dict[Observation, _Simpler] = {}
        self.piles = self.views = 0
        for part in parts:
            if isinstance(part, Residual):
                self.piles |= part.piles
                self.views |= part.views


class ResidualSum(Residual["PartialValue"]):
    """A constant, plus weighted copies, plus a factor times each part."""

    __slots__ = ("addends", "constant", "factors", "high", "low")

    def __init__(
        self,
        constant: Number,
        addends: tuple[Addend, ...],
        factors: Sequence[Number],
        parts: Sequence["ResidualValue"],
        most_copies: dict[int, int],
    ) -> None:
        self.parts, self.known, self.piles, self.views = tuple(parts), {}, 0, 0
        self.constant, self.addends, self.factors = constant, addends, factors
        low = high = constant
        for pile, view, weight in addends:
            self.piles |= pile
            self.views |= view
            if weight > 0:
                high += weight * most_copies[pile]
            else:
                low += weight * most_copies[pile]
        for place, part in enumerate(parts):
            factor = factors[place]
            self.piles |= part.piles
            self.views |= part.views
            low += factor * (part.low if factor > 0 else part.high)
            high += factor * (part.high if factor > 0 else part.low)
        self.low: Number = low
        self.high: Number = high


Callee = tuple[str, Number] | tuple[None, tuple[frozenset[int], ...]]
"""A comparison, `//` or `%` with its constant; `greatest`; or None with the sets of a `Cover`."""


class ResidualCall(Residual["PartialValue"]):
    """An operation on the parts, whose value will lie from `low` to `high`."""

    __slots__ = ("high", "low", "operation")

    def __init__(
        self, operation: Callee, parts: tuple["PartialValue", ...], low: Number, high: Number
    ) -> None:
        super().__init__(parts)
        self.operation = operation
        self.low: Number = low
        self.high: Number = high


SubsetOption = tuple["PartialValue", "PartialValue"]
"""What is left of the condition and the quantity of a `most`, for one subset of the known cards."""


class ResidualMost(Residual["PartialValue"]):
    """A `most`: the best of some options, each of which may go on to take more cards."""

    __slots__ = ("high", "low", "options")

    def __init__(self, options: frozenset[SubsetOption], low: Number, high: Number) -> None:
        super().__init__(tuple(part for option in options for part in option))
        self.options = options
        self.low: Number = low
        self.high: Number = high


Needs = frozenset[tuple[int, int]]
"""(piles, copies) pairs: the piles of this mask must give at least so many more copies."""


class ResidualSeparate(Residual["PartialValue"]):
    """A `separate`, as needs in one view. None follows from another, so equal futures are equal."""

    __slots__ = ("needs",)
    low, high = 0, 1

    def __init__(self, view: int, needs: Needs) -> None:
        super().__init__(())
        self.views, self.needs = view, needs
        for piles, _ in needs:
            self.piles |= piles


@final
class ResidualQuery(Residual["PartialQuery"]):
    """A whole question. Its parts are the condition, and then the quantities of `--by`."""

    __slots__ = ()


ResidualValue = ResidualSum | ResidualCall | ResidualMost | ResidualSeparate
PartialValue = ResidualValue | Number
PartialQuery = ResidualQuery | ByValues | None
"""A settled query is the values of its quantities, or None if its condition has failed."""


def saturation(term: PartialValue | PartialQuery) -> int | None:
    """The copies of one pile in one view beyond which more change nothing: 3 for `Land >= 3`.

    It is None unless every sum over cards only grows, and is only compared with a constant.
    """
    if not isinstance(term, Residual):
        return 0
    if isinstance(term, ResidualSeparate):
        return max(needed for _, needed in term.needs)
    if isinstance(term, ResidualMost) or (isinstance(term, ResidualSum) and term.addends):
        return None
    inner = term.parts[0]
    if isinstance(term, ResidualCall) and isinstance(inner, ResidualSum) and not inner.parts:
        operation, least = term.operation, min(weight for _, _, weight in inner.addends)
        if operation[0] is None or operation[0] not in COMPARISONS or least <= 0:
            return None
        whole, part = divmod(operation[1] - inner.constant, least)
        reaching_settles = not part and operation[0] in (">=", "<")
        return max(int(whole) if reaching_settles else int(whole) + 1, 0)
    most = 0
    for each in term.parts:
        if (needed := saturation(each)) is None:
            return None
        most = max(most, needed)
    return most
