"""The result of checking a derivation, as text and as JSON.

A `WorksheetCheck` counts the signs that were tested, and lists each `Slip` and each sign that was
`Skipped`. Long formulas and numbers lose their middles in the text; JSON has every value whole.
"""

from dataclasses import dataclass
from fractions import Fraction

from genfunc.display.result import Result
from genfunc.kernels.digits import fraction_text, magnitude, to_text, with_separators
from genfunc.text import counted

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
    """One side with a number changed so that it would fit."""

    def to_text(self) -> str:
        lines = [f"line {self.line}: {self.text}"]
        for side, link, value in (
            ("left: ", self.left, self.left_value),
            ("right:", self.right, self.right_value),
        ):
            is_itself = link.replace(",", "") == shown(value).replace(",", "")
            lines.append(f"  {side} {link}" + ("" if is_itself else f" is {shown(value)}"))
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
        }


@dataclass(frozen=True)
class Skipped:
    """A sign that was not tested."""

    line: int
    text: str
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}  [{self.reason}]"

    def as_json(self) -> dict[str, object]:
        """The sign as JSON data."""
        return {"line": self.line, "text": self.text, "reason": self.reason}


@dataclass(frozen=True, repr=False)
class WorksheetCheck(Result):
    """The check of a derivation: how many signs were tested, which fail, and which were not."""

    origin: str
    checked: int
    slips: tuple[Slip, ...]
    skipped: tuple[Skipped, ...]

    @property
    def ok(self) -> bool:
        """Whether every sign that was tested holds."""
        return not self.slips

    def __bool__(self) -> bool:
        return self.ok

    def to_text(self) -> str:
        parts = [str(slip) for slip in self.slips]
        if self.skipped:
            parts.append("\n  ".join(["Skipped, not tested:", *map(str, self.skipped)]))
        slips = counted(len(self.slips), "slip") if self.slips else "No slip"
        summary = f"{slips} in {counted(self.checked, 'sign')} tested"
        parts.append(summary + (f"; {len(self.skipped):,} skipped." if self.skipped else "."))
        return "\n\n".join(parts)

    def as_json(self) -> dict[str, object]:
        """The check as JSON data."""
        return {
            "ok": self.ok,
            "checked": self.checked,
            "slips": [slip.as_json() for slip in self.slips],
            "skipped": [each.as_json() for each in self.skipped],
        }
