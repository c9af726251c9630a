"""Splitting plain notation into tokens, which remember their place and the space before them.

Prose and formulas are tokenized alike, and later steps tell them apart by each token's `Role` and
spacing. `nested` gathers each pair of brackets into one token, `flattened` goes through them all
again, and `spelt` writes tokens back as text. A *run* is any sequence of tokens.

>>> [token.role.name for token in nested(list(tokens(TracedText.of("So C(5, 2) = 10"))))]
['WORD', 'FUNCTION', 'GROUP', 'SIGN', 'NUMBER']
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from genfunc.expressions import numerals
from genfunc.expressions.functions import function_of
from genfunc.expressions.notation import BULLET, CELL, MATH_OFF, MATH_ON, OUTPUT, STOP
from genfunc.expressions.numerals import Numeral
from genfunc.expressions.traced import TracedText

MAX_DEPTH = 40
"""The deepest brackets that are read."""
NAME = "name"
"""The meaning of a symbol that `names` has found to be a name."""
SET_SIZE = r"\|[A-Z](?:[^|=\n]{0,60}[^|=\s])?\|"
"""`|A|` or `|A ∩ B|`, which is a name."""


class Role(Enum):
    """What part a token can play."""

    NUMBER = auto()
    OPERATOR = auto()
    POSTFIX = auto()
    FUNCTION = auto()
    OPEN = auto()
    CLOSE = auto()
    GROUP = auto()
    SIGN = auto()
    SYMBOL = auto()
    """A name, `…`, or mathematics that is not read, such as `mod`."""
    WORD = auto()
    STOP = auto()
    NEWLINE = auto()
    BULLET = auto()
    CELL = auto()


@dataclass(frozen=True, eq=False, slots=True)
class TextToken:
    """A piece of the text, or a pair of brackets with all that is inside."""

    role: Role
    text: str
    line: int
    gap: int = 0
    """The spaces before it."""
    in_math: bool = False
    meaning: str = ""
    """The usual spelling of an operator, function or sign."""
    numeral: Numeral | None = None
    inside: tuple["TextToken", ...] = ()
    unit: str = ""
    """The words after it that say what it counts."""
    tentative: bool = False
    """It starts a line that may or may not go on from the last, or is a sign at a cell's edge."""
    span: tuple[int, int] = (0, 0)
    """Its start and end in the original text."""


ENDS = (Role.NUMBER, Role.GROUP, Role.POSTFIX)
STARTS = (Role.NUMBER, Role.GROUP, Role.FUNCTION)
"""The roles in which a formula with no names can end, and start."""


def word_set(text: str) -> frozenset[str]:
    """The words of a text, for writing a long list briefly."""
    return frozenset(text.split())


_OPERATOR_WORDS = {
    **{"times": "*", "multiplied by": "*", "plus": "+", "minus": "-", "divided by": "/"},
    **{"to the power of": "^", "to the power": "^", "choose": "choose"},
    **{"in": "in", "out of": "in", "of": "of"},
    **{"factorial": "!", "squared": "squared", "cubed": "cubed"},
}
"""Operators only where they stand between numbers, or after one."""

_MATH_WORDS = word_set("mod modulo log ln lg exp sin cos tan sqrt gcd lcm pi dozen xor")
"""They change the value of a number beside them."""

