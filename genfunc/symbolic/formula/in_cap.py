"""The generating function of the count in a parameter that caps copies, as in `each(all) <= n`.

If the other rules keep a deck to k cards, a cap of more than k binds nothing, and one below 0
allows nothing. A cap that is linear in n leaves that range for good, or never moves. So the count
is constant from a known n on, and the engine gives those before it.
"""

from typing import Any

from genfunc import engine, errors, rules
from genfunc.errors import InputError, UnboundedError
from genfunc.limits import Limits
from genfunc.model import Format, changed_card, changed_format
from genfunc.rules.syntax import Node, walk
from genfunc.rules.table import is_number, table_of
from genfunc.symbolic.formula.in_kinds import counts_at
from genfunc.symbolic.formula.rational import RationalFunction, check_length, from_counts
from genfunc.symbolic.formula.reading import mentions, polynomial_in, reads, without_conditions
from genfunc.text import normalize


def function_in_cap(format: Format, name: str, limits: Limits) -> RationalFunction | None:
    """The function, or None if the parameter is read by anything but caps that are linear in it."""
    lines: list[list[Any]] = []

    def is_linear(cap: Node) -> bool:
        found = _lines(cap, format, name) if mentions(cap, name) else None
        lines.extend(found or ())
        return found is not None

    def is_cap(condition: Node) -> bool:
        if condition.kind != "compare" or len(condition.operators) != 1:
            return False
        sign = condition.operators[0]
        each, cap = condition.children if sign in ("<", "<=") else reversed(condition.children)
        is_each = each.kind == "call" and each.value == "each" and not mentions(each, name)
        return sign in ("<", "<=", ">", ">=") and is_each and is_linear(cap)

    free, _ = without_conditions(format, is_cap)
    cards = tuple(
        changed_card(card, max=None)
        if isinstance(card.max, str) and is_linear(rules.parse(card.max))
        else card
        for card in format.cards
    )
    if any(reads(text, name) for text in (*free.rules, *(card.max for card in cards))):
        return None
    with errors.silenced():
        most = _most_cards(changed_format(free, cards=cards), limits)
        leaving = (((most if slope > 0 else 0) - start) // slope for start, slope in lines)
        length = int(max([0, *leaving])) + 2
        check_length(length)
        return from_counts(counts_at(format, name, range(length), limits), {1: 1})


def _lines(cap: Node, format: Format, name: str) -> list[list[Any]] | None:
    """The cap's constant and slope on each sort of card for which it moves; None if not linear."""
    table = table_of(format.cards)
    declared = set(map(normalize, (*format.parameters, *format.choices)))
    words = {node.value for node in walk(cap) if node.kind == "word"} - declared
    attributes = [word for word in words if table.column(word).exists]
    sorts = set(zip(*(table.column(word).cell for word in attributes), strict=True)) or {()}
    lines = []
    for cells in sorts:
        own = {word: cell for word, cell in zip(attributes, cells, strict=True) if is_number(cell)}
        if len(own) == len(attributes):
            line = polynomial_in(name, cap, {**format.parameters, **own})
            if line is None or len(line) > 2:
                return None
            lines.append(line)
    return [line for line in lines if len(line) == 2] if lines else None


def _most_cards(format: Format, limits: Limits) -> int:
    tables = (engine.breakdown(case.problem, limits) for case in rules.cases(format, ["size"]))
    try:
        return int(max((size for table in tables for (size,) in table), default=0))
    except UnboundedError:
        raise InputError("it caps copies, and no other rule is seen to bound the size") from None
