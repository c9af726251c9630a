r"""Reducing a document in Markdown, HTML, LaTeX or CSV to prose, plain notation and marks.

This takes off what belongs to the document, such as tags, list markers and the delimiters of
formulas. `expressions.notation` then does the same inside the formulas, and explains the marks.

>>> plain("1. So **2<sup>3</sup>**").text.split()
['\x03So', '2^{3}']
"""

import html
import re

from genfunc.checking.worksheet.delimited import with_cell_marks
from genfunc.expressions.notation import (
    BULLET,
    CELL,
    CHARACTERS,
    MATH_OFF,
    MATH_ON,
    OUTPUT,
    STOP,
    TEXT,
    keeping_lines,
    plain_characters,
    plain_notation,
)
from genfunc.expressions.numerals import SCALE_WORDS
from genfunc.expressions.tokens import SET_SIZE
from genfunc.expressions.traced import TracedText

_TAGS = (
    "a|abbr|b|big|blockquote|body|center|code|del|details|div|em|font|h[1-6]|html|i|img|ins|kbd"
    "|mark|ol|p|pre|s|small|span|strong|summary|table|tbody|thead|tt|u|ul"
)
_FENCE = re.compile(r"[ >]*(`{3,}|~{3,})\s*([^`]*)")
_ANSWER = re.compile(r" *(?:(?:#+>?|//) *)?\[1\] +| *Out ?\[\d+\][:=] *")
_PROMPT = re.compile(r" *(?:>>>|In ?\[\d+\]:=?|sage:|julia>) ")
_MARKERS = re.compile(
    r"(?: *(?:#{1,6} +(?:(?:\d+\.)+\d+ +(?=[^\W\dx]))?|[•◦▪‣●] *"
    r"|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)] +(?![ =≈]))){1,3}"
)
_RULE = re.compile(r" *(?:[-=_*~#] *){3,}|[ |:]*-[-+ |:]*| *==")
_EMPHASIS = re.compile(
    r"(?<![\w)\]}!%*\\^…])(?<!\.\.)(\*{1,3}|_{1,3}|==)(?=[^\s*_={])(.{0,500}?[^\s*_\\])\1(?![\w(*{])"
)
_LINK = re.compile(
    r"!?\[(?![a-z](?:\^[^\]]*)?\])([^\[\]\n]*)\]\([^()\s]*[/.#][^()\s]*[a-zA-Z][^()\s]*\)"
)
"""A Markdown link. `[x^5](1+x+...+x^9)` is none."""

_DISPLAYS = "equation|align|alignat|flalign|gather|eqnarray|multline|displaymath|math"
# A formula holds no empty line and no opener, which keeps the search for its end linear.
_BODY = rf"((?:(?!\n[ \t]*\n|(?<!\\)\\[\[(]|\\begin\{{(?:{_DISPLAYS})\*?\}}).)+?)"
_MATH = re.compile(
    rf"\$\$([^$]+)\$\$|(?<!\\)\\\[{_BODY}\\\]|(?<!\\)\\\({_BODY}\\\)"
    rf"|\\begin\{{(?:{_DISPLAYS})\*?\}}{_BODY}\\end\{{(?:{_DISPLAYS})\*?\}}"
    r"|(?<![\\\d])\$(?=\S)([^$\n]*[^$\s\\])\$(?!\d)",
    re.DOTALL,
)
_SIZE_IN_FORMULA = re.compile(rf"{SET_SIZE}(?= ?=| [-+×·*/] )|(?<=[-+×·*/=] ){SET_SIZE}")
"""Bars that are no edges of a table's cell."""
_FORMULA = re.compile(f"{MATH_ON}[^{MATH_ON}{MATH_OFF}]*{MATH_OFF}")


def plain(original: str) -> TracedText:
    """The text with nothing left but prose, plain notation and marks."""
    text = _without_html(with_cell_marks(plain_characters(TracedText.of(original))))
    return plain_notation(_mark_math(text.map_lines(_LineCleaner().cleaned)))


