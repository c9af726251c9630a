"""The compiler's result: a format as a list of cases, each one problem to count.

A format with no choices is one case. With choices, all the picks that compile to an equal problem
(and to the same row of a `--by` table) are one case, whose `weight` is their number. The format's
count is the sum of each case's count times its weight. A case also translates its problem's
classes back to named cards, for listing and sampling decks.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING

from genfunc.errors import InputError, note
from genfunc.limits import Limits
from genfunc.model import Format, Number, PickedValue, changed_format, pick_text
from genfunc.problem.types import Problem, Weighting
from genfunc.rules import picks
from genfunc.rules.compile import Compiler, names_card
from genfunc.rules.definitions import expanded
from genfunc.rules.inventory import CardId
from genfunc.rules.parser import parse
from genfunc.rules.picks import Block, Pick
from genfunc.rules.scope import Remarks
from genfunc.rules.syntax import Node, RuleText, printable, walk
from genfunc.rules.table import CardValue, elements, is_number, shown, spellings
from genfunc.text import attribute_name, listed, normalize

if TYPE_CHECKING:
    from genfunc.problem.family import Family
    from genfunc.rules.instance import Instance
    from genfunc.rules.kinship import Relatives

CaseKey = tuple[Number | str, ...]
_KeyTemplate = tuple[Number | str | None, ...]
"""A row's key, with None where the deck decides."""
_PickRange = tuple[Block, int, int]
"""Some picks of a block: the first, and how many."""

_Kinship = Callable[[], "Mapping[Instance, Relatives]"]

LOWERED_AT_ONCE = 2_000_000
"""Past so many instances × rows, problems are made when needed, and equal ones stay apart."""
NO_VALUE = "(none)"
"""In a breakdown by an attribute of a pick, the row of the cards that lack it."""


class Case:
    """`weight` picks, numbered from 0, whose decks are each those of `problem`."""

    def __init__(self, template: _KeyTemplate, parts: list[_PickRange], kin: _Kinship) -> None:
        self._template, self._parts, self._kin = template, parts, kin
        self._instance = parts[0][0].instance
        self.weight = sum(number for _, _, number in parts)
        self.inventory = self._instance.scope.inventory
        self._exchanged: tuple[int, dict[CardId, CardId]] = (-1, {})

    @property
    def problem(self) -> Problem:
        """Where there are many picks over a large pool, it is made only when it is asked for."""
        return self._instance.problem

    @property
    def relatives(self) -> "Relatives | None":
        """One object for all the cases that differ only in some bounds or in the picked card."""
        return self._kin().get(self._instance)

    @property
    def family(self) -> "Family | None":
        """What it has in common with its relatives, with this case as the one sibling."""
        relatives = self.relatives
        return None if relatives is None else relatives.families[self._instance]

    @property
    def playable(self) -> int:
        """How many rows of the card table its `only` rules leave. This needs no problem."""
        return self._instance.playable.bit_count()

    def key(self, values: Iterable[Number]) -> CaseKey:
        """A row's key, from the values of `problem.by`. Values missing at the end are left out."""
        rest = iter(values)
        parts = (next(rest, None) if fixed is None else fixed for fixed in self._template)
        return tuple(part for part in parts if part is not None)

    def picks(self, pick: int = 0) -> dict[str, PickedValue]:
        """What is picked for each choice."""
        block, index = self.find(pick)
        return block.spelt(index)

    def pick_ids(self, pick: int = 0) -> dict[str, Pick]:
        """By normalized choice, the picked cards or the indexes of the picked values."""
        block, index = self.find(pick)
        return block.picks(index)

    def pick_number(self, pick_ids: dict[str, Pick]) -> int | None:
        """The number of these picks, if they belong to this case."""
        for (block, first, number), start in zip(self._parts, self._starts, strict=False):
            index = block.index(pick_ids)
            if index is not None and first <= index < first + number:
                return start + index - first
        return None

    def card(self, group: int, kind: int, pick: int = 0) -> CardId:
        """The card that is this kind of this class: its index in `cards`, and its own kind."""
        card = self.find(pick)[0].instance.partition.card(group, kind)
        return self.exchange(pick).get(card, card)

    def locate(self, index: int, kind: int, pick: int = 0) -> tuple[int, int]:
        """The class and kind of a card: the inverse of `card`."""
        card = (index, kind)
        card = next((part for part, now in self.exchange(pick).items() if now == card), card)
        return self.find(pick)[0].instance.partition.locate(card)

    @property
    def blocks(self) -> list[Block]:
        """The blocks that its picks come from."""
        return [block for block, _, _ in self._parts]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(number for _, _, number in self._parts)]

    def find(self, pick: int) -> tuple[Block, int]:
        """The block of a pick, and its number there."""
        at = bisect_right(self._starts, pick) - 1
        block, first, _ = self._parts[at]
        return block, first + pick - self._starts[at]

    def exchange(self, pick: int) -> dict[CardId, CardId]:
        """The permutation of cards that turns the compiled pick's decks into this pick's."""
        if self._exchanged[0] != pick:
            block, index = self.find(pick)
            self._exchanged = pick, block.exchange(index)
        return self._exchanged[1]


