r"""Reducing LaTeX and typography to plain notation, for `tokens` to read.

Structure that still matters, such as a cell's edge or the start of a formula, is left as a control
character, called a mark. No line end is added or lost, so line numbers stay right.

>>> plain_notation(TracedText.of(r"10C4 x 2² \approx 8.4 \times 10^2")).text
'C(10, 4) × 2^{2} ≈ 8.4 × 10^2'
"""

import re
import unicodedata

from genfunc.expressions.functions import arity, function_of
from genfunc.expressions.traced import TracedText

MATH_ON, MATH_OFF, STOP = "\x01", "\x02", "\x03"
"""Marks left in the text: where mathematics starts and ends, and where no formula goes on."""
BULLET, OUTPUT, CELL = "\x04", "\x05", "\x06"
"""Marks left in the text: before a list's `-`, `+` or `*`; a program's answer; a cell's edge."""

# Typography
_SUPER, _SUB = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏⁱʲ", "₀₁₂₃₄₅₆₇₈₉₌ₙₖᵢⱼ"
_LEVEL = str.maketrans(_SUPER + _SUB, "0123456789+-()nkij0123456789=nkij")
CHARACTERS = {
    **dict.fromkeys([*range(9), *range(14, 32), 127, 0xAD, 0x200B, 0x2060, 0xFEFF], ""),
    **dict.fromkeys([0x200C, 0x200D, 0x200E, 0x200F, 0xFE0F], ""),
    **dict.fromkeys(map(ord, "\v\f\x85\u2028\u2029\u2003\u3000"), "  "),
    **dict.fromkeys(map(ord, "\xa0\u2002\u2004\u2005\u2006\u2008\u200a"), " "),
    **dict.fromkeys(map(ord, "\u2007\u2009"), "\u202f"),
    **dict.fromkeys(map(ord, "‐‑‒–−﹣⁃➖"), "-"),
    **dict.fromkeys(map(ord, "―⸺﹘"), "—"),
    **dict.fromkeys(map(ord, "✕✖⨯⨉"), "×"),
    **dict.fromkeys(map(ord, "⋅∙"), "·"),
    **dict.fromkeys(map(ord, "≃≅≒≐"), "≈"),
    **dict.fromkeys(map(ord, "∕⁄"), "/"),
    **{ord("∗"): "*", ord("⋯"): "…", ord("∼"): "~", ord("∑"): "Σ", ord("∏"): "Π"},
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
}
_ODD_CHARACTER = re.compile(f"[{re.escape(''.join(map(chr, CHARACTERS)))}]")
_MISREAD = {sign.encode().decode("cp1252"): sign for sign in "–—−×÷·≈²³…√"}
"""What a sign looks like after its UTF-8 has been taken for Windows-1252."""
_CURRENCY = re.compile(
    r"(?<!\$)[$€£¥₹](?=\.?\d)|\bRs\.? ?(?=[\d(\[])|(?<=\d)(?: ?[€£¥]|/-(?![\w(.]))"
)
_WHOLE = r"\d{1,3}(?:,\d{3})+|\d+"
_TERM = r"\(\d+(?: ?[-+] ?\d+)+\)|\d+"
_INDEX = r"(?:\{ ?(\d+) ?\}|(\d+))"
_OPERAND = (
    r"(?=\.?\d|\.{3} ?[xX]|… ?[xX]|[(⌊⌈√]|[CP] ?\(|(?:choose|comb|binom\w*)\(|\\(?:binom|frac))"
)
_X_AS_LETTER = re.compile(r"(?<![^\W\d])x(?: ?[-+^=)\]]|\*\*|$)", re.MULTILINE)
_CALL = re.compile(
    r"(?<![^\W\d_])([A-Za-z][A-Za-z.]{0,20})[ \x01]{0,2}[(\[]"
    r"((?:[^()\[\]\n]|\([^()\n]*\)){1,500})[)\]]"
)
_LOWER_INDEXES = re.compile(r"(?:\\binom ?\{[^{}]*\} ?\{|choose )\d+(?:, ?\d+)+(?= ?[})])")

