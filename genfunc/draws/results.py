"""What `genfunc.odds` returns. Each result gives its own text, HTML and JSON.

`Odds` is one exact chance with the assumptions behind it. Where genfunc made the mulligan choices,
it also holds a `Policy`: rows of `Advice` that a player can follow to get that chance. `OddsTable`
holds the chances of a sweep or a distribution. Nothing is computed here.
"""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from genfunc.display import PROBABILITY, Key, Measure, Row, Table
from genfunc.display.escaping import html_text, plain
from genfunc.display.layout import aligned
from genfunc.display.numbers import LONG, brief_count, exponent, fixed, percent
from genfunc.display.result import Result
from genfunc.display.rows import Cell
from genfunc.display.table import NoSuchRow
from genfunc.errors import InputError
from genfunc.kernels.digits import fraction_text

CHANGE = Measure("change", "chance")
WITHOUT_EFFECTS = Measure("without_effects", "chance")
_LONGEST, _LONGEST_CELL = 400, 60
_HOW = {
    "mulligan": "The first keep or mulligan row that fits the hand decides.",
    "bottom": "Go down the bottom rows until enough cards are gone.",
    "swap": "Follow every swap row that fits.",
}


class Advice(NamedTuple):
    """One row of a policy."""

    action: str
    """`keep` or `mulligan` the hand; or `bottom` or `swap` those of `cards` beyond `leave`."""
    when: str = ""
    """A condition on the hand as drawn. Empty is always."""
    cards: str = ""
    leave: int = 0
    first: int = 0
    last: int | None = 0
    """The row serves when `first` to `last` mulligans have been taken. None is no limit."""


