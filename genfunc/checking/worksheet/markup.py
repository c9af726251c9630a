r"""Reducing Markdown, HTML, LaTeX and typography to plain notation, for `tokens` to read.

Structure that still matters, such as a cell's edge or the start of a formula, is left as a control
character, called a mark. No line end is added or lost, so the report's line numbers are right.

>>> plain(r"10C4 x 2² \approx 8.4 \times 10^2")
'C(10, 4) × 2^{2} ≈ 8.4 × 10^2'
"""

import html
import re
import unicodedata

from genfunc.checking.worksheet.numerals import SCALE_WORDS

MATH_ON, MATH_OFF, STOP = "\x01", "\x02", "\x03"
"""Marks left in the text: where mathematics starts and ends, and where no formula goes on."""
BULLET, OUTPUT, CELL = "\x04", "\x05", "\x06"
"""Marks left in the text: before a list's `-`, `+` or `*`; a program's answer; a cell's edge."""

# Typography, HTML and Markdown
_SUPER, _SUB = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾", "₀₁₂₃₄₅₆₇₈₉"
_LEVEL = str.maketrans(_SUPER + _SUB, "0123456789+-()0123456789")
_CHARACTERS = {
    **dict.fromkeys([*range(9), *range(14, 32), 127, 0xAD, 0x200B, 0x2060, 0xFEFF], ""),
    **dict.fromkeys([0x200C, 0x200D, 0x200E, 0x200F, 0xFE0F], ""),
    **dict.fromkeys(map(ord, "\t\v\f\x85\u2028\u2029\u2003\u3000"), "  "),
    **dict.fromkeys(map(ord, "\xa0\u2002\u2004\u2005\u2006\u2008\u200a"), " "),
    **dict.fromkeys(map(ord, "\u2007\u2009"), "\u202f"),
    **dict.fromkeys(map(ord, "‐‑‒–−﹣⁃➖"), "-"),
    **dict.fromkeys(map(ord, "―⸺﹘"), "—"),
    **dict.fromkeys(map(ord, "✕✖⨯⨉"), "×"),
    **dict.fromkeys(map(ord, "⋅∙"), "·"),
    **dict.fromkeys(map(ord, "≃≅≒≐"), "≈"),
    **dict.fromkeys(map(ord, "∕⁄"), "/"),
    **{ord("∗"): "*", ord("⋯"): "…", ord("∼"): "~"},
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
}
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
    r"(?<![\w)\]}!%*\\^])(\*{1,3}|_{1,3}|==)(?=[^\s*_={])(.{0,500}?[^\s*_\\])\1(?![\w(*{])"
)
_WHOLE = r"\d{1,3}(?:,\d{3})+|\d+"
_TERM = r"\(\d+(?: ?[-+] ?\d+)+\)|\d+"
_INDEX = r"(?:\{ ?(\d+) ?\}|(\d+))"

