"""The symbol table for compiling rules, and the record of what compiling them has found.

A `Scope` says what a word is declared as (a parameter, a choice, a zone) and gives its value under
the current picks. It also collects three things:

- Faults: errors that only some cards cause, such as text in a column that is added up. They are
  deferred, and dropped if those cards cannot matter, as when `only(...)` bars them.
- Remarks: warnings and notes, which are told once however many picks give them.
- What the rules read of the picks and of the cards, from which `refinement` decides which other
  picks would compile to the same thing.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from genfunc.errors import GenfuncError, GenfuncNote, GenfuncWarning, InputError, LimitError, tell
from genfunc.model import CardChoice, Doubt, Format, Number, SeveralCards
from genfunc.problem.types import Zones
from genfunc.rules.definitions import expanded
from genfunc.rules.inventory import Inventory
from genfunc.rules.parser import MAX_LEVELS, parse
from genfunc.rules.rowsets import Mask, first_row, flags_of, mask_of
from genfunc.rules.syntax import Node, RuleText, printable, spell
from genfunc.rules.table import CardColumn, CardValue, shown, spellings
from genfunc.text import attribute_name, listed, nearest, normalize

Looks = Callable[[str, Number | None, Zones], Zones]
"""The zones at which `after`, `turn`, `aside` or `left` looks, given those around the call."""

ScopePicks = Mapping[str, tuple[int, ...]]
"""By normalized choice: the indexes of the picked values, or the picked cards' rows, rising."""

_T = TypeVar("_T")

ALWAYS: Mask = -1
"""The rows of a fault that no card is to blame for."""


class UnreadableError(InputError):
    """A pick lacks a number that a rule needs. It is no error where the outcome is settled."""


class Fault(NamedTuple):
    """A deferred error. It is raised only if one of these rows can still matter."""

    rows: Mask
    error: Callable[[int], InputError]


class Remark(NamedTuple):
    """A note or warning about some rows. It is told once, if any of them can be played."""

    source: RuleText
    node: Node | None
    """What it points at. None is a remark about the whole format."""
    kind: type[GenfuncWarning]
    rows: Mask
    text: Callable[[Mask], str]


class Constant(NamedTuple):
    """The value of a parameter, of a choice or of a picked card's attribute.

    Where several are picked, it is the list of all their values, and where none is, it is missing.
    """

    value: CardValue
    choice: str = ""
    attribute: str = ""
    row: int = -1
    """The picked card's row, if there is just one."""
    cells: tuple[CardValue, ...] = ()
    """Where several are picked, the value of each."""


@lru_cache(maxsize=64)
def _zone_words(zones: tuple[str, ...]) -> tuple[str, ...]:
    """What rules call the zones: `Extra Deck` is `extra_deck`, unless another zone is so too."""
    words = [attribute_name(zone) for zone in zones]
    return tuple(
        w if words.count(w) == 1 else normalize(z) for z, w in zip(zones, words, strict=True)
    )


