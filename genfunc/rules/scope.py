"""What names mean while rules are bound, and what the binding has found on its way."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple

from genfunc.errors import GenfuncNote, GenfuncWarning, InputError
from genfunc.model import CardChoice, Doubt, Format, Number
from genfunc.problem.types import Zones
from genfunc.rules.cells import Cell, shown, spellings
from genfunc.rules.rowsets import Mask
from genfunc.rules.stock import Stock
from genfunc.rules.syntax import Node, listed, pointing, printable, spell
from genfunc.rules.table import Column
from genfunc.text import attribute_name, nearest, normalize

Looks = Callable[[str, Number | None], Zones]
"""The zones at which `after(K, ...)`, `turn(T, ...)` and `aside(...)` look."""

ALWAYS: Mask = -1
"""The rows of a fault that no card is to blame for."""


class UnreadableError(InputError):
    """A pick lacks a number that a rule needs. It is no error where the outcome is settled."""


class Fault(NamedTuple):
    """An error that stands only if one of these rows can still matter."""

    rows: Mask
    error: Callable[[int], InputError]


class Remark(NamedTuple):
    """A note or warning about some rows. It is told once, if any of them can be played."""

    key: Hashable
    rows: Mask
    text: Callable[[Mask], GenfuncWarning]


class Constant(NamedTuple):
    """The value of a parameter, of a choice or of a picked card's attribute."""

    value: Cell
    choice: str = ""
    attribute: str = ""
    row: int = -1
    """The picked card's row."""


class Source(NamedTuple):
    """A text being bound, and where it was written."""

    text: str
    place: str

    def point(self, node: Node, message: str) -> str:
        """The message, over the text with carets under the node."""
        return pointing(message, self.text, self.place, node.start, node.end)

    def error(self, node: Node, message: str) -> InputError:
        """An error that points at the node."""
        return InputError(self.point(node, message))

    def written(self, node: Node) -> str:
        """The node as it was typed, without the parentheses around it."""
        text = self.text[node.start : node.end]
        return printable(text[1:-1].strip() if node.bracketed else text)


@lru_cache(maxsize=64)
def _zone_words(zones: tuple[str, ...]) -> tuple[str, ...]:
    """What rules call the zones: `Extra Deck` is `extra_deck`, unless another zone is so too."""
    words = [attribute_name(zone) for zone in zones]
    return tuple(
        w if words.count(w) == 1 else normalize(z) for z, w in zip(zones, words, strict=True)
    )


