"""Parsing a text that is one formula and nothing else, as `series` and `check --claim` take."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from genfunc.expressions.names import with_names
from genfunc.expressions.notation import plain_characters, plain_notation
from genfunc.expressions.parsing import parsed
from genfunc.expressions.styles import Style
from genfunc.expressions.tokens import NAME, Role, TextToken, at_every_depth, nested, tokens
from genfunc.expressions.traced import TracedText
from genfunc.expressions.trees import MathTree
from genfunc.expressions.words import with_operators


def parse(text: str, names: Collection[str] = ()) -> MathTree:
    """The formula's tree in its plainest reading. It raises `Unreadable` if there is none.

    Any letter is a name. A longer word is one only if it is among `names`.

    >>> parse("xy", names={"x", "y"})
    Operation(name='*', operands=(Letter(name='x'), Letter(name='y')))
    """
    # In prose two hyphens are a dash, but here they are two signs.
    spaced = plain_characters(TracedText.of(text)).sub(r"\s+", " ").sub("-(?=-)", "- ")
    plain = plain_notation(spaced, x_is_name=any(name[0] in "xX" for name in names))
    # No word here is prose, so any may be a name.
    every = (replace(token, in_math=token.role is Role.WORD) for token in tokens(plain))
    run = nested([token for token in every if token.role is not Role.NEWLINE])
    run = at_every_depth(lambda each: _with_declared(each, names), run)
    return parsed(at_every_depth(with_operators, with_names(run, names)), Style())


def _with_declared(run: Sequence[TextToken], names: Collection[str]) -> list[TextToken]:
    """The run with the names found that would else be misread: `x1`, and the c of `c(1 + x)`."""
    done: list[TextToken] = []
    for token in run:
        last = done[-1] if done else None
        if last and token.numeral and not token.gap and last.text + token.text in names:
            done[-1] = replace(last, role=Role.SYMBOL, text=last.text + token.text, meaning=NAME)
            continue
        is_call = any(each.text in (",", ";") for each in token.inside)
        if last and last.role is Role.FUNCTION and last.text in names and not is_call:
            done[-1] = replace(last, role=Role.SYMBOL, meaning=NAME)
        done.append(token)
    return done
