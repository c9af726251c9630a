"""The names that a text gives values: `Let n = 11`, `A = C(11, 5) = 462`, `F(x) = (1 + x)^6`.

A name that is a whole link of a chain is defined by that chain. It is then taken both as the chain
ends and as it begins, so that a wrong value is a slip only where it arises, whichever of the two
the later lines go on with.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, islice
from typing import NamedTuple

from genfunc.checking.worksheet import prose
from genfunc.checking.worksheet.sides import is_lone
from genfunc.checking.worksheet.values import NamedTrees, SideValue, SideValues
from genfunc.expressions.tokens import MAX_DEPTH, NAME, Role, TextToken, flattened, word_set
from genfunc.expressions.trees import MathTree, free_names, number_at, subtrees

_PASSING_LINES = 5
"""How long a value lasts that was only supposed, solved an equation, or is an event's chance."""
_LARGEST_FORMULA = 10 * MAX_DEPTH
_SUPPOSING = word_set("if when for at try say unless case")
_LEADING = prose.CONNECTIVES | _SUPPOSING | word_set("let suppose with the")
"""The words that can come before a name without being part of it."""
_LONGEST_NAME = 4
_LISTING = word_set(", or and to through /")


class _NamedValue(NamedTuple):
    first: MathTree
    last: MathTree
    line: int
    is_passing: bool
    is_worked_out: bool
    """Its chain ends in a number, and not in a formula."""


class NamedValues:
    """The values that names have at the place that the check has reached."""

    def __init__(self) -> None:
        self._values: dict[str, _NamedValue] = {}
        self._unknowns: set[str] = set()
        """The names that have stood in an equation without a value."""
        self._stated: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        """The place and line of each value that a name was flatly given."""
        self._spellings: dict[str, str] = {}
        """Each name that is made of words, by its text in lower case."""
        self._passing: set[str] = set()
        self._firsts: dict[str, MathTree] = {}
        self._lasts: dict[str, MathTree] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._values

    @property
    def ways(self) -> tuple[NamedTrees, NamedTrees]:
        """Each name as its chain ended, and each as it began."""
        return self._lasts, self._firsts

    def reach(self, line: int) -> None:
        """Forget the values that do not last until this line."""
        for name in [n for n in self._passing if self._values[n].line + _PASSING_LINES < line]:
            self.forget(name)

    def forget(self, name: str) -> None:
        self._passing.discard(name)
        for each in (self._values, self._firsts, self._lasts):
            each.pop(name, None)

    def with_phrases(self, run: Sequence[TextToken]) -> list[TextToken]:
        """The run with each name of words as one token: `Good hands = 20`, `good hands / 2`."""
        done: list[TextToken] = []
        groups = [list(group) for _, group in groupby(run, lambda token: token.role is Role.WORD)]
        for at, group in enumerate(groups):
            before = done[-1].role if done else Role.STOP
            after = groups[at + 1][0].role if at + 1 < len(groups) else Role.STOP
            words = list(dropwhile(lambda token: token.text.lower() in _LEADING, group))
            text = " ".join(token.text for token in words[: _LONGEST_NAME + 1])
            is_operand = before is not Role.NUMBER and Role.OPERATOR in (before, after)
            is_defined = before is Role.STOP and after is Role.SIGN and len(words) > 1
            is_name = (is_operand and text.lower() in self._spellings) or is_defined
            if is_name and group[0].role is Role.WORD and len(words) <= _LONGEST_NAME:
                text = self._spellings.get(text.lower(), text)
                name = replace(words[0], role=Role.SYMBOL, text=text, meaning=NAME)
                group = [*group[: -len(words)], name]
            done += group
        return done

    def note_unknowns(self, side: SideValues) -> None:
        """Remember the names that a side had no value for."""
        if side.formula is not None:
            self._unknowns |= free_names(side.formula)

    def is_solved_for(self, name: str) -> bool:
        """Whether the name has been an unknown, and so may be one again."""
        return name in self._unknowns

    def is_solved_after(self, name: str, sign: TextToken) -> bool:
        """Whether the name gets a new value soon after a sign: `2x + 3 = 17, so x = 7`."""
        stated = self._stated[name]
        at = bisect_left(stated, (sign.span[1], 0))
        return at < len(stated) and stated[at][1] <= sign.line + _PASSING_LINES

    def awaits_number(self, name: TextToken) -> bool:
        """Whether the name has just been given a formula, which `name = 12` may now work out."""
        value = self._values.get(name.text)
        return value is not None and not value.is_worked_out and name.line - value.line in (1, 2)

    def define(
        self, name: TextToken, links: Sequence[SideValue | MathTree], before: Sequence[TextToken]
    ) -> None:
        """Give a name the value of its chain's other links. `before` leads up to the chain."""
        trees = [tree for tree in map(_stored, links) if tree is not None]
        earlier = self._values.get(name.text)
        self.forget(name.text)
        # `x = 2 or x = 3` gives x no one value, nor does a `P(hit)` for each of two draws.
        is_chance = name.text.startswith("P(")
        is_rival = earlier is not None and (
            is_chance or (earlier.line == name.line and _ends_in(before, "or"))
        )
        if not trees or is_rival or any(name.text in free_names(tree) for tree in trees):
            return
        is_supposed = any(token.text.lower() in _SUPPOSING for token in before)
        if not is_supposed and not (before and before[-1].text.lower() == "let"):
            self._stated[name.text].append((name.span[0], name.line))
        is_passing = is_supposed or name.text in self._unknowns or is_chance
        is_worked_out = isinstance(links[-1], SideValue) and is_lone(links[-1].run)
        self._values[name.text] = _NamedValue(
            trees[0], trees[-1], name.line, is_passing, is_worked_out
        )
        if len(name.text) > 1:
            self._spellings[name.text.lower()] = name.text
        self._firsts[name.text], self._lasts[name.text] = trees[0], trees[-1]
        if is_passing:
            self._passing.add(name.text)


