"""The generating function of the count in a parameter that caps copies, as in `each(all) <= n`.

If the other rules keep a deck to k cards, a cap of more than k binds nothing. So the count is
constant from the n at which every such cap has passed k, and the engine gives those before it.
"""

from typing import Any

from genfunc import engine, errors, rules
from genfunc.errors import InputError, UnboundedError
from genfunc.limits import Limits
from genfunc.model import Format, changed_card, changed_format
from genfunc.rules.syntax import Node
from genfunc.symbolic.formula.in_kinds import counts_at
from genfunc.symbolic.formula.rational import RationalFunction, check_length, from_counts
from genfunc.symbolic.formula.reading import mentions, polynomial_in, reads, without_conditions


def function_in_cap(format: Format, name: str, limits: Limits) -> RationalFunction | None:
    """The function, or None if the parameter does anything but raise caps as it grows."""
    lines: list[list[Any]] = []

    def is_rising(cap: Node) -> bool:
        line = polynomial_in(name, cap, format)
        if line is None or len(line) != 2 or line[1] <= 0:
            return False
        lines.append(line)
        return True

    def is_cap(condition: Node) -> bool:
        if condition.kind != "compare" or len(condition.operators) != 1:
            return False
        sign = condition.operators[0]
        each, cap = condition.children if sign in ("<", "<=") else reversed(condition.children)
        is_each = each.kind == "call" and each.value == "each" and not mentions(each, name)
        return sign in ("<", "<=", ">", ">=") and is_each and is_rising(cap)

    free, _ = without_conditions(format, is_cap)
    cards = tuple(
        changed_card(card, max=None)
        if isinstance(card.max, str) and is_rising(rules.parse(card.max))
        else card
        for card in format.cards
    )
    if any(reads(text, name) for text in (*free.rules, *(card.max for card in cards))):
        return None
    with errors.silenced():
        most = _most_cards(changed_format(free, cards=cards), limits)
        length = max(0, *(int((most - constant) // slope) + 1 for constant, slope in lines)) + 1
        check_length(length)
        return from_counts(counts_at(format, name, range(length), limits), {1: 1})


def _most_cards(format: Format, limits: Limits) -> int:
    tables = (engine.breakdown(case.problem, limits) for case in rules.cases(format, ["size"]))
    try:
        return int(max((size for table in tables for (size,) in table), default=0))
    except UnboundedError:
        raise InputError("it caps copies, and no other rule is seen to bound the size") from None
