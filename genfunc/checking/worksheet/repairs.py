"""Suggesting the change of one number that would mend a slip.

For `C(18, 5) = 3,060`, each whole number of the formula is varied in turn, which finds `C(18, 4)`;
a lone number is simply written again with the right value. The repairs are ranked by how likely
they are to be what the author meant, and `check` reports the best.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from genfunc.checking.worksheet.agreement import stands_for
from genfunc.checking.worksheet.values import SideValue, tried
from genfunc.expressions.arithmetic import Range, bits
from genfunc.expressions.tokens import Role, TextToken, flattened, spelt
from genfunc.expressions.trees import MathTree, Operation
from genfunc.kernels.digits import to_text, with_separators

_MOST_NUMBERS, _REACH, _MAX_BITS = 40, 30, 4000
"""Bounds on the search: numbers in a link, the distance tried from each, and sizes."""
_DISTINCTIVE = 100
"""From here up, two equal numbers are unlikely to be a coincidence."""


class Repair(NamedTuple):
    """A link as it would fit. Lower ranks are likelier to be what the author meant."""

    rank: tuple[int, int]
    text: str


def repairs(
    links: Sequence[SideValue], target: SideValue, roughly: bool, seen: Counter[Fraction]
) -> list[Repair]:
    """The repairs of `links[0]`, each also tried on the other links, which agree with it.

    `seen` counts the numbers of the whole text: a number from another line is a likely repair.
    """
    link = links[0]
    if stands_for(link.tree, roughly) is not None:
        return list(_restated(link, target, seen))
    goal = stands_for(target.tree, roughly) or target.exact
    numbers = list(_numbers(link.tree))
    if len(numbers) > _MOST_NUMBERS or max(bits(goal.low), bits(link.exact.low)) > _MAX_BITS:
        return []
    found = []
    # A number in a name's value or in the limits of a sum is not spelt by its own token.
    every = list(flattened(link.run))
    limits = {t for each in every if each.role is Role.FUNCTION for t in flattened(each.inside)}
    written = set(every) - limits
    for token, is_argument in numbers:
        new = _solved(link.tree, token, goal, target.exact.low) if token in written else None
        if new is None:
            continue
        assert token.numeral is not None
        old = token.numeral.value
        is_distinctive = goal.low == goal.high and abs(goal.low) >= _DISTINCTIVE
        # The new number is elsewhere in the text, and not just as the goal; the old one is not.
        is_elsewhere = seen[Fraction(new)] > (1 if new == goal.low else 0)
        is_miscopied = new >= _DISTINCTIVE and is_elsewhere and seen[old] == 1
        mends_all = len(links) > 1 and all(_mends(each, old, new, goal) for each in links[1:])
        if is_miscopied or mends_all:
            rank = 0
        elif any(each.numeral and each.numeral.value == new for each in flattened(target.run)):
            rank = 1
        else:
            rank = 1 if is_argument and is_distinctive else 3
        text = spelt(link.run, {token: _written_like(token, new)})
        found.append(Repair((rank, _distance(to_text(old.numerator), to_text(new))), text))
    return found


def _restated(link: SideValue, target: SideValue, seen: Counter[Fraction]) -> Iterator[Repair]:
    """A lone number, written again with the right value to as many places."""
    token = link.run[0]
    numeral, value = token.numeral, target.exact.low
    written = re.match(r"[\d,]*(?:\.(\d+))?", token.text)
    if numeral is None or written is None or bits(value) > _MAX_BITS or value < 0:
        return
    if len(link.run) > 1 or not written[0] or token.text[written.end() :][:1].isdigit():
        return
    steps = (2 * value / numeral.step + 1) // 2
    is_simple = re.fullmatch(r"[\d,]+(\.\d+)?( ?[%a-zA-Z][\w+-]*)?", token.text)
    if (
        not is_simple
        or (numeral.whole and steps != value)
        or ("," in token.text and numeral.step < 1)
    ):
        return
    places = len(written[1] or "")
    whole, decimals = divmod(steps, 10**places)
    digits = _written_like(token, whole) + (f".{to_text(decimals).zfill(places)}" if places else "")
    rank = 0 if value >= _DISTINCTIVE and seen[value] else 2
    yield Repair((rank, 0), digits + token.text[written.end() :])


def _numbers(tree: MathTree, is_argument: bool = False) -> Iterator[tuple[TextToken, bool]]:
    """The whole numbers of a tree, and whether each is inside a binomial, factorial or power."""
    if isinstance(tree, Operation):
        inside = is_argument or tree.name not in ("+", "-", "*", "/")
        for operand in tree.operands:
            yield from _numbers(operand, inside)
    elif isinstance(tree, TextToken):
        assert tree.numeral is not None
        if tree.numeral.whole and bits(tree.numeral.value) <= _MAX_BITS:
            yield tree, is_argument


def _solved(tree: MathTree, token: TextToken, goal: Range, centre: Fraction) -> int | None:
    """A whole number that, in the token's place, brings the tree to the goal."""
    assert token.numeral is not None
    old = token.numeral.value.numerator
    near = (old + sign * step for step in range(1, _REACH + 1) for sign in (1, -1))
    for new in (*_linear_guesses(tree, token, old, centre), *near, old // 10, old * 10):
        value = tried(tree, {token: Fraction(new)}) if new >= 0 else None
        if value and value.meets(goal):
            return new
    return None


def _linear_guesses(tree: MathTree, token: TextToken, old: int, goal: Fraction) -> Iterator[int]:
    """The solution if the value, or its reciprocal, is linear in the token."""
    here, there = (tried(tree, {token: Fraction(old + step)}) for step in (0, 1))
    if here and there and here.low != there.low:
        yield old + round((goal - here.low) / (there.low - here.low))
        if goal and here.low and there.low:
            yield old + round((1 / goal - 1 / here.low) / (1 / there.low - 1 / here.low))


def _mends(link: SideValue, old: Fraction, new: int, goal: Range) -> bool:
    """Whether the same change brings another link to the goal too."""
    numbers = [token for token, _ in _numbers(link.tree)][:_MOST_NUMBERS]
    same = (token for token in numbers if token.numeral and token.numeral.value == old)
    return any((v := tried(link.tree, {t: Fraction(new)})) and v.meets(goal) for t in same)


def _written_like(token: TextToken, number: int) -> str:
    """A number with separators, unless the one that it replaces did without."""
    is_plain = token.text.isdigit() and len(token.text) > 3 and number < 10**6
    return to_text(number) if is_plain else with_separators(number)


def _distance(old: str, new: str) -> int:
    """How many digits differ; two that only changed places count as one."""
    if len(old) != len(new):
        return 1 + max(len(old), len(new))
    differing = sum(a != b for a, b in zip(old, new, strict=True))
    return 1 if differing == 2 and sorted(old) == sorted(new) else differing