CLOSERS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_OPERATORS = {"×": "*", "·": "*", "•": "*", "÷": "/", "**": "^", "—": "-", "--": "-", "---": "-"}
HEDGES = r"about|approximately|approx\.?|roughly|around|nearly|almost|circa|ca\."
_HEDGE = rf"(?:~|(?i:{HEDGES}) )"
_PIECES = {
    "space": r"[ \t\u202f]+|&(?= *(?:[=≈+×·-]|\n|\\\\))|(?<=[=≈\n])&|(?<=[=≈] )&",
    "mode": f"[{MATH_ON}{MATH_OFF}]",
    "NEWLINE": r"\n|\\\\",
    "BULLET": BULLET,
    "CELL": CELL,
    "huge": r"\d{150001,}",
    "NUMBER": numerals.PATTERN,
    "relation": r"={3,}>?|<=+>?|>=|=+>|=<|=/=|(?<![\d)\]}])!=|(?<=\s)/=|[:+*-]=|-+>|<-|[<>≤≥≠≡]",
    "SIGN": rf"{OUTPUT}|(?:==?|≈) *{_HEDGE}|~=|==?|≈|(?<= )~(?= )",
    "size": SET_SIZE,
    "dots": r"\.(?: \.){2,}|\.{2,}|…",
    "truth": r"(?:lower\.tail ?= ?)(?:TRUE|FALSE|T|F)\b|(?:TRUE|FALSE|[Tt]rue|[Ff]alse)(?= ?\))",
    "dotted": r"(?i:hypgeom\.dist|binom\.dist|hypergeom\.(?:pmf|cdf|sf))",
    "spelt": r"(?i:divided by|multiplied by|out of|to the power of|to the power)\b",
    "name": r"[ΣΠ]|\\[a-zA-Z]+|[^\W\d_]+(?:['’][^\W\d_]+)*|√",
    "OPERATOR": r"\*\*|//|-{1,3}|[+*/^×·•÷—]",
    "POSTFIX": "!",
    "OPEN": r"[(\[{⌊⌈]",
    "CLOSE": r"[)\]}⌋⌉]",
    "tied": r"(?<=\d):(?=\d)|(?<=[^\W\d])&(?=\w)|#(?= of)"
    r"|(?<=\d)\.(?=\\overline|\\bar|\\dot\b|\(\d+\))|(?<=\d )[:.](?= \d)",
    "STOP": rf"[.,;:?\"'‘’“”«»″&{STOP}→⇒⟹⇔∴←。、]|#(?!\d)"
    r"|[\u2600-\u2794\u2b50\U0001f000-\U0001faff]",
    "SYMBOL": r"[^\n]",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PIECES.items()))


def tokens(text: TracedText) -> Iterator[TextToken]:
    """The tokens of a text in plain notation."""
    decimal_commas = numerals.uses_decimal_commas(text.text)
    line, gap, in_math = 1, 0, False
    numbers: dict[str, Numeral | None] = {}
    for match in _TOKEN.finditer(text.text):
        piece = match.lastgroup or ""
        if piece == "space":
            gap += len(match[0])
        elif piece == "mode":
            in_math = match[0] == MATH_ON
        else:
            role, meaning = _classify(piece, match, in_math)
            if role is Role.NUMBER and match[0] not in numbers:
                numbers[match[0]] = numerals.read(match, decimal_commas)
            numeral = numbers.get(match[0])
            if role is Role.NUMBER and numeral is None:
                is_huge = match["exponent"] or len(match[0]) > numerals.MAX_DIGITS
                role, meaning = Role.SYMBOL, "huge" if is_huge else ""
            span = text.span(*match.span())
            yield TextToken(role, match[0], line, gap, in_math, meaning, numeral, span=span)
            line, gap = line + match[0].count("\n"), 0


def _classify(piece: str, match: re.Match[str], in_math: bool) -> tuple[Role, str]:
    text = match[0]
    if piece in ("name", "dotted", "spelt"):
        return _name(text, match.string[match.end() : match.end() + 3], in_math)
    if piece == "SIGN":
        return Role.SIGN, "=" if text in ("=", "==", OUTPUT) else "≈"
    if piece == "OPERATOR":
        return Role.OPERATOR, _OPERATORS.get(text, text)
    if piece == "relation":
        return Role.STOP, "" if re.fullmatch(r"[=-]+>|={3,}|<-", text) else "relation"
    if piece == "truth":
        return Role.SYMBOL, "true" if text.rpartition("=")[2].strip()[0] in "Tt" else "false"
    if piece == "size":
        return Role.SYMBOL, NAME
    if piece in ("dots", "tied", "huge"):
        return Role.SYMBOL, piece
    return Role[piece], text if piece == "POSTFIX" else ""


def _name(name: str, following: str, in_math: bool) -> tuple[Role, str]:
    function, word = function_of(name), name.lower()
    # In prose, "the sum (of both)" and "5 min (or so)" are no calls.
    is_prose = function in ("+", "*", "min", "max") and following[:1] == " " and name[0] != "\\"
    if (
        function
        and not is_prose
        and (name == "√" or following.lstrip(f" {MATH_ON}")[:1] in ("(", "[", "{"))
    ):
        return Role.FUNCTION, function
    if word in ("\\choose", "\\over"):
        return Role.OPERATOR, word[1:]
    is_letter = len(name) == 1 and name not in "aAI" and ord(name) < 0x2E80
    if is_letter or in_math or name[0] == "\\" or word in _MATH_WORDS:
        return Role.SYMBOL, ""
    return Role.WORD, _OPERATOR_WORDS.get(word, "")