# LaTeX
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
TEXT = re.compile(r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|mbox|emph|intertext)\s*" + _BRACED)
_WRAPPER = re.compile(
    r"\\(?:math(?:rm|bf|it|sf|tt)|bm|boldsymbol|operatorname|boxed|fbox|underline|num"
    r"|(?:textcolor|colorbox)\{\w+\})\s*" + _BRACED
)
_BRACE_NOTE = re.compile(
    rf"\\(?:under|over)brace\s*{_BRACED}(?:\s*[_^]\s*(?:\\text)?(?:{_BRACED}|\w))?"
)
_ROWS = r"([^&\\]+)\\\\([^&\\]+)"
_COLUMN = re.compile(
    rf"\\begin\{{pmatrix\}}{_ROWS}\\end\{{pmatrix\}}"
    rf"|(?:\\left)?\( ?\\begin\{{(?:matrix|smallmatrix|array\}}\{{c)\}}{_ROWS}"
    r"\\end\{\w+\} ?(?:\\right)?\)"
)
_UNSEEN = re.compile(
    rf"\\(?:label|tag\*?|[hv]?phantom|[hv]space\*?|color|footnote|cite)\s*{_BRACED}"
    r"|\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lrm]?|(?:display|text|script)style"
    r"|nonumber|notag|limits|checkmark|qed|allowbreak)(?![a-zA-Z])|\\!"
)
_SIGNS = {
    **dict.fromkeys(("times", "ast"), "×"),
    **dict.fromkeys(("cdot", "cdotp", "bullet"), "·"),
    **dict.fromkeys(("approx", "simeq", "cong", "approxeq", "thickapprox", "doteq"), "≈"),
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("lt", "ll", "gt", "gg", "ne", "neq", "equiv", "coloneqq"), "<"),
    **dict.fromkeys(("dots", "ldots", "cdots", "dotsb", "dotsc"), "…"),
    **dict.fromkeys(("quad", "qquad"), "  "),
    **dict.fromkeys(("Rightarrow", "Longrightarrow", "implies", "iff", "therefore"), STOP),
    **dict.fromkeys(("to", "rightarrow", "item", "hline", "par", "noindent"), STOP),
    **dict.fromkeys(("midrule", "toprule", "bottomrule"), STOP),
    **{"div": "÷", "sim": "~", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉"},
    **{"lbrack": "[", "rbrack": "]", "newline": "\\\\", "cr": "\\\\", "infty": "∞"},
    **{"sum": "Σ", "prod": "Π", "cap": "∩", "cup": "∪"},
}
_TIGHT_OPEN, _TIGHT_CLOSE = r"\\left\((?:\\!)+ ?", r" ?(?:\\!)+\\right\)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?:\\lvert|\\left\|) *", "|"),
        (r" *(?:\\rvert|\\right\|)", "|"),
        (
            rf"{_TIGHT_OPEN}\\[dt]?binom(\{{[^{{}}]*\}}\{{[^{{}}]*\}}){_TIGHT_CLOSE}",
            r"\\multiset\1",
        ),
        (rf"{_TIGHT_OPEN}\{{([^{{}}]*)\\choose([^{{}}]*)\}}{_TIGHT_CLOSE}", r"\\multiset{\1}{\2}"),
        (r"(?<=\d)\{([,.])\}(?=\d)", r"\1"),
        (r"(?<=\d),\\!\s?(?=\d)", ","),
        (r"(?<=\d)(?:\\[,;: ]|~|\\thinspace) ?(?=\d{3}(?!\d))", "\u202f"),
        (r"\\\\\*?\[-?[\d.]+ ?[a-z]{2}\]", r"\\\\"),
        (r" ?(?<!\\)\\[,;:> ] ?", " "),
        (r"(?<!\\)\\([%*_#&+!.=-])(?<!\\!)", r"\1"),
        (r"(?<!\\)\\\$", ""),
        (r"(?<!\\)\\\{", "("),
        (r"(?<!\\)\\\}", ")"),
        (r"\\not\s*(?:=|\\approx)", "<"),
        (r"\\[dtc]?frac(?![a-zA-Z])|\\(?:nice|s)frac", r"\\frac"),
        (r"\\[dt]binom", r"\\binom"),
        (r"(\\frac|\\binom) ?(\d|(?<= )[a-z]) ?(\d|[a-z]\b)", r"\1{\2}{\3}"),
        (r"(\\frac|\\binom) ?(\d) ?(?=\{)", r"\1{\2}"),
        (r"(\\frac|\\binom)(\{[^{}]*\}) ?(\d)", r"\1\2{\3}"),
        (r"\\begin\{(?:array|tabular|alignedat)\}\{[^{}]*\}", "  "),
        (r"\\(?:begin|end)\{(?:aligned|split|gathered|array|alignedat)\}", "  "),
        (r"\\(?:begin|end)\{(?![a-zA-Z]?matrix|cases)[a-zA-Z]+\*?\}", STOP),
        (r"\{\}", ""),
        (r"\{([=+-])\}", r"\1"),
    )
]