# LaTeX
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_DISPLAYS = "equation|align|alignat|flalign|gather|eqnarray|multline|displaymath|math"
# A formula holds no empty line and no opener, which keeps the search for its end linear.
_BODY = rf"((?:(?!\n[ \t]*\n|(?<!\\)\\[\[(]|\\begin\{{(?:{_DISPLAYS})\*?\}}).)+?)"
_MATH = re.compile(
    rf"\$\$([^$]+)\$\$|(?<!\\)\\\[{_BODY}\\\]|(?<!\\)\\\({_BODY}\\\)"
    rf"|\\begin\{{(?:{_DISPLAYS})\*?\}}{_BODY}\\end\{{(?:{_DISPLAYS})\*?\}}"
    r"|(?<![\\\d])\$(?=\S)([^$\n]*[^$\s\\])\$(?!\d)",
    re.DOTALL,
)
_TEXT = re.compile(r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|mbox|emph|intertext)\s*" + _BRACED)
_WRAPPER = re.compile(
    r"\\(?:math(?:rm|bf|it|sf|tt)|bm|boldsymbol|operatorname|boxed|fbox|underline|num"
    r"|(?:textcolor|colorbox)\{\w+\})\s*" + _BRACED
)
_BRACE_NOTE = re.compile(
    rf"\\(?:under|over)brace\s*{_BRACED}(?:\s*[_^]\s*(?:\\text)?(?:{_BRACED}|\w))?"
)
_COLUMN = re.compile(r"\\begin\{pmatrix\}([^&\\]+)\\\\([^&\\]+)\\end\{pmatrix\}")
_UNSEEN = re.compile(
    rf"\\(?:label|tag\*?|[hv]?phantom|[hv]space\*?|color|footnote|cite)\s*{_BRACED}"
    r"|\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lrm]?|(?:display|text|script)style"
    r"|nonumber|notag|limits|checkmark|qed|allowbreak)(?![a-zA-Z])|\\!"
)
_SIGNS = {
    **dict.fromkeys(("times", "ast"), "×"),
    **dict.fromkeys(("cdot", "cdotp", "bullet"), "·"),
    **dict.fromkeys(("approx", "simeq", "cong", "approxeq", "thickapprox", "doteq"), "≈"),
    **dict.fromkeys(("le", "leq", "leqslant", "lt", "ll", "ge", "geq", "geqslant", "gt"), "<"),
    **dict.fromkeys(("gg", "ne", "neq", "equiv", "coloneqq"), "<"),
    **dict.fromkeys(("dots", "ldots", "cdots", "dotsb", "dotsc"), "…"),
    **dict.fromkeys(("quad", "qquad"), "  "),
    **dict.fromkeys(("Rightarrow", "Longrightarrow", "implies", "iff", "therefore"), STOP),
    **dict.fromkeys(("to", "rightarrow", "item", "hline", "par", "noindent"), STOP),
    **dict.fromkeys(("midrule", "toprule", "bottomrule"), STOP),
    **{"div": "÷", "sim": "~", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉"},
    **{"lbrack": "[", "rbrack": "]", "newline": "\\\\", "cr": "\\\\"},
}
_TIGHT_OPEN, _TIGHT_CLOSE = r"\\left\((?:\\!)+ ?", r" ?(?:\\!)+\\right\)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            rf"{_TIGHT_OPEN}\\[dt]?binom(\{{[^{{}}]*\}}\{{[^{{}}]*\}}){_TIGHT_CLOSE}",
            r"\\multiset\1",
        ),
        (rf"{_TIGHT_OPEN}\{{([^{{}}]*)\\choose([^{{}}]*)\}}{_TIGHT_CLOSE}", r"\\multiset{\1}{\2}"),
        (r"(?<=\d)\{([,.])\}(?=\d)", r"\1"),
        (r"(?<=\d),\\!\s?(?=\d)", ","),
        (r"(?<=\d)(?:\\[,;: ]|~|\\thinspace) ?(?=\d{3}(?!\d))", "\u202f"),
        (r"\\\\\*?\[-?[\d.]+ ?[a-z]{2}\]", r"\\\\"),
        (r"(?<!\\)\\[,;:> ]", " "),
        (r"(?<!\\)\\([%*_#&+!.=-])(?<!\\!)", r"\1"),
        (r"(?<!\\)\\\$", ""),
        (r"(?<!\\)\\\{", "("),
        (r"(?<!\\)\\\}", ")"),
        (r"\\not\s*(?:=|\\approx)", "<"),
        (r"\\[dtc]?frac(?![a-zA-Z])|\\(?:nice|s)frac", r"\\frac"),
        (r"\\[dt]binom", r"\\binom"),
        (r"(\\frac|\\binom) ?(\d) ?(\d)", r"\1{\2}{\3}"),
        (r"(\\frac|\\binom) ?(\d) ?(?=\{)", r"\1{\2}"),
        (r"(\\frac|\\binom)(\{[^{}]*\}) ?(\d)", r"\1\2{\3}"),
        (r"\\begin\{(?:array|tabular|alignedat)\}\{[^{}]*\}", "  "),
        (r"\\(?:begin|end)\{(?:aligned|split|gathered|array|alignedat)\}", "  "),
        (r"\\(?:begin|end)\{(?![a-zA-Z]?matrix|cases)[a-zA-Z]+\*?\}", STOP),
        (r"\{\}", ""),
        (r"\{([=+-])\}", r"\1"),
    )
]


def plain(text: str) -> str:
    """The text with nothing left but prose, plain notation and this package's marks."""
    text = re.sub(r"\r\n?", "\n", text).translate(_CHARACTERS)
    text = _without_html(text)
    text = "\n".join(_lines(text.split("\n")))
    return _notation(_without_latex(_mark_math(text)))


