"""The cards that a bare word selects, such as `Elf` in `Elf >= 4`.

A word may be a card's name, a tag, the value of any text attribute, or the name of an attribute
that is true. All these readings are tried. If two give different cards, or none gives any, that is
an error which offers the exact spelling, since a guess could give a wrong count.
"""

from collections.abc import Callable
from itertools import chain, pairwise

from genfunc.errors import InputError
from genfunc.rules.rowsets import Mask, first_row
from genfunc.rules.scope import Scope
from genfunc.rules.syntax import Node, printable, spell
from genfunc.rules.table import CardColumn, CardTable, spellings
from genfunc.text import counted, listed, nearest, normalize

_FEW_VALUES = 5000
"""An attribute with more holds addresses or rules text, which no word is a misspelling of."""


def word_rows(scope: Scope, node: Node, word: str, *, may_be_none: bool = False) -> Mask:
    """The rows that a normalized word picks. A word that could be read in two ways is an error."""
    table = scope.table
    if word not in table.words:
        readings = readings_of(table, word)
        if len(set(readings.values())) > 1:
            raise _ambiguous(scope, node, word, readings)
        for attribute, _ in readings.keys() - {("name", False)}:
            _check_whole(scope, node, word, table.column(attribute))
        table.words[word] = max(readings.values(), default=0), tuple(a for a, _ in readings)
    rows, attributes = table.words[word]
    scope.read.update(attributes)
    if word in scope.inventory.numbered:
        if rows:
            spelling = _spelling(scope, node, word)
            advice = f"Rename one, or name the attribute: count(name = {spelling})."
            raise scope.error(
                node, f"{spelling} is one of an entry's `kinds`, and other cards too. {advice}"
            )
        rows = 1 << scope.inventory.numbered[word]
    if not rows and not may_be_none and not scope.is_optional(word):
        raise _picks_none(scope, node, word)
    return scope.distinguish(rows)


def check_hyphens(scope: Scope, node: Node, is_value: Callable[[str], bool]) -> None:
    """Refuse a subtraction that, with no space in it, spells a name or a value: `Half-Elf`."""
    start = node.children[0].start
    for left, right in pairwise(node.children):
        if scope.source.text[left.end : right.start] != "-":
            start = right.start
            continue
        whole = Node("word", start, right.end)
        if "word" in (left.kind, right.kind) and is_value(normalize(scope.written(whole))):
            advice = f'Write "{scope.written(whole)}" in quotes, or put spaces around the minus.'
            raise scope.error(whole, f"This could be a name or a subtraction. {advice}")


def spelt_values(column: CardColumn) -> list[str]:
    """The column's values as they are spelt."""
    return [text for cell in column.cells for text in spellings(cell)]


def suggestion(word: str, known: list[str]) -> str:
    """` Did you mean a or b?`, or nothing if no known word is near."""
    near = [spell(each) for each in nearest(word, known)]
    return f" Did you mean {listed(near, last='or')}?" if near else ""


def readings_of(table: CardTable, word: str) -> dict[tuple[str, bool], Mask]:
    """The rows that the word picks, by the attribute and whether the word is its name."""
    attributes = ["tags", *(name for name, texts in table.texts.items() if word in texts)]
    readings = {("name", False): table.named(word)}
    readings |= {(name, False): table.column(name).holding(word) for name in attributes}
    if (flag := word.replace(" ", "_")) in table.texts:
        column = table.column(flag)
        readings[flag, True] = column.typed(bool) & column.holding("true")
    # A column of 1 and 0 may as well be a number, so any other reading of the word comes first.
    if not any(readings.values()) and (column := table.column(flag)).truths:
        readings[flag, True] = column.holding(column.truths["true"])
    return {reading: rows for reading, rows in readings.items() if rows}


def _ambiguous(
    scope: Scope, node: Node, word: str, readings: dict[tuple[str, bool], Mask]
) -> InputError:
    spelling = _spelling(scope, node, word)
    options = [
        f"`{spell(attribute)} = {'true' if flag else spelling}` "
        f"({counted(rows.bit_count(), 'card')})"
        for (attribute, flag), rows in readings.items()
    ]
    message = f"{spelling} could mean different cards. Select {listed(options, last='or')}"
    return scope.error(node, f"{message}, inside count(...) if it stands for a number.")


def _check_whole(scope: Scope, node: Node, word: str, column: CardColumn) -> None:
    """Refuse a word that is the whole value on some cards and a part of it on others."""
    if word in column.holders and len(column.mentions(word)) > 1:
        partly = column.mentioning(word) & ~column.holding(word)
        if partly:
            row, name, spelling = first_row(partly), column.name, _spelling(scope, node, word)
            value = printable(", ".join(spellings(column.cell[row])))
            raise scope.error(
                node,
                f"{spelling} is the whole of `{name}` on some cards and a part of it on others, "
                f'such as "{value}". Select `{name} = {spelling}` for the whole, or '
                f"`{name} has {spelling}` for both, inside count(...) if it stands for a number.",
            )


def _spelling(scope: Scope, node: Node, word: str) -> str:
    return scope.written(node) if node.value == word else spell(word)


def _picks_none(scope: Scope, node: Node, word: str) -> InputError:
    table, spelling = scope.table, _spelling(scope, node, word)
    if word in table.attribute_names and table.column(word).typed(bool):
        advice = f" `{word}` is true on no card; select `{word} = true` if that is expected."
    elif word in table.attribute_names:
        advice = (
            f" It is an attribute: compare it inside count(...) or only(...), as in "
            f"count({word} = ...), or add it up with sum({word})."
        )
    else:
        words = [w for texts in table.texts.values() if len(texts) < _FEW_VALUES for w in texts]
        declared = [*scope.format.parameters, *scope.format.choices, *scope.format.define]
        declared += [*scope.zones, "all", "size"]
        flags = [name for name, texts in table.texts.items() if not texts]
        spelt = [*spelt_values(table.column("tags")), *spelt_values(table.column("name"))]
        advice = suggestion(word, [*words, *flags, *declared, *spelt])
        likely = (name for name, texts in table.texts.items() if any(word in t for t in texts))
        attributes = chain(("name", "tags"), likely)
        part_of = next((name for name in attributes if table.column(name).mentions(word)), None)
        if part_of is not None:
            advice += f" It is a part of some cards' `{part_of}`: `{part_of} has {spelling}`."
    return scope.error(node, f"{spelling} picks no card.{advice}")
