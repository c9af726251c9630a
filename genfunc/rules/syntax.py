"""The syntax tree of a rule, and the helpers that quote a rule's text in a message.

One type, `Node`, serves for conditions, quantities and selectors, since they share a grammar and
only their position tells them apart. A node remembers where it was written, so that `RuleText` can
put carets under it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from genfunc.errors import InputError
from genfunc.model import Number
from genfunc.text import width

NodeKind = Literal[
    "number",
    "word",
    "text",
    "call",
    "list",
    "range",
    "negative",
    "product",
    "sum",
    "compare",
    "not",
    "and",
    "or",
    "implies",
]

LOGICAL = ("compare", "and", "or", "not", "implies")
"""The kinds of node that make a selector or a condition, and never a number."""
KEYWORDS = frozenset({"and", "or", "not", "implies", "in", "has", "within"})
_FUNCTION_KEYWORDS = {"each": ("by", 2), "distinct": ("copies", 2), "values": ("copies", 3)}
"""By function: its own word, and the number of arguments from which the last one has it."""
_SHOWN = 76
"""The most characters of a rule that a message quotes."""


class Node:
    """One form of the language, written at `text[start:end]`. Never changed once parsed.

    A chain such as `a or b or c` is one node, so only real nesting makes a tree deep.
    """

    def __init__(
        self,
        kind: NodeKind,
        start: int,
        end: int,
        children: tuple["Node", ...] = (),
        *,
        value: str = "",
        number: Number = 0,
        operators: tuple[str, ...] = (),
    ) -> None:
        self.kind, self.start, self.end, self.children = kind, start, end, children
        self.value = value
        """The normalized spelling of a word, a text, a number or a function's name."""
        self.number = number
        self.operators = operators
        """What stands between the children of a comparison, a sum or a product."""
        self.bracketed = False
        """Whether it was written in parentheses, which its span then includes."""
        own = operators.count("//") + operators.count("%")
        self.divisions: int = own + max(c.divisions for c in children) if children else 0
        """The most divisions that any one number inside it goes through."""

    @property
    def ends(self) -> tuple["Node", ...]:
        """The two ends of a range. Any other node is its own single end."""
        return self.children if self.kind == "range" else (self,)

    def __repr__(self) -> str:
        inside = [self.value, *self.operators, *map(repr, self.children)]
        return f"{self.kind}({' '.join(filter(None, inside))})"


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(node.children)


def keyword_nodes(call: Node) -> list[Node]:
    """The words in a call's last argument that belong to the function, and so name nothing.

    They are `by` in `each(all, by = rank)`, and `copies` in `distinct(all, copies = 2)`.
    """
    keyword, fewest = _FUNCTION_KEYWORDS.get(call.value, ("", 0))
    if call.kind != "call" or not keyword or len(call.children) < fewest:
        return []
    comparisons = (node for node in walk(call.children[-1]) if node.kind == "compare")
    found = (
        [side for side in each.children if side.kind == "word" and side.value == keyword]
        for each in comparisons
    )
    return [sides[0] for sides in found if sides]


def quote(text: str) -> str:
    """The text in quotes, as a rule spells it."""
    if '"' in text and "'" not in text and "\\" not in text:
        return f"'{text}'"
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def spell(text: str) -> str:
    """The text as a plain word if it can be one, else in quotes."""
    plain = re.fullmatch(r"[^\W\d]\w*", text) and text.lower() not in KEYWORDS
    return text if plain else quote(printable(text))


def printable(text: str, limit: int = _SHOWN) -> str:
    """A user's text, short and without control characters."""
    shown = "".join(c if c.isprintable() else " " for c in text[:limit])
    return shown + "..." if len(text) > limit else shown


def placed(place: str, message: str) -> str:
    """The message after the place that it is about, if that is known."""
    return f"{place}: {message}" if place else message


def pointing(message: str, text: str, place: str, start: int, end: int) -> str:
    """The place and the message, then the rule with carets under `text[start:end]`."""
    first = 0 if len(text) <= _SHOWN else max(min(start - _SHOWN // 3, len(text) - _SHOWN), 0)
    lead = "..." if first > 0 else ""
    line = printable(text[first:])
    indent = len(lead) + width(line[: start - first])
    carets = "^" * max(width(line[start - first : min(end - first, _SHOWN)]), 1)
    return placed(place, f"{message}\n    {lead}{line}\n    {' ' * indent}{carets}")


class RuleText(NamedTuple):
    """A rule, selector or quantity as it was typed, and the place where it was written."""

    text: str
    place: str
    names: tuple[tuple[tuple[int, int], str], ...] = ()
    """The spans at which a definition has been written out, each with its name."""

    def point(self, node: Node, message: str) -> str:
        """The message, over the text with carets under the node."""
        return pointing(message, self.text, self.place, node.start, node.end)

    def error(self, node: Node, message: str) -> InputError:
        """An error that points at the node."""
        return InputError(self.point(node, message))

    def is_defined(self, node: Node) -> bool:
        """Whether the node is all that a defined name was written out to."""
        return any(span == (node.start, node.end) for span, _ in self.names)

    def written(self, node: Node) -> str:
        """The node as it was typed, with the names of definitions, and without outer brackets."""
        text = self.text[node.start : node.end]
        for (start, end), name in reversed(self.names if node.children else ()):
            if (start, end) == (node.start, node.end):
                return name
            if node.start <= start and end <= node.end:
                text = text[: start - node.start] + name + text[end - node.start :]
        return printable(text[1:-1].strip() if node.bracketed else text)
