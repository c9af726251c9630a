"""Splitting plain notation into tokens, which remember their line and the space before them.

Prose and formulas are tokenized alike, and later steps tell them apart by each token's `Role` and
spacing. `nested` gathers each pair of brackets into one token, `flattened` goes through them all
again, and `spelt` writes tokens back as text. A *run* is any sequence of tokens.

>>> [token.role.name for token in nested(list(tokens("So C(5, 2) = 10")))]
['WORD', 'FUNCTION', 'GROUP', 'SIGN', 'NUMBER']
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from genfunc.checking.worksheet import numerals
from genfunc.checking.worksheet.markup import BULLET, CELL, MATH_OFF, MATH_ON, OUTPUT, STOP
from genfunc.checking.worksheet.numerals import Numeral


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
    """Mathematics that has no value here: a letter, `log`, `…`."""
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
    loose: bool = False
    """It starts a line that may or may not go on from the last, or is a sign at a cell's edge."""


def word_set(text: str) -> frozenset[str]:
    """The words of a text, for the lists here and in `prose`."""
    return frozenset(text.split())


_FUNCTIONS = {
    **dict.fromkeys(word_set("C c choose binom binomial comb combin combinations ncr nck"), "C"),
    **dict.fromkeys(word_set("nchoosek \\binom"), "C"),
    **dict.fromkeys(word_set("perm permut permutations npr npk"), "perm"),
    **dict.fromkeys(word_set("factorial fact"), "!"),
    **dict.fromkeys(word_set("sqrt \\sqrt √"), "sqrt"),
    **{"P": "P", "\\frac": "frac", "floor": "floor", "ceil": "ceil", "ceiling": "ceil"},
    **dict.fromkeys(word_set("multichoose \\multiset"), "multiset"),
    **{"pow": "^", "power": "^"},
}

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
_HEDGE = r"(?:~|(?i:about|approximately|approx\.?|roughly|around|nearly|almost|circa|ca\.) )"
_PIECES = {
    "space": r"[ \u202f]+|&(?= *(?:[=≈+×·-]|\n|\\\\))|(?<=[=≈\n])&|(?<=[=≈] )&",
    "mode": f"[{MATH_ON}{MATH_OFF}]",
    "NEWLINE": r"\n|\\\\",
    "BULLET": BULLET,
    "CELL": CELL,
    "huge": r"\d{150001,}",
    "NUMBER": numerals.PATTERN,
    "relation": r"={3,}>?|<=+>?|>=|=+>|=<|=/=|(?<![\d)\]}])!=|(?<=\s)/=|[:+*-]=|-+>|<-|[<>≤≥≠≡]",
    "SIGN": rf"{OUTPUT}|(?:==?|≈) *{_HEDGE}|~=|==?|≈|(?<= )~(?= )",
    "dots": r"\.{2,}|…",
    "spelt": r"(?i:divided by|multiplied by|out of|to the power of|to the power)\b",
    "name": r"\\[a-zA-Z]+|[^\W\d_]+(?:['’][^\W\d_]+)*|√",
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
_CALL = re.compile(r"(?<![^\W\d_])([A-Za-z]+) ?[(\[]((?:[^()\[\]\n]|\([^()\n]*\)){1,500})[)\]]")


def tokens(text: str) -> Iterator[TextToken]:
    """The tokens of a text that `markup.plain` has been over."""
    text = _CALL.sub(_part_arguments, text)
    decimal_commas = numerals.uses_decimal_commas(text)
    line, gap, in_math = 1, 0, False
    for match in _TOKEN.finditer(text):
        piece = match.lastgroup or ""
        if piece == "space":
            gap += len(match[0])
        elif piece == "mode":
            in_math = match[0] == MATH_ON
        else:
            role, meaning = _classify(piece, match, in_math)
            numeral = numerals.read(match, decimal_commas) if role is Role.NUMBER else None
            if role is Role.NUMBER and numeral is None:
                is_huge = match["exponent"] or len(match[0]) > numerals.MAX_DIGITS
                role, meaning = Role.SYMBOL, "huge" if is_huge else ""
            yield TextToken(role, match[0], line, gap, in_math, meaning, numeral)
            line, gap = line + match[0].count("\n"), 0


def _part_arguments(call: re.Match[str]) -> str:
    """Put a space after the comma that parts two arguments: `C(120,100)`, `C(1,000,3)`."""
    if _function(call[1]) is None or re.search(r", |;", call[2]):
        return call[0]
    commas = [match.start() for match in re.finditer(",", call[0])]
    certain = [at for at in commas if not re.match(r",\d{3}(?!\d)", call[0][at:])]
    possible = [at for at in commas if call[0][at + 1] != "0"]
    parted = certain or possible[-1:]
    return "".join(f"{char} " if at in parted else char for at, char in enumerate(call[0]))


def _function(name: str) -> str | None:
    return _FUNCTIONS.get(name if len(name) == 1 else name.lower())


def _classify(piece: str, match: re.Match[str], in_math: bool) -> tuple[Role, str]:
    text = match[0]
    if piece in ("name", "spelt"):
        return _name(text, match.string[match.end() : match.end() + 3], in_math)
    if piece == "SIGN":
        return Role.SIGN, "=" if text in ("=", "==", OUTPUT) else "≈"
    if piece == "OPERATOR":
        return Role.OPERATOR, _OPERATORS.get(text, text)
    if piece == "relation":
        return Role.STOP, "" if re.fullmatch(r"[=-]+>|={3,}|<-", text) else "relation"
    if piece in ("dots", "tied", "huge"):
        return Role.SYMBOL, piece
    return Role[piece], text if piece == "POSTFIX" else ""


def _name(name: str, following: str, in_math: bool) -> tuple[Role, str]:
    function, word = _function(name), name.lower()
    if function and (name == "√" or following.lstrip(" ")[:1] in ("(", "[", "{")):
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
        pending.extend(reversed(token.inside))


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
