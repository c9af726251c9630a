"""Parsing a text that is one formula and nothing else, as `series` and `check --claim` take."""

from collections.abc import Container
from dataclasses import replace

from genfunc.expressions.names import with_names
from genfunc.expressions.notation import plain_characters, plain_notation
from genfunc.expressions.parsing import parsed
from genfunc.expressions.styles import Style
from genfunc.expressions.tokens import Role, at_every_depth, nested, tokens
from genfunc.expressions.traced import TracedText
from genfunc.expressions.trees import MathTree
from genfunc.expressions.words import with_operators


def parse(text: str, names: Container[str] = ()) -> MathTree:
    """The formula's tree in its plainest reading. It raises `Unreadable` if there is none.

    Any letter is a name. A longer word is one only if it is among `names`.

    >>> parse("xy", names={"x", "y"})
    Operation(name='*', operands=(Letter(name='x'), Letter(name='y')))
    """
    plain = plain_notation(plain_characters(TracedText.of(text)).sub(r"\s+", " "))
    # No word here is prose, so any may be a name.
    every = (replace(token, in_math=token.role is Role.WORD) for token in tokens(plain))
    run = nested([token for token in every if token.role is not Role.NEWLINE])
    return parsed(at_every_depth(with_operators, with_names(run, names)), Style())