def _without_html(text: str) -> str:
    text = re.sub(r"\]\([^()\s]*[/.#][^()\s]*[a-zA-Z][^()\s]*\)", "]\0", text)
    text = re.sub(r"!?\[([^\[\]\n]*)\]\0", r" \1 ", text).replace("\0", "")
    text = re.sub(r"\b(?:https?://|www\.)[^\s<>]+", " link ", text)
    text = re.sub(r"\[\^\w+\]:?", "", text)
    text = re.sub(r"~~[^~\n]+~~|<(del|s)>[^<\n]*</\1>", "", text)
    text = re.sub(r"<sup>([^<\n]*)</sup>", r"^{\1}", text)
    text = re.sub(r"<sub>([^<\n]*)</sub>", r"_{\1}", text)
    text = re.sub(r"<br ?/?>", r" \\\\ ", text)
    text = re.sub(r"</?(?:t[dhr]|li|p|div)(?: [^<>\n]*)?>", STOP, text)
    attributes = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))*"""
    text = re.sub(rf"</?(?:{_TAGS}){attributes} ?/?>", lambda m: _keeping_lines("  ", m), text)
    text = text.replace("<!--", STOP).replace("-->", STOP)
    return re.sub(r"&#?\w{1,10};", _entity, text)


def _entity(match: re.Match[str]) -> str:
    return re.sub(r"[\r\n]", " ", html.unescape(match[0])).translate(_CHARACTERS)


def _lines(lines: list[str]) -> list[str]:
    """Each line without its fence, quotation mark, list marker, prompt or emphasis."""
    cleaned, fenced, in_math, prompted = [], False, False, False
    for line in lines:
        fence = _FENCE.fullmatch(line)
        if fence:
            was_math, fenced = in_math, not fenced
            in_math = fenced and fence[2].strip() in ("math", "latex", "tex")
            cleaned.append(MATH_ON if in_math else MATH_OFF if was_math else "")
        elif answer := _ANSWER.match(line):
            cleaned.append(OUTPUT + line[answer.end() :])
        elif prompted and re.fullmatch(r" *-?\d[\d.e+/-]* *", line):
            cleaned.append(OUTPUT + line)
        elif prompt := _PROMPT.match(line):
            cleaned.append(STOP + line[prompt.end() :])
        else:
            cleaned.append(_line(line, _runs_on(cleaned[-1] if cleaned else "")))
        prompted = bool(_PROMPT.match(line))
    return cleaned


def _runs_on(line: str) -> bool:
    """Whether a line outside a list ends in mid-formula, so that `575.` next is no list marker."""
    is_open = line.endswith(",") and line.count("(") > line.count(")")
    return not line.startswith(STOP) and (is_open or line.endswith(tuple("=≈+×·/(")))


def _line(line: str, goes_on: bool) -> str:
    line = re.sub(r"^(?: *>(?!=))+", "", line).rstrip(" ")
    if _RULE.fullmatch(line):
        # A short rule of dashes may be the line under a column of figures.
        return "" if re.fullmatch(r" *[-_]+", line) else STOP
    line = re.sub(r"^ *[-+*] +\[[ xX]\] ", STOP, line)
    line = re.sub(r"(?<!\\)\\$", "", line)
    if re.fullmatch(r" *\|(?: .*|.*\|)", line) or " | " in line:
        line = re.sub(r"(?<!\\)\|", CELL, line)
    line = re.sub(r"(?<!\w)(\*{1,2}|_{1,2})([CP])\1(?=\()", r"\2", line)
    line = re.sub(r"(?<=[\d)]) \*([\d.,]+)\* (?=[\d(])", r" * \1 * ", line)
    # A spreadsheet's formula starts with a sign that equates nothing.
    line = re.sub(r"^([ `]*)=(?=[A-Z.]{3,}\()", r"\1", line)
    for _ in range(2):
        line = _EMPHASIS.sub(r"  \2  ", line)
    if not goes_on and (markers := _MARKERS.match(line.removeprefix(STOP))):
        line = STOP + line.removeprefix(STOP)[markers.end() :]
    return re.sub(r"^ *(?=[-+*—·] )", BULLET, line.replace("`", "  "))


def _keeping_lines(replacement: str, match: re.Match[str]) -> str:
    """The replacement, followed by the line ends that the match would otherwise lose."""
    return replacement + "\n" * (match[0].count("\n") - replacement.count("\n"))


def _mark_math(text: str) -> str:
    """Put marks in place of the delimiters of each formula."""
    return _MATH.sub(lambda match: _marked_formula(match[match.lastindex or 0]), text)


def _marked_formula(body: str) -> str:
    """A formula between marks, in which spacing means nothing and `\\text` is prose."""
    body = re.sub(r"[ \t]+", " ", body)
    body = _TEXT.sub(_prose, body)
    return f"  {MATH_ON}{body}{MATH_OFF}  "


def _prose(match: re.Match[str]) -> str:
    if re.fullmatch(rf"[A-Z]|[\d,.%\\]+| ?(?:{SCALE_WORDS}) ?", match[1]):
        return match[1]
    return f"{MATH_OFF}{match[1]}{MATH_ON}"


def _without_latex(text: str) -> str:
    """The text with LaTeX's signs, spacing and decoration turned into ordinary notation."""
    if "\\" in text or "{" in text:
        text = _COLUMN.sub(r"\\binom{\1}{\2}", text)
        text = _BRACE_NOTE.sub(lambda match: _keeping_lines(f"({match[1]})", match), text)
        for _ in range(3):
            text = _WRAPPER.sub(_unwrap, _TEXT.sub(r"\1", text))
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text = _UNSEEN.sub(lambda match: _keeping_lines("", match), text)
        text = re.sub(r"\\\\|\\([a-zA-Z]+)", lambda match: _SIGNS.get(match[1], match[0]), text)
        text = re.sub(r"(?<!\\)\\[\[\]()]", "  ", text)
    return re.sub(r"\$+", "  ", re.sub(r"(?<!\$)[$€£¥](?=\d)|(?<=\d) ?[€£¥]", "", text))


