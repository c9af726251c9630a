"""The parser of the rule language: text to a `syntax.Node` tree, by precedence climbing.

From loosest to tightest, the operators are `implies`, `or`, `and`, `not`, comparisons, `..`,
`+ -`, `* // %` and the unary minus. Words are normalized, but not looked up.

>>> parse("Land >= 2 * n")
compare(>= word(land) product(* number(2) word(n)))

It is written by hand because every command parses rules: importing lark and building an LALR
parser for this grammar takes as long again as starting Python and importing gmpy2.
"""

import re
from functools import lru_cache

from genfunc.errors import GenfuncError, InputError, LimitError
from genfunc.numerals import decimal_number
from genfunc.rules.syntax import KEYWORDS, Node, NodeKind, pointing, printable, walk
from genfunc.text import normalize

MAX_LEVELS = 100
_MAX_DIVISIONS = 2 * MAX_LEVELS
"""Each `//` or `%` holds all that stands before it, so it nests without parentheses."""

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:[0-9]+(?:_[0-9]{3})*(?:\.[0-9]+)?|\.[0-9]+)(?!\w|\.\w))
    | (?P<word>\w+(?:\.\w+|\[\w+\])*)
    | (?P<sign>\.\.|//|[<>=!]=|[-+*%<>=(),])
    | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "==": "="}