class Scope:
    """The names in force under one pick of every choice, and what has been found so far."""

    def __init__(self, format: Format, inventory: Inventory, picks: ScopePicks) -> None:
        self.format, self.inventory, self.table = format, inventory, inventory.table
        self.picks = picks
        self.parameters = {normalize(name): value for name, value in format.parameters.items()}
        self.choices = {normalize(name): choice for name, choice in format.choices.items()}
        self.zones = _zone_words(format.zones)
        self.source = RuleText("", "")
        self.view: Zones = (1 << len(format.zones)) - 1
        """The zones that the text looks at."""
        self.looks: Looks | None = None

        self.faults: list[Fault] = []
        self.remarks: list[Remark] = []
        self.read: set[str] = set()
        """The attributes through which a word picked cards."""
        self.counted_absent: Mask = 0
        """The rows that count with no copy, as in `copies = 0`, even if they can have none."""
        self.pick_reads: dict[str, set[str]] = {}
        """By choice, the attributes whose values were used; "" is a value choice's own."""
        self.pick_tests: dict[str, set[Mask]] = {}
        """By choice, the sets of rows in which `picked` counted its cards."""
        self.singled_out: set[str] = set()
        """The choices whose picked card was told apart from the others."""
        # With `singled_out`, these three are all that the texts asked of cards.
        self.row_tests: set[Mask] = set()
        """The sets of rows that a word or a comparison told from the rest."""
        self.columns: set[str] = set()
        """The attributes whose values were used, as by `sum`."""
        self.groupings: set[str] = set()
        """The attributes by which cards were grouped, as by `values`."""

    def include(self, other: "Scope") -> None:
        """Record all that another scope has found."""
        self.faults += other.faults
        self.remarks += other.remarks
        self.read |= other.read
        self.counted_absent |= other.counted_absent
        for choice, attributes in other.pick_reads.items():
            self.pick_reads.setdefault(choice, set()).update(attributes)
        for choice, tests in other.pick_tests.items():
            self.pick_tests.setdefault(choice, set()).update(tests)
        self.singled_out |= other.singled_out
        self.row_tests |= other.row_tests
        self.columns |= other.columns
        self.groupings |= other.groupings

    def option_key(self, choices: list[str]) -> Callable[[int], Hashable] | None:
        """A key on which these choices' options agree if the texts read the same values of them."""
        attributes = {each for name in choices for each in self.pick_reads.get(name, ())}
        if "" in attributes:
            return lambda index: index
        codes: list[Sequence[int]] = [self.table.column(each).codes for each in attributes]
        tests = {rows for name in choices for rows in self.pick_tests.get(name, ())}
        codes += [flags_of(rows, len(self.table.cards)) for rows in tests]
        return (lambda row: tuple([each[row] for each in codes])) if codes else None

    def error(self, node: Node, message: str) -> InputError:
        """An error that points at the node."""
        return self.source.error(node, message)

    def written(self, node: Node) -> str:
        """The node as it was typed."""
        return self.source.written(node)

    def remark(
        self,
        node: Node | None,
        text: Callable[[Mask], str],
        rows: Mask = ALWAYS,
        *,
        note: bool = False,
    ) -> None:
        """Record a warning or a note. Its text is made only if it is told."""
        kind = GenfuncNote if note else GenfuncWarning
        self.remarks.append(Remark(self.source, node, kind, rows, text))

    def fault(self, node: Node, rows: Mask, text: Callable[[int], str]) -> None:
        """Record an error on these rows. Its text is made from the first one that matters."""
        if rows:
            source = self.source
            self.faults.append(Fault(rows, lambda row: source.error(node, text(row))))

    def defer(self, error: UnreadableError, rows: Mask) -> None:
        """Record that a pick lacked a number."""
        self.faults.append(Fault(rows, lambda _: InputError(str(error))))

    def distinguish(self, mask: Mask) -> Mask:
        """Record that the texts tell these rows from the rest."""
        self.row_tests.add(mask)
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
        if word in self.zones:
            return "zone"
        return "built-in name" if word in ("all", "size") else ""

    def leaves_word(self, node: Node) -> bool:
        """Whether it names a choice that leaves the word to the cards, as a selector or a value."""
        choice = self.choices.get(node.value)
        return isinstance(choice, SeveralCards) and not choice.hides_word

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
            cells = [self.table.column(attribute).cell[row] for row in pick]
        elif dot:
            raise self.error(node, f"The choice `{choice}` is no card, so it has no attributes.")
        else:
            cells = [options[at] for at in pick]
        self.pick_reads.setdefault(choice, set()).add(attribute)
        if len(cells) == 1:
            return Constant(cells[0], choice, attribute, pick[0] if attribute else -1)
        values = {normalize(text): text for cell in cells for text in spellings(cell)}
        return Constant(tuple(values.values()) or None, choice, attribute, cells=tuple(cells))

    def picked_rows(self, choice: str) -> Mask:
        """The cards picked for a choice, which are thereby told from all others."""
        self.singled_out.add(choice)
        return mask_of(self.picks[choice])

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

    def not_a_number(self, column: CardColumn, row: int) -> str:
        """Why a cell that is no number cannot be read as one."""
        cell, card = column.cell[row], self.inventory.describe(row)
        if isinstance(cell, Doubt):
            return cell.reason
        if cell is None:
            return f"{card} has no `{column.name}`, which is needed here as a number."
        return (
            f"`{column.name}` is read as a number here, but on {card} it is {shown(cell)}. "
            "Make it a number or leave it empty, or leave the card out with only(...)."
        )


def place_of(format: Format, text: str) -> str:
    """Where a rule was written."""
    return format.places.get(text, format.origin)


def compile_text(
    scope: Scope,
    source: RuleText,
    compile_tree: Callable[[Scope, Node], _T],
    errors: list[GenfuncError],
    *,
    is_number: bool = False,
) -> _T | None:
    """Parse and compile one text. If it is wrong, add to `errors` and return None.

    The caller goes on to its other texts, so that a format's errors are reported together.
    """
    scope.source, before = source, len(scope.faults)
    try:
        scope.source = source = expanded(scope.format, source, is_number=is_number)
        return compile_tree(scope, parse(source.text, source.place))
    except UnreadableError as error:
        errors.append(InputError(str(error)))
    except GenfuncError as error:
        errors.append(error)
    except RecursionError:
        whole = Node("text", 0, len(source.text))
        errors.append(LimitError(source.point(whole, f"This is nested past {MAX_LEVELS} levels.")))
    del scope.faults[before:]
    return None


def standing_faults(scope: Scope, rows: Mask) -> list[GenfuncError]:
    """The errors of the faults on these rows, and of the faults that no card caused."""
    return [
        fault.error(first_row(fault.rows & rows))
        for fault in scope.faults
        if fault.rows == ALWAYS or fault.rows & rows
    ]


class Remarks:
    """The notes and warnings of all picks, each to be told once."""

    def __init__(self) -> None:
        self._found: dict[object, Remark] = {}

    def add(self, remarks: Iterable[Remark], playable: Mask) -> None:
        """Keep the remarks that bear on playable rows."""
        for remark in remarks:
            rows = ALWAYS if remark.rows == ALWAYS else remark.rows & playable
            if rows:
                node = remark.node
                key = (remark.source.text, node.start, node.end, remark.kind) if node else None
                earlier = self._found.setdefault(key, remark._replace(rows=0))
                self._found[key] = earlier._replace(rows=earlier.rows | rows)

    def tell(self) -> None:
        for source, node, kind, rows, text in self._found.values():
            tell(kind(text(rows) if node is None else source.point(node, text(rows))))
