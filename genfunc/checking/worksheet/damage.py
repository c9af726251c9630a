"""Slips in text that was damaged by copying, where a misreading is likelier than a mistake.

A formula that is copied from a typeset page loses its fraction bars, raised digits and line breaks,
and what is left can read as a plain but false equation, as `10 × 3 = 6` does of 10 × 3/5 = 6. No
rule finds every such formula, but the copying leaves marks on the lines around it. Near those
marks, a failing sign is a slip only if it looks like one: a slip of the pen or of the arithmetic
leaves the two sides close, or is mended by one digit.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from genfunc.checking.worksheet.agreement import stands_for
from genfunc.checking.worksheet.values import SideValue, tried
from genfunc.expressions.tokens import TextToken, flattened

_MARKS = {
    "a tab after an operator": r"[x×+] ?\t ?\d",
    "a line of denominators": r"=.*\n[ \t(]*\d[\d \t()+x×*]*$",
    "a power on the line": r"(?<![A-Za-z\\_])[abd-oq-z][23] ?[=+-]|\b[ck]?m[23]\b|\)[23]\b",
    "a formula that stands twice": r"(?P<once>\S{0,40}=\S{1,40})(?P=once)",
    "a rule drawn in dashes": r"\d ?(?:- ?){4}",
    "lines that have run together": r"= ?[\d.,/]+(?:[A-Z][a-z]{3}| \d+ ?[-+*/x×=])",
    "a wrong encoding": r"[ÂÃâ] ?[^\w\s]",
}
_MARK = re.compile("|".join(_MARKS.values()), re.MULTILINE)
_REACH = 300
"""How many characters from a sign a mark may be."""
_LONGEST_DOUBLE = 100
_CLOSE = 3
"""Two values are close if neither is more than this many times the other."""
_MOST_TRIALS = 250


def doubt(original: str, sign: TextToken, left: SideValue, right: SideValue) -> str:
    """Why copying may be the cause of a sign's failing; empty if nothing suggests it."""
    at = sign.span[0]
    if _is_doubled(original, at):
        return "it stands twice, as a formula does that was copied from a web page"
    if sign.in_math or not _MARK.search(original, max(at - _REACH, 0), at + _REACH):
        return ""
    if _are_close(left.exact.low, right.exact.low) or _is_one_digit_out(left, right):
        return ""
    return "its sides are far apart, and the text around it seems to have lost its layout"


def _are_close(a: Fraction, b: Fraction) -> bool:
    return a * b > 0 and max(a / b, b / a) <= _CLOSE


def _is_one_digit_out(left: SideValue, right: SideValue) -> bool:
    """Whether changing, adding or dropping one digit would make the sides agree."""
    trials = (
        (side, other, {token: number})
        for side, other in ((right, left), (left, right))
        for token in flattened(side.run)
        for number in _neighbours(token)
    )
    for side, other, change in islice(trials, _MOST_TRIALS):
        value = tried(side.tree, change)
        if value and value.meets(stands_for(other.tree, roughly=False) or other.exact):
            return True
    return False


def _neighbours(token: TextToken) -> Iterator[Fraction]:
    """The numbers that differ from a whole number in one digit."""
    digits = token.text.replace(",", "")
    if token.numeral and digits.isdigit() and len(digits) < 20:
        for at in range(len(digits) + 1):
            head, tail = digits[:at], digits[at:]
            edits = [head + d + rest for d in "0123456789" for rest in (tail, tail[1:])]
            yield from (Fraction(edit) for edit in (head + tail[1:], *edits) if edit)


def _is_doubled(original: str, sign: int) -> bool:
    """Whether the equation whose sign is here, or a side of it, is repeated with nothing between.

    Copying a typeset formula from a web page gives that, and loses its fraction bars and powers.
    """
    before = original[max(sign - _LONGEST_DOUBLE, 0) : sign]
    after = original[sign : sign + _LONGEST_DOUBLE]
    equation = re.split(r"\s", before)[-1] + re.split(r"\s", after)[0]
    sides = [*before.split()[-1:], *after[1:].split()[:1]]
    is_side = any(re.fullmatch(r"(.+[×⋅+*].*[\d!])\1", side) for side in sides)
    return is_side or bool(re.search(r"([^=,;]+=[^,;]+)\1", equation))