def _unwrap(match: re.Match[str]) -> str:
    """A wrapper's content; braces stay around a sum, which a product outside must not split."""
    is_sum = re.search(r"[-+]", match[1]) and not re.search(r"=|\\approx", match[1])
    return f"{{{match[1]}}}" if is_sum else match[1]


def _notation(text: str) -> str:
    """One spelling for superscripts, fractions, `nCk` and `x` as times."""
    text = re.sub(
        f"([{_SUPER[:10]}{_SUB}]{{1,20}}) ?([CP])([{_SUB}]+)",
        lambda m: m[0].translate(_LEVEL),
        text,
    )
    text = re.sub(f"[{_SUPER}]+", lambda m: f"^{{{m[0].translate(_LEVEL)}}}", text)
    text = re.sub(f"[{_SUB}]+", lambda m: f"_{{{m[0].translate(_LEVEL)}}}", text)
    text = re.sub("(?:(?<!\\d)(\\d+) ?)?([¼-¾⅐-⅞])", _vulgar, text)
    text = re.sub(rf"(?<![\w)])[_^]{_INDEX} ?([CP]) ?_{_INDEX}", _counted, text)
    text = re.sub(rf"(?<![\w.,]){_INDEX}([CP])_{_INDEX}", _counted, text)
    text = re.sub(rf"(?<![^\W\d])([CP])[_^]{_INDEX}[_^]{_INDEX}", _indexed, text)
    text = re.sub(r"(?<![^\W\d])C_\{(\d+), ?(\d+)\}", r"C(\1, \2)", text)
    text = re.sub(r"(?<=\d)-choose-(?=\d)", " choose ", text)
    text = re.sub(r"[\"“'‘](\d+ choose \d+)[\"”'’]", r"(\1)", text)
    text = re.sub(r"(?<=\d)x(?=\d+[CP]\d)|(?<=[CP]\d)x(?=\d)", "×", text)
    text = re.sub(rf"(?<![\w.])({_WHOLE})( ?)n?([CcP])r?\2(\d+)(?![^\W_x]|\.\d)", _infix, text)
    text = re.sub(rf"(?<![\w.])({_TERM})()(C)({_TERM})(?![^\W_x]|\.\d)", _infix, text)
    text = re.sub(r"\b(?:math|scipy\.special|special|sympy|np|sp)\.(?=[a-z]+\()", "", text)
    operand = r"(?=\.?\d|[(⌊⌈√]|[CP] ?\(|(?:choose|comb|binom\w*)\(|\\(?:binom|frac))"
    text = re.sub(r"(?<![\w.,])0x(?=[0-9a-fA-F])", "hex_", text)
    text = re.sub(rf"(?<=[\d)\]}}!%])( *)[xX](?= *{operand})", r"\1×", text)
    return re.sub(rf"(?<!\S)[xX](?= +{operand})", "×", text)


def _vulgar(match: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", match[2]).replace("⁄", "/")
    return f"({match[1]}+{fraction})" if match[1] else f"({fraction})"


def _counted(match: re.Match[str]) -> str:
    return f"{match[3]}({match[1] or match[2]}, {match[4] or match[5]})"


def _infix(match: re.Match[str]) -> str:
    return f"{match[3].upper()}({match[1]}, {match[4]})"


def _indexed(match: re.Match[str]) -> str:
    """`C_5^2` and `C^5_2` are both in use, so the larger number is the set's size."""
    few, many = sorted((match[2] or match[3], match[4] or match[5]), key=lambda n: (len(n), n))
    return f"{match[1]}({many}, {few})"