@dataclass(frozen=True, repr=False)
class Policy(Result):
    """The choices that make an event likeliest."""

    rows: tuple[Advice, ...]
    complete: bool = True
    """False if the rarest hands would take too many rows, and are left out."""
    others: str = ""
    """A selector of the cards that the rows call `other cards`."""
    options: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The same policy as the text of `keep` and `bottom`, if the rows are complete."""

    def to_text(self) -> str:
        return "\n".join([*aligned(self._cells(), left={0, 1, 2}), *self._notes()])

    def as_json(self) -> dict[str, object]:
        """The rows, under the keys that they have in the JSON of an `Odds`."""
        return {
            "policy": [row._asdict() for row in self.rows],
            "policy_complete": self.complete,
            "policy_options": dict(self.options),
        }

    def to_html(self) -> str:
        head, *body = self._cells()
        rows = "".join([_html_row(head, "th"), *(_html_row(cells, "td") for cells in body)])
        return f"<table>{rows}</table>" + "".join(f"<p>{_html(note)}</p>" for note in self._notes())

    def _cells(self) -> list[list[str]]:
        cells = [["Mulligans taken", "Do", "If"]]
        for before, row in zip((None, *self.rows), self.rows, strict=False):
            starts = before is None or before.first != row.first
            taken = str(row.first)
            if row.last != row.first:
                taken += " or more" if row.last is None else f"..{row.last}"
            beyond = f" beyond {row.leave}" if row.leave else ""
            does = f"{row.action} {row.cards}{beyond}".strip()
            when = row.when or ("always" if starts or row.cards else "otherwise")
            cells.append([taken if starts else "", plain(does), plain(when)])
        return cells

    def _notes(self) -> list[str]:
        actions = {row.action for row in self.rows}
        notes = [how for action, how in _HOW.items() if action in actions]
        if any(row.cards and row.when for row in self.rows):
            notes.append("Conditions are about the hand as drawn.")
        if not self.complete:
            notes.append("The rows for the rarest hands are left out; the chance counts them.")
        typed = " ".join(f"--{name} {_quoted(text)}" for name, text in self.options.items())
        if typed:
            notes.append(plain(f"As options: {typed if len(typed) <= _LONGEST else 'see --json.'}"))
        return notes


@dataclass(frozen=True, repr=False)
class Odds(Result):
    """The exact chance of an event, what it assumes, and any policy that was worked out for it."""

    probability: Fraction
    assumptions: tuple[str, ...]
    policy: Policy | None = None
    without_effects: Fraction | None = None
    """With effects: the chance if none is ever used."""
    verification: Result | None = None
    """What `verify` found."""

    def __float__(self) -> float:
        return float(self.probability)

    def to_text(self) -> str:
        """The chance as a percentage, a fraction and 1 in N; then the policy and assumptions."""
        lines = [self._headline(), *self._comparison()]
        if self.policy is not None:
            lines += ["", "Best policy:", *(f"  {line}" for line in str(self.policy).splitlines())]
        return "\n".join([*lines, "", *_assumed(self.assumptions, self.verification)])

    def to_csv(self) -> str:
        """The chance as a table of one row."""
        cells = self._chances()
        return Table((), (Row((), tuple(cells.values())),), tuple(cells)).to_csv()

    def as_json(self) -> dict[str, object]:
        """The exact fraction as text, the assumptions, and the policy's rows if there is one."""
        return {
            **{measure.name: fraction_text(chance) for measure, chance in self._chances().items()},
            "assumptions": list(self.assumptions),
            **({} if self.policy is None else self.policy.as_json()),
            **_verified(self.verification),
        }

    def to_html(self) -> str:
        policy = "" if self.policy is None else f"<p>Best policy:</p>{self.policy.to_html()}"
        comparison = "".join(f"<p>{_html(line)}</p>" for line in self._comparison())
        assumed = _assumed_html(self.assumptions, self.verification)
        return f"<p><b>{_html(self._headline())}</b></p>{comparison}{policy}{assumed}"

    def _chances(self) -> dict[Measure, Fraction]:
        chances = {PROBABILITY: self.probability, WITHOUT_EFFECTS: self.without_effects}
        return {measure: chance for measure, chance in chances.items() if chance is not None}

    def _comparison(self) -> list[str]:
        if self.without_effects is None:
            return []
        chance = self.without_effects
        return [f"Without effects: {percent(chance)} = {_fraction(chance, _LONGEST)}"]

    def _headline(self) -> str:
        chance = self.probability
        if not chance:
            return "0% = 0, never"
        about = "about " if chance.numerator > 1 or chance.denominator >= LONG else ""
        return f"{percent(chance)} = {_fraction(chance, _LONGEST)}, {about}1 in {_inverse(chance)}"


class Mean(NamedTuple):
    """The mean of one quantity of a distribution, at one point of a sweep."""

    key: Key
    quantity: str
    value: Fraction
    partial: bool
    """Whether it is taken only over the games in which a `first(...)` happens."""


