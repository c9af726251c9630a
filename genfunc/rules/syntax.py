"""The tree of a rule, and messages that point into its text."""

import re
from collections.abc import Iterator
from typing import Literal

from genfunc.model import Number
from genfunc.text import width

Kind = Literal[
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

KEYWORDS = frozenset({"and", "or", "not", "implies", "in", "has", "within"})
_SHOWN = 76
"""The most characters of a rule that a message quotes."""


class Node:
    """One form of the language, written at `text[start:end]`. Never changed once parsed.

    A chain such as `a or b or c` is one node, so only real nesting makes a tree deep.
    """

    __slots__ = (
        "bracketed",
        "children",
        "divisions",
        "end",
        "kind",
        "number",
        "operators",
        "start",
        "value",
    )

    def __init__(
        self,
        kind: Kind,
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
        """The folded spelling of a word, a text, a number or a function's name."""
        self.number = number
        self.operators = operators
        """What stands between the children of a comparison, a sum or a product."""
        self.bracketed = False
        """Whether it was written in parentheses, which its span then includes."""
        own = operators.count("//") + operators.count("%")
        self.divisions: int = own + max((c.divisions for c in children), default=0)
        """The most divisions that any one number inside it goes through."""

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
    return shown + "..." * (len(text) > limit)


def listed(items: list[str], total: int | None = None, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 12 more` when there are `total` in all."""
    if total is not None and total > len(items):
        from genfunc.kernels.digits import with_separators

        items = [*items, f"{with_separators(total - len(items))} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def pointing(message: str, text: str, place: str, start: int, end: int) -> str:
    """The place and the message, then the rule with carets under `text[start:end]`."""
    first = 0 if len(text) <= _SHOWN else max(min(start - _SHOWN // 3, len(text) - _SHOWN), 0)
    lead = "..." * (first > 0)
    line = printable(text[first:])
    indent = len(lead) + width(line[: start - first])
    carets = "^" * max(width(line[start - first : min(end - first, _SHOWN)]), 1)
    return f"{place}{': ' * bool(place)}{message}\n    {lead}{line}\n    {' ' * indent}{carets}"
