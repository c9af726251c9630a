"""The result of checking a derivation, as text, HTML and JSON.

A `WorksheetCheck` counts the signs that were tested, and lists each `Slip` and each sign that is
loose or was skipped. Its `signs` give every sign's verdict and place, from which the HTML marks up
the original text. Long formulas and numbers lose their middles; JSON has every value whole.
"""

from dataclasses import asdict, dataclass
from fractions import Fraction
from html import escape
from typing import Literal

from genfunc.display.escaping import html_text, plain
from genfunc.display.result import Result
from genfunc.kernels.digits import fraction_text, magnitude, to_text, with_separators
from genfunc.text import counted

_NOTEBOOK_STYLE = (
    "<style>.worksheet .holds{background:#2a44}.worksheet .loose{background:#eb05}"
    ".worksheet .slip{background:#e336}.worksheet .skipped{background:#8884}</style>"
)
_LONGEST = 60


def clipped(text: str, most: int = 100) -> str:
    """The text, without its middle if it is long."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[3 - most // 2 :]}"


def shown(value: Fraction) -> str:
    """A value for people: whole, as a short decimal, or as a fraction with its decimal."""
    if value.denominator == 1:
        digits = with_separators(value.numerator)
        if len(digits) <= _LONGEST:
            return digits
        return f"{clipped(digits, _LONGEST)} (≈ {magnitude(value.numerator)})"
    decimal, is_exact = _decimal(abs(value))
    if value < 0:
        decimal = f"-{decimal}"
    if is_exact:
        return decimal
    fraction = fraction_text(value)
    return f"{fraction} ≈ {decimal}" if len(fraction) <= _LONGEST // 2 else f"≈ {decimal}"


def _decimal(value: Fraction) -> tuple[str, bool]:
    """A positive value to eight figures or more, and whether that is all of it."""
    size = len(to_text(value.numerator)) - len(to_text(value.denominator))
    places = max(8 - size, 2)
    scaled = value * 10**places
    digits = to_text((2 * scaled + 1) // 2)
    if not -12 < size < 30:
        return f"{digits[0]}.{digits[1:8]}e{len(digits) - 1 - places}", False
    digits = digits.zfill(places + 1)
    text = f"{digits[:-places]}.{digits[-places:]}"
    return (text.rstrip("0"), True) if scaled.denominator == 1 else (text, False)


@dataclass(frozen=True, repr=False)
class Slip(Result):
    """A sign whose two sides differ under every reading."""

    line: int
    text: str
    """The chain, as it was read."""
    left: str
    right: str
    left_value: Fraction
    right_value: Fraction
    odd: str | None = None
    """The link that disagrees with the rest of its chain, if one does."""
    repair: str | None = None
    """One side with a number changed so that it would fit. For polynomials, the right terms."""
    term: str | None = None
    """Where two polynomials first differ, such as `x^2`. The values are its coefficients."""

    def to_text(self) -> str:
        lines = [f"line {self.line}: {self.text}"]
        for side, link, value in (
            ("left: ", self.left, self.left_value),
            ("right:", self.right, self.right_value),
        ):
            is_itself = link.replace(",", "") == shown(value).replace(",", "")
            said = "" if is_itself else f" is {shown(value)}"
            if self.term is not None:
                said = f" has {shown(value)} as its coefficient of {self.term}"
            lines.append(f"  {side} {link}{said}")
        if self.odd is not None:
            lines.append(f"  The odd one out is {self.odd}.")
        if self.repair is not None:
            lines.append(f"  {self.repair} would fit.")
        return "\n".join(lines)

    def as_json(self) -> dict[str, object]:
        """The slip as JSON data."""
        return {
            "line": self.line,
            "text": self.text,
            "left": self.left,
            "right": self.right,
            "left_value": fraction_text(self.left_value),
            "right_value": fraction_text(self.right_value),
            "odd": self.odd,
            "repair": self.repair,
            "term": self.term,
        }


@dataclass(frozen=True)
class NotedSign:
    """A sign that was skipped or is loose, and why."""

    line: int
    text: str
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}  [{self.reason}]"

    def as_json(self) -> dict[str, object]:
        """The sign as JSON data."""
        return {"line": self.line, "text": self.text, "reason": self.reason}


@dataclass(frozen=True)
class MarkedSign:
    """A sign, the words that stand for one, or a table's cell, at its place in the text."""

    line: int
    column: int
    start: int
    end: int
    """It is `text[start:end]` of the text that was checked. Lines and columns count from 1."""
    verdict: Literal["holds", "loose", "slip", "skipped"]
    reason: str = ""
    repair: str | None = None