def _without_html(text: TracedText) -> TracedText:
    text = text.sub(_LINK, r" \1 ")
    text = text.sub(r"\b(?:https?://|www\.)[^\s<>]+", " link ")
    text = text.sub(r"\[\^\w+\]:?", "")
    text = text.sub(r"~~[^~\n]+~~|<(?:del|s)>[^<\n]*</(?:del|s)>", "")
    text = text.sub(r"<sup>([^<\n]*)</sup>", r"^{\1}")
    text = text.sub(r"<sub>([^<\n]*)</sub>", r"_{\1}")
    text = text.sub(r"<br ?/?>", r" \\\\ ")
    text = text.sub(r"</?(?:t[dhr]|li|p|div)(?: [^<>\n]*)?>|<!--|-->", STOP)
    attributes = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))*"""
    text = text.sub(rf"</?(?:{_TAGS}){attributes} ?/?>", lambda m: keeping_lines("  ", m))
    return text.sub(r"&#?\w{1,10};", _entity)


def _entity(match: re.Match[str]) -> str:
    return re.sub(r"[\r\n]", " ", html.unescape(match[0])).translate(CHARACTERS)


class _LineCleaner:
    """Takes from each line in turn its fence, quotation mark, list marker, prompt or emphasis."""

    def __init__(self) -> None:
        self.fenced = self.in_math = self.prompted = self.runs_on = False

    def cleaned(self, line: TracedText) -> TracedText:
        result = self._cleaned(line)
        self.prompted, self.runs_on = bool(_PROMPT.match(line.text)), _runs_on(result.text)
        return result

    def _cleaned(self, line: TracedText) -> TracedText:
        if fence := _FENCE.fullmatch(line.text):
            mark, self.fenced = MATH_OFF if self.in_math else "", not self.fenced
            self.in_math = self.fenced and fence[2].strip() in ("math", "latex", "tex")
            return _with_start(MATH_ON if self.in_math else mark, line, fence.end())
        if answer := _ANSWER.match(line.text):
            return _with_start(OUTPUT, line, answer.end())
        if self.prompted and re.fullmatch(r" *-?\d[\d.e+/-]* *", line.text):
            return TracedText.joined([line.standing_for(OUTPUT, 0, len(line.text)), line])
        if prompt := _PROMPT.match(line.text):
            return _with_start(STOP, line, prompt.end())
        return _line(line, self.runs_on)


def _with_start(mark: str, line: TracedText, end: int) -> TracedText:
    """The line with a mark in place of its first characters."""
    return TracedText.joined([line.standing_for(mark, 0, end), line[end:]])


def _runs_on(line: str) -> bool:
    """Whether a line outside a list ends in mid-formula, so that `575.` next is no list marker."""
    is_open = line.endswith(",") and line.count("(") > line.count(")")
    return not line.startswith(STOP) and (is_open or line.endswith(tuple("=≈+×·/(")))


def _line(line: TracedText, goes_on: bool) -> TracedText:
    line = line.sub(r"^(?: *>(?!=))+", "")
    line = line[: len(line.text.rstrip(" "))]
    if _RULE.fullmatch(line.text):
        # A short rule of dashes may be the line under a column of figures.
        return _with_start(
            "" if re.fullmatch(r" *[-_]+", line.text) else STOP, line, len(line.text)
        )
    line = line.sub(r"^ *[-+*] +\[[ xX]\] ", STOP).sub(r"(?<!\\)\\$", "")
    unsized = _SIZE_IN_FORMULA.sub("A", line.text)
    if re.fullmatch(r" *\|(?: .*|.*\|)|[^|=]+(?:\|[^|=]*){2,}", unsized) or " | " in unsized:
        line = line.sub(rf"({_SIZE_IN_FORMULA.pattern})|(?<!\\)\|", lambda m: m[1] or CELL)
    line = line.sub(r"(?<!\w)(\*{1,2}|_{1,2})([CP])\1(?=\()", r"\2")
    line = line.sub(r"(?<=[\d)]) \*([\d.,]+)\* (?=[\d(])", r" * \1 * ")
    # A spreadsheet's formula starts with a sign that equates nothing.
    line = line.sub(r"^([ `]*)=(?=(?:1 ?- ?)?[A-Z.]{3,}\()", r"\1")
    for _ in range(2):
        line = line.sub(_EMPHASIS, r"  \2  ")
    if not goes_on and (markers := _MARKERS.match(line.text, int(line.text.startswith(STOP)))):
        line = _with_start(STOP, line, markers.end())
    return line.sub("`", "  ").sub(r"^ *(?=[-+*—·] )", BULLET)


def _mark_math(text: TracedText) -> TracedText:
    """Put each formula between marks. Its spacing means nothing, and its `\\text` is prose."""
    text = text.sub(_MATH, lambda match: f"  {MATH_ON}{match[match.lastindex or 0]}{MATH_OFF}  ")
    parts, done = [], 0
    for formula in _FORMULA.finditer(text.text):
        body = text[formula.start() : formula.end()].sub(" {2,}", " ").sub(TEXT, _prose)
        parts += [text[done : formula.start()], body]
        done = formula.end()
    return TracedText.joined([*parts, text[done:]])


def _prose(match: re.Match[str]) -> str:
    if re.fullmatch(rf"[A-Z]|[\d,.%\\]+| ?(?:{SCALE_WORDS}) ?", match[1]):
        return match[1]
    return f"{MATH_OFF}{match[1]}{MATH_ON}"