def nested(line: Sequence[TextToken]) -> list[TextToken]:
    """The tokens with each pair of brackets as one group. A bracket left alone is a stop."""
    done: list[TextToken] = []
    opened: list[int] = []
    for token in line:
        if token.role is Role.OPEN:
            opened.append(len(done))
        elif token.role is Role.CLOSE and opened and CLOSERS[done[opened[-1]].text] == token.text:
            start = opened.pop()
            done[start:] = [replace(done[start], role=Role.GROUP, inside=tuple(done[start + 1 :]))]
            continue
        done.append(token)
    return done


def flattened(run: Sequence[TextToken]) -> Iterator[TextToken]:
    """Every token of a run, those inside brackets too, in the order of the text."""
    pending = list(reversed(run))
    while pending:
        token = pending.pop()
        yield token
        if token.inside:
            pending.extend(reversed(token.inside))


def at_every_depth(
    change: Callable[[Sequence[TextToken]], list[TextToken]],
    run: Sequence[TextToken],
) -> list[TextToken]:
    """The run with a change made inside each of its brackets, and then to the run itself."""

    def changed(token: TextToken, depth: int) -> TextToken:
        if depth > MAX_DEPTH:
            return token
        inside = [changed(each, depth + 1) if each.inside else each for each in token.inside]
        # What is inside a `Σ` is its index and limits, and no run of the text.
        new = tuple(change(inside) if token.role is Role.GROUP else inside)
        return token if new == token.inside else replace(token, inside=new)

    return change([changed(token, 1) if token.inside else token for token in run])


def is_digit_group(before: TextToken, token: TextToken) -> bool:
    """Whether two numbers may be one, with a space between its thousands."""
    is_head = before.text.isdigit() and len(before.text) <= 3
    is_group = token.text[:3].isdigit() and len(token.text) > 2 and not token.text[3:4].isdigit()
    return is_head and is_group and token.gap == 1 and token.line == before.line


def is_mixed_number(run: Sequence[TextToken], at: int) -> bool:
    """Whether `1 1/2` starts at this place."""
    part = run[at : at + 4]
    if len(part) < 4 or part[2].text != "/" or [token.gap for token in part[1:]] != [1, 0, 0]:
        return False
    whole, top, bottom = part[0].text, part[1].text, part[3].text
    is_proper = (len(top), top) < (len(bottom), bottom) and not top.startswith("0")
    return whole.isdigit() and top.isdigit() and bottom.isdigit() and is_proper


def spelt(
    run: Sequence[TextToken], changes: dict[TextToken, str] | None = None, depth: int = 0
) -> str:
    """A run of tokens as tidy plain text, with other text in place of some."""
    if depth > 60:
        return "…"
    parts, at = [], 0
    while at < len(run):
        token, pair = run[at], run[at + 1 : at + 3]
        if at and (token.gap or run[at - 1].text == ",") and token.text != ",":
            parts.append("" if run[at - 1].role is Role.FUNCTION else " ")
        if token.text in ("\\binom", "\\frac") and [t.text for t in pair] == ["{", "{"]:
            top, bottom = (spelt(each.inside, changes, depth + 1) for each in pair)
            quotient = f"({_bracketed(top)}/{_bracketed(bottom)})"
            whole = quotient[1:-1] if len(run) == 3 else quotient
            parts.append(f"C({top}, {bottom})" if token.text == "\\binom" else whole)
            at += 2
        elif token.role is Role.GROUP:
            inner = spelt(token.inside, changes, depth + 1)
            is_brace = token.text == "{"
            parts.append(
                _bracketed(inner) if is_brace else token.text + inner + CLOSERS[token.text]
            )
        else:
            text = (changes or {}).get(token, "=" if token.text == OUTPUT else token.text)
            parts.append("".join(c if c.isprintable() else " " for c in text))
        parts.append(f" {token.unit}" if token.unit else "")
        at += 1
    return "".join(parts)


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"-?[\w.,]+!?|C\([\d, ]+\)", text) else f"({text})"