def cases(
    format: Format,
    by: Sequence[str] = (),
    weighting: Weighting = Weighting.DECKS,
    *,
    without: Collection[int] = (),
) -> list[Case]:
    """The format's problems, leaving out the rules at the indexes `without`.

    >>> from genfunc import Card
    >>> cards = [Card("Elf", cost=1), Card("Imp", cost=1), Card("Ogre", cost=4)]
    >>> (case,) = cases(Format(cards, ["size = 3", "sum(cost) <= 6"]))
    >>> [each.label for each in case.problem.classes]
    ['Elf and Imp', 'Ogre']
    """
    format = without_empty_zones(format)
    if weighting is not Weighting.DECKS and len(format.zones) > 1:
        raise InputError(
            f"--physical and --ordered need a format with one zone, not {len(format.zones)}."
        )
    remarks = Remarks()
    compiler = Compiler(format, remarks, by, without)
    blocks = compiler.blocks()
    rows = len(blocks) * len(compiler.inventory.kinds)
    lazy = weighting is Weighting.DECKS and rows > LOWERED_AT_ONCE
    for block in blocks:
        if lazy:
            remarks.add(block.instance.scope.remarks, block.instance.playable)
        else:
            block.instance.lower(weighting, remarks)
    kin = cache(partial(_relatives, compiler, blocks, weighting))
    found = _gathered(compiler, blocks, kin, lazy)
    remarks.tell()
    if len(format.choices) > 1 and not without:
        from genfunc.rules.symmetry import note_symmetric_choices

        note_symmetric_choices(compiler, blocks)
    for rule in format.counting:
        _note_counting(format, rule)
    return found


def after_compiling(cases: Sequence[Case], limits: Limits) -> Limits:
    """The limits, of whose memory the indexes of the cards have taken some."""
    return limits._replace(held=cases[0].inventory.index_bytes) if cases else limits


def without_empty_zones(format: Format) -> Format:
    """The format as it is counted, without the last zones if `counting` rules keep them empty.

    Each becomes the name of a selector that picks nothing, so the rules mean what they did.
    """
    emptied = {"".join(normalize(rule).split()) for rule in format.counting}
    while len(format.zones) > 1 and f"{(word := attribute_name(format.zones[-1]))}=0" in emptied:
        define = {**format.define, word: "not all"}
        format = changed_format(format, zones=format.zones[:-1], define=define)
    return format


def _relatives(
    compiler: Compiler, blocks: list[Block], weighting: Weighting
) -> "dict[Instance, Relatives]":
    if len(blocks) < 2 or weighting is not Weighting.DECKS:
        return {}
    from genfunc.rules.kinship import relatives_among

    return relatives_among(compiler, [block.instance for block in blocks])


def _note_counting(format: Format, rule: str) -> None:
    """A legal deck may break a `counting` rule, so the result is not of all legal decks."""
    full = expanded(format, RuleText(rule, "")).text
    words = {node.value for node in walk(parse(full)) if node.kind == "word"}
    parameters = format.parameters.items()
    read = [f"{name} = {shown(value)}" for name, value in parameters if normalize(name) in words]
    given = f", where {listed(read)}" if read else ""
    note(f"Only decks with `{printable(rule)}` are taken{given}.")


def check_format(format: Format) -> None:
    """Raise the errors of a format's rules, all together, without counting."""
    Compiler(format, Remarks()).blocks()


def _gathered(compiler: Compiler, blocks: list[Block], kin: _Kinship, lazy: bool) -> list[Case]:
    """The blocks' picks as cases: grouped by problem, and by what they fix of a row's key."""
    if len(blocks) == 1 and not any(compiler.fixed):
        block, unfixed = blocks[0], (None,) * len(compiler.by)
        return [Case(unfixed, [(block, 0, block.weight)], kin)]
    by_card = [node.value for node in compiler.fixed if node and names_card(compiler.scope, node)]
    if by_card and sum(block.weight for block in blocks) > picks.MAX_INSTANCES:
        raise picks.too_many([by_card[0].partition(".")[0]], picks.MAX_INSTANCES)
    problems: dict[Problem | Block, dict[_KeyTemplate, list[_PickRange]]] = {}
    spelt: dict[tuple[int, frozenset[str]], str] = {}
    for block in blocks:
        rows = problems.setdefault(block if lazy else block.instance.problem, {})
        runs = [(index, 1) for index in range(block.weight)] if by_card else [(0, block.weight)]
        for first, number in runs:
            template = tuple(
                None if node is None else _key_value(block, first, node, spelt, column)
                for column, node in enumerate(compiler.fixed)
            )
            rows.setdefault(template, []).append((block, first, number))
    return [
        Case(template, parts, kin) for rows in problems.values() for template, parts in rows.items()
    ]


def _key_value(
    block: Block, index: int, node: Node, spelt: dict[tuple[int, frozenset[str]], str], column: int
) -> Number | str:
    """A pick's value in a row's key. Equal values get the spelling that came first."""
    scope = block.instance.scope
    choice = node.value.partition(".")[0]
    if names_card(scope, node) or node.value in scope.choices:
        picked = {normalize(name): pick for name, pick in block.spelt(index).items()}
        pick = picked.get(choice, NO_VALUE)
        return pick_text(pick) if isinstance(pick, tuple) else pick
    constant = scope.constant(node)
    value: CardValue = None if constant is None else constant.value
    if is_number(value):
        return value
    text = ", ".join(spellings(value)) or NO_VALUE
    return spelt.setdefault((column, frozenset(elements(value))), text)
