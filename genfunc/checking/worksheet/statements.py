"""Joining the lines of the text into statements, where a chain or a formula goes on.

A line goes on from the last if, say, it starts with `=`, or the last ended in `+` or inside a
bracket. Where that is only possible, as when a dash may be a minus or a list's bullet, the token
at the join is marked `tentative`, and `sides` tries it both ways. A column of figures with its
total underneath becomes a sum.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from genfunc.expressions.tokens import Role, TextToken

_ENDS = (Role.NUMBER, Role.CLOSE, Role.POSTFIX, Role.SYMBOL)
_STARTS = (Role.NUMBER, Role.OPEN, Role.FUNCTION, Role.SYMBOL)
_CARRYING_WORDS = ("*", "+", "-", "/", "choose")
_TALLEST = 50


def statements(tokens: Iterable[TextToken]) -> Iterator[list[TextToken]]:
    """The tokens of each run of lines that belong together."""
    statement: list[TextToken] = []
    above: list[TextToken] = []
    column: list[TextToken] = []
    for line, empty_lines in _lines(tokens):
        bulleted = line[0].role is Role.BULLET
        body = _across_cells(line[1:] if bulleted else line)
        if not body:
            continue
        # In a list of `- B = 252`, the dash is no minus.
        names_value = (
            bulleted and len(body) > 2 and body[1].text.isalpha() and body[2].role is Role.SIGN
        )
        if total := _total(column, body):
            yield statement
            statement = total
        elif statement and body[0].role is Role.SIGN and body[0].text != "~":
            _drop_remark(statement, above[0].line)
            statement += [replace(body[0], gap=1), *body[1:]]
        elif names_value:
            yield statement
            statement = body[1:]
        elif statement and (tentative := _goes_on(above, line, empty_lines)) is not None:
            statement += [replace(body[0], gap=1, tentative=tentative), *body[1:]]
        else:
            yield statement
            statement = _without_bullet(body) if bulleted else body
        above = line
        column = [*column[-_TALLEST:], body[-1]] if _ends_in_entry(body) else []
    yield statement


def _ends_in_entry(line: list[TextToken]) -> bool:
    """Whether a line ends in a number that stands alone, as those in a column of figures do."""
    is_alone = len(line) == 1 or line[-2].role in (Role.SIGN, Role.STOP, Role.WORD)
    return line[-1].role is Role.NUMBER and is_alone and line[0].role is not Role.SIGN


def _total(column: list[TextToken], line: list[TextToken]) -> list[TextToken]:
    """The line after the sum that it stands for, if it is the total of the figures above it."""
    if len(line) < 2 or line[0].meaning != "=" or line[1].numeral is None:
        return []
    sums = accumulate(entry.numeral.value for entry in reversed(column) if entry.numeral)
    height = next((n for n, total in enumerate(sums, 1) if total == line[1].numeral.value), 0)
    if height < 2:
        return []
    plus = TextToken(Role.OPERATOR, "+", line[0].line, gap=1, meaning="+")
    terms = [token for entry in column[-height:] for token in (plus, replace(entry, gap=1))]
    return [*terms[1:], *line]


def _lines(tokens: Iterable[TextToken]) -> Iterator[tuple[list[TextToken], int]]:
    """Each line that has tokens, and the empty lines before it.

    The line end that follows LaTeX's own line break makes no empty line, so the count starts at -1.
    """
    line: list[TextToken] = []
    empty = 0
    for token in tokens:
        if token.role is not Role.NEWLINE:
            line.append(token)
        elif line:
            yield _ended(line, token), empty
            line, empty = [], 0 if token.text == "\n" else -1
        else:
            empty += 1
    if line:
        yield line, empty


def _ended(line: list[TextToken], end: TextToken) -> list[TextToken]:
    """The line, out of its formula if that is closed or LaTeX's own line break ends it."""
    is_open = end.text == "\n" and end.in_math
    return line if is_open else [*line[:-1], replace(line[-1], in_math=False)]