@dataclass(frozen=True, eq=False, repr=False)
class OddsTable(Table):
    """Chances by swept value, or a distribution. `table[3]` is a Fraction."""

    assumptions: tuple[str, ...] = ()
    means: tuple[Mean, ...] = ()
    reached: tuple[Key, ...] = ()
    """With a target: the key of the first row that reaches it, for each curve that does."""
    ranked: bool = False
    """Whether the rows are in order of their chances, so that they make no grid."""
    verification: Result | None = None
    """What `verify` found."""

    @property
    def mean(self) -> Fraction:
        """The mean of a single distribution; for `first(...)`, over the games where it happens."""
        if len(self.columns) != 1 or len(self.means) != 1:
            raise InputError("This table has no single mean. See its `means`.")
        return self.means[0].value

    def row(self, *key: object) -> dict[str, Cell]:
        """As for a `Table`. A number within a last row of `7 or more` must not read as 0."""
        for own in self.rows[-1:] if self.breakdown else ():
            for part, wanted in zip(own.key, key, strict=False):
                tail = isinstance(part, str) and re.fullmatch(r"([0-9]+) or more", part)
                if tail and isinstance(wanted, int) and wanted >= int(tail[1]):
                    raise NoSuchRow(f"That number has no row of its own. See the row {part!r}.")
        return super().row(*key)

    def to_text(self, *, bars: bool = False) -> str:
        return "\n".join(
            [self._in_full().to_text(bars=bars), "", *_assumed(self.assumptions, self.verification)]
        )

    def as_json(self) -> dict[str, object]:
        """The rows and the assumptions; any means, and the rows that reach a target."""
        fields = {**super().as_json(), "assumptions": list(self.assumptions)}
        if len(self.means) > 1:
            fields["means"] = [m._asdict() | {"value": fraction_text(m.value)} for m in self.means]
        if "target" in self.summary:
            fields["reached"] = list(self.reached)
        return fields | _verified(self.verification)

    def to_html(self) -> str:
        return self._in_full().to_html() + _assumed_html(self.assumptions, self.verification)

    def _in_full(self) -> Table:
        """With each chance also as a fraction and as 1 in N, unless the table is a grid."""
        measures, rows = self.measures, self.rows
        if len(self.columns) != 2 or self.ranked or len(measures) > 1:
            measures += (Measure("fraction", "number"), Measure("1 in", "number"))
            rows = tuple(map(self._row_in_full, rows))
        return Table(self.columns, rows, measures, self.breakdown, caption=self.caption)

    def _row_in_full(self, row: Row) -> Row:
        if not row.values or not isinstance(chance := row.values[0], Fraction):
            return row
        cells = [
            _signed(cell) if measure == CHANGE and isinstance(cell, Fraction) else cell
            for measure, cell in zip(self.measures, row.values, strict=True)
        ]
        inverse = _inverse(chance) if chance else ""
        return row._replace(values=(*cells, _fraction(chance, _LONGEST_CELL), inverse))


def _assumed(assumptions: Iterable[str], verification: Result | None) -> list[str]:
    lines = ["Assumed:", *(f"  {plain(each)}" for each in assumptions)]
    return lines if verification is None else [*lines, "", verification.to_text()]


def _assumed_html(assumptions: Iterable[str], verification: Result | None) -> str:
    items = "".join(f"<li>{_html(each)}</li>" for each in assumptions)
    verdict = "" if verification is None else f"<p>{_html(verification.to_text())}</p>"
    return f"<p>Assumed:</p><ul>{items}</ul>{verdict}"


def _verified(verification: Result | None) -> dict[str, object]:
    return {} if verification is None else {"verify": verification.as_json()}


def _signed(change: Fraction) -> str:
    sign = "+" if change > 0 else "-"
    return sign + percent(abs(change)) if change else "0%"


def _quoted(text: str) -> str:
    """Text as a shell takes it. Double quotes serve on every system, where they can be used."""
    return f'"{text}"' if set(text).isdisjoint('"$`\\!') else shlex.quote(text)


def _fraction(chance: Fraction, longest: int) -> str:
    """Every digit, unless that would fill the screen. JSON and CSV always have them all."""
    text = fraction_text(chance)
    if len(text) <= longest:
        return text
    parts = text.split("/")
    return "/".join(f"{n[:6]}...({len(n):,} digits)" if len(n) > 20 else n for n in parts)


def _inverse(chance: Fraction) -> str:
    """The N of `1 in N`. It shows as 1 only for a certainty."""
    inverse = 1 / chance
    if inverse >= 100 or inverse.denominator == 1:
        return brief_count(round(inverse)).lstrip("≈ ")
    places = 1 if inverse >= 10 else max(2, -exponent(inverse - 1))
    return fixed(inverse, places) if places <= 8 else "barely over 1"


def _html(text: str) -> str:
    return html_text(plain(text))


def _html_row(cells: Sequence[str], tag: str) -> str:
    inner = (f'<{tag} style="text-align:left">{_html(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(inner)}</tr>"