class Scope:
    """One binding of some texts, under one pick of every choice."""

    def __init__(self, format: Format, stock: Stock, picks: Mapping[str, int]) -> None:
        self.format, self.stock, self.table = format, stock, stock.table
        self.picks = picks
        """By folded choice: the index of the picked value, or the picked card's row."""
        self.parameters = {normalize(name): value for name, value in format.parameters.items()}
        self.choices = {normalize(name): choice for name, choice in format.choices.items()}
        self.zones = _zone_words(format.zones)
        self.source = Source("", "")
        self.view: Zones = (1 << len(format.zones)) - 1
        """The zones that the text looks at."""
        self.looks: Looks | None = None

        self.faults: list[Fault] = []
        self.remarks: list[Remark] = []
        self.read: set[str] = set()
        """The attributes through which a word picked cards."""
        self.pick_reads: dict[str, set[str]] = {}
        """By choice, the attributes whose values were used; "" is a value choice's own."""
        self.singled: set[str] = set()
        """The choices whose picked card was told apart from the others."""
        self.leaves: set[Mask] = set()
        self.columns: set[str] = set()
        self.groupings: set[str] = set()
        """With `leaves` and `columns`, all that the texts asked of cards but `is it the pick?`."""

    def error(self, node: Node, message: str) -> InputError:
        """An error that points at the node."""
        return self.source.error(node, message)

    def written(self, node: Node) -> str:
        """The node as it was typed."""
        return self.source.written(node)

    def remark(
        self, node: Node, text: Callable[[Mask], str], rows: Mask = ALWAYS, *, note: bool = False
    ) -> None:
        """Plan a warning or a note. Its text is made only if it is told."""
        source, kind = self.source, GenfuncNote if note else GenfuncWarning
        key = (source.text, node.start, node.end, note)
        self.remarks.append(Remark(key, rows, lambda found: kind(source.point(node, text(found)))))

    def fault(self, node: Node, rows: Mask, text: Callable[[int], str]) -> None:
        """Record an error on these rows. Its text is made from the first one that matters."""
        if rows:
            source = self.source
            self.faults.append(Fault(rows, lambda row: source.error(node, text(row))))

    def defer(self, error: UnreadableError, rows: Mask) -> None:
        """Record that a pick lacked a number."""
        self.faults.append(Fault(rows, lambda _: InputError(str(error))))

    def leaf(self, mask: Mask) -> Mask:
        """Record that the texts tell these rows from the rest."""
        self.leaves.add(mask)
        return mask

    def is_optional(self, attribute: str) -> bool:
        """Whether the format expects that a pool may lack this attribute."""
        return attribute in self.format.database.optional

    def kind_of(self, node: Node) -> str:
        """What a word is declared as, for messages; "" if it is not."""
        if node.kind != "word":
            return ""
        word = node.value
        if word in self.parameters:
            return "parameter"
        if word.partition(".")[0] in self.choices:
            return "choice"
        return "zone" if word in self.zones else "built-in name" * (word in ("all", "size"))

    def picked_card(self, node: Node) -> tuple[str, str] | None:
        """For `leader` and `leader.faction`, the choice and the attribute ("" for the first)."""
        choice, dot, attribute = node.value.partition(".")
        if node.kind != "word" or not isinstance(self.choices.get(choice), CardChoice):
            return None
        return choice, self.attribute(node, attribute) if dot else ""

    def constant(self, node: Node) -> Constant | None:
        """The value of a parameter, a choice or a choice's attribute; None for any other node."""
        if node.kind != "word":
            return None
        if node.value in self.parameters:
            return Constant(self.parameters[node.value])
        choice, dot, attribute = node.value.partition(".")
        if choice not in self.choices:
            return None
        options, pick = self.choices[choice], self.picks[choice]
        if isinstance(options, CardChoice):
            attribute = self.attribute(node, attribute) if dot else "name"
            value = self.table.column(attribute).cell[pick]
        elif dot:
            raise self.error(node, f"The choice `{choice}` is no card, so it has no attributes.")
        else:
            value, pick = options[pick], -1
        self.pick_reads.setdefault(choice, set()).add(attribute)
        return Constant(value, choice, attribute, pick)

    def attribute(self, node: Node, spelling: str | None = None) -> str:
        """The attribute that a word or quoted text names. It must exist."""
        name = node.value if spelling is None else spelling
        if "[" in name and node.kind == "word":
            name = re.sub(r"\[(\w+)\]", lambda match: self._part(node, match[1]), name)
        if node.kind == "text" or not name.isascii():
            name = attribute_name(name)
        if not (self.table.column(name).exists or self.is_optional(name)):
            raise self.error(node, self._unknown(name))
        return name

    def _part(self, node: Node, word: str) -> str:
        """What `[format]` adds to an attribute's name."""
        constant = self.constant(Node("word", node.start, node.end, value=word))
        if constant is None:
            raise self.error(node, f"`{word}` in the brackets must be a parameter or a choice.")
        return "." + attribute_name(" ".join(spellings(constant.value)))

    def _unknown(self, name: str) -> str:
        known = sorted(self.table.attribute_names)
        picked = [f"{choice}.{each}" for choice in self.choices for each in known if "." in name]
        near = nearest(name, [*known, *picked, *self.format.parameters, *self.format.choices])
        if near:
            advice = f"Did you mean {listed([f'`{each}`' for each in near], last='or')}?"
        else:
            advice = f"The attributes are {listed([*map(spell, known[:12])], len(known))}."
        return f"No card has the attribute `{printable(name)}`. {advice}"

    def not_a_number(self, column: Column, row: int) -> str:
        """Why a cell that is no number cannot be read as one."""
        cell, card = column.cell[row], self.stock.describe(row)
        if isinstance(cell, Doubt):
            return cell.reason
        if cell is None:
            return f"{card} has no `{column.name}`, which is needed here as a number."
        return (
            f"`{column.name}` is read as a number here, but on {card} it is {shown(cell)}. "
            "Make it a number or leave it empty, or leave the card out with only(...)."
        )
