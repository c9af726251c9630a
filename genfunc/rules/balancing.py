"""Rebalancing a very deep condition, so that the recursive code after it cannot overflow."""

from genfunc.rules.ir import FALSE, RowCondition, RowJunction, joined, negated, required

_MAX_HEIGHT = 40
"""Whatever walks, hashes or compares a condition of about this height fits Python's stack."""


def shallow(condition: RowCondition) -> RowCondition:
    """An equivalent condition not much higher than `_MAX_HEIGHT`. Its conjuncts stay apart."""
    if condition.height <= _MAX_HEIGHT:
        return condition
    return joined(True, [_halved(part) for part in required(condition)][::-1])


def _halved(condition: RowCondition) -> RowCondition:
    """Rebalance a tall condition, by cutting its longest path in two at a part X.

    With each `not` on the path moved inwards, the condition is monotone in X. So it holds if it
    does with X false, or if X holds together with all that `and` joins to the path. Both of these
    are about half as high, and are rebalanced in turn.
    """
    if condition.height <= _MAX_HEIGHT:
        return condition
    path: list[tuple[bool, list[RowCondition]]] = []
    inner, holds = condition, True
    while inner.height > condition.height // 2:
        deepest = max(inner.parts, key=lambda part: part.height)
        if isinstance(inner, RowJunction):
            others = [
                each if holds else negated(each) for each in inner.parts if each is not deepest
            ]
            path.append((inner.every == holds, others))
        else:
            holds = not holds
        inner = deepest
    without: RowCondition = FALSE
    for every, others in reversed(path):
        without = joined(every, [*others, without])
    needed = [other for every, others in path if every for other in others]
    needed.append(inner if holds else negated(inner))
    return joined(False, [_halved(without), joined(True, [*map(_halved, needed)])])