def _ends_in(run: Sequence[TextToken], word: str) -> bool:
    return bool(run) and run[-1].text.lower() == word


def _stored(link: SideValue | MathTree) -> MathTree | None:
    """A link as a small tree. A written number stays as it is, since it may have been rounded."""
    if not isinstance(link, SideValue):
        is_large = next(islice(subtrees(link), _LARGEST_FORMULA, None), None) is not None
        return None if is_large else link
    if number_at(link.tree) is not None:
        return link.tree
    # The k of `625k - 4` and the words of `2 ages - 10` may be unknowns.
    has_letter = any(t.unit or (t.numeral and t.numeral.lettered) for t in flattened(link.run))
    return link.exact.low if link.exact.low == link.exact.high and not has_letter else None


def lone_name(run: Sequence[TextToken]) -> TextToken | None:
    """The name or word that is all of a side."""
    if len(run) == 1 and (run[0].meaning == NAME or run[0].text.isalpha()):
        return run[0]
    return None


def starts_phrase(name: TextToken, before: Sequence[TextToken]) -> bool:
    """Whether a name stands for itself, and is not the end of `unit cost` or `the speed of A`."""
    if not before or before[-1].role is not Role.WORD:
        return True
    word = before[-1].text.lower()
    if word == "and" and len(before) > 1 and len(before[-2].text) == 1:
        # `the work of A and B = 1/2`, but `n = m and k = 5`.
        return not before[-2].text.isalpha() or any(t.role is Role.SIGN for t in before[-3:])
    if word in _LEADING:
        return True
    is_word = len(name.text) > 1 and name.text.replace(" ", "").isalpha()
    return not is_word and word not in prose.PREPOSITIONS


def starts_list(after: Sequence[TextToken]) -> bool:
    """Whether a value is only the first of several: `n = 1, 2, 3`, `n = 2 or 3`."""
    is_listed = len(after) > 1 and after[0].text in _LISTING and after[1].role is Role.NUMBER
    return is_listed and not (after[2:] and after[2].role in (Role.OPERATOR, Role.SIGN))