@dataclass(frozen=True, repr=False)
class WorksheetCheck(Result):
    """The check of a derivation: how many signs were tested, which fail, and which were not."""

    origin: str
    checked: int
    slips: tuple[Slip, ...]
    skipped: tuple[NotedSign, ...]
    loose: tuple[NotedSign, ...] = ()
    signs: tuple[MarkedSign, ...] = ()
    text: str = ""
    """The text that was checked."""

    @property
    def ok(self) -> bool:
        """Whether every sign that was tested holds."""
        return not self.slips

    def __bool__(self) -> bool:
        return self.ok

    def to_text(self) -> str:
        parts = [str(slip) for slip in self.slips]
        for heading, signs in (
            ("Loose, but right:", self.loose),
            ("Skipped, not tested:", self.skipped),
        ):
            if signs:
                parts.append("\n  ".join([heading, *map(str, signs)]))
        return "\n\n".join([*parts, self._summary()])

    def _summary(self) -> str:
        slips = counted(len(self.slips), "slip") if self.slips else "No slip"
        loose = f", {len(self.loose):,} of them loose" if self.loose else ""
        skipped = f"; {len(self.skipped):,} skipped" if self.skipped else ""
        return f"{slips} in {counted(self.checked, 'sign')} tested{loose}{skipped}."

    def to_html(self) -> str:
        """The text with each sign in a `mark` of its verdict's class, and then the slips."""
        slips = "".join(slip.to_html() for slip in self.slips)
        return (
            f'<div class="worksheet"><p>{self._summary()}</p>'
            f'<pre style="white-space:pre-wrap">{self._marked_text()}</pre>{slips}</div>'
        )

    def _marked_text(self) -> str:
        """A slip's repair follows at the end of its line, where it breaks up no formula."""
        parts, done = [], 0
        repairs: list[str] = []
        for sign in (*self.signs, None):
            if sign is not None and sign.start < done:
                continue
            between = self.text[done : sign.start if sign else None]
            line, newline, rest = between.partition("\n")
            parts.append(_escaped(line))
            if newline or sign is None:
                parts += [f'<ins class="repair">  ← {_escaped(r)} would fit</ins>' for r in repairs]
                repairs.clear()
            parts.append(_escaped(newline + rest))
            if sign is not None:
                title = escape(f"{sign.verdict}: {sign.reason}" if sign.reason else sign.verdict)
                written = _escaped(self.text[sign.start : sign.end])
                parts.append(f'<mark class="{sign.verdict}" title="{title}">{written}</mark>')
                repairs += [sign.repair] if sign.repair else []
                done = sign.end
        return "".join(parts)

    def _repr_html_(self) -> str:
        return _NOTEBOOK_STYLE + self.to_html()

    def as_json(self) -> dict[str, object]:
        """The check as JSON data."""
        return {
            "ok": self.ok,
            "checked": self.checked,
            "slips": [slip.as_json() for slip in self.slips],
            "skipped": [each.as_json() for each in self.skipped],
            "loose": [each.as_json() for each in self.loose],
            "signs": [asdict(each) for each in self.signs],
        }


def _escaped(text: str) -> str:
    return html_text(
        plain(text.replace("\r\n", "\n").removesuffix("\r").replace("\r", "\n"), keep="\n\t")
    )
