"""A count that someone claims, and the result of checking it.

`read_claim` takes a number or a formula, as people write it. A rounded one, such as `5.3e9`, is
right if the count rounds to it. `ClaimCheck` gives the verdict, with the causes that `causes`
found.
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet.agreement import stands_for
from genfunc.checking.worksheet.report import clipped
from genfunc.checking.worksheet.values import computed
from genfunc.display.escaping import html_text
from genfunc.display.numbers import LONG, percent, rounded
from genfunc.display.result import Result
from genfunc.errors import InputError, LimitError
from genfunc.expressions.numerals import MAX_DIGITS
from genfunc.expressions.reading import parse
from genfunc.expressions.tokens import HEDGES, TextToken
from genfunc.expressions.trees import TOO_LARGE, Unreadable
from genfunc.kernels.digits import magnitude, to_text, with_separators
from genfunc.values import shown


class Claim(NamedTuple):
    """A count. One written as `2.8e18` stands for all from `low` to `high`."""

    value: int
    low: int
    high: int

    def fits(self, count: int) -> bool:
        """Whether the claim is this count, or its rounding."""
        return self.low <= count <= self.high


def read_claim(given: object) -> Claim:
    """The claim in a whole number, or in text: a number with any separators, or a formula.

    >>> read_claim("5 267 694 456").value, read_claim("2.8e3").fits(2830)
    (5267694456, True)
    >>> read_claim("C(52, 5) - 10^6").value
    1598960
    """
    if isinstance(given, int) and not isinstance(given, bool) and given >= 0:
        return Claim(given, given, given)
    text = given.strip() if isinstance(given, str) else ""
    text, hedges = re.subn(rf"^(?:≈|~|\\approx|(?:{HEDGES})\b)", "", text)
    try:
        tree = parse(text.removeprefix("=").removesuffix(".0"))
        value = computed(tree)
    except Unreadable as error:
        if str(error) == TOO_LARGE:
            raise LimitError(
                f"--claim is {TOO_LARGE}. It may have at most {MAX_DIGITS:,} digits."
            ) from None
        raise _no_claim(given, f": {error}" if re.search(r"\d", text) else "") from None
    numeral = tree.numeral if isinstance(tree, TextToken) else None
    is_count = value.low == value.high and value.low >= 0 and value.low.denominator == 1
    if not is_count or (numeral and (numeral.percent or numeral.step < 1)):
        raise _no_claim(given, "" if numeral or value.low < 0 else ": it is no whole number")
    low, high = stands_for(tree, roughly=bool(hedges)) or value
    return Claim(value.low.numerator, math.ceil(low), math.floor(high))


def _no_claim(given: object, reason: str) -> InputError:
    return InputError(
        "--claim takes a number of decks, such as 575, 5,267,694,456, 2.8e18 or C(52, 5), "
        f"not {shown(given)}{reason}."
    )


class Cause(NamedTuple):
    """A slip that would give the claim."""

    kind: str
    text: str


@dataclass(frozen=True, repr=False)
class ClaimCheck(Result):
    """Whether a claimed count is right, and if not, the slips that would give it."""

    ok: bool
    count: int
    claim: int
    causes: tuple[Cause, ...] = ()
    not_tried: tuple[Cause, ...] = ()
    """For each kind of slip that was not tried in full, how much was left and why."""

    @property
    def difference(self) -> int:
        """The claim less the count."""
        return self.claim - self.count

    def __bool__(self) -> bool:
        return self.ok

    def to_text(self) -> str:
        return "\n\n".join(
            "\n".join([words, *(f"  {kind}: {text}" for kind, text in items)])
            for words, items in self._paragraphs()
        )

    def to_html(self) -> str:
        html = ""
        for words, items in self._paragraphs():
            rows = "".join(f"<li><b>{kind}</b>: {html_text(text)}</li>" for kind, text in items)
            html += f"<p>{html_text(words)}</p>" + (f"<ul>{rows}</ul>" if rows else "")
        return html

    def _paragraphs(self) -> list[tuple[str, tuple[Cause, ...]]]:
        """Each paragraph's words, and the list that follows them."""
        if self.ok:
            as_rounded = ", as rounded" if self.difference else ""
            return [(f"The claim is right{as_rounded}: the count is {_figure(self.count)}.", ())]
        side = "high" if self.difference > 0 else "low"
        verdict = (
            f"The claim of {_figure(self.claim)} is wrong: the count is {_figure(self.count)}.\n"
            f"It is {_figure(abs(self.difference))} too {side}{self._share()}."
        )
        found = f"None of the classic slips{' tried' if self.not_tried else ''} gives it."
        if self.causes:
            found = "Possible causes, each of which gives that number:"
        untried = [("Not tried:", self.not_tried)] if self.not_tried else []
        return [(verdict, ()), (found, self.causes), *untried]

    def _share(self) -> str:
        if not (self.count and self.claim):
            return ""
        ratio = Fraction(self.claim, self.count)
        return f" ({percent(abs(ratio - 1), 1) if ratio < 2 else rounded(ratio, 2) + ' times it'})"

    def as_json(self) -> dict[str, object]:
        return {
            "ok": self.ok,
            "count": to_text(self.count),
            "claim": to_text(self.claim),
            "difference": to_text(self.difference),
            "causes": [cause._asdict() for cause in self.causes],
            "not_tried": [cause._asdict() for cause in self.not_tried],
        }


def _figure(number: int) -> str:
    digits = clipped(with_separators(number), 250)
    return digits if number < LONG else f"{digits} (≈ {magnitude(number)})"