def _without_bullet(body: list[TextToken]) -> list[TextToken]:
    """A list item without its bullet. A dash before a number stays: it may be a minus."""
    if body[0].meaning == "-" and len(body) > 1 and body[1].role in _STARTS:
        return [replace(body[0], tentative=True), *body[1:]]
    return body[1:]


def _across_cells(line: list[TextToken]) -> list[TextToken]:
    """The line with a stop between table cells, except that a sign at an edge joins two cells."""
    joined: list[TextToken] = []
    for at, token in enumerate(line):
        near = [line[i].role for i in (at - 1, at + 1) if 0 <= i < len(line)]
        if token.role is Role.SIGN and Role.CELL in near:
            joined.append(replace(token, tentative=True))
        elif token.role is not Role.CELL:
            joined.append(token)
        elif Role.SIGN not in near:
            joined.append(replace(token, role=Role.STOP, text=" "))
    return joined


def _drop_remark(statement: list[TextToken], line: int) -> None:
    """Take off what ends a line after its formula: a comma, a comment, a reason in brackets."""
    start = len(statement)
    while start > 1 and statement[start - 1].line >= line:
        start -= 1
    for at in range(max(start, 1), len(statement)):
        if statement[at - 1].role in _ENDS and _is_remark(statement[at : at + 40]):
            del statement[at:]
            return


def _is_remark(rest: list[TextToken]) -> bool:
    first = rest[0]
    if first.text in ("#", "←", "<-", "&") or (len(rest) == 1 and first.text in ",;"):
        return all(token.role is not Role.SIGN for token in rest)
    if first.role is Role.OPEN:
        closers = [at for at, token in enumerate(rest) if token.role is Role.CLOSE]
        is_apart = first.gap > 0 and closers[:1] == [len(rest) - 1]
        return is_apart and any(token.role is Role.WORD for token in rest)
    return first.gap > 1 and all(token.role is Role.WORD for token in rest)


def _goes_on(above: list[TextToken], line: list[TextToken], empty_lines: int) -> bool | None:
    """None if the line starts afresh, False if it surely goes on, and True if it only may."""
    bulleted = line[0].role is Role.BULLET
    last, first = above[-1], line[1 if bulleted else 0]
    in_math = last.in_math and first.in_math
    if empty_lines > 1 or first.role in (Role.STOP, Role.CELL):
        return None
    if last.role in (Role.SIGN, Role.OPERATOR) or last.meaning in _CARRYING_WORDS:
        is_list = bulleted and above[0].role is Role.BULLET
        return None if is_list or (empty_lines > 0 and last.role is not Role.SIGN) else bulleted
    if empty_lines < 1 and _is_open(above) and (in_math or last.text in ",(" or not bulleted):
        return False
    if first.role is Role.OPERATOR and last.role in _ENDS:
        if not bulleted and first.meaning != "-":
            return False
        return _goes_on_with_sign(above, line) if empty_lines < 1 or _is_bare(above) else None
    if empty_lines < 1 and last.role in _ENDS:
        if first.meaning in _CARRYING_WORDS:
            return False
        is_product = (
            last.role is Role.CLOSE and first.role is Role.FUNCTION and _is_bare(above[-3:])
        )
        if (in_math and first.role in _STARTS) or is_product:
            return True
    return None


def _goes_on_with_sign(above: list[TextToken], line: list[TextToken]) -> bool | None:
    """`_goes_on` for a line that starts with `+`, `-` or `*`, which may be a list's bullet."""
    is_list = above[0].role is Role.BULLET and line[0].role is Role.BULLET
    has_signs = [any(token.role is Role.SIGN for token in each) for each in (above, line)]
    if is_list and above[1].text == line[1].text and (has_signs[0] or not _is_bare(above)):
        return None
    for token in line:
        if token.role is Role.SIGN:
            break
        if token.role is Role.WORD:
            return None
    return True


def _is_bare(line: list[TextToken]) -> bool:
    return all(token.role not in (Role.WORD, Role.SIGN) for token in line)


def _is_open(line: list[TextToken]) -> bool:
    roles = [token.role for token in line]
    return roles.count(Role.OPEN) > roles.count(Role.CLOSE)