def plain_characters(text: TracedText) -> TracedText:
    """One spelling for each line end, space, dash and sign, and no control characters."""
    text = text.sub("|".join(_MISREAD), lambda match: _MISREAD[match[0]])
    return text.sub(r"\r\n?", "\n").sub(_ODD_CHARACTER, lambda m: m[0].translate(CHARACTERS))


def plain_notation(text: TracedText, x_is_name: bool = False) -> TracedText:
    """The text, whose characters are already plain, with one spelling for each notation.

    Unless `x_is_name`, an x between two factors may be a times sign.
    """
    text = text.sub("···|· · ·", "…")
    text = _with_binomials(_with_scripts(_without_latex(text)))
    text = text if x_is_name else _with_times(text)
    text = text.sub(
        r"\b(?:math|scipy\.special|scipy\.stats|special|stats|sympy|np|sp)\.(?=[a-z.]+\()", ""
    )
    text = text.sub(r"(?<![\d.,])(\d+)(\.{3}|…)(?= ?[+*×·])", r"\1 \2")
    text = text.sub(_LOWER_INDEXES, lambda match: re.sub(r",(?! |0\d)", ", ", match[0]))
    return text.sub(_CALL, _part_arguments)


def keeping_lines(replacement: str, match: re.Match[str]) -> str:
    """The replacement, followed by the line ends that the match would otherwise lose."""
    return replacement + "\n" * (match[0].count("\n") - replacement.count("\n"))


def _without_latex(text: TracedText) -> TracedText:
    """The text with LaTeX's signs, spacing and decoration turned into ordinary notation."""
    if "\\" in text.text or "{" in text.text:
        text = text.sub(_BRACE_NOTE, lambda match: keeping_lines(f"({match[1]})", match))
        for _ in range(3):
            text = text.sub(TEXT, r"\1").sub(_WRAPPER, _unwrap)
        text = text.sub(_COLUMN, r"\\binom{\1\3}{\2\4}")
        for pattern, replacement in _REWRITES:
            text = text.sub(pattern, replacement)
        text = text.sub(_UNSEEN, lambda match: keeping_lines("", match))
        text = text.sub(r"\\\\|\\([a-zA-Z]+)", lambda match: _SIGNS.get(match[1], match[0]))
        text = text.sub(r"(?<!\\)\\[\[\]()]", "  ")
    return text.sub(_CURRENCY, "").sub(r"\$+", "  ")


def _unwrap(match: re.Match[str]) -> str:
    """A wrapper's content; braces stay around a sum, which a product outside must not split."""
    is_sum = re.search(r"[-+]", match[1]) and not re.search(r"=|\\approx", match[1])
    return f"{{{match[1]}}}" if is_sum else match[1]