_CLOSERS = {'"': '"', "'": "'", "“": '”“"', "”": "”", "„": "“”", "‘": "’'", "’": "’"}
_INSTEAD = {
    "/": "Write // to divide and round down, or multiply the other side: 2 * land >= size.",
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`, or != for `is not`.",
    "[": "A list takes parentheses: (0, 4).",
    "{": "A list takes parentheses: (0, 4).",
    ".": "A range takes two dots: 40..60.",
    ";": "Join conditions with `and`.",
}

_IMPLIES, _OR, _AND, _NOT, _COMPARE, _RANGE, _SUM, _PRODUCT, _SIGN = range(1, 10)
_LEVELS = {
    "implies": _IMPLIES,
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(["=", "!=", "<", "<=", ">", ">=", "in", "not in", "has", "within"], _COMPARE),
    "..": _RANGE,
    **dict.fromkeys(["+", "-"], _SUM),
    **dict.fromkeys(["*", "//", "%"], _PRODUCT),
}
_KINDS: dict[int, NodeKind] = {
    _IMPLIES: "implies",
    _OR: "or",
    _AND: "and",
    _COMPARE: "compare",
    _RANGE: "range",
    _SUM: "sum",
    _PRODUCT: "product",
}

Token = tuple[str, str, int, int]
"""(kind, spelling, start, end). The kind is `number`, `word`, `text`, `end`, or the sign or keyword
itself. It is a plain tuple because making named ones slows the parser measurably."""


def parse(text: str, place: str = "") -> Node:
    """The tree of a rule, selector or quantity. `place` says where it was written."""
    if not isinstance(text, str):
        raise InputError(f'A rule is text, such as "size = 60", not {type(text).__name__}.')
    try:
        return _parse(text)
    except _Mistake as mistake:
        message = pointing(mistake.message, text, place, mistake.start, mistake.end)
        raise (LimitError if isinstance(mistake, _TooDeep) else InputError)(message) from None


def try_parse(text: str) -> Node | None:
    """The tree, or None for a syntax error, which is reported when the text is compiled."""
    try:
        return parse(text)
    except GenfuncError:
        return None


def calls(text: str, function: str) -> bool:
    """Whether the text calls this function. If it has no tree, a token of that name is enough.

    >>> calls("size = 9 and only(Elf)", "only"), calls("'Only Child' = readonly", "only")
    (True, False)
    """
    if (tree := try_parse(text)) is not None:
        return any(node.kind == "call" and node.value == function for node in walk(tree))
    return any(normalize(token["word"] or "") == function for token in _TOKEN.finditer(text))


@lru_cache(maxsize=8192)
def _parse(text: str) -> Node:
    try:
        return _RuleParser(text).whole()
    except RecursionError:
        raise _TooDeep(0, len(text)) from None


class _Mistake(Exception):
    """A syntax error at `text[start:end]`. `parse` adds the place and the carets."""

    def __init__(self, message: str, start: int, end: int) -> None:
        self.message, self.start, self.end = message, start, end


class _TooDeep(_Mistake):
    def __init__(self, start: int, end: int) -> None:
        advice = "Drop some parentheses, or split it into several rules."
        super().__init__(f"This is nested past {MAX_LEVELS} levels. {advice}", start, end)


def _tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    plain = text if text.isascii() else _marks_as_letters(text)
    at = 0
    while match := _TOKEN.match(plain, at):
        kind = str(match.lastgroup)
        start, at = match.span(kind)
        spelling = text[start:at]
        if kind == "word":
            spelling = normalize(spelling)
            kind = spelling if spelling in KEYWORDS else kind
        elif kind == "sign" or spelling in _SIGNS:
            kind = _SIGNS.get(spelling, spelling)
        elif spelling in _CLOSERS:
            kind, (spelling, at) = "text", _quoted(text, start)
        elif kind == "other":
            advice = _INSTEAD.get(spelling, "If it is part of a name, put the name in quotes.")
            raise _Mistake(f"The sign {spelling!r} has no meaning here. {advice}", start, at)
        if kind == "in" and tokens and tokens[-1][0] == "not":
            _, _, start, _ = tokens.pop()
            kind = "not in"
        tokens.append((kind, spelling, start, at))
    end = len(text.rstrip())
    return [*tokens, ("end", "", end, end + 1)]


def _marks_as_letters(text: str) -> str:
    """Accents and vowel signs belong to their word, though `\\w` does not match them."""
    from unicodedata import category

    return "".join("a" if category(c)[0] == "M" else c for c in text)


def _quoted(text: str, start: int) -> tuple[str, int]:
    """The normalized text in the quotes that open at `start`, and where they end."""
    closers, at = _CLOSERS[text[start]], start + 1
    letters: list[str] = []
    while at < len(text):
        letter, following = text[at], text[at + 1 : at + 2]
        if letter == "\\" and following and following in "\\\"'":
            letter, at = following, at + 1
        elif letter in closers and not (letter == "’" and following.isalpha()):
            return normalize("".join(letters)), at + 1
        letters.append(letter)
        at += 1
    advice = 'A name with an apostrophe takes double quotes: "Urza\'s Mine".'
    raise _Mistake(f"This quote is never closed. {advice}", start, start + 1)


class _RuleParser:
    """Reads one text. `at` is the index of the next token, and `depth` the levels now open."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.at = text, _tokens(text), 0
        self.kinds = [kind for kind, _, _, _ in self.tokens]
        self.depth = 0

    def span(self, index: int) -> tuple[int, int]:
        return self.tokens[index][2:]

    def whole(self) -> Node:
        if len(self.tokens) == 1:
            raise _Mistake("This is empty. Write a rule such as size = 60.", 0, 1)
        node = self.expression(_IMPLIES)
        if self.kinds[self.at] != "end":
            raise self.unexpected()
        return node

    def expression(self, lowest: int) -> Node:
        """The longest expression whose operators bind at least as tightly as `lowest`."""
        node = self.operand(lowest)
        while (level := _LEVELS.get(self.kinds[self.at], 0)) >= lowest:
            children, operators = [node], list[str]()
            while _LEVELS.get(self.kinds[self.at]) == level:
                if level == _RANGE and operators:
                    raise _Mistake("A range has two ends: 40..60.", *self.span(self.at))
                operators.append(self.kinds[self.at])
                self.at += 1
                children.append(self.expression(level + 1))
            end = children[-1].end
            node = Node(_KINDS[level], node.start, end, tuple(children), operators=tuple(operators))
        if node.divisions > _MAX_DIVISIONS:
            raise _TooDeep(node.start, node.end)
        return node

    def operand(self, lowest: int) -> Node:
        """A number, word, text, call or parenthesis, or a prefix operator with its operand."""
        kind, spelling, start, end = self.tokens[self.at]
        if kind == "(":
            items, end, commas = self.bracket()
            if commas or not items:
                return Node("list", start, end, items)
            items[0].bracketed, items[0].start, items[0].end = True, start, end
            return items[0]
        if kind in ("-", "+") or (kind == "not" and lowest <= _NOT):
            self.at += 1
            levels = 0 if self.kinds[self.at] == "(" else 1  # A parenthesis counts its own level.
            self.descend(levels)
            inner = self.expression(_NOT if kind == "not" else _SIGN)
            self.depth -= levels
            if kind == "+":
                return inner
            return Node("not" if kind == "not" else "negative", start, inner.end, (inner,))
        if kind not in ("number", "word", "text"):
            raise self.missing()
        self.at += 1
        if kind == "number":
            return Node("number", start, end, value=spelling, number=decimal_number(spelling))
        if kind == "word" and self.kinds[self.at] == "(":
            items, end, _ = self.bracket()
            return Node("call", start, end, items, value=spelling)
        return Node("word" if kind == "word" else "text", start, end, value=spelling)

    def bracket(self) -> tuple[tuple[Node, ...], int, bool]:
        """The items between parentheses, where these end, and whether a comma stood there."""
        self.descend(1)
        opening, items, commas = self.at, [], False
        self.at += 1
        while self.kinds[self.at] not in (")", "end"):
            items.append(self.expression(_IMPLIES))
            if self.kinds[self.at] == ",":
                self.at, commas = self.at + 1, True
            elif self.kinds[self.at] not in (")", "end"):
                raise self.unexpected()
        if self.kinds[self.at] == "end":
            raise _Mistake("This parenthesis is never closed.", *self.span(opening))
        _, _, _, end = self.tokens[self.at]
        self.at += 1
        self.depth -= 1
        return tuple(items), end, commas

    def descend(self, levels: int) -> None:
        self.depth += levels
        if self.depth > MAX_LEVELS:
            raise _TooDeep(*self.span(self.at))

    def missing(self) -> _Mistake:
        """The mistake of a sign, a keyword or the end where a name or number should be."""
        kind, _, start, end = self.tokens[self.at]
        before = self.kinds[self.at - 1] if self.at else ""
        if kind == "end":
            return _Mistake(f"Something is missing after `{before}`.", start, end)
        advice = {
            ("=", "<"): " Write <=.",
            ("=", ">"): " Write >= or `implies`.",
            ("-", ">"): " Write `implies`.",
            ("<", ">"): " Write !=.",
            ("*", "*"): " There are no powers.",
        }.get((before, kind), "")
        if kind in KEYWORDS:
            advice = f' If it is a name, put it in quotes: "{kind}".'
            if kind == "not":
                advice += " A `not` goes before the whole comparison."
        return _Mistake(f"A name or a number should stand here, not `{kind}`.{advice}", start, end)

    def unexpected(self) -> _Mistake:
        """The mistake of something other than an operator after a whole expression."""
        kind, _, start, end = self.tokens[self.at]
        if kind == ")":
            return _Mistake("This parenthesis closes nothing.", start, end)
        if kind == ",":
            advice = "Join conditions with `and`, put a list in parentheses, and write 1000 whole."
            return _Mistake(f"A comma cannot stand here. {advice}", start, end)
        advice = "Put a comparison, `and` or `or` between them."
        if kind in ("word", "number") and self.kinds[self.at - 1] == "word":
            first, last = self.at - 1, self.at
            while self.kinds[last + 1] == "word":
                last += 1
            name = printable(self.text[self.span(first)[0] : self.span(last)[1]])
            advice += f' A name of several words takes quotes: "{name}".'
        found = printable(self.text[start:end])
        return _Mistake(f"`{found}` cannot follow what stands before it. {advice}", start, end)
