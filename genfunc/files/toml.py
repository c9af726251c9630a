"""TOML text to values, with errors that a person can act on, and the line of each key.

`tomllib` does the parsing. `parse_toml` adds the limits on nesting and digits, and explains a
syntax error. `tomllib` keeps no positions, so `key_lines` scans the text again to let later
messages name a line.
"""

import re
from decimal import Decimal
from typing import Any

from genfunc.errors import InputError
from genfunc.values import MAX_DEPTH, check_depth, too_deep, too_long

KeyPath = tuple[str | int, ...]
"""The keys and array indexes that lead to a value, from the top of the document."""

# A string, a comment, punctuation or a bare word. A simple one-line table is a single token too,
# which makes a long list of cards quick to scan.
_TOKEN = (
    r"""\{(?:[^\n"'#{}]++|"[^"\\\n]++")*+\}|"""
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]++|\\.)*+"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{},=\n]|[^\s\[\]{},=#"']+"""
)


def parse_toml(text: str, label: str) -> dict[str, Any]:
    """The content of TOML text that came from `label`."""
    import tomllib

    # The parser takes quadratic time over one long dotted key.
    dotted = rf"""(?:\.[ \t]*(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*){{{MAX_DEPTH + 1}}}"""
    if text.count(".") > MAX_DEPTH and re.search(dotted, text):
        raise too_deep(label)
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, label) from None
    except RecursionError:
        raise too_deep(label) from None
    except (ValueError, ArithmeticError):
        raise too_long(label) from None
    check_depth(document, label)
    return document


def _syntax_error(message: str, text: str, label: str) -> InputError:
    """The parser's complaint, with the line, a caret and the likely cause."""
    match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message, re.DOTALL)
    if match is None:
        cause = message.removesuffix(" (at end of document)")
        return InputError(
            f"{label} is not valid TOML: {cause}, at its end. Is a quote or a bracket left open?"
        )
    number, column = int(match[2]), int(match[3]) - 1
    line = text.split("\n")[number - 1]
    start = max(column - 60, 0)
    excerpt = "".join(c if c.isprintable() else " " for c in line[start : column + 40])
    at = line[column : column + 1]
    causes = (
        (at and at in "“”‘’„", "Use straight quotes, not curly ones."),
        (at.isspace() and not at.isascii(), "That is a special space: type a plain one."),
        ("\\" in line, "Put text with backslashes in 'single quotes', or use / in paths."),
        ("Unclosed" in message, "Is a comma missing before this?"),
        ("overwrite" in message or "twice" in message, "A key may be given only once."),
        ("Invalid value" in message, 'Text needs "quotes", and true and false are lower case.'),
        (line.startswith("```"), "Remove the Markdown fence around the file."),
        (number == 1 and "=" not in line, "If this is a file of cards, give it with --pool."),
    )
    hint = next((f"\n{hint}" for applies, hint in causes if applies), "")
    return InputError(
        f"{label}, line {number}: not valid TOML: {match[1]}.\n"
        f"  {excerpt}\n  {' ' * (column - start)}^{hint}"
    )


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of each key and array element, down to two levels, in text that is valid TOML.

    >>> key_lines("rules = ['size = 3',\\n 'Fox <= 1']")
    {('rules',): 1, ('rules', 0): 1, ('rules', 1): 2}
    """
    lines: dict[KeyPath, int] = {}
    tables: dict[KeyPath, int] = {}  # The last index of each [[array of tables]].
    section: KeyPath = ()
    path: KeyPath = ()
    nests: list[tuple[KeyPath, int | None]] = []  # Open tables, and arrays with their next index.
    key: list[str] = []
    line, in_key, brackets = 1, True, 0  # `brackets` counts those that open a [heading].

    def mark(path: KeyPath) -> None:
        lines.setdefault(path[:1], line)
        lines.setdefault(path[:2], line)

    for match in re.finditer(_TOKEN, text, re.DOTALL):
        token = match[0]
        if token == "\n":
            in_key = in_key or not nests
        elif token[0] == "#":
            continue
        elif token in "]}" and nests:
            nests.pop()
            in_key = False
        elif token == ",":
            in_key = nests[-1][1] is None
        elif in_key and token == "[":
            brackets += 1
        elif in_key and token == "]":
            if key:
                section, key = tuple(key), []
                if brackets == 2:
                    tables[section] = tables.get(section, -1) + 1
                    section = (*section, tables[section])
                mark(section)
            brackets = 0
        elif token == "=":
            path, key, in_key = (*(nests[-1][0] if nests else section), *key), [], False
            mark(path)
        elif in_key:
            key += [token[1:-1]] if token[0] in "\"'" else filter(None, token.split("."))
        else:
            if nests and (index := nests[-1][1]) is not None:
                path = (*nests[-1][0], index)
                nests[-1] = (nests[-1][0], index + 1)
                mark(path)
            if token in "[{":
                nests.append((path, 0 if token == "[" else None))
                in_key = token == "{"
        line += token.count("\n")
    return lines