def _with_scripts(text: TracedText) -> TracedText:
    """Superscripts, subscripts and fractions such as ½, as they are typed."""
    small_binomial = f"[{_SUPER[:10]}{_SUB[:10]}]{{1,20}} ?[CP][{_SUB[:10]}]+"
    text = text.sub(small_binomial, lambda m: m[0].translate(_LEVEL))
    text = text.sub(f"[{_SUPER}]+", lambda m: f"^{{{m[0].translate(_LEVEL)}}}")
    text = text.sub(f"[{_SUB}]+", lambda m: f"_{{{m[0].translate(_LEVEL)}}}")
    return text.sub("(?:(?<!\\d)(\\d+) ?)?([¼-¾⅐-⅞])", _vulgar)


def _with_binomials(text: TracedText) -> TracedText:
    """`5C2`, `C_5^2` and their like as `C(5, 2)`."""
    text = text.sub(rf"(?<![\w)])[_^]{_INDEX} ?([CP]) ?_{_INDEX}", _counted)
    text = text.sub(rf"(?<![\w.,]){_INDEX}([CP])_{_INDEX}", _counted)
    text = text.sub(rf"(?<![^\W\d])([CP])[_^]{_INDEX}[_^]{_INDEX}", _indexed)
    text = text.sub(r"(?<![^\W\d])C_\{(\d+), ?(\d+)\}", r"C(\1, \2)")
    text = text.sub(r"(?<=\d)-choose-(?=\d)", " choose ")
    text = text.sub(r"[\"“'‘](\d+ choose \d+)[\"”'’]", r"(\1)")
    text = text.sub(r"(?<=\d)x(?=\d+[CP]\d)|(?<=[CP]\d)x(?=\d)", "×")
    text = text.sub(rf"(?<![\w.])({_WHOLE})( ?)n?([CcP])r?\2(\d+)(?![^\W_x]|\.\d)", _infix)
    return text.sub(rf"(?<![\w.])({_TERM})()(C)({_TERM})(?![^\W_x]|\.\d)", _infix)


def _with_times(text: TracedText) -> TracedText:
    """`x`, and AsciiMath's `xx`, as a times sign between two factors."""
    text = text.sub(r"(?<![\w.,])0x(?=[0-9a-fA-F])", "hex_")
    text = text.sub(rf"(?:(?<=[\d)\]}}!%…])|(?<=\.\.))( *)(?:xx|[xX])(?= *{_OPERAND})", _times)
    return text.sub(rf"(?<!\S)()[xX](?= +{_OPERAND})", _times)


def _times(match: re.Match[str]) -> str:
    """In `2x(1 + x)` the first x is a letter, since the same line has another that must be."""
    before = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + 200].partition("\n")[0]
    is_letter = not after.lstrip()[:1].isdigit() and _X_AS_LETTER.search(f"{before} {after}")
    return match[0] if is_letter else f"{match[1]}×"


def _part_arguments(call: re.Match[str]) -> str:
    """Put a space after each comma that parts two arguments: `C(120,100)`, `C(1,000,3)`."""
    function = function_of(call[1])
    if function is None:
        return call[0]
    most = arity(function)
    if ";" in call[2] and most is not None and most > 2:
        # A spreadsheet that parts arguments by semicolons has decimal commas.
        return call[0]
    commas = [match.start() for match in re.finditer(",(?! )", call[0])]
    parted = [at for at in commas if not re.match(r",\d{3}(?!\d)", call[0][at:])]
    possible = [at for at in commas if call[0][at + 1] != "0"]
    if not re.search(", |;", call[2]):
        if most is None or most > 2:
            parted += possible
        elif most == 2:
            parted = parted or possible[-1:]
    return "".join(f"{char} " if at in parted else char for at, char in enumerate(call[0]))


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
