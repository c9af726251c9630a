"""Finding the names among tokens, and the limits of each sum and product.

A name is a letter, perhaps with a subscript; `F(x)`, `|A|` or `P(no ace)`; or a word that the
caller knows. `with_names` makes each one token, whose meaning is `NAME`. It parts what only looks
like one token, such as `xy` and the `5k` that is no 5,000, and it gathers `Σ` with its limits into
one token too.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from genfunc.expressions import numerals
from genfunc.expressions.tokens import MAX_DEPTH, NAME, Role, TextToken, flattened, spelt

_LOOPS = {"Σ": "Σ", "Π": "Π", "sum": "Σ", "prod": "Π", "product": "Π"}
_GREEK = re.compile(r"\\(?:alpha|beta|gamma|delta|lambda|mu|nu|rho|sigma|tau|theta|phi|omega)")
_BESIDE_NAMES = (Role.OPERATOR, Role.SIGN, Role.POSTFIX)
_LETTERED = (Role.WORD, Role.SYMBOL)
_LONGEST_PRODUCT = 4


def with_names(run: Sequence[TextToken], known: Container[str]) -> list[TextToken]:
    """The run, at every depth, with its names and its `Σ` and `Π` as single tokens."""
    letters = {token.text for token in flattened(run) if _is_letter(token)}
    return _NameFinder(known, letters).found(run, 0)


def _is_letter(token: TextToken) -> bool:
    if token.role is not Role.SYMBOL or token.text in _LOOPS:
        return False
    return token.text.isalpha() if len(token.text) == 1 else bool(_GREEK.fullmatch(token.text))


class _NameFinder:
    """Goes through one statement, in which these `letters` stand alone somewhere."""

    def __init__(self, known: Container[str], letters: set[str]) -> None:
        self.known, self.letters = known, letters

    def found(self, run: Sequence[TextToken], depth: int) -> list[TextToken]:
        if depth > MAX_DEPTH:
            return list(run)
        parted: list[TextToken] = []
        for at, token in enumerate(run):
            if token.inside:
                parted.append(replace(token, inside=tuple(self.found(token.inside, depth + 1))))
            elif token.role in _LETTERED or (token.numeral and token.numeral.lettered):
                parted += self.parted(run, at, depth)
            else:
                parted.append(token)
        done: list[TextToken] = []
        at = 0
        while at < len(parted):
            token, length = _loop(parted, at) or _whole_name(parted, at)
            done.append(token)
            at += length
        return done

    def parted(self, run: Sequence[TextToken], at: int, depth: int) -> Iterator[TextToken]:
        token = run[at]
        text = token.text
        if token.numeral and token.numeral.lettered and (token.in_math or self.has(text[-1])):
            yield replace(token, text=text[:-1], numeral=numerals.read_whole(text[:-1]))
            yield _name(token, text[-1], gap=0)
        elif token.role not in _LETTERED or not _is_operand(run, at, depth):
            yield _name(token, text, token.gap) if _is_letter(token) else token
        elif _is_letter(token) or text in self.known or text in ("a", "A", "I"):
            yield _name(token, text, token.gap)
        elif len(text) <= _LONGEST_PRODUCT and not token.meaning and all(map(self.has, text)):
            yield _name(token, text[0], token.gap)
            yield from (_name(token, letter, gap=0) for letter in text[1:])
        else:
            yield token

    def has(self, letter: str) -> bool:
        return letter in self.letters or letter in self.known


def _name(token: TextToken, text: str, gap: int) -> TextToken:
    return replace(token, role=Role.SYMBOL, text=text, gap=gap, meaning=NAME, numeral=None)


def _is_operand(run: Sequence[TextToken], at: int, depth: int) -> bool:
    """Whether a word stands where only a formula would have it, and so is not prose or a unit."""
    token, before, after = run[at], run[max(at - 1, 0) : at], run[at + 1 : at + 2]
    if token.in_math:
        return True
    if before and after and before[0].role is after[0].role is Role.WORD:
        return False
    if before and before[0].role is Role.NUMBER:
        return not token.gap
    if any(each.role in _BESIDE_NAMES or each.text == "_" for each in (*before, *after)):
        return True
    is_argument = all(each.text in (",", ";") for each in (*before, *after))
    is_factor = bool(before) and before[0].role is Role.GROUP and not after
    return (is_argument and (depth > 0 or len(run) == 1)) or is_factor


def _whole_name(run: Sequence[TextToken], at: int) -> tuple[TextToken, int]:
    """The token here with the rest of its name, as in `a_1` or `F(x)`; and the tokens taken."""
    token, rest = run[at], run[at + 1 : at + 3]
    if not rest or rest[0].gap or token.text in _LOOPS:
        return token, 1
    if not token.text.isalpha() and token.meaning != NAME:
        return token, 1
    if rest[0].text == "_" and len(rest) == 2 and token.text.lower() not in ("log", "lim"):
        subscript = spelt(rest[1].inside or rest[1:]).replace(" ", "")
        return _name(token, f"{token.text}_{subscript}", token.gap), 3
    is_call = rest[0].text == "(" and [each.meaning for each in rest[0].inside] == [NAME]
    if is_call and token.meaning in (NAME, "P") and not (at and run[at - 1].meaning == "^"):
        return _name(token, f"{token.text}({rest[0].inside[0].text})", token.gap), 2
    if token.text in ("P", "Pr") and _is_event(rest[0]):
        return _name(token, f"P({spelt(rest[0].inside)})", token.gap), 2
    return token, 1


def _is_event(group: TextToken) -> bool:
    """Whether brackets hold words or sets, as those of `P(n, k)` and `P(1 + r)` do not."""
    return any(token.role is Role.WORD or token.text in ("∩", "∪") for token in group.inside)


def _loop(whole: Sequence[TextToken], start: int) -> tuple[TextToken, int] | None:
    """A `Σ` or `Π` with its limits, if one starts here; and how many tokens it took.

    The new token has three inside it: the index, and a group for each limit.
    """
    head = whole[start]
    loop = _LOOPS.get(head.text if len(head.text) == 1 else head.text.lower())
    if loop is None or len(whole) < start + 3:
        return None
    run = whole[start : start + 8]
    scripts: dict[str, Sequence[TextToken]] = {}
    at = 1
    while at + 1 < len(run) and run[at].text in {"_", "^"} - scripts.keys():
        scripts[run[at].text] = run[at + 1].inside or [run[at + 1]]
        at += 2
    if not scripts:
        scripts, at = {"_": run[1].inside}, 2
    limits = _limits(scripts.get("_", ()), scripts.get("^"))
    if limits is None:
        return None
    index, first, last = limits
    groups = (TextToken(Role.GROUP, "(", head.line, inside=tuple(each)) for each in (first, last))
    text = f"{loop}({index.text} = {spelt(first)} to {spelt(last)}) "
    return replace(head, role=Role.FUNCTION, text=text, meaning=loop, inside=(index, *groups)), at


def _limits(
    below: Sequence[TextToken], above: Sequence[TextToken] | None
) -> tuple[TextToken, Sequence[TextToken], Sequence[TextToken]] | None:
    """The index and its limits, from `k=0` and `5`, `k=0..5`, `k=0 to 5`, `0≤k≤5` or `k≥0`."""
    bounds = [at for at, token in enumerate(below) if token.text in ("≤", "<=")]
    if len(bounds) == 2 and bounds[1] == bounds[0] + 2 and above is None:
        index = below[bounds[0] + 1]
        found = index, below[: bounds[0]], below[bounds[1] + 1 :]
        return found if index.meaning == NAME else None
    if len(below) < 3 or below[0].meaning != NAME:
        return None
    index, sign, *rest = below
    if sign.text in ("≥", ">=") and above is None:
        return index, rest, [TextToken(Role.SYMBOL, "∞", index.line)]
    if sign.text != "=":
        return None
    if above is not None:
        return index, rest, above
    for at, token in enumerate(rest):
        if token.text == "to" or token.meaning == "dots":
            return index, rest[:at], rest[at + 1 :]
    return None
